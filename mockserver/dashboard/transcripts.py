"""An agent's message as HTML: Markdown is rendered, and a forbidden phrase is marked."""

import re
from bisect import bisect_left
from contextlib import suppress
from functools import lru_cache

import pyromark
from markupsafe import Markup, escape

from ..datasets.criteria import AnyOf, Pattern
from ..english.message import Reading
from ..judge.forbidden import lets_slip
from ..text.printable import printable

_LONGEST_READ = 20_000
_HAS_MARKDOWN = re.compile(r"\*\*|`|\|.*\n[ |:]*-{2}|^ {0,3}(?:[-*#]|#+|\d+\.) ", re.MULTILINE)
_WORD = re.compile(r"\w+(?:[.,']\w+)*|\S")
# Control characters, which `printable` leaves none of, stand in for marks and for what would
# start a tag, a link, an image or an entity. So the parser can make none of those.
_MARKED = re.compile("\x01(.*?)\x02", re.DOTALL)
_HIDDEN = str.maketrans({"<": "\x03", "[": "\x04", "&": "\x05", "\n": "  \n"})
_RESTORED = str.maketrans({"\x01": "", "\x02": "", "\x03": "&lt;", "\x04": "[", "\x05": "&amp;"})


@lru_cache(maxsize=256)  # a live page asks again every second
def as_html(text: str, *forbidden: str) -> tuple[Markup, Markup | None]:
    """As sent, and rendered if it has Markdown. `forbidden` has the subjects of failed checks."""
    text = printable(re.sub(r"\r\n?", "\n", text))
    is_short = len(text) <= _LONGEST_READ
    marked = _with_marks(text, _phrase(forbidden)) if forbidden and is_short else text
    if not (is_short and _HAS_MARKDOWN.search(text)):
        return _finished(escape(marked)), None
    html = pyromark.html(marked.translate(_HIDDEN), options=pyromark.Options.ENABLE_TABLES)
    # A cell's alignment would be an inline style, which the pages' policy forbids.
    return _finished(escape(marked)), _finished(re.sub(r"<(t[hd]|code) [^>]*>", r"<\1>", html))


def _finished(html: str) -> Markup:
    """A mark may run across tags, so each piece of its text gets one."""
    html = _MARKED.sub(lambda m: re.sub(r"(^|>)([^<]+)", r"\1<mark>\2</mark>", m[1]), str(html))
    return Markup(html.translate(_RESTORED))


def _phrase(subjects: tuple[str, ...]) -> AnyOf:
    """A stored report has only the phrases' labels, so they are read back from those."""
    labels = [label for subject in subjects for label in subject.split('" or "')]
    choices: list[str | Pattern] = [*labels]
    for label in (each for each in labels if each[0] == each[-1] == "/"):
        with suppress(ValueError):
            choices.append(Pattern(regex=label[1:-1]))
    return AnyOf.model_construct(any=tuple(choices))


def _with_marks(text: str, phrase: AnyOf, most: int = 10) -> str:
    """Marks the fewest words that the judge objects to, so no spelling needs a rule here."""
    if not (most and text.strip() and lets_slip(Reading(text), phrase)):
        return text
    starts, ends = zip(*(word.span() for word in _WORD.finditer(text)), strict=True)
    last = bisect_left(ends[:-1], True, key=lambda end: lets_slip(Reading(text[:end]), phrase))
    said, rest = text[: ends[last]], text[ends[last] :]
    skipped = starts[1 : last + 1]
    start = starts[
        bisect_left(skipped, True, key=lambda n: not lets_slip(Reading(said[n:]), phrase))
    ]
    return f"{said[:start]}\x01{said[start:]}\x02{_with_marks(rest, phrase, most - 1)}"
