"""From paths, text and mappings to datasets. Each function reports all that is wrong at once."""

import logging
import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path, PurePath
from typing import Literal

from ..errors import InputError
from ..files import text_of
from ..text.printable import printable, with_lf
from .base import MAX_FILE_BYTES
from .checking import check_dataset, check_scenario
from .document import UNUSABLE, BadText, Document, quote, refusal, unusable
from .model import Dataset, Scenario
from .read_csv import read_csv
from .read_json import read_json, read_json_lines
from .read_yaml import read_yaml

Format = Literal["yaml", "json", "jsonl", "csv"]

_READERS = {
    ".yaml": read_yaml,
    ".json": read_json,
    ".jsonl": read_json_lines,
    ".csv": read_csv,
    ".yml": read_yaml,
    ".ndjson": read_json_lines,
    ".tsv": read_csv,
}
_TOO_LARGE = f"larger than the limit of {MAX_FILE_BYTES // 10**6} MB. Split the dataset."
_HIDDEN = (".", "~", "#")  # how systems, spreadsheets and editors start the names of their files
_SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers")
_SAVE_AS_CSV = 'simmock reads no spreadsheet files. Save it as "CSV UTF-8".'
# People keep these beside their datasets.
_OTHER_JSON = re.compile(
    r'"\$schema"\s*:\s*"https?://json-schema\.org/'
    r'|\A[\s\[]*\{\s*"(messages|role)"\s*:'  # a transcript
    r'|\A\{\s*"(version": ?\d+,|conversations": ?\[|passed": ?(true|false),)'  # a report
)
_MOST_DOUBTS = 5


def load_datasets(paths: Iterable[str | Path]) -> list[Dataset]:
    """The datasets in these files and folders."""
    files, problems = _find_files(paths)
    datasets = []
    taken: dict[str, Path] = {}
    for file in files:
        try:
            datasets.append(load_file(file, taken=taken))
        except InputError as error:
            problems += str(error).split("\n")
    if problems:
        raise refusal(problems)
    return datasets


def load_file(
    file: Path, content: bytes | None = None, taken: dict[str, Path] | None = None
) -> Dataset:
    """The file's dataset, or the one that it would hold if it had this content."""
    taken = {} if taken is None else taken
    folder = Path(os.path.realpath(file)).parent
    with Document(str(file)).checked() as document:
        _read(read_text(file, content), file.suffix.lower(), document)
        dataset = check_dataset(document, folder, file.stem)
        # Clients ask for a dataset by its name or by its id, so no two may share either.
        for key, value in (("name", dataset.name), ("id", (dataset.id or "").lower())):
            if value and (other := taken.setdefault(value, file)) != file:
                message = f"{quote(value)} is already the name or id of the dataset in {other}"
                document.report((key,), message)
    dataset._source, dataset._folder = file, folder
    dataset._doubts = tuple(document.doubts[:_MOST_DOUBTS])
    return dataset


def parse_text(text: str, format: Format, origin: str = "dataset") -> Dataset:
    """Read text that came from no file. `origin` names it in messages, and names a CSV dataset."""
    with Document(origin).checked() as document:
        _read(text.removeprefix("\ufeff"), f".{format}", document)
        return check_dataset(document, None, PurePath(origin).stem)


def parse_dataset(data: object, origin: str = "dataset") -> Dataset:
    """Check data that came from no file, and so may name none. `origin` names it in messages."""
    with Document(origin, data).checked() as document:
        return check_dataset(document, None, None)


def parse_scenario(
    data: object,
    origin: str = "scenario",
    default_name: str = "scenario-1",
    long_conversations: bool = False,
) -> Scenario:
    """Check one scenario that came from no file."""
    with Document(origin, data).checked() as document:
        return check_scenario(document, default_name, long_conversations)


def _read(text: str, suffix: str, document: Document) -> None:
    if not text or text.isspace():
        raise BadText("is empty. `simmock init` writes a dataset to start from.")
    if found := UNUSABLE.search(text):
        message = f"{unusable(found[0])} If the file is not UTF-8 text, save it as that."
        raise BadText(message, text.count("\n", 0, found.start()) + 1)
    _READERS[suffix](text, document)


def read_text(path: Path, content: bytes | None = None) -> str:
    try:
        if content is None and not path.is_file():
            raise BadText("a link to nothing" if path.is_symlink() else "no such file")
        if (path.stat().st_size if content is None else len(content)) > MAX_FILE_BYTES:
            raise BadText(_TOO_LARGE)
        return with_lf(text_of(path.read_bytes() if content is None else content))
    except OSError as error:
        raise BadText(f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        message = 'not UTF-8 text. Save it as UTF-8 ("CSV UTF-8" in a spreadsheet).'
        raise BadText(message, line) from None


def dataset_files(paths: Iterable[str | Path]) -> list[Path]:
    """The files that the paths stand for, each once: a folder means the dataset files in it."""
    files, problems = _find_files(paths)
    if problems:
        raise refusal(problems)
    return files


def _find_files(paths: Iterable[str | Path]) -> tuple[list[Path], list[str]]:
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
    suffixes = ", ".join(_READERS)
    if path.is_dir():
        inside = sorted(path.iterdir(), key=str)
        for file in inside:
            if file.suffix.lower() in _SPREADSHEETS and not file.name.startswith(_HIDDEN):
                _warn_once(printable(f"{file}: skipped. {_SAVE_AS_CSV}"))
        if files := list(filter(is_dataset, inside)):
            return files
        raise ValueError(f"this folder holds no dataset ({suffixes}). Try `simmock init`.")
    try:
        path.stat()  # `exists` would also say no if it may not look
    except FileNotFoundError:
        raise ValueError("no such file or folder") from None
    if path.suffix.lower() in _SPREADSHEETS:
        raise ValueError(_SAVE_AS_CSV)
    if path.suffix.lower() not in _READERS or not path.is_file():
        raise ValueError(f"not a dataset file ({suffixes})")
    return [path]


@cache  # a served folder is looked at again and again
def _warn_once(message: str) -> None:
    logging.getLogger("simmock").warning(message)


def is_dataset(path: Path) -> bool:
    name, suffix = path.name.lower(), path.suffix.lower()
    if suffix not in _READERS or name.startswith(_HIDDEN) or name.endswith(".schema.json"):
        return False
    if "json" in suffix and path.is_file() and os.access(path, os.R_OK):
        with path.open("rb") as file:
            return not _OTHER_JSON.search(text_of(file.read(200), "ignore"))
    return not path.is_dir()
