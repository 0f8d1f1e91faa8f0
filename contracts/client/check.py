"""From many plans, tried several at once, to one outcome for each rule."""

import os
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import cache
from itertools import islice, takewhile
from math import inf
from queue import SimpleQueue
from threading import Event

from simmock.mockserver.errors import InputError
from simmock.mockserver.rules import Rule
from simmock.mockserver.settings import PlatformName
from simmock.mockserver.text.printable import counted, one_line

from ..interruptions import interruptions_noted
from ..reporting import CheckReport, Failure, Outcome, Policy, matching
from . import rules
from .cases import cases
from .plan import Plan
from .staging import Client, Stage
from .trial import Trial, rules_tested

CORES = os.cpu_count() or 1

_TIMEOUT = 60
_AT_WORK = min(max(4, CORES), 16)
_AT_MOST = 32
"""By default. A client that backs off or hangs needs no core, so another starts beside it."""
_WAKE_SECONDS = 0.05
_SLOW_STORM_SECONDS = 5


def chosen_cases(platform: PlatformName, policy: Policy, globs: Sequence[str]) -> dict[str, Plan]:
    """Those that match a glob, or lie under it, and that put a chosen rule to the test."""
    every = cases(platform)
    wanted = matching(globs or "*", every, "--case")
    return {
        name: plan
        for name, plan in every.items()
        if name in wanted and rules_tested(plan, plan.faults).intersection(policy.rules)
    }


class Runner:
    """Tries plans on one client, several at once."""

    def __init__(
        self,
        client: Client,
        timeout: float = _TIMEOUT,
        jobs: int | None = None,
        on_progress: Callable[[str], None] = lambda text: None,
    ) -> None:
        if isinstance(client, str) or not client:
            raise InputError("Give the client as a function, or as a command in a list of words.")
        if not 0 < timeout < inf or (jobs is not None and jobs < 1):
            raise InputError("The timeout and the number of jobs must be finite and above 0.")
        self.client, self.timeout = client, timeout
        self.jobs = jobs or (1 if callable(client) else _AT_MOST)
        self._at_work = jobs or _AT_WORK
        self.progress = "starting"
        """Is handed to `on_progress` many times a second, whether or not it has changed."""
        self._on_progress = on_progress
        self._cancelled = Event()
        self._control = cache(lambda plan: self._played(plan, timeout))
        self._stages: list[Stage] = []
        self._free_stages = SimpleQueue[Stage]()

    def trial(self, plan: Plan, timeout: float | None = None) -> Trial:
        trial = self._played(plan, timeout or self.timeout)
        trial.diagnose(self._control)
        return trial

    def each(
        self,
        plans: Iterable[Plan],
        work: Callable[[Plan], Trial],
        on_done: Callable[[Trial], None] = lambda trial: None,
    ) -> list[Trial]:
        """In order. A plan is taken only when there is room for it, and no client outlives this."""
        left, futures, running = iter(plans), [], set[Future[Trial]]()
        with interruptions_noted() as stop_if_interrupted, ThreadPoolExecutor(self.jobs) as pool:
            try:
                while True:
                    for plan in islice(left, self._room(len(running))):
                        self._have_stages(len(running) + 1)
                        futures.append(pool.submit(work, plan))
                        running.add(futures[-1])
                    if not running:
                        return [future.result() for future in futures]
                    stop_if_interrupted()
                    self._on_progress(self.progress)
                    done, running = wait(running, _WAKE_SECONDS, FIRST_COMPLETED)
                    for future in done:
                        on_done(future.result())
            except BaseException:
                self._cancelled.set()
                raise

    def _room(self, running: int) -> int:
        waiting = sum(stage.waiting for stage in self._stages)
        return max(min(self._at_work + waiting, self.jobs) - running, 0)

    def _have_stages(self, number: int) -> None:
        if len(self._stages) < number:
            self._stages.append(Stage(self.client, self._cancelled))
            self._free_stages.put(self._stages[-1])

    def _played(self, plan: Plan, timeout: float) -> Trial:
        stage = self._free_stages.get()
        try:
            return Trial(stage.play(plan, timeout))
        finally:
            self._free_stages.put(stage)


