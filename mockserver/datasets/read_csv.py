"""CSV and TSV: a header, then one scenario a row. An empty cell is a field left out.

A header is a path of keys, in any case and spacing: `Max Turns`, `user_data.pin`, `script.2.end`.
"""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from .base import MAX_DEPTH, MAX_FILE_BYTES, MAX_SCENARIOS, Part, parts_at
from .document import TOO_DEEP, BadText, Document, Keys, quote
from .model import Dataset, Line, Scenario
from .persona import Persona
from .read_json import parse_json
from .spellings import OTHER_TOOLS_KEYS, SCENARIO_KEYS, SCENARIO_SPELLINGS, known_keys, unknown_key

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 30
_HEADER_WITHIN_CHARACTERS = 200_000

_DATASET_COLUMNS = {"dataset": "name", "dataset_name": "name", "dataset_id": "id"}
_DATASET_COLUMNS |= {key: key for key in ("evaluators", "long_conversations", "reports_tools")}
_JSON_LINE = re.compile(r'\s*\{\s*"(?:say|end)"\s*:')
LISTED_NAME = re.compile(r"[^,;\s](?:[^,;\n]*[^,;\s])?")
_BULLET = re.compile(r"^\s*[-•] +")
_LIST_SEPARATOR = re.compile(r"(?:;|(?<!\d),|,(?!\d)) *")  # a comma between digits is a number's
_WORDS_IN_A_LISTED_PHRASE = 3
_CLASH = "the cell clashes with another column. Keep one of them."

_Content = Literal["text", "speech", "line", "names", "phrases", "sentences", "data"]
"""Trimmed text; untouched text; speech or a JSON line; then, each of which may be JSON instead:
names with commas between them; a phrase on each line; a sentence on each line; text."""
_KEYS_OF: dict[_Content, str] = {
    "text": "name goal outcome behavior description sentence conversation_branch branch_category",
    "speech": "say regex",
    "names": "tags tools_called never_call after evaluators",
    "phrases": "agent_says must_say never_say when any criteria",
    "sentences": "accepted",
}
_CONTENTS: dict[str, _Content] = {
    key: content for content, keys in _KEYS_OF.items() for key in keys.split()
}


class _Column(NamedTuple):
    root: type[Part]
    keys: Keys
    content: _Content


class _Numbered(dict[int, object]):
    """The cells of `script.1`, `script.2`, ..., on their way to being a list."""


