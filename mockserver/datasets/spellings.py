"""The vendors' names for a dataset's fields, and what to say of a name that is nobody's."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from ..errors import suggestion
from .base import Part, as_list, is_near
from .criteria import Guidelines, Success
from .document import Document, Keys, plain_copy, quote
from .model import Scenario
from .persona import Persona
from .read_json import parse_json

DATASET_SPELLINGS = {"dataset": "scenarios"}  # Future AGI
SCENARIO_SPELLINGS = {
    "situation": "goal",  # Future AGI; the rest are Netra's
    "scenario": "goal",
    "scenarioName": "name",
    "behaviourInstructions": "behavior",
    "behaviour_instructions": "behavior",
    "maxTurns": "max_turns",
}
PROVIDER_CONFIG = "providerConfig"
PROVIDER_SPELLINGS = {"provider_id": "provider", "model": "model"}

EVALUATOR_INPUTS = ("reference_facts", "assistant_instructions", "assistant_constraints")
"""What Netra's evaluators judge by. They stand in the item itself, or under one of these:"""
METADATA, EVALUATOR_CONFIGS = "metadata", "evaluatorConfigs"
NETRAS_HOLDERS = (*EVALUATOR_INPUTS, METADATA, EVALUATOR_CONFIGS)

OTHER_TOOLS_KEYS = re.compile(r"^(\$schema$|x-)")
"""Ignored beside a dataset's name and as columns: for editors, YAML anchors and notes."""

_IN_ORDER = (*Scenario.model_fields, *SCENARIO_SPELLINGS, PROVIDER_CONFIG, *NETRAS_HOLDERS)
SCENARIO_KEYS = set(_IN_ORDER)
"""Every accepted spelling of a scenario's key."""

_FORBIDS = re.compile(
    r"(?i:(?:^|[^a-z])(?:no|not|dont|cannot|ban|banned|un(?:called|used|said))(?:$|[^a-z])"
    r"|ne?ve?r|neve|forbid|prohibit|disallow|avoid|exclu|block|deny|denied)|Not[A-Z]|^not?[A-Z]"
)
_EVERYDAY_WORDS = {"instructions", "refuses"}
_CHECK_KEYS = {*EVALUATOR_INPUTS, *Guidelines.model_fields, *Success.model_fields} - _EVERYDAY_WORDS
"""No free-form data has these keys by chance."""
_MEANS_A_CRITERION = {"guidelines", "tools_called", "never_call"}


class Respelt:
    """A mapping under our own names, which remembers how each was written."""

    def __init__(self, written: dict[str, Any], keys: Keys, document: Document) -> None:
        self.fields, self.keys, self.document = written, keys, document
        self.written_as: dict[str | int, Keys] = {}
        self.misplaced: list[Keys] = []
        """Where a check stands that will not be read as one."""
        self.untouched: dict[Any, object] = {}
        """The fields, before any was renamed or read into another."""

    def place(self, keys: Keys) -> Keys:
        """Where in the document the value is that we know by these keys."""
        if keys and keys[0] in self.written_as:
            return (*self.keys, *self.written_as[keys[0]], *keys[1:])
        return (*self.keys, *keys)

    def report(self, keys: Keys, message: str) -> None:
        self.document.report(self.place(keys), message)

    def rename(self, holder: dict[str, object], keys: Keys, spellings: dict[str, str]) -> None:
        """Move each value that the holder has under one of these spellings to our name for it."""
        for spelling, name in spellings.items():
            if (value := holder.pop(spelling, None)) is None:
                continue
            if self.fields.get(name) is None:
                self.fields[name], self.written_as[name] = value, (*keys, spelling)
            else:
                other = self.written_as.get(name, (name,))[0]
                message = f"means the same as {other!r}, which is given too. Keep one."
                self.report((*keys, spelling), message)

    def mapping(self, value: object, keys: Keys) -> dict[str, object]:
        if value and not isinstance(value, dict):
            self.report(keys, "must be a mapping")
        return dict(value) if isinstance(value, dict) else {}


def respell_dataset(written: dict[str, object], document: Document) -> Respelt:
    ours = {key: value for key, value in written.items() if not OTHER_TOOLS_KEYS.match(key)}
    dataset = Respelt(ours, (), document)
    dataset.rename(ours, (), DATASET_SPELLINGS)
    return dataset


def respell_scenario(written: dict[str, object], keys: Keys, document: Document) -> Respelt:
    fields, notes = dict(written), {}
    if isinstance(metadata := written.get(METADATA), dict):
        # It is free-form, so what is no field of a scenario is left alone.
        lifted = metadata.keys() & SCENARIO_KEYS - written.keys() - {*EVALUATOR_INPUTS}
        fields = {key: metadata[key] for key in sorted(lifted)} | written
        fields[METADATA] = notes = {k: v for k, v in metadata.items() if v != fields.get(k)}
    scenario = Respelt(fields, keys, document)
    scenario.misplaced += [(METADATA, key) for key in ("criteria", "guidelines") if notes.get(key)]
    for key in ("user_data", "persona"):
        scenario.misplaced += _checks_in(fields.get(key), (key,))
    # Future AGI's persona says who the user is (name, age, ...), so the user can tell it.
    persona, user_data = fields.get("persona"), fields.get("user_data") or {}
    if "situation" in fields and isinstance(persona, dict) and isinstance(user_data, dict):
        traits = Persona.model_fields.keys() - {"name"}
        fields["user_data"] = {k: v for k, v in persona.items() if k not in traits} | user_data
    scenario.untouched = dict(fields)
    scenario.rename(fields, (), SCENARIO_SPELLINGS)
    if not fields.keys().isdisjoint(NETRAS_HOLDERS):
        _read_evaluator_inputs(scenario)
    if config := scenario.mapping(fields.pop(PROVIDER_CONFIG, None), (PROVIDER_CONFIG,)):
        scenario.rename(config, (PROVIDER_CONFIG,), PROVIDER_SPELLINGS)
        for key in config:
            scenario.report((PROVIDER_CONFIG, key), unknown_key(key, PROVIDER_SPELLINGS))
    return scenario


