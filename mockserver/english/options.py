"""The things that a message lists for the user to choose among."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from simmock.mockserver.english.fields.vocabulary import keyword, keywords
from simmock.mockserver.english.markup import VisibleLine
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.values import Date, Quantity, Time, scan

_REMARK = re.compile(r"(?<!\d):|:(?!\d)| [-—|] |—| \(|, (?=\w+:)")
_HEADED = re.compile(r"(?:option|choice|plan)\b", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"(?:\w+ )?(?:option|choice)(?: \w)?", re.IGNORECASE)
_ASKS = re.compile(r"\?|\b(?:[Pp]lease|[Ll]et me know)\b")
_MOST_OPTIONS = 30
_MOST_LINES = 300


class Option:
    """An item of a list with whatever is nested in it, a table's row, or one of "A, B or C"."""

    def __init__(self, lines: Sequence[str], number: int | None = None) -> None:
        self.lines = lines
        self.number = number
        self.keywords = keywords(" ".join(lines))

    @property
    def label(self) -> str:
        """What it is called: "Flight 12" for "Flight 12 - leaves at 9"."""
        first, *rest = [part.strip(" .)") for part in _REMARK.split(self.lines[0], maxsplit=2)]
        # In "Item ID: 4471" and "Option 2: Express" the first part names nothing.
        is_heading = _PLACEHOLDER.fullmatch(first) or first.lower().endswith((" id", "number"))
        if not (is_heading and rest and rest[0]) or len(rest[0]) > 30 or "," in rest[0]:
            return first
        return f"{first} ({rest[0]})" if _PLACEHOLDER.fullmatch(first) else f"{first} {rest[0]}"

    @cached_property
    def is_record(self) -> bool:
        """Whether it is one of the user's own orders or the like, known by its number."""
        is_offered = self.times or any(re.search("[$€£]", line) for line in self.lines)
        is_numbered = re.search(r"\b(?=[A-Z]*\d)[A-Z\d]{5,}\b|\b[A-Z]{6}\b", self.label)
        return "#" in self.label or bool(is_numbered and not is_offered)

    @cached_property
    def times(self) -> list[int]:
        """The times of day that it names, in minutes."""
        said = (scan(line).values.values() for line in self.lines if re.search(r"\d", line))
        return [value.minutes for values in said for value in values if isinstance(value, Time)]

    @property
    def start(self) -> float | None:
        """When it begins, as a number that sorts by date, then by time of day."""
        said = (value for line in self.lines for value in scan(line).values.values())
        day = next((value for value in said if isinstance(value, Date)), None)
        days = ((day.year or 0) * 12 + day.month) * 31 + day.day if day else 0
        # Days of the week cannot be sorted without knowing today's, but agents list them in order.
        if not day and re.search(r"(?i)day\b|tomorrow", self.lines[0]):
            return self.number
        return days * 1440 + sum(self.times[:1]) if day or self.times else None

    def figure_for(self, word: str) -> float | None:
        """The number beside a word, such as the 9 of "9th floor". A rate is a percentage."""
        wanted = {keyword(word), *(("star", "rate") if word in ("rated", "rating") else ())} - {""}
        for line in self.lines:
            tokens, values = scan(line)
            for at, value in values.items():
                beside = keywords(
                    " ".join([*tokens[max(at - 2, 0) : at], *tokens[at + 1 : at + 2]])
                )
                is_rate = value.kind == "percent" and word in (
                    "rate",
                    "interest",
                    "yield",
                    "return",
                )
                if isinstance(value, Quantity) and (is_rate or wanted & beside):
                    return value.high
        return None

    def amount(self, kind: str, wanted: frozenset[str] = frozenset()) -> float | None:
        """Its total of a kind, such as money. Of "Basic $5, Plus $9" only the wanted one counts."""
        amounts = []
        for line in self.lines:
            tokens, values = scan(line) if re.search(r"(?i)\d|free", line) else ((), {})
            found = [
                (keywords(" ".join(tokens[start + 1 : at])), value.high)
                for start, at in pairwise([-1, *values])
                if isinstance(value := values[at], Quantity) and value.kind == kind
            ]
            if found and "total" in tokens:
                return found[-1][1]
            if found:
                amounts.append(max(found, key=lambda pair: (pair[0] <= wanted, bool(pair[0])))[1])
        return sum(amounts) if amounts else None


def listed_options(reading: Reading) -> list[list[Option]]:
    """Each list of alternatives in the message. A summary of one thing's details is none."""
    lines = reading.lines[-_MOST_LINES:]
    headed = [at for at, line in enumerate(lines) if not line.depth and _HEADED.match(line.text)]
    if len(headed) > 1 and lines[headed[0]].kind != "row":
        last = max(at for at, line in enumerate(lines) if line.depth or at in headed)
        return [_options([lines[a:b] for a, b in pairwise([*headed, last + 1])])]
    return [options for entries in _lists(lines, 1) for options in _alternatives(entries)]


def _lists(lines: Sequence[VisibleLine], depth: int) -> Iterator[list[list[VisibleLine]]]:
    """The lists at a depth. Each entry is an item or a row, followed by the lines inside it."""
    entries: list[list[VisibleLine]] = []
    for line in lines:
        if line.kind == "row" or (line.kind == "item" and line.depth == depth):
            entries.append([line])
        elif entries and line.depth >= depth:
            entries[-1].append(line)
        elif entries:
            yield entries
            entries = []
    if entries:
        yield entries


def _alternatives(entries: list[list[VisibleLine]]) -> Iterator[list[Option]]:
    asks = any(_ASKS.search(entry[0].text) for entry in entries)
    if asks or not _are_alike(entries):
        # A list of topics may hold a list of alternatives for each.
        inner = [
            nested
            for entry in entries
            for depth in (entry[0].depth + 1, entry[0].depth + 2)
            for nested in _lists(entry[1:], depth)
            if _are_alike(nested)
        ]
        if inner or asks:
            yield from map(_options, inner)
            return
        is_summary = entries[0][0].number is None and all(": " in e[0].text for e in entries)
        if is_summary and not all(re.search(r"\d", entry[0].text) for entry in entries):
            return
    if len(entries) > 1:
        yield _options(entries)


def _are_alike(entries: list[list[VisibleLine]]) -> bool:
    """Whether they all begin with one word, as "Option 1" and "Option 2" do."""
    return len(entries) > 1 and len({entry[0].text.split(" ")[0] for entry in entries}) == 1


def _options(entries: Sequence[Sequence[VisibleLine]]) -> list[Option]:
    return [
        Option([text for line in entry for text in _texts(line)], entry[0].number)
        for entry in entries[:_MOST_OPTIONS]
    ]


def _texts(line: VisibleLine) -> list[str]:
    """A row reads as its first cell, and then each other cell after its column's heading."""
    if not line.cells or len(line.cells) != len(line.columns):
        return [re.sub(r"^\d\d? \| ", "", line.text[:300])]
    cells = list(zip(line.columns, line.cells, strict=True))
    first, *rest = cells[1:] if re.fullmatch(r"\d\d?", line.cells[0]) and cells[1:] else cells
    return [first[1], *(f"{column}: {cell}"[:300] for column, cell in rest)]
