"""The words about a run that the terminal, Markdown and JUnit writers all use."""

from collections import Counter
from collections.abc import Iterator

from ..rules import PASS_RATE
from ..text.printable import counted, listed
from .gate import is_beyond_a_rate, pass_rate_text
from .model import ConversationReport, PassRate, Report


def ending(conversation: ConversationReport) -> str:
    return f"{conversation.exit_reason} after {counted(conversation.turns, 'turn')}"


def reason(conversation: ConversationReport) -> str:
    allowed = f" Allowed: {conversation.excused}." if conversation.excused else ""
    return conversation.reason + allowed


def share(rate: PassRate) -> str:
    undecided = f", {rate.inconclusive:,} inconclusive" if rate.inconclusive else ""
    return f"{rate.passed:,} of {rate.judged:,}{undecided}{', flaky' if rate.flaky else ''}"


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


def summary(report: Report) -> tuple[str, str]:
    """The headline and the totals."""
    excused = Counter(each.verdict for each in report.conversations if each.excused)
    counts, parts = report.verdicts, []
    for name in ("passed", "failed", "inconclusive", "not_judged"):
        if counts[name] or name in ("passed", "failed"):
            allowed = f" ({excused[name]:,} allowed)" if excused[name] else ""
            parts.append(f"{counts[name]:,} {name.replace('_', ' ')}{allowed}")
    if report.findings:
        parts.append(counted(len(report.findings), "finding"))
    totals = f"{counted(len(report.conversations), 'conversation')}: {', '.join(parts)}"
    if report.is_inconclusive:
        return "INCONCLUSIVE", totals
    return "FAILED" if report.passed is False else "PASSED", totals
