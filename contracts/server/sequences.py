"""Running a Hypothesis state machine against a live server, and shrinking what it finds.

A real simulated user never says the same twice, and Hypothesis gives up on a test whose choices
depend on such answers. So every step is always on offer, and does nothing where it does not apply.

Hypothesis's own shrinker tries hundreds of sequences, each of which starts runs that may cost
money. Dropping and lowering the recorded steps takes a few dozen.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf
from typing import Any, Generic, NamedTuple, TypeVar

from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from simmock.contracts.fuzzing import shorter_lists
from simmock.contracts.server.driver import Driver
from simmock.contracts.server.exchanges import Broken, Stopped
from simmock.contracts.server.generated import QUIET, SECONDS_OF_EXAMPLES

_D = TypeVar("_D", bound=Driver)
_T = TypeVar("_T")

_STEPS = 20
_SECONDS_OF_SHRINKING = 2 * SECONDS_OF_EXAMPLES


def chosen(members: list[_T], position: int) -> _T:
    return members[min(position, len(members) - 1)]


class TakenStep(NamedTuple):
    name: str
    choices: dict[str, int]


@dataclass
class Search(Generic[_D]):
    api: _D
    deadline: float
    longest: float = inf
    """The most steps that a sequence may have while a failure is being shrunk."""
    failed: "Machine[_D] | None" = None
    stop: Stopped | None = None

    @property
    def over(self) -> bool:
        return bool(self.failed or self.stop) or time.monotonic() > self.deadline


class Machine(RuleBasedStateMachine, Generic[_D]):
    def __init__(self, search: Search[_D]) -> None:
        super().__init__()
        self.search, self.api = search, search.api
        self.log: list[str] = []
        """A line for each step that did something."""
        self.steps: list[TakenStep] = []
        self.broken: Broken | None = None

    def begin(self) -> None:
        """Runs before the first step."""

    def take(self, action: Callable[..., None], choices: dict[str, int]) -> None:
        logged = len(self.log)
        if self.search.over or logged >= self.search.longest:
            return
        try:
            if not logged:
                self.api.start_afresh()
                self.begin()
            action(self, **choices)
        except Stopped as stop:
            self.search.stop = stop
        except Broken as broken:
            if len(self.log) <= self.search.longest:
                self.broken, self.search.failed = broken, self
        if len(self.log) > logged:
            self.steps.append(TakenStep(action.__name__, choices))


def step(most_repeats: int = 1, **counts: int) -> Callable[[Callable[..., None]], Any]:
    """Makes a method a rule of the machine. Each argument is drawn from below its count."""

    def decorate(action: Callable[..., None]) -> Any:
        def guarded(self: Machine[Any], repeats: int = 1, **choices: int) -> None:
            for _ in range(repeats):
                self.take(action, choices)

        strategies: dict[str, Any] = {name: st.integers(0, n - 1) for name, n in counts.items()}
        guarded.__name__ = action.__name__
        declare: Any = rule(repeats=st.integers(1, most_repeats), **strategies)
        return declare(guarded)

    return decorate


def explore(machine: type[Machine[_D]], api: _D) -> None:
    search = Search(api, time.monotonic() + SECONDS_OF_EXAMPLES)
    factory: Any = seed(api.target.seed)(lambda: machine(search))
    limits = settings(
        QUIET, max_examples=api.target.examples, stateful_step_count=_STEPS, phases=[Phase.generate]
    )
    run_state_machine_as_test(factory, settings=limits)
    if search.failed:
        shortest = _shrunk(search.failed)
        assert shortest.broken
        lines = "".join(f"\n  {number}. {line}" for number, line in enumerate(shortest.log, 1))
        shortest.broken.message += f" The shortest sequence found:{lines}"
        raise shortest.broken
    if search.stop:
        raise search.stop


def _shrunk(failed: Machine[_D]) -> Machine[_D]:
    """A failure that cannot be had again, or within the budget, stands as it was found."""
    search, tried = failed.search, [failed.steps]
    search.deadline = time.monotonic() + _SECONDS_OF_SHRINKING
    while steps := next((each for each in _simpler(failed.steps) if each not in tried), None):
        tried.append(steps)
        search.failed, search.longest = None, len(failed.log)
        machine = type(failed)(search)
        for name, choices in steps:
            getattr(machine, name)(**choices)
        machine.teardown()  # its probes may find a shorter failure of another shape
        failed = machine if machine.broken else failed
    return failed


def _simpler(steps: list[TakenStep]) -> Iterator[list[TakenStep]]:
    """With a run of steps dropped, longest first; then with one choice lowered in every step."""
    yield from filter(None, shorter_lists(steps))
    for key, value in sorted({choice for step in steps for choice in step.choices.items()}):
        for lower in range(value):
            yield [
                TakenStep(name, choices | {key: lower} if choices.get(key) == value else choices)
                for name, choices in steps
            ]
