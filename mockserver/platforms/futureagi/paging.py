"""Lists, a page at a time."""

import re
from math import ceil
from typing import TypeVar
from urllib.parse import parse_qsl, urlencode
from wsgiref.util import request_uri

from ...spec import Json
from ...text.printable import shorten
from ..base import Exchange, HttpError

_T = TypeVar("_T")

_PAGE_SIZE = 10


def query_of(exchange: Exchange) -> dict[str, str]:
    """A repeated parameter has its last value."""
    return dict(parse_qsl(exchange.environ.get("QUERY_STRING", ""), keep_blank_values=True))


class PageQuery:
    def __init__(self, exchange: Exchange) -> None:
        self._environ, self._given = exchange.environ, query_of(exchange)
        self._number, self._limit = self._whole("page", 1), self._whole("limit", _PAGE_SIZE)

    def matches(self, name: str, status: str | None = None) -> bool:
        """Whether a row is among those that `search` and `status` ask for."""
        found = self._given.get("search", "").strip().casefold() in name.casefold()
        return found and (status is None or self._given.get("status", "").lower() in ("", status))

    def cut(self, rows: list[_T]) -> list[_T]:
        """The rows that are on the page."""
        return rows[(self._number - 1) * self._limit : self._number * self._limit]

    def envelope(self, count: int) -> Json:
        """All of the page but its `results`."""
        number, pages = self._number, max(ceil(count / self._limit), 1)
        return {
            "count": count,
            "next": self._link(number + 1) if number < pages else None,
            "previous": self._link(number - 1) if number > 1 else None,
            "total_pages": pages,
            "current_page": number,
        }

    def _link(self, number: int) -> str:
        query = urlencode(self._given | {"page": number})
        return f"{request_uri(self._environ, include_query=False)}?{query}"

    def _whole(self, name: str, default: int) -> int:
        given = self._given.get(name, str(default)).strip()
        number = int(given) if re.fullmatch(r"[-+]?[0-9]{1,9}", given) else None
        if number is None or number < 1:
            message = f"`{name}` cannot be {shorten(given, 60)!r}. Send 1 to 999999999."
            raise HttpError(400, message, code=None if number is None else "min_value", field=name)
        return number
