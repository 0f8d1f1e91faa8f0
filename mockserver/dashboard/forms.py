"""The forms for a dataset and a scenario, and what a submission changes.

A form shows only some of what a file can hold, and shows it as text. So a field that comes back as
it was shown changes nothing, and one that was edited changes only its own key.
"""

import re
from contextlib import suppress
from typing import Any

from flask import request

from ..datasets.base import as_list
from ..datasets.checking import check_dataset, check_scenario
from ..datasets.document import Document, GiveUp, Keys, plain_copy
from ..datasets.persona import Persona
from ..datasets.spellings import (
    EVALUATOR_CONFIGS,
    EVALUATOR_INPUTS,
    METADATA,
    SCENARIO_KEYS,
    respell_scenario,
)
from ..datasets.writing import block_yaml
from ..errors import InputError
from .fields import DATASET_FIELDS, SCENARIO_FIELDS, Data, Pairs, as_text, changed
from .site import fingerprint

_IN_THE_FORMS_WORDS = {
    r"give the dataset 'long_conversations: true'": "edit the dataset and allow long conversations",
    r"\buser_data\b": "the user data",
    r"^says nothing\..*": "needs something in “The user says”",
    r" Quote (text|one) that [^.]*\.": "",
}


class Mistakes(InputError):
    """What is wrong with a submission, by the name of the field."""

    def __init__(self, *problems: tuple[str, str]) -> None:
        super().__init__("\n".join(message for _, message in problems))
        self.problems = problems


class Stale(InputError):
    """What a form was filled from has changed since."""


class Form:
    """A dataset's form. `values` holds what the fields show: the data, and later what was sent."""

    noun, fields = "dataset", DATASET_FIELDS

    def __init__(self, data: Data) -> None:
        self._data, self._long = data, _in_long_form(data)
        self.values = {
            name: field.sent(name) if request.method == "POST" else field.show(self._old(name))
            for name, field in self.fields.items()
        }
        self.problems: tuple[tuple[str, str], ...] = ()
        self.clashes: dict[str, tuple[str, str, str]] = {}
        """The label and both versions of each value that the file has changed too."""

    def switch(self, name: str) -> None:
        """From a table to JSON, or back."""
        if isinstance(table := self.fields.get(name), Pairs):
            try:
                self.values[name] = table.switched(self.values[name], self._old(name))
            except ValueError as error:
                raise Mistakes((name, str(error))) from None

    def problems_of(self, name: str) -> list[str]:
        return [message for place, message in self.problems if place == name]

    def is_in_use(self, names: tuple[str, ...]) -> bool:
        """Whether a folded group of fields has something to show."""
        action = request.form.get("action")
        return any(self.values[name] or action == f"extend {name}" for name in names)

    def applied_to(self, written: Data) -> Data:
        """What the file holds, with the person's changes."""
        return changed(written, self._changes(self._data, self._edited(), written))

    def _edited(self) -> Data:
        """The data that the form was opened with, as the person has left it."""
        edits: Data = {}
        problems = []
        for name, field in self.fields.items():
            if self.values[name] == field.show(self._old(name)):
                continue
            key, _, inner = name.partition(".")
            try:
                value = field.read(self.values[name], self._old(name))
                holder = (self._long | edits).get(key) or {}
                edits[key] = (changed(holder, {inner: value}) or None) if inner else value
            except ValueError as error:
                problems.append((name, str(error)))
        if list(edits.get("persona") or ()) == ["base"]:
            edits["persona"] = edits["persona"]["base"]
        mine, document = changed(self._data, edits), Document("")
        with suppress(GiveUp):
            self._check(mine, document)
        problems = problems or [self._worded(p.keys, p.message) for p in document.problems[:50]]
        if problems:
            raise Mistakes(*problems)
        return mine

    def _check(self, mine: Data, document: Document) -> None:
        document.data = mine | {"scenarios": []}
        check_dataset(document, None, None)

    def _changes(self, old: Data, mine: Data, theirs: Data, keys: Keys = ()) -> Data:
        """What the person changed, merged into the file's values. A list counts as one value."""
        changes = {}
        for key in mine | old:
            was, my, their = versions = old.get(key), mine.get(key), theirs.get(key)
            if my in (was, their):
                continue
            if their != was and all(isinstance(each, dict | None) for each in versions):
                inner = self._changes(was or {}, my or {}, their or {}, (*keys, key))
                changes[key] = changed(their or {}, inner) or None
            elif their == was or self._prefers_mine((*keys, key), my, their):
                changes[key] = my
        if not (keys or all(question in request.form for question in self.clashes)):
            raise Stale("The file has changed too. Choose below, and save again.")
        return changes

    def _prefers_mine(self, keys: Keys, mine: object, theirs: object) -> bool:
        """An answer holds only for the two versions that were shown."""
        question = f"keep-{fingerprint((keys, mine, theirs))}"
        name, places = self._place(keys)
        label = ": ".join([self.fields[name].label, *places] if name else places)
        self.clashes[question] = label, _shown(mine), _shown(theirs)
        return request.form.get(question) == "mine"

    def _old(self, name: str) -> object:
        key, _, inner = name.partition(".")
        value = self._long.get(key)
        return (value or {}).get(inner) if inner else value

    def _worded(self, keys: Keys, message: str) -> tuple[str, str]:
        if missing := re.fullmatch(r"'(\w+)' is missing", message):
            keys, message = (*keys, missing[1]), "must not be blank"
        for pattern, words in _IN_THE_FORMS_WORDS.items():
            message = re.sub(pattern, words, message)
        name, places = self._place(keys)
        return name, f"{', '.join(places)}: {message}" if places else message

    def _place(self, keys: Keys) -> tuple[str, list[str]]:
        """The name of the field that shows this value, and where in the field it is."""
        for length in (2, 1, 0):
            if (name := ".".join(map(str, keys[:length]))) in self.fields:
                break
        columns = getattr(self.fields.get(name), "columns", {})
        labels = {key: column.label for key, column in columns.items()}
        rest = keys[length:]
        return name, [f"row {k + 1}" if isinstance(k, int) else labels.get(k, k) for k in rest]


