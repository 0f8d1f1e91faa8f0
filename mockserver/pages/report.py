"""A run's report as one page that needs no server."""

from collections import Counter

from simmock.mockserver.pages.rendering import render
from simmock.mockserver.report import Report


def report_page(report: Report) -> str:
    conversations = report.conversations
    groups = {
        verdict: [each for each in conversations if each.passed is verdict]
        for verdict in (False, None, True)
    }
    return render(
        "report.html",
        report=report,
        groups=groups,
        verdicts={verdict: len(group) for verdict, group in groups.items()},
        exits=Counter(each.exit_reason for each in conversations),
    )
