"""The result of playing one plan: the rules that were tried, and those that were broken."""

from dataclasses import dataclass

from simmock.contracts.client import rules
from simmock.contracts.client.breaches import BreachFinder
from simmock.contracts.client.edge_cases import EDGE_CASES, edge_cases_of
from simmock.contracts.client.plan import Plan
from simmock.contracts.client.staging import Observations
from simmock.contracts.client.timeline import timeline
from simmock.mockserver.rules import NO_CRASH, Rule
from simmock.mockserver.spec import bundled_spec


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
    timeline: list[str]
    active_seconds: float

    @classmethod
    def of(cls, observed: Observations) -> "Trial":
        finder, plan = BreachFinder(observed), observed.plan
        found = finder.breaches()
        broken = {rule: found[rule] for rule in rules.catalogue(plan.platform) if rule in found}
        tried = rules_tested(plan.but(faults=finder.fired))
        if not finder.agent_echoes:
            tried -= rules.NEED_AN_ECHO
        if observed.status is None or rules.RUNS_TO_END in broken:
            tried = set()  # it did not get far enough for silence to mean anything
        return cls(
            plan,
            broken,
            frozenset(tried | broken.keys()),
            disturbed=bool(finder.fired),
            stopped=observed.status is None,
            problem=found.get(NO_CRASH) or _problem(observed),
            timeline=timeline(observed) if broken else [],
            active_seconds=observed.active_seconds,
        )


def rules_tested(plan: Plan) -> set[Rule]:
    """The rules that the plan puts to the test, if its faults fire."""
    kinds = {fault.kind for fault in plan.faults}
    turns_lost = [f for f in plan.faults if f.loses_answer and f.on in plan.can.operations["turn"]]
    conditions = {
        **{each.rule: not kinds and each in edge_cases_of(plan) for each in EDGE_CASES},
        rules.OWN_CHAT: len(plan.scenarios) > 1,
        rules.LATEST_LINE: any(script.turns > 1 for script in plan.scenarios),
        rules.INTACT_TEXT: bool(plan.texts()),
        rules.AGENT_SPEAKS: not kinds,
        rules.RUNS_TO_END: not kinds,
        rules.EXIT_ZERO: not kinds,
        rules.EXIT_NONZERO: bool(kinds),
        rules.NO_RETRY_STORM: bool(kinds - {"endless", "redirect"}),
        rules.RETRY_AFTER: any(fault.retry_after for fault in plan.faults),
        rules.NO_RESEND: bool(turns_lost),
        rules.KEEP_KEYS: "redirect" in kinds,
        rules.GIVE_UP: "endless" in kinds,
        rules.RELEASE_CALLS: any(
            fault.on in plan.can.operations.get("batch", ()) for fault in plan.faults
        ),
    }
    return {rule for rule in rules.catalogue(plan.platform) if conditions.get(rule, True)}


def _problem(observed: Observations) -> str:
    platform, operations = observed.plan.platform, bundled_spec().operations
    named = [request.entry.operation for request in observed.requests]
    spoken = {operations[name].platform for name in named if name}
    if not named:
        return (
            f"The client made no request. It must run the dataset that SIMMOCK_DATASET names, "
            f"against the URL in {observed.plan.can.url_variable}."
        )
    if spoken and platform not in spoken:
        return f"The client spoke {min(spoken)}'s protocol. Give --platform {min(spoken)}."
    return ""
