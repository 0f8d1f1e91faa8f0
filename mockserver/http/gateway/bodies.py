"""From the bytes of a request to a body that fits the spec, or to a refusal that explains."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any
from wsgiref.types import WSGIEnvironment

import msgspec
from jsonschema_rs import Draft202012Validator, ValidationError
from jsonschema_rs import ValidationErrorKind as Kind

from ...errors import compressed, suggestion
from ...platforms.base import HttpError
from ...settings import MAX_BODY_BYTES, MB
from ...spec import Json
from ...text.decoding import HALF, MAX_NESTING, is_too_deep
from ...text.printable import shorten

_CODES: dict[type, str] = {Kind.MinItems: "empty", Kind.Minimum: "min_value"}


def parse_json(raw: bytes, environ: WSGIEnvironment) -> object:
    """An absent body counts as `{}`, whatever it is labelled. An oversized one arrives empty."""
    if not raw:
        if int(environ.get("CONTENT_LENGTH") or 0) > MAX_BODY_BYTES:
            raise HttpError(413, f"The body is larger than the limit of {MAX_BODY_BYTES // MB} MB.")
        return {}
    encoding = environ.get("HTTP_CONTENT_ENCODING")
    if encoding and encoding.strip().lower() not in ("", "identity"):
        raise HttpError(415, compressed(encoding))
    label = environ.get("CONTENT_TYPE", "")
    if label != "application/json" and label.split(";")[0].strip().lower() != "application/json":
        sent = f"is labelled {shorten(label)!r}" if label else "has no content type"
        raise HttpError(415, f"The body {sent}. Send it as `Content-Type: application/json`.")
    try:
        body = msgspec.json.decode(raw)
        if raw.count(b"{") + raw.count(b"[") <= MAX_NESTING or not is_too_deep(body):
            return body
    except RecursionError:
        pass
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise _unparsable(raw, error) from None
    raise HttpError(400, f"The body nests deeper than {MAX_NESTING} levels.", code="parse_error")


def _unparsable(raw: bytes, error: Exception) -> HttpError:
    """To the real server a lone surrogate is good JSON and a bad value, so its field is named."""
    if raw.startswith(b"\x1f\x8b"):
        return HttpError(400, compressed("gzip"), code="parse_error")
    with suppress(ValueError, AttributeError, RecursionError):
        for field, value in json.loads(raw.decode()).items():
            if HALF.search(json.dumps(value, ensure_ascii=False)) and not HALF.search(field):
                message = f"`{shorten(field)}` holds a lone surrogate. Send whole characters."
                return HttpError(400, message, field=field)
    return HttpError(400, f"The body is not valid JSON: {error}.", code="parse_error")


class BodyCheck:
    def __init__(self, schema: Json) -> None:
        self._schema = schema
        self._validator = Draft202012Validator(schema)

    def __call__(self, body: object) -> None:
        if self._validator.is_valid(body):
            return
        for stage in self._stages:
            if refusals := list(self._refusals(stage, body)):
                refusals[0].details = {each.field: each.message for each in refusals}
                if "properties" not in self._schema:  # as recorded, where no field is known
                    refusals[0].details[None] = refusals[0].message
                raise refusals[0]

    @cached_property
    def _stages(self) -> list[list[Draft202012Validator]]:
        """An unknown key is reported before bad values, and those all at once."""
        fields, required = self._schema.get("properties", {}), self._schema.get("required", ())
        keys = {
            "properties": dict.fromkeys(fields, True),
            "additionalProperties": self._schema.get("additionalProperties", True),
        }
        each_field = [
            {"properties": {name: field}, "required": [name] if name in required else []}
            for name, field in fields.items()
        ]
        stages = ([keys], each_field, [self._schema])
        return [list(map(Draft202012Validator, stage)) for stage in stages]

    def _refusals(self, stage: list[Draft202012Validator], body: object) -> Iterator[HttpError]:
        for validator in stage:
            try:
                validator.validate(body)
            except ValidationError as error:
                yield self._explained(error)

    def _explained(self, error: ValidationError) -> HttpError:
        schema: Any = self._schema
        for step in error.schema_path[:-1]:
            schema = schema[step]
        path, kind = list(error.instance_path), error.kind
        advice = schema.get("description", "")
        code = "invalid_choice" if "enum" in schema else _CODES.get(type(kind), "invalid")
        if isinstance(kind, Kind.Pattern) and not str(error.instance).strip():
            code = "blank"
        if isinstance(kind, Kind.Required):
            path.append(kind.property)
            code, fault = "required", "is required"
        elif isinstance(kind, Kind.AdditionalProperties):
            path.append(min(kind.unexpected))
            fault = "is not a known field"
            if known := schema.get("properties"):
                advice = suggestion(str(path[-1]), known)
        else:
            fault = f"cannot be {shorten(msgspec.json.encode(error.instance).decode(), 60)}"
            advice = f"Expected: {advice}" if advice else shorten(error.message, 200)
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
        subject = f"`{shorten(place.lstrip('.'))}`" if path else "The body"
        field = str(path[0]) if path else None
        return HttpError(400, f"{subject} {fault}. {advice}".strip(), code=code, field=field)
