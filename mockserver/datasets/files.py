"""Which files are datasets, and their text."""

import logging
import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Literal

from simmock.mockserver.datasets.document import Document, refusal
from simmock.mockserver.datasets.limits import MAX_FILE_BYTES
from simmock.mockserver.printable import printable

Format = Literal["yaml", "json", "jsonl", "csv"]

FORMATS: dict[str, Format] = {
    ".yaml": "yaml",
    ".yml": "yaml",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".tsv": "csv",
}
TOO_LARGE = f"larger than the limit of {MAX_FILE_BYTES // 10**6} MB. Split the dataset."
_SUFFIXES = ", ".join(FORMATS)
_HIDDEN = (".", "~", "#")  # how systems, spreadsheets and editors start the names of their files
_SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers")
_SAVE_AS_CSV = 'simmock reads no spreadsheet files. Save it as "CSV UTF-8".'
_TRANSCRIPT = re.compile(rb'[\s\[]*\{\s*"(messages|role)"\s*:')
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
        _name_spreadsheets(path)
        if files := sorted(filter(is_dataset, path.iterdir()), key=lambda file: file.name):
            return files
        raise ValueError(f"this folder holds no dataset ({_SUFFIXES}). Try `simmock init`.")
    if not path.exists():
        raise ValueError("no such file or folder")
    if path.suffix.lower() in _SPREADSHEETS:
        raise ValueError(_SAVE_AS_CSV)
    if path.suffix.lower() not in FORMATS or not path.is_file():
        raise ValueError(f"not a dataset file ({_SUFFIXES})")
    return [path]


def _name_spreadsheets(folder: Path) -> None:
    for file in sorted(folder.iterdir()):
        if file.suffix.lower() in _SPREADSHEETS and not file.name.startswith(_HIDDEN):
            _warn_once(printable(f"{file}: skipped. {_SAVE_AS_CSV}"))


@cache  # a served folder is looked at again and again
def _warn_once(message: str) -> None:
    logging.getLogger("simmock").warning(message)


def is_dataset(path: Path) -> bool:
    if path.suffix.lower() not in FORMATS or path.name.startswith(_HIDDEN) or path.is_dir():
        return False
    return not _is_other_json(path)


def _is_other_json(path: Path) -> bool:
    """People keep schemas, reports and transcripts to import beside their datasets."""
    if path.name.lower().endswith(".schema.json"):
        return True
    if "json" not in path.suffix.lower() or not path.is_file() or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        start = file.read(200)
    return bool(_SCHEMA.search(start) or _REPORT.match(start) or _TRANSCRIPT.match(start))


def read_text(path: Path, document: Document) -> str:
    try:
        if not path.is_file():
            raise document.give_up("a link to nothing" if path.is_symlink() else "no such file")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise document.give_up(TOO_LARGE)
        return path.read_text(encoding="utf-8")
    except OSError as error:
        raise document.give_up(f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        message = 'not UTF-8 text. Save it as UTF-8 ("CSV UTF-8" in a spreadsheet).'
        raise document.give_up(message, line) from None
