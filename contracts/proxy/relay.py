"""Passing HTTP/1.1 on, byte for byte, between clients and one upstream.

Each client connection has an upstream connection of its own. A request is read whole and then sent
on. An answer is passed on as it arrives. Both are parsed only to find their ends, and to keep a
copy for the observer. An HTTP client library would re-frame and decode them, and would be slower.
"""

import asyncio
import json
import os
import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from threading import Thread
from time import monotonic
from typing import Protocol, cast

import httptools
from uvicorn.loops.auto import auto_loop_factory

from simmock.contracts.proxy.upstream import UpstreamUrl
from simmock.mockserver.addresses import is_loopback
from simmock.mockserver.errors import InputError
from simmock.mockserver.serving.connection import MAX_HEAD_BYTES
from simmock.mockserver.serving.server import listen
from simmock.mockserver.settings import MB

MAX_MESSAGE_BYTES = 64 * MB
"""A larger request is refused. A larger answer is passed on, and no copy of it is kept."""

_REUSE_SECONDS = 1
"""A server may close an idle connection just as a request is sent, which then cannot be retried."""
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_OUR_HEADERS = re.compile(rb"(?im)^(?:host|upgrade):.*\n")
_NOT_HTTP_1 = (b"PRI * HTTP/2", b"\x16\x03")
"""How HTTP/2 and TLS begin."""
_PARSER_ERRORS = (httptools.HttpParserError, httptools.HttpParserUpgrade)


class HttpMessage:
    """A request or an answer. The `on_` methods are the parser's callbacks."""

    def __init__(self) -> None:
        self.method = self.target = ""
        self.status = self.size = 0
        self.headers: dict[str, str] = {}
        self.has_head = self.is_complete = False
        self._parts: list[bytes] = []

    @property
    def body(self) -> bytes:
        """Without its chunking, but still compressed."""
        return b"".join(self._parts)

    def on_url(self, url: bytes) -> None:
        self.target += url.decode("latin-1")

    def on_header(self, name: bytes, value: bytes) -> None:
        self.headers[name.decode("latin-1").lower()] = value.decode("latin-1").strip()

    def on_headers_complete(self) -> None:
        self.has_head = True

    def on_body(self, part: bytes) -> None:
        self.size += len(part)
        if self.size <= MAX_MESSAGE_BYTES:
            self._parts.append(part)

    def on_message_complete(self) -> None:
        self.is_complete = True


class Watcher(Protocol):
    """Is told what becomes of one request."""

    def client_left(self) -> None: ...

    def answered(self, answer: HttpMessage) -> None: ...

    def failed(self, cause: str) -> None:
        """No whole answer came."""


class Observer(Protocol):
    def watch(self, request: HttpMessage) -> Watcher: ...

    def turned_away(self, cause: str) -> None:
        """A request could not be passed on."""


class Relay:
    def __init__(self, upstream: UpstreamUrl, observer: Observer, timeout: float) -> None:
        self.upstream, self.observer, self.timeout = upstream, observer, timeout
        self.tls = ssl.create_default_context() if upstream.uses_tls else None
        self.clients: set[_ClientSide] = set()
        self.is_stopping = False

    @contextmanager
    def serving(self, port: int = 0) -> Iterator[str]:
        """Serves on a thread of its own, and gives its URL."""
        with listen("127.0.0.1", port) as listener:
            port = listener.getsockname()[1]
            if port == self.upstream.port and is_loopback(self.upstream.host):
                raise InputError(f"Port {port} is the upstream's own. Choose another with --port.")
            self.loop = loop = auto_loop_factory()()
            opening = loop.create_server(lambda: _ClientSide(self), sock=listener, backlog=1024)
            server = loop.run_until_complete(opening)
            thread = Thread(target=loop.run_forever, name="simmock-proxy", daemon=True)
            thread.start()
            try:
                yield f"http://127.0.0.1:{port}"
            finally:
                asyncio.run_coroutine_threadsafe(self._stop(server), loop).result()
                loop.call_soon_threadsafe(loop.stop)
                thread.join()
                loop.close()

    async def _stop(self, server: asyncio.Server) -> None:
        self.is_stopping = True
        server.close()
        for client in list(self.clients):
            client.transport.abort()
        await asyncio.sleep(0.01)  # aborting takes effect over the loop's next passes


