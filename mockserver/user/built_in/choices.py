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
_MOST_OPTIONS = 30
_MOST_LINES = 300
_LIMIT = compact_pattern(r"""\b(?:(?P<above>after|at least|over|above|more than|later than)
    |before|under|below|at most|up ?to|less than|no more than|budget (?:is|of))
    [ ](?P<value>[$€£]?\d[\d:.,]*(?: ?\w+)?|noon)""")
_PARTS_OF_DAY = {"morning": "before 11:59 am", "afternoon": "after noon", "evening": "after 5 pm"}
_FIGURES = "number duration data speed mass length percent"
_SUPERLATIVES = (
    (r"cheape(?:st|r one)|least expensive|lowest (?:\w+ )?(?:price|cost|fare)", "money", 1),
    ("mo(?:st|re) expensive", "money", -1),
    ("earliest|soonest|as (?:early|soon)", "date time", 1),
    ("latest|as late", "date time", -1),
    ("fastest|shortest|smallest|lowest", _FIGURES, 1),
    ("highest|largest|biggest|longest", _FIGURES, -1),
)
"""The words, the kinds of value that they compare, and whether less (1) or more (-1) is better."""


class Limit(NamedTuple):
    kind: str
    size: float
    is_floor: bool

    def is_broken_by(self, said: list[Value]) -> bool:
        """By the highest amount, or by the first time of day."""
        sizes = [_size(each) for each in said if each.kind == self.kind] or [self.size]
        size = sizes[0] if self.kind == "time" else max(sizes)
        return size < self.size if self.is_floor else size > self.size


@lru_cache(maxsize=1024)
def limits_in(text: str) -> list[Limit]:
    """Such as "after 1 pm" and "at least 10 GB". "Not before 11" is a floor."""
    text, limits = text.lower(), []
    for found in _LIMIT.finditer(text):
        is_denied = re.search(r"(?:\bnot|n't|\bnever|unless)\b[^,.]*$", text[: found.start()])
        is_floor = bool(found["above"]) != bool(is_denied)
        values = [each for each in values_in(found["value"])[:1] if each.kind != "number"]
        limits += [Limit(each.kind, _size(each), is_floor) for each in values]
    return limits


def listed_options(reading: Reading) -> list[str]:
    """The items of the message's last list, each with whatever is nested in it."""
    options: list[str] = []
    is_open = False
    for text, kind, depth in reading.lines[-_MOST_LINES:]:
        if depth == 1 and kind != "paragraph":
            options = [*options, text[:300]] if is_open else [text[:300]]
        elif depth and options:
            options[-1] += f" | {text[:300]}"
        is_open = depth > 0
    return options[:_MOST_OPTIONS] if len(options) > 1 and "?" not in options[0] else []


def label_of(option: str) -> str:
    # In "Item ID: 4471" and "Option 2: Express" the first part names nothing.
    option = re.sub(r"(?i)^\d\d? \| |((?:\bid|number|option|choice)(?: \w)?):", r"\1", option)
    return _REMARK.split(option)[0].strip(" .):")


def best(options: Sequence[str], wanted: str, unwanted: frozenset[str]) -> str | None:
    """The one that the user's own words name most, within its limits. None if all break one."""
    keys = keywords(re.sub(r" over [^,.]+", "", wanted)) - unwanted
    hours = " ".join([limit for part, limit in _PARTS_OF_DAY.items() if part in wanted])
    limits = limits_in(wanted) or limits_in(hours)
    fitting = [o for o in options if not any(x.is_broken_by(values_in(o)) for x in limits)]
    orders = (each for each in _SUPERLATIVES if re.search(rf"(?i)\b(?:{each[0]})\b", wanted))
    _, kinds, sign = next(orders, ("", "", 1))

    def rank(option: str) -> tuple[bool, int, list[float]]:
        own, said = keywords(option), values_in(option) if kinds else []
        sizes = [sign * _size(each) for each in said if each.kind in kinds.split()]
        return bool(own & unwanted), -len(own & keys), sizes or [inf]

    return min(fitting, key=rank, default=None)


def _size(value: Value) -> float:
    if isinstance(value, Time):
        return value.minutes
    if isinstance(value, Date):
        return value.month * 31 + value.day
    return value.high if isinstance(value, Quantity) else 0
