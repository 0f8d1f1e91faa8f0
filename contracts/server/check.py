"""Trying the chosen rules against one server."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from importlib.util import find_spec
from inspect import isgeneratorfunction, signature
from pathlib import Path
from typing import Any

from simmock.mockserver.errors import InputError, suggestion
from simmock.mockserver.rules import Rule

from ..fuzzing import temporary_hypothesis_storage
from ..interruptions import interruptions_noted
from ..invariants.exchanges import Broken
from ..invariants.observer import ABOUT_EVERY_ANSWER, HAPPY_PATH
from ..reporting import CheckReport, Outcome, Policy
from . import futureagi, netra
from .driver import SCENARIOS_TRIED, Driver, RuleState
from .futureagi.api import FutureAgi
from .netra.api import Netra
from .target import Target
from .trials import Needs, NeedsAnotherUser, Settling, Trial
from .wire import Stopped

_PLATFORMS: dict[str, tuple[type[Driver[Any]], list[Trial]]] = {
    "futureagi": (FutureAgi, futureagi.TRIALS),
    "netra": (Netra, netra.TRIALS),
}
_ON_REQUEST = ("server.setup.", "server.cancel.", "server.rerun.", "server.datasets.round-trip")


class ServerReport(CheckReport):
    left_behind: list[str] = []
    """What the check made on the server and could not remove."""


def server_rules(platform: str = "futureagi") -> list[Rule]:
    if platform not in _PLATFORMS:
        raise InputError(f"There is no platform {platform!r}. {suggestion(platform, _PLATFORMS)}")
    driver, trials = _PLATFORMS[platform]
    about_answers = [r for r in driver.OBSERVER.RULES if r.id.startswith(ABOUT_EVERY_ANSWER)]
    return [trial.rule for trial in trials] + about_answers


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
    policy = Policy(server_rules(target.platform), only, skip, strict, known_failures)
    return ServerCheck(target).report(policy)


class ServerCheck:
    """One budget of requests, from connecting to tidying up."""

    def __init__(self, target: Target, show: Callable[[str], None] = lambda line: None) -> None:
        driver, trials = _PLATFORMS[target.platform]
        self._target, self._show = target, show
        self._trials = {trial.rule: trial for trial in trials}
        self._api = driver(target, self._show_progress)
        self._doing = "connecting"
        self._basic_faults: set[str] = set()

    @property
    def left_behind(self) -> list[str]:
        """Once the check is over, what it could not remove from the server."""
        return self._api.leftovers.described(self._target.redacted)

    def report(self, policy: Policy) -> ServerReport:
        target, outcomes = self._target, self.outcomes(policy.rules).values()
        title = f"{target.base_url} as {target.platform}, with the dataset {target.dataset!r}"
        report = policy.judge(f"{title} and seed {target.seed}", outcomes, self._api.wire.traffic)
        return ServerReport(**dict(report), left_behind=self.left_behind)

    def outcomes(self, rules: Sequence[Rule]) -> dict[Rule, Outcome]:
        require_check_extra()
        self._target.validate()
        try:
            with interruptions_noted(borne=0) as self._stop_if_interrupted:
                try:
                    self._connect()
                    with temporary_hypothesis_storage():
                        self._try_all(rules)
                finally:
                    self._api.leftovers.remove_all(self._target.lag)
        except BaseException as error:
            for line in self.left_behind:
                error.add_note(line)
            raise
        # Only now, since the rules about every answer judge the traffic of all the others.
        scores, states = self._api.scores, self._api.states.items()
        return {rule: scores.outcome(rule, state.needs, state.error) for rule, state in states}

    def _connect(self) -> None:
        try:
            self._api.connect()
        except Stopped as stop:
            if stop.unanswered is None:
                raise InputError(stop.reason) from None
            raise self._api.unusable("Cannot reach the server", stop.unanswered) from None
        self._api.start_afresh()

    def _try_all(self, rules: Sequence[Rule]) -> None:
        """While one waits for the server to settle, others are tried."""
        api = self._api
        trials = [self._trials.get(rule, Trial(rule, self._tour)) for rule in rules]
        # After the happy path come those that wait, so that all the waits overlap.
        trials.sort(key=lambda each: (each.rule != HAPPY_PATH, not isgeneratorfunction(each.play)))
        waiting: deque[tuple[float, RuleState, Settling]] = deque()
        while trials or waiting:
            if waiting and time.monotonic() - waiting[0][0] >= api.settling_time:
                _, api.state, steps = waiting.popleft()
                api.note_wait(api.settling_time)
            elif trials:
                trial = trials.pop(0)
                api.state = api.states[trial.rule] = RuleState(trial.watched)
                self._doing = f"rule {len(api.states)} of {len(rules)}, {trial.rule.id}"
                steps = self._steps(trial)
            else:
                self._show_progress()
                time.sleep(0.02)
                continue
            with suppress(StopIteration):
                next(steps)
                waiting.append((time.monotonic(), api.state, steps))

    def _steps(self, trial: Trial) -> Settling:
        api, state = self._api, self._api.state
        try:
            yield from self._attempts(trial)
        except Broken as broken:
            if broken.message in self._basic_faults:
                state.error = f"The failure under {HAPPY_PATH.id} stands in the way."
            else:
                state.failures.append(broken)
        except Needs as lacking:
            state.needs = str(lacking)
        except Stopped as stop:
            state.error = stop.reason
            if stop.unanswered:
                stop.unanswered.trail = tuple(state.trail)
                state.failures.append(Broken(state.error, stop.unanswered, "an answer", alone=True))
        if trial.rule == HAPPY_PATH:
            self._basic_faults = {broken.message for broken in state.failures}
        if trial.rule in self._trials and all(r.id in state.tested for r in trial.watched[:1]):
            api.scores.tested.add(trial.rule.id)
        for failure in state.failures:
            api.blame(trial.rule.id, failure)
        if state.failures or state.error:
            api.stop_sharing()
        api.start_afresh()

    def _attempts(self, trial: Trial) -> Settling:
        api = self._api
        if trial.rule.id.startswith(_ON_REQUEST) and not self._target.allow_changes:
            raise Needs("--allow-changes")
        for attempt in range(SCENARIOS_TRIED + 1):
            api.state.attempt = attempt
            api.start_afresh()
            try:
                names = signature(trial.play).parameters
                arguments = [api if name == "api" else getattr(api, name)() for name in names]
                yield from trial.play(*arguments) or ()
                return
            except NeedsAnotherUser:
                if api.state.failures or attempt == SCENARIOS_TRIED:
                    raise

    def _tour(self) -> None:
        """Makes traffic for the rules about every answer. Other rules judge what it is told."""
        if not self._is_tour_complete:
            raise Needs(f"a server that keeps {HAPPY_PATH.id}, or most answers are never seen")

    @cached_property
    def _is_tour_complete(self) -> bool:
        try:
            with suppress(Needs):
                self._api.tour()
        except Broken:
            return False
        return True

    def _show_progress(self) -> None:
        self._stop_if_interrupted()
        budget = f"{self._api.wire.sent:,} of at most {self._target.max_requests:,} requests"
        self._show(f"{self._doing}; {budget}")
