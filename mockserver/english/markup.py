"""What a reader sees of a message: its lines, without Markdown, HTML or the model's reasoning."""

import re
from html import unescape
from typing import Literal, NamedTuple

import pyromark

from .lexicon import word_list
from .text import normalised

LineKind = Literal["paragraph", "heading", "item", "row"]

# A block that is never closed runs to the end. Some servers leave out the opening tag.
_REASONING = re.compile(
    r"<(think|thinking)\b[^<>]*+>.*?(?:</\1\s*+>|\Z)", re.IGNORECASE | re.DOTALL
)
_REASONING_END = re.compile(r"</think(?:ing)?\s*+>", re.IGNORECASE)
_MARKUP = re.compile(r"[*`<&|~\\\[]|_(?<!\w_)|\n[^A-Za-z\n]|\A[^A-Za-z]")
# Lists as people type them, which Markdown does not take for lists.
_TYPED_MARK = re.compile(r"(?:[•◦▪‣·–—]|(\d{1,2})[.)]|\(?([a-hA-H])\)) +(?=\S)")
# Markdown takes indented HTML for code, and "2024." for a list.
_AS_MEANT = (
    (re.compile(r"\n[ \t]++<"), "\n<"),
    (re.compile(r"^(\d{3,9}|\d\d?(?=\.$))\.", re.MULTILINE), r"\1\\."),
)
_SHALLOW_BULLET = re.compile(r"^\d+\. .*\n  [-*+] ", re.MULTILINE)
# A tag or comment that is never closed is text. Python's own parser is quadratic on those.
_TAG = re.compile(
    r"""<(/?)([a-zA-Z][^\s/<>]*+)((?:="[^"<]*+"|[^<>])*+)>
    | <!--(?:(?!<!--).)*?--> | <![a-zA-Z][^<>]*+>""",
    re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""\b(?:href|start)=["']?([^\s"']*)""")
_EXTENSIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
_BLOCKS = word_list("html.blocks")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "summary", "caption")
_UNSEEN = ("script", "style", "head", "del", "s", "strike")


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


def _typed_line(text: str, depth: int) -> VisibleLine:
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
        return [_typed_line(text, 0) for text in texts if text]
    return _rendered_lines(message)


def without_reasoning(message: str) -> str:
    return _REASONING_END.split(_REASONING.sub("\n", message))[-1] if "<" in message else message


def _rendered_lines(message: str) -> list[VisibleLine]:
    for pattern, replacement in _AS_MEANT:
        message = pattern.sub(replacement, message)
    if _SHALLOW_BULLET.search(message):
        message = re.sub(r"\n  (?=[-*+] )", "\n    ", message)
    page, html, at = _Page(), pyromark.html(message, options=_EXTENSIONS), 0
    for tag in _TAG.finditer(html):
        page.add_text(html[at : tag.start()])
        if tag[1]:
            page.close(tag[2].lower())
        elif tag[2]:
            page.open(tag[2].lower(), tag[3])
        at = tag.end()
    page.add_text(html[at:])
    page.close("table")
    page.close("p")
    return page.lines


class _Page:
    """Lays HTML out as lines."""

    def __init__(self) -> None:
        self.lines: list[VisibleLine] = []
        self._pieces: list[str] = []
        self._kind: LineKind = "paragraph"
        self._counters: list[int | None] = []
        """For each open list, the number of its current item."""
        self._cells: list[str] | None = None
        self._columns: tuple[str, ...] = ()
        self._address = ""
        self._unseen = 0
        self._bold = 0
        """How many characters of the line are bold."""
        self._is_bold = False

    def open(self, tag: str, attributes: str) -> None:
        if tag in ("strong", "b"):
            self._is_bold = True
        elif tag == "li":
            self._end_line()
            self._kind = "item"
            if self._counters and self._counters[-1] is not None:
                self._counters[-1] += 1
        elif tag in ("ul", "ol"):
            self._end_line()
            start = "".join(_ATTRIBUTE.findall(attributes)[:1])
            first = int(start) if start.isdecimal() and len(start) < 10 else 1
            self._counters.append(first - 1 if tag == "ol" else None)
        elif tag in _BLOCKS or tag in _HEADINGS:
            self._end_line()
            self._kind = "heading" if tag in _HEADINGS else self._kind
        elif tag == "tr":
            self._end_line()
            self._cells = []
        elif tag == "a":
            address = unescape("".join(_ATTRIBUTE.findall(attributes)[:1]))
            self._address = address.removeprefix("mailto:")
        self._unseen += tag in _UNSEEN

    def close(self, tag: str) -> None:
        if tag in ("strong", "b"):
            self._is_bold = False
        elif tag in ("ul", "ol"):
            self._end_line()
            del self._counters[-1:]
        elif tag in ("td", "th") and self._cells is not None:
            self._cells.append(self._take_text())
            self._kind = "heading" if tag == "th" else "row"
        elif tag in ("tr", "table"):
            self._end_row(tag)
        elif tag == "li" or tag in _BLOCKS or tag in _HEADINGS:
            self._end_line()
        elif tag == "a" and self._address not in "".join(self._pieces[-1:]):
            self._pieces.append(f" ({self._address})")
        elif tag in _UNSEEN and self._unseen:
            self._unseen -= 1

    def add_text(self, data: str) -> None:
        if self._unseen or not data:
            return
        for at, piece in enumerate(unescape(data).split("\n")):
            if at:
                self._end_line()
            if piece:
                self._pieces.append(piece)
                self._bold += len(piece) * self._is_bold

    def _take_text(self) -> str:
        # Markdown leaves the stars in "**Total:**$50", and everywhere inside a block of HTML.
        text = normalised("".join(self._pieces))
        self._pieces, self._bold = [], 0
        return " ".join((text if "***" in text else text.replace("**", "")).split())

    def _end_line(self) -> None:
        if not self._pieces:
            return
        if self._cells is not None:
            self._pieces.append(" ")
            return
        bold, text, depth = self._bold, self._take_text(), len(self._counters)
        if not text:
            return
        if self._kind == "item":
            line = VisibleLine(text, "item", depth or 1, self._counters[-1] if depth else None)
        elif self._kind == "heading" or (bold >= len(text) and text[-1] not in ".?!"):
            line = VisibleLine(text, "heading", depth)
        else:
            line = _typed_line(text, depth)
        self.lines.append(line)
        self._kind = "paragraph"

    def _end_row(self, tag: str) -> None:
        if cells := tuple(self._cells or ()):
            self._columns = cells if self._kind == "heading" else self._columns
            text = " | ".join(cells)
            self.lines.append(VisibleLine(text, self._kind, cells=cells, columns=self._columns))
        self._cells, self._kind = None, "paragraph"
        self._columns = () if tag == "table" else self._columns
