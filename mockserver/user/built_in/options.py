"""The things that a message lists for the user to choose among, and which of them suits it."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from simmock.mockserver.english.lexicon import keywords
from simmock.mockserver.english.markup import VisibleLine
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.text import compact_pattern
from simmock.mockserver.english.values import Date, Quantity, Time, Value, values_in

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
        sizes = [_size(each) for each in said if each.kind == self.value.kind]
        if not sizes:
            return False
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
    """Those of the message's last list of alternatives. A summary of details is none."""
    lists: list[list[list[VisibleLine]]] = [[]]
    for line in reading.lines[-_MOST_LINES:]:
        if line.kind == "row" or (line.kind == "item" and line.depth == 1):
            lists[-1].append([line])
        elif line.depth and lists[-1]:
            lists[-1][-1].append(line)
        elif lists[-1]:
            lists.append([])
    entries = next((each for each in reversed(lists) if _are_alternatives(each)), [])
    return [_option(entry) for entry in entries[:_MOST_OPTIONS]]


def _are_alternatives(entries: list[list[VisibleLine]]) -> bool:
    firsts = [entry[0] for entry in entries]
    is_summary = all(": " in line.text and line.number is None for line in firsts)
    are_alike = all(re.search(r"\d", line.text) for line in firsts)
    return len(entries) > 1 and (are_alike or not is_summary) and "?" not in firsts[0].text


def _option(entry: list[VisibleLine]) -> Option:
    first, *rest = [part.strip(" .):") for part in _REMARK.split(entry[0].text[:300], maxsplit=2)]
    # In "Item ID: 4471" and "Option 2: Express" the first part names nothing.
    is_heading = re.fullmatch(r"(?i)\d\d?|.*\b(?:id|number|option|choice)(?: \w)?", first)
    label = f"{first} {rest[0]}".lstrip("0123456789").strip() if is_heading and rest else first
    return Option(label, " | ".join([line.text[:300] for line in entry]))


def _price(option: Option) -> float | None:
    return max(
        (_size(each) for each in values_in(option.text) if each.kind == "money"), default=None
    )


def _start(option: Option) -> float | None:
    """A number that sorts by date, and then by time of day."""
    said = values_in(option.text)
    days = [(each.month * 31 + each.day) * 1440 for each in said if isinstance(each, Date)]
    times = [each.minutes for each in said if isinstance(each, Time)]
    return sum(days[:1] + times[:1]) if days or times else None


def _figure(option: Option) -> float | None:
    said = (each for each in values_in(option.text) if each.kind not in ("money", "ordinal"))
    return next((each.high for each in said if isinstance(each, Quantity)), None)


_SUPERLATIVES: tuple[tuple[str, Callable[[Option], float | None], int], ...] = (
    ("cheape(?:st|r one)|least expensive|lowest (?:\\w+ )?(?:price|cost|fare|payment)", _price, 1),
    ("mo(?:st|re) expensive|priciest", _price, -1),
    ("earliest|soonest|as (?:early|soon)", _start, 1),
    ("latest|as late", _start, -1),
    ("fastest|quickest|shortest|smallest|lowest", _figure, 1),
    ("highest|largest|biggest|longest|best.rated", _figure, -1),
)
"""The words, what they measure, and whether less (1) or more (-1) of it is better."""


def best(options: Sequence[Option], wanted: str, unwanted: frozenset[str]) -> Option | None:
    """The one that the user's own words name most, within its limits. None if all break one."""
    keys = keywords(_SECOND_BEST.sub("", wanted)) - unwanted
    limits = [*limits_in(wanted)] or [x for word, x in _PARTS_OF_DAY.items() if word in wanted]
    fitting = [o for o in options if not any(x.is_broken_by(values_in(o.text)) for x in limits)]
    orders = (each for each in _SUPERLATIVES if re.search(rf"(?i)\b(?:{each[0]})\b", wanted))
    _, measure, sign = next(orders, ("", lambda option: None, 1))

    def rank(option: Option) -> tuple[bool, int, float]:
        own, size = keywords(option.text), measure(option)
        return bool(own & unwanted), -len(own & keys), float("inf") if size is None else sign * size

    return min(fitting, key=rank, default=None)


def _size(value: Value) -> float:
    if isinstance(value, Time):
        return value.minutes
    return value.high if isinstance(value, Quantity) else 0
