"""The vendors' names for a dataset's fields."""

import re
from typing import Any

from simmock.mockserver.datasets.document import Document, Keys, quote
from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.datasets.persona import Persona
from simmock.mockserver.errors import suggestion

DATASET_SPELLINGS = {"dataset": "scenarios"}  # Future AGI
SCENARIO_SPELLINGS = {
    "situation": "goal",  # Future AGI; the rest are Netra's
    "scenario": "goal",
    "scenarioName": "name",
    "behaviourInstructions": "behavior",
    "maxTurns": "max_turns",
}
PROVIDER_CONFIG = "providerConfig"
PROVIDER_SPELLINGS = {"provider_id": "provider", "model": "model"}

OTHER_TOOLS_KEYS = re.compile(r"^(\$schema$|x-)")
"""Ignored beside a dataset's name and as columns: for editors, YAML anchors and notes."""

SCENARIO_KEYS = frozenset({*Scenario.model_fields, *SCENARIO_SPELLINGS, PROVIDER_CONFIG})
"""Every accepted spelling of a scenario's key."""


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

    def share_profile(self) -> None:
        """Future AGI's persona says who the user is (name, age, ...), so the user can tell it."""
        persona, user_data = self.fields.get("persona"), self.fields.get("user_data") or {}
        if isinstance(persona, dict) and isinstance(user_data, dict):
            traits = Persona.model_fields.keys() - {"name"}
            profile = {key: value for key, value in persona.items() if key not in traits}
            self.fields["user_data"] = profile | user_data


def respell_scenario(written: dict[str, Any], keys: Keys, document: Document) -> Respelt:
    scenario = Respelt(written, SCENARIO_SPELLINGS, keys, document)
    if PROVIDER_CONFIG in written:
        scenario.unpack_provider_config()
    if "situation" in written:
        scenario.share_profile()
    return scenario


def unknown_key(key: str, known: list[str], noun: str = "key") -> str:
    return f"unknown {noun} {quote(key)}. {suggestion(key, known)}"
