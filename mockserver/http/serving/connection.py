"""Uvicorn's HTTP connection, with the limits that it lacks."""

import asyncio
import logging
import re
from collections.abc import Callable
from time import monotonic
from typing import Any, cast

from uvicorn import Config
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol
from uvicorn.server import ServerState

MAX_HEAD_BYTES = 64 * 1024
REQUEST_SECONDS = 10
"""From a request's first byte to its last."""
IDLE_SECONDS = 600
"""Long, since an agent may think for minutes and a client may not notice a closed connection."""

_UPGRADE = re.compile(rb"(?im)^upgrade:")
_NOT_HTTP_1 = (b"PRI * HTTP/2", b"\x16\x03")
"""How HTTP/2 and TLS begin."""

# Uvicorn warns of each malformed request, whose client has been told. Unread, that fills a pipe.
_logger = logging.getLogger(__name__)
_logger.setLevel(logging.ERROR)


class _JoiningTransport:
    """Uvicorn writes a head and its body apart, which doubles the packets and the system calls."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._head = b""
        self.hold_next_write = False
        self.is_closing = transport.is_closing

    def write(self, data: bytes) -> None:
        if self.hold_next_write:
            self._head, self.hold_next_write = data, False
        else:
            self._transport.write(self._head + data)
            self._head = b""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)


class Connection(HttpToolsProtocol):
    transport: Any

    def __init__(
        self, config: Config, state: ServerState, turned_away: Callable[[str], None]
    ) -> None:
        super().__init__(config, state, {"connection": self})  # the app gets it as scope["state"]
        self.logger = _logger
        self._last_active = monotonic()
        self._receiving = False
        self._head_bytes: int | None = 0
        self._turned_away = turned_away
        self.closed: asyncio.Future[None] = self.loop.create_future()
        self.on_leaving: Callable[[], None] | None = None
        """Set while an answer is awaited from elsewhere. Called if the client closes its half."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(cast(asyncio.Transport, _JoiningTransport(transport)))

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._leave()
        self.closed.set_result(None)

    def data_received(self, data: bytes) -> None:
        if not self._receiving:
            if data.startswith(_NOT_HTTP_1):  # a gRPC trace is nobody's fault
                self.refuse(505, "Only plain HTTP/1.1 is served.")
                return
            self._receiving, self._last_active = True, monotonic()
        if self._head_bytes is not None:
            head = data.partition(b"\r\n\r\n")[0]
            # Some clients offer HTTP/2 by default, and the parser would then skip the body.
            if b"upgrade:" in head.lower():
                data = _UPGRADE.sub(b"ignored:", head) + data[len(head) :]
            self._head_bytes += len(head)
            if self._head_bytes > MAX_HEAD_BYTES:
                cause = f"The URL and headers exceed {MAX_HEAD_BYTES // 1024} KB."
                self._turned_away(cause)
                self.refuse(431, cause)
                return
        super().data_received(data)

    def eof_received(self) -> Any:
        if self._receiving:
            self.refuse(400, "The connection was closed before the request had arrived whole.")
        # A whole request is answered first, since its client may have closed only its own half.
        self.loop.call_soon(self._close_after_answer)
        return True

    def _close_after_answer(self) -> None:
        if self.on_leaving:
            self.cycle.keep_alive = False
            self._leave()
        else:
            self.transport.close()

    def _leave(self) -> None:
        on_leaving, self.on_leaving = self.on_leaving, None
        if on_leaving:
            on_leaving()

    def send_400_response(self, msg: str) -> None:
        self._turned_away("The request is not valid HTTP/1.1.")
        super().send_400_response(msg)

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        # ASGI does not tell how the target was sent.
        self.scope.setdefault("state", {})["target"] = self.url
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._receiving, self._head_bytes = False, 0
        super().on_message_complete()

    def on_response_complete(self) -> None:
        # Uvicorn would set a timer after each response. `close_if_stalled` does that job for all.
        self._last_active = monotonic()
        if self.pipeline or self.flow.read_paused:
            super().on_response_complete()

    def close_if_stalled(self) -> None:
        waited = monotonic() - self._last_active
        if self._receiving and waited > REQUEST_SECONDS:
            self.refuse(408, f"The request did not arrive whole within {REQUEST_SECONDS} seconds.")
        elif waited > IDLE_SECONDS and (self.cycle is None or self.cycle.response_complete):
            self.transport.close()

    def refuse(self, status: int, message: str) -> None:
        head = f"content-type: text/plain\r\ncontent-length: {len(message)}\r\nconnection: close"
        if not self.transport.is_closing():
            self.transport.write(STATUS_LINE[status] + f"{head}\r\n\r\n{message}".encode())
            self.transport.close()
