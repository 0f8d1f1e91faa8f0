"""URLs, hosts and ids, judged from their text."""

import re
from base64 import b64encode
from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address
from typing import NamedTuple, Self
from urllib.parse import unquote, urlsplit

from .errors import InputError

UUID_PATTERN = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
"""The only form of an id that Future AGI routes."""


class BaseUrl(NamedTuple):
    """A server that the user named. As text it has no login or query, so it may be shown."""

    uses_tls: bool
    host: str
    port: int
    authority: str
    """The value of the Host header."""
    path: str
    """With no final slash."""
    login: str
    query: str

    @classmethod
    def parse(cls, url: str) -> Self:
        """Raises `ValueError`. Do not quote the URL then: a wrong one may hold a password."""
        parts = urlsplit(url)
        host, tls = parts.hostname or "", parts.scheme == "https"
        # Parsers disagree about the host of a URL with these characters, and guards rely on it.
        is_unclear = re.search(r"[#\\]|[^!-~]", url)
        if is_unclear or not (tls or parts.scheme == "http") or parts.port == 0 or not host:
            raise ValueError("not a base URL")
        host.encode("idna")  # or connecting would raise this
        login, _, authority = parts.netloc.rpartition("@")
        port, path = parts.port or (443 if tls else 80), parts.path.rstrip("/")
        return cls(tls, host, port, authority, path, unquote(login), parts.query)

    @classmethod
    def of_platform(cls, url: str) -> Self:
        with suppress(ValueError):
            if not re.search("[@?]", url):
                return cls.parse(url)
        raise InputError(
            "Give the server's base URL, as in http://127.0.0.1:8765, with no user or query."
        )

    def __str__(self) -> str:
        return self.origin + self.path

    @property
    def origin(self) -> str:
        return f"{'https' if self.uses_tls else 'http'}://{self.authority}"

    @property
    def is_local(self) -> bool:
        return is_loopback(self.host)

    @property
    def basic_auth(self) -> str:
        return f"Basic {b64encode(self.login.encode()).decode()}" if self.login else ""

    def target(self, below: str) -> str:
        """The path and query on the server of a path, which may have a query too."""
        joint = "&" if "?" in below else "?"
        return f"{self.path}{below}{joint}{self.query}" if self.query else self.path + below


def is_loopback(host: str) -> bool:
    """Judged from the text alone: a name that merely resolves to loopback today does not count."""
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@lru_cache(maxsize=16)
def is_loopback_origin(origin: str) -> bool:
    match = re.fullmatch(r"https?://(\[[^\]]+\]|[^:/@]+)(?::\d+)?", origin)
    return match is not None and is_loopback(match[1])
