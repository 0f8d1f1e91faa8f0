"""ASGI in front, WSGI behind, on one thread.

Bodies are awaited before the app is called, and delays after it, so neither a slow client nor an
injected fault holds up anyone else. Uvicorn's own adapter hands each request to a thread pool,
which costs more than the request does. Here only a request that may wait gets a thread.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from functools import lru_cache
from io import BytesIO
from sys import stderr
from threading import Thread
from typing import Any
from urllib.parse import unquote
from wsgiref.types import WSGIApplication, WSGIEnvironment

from simmock.mockserver.faults import Fault
from simmock.mockserver.gateway import DELIVERED, FAULT
from simmock.mockserver.settings import MAX_BODY_BYTES, MB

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
    def __init__(self, app: WSGIApplication) -> None:
        self._app = app
        self._may_wait = getattr(app, "may_wait", lambda path: False)
        self._asgi_app_for = getattr(app, "asgi_app_for", lambda path: None)
        self._pending_bytes = 0

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if asgi_app := self._asgi_app_for(scope["path"]):
            await asgi_app(scope, receive, send)
            return
        environ = _environ(scope)
        if not await self._receive_body(environ, scope, receive):
            return

        head: dict[str, Any] = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]], _: Any = None) -> Any:
            head["status"] = int(status[:3])
            head["headers"] = [(name.encode(), value.encode("latin-1")) for name, value in headers]

        if self._may_wait(environ["PATH_INFO"]):
            content = await _on_a_thread(lambda: b"".join(self._app(environ, start_response)))
        else:
            content = b"".join(self._app(environ, start_response))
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

    async def _receive_body(self, environ: WSGIEnvironment, scope: Any, receive: Any) -> bool:
        """False if the client left. Of a body that is too large, the app gets only the size."""
        declared, chunks, held = int(environ.get("CONTENT_LENGTH") or 0), [], 0
        try:
            while declared <= MAX_BODY_BYTES and held <= MAX_BODY_BYTES:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return False
                chunks.append(message["body"])
                held += len(message["body"])
                self._pending_bytes += len(message["body"])
                if not message["more_body"]:
                    break
                if self._pending_bytes > MAX_PENDING_BYTES:
                    scope["state"]["connection"].refuse(429, "Too many large bodies are arriving.")
        finally:
            self._pending_bytes -= held
        environ["wsgi.input"] = BytesIO(b"".join(chunks))
        environ["CONTENT_LENGTH"] = str(declared or held)
        return True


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
