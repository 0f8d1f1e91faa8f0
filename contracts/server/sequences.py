"""Playing the steps of a Hypothesis state machine on a live server, and shrinking what fails.

A real simulated user never says the same twice, and Hypothesis gives up on a test whose choices
depend on such answers. So every step is always on offer, and does nothing where it does not apply.

Each sequence starts runs that may cost money. So there are a few long ones, and the recorded steps
are shrunk here, in a few dozen tries where Hypothesis's own shrinker takes hundreds.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import inf
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from hypothesis import seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from ..fuzzing import shorter_lists
from ..invariants.exchanges import Broken
from .driver import Chat, Driver
from .generated import QUIET, SECONDS_OF_EXAMPLES
from .wire import Stopped

_C = TypeVar("_C", bound=Chat)

_RUNS = 3
_CHATS = 4
"""Of each run, those that steps choose from. They are few, so that steps meet."""
_VARIANTS = 4
_STEPS = 50
_EXAMPLES_PER_SEQUENCE = 5
_SECONDS_OF_SHRINKING = 2 * SECONDS_OF_EXAMPLES


class Step(NamedTuple):
    action: str
    run: int = 0
    chat: int = 0
    variant: int = 0


class Walk(Generic[_C]):
    """One sequence of steps. It ends at its first failure."""

    ACTIONS: ClassVar[Sequence[str]]
    """The methods that take a step on a chat. One that is listed twice is drawn twice as often."""
    TURN: ClassVar[str]
    """The one that every chat gets at the end, since harm to it shows only on its next turn."""
    NOUNS: ClassVar[tuple[str, str]]
    """For a run and for a chat."""
    AT_FIRST: ClassVar[int] = _CHATS
    """How many of a new run's chats are used."""

    def __init__(self, api: Driver[_C]) -> None:
        self.api = api
        self.runs: list[list[_C]] = []
        self.steps: list[Step] = []
        """Those that did something."""
        self.log: list[str] = []

    def failure(self, steps: list[Step], deadline: float, longest: float = inf) -> Broken | None:
        self.api.start_afresh()
        self.step = Step("start")
        try:
            self.start()
            for step in self._with_last_turns(steps):
                if len(self.log) >= longest or time.monotonic() > deadline:
                    break
                self._take(step)
        except Broken as broken:
            lines = "".join(f"\n  {number}. {line}" for number, line in enumerate(self.log, 1))
            broken.message += f" The shortest sequence found:{lines}"
            return broken
        return None

    def start(self, _: object = None) -> None:
        if len(self.runs) < _RUNS:
            self.note(f"start {self.NOUNS[0]} {len(self.runs) + 1}")
            self.runs.append(self.api.start_run()[: self.AT_FIRST])

    def note(self, deed: str) -> None:
        self.steps.append(self.step)
        self.log.append(deed)

    def _take(self, step: Step) -> None:
        run = min(step.run, len(self.runs) - 1)
        self.step, self.chats = step, self.runs[run]
        chat = min(step.chat, len(self.chats) - 1)
        self.run_name = f"{self.NOUNS[0]} {run + 1}"
        self.name = f"{self.NOUNS[1]} {chat + 1} of {self.run_name}"
        getattr(self, step.action)(self.chats[chat])

    def _with_last_turns(self, steps: list[Step]) -> Iterator[Step]:
        yield from steps
        for run, chats in enumerate(self.runs):
            yield from (Step(self.TURN, run, chat) for chat in range(len(chats[:_CHATS])))


def explore(kind: type[Walk[_C]], api: Driver[_C]) -> None:
    deadline = time.monotonic() + SECONDS_OF_EXAMPLES
    for steps in _sequences(kind.ACTIONS, api):
        walk = kind(api)
        if time.monotonic() < deadline and (broken := walk.failure(steps, deadline)):
            raise _shrunk(walk, broken)


def _sequences(actions: Sequence[str], api: Driver[Any]) -> list[list[Step]]:
    sequences: list[list[Step]] = []
    choices = (st.sampled_from(range(count)) for count in (_RUNS, _CHATS, _VARIANTS))

    class Machine(RuleBasedStateMachine):
        def __init__(self) -> None:
            super().__init__()
            sequences.append([])

        @rule(step=st.builds(Step, st.sampled_from(actions), *choices))
        def take(self, step: Step) -> None:
            sequences[-1].append(step)

    # Hypothesis spends its first example on the simplest sequence.
    count = 1 + max(api.target.examples // _EXAMPLES_PER_SEQUENCE, 1)
    limits = settings(QUIET, max_examples=count, stateful_step_count=_STEPS)
    run_state_machine_as_test(seed(api.target.seed)(Machine), settings=limits)
    return list(filter(None, sequences))


def _shrunk(failed: Walk[_C], broken: Broken) -> Broken:
    """A failure that cannot be had again, or within the budget, stands as it was found."""
    tried, deadline = [failed.steps[1:]], time.monotonic() + _SECONDS_OF_SHRINKING
    with suppress(Stopped):
        while time.monotonic() < deadline and (steps := _simpler(failed.steps[1:], tried)):
            tried.append(steps)
            walk = type(failed)(failed.api)
            # Its last turns may find a shorter failure of another shape.
            if found := walk.failure(steps, deadline, longest=len(failed.log)):
                failed, broken = walk, found
    return broken


def _simpler(steps: list[Step], tried: list[list[Step]]) -> list[Step]:
    """All on the first run; or else with a stretch of steps dropped, longest first."""
    candidates = [[step._replace(run=0) for step in steps], *shorter_lists(steps)]
    return next((each for each in candidates if each and each not in tried), [])
