"""Running a Hypothesis state machine against a live server, and keeping its shortest failure.

A real simulated user never says the same twice, and Hypothesis gives up on a test whose choices
depend on such answers. So every step is always on offer, and does nothing where it does not apply.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Generic, TypeVar

from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.errors import Flaky
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from contracts.server.driver import Driver
from contracts.server.generated import QUIET, SECONDS_OF_EXAMPLES
from contracts.server.messages import Broken, Stopped

_D = TypeVar("_D", bound=Driver)
_T = TypeVar("_T")

_STEPS = 20
_REQUESTS_FOR_SHRINKING = 800

POSITIONS = st.integers(0, 5)


def chosen(members: list[_T], position: int) -> _T:
    return members[position % len(members)]


@dataclass
class Search(Generic[_D]):
    api: _D
    deadline: float = field(default_factory=lambda: time.monotonic() + SECONDS_OF_EXAMPLES)
    last_request: float = float("inf")
    shortest: tuple[list[str], Broken] | None = None
    stop: Stopped | None = None

    @property
    def over(self) -> bool:
        spent = self.api.wire.sent >= self.last_request or time.monotonic() > self.deadline
        return spent or self.stop is not None

    def note(self, story: list[str], broken: Broken) -> None:
        if self.shortest is None:
            self.deadline = time.monotonic() + 2 * SECONDS_OF_EXAMPLES
            self.last_request = self.api.wire.sent + _REQUESTS_FOR_SHRINKING
        if self.shortest is None or len(story) < len(self.shortest[0]):
            self.shortest = story, broken


class Machine(RuleBasedStateMachine, Generic[_D]):
    def __init__(self, search: Search[_D]) -> None:
        super().__init__()
        self.search, self.api = search, search.api
        self.story: list[str] = []

    def begin(self) -> None:
        """Runs before the first step."""


def step(**strategies: Any) -> Callable[[Callable[..., None]], Any]:
    def decorate(action: Callable[..., None]) -> Any:
        @wraps(action)
        def guarded(self: Machine[Any], **choices: Any) -> None:
            if self.search.over:
                return
            try:
                if not self.story:
                    self.api.start_afresh()
                    self.begin()
                action(self, **choices)
            except Stopped as stop:
                self.search.stop = stop
            except Broken as broken:
                self.search.note(self.story, broken)
                raise

        return rule(**strategies)(guarded)  # type: ignore[no-untyped-call]

    return decorate


def explore(machine: type[Machine[_D]], api: _D) -> None:
    search = Search(api)
    limits = settings(
        QUIET,
        max_examples=api.target.examples,
        stateful_step_count=_STEPS,
        phases=[Phase.generate, Phase.shrink],
    )
    # A failure that cannot be had again, or whose shrinking was cut short, is still a failure.
    with suppress(Broken, Flaky):
        factory: Any = seed(api.target.seed)(lambda: machine(search))
        run_state_machine_as_test(factory, settings=limits)
    if search.shortest:
        story, broken = search.shortest
        steps = [f"  {number}. {line}" for number, line in enumerate(story, 1)]
        broken.message = "\n".join([f"{broken.message} The shortest sequence found:", *steps])
        raise broken
    if search.stop:
        raise search.stop
