"""The Flask app: the contract's routes from openapi.yaml, the control API and the dashboard."""

import re
from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Any, cast
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Request, Response
from flask.globals import request_ctx
from werkzeug.routing import BaseConverter, Map, MapAdapter, Rule

from mockserver.control import CONTROL_PREFIX, control_api
from mockserver.gateway import Answer, Gateway
from mockserver.pages import dashboard
from mockserver.settings import MAX_BODY_BYTES
from mockserver.spec import Route
from mockserver.state.mock import Mock


def create_app(mock: Mock) -> Flask:
    return _MockApp(mock)


class _MockApp(Flask):
    """Flask's request cycle, less the steps that the contract's routes have no use for.

    The stock cycle costs more than playing a turn does. Most of it goes on binding the URL map,
    running hooks and building a `Response`.
    """

    def __init__(self, mock: Mock) -> None:
        super().__init__(__name__, static_folder=None)
        self.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES
        self.url_map.merge_slashes = False
        self._mock = mock
        self._gateway = Gateway(mock)
        self._adapter_for = lru_cache(maxsize=512)(partial(_RememberingAdapter, self.url_map))
        for route in mock.spec.routes:
            self._add_route(route)
        spec = Answer(200, mock.spec.text.encode(), "application/yaml")
        self.view_functions["spec"] = lambda environ, args: spec  # type: ignore[assignment]
        self.url_map.add(Rule("/openapi.yaml", endpoint="spec"))
        self.register_blueprint(control_api(mock))
        self.register_blueprint(dashboard(mock))

    def _add_route(self, route: Route) -> None:
        def parameter(match: re.Match[str]) -> str:
            name = match[1]
            if name not in route.patterns:
                return f"<{name}>"
            converter = f"pattern_{len(self.url_map.converters)}"
            attributes = {"regex": f"(?:{route.patterns[name]})", "part_isolating": True}
            self.url_map.converters[converter] = type(converter, (BaseConverter,), attributes)
            return f"<{converter}:{name}>"

        # The rules take any method, because credentials are checked before the method is.
        path = re.sub(r"\{(\w+)\}", parameter, route.path)
        views: dict[str, Any] = {path: self._gateway.view(route)}
        if path.endswith("/"):
            views[path[:-1]] = self._gateway.missing_slash
        for each in views:
            self.url_map.add(Rule(each, endpoint=each))
        self.view_functions.update(views)

    def wsgi_app(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with self._mock.lock:
            return super().wsgi_app(environ, start_response)

    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        return self._adapter_for(request.path, request.method) if request else None

    def full_dispatch_request(self) -> Response:
        request = cast(Any, request_ctx)._get_current_object().request
        rule = request.url_rule
        if rule and "." not in rule.endpoint:  # not in a blueprint, so there are no hooks to run
            view = self.view_functions[rule.endpoint]
            return cast(Response, view(request.environ, request.view_args))
        if request.routing_exception and not request.path.startswith(CONTROL_PREFIX):
            return cast(Response, self._gateway.no_route(request.environ))
        return super().full_dispatch_request()


class _RememberingAdapter(MapAdapter):
    """A chat sends every turn to one path, so it is matched once."""

    def __init__(self, urls: Map, path: str, method: str) -> None:
        super().__init__(urls, "", "/", "", "http", path, method)
        self._matched: Any = None

    def match(self, *args: Any, **kwargs: Any) -> Any:
        self._matched = self._matched or super().match(*args, **kwargs)
        return self._matched
