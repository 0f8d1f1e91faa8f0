"""Passing a request on to another server, and its answer back, for `simmock proxy` and the tape.

Bodies are passed on unchanged, and an answer as it arrives. No redirect is followed and nothing is
retried. An HTTP client library would do, but its own work for a request costs more than `simmock
proxy` may spend in all.
"""

import asyncio
import os
import ssl
from collections.abc import Callable
from functools import lru_cache
from time import monotonic
from typing import cast

import httptools

from simmock.mockserver.addresses import BaseUrl
from simmock.mockserver.serving.connection import MAX_HEAD_BYTES
from simmock.mockserver.serving.messages import OWN_HOP, HttpMessage, Responder

_REUSE_SECONDS = 1
"""A server may close an idle connection just as a request is sent, which then cannot be retried."""
_NOT_HTTP = "The upstream's answer is not valid HTTP/1.1."


class UpstreamFailure(Exception):
    """No whole answer came. The message is a sentence that says why."""

    def __init__(self, cause: str, status: int = 502) -> None:
        super().__init__(cause)
        self.status = status


class Forwarder:
    """Forwards one request at a time, on a connection that it keeps until `close`."""

    def __init__(self, upstream: BaseUrl, timeout: float, via: BaseUrl | None = None) -> None:
        """`timeout` is how long the upstream may be silent. `via` is an HTTP proxy on the way."""
        self._upstream, self._timeout, self._via = upstream, timeout, via
        self._line: _Line | None = None

    async def forward(
        self, request: HttpMessage, responder: Responder, hold: Callable[[HttpMessage], bool]
    ) -> HttpMessage:
        """`hold` sees the answer whenever it has grown, and says whether to keep it back so far.

        If it is kept back to its end, sending it is left to the caller.
        """
        try:
            line = self._line if self._line and self._line.is_reusable else await self._connect()
            answer = line.send(self._head(request) + request.body, request.method != "HEAD")
            while True:
                await line.more(self._timeout)
                if not hold(answer):
                    await _pass_on(answer, line.take(), responder)
                if answer.is_complete and not line.has_news:
                    return answer
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        if self._line:
            self._line.close()

    def _head(self, request: HttpMessage) -> bytes:
        upstream = self._upstream
        target, lines = upstream.target(request.target), [f"host: {upstream.authority}\r\n"]
        lines += [f"{name}: {value}\r\n" for name, value in request.lines if name not in OWN_HOP]
        if request.is_framed or request.body:
            lines.append(f"content-length: {len(request.body)}\r\n")
        if self._via and not upstream.uses_tls:
            target = f"http://{upstream.authority}{target}"
            lines.append(_proxy_login(self._via))
        return f"{request.method} {target} HTTP/1.1\r\n{''.join(lines)}\r\n".encode("latin-1")

    async def _connect(self) -> "_Line":
        self.close()
        first, loop = self._via or self._upstream, asyncio.get_running_loop()
        self._line = line = _Line()
        try:
            async with asyncio.timeout(self._timeout):
                tls = _tls() if first.uses_tls else None
                await loop.create_connection(lambda: line, first.host, first.port, ssl=tls)
                if self._via and self._upstream.uses_tls:
                    await self._tunnel(line, self._via)
        except OSError as error:
            status = 504 if isinstance(error, TimeoutError) else 502
            raise UpstreamFailure(f"Cannot connect to {first}: {_cause(error)}.", status) from None
        return line

    async def _tunnel(self, line: "_Line", via: BaseUrl) -> None:
        host, port = self._upstream.host, self._upstream.port
        place = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        head = f"CONNECT {place} HTTP/1.1\r\nhost: {place}\r\n{_proxy_login(via)}\r\n"
        answer = line.send(head.encode(), may_have_body=False)
        await line.more(self._timeout)
        if answer.status != 200:
            raise UpstreamFailure(f"The HTTP proxy at {via} answered {answer.status}.")
        loop = asyncio.get_running_loop()
        secured = await loop.start_tls(line.transport, line, _tls(), server_hostname=host)
        line.transport = cast(asyncio.Transport, secured)


async def _pass_on(answer: HttpMessage, part: bytes, responder: Responder) -> None:
    is_last = answer.is_complete  # as of `part`: more may arrive while a slow client is awaited
    if not responder.has_begun:
        if is_last and part:
            await responder.whole(answer.status, answer.lines, part)
            return
        await responder.begin(answer.status, answer.lines, answer.headers.get("content-length"))
    await responder.write(part, is_last=is_last)


