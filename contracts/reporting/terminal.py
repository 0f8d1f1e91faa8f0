"""A report, for a terminal. What failed comes last, where it is still on the screen."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from shutil import get_terminal_size
from typing import Literal

from click import style

from simmock.contracts.reporting import summary
from simmock.contracts.reporting.results import CheckReport, Failure, RuleResult
from simmock.mockserver.printable import one_line, printable, shorten
from simmock.mockserver.report import ConversationReport, Report
from simmock.mockserver.report.model import Change, PassRate
from simmock.mockserver.rules import Finding, Rule

Transcripts = Literal["auto", "all", "failed", "none"]

_AUTO_TRANSCRIPTS = 5
_LONGEST_MESSAGE = 2000
_FAILURES_SHOWN = 3
_VERDICT_MARKS = {
    "passed": ("pass", "green"),
    "failed": ("FAIL", "red"),
    "inconclusive": (" ?? ", "magenta"),
    "not_judged": ("  - ", "yellow"),
}
_HEADLINE_COLOURS = {"PASSED": "green", "FAILED": "red", "INCONCLUSIVE": "magenta"}
_LABEL_COLOURS = {"user": "cyan", "agent": "blue", "tool": "magenta"}
_CHANGE_COLOURS = {"worse": "red", "better": "green"}
_RULE_MARKS = {
    "passed": ("pass ", "green"),
    "failed": ("FAIL ", "red"),
    "known_failure": ("known", "yellow"),
    "unexpected_pass": ("FIXED", "red"),
    "skipped": ("skip ", "yellow"),
    "error": ("ERROR", "red"),
    "warned": ("warn ", "yellow"),
}


def terminal_text(report: Report | CheckReport, transcripts: Transcripts = "auto") -> str:
    lines = _run(report, transcripts) if isinstance(report, Report) else _check(report)
    return "\n".join(lines)


def rule_list(rules: Sequence[Rule]) -> Iterator[str]:
    for rule in rules:
        yield f"{style(rule.id, bold=True)}  {rule.level.upper()}"
        yield _wrapped(rule.requirement, 4)


def _wrapped(text: str, indent: int, lead: str = "") -> str:
    """`lead` takes the place of the first line's indent, so it must be as wide."""
    width = max(40, min(get_terminal_size((100, 24)).columns, 120) - indent)
    lines = [
        part
        for line in printable(text).split("\n")
        for part in (
            textwrap.wrap(line, width, break_on_hyphens=False) if len(line) > width else [line]
        )
    ]
    return (lead or " " * indent) + f"\n{' ' * indent}".join(lines)


def _last_line(report: Report | CheckReport, totals: str) -> str:
    word = summary.headline(report)
    return f"{style(word, fg=_HEADLINE_COLOURS[word], bold=True)}  {totals}"


def _section(title: str, lines: Iterable[str]) -> list[str]:
    body = list(lines)
    if body and not body[-1]:
        body.pop()
    return ["", style(one_line(title), bold=True), *body] if body else []


def _run(report: Report, transcripts: Transcripts) -> Iterator[str]:
    shown = {id(each) for each in _with_transcript(report, transcripts)}
    for dataset, group in groupby(report.conversations, key=lambda each: each.dataset):
        lines = (line for each in group for line in _conversation(each, id(each) in shown))
        yield from _section(dataset, lines)
    yield from _section("Pass rates", _pass_rates(report.pass_rates))
    yield from _section(
        "Since the baseline", chain.from_iterable(map(_change, report.changes or ()))
    )
    yield from _section("Findings", chain.from_iterable(map(_finding, report.findings)))
    yield ""
    yield from (_wrapped(one_line(note), 0) for note in summary.notes(report))
    yield _last_line(report, summary.run_totals(report))


def _with_transcript(report: Report, choice: Transcripts) -> list[ConversationReport]:
    if choice == "all" or (choice == "auto" and len(report.conversations) <= _AUTO_TRANSCRIPTS):
        return report.conversations
    failed = summary.failures_to_show(report)
    return {"auto": failed[:_AUTO_TRANSCRIPTS], "failed": failed, "none": []}[choice]


