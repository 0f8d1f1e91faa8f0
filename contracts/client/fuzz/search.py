"""`fuzz-client`: run many plans, then shrink and save each distinct failure."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path
from time import monotonic

from simmock.contracts.client import rules
from simmock.contracts.client.edge_cases import EDGE_CASES, edge_cases_of
from simmock.contracts.client.fuzz import saved
from simmock.contracts.client.fuzz.shrinking import shrink
from simmock.contracts.client.plan import Plan
from simmock.contracts.client.platforms import PlatformName
from simmock.contracts.client.runner import CORES, Runner
from simmock.contracts.client.scoreboard import Scoreboard
from simmock.contracts.client.trial import Trial
from simmock.contracts.reporting import CheckReport, Policy
from simmock.mockserver.errors import InputError
from simmock.mockserver.printable import counted
from simmock.mockserver.rules import Rule


@dataclass(frozen=True)
class Budget:
    examples: int = 200
    seconds: float = 120
    """No plan is started after this. One that is running is waited for."""
    shrink_seconds: float = 120
    """For all failures together. Each rule's first is reported even if there is no time for it."""


class Fuzzer:
    def __init__(self, runner: Runner, policy: Policy) -> None:
        self._runner, self._policy = runner, policy
        self._scoreboard = Scoreboard(policy, runner)

    def fuzz(
        self, platform: PlatformName, seed: int, budget: Budget, folder: Path | None
    ) -> CheckReport:
        failing = self._search(platform, seed, budget)
        deadline = monotonic() + budget.shrink_seconds
        for trial, broken in self._distinct(failing, deadline).values():
            label, path = self._saved(trial, broken, folder)
            for rule in broken:
                self._scoreboard.blame(rule, trial, label, self._rerun(rule, path, platform, seed))
        ran = counted(self._scoreboard.count, "plan")
        return self._scoreboard.report(f"Client on {platform}, {ran} from seed {seed}")

    def replay(self, plans: Mapping[Path, Plan]) -> CheckReport:
        self._runner.progress = f"replaying {counted(len(plans), 'case')}"
        trials = dict(self._runner.each(plans, lambda path: self._runner.trial(plans[path])))
        for path, plan in plans.items():
            self._scoreboard.note(trials[path])
            for rule in trials[path].broken:
                rerun = self._rerun(rule, path, plan.platform)
                self._scoreboard.blame(rule, trials[path], f"Case {path}", rerun)
        return self._scoreboard.report(f"Client on {counted(len(plans), 'saved case')}")

    def _search(self, platform: PlatformName, seed: int, budget: Budget) -> list[Trial]:
        """The failing trials, in the order of their plans."""
        from simmock.contracts.client.fuzz.strategies import (
            endless_plans,  # a replay does without Hypothesis
        )

        if budget.examples < 1 or not budget.seconds > 0:
            raise InputError("The budgets of examples and of time must be above 0.")
        deadline = monotonic() + budget.seconds
        plans = takewhile(
            lambda item: item[0] == 0 or (monotonic() < deadline and not self._scoreboard.settled),
            enumerate(islice(endless_plans(platform, seed), budget.examples)),
        )
        failing: dict[int, Trial] = {}
        self._runner.progress = f"0 of {counted(budget.examples, 'plan')}"
        for (number, _), trial in self._runner.each(plans, lambda item: self._trial(item[1])):
            self._scoreboard.note(trial)
            if trial.broken:
                failing[number] = trial
            done = f"{self._scoreboard.count:,} of {counted(budget.examples, 'plan')}"
            self._runner.progress = f"{done}, {len(failing):,} with a finding"
        return [failing[number] for number in sorted(failing)]

    def _trial(self, plan: Plan) -> Trial:
        """If the client trips on the plan even without its faults, they only blur the picture."""
        trial = self._runner.trial(plan)
        if trial.broken and trial.disturbed and not trial.stopped and edge_cases_of(plan):
            calm = self._runner.trial(plan.but(faults=()))
            if any(edge_case.rule in calm.broken for edge_case in EDGE_CASES):
                return calm
        return trial

    def _distinct(
        self, failing: list[Trial], deadline: float
    ) -> dict[Plan, tuple[Trial, list[Rule]]]:
        """A failure is new unless a shrunk one breaks its rule with only traits that it shares."""
        found: dict[Plan, tuple[Trial, list[Rule]]] = {}

        def known(rule: Rule) -> Iterator[Plan]:
            return (plan for plan, (_, broken) in found.items() if rule in broken)

        for trial in failing:
            for rule in (rule for rule in trial.broken if rule in self._policy.rules):
                worth_it = self._scoreboard.is_news(rule) and not trial.problem
                worth_it &= monotonic() < deadline
                if any(not worth_it or _traits(p) <= _traits(trial.plan) for p in known(rule)):
                    continue
                small = self._shrunk(trial, rule, deadline) if worth_it else trial
                if not any(_traits(plan) <= _traits(small.plan) for plan in known(rule)):
                    _, earlier = found.get(small.plan, (small, []))
                    found[small.plan] = small, [r for r in small.broken if r in (rule, *earlier)]
        return found

    def _shrunk(self, trial: Trial, rule: Rule, deadline: float) -> Trial:
        runner = self._runner
        runner.progress = f"shrinking {rule.id}"
        # A hang is looked for with less patience, and the result is then confirmed with all of it.
        hangs = rule is rules.TERMINATES
        timeout = min(runner.timeout, 1 + 3 * trial.active_seconds) if hangs else runner.timeout

        def first_failing(plans: Iterable[Plan]) -> Trial | None:
            while monotonic() < deadline and (some := list(islice(plans, min(runner.jobs, CORES)))):
                trials = dict(runner.each(some, lambda plan: runner.trial(plan, timeout)))
                for plan in some:
                    if rule in trials[plan].broken and not trials[plan].problem:
                        runner.progress = f"shrinking {rule.id}: {plan}"
                        return trials[plan]
            return None

        small = shrink(trial, first_failing)
        if timeout < runner.timeout and small is not trial:
            [(_, small)] = runner.each([small.plan], runner.trial)
        return small if rule in small.broken else trial

    def _saved(
        self, trial: Trial, broken: list[Rule], folder: Path | None
    ) -> tuple[str, Path | None]:
        """What to call the case, and where it is."""
        news = [rule for rule in broken if self._scoreboard.is_news(rule)]
        if folder is None or not news or trial.problem:
            return "Plan", None
        try:
            path = saved.save(trial.plan, news, folder)
        except InputError as error:  # the finding matters more than the file
            return f"{error} Plan", None
        return f"Saved as {path}", path

    def _rerun(self, rule: Rule, path: Path | None, platform: PlatformName, seed: int = 0) -> str:
        if callable(self._runner.client):
            how = f"replay={str(path)!r}" if path else f"platform={platform!r}, seed={seed}"
            return f"fuzz_client(client, {how})"
        options = ("--replay", str(path)) if path else ("--platform", platform, "--seed", str(seed))
        return self._scoreboard.command_line(rule, "fuzz-client", *options)


def _traits(plan: Plan) -> set[object]:
    """What a client might be tripping on, roughly."""
    traits: set[object] = {edge_case.rule for edge_case in edge_cases_of(plan)}
    traits |= {"endless" if fault.kind == "endless" else "fault" for fault in plan.faults}
    return traits | {size for size in (1, 10) if len(plan.scenarios) > size}
