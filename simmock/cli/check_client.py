"""`simmock check-client` and `simmock fuzz-client`."""

from pathlib import Path
from typing import Any

import click

from simmock.cli.checks import CheckOptions, check_options
from simmock.cli.options import (
    WithCommand,
    platform_option,
    repeatable,
    seconds_option,
    seed_option,
)
from simmock.cli.output import progress_line
from simmock.cli.paths import FOLDER, PATH
from simmock.mockserver.settings import PlatformName
from simmock.mockserver.text.printable import printable

_timeout_option = seconds_option("--timeout", default=60, help="How long one run may take.")
_jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1, 64),
    metavar="N",
    help="The most runs at once. By default one for each core, and more while clients wait.",
)


@click.command("check-client", cls=WithCommand)
@platform_option
@repeatable("--case", "GLOB", "Run only these cases.", "case")
@click.option("--list-cases", is_flag=True, help="List the chosen cases, and stop.")
@_timeout_option
@_jobs_option
@check_options
def check_client(
    command: list[str],
    platform: PlatformName,
    case: list[str],
    list_cases: bool,
    checks: CheckOptions,
    **run: Any,
) -> None:
    """Hold a client to the contract, case by case.

    The command is run once for each case, with the SDKs' variables pointing at a fresh mock. It
    must run the dataset that SIMMOCK_DATASET names with any agent that answers, and exit non-zero
    if any conversation could not be finished.
    """
    from simmock.contracts.client.check import ClientCheck, Runner, chosen_cases
    from simmock.contracts.client.rules import CAPABILITIES

    policy = checks.policy(CAPABILITIES[platform].rules)
    plans = chosen_cases(platform, policy, case)
    if list_cases:
        for name in sorted(plans):
            click.echo(printable(f"{name:28}{plans[name]}"))
        return
    with progress_line() as show:
        runner = Runner(command, on_progress=show, **run)
        report = ClientCheck(runner, platform, policy).run_cases(plans, "case")
    checks.finish(report)


@click.command("fuzz-client", cls=WithCommand)
@platform_option
@seed_option
@click.option(
    "--max-examples",
    type=click.IntRange(1),
    default=200,
    metavar="N",
    help="How many plans to try.",
)
@seconds_option("--max-time", default=120, help="Start no new plan after this long.")
@seconds_option(
    "--shrink-time", default=120, type=click.FloatRange(0), help="How long to shrink, in all."
)
@click.option(
    "--save-to",
    type=FOLDER,
    default="simmock-cases",
    help="The folder for shrunk cases. It is made when there is one to save.",
)
@click.option(
    "--replay",
    type=PATH,
    multiple=True,
    help="Run this saved case, or folder of them, and do not search. Can be repeated.",
)
@_timeout_option
@_jobs_option
@check_options
def fuzz_client(
    command: list[str],
    platform: PlatformName,
    replay: list[Path],
    timeout: float,
    jobs: int | None,
    checks: CheckOptions,
    **search: Any,
) -> None:
    """Search for a run that a client fails, and shrink it.

    The command and the rules are those of check-client. The datasets, answers and faults are made
    up. Each distinct failure is shrunk, and saved for --replay.
    """
    from simmock.contracts.client.cases import load
    from simmock.contracts.client.check import ClientCheck, Runner
    from simmock.contracts.client.fuzzing import fuzz
    from simmock.contracts.client.rules import CAPABILITIES

    plans = None
    if replay:
        source = click.get_current_context().get_parameter_source("platform")
        platform, plans = load(
            replay, None if source is click.core.ParameterSource.DEFAULT else platform
        )
    policy = checks.policy(CAPABILITIES[platform].rules)
    with progress_line() as show:
        check = ClientCheck(Runner(command, timeout, jobs, show), platform, policy)
        report = check.run_cases(plans, "replay") if plans else fuzz(check, **search)
    checks.finish(report)
