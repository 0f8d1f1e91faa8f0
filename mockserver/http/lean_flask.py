"""Flask's request cycle, less the steps that a route does not use.

The stock cycle costs more than playing a turn does. Every request still goes through
`Flask.wsgi_app` and gets its contexts; each step below is replaced through Flask's own hooks.
"""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from threading import Lock
from typing import Any, cast
from wsgiref.types import WSGIApplication, WSGIEnvironment

from flask import Flask, Request, Response
from flask.globals import request_ctx
from flask.sessions import NullSession, SessionInterface
from werkzeug.routing import Map, MapAdapter, Rule

BareView = Callable[[WSGIEnvironment, dict[str, str]], WSGIApplication]
"""Takes `environ` and the path's parameters. No hooks run around it, whatever the method."""

_NULL_SESSION = NullSession()
# Werkzeug compiles with `ast`, which in CPython 3.11 can crash when two threads do.
_COMPILING = Lock()


class _LazyRequest(Request):
    """Reads `environ` only once a view asks for something more."""

    def __init__(self, environ: WSGIEnvironment) -> None:
        self.environ = environ

    def close(self) -> None:
        if "method" in vars(self):  # otherwise no file can have been opened
            super().close()

    def __getattr__(self, name: str) -> Any:
        if "method" not in vars(self):
            super().__init__(self.environ)
        return object.__getattribute__(self, name)


class _NoSessions(SessionInterface):
    def open_session(self, app: Flask, request: Request) -> NullSession:
        return _NULL_SESSION


class _RememberingAdapter(MapAdapter):
    """A chat sends every turn to one path, so it is matched once."""

    def __init__(self, urls: Map, wsgi_path: str, method: str) -> None:
        path = wsgi_path.encode("latin-1").decode(errors="replace")
        super().__init__(urls, "", "/", "", "http", path, method)
        self._matched: Any = None

    def match(self, *args: Any, **kwargs: Any) -> Any:
        self._matched = self._matched or super().match(*args, **kwargs)
        return self._matched


class _LazyRule(Rule):
    """Compiling its URL builders is most of what a rule costs, and few are ever used."""

    def _compile_builder(self, append_unknown: bool = True) -> Callable[..., tuple[str, str]]:
        compiled = cache(partial(super()._compile_builder, append_unknown))

        def build(*args: Any, **values: Any) -> tuple[str, str]:
            with _COMPILING:
                builder = compiled()
            return builder(*args, **values)

        return build


class LeanFlask(Flask):
    """It has no sessions and runs no teardown functions."""

    request_class = _LazyRequest
    url_rule_class = _LazyRule
    session_interface = _NoSessions()

    def __init__(self, import_name: str) -> None:
        super().__init__(import_name, static_folder=None)
        self._bare_views: dict[str, BareView] = {}
        self._adapter_for = lru_cache(maxsize=512)(partial(_RememberingAdapter, self.url_map))

    def add_bare_view(self, path: str, view: BareView) -> None:
        self.url_map.add(_LazyRule(path, endpoint=path))
        self._bare_views[path] = view

    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        if request is None:
            return None
        return self._adapter_for(request.environ["PATH_INFO"], request.environ["REQUEST_METHOD"])

    def full_dispatch_request(self) -> Response:
        request = cast(Any, request_ctx)._get_current_object().request
        if request.url_rule and (view := self._bare_views.get(request.url_rule.endpoint)):
            return cast(Response, view(request.environ, request.view_args))
        return super().full_dispatch_request()

    def do_teardown_request(self, exc: object = None) -> None:
        pass

    def do_teardown_appcontext(self, exc: object = None) -> None:
        pass