class _ClientSide(asyncio.Protocol):
    """One client's connection. Its requests are passed on one at a time."""

    def __init__(self, relay: Relay) -> None:
        self.relay = relay
        self._buffer = bytearray()
        self._request: HttpMessage | None = None
        self._fed = 0
        """How much of the buffer, which starts after the request's head, the parser has had."""
        self._server: _ServerSide | None = None
        self._is_waiting = self._has_left = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.relay.clients.add(self)

    def data_received(self, data: bytes) -> None:
        self._buffer += data
        if not self._is_waiting:
            self._read()
        elif len(self._buffer) > MAX_HEAD_BYTES:
            self.transport.pause_reading()

    def eof_received(self) -> bool:
        """It may have closed only its own half, so an answer that is due is still passed on."""
        self._has_left = True
        if self._server and self._is_waiting:
            self._server.watcher.client_left()
        return self._is_waiting

    def connection_lost(self, error: Exception | None) -> None:
        self.relay.clients.discard(self)
        if self._server:
            if self._is_waiting and not self._has_left:
                self._server.watcher.client_left()
            self._server.close()

    def pause_writing(self) -> None:
        if self._server:
            self._server.set_reading(False)

    def resume_writing(self) -> None:
        if self._server:
            self._server.set_reading(True)

    def finish(self, *, keep_alive: bool) -> None:
        self._is_waiting = False
        goes_on = keep_alive and self._keeps_alive and not self.transport.is_closing()
        if goes_on and self._buffer:
            self.transport.resume_reading()
            self._read()
        if not goes_on or (self._has_left and not self._is_waiting):
            self.transport.close()

    def refuse(self, status: int, cause: str) -> None:
        """In a form from which both platforms' SDKs can read the message."""
        message = f"simmock proxy: {cause}"
        body = json.dumps({"status": False, "detail": message, "error": {"message": message}})
        head = f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\ncontent-type: application/json"
        head += f"\r\ncontent-length: {len(body)}\r\nconnection: close\r\n\r\n"
        self.write((head + body).encode())
        self._is_waiting = False
        self.transport.close()

    def write(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(data)

    def _read(self) -> None:
        if self._request is None and self._buffer.startswith(_NOT_HTTP_1):
            self.refuse(505, "Only plain HTTP/1.1 is served.")  # a gRPC trace is nobody's fault
            return
        try:
            request = self._request = self._request or self._read_head()
            if request and self._read_body(request):
                self._forward(request)
        except _PARSER_ERRORS:
            self._turn_away(400, "The request is not valid HTTP/1.1.")
        except _Unacceptable as error:
            self._turn_away(*error.args)

    def _turn_away(self, status: int, cause: str) -> None:
        self.relay.observer.turned_away(cause)
        self.refuse(status, cause)

    def _read_head(self) -> HttpMessage | None:
        end = _END_OF_HEAD.search(self._buffer, 0, MAX_HEAD_BYTES)
        if end is None:
            if len(self._buffer) >= MAX_HEAD_BYTES:
                raise _Unacceptable(431, f"The URL and headers exceed {MAX_HEAD_BYTES // 1024} KB.")
            return None
        start_line, _, headers = bytes(self._buffer[: end.end()]).lstrip().partition(b"\n")
        del self._buffer[: end.end()]
        method, _, rest = start_line.partition(b" ")
        if not rest.startswith(b"/"):
            raise _Unacceptable(400, "Use the proxy as the base URL, and not as HTTP_PROXY.")
        # An offer to upgrade is dropped, since the proxy could not read what followed.
        upstream, headers = self.relay.upstream, _OUR_HEADERS.sub(b"", headers)
        prefix, host = upstream.prefix.encode(), upstream.authority.encode()
        self._head = b"%b %b%b\nHost: %b\r\n%b" % (method, prefix, rest, host, headers)
        request = HttpMessage()
        self._parser = httptools.HttpRequestParser(request)
        self._parser.feed_data(self._head)
        request.method, request.target = method.decode(), request.target[len(prefix) :]
        options = request.headers.get("connection", "").lower()
        is_old = rest.rstrip().endswith(b"1.0")
        self._keeps_alive = "keep-alive" in options if is_old else "close" not in options
        if request.headers.get("expect", "").lower() == "100-continue" and not self._buffer:
            self.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        return request

    def _read_body(self, request: HttpMessage) -> bool:
        """The parser does not say where a message ends, so it is never fed past a possible end."""
        buffer, length = self._buffer, int(request.headers.get("content-length", 0))
        if max(length, self._fed) > MAX_MESSAGE_BYTES:
            raise _Unacceptable(413, f"The body is larger than {MAX_MESSAGE_BYTES // MB} MB.")
        while not request.is_complete and self._fed < len(buffer):
            end = min(length or buffer.find(b"\n", self._fed) + 1 or len(buffer), len(buffer))
            self._parser.feed_data(buffer[self._fed : end])
            self._fed = end
        return request.is_complete

    def _forward(self, request: HttpMessage) -> None:
        data = self._head + self._buffer[: self._fed]
        del self._buffer[: self._fed]
        self._request, self._fed, self._is_waiting = None, 0, True
        if not (self._server and self._server.is_reusable):
            if self._server:
                self._server.close()
            self._server = _ServerSide(self)
        self._server.send(data, request, self.relay.observer.watch(request))


class _Unacceptable(Exception):
    """With the status to answer, and the cause."""


class _ServerSide(asyncio.Protocol):
    """A connection to the upstream. It is opened by the first request."""

    def __init__(self, client: _ClientSide) -> None:
        self._client, self._relay = client, client.relay
        self._transport: asyncio.Transport | None = None
        self._connecting: asyncio.Task[None] | None = None
        self._answer: HttpMessage | None = None
        """There while an answer is due."""
        self._is_closed = False
        self._last_heard = monotonic()

    @property
    def is_reusable(self) -> bool:
        return not self._is_closed and monotonic() - self._last_heard < _REUSE_SECONDS

    def send(self, data: bytes, request: HttpMessage, watcher: Watcher) -> None:
        self.watcher, self._is_head = watcher, request.method == "HEAD"
        self._has_begun = False
        self._expect_answer()
        self._last_heard = monotonic()
        self._timer = self._relay.loop.call_later(self._relay.timeout, self._check_silence)
        if self._transport:
            self._transport.write(data)
        else:
            self._connecting = self._relay.loop.create_task(self._connect(data))

    def close(self) -> None:
        self._is_closed, self._answer = True, None
        self._timer.cancel()
        if self._transport:
            self._transport.abort()
        elif self._connecting:
            self._connecting.cancel()

    def set_reading(self, wanted: bool) -> None:
        if self._transport and not self._is_closed:
            self._last_heard = monotonic()
            self._transport.resume_reading() if wanted else self._transport.pause_reading()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._last_heard = monotonic()
        try:
            while data and (answer := self._answer):
                data = self._read_head(answer, data) if not answer.has_head else self._pass(data)
        except _PARSER_ERRORS:
            self._fail(502, "The upstream's answer is not valid HTTP/1.1.")
        if data and not self._is_closed:  # nobody asked for this, so the connection is out of step
            self.close()

    def connection_lost(self, error: Exception | None) -> None:
        self._is_closed, answer = True, self._answer
        if answer is None:
            return
        framed = "content-length" in answer.headers or "transfer-encoding" in answer.headers
        if answer.has_head and not framed and error is None:
            self._finish(answer, keep_alive=False)
        else:
            when = "in the middle of its answer" if self._has_begun else "without answering"
            self._fail(502, f"The upstream closed the connection {when}.")

    async def _connect(self, data: bytes) -> None:
        upstream, loop = self._relay.upstream, self._relay.loop
        try:
            transport, _ = await loop.create_connection(
                lambda: self, upstream.host, upstream.port, ssl=self._relay.tls
            )
        except OSError as error:
            self._fail(502, f"Cannot connect to {upstream.url}: {_described(error)}.")
        else:
            transport.write(data)

    def _expect_answer(self) -> None:
        self._answer, self._held = HttpMessage(), b""
        self._parser = httptools.HttpResponseParser(self._answer)

    def _read_head(self, answer: HttpMessage, data: bytes) -> bytes:
        """It is held back until it is whole, so that a 502 can still take its place."""
        data = self._held + data
        end = _END_OF_HEAD.search(data, 0, MAX_HEAD_BYTES)
        if not b"HTTP/".startswith(data[:5]) or (end is None and len(data) >= MAX_HEAD_BYTES):
            raise httptools.HttpParserError
        if end is None:
            self._held = data
            return b""
        head, rest = data[: end.end()], data[end.end() :]
        self._parser.feed_data(head)
        answer.status, self._held = self._parser.get_status_code(), head
        if answer.status < 200:
            self._client.write(head)
            self._expect_answer()
            return rest
        options = answer.headers.get("connection", "").lower()
        self._keeps_alive = "close" not in options and head.startswith(b"HTTP/1.1")
        answer.is_complete |= self._is_head or answer.status in (204, 304)
        return self._pass(rest)

    def _pass(self, data: bytes) -> bytes:
        """Returns what came after the end of the answer, as far as that is known."""
        answer = self._answer
        assert answer is not None
        length = answer.headers.get("content-length")
        due = 0 if answer.is_complete else int(length) - answer.size if length else len(data)
        self._client.write(self._held + data[:due])
        self._held, self._has_begun = b"", True
        self._parser.feed_data(data[:due])
        if answer.is_complete:
            self._finish(answer, keep_alive=self._keeps_alive and len(data) <= due)
        return b""

    def _finish(self, answer: HttpMessage, *, keep_alive: bool) -> None:
        self._answer = None
        self._timer.cancel()
        self.watcher.answered(answer)
        self._client.finish(keep_alive=keep_alive)

    def _check_silence(self) -> None:
        timeout = self._relay.timeout
        is_held_up = self._transport and not self._transport.is_reading()  # by a slow client
        left = timeout if is_held_up else self._last_heard + timeout - monotonic()
        if left > 0:
            self._timer = self._relay.loop.call_later(left, self._check_silence)
        else:
            advice = "If it needs longer, raise --timeout."
            self._fail(504, f"The upstream was silent for {timeout:g} seconds. {advice}")

    def _fail(self, status: int, cause: str) -> None:
        if self._answer is None or self._relay.is_stopping:
            return
        self.close()
        self.watcher.failed(cause)
        if self._has_begun:
            self._client.finish(keep_alive=False)
        else:
            self._client.refuse(status, cause)


def _described(error: OSError) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message}). See SSL_CERT_FILE"
    if isinstance(error, ssl.SSLError):
        return f"TLS failed ({error.reason})"
    is_system_error = error.errno and error.errno > 0
    return os.strerror(error.errno or 0) if is_system_error else error.strerror or repr(error)
