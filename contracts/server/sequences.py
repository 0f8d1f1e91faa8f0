"""Running a Hypothesis state machine against a live server, and shrinking what it finds.

A real simulated user never says the same twice, and Hypothesis gives up on a test whose choices
depend on such answers. So every step is always on offer, and does nothing where it does not apply.

Each sequence starts runs that may cost money. So there are a few long ones, and the recorded steps
are shrunk here, in a few dozen tries where Hypothesis's own shrinker takes hundreds.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from math import inf
from typing import ClassVar, Generic, NamedTuple, TypeVar

from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from ..fuzzing import shorter_lists
from ..invariants.exchanges import Broken
from .driver import Driver
from .generated import QUIET, SECONDS_OF_EXAMPLES
from .trials import Stopped

_D = TypeVar("_D", bound=Driver)
_T = TypeVar("_T")

RUNS = 3
MEMBERS = 4
"""Of each run, the calls or items that steps choose from. They are few, so that steps meet."""
_STEPS = 50
_EXAMPLES_PER_SEQUENCE = 5
_SECONDS_OF_SHRINKING = 2 * SECONDS_OF_EXAMPLES


def chosen(members: Sequence[_T], position: int) -> _T:
    return members[min(position, len(members) - 1)]


class Step(NamedTuple):
    action: str
    run: int
    member: int
    variant: int = 0


class Walk(ABC, Generic[_D]):
    """One sequence of steps. It ends at its first failure."""

    ACTIONS: ClassVar[Sequence[str]]
    """The methods that take a step. One that is listed twice is drawn twice as often."""

    def __init__(self, api: _D, deadline: float, longest: float = inf) -> None:
        self.api, self._deadline, self._longest = api, deadline, longest
        self.log: list[str] = []
        """A line for each thing that was done."""
        self.steps: list[Step] = []
        self.ending: Broken | Stopped | None = None
        self._is_over = False

    @abstractmethod
    def begin(self) -> None:
        """Starts the first run."""

    @abstractmethod
    def probes(self) -> list[Step]:
        """A turn in each conversation, since harm to one shows only on its next turn."""

    def take(self, step: Step) -> None:
        logged = len(self.log)
        if self._is_over or logged >= self._longest or time.monotonic() > self._deadline:
            return
        self._is_over = True  # and it stays so after any exception, Ctrl-C included
        try:
            if not logged:
                self.api.start_afresh()
                self.begin()
            getattr(self, step.action)(step)
            self._is_over = False
        except (Broken, Stopped) as ending:
            self.ending = ending
        if len(self.log) > logged:
            self.steps.append(step)

    def finish(self) -> None:
        for step in self.probes() if self.log else ():
            self.take(step)
        self._is_over = True


def explore(kind: type[Walk[_D]], api: _D) -> None:
    deadline = time.monotonic() + SECONDS_OF_EXAMPLES
    walks: list[Walk[_D]] = []
    choices = (st.sampled_from(range(count)) for count in (RUNS, MEMBERS, 4))

    class Machine(RuleBasedStateMachine):
        def __init__(self) -> None:
            super().__init__()
            if not (walks and walks[-1].ending):
                walks.append(kind(api, deadline))

        @rule(step=st.builds(Step, st.sampled_from(kind.ACTIONS), *choices))
        def take(self, step: Step) -> None:
            walks[-1].take(step)

        def teardown(self) -> None:
            walks[-1].finish()

    # Hypothesis spends its first example on the simplest sequence.
    count = 1 + max(api.target.examples // _EXAMPLES_PER_SEQUENCE, 1)
    limits = settings(
        QUIET, max_examples=count, stateful_step_count=_STEPS, phases=[Phase.generate]
    )
    run_state_machine_as_test(seed(api.target.seed)(Machine), settings=limits)
    walk = _shrunk(walks[-1]) if isinstance(walks[-1].ending, Broken) else walks[-1]
    if isinstance(walk.ending, Broken):
        lines = "".join(f"\n  {number}. {line}" for number, line in enumerate(walk.log, 1))
        walk.ending.message += f" The shortest sequence found:{lines}"
    if walk.ending:
        raise walk.ending


def _shrunk(failed: Walk[_D]) -> Walk[_D]:
    """A failure that cannot be had again, or within the budget, stands as it was found."""
    tried, deadline = [failed.steps], time.monotonic() + _SECONDS_OF_SHRINKING
    while steps := next((each for each in _simpler(failed.steps) if each not in tried), None):
        tried.append(steps)
        walk = type(failed)(failed.api, deadline, longest=len(failed.log))
        for step in steps:
            walk.take(step)
        walk.finish()  # its probes may find a shorter failure of another shape
        if isinstance(walk.ending, Broken) and len(walk.log) <= len(failed.log):
            failed = walk
    return failed


def _simpler(steps: list[Step]) -> Iterator[list[Step]]:
    """All on the first run; then with a stretch of steps dropped, longest first."""
    yield [step._replace(run=0) for step in steps]
    yield from filter(None, shorter_lists(steps))
