"""Finding what a client tripped on, by taking one edge case after another out of the plan.

A crash on an emoji looks like any other crash. It is put down to the emoji only if the same run
without it goes better.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate

from simmock.contracts.client import rules
from simmock.contracts.client.edge_cases import edge_cases_of
from simmock.contracts.client.plan import Plan
from simmock.contracts.client.trial import Trial
from simmock.mockserver.rules import (
    CLOSE_RUN,
    FETCH_EVERY_BATCH,
    FINISH_OR_REPORT,
    KNOWN_IDS,
    VALID_REQUEST,
)

_SYMPTOMS = (VALID_REQUEST, KNOWN_IDS, rules.RUNS_TO_END, rules.EXIT_ZERO)
"""The most telling first."""
_CONSEQUENCES = (FINISH_OR_REPORT, FETCH_EVERY_BATCH, CLOSE_RUN)
_EXPLANATIONS = (VALID_REQUEST, KNOWN_IDS, FETCH_EVERY_BATCH, FINISH_OR_REPORT)
"""These say better than `client.runs-to-end` why a conversation was not finished."""


def diagnosed(trial: Trial, run: Callable[[Plan], Trial]) -> Trial:
    if not trial.disturbed and any(rule in trial.broken for rule in _SYMPTOMS):
        trial = _blamed(trial, run)
    if trial.problem or not any(rule in trial.broken for rule in _EXPLANATIONS):
        return trial
    rest = {rule: why for rule, why in trial.broken.items() if rule is not rules.RUNS_TO_END}
    return replace(trial, broken=rest, tried=trial.tried - {rules.RUNS_TO_END})


def _blamed(trial: Trial, run: Callable[[Plan], Trial]) -> Trial:
    edge_cases = edge_cases_of(trial.plan)
    if not edge_cases:
        return trial
    calm = trial.plan.but(faults=())
    _, *controls = accumulate(
        edge_cases, lambda plan, edge_case: edge_case.removed(plan), initial=calm
    )
    plainest = run(controls[-1])
    gone = [r for r in _SYMPTOMS + _CONSEQUENCES if r in trial.broken and r not in plainest.broken]
    if plainest.stopped or plainest.problem or not gone or gone[0] not in _SYMPTOMS:
        return replace(trial, tried=trial.tried - {edge_case.rule for edge_case in edge_cases})
    cause = next(
        edge_case.rule
        for edge_case, control in zip(edge_cases, controls, strict=True)
        if gone[0] not in run(control).broken
    )
    broken = {rule: why for rule, why in trial.broken.items() if rule not in gone}
    broken[cause] = trial.broken[gone[0]]
    # A client may refuse a name before its first request. The cause is now known, so drop the
    # note that it made no request.
    problem = trial.problem if trial.active_seconds else ""
    return replace(trial, broken=broken, tried=frozenset(broken), problem=problem)
