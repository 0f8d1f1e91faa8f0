"""From a document to a dataset, finding every mistake on the way and putting it in plain words."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ..errors import suggestion
from .base import MAX_SCENARIOS, Part, is_near, parts_at
from .criteria import SOURCES, TABLES
from .document import BadText, Document, GiveUp, Keys, dotted, flatten, plain_copy, quote
from .model import Dataset, Scenario, Surroundings
from .spellings import Respelt, known_keys, respell_dataset, respell_scenario, unknown_key

P = TypeVar("P", bound=Part)

_EXPECTED = {
    "string": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "tuple": "a list",
    "dict": "a mapping",
    "model": "a mapping",
    "union": "text or a regex",
    "literal": "{expected}",
    "greater": "at least {ge}",
    "less": "at most {le}",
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
        message = _wrong_type("a mapping with 'name' and 'scenarios'", data)
        raise BadText(message, document.line_of(()))
    header, items = respell_dataset(data, document), []
    if isinstance(header.fields.get("scenarios"), list):
        items, header.fields["scenarios"] = header.fields["scenarios"], []
    dataset = _validate(Dataset, header, None)
    keys = () if is_bare else header.place(("scenarios",))
    if len(items) > MAX_SCENARIOS:
        raise BadText(f"holds more than {MAX_SCENARIOS:,} scenarios. Split the dataset.")
    long = dataset.long_conversations if dataset else "long_conversations" in data
    drafts = [each for n, item in enumerate(items) if (each := _draft(item, (*keys, n), document))]
    _give_names(drafts)
    checked = (_check_draft(draft, folder, long) for draft in drafts)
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


def _give_names(drafts: list[Respelt]) -> None:
    """Each must have one of its own."""
    named: dict[str, Respelt] = {}
    for draft in drafts:
        name = draft.fields.get("name")
        if isinstance(name, str) and (first := named.setdefault(name, draft)) is not draft:
            line = first.document.line_of(first.place(("name",)))
            other = f"the scenario on line {line}" if line else "an earlier scenario"
            draft.report(("name",), f"{quote(name)} already names {other}")
    for number, draft in enumerate(drafts, 1):
        if draft.fields.get("name") is None:
            draft.fields["name"] = f"scenario-{number}"
            while draft.fields["name"] in named:
                draft.fields["name"] += "-unnamed"


def _check_draft(draft: Respelt, folder: Path | None, long: bool) -> Scenario | None:
    fields, document, user_data = draft.fields, draft.document, {}
    if isinstance(facts := fields.get("facts"), dict):
        fields["facts"] = flatten(facts, draft.place(("facts",)), document)
    if isinstance(written := fields.get("user_data"), dict):
        flat = flatten(written, draft.place(("user_data",)), document)
        fields["user_data"] = user_data = {k: v for k, v in flat.items() if v is not None}
    elif isinstance(written, list):  # each side of the union would complain
        draft.report(("user_data",), _wrong_type("a mapping or text", fields.pop("user_data")))
    match fields.get("script"):
        case [{"end": str()}, *_]:
            message = "the opening line cannot end the conversation: the agent would get no turn"
            draft.report(("script", 0, "end"), message)
    scenario = _validate(Scenario, draft, Surroundings(folder, long, user_data))
    if scenario and draft.misplaced:
        scenario._misplaced = tuple(dict.fromkeys(map(dotted, draft.misplaced)))
        scenario._holders = {key: draft.untouched[key] for key, *_ in draft.misplaced}
    return scenario


def _validate(model: type[P], draft: Respelt, around: Surroundings | None) -> P | None:
    try:
        return model.model_validate(draft.fields, context=around)
    except ValidationError as error:
        details = error.errors(include_url=False)
    placed = [(tuple(_written_keys(each["loc"], draft.fields)), each) for each in details]
    worded = [(keys, _message(detail, model, keys)) for keys, detail in placed]
    # A mistake that follows from another gets no words. But one must, or the part would be lost.
    if not any(message for _, message in worded):
        worded = [(keys, detail["msg"]) for keys, detail in placed]
    for keys, message in worded:
        for line in message.splitlines():
            draft.report(keys, line)
    return None


def _written_keys(location: Keys, data: Any) -> Iterator[str | int]:
    """Leave out the steps that only pydantic took: into a short form, or a side of a union."""
    for key in location:
        in_list = isinstance(data, list) and isinstance(key, int) and key < len(data)
        if in_list or (isinstance(data, dict) and key in data):
            yield key
            data = data[key]


def _message(detail: ErrorDetails, model: type[Part], keys: Keys) -> str:
    kind, given, context = detail["type"], detail["input"], detail.get("ctx", {})
    key = str(detail["loc"][-1])
    match kind:
        case "extra_forbidden":
            return _unknown_key(key, parts_at(model, keys[:-1]))
        case "missing" if keys[-1:] == (key,):
            return "has no value"
        case "missing":
            # A key that is misspelt, or text that YAML split at a colon, is one mistake, not two.
            known = known_keys(parts_at(model, keys))
            unknown = tuple(each.lower() for each in given if each not in known)
            is_split = keys and len(unknown) == len(given) == 1
            return "" if is_split or is_near(key, unknown) else f"{key!r} is missing"
        case "too_short":  # also after a phrase that was refused
            return "" if given else "needs at least one phrase"
        case "too_long":
            return f"has more than {context['max_length']:,} lines"
        case "literal_error" if isinstance(given, str):
            choices = re.findall(r"'([^']*)'", context["expected"])
            if len(choices) > 2:
                return f"cannot be {quote(given)}. {suggestion(given, choices)}"
        case "model_type" if any(part.short_form for part in parts_at(model, keys)):
            return _wrong_type("text or a mapping", given)
    if expected := _EXPECTED.get(kind.partition("_")[0]):
        return _wrong_type(expected.format_map(context), given)
    return str(context.get("error", detail["msg"]))


def _wrong_type(expected: str, given: object) -> str:
    if given is None:
        return f"has no value. It must be {expected}."
    shown = _SHAPES.get(type(given)) or quote(str(given))
    return f"must be {expected}, not {shown}.{_ADVICE.get((expected, type(given)), '')}"


def _unknown_key(key: str, parts: list[type[Part]]) -> str:
    if parts == [Scenario] and key in Dataset.model_fields:
        return f"unknown key {quote(key)}. It belongs to the dataset, not to a scenario."
    if parts == [Dataset] and key in Scenario.model_fields:
        return f"unknown key {quote(key)}. It belongs to a scenario, under 'scenarios'."
    known = known_keys(parts)
    if ("say" in known or "sentence" in known) and not is_near(key, known):
        return f"{unknown_key(key, known)} If it is part of what is said, quote the text."
    return unknown_key(key, known)
