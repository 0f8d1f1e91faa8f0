"""The proxy in this process, and an upstream that speaks raw bytes."""

import socket
from contextlib import contextmanager, suppress
from threading import Thread
from types import SimpleNamespace

import httptools

from simmock.contracts.proxy.referee import Referee, catalogue
from simmock.contracts.proxy.relay import Relay
from simmock.contracts.reporting import Policy
from simmock.mockserver.addresses import BaseUrl
from tests.support.api import Api


@contextmanager
def proxied(url, record=None, timeout=20):
    """Yields a client of the proxy. Afterwards it has `.result` and the rules `.broken`."""
    referee = Referee(record)
    with Relay(BaseUrl.of_platform(url), referee, timeout).serving() as own_url:
        api = Api(own_url)
        api.referee = referee
        yield api
    api.notes = referee.save()
    api.result = referee.report(Policy(catalogue(), strict=True), url, None)
    api.broken = sorted({finding.rule for finding in api.result.findings})


@contextmanager
def raw_upstream(answer, tls=None):
    """`answer` is bytes, or a function of the socket. `.requests` has each request's bytes."""
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"{'https' if tls else 'http'}://127.0.0.1:{listener.getsockname()[1]}"
    upstream = SimpleNamespace(url=url, host=url.partition("//")[2].encode(), requests=[])

    def talk(connection):
        with (
            suppress(OSError),
            tls.wrap_socket(connection, server_side=True) if tls else connection as peer,
        ):
            while request := _read_request(peer):
                upstream.requests.append(request)
                answer(peer) if callable(answer) else peer.sendall(answer)

    def accept():
        with suppress(OSError):
            while True:
                Thread(target=talk, args=(listener.accept()[0],), daemon=True).start()

    Thread(target=accept, daemon=True).start()
    with listener:
        yield upstream
        with suppress(OSError):  # only Linux needs this to end `accept`, and allows it
            listener.shutdown(socket.SHUT_RDWR)


def _read_request(connection):
    ends, parts = [], []
    parser = httptools.HttpRequestParser(
        SimpleNamespace(on_message_complete=lambda: ends.append(1))
    )
    while not ends and (data := connection.recv(1 << 16)):
        parts.append(data)
        with suppress(httptools.HttpParserUpgrade):  # as CONNECT is
            parser.feed_data(data)
    return b"".join(parts)


def exchange(api, *pieces, expect=None):
    """Sends the bytes, and reads `expect` bytes, or else until the proxy closes the connection."""
    with socket.create_connection(("127.0.0.1", api.port), timeout=10) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for piece in pieces:
            connection.sendall(piece)
        with connection.makefile("rb") as stream:
            return stream.read(expect)


def unused_url():
    """A port that is held by this process, and on which nothing listens."""
    holder = socket.socket()
    holder.bind(("127.0.0.1", 0))
    return holder, f"http://127.0.0.1:{holder.getsockname()[1]}"
