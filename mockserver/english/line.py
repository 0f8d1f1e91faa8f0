"""A line of a message, as a reader sees it."""

import re
from typing import Literal, NamedTuple

LineKind = Literal["paragraph", "heading", "item", "row"]

# Lists as people type them, which Markdown does not take for lists.
_TYPED_MARK = re.compile(r"(?:[•◦▪‣·–—]|(\d{1,2})[.)]|\(?([a-hA-H])\)) +(?=\S)")


class VisibleLine(NamedTuple):
    text: str
    """Without its bullet or number. A row's cells are joined by " | "."""
    kind: LineKind = "paragraph"
    depth: int = 0
    """How many lists it is inside. A paragraph that continues an item has the item's depth."""
    number: int | None = None
    """An item's number, if its list has numbers or letters."""
    cells: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    """The headings over a row's cells. The row that holds them is itself a heading."""


def typed_line(text: str, depth: int) -> VisibleLine:
    """A paragraph, or a list item if it starts with a typed bullet or number."""
    mark = _TYPED_MARK.match(text)
    if mark is None:
        return VisibleLine(text, "paragraph", depth)
    number = int(mark[1]) if mark[1] else ord(mark[2].lower()) - ord("`") if mark[2] else None
    return VisibleLine(text[mark.end() :], "item", depth + 1, number)
