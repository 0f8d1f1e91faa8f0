"""Answers that differ from the mock's own but stay valid, derived from openapi.yaml's schemas."""

from collections.abc import Callable
from typing import Any

import jsonschema_rs

from simmock.contracts.client.platforms import Variation
from simmock.mockserver.spec import Json, bundled_spec
from simmock.mockserver.state.traffic import STEPS

_UNKNOWN = {
    "added_later": "text",
    "addedCount": 1.5,
    "added_null": None,
    "added_flag": False,
    "added_object": {"list": [1, {"deep": None}]},
}
_EXTRA = {"name": "customer", "metadata": {"source": "simulator"}, "tool_calls": []}
"""Values for optional fields that the mock leaves out."""


class Varied:
    """A `Mock.rewrite`."""

    def __init__(self, variations: tuple[Variation, ...], file_url: str) -> None:
        self._variations = variations
        self._attachment = {"fileName": "receipt.txt", "downloadUrl": file_url}

    def __call__(self, operation: str, body: Json) -> Json:
        declared = bundled_spec().operations[operation]
        answer = declared.responses[str(declared.success_status)]
        schema = answer["content"]["application/json"]["schema"]
        # Too little is known of the other operations' answers to say which fields are optional.
        wanted = self._variations if operation in STEPS else ()
        steps: dict[Variation, Callable[[Json, Json], Json]] = {
            "absent-fields": _without_optional,
            "null-fields": _with_nulls,
            "extra-fields": _with_extra,
            "attachments": self._with_attachment,
        }
        for name, step in steps.items():
            if name in wanted:
                body = _each_object(body, schema, step)
        if "unknown-fields" in self._variations:
            body = _each_object(body, schema, lambda value, shape: _UNKNOWN | value)
        if "reordered" in self._variations:
            body = _each_object(body, schema, lambda value, shape: dict(reversed(value.items())))
        return body

    def _with_attachment(self, value: Json, shape: Json) -> Json:
        takes_one = "attachments" in shape["properties"]
        return value | {"attachments": [self._attachment]} if takes_one else value


def _without_optional(value: Json, shape: Json) -> Json:
    return {name: item for name, item in value.items() if name not in _optional(shape)}


def _with_nulls(value: Json, shape: Json) -> Json:
    nullable = [name for name, each in _optional(shape).items() if "null" in each.get("type", ())]
    return value | dict.fromkeys(nullable)


def _with_extra(value: Json, shape: Json) -> Json:
    return {name: _EXTRA[name] for name in _optional(shape) if name in _EXTRA} | value


def _optional(shape: Json) -> Json:
    return {name: s for name, s in shape["properties"].items() if name not in shape["required"]}


def _each_object(value: Any, schema: Json, change: Callable[[Json, Json], Json]) -> Any:
    """Changes every object that the schema describes. A free-form one is data, and is kept."""
    if isinstance(value, list):
        return [_each_object(item, schema.get("items", {}), change) for item in value]
    if not isinstance(value, dict) or not (shape := _shape(value, schema))["properties"]:
        return value
    fields = shape["properties"]
    inner = {name: _each_object(item, fields.get(name, {}), change) for name, item in value.items()}
    return change(inner, shape)


def _shape(value: Json, schema: Json) -> Json:
    """The `properties` and `required` that apply to the value, through `allOf` and `anyOf`."""
    shape = {"properties": schema.get("properties", {}), "required": schema.get("required", [])}
    fitting = [each for each in schema.get("anyOf", ()) if jsonschema_rs.is_valid(each, value)]
    for part in [*schema.get("allOf", ()), *fitting[:1]]:
        more = _shape(value, part)
        shape["properties"] = shape["properties"] | more["properties"]
        shape["required"] = shape["required"] + more["required"]
    return shape
