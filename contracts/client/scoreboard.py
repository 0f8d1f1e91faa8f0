"""From many trials to one outcome for each rule."""

import shlex
from collections import defaultdict

from simmock.contracts.client import rules
from simmock.contracts.client.runner import DEFAULT_TIMEOUT, Runner
from simmock.contracts.client.trial import Trial
from simmock.contracts.reporting import CheckReport, Failure, Outcome, Policy
from simmock.mockserver.printable import one_line
from simmock.mockserver.rules import Rule

_SLOW_STORM_SECONDS = 5


class Scoreboard:
    def __init__(self, policy: Policy, runner: Runner) -> None:
        self._policy, self._runner = policy, runner
        self._tried: set[Rule] = set()
        self._failures: dict[Rule, list[Failure]] = defaultdict(list)
        self._problem = ""
        self._hung = False
        self.count = 0

    def note(self, trial: Trial) -> None:
        self.count += 1
        self._tried |= trial.tried - trial.broken.keys()
        self._problem = self._problem or trial.problem
        slow = trial.active_seconds > _SLOW_STORM_SECONDS
        endless = [rules.TERMINATES, *[rules.NO_RETRY_STORM] * slow]
        self._hung |= any(rule in trial.broken and self.is_news(rule) for rule in endless)

    def is_news(self, rule: Rule) -> bool:
        """Whether the user asked about the rule, and does not already know that it fails."""
        return rule in self._policy.rules and rule.id not in self._policy.known

    @property
    def settled(self) -> bool:
        """Whether the check has failed in a way that makes further runs slow or pointless."""
        return bool(self._problem) or self._hung

    def blame(self, rule: Rule, trial: Trial, label: str, rerun: str) -> None:
        timeline = [f"# {one_line(line)}" for line in trial.timeline]
        message = f"{one_line(f'{label}: {trial.plan}')}.\n{one_line(trial.broken[rule])}"
        self._failures[rule].append(Failure(message=message, reproduce=[*timeline, rerun]))

    def command_line(self, rule: Rule, *words: str) -> str:
        """The command that shows the same failure again."""
        client, timeout = self._runner.client, self._runner.timeout
        assert not callable(client)
        options = ["--strict"] * (rule.level == "should")
        options += ["--timeout", f"{timeout:g}"] * (timeout != DEFAULT_TIMEOUT)
        return shlex.join(["simmock", *words, *options, "--", *client])

    def report(self, title: str, complete: bool = True) -> CheckReport:
        return self._policy.judge(title, [self._outcome(r, complete) for r in self._policy.rules])

    def _outcome(self, rule: Rule, complete: bool) -> Outcome:
        failures = self._failures[rule]
        if self._problem:
            # The other rules' failures would only repeat it.
            telling = rule in (rules.RUNS_TO_END, rules.TERMINATES)
            return Outcome(rule, failures[:1] if telling else (), error=self._problem)
        if failures:
            return Outcome(rule, failures)
        if self._hung and not complete:
            return Outcome(rule, needs="the runs that were left out once the client would not stop")
        if rule in self._tried:
            return Outcome(rule)
        echoing = ", with an agent that echoes" * (rule in rules.NEED_AN_ECHO)
        return Outcome(rule, needs=f"a run that puts it to the test{echoing}")
