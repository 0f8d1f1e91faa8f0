"""How every command that judges ends."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NoReturn

import click

from simmock.contracts.files import write_text


def finish(
    passed: bool, summary: Iterable[str], *files: tuple[Path | None, Callable[[], str]]
) -> NoReturn:
    """Each file comes with a function that renders it, called only if the user gave a path."""
    try:
        for path, render in files:
            if path:
                write_text(path, render())
    finally:  # neither a file that cannot be written nor a closed pipe costs the other its report
        click.echo("\n".join(summary))
    click.get_current_context().exit(0 if passed else 1)
