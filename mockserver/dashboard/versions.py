"""Every write keeps the file's previous version, in a hidden folder beside it.

`before-HASH.NAME` is what the file held before the content with that hash, so it is offered only
while nobody has changed the file again. It is empty if there was no file. `deleted-TIME.NAME` is
the file itself.
"""

import glob
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import blake2b
from pathlib import Path

from ..errors import InputError
from ..files import copy_owner, write_atomically

_FOLDER = ".simmock-undo"
_DELETED = "deleted-%Y%m%dT%H%M%S%f%z"


def write(file: Path, content: bytes, before: bytes, *, is_new: bool = False) -> None:
    kept = _kept_before(file, content)
    _prepare(kept.parent)
    write_atomically(kept, before)
    with suppress(OSError):  # there may be no file yet
        copy_owner(file, kept)
        shutil.copymode(file, kept)
    write_atomically(file, content, overwrite=not is_new)
    for older in kept.parent.glob(f"before-{'?' * 16}.{glob.escape(original(kept).name)}"):
        if older != kept:
            older.unlink()


def previous(file: Path | None) -> Path | None:
    with suppress(OSError):
        if file and (kept := _kept_before(file, file.read_bytes())).exists():
            return kept
    return None


def delete(file: Path) -> None:
    _prepare(file.parent / _FOLDER)
    move(file, file.parent / _FOLDER / f"{datetime.now(UTC):{_DELETED}}.{file.name}")


def deleted(folders: Iterable[Path]) -> dict[Path, datetime]:
    """With the time of each, and the newest first. Of two paths to a folder, the last is used."""
    found = {}
    for folder in {each.resolve(): each for each in folders}.values():
        for kept in folder.glob(f"{_FOLDER}/*"):
            with suppress(ValueError):
                found[kept] = datetime.strptime(kept.name.partition(".")[0], _DELETED)
    return dict(sorted(found.items(), key=lambda each: each[1], reverse=True))


def original(kept: Path) -> Path:
    return kept.parent.parent / kept.name.partition(".")[2]


def move(source: Path, target: Path) -> None:
    try:
        source.rename(target)
    except OSError as error:
        raise InputError(f"Cannot move {source}: {error.strerror}.") from None


def _kept_before(file: Path, content: bytes) -> Path:
    real = Path(os.path.realpath(file))
    mark = blake2b(content, digest_size=8).hexdigest()
    return real.parent / _FOLDER / f"before-{mark}.{real.name}"


def _prepare(folder: Path) -> None:
    if not folder.exists():
        write_atomically(folder / ".gitignore", "*\n")
        copy_owner(folder.parent, folder)
