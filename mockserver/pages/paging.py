"""Showing part of a long list: searching it, and cutting it into pages."""

from collections.abc import Sequence
from typing import Generic, TypeVar
from urllib.parse import urlencode

from flask import request

T = TypeVar("T")


class Page(Generic[T]):
    """The page that the query's `parameter` asks for, or the nearest that exists."""

    def __init__(self, items: Sequence[T], size: int = 50, parameter: str = "page") -> None:
        self.total = len(items)
        self.last = max(1, -(-self.total // size))
        self.number = min(max(1, request.args.get(parameter, 1, type=int)), self.last)
        self.skipped = (self.number - 1) * size
        self.items = items[self.skipped : self.skipped + size]
        self.parameter = parameter

    def url(self, number: int) -> str:
        kept = {name: value for name, value in request.args.items() if name not in _NOT_KEPT}
        return f"?{urlencode(kept | {self.parameter: str(number)})}"


_NOT_KEPT = ("token", "done")


def search_words() -> list[str]:
    return request.args.get("q", "").casefold().split()[:10]


def has_all(words: list[str], *texts: str) -> bool:
    return not words or all(map(" ".join(texts).casefold().__contains__, words))
