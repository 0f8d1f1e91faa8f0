"""Letting a page on this machine call the simulation APIs, as a browser client under test does."""

from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from ...addresses import is_loopback_origin
from .response import RawResponse

_REFUSED = RawResponse(
    403, b"Only a page on 127.0.0.1 or localhost may call the mock.", "text/plain"
)


def across_origins(
    app: WSGIApplication, environ: WSGIEnvironment, start_response: StartResponse
) -> Iterable[bytes]:
    """Serve a request that has an `Origin`. A preflight is the browser's, so no rule sees it."""
    origin = environ["HTTP_ORIGIN"]
    method = environ.get("HTTP_ACCESS_CONTROL_REQUEST_METHOD")
    is_preflight = environ["REQUEST_METHOD"] == "OPTIONS" and method is not None
    if not is_loopback_origin(origin):
        return (_REFUSED if is_preflight else app)(environ, start_response)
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
