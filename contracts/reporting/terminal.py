"""A report, for a terminal. What failed comes last, where it is still on the screen."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from shutil import get_terminal_size
from typing import Literal

from click import style

from simmock.contracts.reporting.results import CheckReport, Failure, RuleResult, Status
from simmock.mockserver.printable import counted, printable, shorten
from simmock.mockserver.report import ConversationReport, Report
from simmock.mockserver.rules import Finding, Rule

Transcripts = Literal["auto", "all", "failed", "none"]

_AUTO_TRANSCRIPTS = 5
_LONGEST_MESSAGE = 2000
_MARKS = {True: ("pass", "green"), False: ("FAIL", "red"), None: ("  - ", "yellow")}
_SPEAKER_COLOURS = {"user": "cyan", "agent": "blue", "tool": "magenta"}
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


def terminal_text(report: Report | CheckReport, transcripts: Transcripts = "auto") -> str:
    lines = _run(report, transcripts) if isinstance(report, Report) else check_summary(report)
    return "\n".join(lines)


def rule_list(rules: Sequence[Rule]) -> Iterator[str]:
    for rule in rules:
        yield f"{style(rule.id, bold=True)}  {rule.level.upper()}"
        yield _wrapped(rule.requirement, 4)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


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


def _totals(passed: bool | None, total: str, parts: Sequence[str]) -> str:
    word, colour = ("FAILED", "red") if passed is False else ("PASSED", "green")
    return f"{style(word, fg=colour, bold=True)}  {total}: {', '.join(parts)}"


def _run(report: Report, transcripts: Transcripts) -> Iterator[str]:
    shown = {id(each) for each in _with_transcript(report.conversations, transcripts)}
    for dataset, group in groupby(report.conversations, key=lambda each: each.dataset):
        yield ""
        yield style(one_line(dataset), bold=True)
        for conversation in group:
            yield from _conversation(conversation, id(conversation) in shown)
    if report.findings:
        yield ""
        yield style("Findings", bold=True)
        for finding in report.findings:
            yield from _finding(finding)
    if report.not_run:
        yield ""
        yield f"Not run: {', '.join(map(one_line, report.not_run))}"
    yield ""
    yield _run_totals(report)


def _with_transcript(
    conversations: list[ConversationReport], choice: Transcripts
) -> list[ConversationReport]:
    if choice == "all" or (choice == "auto" and len(conversations) <= _AUTO_TRANSCRIPTS):
        return conversations
    failed = [each for each in conversations if each.passed is False]
    return {"auto": failed[:_AUTO_TRANSCRIPTS], "failed": failed, "none": []}[choice]


def _conversation(conversation: ConversationReport, with_transcript: bool) -> Iterator[str]:
    mark, colour = _MARKS[conversation.passed]
    ending = f"{conversation.exit_reason} after {counted(conversation.turns, 'turn')}"
    if conversation.passed is None:
        ending += ", not judged"
    yield f"  {style(mark, fg=colour)}  {one_line(conversation.title)}  {style(ending, dim=True)}"
    if conversation.passed is False:
        yield _wrapped(conversation.reason, 8)
    if with_transcript and conversation.transcript:
        for speaker, text in conversation.transcript_lines():
            lead = style(f"        {speaker:7}", fg=_SPEAKER_COLOURS[speaker])
            yield _wrapped(shorten(text, _LONGEST_MESSAGE), 15, lead)
        for name, status in conversation.facts.items():
            turn = conversation.evidence[name].turn
            fact = f"{name}: {status}{f' in turn {turn}' if turn else ''}"
            yield _wrapped(fact, 15, style("        fact   ", dim=True))
        yield ""


def _finding(finding: Finding) -> Iterator[str]:
    level = style(finding.level.upper(), fg="red" if finding.level == "must" else "yellow")
    yield f"  {level}  {finding.rule}{f' ({finding.count} times)' if finding.count > 1 else ''}"
    yield _wrapped(finding.message, 8)


def _run_totals(report: Report) -> str:
    verdicts = Counter(each.passed for each in report.conversations)
    parts = [f"{verdicts[True]:,} passed", f"{verdicts[False]:,} failed"]
    if verdicts[None]:
        parts.append(f"{verdicts[None]:,} not judged")
    if report.findings:
        parts.append(counted(len(report.findings), "finding"))
    return _totals(report.ok, counted(len(report.conversations), "conversation"), parts)


def check_summary(report: CheckReport) -> Iterator[str]:
    yield style(one_line(report.title), bold=True)
    groups: dict[str, list[RuleResult]] = {}
    for result in report.rules:
        groups.setdefault(result.rule.rpartition(".")[0], []).append(result)
    for group, results in groups.items():
        yield ""
        yield style(group, bold=True)
        for result in results:
            mark, colour, _ = _look(result)
            name = result.rule.removeprefix(f"{group}.")
            yield f"  {style(mark, fg=colour)} {name}{style(_aside(result), dim=True)}"
    yield from _operations(report)
    yield from _problems(report)
    yield ""
    yield from _check_totals(report)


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
    mark, colour, _ = _look(result)
    yield ""
    yield f"{style(mark, fg=colour)} {style(result.rule, bold=True)}  {result.level.upper()}"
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


def _check_totals(report: CheckReport) -> Iterator[str]:
    counts = Counter(_look(result) for result in report.rules)
    parts = [f"{counts[look]:,} {look[2]}" for look in [*_LOOKS.values(), _WARNED] if counts[look]]
    requests = sum(traffic.requests for traffic in report.operations.values())
    traffic = f"; {counted(requests, 'request')}" if requests else ""
    yield _totals(report.passed, counted(len(report.rules), "rule"), parts) + traffic
    if counts[_WARNED] and not report.strict:
        yield "SHOULD rules fail the check only under --strict."
