"""A summary for a pull request, short enough to be posted as a comment."""

import html
import re
from collections.abc import Iterator, Sequence

from simmock.contracts.reporting import summary
from simmock.contracts.reporting.results import CheckReport
from simmock.mockserver.printable import printable, shorten
from simmock.mockserver.report import Report

_MOST_BYTES = 60_000  # GitHub takes 65,536 characters in a comment
_MOST_ROWS = 25
_MOST_DETAILS = 10
_LONGEST_CELL = 500
_LONGEST_DETAIL = 4_000

_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
_LINK = re.compile(r"@|#(?=\d)|:(?=//)|\bwww(?=\.)", re.IGNORECASE)
_WORD_JOINER = "&#8288;"


def markdown(report: Report | CheckReport) -> str:
    blocks = [f"## simmock: {summary.headline(report)}"]
    room = _MOST_BYTES
    for block in _run(report) if isinstance(report, Report) else _check(report):
        if (room := room - len(block.encode())) < 0:
            blocks.append("The rest did not fit. The JSON and JUnit reports have it all.")
            break
        blocks.append(block)
    return "\n\n".join(blocks) + "\n"


def _run(report: Report) -> Iterator[str]:
    yield f"**{summary.run_totals(report)}**"
    if notes := [f"- {_text(note)}" for note in summary.notes(report)]:
        yield "\n".join(notes)
    yield from _findings(report)
    changes = sorted(report.changes or (), key=lambda change: change.kind != "worse")
    yield from _table(
        "Since the baseline",
        ("Change", "Scenario", "Before", "Now"),
        [
            (c.kind, f"{c.dataset} / {c.scenario}", c.before, "; ".join([c.now, *c.checks]))
            for c in changes
        ],
    )
    failures = summary.failures_to_show(report)
    for title, verdict in (("Failures", "failed"), ("Inconclusive", "inconclusive")):
        group = (each for each in failures if each.verdict == verdict)
        rows = [(f"{each.dataset} / {each.title}", summary.reason(each)) for each in group]
        yield from _table(title, ("Conversation", "Why"), rows)
    rates = sorted(report.pass_rates, key=lambda rate: rate.passed / rate.judged)
    yield from _table(
        "Pass rates",
        ("Scenario", "Passed"),
        [(f"{rate.dataset} / {rate.scenario}", summary.share(rate)) for rate in rates],
    )
    for each in failures[:_MOST_DETAILS]:
        title = f"{each.dataset} / {each.title}: {summary.ending(each)}"
        yield _details(title, summary.evidence(each))
    for finding in [each for each in report.findings if "\n" in each.message][:_MOST_DETAILS]:
        yield _details(finding.message.partition("\n")[0], finding.message.partition("\n")[2])


def _check(report: CheckReport) -> Iterator[str]:
    yield f"**{summary.check_totals(report)}**"
    yield f"Checked: {_text(report.title)}"
    yield from _findings(report)
    failed = [each for each in report.rules if each.fails_check and each.failures]
    for result in failed[:_MOST_DETAILS]:
        yield _details(result.rule, result.text())


def _findings(report: Report | CheckReport) -> Iterator[str]:
    findings = sorted(report.findings, key=lambda finding: finding.level != "must")
    rows = [(f.rule, f.level.upper(), f.message.partition("\n")[0]) for f in findings]
    return _table("Findings", ("Rule", "Level", "What happened"), rows)


def _table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    if rows:
        cells = [header, ["---"] * len(header), *(map(_text, row) for row in rows[:_MOST_ROWS])]
        yield f"### {title}\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in cells)
    if len(rows) > _MOST_ROWS:
        yield f"… and {len(rows) - _MOST_ROWS:,} more."


def _details(title: str, text: str) -> str:
    """Markdown is not read in these HTML blocks, and GitHub makes no links in `code` or `pre`."""
    if len(text) > _LONGEST_DETAIL:  # a conversation's end matters as much as its start
        text = f"{text[: _LONGEST_DETAIL // 2]}\n…\n{text[-_LONGEST_DETAIL // 2 :]}"
    heading = f"<summary><code>{_in_a_line(title)}</code></summary>"
    body = html.escape(printable(text), quote=False)
    return f"<details>{heading}\n\n<pre>\n{body}\n</pre>\n\n</details>"


def _in_a_line(text: str) -> str:
    return html.escape(printable(shorten(" ".join(text.split()), _LONGEST_CELL)), quote=False)


def _text(text: str) -> str:
    """No markup, and no link or mention: an invisible joiner breaks those up."""
    return _LINK.sub(rf"\g<0>{_WORD_JOINER}", _MARKUP.sub(r"\\\g<0>", _in_a_line(text)))