def _read_evaluator_inputs(scenario: Respelt) -> None:
    fields = scenario.fields
    holders: dict[Keys, object] = {(): {key: fields.pop(key, None) for key in EVALUATOR_INPUTS}}
    holders[METADATA,] = fields.pop(METADATA, None)
    for index, config in enumerate(as_list(fields.pop(EVALUATOR_CONFIGS, None) or [])):
        values = config
        if isinstance(config, dict):
            rest = dict(config)
            values = rest.pop("configuredValues", None)
            scenario.misplaced += _checks_in(rest, (EVALUATOR_CONFIGS, index))
        holders[EVALUATOR_CONFIGS, index, "configuredValues"] = values
    for keys, holder in holders.items():
        others = scenario.mapping(holder, keys)
        facts, *instructions = (others.pop(key, None) for key in EVALUATOR_INPUTS)
        if facts:
            _add_facts(scenario, (*keys, "reference_facts"), facts)
        for each in filter(None, instructions):
            _add_instructions(fields, each)
        for key in others:
            if _misspells_an_input(key):
                scenario.report((*keys, key), unknown_key(key, EVALUATOR_INPUTS))
        scenario.misplaced += _checks_in(others, keys)


def may_be_a_check(key: str, value: object) -> bool:
    """Whether an entry of `metadata` holds a check, or misspells an evaluator's input."""
    return any(_checks_in({key: value}, ())) or _misspells_an_input(key)


def _misspells_an_input(key: str) -> bool:
    return is_near(key, EVALUATOR_INPUTS, 0.85)


def _checks_in(data: object, keys: Keys) -> Iterator[Keys]:
    """Free-form data takes any key, so a check that slipped into it would be lost in silence."""
    if isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            is_group = key in ("success", "guidelines", "facts") and isinstance(value, dict)
            # Indented by itself, a key hands what stood under it to the user's data.
            is_emptied = key == "facts" and value is None and keys == ("user_data",)
            if is_emptied or (value and (is_group or str(key).rpartition(".")[2] in _CHECK_KEYS)):
                yield (*keys, key)
            elif not isinstance(value, str):
                yield from _checks_in(value, (*keys, key))


def _add_instructions(fields: dict[str, object], value: object) -> None:
    guidelines = fields.get("guidelines") or {}
    if isinstance(guidelines, str):
        guidelines = {"instructions": guidelines}
    if isinstance(guidelines, dict):
        known = as_list(guidelines.get("instructions") or [])
        added = [each for each in as_list(value) if each not in known]
        fields["guidelines"] = guidelines | {"instructions": known + added}


def _add_facts(scenario: Respelt, keys: Keys, value: object) -> None:
    facts = scenario.fields.get("facts") or {}
    try:
        added = _named_facts(value)
    except ValueError as error:
        scenario.report(keys, str(error))
        return
    if isinstance(facts, dict):
        for name in (name for name in added if facts.get(name, added[name]) != added[name]):
            scenario.report(keys, f"gives the fact {quote(name)} a second value. Keep one of them.")
        scenario.written_as.setdefault("facts", keys)
        scenario.fields["facts"] = facts | added


def _named_facts(value: Any) -> dict[str, object]:
    """Netra keeps them as JSON, often inside a string. A sentence is a fact with no name."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with Document("", parse_json(value)).checked() as inner:
            value = plain_copy(inner)
    if isinstance(value, dict):
        return value
    sentences = value.splitlines() if isinstance(value, str) else value
    if not all(isinstance(each, str) for each in sentences):
        raise ValueError('must be a mapping, as in {"fee": "$5"}, or a list of sentences')
    return {f"fact_{number}": each for number, each in enumerate(filter(str.strip, sentences), 1)}


def known_keys(parts: list[type[Part]]) -> tuple[str, ...]:
    if parts == [Scenario]:
        return _IN_ORDER
    return tuple(key for part in parts for key in part.model_fields)


def unknown_key(key: str, known: Collection[str], noun: str = "key") -> str:
    """The nearest key may mean the opposite, and taking that advice would reverse a verdict."""
    forbids = _FORBIDS.search(key[:200])
    alike = [each for each in known if bool(_FORBIDS.search(each)) == bool(forbids)]
    advice = suggestion(key, alike or known)
    if forbids and not _MEANS_A_CRITERION.isdisjoint(known):
        if re.search("(?i)tool|call", key):
            advice = "To forbid a tool, use 'never_call' under 'guidelines'."
        elif re.search("(?i)sa[yi]|phrase|word", key):
            advice = "To forbid a phrase, use 'never_say' under 'guidelines'."
    return f"unknown {noun} {quote(key)}. {advice}"
