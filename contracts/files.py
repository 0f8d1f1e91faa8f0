"""Writing the files that users asked for."""

from pathlib import Path

from mockserver.errors import InputError


def write_text(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
