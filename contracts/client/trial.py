"""One plan's verdict, small enough to keep."""

from dataclasses import dataclass

from simmock.contracts.client import rules
from simmock.contracts.client.judging import Judge
from simmock.contracts.client.oddities import ODDITIES, oddities_of
from simmock.contracts.client.plan import Plan
from simmock.contracts.client.platforms import OPERATIONS
from simmock.contracts.client.staging import Evidence
from simmock.contracts.client.story import story
from simmock.mockserver.rules import NO_CRASH, Rule
from simmock.mockserver.spec import bundled_spec

_TURN_OPERATIONS = [name for steps in OPERATIONS.values() for name in steps["turn"]]
_URL_VARIABLES = {"futureagi": "FI_BASE_URL", "netra": "NETRA_OTLP_ENDPOINT"}


@dataclass(frozen=True)
class Trial:
    plan: Plan
    broken: dict[Rule, str]
    tried: frozenset[Rule]
    """The rules that this run could have shown to be broken."""
    disturbed: bool
    """Whether a fault fired."""
    stopped: bool
    """Whether the client had to be stopped."""
    problem: str
    """Why the run says nothing of the rules, if it does not."""
    story: list[str]
    active_seconds: float

    @classmethod
    def of(cls, evidence: Evidence) -> "Trial":
        judge, plan = Judge(evidence), evidence.plan
        found = judge.breaches()
        broken = {rule: found[rule] for rule in rules.catalogue(plan.platform) if rule in found}
        tried = at_stake(plan.but(faults=judge.fired))
        if evidence.status is None or rules.RUNS_TO_END in broken:
            tried = set()  # it did not get far enough for silence to mean anything
        return cls(
            plan,
            broken,
            frozenset(tried | broken.keys()),
            disturbed=bool(judge.fired),
            stopped=evidence.status is None,
            problem=found.get(NO_CRASH) or _problem(evidence),
            story=story(evidence) if broken else [],
            active_seconds=evidence.active_seconds,
        )


def at_stake(plan: Plan) -> set[Rule]:
    """The rules that the plan puts to the test, if its faults fire."""
    kinds = {fault.kind for fault in plan.faults}
    turns_lost = [f for f in plan.faults if f.loses_answer and f.on in _TURN_OPERATIONS]
    conditions = {
        **{each.rule: not kinds and each in oddities_of(plan) for each in ODDITIES},
        rules.RUNS_TO_END: not kinds,
        rules.EXIT_ZERO: not kinds,
        rules.EXIT_NONZERO: bool(kinds),
        rules.NO_RETRY_STORM: bool(kinds - {"endless", "redirect"}),
        rules.RETRY_AFTER: any(fault.retry_after for fault in plan.faults),
        rules.NO_RESEND: bool(turns_lost),
        rules.KEEP_KEYS: "redirect" in kinds,
        rules.GIVE_UP: "endless" in kinds,
        rules.RELEASE_CALLS: any(fault.on == "fetchBatch" for fault in plan.faults),
    }
    return {rule for rule in rules.catalogue(plan.platform) if conditions.get(rule, True)}


def _problem(evidence: Evidence) -> str:
    platform, operations = evidence.plan.platform, bundled_spec().operations
    named = [request.entry.operation for request in evidence.requests]
    spoken = {operations[name].platform for name in named if name}
    if not named:
        return (
            f"The client made no request. It must run the dataset that SIMMOCK_DATASET names, "
            f"against the URL in {_URL_VARIABLES[platform]}."
        )
    if spoken and platform not in spoken:
        return f"The client spoke {min(spoken)}'s protocol. Give --platform {min(spoken)}."
    return ""
