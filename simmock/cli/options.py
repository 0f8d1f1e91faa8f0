"""What several commands take."""

from functools import partial

import click

from simmock.cli.output import LISTINGS, Decorator, ReportingCommand
from simmock.mockserver.settings import PLATFORM_NAMES, QUIRKS

seconds_option = partial(click.option, type=click.FloatRange(0, min_open=True), metavar="SECONDS")
seed_option = click.option("--seed", type=int, default=0, help="The same seed gives the same run.")
quirk_option = click.option(
    "--quirk",
    "quirks",
    type=click.Choice(QUIRKS),
    multiple=True,
    help="Imitate a defect of Future AGI's real server. Can be repeated.",
)
platform_option = click.option("--platform", type=click.Choice(PLATFORM_NAMES), default="futureagi")


def repeatable(option: str, metavar: str, help: str, name: str) -> Decorator:
    return click.option(
        option, name, multiple=True, metavar=metavar, help=f"{help} Can be repeated."
    )


class WithCommand(ReportingCommand):
    """Hands everything after `--` to the callback as `command`."""

    usage_end = "-- COMMAND..."
    may_be_left_out = False

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        split = args.index("--") if "--" in args else len(args)
        command, words = args[split + 1 :], {each.partition("=")[0] for each in args}
        is_missing = not command and ("--" in args or not self.may_be_left_out)
        if is_missing and words.isdisjoint((*ctx.help_option_names, *LISTINGS, "--agent")):
            self.remove_old_reports(args)
            raise click.UsageError("Give the command after `--`, as in `-- python agent.py`.", ctx)
        rest = super().parse_args(ctx, args[:split])
        ctx.params["command"] = command
        return rest

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), self.usage_end]
