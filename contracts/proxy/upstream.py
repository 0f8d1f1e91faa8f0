"""The one server that the proxy may contact."""

import os
import re
from typing import NamedTuple
from urllib.parse import urlsplit

from simmock.contracts.server.platforms import TRAITS
from simmock.mockserver.errors import InputError
from simmock.mockserver.serving.environment import sdk_environment

_NETRA_SUFFIX = TRAITS["netra"].url_suffix
_POINTERS = ("FI_BASE_URL", "HARNESS_PLATFORM_URL", "NETRA_OTLP_ENDPOINT", "NO_PROXY", "no_proxy")


class UpstreamUrl(NamedTuple):
    url: str
    host: str
    port: int
    uses_tls: bool
    authority: str
    """The value of the Host header."""
    prefix: str
    """Goes before the path of every request."""

    @classmethod
    def parse(cls, url: str) -> "UpstreamUrl":
        # The URL is never quoted here, because a wrong one may hold a password.
        wrong = InputError(
            "Give the server's base URL, as in http://127.0.0.1:8000, with no user or query."
        )
        try:
            parts = urlsplit(url)
            host, port = parts.hostname, parts.port
            (host or "").encode("idna")
        except ValueError:
            raise wrong from None
        unclear = re.search(r"[@?#\\]|[^!-~]", url)
        if parts.scheme not in ("http", "https") or not host or port == 0 or unclear:
            raise wrong
        uses_tls = parts.scheme == "https"
        prefix = parts.path.rstrip("/").removesuffix(_NETRA_SUFFIX)
        port = port or (443 if uses_tls else 80)
        return cls(url.rstrip("/"), host, port, uses_tls, parts.netloc, prefix)

    def variables(self, proxy_url: str) -> dict[str, str]:
        """Those that point the SDKs at the proxy. The keys are left as they are."""
        every = sdk_environment(proxy_url)
        variables = {name: every[name] for name in _POINTERS}
        if self.url.endswith(_NETRA_SUFFIX):  # the SDKs keep it for traces, and drop it otherwise
            variables["NETRA_OTLP_ENDPOINT"] += _NETRA_SUFFIX
        # The proxy cannot carry gRPC. But left unset, this would mean the hosted service.
        variables["FI_GRPC_URL"] = os.environ.get("FI_GRPC_URL") or proxy_url
        return variables
