"""Markdown and HTML, laid out as lines."""

import re
from html import unescape

import pyromark

from simmock.mockserver.english.markup import LineKind, VisibleLine, typed_line
from simmock.mockserver.english.text import normalised, word_set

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
_BLOCKS = word_set("p div br hr pre blockquote section article header footer dl dt dd table")
_HEADINGS = word_set("h1 h2 h3 h4 h5 h6 summary caption")
_UNSEEN = word_set("script style head del s strike")


def rendered_lines(message: str) -> list[VisibleLine]:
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
            self._address = unescape("".join(_ATTRIBUTE.findall(attributes)[:1])).removeprefix(
                "mailto:"
            )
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
            line = typed_line(text, depth)
        self.lines.append(line)
        self._kind = "paragraph"

    def _end_row(self, tag: str) -> None:
        if cells := tuple(self._cells or ()):
            self._columns = cells if self._kind == "heading" else self._columns
            text = " | ".join(cells)
            self.lines.append(VisibleLine(text, self._kind, cells=cells, columns=self._columns))
        self._cells, self._kind = None, "paragraph"
        self._columns = () if tag == "table" else self._columns
