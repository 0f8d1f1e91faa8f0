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

import httptools

from ...addresses import BaseUrl
from ...errors import socket_trouble
from .connection import MAX_HEAD_BYTES
from .messages import OWN_HOP, HttpMessage
from .responder import Responder

_REUSE_SECONDS = 1
"""A server may close an idle connection just as a request is sent, which then cannot be retried."""
_MOST_AT_ONCE = 256 * 1024
_CLIENT_LEFT = "The client left before the answer was whole."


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
        self._writer: asyncio.StreamWriter | None = None
        self._reading: asyncio.Task[bytes | None] | None = None
        """It goes on between requests, to notice a server that hangs up or speaks out of turn."""
        self._reusable_until = 0.0
        self._is_closed = False

    async def forward(
        self, request: HttpMessage, responder: Responder, hold: Callable[[HttpMessage], bool]
    ) -> HttpMessage:
        """`hold` sees the answer whenever it has grown, and says whether to keep it back so far.

        If it is kept back to its end, sending it is left to the caller.
        """
        if not self._reading or self._reading.done() or monotonic() > self._reusable_until:
            await self._connect()
        assert self._writer
        self._reusable_until = 0
        self._writer.write(self._head(request) + request.body)
        answer = _Answer(may_have_body=request.method != "HEAD")
        try:
            while not answer.is_complete:
                answer.feed(await self._receive())
                if answer.status and not hold(answer):
                    answer.pass_on(responder)
                    await responder.connection.writable.wait()
        finally:
            if answer.is_complete and answer.keeps_alive:
                self._reusable_until = monotonic() + _REUSE_SECONDS
            else:
                self._hang_up()
        return answer

    def close(self) -> None:
        """For good. A request that is under way fails."""
        self._is_closed = True
        self._hang_up()

    def _hang_up(self) -> None:
        if self._writer:
            self._writer.transport.abort()

    def _head(self, request: HttpMessage) -> bytes:
        upstream = self._upstream
        target, lines = upstream.target(request.target), [f"host: {upstream.authority}\r\n"]
        lines += [f"{name}: {value}\r\n" for name, value in request.lines if name not in OWN_HOP]
        if request.is_framed:
            lines.append(f"content-length: {len(request.body)}\r\n")
        if self._via and not upstream.uses_tls:
            target = upstream.origin + target
            lines.append(_proxy_login(self._via))
        return f"{request.method} {target} HTTP/1.1\r\n{''.join(lines)}\r\n".encode("latin-1")

    async def _connect(self) -> None:
        self._hang_up()
        first = self._via or self._upstream
        try:
            async with asyncio.timeout(self._timeout):
                tls = _tls(os.environ.get("SSL_CERT_FILE")) if first.uses_tls else None
                self._reader, self._writer = await asyncio.open_connection(
                    first.host, first.port, ssl=tls
                )
                if self._via and self._upstream.uses_tls:
                    await self._tunnel(self._writer, self._via)
        except OSError as error:
            status = 504 if isinstance(error, TimeoutError) else 502
            raise UpstreamFailure(f"Cannot connect to {first}: {_cause(error)}.", status) from None
        if self._is_closed:
            self._hang_up()
            raise UpstreamFailure(_CLIENT_LEFT)
        self._reading = asyncio.create_task(_read(self._reader))

    async def _tunnel(self, writer: asyncio.StreamWriter, via: BaseUrl) -> None:
        host, port = self._upstream.host, self._upstream.port
        place = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        head = f"CONNECT {place} HTTP/1.1\r\nhost: {place}\r\n{_proxy_login(via)}\r\n"
        writer.write(head.encode())
        answer = _Answer(may_have_body=False)
        while not answer.status:
            answer.feed(await _read(self._reader))
        if answer.status != 200:
            raise UpstreamFailure(f"The HTTP proxy at {via} answered {answer.status}.")
        await writer.start_tls(_tls(os.environ.get("SSL_CERT_FILE")), server_hostname=host)

    async def _receive(self) -> bytes | None:
        assert self._reading
        try:
            async with asyncio.timeout(self._timeout):
                data = await self._reading
        except TimeoutError:
            cause = f"The upstream was silent for {self._timeout:g} seconds."
            raise UpstreamFailure(cause, 504) from None
        if self._is_closed:
            raise UpstreamFailure(_CLIENT_LEFT)
        self._reading = asyncio.create_task(_read(self._reader)) if data else None
        return data


async def _read(reader: asyncio.StreamReader) -> bytes | None:
    """Empty if the connection was closed, and None if it broke."""
    try:
        return await reader.read(_MOST_AT_ONCE)
    except OSError:
        return None


class _Answer(HttpMessage):
    """The `on_` methods are the callbacks of httptools, which stops at any error in them."""

    def __init__(self, may_have_body: bool) -> None:
        super().__init__()
        self._parser = httptools.HttpResponseParser(self)
        self._may_have_body = may_have_body
        self._fed, self._unsent = 0, list[bytes]()

    def feed(self, data: bytes | None) -> None:
        if not data:
            self.is_complete = bool(self.status) and data == b"" and not self.is_framed
            if not self.is_complete:
                when = "in the middle of its answer" if self.status else "without answering"
                raise UpstreamFailure(f"The upstream closed the connection {when}.")
            return
        self._fed += len(data)
        try:
            self._parser.feed_data(data)
            is_sound = bool(self.status) or self._fed <= MAX_HEAD_BYTES
        except (httptools.HttpParserError, httptools.HttpParserUpgrade):
            is_sound, self.keeps_alive = self.is_complete, False  # what follows it does no harm
        if not is_sound:
            raise UpstreamFailure("The upstream's answer is not valid HTTP/1.1.")

    def pass_on(self, responder: Responder) -> None:
        part, self._unsent = b"".join(self._unsent), []
        if self.is_complete and part and not responder.has_begun:
            responder.whole(self.status, self.lines, part)
            return
        if not responder.has_begun:
            responder.begin(self.status, self.lines, self.headers.get("content-length"))
        responder.write(part, is_last=self.is_complete)

    def on_message_begin(self) -> None:
        if self.status:
            raise ValueError("a second answer to one request")
        self.lines.clear()  # of an interim answer

    def on_header(self, name: bytes, value: bytes) -> None:
        if not self.status:  # or it is a trailer
            self.lines.append((name.decode().lower(), value.strip().decode("latin-1")))

    def on_headers_complete(self) -> None:
        status = self._parser.get_status_code()
        if not 100 <= status < 600:
            raise ValueError(status)
        if status >= 200:
            self.status, self.headers = status, dict(self.lines)
            self.is_complete = not self._may_have_body or status in (204, 304)
            self.keeps_alive = self._parser.should_keep_alive()

    def on_body(self, part: bytes) -> None:
        if self.is_complete:
            raise ValueError("a body where none may be")
        self.add(part)
        self._unsent.append(part)

    def on_message_complete(self) -> None:
        self.is_complete = bool(self.status)


def _proxy_login(via: BaseUrl) -> str:
    return f"proxy-authorization: {via.basic_auth}\r\n" if via.basic_auth else ""


@lru_cache(maxsize=1)
def _tls(file: str | None) -> ssl.SSLContext:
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
    return socket_trouble(error)
