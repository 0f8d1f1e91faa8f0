"""An event loop in front and WSGI behind, on a thread of this process, so no child outlives it.

Bodies arrive whole before the app is called, and delays are awaited after it, so neither a slow
client nor an injected fault holds up anyone else. A thread pool costs more than a request does, so
only one that may wait gets a thread. A `Proxy` may take some requests in the app's place, or all.
"""

import asyncio
import socket
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import nullcontext
from functools import lru_cache, partial
from io import BytesIO
from sys import stderr
from threading import Thread
from typing import Any, NamedTuple, Self
from urllib.parse import unquote
from wsgiref.types import WSGIApplication, WSGIEnvironment

from ...errors import InputError, socket_trouble
from ...settings import MAX_BODY_BYTES, MB
from ..gateway.response import DELIVERED, FAULT
from . import messages
from .connection import Connection, Rest
from .messages import HttpMessage
from .responder import Proxy, Responder

_BACKLOG = 2048


class Server:
    """Serves a WSGI app or a proxy for the length of a `with` block."""

    def __init__(
        self, app: WSGIApplication | Proxy, host: str = "127.0.0.1", port: int = 0
    ) -> None:
        self._app, self._address = app, (host, port)
        self._may_wait = getattr(app, "may_wait", lambda path: False)
        self._proxy_for = getattr(app, "proxy_for", lambda path: None)
        self.turned_away: Callable[[str], None] = getattr(app, "turned_away", lambda cause: None)
        self.connections: set[Connection] = set()
        self.pending_bytes = 0

    def __enter__(self) -> Self:
        listener = _listen(*self._address)  # which queues clients until the thread is ready
        host, self.port = listener.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, str(host))
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

        def run() -> None:
            # Flask makes an app context for each request unless it finds one. Ours holds nothing.
            context = getattr(self._app, "app_context", nullcontext)()
            # Windows' own loop stops listening for good if a client leaves before it is accepted.
            with listener, context, asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as loop:
                loop.run(self._serve(listener))

        self._stop: Future[None] = Future()
        self._thread = Thread(target=run, name="simmock", daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set_result(None)
        self._thread.join()

    async def _serve(self, listener: socket.socket) -> None:
        loop, stop = asyncio.get_running_loop(), asyncio.wrap_future(self._stop)
        connect = partial(Connection, self)
        server = await loop.create_server(connect, sock=listener, backlog=_BACKLOG)
        while not stop.done():
            await asyncio.wait([stop], timeout=1)
            for connection in list(self.connections):
                connection.close_if_stalled()
        server.close()
        for connection in list(self.connections):
            connection.transport.abort()
        await asyncio.sleep(0)  # aborting takes effect on the loop's next pass
        if others := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.wait(others, timeout=1)

    def body_limit(self, request: HttpMessage) -> int:
        app = self._proxy_for(request.path) or self._app
        return messages.MAX_MESSAGE_BYTES if isinstance(app, Proxy) else MAX_BODY_BYTES

    def answer(self, request: HttpMessage, connection: Connection) -> Rest:
        app, responder = self._proxy_for(request.path) or self._app, Responder(connection, request)
        if isinstance(app, Proxy):
            return _ask_proxy(app, request, responder)
        if self._may_wait(request.path):
            return _ask_slow_app(app, request, responder)
        return _deliver(_ask_app(app, request), responder)


class _AppAnswer(NamedTuple):
    environ: WSGIEnvironment
    status: int
    headers: list[tuple[str, str]]
    body: bytes

    def send(self, responder: Responder, size: int | None = None) -> None:
        """The app says the length, since its answer to a HEAD has no body."""
        lengths = (value for name, value in self.headers if name.lower() == "content-length")
        responder.begin(self.status, self.headers, next(lengths, len(self.body)))
        responder.write(self.body[:size], is_last=True)


def _ask_app(app: WSGIApplication, request: HttpMessage) -> _AppAnswer:
    environ, heads = _environ(request), []

    def start_response(status: str, headers: list[tuple[str, str]], _: Any = None) -> Any:
        heads.append((int(status[:3]), headers))

    body = b"".join(app(environ, start_response))
    return _AppAnswer(environ, *heads[-1], body)


async def _ask_slow_app(app: WSGIApplication, request: HttpMessage, responder: Responder) -> None:
    if rest := _deliver(await _on_a_thread(partial(_ask_app, app, request)), responder):
        await rest


def _deliver(answer: _AppAnswer, responder: Responder) -> Rest:
    """Sends it, with any fault that needs the socket."""
    fault = answer.environ.get(FAULT)
    if fault and fault.kind == "delay":
        return _deliver_late(answer, responder, fault.seconds)
    if fault and fault.kind in ("drop_before", "drop_after", "truncate"):
        if fault.kind == "truncate":
            answer.send(responder, len(answer.body) // 2)
        responder.connection.transport.close()
    else:
        answer.send(responder)
    return None


async def _deliver_late(answer: _AppAnswer, responder: Responder, seconds: float) -> None:
    has_left, _ = await asyncio.wait([responder.connection.closed], timeout=seconds)
    if not has_left and (delivered := answer.environ.get(DELIVERED)):
        delivered()
    answer.send(responder)


async def _ask_proxy(proxy: Proxy, request: HttpMessage, responder: Responder) -> None:
    if request.is_too_large:
        status, cause = 413, f"The body is larger than {messages.MAX_MESSAGE_BYTES // MB} MB."
    elif not request.target.startswith("/"):
        status, cause = 400, "Use the proxy as the base URL, and not as HTTP_PROXY."
    else:
        await proxy.answer(request, responder)
        return
    proxy.turned_away(cause)
    responder.error(status, cause)


def _listen(host: str, port: int) -> socket.socket:
    """Binding here, and never closing and reopening, is what makes port 0 safe."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = socket_trouble(error)
        raise InputError(
            f"Cannot listen on {host} port {port}: {cause}. Choose another, or `--port 0` for any."
        ) from None
    # Accepted sockets inherit it. asyncio would set it only if the protocol number were given.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _on_a_thread(work: Callable[[], _AppAnswer]) -> asyncio.Future[_AppAnswer]:
    """Not in a pool: a full one would hold up other clients, and a busy one the process's exit."""
    future: Future[_AppAnswer] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, name="simmock-request", daemon=True).start()
    return asyncio.wrap_future(future)


def _environ(request: HttpMessage) -> WSGIEnvironment:
    environ: WSGIEnvironment = {_variable(name): value for name, value in request.lines}
    environ.pop("HTTP_TRANSFER_ENCODING", None)  # the app gets the body in one piece
    path, query = request.path, request.query
    return environ | {
        "REQUEST_METHOD": request.method,
        "PATH_INFO": unquote(path, "latin-1"),
        "QUERY_STRING": query,
        "RAW_URI": f"{path}?{query}" if query else path,
        "CONTENT_LENGTH": str(request.size),
        "SERVER_NAME": "127.0.0.1",
        "wsgi.input": BytesIO(request.body),
        "wsgi.url_scheme": "http",
        "wsgi.errors": stderr,
    }


@lru_cache(maxsize=256)
def _variable(header: str) -> str:
    # `x_api_key` must not pass for `x-api-key`: real servers drop such headers.
    name = header.upper().replace("_", ".").replace("-", "_")
    return name if name in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{name}"
