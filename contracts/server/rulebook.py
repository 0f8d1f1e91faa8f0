"""How a rule is tied to the function that tries it."""

from collections.abc import Callable
from typing import Any, TypeVar

from simmock.mockserver.rules import Level, Rule

Trial = Callable[[Any], None]
"""Takes the platform's driver. It returns if the rule holds."""
Rulebook = dict[Rule, Trial]

_F = TypeVar("_F", bound=Trial)


class Group:
    """Rules whose ids start with `server.NAME.`, in the order in which they are written."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.rules: Rulebook = {}

    def must(self, name: str, requirement: str) -> Callable[[_F], _F]:
        return self.rule(name, "must", requirement)

    def should(self, name: str, requirement: str) -> Callable[[_F], _F]:
        return self.rule(name, "should", requirement)

    def rule(self, name: str, level: Level, requirement: str) -> Callable[[_F], _F]:
        def register(trial: _F) -> _F:
            self.rules[Rule(f"server.{self._name}.{name}", level, requirement)] = trial
            return trial

        return register


def rulebook(*groups: Group) -> Rulebook:
    return {rule: trial for group in groups for rule, trial in group.rules.items()}
