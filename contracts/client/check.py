"""From many plans to one outcome for each rule."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import takewhile
from pathlib import Path

from simmock.mockserver.rules import Rule
from simmock.mockserver.text.printable import counted, one_line

from ..reporting import CheckReport, Failure, Outcome, Policy
from ..reporting.policy import matching_names
from . import rules
from .cases import cases
from .plan import Plan
from .platforms import PlatformName
from .runner import DEFAULT_TIMEOUT, Runner
from .trial import Trial, rules_tested

_SLOW_STORM_SECONDS = 5


def chosen_cases(platform: PlatformName, policy: Policy, globs: Sequence[str]) -> dict[str, Plan]:
    """Those that match a glob, or lie under it, and that put a chosen rule to the test."""
    every, wanted = cases(platform), set[str]()
    for glob in globs or ["*"]:
        wanted.update(matching_names(glob, every, "--case", "case", "--list-cases"))
    return {
        name: plan
        for name, plan in every.items()
        if name in wanted and not rules_tested(plan).isdisjoint(policy.rules)
    }


class ClientCheck:
    """Gives one report: on the named cases, on saved ones, or on the plans that a fuzzer plays."""

    def __init__(self, runner: Runner, policy: Policy) -> None:
        self.runner, self.policy = runner, policy
        self._held: set[Rule] = set()
        self._failures: dict[Rule, list[Failure]] = defaultdict(list)
        self._problem = ""
        self._hung = False
        self._ran = ""
        self._left_out = False

    def named_cases(self, platform: PlatformName, globs: Sequence[str]) -> CheckReport:
        plans = chosen_cases(platform, self.policy, globs)
        trials = zip(plans, self.play(plans.values(), len(plans), "case"), strict=False)
        # The simplest case that breaks a rule is the one to read first.
        for name, trial in sorted(trials, key=lambda each: bool(each[1].plan.faults)):
            for rule in trial.broken:
                self.blame(rule, trial, f"Case {name}", "check", platform=platform, case=name)
        return self.report(f"Client on {platform}, {self._ran}")

    def saved_cases(self, plans: Mapping[Path, Plan]) -> CheckReport:
        trials = self.play(plans.values(), len(plans), "saved case")
        for path, trial in zip(plans, trials, strict=False):
            for rule in trial.broken:
                self.blame(rule, trial, f"Case {path}", "fuzz", replay=str(path))
        return self.report(f"Client on {self._ran}")

    def play(
        self,
        plans: Iterable[Plan],
        total: int,
        noun: str,
        work: Callable[[Plan], Trial] | None = None,
    ) -> list[Trial]:
        """In order. It stops once the check has failed in a way that makes more runs pointless."""
        trials: dict[int, Trial] = {}
        troubled, done = 0, f"0 of {counted(total, noun)}"
        self.runner.progress = done
        wanted = takewhile(lambda _: not (self._problem or self._hung), plans)
        for position, trial in self.runner.each(wanted, work or self.runner.trial):
            trials[position] = trial
            troubled += bool(trial.broken)
            done = f"{len(trials):,} of {counted(total, noun)}"
            self.runner.progress = f"{done}, {troubled:,} with a finding"
            self._held |= trial.held
            self._problem = self._problem or trial.problem
            news = [rule for rule in trial.broken if self.is_news(rule)]
            is_slow = trial.active_seconds > _SLOW_STORM_SECONDS
            self._hung |= rules.TERMINATES in news or (is_slow and rules.NO_RETRY_STORM in news)
        self._left_out = len(trials) < total
        self._ran = done if self._left_out else counted(total, noun)
        return [trials[position] for position in sorted(trials)]

    def is_news(self, rule: Rule) -> bool:
        """Whether the user asked about the rule, and does not already know that it fails."""
        return rule in self.policy.rules and rule.id not in self.policy.known

    def blame(self, rule: Rule, trial: Trial, label: str, verb: str, **options: str | int) -> None:
        """`verb` and `options` make the command, or the call, that shows the failure again."""
        client, timeout = self.runner.client, self.runner.timeout
        if callable(client):
            if "case" in options:
                options["cases"] = options.pop("case")
            keywords = ", ".join(f"{name}={value!r}" for name, value in options.items())
            rerun = f"{verb}_client(client, {keywords})"
        else:
            if timeout != DEFAULT_TIMEOUT:
                options["timeout"] = f"{timeout:g}"
            words = [word for name, value in options.items() for word in (f"--{name}", str(value))]
            if rule.level == "should":
                words.append("--strict")
            rerun = shlex.join(["simmock", f"{verb}-client", *words, "--", *client])
        timeline = [f"# {one_line(line)}" for line in trial.timeline]
        message = f"{one_line(f'{label}: {trial.plan}')}.\n{one_line(trial.broken[rule])}"
        self._failures[rule].append(Failure(message=message, reproduce=[*timeline, rerun]))

    def report(self, title: str) -> CheckReport:
        return self.policy.judge(title, map(self._outcome, self.policy.rules))

    def _outcome(self, rule: Rule) -> Outcome:
        failures = self._failures[rule]
        if self._problem:
            # The other rules' failures would only repeat it.
            telling = rule in (rules.RUNS_TO_END, rules.TERMINATES)
            return Outcome(rule, failures[:1] if telling else (), error=self._problem)
        if self._hung and self._left_out and not failures:
            return Outcome(rule, needs="the runs that were left out once the client would not stop")
        if failures or rule in self._held:
            return Outcome(rule, failures)
        echoing = ", with an agent that echoes" if rule in rules.NEED_AN_ECHO else ""
        return Outcome(rule, needs=f"a run that puts it to the test{echoing}")
