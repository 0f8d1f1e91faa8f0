"""Answers that differ from the mock's own but stay valid, derived from openapi.yaml's schemas."""

from collections.abc import Callable, Collection
from typing import Any

import jsonschema_rs

from simmock.mockserver.spec import Json, bundled_spec
from simmock.mockserver.state.traffic import STEPS

from .platforms import Variation

_UNKNOWN = {
    "added_later": "text",
    "addedCount": 1.5,
    "added_null": None,
    "added_flag": False,
    "added_object": {"list": [1, {"deep": None}]},
}
_EXTRA = {"name": "customer", "metadata": {"source": "simulator"}, "tool_calls": []}
"""Values for optional fields that the mock leaves out."""


def varied(variations: Collection[Variation], file_url: str, operation: str, body: Json) -> Json:
    def change(value: Json, optional: Json) -> Json:
        if operation not in STEPS:  # too little is known of these to say what is optional
            optional = {}
        if "absent-fields" in variations:
            value = {name: item for name, item in value.items() if name not in optional}
        if "null-fields" in variations:
            value = value | {n: None for n, s in optional.items() if "null" in s.get("type", ())}
        if "extra-fields" in variations:
            value = {name: _EXTRA[name] for name in optional if name in _EXTRA} | value
        if "attachments" in variations and "attachments" in optional:
            value = value | {"attachments": [{"fileName": "receipt.txt", "downloadUrl": file_url}]}
        if "unknown-fields" in variations:
            value = _UNKNOWN | value
        return dict(reversed(value.items())) if "reordered" in variations else value

    declared = bundled_spec().operations[operation]
    answer = declared.responses[str(declared.success_status)]
    return dict(_each_object(body, answer["content"]["application/json"]["schema"], change))


def _each_object(value: Any, schema: Json, change: Callable[[Json, Json], Json]) -> Any:
    """Changes every object that the schema describes. A free-form one is data, and is kept."""
    if isinstance(value, list):
        return [_each_object(item, schema.get("items", {}), change) for item in value]
    parts = _parts(value, schema) if isinstance(value, dict) else []
    fields = {name: each for part in parts for name, each in part.get("properties", {}).items()}
    if not fields:
        return value
    required = {name for part in parts for name in part.get("required", ())}
    value = change(value, {name: each for name, each in fields.items() if name not in required})
    return {name: _each_object(item, fields.get(name, {}), change) for name, item in value.items()}


def _parts(value: Json, schema: Json) -> list[Json]:
    """The schemas that apply to the value, through `allOf` and `anyOf`."""
    fitting = [each for each in schema.get("anyOf", ()) if jsonschema_rs.is_valid(each, value)]
    inner = [*schema.get("allOf", ()), *fitting[:1]]
    return [schema, *(part for each in inner for part in _parts(value, each))]
