"""Trying the chosen rules against one server."""

import signal
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from inspect import isgeneratorfunction
from pathlib import Path
from typing import Any, NamedTuple, Self

from simmock.mockserver.errors import InputError, suggestion
from simmock.mockserver.rules import Rule
from simmock.mockserver.text.printable import printable

from ..fuzzing import temporary_hypothesis_storage
from ..invariants.exchanges import Broken
from ..invariants.observer import ABOUT_EVERY_ANSWER, HAPPY_PATH
from ..reporting import CheckReport, Outcome, Policy
from . import futureagi, netra
from .driver import SCENARIOS_TRIED, Driver, RuleState
from .futureagi.api import FutureAgi
from .leftovers import handling, uninterrupted
from .netra.api import Netra
from .target import Target
from .trials import Needs, NeedsAnotherUser, Settling, Stopped, Trial

Progress = Callable[[str], None]

_PLATFORMS: dict[str, tuple[type[Driver], dict[Rule, Trial]]] = {
    "futureagi": (FutureAgi, futureagi.RULES),
    "netra": (Netra, netra.RULES),
}


class ServerReport(CheckReport):
    left_behind: list[str] = []
    """What the check made on the server and could not remove."""


def server_rules(platform: str = "futureagi") -> list[Rule]:
    if platform not in _PLATFORMS:
        raise InputError(f"There is no platform {platform!r}. {suggestion(platform, _PLATFORMS)}")
    driver, trials = _PLATFORMS[platform]
    # These have no trials. They come last, so that they judge all the traffic of the others.
    about_answers = [r for r in driver.OBSERVER.RULES if r.id.startswith(ABOUT_EVERY_ANSWER)]
    return [*trials, *about_answers]


def require_check_extra() -> None:
    if find_spec("schemathesis") is None:
        raise InputError("Checking a server needs the `check` extra: pip install 'simmock[check]'")


def check_server(
    target: Target,
    *,
    only: Sequence[str] = (),
    skip: Sequence[str] = (),
    strict: bool = False,
    known_failures: Path | None = None,
) -> ServerReport:
    """What `simmock check-server` does. Where that exits 2, this raises InputError."""
    rules = server_rules(target.platform)
    policy = Policy(rules, only=only, skip=skip, strict=strict, known_failures=known_failures)
    return ServerCheck(target).report(policy)


def _interrupt(number: int, frame: object) -> None:
    raise KeyboardInterrupt(number)


class _Waiting(NamedTuple):
    """A rule that has yielded, to let the server settle."""

    steps: Generator[None, None, Outcome]
    state: RuleState
    since: float


