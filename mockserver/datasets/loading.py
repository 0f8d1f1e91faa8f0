"""From paths, text and mappings to datasets. Each function reports all that is wrong at once."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any, TypeVar

from simmock.mockserver.datasets.checking import check_dataset, check_scenario
from simmock.mockserver.datasets.document import Document, GiveUp, quote, refusal
from simmock.mockserver.datasets.files import FORMATS, TOO_LARGE, Format, find_files, read_text
from simmock.mockserver.datasets.limits import MAX_FILE_BYTES
from simmock.mockserver.datasets.model import Dataset, Scenario
from simmock.mockserver.datasets.read_csv import read_csv
from simmock.mockserver.datasets.read_json import read_json, read_json_lines
from simmock.mockserver.datasets.read_yaml import read_yaml
from simmock.mockserver.datasets.values import UNUSABLE, unusable
from simmock.mockserver.errors import suggestion
from simmock.mockserver.garbage_collection import collector_paused

T = TypeVar("T")

_READERS = {"yaml": read_yaml, "json": read_json, "jsonl": read_json_lines, "csv": read_csv}
_MOST_LINES = 200
_MOST_DOUBTS = 5


def load_datasets(paths: Iterable[str | Path]) -> list[Dataset]:
    """The datasets in these files and folders."""
    files, problems = find_files(paths)
    datasets = []
    taken: dict[str, Path] = {}
    for file in files:
        document = Document(str(file))
        with _working_on(document):
            _read(read_text(file, document), FORMATS[file.suffix.lower()], document)
            _claim_names(document, file, taken)
            folder = file.resolve().parent
            if dataset := check_dataset(document, folder, file.stem):
                dataset._source, dataset._folder = file, folder
                dataset._doubts = tuple(document.doubts[:_MOST_DOUBTS])
                datasets.append(dataset)
        problems += document.messages()
    if len(problems) > _MOST_LINES:
        problems[_MOST_LINES:] = [f"and {len(problems) - _MOST_LINES} more"]
    if problems:
        raise refusal(problems)
    return datasets


def parse_text(text: str, format: Format, origin: str = "dataset") -> Dataset:
    """Read text that came from no file. `origin` names it in messages, and names a CSV dataset."""
    if format not in _READERS:
        raise refusal([f"{origin}: unknown format {quote(format)}. {suggestion(format, _READERS)}"])

    def check(document: Document) -> Dataset | None:
        _read(text, format, document)
        return check_dataset(document, None, PurePath(origin).stem)

    return _checked(Document(origin), check)


def parse_dataset(data: Any, origin: str = "dataset") -> Dataset:
    """Check data that came from no file, and so may name none. `origin` names it in messages."""
    return _checked(Document(origin, data), lambda document: check_dataset(document, None, None))


def parse_scenario(
    data: Any,
    origin: str = "scenario",
    default_name: str = "scenario-1",
    *,
    long_conversations: bool = False,
) -> Scenario:
    """Check one scenario that came from no file."""
    return _checked(
        Document(origin, data),
        lambda document: check_scenario(document, default_name, long_conversations),
    )


def _checked(document: Document, check: Callable[[Document], T | None]) -> T:
    with _working_on(document):
        result = check(document)
        if result is not None and not document.problems:
            return result
    raise refusal(document.messages())


@contextmanager
def _working_on(document: Document) -> Iterator[None]:
    with collector_paused(), closing(document), suppress(GiveUp):
        yield


def _read(text: str, format: Format, document: Document) -> None:
    text = text.removeprefix("\ufeff")
    if len(text) > MAX_FILE_BYTES:
        raise document.give_up(TOO_LARGE)
    if not text or text.isspace():
        raise document.give_up("is empty. `simmock init` writes a dataset to start from.")
    if found := UNUSABLE.search(text):
        message = f"{unusable(found[0])} If the file is not UTF-8 text, save it as that."
        raise document.give_up(message, text.count("\n", 0, found.start()) + 1)
    _READERS[format](text, document)


def _claim_names(document: Document, file: Path, taken: dict[str, Path]) -> None:
    """Clients ask for a dataset by its name or by its id, so no two may share either."""
    data = {"name": file.stem} if isinstance(document.data, list) else document.data
    for key in ("name", "id") if isinstance(data, dict) else ():
        value = data.get(key)
        if not isinstance(value, str) or not value.strip():
            continue
        other = taken.setdefault(value.lower() if key == "id" else value, file)
        if other != file:
            message = f"{quote(value)} is already the name or id of the dataset in {other}"
            document.report((key,), message)
