"""A model call in the form that identifies it on a tape, and how two such forms differ."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from hashlib import sha256
from itertools import zip_longest
from os.path import commonprefix
from typing import Any, Self

from ..text.masking import MASK, masked, masked_url, masked_value, without_secrets

IGNORED = "<ignored>"
_COMPARED = 2000
_SHOWN_LINES = 4
_SHOWN_BEFORE, _SHOWN_WIDTH = 40, 140


def parse_body(text: str | bytes) -> Any:
    """Python writes 1.0 where JavaScript writes 1, and they are one number."""
    return _DECODER.decode(text if isinstance(text, str) else text.decode())


_DECODER = json.JSONDecoder(
    parse_float=lambda text: int(number) if (number := float(text)).is_integer() else number
)
_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False).encode


@dataclass(frozen=True)
class ModelRequest:
    api: str
    method: str
    path: str
    """With its query, in sorted order."""
    body: Any

    def cleaned(self, keys: Sequence[str], ignored: Sequence[re.Pattern[str]]) -> Self:
        """Without keys, and without the text that varies between runs."""
        path = masked_url(self.path, keys) if "?" in self.path else masked(self.path, keys)
        found: list[str] = []
        body = without_secrets(self.body, found)
        body, keys = (body, (*keys, *found)) if found else (self.body, keys)
        # Most calls hold no key, plain or escaped, and one search of the whole text shows that.
        if any(_canonical(each)[1:-1] in self._text for each in (*keys, "%", "\\")):
            body = masked_value(body, tuple(keys))
        if ignored:
            body = _blanked(body, ignored)
        if body is self.body and path == self.path:
            return self
        route, mark, query = path.partition("?")
        return type(self)(self.api, self.method, route + mark + _blanked(query, ignored), body)

    @property
    def provider(self) -> str:
        """The Azure client of JavaScript's `openai` package prefers OPENAI_BASE_URL to its own."""
        return "azure" if self.api == "openai" and "api-version=" in self.path else self.api

    @property
    def is_masked(self) -> bool:
        return MASK in self._text

    def quotes(self, line: str) -> bool:
        return _canonical(line.strip())[1:-1] in self._text

    @cached_property
    def _text(self) -> str:
        return f"{self.api} {self.method} {self.path} {_canonical(self.body)}"

    @cached_property
    def digest(self) -> str:
        """Stored tapes are named by it, so it must never change."""
        return sha256(self._text.encode()).hexdigest()[:20]

    @cached_property
    def lines(self) -> list[str]:
        return [f"{self.method} {self.path}", *_lines(self.body, "")]


def _blanked(value: Any, ignored: Sequence[re.Pattern[str]]) -> Any:
    if isinstance(value, dict):
        return {name: _blanked(item, ignored) for name, item in value.items()}
    if isinstance(value, list):
        return [_blanked(item, ignored) for item in value]
    for pattern in ignored if isinstance(value, str) else ():
        value = pattern.sub(lambda match: IGNORED if match[0] else "", value)
    return value


def _lines(value: Any, place: str) -> Iterator[str]:
    """A line for each value and for each line of a text: `messages[0].content: "Hello"`."""
    if value and isinstance(value, dict):
        for name in sorted(value):
            yield from _lines(value[name], f"{place}.{name}" if place else name)
    elif value and isinstance(value, list):
        for number, item in enumerate(value):
            yield from _lines(item, f"{place}[{number}]")
    else:
        for part in value.split("\n") if isinstance(value, str) else [value]:
            yield f"{place}: {json.dumps(part, ensure_ascii=False)}"


def nearest(wanted: ModelRequest, recorded: Sequence[ModelRequest]) -> ModelRequest:
    """The one with the fewest lines that differ, and then the most alike of them."""
    lines = set(wanted.lines)
    distances = [len(lines.symmetric_difference(each.lines)) for each in recorded]
    least = min(distances)

    def likeness(request: ModelRequest) -> tuple[float, str]:
        other = set(request.lines)
        old, new = ("".join(sorted(each))[:_COMPARED] for each in (other - lines, lines - other))
        return SequenceMatcher(None, old, new).quick_ratio(), request.digest

    closest = (each for each, far in zip(recorded, distances, strict=True) if far == least)
    return max(closest, key=likeness)


def changed_words(recorded: ModelRequest, wanted: ModelRequest) -> frozenset[str]:
    """They are the same for every call that one edit of a prompt has changed."""
    old, new = (Counter(" ".join(each.lines).split()) for each in (recorded, wanted))
    return frozenset((old - new) + (new - old) or ["only their order or spacing"])


def short_diff(recorded: ModelRequest, wanted: ModelRequest) -> str:
    """The first few lines that differ, each cut down to the place where it does."""
    pairs: list[tuple[str, str]] = []
    matcher = SequenceMatcher(None, recorded.lines, wanted.lines)
    for kind, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        if kind != "equal":
            old, new = recorded.lines[old_from:old_to], wanted.lines[new_from:new_to]
            pairs += zip_longest(old, new, fillvalue="")
    shown = []
    for pair in pairs[:_SHOWN_LINES]:
        same = len(commonprefix(pair))  # noqa: RUF071 - these are no paths
        shown += [
            f"{sign} {_around(line, same)}" for sign, line in zip("-+", pair, strict=True) if line
        ]
    if len(pairs) > _SHOWN_LINES:
        shown.append(f"({len(pairs) - _SHOWN_LINES:,} more lines differ)")
    return "\n".join(shown)


def _around(line: str, position: int) -> str:
    place, colon, _ = line.partition(": ")
    start = position - _SHOWN_BEFORE
    if start > len(place) + 2:
        line = f"{place}{colon}…{line[start:]}"
    return line if len(line) <= _SHOWN_WIDTH else line[:_SHOWN_WIDTH] + "…"
