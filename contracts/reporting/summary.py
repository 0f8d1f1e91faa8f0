"""The words about a report that the terminal, Markdown and JUnit writers all use."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from simmock.contracts.reporting.gate import is_beyond_a_rate, pass_rate_text
from simmock.contracts.reporting.results import CheckReport
from simmock.contracts.reporting.rules import PASS_RATE
from simmock.mockserver.printable import counted, listed
from simmock.mockserver.report import ConversationReport, Message, Report
from simmock.mockserver.report.model import PassRate

_STANDINGS = {
    "passed": "passed",
    "failed": "failed",
    "known_failure": "known to fail",
    "unexpected_pass": "passed unexpectedly",
    "skipped": "skipped",
    "error": "could not be tried",
    "warned": "failed as warnings",
}


class TranscriptRow(NamedTuple):
    label: str
    """`user`, `agent`, `tool`, `fact`, or `expect` and `actual` for a tool call."""
    text: str
    note: str = ""


def transcript_rows(conversation: ConversationReport) -> Iterator[TranscriptRow]:
    """What was said and called, with the user's moves, and then each fact and missed call."""
    user_lines = (message for message in conversation.transcript if message.role == "user")
    for speaker, text in conversation.transcript_lines():
        yield TranscriptRow(speaker, text, _move(next(user_lines)) if speaker == "user" else "")
    for name, status in conversation.facts.items():
        turn = conversation.evidence[name].turn
        yield TranscriptRow("fact", f"{name}: {status}{f' in turn {turn}' if turn else ''}")
    for call in (each for each in conversation.tools if not each.met):
        arguments = "…" if call.expected == "{}" else call.expected
        yield TranscriptRow("expect", f"{call.name}({arguments})")
        if call.actual is None:
            yield TranscriptRow("actual", "no such call was seen")
        else:
            paths = listed([difference.path for difference in call.differences])
            note = f"turn {call.turn}{f', differs in {paths}' if paths else ''}"
            yield TranscriptRow("actual", f"{call.name}({call.actual})", note)


def _move(line: Message) -> str:
    if line.understood is False:
        return "guessed"
    return "" if line.move == "script" else line.move or ""  # a script needs no explaining


def plain_transcript(conversation: ConversationReport) -> str:
    return "\n".join(
        f"{label + ':':6} " + text.replace("\n", "\n       ") + (f"  [{note}]" if note else "")
        for label, text, note in transcript_rows(conversation)
    )


def evidence(conversation: ConversationReport) -> str:
    return "\n".join([plain_transcript(conversation), *to_paste(conversation)])


def ending(conversation: ConversationReport) -> str:
    return f"{conversation.exit_reason} after {counted(conversation.turns, 'turn')}"


def reason(conversation: ConversationReport) -> str:
    allowed = f" Allowed: {conversation.excused}." if conversation.excused else ""
    return conversation.reason + allowed


def to_paste(conversation: ConversationReport) -> list[str]:
    """The lines that would settle it. They are YAML, so never wrap them."""
    lines = []
    if accepted := conversation.accepted_yaml():
        lines += ["If the agent was right, add this to the scenario:", *accepted.splitlines()]
    if rule := conversation.rule_yaml():
        lines += [
            "To replace the guess, fill this in and add it to the scenario:",
            *rule.splitlines(),
        ]
    return lines


def share(rate: PassRate) -> str:
    undecided = f", {rate.inconclusive:,} inconclusive" if rate.inconclusive else ""
    return f"{rate.passed:,} of {rate.judged:,}{undecided}{', flaky' if rate.flaky else ''}"


def failures_to_show(report: Report) -> list[ConversationReport]:
    """Those that fail the run come first, and each scenario comes once before any comes twice."""
    seen, ranked = Counter[tuple[str, str]](), []
    for each in report.conversations:
        if each.passed is False:
            rank = not each.fails_run, each.verdict != "failed", seen[each.dataset, each.scenario]
            ranked.append((rank, each))
            seen[each.dataset, each.scenario] += 1
    return [each for _, each in sorted(ranked, key=lambda pair: pair[0])]


def notes(report: Report) -> Iterator[str]:
    """What the totals do not say, a sentence each."""
    if report.not_run:
        yield f"Not run: {listed(report.not_run, 20)}."
    if flaky := [rate.scenario for rate in report.pass_rates if rate.flaky]:
        yield f"Flaky: {listed(flaky, 20)}."
    lines = (message for each in report.conversations for message in each.transcript)
    if guessed := sum(message.understood is False for message in lines):
        yield f"The simulated user guessed {counted(guessed, 'line')}."
    if report.changes == []:
        yield "No verdict has changed since the baseline."
    said_already = any(finding.rule == PASS_RATE.id for finding in report.findings)
    if report.min_pass_rate is not None and not said_already:
        yield pass_rate_text(report)
    if report.min_pass_rate is not None and any(map(is_beyond_a_rate, report.conversations)):
        yield "No pass rate allows a forbidden call or phrase, or a check that had no evidence."
    if report.models:
        yield from report.models.sentences()
    if report.protocol_only:
        yield "Only the client's use of the protocol was checked."


def headline(report: Report | CheckReport) -> str:
    if isinstance(report, Report) and report.is_inconclusive:
        return "INCONCLUSIVE"
    return "FAILED" if report.passed is False else "PASSED"


def run_totals(report: Report) -> str:
    excused = Counter(each.verdict for each in report.conversations if each.excused)
    counts, parts = report.verdicts, []
    for name in ("passed", "failed", "inconclusive", "not_judged"):
        if counts[name] or name in ("passed", "failed"):
            allowed = f" ({excused[name]:,} allowed)" if excused[name] else ""
            parts.append(f"{counts[name]:,} {name.replace('_', ' ')}{allowed}")
    if report.findings:
        parts.append(counted(len(report.findings), "finding"))
    return f"{counted(len(report.conversations), 'conversation')}: {', '.join(parts)}"


def check_totals(report: CheckReport) -> str:
    counts = Counter(result.standing for result in report.rules)
    parts = [f"{counts[name]:,} {words}" for name, words in _STANDINGS.items() if counts[name]]
    requests = sum(traffic.requests for traffic in report.operations.values())
    traffic = f"; {counted(requests, 'request')}" if requests else ""
    return f"{counted(len(report.rules), 'rule')}: {', '.join(parts)}{traffic}"
