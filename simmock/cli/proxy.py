"""`simmock proxy`."""

import sys
from collections.abc import Callable
from contextlib import nullcontext, suppress
from math import inf
from pathlib import Path
from time import sleep

import click

from simmock.cli.checks import CheckOptions, check_options
from simmock.cli.datasets import require_yaml
from simmock.cli.options import WithCommand, seconds_option
from simmock.cli.output import progress_line
from simmock.cli.paths import PATH
from simmock.contracts.interruptions import interruptions_noted
from simmock.mockserver.addresses import BaseUrl
from simmock.mockserver.errors import InputError
from simmock.mockserver.files import check_writable
from simmock.mockserver.text.printable import printable


class _WithOptionalCommand(WithCommand):
    usage_end = "[-- COMMAND...]"
    may_be_left_out = True


@click.command(cls=_WithOptionalCommand)
@click.argument("url", metavar="UPSTREAM", required=False)
@click.option(
    "--record",
    type=PATH,
    metavar="FILE.yaml",
    help="Write the user's lines as a scripted dataset. An existing file is never overwritten.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="0 picks one that is free.")
@seconds_option(
    "--timeout",
    type=click.FloatRange(0, 86_400, min_open=True),
    default=120,
    help="Answer 504 if the upstream is silent for this long.",
)
@check_options
def proxy(
    url: str | None,
    command: list[str],
    record: Path | None,
    port: int,
    timeout: float,
    checks: CheckOptions,
) -> None:
    """Forward to a real server, and hold both sides to the contract.

    UPSTREAM is the server's base URL. A command is run with the SDKs' URLs pointing at the proxy,
    and with its own keys. Without one, the proxy serves until Ctrl-C or SIGTERM, and then reports.
    """
    from simmock.contracts.command import exit_status, findings_of
    from simmock.contracts.proxy.referee import Referee, catalogue
    from simmock.contracts.proxy.relay import Relay

    policy = checks.policy(catalogue())
    if url is None or not timeout > 0:
        raise click.UsageError("Give the server's base URL, and a timeout above 0.")
    upstream = BaseUrl.of_platform(url)
    if record:
        _check_new_dataset(record)
        checks.reports.check(inputs=[record])
    referee, failures = Referee(record), None
    relay = Relay(upstream, referee, timeout)

    def tick() -> None:
        stop_if_interrupted()
        if command or sys.stderr.isatty():  # a log would grow for as long as it serves
            show(f"requests passed on: {referee.requests:,}")
        referee.save_now_and_then()

    # Without a command, an interruption is how the proxy is meant to end.
    ending = nullcontext() if command else suppress(KeyboardInterrupt)
    with ending, interruptions_noted() as stop_if_interrupted:
        try:
            with relay.serving(port) as own_url, progress_line(rewrite=not command) as show:
                if command:
                    failures = findings_of(exit_status(command, relay.variables(), inf, tick), inf)
                else:
                    _serve(f"simmock proxy is at {own_url}, and forwards to {upstream}", tick)
        finally:
            for line in referee.save():
                click.echo(printable(line), err=True)
    checks.finish(referee.report(policy, str(upstream), failures))


def _check_new_dataset(path: Path) -> None:
    """Before the run, which may cost money."""
    require_yaml(path)
    if path.is_symlink() or path.exists():
        raise InputError(f"{path} already exists. Move it away, or record to another file.")
    check_writable(path)


def _serve(greeting: str, tick: Callable[[], None]) -> None:
    click.echo(greeting)
    click.echo("Set FI_BASE_URL or NETRA_OTLP_ENDPOINT to it. Ctrl-C gives the report.")
    while True:
        tick()
        sleep(0.1)
