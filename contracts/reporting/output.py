"""A check's report for a terminal, as Markdown and as JUnit XML."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from click import style

from simmock.mockserver.reports import junit, markdown
from simmock.mockserver.reports.terminal import last_line, section, wrapped
from simmock.mockserver.rules import SOMETHING_RUNS, Rule
from simmock.mockserver.text.printable import counted, one_line, printable

from . import CheckReport, RuleResult

_FAILURES_SHOWN = 3
_STANDINGS = {
    "passed": ("pass ", "green", "passed"),
    "failed": ("FAIL ", "red", "failed"),
    "known_failure": ("known", "yellow", "known to fail"),
    "unexpected_pass": ("FIXED", "red", "passed unexpectedly"),
    "skipped": ("skip ", "yellow", "skipped"),
    "error": ("ERROR", "red", "could not be tried"),
    "warned": ("warn ", "yellow", "failed as warnings"),
}
"""The mark beside a rule, its colour, and the words in the totals."""


def described(rule: Rule) -> str:
    return f"{style(rule.id, bold=True)}  {rule.level.upper()}\n{wrapped(rule.requirement, 4)}"


def terminal_text(report: CheckReport) -> str:
    """What failed comes last, where it is still on the screen."""
    lines, groups = [style(one_line(report.title), bold=True)], defaultdict(list)
    for result in report.rules:
        group, _, name = result.rule.rpartition(".")
        note = {"skipped": f"needs {result.note}", "known_failure": result.note}.get(result.status)
        aside = style(f"  {one_line(note)}", dim=True) if note else ""
        groups[group].append(f"  {_mark(result)} {name}{aside}")
    for group, members in groups.items():
        lines += section(group, members)
    width = max(map(len, ["operation", *report.operations]))
    rows = [
        f"  {n:{width}}  {t.requests:8,}  {t.successes:6,}" for n, t in report.operations.items()
    ]
    lines += section(f"{'operation':{width + 2}}  requests     2xx", rows)
    for result in sorted(report.problems, key=lambda each: each.fails_check):
        lines += _problem(result)
    for obstacle in report.obstacles:
        lines += ["", wrapped(obstacle, 6, style("ERROR ", fg="red"))]
    lines += ["", last_line(*_summary(report))]
    if not report.strict and "warned" in map(_standing, report.rules):
        lines.append("SHOULD rules fail the check only under --strict.")
    return "\n".join(lines)


def _standing(result: RuleResult) -> str:
    return "warned" if result.status == "failed" and not result.fails_check else result.status


def _mark(result: RuleResult) -> str:
    mark, colour, _ = _STANDINGS[_standing(result)]
    return style(mark, fg=colour)


def _problem(result: RuleResult) -> Iterator[str]:
    yield f"\n{_mark(result)} {style(result.rule, bold=True)}  {result.level.upper()}"
    yield style(wrapped(result.requirement, 6), dim=True)
    if not result.failures:
        yield wrapped(result.summary(), 6)
    for failure in result.failures[:_FAILURES_SHOWN]:
        yield f"\n{wrapped(failure.message, 6)}"
        for label, text in failure.comparison():
            yield wrapped(text, 16, style(f"      {label:10}", dim=True))
        if failure.reproduce:
            yield "".join(f"\n        {printable(line)}" for line in failure.reproduce)
    if more := result.failures[_FAILURES_SHOWN:]:
        yield wrapped(f"… and {len(more):,} more, which --json lists.", 6)


def markdown_text(report: CheckReport) -> str:
    blocks = [
        f"Checked: {markdown.escaped(report.title)}",
        *markdown.findings_table(report.findings),
        *markdown.details((each.rule, each.text()) for each in report.problems if each.fails_check),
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
    counts = Counter(map(_standing, report.rules))
    parts = [f"{counts[n]:,} {words}" for n, (_, _, words) in _STANDINGS.items() if counts[n]]
    requests = sum(traffic.requests for traffic in report.operations.values())
    traffic = f"; {counted(requests, 'request')}" if requests else ""
    totals = f"{counted(len(report.rules), 'rule')}: {', '.join(parts)}{traffic}"
    return "PASSED" if report.passed else "FAILED", totals
