"""A run's report, for a terminal. What failed comes last, where it is still on the screen."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from shutil import get_terminal_size
from typing import Literal

from click import style

from ..rules import Finding
from ..text.printable import one_line, printable, shorten
from .model import Change, ConversationReport, PassRate, Report

Transcripts = Literal["auto", "all", "failed", "none"]

_AUTO_TRANSCRIPTS = 5
_LONGEST_MESSAGE = 2000
_VERDICT_MARKS = {
    "passed": ("pass", "green"),
    "failed": ("FAIL", "red"),
    "inconclusive": (" ?? ", "magenta"),
    "not_judged": ("  - ", "yellow"),
}
_HEADLINE_COLOURS = {"PASSED": "green", "FAILED": "red", "INCONCLUSIVE": "magenta"}
_LABEL_COLOURS = {"user": "cyan", "agent": "blue", "tool": "magenta"}
_CHANGE_COLOURS = {"worse": "red", "better": "green"}


def terminal_text(report: Report, transcripts: Transcripts = "auto") -> str:
    shown, lines = set(map(id, _with_transcript(report, transcripts))), []
    for dataset, group in report.by_dataset.items():
        lines += section(dataset, (row for c in group for row in _conversation(c, id(c) in shown)))
    lines += section("Pass rates", _pass_rates(report.pass_rates))
    lines += section("Since the baseline", map(_change, report.changes or ()))
    lines += section("Findings", map(_finding, report.findings))
    notes = [wrapped(one_line(note), 0) for note in report.notes()]
    return "\n".join([*lines, "", *notes, last_line(*report.summary())])


def wrapped(text: str, indent: int, lead: str = "") -> str:
    """`lead` takes the place of the first line's indent, so it must be as wide."""
    width = max(40, min(get_terminal_size((100, 24)).columns, 120) - indent)
    lines = []
    for line in printable(text).split("\n"):
        lines += textwrap.wrap(line, width, break_on_hyphens=False) if len(line) > width else [line]
    return (lead or " " * indent) + f"\n{' ' * indent}".join(lines)


def last_line(headline: str, totals: str) -> str:
    return f"{style(headline, fg=_HEADLINE_COLOURS[headline], bold=True)}  {totals}"


def section(title: str, lines: Iterable[str]) -> list[str]:
    body = "\n".join(lines).removesuffix("\n")
    return ["", style(one_line(title), bold=True), body] if body else []


def _with_transcript(report: Report, choice: Transcripts) -> list[ConversationReport]:
    if choice == "all" or (choice == "auto" and len(report.conversations) <= _AUTO_TRANSCRIPTS):
        return report.conversations
    failed = report.failures()
    return {"auto": failed[:_AUTO_TRANSCRIPTS], "failed": failed, "none": []}[choice]


def _conversation(conversation: ConversationReport, with_transcript: bool) -> Iterator[str]:
    mark, colour = _VERDICT_MARKS[conversation.verdict]
    if conversation.excused:
        mark, colour = mark.lower(), "yellow"
    ending = conversation.ending
    if conversation.verdict in ("inconclusive", "not_judged"):
        ending += f", {conversation.verdict.replace('_', ' ')}"
    yield f"  {style(mark, fg=colour)}  {one_line(conversation.title)}  {style(ending, dim=True)}"
    if conversation.passed is False:
        yield wrapped(conversation.explanation, 8)
        yield from (f"        {line}" for line in conversation.to_paste())
    if with_transcript and conversation.transcript:
        for label, text, note in conversation.rows():
            lead = style(f"        {label:7}", fg=_LABEL_COLOURS.get(label, "bright_black"))
            aside = f"  [{one_line(note)}]" if note else ""
            yield wrapped(shorten(text, _LONGEST_MESSAGE) + aside, 15, lead)
        yield ""


def _pass_rates(rates: Sequence[PassRate]) -> Iterator[str]:
    width = max((len(rate.share) for rate in rates), default=0)
    for rate in rates:
        colour = "yellow" if rate.flaky else "green" if rate.passed else "red"
        share = style(f"{rate.share:{width}}", fg=colour)
        yield f"  {share}  {one_line(f'{rate.dataset} / {rate.scenario}')}"


def _change(change: Change) -> str:
    kind = style(f"{change.kind:8}", fg=_CHANGE_COLOURS.get(change.kind, "yellow"))
    name = one_line(f"{change.dataset} / {change.scenario}")
    heading = f"  {kind}  {name}  {style(f'{change.before} -> {change.now}', dim=True)}"
    return "\n".join([heading, *(wrapped(f"Now: {note}", 12) for note in change.checks)])


def _finding(finding: Finding) -> str:
    level = style(finding.level.upper(), fg="red" if finding.level == "must" else "yellow")
    times = f" ({finding.count} times)" if finding.count > 1 else ""
    sentence, *diff = printable(finding.message).split("\n")  # wrapped, a line loses its + or -
    return f"  {level}  {finding.rule}{times}\n" + "\n        ".join([wrapped(sentence, 8), *diff])
