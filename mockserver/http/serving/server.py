"""A server on a thread of this process, so that no child can outlive it."""

import asyncio
import os
import socket
from concurrent.futures import Future
from contextlib import nullcontext, suppress
from threading import Thread
from time import monotonic
from typing import Any, Self, cast
from wsgiref.types import WSGIApplication

import uvicorn

from ...errors import InputError
from .bridge import Bridge
from .connection import IDLE_SECONDS, Connection
from .messages import Proxy


class Server:
    """Serves a WSGI app or a proxy for the length of a `with` block."""

    def __init__(
        self, app: WSGIApplication | Proxy, host: str = "127.0.0.1", port: int = 0
    ) -> None:
        self._address = host, port
        # Flask makes an app context for each request unless it finds one, and ours holds nothing.
        self._app_context = getattr(app, "app_context", nullcontext)
        config = uvicorn.Config(
            Bridge(app),
            interface="asgi3",
            http=Connection,
            ws="none",
            lifespan="off",
            log_config=None,  # logging belongs to the program that we run in
            access_log=False,
            proxy_headers=False,
            server_header=False,
            date_header=False,  # the same requests give the same bytes
            timeout_keep_alive=IDLE_SECONDS,
        )
        self._uvicorn = _Uvicorn(config)

    def __enter__(self) -> Self:
        listener = _listen(*self._address)
        host, self.port = listener.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self.port}"
        self._thread = Thread(target=self._run, args=(listener,), name="simmock", daemon=True)
        self._thread.start()
        self._stop = self._uvicorn.running.result()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._thread.join()

    def _run(self, listener: socket.socket) -> None:
        try:
            with self._app_context():
                self._uvicorn.run([listener])
        except BaseException as error:
            if self._uvicorn.running.done():
                raise
            self._uvicorn.running.set_exception(error)


def _listen(host: str, port: int) -> socket.socket:
    """Binding here, and never closing and reopening, is what makes port 0 safe."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise InputError(
            f"Cannot listen on {host} port {port}: {cause}. Choose another, or `--port 0` for any."
        ) from None
    # Accepted sockets inherit it. asyncio would set it only if the protocol number were given.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class _Uvicorn(uvicorn.Server):
    """Starts and stops at once, where the stock server polls and waits for its clients."""

    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.running: Future[Any] = Future()
        """Its result is a function that stops the server from any thread."""

    async def main_loop(self) -> None:
        loop, stopped = asyncio.get_running_loop(), asyncio.Event()
        self.running.set_result(lambda: loop.call_soon_threadsafe(stopped.set))
        while not stopped.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(stopped.wait(), 1)
            for connection in self._connections:
                connection.close_if_stalled(monotonic())

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for server in self.servers:
            server.close()
        for connection in self._connections:
            connection.transport.abort()
        await asyncio.sleep(0)  # aborting takes effect on the loop's next pass
        if self.server_state.tasks:
            await asyncio.wait(self.server_state.tasks, timeout=1)

    @property
    def _connections(self) -> list[Connection]:
        return cast(list[Connection], list(self.server_state.connections))
