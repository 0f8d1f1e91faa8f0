"""The command line. Each command imports what it needs when it runs, so `--help` is instant."""

import atexit
import gc
import io
import signal
import sys
from _thread import interrupt_main
from pkgutil import resolve_name
from threading import Timer
from typing import Any, NoReturn

import click

from simmock.mockserver.errors import InputError
from simmock.mockserver.text.printable import printable

_COMMANDS = {
    "demo": "run:demo",
    "init": "datasets:init",
    "import": "datasets:import_",
    "lint": "datasets:lint",
    "run": "run:run",
    "report": "run:report",
    "serve": "serve:serve",
    "check-server": "check_server:check_server",
    "check-client": "check_client:check_client",
    "fuzz-client": "check_client:fuzz_client",
    "proxy": "proxy:proxy",
    "schema": "datasets:schema",
}
"""Where each is in this package. Only the one that runs is loaded."""


class _Commands(click.Group):
    def __call__(self, *args: Any, **options: Any) -> Any:
        """Searching for cycles, of which a command leaves few, took a tenth of a short one."""
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)  # or Python would search once more as it exits
        return super().__call__(*args, windows_expand_args=False, **options)  # see `paths`

    def invoke(self, ctx: click.Context) -> object:
        """Bad input is one message and exit 2. An interruption cleans up, and never exits 0."""
        # A CI log is read as UTF-8, but Windows would write a pipe in its own code page.
        encoding = "utf-8" if sys.platform == "win32" else None
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # users' text may not fit the terminal
                stream.reconfigure(encoding=encoding, errors="backslashreplace")
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, _interrupt)
        sys.unraisablehook = _interrupt_again
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(printable(str(error)), err=True)
            ctx.exit(2)
        except OSError as error:  # even asking whether a file is there can fail
            if error.filename is None:
                raise
            click.echo(printable(f"{error.filename}: {error.strerror}."), err=True)
            ctx.exit(2)
        except KeyboardInterrupt as interrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(128 + (interrupt.args or (signal.SIGINT,))[0])

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # For an unknown name, load them all, so that click can suggest the nearest.
        for name in [cmd_name] if cmd_name in _COMMANDS else _COMMANDS:
            self.add_command(resolve_name(f"{__name__}.{_COMMANDS[name]}"), name)
        return super().get_command(ctx, cmd_name)


def _interrupt(number: int, frame: object) -> NoReturn:
    raise KeyboardInterrupt(number)


def _interrupt_again(swallowed: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception that lands in a finalizer or in a callback of the collector."""
    if not isinstance(swallowed.exc_value, KeyboardInterrupt):
        sys.__unraisablehook__(swallowed)
        return
    timer = Timer(0.05, interrupt_main, swallowed.exc_value.args)
    timer.daemon = True
    timer.start()


@click.group(
    cls=_Commands,
    context_settings={
        "help_option_names": ["-h", "--help"],
        "max_content_width": 100,
        "show_default": True,
    },
)
@click.version_option(package_name="simmock")
def main() -> None:
    """Run chat simulations offline, and hold clients and servers to the contract.

    Exit status: 0 if all held; 1 if a verdict or rule failed, or nothing ran; 2 for bad usage or
    input, or no server.
    """