def read_csv(text: str, document: Document) -> None:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    top, header, separator = _find_header(text[:_HEADER_WITHIN_CHARACTERS])
    is_padded = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    table = _Table(document)
    for line, row in _rows(text, separator, skipinitialspace=is_padded, strict=True):
        table.line = line
        if line == top:
            table.read_header(row)
        elif line > top:
            table.read_row(row)
        elif len(_filled(row)) > max(1, len(_filled(header)) // 2):  # too wide for a title
            table.report(f"this row is above the header on line {top}. Move it down or delete it.")
        if len(table.scenarios) > MAX_SCENARIOS:
            break  # enough for the dataset to be refused
    name = PurePath(document.origin).stem
    document.data = {"name": name, **_with_lists(table.dataset), "scenarios": table.scenarios}
    document.line_of = lambda keys: table.lines.get(keys[:2]) or table.lines.get(keys[:1], top)


def _rows(text: str, separator: str, **dialect: Any) -> Iterator[tuple[int, list[str]]]:
    """Each with the line on which it starts."""
    reader, line = csv.reader(io.StringIO(text, newline=None), delimiter=separator, **dialect), 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        message = f'not valid CSV: {error}. Close each quoted cell, and write " in one as "".'
        raise BadText(message, line) from None


def _find_header(start: str) -> tuple[int, list[str], str]:
    """The early row that names the most known columns: its line, its cells and their separator."""
    best, most = None, 0
    names = set(map(_folded, [*SCENARIO_KEYS, *_DATASET_COLUMNS]))
    for separator in _SEPARATORS:
        for line, row in islice(_rows(start, separator), _HEADER_WITHIN_ROWS):
            starts = (cell.strip(' "').partition(".")[0] for cell in row)
            if (known := sum(_folded(each) in names for each in starts)) > most:
                best, most = (line, row, separator), known
    if best is None:
        message = "no header found. The first row must name the columns, such as name,goal."
        raise BadText(message, 1)
    return best


def _folded(name: str) -> str:
    return "".join(name.replace("_", "").replace("-", "").casefold().split())


def _find(written: str, keys: Iterable[str]) -> str | None:
    return next((key for key in keys if _folded(key) == _folded(written)), None)


def _unstyled(name: str) -> str:
    words = re.split(r"[\s_]+", name)
    return "_".join(word.lower() if word.isupper() or word.istitle() else word for word in words)


def _column(header: str) -> _Column:
    """Raises ValueError if the header means nothing."""
    first, *rest = steps = [step.strip() for step in header.split(".")]
    if len(steps) > MAX_DEPTH:
        raise ValueError(TOO_DEEP)
    if shortcut := _find(first, _DATASET_COLUMNS):
        is_dotted = shortcut == "dataset" and rest
        return _walk(Dataset, rest if is_dotted else [_DATASET_COLUMNS[shortcut], *rest])
    if rest and (key := _find(first, ("user_data", "facts"))):
        name = ".".join(rest)
        # "User Data.Order Number" was restyled as a whole; "user_data.orderID" is as meant.
        return _Column(Scenario, (key, name if first == key else _unstyled(name)), "text")
    return _walk(Scenario, steps)


def _walk(root: type[Part], steps: list[str]) -> _Column:
    keys: Keys = ()
    for index, step in enumerate(steps):
        parts = parts_at(root, keys)
        known = [key for key in known_keys(parts) if key != "scenarios"]
        if keys[-1:] in (("arguments",), ("result",)):  # the names under these are the tool's
            content: _Content = "speech" if steps[-1] == "regex" else "data"
            return _Column(root, (*keys, *steps[index:]), content)
        if keys and step.isdecimal() and len(step) < 7:
            keys += (int(step),)
        elif (key := _find(step, known)) or parts in ([], [Persona]):  # a persona takes any key
            keys += (key or _unstyled(step),)
        else:
            advice = "" if keys else " To keep a column of notes, start its name with x-."
            raise ValueError(unknown_key(step, known, "column") + advice)
    if parts_at(root, keys) == [Line] and isinstance(keys[-1], int):
        return _Column(root, keys, "line")
    return _Column(root, keys, _CONTENTS.get(_our_name(keys[-1]), "data"))


def _our_name(key: str | int) -> str:
    return SCENARIO_SPELLINGS.get(str(key), str(key))


class _Table:
    def __init__(self, document: Document) -> None:
        self.line = 1  # on which the row that is being read starts
        self.lines: dict[Keys, int] = {}  # of each scenario, and each of the dataset's keys
        self.dataset: dict[str, object] = {}
        self.scenarios: list[object] = []
        self._document = document
        self._header: list[str] = []
        self._columns: dict[_Column, int] = {}
        self._settings: dict[Keys, tuple[str, int]] = {}

    def report(self, message: str) -> None:
        self._document.report((), message, self.line)

    def read_header(self, row: list[str]) -> None:
        self._header, columns = row, self._columns
        for index, header in _filled(row).items():
            try:
                is_ours = not OTHER_TOOLS_KEYS.match(header.strip().lower())
                if is_ours and columns.setdefault(_column(header), index) != index:
                    self.report(f"the column {quote(header)} is repeated. Keep one of them.")
            except ValueError as error:
                self.report(str(error))
        if not any(_our_name(column.keys[0]) == "goal" for column in columns):
            raise BadText("there is no 'goal' column", self.line)
        # A part comes before the columns that add to it.
        self._columns = dict(sorted(columns.items(), key=lambda entry: len(entry[0].keys)))

    def read_row(self, row: list[str]) -> None:
        cells = {} if row == self._header else _filled(row)
        for index in cells:
            if index >= len(self._header) or not self._header[index].strip():
                advice = "Name the column, or quote the cell that holds a separator."
                self.report(f"cell {index + 1}, {quote(row[index])}, has no header. {advice}")
                break
        scenario: dict[str, object] = {}
        for column, index in self._columns.items():
            try:
                if index in cells and column.root is Scenario:
                    _put(scenario, column, self._value(cells[index], column))
                elif index in cells:
                    self._read_setting(cells[index], column)
            except ValueError as error:
                self.report(f"under {quote(self._header[index])}, {error}")
        if scenario:
            self.lines["scenarios", len(self.scenarios)] = self.line
            self.scenarios.append(_with_lists(scenario))

    def _read_setting(self, cell: str, column: _Column) -> None:
        """One of the dataset's may stand in one row or in all, but it has one value."""
        first, line = self._settings.setdefault(column.keys, (cell.strip(), self.line))
        if first != cell.strip():
            raise ValueError(f"line {line} has {quote(first)}, but a file holds only one dataset.")
        if line == self.line:
            self.lines.setdefault(column.keys[:1], line)
            _put(self.dataset, column, self._value(cell, column))

    def _value(self, cell: str, column: _Column) -> object:
        content = column.content
        if content == "speech" or (content == "line" and not _JSON_LINE.match(cell)):
            return cell
        cell = cell.strip()
        if content != "text" and cell[0] in "[{":
            return parse_json(cell)
        if content == "phrases":
            return [self._phrase(each, column) for each in lines_of(cell)]
        if content == "sentences":
            return lines_of(cell)
        return LISTED_NAME.findall(cell) if content == "names" else cell

    def _phrase(self, phrase: str, column: _Column) -> str:
        if doubt := one_or_several(phrase):
            if column.keys[-1] == "never_say":  # read wrongly, it would pass any agent
                raise ValueError(doubt)
            parts = _LIST_SEPARATOR.split(phrase)
            if all(len(part.split()) <= _WORDS_IN_A_LISTED_PHRASE for part in parts):
                self._document.doubts.append(f"Line {self.line}: {doubt} It is read as one.")
        return phrase


def one_or_several(phrase: str) -> str | None:
    """What to say about a phrase that may have been meant as a list."""
    if len(parts := _LIST_SEPARATOR.split(phrase.strip(",;"))) == 1:
        return None
    one, several = (json.dumps(each, ensure_ascii=False) for each in ([phrase], parts))
    return (
        f"{quote(phrase)} could be one phrase or {len(parts)}. Put each on a line of its own, or "
        f"write a JSON list: {several} or {one}."
    )


def lines_of(cell: str) -> list[str]:
    return [_BULLET.sub("", line).strip() for line in cell.split("\n") if line.strip()]


def _filled(row: list[str]) -> dict[int, str]:
    return {index: cell for index, cell in enumerate(row) if cell.strip()}


def _put(target: Any, column: _Column, value: object) -> None:
    """Set a value deep in a mapping."""
    keys = column.keys
    for depth, key in enumerate(keys[:-1], 1):
        kind = _Numbered if isinstance(keys[depth], int) else dict
        child = target.setdefault(key, kind())
        parts = parts_at(column.root, keys[:depth]) if isinstance(child, str) else []
        if parts and parts[0].short_form:  # as when `script.2.end` adds to `script.2`
            child = target[key] = {parts[0].short_form: child}
        if type(child) is not kind:
            raise ValueError(_CLASH)
        target = child
    if keys[-1] in target:
        raise ValueError(_CLASH)
    target[keys[-1]] = value


def _with_lists(value: object, depth: int = 0) -> Any:
    if not isinstance(value, dict) or depth > MAX_DEPTH:
        return value
    if isinstance(value, _Numbered):
        return [_with_lists(value[number], depth + 1) for number in sorted(value)]
    return {key: _with_lists(item, depth + 1) for key, item in value.items()}
