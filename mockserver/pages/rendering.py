"""Templates, and the policy that lets a page use its own style and script and nothing else."""

import json
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from secrets import token_hex

from flask import request, url_for
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from simmock.mockserver.datasets.criteria import ExpectedCall
from simmock.mockserver.pages.paging import place
from simmock.mockserver.pages.site import fingerprint
from simmock.mockserver.pages.transcripts import rendered_markdown
from simmock.mockserver.printable import counted, printable, shorten


def render(template: str, **context: object) -> str:
    return _environment().get_template(template).render(context)


@cache
def content_policy() -> str:
    return (
        f"default-src 'none'; style-src {_hash('style.css')}; script-src {_hash('script.js')}; "
        "img-src data:; form-action 'self'; base-uri 'none'"
    )


@cache
def _environment() -> Environment:
    """Built for the first page, so that a mock which shows none starts no slower."""
    environment = Environment(
        loader=PackageLoader("simmock.mockserver.pages"),
        autoescape=True,
        auto_reload=False,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        arguments_of=arguments_of,
        counted=counted,
        fingerprint=fingerprint,
        grouped="{:,}".format,
        markdown=rendered_markdown,
        result_of=result_of,
        shorten=shorten,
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


def arguments_of(call: ExpectedCall) -> str:
    return json.dumps(call.model_dump()["arguments"], ensure_ascii=False) if call.arguments else ""


def result_of(call: ExpectedCall) -> str:
    return json.dumps(call.model_dump()["result"], ensure_ascii=False)


@cache
def _asset(name: str) -> Markup:
    return Markup(files("simmock.mockserver.pages").joinpath(name).read_text(encoding="utf-8"))


def _hash(name: str) -> str:
    return f"'sha256-{b64encode(sha256(_asset(name).encode()).digest()).decode()}'"
