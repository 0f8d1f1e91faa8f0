"""pydantic's errors, in plain words and at the places where the user wrote them."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from simmock.mockserver.datasets.base import part_under
from simmock.mockserver.datasets.criteria import AnyOf
from simmock.mockserver.datasets.document import Keys, quote
from simmock.mockserver.datasets.model import SHORT_FORMS, Dataset, Line, Scenario
from simmock.mockserver.datasets.spellings import SCENARIO_SPELLINGS, unknown_key
from simmock.mockserver.errors import suggestion

_KINDS = {
    "text": ("string_type",),
    "a whole number": ("int_type", "int_parsing", "int_parsing_size", "int_from_float"),
    "a number": ("float_type", "float_parsing", "finite_number"),
    "true or false": ("bool_type", "bool_parsing"),
    "a list": ("tuple_type", "list_type", "set_type", "frozen_set_type"),
    "a mapping": ("dict_type", "model_type", "model_attributes_type"),
}
_EXPECTED = {error: kind for kind, errors in _KINDS.items() for error in errors}
_BOUNDS = {
    "greater_than_equal": "must be at least {ge}, not {given}",
    "greater_than": "must be more than {gt}, not {given}",
    "less_than_equal": "must be at most {le}, not {given}",
    "less_than": "must be less than {lt}, not {given}",
    "too_short": "needs at least {min_length}",
    "too_long": "takes at most {max_length}",
    "string_too_short": "must not be blank",
}
_ADVICE: dict[tuple[str, type], str] = {
    ("a list", str): " Put '- ' before each item, or [ ] around them.",
    ("a list", dict): " Put '- ' before each item.",
    ("a mapping", str): " Write it as {name: value}.",
    ("text", dict): " Quote text that holds ': ' or starts with {.",
    ("text", list): " Give one value, or quote text that starts with [.",
}
_MOST_EXPLAINED = 2000


def explain(
    error: ValidationError, model: type[BaseModel], data: Any
) -> Iterator[tuple[Keys, str]]:
    details = error.errors(include_url=False)[:_MOST_EXPLAINED]
    placed = [(_written_keys(detail["loc"], data), detail) for detail in details]
    # Each side of a union complains. The side whose type fits has the complaint that matters.
    inside = {keys[:length] for keys, _ in placed for length in range(len(keys))}
    fitting = inside | {keys for keys, detail in placed if detail["type"] not in _EXPECTED}
    unknown_keys: dict[Keys, list[str]] = {}
    for location in (detail["loc"] for detail in details if detail["type"] == "extra_forbidden"):
        unknown_keys.setdefault(location[:-1], []).append(str(location[-1]).lower())
    wrong_types: dict[Keys, list[ErrorDetails]] = {}
    for keys, detail in placed:
        if detail["type"] in _EXPECTED:
            if keys not in fitting:
                wrong_types.setdefault(keys, []).append(detail)
        elif not _is_misspelt(detail, unknown_keys):
            for message in _message(detail, model).split("\n"):
                yield (*keys, *_blamed_key(detail, message)), message
    for keys, sides in wrong_types.items():
        yield keys, wrong_type(" or ".join(map(_expected, sides)), sides[0]["input"])


def _expected(detail: ErrorDetails) -> str:
    part = detail.get("ctx", {}).get("class_name")
    has_short_form = any(model and model.__name__ == part for model in SHORT_FORMS)
    return "text or a mapping" if has_short_form else _EXPECTED[detail["type"]]


def wrong_type(expected: str, given: Any) -> str:
    if given is None:
        return f"has no value. It must be {expected}."
    return f"must be {expected}, not {_show(given)}.{_ADVICE.get((expected, type(given)), '')}"


def _show(value: Any) -> str:
    if isinstance(value, dict | list):
        return "a mapping" if isinstance(value, dict) else "a list"
    return quote(value) if isinstance(value, str) else str(value)


def _written_keys(location: Keys, data: Any) -> Keys:
    """Leave out the steps that only pydantic took: into a short form, or a side of a union."""
    keys = []
    for key in location:
        in_list = isinstance(data, list) and isinstance(key, int) and key < len(data)
        if in_list or (isinstance(data, dict) and key in data):
            keys.append(key)
            data = data[key]
    return tuple(keys)


def _blamed_key(detail: ErrorDetails, message: str) -> Keys:
    """A check on a whole mapping names the key at fault first, which leads to the key's line."""
    named = re.search(r"'([^']*)'", message)
    if detail["type"] == "value_error" and isinstance(detail["input"], dict) and named:
        return (named[1],) if named[1] in detail["input"] else ()
    return ()


def _is_misspelt(detail: ErrorDetails, unknown_keys: dict[Keys, list[str]]) -> bool:
    """A key that is missing because it is misspelt is one mistake, not two."""
    if detail["type"] != "missing":
        return False
    return bool(get_close_matches(str(detail["loc"][-1]), unknown_keys.get(detail["loc"][:-1], [])))


def _message(detail: ErrorDetails, model: type[BaseModel]) -> str:
    kind, given, context = detail["type"], detail["input"], detail.get("ctx", {})
    if kind == "extra_forbidden":
        return _unknown_key(detail, model)
    if kind == "missing":
        return f"{detail['loc'][-1]!r} is missing"
    if kind in ("literal_error", "enum"):
        choices = re.findall(r"'([^']*)'", context["expected"])
        if isinstance(given, str) and len(choices) > 2:
            return f"cannot be {quote(given)}. {suggestion(given, choices)}"
        return wrong_type(context["expected"], given)
    if kind in _BOUNDS:
        return _BOUNDS[kind].format(given=_show(given), **context)
    return str(context.get("error", detail["msg"]))


def _unknown_key(detail: ErrorDetails, model: type[BaseModel]) -> str:
    *path, key = map(str, detail["loc"])
    for step in path:
        if step in model.model_fields:
            model = part_under(model, step) or model
        elif step == AnyOf.__name__:
            model = AnyOf
    known = list(model.model_fields)
    is_near = bool(get_close_matches(key[:200], known))
    if model is Scenario and not is_near:
        known += SCENARIO_SPELLINGS
    if model is Scenario and key in Dataset.model_fields:
        return f"unknown key {quote(key)}. It belongs to the dataset, not to a scenario."
    if model is Dataset and key in Scenario.model_fields:
        return f"unknown key {quote(key)}. It belongs to a scenario, under 'scenarios'."
    if issubclass(model, Line) and not is_near:
        return f"{unknown_key(key, known)} If it is part of what the user says, quote the text."
    return unknown_key(key, known)
