"""Typed values in text: amounts, numbers, dates, times, durations, ranges and codes.

Text is first respelt so that one meaning has one form (`spelling`, `rewrites`), then cut into
tokens, each value as one token (`scanner`). `compare` says whether two values mean the same.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from simmock.mockserver.english.values.kinds import (
    Agreement,
    Code,
    Date,
    Quantity,
    Time,
    Value,
    compare,
)
from simmock.mockserver.english.values.scanner import split_tokens, value_of
from simmock.mockserver.english.values.spelling import respell

__all__ = [
    "Agreement",
    "Code",
    "Date",
    "Quantity",
    "Scanned",
    "Time",
    "Value",
    "compare",
    "parse_value",
    "scan",
    "values_in",
]

_LONGEST_REMEMBERED = 1000


class Scanned(NamedTuple):
    """A sentence as tokens, and the values among them."""

    tokens: tuple[str, ...]
    """Words in lower case, punctuation, and each value as one piece, such as "5 to 7 days"."""
    values: Mapping[int, Value]
    """The values, by the position of their token."""


def scan(sentence: str) -> Scanned:
    """Read a sentence of plain text. The result is shared between callers: do not change it."""
    return (_remembered if len(sentence) <= _LONGEST_REMEMBERED else _scan)(sentence)


def values_in(text: str) -> list[Value]:
    """The values in plain text, in order."""
    return list(scan(text).values.values())


def parse_value(text: str) -> Value | None:
    """The value that the whole text spells, such as a field's "$50" or "2024-01-15"."""
    tokens, values = scan(text.strip().rstrip("."))
    return values.get(0) if len(tokens) == 1 else None


def _scan(sentence: str) -> Scanned:
    tokens = tuple(split_tokens(respell(sentence)))
    values = {at: value for at, value in enumerate(map(value_of, tokens)) if value}
    return Scanned(tokens, values)


_remembered = lru_cache(maxsize=1024)(_scan)
