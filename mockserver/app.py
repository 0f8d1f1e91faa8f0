"""The Flask app: the contract's routes from openapi.yaml, the control API and the dashboard."""

import re
from collections.abc import Iterable
from functools import partial
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, request
from werkzeug.routing import BaseConverter

from .dashboard.routes import dashboard
from .http.control.api import CONTROL_PREFIX, control_api
from .http.gateway.pipeline import RouteView, check_bindings, missing_slash, no_route
from .http.gateway.response import RawResponse, across_origins
from .http.lean_flask import LeanFlask
from .rules import VALID_REQUEST
from .settings import MAX_BODY_BYTES
from .spec import Route
from .state.mock import Mock

_REPORT_PATH = f"{CONTROL_PREFIX}/report"


def create_app(mock: Mock) -> Flask:
    return _MockApp(mock)


class _MockApp(LeanFlask):
    def __init__(self, mock: Mock) -> None:
        super().__init__(__name__)
        self.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
        self.url_map.merge_slashes = False
        self._mock = mock
        check_bindings(mock)
        for route in mock.spec.routes:
            self._add_route(route)
        spec = RawResponse(200, mock.spec.text.encode(), "application/yaml")
        self.add_bare_view("/openapi.yaml", lambda environ, args: spec)
        self.register_blueprint(control_api(mock))
        self.register_blueprint(dashboard(mock))
        self.before_request(self._refuse_unknown_path)

    def wsgi_app(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with self._mock.lock:
            if "HTTP_ORIGIN" in environ and not environ["PATH_INFO"].startswith(CONTROL_PREFIX):
                return across_origins(super().wsgi_app, environ, start_response)
            return super().wsgi_app(environ, start_response)

    def may_wait(self, path: str) -> bool:
        """Whether a request may take long, and so must stay off the server's event loop."""
        return self._mock.slow or path == _REPORT_PATH

    def proxy_for(self, path: str) -> object:
        """The tape streams its answers, so its requests do not go through Flask."""
        return self._mock.models and self._mock.models.proxy_for(path)

    def turned_away(self, cause: str) -> None:
        """A request that the server could not even read, so nobody knows its key."""
        with self._mock.lock:
            self._mock.keyless.note(VALID_REQUEST, cause)

    def _add_route(self, route: Route) -> None:
        def parameter(match: re.Match[str]) -> str:
            name = match[1]
            if name not in route.patterns:
                return f"<{name}>"
            converter = f"pattern_{len(self.url_map.converters)}"
            attributes = {"regex": f"(?:{route.patterns[name]})", "part_isolating": True}
            self.url_map.converters[converter] = type(converter, (BaseConverter,), attributes)
            return f"<{converter}:{name}>"

        path = re.sub(r"\{(\w+)\}", parameter, route.path)
        self.add_bare_view(path, RouteView(self._mock, route))
        if path.endswith("/"):
            self.add_bare_view(path[:-1], partial(missing_slash, self._mock))

    def _refuse_unknown_path(self) -> RawResponse | None:
        if request.routing_exception and not request.path.startswith(CONTROL_PREFIX):
            return no_route(self._mock, request.environ)
        return None
