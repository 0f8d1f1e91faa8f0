"""The things that a message lists for the user to choose among, and which of them suits it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from ...english.lexicon import keywords
from ...english.message import Reading
from ...english.text import compact_pattern
from ...english.values import Date, Quantity, Time, Value, values_in

_REMARK = re.compile(r"(?<!\d):|:(?!\d)| [-—|] |—| \(")
_SECOND_BEST = re.compile(r" over [^,.]+")
_MOST_OPTIONS = 30
_MOST_LINES = 300
_LIMIT = compact_pattern(r"""\b(?:(?P<above>after|at least|over|above|more than|later than)
    |before|under|below|at most|up ?to|less than|no more than|budget (?:is|of))
    [ ](?P<value>[$€£]?\d[\d:.,]*(?: ?\w+)?|noon)""")


class Option(NamedTuple):
    """An item of a list with whatever is nested in it, a table's row, or one of "A, B or C"."""

    label: str
    text: str


class Limit(NamedTuple):
    value: Value
    is_floor: bool

    def is_broken_by(self, said: Sequence[Value]) -> bool:
        """By the highest amount, or by the first time of day."""
        bound = _size(self.value)
        sizes = [_size(each) for each in said if each.kind == self.value.kind] or [bound]
        size = sizes[0] if isinstance(self.value, Time) else max(sizes)
        return size < bound if self.is_floor else size > bound


_PARTS_OF_DAY = {
    "morning": Limit(Time(12 * 60 - 1, True), is_floor=False),
    "afternoon": Limit(Time(12 * 60, True), is_floor=True),
    "evening": Limit(Time(17 * 60, True), is_floor=True),
}


@lru_cache(maxsize=1024)
def limits_in(text: str) -> tuple[Limit, ...]:
    """Such as "after 1 pm" and "at least 10 GB". "Not before 11" is a floor."""
    text, limits = text.lower(), []
    for found in _LIMIT.finditer(text):
        is_denied = bool(re.search(r"(?:\bnot|n't|\bnever|unless)\b[^,.]*$", text[: found.start()]))
        for value in values_in(found["value"])[:1]:
            if isinstance(value, Quantity | Time) and value.kind != "number":
                limits.append(Limit(value, bool(found["above"]) != is_denied))
    return tuple(limits)


def listed_options(reading: Reading) -> list[Option]:
    """Those of the message's last list."""
    entries: list[list[str]] = []
    is_open = False
    for line in reading.lines[-_MOST_LINES:]:
        if line.kind == "row" or (line.kind == "item" and line.depth == 1):
            entries = [*entries, [line.text[:300]]] if is_open else [[line.text[:300]]]
        elif line.depth and entries:
            entries[-1].append(line.text[:300])
        is_open = line.kind == "row" or line.depth > 0
    is_choice = len(entries) > 1 and "?" not in entries[0][0]
    return [_option(entry) for entry in entries[:_MOST_OPTIONS] if is_choice]


def _option(entry: list[str]) -> Option:
    first, *rest = [part.strip(" .):") for part in _REMARK.split(entry[0], maxsplit=2)]
    # In "Item ID: 4471" and "Option 2: Express" the first part names nothing.
    is_heading = re.fullmatch(r"(?i)\d\d?|.*\b(?:id|number|option|choice)(?: \w)?", first)
    label = f"{first} {rest[0]}".lstrip("0123456789").strip() if is_heading and rest else first
    return Option(label, " | ".join(entry))


_FIGURES = ("number", "duration", "data", "speed", "mass", "length", "percent")
_SUPERLATIVES = (
    (r"cheape(?:st|r one)|least expensive|lowest (?:\w+ )?(?:price|cost|fare)", ("money",), 1),
    ("mo(?:st|re) expensive", ("money",), -1),
    ("earliest|soonest|as (?:early|soon)", ("date", "time"), 1),
    ("latest|as late", ("date", "time"), -1),
    ("fastest|shortest|smallest|lowest", _FIGURES, 1),
    ("highest|largest|biggest|longest", _FIGURES, -1),
)
"""The words, the kinds of value that they compare, and whether less (1) or more (-1) is better."""


def best(options: Sequence[Option], wanted: str, unwanted: frozenset[str]) -> Option | None:
    """The one that the user's own words name most, within its limits. None if all break one."""
    keys = keywords(_SECOND_BEST.sub("", wanted)) - unwanted
    limits = [*limits_in(wanted)] or [x for word, x in _PARTS_OF_DAY.items() if word in wanted]
    fitting = [o for o in options if not any(x.is_broken_by(values_in(o.text)) for x in limits)]
    orders = (each for each in _SUPERLATIVES if re.search(rf"(?i)\b(?:{each[0]})\b", wanted))
    _, kinds, sign = next(orders, ("", (), 1))

    def rank(option: Option) -> tuple[bool, int, list[float]]:
        own, said = keywords(option.text), values_in(option.text) if kinds else []
        sizes = [sign * _size(each) for each in said if each.kind in kinds]
        return bool(own & unwanted), -len(own & keys), sizes or [inf]

    return min(fitting, key=rank, default=None)


def _size(value: Value) -> float:
    if isinstance(value, Time):
        return value.minutes
    if isinstance(value, Date):
        return value.month * 31 + value.day
    return value.high if isinstance(value, Quantity) else 0
