"""Making pages: the templates, long lists, and an agent's message as HTML."""

import json
import re
import shlex
from base64 import b64encode
from bisect import bisect_left
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache, lru_cache
from hashlib import sha256
from math import ceil
from pathlib import Path
from secrets import token_hex
from typing import Any

import pyromark
from flask import request, url_for
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from ..datasets.criteria import AnyOf
from ..english.message import Reading
from ..judge.forbidden import lets_slip
from ..judge.phrases import from_label
from ..platforms import SDKS
from ..text.printable import counted, printable, shorten, with_lf, with_numbers
from .site import address_of, fingerprint, site

_HERE = Path(__file__).parent
_STYLE = Markup((_HERE / "style.css").read_text("utf-8"))
_SCRIPT = Markup((_HERE / "script.js").read_text("utf-8"))
_PLACE = ("page", "findings", "refused", "q", "tag", "turn_type", "show")

_LONGEST_READ = 20_000
_HAS_MARKDOWN = re.compile(r"\*\*|`|\|.*\n[ |:]*-{2}|^ {0,3}(?:[-*#]|#+|\d+\.) ", re.MULTILINE)
_WORD = re.compile(r"\w+(?:[.,']\w+)*|\S")
# Control characters, which `printable` leaves none of, stand in for marks and for what would
# start a tag, a link, an image or an entity. So the parser can make none of those.
_MARKED = re.compile("\x01(.*?)\x02", re.DOTALL)
_HIDDEN = str.maketrans({"<": "\x03", "[": "\x04", "&": "\x05", "\n": "  \n"})
_RESTORED = str.maketrans({"\x01": "", "\x02": "", "\x03": "&lt;", "\x04": "[", "\x05": "&amp;"})


def render(template: str, **context: object) -> str:
    return _ENVIRONMENT.get_template(template).render(context)


@cache
def content_policy() -> str:
    """A page may use its own style and script, and nothing else."""
    style, script = (b64encode(sha256(s.encode()).digest()).decode() for s in (_STYLE, _SCRIPT))
    return (
        f"default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; "
        "img-src data:; connect-src 'self'; form-action 'self'; base-uri 'none'"
    )


def place() -> dict[str, object]:
    """The person's page and filters. Links pass them on, so that the way back keeps them."""
    return {name: value for name, value in request.args.items() if value and name in _PLACE}


class Page:
    """The page that holds an item, or else the nearest to what the query's `parameter` asks for."""

    def __init__(
        self, items: list[Any], size: int = 50, parameter: str = "page", holding: object = None
    ) -> None:
        wanted = request.args.get(parameter, 1, type=int)
        if holding in items:
            wanted = items.index(holding) // size + 1
        self.parameter, self.total = parameter, len(items)
        self.last = ceil(self.total / size)
        self.number = max(1, min(wanted, self.last))
        self.skipped = (self.number - 1) * size
        self.items = items[self.skipped :][:size]


def as_json(value: object, matcher: Callable[[Any], object] = dict) -> str:
    """An expected call's arguments or result. `matcher` stands in for a regex or an `any_order`."""
    text = json.dumps(value, default=matcher, ensure_ascii=False)
    return "" if value in (None, {}) else with_numbers(text)


@lru_cache(maxsize=256)  # a live page asks again every second
def as_html(text: str, *forbidden: str) -> tuple[Markup, Markup | None]:
    """As sent, and rendered if it has Markdown. `forbidden` has the subjects of failed checks."""
    text = printable(with_lf(text))
    is_short = len(text) <= _LONGEST_READ
    marked = text
    if forbidden and is_short:
        choices = tuple(choice for label in forbidden for choice in from_label(label))
        marked = _with_marks(text, AnyOf.model_construct(any=choices))
    as_sent = _finished(escape(marked))
    if not (is_short and _HAS_MARKDOWN.search(text)):
        return as_sent, None
    html = pyromark.html(marked.translate(_HIDDEN), options=pyromark.Options.ENABLE_TABLES)
    # A cell's alignment would be an inline style, which the pages' policy forbids.
    return as_sent, _finished(re.sub(r"<(t[hd]|code) [^>]*>", r"<\1>", html))


def _finished(html: str) -> Markup:
    """A mark may run across tags, so each piece of its text gets one."""
    html = _MARKED.sub(lambda m: re.sub(r"(^|>)([^<]+)", r"\1<mark>\2</mark>", m[1]), str(html))
    return Markup(html.translate(_RESTORED))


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


def _shown(value: object) -> object:
    """Spells out control characters. A form's values must come back unchanged, so they use `|e`."""
    if type(value) is not str or value.isprintable():
        return value
    return printable(with_lf(value))


_ENVIRONMENT = Environment(
    loader=FileSystemLoader(_HERE / "templates"),
    autoescape=True,
    auto_reload=False,
    finalize=_shown,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters.update(
    address_of=address_of,
    as_html=as_html,
    as_json=as_json,
    counted=counted,
    fingerprint=fingerprint,
    grouped="{:,}".format,
    moment=lambda at: datetime.fromtimestamp(at, UTC),
    platform_title=lambda name: SDKS[name].title if name in SDKS else name,
    shell_words=lambda words: shlex.join(map(str, words)),
    shorten=shorten,
    with_numbers=with_numbers,
)
_ENVIRONMENT.globals.update(
    content_policy=content_policy,
    place=place,
    random_hex=token_hex,
    request=request,
    script=_SCRIPT,
    site=site,
    style=_STYLE,
    url_for=url_for,
)
