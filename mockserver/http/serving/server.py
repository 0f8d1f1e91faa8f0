"""Uvicorn in front and WSGI behind, on a thread of this process, so that no child outlives it.

Bodies are awaited before the app is called, and delays after it, so neither a slow client nor an
injected fault holds up anyone else. Uvicorn's own adapter hands each request to a thread pool,
which costs more than the request does. Here only a request that may wait gets a thread.
A `Proxy` may take some requests in the app's place, or all of them.
"""

import asyncio
import os
import socket
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import nullcontext, suppress
from functools import lru_cache, partial
from io import BytesIO
from sys import stderr
from threading import Thread
from typing import Any, Self
from urllib.parse import unquote
from wsgiref.types import WSGIApplication, WSGIEnvironment

from uvicorn import Config
from uvicorn.server import ServerState

from ...errors import InputError
from ...settings import MAX_BODY_BYTES, MB
from ..gateway.response import DELIVERED, FAULT
from . import messages
from .connection import IDLE_SECONDS, Connection
from .messages import HttpMessage, Proxy, Responder

MAX_PENDING_BYTES = 128 * MB
"""Of bodies that are still arriving, over all connections."""


class Server:
    """Serves a WSGI app or a proxy for the length of a `with` block."""

    def __init__(
        self, app: WSGIApplication | Proxy, host: str = "127.0.0.1", port: int = 0
    ) -> None:
        self._app, self._address = app, (host, port)
        self._may_wait = getattr(app, "may_wait", lambda path: False)
        self._proxy_for = getattr(app, "proxy_for", lambda path: None)
        self._pending_bytes = 0

    def __enter__(self) -> Self:
        config = Config(
            self._answer,
            interface="asgi3",
            ws="none",
            log_config=None,  # logging belongs to the program that we run in
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=IDLE_SECONDS,
        )
        config.load()
        runner = asyncio.Runner(loop_factory=config.get_loop_factory())
        listener = _listen(*self._address)  # which queues clients until the thread is ready
        host, self.port = listener.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, str(host))
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

        def run() -> None:
            # Flask makes an app context for each request unless it finds one. Ours holds nothing.
            with listener, getattr(self._app, "app_context", nullcontext)(), runner:
                runner.run(self._serve(config, listener))

        self._stop: Future[None] = Future()
        self._thread = Thread(target=run, name="simmock", daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set_result(None)
        self._thread.join()

    async def _serve(self, config: Config, listener: socket.socket) -> None:
        """In place of `uvicorn.Server`, which polls for its stop and then waits for its clients."""
        state: Any = ServerState()
        turned_away = getattr(self._app, "turned_away", lambda cause: None)
        connect = partial(Connection, config, state, turned_away)
        loop, stop = asyncio.get_running_loop(), asyncio.wrap_future(self._stop)
        server = await loop.create_server(connect, sock=listener, backlog=config.backlog)
        while not stop.done():
            await asyncio.wait([stop], timeout=1)
            for connection in list(state.connections):
                connection.close_if_stalled()
        server.close()
        for connection in list(state.connections):
            connection.transport.abort()
        await asyncio.sleep(0)  # aborting takes effect on the loop's next pass
        if state.tasks:
            await asyncio.wait(state.tasks, timeout=1)

    async def _answer(self, scope: Any, receive: Any, send: Any) -> None:
        app = self._proxy_for(scope["path"]) or self._app
        if isinstance(app, Proxy):
            with suppress(asyncio.CancelledError):  # the server has stopped
                if body := await self._receive_body(messages.MAX_MESSAGE_BYTES, scope, receive):
                    await _ask_proxy(app, scope, *body, send)
        elif body := await self._receive_body(MAX_BODY_BYTES, scope, receive):
            await self._ask_app(app, _environ(scope, *body), scope, receive, send)

    async def _ask_app(
        self, app: WSGIApplication, environ: WSGIEnvironment, scope: Any, receive: Any, send: Any
    ) -> None:
        head: dict[str, Any] = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]], _: Any = None) -> Any:
            head["status"] = int(status[:3])
            head["headers"] = [(name.encode(), value.encode("latin-1")) for name, value in headers]

        if self._may_wait(environ["PATH_INFO"]):
            content = await _on_a_thread(lambda: b"".join(app(environ, start_response)))
        else:
            content = b"".join(app(environ, start_response))
        transport = scope["state"]["connection"].transport
        fault = environ.get(FAULT)
        if fault and fault.kind in ("drop_before", "drop_after", "truncate"):
            if fault.kind == "truncate":
                await send(head)
                half = content[: len(content) // 2]
                await send({"type": "http.response.body", "body": half, "more_body": True})
            transport.close()
            await _disconnection(receive)
            return
        if fault and fault.kind == "delay":
            try:  # cut short if the client leaves or the server stops
                await asyncio.wait_for(_disconnection(receive), fault.seconds)
            except TimeoutError:
                if delivered := environ.get(DELIVERED):  # only if the rules followed the request
                    delivered()
        transport.hold_next_write = bool(content) and scope["method"] != "HEAD"
        await send(head)
        await send({"type": "http.response.body", "body": content})

    async def _receive_body(self, limit: int, scope: Any, receive: Any) -> tuple[bytes, int] | None:
        """It and its size, or None if the client left. One above the limit is not read whole."""
        declared, chunks, held = int(dict(scope["headers"]).get(b"content-length", 0)), [], 0
        try:
            while declared <= limit and held <= limit:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return None
                chunks.append(message["body"])
                held += len(message["body"])
                self._pending_bytes += len(message["body"])
                if not message["more_body"]:
                    break
                if self._pending_bytes > MAX_PENDING_BYTES:
                    scope["state"]["connection"].refuse(429, "Too many large bodies are arriving.")
        finally:
            self._pending_bytes -= held
        return b"".join(chunks), declared or held


async def _ask_proxy(proxy: Proxy, scope: Any, body: bytes, size: int, send: Any) -> None:
    lines = [(name.decode(), value.decode("latin-1")) for name, value in scope["headers"]]
    target = scope["state"]["target"].decode("latin-1")
    responder = Responder(scope["state"]["connection"], send, scope["method"])
    if size > messages.MAX_MESSAGE_BYTES:
        status, cause = 413, f"The body is larger than {messages.MAX_MESSAGE_BYTES // MB} MB."
    elif not target.startswith("/"):
        status, cause = 400, "Use the proxy as the base URL, and not as HTTP_PROXY."
    else:
        await proxy.answer(HttpMessage(scope["method"], target, lines, body), responder)
        return
    proxy.turned_away(cause)
    await responder.error(status, cause)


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


def _on_a_thread(work: Callable[[], bytes]) -> "asyncio.Future[bytes]":
    """Not in a pool: a full one would hold up other clients, and a busy one the process's exit."""
    future: Future[bytes] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, name="simmock-request", daemon=True).start()
    return asyncio.wrap_future(future)


async def _disconnection(receive: Any) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def _environ(scope: Any, body: bytes, size: int) -> WSGIEnvironment:
    environ = {_variable(name): value.decode("latin-1") for name, value in scope["headers"]}
    environ.pop("HTTP_TRANSFER_ENCODING", None)  # the app gets the body in one piece
    path, query = scope["raw_path"].decode("latin-1"), scope["query_string"].decode("latin-1")
    return environ | {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": unquote(path, "latin-1"),
        "QUERY_STRING": query,
        "RAW_URI": f"{path}?{query}" if query else path,
        "CONTENT_LENGTH": str(size),
        "SERVER_NAME": "127.0.0.1",
        "wsgi.input": BytesIO(body),
        "wsgi.url_scheme": "http",
        "wsgi.errors": stderr,
    }


@lru_cache(maxsize=256)
def _variable(header: bytes) -> str:
    # `x_api_key` must not pass for `x-api-key`: real servers drop such headers.
    name = header.decode("latin-1").upper().replace("_", ".").replace("-", "_")
    return name if name in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{name}"
