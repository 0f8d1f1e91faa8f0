"""Gathering findings: those noted as requests arrived, and those about what was left undone."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence

from ..rules import FAULTS_FIRE, WITHIN_LIMITS, Finding, Rule
from ..text.printable import counted
from .faults import ArmedFault
from .runs import Run
from .workspace import Workspace

_LEVEL_ORDER = ("must", "should", "warning")


def findings_of(
    workspaces: Sequence[Workspace], faults: Iterable[ArmedFault] = ()
) -> list[Finding]:
    """In an order that does not depend on when the requests arrived."""
    counts = Counter(_unfired(faults))
    for workspace in workspaces:
        for _, rule, message, count in _cases(workspace):
            counts[rule, message] += count
    if evicted := sum(workspace.evicted for workspace in workspaces):
        message = f"{evicted:,} conversations were evicted to bound memory, and cannot be judged. "
        message += "Reset the key between runs, or raise `simmock serve --keep`."
        counts[WITHIN_LIMITS, message] = 1
    findings = [rule.broken(message, count) for (rule, message), count in counts.items()]
    return sorted(findings, key=lambda f: (_LEVEL_ORDER.index(f.level), f.rule, f.message))


def findings_by_run(
    workspace: Workspace, under_way: Container[str]
) -> list[tuple[Run | None, Finding]]:
    """Each with its run, if that is still held. The runs `under_way` have left nothing undone."""
    return [(run, rule.broken(text, n)) for run, rule, text, n in _cases(workspace, under_way)]


def _cases(
    workspace: Workspace, under_way: Container[str] = ()
) -> Iterator[tuple[Run | None, Rule, str, int]]:
    for rule, cases in workspace.breaches.items():
        for (message, run_id), count in cases.items():
            yield workspace.runs.get(run_id or ""), rule, message, count
    yield from ((None, *case, 1) for case in _unfired(workspace.faults))
    for seen in workspace.auditor.runs.values():
        for rule, message in () if seen.id in under_way else workspace.auditor.left_undone(seen):
            yield workspace.runs.get(seen.id), rule, message, 1


def _unfired(faults: Iterable[ArmedFault]) -> Iterator[tuple[Rule, str]]:
    for armed in faults:
        if not armed.fired:
            came = counted(armed.seen, "such request")
            yield FAULTS_FIRE, f"The fault `{armed.fault}` never fired. The mock saw {came}."
