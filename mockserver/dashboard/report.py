"""A run's report as one page that needs no server."""

from collections import Counter
from typing import get_args

from ..reports.model import ChangeKind, Report, grouped
from .rendering import render

_ORDER = ("failed", "inconclusive", "excused", "not_judged", "passed")
_KINDS = get_args(ChangeKind)


def report_page(report: Report) -> str:
    found = grouped(report.conversations, lambda each: "excused" if each.excused else each.verdict)
    groups = {name: found.get(name, []) for name in _ORDER}
    # A link to a scenario leads to its gravest conversation.
    firsts = {each.key: each for name in reversed(_ORDER) for each in groups[name][::-1]}
    return render(
        "report.html",
        report=report,
        groups=groups,
        anchors={key: (f"c{n}", each) for n, (key, each) in enumerate(firsts.items())},
        changes=sorted(report.changes or (), key=lambda each: _KINDS.index(each.kind)),
        counts=Counter({name: len(group) for name, group in groups.items()}),
        exits=Counter(each.exit_reason for each in report.conversations),
    )