def _conversation(conversation: ConversationReport, with_transcript: bool) -> Iterator[str]:
    mark, colour = _VERDICT_MARKS[conversation.verdict]
    if conversation.excused:
        mark, colour = mark.lower(), "yellow"
    ending = summary.ending(conversation)
    if conversation.verdict in ("inconclusive", "not_judged"):
        ending += f", {conversation.verdict.replace('_', ' ')}"
    yield f"  {style(mark, fg=colour)}  {one_line(conversation.title)}  {style(ending, dim=True)}"
    if conversation.passed is False:
        yield _wrapped(summary.reason(conversation), 8)
        yield from (f"        {line}" for line in summary.to_paste(conversation))
    if with_transcript and conversation.transcript:
        for label, text, note in summary.transcript_rows(conversation):
            lead = style(f"        {label:7}", fg=_LABEL_COLOURS.get(label, "bright_black"))
            aside = f"  [{one_line(note)}]" if note else ""
            lines = _wrapped(shorten(text, _LONGEST_MESSAGE) + aside, 15, lead)
            said, bracket, rest = lines.rpartition("[")
            yield said + style(bracket + rest, dim=True) if note else lines
        yield ""


def _pass_rates(rates: Sequence[PassRate]) -> Iterator[str]:
    width = max((len(summary.share(rate)) for rate in rates), default=0)
    for rate in rates:
        colour = "yellow" if rate.flaky else "green" if rate.passed else "red"
        share = style(f"{summary.share(rate):{width}}", fg=colour)
        yield f"  {share}  {one_line(f'{rate.dataset} / {rate.scenario}')}"


def _change(change: Change) -> Iterator[str]:
    kind = style(f"{change.kind:8}", fg=_CHANGE_COLOURS.get(change.kind, "yellow"))
    name = one_line(f"{change.dataset} / {change.scenario}")
    yield f"  {kind}  {name}  {style(f'{change.before} -> {change.now}', dim=True)}"
    yield from (_wrapped(f"Now: {note}", 12) for note in change.checks)


def _finding(finding: Finding) -> Iterator[str]:
    level = style(finding.level.upper(), fg="red" if finding.level == "must" else "yellow")
    yield f"  {level}  {finding.rule}{f' ({finding.count} times)' if finding.count > 1 else ''}"
    sentence, *diff = printable(finding.message).split("\n")
    yield _wrapped(sentence, 8)
    yield from (f"        {line}" for line in diff)  # wrapped, a line would lose its + or -


def _check(report: CheckReport) -> Iterator[str]:
    yield style(one_line(report.title), bold=True)
    groups: dict[str, list[str]] = {}
    for result in report.rules:
        group, _, name = result.rule.rpartition(".")
        line = f"  {_mark(result)} {name}{style(_aside(result), dim=True)}"
        groups.setdefault(group, []).append(line)
    for group, lines in groups.items():
        yield from _section(group, lines)
    yield from _operations(report)
    yield from _problems(report)
    yield ""
    yield _last_line(report, summary.check_totals(report))
    if not report.strict and any(result.standing == "warned" for result in report.rules):
        yield "SHOULD rules fail the check only under --strict."


def _mark(result: RuleResult) -> str:
    mark, colour = _RULE_MARKS[result.standing]
    return style(mark, fg=colour)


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
    for result in sorted(report.rules, key=lambda each: each.fails_check):
        if result.status == "unexpected_pass":
            yield from _heading(result)
            yield _wrapped(result.summary(), 6)
        elif result.failures and result.status != "known_failure":
            yield from _heading(result)
            for failure in result.failures[:_FAILURES_SHOWN]:
                yield from _failure(failure)
            if (more := len(result.failures) - _FAILURES_SHOWN) > 0:
                yield _wrapped(f"… and {more:,} more, which --json lists.", 6)
    for finding in report.obstacles:
        yield ""
        yield _wrapped(finding.message, 6, style("ERROR ", fg="red"))


def _heading(result: RuleResult) -> Iterator[str]:
    yield ""
    yield f"{_mark(result)} {style(result.rule, bold=True)}  {result.level.upper()}"
    yield style(_wrapped(result.requirement, 6), dim=True)


def _failure(failure: Failure) -> Iterator[str]:
    yield ""
    yield _wrapped(failure.message, 6)
    for label, text in (("expected", failure.expected), ("actual", failure.actual)):
        if text:
            yield _wrapped(text, 16, style(f"      {label:10}", dim=True))
    if failure.reproduce:
        yield ""
        yield from (f"        {printable(line)}" for line in failure.reproduce)
