import re
from ipaddress import ip_address

UUID_PATTERN = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
"""The only form of an id that Future AGI routes."""


def is_loopback(host: str) -> bool:
    """Judged from the text alone: a name that merely resolves to loopback today does not count."""
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def is_loopback_origin(origin: str) -> bool:
    match = re.fullmatch(r"https?://(\[[^\]]+\]|[^:/@]+)(?::\d+)?", origin)
    return match is not None and is_loopback(match[1])
