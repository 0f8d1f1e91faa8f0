"""A file's text, and writing a file so that a full disk or a kill leaves the old one whole."""

import json
import os
import shutil
from collections.abc import Container, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from stat import S_ISDIR

from .errors import InputError


def text_of(content: bytes, errors: str = "strict") -> str:
    return content.decode(json.detect_encoding(content), errors)  # UTF-8, 16 or 32, less the BOM


def write_atomically(
    path: Path, content: str | bytes, *, overwrite: bool = True, like: os.stat_result | None = None
) -> None:
    """Make any missing folders, and write through a link. Text is UTF-8, with its own line ends.

    A file keeps its owner and mode. `like` has those of one that was removed beforehand.
    """
    data = content.encode() if isinstance(content, str) else content
    try:
        if overwrite and is_stream(path):
            with path.open("ab") as stream:
                stream.write(data)
        else:
            _replace(Path(os.path.realpath(path)), data, overwrite, like)
    except OSError as error:
        is_taken = not overwrite and path.exists()
        cause = "it already exists. Name another file" if is_taken else error.strerror
        raise InputError(f"Cannot write {path}: {cause}.") from None


def check_writable(path: Path) -> None:
    """A file is written beside the old one and then renamed, so its folder must allow that."""
    try:
        with suppress(FileNotFoundError):  # unlike `is_dir`, it raises on an overlong name
            if S_ISDIR(path.stat().st_mode):
                raise InputError(f"Cannot write {path}: it is a folder.")
        if not is_stream(path):
            # Not `tempfile`, which on Windows tries billions of names in a folder that refuses all.
            draft = _draft_in(next(filter(Path.exists, Path(os.path.realpath(path)).parents)))
            draft.touch()
            draft.unlink()
    except OSError as error:
        cause = f"no such file can be made in its folder ({error.strerror})"
        raise InputError(f"Cannot write {path}: {cause}.") from None


def is_stream(path: Path) -> bool:
    """A device or a pipe cannot be replaced, nor can the file that /dev/stdout leads to."""
    inherited = str(path).startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
    return inherited or (path.exists() and not path.is_file())


def numbered(path: Path) -> Iterator[Path]:
    """The names to try when one is taken: a.yaml, a-2.yaml, a-3.yaml and so on."""
    yield path
    for number in count(2):
        yield path.with_stem(f"{path.stem}-{number}")


def free_path(wanted: Path, taken_stems: Container[str] = ()) -> Path:
    """A dangling link is taken too."""
    return next(p for p in numbered(wanted) if not os.path.lexists(p) and p.stem not in taken_stems)


def copy_owner(wanted: os.stat_result, target: Path) -> bool:
    """Whether both have the same owner and group afterwards. Only root may give a file away."""
    actual = target.stat()
    if (wanted.st_uid, wanted.st_gid) == (actual.st_uid, actual.st_gid):  # always, on Windows
        return True
    with suppress(OSError):
        os.chown(target, wanted.st_uid, wanted.st_gid)
        return True
    return False


def _draft_in(folder: Path) -> Path:
    return folder / f".simmock-{os.urandom(8).hex()}.tmp"


def _replace(path: Path, data: bytes, overwrite: bool, like: os.stat_result | None) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = _draft_in(path.parent)
    try:
        draft.write_bytes(data)
        if not overwrite:
            path.touch(exist_ok=False)  # claims the name, on file systems without hard links too
        elif path.exists():
            if not copy_owner(path.stat(), draft) and os.access(path, os.W_OK):
                draft.unlink()  # it has shown that there is room
                path.write_bytes(data)  # in place, as nothing else keeps the owner
                return
            shutil.copystat(path, draft)  # with its access control list, on Linux
            draft.touch()
        elif like:
            copy_owner(like, draft)
            draft.chmod(like.st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
