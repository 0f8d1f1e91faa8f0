"""What a proxy is given: a request that has arrived whole, and the way to answer it."""

import asyncio
import json
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Mapping
from io import BytesIO
from typing import Any

from ...settings import MB
from .connection import Connection

MAX_MESSAGE_BYTES = 64 * MB
"""A larger request is refused. A larger answer can be passed on, but no copy of it is kept."""

OWN_HOP = frozenset(
    {
        *("connection", "keep-alive", "upgrade", "ignored", "proxy-authorization"),
        *("host", "expect", "content-length", "transfer-encoding", "te", "trailer"),
    }
)
"""Headers that speak of one connection, and so are not passed on. `Connection` renames an offer to
upgrade as `ignored`."""

Headers = Iterable[tuple[str, str]]
Send = Callable[[Mapping[str, Any]], Awaitable[None]]


class Undecodable(Exception):
    """A body cannot be read here, though it may be right. The message ends "..., since"."""


class HttpMessage:
    """A request or an answer."""

    def __init__(
        self, method: str = "", target: str = "", lines: Headers = (), body: bytes | bytearray = b""
    ) -> None:
        self.method, self.target, self.status = method, target, 0
        self.lines = list(lines)
        """The headers in order, with their names in lower case."""
        self.headers = dict(self.lines)
        self.body = bytearray(body)
        """Without its chunking, but still compressed. It stops growing once it is too large."""
        self.size = len(body)
        self.is_complete = False

    @property
    def content_type(self) -> str:
        return self.headers.get("content-type", "")

    @property
    def is_too_large(self) -> bool:
        return self.size > MAX_MESSAGE_BYTES

    @property
    def is_framed(self) -> bool:
        """If not, it ends with its connection, and a line that drops looks the same."""
        return "content-length" in self.headers or "transfer-encoding" in self.headers

    def content(self) -> bytes:
        """The body, decompressed. Empty if it is not compressed in the way that it claims."""
        body, encoding = bytes(self.body), self.headers.get("content-encoding", "").lower()
        if body and encoding not in ("", "identity"):
            import urllib3  # slow to load, and seldom needed

            known = urllib3.HTTPResponse.CONTENT_DECODERS
            if not all(name.strip() in known for name in encoding.split(",")):
                raise Undecodable(f"its Content-Encoding is {encoding!r}")
            headers = {"content-encoding": encoding}
            response = urllib3.HTTPResponse(BytesIO(body), headers, preload_content=False)
            try:
                body = response.read(MAX_MESSAGE_BYTES + 1)
            except urllib3.exceptions.DecodeError:
                body = b""
        if max(len(body), self.size) > MAX_MESSAGE_BYTES:
            raise Undecodable(f"it is larger than {MAX_MESSAGE_BYTES // MB} MB")
        return body


class Responder:
    """Sends the answer to one request, in ASGI's messages."""

    def __init__(self, connection: Connection, send: Send, method: str) -> None:
        self.connection, self._send, self._is_head = connection, send, method == "HEAD"
        self.has_begun = self._has_ended = False

    async def begin(self, status: int, headers: Headers, length: int | str | None) -> None:
        kept = [(n.encode(), value.encode("latin-1")) for n, value in headers if n not in OWN_HOP]
        if length is not None and status not in (204, 304):
            kept.append((b"content-length", str(length).encode()))
        self.has_begun = True
        await self._send({"type": "http.response.start", "status": status, "headers": kept})

    async def write(self, part: bytes, *, is_last: bool) -> None:
        self._has_ended = is_last
        await self._send({"type": "http.response.body", "body": part, "more_body": not is_last})

    async def whole(self, status: int, headers: Headers, body: bytes) -> None:
        self.connection.transport.hold_next_write = bool(body) and not self._is_head
        await self.begin(status, headers, len(body))
        await self.write(body, is_last=True)

    async def error(self, status: int, message: str) -> None:
        """In a shape that every vendor's SDK shows. An answer that has begun is broken off."""
        if not self.has_begun:
            error = {"type": "simmock", "message": message}
            body = json.dumps({"status": False, "detail": message, "type": "error", "error": error})
            await self.whole(status, [("content-type", "application/json")], body.encode())
        elif not self._has_ended:
            self.connection.transport.close()
            await asyncio.wait([self.connection.closed])


class Proxy(ABC):
    """Takes requests in the app's place. It runs on the server's event loop, and so can stream."""

    @abstractmethod
    async def answer(self, request: HttpMessage, responder: Responder) -> None: ...

    @abstractmethod
    def turned_away(self, cause: str) -> None:
        """A request was refused before it could be given to `answer`."""
