"""What a reader sees of a message: its lines, without Markdown, HTML or the model's reasoning."""

import re
from typing import Literal, NamedTuple

from simmock.mockserver.english.text import normalised

LineKind = Literal["paragraph", "heading", "item", "row"]

# A block that is never closed runs to the end. Some servers leave out the opening tag.
_REASONING = re.compile(
    r"<(think|thinking)\b[^<>]*+>.*?(?:</\1\s*+>|\Z)", re.IGNORECASE | re.DOTALL
)
_REASONING_END = re.compile(r"</think(?:ing)?\s*+>", re.IGNORECASE)
_MARKUP = re.compile(r"[*`<&|~\\\[]|_(?<!\w_)|\n[^A-Za-z\n]|\A[^A-Za-z]")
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


def visible_lines(message: str) -> list[VisibleLine]:
    """The lines that are not blank. A link reads "label (address)", and struck-out text is gone."""
    message = normalised(without_reasoning(message))
    if not _MARKUP.search(message):
        texts = (" ".join(line.split()) for line in message.splitlines())
        return [typed_line(text, 0) for text in texts if text]
    from simmock.mockserver.english.rendering import rendered_lines  # slow to load

    return rendered_lines(message)


def without_reasoning(message: str) -> str:
    return _REASONING_END.split(_REASONING.sub("\n", message))[-1] if "<" in message else message
