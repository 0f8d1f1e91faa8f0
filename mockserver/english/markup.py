"""What a reader sees of a message: its lines, without Markdown, HTML or the model's reasoning."""

import json
import re
from collections.abc import Iterable, Iterator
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
_JSON_START = re.compile(r'\s*+(?:```\w*+\s*+)?(?:\[\s*+)?[{"]')
_ESCAPES = re.compile(r'(?:\\(?:u[0-9a-fA-F]{4}|["\\/nrt]))++')
_MARKUP = re.compile(r"[*`<&|~\\\[]|_(?<!\w_)|\n[^A-Za-z\n]|\A[^A-Za-z]")
# Lists as people type them, which Markdown does not take for lists.
_TYPED_MARK = re.compile(r"(?:[•◦▪‣·–—]|\d{1,2}[.)]|\(?[a-hA-H]\)) +(?=\S)")
# A long line that was wrapped goes on in lower case or with a figure, and with no label or list.
_WRAP = re.compile(
    r"""(?<=[^\n]{20}[\w,%]) (?!(?<=\d)\s+\d) \ ?\r?\n\ *+
    (?=[a-z\d$€£]) (?![\w\ ]{1,30}[:=](?!\d|//) | \w\w?[.)]\ )""",
    re.VERBOSE,
)
_TICKED_BOX = re.compile(r"^\[[xX]\] ")
# Markdown takes indented HTML for code, and "2024." for a list.
_INDENTED_TAG = re.compile(r"\n[ \t]++<")
_LONE_NUMBER = re.compile(r"^(\d{3,9}|\d\d?(?=\.$))\.", re.MULTILINE)
_SHALLOW_BULLET = re.compile(r"^\d+\. .*\n  [-*+] ", re.MULTILINE)
# A tag or comment that is never closed is text. Python's own parser is quadratic on those.
_TAG = re.compile(
    r"""<(/?)([a-zA-Z][^\s/<>]*+)((?:="[^"<]*+"|[^<>])*+)>
    | <!--(?:(?!<!--).)*?--> | <![a-zA-Z][^<>]*+>""",
    re.DOTALL | re.VERBOSE,
)
_BOLD_LINE = re.compile(
    r"<(?:(?<=^<)|(?<=<p><)|(?<=<br><)|(?<=<div><))(?:strong|b)>"
    r"((?:[^<\n]|</?(?:em|i|code)>)++)(?<![.?!])</(?:strong|b)>(?=$|</p>|</div>|</li>|<br)",
    re.MULTILINE,
)
_LINK = re.compile(r"<a\b([^<>]*+)>((?:(?!</?a\b).)*+)</a>", re.IGNORECASE | re.DOTALL)
_ADDRESS = re.compile(r"""\bhref=["']?(?:mailto:)?([^\s"']*)""")
_EXTENSIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
_KINDS: dict[str, LineKind] = {"li": "item", "td": "row", "th": "heading"}
_KINDS |= dict.fromkeys(word_list("html.headings"), "heading")
_BLOCKS = word_list("html.blocks", "html.headings")
_UNSEEN = word_list("html.unseen")


class VisibleLine(NamedTuple):
    text: str
    """Without its bullet or number. A row's cells are joined by " | "."""
    kind: LineKind = "paragraph"
    """The row at the head of a table is a heading, and so is a line that is all in bold."""
    depth: int = 0
    """How many lists it is inside, with a table's body counted as one."""


def visible_lines(message: str) -> list[VisibleLine]:
    """The lines that are not blank. A link reads "label (address)", and struck-out text is gone."""
    message = without_reasoning(message)
    message = normalised(without_escapes(message) if _JSON_START.match(message) else message)
    if not _MARKUP.search(message):
        return list(_lines(_unwrapped(message).splitlines(), "paragraph", 0))
    message = _LONE_NUMBER.sub(r"\1\\.", _INDENTED_TAG.sub("\n<", message))
    if _SHALLOW_BULLET.search(message):
        message = re.sub(r"\n  (?=[-*+] )", "\n    ", message)
    html = _LINK.sub(_with_address, pyromark.html(message, options=_EXTENSIONS))
    return _laid_out(_BOLD_LINE.sub(r"<h4>\1</h4>", html) + "</table>")


def without_reasoning(message: str) -> str:
    return _REASONING_END.split(_REASONING.sub("\n", message))[-1] if "<" in message else message


def without_escapes(text: str) -> str:
    """JSON writes a line break, and often a curly apostrophe, with a backslash."""
    return _ESCAPES.sub(lambda run: str(json.loads(f'"{run[0]}"')), text)


def _with_address(link: re.Match[str]) -> str:
    address, label = "".join(_ADDRESS.findall(link[1])[:1]), link[2]
    return label if address in label else f"{label} ({address})"


def _laid_out(html: str) -> list[VisibleLine]:
    lines: list[VisibleLine] = []
    pieces: list[str] = []
    kind: LineKind = "paragraph"
    at = depth = unseen = 0
    is_in_row = False
    for tag in _TAG.finditer(html):
        if not unseen and at < tag.start():
            pieces.append(unescape(html[at : tag.start()]))
        at, name, opens = tag.end(), (tag[2] or "").lower(), not tag[1]
        if name in _BLOCKS and is_in_row and name not in ("tr", "table"):
            pieces.append(" ")
        elif name in _BLOCKS:
            text, pieces = "".join(pieces).strip(), []
            if text:
                texts = [text.removeprefix("|")] if is_in_row else _unwrapped(text).split("\n")
                lines += _lines(map(_shown, texts), kind, depth)
            kind = "paragraph" if text or not opens else kind
            is_in_row = name == "tr" and opens
        elif name in ("td", "th") and opens:
            pieces.append(" | ")
        step = 1 if opens else -1
        if name in ("ul", "ol"):
            depth = max(depth + step, 0)
        elif name in _UNSEEN:
            unseen = max(unseen + step, 0)
        elif opens and kind != "item":
            kind = _KINDS.get(name, kind)
    return lines


def _unwrapped(text: str) -> str:
    """From a writer who uses no capitals, a new line may as well be a new sentence."""
    return text if text[:1].islower() else _WRAP.sub(" ", text)


def _shown(text: str) -> str:
    # Markdown leaves the stars in "**Total:**$50", and everywhere inside a block of HTML.
    return normalised(text if "***" in text else text.replace("**", ""))


def _lines(texts: Iterable[str], kind: LineKind, depth: int) -> Iterator[VisibleLine]:
    """The first has the kind. Any other is a paragraph, or an item if it has a typed bullet."""
    for text in filter(None, [" ".join(each.split()) for each in texts]):
        if kind == "paragraph" and (mark := _TYPED_MARK.match(text)):
            yield VisibleLine(text[mark.end() :], "item", depth + 1)
        else:
            text = _TICKED_BOX.sub("☑ ", text)  # or its "x" would be read as a word
            yield VisibleLine(text, kind, depth or int(kind in ("item", "row")))
        kind = "paragraph"
