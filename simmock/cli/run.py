"""`simmock run` and `simmock demo`."""

from collections.abc import Callable
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from simmock.cli.model_options import model_options
from simmock.cli.options import (
    WithCommand,
    baseline_option,
    min_pass_rate_option,
    quirk_option,
    seed_option,
    transcripts_option,
)
from simmock.cli.output import (
    ReportFiles,
    ReportingCommand,
    check_writable,
    progress_line,
    report_options,
)
from simmock.mockserver.errors import InputError
from simmock.mockserver.models.options import ModelOptions
from simmock.mockserver.selection import MAX_REPEATS, Selection, Shard
from simmock.mockserver.settings import ROOMY, Quirk, Settings

if TYPE_CHECKING:
    from simmock.mockserver.reports.terminal import Transcripts

_STORED_REPORT = click.Path(path_type=Path)


@click.command(cls=WithCommand)
@click.argument(
    "paths", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="PATH..."
)
@click.option(
    "--dataset",
    "dataset_names",
    multiple=True,
    metavar="NAME",
    help="Require only this dataset to run, and not all. Can be repeated.",
)
@click.option(
    "--scenario",
    "scenarios",
    multiple=True,
    metavar="GLOB",
    help="Run only the scenarios whose names match. Can be repeated.",
)
@click.option(
    "--tag",
    "tags",
    multiple=True,
    metavar="TAG",
    help="Run only the scenarios with this tag. Can be repeated.",
)
@click.option(
    "--failed",
    type=_STORED_REPORT,
    metavar="REPORT.json",
    help="Run only the scenarios that did not pass in this report.",
)
@click.option(
    "--shard",
    type=Shard.parse,
    metavar="I/N",
    help="Split the chosen scenarios into N parts, and run part I, counting from 1.",
)
@click.option(
    "--repeat",
    type=click.IntRange(1, MAX_REPEATS),
    default=1,
    metavar="N",
    help="Play each scenario N times, under N seeds. With a tape, the command runs N times.",
)
@min_pass_rate_option
@baseline_option
@click.option("--protocol-only", is_flag=True, help="Judge the client, and not the agent.")
@seed_option
@quirk_option
@click.option(
    "--evaluator",
    "evaluators",
    multiple=True,
    metavar="MODULE:FUNCTION",
    help="Also judge each conversation with this function. Can be repeated.",
)
@click.option(
    "--snapshot",
    type=click.Path(file_okay=False, path_type=Path),
    help="Fail if a conversation differs from its snapshot in this folder.",
)
@click.option("--update", is_flag=True, help="Rewrite the snapshots instead, if the run passes.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="Stop the command after this long, and fail.",
)
@transcripts_option
@model_options
@click.option(
    "--prune", is_flag=True, help="Delete the tape's unused files, if the run was complete."
)
@report_options(html=True)
def run(
    paths: tuple[Path, ...],
    command: list[str],
    dataset_names: tuple[str, ...],
    scenarios: tuple[str, ...],
    tags: tuple[str, ...],
    failed: Path | None,
    shard: Shard | None,
    repeat: int,
    min_pass_rate: float | None,
    baseline: Path | None,
    protocol_only: bool,
    seed: int,
    quirks: tuple[Quirk, ...],
    evaluators: tuple[str, ...],
    snapshot: Path | None,
    update: bool,
    timeout: float | None,
    transcripts: "Transcripts",
    models: ModelOptions,
    prune: bool,
    reports: ReportFiles,
) -> None:
    """Run a command against a mock, and judge it.

    Each PATH is a dataset file or a folder of them. The command's environment points both
    vendors' SDKs at the mock.
    """
    if update and snapshot is None:
        raise click.UsageError("--update needs --snapshot DIR.")
    if protocol_only and (
        evaluators or models.judge_model or baseline or min_pass_rate is not None
    ):
        raise click.UsageError(
            "--protocol-only gives no verdicts, so it cannot go with --evaluator, --judge-model, "
            "--min-pass-rate or --baseline."
        )
    if prune and not models.tape:
        raise click.UsageError("--prune needs --tape DIR.")
    if prune and (dataset_names or scenarios or tags or failed or shard or protocol_only):
        raise click.UsageError(
            "--prune needs a whole run, so it cannot go with --dataset, --scenario, --tag, "
            "--failed, --shard or --protocol-only."
        )

    from simmock.contracts.run import choose, command_player, play_and_judge, prune_tape
    from simmock.mockserver.datasets import load_datasets
    from simmock.mockserver.reports.baseline import failed_scenarios
    from simmock.mockserver.reports.gate import Gate
    from simmock.mockserver.reports.plan import Option, Plan
    from simmock.mockserver.reports.snapshots import Snapshots
    from simmock.mockserver.reports.stored import read_report
    from simmock.mockserver.serving.models import use_models
    from simmock.mockserver.state.mock import Mock

    datasets = load_datasets(paths)
    mock = Mock(datasets, Settings(seed, quirks=frozenset(quirks), limits=ROOMY))
    use_models(mock, models)
    among = failed_scenarios(failed) if failed else None
    required = choose(
        mock, Selection(scenarios, tags, among, shard or Shard(), repeat), dataset_names
    )
    gate = Gate(min_pass_rate, read_report(baseline) if baseline else None)
    some_chosen = bool(scenarios or tags or failed or shard)
    snapshots = Snapshots(snapshot, datasets, some_chosen=some_chosen) if snapshot else None
    snapshot_files = [snapshots.path(name) for name in required] if snapshots else []
    reports.check(inputs=[*(each.source for each in datasets), baseline, snapshot, *snapshot_files])
    if update:
        for file in snapshot_files:
            check_writable(file)
    if snapshots:
        snapshots.check_readable(required, update)

    with progress_line(rewrite=False) as show:
        report = play_and_judge(
            command_player(command, mock, timeout or inf, show),
            mock,
            required,
            evaluators=[_imported(name) for name in evaluators],
            protocol_only=protocol_only,
            has_snapshots=bool(snapshots),
        )
    if prune:
        prune_tape(mock, report)
    gate.apply(report, datasets)
    shaping: dict[str, Option] = {
        "--seed": seed,
        "--repeat": repeat,
        "--quirk": sorted(set(quirks)),
        "--evaluator": sorted(set(evaluators)),
        "--user-model": models.user_model,
        "--judge-model": models.judge_model,
        "--protocol-only": protocol_only,
        "--snapshot": bool(snapshot),
    }
    report.plan = Plan.of(datasets, mock.selection, dataset_names, shaping)
    if snapshots and not update:
        report.findings += snapshots.compare(report)
    reports.finish(report, transcripts, snapshots.updated(report) if snapshots and update else {})


@click.command(cls=ReportingCommand)
@seed_option
@report_options(html=True)
def demo(seed: int, reports: ReportFiles) -> None:
    """Run a bundled agent against bundled scenarios."""
    from simmock.demo import SCENARIOS, agent
    from simmock.mock_server import MockServer

    reports.check()
    with MockServer(SCENARIOS, seed=seed) as mock:
        report = mock.run(agent)
    reports.finish(report, "all")


def _imported(name: str) -> Callable[..., Any]:
    import pkgutil
    import sys

    sys.path.insert(0, str(Path.cwd()))  # as `python -m` would
    try:
        function = pkgutil.resolve_name(name)
    except Exception as error:  # the user's module may raise anything
        raise InputError(
            f"--evaluator {name}: {type(error).__name__}: {error}. Give MODULE:FUNCTION."
        ) from None
    if not callable(function):
        raise InputError(f"--evaluator {name}: this is not a function. Give MODULE:FUNCTION.")
    return function  # type: ignore[no-any-return]
