"""How a rule is tied to the function that tries it, and how a trial can end early."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from simmock.mockserver.rules import Rule

from ..invariants.exchanges import Reply
from ..invariants.observer import server_rule

Settling = Iterator[None]
"""What a trial returns if something must not happen. It acts, yields to let the server's
background work finish, and then looks. Other rules start runs of their own meanwhile."""

_F = TypeVar("_F", bound=Callable[[Any], Settling | None])


class Trial(NamedTuple):
    play: Callable[[Any], Settling | None]
    """Takes the platform's driver."""
    watched: tuple[Rule, ...] = ()
    """The observer's rules whose breach fails this trial. It must put the first to the test."""


class Rulebook(dict[Rule, Trial]):
    def provokes(self, rule: Rule, *others: Rule) -> Callable[[_F], _F]:
        """For a rule that the observer judges."""
        return self._trying(rule, (rule, *others))

    def must(self, name: str, requirement: str, *watched: Rule) -> Callable[[_F], _F]:
        return self._trying(server_rule(name, requirement), watched)

    def should(self, name: str, requirement: str, *watched: Rule) -> Callable[[_F], _F]:
        return self._trying(server_rule(name, requirement, "should"), watched)

    def _trying(self, rule: Rule, watched: tuple[Rule, ...]) -> Callable[[_F], _F]:
        def register(play: _F) -> _F:
            self[rule] = Trial(play, watched)
            return play

        return register


class Needs(Exception):
    """The rule does not apply to this server or dataset. The message says what would make it."""


class NeedsAnotherUser(Needs):
    """This scenario's user does not suit the rule. Another scenario's may."""

    def __init__(self, lacking: str = "a user who stays for more turns") -> None:
        super().__init__(lacking)


class Stopped(Exception):
    """The rule could not be tried to the end. The message says why."""

    def __init__(self, reason: str, unanswered: Reply | None = None, arrived: bool = False) -> None:
        super().__init__(reason)
        self.unanswered = unanswered
        self.arrived = arrived
        """Whether the server may have acted on the request."""
