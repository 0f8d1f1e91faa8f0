"""`simmock check-server`."""

from typing import Any

import click

from simmock.cli.checks import CheckOptions, check_options
from simmock.cli.options import platform_option, seed_option
from simmock.cli.output import Decorator, ReportingCommand, progress_line
from simmock.contracts.server.target import Target


def _limit(option: str, kind: click.IntRange | click.FloatRange, help: str) -> Decorator:
    default = getattr(Target, option.removeprefix("--").replace("-", "_"))
    metavar = "N" if isinstance(kind, click.IntRange) else "SECONDS"
    return click.option(option, type=kind, default=default, metavar=metavar, help=help)


@click.command("check-server", cls=ReportingCommand)
@click.argument("url", required=False, metavar="URL")
@click.option("--dataset", metavar="NAME", help="A dataset on the server; for Netra, its id too.")
@platform_option
@seed_option
@click.option(
    "--allow-remote",
    is_flag=True,
    help="Allow a URL that is not on loopback. On a hosted server, a check costs money.",
)
@click.option(
    "--allow-changes",
    is_flag=True,
    help="Also try the rules about creating, cancelling and rerunning. Some leave things behind.",
)
@_limit(
    "--max-requests",
    click.IntRange(1),
    "The budget, which includes cancelling each run. If it is not enough, the check fails.",
)
@_limit("--timeout", click.FloatRange(0, 3600, min_open=True), "How long one answer may take.")
@_limit(
    "--lag",
    click.FloatRange(0, 3600),
    "How long a status or transcript may take to catch up. Give 0 if nothing lags.",
)
@_limit(
    "--examples",
    click.IntRange(1),
    "How many bodies to generate for each operation, and a fifth as many sequences.",
)
@check_options
def check_server(
    url: str | None, dataset: str | None, checks: CheckOptions, **options: Any
) -> None:
    """Hold a server to the contract.

    The keys come from FI_API_KEY and FI_SECRET_KEY, or from NETRA_API_KEY. A dataset of 11 to 30
    scenarios suits it best.
    """
    from simmock.contracts.server.check import ServerCheck, require_check_extra, server_rules

    policy = checks.policy(server_rules(options["platform"]))
    require_check_extra()
    if url is None or dataset is None:
        raise click.UsageError("Give the server's URL and --dataset NAME.")
    with progress_line() as show:
        check = ServerCheck(Target(url, dataset, **options), show)

        @click.get_current_context().call_on_close
        def say_what_is_left() -> None:
            """Last of all, however the check ends, so that it stays on the screen."""
            for line in check.left_behind:
                click.echo(line, err=True)

        report = check.report(policy)
    checks.finish(report)
