"""Ids and times that follow from their inputs, so that every run gives the same bytes."""

from datetime import datetime, timedelta
from hashlib import blake2b

_EPOCH = datetime(2026, 1, 1)


def derived_id(*parts: object) -> str:
    """Has the form of a version 4 UUID, as the real servers' ids do."""
    x = blake2b(repr(parts).encode(), digest_size=16).hexdigest()
    return f"{x[:8]}-{x[8:12]}-4{x[13:16]}-8{x[17:20]}-{x[20:]}"


def logical_time(tick: int = 0) -> str:
    return f"{(_EPOCH + timedelta(seconds=tick)).isoformat()}Z"
