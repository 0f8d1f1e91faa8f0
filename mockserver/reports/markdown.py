"""A summary for a pull request, short enough to be posted as a comment."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ..rules import Finding
from ..text.printable import printable, shorten
from .model import Report

_MOST_BYTES = 60_000  # GitHub takes 65,536 characters in a comment
_MOST_ROWS = 25
_MOST_DETAILS = 10
_LONGEST_CELL = 500
_LONGEST_DETAIL = 4_000

_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
_LINK = re.compile(r"@|#(?=\d)|:(?=//)|\bwww(?=\.)", re.IGNORECASE)
_WORD_JOINER = "&#8288;"


def markdown_text(report: Report) -> str:
    notes = "\n".join(f"- {escaped(note)}" for note in report.notes())
    blocks = [notes, *findings_table(report.findings)]
    changes = [
        (c.kind, f"{c.dataset} / {c.scenario}", c.before, "; ".join([c.now, *c.checks]))
        for c in sorted(report.changes or (), key=lambda change: change.kind != "worse")
    ]
    blocks += _table("Since the baseline", ("Change", "Scenario", "Before", "Now"), changes)
    failures = [(f"{each.dataset} / {each.title}", each) for each in report.failures()]
    for title, verdict in (("Failures", "failed"), ("Inconclusive", "inconclusive")):
        rows = [(name, each.explanation) for name, each in failures if each.verdict == verdict]
        blocks += _table(title, ("Conversation", "Why"), rows)
    rates = sorted(report.pass_rates, key=lambda rate: rate.passed / rate.judged)
    rows = [(f"{rate.dataset} / {rate.scenario}", rate.share) for rate in rates]
    blocks += _table("Pass rates", ("Scenario", "Passed"), rows)
    blocks += details((f"{name}: {c.ending}", c.transcript_text()) for name, c in failures)
    parts = (each.message.partition("\n") for each in report.findings)
    blocks += details((sentence, diff) for sentence, _, diff in parts if diff)
    return document(*report.summary(), blocks)


def document(headline: str, totals: str, blocks: Iterable[str]) -> str:
    kept, room = [f"## simmock: {headline}", f"**{totals}**"], _MOST_BYTES
    for block in filter(None, blocks):
        if (room := room - len(block.encode())) < 0:
            kept.append("The rest did not fit. The JSON and JUnit reports have it all.")
            break
        kept.append(block)
    return "\n\n".join(kept) + "\n"


def findings_table(findings: Iterable[Finding]) -> Iterator[str]:
    findings = sorted(findings, key=lambda finding: finding.level != "must")
    rows = [(f.rule, f.level.upper(), f.message.partition("\n")[0]) for f in findings]
    return _table("Findings", ("Rule", "Level", "What happened"), rows)


def _table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    if rows:
        cells = [header, ["---"] * len(header), *(map(escaped, row) for row in rows[:_MOST_ROWS])]
        yield f"### {title}\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in cells)
    if len(rows) > _MOST_ROWS:
        yield f"… and {len(rows) - _MOST_ROWS:,} more."


def details(titles_and_texts: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Markdown is not read in these HTML blocks, and GitHub makes no links in `code` or `pre`."""
    for title, text in islice(titles_and_texts, _MOST_DETAILS):
        if len(text) > _LONGEST_DETAIL:  # a conversation's end matters as much as its start
            text = f"{text[: _LONGEST_DETAIL // 2]}\n…\n{text[-_LONGEST_DETAIL // 2 :]}"
        heading = f"<summary><code>{_in_a_line(title)}</code></summary>"
        body = html.escape(printable(text), quote=False)
        yield f"<details>{heading}\n\n<pre>\n{body}\n</pre>\n\n</details>"


def _in_a_line(text: str) -> str:
    return html.escape(printable(shorten(" ".join(text.split()), _LONGEST_CELL)), quote=False)


def escaped(text: str) -> str:
    """No markup, and no link or mention: an invisible joiner breaks those up."""
    return _LINK.sub(rf"\g<0>{_WORD_JOINER}", _MARKUP.sub(r"\\\g<0>", _in_a_line(text)))
