"""`simmock check-server`."""

from typing import Any

import click

from simmock.cli.check_signals import interruptions_noted
from simmock.cli.checks import CheckOptions, check_options
from simmock.cli.options import platform_option, seed_option
from simmock.cli.output import ReportingCommand, progress_line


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
@click.option(
    "--max-requests",
    type=click.IntRange(1),
    default=5000,
    show_default=True,
    metavar="N",
    help="Send no more than this, tidying up included. If it is not enough, the check fails.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="How long one answer may take.",
)
@click.option(
    "--lag",
    type=click.FloatRange(0, 3600),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="How long a status or transcript may take to catch up. Give 0 if nothing lags.",
)
@click.option(
    "--examples",
    type=click.IntRange(1),
    default=20,
    show_default=True,
    metavar="N",
    help="How many bodies to generate for each operation, and a fifth as many sequences.",
)
@check_options
def check_server(
    url: str | None, dataset: str | None, checks: CheckOptions, **options: Any
) -> None:
    """Hold a server to the contract.

    The keys come from FI_API_KEY and FI_SECRET_KEY, or from NETRA_API_KEY. A dataset of 11 to 30
    scenarios suits it best.
    """
    with interruptions_noted(raise_at_once=True) as stop_if_interrupted, progress_line() as show:
        from simmock.contracts.server.check import ServerCheck, require_check_extra, server_rules
        from simmock.contracts.server.target import Target

        policy = checks.policy(server_rules(options["platform"]))
        require_check_extra()
        if url is None or dataset is None:
            raise click.UsageError("Give the server's URL and --dataset NAME.")

        def tick(text: str) -> None:
            stop_if_interrupted()
            show(text)

        check = ServerCheck(Target(url, dataset, **options), tick)
        # Last of all, however the check ends, so that it stays on the screen.
        click.get_current_context().call_on_close(lambda: _say(check.left_behind))
        report = check.report(policy)
    checks.finish(report)


def _say(lines: list[str]) -> None:
    for line in lines:
        click.echo(line, err=True)
