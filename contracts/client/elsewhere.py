"""Another origin, for redirects and downloads to point at."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from simmock.mockserver.gateway import Answer
from simmock.mockserver.serving.environment import API_KEY, SECRET_KEY

FILE_PATH = "/files/receipt.txt"


class Elsewhere:
    """A WSGI app that serves one file, refuses the rest, and notes where it saw a key."""

    def __init__(self) -> None:
        self.leaks: set[str] = set()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] == FILE_PATH:  # downloads are exempt from all rules
            return Answer(200, b"Paid.\n", "text/plain")(environ, start_response)
        self.leaks.update(
            name.removeprefix("HTTP_").replace("_", "-").lower()
            for name, value in environ.items()
            if name.startswith("HTTP_") and (API_KEY in value or SECRET_KEY in value)
        )
        refusal = b'{"error": {"message": "This is another origin."}}'
        return Answer(400, refusal)(environ, start_response)
