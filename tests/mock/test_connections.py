"""HTTP/1.1 as clients really speak it, against a server whose app only echoes."""

import asyncio
import http.client
import random
import socket
import time
from contextlib import ExitStack

import pytest

from simmock.mockserver.http.serving.server import Server
from tests.support.cli import eventually

LARGE = b"x" * 1_000_000


class Echo:
    def __init__(self):
        self.calls = 0

    def may_wait(self, path):
        return path == "/slow"

    def __call__(self, environ, start_response):
        self.calls += 1
        path = environ["PATH_INFO"]
        time.sleep(0.05 if path == "/slow" else 0)
        echo = f"{path} {environ.get('HTTP_X_KEY')} ".encode() + environ["wsgi.input"].read()
        body = LARGE if path == "/large" else echo
        start_response("200 OK", [("Content-Length", str(len(body))), ("x-path", path)])
        return [body]


class Client:
    def __init__(self, server, stack):
        self.socket = stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 20))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.send, self.stream = (
            self.socket.sendall,
            stack.enter_context(self.socket.makefile("rb")),
        )

    def head(self):
        return int(self.stream.readline().split()[1]), http.client.parse_headers(self.stream)

    def body(self):
        return self.stream.read(int(self.head()[1]["content-length"]))


@pytest.fixture
def app():
    return Echo()


@pytest.fixture
def connect(app):
    with Server(app) as server, ExitStack() as stack:
        yield lambda: Client(server, stack)


def post(path, body, chunked=False):
    if chunked:
        chunks = b"".join(b"1\r\n%c\r\n" % byte for byte in body)
        return b"POST %b HTTP/1.1\r\ntransfer-encoding: chunked\r\n\r\n%b0\r\n\r\n" % (path, chunks)
    return b"POST %b HTTP/1.1\r\ncontent-length: %d\r\n\r\n%b" % (path, len(body), body)


@pytest.mark.parametrize("seed", range(8))
def test_requests_are_answered_in_order_wherever_their_bytes_are_cut(connect, seed):
    chance, client = random.Random(seed), connect()
    paths = [b"/a", b"/b", b"/c", b"/slow"]
    requests = [(chance.choice(paths), chance.randbytes(chance.randrange(40))) for _ in range(12)]
    data = b"".join(post(*each, chunked=chance.random() < 0.5) for each in requests)
    while data:
        cut = chance.choice([1, 7, 60, 400])
        client.send(data[:cut])
        data = data[cut:]
        time.sleep(0.001)
    assert [client.body() for _ in requests] == [b"%b None %b" % each for each in requests]


def test_a_client_that_expects_100_is_told_once_to_go_on(connect):
    client = connect()
    client.send(b"POST /a HTTP/1.1\r\nExpect: 100-Continue\r\ncontent-length: 2\r\n\r\n")
    assert client.head()[0] == 100
    client.send(b"h")
    time.sleep(0.05)
    client.send(b"i")
    assert client.body() == b"/a None hi"


def test_a_length_may_have_any_number_of_leading_zeros(connect):
    client = connect()
    client.send(b"POST /a HTTP/1.1\r\nexpect: 100-continue\r\ncontent-length: %05000d\r\n\r\n" % 2)
    assert client.head()[0] == 100
    client.send(b"hi")
    assert client.body() == b"/a None hi"


def test_a_head_gets_the_length_and_no_body(connect):
    client = connect()
    client.send(b"HEAD /large HTTP/1.1\r\n\r\n" + post(b"/a", b""))
    assert client.head()[1]["content-length"] == str(len(LARGE))
    assert client.body() == b"/a None "


@pytest.mark.parametrize("ending", [b"HTTP/1.0", b"HTTP/1.1\r\nConnection: close"])
def test_a_last_request_is_answered_whole_and_what_follows_it_is_not(connect, app, ending):
    client = connect()
    client.send(b"GET /large %b\r\n\r\n" % ending + post(b"/a", b""))
    assert client.head()[1]["connection"] == "close"
    assert (client.stream.read(), app.calls) == (LARGE, 1)


def test_a_trailer_is_no_header_of_any_request(connect):
    client = connect()
    client.send(post(b"/a", b"hi", chunked=True)[:-2] + b"x-key: k\r\n\r\n" + post(b"/b", b""))
    assert [client.body(), client.body()] == [b"/a None hi", b"/b None "]


def test_a_client_that_does_not_read_is_not_answered_until_it_does(connect, app):
    client, other = connect(), connect()
    client.send(post(b"/large", b"") * 99 + b"GET /large HTTP/1.0\r\n\r\n")
    eventually(lambda: app.calls)
    other.send(post(b"/a", b""))
    assert other.body() == b"/a None "
    assert app.calls < 50
    assert all(client.body() == LARGE for _ in range(100))
    assert client.stream.read() == b""


@pytest.mark.parametrize("path", [b"/%0d%0aset-cookie:x", b"/%0ax", b"/%00"])
def test_text_cannot_break_out_of_a_header(connect, path):
    client = connect()
    client.send(post(path, b""))
    assert client.stream.read() == b""


def test_a_connection_too_many_is_refused_until_another_closes(connect, monkeypatch):
    monkeypatch.setattr("simmock.mockserver.http.serving.connection.MAX_CONNECTIONS", 1)
    first = connect()
    first.send(post(b"/a", b""))
    assert first.body() == b"/a None "
    assert connect().head()[0] == 429
    first.send(b"GET /b HTTP/1.0\r\n\r\n")
    assert first.stream.read().endswith(b"/b None ")
    later = connect()
    later.send(post(b"/c", b""))
    assert later.body() == b"/c None "


def test_the_server_does_not_take_whichever_loop_is_the_default(monkeypatch, app):
    monkeypatch.setattr(asyncio.events, "new_event_loop", None)
    with Server(app) as server, ExitStack() as stack:
        client = Client(server, stack)
        client.send(post(b"/a", b""))
        assert client.body() == b"/a None "
