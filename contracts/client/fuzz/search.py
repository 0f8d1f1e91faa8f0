"""`fuzz-client`: run many plans, then shrink and save each distinct failure."""

from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, takewhile
from pathlib import Path
from time import monotonic

from simmock.mockserver.errors import InputError
from simmock.mockserver.rules import Rule
from simmock.mockserver.text.printable import counted

from ...reporting import CheckReport
from ..check import ClientCheck
from ..plan import EDGE_CASES, Plan
from ..platforms import PlatformName
from ..runner import Runner
from ..trial import Trial
from . import saved
from .shrinking import shrunk


@dataclass(frozen=True)
class Search:
    seed: int = 0
    max_examples: int = 200
    max_time: float = 120
    """No plan is started after this. One that is running is waited for."""
    shrink_time: float = 120
    """For all failures together. Each rule's first is reported even if there is no time for it."""
    save_to: Path | None = None


def fuzz(check: ClientCheck, platform: PlatformName, search: Search) -> CheckReport:
    from .strategies import endless_plans  # Hypothesis loads slowly

    if search.max_examples < 1 or not search.max_time > 0:
        raise InputError("The budgets of examples and of time must be above 0.")
    deadline = monotonic() + search.max_time
    drawn = islice(endless_plans(platform, search.seed), search.max_examples)
    plans = chain([next(drawn)], takewhile(lambda _: monotonic() < deadline, drawn))
    trials = check.play(plans, search.max_examples, "plan", partial(_trial, check.runner))
    for rule, trial in _distinct(check, trials, monotonic() + search.shrink_time):
        label = "Plan"
        if search.save_to and check.is_news(rule) and not trial.problem:
            try:
                path = saved.save(trial.plan, filter(check.is_news, trial.broken), search.save_to)
                check.blame(rule, trial, f"Saved as {path}", "fuzz", replay=str(path))
                continue
            except InputError as error:  # the finding matters more than the file
                label = f"{error} Plan"
        check.blame(rule, trial, label, "fuzz", platform=platform, seed=search.seed)
    ran = counted(len(trials), "plan")
    return check.report(f"Client on {platform}, {ran} from seed {search.seed}")


def _trial(runner: Runner, plan: Plan) -> Trial:
    """If the client trips on the plan even without its faults, they only blur the picture."""
    trial = runner.trial(plan)
    if trial.broken and trial.disturbed and not trial.stopped and plan.edge_cases():
        calm = runner.trial(plan.but(faults=()))
        if any(rule in calm.broken for rule in EDGE_CASES):
            return calm
    return trial


def _distinct(check: ClientCheck, trials: list[Trial], deadline: float) -> list[tuple[Rule, Trial]]:
    """A failure is new unless a shrunk one breaks its rule with only traits that it shares."""
    found: list[tuple[Rule, Trial]] = []
    for trial in trials:
        for rule in (rule for rule in trial.broken if rule in check.policy.rules):
            known = [_traits(other.plan) for broken, other in found if broken is rule]
            if not check.is_news(rule) or trial.problem or monotonic() > deadline:
                if not known:
                    found.append((rule, trial))
            elif not any(traits <= _traits(trial.plan) for traits in known):
                small = shrunk(check.runner, trial, rule, deadline)
                if not any(traits <= _traits(small.plan) for traits in known):
                    found.append((rule, small))
    return found


def _traits(plan: Plan) -> set[object]:
    """What a client might be tripping on, roughly."""
    faults = {"endless" if fault.kind == "endless" else "fault" for fault in plan.faults}
    return {*plan.edge_cases(), *faults, *(n for n in (1, 10) if len(plan.scenarios) > n)}
