"""An answer as WSGI takes it, and the headers that let a page on this machine read it."""

from collections.abc import Iterable
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from ...addresses import is_loopback_origin

FAULT = "simmock.fault"
"""The key in `environ` for a fault that the server must carry out, since WSGI has no socket."""

DELIVERED = "simmock.delivered"
"""The key for a function that the server calls if the client waited out a delay."""

_STATUS_LINES = {status.value: f"{status.value} {status.phrase}" for status in HTTPStatus}


@dataclass(slots=True)
class RawResponse:
    """A WSGI response that costs a tenth of Werkzeug's."""

    status: int
    body: bytes
    content_type: str = "application/json"
    headers: tuple[tuple[str, str], ...] = ()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        line = _STATUS_LINES.get(self.status) or f"{self.status} Unknown"
        own = ("content-type", self.content_type), ("content-length", str(len(self.body)))
        start_response(line, [*own, *self.headers])
        return () if environ["REQUEST_METHOD"] == "HEAD" else (self.body,)


def across_origins(
    app: WSGIApplication, environ: WSGIEnvironment, start_response: StartResponse
) -> Iterable[bytes]:
    """Serve a request that has an `Origin`. A preflight is the browser's, so no rule sees it."""
    origin = environ["HTTP_ORIGIN"]
    method = environ.get("HTTP_ACCESS_CONTROL_REQUEST_METHOD")
    is_preflight = environ["REQUEST_METHOD"] == "OPTIONS" and method is not None
    if not is_loopback_origin(origin):
        message = b"Only a page on 127.0.0.1 or localhost may call the mock."
        app = RawResponse(403, message, "text/plain") if is_preflight else app
        return app(environ, start_response)
    allowed = {"origin": origin, "credentials": "true"}
    if is_preflight:
        headers = environ.get("HTTP_ACCESS_CONTROL_REQUEST_HEADERS", "")
        allowed |= {"methods": method, "headers": headers}
        app = RawResponse(200, b"", "text/plain")
    added = [(f"access-control-allow-{name}", value) for name, value in allowed.items()]
    added += [("access-control-expose-headers", "retry-after, location, allow"), ("vary", "origin")]

    def start(status: str, headers: list[tuple[str, str]], error: Any = None) -> Any:
        return start_response(status, headers + added, error)

    return app(environ, start)
