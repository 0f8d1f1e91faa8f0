"""What several commands take."""

from pathlib import Path

import click

from simmock.cli.output import ReportingCommand
from simmock.mockserver.settings import QUIRKS

seed_option = click.option(
    "--seed", type=int, default=0, show_default=True, help="The same seed gives the same run."
)
quirk_option = click.option(
    "--quirk",
    "quirks",
    type=click.Choice(QUIRKS),
    multiple=True,
    help="Imitate a defect of Future AGI's real server. Can be repeated.",
)
platform_option = click.option(
    "--platform", type=click.Choice(["futureagi", "netra"]), default="futureagi", show_default=True
)
min_pass_rate_option = click.option(
    "--min-pass-rate",
    type=float,
    metavar="R",
    help="Pass if this share, from 0 to 1, of the judged conversations does.",
)
baseline_option = click.option(
    "--baseline",
    type=click.Path(path_type=Path),
    metavar="REPORT.json",
    help="Fail only on checks that are worse than in this report.",
)
transcripts_option = click.option(
    "--transcripts",
    type=click.Choice(["auto", "all", "failed", "none"]),
    default="auto",
    help="Which to print. `auto` prints all of a short run, and a long one's first failures.",
)


class WithCommand(ReportingCommand):
    """Hands everything after `--` to the callback as `command`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        split = args.index("--") if "--" in args else len(args)
        command = args[split + 1 :]
        if not command and set(ctx.help_option_names).isdisjoint(args):
            self.remove_old_reports(args)
            raise click.UsageError(
                "Give the command to run after `--`, as in `-- python agent.py`.", ctx
            )
        rest = super().parse_args(ctx, args[:split])
        ctx.params["command"] = command
        return rest

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "-- COMMAND..."]
