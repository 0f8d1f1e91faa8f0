"""`simmock run`, `simmock report` and `simmock demo`."""

from collections.abc import Mapping
from functools import partial
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from simmock.cli.model_options import model_options
from simmock.cli.options import WithCommand, quirk_option, repeatable, seconds_option, seed_option
from simmock.cli.output import ReportFiles, ReportingCommand, progress_line, report_options
from simmock.cli.paths import FOLDER, PATH, paths_argument
from simmock.mockserver.files import check_writable
from simmock.mockserver.state.selection import MAX_REPEATS

if TYPE_CHECKING:
    from simmock.mockserver.reports.model import Report
    from simmock.mockserver.reports.terminal import Transcripts

_NEEDS = {"--update": "--snapshot", "--prune": "--tape"}
_PARTIAL = {"--dataset", "--scenario", "--tag", "--failed", "--shard"}
_JUDGING = {"--evaluator", "--judge-model", "--min-pass-rate", "--baseline"}
_CLASHES = (
    ("--protocol-only", "gives no verdicts", _JUDGING),
    ("--prune", "needs a whole run", {*_PARTIAL, "--protocol-only"}),
)

_stored_report = partial(click.option, type=PATH, metavar="REPORT.json")
_baseline_option = _stored_report(
    "--baseline", help="Fail only on checks worse than in this report."
)
_min_pass_rate_option = click.option(
    "--min-pass-rate",
    type=float,
    metavar="R",
    help="Pass if this share, from 0 to 1, of the judged conversations does.",
)
_transcripts_option = click.option(
    "--transcripts",
    type=click.Choice(["auto", "all", "failed", "none"]),
    default="auto",
    help="Which to print. `auto` prints all of a short run, and a long one's first failures.",
)


class _WithAgentOrCommand(WithCommand):
    usage_end = "(--agent MODULE:FUNCTION | -- COMMAND...)"


@click.command(cls=_WithAgentOrCommand)
@paths_argument(metavar="PATH...")
@click.option("--agent", metavar="MODULE:FUNCTION", help="Play this function, and no command.")
@repeatable("--dataset", "NAME", "Require only this dataset to run, and not all.", "names")
@repeatable("--scenario", "GLOB", "Run only the scenarios whose names match.", "scenarios")
@repeatable("--tag", "TAG", "Run only the scenarios with this tag.", "tags")
@_stored_report("--failed", help="Run only the scenarios that did not pass in this report.")
@click.option("--shard", metavar="I/N", help="Run part I, from 1, of N parts of what was chosen.")
@click.option(
    "--repeat",
    type=click.IntRange(1, MAX_REPEATS),
    default=1,
    metavar="N",
    help="Play each scenario N times, under N seeds. With a tape, the command runs N times.",
)
@_min_pass_rate_option
@_baseline_option
@click.option("--protocol-only", is_flag=True, help="Judge the client, and not the agent.")
@seed_option
@quirk_option
@repeatable("--evaluator", "MODULE:FUNCTION", "Also judge with this function.", "evaluators")
@click.option(
    "--snapshot",
    type=FOLDER,
    help="Fail if a conversation differs from its snapshot in this folder.",
)
@click.option("--update", is_flag=True, help="Rewrite the snapshots instead, if the run passes.")
@seconds_option("--timeout", help="Stop the command or the agent after this long, and fail.")
@_transcripts_option
@model_options
@click.option(
    "--prune", is_flag=True, help="Delete the tape's unused files, if the run was complete."
)
@report_options(html=True)
def run(
    command: list[str],
    agent: str | None,
    min_pass_rate: float | None,
    baseline: Path | None,
    snapshot: Path | None,
    update: bool,
    timeout: float | None,
    transcripts: "Transcripts",
    prune: bool,
    reports: ReportFiles,
    **setup: Any,
) -> None:
    """Run an agent or a command against a mock, and judge it.

    Each PATH is a dataset file or a folder of them. Give --agent, or a command, whose environment
    then points both vendors' SDKs at the mock.
    """
    given = _options_given()
    if bool(command) == bool(agent):
        raise click.UsageError("Give either --agent MODULE:FUNCTION or a command after `--`.")

    from simmock.mockserver.reports.gate import read_gate
    from simmock.mockserver.reports.snapshots import Snapshots
    from simmock.running.run import Run

    this_run, gate = Run(has_snapshots=bool(snapshot), **setup), read_gate(min_pass_rate, baseline)
    inputs = [*(each.source for each in this_run.datasets), baseline, snapshot]
    snapshots = None
    if snapshot:
        some_chosen = bool(given & (_PARTIAL - {"--dataset"}))
        snapshots = Snapshots(snapshot, this_run.datasets, some_chosen=some_chosen)
        if update:
            for name in this_run.required:
                check_writable(snapshots.path(name))
        snapshots.check_readable(this_run.required, update)
    reports.check(inputs)

    with progress_line(rewrite=False) as show:
        report = this_run.judge(agent, command, timeout or inf, show)
    if prune:
        this_run.prune_tape(report)
    gate.apply(report, this_run.datasets)
    if snapshots and update:
        _finish(reports, report, transcripts, snapshots.updated(report))
    if snapshots:
        report.findings += snapshots.compare(report)
    _finish(reports, report, transcripts)


def _finish(
    reports: ReportFiles,
    report: "Report",
    transcripts: "Transcripts",
    snapshots: Mapping[Path, str] | None = None,
) -> NoReturn:
    from simmock.mockserver.reports import junit, markdown, terminal

    writers = {"junit": junit.junit_xml, "markdown": markdown.markdown_text}
    if reports.html:
        from simmock.mockserver.dashboard.report import report_page  # it loads the templates

        writers["html"] = report_page
    reports.finish_with(report, terminal.terminal_text(report, transcripts), writers, snapshots)


def _options_given() -> set[str]:
    """It refuses those that cannot go together."""
    context, typed = click.get_current_context(), click.core.ParameterSource.COMMANDLINE
    options = context.command.params
    given = {p.opts[0] for p in options if context.get_parameter_source(p.name or "") is typed}
    for option, needed in _NEEDS.items():
        if option in given and needed not in given:
            raise click.UsageError(f"{option} needs {needed} DIR.")
    for option, reason, others in _CLASHES:
        if option in given and given & others:
            raise click.UsageError(
                f"{option} {reason}, so it cannot go with {min(given & others)}."
            )
    return given


@click.command(cls=ReportingCommand)
@paths_argument(metavar="REPORT.json...")
@_min_pass_rate_option
@_baseline_option
@_transcripts_option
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
    from simmock.mockserver.reports.gate import read_gate
    from simmock.mockserver.reports.merging import merged

    reports.check(inputs=[*paths, baseline])
    gate, whole = read_gate(min_pass_rate, baseline), merged(paths)
    if whole.protocol_only and (baseline or min_pass_rate is not None):
        raise click.UsageError("These runs were --protocol-only, so no gate has verdicts to judge.")
    gate.apply(whole, whole.plan.datasets if whole.plan else ())
    _finish(reports, whole, transcripts)


@click.command(cls=ReportingCommand)
@seed_option
@report_options(html=True)
def demo(seed: int, reports: ReportFiles) -> None:
    """Run a bundled agent against bundled scenarios."""
    from simmock.demo import SCENARIOS, agent
    from simmock.mock_server import MockServer

    reports.check()
    with MockServer(SCENARIOS, seed=seed) as mock:
        _finish(reports, mock.run(agent), "all")
