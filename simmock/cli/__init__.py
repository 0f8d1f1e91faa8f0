"""The command line. Each command imports what it needs when it runs, so `--help` is instant."""

import click

from mockserver.errors import InputError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(str(error), err=True)
            ctx.exit(2)


@click.group(cls=_Commands)
def main() -> None:
    """Run chat simulations offline, and hold clients and servers to the contract."""
