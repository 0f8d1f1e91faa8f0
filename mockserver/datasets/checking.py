"""From a document to a dataset, finding every mistake on the way and putting it in plain words."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ..errors import suggestion
from .base import Part, parts_under
from .criteria import AnyOf
from .document import Document, GiveUp, Keys, flatten, plain_copy, quote
from .evaluator import SOURCES, TABLES
from .limits import MAX_LINES, MAX_SCENARIOS
from .model import Dataset, Scenario, Surroundings
from .spellings import SCENARIO_SPELLINGS, Respelt, respell_dataset, respell_scenario, unknown_key

P = TypeVar("P", bound=Part)

_EXPECTED = {
    "string": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "tuple": "a list",
    "dict": "a mapping",
    "model": "a mapping",
}
"""By the first word of pydantic's name for an error."""
_SHAPES: dict[type, str] = {dict: "a mapping", list: "a list"}
_ADVICE: dict[tuple[str, type], str] = {
    ("a list", str): " Put '- ' before each item, or [ ] around them.",
    ("a list", dict): " Put '- ' before each item.",
    ("a mapping", str): " Write it as {name: value}.",
    ("text", dict): " Quote text that holds ': ' or starts with {.",
    ("text", list): " Give one value, or quote text that starts with [.",
}


def check_dataset(document: Document, folder: Path | None, list_name: str | None) -> Dataset:
    """The dataset, which is whole only if the document has no problems afterwards.

    A bare list of scenarios, as the vendors export them, is a dataset named `list_name`.
    """
    data = plain_copy(document)
    is_bare = isinstance(data, list) and list_name is not None
    if is_bare:
        data = {"name": list_name, "scenarios": data}
    if not isinstance(data, dict):
        raise document.give_up(_wrong_type("a mapping with 'name' and 'scenarios'", data))
    header, items = respell_dataset(data, document), []
    if isinstance(header.fields.get("scenarios"), list):
        items, header.fields["scenarios"] = header.fields["scenarios"], []
    dataset = _validate(Dataset, header, None)
    keys = () if is_bare else header.place(("scenarios",))
    if len(items) > MAX_SCENARIOS:
        message = f"holds more than {MAX_SCENARIOS:,} scenarios. Split the dataset."
        raise document.give_up(message, keys=keys)
    long = dataset.long_conversations if dataset else "long_conversations" in data
    drafts = [_draft(item, (*keys, index), document) for index, item in enumerate(items)]
    _give_names(drafts, document)
    checked = (_check_draft(draft, folder, long) for draft in drafts if draft)
    scenarios = tuple(filter(None, checked))
    if dataset is None:
        raise GiveUp
    if scenarios and len(scenarios) == len(items):  # a broken one may hold what seems missing
        _check_variables(dataset, scenarios, document)
    return dataset.model_copy(update={"scenarios": scenarios})


def check_scenario(document: Document, default_name: str, long: bool) -> Scenario:
    if draft := _draft(plain_copy(document), (), document):
        if draft.fields.get("name") is None:
            draft.fields["name"] = default_name
        if scenario := _check_draft(draft, None, long):
            return scenario
    raise GiveUp


def _check_variables(dataset: Dataset, scenarios: tuple[Scenario, ...], document: Document) -> None:
    """An evaluator that is fed a misspelt entry, such as `facts.fe`, would judge nothing."""
    for index, choice in enumerate(dataset.evaluators or ()):
        for source in sorted(set(choice.variables.values()).difference(SOURCES)):
            tables = ((name, getattr(each, name)) for each in scenarios for name in TABLES)
            held = {f"{n}.{key}" for n, table in tables if isinstance(table, dict) for key in table}
            if source not in held:
                advice = suggestion(source, [*sorted(held), *TABLES])
                keys = ("evaluators", index, "variables")
                document.report(keys, f"no scenario has {source!r}. {advice}")


def _draft(item: object, keys: Keys, document: Document) -> Respelt | None:
    if isinstance(item, dict):
        return respell_scenario(item, keys, document)
    document.report(keys, _wrong_type("a mapping with a 'goal'", item))
    return None


def _give_names(drafts: list[Respelt | None], document: Document) -> None:
    named: dict[str, Respelt] = {}
    for draft in filter(None, drafts):
        name = draft.fields.get("name")
        if isinstance(name, str) and (first := named.setdefault(name, draft)) is not draft:
            line = document.line_of(first.place(("name",)))
            other = f"the scenario on line {line}" if line else "an earlier scenario"
            draft.report(("name",), f"{quote(name)} already names {other}")
    for number, unnamed in enumerate(drafts, 1):
        if unnamed and unnamed.fields.get("name") is None:
            name = f"scenario-{number}"
            while name in named:
                name += "-unnamed"
            unnamed.fields["name"] = name


