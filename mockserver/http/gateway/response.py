from collections.abc import Iterable
from dataclasses import dataclass
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIEnvironment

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
        start_response(
            _STATUS_LINES.get(self.status) or f"{self.status} Unknown",
            [
                ("content-type", self.content_type),
                ("content-length", str(len(self.body))),
                *self.headers,
            ],
        )
        return () if environ["REQUEST_METHOD"] == "HEAD" else (self.body,)
