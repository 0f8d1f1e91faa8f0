"""A run's report as one page that needs no server."""

from collections import Counter

from ..reports.model import Report
from .rendering import render

_ORDER = ("failed", "inconclusive", "excused", "not_judged", "passed")
_KINDS = ("worse", "unjudged", "new", "better", "gone")


def report_page(report: Report) -> str:
    named = [("excused" if each.excused else each.verdict, each) for each in report.conversations]
    groups = {name: [each for its, each in named if its == name] for name in _ORDER}
    # A link to a scenario leads to its gravest conversation.
    firsts = {(c.dataset, c.scenario): c for name in reversed(_ORDER) for c in groups[name][::-1]}
    return render(
        "report.html",
        report=report,
        groups=groups,
        anchors={key: (f"c{n}", each) for n, (key, each) in enumerate(firsts.items())},
        changes=sorted(report.changes or (), key=lambda each: _KINDS.index(each.kind)),
        counts=Counter(name for name, _ in named),
        exits=Counter(each.exit_reason for each in report.conversations),
    )