class ServerCheck:
    """One budget of requests. Any rule can be tried by itself, and leaving the block tidies up."""

    def __init__(self, target: Target, on_progress: Progress = lambda line: None) -> None:
        require_check_extra()
        target.validate()
        driver, self._trials = _PLATFORMS[target.platform]
        self._target, self._on_progress = target, on_progress
        self._api = driver(target, self._show_progress)
        self._wire = self._api.wire
        self.left_behind: list[str] = []
        """Once the check is over, what it could not remove from the server."""
        self._doing = "connecting"
        self._basic_faults: set[str] = set()
        self._outcomes: dict[Rule, Outcome] = {}
        self._waiting: dict[Rule, _Waiting] = {}

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            if signal.getsignal(signal.SIGTERM) is signal.SIG_DFL:  # it would skip the tidying
                stack.enter_context(handling(_interrupt, signal.SIGTERM))
            stack.push(self._tidy_up)
            try:
                self._api.connect()
            except Stopped as stop:
                if stop.unanswered is None:
                    raise InputError(str(stop)) from None
                raise self._api.unusable("Cannot reach the server", stop.unanswered) from None
            self._api.start_afresh()
            self._exit = stack.pop_all()
        return self

    def __exit__(self, *raised: Any) -> None:
        self._exit.__exit__(*raised)

    def _tidy_up(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._wire.give_one_more_chance()
        with uninterrupted():
            try:
                self._api.leftovers.remove(is_last_chance=True)
            finally:
                lines = map(self._target.redacted, self._api.leftovers.described())
                self.left_behind = list(map(printable, lines))
        if error and self.left_behind:
            error.add_note("\n".join(self.left_behind))

    def report(self, policy: Policy) -> ServerReport:
        """The whole check, from connecting to tidying up."""
        outcomes = []
        with self:
            for number, rule in enumerate(policy.rules, 1):
                self._doing = f"rule {number} of {len(policy.rules)}, {rule.id}"
                outcomes.append(self.outcome(rule, later=policy.rules[number:]))
        target = self._target
        title = f"{target.base_url} as {target.platform}, with the dataset {target.dataset!r}"
        report = policy.judge(f"{title} and seed {target.seed}", outcomes, self._wire.traffic)
        return ServerReport(**dict(report), left_behind=self.left_behind)

    def outcome(self, rule: Rule, later: Sequence[Rule] = ()) -> Outcome:
        """While it waits for the server to settle, the rules that are wanted later are tried."""
        others = [each for each in later if each in self._trials]
        # Those that will wait as well go first, so that all the waits overlap.
        others.sort(key=lambda each: not isgeneratorfunction(self._trials[each].play))
        begun = {*self._outcomes, *self._waiting}
        untried = (each for each in (rule, *others) if each not in begun)
        while rule not in self._outcomes:
            first = next(iter(self._waiting), None)
            if first and time.monotonic() - self._waiting[first].since >= self._api.settling_time:
                steps, self._api.state, _ = self._waiting.pop(first)
                self._api.note_wait(self._api.settling_time)
                self._advance(first, steps)
            elif following := next(untried, None):
                self._advance(following, self._steps(following))
            else:
                self._show_progress()
                time.sleep(0.02)
        return self._outcomes.pop(rule)

    def _advance(self, rule: Rule, steps: Generator[None, None, Outcome]) -> None:
        try:
            with temporary_hypothesis_storage():
                next(steps)
        except StopIteration as done:
            self._outcomes[rule] = done.value
        else:
            self._waiting[rule] = _Waiting(steps, self._api.state, time.monotonic())

    def _steps(self, rule: Rule) -> Generator[None, None, Outcome]:
        api, trial = self._api, self._trials.get(rule, Trial(Driver.tour_once))
        api.state = state = RuleState(watched=[each.id for each in trial.watched])
        api.states.append(state)
        needs = error = ""
        try:
            yield from self._try(trial)
        except Broken as broken:
            if broken.message in self._basic_faults:
                error = f"The failure under {HAPPY_PATH.id} stands in the way."
            else:
                state.failures.append(broken)
        except Needs as lacking:
            needs = str(lacking)
        except Stopped as stop:
            error = str(stop)
            if stop.unanswered:
                state.failures.append(Broken(error, stop.unanswered, "an answer", alone=True))
        if rule == HAPPY_PATH:
            self._basic_faults = {broken.message for broken in state.failures}
        if rule in self._trials and state.tested.issuperset(state.watched[:1]):
            api.scores.tested.add(rule.id)
        for failure in state.failures:
            api.blame(rule.id, failure)
        if state.failures or error:
            api.stop_sharing()
        api.start_afresh()
        return api.scores.outcome(rule, needs, error)

    def _try(self, trial: Trial) -> Settling:
        api = self._api
        for attempt in range(SCENARIOS_TRIED + 1):
            api.state.shares, api.state.scenario = attempt == 0, attempt % SCENARIOS_TRIED
            api.start_afresh()
            try:
                yield from trial.play(api) or ()
                return
            except NeedsAnotherUser:
                if api.state.failures or attempt == SCENARIOS_TRIED:
                    raise

    def _show_progress(self) -> None:
        budget = f"{self._wire.sent:,} of at most {self._target.max_requests:,} requests"
        self._on_progress(f"{self._doing}; {budget}")
