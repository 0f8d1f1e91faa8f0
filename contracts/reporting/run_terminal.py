"""A run's report, for a terminal."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from shutil import get_terminal_size
from typing import Literal

from click import style

from simmock.mockserver.printable import counted, printable, shorten
from simmock.mockserver.report import ConversationReport, Report
from simmock.mockserver.rules import Finding

Transcripts = Literal["auto", "all", "failed", "none"]

_AUTO_TRANSCRIPTS = 5
_LONGEST_MESSAGE = 2000
_MARKS = {True: ("pass", "green"), False: ("FAIL", "red"), None: ("  - ", "yellow")}
_SPEAKER_COLOURS = {"user": "cyan", "agent": "blue", "tool": "magenta"}


def run_summary(report: Report, transcripts: Transcripts = "auto") -> Iterator[str]:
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
    yield _totals(report)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def wrapped(text: str, indent: int, lead: str = "") -> str:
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
        yield wrapped(conversation.reason, 8)
    if with_transcript and conversation.transcript:
        for speaker, text in conversation.transcript_lines():
            lead = style(f"        {speaker:7}", fg=_SPEAKER_COLOURS[speaker])
            yield wrapped(shorten(text, _LONGEST_MESSAGE), 15, lead)
        for name, status in conversation.facts.items():
            turn = conversation.evidence[name].turn
            fact = f"{name}: {status}{f' in turn {turn}' if turn else ''}"
            yield wrapped(fact, 15, style("        fact   ", dim=True))
        yield ""


def _finding(finding: Finding) -> Iterator[str]:
    level = style(finding.level.upper(), fg="red" if finding.level == "must" else "yellow")
    yield f"  {level}  {finding.rule}{f' ({finding.count} times)' if finding.count > 1 else ''}"
    yield wrapped(finding.message, 8)


def _totals(report: Report) -> str:
    verdicts = Counter(each.passed for each in report.conversations)
    parts = [f"{verdicts[True]:,} passed", f"{verdicts[False]:,} failed"]
    if verdicts[None]:
        parts.append(f"{verdicts[None]:,} not judged")
    if report.findings:
        parts.append(counted(len(report.findings), "finding"))
    word, colour = {True: ("PASSED", "green"), False: ("FAILED", "red"), None: ("RAN", "yellow")}[
        report.passed
    ]
    conversations = counted(len(report.conversations), "conversation")
    return f"{style(word, fg=colour, bold=True)}  {conversations}: {', '.join(parts)}"
