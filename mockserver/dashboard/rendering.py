"""Templates, and the policy that lets a page use its own style and script and nothing else."""

import json
import shlex
from base64 import b64encode
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from importlib.resources import files
from secrets import token_hex

from flask import request, url_for
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..datasets.criteria import ExpectedCall
from ..text.printable import counted, printable, shorten, with_numbers
from .identity import address_of
from .paging import place
from .site import fingerprint
from .transcripts import as_html


def render(template: str, **context: object) -> str:
    return _environment().get_template(template).render(context)


@cache
def content_policy() -> str:
    return (
        f"default-src 'none'; style-src {_hash('style.css')}; script-src {_hash('script.js')}; "
        "img-src data:; connect-src 'self'; form-action 'self'; base-uri 'none'"
    )


@cache
def _environment() -> Environment:
    """Built for the first page, so that a mock which shows none starts no slower."""
    environment = Environment(
        loader=PackageLoader("simmock.mockserver.dashboard"),
        autoescape=True,
        auto_reload=False,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        address_of=address_of,
        arguments_of=lambda call: _written(call, "arguments"),
        as_html=as_html,
        counted=counted,
        fingerprint=fingerprint,
        grouped="{:,}".format,
        moment=lambda at: at if isinstance(at, datetime) else datetime.fromtimestamp(at, UTC),
        result_of=lambda call: _written(call, "result"),
        shell_words=lambda words: shlex.join(map(str, words)),
        shorten=shorten,
        with_numbers=with_numbers,
    )
    environment.globals.update(
        asset=_asset,
        content_policy=content_policy,
        place=place,
        random_hex=token_hex,
        request=request,
        url_for=url_for,
    )
    return environment


def _shown(value: object) -> object:
    """Spells out control characters. A form's values must come back unchanged, so they use `|e`."""
    if type(value) is not str or value.isprintable():
        return value
    return printable(value.replace("\r\n", "\n").replace("\r", "\n"))


def _written(call: ExpectedCall, part: str) -> str:
    value = call.model_dump()[part]
    return "" if value == {} else with_numbers(json.dumps(value, ensure_ascii=False))


@cache
def _asset(name: str) -> Markup:
    return Markup(files("simmock.mockserver.dashboard").joinpath(name).read_text(encoding="utf-8"))


def _hash(name: str) -> str:
    return f"'sha256-{b64encode(sha256(_asset(name).encode()).digest()).decode()}'"
