"""A check's report, for a terminal: the tree of rules, then each problem in full, then totals."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from click import style, unstyle

from simmock.contracts.reporting.policy import COMPLETE, SOMETHING_RAN
from simmock.contracts.reporting.results import CheckReport, Failure, RuleResult, Status
from simmock.contracts.reporting.run_terminal import one_line, wrapped
from simmock.mockserver.printable import counted, printable
from simmock.mockserver.rules import Rule

_T = TypeVar("_T")

_FAILURES_SHOWN = 3
_LOOKS: dict[Status, tuple[str, str, str]] = {
    "passed": ("pass ", "green", "passed"),
    "failed": ("FAIL ", "red", "failed"),
    "known_failure": ("known", "yellow", "known to fail"),
    "unexpected_pass": ("FIXED", "red", "passed unexpectedly"),
    "skipped": ("skip ", "yellow", "skipped"),
    "error": ("ERROR", "red", "could not be tried"),
}
_WARNED = ("warn ", "yellow", "failed as warnings")


def check_summary(report: CheckReport) -> Iterator[str]:
    yield style(one_line(report.title), bold=True)
    for group, members in _grouped((result.rule, result) for result in report.rules).items():
        yield ""
        yield style(group, bold=True)
        for name, result in members:
            mark, colour, _ = _look(result)
            yield f"  {style(mark, fg=colour)} {name}{style(_aside(result), dim=True)}"
    yield from _operations(report)
    yield from _problems(report)
    yield ""
    yield from _totals(report)


def plain_problems(report: CheckReport) -> str:
    """What went wrong, without the tree or colours."""
    return unstyle("\n".join([one_line(report.title), *_problems(report), "", *_totals(report)]))


def rule_list(rules: Sequence[Rule]) -> Iterator[str]:
    for rule in rules:
        yield f"{style(rule.id, bold=True)}  {rule.level.upper()}"
        yield wrapped(rule.requirement, 4)


def _grouped(by_id: Iterable[tuple[str, _T]]) -> dict[str, list[tuple[str, _T]]]:
    groups: dict[str, list[tuple[str, _T]]] = {}
    for rule_id, member in by_id:
        group, _, name = rule_id.rpartition(".")
        groups.setdefault(group, []).append((name, member))
    return groups


def _look(result: RuleResult) -> tuple[str, str, str]:
    warned = result.status == "failed" and not result.fails_check
    return _WARNED if warned else _LOOKS[result.status]


def _aside(result: RuleResult) -> str:
    if result.status == "skipped":
        return f"  needs {one_line(result.note)}"
    return f"  {one_line(result.note)}" if result.status == "known_failure" and result.note else ""


def _operations(report: CheckReport) -> Iterator[str]:
    if not report.operations:
        return
    width = max(map(len, ["operation", *report.operations]))
    yield ""
    yield style(f"{'operation':{width + 2}}  requests     2xx", bold=True)
    for name, traffic in report.operations.items():
        yield f"  {name:{width}}  {traffic.requests:8,}  {traffic.successes:6,}"


def _problems(report: CheckReport) -> Iterator[str]:
    # What fails the check comes last, where it is still on the screen.
    for result in sorted(report.rules, key=lambda each: each.fails_check):
        if result.status == "unexpected_pass":
            yield from _heading(result)
            yield wrapped("This rule now holds. Take it off the known failures.", 6)
        elif result.failures and result.status != "known_failure":
            yield from _heading(result)
            for failure in result.failures[:_FAILURES_SHOWN]:
                yield from _failure(failure)
            if (more := len(result.failures) - _FAILURES_SHOWN) > 0:
                yield wrapped(f"… and {more:,} more, which --json lists.", 6)
    for finding in report.findings:
        if finding.rule in (COMPLETE.id, SOMETHING_RAN.id):
            yield ""
            yield wrapped(finding.message, 6, style("ERROR ", fg="red"))


def _heading(result: RuleResult) -> Iterator[str]:
    mark, colour, _ = _look(result)
    yield ""
    yield f"{style(mark, fg=colour)} {style(result.rule, bold=True)}  {result.level.upper()}"
    yield style(wrapped(result.requirement, 6), dim=True)


def _failure(failure: Failure) -> Iterator[str]:
    yield ""
    yield wrapped(failure.message, 6)
    for label, text in (("expected", failure.expected), ("actual", failure.actual)):
        if text:
            yield wrapped(text, 16, style(f"      {label:10}", dim=True))
    if failure.reproduce:
        yield ""
        yield from (f"        {printable(line)}" for line in failure.reproduce)


def _totals(report: CheckReport) -> Iterator[str]:
    counts = Counter(_look(result) for result in report.rules)
    looks = [*_LOOKS.values(), _WARNED]
    parts = ", ".join(f"{counts[look]:,} {look[2]}" for look in looks if counts[look])
    word, colour = ("PASSED", "green") if report.passed else ("FAILED", "red")
    requests = sum(traffic.requests for traffic in report.operations.values())
    traffic = f"; {counted(requests, 'request')}" if requests else ""
    rules = counted(len(report.rules), "rule")
    yield f"{style(word, fg=colour, bold=True)}  {rules}: {parts}{traffic}"
    if counts[_WARNED] and not report.strict:
        yield "SHOULD rules fail the check only under --strict."
