"""Which files are datasets, and their text."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from simmock.mockserver.datasets.document import Document, refusal
from simmock.mockserver.datasets.limits import MAX_FILE_BYTES

Format = Literal["yaml", "json", "csv"]

FORMATS: dict[str, Format] = {
    ".yaml": "yaml",
    ".yml": "yaml",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "csv",
}
TOO_LARGE = f"larger than the limit of {MAX_FILE_BYTES // 10**6} MB. Split the dataset."
_SUFFIXES = ", ".join(FORMATS)
_HIDDEN = (".", "~", "#")  # how systems, spreadsheets and editors start the names of their files
_SCHEMA = re.compile(rb'"\$schema"\s*:\s*"https?://json-schema\.org/')
_REPORT = re.compile(rb'\{\s*"(version": ?\d+,|conversations": ?\[|passed": ?(true|false),)')


def dataset_files(paths: Iterable[str | Path]) -> list[Path]:
    """The files that the paths stand for, each once: a folder means the dataset files in it."""
    files, problems = find_files(paths)
    if problems:
        raise refusal(problems)
    return files


def find_files(paths: Iterable[str | Path]) -> tuple[list[Path], list[str]]:
    files: dict[str, Path] = {}
    problems = []
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        try:
            for file in _files_at(path):
                files.setdefault(os.path.realpath(file), file)
        except (OSError, ValueError) as error:
            problems.append(f"{path}: {getattr(error, 'strerror', None) or error}")
    return list(files.values()), problems


def _files_at(path: Path) -> list[Path]:
    if path.is_dir():
        if files := sorted(filter(_is_dataset, path.iterdir()), key=lambda file: file.name):
            return files
        raise ValueError(f"this folder holds no dataset ({_SUFFIXES}). Try `simmock init`.")
    if not path.exists():
        raise ValueError("no such file or folder")
    if path.suffix.lower() not in FORMATS or not path.is_file():
        raise ValueError(f"not a dataset file ({_SUFFIXES})")
    return [path]


def _is_dataset(path: Path) -> bool:
    if path.suffix.lower() not in FORMATS or path.name.startswith(_HIDDEN) or path.is_dir():
        return False
    return not _is_schema_or_report(path)


def _is_schema_or_report(path: Path) -> bool:
    """simmock writes both, and people keep them beside their datasets."""
    if path.name.lower().endswith(".schema.json"):
        return True
    if path.suffix.lower() != ".json" or not path.is_file() or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        start = file.read(200)
    return bool(_SCHEMA.search(start) or _REPORT.match(start))


def read_text(path: Path, document: Document) -> str:
    try:
        if not path.is_file():
            raise document.give_up("no such file")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise document.give_up(TOO_LARGE)
        return path.read_text(encoding="utf-8")
    except OSError as error:
        raise document.give_up(f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        message = 'not UTF-8 text. Save it as UTF-8 ("CSV UTF-8" in a spreadsheet).'
        raise document.give_up(message, line) from None
