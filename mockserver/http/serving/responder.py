"""Sending the answer to one request, and the proxies that stream theirs."""

import json
from abc import ABC, abstractmethod

from .connection import Connection, head_of
from .messages import OWN_HOP, Headers, HttpMessage


class Responder:
    def __init__(self, connection: Connection, request: HttpMessage) -> None:
        self.connection, self._request = connection, request
        self.has_begun = self._has_ended = False

    def begin(self, status: int, headers: Headers, length: int | str | None) -> None:
        """The head waits for the first part, since writing it apart would double the packets."""
        lines = [line for line in headers if line[0].lower() not in OWN_HOP]
        is_empty = status in (204, 304)
        self._has_body = not is_empty and self._request.method != "HEAD"
        self._is_chunked = self._has_body and length is None
        if self._is_chunked:
            lines.append(("transfer-encoding", "chunked"))
        elif length is not None and not is_empty:
            lines.append(("content-length", str(length)))
        if not self._request.keeps_alive:
            lines.append(("connection", "close"))
        self._unsent_head, self.has_begun = head_of(status, lines), True

    def write(self, part: bytes, *, is_last: bool) -> None:
        if self._is_chunked:  # an empty chunk is the end
            part = b"%x\r\n%b\r\n" % (len(part), part) if part else b""
            part += b"0\r\n\r\n" if is_last else b""
        self.connection.write(self._unsent_head + (part if self._has_body else b""))
        self._unsent_head, self._has_ended = b"", is_last

    def whole(self, status: int, headers: Headers, body: bytes) -> None:
        self.begin(status, headers, len(body))
        self.write(body, is_last=True)

    def error(self, status: int, message: str) -> None:
        """In a shape that every vendor's SDK shows. An answer that has begun is broken off."""
        if not self.has_begun:
            error = {"type": "simmock", "message": message}
            body = json.dumps({"status": False, "detail": message, "type": "error", "error": error})
            self.whole(status, [("content-type", "application/json")], body.encode())
        elif not self._has_ended:
            self.connection.transport.close()


class Proxy(ABC):
    """Takes requests in the app's place. It runs on the server's event loop, and so can stream."""

    @abstractmethod
    async def answer(self, request: HttpMessage, responder: Responder) -> None: ...

    @abstractmethod
    def turned_away(self, cause: str) -> None:
        """A request was refused before it could be given to `answer`."""
