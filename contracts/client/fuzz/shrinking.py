"""Making a failing plan as small as it can be.

Each try costs a run of the client, which may take seconds. So this works on the plan itself, in a
few dozen tries, where shrinking the choices that drew it takes hundreds.
"""

from collections.abc import Iterator
from itertools import islice
from time import monotonic

from simmock.mockserver.rules import Rule
from simmock.mockserver.state.faults import Fault

from ...fuzzing import shorter_lists
from ..plan import EDGE_CASES, PLAIN_NAME, Plan, Script, is_findable, is_sayable
from ..rules import TERMINATES
from ..runner import CORES, Runner
from ..trial import Trial

_SIMPLEST = Script(turns=1)
_TYPICAL = "aé返🙂"
"""One character for each length in UTF-8."""


def shrunk(runner: Runner, trial: Trial, rule: Rule, deadline: float) -> Trial:
    """Every pass is repeated for as long as it helps, until none does."""
    # A hang is looked for with less patience, and the result is then confirmed with all of it.
    timeout = runner.timeout
    if rule is TERMINATES:
        timeout = min(timeout, 1 + 3 * trial.active_seconds)
    tried = {trial.plan}

    def first_failing(plans: Iterator[Plan]) -> Trial | None:
        untried, at_once = (plan for plan in plans if plan not in tried), min(runner.jobs, CORES)
        while monotonic() < deadline and (some := list(islice(untried, at_once))):
            tried.update(some)
            for _, each in sorted(runner.each(some, lambda plan: runner.trial(plan, timeout))):
                if rule in each.broken and not each.problem:
                    runner.progress = f"shrinking {rule.id}: {each.plan}"
                    return each
        return None

    runner.progress = f"shrinking {rule.id}"
    small, before = trial, None
    while small is not before:
        before = small
        for smaller in (_large_cuts, _fewer_parts, _simpler_parts):
            while found := first_failing(smaller(small.plan)):
                small = found
    if timeout < runner.timeout and small is not trial:
        [(_, small)] = runner.each([small.plan], runner.trial)
    return small if rule in small.broken else trial


def _large_cuts(plan: Plan) -> Iterator[Plan]:
    yield plan.but(faults=())
    yield plan.but(scenarios=(_SIMPLEST,) * len(plan.scenarios))
    yield from (removed(plan) for removed in EDGE_CASES.values())
    early = tuple(fault.model_copy(update={"nth": min(fault.nth, 2)}) for fault in plan.faults)
    for script in dict.fromkeys(plan.scenarios):
        yield plan.but(scenarios=(script,), faults=early)


def _fewer_parts(plan: Plan) -> Iterator[Plan]:
    yield from (plan.but(faults=tuple(rest)) for rest in shorter_lists(plan.faults))
    yield from (plan.but(variations=tuple(rest)) for rest in shorter_lists(plan.variations))
    yield from (plan.but(scenarios=tuple(rest)) for rest in shorter_lists(plan.scenarios) if rest)


def _simpler_parts(plan: Plan) -> Iterator[Plan]:
    for at, fault in enumerate(plan.faults):
        changes = [{"times": 1}, *({"nth": nth} for nth in _below(fault.nth))]
        plainest = Fault.error(500, on=fault.on, nth=fault.nth, times=fault.times)
        for simpler in (plainest, *(fault.model_copy(update=change) for change in changes)):
            yield plan.but(faults=(*plan.faults[:at], simpler, *plan.faults[at + 1 :]))
    for at, script in enumerate(plan.scenarios):
        for shorter in _simpler_scripts(script):
            yield plan.but(scenarios=(*plan.scenarios[:at], shorter, *plan.scenarios[at + 1 :]))
    if plan.name != PLAIN_NAME:
        yield from (plan.but(name=name) for name in _simpler_texts(plan.name) if is_findable(name))


def _simpler_scripts(script: Script) -> Iterator[Script]:
    yield from (_SIMPLEST, script.but(text=None, text_at=1), script.but(closing=None))
    for turns in _below(script.turns):
        yield script.but(turns=turns, text_at=min(script.text_at, turns))
    yield script.but(text_at=1)
    for field in ("text", "closing"):
        texts = _simpler_texts(getattr(script, field) or "")
        yield from (script.but(**{field: text}) for text in texts if is_sayable(text))


def _simpler_texts(text: str) -> Iterator[str]:
    if text not in list(_TYPICAL):
        widest = max((len(character.encode()) for character in text), default=0)
        yield from _TYPICAL[:widest]
    yield from ("".join(rest) for rest in shorter_lists(text))


def _below(number: int) -> Iterator[int]:
    """From 1 upwards, halving the distance."""
    gap = number - 1
    while gap:
        yield number - gap
        gap //= 2
