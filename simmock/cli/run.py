"""`simmock run` and `simmock demo`."""

from collections.abc import Callable
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from simmock.cli.options import WithCommand, quirk_option, seed_option
from simmock.cli.output import ReportFiles, ReportingCommand, progress_line, report_options
from simmock.mockserver.errors import InputError
from simmock.mockserver.settings import ROOMY, Quirk, Settings

if TYPE_CHECKING:
    from simmock.contracts.reporting.terminal import Transcripts


@click.command(cls=WithCommand)
@click.argument(
    "paths", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="PATH..."
)
@click.option("--dataset", metavar="NAME", help="Sets SIMMOCK_DATASET, and must then be run.")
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
@click.option("--update", is_flag=True, help="Rewrite the snapshots instead.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="Stop the command after this long, and fail.",
)
@click.option(
    "--transcripts",
    type=click.Choice(["auto", "all", "failed", "none"]),
    default="auto",
    help="Which to print. `auto` prints all of a short run, and a long one's first failures.",
)
@report_options(html=True)
def run(
    paths: tuple[Path, ...],
    command: list[str],
    dataset: str | None,
    seed: int,
    quirks: tuple[Quirk, ...],
    evaluators: tuple[str, ...],
    snapshot: Path | None,
    update: bool,
    timeout: float | None,
    transcripts: "Transcripts",
    reports: ReportFiles,
) -> None:
    """Run a command against a mock, and judge it.

    Each PATH is a dataset file or a folder of them. The command's environment points both
    vendors' SDKs at the mock.
    """
    if update and snapshot is None:
        raise click.UsageError("--update needs --snapshot DIR.")

    from simmock.contracts.reporting import snapshots
    from simmock.contracts.run import run_command
    from simmock.mockserver.datasets import load_datasets

    datasets = load_datasets(paths)
    reports.check(inputs=(each.source for each in datasets))
    with progress_line(rewrite=False) as show:
        report = run_command(
            command,
            datasets,
            Settings(seed, quirks=frozenset(quirks), limits=ROOMY),
            dataset=dataset,
            evaluators=[_imported(name) for name in evaluators],
            timeout=timeout or inf,
            on_progress=show,
        )
    if snapshot and update:
        snapshots.update(report, snapshot)
    elif snapshot:
        report.findings += snapshots.compare(report, snapshot)
    reports.finish(report, transcripts)


@click.command(cls=ReportingCommand)
@seed_option
@report_options(html=True)
def demo(seed: int, reports: ReportFiles) -> None:
    """Run a bundled agent against bundled scenarios."""
    from simmock.demo import run_demo

    reports.check()
    reports.finish(run_demo(seed), "all")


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
