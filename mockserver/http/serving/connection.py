"""One client's socket. httptools parses it, and each request is answered once it is whole."""

import asyncio
import re
import sys
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from http.client import responses
from time import monotonic
from typing import Any, Protocol, cast

import httptools

from ...settings import MB
from .messages import HttpMessage

MAX_HEAD_BYTES = 64 * 1024
MAX_PENDING_BYTES = 128 * MB
"""Of bodies that are still arriving, over all connections."""
MAX_CONNECTIONS = 250 if sys.platform == "win32" else sys.maxsize
"""Windows' `select` fails past 512 sockets, and a proxy has two for each client."""
REQUEST_SECONDS = 10
"""From a request's first byte to its last."""
IDLE_SECONDS = 600
"""Long, since an agent may think for minutes and a client may not notice a closed connection."""

Rest = Coroutine[Any, Any, None] | None
"""What is left of answering a request. Most leave nothing, and so cost no task."""

_UPGRADE = re.compile(rb"(?im)^upgrade:")
_NOT_HTTP_1 = (b"PRI * HTTP/2", b"\x16\x03")
"""How HTTP/2 and TLS begin."""
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f]")


class Site(Protocol):
    """What the connections share."""

    connections: set["Connection"]
    pending_bytes: int
    turned_away: Callable[[str], None]

    def body_limit(self, request: HttpMessage) -> int: ...

    def answer(self, request: HttpMessage, connection: "Connection") -> Rest: ...


def head_of(status: int, headers: Iterable[tuple[str, str]]) -> bytes:
    lines = [f"HTTP/1.1 {status} {responses.get(status, '')}"]
    lines += [f"{name}: {value}" for name, value in headers]
    if _CONTROL.search("".join(lines)):
        raise ValueError("A header holds a control character.")
    return "\r\n".join([*lines, "\r\n"]).encode("latin-1")


