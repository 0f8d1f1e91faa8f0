"""Which verdicts fail a run: all that do not pass, unless a pass rate or a baseline allows them."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..errors import InputError
from ..rules import KEEPS_VERDICTS, PASS_RATE
from ..text.printable import counted, listed
from .baseline import Earlier, WholeDataset
from .model import ConversationReport, Report


@dataclass(frozen=True)
class Gate:
    """Given both, a run must meet both. Neither excuses a conversation that was broken off."""

    min_pass_rate: float | None = None
    baseline: Report | None = None

    def __post_init__(self) -> None:
        if self.min_pass_rate is not None and not 0 <= self.min_pass_rate <= 1:
            raise InputError(f"A pass rate is from 0 to 1, not {self.min_pass_rate:g}.")

    def apply(self, report: Report, datasets: Iterable[WholeDataset]) -> None:
        """Mark the verdicts that are allowed."""
        allowed = [each for each in report.conversations if each.fails_run and not each.broken_off]
        excuses = []
        if self.baseline is not None:
            changed = _compare(report, self.baseline, datasets)
            allowed = [each for each in allowed if (each.dataset, each.scenario) not in changed]
            excuses.append("no worse than in the baseline")
        if self.min_pass_rate is not None:
            report.min_pass_rate = self.min_pass_rate
            counts = report.verdicts
            judged = len(report.conversations) - counts["not_judged"]
            if judged and counts["passed"] / judged < self.min_pass_rate:
                report.findings.append(PASS_RATE.broken(pass_rate_text(report)))
                if (judged - counts["failed"]) / judged < self.min_pass_rate:
                    return
                # The failures are few enough. It is the undecided that hold the run back.
                allowed = [each for each in allowed if each.verdict == "failed"]
            allowed = [each for each in allowed if not is_beyond_a_rate(each)]
            excuses.append("within the minimum pass rate")
        for each in allowed:
            each.excused = " and ".join(excuses) or None


def is_beyond_a_rate(conversation: ConversationReport) -> bool:
    """A rate allows for an agent that varies. It allows no breach, and no lack of evidence."""
    unmet = (check for check in conversation.checks if check.outcome != "holds")
    return any(check.is_prohibition or check.unseen for check in unmet)


def _compare(
    report: Report, baseline: Report, datasets: Iterable[WholeDataset]
) -> set[tuple[str, str]]:
    """Note the changes in the report. Returns the scenarios that the baseline cannot excuse."""
    report.changes = list(Earlier(baseline).changes(report, datasets))
    worse = {(each.dataset, each.scenario) for each in report.changes if each.kind == "worse"}
    unjudged = {(c.dataset, c.scenario) for c in report.conversations if c.passed is None}
    if lost := sorted(f"{dataset} / {name}" for dataset, name in worse & unjudged):
        message = f"{listed(lost)} had a verdict in the baseline, and now nothing is checked."
        report.findings.append(KEEPS_VERDICTS.broken(f"{message} Restore that, or record anew."))
    return worse | {(each.dataset, each.scenario) for each in report.changes if each.kind == "new"}


def pass_rate_text(report: Report) -> str:
    verdicts = [each.passed for each in report.conversations if each.passed is not None]
    share = 1000 * sum(verdicts) // max(len(verdicts), 1) / 10  # rounded down, never up to the bar
    return (
        f"{sum(verdicts):,} of {counted(len(verdicts), 'judged conversation')} passed "
        f"({share:g}%), and the minimum is {100 * (report.min_pass_rate or 0):g}%."
    )
