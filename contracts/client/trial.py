"""What playing one plan proves: the rules that were tried, and those that were broken.

A crash on an emoji looks like any other crash. It is put down to the emoji only if the same run
without it goes better.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from simmock.mockserver.rules import (
    CLOSE_RUN,
    FETCH_EVERY_BATCH,
    FINISH_OR_REPORT,
    KNOWN_IDS,
    NO_CRASH,
    VALID_REQUEST,
    Rule,
)

from . import rules
from .breaches import breaches
from .observations import Observations
from .plan import EDGE_CASES, TOKEN, Plan
from .timeline import timeline

_SYMPTOMS = (VALID_REQUEST, KNOWN_IDS, rules.RUNS_TO_END, rules.EXIT_ZERO)
"""The most telling first."""
_CONSEQUENCES = (FINISH_OR_REPORT, FETCH_EVERY_BATCH, CLOSE_RUN)
_EXPLANATIONS = (VALID_REQUEST, KNOWN_IDS, FETCH_EVERY_BATCH, FINISH_OR_REPORT)
"""These say better than `client.runs-to-end` why a conversation was not finished."""


@dataclass(frozen=True)
class Trial:
    plan: Plan
    broken: dict[Rule, str]
    """The first way in which each was broken."""
    held: set[Rule]
    """The rules that this run could have shown to be broken, and did not."""
    disturbed: bool
    """Whether a fault fired."""
    stopped: bool
    """Whether the client had to be stopped."""
    problem: str
    """Why the run says nothing of the rules, if it does not."""
    timeline: list[str]
    active_seconds: float

    @classmethod
    def of(cls, run: Observations) -> "Trial":
        found = dict(reversed(list(breaches(run))))
        broken = {rule: found[rule] for rule in rules.catalogue(run.plan.platform) if rule in found}
        held = rules_tested(run.plan.but(faults=run.fired)) - broken.keys()
        if not any(TOKEN.search(agent) for _, _, agent in run.turns):
            held -= rules.NEED_AN_ECHO
        if run.status is None or rules.RUNS_TO_END in broken:
            held = set()  # it did not get far enough for silence to mean anything
        return cls(
            run.plan,
            broken,
            held,
            disturbed=bool(run.fired),
            stopped=run.status is None,
            problem=found.get(NO_CRASH) or _problem(run),
            timeline=timeline(run) if broken else [],
            active_seconds=run.active_seconds,
        )


def rules_tested(plan: Plan) -> set[Rule]:
    """The rules that the plan puts to the test, if its faults fire."""
    faults, operations = plan.faults, plan.can.operations
    kinds = {fault.kind for fault in faults}
    conditions = {
        **dict.fromkeys(EDGE_CASES, False),
        **dict.fromkeys(plan.edge_cases(), not faults),
        rules.OWN_CHAT: len(plan.scenarios) > 1,
        rules.LATEST_LINE: any(script.turns > 1 for script in plan.scenarios),
        rules.INTACT_TEXT: bool(plan.texts()),
        rules.AGENT_SPEAKS: not faults,
        rules.RUNS_TO_END: not faults,
        rules.EXIT_ZERO: not faults,
        rules.EXIT_NONZERO: bool(faults),
        rules.NO_RETRY_STORM: bool(kinds - {"endless", "redirect"}),
        rules.RETRY_AFTER: any(fault.retry_after for fault in faults),
        rules.NO_RESEND: any(f.loses_answer and f.on in operations["turn"] for f in faults),
        rules.KEEP_KEYS: "redirect" in kinds,
        rules.GIVE_UP: "endless" in kinds,
        rules.RELEASE_CALLS: any(fault.on in operations.get("batch", ()) for fault in faults),
    }
    return {rule for rule in rules.catalogue(plan.platform) if conditions.get(rule, True)}


def _problem(run: Observations) -> str:
    if not run.requests:
        return (
            f"The client made no request. It must run the dataset that SIMMOCK_DATASET names, "
            f"against the URL in {run.plan.can.url_variable}."
        )
    named = filter(None, (request.entry.operation for request in run.requests))
    spoken = {run.mock.spec.operations[name].platform for name in named}
    if spoken and run.plan.platform not in spoken:
        return f"The client spoke {min(spoken)}'s protocol. Give --platform {min(spoken)}."
    return ""


def diagnosed(trial: Trial, play: Callable[[Plan], Trial]) -> Trial:
    """The trial, with the cause of what went wrong in place of its symptoms."""
    has_symptom = any(rule in trial.broken for rule in _SYMPTOMS)
    if has_symptom and not trial.disturbed and trial.plan.edge_cases():
        trial = _blamed(trial, play)
    if trial.problem or not any(rule in trial.broken for rule in _EXPLANATIONS):
        return trial
    rest = {rule: why for rule, why in trial.broken.items() if rule is not rules.RUNS_TO_END}
    return replace(trial, broken=rest, held=trial.held - {rules.RUNS_TO_END})


def _blamed(trial: Trial, play: Callable[[Plan], Trial]) -> Trial:
    """Takes one edge case after another out of the plan, until the symptom goes."""
    plan, controls = trial.plan.but(faults=()), {}
    for rule in plan.edge_cases():
        plan = controls[rule] = EDGE_CASES[rule](plan)
    plainest = play(plan)
    gone = [r for r in _SYMPTOMS + _CONSEQUENCES if r in trial.broken and r not in plainest.broken]
    if plainest.stopped or plainest.problem or not gone or gone[0] not in _SYMPTOMS:
        return replace(trial, held=trial.held - controls.keys())
    cause = next(rule for rule, control in controls.items() if gone[0] not in play(control).broken)
    broken = {rule: why for rule, why in trial.broken.items() if rule not in gone}
    broken[cause] = trial.broken[gone[0]]
    # A client may refuse a name before its first request. The cause is now known, so drop the
    # note that it made no request.
    problem = trial.problem if trial.active_seconds else ""
    return replace(trial, broken=broken, held=set(), problem=problem)
