"""Each rule has a trial: a function that puts a server to the test.

Its name is the rule's id, so `batch_one_too_many` tries `server.batch.one-too-many`, and its
docstring is the requirement. As in pytest, its parameters say what it starts with: `api` is the
platform's driver, and any other is what the driver's method of that name gives.
"""

from collections.abc import Callable, Iterator
from functools import partial
from types import ModuleType
from typing import NamedTuple

from simmock.mockserver.rules import Level, Rule

from ..invariants.observer import server_rule

Settling = Iterator[None]
"""What a trial returns if something must not happen. It acts, yields to let the server's
background work finish, and then looks. Other rules start runs of their own meanwhile."""

_Play = Callable[..., Settling | None]


class Trial(NamedTuple):
    rule: Rule
    play: _Play
    watched: tuple[Rule, ...] = ()
    """The observer's rules whose breach fails this trial. It must put the first to the test."""


def must(play: _Play, level: Level = "must") -> Trial:
    name = play.__name__.replace("_", ".", 1).replace("_", "-")
    return Trial(server_rule(name, " ".join(str(play.__doc__).split()), level), play)


should = partial(must, level="should")


def provokes(rule: Rule, *others: Rule) -> Callable[[_Play], Trial]:
    """For a rule that the observer judges."""
    return partial(Trial, rule, watched=(rule, *others))


def watching(*rules: Rule) -> Callable[[Trial], Trial]:
    return lambda trial: trial._replace(watched=rules)


def trials_in(*modules: ModuleType) -> list[Trial]:
    return [each for module in modules for each in vars(module).values() if isinstance(each, Trial)]


class Needs(Exception):
    """The rule does not apply to this server or dataset. The message says what would make it."""


class NeedsAnotherUser(Needs):
    """This scenario's user does not suit the rule. Another scenario's may."""

    def __init__(self, lacking: str = "a user who stays for more turns") -> None:
        super().__init__(lacking)