class Connection(asyncio.Protocol):
    """The `on_` methods are the callbacks of httptools, which stops at any error in them."""

    def __init__(self, site: Site) -> None:
        self._site, self._parser = site, httptools.HttpRequestParser(self)
        # What follows a request with `Connection: close` is dropped, and does not spoil it.
        self._parser.set_dangerous_leniencies(lenient_data_after_close=True)
        self._last_active = monotonic()
        self._is_receiving = False
        self._head_bytes: int | None = 0
        self._arriving: HttpMessage | None = None
        self._held_bytes = 0
        self._waiting = deque[HttpMessage]()
        self._task: asyncio.Task[None] | None = None
        self.writable = asyncio.Event()
        self.closed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.on_leaving: Callable[[], None] | None = None
        """Set while an answer is awaited from elsewhere. Called if the client closes its half."""
        self._has_left = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self._site.connections.add(self)
        self.writable.set()
        if len(self._site.connections) > MAX_CONNECTIONS:
            self._refuse(429, f"More than {MAX_CONNECTIONS} connections are open at once.")

    def connection_lost(self, exc: Exception | None) -> None:
        self._site.connections.discard(self)
        self._hold(0)
        self._leave()
        self.writable.set()
        self.closed.set_result(None)

    def data_received(self, data: bytes) -> None:
        if not self._is_receiving and data.startswith(_NOT_HTTP_1):  # a gRPC trace is no fault
            self._refuse(505, "Only plain HTTP/1.1 is served.")
            return
        if self._head_bytes is not None:
            head = data.partition(b"\r\n\r\n")[0]
            # Some clients offer HTTP/2 by default, and the parser would then skip the body.
            if b"upgrade:" in head.lower():
                data = _UPGRADE.sub(b"ignored:", head) + data[len(head) :]
            self._head_bytes += len(head)
            if self._head_bytes > MAX_HEAD_BYTES:
                self._turn_away(431, f"The URL and headers exceed {MAX_HEAD_BYTES // 1024} KB.")
                return
        try:
            self._parser.feed_data(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade):
            self._turn_away(400, "The request is not valid HTTP/1.1.")
            return
        if self._arriving:
            self._await_body(self._arriving)
        self._answer_waiting()

    def eof_received(self) -> bool:
        if self._is_receiving:
            self._refuse(400, "The connection was closed before the request had arrived whole.")
        # An answer from elsewhere is still sent, since the client may have closed only its half.
        is_awaited = self.on_leaving is not None
        self._leave()
        return is_awaited

    def pause_writing(self) -> None:
        self.writable.clear()

    def resume_writing(self) -> None:
        self.writable.set()
        # Not at once: asyncio would lose the connection twice if it were closed from in here.
        asyncio.get_running_loop().call_soon(self._answer_waiting)

    def write(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(data)

    def close_if_stalled(self) -> None:
        waited = monotonic() - self._last_active
        if self._is_receiving and waited > REQUEST_SECONDS:
            self._refuse(408, f"The request did not arrive whole within {REQUEST_SECONDS} seconds.")
        elif waited > IDLE_SECONDS and not self._task:
            self.transport.abort()

    # Reading a request.

    def on_message_begin(self) -> None:
        self._is_receiving, self._last_active = True, monotonic()
        self._target, self._lines = b"", list[tuple[str, str]]()

    def on_url(self, part: bytes) -> None:
        self._target += part

    def on_header(self, name: bytes, value: bytes) -> None:
        if self._head_bytes is not None:  # or it is a trailer
            self._lines.append((name.decode().lower(), value.strip().decode("latin-1")))

    def on_headers_complete(self) -> None:
        self._head_bytes, method = None, self._parser.get_method().decode()
        self._arriving = request = HttpMessage(method, self._target.decode("ascii"), self._lines)
        url = httptools.parse_url(self._target)
        request.path, request.query = url.path.decode(), (url.query or b"").decode()
        is_old = self._parser.get_http_version() == "1.0"
        request.keeps_alive = self._parser.should_keep_alive() and not is_old

    def on_body(self, part: bytes) -> None:
        if self._arriving:
            self._arriving.add(part)

    def on_message_complete(self) -> None:
        self._is_receiving, self._head_bytes = False, 0
        self._queue()

    def _await_body(self, request: HttpMessage) -> None:
        declared = request.headers.get("content-length", "").lstrip("0")  # int() refuses many
        size = int(declared or request.size)
        if size > self._site.body_limit(request):  # it is refused by its size, and never read
            request.size = size
            self._queue()
            return
        self._hold(request.size)
        if self._site.pending_bytes > MAX_PENDING_BYTES:
            self._refuse(429, "Too many large bodies are arriving.")
        elif request.headers.pop("expect", "").lower() == "100-continue" and not self._task:
            self.write(head_of(100, ()))

    def _hold(self, size: int) -> None:
        self._site.pending_bytes += size - self._held_bytes
        self._held_bytes = size

    def _queue(self) -> None:
        if self._arriving:
            self._waiting.append(self._arriving)
        self._arriving = None
        self._hold(0)

    # Answering, in the order of the requests.

    def _answer_waiting(self) -> None:
        while self._waiting and not self._task and self.writable.is_set():
            if self.transport.is_closing():
                return
            request = self._waiting.popleft()
            if rest := self._site.answer(request, self):
                self._task = asyncio.create_task(self._finish(request, rest))
            else:
                self._answered(request)
        # A client that sends faster than it is answered, or never reads, must not fill the memory.
        if self._waiting:
            self.transport.pause_reading()
        else:
            self.transport.resume_reading()

    async def _finish(self, request: HttpMessage, rest: Awaitable[None]) -> None:
        try:
            await rest
            self._task = None
            self._answered(request)
            self._answer_waiting()
        except Exception:
            self.transport.close()
            raise

    def _answered(self, request: HttpMessage) -> None:
        self._last_active = monotonic()
        if self._has_left or not request.keeps_alive:
            self.transport.close()

    def _leave(self) -> None:
        on_leaving, self.on_leaving, self._has_left = self.on_leaving, None, True
        if on_leaving:
            on_leaving()

    def _turn_away(self, status: int, cause: str) -> None:
        self._site.turned_away(cause)
        self._refuse(status, cause)

    def _refuse(self, status: int, message: str) -> None:
        headers = [("content-type", "text/plain"), ("content-length", str(len(message)))]
        self.write(head_of(status, [*headers, ("connection", "close")]) + message.encode())
        self.transport.close()
