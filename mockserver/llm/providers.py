"""The providers that a tape stands in for, and the only servers that a call is ever sent to."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from ..addresses import BaseUrl
from ..errors import InputError
from ..outbound import check_key
from ..text.masking import secrets_in_query
from .calls import ModelRequest

OPENAI_URL = "https://api.openai.com/v1"
_PREFIXES = ("/v1/", "/azure/", "/gemini/", "/messages")
_TELEMETRY = ("/v1/traces", "/v1/metrics", "/v1/logs")


class Provider(NamedTuple):
    prefix: str
    """What follows the mock's URL in its base URL."""
    url_variables: tuple[str, ...]
    """Its own SDK reads the first. LangChain, LlamaIndex or LiteLLM read the others."""
    default_url: str | None
    key_variables: tuple[str, ...]
    key_header: str

    def has_url(self, environ: Mapping[str, str]) -> bool:
        return bool(self.default_url or environ.keys() & self.url_variables)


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
    url: BaseUrl
    key_header: dict[str, str]
    """With this process's own key, if it has one."""

    @classmethod
    def of(cls, provider: Provider, environ: Mapping[str, str], url: str | None = None) -> Self:
        """At the URL of --model-url, or else where the provider's variables point."""
        source = next((name for name in provider.url_variables if name in environ), "")
        url, source = (url, "--model-url") if url else (environ.get(source), source)
        try:
            base = BaseUrl.parse((url or provider.default_url or "").strip())
        except ValueError:
            raise InputError(f"{source} must be a URL such as http://127.0.0.1:11434/v1.") from None
        name = next((name for name in provider.key_variables if name in environ), None)
        if name is None:
            return cls(base, {})
        key = environ[name].strip()
        check_key(name, key)
        scheme = "Bearer " if provider.key_header == "authorization" else ""
        return cls(base, {provider.key_header: scheme + key})

    @property
    def secrets(self) -> list[str]:
        """Those in its URL."""
        login = self.url.basic_auth.removeprefix("Basic "), self.url.login.partition(":")[2]
        return [*login, *secrets_in_query(self.url.query)]


def is_model_path(path: str) -> bool:
    return path.startswith(_PREFIXES) and not path.startswith(_TELEMETRY)


def route(path: str, headers: Mapping[str, str]) -> tuple[str, str]:
    """The API of a call to the mock, and its path on the tape."""
    if path.startswith("/messages"):  # to the AI SDK, the version is part of the base URL
        return "anthropic", f"/v1{path}"
    if not path.startswith("/v1/"):
        return path.split("/")[1], path
    is_anthropic = "anthropic-version" in headers or path.startswith("/v1/messages")
    return "anthropic" if is_anthropic else "openai", path


def destination(
    request: ModelRequest, target: str, upstreams: Mapping[str, Upstream]
) -> tuple[Upstream, str]:
    """Where to send a call, and what is left of its `target` below that one's base URL."""
    api, target = request.api, target.removeprefix(PROVIDERS[request.api].prefix)
    if api != request.provider and str(upstreams[api].url) == OPENAI_URL:
        api, target = "azure", f"/openai{target}"
    if api not in upstreams:
        raise InputError("To record calls to Azure OpenAI, set AZURE_OPENAI_ENDPOINT.")
    if api == "anthropic" and upstreams[api].url.path.endswith("/v1"):  # as the AI SDK has it
        target = target.removeprefix("/v1")
    return upstreams[api], target
