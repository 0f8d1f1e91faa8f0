"""How a rule is tied to the function that tries it."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from simmock.contracts.server.driver import Driver
from simmock.mockserver.rules import Level, Rule

Settling = Iterator[None]
"""What a rule returns if it says that something must not happen. It acts, yields to let the
server's background work finish, and then looks. Other rules start runs of their own meanwhile."""
Trial = Callable[[Any], Settling | None]
"""Takes the platform's driver. It returns if the rule holds."""
Rulebook = dict[Rule, Trial]

_F = TypeVar("_F", bound=Trial)

_ANSWER_REQUIREMENTS = {
    "status": "Every status is one that openapi.yaml lists for the operation, so none is 5xx.",
    "content-type": "Every body is labelled with a content type that openapi.yaml lists.",
    "body": "Every body fits its schema in openapi.yaml, though it may hold more fields.",
}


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


def answer_rules(level: Level, tour: Callable[[Any], None], **requirements: str) -> Group:
    """Rules about every answer of a check. They come last, so that they judge all of its traffic.

    `tour` makes the traffic to judge where no other rule has.
    """
    group = Group("answers")
    for aspect, requirement in (_ANSWER_REQUIREMENTS | requirements).items():
        name = aspect.replace("_", "-")
        group.rule(name, level, requirement)(_judging(name, tour))
    return group


def _judging(aspect: str, tour: Callable[[Any], None]) -> Trial:
    def trial(api: Driver) -> None:
        api.tour_once(tour)
        api.state.failures += api.conformance.faults(aspect)

    return trial
