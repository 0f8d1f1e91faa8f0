"""Which failed verdicts fail a run: all of them, unless a pass rate or a baseline allows some."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from simmock.contracts.reporting.rules import PASS_RATE
from simmock.mockserver.datasets import Dataset
from simmock.mockserver.errors import InputError
from simmock.mockserver.printable import counted
from simmock.mockserver.report import Report, pass_rates
from simmock.mockserver.report.model import Change, PassRate

_NOT_RUN = "not run"


@dataclass(frozen=True)
class Gate:
    """Given both, a run must meet both. Neither excuses a conversation that was broken off."""

    min_pass_rate: float | None = None
    baseline: Report | None = None

    def __post_init__(self) -> None:
        if self.min_pass_rate is not None and not 0 <= self.min_pass_rate <= 1:
            raise InputError(f"A pass rate is from 0 to 1, not {self.min_pass_rate:g}.")

    def apply(self, report: Report, datasets: Iterable[Dataset]) -> None:
        """Mark the failures that are allowed. `datasets` are whole, whatever was chosen."""
        excuses, worse = [], set[tuple[str, str]]()
        if self.baseline is not None:
            report.changes = list(_changes(self.baseline, report, datasets))
            worse = {(c.dataset, c.scenario) for c in report.changes if c.kind in ("worse", "new")}
            excuses.append("no worse than in the baseline")
        if self.min_pass_rate is not None:
            report.min_pass_rate = self.min_pass_rate
            verdicts = [each.passed for each in report.conversations if each.passed is not None]
            if verdicts and sum(verdicts) / len(verdicts) < self.min_pass_rate:
                report.findings.append(PASS_RATE.broken(pass_rate_text(report)))
                return
            excuses.append("within the minimum pass rate")
        for each in report.conversations:
            is_worse = (each.dataset, each.scenario) in worse
            if excuses and each.passed is False and not (each.broken_off or is_worse):
                each.excused = " and ".join(excuses)


def pass_rate_text(report: Report) -> str:
    verdicts = [each.passed for each in report.conversations if each.passed is not None]
    share = 1000 * sum(verdicts) // max(len(verdicts), 1) / 10  # rounded down, never up to the bar
    return (
        f"{sum(verdicts):,} of {counted(len(verdicts), 'judged conversation')} passed "
        f"({share:g}%), and the minimum is {100 * (report.min_pass_rate or 0):g}%."
    )


def _changes(baseline: Report, report: Report, datasets: Iterable[Dataset]) -> Iterator[Change]:
    earlier, current = pass_rates(baseline.conversations), pass_rates(report.conversations)
    ran = {dataset for dataset, _ in current}
    loaded = {(each.name, scenario.name) for each in datasets for scenario in each.scenarios}
    gone = [name for name in earlier if name[0] in ran and name not in loaded]
    for name in dict.fromkeys([*current, *gone]):
        before, now = earlier.get(name), current.get(name)
        if kind := _kind_of_change(before, now):
            yield Change(
                dataset=name[0],
                scenario=name[1],
                kind=kind,
                before=str(before or _NOT_RUN),
                now=str(now or _NOT_RUN),
            )


def _kind_of_change(
    before: PassRate | None, now: PassRate | None
) -> Literal["worse", "better", "new", "unjudged", "gone"] | None:
    if before is None or now is None:
        return "new" if now else "gone"
    if not now.judged:
        return "unjudged" if before.judged else None
    if not before.judged:
        return "better" if now.passed == now.judged else "worse"
    gain = Fraction(now.passed, now.judged) - Fraction(before.passed, before.judged)
    return "better" if gain > 0 else "worse" if gain < 0 else None