class _Line(asyncio.Protocol):
    """A connection to the upstream. The `on_` methods are the parser's callbacks."""

    transport: asyncio.Transport

    def __init__(self) -> None:
        self.has_news = self._is_open = self._keeps_alive = False
        self._answer: HttpMessage | None = None
        self._failure: UpstreamFailure | None = None
        self._waiter: asyncio.Future[None] | None = None
        self._last_heard = 0.0

    @property
    def is_reusable(self) -> bool:
        is_fresh = monotonic() - self._last_heard < _REUSE_SECONDS
        return self._is_open and self._keeps_alive and is_fresh

    def send(self, data: bytes, may_have_body: bool) -> HttpMessage:
        self._answer = self._arriving = HttpMessage()
        self._parser = httptools.HttpResponseParser(self)
        self._may_have_body, self._head_bytes, self._unsent = may_have_body, 0, list[bytes]()
        if self._is_open:
            self.transport.write(data)
        return self._answer

    async def more(self, timeout: float) -> None:
        """Returns when the answer has its head, and has grown or ended since the last call."""
        while not self.has_news:
            if self._failure:
                raise self._failure
            loop = asyncio.get_running_loop()
            self._waiter, timer = loop.create_future(), loop.call_later(timeout, self._end, timeout)
            self.transport.resume_reading()
            try:
                await self._waiter
            finally:
                timer.cancel()
        self.has_news = False

    def take(self) -> bytes:
        part, self._unsent = b"".join(self._unsent), []
        return part

    def close(self) -> None:
        self._fail("The connection was given up.")

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport, self._is_open = cast(asyncio.Transport, transport), True
        if self._failure:
            self.close()

    def data_received(self, data: bytes) -> None:
        answer, self._last_heard = self._answer, monotonic()
        if answer is None or answer.is_complete:  # nobody asked, so the connection is out of step
            self._fail(_NOT_HTTP)
            return
        is_behind = self.has_news
        try:
            self._parser.feed_data(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade):
            self._fail(_NOT_HTTP)
        self._head_bytes += len(data)
        if not answer.status and self._head_bytes > MAX_HEAD_BYTES:
            self._fail(_NOT_HTTP)
        if is_behind and self._is_open and not answer.is_complete:
            self.transport.pause_reading()
        self._wake()

    def connection_lost(self, error: Exception | None) -> None:
        answer, self._is_open = self._answer, False
        has_begun = answer is not None and answer.status
        if answer and has_begun and not (answer.is_framed or error or self._failure):
            self.on_message_complete()
        when = "in the middle of its answer" if has_begun else "without answering"
        self._fail(f"The upstream closed the connection {when}.")

    def on_message_begin(self) -> None:
        if self._arriving.status:
            raise ValueError("a second answer to one request")

    def on_header(self, name: bytes, value: bytes) -> None:
        if not self._arriving.status:  # or it is a trailer
            line = name.decode("latin-1").lower(), value.decode("latin-1").strip(" \t")
            self._arriving.lines.append(line)

    def on_headers_complete(self) -> None:
        answer, status = self._arriving, self._parser.get_status_code()
        if not 100 <= status < 600:
            raise ValueError(status)
        if status < 200:  # the real answer follows
            answer.lines.clear()
            return
        answer.status, answer.headers = status, dict(answer.lines)
        answer.is_complete = not self._may_have_body or status in (204, 304)
        self.has_news, self._keeps_alive = True, self._parser.should_keep_alive()

    def on_body(self, part: bytes) -> None:
        if self._arriving.is_complete:
            raise ValueError("a body where none may be")
        self._arriving.add(part)
        self._unsent.append(part)
        self.has_news = True

    def on_message_complete(self) -> None:
        if self._arriving.status and not self._arriving.is_complete:
            self._arriving.is_complete = self.has_news = True

    def _end(self, silence: float) -> None:
        self._fail(f"The upstream was silent for {silence:g} seconds.", 504)

    def _fail(self, cause: str, status: int = 502) -> None:
        """An answer that is already whole is not harmed by it."""
        self._failure = self._failure or UpstreamFailure(cause, status)
        if self._is_open:
            self._is_open = False
            self.transport.abort()
        self._wake()

    def _wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)


def _proxy_login(via: BaseUrl) -> str:
    return f"proxy-authorization: {via.basic_auth}\r\n" if via.basic_auth else ""


def _tls() -> ssl.SSLContext:
    return _trusting(os.environ.get("SSL_CERT_FILE"))


@lru_cache(maxsize=1)
def _trusting(file: str | None) -> ssl.SSLContext:
    """Loading the roots is slow, so all connections share them. OpenSSL reads `file` itself."""
    context = ssl.create_default_context()
    if not file:
        import certifi  # some builds of Python for macOS have no roots of their own

        context.load_verify_locations(certifi.where())
    return context


def _cause(error: OSError) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message}). See SSL_CERT_FILE"
    if isinstance(error, ssl.SSLError):
        return f"TLS failed ({error.reason})"
    if isinstance(error, TimeoutError):
        return "it timed out"
    is_system_error = error.errno and error.errno > 0
    return os.strerror(error.errno or 0) if is_system_error else error.strerror or repr(error)
