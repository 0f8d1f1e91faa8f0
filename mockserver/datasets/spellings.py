"""The vendors' names for a dataset's fields."""

import json
import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from typing import Any

from simmock.mockserver.datasets import read_json
from simmock.mockserver.datasets.base import as_list
from simmock.mockserver.datasets.document import TOO_DEEP, Document, GiveUp, Keys, quote, repeated
from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.datasets.persona import Persona
from simmock.mockserver.datasets.values import plain_copy
from simmock.mockserver.errors import suggestion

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

SCENARIO_KEYS = frozenset(
    {
        *Scenario.model_fields,
        *SCENARIO_SPELLINGS,
        *EVALUATOR_INPUTS,
        PROVIDER_CONFIG,
        METADATA,
        EVALUATOR_CONFIGS,
    }
)
"""Every accepted spelling of a scenario's key."""

_FORBIDS = re.compile(
    r"(?i:(?:^|[^a-z])(?:no|not|dont|cannot|ban|banned|un(?:called|used|said))(?:$|[^a-z])"
    r"|ne?ve?r|neve|forbid|prohibit|disallow|avoid|exclu|block|deny|denied)|Not[A-Z]|^not?[A-Z]"
)
_MEANS_A_CRITERION = frozenset({"guidelines", "tools_called", "never_call"})


class Respelt:
    """A mapping under our own names, which remembers how each was written."""

    def __init__(
        self, written: dict[str, Any], spellings: dict[str, str], keys: Keys, document: Document
    ) -> None:
        self.fields = dict(written)
        self.keys = keys
        self._document = document
        self._written_as: dict[str | int, Keys] = {}
        for spelling, name in spellings.items():
            if spelling in written:
                self._rename((spelling,), name, self.fields.pop(spelling))

    def place(self, keys: Keys) -> Keys:
        """Where in the document the value is that we know by these keys."""
        if keys and keys[0] in self._written_as:
            return (*self.keys, *self._written_as[keys[0]], *keys[1:])
        return (*self.keys, *keys)

    def _rename(self, spelling: Keys, name: str, value: Any) -> None:
        if value is None:
            return
        if self.fields.get(name) is None:
            self.fields[name], self._written_as[name] = value, spelling
        else:
            other = self._written_as.get(name, (name,))[0]
            message = f"means the same as {other!r}, which is given too. Keep one of them."
            self._document.report((*self.keys, *spelling), message)

    def unpack_provider_config(self) -> None:
        config = self.fields.pop(PROVIDER_CONFIG, None) or {}
        keys = (*self.keys, PROVIDER_CONFIG)
        if not isinstance(config, dict):
            self._document.report(keys, "must be a mapping with 'provider_id' and 'model'")
            return
        for key, value in config.items():
            if key in PROVIDER_SPELLINGS:
                self._rename((PROVIDER_CONFIG, key), PROVIDER_SPELLINGS[key], value)
            else:
                self._document.report((*keys, key), unknown_key(key, list(PROVIDER_SPELLINGS)))

    def unpack_evaluator_inputs(self) -> None:
        """Netra's facts become `facts`, and its free-text guidelines `guidelines.instructions`."""
        for keys, value in list(self._evaluator_inputs()):
            if keys[-1] == REFERENCE_FACTS:
                self._add_facts(keys, value)
                continue
            guidelines = self.fields.get("guidelines") or {}
            if isinstance(guidelines, str):
                guidelines = {"instructions": guidelines}
            if isinstance(guidelines, dict):
                known = as_list(guidelines.get("instructions") or [])
                added = [each for each in as_list(value) if each not in known]
                self.fields["guidelines"] = guidelines | {"instructions": known + added}

    def _evaluator_inputs(self) -> Iterator[tuple[Keys, Any]]:
        holders: list[tuple[Keys, Any]] = [((), self.fields)]
        holders.append(((METADATA,), self.fields.pop(METADATA, None)))
        for index, config in enumerate(as_list(self.fields.pop(EVALUATOR_CONFIGS, None) or [])):
            values = config.get("configuredValues") if isinstance(config, dict) else config
            holders.append(((EVALUATOR_CONFIGS, index, "configuredValues"), values))
        for keys, holder in holders:
            if isinstance(holder, dict):
                for key in holder.keys() - EVALUATOR_INPUTS if keys else ():
                    if get_close_matches(key[:100], EVALUATOR_INPUTS, cutoff=0.85):
                        message = unknown_key(key, list(EVALUATOR_INPUTS))
                        self._document.report((*self.keys, *keys, key), message)
                found = ((name, holder.pop(name, None)) for name in EVALUATOR_INPUTS)
                yield from (((*keys, name), value) for name, value in found if value)
            elif holder is not None:
                self._document.report((*self.keys, *keys), "must be a mapping")

    def _add_facts(self, keys: Keys, value: Any) -> None:
        place, facts = (*self.keys, *keys), self.fields.get("facts") or {}
        try:
            added = _named_facts(value, lambda key: self._document.report(place, repeated(key)))
        except ValueError as error:
            self._document.report(place, str(error))
            return
        if isinstance(facts, dict):
            for name in (name for name in added if facts.get(name, added[name]) != added[name]):
                message = f"gives the fact {quote(name)} a second value. Keep one of them."
                self._document.report(place, message)
            self._written_as.setdefault("facts", keys)
            self.fields["facts"] = facts | added

    def share_profile(self) -> None:
        """Future AGI's persona says who the user is (name, age, ...), so the user can tell it."""
        persona, user_data = self.fields.get("persona"), self.fields.get("user_data") or {}
        if isinstance(persona, dict) and isinstance(user_data, dict):
            traits = Persona.model_fields.keys() - {"name"}
            profile = {key: value for key, value in persona.items() if key not in traits}
            self.fields["user_data"] = profile | user_data


def respell_scenario(written: dict[str, Any], keys: Keys, document: Document) -> Respelt:
    if isinstance(metadata := written.get(METADATA), dict):
        # It is free-form, so what is no field of a scenario is left alone.
        lifted = metadata.keys() & SCENARIO_KEYS - written.keys() - {*EVALUATOR_INPUTS}
        written = {key: metadata[key] for key in sorted(lifted)} | written
    scenario = Respelt(written, SCENARIO_SPELLINGS, keys, document)
    if not written.keys().isdisjoint((*EVALUATOR_INPUTS, METADATA, EVALUATOR_CONFIGS)):
        scenario.unpack_evaluator_inputs()
    if PROVIDER_CONFIG in written:
        scenario.unpack_provider_config()
    if "situation" in written:
        scenario.share_profile()
    return scenario


def _named_facts(value: Any, on_repeat: Callable[[str], object]) -> dict[str, Any]:
    """Netra keeps them as JSON, often inside a string. A sentence is a fact with no name."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        try:
            value = plain_copy(Document("", read_json.decoder(on_repeat).decode(value)))
        except json.JSONDecodeError as error:
            raise ValueError(read_json.explain(error)) from None
        except (RecursionError, GiveUp):
            raise ValueError(TOO_DEEP) from None
    if isinstance(value, dict):
        return value
    sentences = value.splitlines() if isinstance(value, str) else value
    if not all(isinstance(each, str) for each in sentences):
        raise ValueError(
            'must be a mapping, as in {"replacement_fee": "$5"}, or a list of sentences'
        )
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
