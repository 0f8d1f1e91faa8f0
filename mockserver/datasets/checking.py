"""From a document to a dataset, finding every mistake on the way."""

from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from simmock.mockserver.datasets.document import Document, Keys, quote
from simmock.mockserver.datasets.evaluator import TABLES
from simmock.mockserver.datasets.explain import explain, wrong_type
from simmock.mockserver.datasets.limits import MAX_LINES, MAX_SCENARIOS
from simmock.mockserver.datasets.model import Dataset, Scenario, Surroundings
from simmock.mockserver.datasets.spellings import (
    DATASET_SPELLINGS,
    OTHER_TOOLS_KEYS,
    Respelt,
    respell_scenario,
)
from simmock.mockserver.datasets.values import flatten, plain_copy

M = TypeVar("M", bound=BaseModel)


def check_dataset(document: Document, folder: Path | None, list_name: str | None) -> Dataset | None:
    """The dataset, which is whole only if the document has no problems afterwards.

    A bare list of scenarios, as the vendors export them, is a dataset named `list_name`.
    """
    data = plain_copy(document)
    is_bare = isinstance(data, list) and list_name is not None
    if is_bare:
        data = {"name": list_name, "scenarios": data}
    if not isinstance(data, dict):
        document.report((), wrong_type("a mapping with 'name' and 'scenarios'", data))
        return None
    written = {key: value for key, value in data.items() if not OTHER_TOOLS_KEYS.match(key)}
    header = Respelt(written, DATASET_SPELLINGS, (), document)
    items = header.fields.get("scenarios")
    if isinstance(items, list):
        header.fields["scenarios"] = []
    dataset = _validate(Dataset, header, None, document)
    if not isinstance(items, list):
        return dataset
    long = dataset.long_conversations if dataset else "long_conversations" in written
    keys = () if is_bare else header.place(("scenarios",))
    scenarios = _check_scenarios(items, keys, Surroundings(folder, long, {}), document)
    if dataset and len(scenarios) == len(items):  # a broken scenario may hold what seems missing
        _check_variables(dataset, scenarios, document)
    return dataset and dataset.model_copy(update={"scenarios": scenarios})


def _check_variables(dataset: Dataset, scenarios: tuple[Scenario, ...], document: Document) -> None:
    """An evaluator that is fed a misspelt entry, such as `facts.fe`, would judge nothing."""
    if not scenarios or not any(choice.variables for choice in dataset.evaluators or ()):
        return
    tables = ((name, getattr(scenario, name)) for scenario in scenarios for name in TABLES)
    held = {f"{name}.{key}" for name, table in tables if isinstance(table, dict) for key in table}
    for index, choice in enumerate(dataset.evaluators or ()):
        try:
            choice.check_entries(held)
        except ValueError as error:
            document.report(("evaluators", index, "variables"), str(error))


def _check_scenarios(
    items: list[Any], keys: Keys, around: Surroundings, document: Document
) -> tuple[Scenario, ...]:
    if len(items) > MAX_SCENARIOS:
        message = f"holds more than {MAX_SCENARIOS:,} scenarios. Split the dataset."
        raise document.give_up(message, keys=keys)
    drafts = [_draft(item, (*keys, index), document) for index, item in enumerate(items)]
    _give_names(drafts, document)
    checked = (_check_draft(draft, around, document) for draft in drafts if draft)
    return tuple(scenario for scenario in checked if scenario)


def check_scenario(document: Document, default_name: str, long: bool) -> Scenario | None:
    draft = _draft(plain_copy(document), (), document)
    if draft is None:
        return None
    if draft.fields.get("name") is None:
        draft.fields["name"] = default_name
    return _check_draft(draft, Surroundings(None, long, {}), document)


def _draft(item: Any, keys: Keys, document: Document) -> Respelt | None:
    if isinstance(item, dict):
        return respell_scenario(item, keys, document)
    document.report(keys, wrong_type("a mapping with a 'goal'", item))
    return None


def _give_names(drafts: list[Respelt | None], document: Document) -> None:
    named: dict[str, Respelt] = {}
    for draft in filter(None, drafts):
        name = draft.fields.get("name")
        if isinstance(name, str) and (first := named.setdefault(name, draft)) is not draft:
            line = document.line_of(first.place(("name",)))
            other = f"the scenario on line {line}" if line else "an earlier scenario"
            document.report(draft.place(("name",)), f"{quote(name)} already names {other}")
    for number, unnamed in enumerate(drafts, 1):
        if unnamed and unnamed.fields.get("name") is None:
            name = f"scenario-{number}"
            while name in named:
                name += "-unnamed"
            unnamed.fields["name"] = name


def _check_draft(draft: Respelt, around: Surroundings, document: Document) -> Scenario | None:
    fields = draft.fields
    if isinstance(facts := fields.get("facts"), dict):
        fields["facts"] = flatten(facts, draft.place(("facts",)), document)
    if isinstance(user_data := fields.get("user_data"), dict):
        flat = flatten(user_data, draft.place(("user_data",)), document)
        fields["user_data"] = {name: value for name, value in flat.items() if value is not None}
        around = around._replace(user_data=fields["user_data"])
    for key in ("script", "rules"):
        if isinstance(lines := fields.get(key), list) and len(lines) > MAX_LINES:
            raise document.give_up(f"has more than {MAX_LINES:,} lines", keys=draft.place((key,)))
    match fields.get("script"):
        case [{"end": str()}, *_]:
            message = "the opening line cannot end the conversation: the agent would get no turn"
            document.report(draft.place(("script", 0, "end")), message)
    return _validate(Scenario, draft, around, document)


def _validate(
    model: type[M], draft: Respelt, around: Surroundings | None, document: Document
) -> M | None:
    try:
        return model.model_validate(draft.fields, context=around)
    except ValidationError as error:
        for keys, message in explain(error, model, draft.fields):
            document.report(draft.place(keys), message)
        return None