class ScenarioForm(Form):
    """The fields know our own names for the keys. The file may use a vendor's."""

    noun, fields = "scenario", SCENARIO_FIELDS
    long_conversations = False

    def __init__(self, written: Data) -> None:
        super().__init__(in_our_names(written))

    def applied_to(self, written: Data) -> Data:
        old, theirs = self._data, in_our_names(written)
        if all(old.get(key) != theirs.get(key) or key not in old for key in ("name", "goal")):
            old = changed(old, {"goal": None})  # it may be another scenario, so let the person see
        return as_written(written, self._changes(old, self._edited(), theirs))

    def _check(self, mine: Data, document: Document) -> None:
        document.data = changed(mine, {"attachments": None})  # those need the folder
        check_scenario(document, "unnamed", self.long_conversations)


def _in_long_form(data: Data) -> Data:
    """With a mapping for each key that has several fields."""
    written, guidelines = data.get("persona") or {}, data.get("guidelines")
    persona = Persona.model_validate(plain_copy(Document("", written)))
    if not (isinstance(written, dict) and written.keys() <= Persona.model_fields.keys()):
        written = persona.model_dump(mode="json", exclude_unset=True)
    if not isinstance(guidelines, dict | None):
        guidelines = {"instructions": guidelines}
    return data | {"persona": written | {"base": persona.base}, "guidelines": guidelines}


def _shown(value: object) -> str:
    return block_yaml(value) if isinstance(value, dict | list) else as_text(value)


def in_our_names(written: Data) -> Data:
    return respell_scenario(written, (), Document("")).fields


def as_written(written: Data, changes: Data) -> Data:
    """Each change goes where its key was written. Failing that, our own names take over."""
    scenario, in_place = respell_scenario(written, (), Document("")), written
    for key, value in changes.items():
        in_place = _changed_at(in_place, scenario.place((key,)), value)
    ours = changed(scenario.fields, changes)
    if in_our_names(in_place) == ours:
        return in_place
    metadata = written.get(METADATA) or {}
    unread = {k: v for k, v in metadata.items() if k in written and k in ours}
    notes = notes_in(written) | unread
    configs = as_list((metadata | written).get(EVALUATOR_CONFIGS) or [])
    evaluators = [_without_inputs(each) for each in configs]
    return changed(ours, {METADATA: notes or None, EVALUATOR_CONFIGS: evaluators or None})


def _without_inputs(config: Any) -> object:
    """One of Netra's evaluators, less the facts and guidelines that now stand under our names."""
    match config:
        case {"configuredValues": dict(values)}:
            return config | {"configuredValues": changed(values, dict.fromkeys(EVALUATOR_INPUTS))}
    return config


def notes_in(item: Data) -> Data:
    """What its metadata holds besides the fields of a scenario."""
    return {k: v for k, v in (item.get(METADATA) or {}).items() if k not in SCENARIO_KEYS}


def _changed_at(holder: Any, keys: Keys, value: object) -> Any:
    if not keys:
        return value
    if isinstance(key := keys[0], int):
        items = list(as_list(holder))
        items[key] = _changed_at(items[key], keys[1:], value)
        return items
    return changed(holder, {key: _changed_at(holder.get(key) or {}, keys[1:], value)})
