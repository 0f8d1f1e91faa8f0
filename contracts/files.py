"""Writing the files that users asked for."""

import os
from collections.abc import Iterable
from pathlib import Path

from simmock.mockserver.errors import InputError
from simmock.mockserver.files import write_atomically


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None] = ()) -> None:
    """Before a long run: each output can be written, and would overwrite nothing that it needs."""
    taken = {path.resolve(): "is read by this command" for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise InputError(f"{path} {taken[path.resolve()]}. Give each report a file of its own.")
        taken[path.resolve()] = "is given twice"
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        if not path.exists() and not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise InputError(f"Cannot write {path}: {folder} is not a folder that can be written.")


write_text = write_atomically
