"""`check-client`: the named cases, each against fresh state."""

from collections.abc import Sequence
from itertools import takewhile

from simmock.contracts.client.cases import cases
from simmock.contracts.client.plan import Plan
from simmock.contracts.client.platforms import PlatformName
from simmock.contracts.client.runner import Runner
from simmock.contracts.client.scoreboard import Scoreboard
from simmock.contracts.client.trial import Trial, rules_tested
from simmock.contracts.reporting import CheckReport, Policy
from simmock.contracts.reporting.policy import matching_names
from simmock.mockserver.printable import counted


def chosen_cases(
    platform: PlatformName, policy: Policy, globs: Sequence[str] = ()
) -> dict[str, Plan]:
    """Those that match a glob, or lie under it, and that put a chosen rule to the test."""
    every = cases(platform)
    wanted = {
        name
        for glob in globs or ["*"]
        for name in matching_names(glob, every, "--case", "case", "--list-cases")
    }
    return {
        name: plan
        for name, plan in every.items()
        if name in wanted and not rules_tested(plan).isdisjoint(policy.rules)
    }


def check(
    runner: Runner, platform: PlatformName, policy: Policy, globs: Sequence[str] = ()
) -> CheckReport:
    plans = chosen_cases(platform, policy, globs)
    scoreboard = Scoreboard(policy, runner)
    trials: dict[str, Trial] = {}
    runner.progress = f"0 of {counted(len(plans), 'case')}"
    names = takewhile(lambda name: not scoreboard.settled, plans)
    for name, trial in runner.each(names, lambda name: runner.trial(plans[name])):
        trials[name] = trial
        scoreboard.note(trial)
        runner.progress = f"{len(trials)} of {counted(len(plans), 'case')}"
    # The simplest case that breaks a rule is the one to read first.
    for name in sorted((n for n in plans if n in trials), key=lambda n: len(plans[n].faults) > 0):
        for rule in trials[name].broken:
            if callable(runner.client):
                rerun = f"check_client(client, platform={platform!r}, cases=[{name!r}])"
            else:
                options = ("--platform", platform, "--case", name)
                rerun = scoreboard.command_line(rule, "check-client", *options)
            scoreboard.blame(rule, trials[name], f"Case {name}", rerun)
    complete = len(trials) == len(plans)
    ran = counted(len(plans), "case") if complete else runner.progress
    return scoreboard.report(f"Client on {platform}, {ran}", complete)
