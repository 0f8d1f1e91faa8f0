"""Showing part of a long list: searching it, and cutting it into pages."""

import re
from collections.abc import Sequence
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

from flask import request

T = TypeVar("T")

_PLACE = ("page", "findings", "refused", "q", "tag", "turn_type", "show")


class Page(Generic[T]):
    """The page that holds an item, or else the nearest to what the query's `parameter` asks for."""

    def __init__(
        self, items: Sequence[T], size: int = 50, parameter: str = "page", holding: T | None = None
    ) -> None:
        wanted = request.args.get(parameter, 1, type=int)
        if holding is not None and holding in items:
            wanted = items.index(holding) // size + 1
        self.total = len(items)
        self.last = max(1, -(-self.total // size))
        self.number = min(max(1, wanted), self.last)
        self.skipped = (self.number - 1) * size
        self.items = items[self.skipped : self.skipped + size]
        self.parameter = parameter

    def url(self, number: int) -> str:
        return f"?{urlencode(place() | {self.parameter: str(number)})}"


def place() -> dict[str, Any]:
    """The person's page and filters. Links pass them on, so that the way back keeps them."""
    return {name: request.args[name] for name in _PLACE if request.args.get(name)}


def search_words() -> list[str]:
    return request.args.get("q", "").casefold().split()[:10]


def has_all(words: list[str], *texts: str) -> bool:
    """A number must be there as a whole, so 15 does not find 150."""
    text = " ".join(texts).casefold() if words else ""
    return all(word in (re.findall(r"\d+", text) if word.isdecimal() else text) for word in words)
