"""`fuzz-client`: run many plans, then shrink and save each distinct failure.

Each try costs a run of the client, which may take seconds. So shrinking works on the plan itself,
in a few dozen tries, where shrinking the choices that drew it takes hundreds.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice, takewhile
from pathlib import Path
from time import monotonic
from typing import Any

from pydantic import ValidationError

from simmock.mockserver.errors import InputError
from simmock.mockserver.rules import Rule
from simmock.mockserver.state.faults import Fault
from simmock.mockserver.text.printable import counted

from ..fuzzing import shorter_lists
from ..reporting import CheckReport
from .cases import save
from .check import CORES, ClientCheck, Runner
from .plan import ONE_TURN, PLAIN_NAME, Plan, Script
from .rules import TERMINATES
from .trial import Trial

_TYPICAL = ["a", "é", "返", "🙂"]
"""One character for each length in UTF-8."""


def fuzz(
    check: ClientCheck,
    seed: int,
    max_examples: int,
    max_time: float,
    shrink_time: float,
    save_to: Path | str | None,
) -> CheckReport:
    """No plan starts after `max_time`. Each rule's first failure is reported, shrunk or not."""
    from .strategies import endless_plans  # Hypothesis loads slowly

    if max_examples < 1 or not max_time > 0:
        raise InputError("The budgets of examples and of time must be above 0.")
    deadline = monotonic() + max_time
    drawn = islice(endless_plans(check.platform, seed), max_examples)
    plans = chain([next(drawn)], takewhile(lambda _: monotonic() < deadline, drawn))
    trials = check.play(plans, max_examples, partial(_trial, check.runner))
    for rule, trial in _distinct(check, trials, monotonic() + shrink_time):
        label = "Plan"
        if save_to and rule in check.news and not trial.problem:
            broken = [each.id for each in trial.broken if each in check.news]
            try:
                path = save(trial.plan, broken, Path(save_to))
                check.blame(rule, trial, f"Saved as {path}", "replay", str(path))
                continue
            except InputError as error:  # the finding matters more than the file
                label = f"{error} Plan"
        check.blame(rule, trial, label, "seed", seed)
    return check.report(f"{counted(len(trials), 'plan')} from seed {seed}")


def _trial(runner: Runner, plan: Plan) -> Trial:
    """If the client trips on the plan even without its faults, they only blur the picture."""
    trial = runner.trial(plan)
    if trial.broken and trial.disturbed and not trial.stopped and plan.edge_cases():
        calm = runner.trial(plan.but(faults=()))
        if calm.broken.keys() & plan.edge_cases():
            return calm
    return trial


def _distinct(check: ClientCheck, trials: list[Trial], deadline: float) -> list[tuple[Rule, Trial]]:
    """A failure is new unless a shrunk one breaks its rule with only traits that it shares."""
    found: list[tuple[Rule, Trial]] = []
    for trial in trials:
        for rule in trial.broken:
            known = [_traits(other.plan) for broken, other in found if broken is rule]
            if rule not in check.news or trial.problem or monotonic() > deadline:
                if not known:
                    found.append((rule, trial))
            elif not any(traits <= _traits(trial.plan) for traits in known):
                small = _shrunk(check.runner, trial, rule, deadline)
                if not any(traits <= _traits(small.plan) for traits in known):
                    found.append((rule, small))
    return found


def _traits(plan: Plan) -> set[object]:
    """What a client might be tripping on, roughly."""
    faults = {"endless" if fault.kind == "endless" else "fault" for fault in plan.faults}
    return {*plan.edge_cases(), *faults, *(n for n in (1, 10) if len(plan.scenarios) > n)}


def _shrunk(runner: Runner, trial: Trial, rule: Rule, deadline: float) -> Trial:
    """It goes on from the first smaller plan that breaks the rule, until none does."""
    # A hang is looked for with less patience, and the result is then confirmed with all of it.
    timeout = runner.timeout
    if rule is TERMINATES:
        timeout = min(timeout, 1 + 3 * trial.active_seconds)
    tried, at_once = {trial.plan}, min(runner.jobs, CORES)

    def smaller_failure(plan: Plan) -> Trial | None:
        runner.progress = f"shrinking {rule.id}: {plan}"
        untried = (each for each in chain(_large_cuts(plan), _simpler(plan)) if each not in tried)
        while monotonic() < deadline and (some := list(islice(untried, at_once))):
            tried.update(some)
            for each in runner.each(some, partial(runner.trial, timeout=timeout)):
                if rule in each.broken and not each.problem:
                    return each
        return None

    small = trial
    while found := smaller_failure(small.plan):
        small = found
    if timeout < runner.timeout and small is not trial:
        [small] = runner.each([small.plan], runner.trial)
    return small if rule in small.broken else trial


def _large_cuts(plan: Plan) -> Iterator[Plan]:
    yield plan.but(faults=())
    yield plan.but(scenarios=[ONE_TURN] * len(plan.scenarios))
    yield from plan.plainer().values()
    early = [fault.model_copy(update={"nth": min(fault.nth, 2)}) for fault in plan.faults]
    for script in dict.fromkeys(plan.scenarios):
        yield plan.but(scenarios=[script], faults=early)


def _simpler(part: object) -> Iterator[Any]:
    """What might stand for a plan, or for a part of one, with the simplest first."""
    match part:
        case Plan() | Script():
            for name, value in reversed(vars(part).items()):
                for simpler in _simpler(value):
                    with suppress(ValidationError):  # no right client could pass that
                        yield part.but(**{name: simpler})
        case Fault():
            yield Fault.error(500, on=part.on, nth=part.nth, times=part.times)
            yield part.model_copy(update={"times": 1})
            yield from (part.model_copy(update={"nth": nth}) for nth in _simpler(part.nth))
        case tuple():
            yield from shorter_lists(part)
            for at, item in enumerate(part):
                yield from ([*part[:at], each, *part[at + 1 :]] for each in _simpler(item))
        case str() if part != PLAIN_NAME:
            yield None
            if part not in _TYPICAL:
                yield from _TYPICAL[: len(max(part, default="").encode())]
            yield from map("".join, shorter_lists(part))
        case int():  # from 1 upwards, halving the distance
            yield from (part - ((part - 1) >> n) for n in range((part - 1).bit_length()))
