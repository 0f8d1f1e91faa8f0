"""A run's report as one page that needs no server."""

from collections import Counter

from simmock.mockserver.pages.rendering import render
from simmock.mockserver.reports import Report


def report_page(report: Report) -> str:
    conversations = report.conversations
    groups = {
        verdict: [each for each in conversations if each.verdict == verdict]
        for verdict in ("failed", "inconclusive", "not_judged", "passed")
    }
    return render(
        "report.html",
        report=report,
        groups=groups,
        verdicts=report.verdicts,
        exits=Counter(each.exit_reason for each in conversations),
    )
