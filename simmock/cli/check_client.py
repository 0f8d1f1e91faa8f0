"""`simmock check-client` and `simmock fuzz-client`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from simmock.cli.check_signals import interruptions_noted
from simmock.cli.checks import CheckOptions, check_options
from simmock.cli.options import WithCommand, platform_option, seed_option
from simmock.cli.output import progress_line
from simmock.mockserver.printable import printable

if TYPE_CHECKING:
    from simmock.contracts.client.platforms import PlatformName
    from simmock.contracts.client.runner import Runner

_SECONDS = click.FloatRange(0, min_open=True)

timeout_option = click.option(
    "--timeout",
    type=_SECONDS,
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="How long one run of the command may take.",
)
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1, 64),
    metavar="N",
    help="The most runs at once. By default one for each core, and more while clients wait.",
)


class _WithClient(WithCommand):
    """A listing needs no command."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        lists = "--" not in args and ("--list" in args or "--list-cases" in args)
        return super().parse_args(ctx, [*args, "--", ""] if lists else args)


@click.command("check-client", cls=_WithClient)
@platform_option
@click.option(
    "--case",
    "cases",
    multiple=True,
    metavar="GLOB",
    help="Run only the cases that match. Can be repeated.",
)
@click.option("--list-cases", is_flag=True, help="List the chosen cases, and stop.")
@timeout_option
@jobs_option
@check_options
def check_client(
    command: list[str],
    platform: "PlatformName",
    cases: tuple[str, ...],
    list_cases: bool,
    timeout: float,
    jobs: int | None,
    checks: CheckOptions,
) -> None:
    """Hold a client to the contract, case by case.

    The command is run once for each case, with the SDKs' variables pointing at a fresh mock. It
    must run the dataset that SIMMOCK_DATASET names with any agent that answers, and exit non-zero
    if any conversation could not be finished.
    """
    from simmock.contracts.client.check import check, chosen_cases
    from simmock.contracts.client.rules import catalogue

    policy = checks.policy(catalogue(platform))
    if list_cases:
        for name, plan in sorted(chosen_cases(platform, policy, cases).items()):
            click.echo(f"{name:28}{printable(str(plan))}")
        return
    with _runner(command, timeout, jobs) as runner:
        report = check(runner, platform, policy, cases)
    checks.finish(report)


@click.command("fuzz-client", cls=_WithClient)
@platform_option
@seed_option
@click.option(
    "--max-examples",
    type=click.IntRange(1),
    default=200,
    show_default=True,
    metavar="N",
    help="How many plans to try.",
)
@click.option(
    "--max-time",
    type=_SECONDS,
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="Start no new plan after this long.",
)
@click.option(
    "--shrink-time",
    type=click.FloatRange(0),
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="How long to spend on shrinking, in all.",
)
@click.option(
    "--save-to",
    type=click.Path(file_okay=False, path_type=Path),
    default="simmock-cases",
    show_default=True,
    help="The folder for shrunk cases. It is made when there is one to save.",
)
@click.option(
    "--replay",
    type=click.Path(path_type=Path),
    multiple=True,
    help="Run this saved case, or folder of them, and do not search. Can be repeated.",
)
@timeout_option
@jobs_option
@check_options
def fuzz_client(
    command: list[str],
    platform: "PlatformName",
    seed: int,
    max_examples: int,
    max_time: float,
    shrink_time: float,
    save_to: Path,
    replay: tuple[Path, ...],
    timeout: float,
    jobs: int | None,
    checks: CheckOptions,
) -> None:
    """Search for a run that a client fails, and shrink it.

    The command and the rules are those of check-client. The datasets, answers and faults are made
    up. Each distinct failure is shrunk, and saved for --replay.
    """
    from simmock.contracts.client.fuzz import saved
    from simmock.contracts.client.fuzz.search import Budget, Fuzzer
    from simmock.contracts.client.rules import catalogue

    if replay:
        source = click.get_current_context().get_parameter_source("platform")
        named = source is not click.core.ParameterSource.DEFAULT
        platform, plans = saved.load(replay, platform if named else None)
    policy = checks.policy(catalogue(platform))
    with _runner(command, timeout, jobs) as runner:
        fuzzer = Fuzzer(runner, policy)
        budget = Budget(max_examples, max_time, shrink_time)
        report = fuzzer.replay(plans) if replay else fuzzer.fuzz(platform, seed, budget, save_to)
    checks.finish(report)


@contextmanager
def _runner(command: list[str], timeout: float, jobs: int | None) -> Iterator["Runner"]:
    from simmock.contracts.client.runner import Runner

    def tick(text: str) -> None:
        stop_if_interrupted()
        show(text)

    with (
        interruptions_noted(raise_at_once=False) as stop_if_interrupted,
        progress_line() as show,
        Runner(command, timeout, jobs, tick) as runner,
    ):
        yield runner
