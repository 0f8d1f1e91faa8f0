"""The vendors' names for a dataset's fields."""

import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from ..errors import suggestion
from .base import as_list
from .document import Document, GiveUp, Keys, plain_copy, quote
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

REFERENCE_FACTS = "reference_facts"
EVALUATOR_INPUTS = (REFERENCE_FACTS, "assistant_instructions", "assistant_constraints")
"""What Netra's evaluators judge by. They stand in the item itself, or under one of these:"""
METADATA, EVALUATOR_CONFIGS = "metadata", "evaluatorConfigs"

OTHER_TOOLS_KEYS = re.compile(r"^(\$schema$|x-)")
"""Ignored beside a dataset's name and as columns: for editors, YAML anchors and notes."""

NETRAS_HOLDERS = (*EVALUATOR_INPUTS, METADATA, EVALUATOR_CONFIGS)
SCENARIO_KEYS = {*Scenario.model_fields, *SCENARIO_SPELLINGS, PROVIDER_CONFIG, *NETRAS_HOLDERS}
"""Every accepted spelling of a scenario's key."""

_FORBIDS = re.compile(
    r"(?i:(?:^|[^a-z])(?:no|not|dont|cannot|ban|banned|un(?:called|used|said))(?:$|[^a-z])"
    r"|ne?ve?r|neve|forbid|prohibit|disallow|avoid|exclu|block|deny|denied)|Not[A-Z]|^not?[A-Z]"
)
_MEANS_A_CRITERION = frozenset({"guidelines", "tools_called", "never_call"})


class Respelt:
    """A mapping under our own names, which remembers how each was written."""

    def __init__(self, written: dict[str, Any], keys: Keys, document: Document) -> None:
        self.fields, self.keys, self.document = written, keys, document
        self.written_as: dict[str | int, Keys] = {}

    def place(self, keys: Keys) -> Keys:
        """Where in the document the value is that we know by these keys."""
        if keys and keys[0] in self.written_as:
            return (*self.keys, *self.written_as[keys[0]], *keys[1:])
        return (*self.keys, *keys)

    def report(self, keys: Keys, message: str) -> None:
        self.document.report(self.place(keys), message)

    def take(self, name: str, value: object, spelling: Keys) -> None:
        if value is None:
            return
        if self.fields.get(name) is None:
            self.fields[name], self.written_as[name] = value, spelling
        else:
            other = self.written_as.get(name, (name,))[0]
            self.report(spelling, f"means the same as {other!r}, which is given too. Keep one.")


def respell_dataset(written: dict[str, Any], document: Document) -> Respelt:
    ours = {key: value for key, value in written.items() if not OTHER_TOOLS_KEYS.match(key)}
    dataset = Respelt(ours, (), document)
    for spelling, name in DATASET_SPELLINGS.items():
        dataset.take(name, ours.pop(spelling, None), (spelling,))
    return dataset


def respell_scenario(written: dict[str, Any], keys: Keys, document: Document) -> Respelt:
    fields = dict(written)
    if isinstance(metadata := written.get(METADATA), dict):
        # It is free-form, so what is no field of a scenario is left alone.
        lifted = metadata.keys() & SCENARIO_KEYS - written.keys() - {*EVALUATOR_INPUTS}
        fields = {key: metadata[key] for key in sorted(lifted)} | written
    scenario = Respelt(fields, keys, document)
    # Future AGI's persona says who the user is (name, age, ...), so the user can tell it.
    persona, user_data = fields.get("persona"), fields.get("user_data") or {}
    if "situation" in fields and isinstance(persona, dict) and isinstance(user_data, dict):
        traits = Persona.model_fields.keys() - {"name"}
        fields["user_data"] = {k: v for k, v in persona.items() if k not in traits} | user_data
    for spelling, name in SCENARIO_SPELLINGS.items():
        if spelling in fields:
            scenario.take(name, fields.pop(spelling), (spelling,))
    if not fields.keys().isdisjoint(NETRAS_HOLDERS):
        for place, value in list(_evaluator_inputs(scenario)):
            if place[-1] == REFERENCE_FACTS:
                _add_facts(scenario, place, value)
            else:
                _add_instructions(fields, value)
    for key, value in _mapping(fields.pop(PROVIDER_CONFIG, None), (PROVIDER_CONFIG,), scenario):
        if key in PROVIDER_SPELLINGS:
            scenario.take(PROVIDER_SPELLINGS[key], value, (PROVIDER_CONFIG, key))
        else:
            scenario.report((PROVIDER_CONFIG, key), unknown_key(key, list(PROVIDER_SPELLINGS)))
    return scenario


def _mapping(value: object, keys: Keys, scenario: Respelt) -> list[tuple[str, object]]:
    if value and not isinstance(value, dict):
        scenario.report(keys, "must be a mapping")
    return list(value.items()) if isinstance(value, dict) else []


def _evaluator_inputs(scenario: Respelt) -> Iterator[tuple[Keys, object]]:
    fields = scenario.fields
    holders: dict[Keys, object] = {(): {key: fields.pop(key, None) for key in EVALUATOR_INPUTS}}
    holders[METADATA,] = fields.pop(METADATA, None)
    for index, config in enumerate(as_list(fields.pop(EVALUATOR_CONFIGS, None) or [])):
        values = config.get("configuredValues") if isinstance(config, dict) else config
        holders[EVALUATOR_CONFIGS, index, "configuredValues"] = values
    for keys, holder in holders.items():
        inputs = dict(_mapping(holder, keys, scenario))
        yield from (((*keys, key), inputs[key]) for key in EVALUATOR_INPUTS if inputs.get(key))
        for key in filter(_is_misspelt_input, inputs):
            scenario.report((*keys, key), unknown_key(key, list(EVALUATOR_INPUTS)))


@lru_cache(maxsize=1024)  # the same few keys come in every scenario
def _is_misspelt_input(key: str) -> bool:
    is_near = get_close_matches(key[:100], EVALUATOR_INPUTS, cutoff=0.85)
    return bool(is_near) and key not in EVALUATOR_INPUTS


def _add_instructions(fields: dict[str, Any], value: object) -> None:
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
        inner = Document("", parse_json(value))
        with suppress(GiveUp):
            value = plain_copy(inner)
        if inner.problems:
            raise ValueError(inner.problems[0].message)
    if isinstance(value, dict):
        return value
    sentences = value.splitlines() if isinstance(value, str) else value
    if not all(isinstance(each, str) for each in sentences):
        raise ValueError('must be a mapping, as in {"fee": "$5"}, or a list of sentences')
    return {f"fact_{number}": each for number, each in enumerate(filter(str.strip, sentences), 1)}


def unknown_key(key: str, known: list[str], noun: str = "key") -> str:
    """The nearest key may mean the opposite, and taking that advice would reverse a verdict."""
    forbids = _FORBIDS.search(key[:200])
    alike = [each for each in known if bool(_FORBIDS.search(each)) == bool(forbids)]
    advice = suggestion(key, alike or known)
    if forbids and not _MEANS_A_CRITERION.isdisjoint(known):
        if re.search("(?i)tool|call", key[:200]):
            advice = "To forbid a tool, use 'never_call' under 'guidelines'."
        elif re.search("(?i)sa[yi]|phrase|word", key[:200]):
            advice = "To forbid a phrase, use 'never_say' under 'guidelines'."
    return f"unknown {noun} {quote(key)}. {advice}"
