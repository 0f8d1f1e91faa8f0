"""Trying the chosen rules against one server."""

import signal
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from inspect import isgeneratorfunction
from pathlib import Path
from typing import Any, NamedTuple, Self

from simmock.contracts.fuzzing import temporary_hypothesis_storage
from simmock.contracts.reporting import CheckReport, Failure, Outcome, Policy
from simmock.contracts.server import futureagi, netra
from simmock.contracts.server.curl import reproduction
from simmock.contracts.server.driver import SCENARIOS_TRIED, Driver, RuleState
from simmock.contracts.server.exchanges import Broken, Needs, NeedsAnotherUser, Stopped
from simmock.contracts.server.leftovers import handling, uninterrupted
from simmock.contracts.server.rulebook import Rulebook, Settling
from simmock.contracts.server.target import Target
from simmock.mockserver.errors import InputError, suggestion
from simmock.mockserver.printable import printable, shorten
from simmock.mockserver.rules import Rule

Progress = Callable[[str], None]

_PLATFORMS: dict[str, tuple[Callable[[Target, Callable[[], None]], Driver], Rulebook]] = {
    "futureagi": (futureagi.FutureAgi, futureagi.RULES),
    "netra": (netra.Netra, netra.RULES),
}
_HAPPY_PATH = "server.flow.happy-path"
_ABOUT_EVERY_ANSWER = "server.answers."
_FAILURES_KEPT = 10
_LONGEST_QUOTE = 400


class ServerReport(CheckReport):
    left_behind: list[str] = []
    """What the check made on the server and could not remove."""


def server_rules(platform: str = "futureagi") -> list[Rule]:
    if platform not in _PLATFORMS:
        raise InputError(f"There is no platform {platform!r}. {suggestion(platform, _PLATFORMS)}")
    return list(_PLATFORMS[platform][1])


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
        others = [each for each in later if not each.id.startswith(_ABOUT_EVERY_ANSWER)]
        # Those that will wait as well go first, so that all the waits overlap.
        others.sort(key=lambda each: not isgeneratorfunction(self._trials[each]))
        begun = {*self._outcomes, *self._waiting}
        untried = (each for each in (rule, *others) if each not in begun)
        while rule not in self._outcomes:
            first = next(iter(self._waiting), None)
            if first and time.monotonic() - self._waiting[first].since >= self._api.settling_time:
                steps, self._api.state, _ = self._waiting.pop(first)
                self._api.note_wait(self._api.settling_time)
                self._advance(first, steps)
            elif following := next(untried, None):
                self._api.state = RuleState()
                self._api.states.append(self._api.state)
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
        failures, needs, error = self._api.state.failures, "", ""
        try:
            yield from self._try(rule)
        except Broken as broken:
            if broken.message in self._basic_faults:
                error = f"The failure under {_HAPPY_PATH} stands in the way."
            else:
                failures.append(broken)
        except Needs as lacking:
            needs = str(lacking)
        except Stopped as stop:
            error = str(stop)
            if stop.unanswered:
                failures.append(Broken(error, stop.unanswered, "an answer", alone=True))
        if rule.id == _HAPPY_PATH:
            self._basic_faults = {broken.message for broken in failures}
        if failures or error:
            self._api.stop_sharing()
        self._api.start_afresh()
        return Outcome(rule, list(map(self._failure, failures[:_FAILURES_KEPT])), needs, error)

    def _try(self, rule: Rule) -> Settling:
        api = self._api
        for attempt in range(SCENARIOS_TRIED + 1):
            api.state.shares, api.state.scenario = attempt == 0, attempt % SCENARIOS_TRIED
            api.start_afresh()
            try:
                yield from self._trials[rule](api) or ()
                return
            except NeedsAnotherUser:
                if api.state.failures or attempt == SCENARIOS_TRIED:
                    raise

    def _failure(self, broken: Broken) -> Failure:
        redacted = self._target.redacted
        return Failure(
            message=broken.message,
            expected=shorten(redacted(broken.expected), _LONGEST_QUOTE),
            actual=shorten(redacted(broken.actual), _LONGEST_QUOTE),
            reproduce=reproduction(self._target.base_url, broken.reply, broken.alone),
        )

    def _show_progress(self) -> None:
        budget = f"{self._wire.sent:,} of at most {self._target.max_requests:,} requests"
        self._on_progress(f"{self._doing}; {budget}")
