"""The providers that a tape stands in for, and the only servers that a call is ever sent to."""

from base64 import b64encode
from collections.abc import Mapping
from typing import NamedTuple, Self
from urllib.parse import unquote, urlsplit

from simmock.mockserver.addresses import is_loopback
from simmock.mockserver.errors import InputError
from simmock.mockserver.masking import secrets_in_query

OPENAI_URL = "https://api.openai.com/v1"


class Provider(NamedTuple):
    prefix: str
    """What follows the mock's URL in its base URL."""
    url_variables: tuple[str, ...]
    """Its own SDK reads the first. LangChain, LlamaIndex or LiteLLM read the others."""
    default_url: str | None
    key_variables: tuple[str, ...]
    key_header: str


PROVIDERS = {
    "openai": Provider(
        "/v1",
        ("OPENAI_BASE_URL", "OPENAI_API_BASE"),
        OPENAI_URL,
        ("OPENAI_API_KEY",),
        "authorization",
    ),
    "anthropic": Provider(
        "",
        ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE", "ANTHROPIC_API_URL"),
        "https://api.anthropic.com",
        ("ANTHROPIC_API_KEY",),
        "x-api-key",
    ),
    "azure": Provider(
        "/azure",
        ("AZURE_OPENAI_ENDPOINT", "AZURE_API_BASE"),
        None,
        ("AZURE_OPENAI_API_KEY", "AZURE_API_KEY"),
        "api-key",
    ),
    "gemini": Provider(
        "/gemini",
        ("GOOGLE_GEMINI_BASE_URL",),
        "https://generativelanguage.googleapis.com",
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        "x-goog-api-key",
    ),
}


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
    def of(cls, provider: Provider, environ: Mapping[str, str], url: str | None = None) -> Self:
        """At the URL of --model-url, or else where the provider's variables point."""
        source = next((name for name in provider.url_variables if name in environ), "")
        url, source = (url, "--model-url") if url else (environ.get(source), source)
        try:
            parts = urlsplit((url or provider.default_url or "").strip())
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid:
            raise InputError(f"{source} must be a URL such as http://127.0.0.1:11434/v1.")
        key = next((environ[n].strip() for n in provider.key_variables if n in environ), None)
        login, _, host = map(unquote, parts.netloc.rpartition("@"))
        basic = b64encode(login.encode()).decode() if login else None
        secrets = (basic, login.partition(":")[2], *secrets_in_query(parts.query))
        return cls(
            f"{parts.scheme}://{host}{parts.path.rstrip('/')}",
            parts.query,
            basic and f"Basic {basic}",
            key,
            is_loopback(parts.hostname or ""),
            tuple(filter(None, secrets)),
        )

    def locate(self, target: str) -> str:
        """The URL of a path, which may have a query."""
        joint = "&" if "?" in target else "?"
        return f"{self.url}{target}{joint}{self.query}" if self.query else self.url + target
