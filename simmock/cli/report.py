"""`simmock report`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from simmock.cli.options import baseline_option, min_pass_rate_option, transcripts_option
from simmock.cli.output import ReportFiles, ReportingCommand, report_options

if TYPE_CHECKING:
    from simmock.mockserver.reports.terminal import Transcripts


@click.command(cls=ReportingCommand)
@click.argument(
    "paths", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="REPORT.json..."
)
@min_pass_rate_option
@baseline_option
@transcripts_option
@report_options(html=True)
def report(
    paths: tuple[Path, ...],
    min_pass_rate: float | None,
    baseline: Path | None,
    transcripts: "Transcripts",
    reports: ReportFiles,
) -> None:
    """Merge the reports of shards, and judge them as one run.

    Each is a file that `run --shard I/N --json` wrote. A missing or repeated shard fails the run.
    """
    from simmock.mockserver.reports.gate import Gate
    from simmock.mockserver.reports.merging import merged
    from simmock.mockserver.reports.stored import read_report

    reports.check(inputs=[*paths, baseline])
    gate = Gate(min_pass_rate, read_report(baseline) if baseline else None)
    whole = merged(paths)
    if whole.protocol_only and gate != Gate():
        raise click.UsageError("These runs were --protocol-only, so no gate has verdicts to judge.")
    gate.apply(whole, whole.plan.datasets if whole.plan else ())
    reports.finish(whole, transcripts)
