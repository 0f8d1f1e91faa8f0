"""Paths on the command line, where Windows' shells expand neither `~` nor `*`.

click would expand every word there: also the pattern of `--scenario`, and the user's own command.
"""

import os
from functools import partial
from glob import glob
from pathlib import Path
from typing import Any

import click


class TypedPath(click.Path):
    def convert(self, value: Any, *place: Any, **named: Any) -> Any:
        return super().convert(os.path.expanduser(value), *place, **named)  # noqa: PTH111 - Path's raises


def _with_matches(ctx: object, param: object, typed: tuple[Path, ...]) -> tuple[Path, ...]:
    """One that matches nothing stays, so that the command can say that it is missing."""
    paths: list[Path] = []
    for path in typed:
        matches = [] if os.path.lexists(path) else glob(str(path), recursive=True)  # noqa: PTH207
        paths += sorted(map(Path, matches)) or [path]
    return tuple(paths)


PATH = TypedPath(path_type=Path)
FOLDER = TypedPath(file_okay=False, path_type=Path)
paths_argument = partial(
    click.argument, "paths", nargs=-1, required=True, type=PATH, callback=_with_matches
)
