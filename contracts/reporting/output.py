"""A check's report for a terminal, as Markdown and as JUnit XML."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from click import style

from simmock.mockserver.reports import junit, markdown
from simmock.mockserver.reports.terminal import last_line, section, wrapped
from simmock.mockserver.rules import SOMETHING_RUNS, Rule
from simmock.mockserver.text.printable import counted, one_line, printable

from .outcomes import CheckReport, RuleResult

_FAILURES_SHOWN = 3
_STANDINGS = {
    "passed": (style("pass ", fg="green"), "passed"),
    "failed": (style("FAIL ", fg="red"), "failed"),
    "known_failure": (style("known", fg="yellow"), "known to fail"),
    "unexpected_pass": (style("FIXED", fg="red"), "passed unexpectedly"),
    "skipped": (style("skip ", fg="yellow"), "skipped"),
    "error": (style("ERROR", fg="red"), "could not be tried"),
    "warned": (style("warn ", fg="yellow"), "failed as warnings"),
}
"""The mark beside a rule, and the words in the totals."""


def rule_list(rules: Sequence[Rule]) -> Iterator[str]:
    for rule in rules:
        yield f"{style(rule.id, bold=True)}  {rule.level.upper()}"
        yield wrapped(rule.requirement, 4)


def terminal_text(report: CheckReport) -> str:
    """What failed comes last, where it is still on the screen."""
    lines, groups = [style(one_line(report.title), bold=True)], defaultdict(list)
    for result in report.rules:
        group, _, name = result.rule.rpartition(".")
        note = {"skipped": f"needs {result.note}", "known_failure": result.note}.get(result.status)
        aside = style(f"  {one_line(note)}", dim=True) if note else ""
        groups[group].append(f"  {_STANDINGS[result.standing][0]} {name}{aside}")
    for group, members in groups.items():
        lines += section(group, members)
    width = max(map(len, ["operation", *report.operations]))
    rows = [
        f"  {n:{width}}  {t.requests:8,}  {t.successes:6,}" for n, t in report.operations.items()
    ]
    lines += section(f"{'operation':{width + 2}}  requests     2xx", rows)
    for result in sorted(report.rules, key=lambda each: each.fails_check):
        if result.status == "unexpected_pass" or (
            result.failures and result.status != "known_failure"
        ):
            lines += _problem(result)
    for finding in report.obstacles:
        lines += ["", wrapped(finding.message, 6, style("ERROR ", fg="red"))]
    lines += ["", last_line(*_summary(report))]
    if not report.strict and any(result.standing == "warned" for result in report.rules):
        lines.append("SHOULD rules fail the check only under --strict.")
    return "\n".join(lines)


def _problem(result: RuleResult) -> Iterator[str]:
    mark, _ = _STANDINGS[result.standing]
    yield f"\n{mark} {style(result.rule, bold=True)}  {result.level.upper()}"
    yield style(wrapped(result.requirement, 6), dim=True)
    if not result.failures:
        yield wrapped(result.summary(), 6)
    for failure in result.failures[:_FAILURES_SHOWN]:
        yield f"\n{wrapped(failure.message, 6)}"
        for label, text in (("expected", failure.expected), ("actual", failure.actual)):
            if text:
                yield wrapped(text, 16, style(f"      {label:10}", dim=True))
        if failure.reproduce:
            yield ""
            yield from (f"        {printable(line)}" for line in failure.reproduce)
    if more := result.failures[_FAILURES_SHOWN:]:
        yield wrapped(f"… and {len(more):,} more, which --json lists.", 6)


def markdown_text(report: CheckReport) -> str:
    failed = [each for each in report.rules if each.fails_check and each.failures]
    blocks = [
        f"Checked: {markdown.escaped(report.title)}",
        *markdown.findings_table(report.findings),
        *markdown.details((result.rule, result.text()) for result in failed),
    ]
    return markdown.document(*_summary(report), blocks)


def junit_xml(report: CheckReport) -> str:
    """A case for each rule."""
    cases = []
    for result in report.rules:
        case = junit.Case(result.rule.rpartition(".")[0], result.rule)
        if result.status != "passed":
            tag: junit.Tag = "failure" if result.fails_check else "skipped"
            case = case._replace(tag=tag, message=result.summary(), detail=result.text())
        cases.append(case)
    cases += [junit.Case.of(each) for each in report.findings if each.rule == SOMETHING_RUNS.id]
    return junit.document(cases)


def _summary(report: CheckReport) -> tuple[str, str]:
    """The headline and the totals."""
    counts = Counter(result.standing for result in report.rules)
    parts = [f"{counts[name]:,} {words}" for name, (_, words) in _STANDINGS.items() if counts[name]]
    requests = sum(traffic.requests for traffic in report.operations.values())
    traffic = f"; {counted(requests, 'request')}" if requests else ""
    totals = f"{counted(len(report.rules), 'rule')}: {', '.join(parts)}{traffic}"
    return "PASSED" if report.passed else "FAILED", totals
