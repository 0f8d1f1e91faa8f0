"""A model server that the user named: the only kind of place that a call is ever sent to."""

from base64 import b64encode
from functools import cache
from ssl import SSLContext
from typing import NamedTuple, Self
from urllib.parse import parse_qsl, unquote, urlsplit

from simmock.mockserver.addresses import is_loopback
from simmock.mockserver.errors import InputError
from simmock.mockserver.masking import masked_url

OPENAI_URL = "https://api.openai.com/v1"
ANTHROPIC_URL = "https://api.anthropic.com"


class Upstream(NamedTuple):
    url: str
    """With no password, query or final slash, so it may be shown."""
    query: str
    basic_auth: str | None
    key: str | None
    is_local: bool
    """If so, no HTTP proxy is used to reach it."""
    secrets: tuple[str, ...]

    @classmethod
    def parse(cls, url: str, source: str, key: str | None) -> Self:
        """`source` is the option or the variable that gave the URL."""
        try:
            parts = urlsplit(url.strip())
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid:
            raise InputError(f"{source} must be a URL such as http://127.0.0.1:11434/v1.")
        login, _, host = map(unquote, parts.netloc.rpartition("@"))
        basic = b64encode(login.encode()).decode() if login else None
        secrets = (key, basic, login.partition(":")[2], *secrets_in_query(parts.query))
        return cls(
            f"{parts.scheme}://{host}{parts.path.rstrip('/')}",
            parts.query,
            basic and f"Basic {basic}",
            key,
            is_loopback(parts.hostname or ""),
            tuple(filter(None, secrets)),
        )


def secrets_in_query(query: str) -> list[str]:
    pairs = parse_qsl(query) if query else []
    return [value for name, value in pairs if masked_url(f"?{name}=x", ()) != f"?{name}=x"]


@cache
def trusted_roots() -> SSLContext:
    """Loading them takes longer than connecting does, so all connections share one context."""
    import httpx

    return httpx.create_ssl_context()
