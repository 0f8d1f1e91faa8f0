"""Request bodies that Schemathesis generates from openapi.yaml.

A body counts as valid only if no reading of the contract allows a refusal, and as invalid only if
none allows it to be taken. The lenient forms lie between, and are never sent.
"""

import json
import time
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import jsonschema_rs
from hypothesis import HealthCheck, Phase, Verbosity, given, settings
from hypothesis import seed as seeded

from simmock.mockserver.spec import Json, bundled_spec

from .driver import Request, each_refused

SECONDS_OF_EXAMPLES = 30
"""A slow server is given fewer examples, and not minutes of them."""

QUIET = settings(
    database=None,
    deadline=None,
    derandomize=False,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
)

_PLAIN_TEXT = r"^[^\x00]*[A-Za-z0-9][^\x00]*$"
_LARGEST_NUMBER = 10**9

Narrowing = Callable[[Json], None] | None
"""Edits a body's schema, so that the operation's handler takes whatever fits."""


def valid_bodies(good: Request, narrow: Narrowing = None) -> Iterator[Any]:
    return _bodies(good, narrow, valid=True)


def expect_invalid_refused(good: Request, status: int = 0, narrow: Narrowing = None) -> None:
    """Sends it with invalid bodies. The first that is not refused says enough."""
    failures, what = good.api.state.failures, f"A generated, invalid {good.operation} request"
    earlier = len(failures)
    tolerant = jsonschema_rs.Draft202012Validator(_body_schema(good.operation, _widened))
    for body in _bodies(good, narrow, valid=False):
        # The real server takes `[]` for an empty body.
        if body != [] and not tolerant.is_valid(body) and len(failures) == earlier:
            each_refused([with_real_ids(good, body).called(what)], status)


def with_real_ids(good: Request, body: Any) -> Request:
    """The request with this body, but its own ids, unless an id is what makes the body invalid."""
    for name, real in good.fields().items():
        generated = body.get(name) if isinstance(body, dict) else None
        if name in ("datasetId", "turnId") and generated and isinstance(generated, str):
            body = body | {name: real}
    return good.carrying(body)


def _bodies(good: Request, narrow: Narrowing, valid: bool) -> Iterator[Any]:
    target = good.api.target
    bodies = _generate(good.operation, narrow, target.seed, target.examples, valid)
    deadline = time.monotonic() + SECONDS_OF_EXAMPLES
    return (body for body in bodies if time.monotonic() < deadline)


@lru_cache(maxsize=64)
def _generate(operation: str, narrow: Narrowing, seed: int, count: int, valid: bool) -> list[Any]:
    """Smallest first, so that the first to fail is the easiest to read."""
    import schemathesis  # only in the `check` extra, and nothing else needs it

    schema = _body_schema(operation, _narrowed)
    if narrow:
        narrow(schema)
    body = {"required": True, "content": {"application/json": {"schema": schema}}}
    document = {
        "openapi": "3.1.0",
        "info": {"title": operation, "version": "1"},
        "paths": {"/": {"post": {"requestBody": body, "responses": {}}}},
    }
    # Without a config of its own, Schemathesis would adopt any schemathesis.toml nearby.
    loaded: Any = schemathesis.openapi.from_dict(document, config=schemathesis.Config())
    mode = schemathesis.GenerationMode.POSITIVE if valid else schemathesis.GenerationMode.NEGATIVE
    found: set[str] = set()

    @seeded(seed)
    @settings(QUIET, max_examples=count)
    @given(loaded["/"]["POST"].as_strategy(generation_mode=mode))
    def collect(case: Any) -> None:
        try:
            text = json.dumps(case.body, allow_nan=False, ensure_ascii=False)
            text.encode()
        except (TypeError, ValueError):  # it has no body, or one that is not JSON text
            return
        # A database may refuse NUL wherever it stands.
        if not valid or "\\u0000" not in text:
            found.add(text)

    collect()
    return [json.loads(text) for text in sorted(found, key=lambda text: (len(text), text))]


def _body_schema(operation: str, edit: Callable[[Json], Json]) -> Json:
    return _rewritten(bundled_spec().operations[operation].body_schema or {}, edit)


def _rewritten(schema: Json, edit: Callable[[Json], Json]) -> Json:
    copy = dict(edit(schema))
    if "properties" in copy:
        copy["properties"] = {k: _rewritten(v, edit) for k, v in copy["properties"].items()}
    if "items" in copy:
        copy["items"] = _rewritten(copy["items"], edit)
    if "anyOf" in copy:
        copy["anyOf"] = [_rewritten(branch, edit) for branch in copy["anyOf"]]
    return copy


def _narrowed(schema: Json) -> Json:
    if "anyOf" in schema:
        return schema | {"anyOf": [each for each in schema["anyOf"] if "x-lenient" not in each]}
    kinds = schema.get("type", [])
    kinds = [kinds] if isinstance(kinds, str) else kinds
    if "string" in kinds and "enum" not in schema:
        # Languages disagree about which characters are blank, and a named rule sends numbers.
        return schema | {"type": [k for k in kinds if k != "number"], "pattern": _PLAIN_TEXT}
    if "number" in kinds:
        return schema | {"minimum": -_LARGEST_NUMBER, "maximum": _LARGEST_NUMBER}
    return schema | {"maxItems": 3} if "array" in kinds else schema


def _widened(schema: Json) -> Json:
    """A server that is lenient about a type may take any value of it."""
    is_described = "properties" in schema or "additionalProperties" in schema
    if "object" in schema.get("type", ()) and not is_described:
        return {}  # it is the caller's own data, and no refusal of any is on record
    if "x-lenient" not in schema:
        return schema
    return {"type": "number" if schema["type"] == "integer" else schema["type"]}
