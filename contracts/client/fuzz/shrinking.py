"""Making a failing plan as small as it can be.

Each try costs a run of the client, which may take seconds. So this works on the plan itself, in a
few dozen tries, where shrinking the choices that drew it takes hundreds.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from simmock.contracts.client.edge_cases import EDGE_CASES
from simmock.contracts.client.plan import PLAIN_NAME, Plan, Script, is_findable, is_sayable
from simmock.contracts.client.trial import Trial
from simmock.contracts.fuzzing import shorter_lists
from simmock.mockserver.faults import Fault

FirstFailing = Callable[[Iterable[Plan]], Trial | None]

_T = TypeVar("_T")
_SIMPLEST = Script(turns=1)
_TYPICAL = "aé返🙂"
"""One character for each length in UTF-8."""


def shrink(trial: Trial, first_failing: FirstFailing) -> Trial:
    """Every pass is repeated for as long as it helps, until none does."""
    tried = {trial.plan}

    def untried(plans: Iterable[Plan]) -> Iterator[Plan]:
        for plan in plans:
            if plan not in tried:
                tried.add(plan)
                yield plan

    before = None
    while trial is not before:
        before = trial
        for smaller in (
            _large_cuts,
            _fewer_parts,
            _simpler_faults,
            _simpler_scripts,
            _shorter_name,
        ):
            while found := first_failing(untried(smaller(trial.plan))):
                trial = found
    return trial


def _large_cuts(plan: Plan) -> Iterator[Plan]:
    yield plan.but(faults=())
    yield plan.but(scenarios=(_SIMPLEST,) * len(plan.scenarios))
    yield from (edge_case.removed(plan) for edge_case in EDGE_CASES)
    early = tuple(fault.model_copy(update={"nth": min(fault.nth, 2)}) for fault in plan.faults)
    for script in dict.fromkeys(plan.scenarios):
        yield plan.but(scenarios=(script,), faults=early)


def _fewer_parts(plan: Plan) -> Iterator[Plan]:
    yield from (plan.but(faults=tuple(rest)) for rest in shorter_lists(plan.faults))
    yield from (plan.but(variations=tuple(rest)) for rest in shorter_lists(plan.variations))
    yield from (plan.but(scenarios=tuple(rest)) for rest in shorter_lists(plan.scenarios) if rest)


def _simpler_faults(plan: Plan) -> Iterator[Plan]:
    for index, fault in enumerate(plan.faults):
        changes = [{"times": 1}, *({"nth": nth} for nth in _below(fault.nth))]
        plainest = Fault.error(500, on=fault.on, nth=fault.nth, times=fault.times)
        for simpler in (plainest, *(fault.model_copy(update=change) for change in changes)):
            yield plan.but(faults=_replaced(plan.faults, index, simpler))


def _simpler_scripts(plan: Plan) -> Iterator[Plan]:
    for index, script in enumerate(plan.scenarios):
        for simpler in _simpler_script(script):
            yield plan.but(scenarios=_replaced(plan.scenarios, index, simpler))


def _simpler_script(script: Script) -> Iterator[Script]:
    yield _SIMPLEST
    yield script.but(text=None, text_at=1)
    yield script.but(closing=None)
    for turns in _below(script.turns):
        yield script.but(turns=turns, text_at=min(script.text_at, turns))
    yield script.but(text_at=1)
    for field in ("text", "closing"):
        texts = _simpler_texts(getattr(script, field) or "")
        yield from (script.but(**{field: text}) for text in texts if is_sayable(text))


def _shorter_name(plan: Plan) -> Iterator[Plan]:
    if plan.name != PLAIN_NAME:
        yield from (plan.but(name=n) for n in _simpler_texts(plan.name) if is_findable(n))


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


def _replaced(items: tuple[_T, ...], index: int, item: _T) -> tuple[_T, ...]:
    return (*items[:index], item, *items[index + 1 :])