def _check_draft(draft: Respelt, folder: Path | None, long: bool) -> Scenario | None:
    fields, document, user_data = draft.fields, draft.document, {}
    if isinstance(facts := fields.get("facts"), dict):
        fields["facts"] = flatten(facts, draft.place(("facts",)), document)
    if isinstance(written := fields.get("user_data"), dict):
        flat = flatten(written, draft.place(("user_data",)), document)
        fields["user_data"] = user_data = {k: v for k, v in flat.items() if v is not None}
    elif isinstance(written, list):  # each side of the union would complain
        draft.report(("user_data",), _wrong_type("a mapping or text", fields.pop("user_data")))
    for key in ("script", "rules"):
        if isinstance(lines := fields.get(key), list) and len(lines) > MAX_LINES:
            raise document.give_up(f"has more than {MAX_LINES:,} lines", keys=draft.place((key,)))
    match fields.get("script"):
        case [{"end": str()}, *_]:
            message = "the opening line cannot end the conversation: the agent would get no turn"
            draft.report(("script", 0, "end"), message)
    return _validate(Scenario, draft, Surroundings(folder, long, user_data))


def _validate(model: type[P], draft: Respelt, around: Surroundings | None) -> P | None:
    try:
        return model.model_validate(draft.fields, context=around)
    except ValidationError as error:
        for detail in error.errors(include_url=False):
            keys = tuple(_written_keys(detail["loc"], draft.fields))
            for message in _message(detail, model).splitlines():
                draft.report(keys, message)
        return None


def _written_keys(location: Keys, data: Any) -> Iterator[str | int]:
    """Leave out the steps that only pydantic took: into a short form, or a side of a union."""
    for key in location:
        in_list = isinstance(data, list) and isinstance(key, int) and key < len(data)
        if in_list or (isinstance(data, dict) and key in data):
            yield key
            data = data[key]


def _message(detail: ErrorDetails, model: type[Part]) -> str:
    kind, given, context = detail["type"], detail["input"], detail.get("ctx", {})
    key = str(detail["loc"][-1])
    match kind:
        case "extra_forbidden":
            return _unknown_key(key, _part_at(detail["loc"][:-1], model))
        case "missing":
            # A key that is misspelt, or text that YAML split at a colon, is one mistake, not two.
            part = _part_at(detail["loc"][:-1], model)
            unknown = [each.lower() for each in given if each not in part.model_fields]
            is_split = key == part.short_form and len(unknown) == len(given) == 1
            return "" if is_split or get_close_matches(key, unknown) else f"{key!r} is missing"
        case "literal_error":
            choices = re.findall(r"'([^']*)'", context["expected"])
            if isinstance(given, str) and len(choices) > 2:
                return f"cannot be {quote(given)}. {suggestion(given, choices)}"
            return _wrong_type(context["expected"], given)
        case "greater_than_equal":
            return _wrong_type(f"at least {context['ge']}", given)
        case "less_than_equal":
            return _wrong_type(f"at most {context['le']}", given)
        case "model_type" if _part_at(detail["loc"], model).short_form:
            return _wrong_type("text or a mapping", given)
    if expected := _EXPECTED.get(kind.partition("_")[0]):
        return _wrong_type(expected, given)
    return str(context.get("error", detail["msg"]))


def _part_at(location: Keys, part: type[Part]) -> type[Part]:
    for step in location:
        if step in part.model_fields:
            part = next(iter(parts_under(part, step)), part)
        elif step == AnyOf.__name__:
            part = AnyOf
    return part


def _wrong_type(expected: str, given: object) -> str:
    if given is None:
        return f"has no value. It must be {expected}."
    shown = _SHAPES.get(type(given)) or quote(str(given))
    return f"must be {expected}, not {shown}.{_ADVICE.get((expected, type(given)), '')}"


def _unknown_key(key: str, part: type[Part]) -> str:
    known = list(part.model_fields)
    if part is Scenario and key in Dataset.model_fields:
        return f"unknown key {quote(key)}. It belongs to the dataset, not to a scenario."
    if part is Dataset and key in Scenario.model_fields:
        return f"unknown key {quote(key)}. It belongs to a scenario, under 'scenarios'."
    if get_close_matches(key[:200], known):
        return unknown_key(key, known)
    if part.short_form in ("say", "sentence"):
        return f"{unknown_key(key, known)} If it is part of what is said, quote the text."
    return unknown_key(key, [*known, *SCENARIO_SPELLINGS] if part is Scenario else known)