class ClientCheck:
    """Gives one report: on the named cases, on saved ones, or on the plans that a fuzzer plays."""

    def __init__(self, runner: Runner, platform: PlatformName, policy: Policy) -> None:
        self.runner, self.policy = runner, policy
        self.platform: PlatformName = platform
        self.news = [rule for rule in policy.rules if rule.id not in policy.known]
        """The rules that the user asked about, and does not already know to fail."""
        self._tested = set[Rule]()
        self._failures = defaultdict[Rule, list[Failure]](list)
        self._problem = ""
        self._hung = False

    def run_cases(self, plans: Mapping[str, Plan], option: str) -> CheckReport:
        """`option` is the one that picks such a case: `case` or `replay`."""
        trials = self.play(plans.values(), len(plans), self.runner.trial)
        named = zip(plans, trials, strict=False)
        # The simplest case that breaks a rule is the one to read first.
        for name, trial in sorted(named, key=lambda each: bool(each[1].plan.faults)):
            for rule in trial.broken:
                self.blame(rule, trial, f"Case {name}", option, name)
        part = f"{len(trials):,} of " if len(trials) < len(plans) else ""
        return self.report(part + counted(len(plans), "case"))

    def play(self, plans: Iterable[Plan], total: int, work: Callable[[Plan], Trial]) -> list[Trial]:
        """In order. It stops once the check has failed in a way that makes more runs pointless."""
        found: list[bool] = []

        def note(trial: Trial) -> None:
            found.append(bool(trial.broken))
            self.runner.progress = f"{len(found):,} of {total:,}, {sum(found):,} with a finding"
            self._tested |= trial.tested
            self._problem = self._problem or trial.problem
            news = trial.broken.keys() & self.news
            is_slow = trial.active_seconds > _SLOW_STORM_SECONDS
            self._hung |= rules.TERMINATES in news or (is_slow and rules.NO_RETRY_STORM in news)

        wanted = takewhile(lambda _: not (self._problem or self._hung), plans)
        trials = self.runner.each(wanted, work, note)
        self._hung &= len(trials) < total  # otherwise it has cost no run
        return trials

    def blame(self, rule: Rule, trial: Trial, label: str, option: str, value: str | int) -> None:
        """`option` and its `value` make the command, or the call, that shows the failure again."""
        client, timeout = self.runner.client, self.runner.timeout
        verb, keyword = ("check", "cases") if option == "case" else ("fuzz", option)
        if callable(client):
            rerun = f"{verb}_client(client, {self.platform!r}, {keyword}={value!r})"
        else:
            words = [f"{verb}-client", "--platform", self.platform, f"--{option}", str(value)]
            if timeout != _TIMEOUT:
                words += ["--timeout", f"{timeout:g}"]
            if rule.level == "should":
                words.append("--strict")
            rerun = shlex.join(["simmock", *words, "--", *client])
        timeline = [f"# {one_line(line)}" for line in trial.timeline]
        message = f"{one_line(f'{label}: {trial.plan}')}.\n{one_line(trial.broken[rule])}"
        self._failures[rule].append(Failure(message=message, reproduce=[*timeline, rerun]))

    def report(self, ran: str) -> CheckReport:
        outcomes = map(self._outcome, self.policy.rules)
        return self.policy.judge(f"Client on {self.platform}, {ran}", outcomes)

    def _outcome(self, rule: Rule) -> Outcome:
        failures = self._failures[rule]
        if self._problem:
            # The other rules' failures would only repeat it.
            telling = rule in (rules.RUNS_TO_END, rules.TERMINATES)
            return Outcome(rule, failures[:1] if telling else (), error=self._problem)
        if self._hung and not failures:
            return Outcome(rule, needs="the runs that were left out once the client would not stop")
        if failures or rule in self._tested:
            return Outcome(rule, failures)
        echoing = ", with an agent that echoes" if rule in rules.NEED_AN_ECHO else ""
        return Outcome(rule, needs=f"a run that puts it to the test{echoing}")
