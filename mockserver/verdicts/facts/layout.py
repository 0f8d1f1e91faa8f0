"""Reading tables and lists as prose, with each value next to the labels that say what it is."""

import re
from collections.abc import Iterator, Sequence

from simmock.mockserver.reading.text import word_set, words
from simmock.mockserver.verdicts.facts.vocabulary import MEASURES, key

_RULE = re.compile(r"[-|: ]+")
_HEADING = re.compile(r"[^\W\d_][^\d.,!?|:]{1,40}:?")
_ENTRY = re.compile(r"[$€£]?\d|(?:within|up to|about) \d|([a-z ]{1,24}):", re.IGNORECASE)
_LABEL = re.compile(r"[^\d$€£]{1,40}")
_EMPTY_LABELS = word_set("value detail details info information answer description item field")


def as_prose(lines: Sequence[str]) -> Iterator[str]:
    """One text for each of the lines, which are a message's sentences."""
    heading, columns = "", list[str]()
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if "|" in line:
            if "|" in following and _RULE.fullmatch(following):
                columns = _cells(line)
                yield ""
            else:
                yield "" if _RULE.fullmatch(line) else _row(_cells(line), columns)
        elif heading and _needs_heading(line):
            yield f"{heading} {line}"
        else:
            is_heading = not line.endswith(".") and _HEADING.fullmatch(line)
            heading, columns = line.rstrip(":") if is_heading else "", []
            yield line


def _needs_heading(line: str) -> bool:
    """As in "5-7 days" and "Cost: $5", which do not say of what."""
    entry = _ENTRY.match(line)
    return entry is not None and MEASURES.issuperset(map(key, words(entry[1] or "")))


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip("| ").split("|")]


def _row(cells: list[str], columns: list[str]) -> str:
    """The row "Refund | 5 days" under "Step | Time" reads "Step: Refund; Refund Time: 5 days"."""
    if len(columns) != len(cells):
        return ": ".join(cells) if len(cells) == 2 and _label(cells[0]) else "; ".join(cells)
    return "; ".join(
        f"{_label(cells[0]) if at else ''} {_label(column)}: {cell}"
        for at, (column, cell) in enumerate(zip(columns, cells, strict=True))
    )


def _label(cell: str) -> str:
    return cell if _LABEL.fullmatch(cell) and cell.lower() not in _EMPTY_LABELS else ""
