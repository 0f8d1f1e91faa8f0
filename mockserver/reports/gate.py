"""Which verdicts fail a run: all that do not pass, unless a pass rate or a baseline allows them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..rules import KEEPS_VERDICTS, PASS_RATE
from ..text.printable import listed
from .baseline import Earlier, WholeDataset
from .model import Report
from .stored import read_report


@dataclass(frozen=True)
class Gate:
    """Given both, a run must meet both. Neither excuses a conversation that was broken off."""

    min_pass_rate: float | None = None
    baseline: Report | None = None

    def apply(self, report: Report, datasets: Iterable[WholeDataset]) -> None:
        """Mark the verdicts that are allowed."""
        allowed = [each for each in report.conversations if each.fails_run and not each.broken_off]
        excuses = []
        if self.baseline is not None:
            report.changes = list(Earlier(self.baseline).changes(report, datasets))
            worse, new, gone = (
                {(each.dataset, each.scenario) for each in report.changes if each.kind == kind}
                for kind in ("worse", "new", "gone")
            )
            unjudged = {c.key: c.fingerprint for c in report.conversations if c.passed is None}
            judged_users = {each.fingerprint for each in self.baseline.judged if each.key in gone}
            renamed = {key for key in new & unjudged.keys() if unjudged[key] in judged_users}
            if lost := (worse & unjudged.keys()) | renamed:
                names = listed(sorted(map(" / ".join, lost)))
                what = f"{names} had a verdict in the baseline, and now nothing is checked."
                report.findings.append(KEEPS_VERDICTS.broken(f"{what} Restore it, or record anew."))
            allowed = [each for each in allowed if not (each.key in worse or each.key in new)]
            excuses.append("no worse than in the baseline")
        if self.min_pass_rate is not None:
            report.min_pass_rate = self.min_pass_rate
            counts, judged = Counter(each.verdict for each in report.judged), len(report.judged)
            if judged and counts["passed"] / judged < self.min_pass_rate:
                report.findings.append(PASS_RATE.broken(report.pass_rate_text()))
                if (judged - counts["failed"]) / judged < self.min_pass_rate:
                    return
                # The failures are few enough. It is the undecided that hold the run back.
                allowed = [each for each in allowed if each.verdict == "failed"]
            allowed = [each for each in allowed if not each.is_beyond_a_rate]
            excuses.append("within the minimum pass rate")
        for each in allowed:
            each.excused = " and ".join(excuses) or None


def read_gate(min_pass_rate: float | None, baseline: str | Path | None) -> Gate:
    if min_pass_rate is not None and not 0 <= min_pass_rate <= 1:
        raise InputError(f"A pass rate is from 0 to 1, not {min_pass_rate:g}.")
    return Gate(min_pass_rate, read_report(Path(baseline)) if baseline else None)
