"""ASGI in front, WSGI behind, on one thread.

Bodies are awaited before the app is called, and delays after it, so neither a slow client nor an
injected fault holds up anyone else. Uvicorn's own adapter hands each request to a thread pool,
which costs more than the request does. Here only a request that may wait gets a thread.
A `Proxy` may take some requests in the app's place, or all of them.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from sys import stderr
from threading import Thread
from typing import Any
from urllib.parse import unquote
from wsgiref.types import WSGIApplication, WSGIEnvironment

from ...settings import MAX_BODY_BYTES, MB
from ...state.faults import Fault
from ..gateway.response import DELIVERED, FAULT
from . import messages
from .messages import HttpMessage, Proxy, Responder

MAX_PENDING_BYTES = 128 * MB
"""Of bodies that are still arriving, over all connections."""

_CONSTANT_ENVIRON = {
    "SCRIPT_NAME": "",
    "SERVER_NAME": "127.0.0.1",
    "SERVER_PORT": "80",
    "SERVER_PROTOCOL": "HTTP/1.1",
    "wsgi.version": (1, 0),
    "wsgi.url_scheme": "http",
    "wsgi.errors": stderr,
    "wsgi.multithread": False,
    "wsgi.multiprocess": False,
    "wsgi.run_once": False,
}


class Bridge:
    def __init__(self, app: WSGIApplication | Proxy) -> None:
        self._app = app
        self._may_wait = getattr(app, "may_wait", lambda path: False)
        self._proxy_for = getattr(app, "proxy_for", lambda path: None)
        self._pending_bytes = 0

    def turned_away(self, cause: str) -> None:
        """Called by a connection whose request could not even be read."""
        if isinstance(self._app, Proxy):
            self._app.turned_away(cause)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        app = self._proxy_for(scope["path"]) or self._app
        if isinstance(app, Proxy):
            with suppress(asyncio.CancelledError):  # the server has stopped
                await self._ask_proxy(app, scope, receive, send)
        else:
            await self._ask_app(app, scope, receive, send)

    async def _ask_proxy(self, proxy: Proxy, scope: Any, receive: Any, send: Any) -> None:
        lines = [(name.decode(), value.decode("latin-1")) for name, value in scope["headers"]]
        request = HttpMessage(scope["method"], scope["state"]["target"].decode("latin-1"), lines)
        declared, limit = request.headers.get("content-length"), messages.MAX_MESSAGE_BYTES
        if (received := await self._receive_body(declared, limit, scope, receive)) is None:
            return
        body, size = received
        responder = Responder(scope["state"]["connection"], send, request.method)
        if size > limit:
            status, cause = 413, f"The body is larger than {limit // MB} MB."
        elif not request.target.startswith("/"):
            status, cause = 400, "Use the proxy as the base URL, and not as HTTP_PROXY."
        else:
            request.add(body)
            await proxy.answer(request, responder)
            return
        proxy.turned_away(cause)
        await responder.error(status, cause)

    async def _ask_app(self, app: WSGIApplication, scope: Any, receive: Any, send: Any) -> None:
        environ = _environ(scope)
        declared = environ.get("CONTENT_LENGTH")
        if (received := await self._receive_body(declared, MAX_BODY_BYTES, scope, receive)) is None:
            return
        environ["wsgi.input"], environ["CONTENT_LENGTH"] = BytesIO(received[0]), str(received[1])

        head: dict[str, Any] = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]], _: Any = None) -> Any:
            head["status"] = int(status[:3])
            head["headers"] = [(name.encode(), value.encode("latin-1")) for name, value in headers]

        if self._may_wait(environ["PATH_INFO"]):
            content = await _on_a_thread(lambda: b"".join(app(environ, start_response)))
        else:
            content = b"".join(app(environ, start_response))
        transport = scope["state"]["connection"].transport
        fault: Fault | None = environ.get(FAULT)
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
                environ[DELIVERED]()
        transport.hold_next_write = bool(content) and scope["method"] != "HEAD"
        await send(head)
        await send({"type": "http.response.body", "body": content})

    async def _receive_body(
        self, length: str | None, limit: int, scope: Any, receive: Any
    ) -> tuple[bytes, int] | None:
        """It and its size, or None if the client left. One above the limit is not read whole."""
        declared, chunks, held = int(length or 0), [], 0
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


def _environ(scope: Any) -> WSGIEnvironment:
    environ: WSGIEnvironment = _CONSTANT_ENVIRON.copy()
    for name, value in scope["headers"]:
        environ[_variable(name)] = value.decode("latin-1")
    path, query = scope["raw_path"].decode("latin-1"), scope["query_string"].decode("latin-1")
    environ.pop("HTTP_TRANSFER_ENCODING", None)  # the app gets the body in one piece
    environ["REQUEST_METHOD"] = scope["method"]
    environ["PATH_INFO"] = unquote(path, "latin-1")
    environ["QUERY_STRING"] = query
    environ["RAW_URI"] = f"{path}?{query}" if query else path
    return environ


@lru_cache(maxsize=256)
def _variable(header: bytes) -> str:
    # `x_api_key` must not pass for `x-api-key`: real servers drop such headers.
    name = header.decode("latin-1").upper().replace("_", ".").replace("-", "_")
    return name if name in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{name}"
