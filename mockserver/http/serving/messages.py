"""A request or an answer, with its whole body."""

from collections.abc import Iterable
from io import BytesIO

from ...settings import MB

MAX_MESSAGE_BYTES = 64 * MB
"""A larger request is refused. A larger answer can be passed on, but no copy of it is kept."""

OWN_HOP = frozenset(
    {
        *("connection", "keep-alive", "upgrade", "ignored", "proxy-authorization"),
        *("host", "expect", "content-length", "transfer-encoding", "te", "trailer"),
    }
)
"""Headers that speak of one connection, and so are not passed on. `Connection` renames an offer to
upgrade as `ignored`."""

Headers = Iterable[tuple[str, str]]


class Undecodable(Exception):
    """A body cannot be read here, though it may be right. The message ends "..., since"."""


class HttpMessage:
    def __init__(
        self, method: str = "", target: str = "", lines: Headers = (), body: bytes | bytearray = b""
    ) -> None:
        self.method, self.target, self.status = method, target, 0
        self.path = self.query = ""
        """Of a request that was received. They are still percent-encoded."""
        self.lines = list(lines)
        """The headers in order, with their names in lower case."""
        self.headers = dict(self.lines)
        self.body = bytearray(body)
        """Without its chunking, but still compressed. It stops growing once it is too large."""
        self.size = len(body)
        self.is_complete = self.keeps_alive = False

    def add(self, part: bytes) -> None:
        if not self.is_too_large:
            self.body += part
        self.size += len(part)

    @property
    def content_type(self) -> str:
        return self.headers.get("content-type", "")

    @property
    def is_too_large(self) -> bool:
        return self.size > MAX_MESSAGE_BYTES

    @property
    def is_framed(self) -> bool:
        """If not, it ends with its connection, and a line that drops looks the same."""
        return "content-length" in self.headers or "transfer-encoding" in self.headers

    def content(self) -> bytes:
        """The body, decompressed. Empty if it is not compressed in the way that it claims."""
        body, encoding = bytes(self.body), self.headers.get("content-encoding", "").lower()
        if body and encoding not in ("", "identity"):
            import urllib3  # slow to load, and seldom needed

            known = urllib3.HTTPResponse.CONTENT_DECODERS
            if not all(name.strip() in known for name in encoding.split(",")):
                raise Undecodable(f"its Content-Encoding is {encoding!r}")
            headers = {"content-encoding": encoding}
            response = urllib3.HTTPResponse(BytesIO(body), headers, preload_content=False)
            try:
                body = response.read(MAX_MESSAGE_BYTES + 1)
            except urllib3.exceptions.DecodeError:
                body = b""
        if max(len(body), self.size) > MAX_MESSAGE_BYTES:
            raise Undecodable(f"it is larger than {MAX_MESSAGE_BYTES // MB} MB")
        return body
