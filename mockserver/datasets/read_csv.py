"""CSV and TSV: a header, then one scenario a row. An empty cell is a field left out."""

import csv
import io
import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath
from typing import Any, NamedTuple

from simmock.mockserver.datasets import read_json
from simmock.mockserver.datasets.columns import Column, is_known, parse_column
from simmock.mockserver.datasets.document import TOO_DEEP, Document, Keys, quote, repeated
from simmock.mockserver.datasets.limits import MAX_DEPTH, MAX_FILE_BYTES, MAX_SCENARIOS
from simmock.mockserver.datasets.spellings import SCENARIO_SPELLINGS

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 30
_HEADER_WITHIN_CHARACTERS = 200_000
_JSON_LINE = re.compile(r'\s*\{\s*"(?:say|end)"\s*:')
_NAME = re.compile(r"[^,;\s](?:[^,;\n]*[^,;\s])?")
_BULLET = re.compile(r"^\s*[-•] +")
_LIST_SEPARATOR = re.compile(r"(?:;|(?<!\d),|,(?!\d)) *")  # a comma between digits is a number's
_WORDS_IN_A_LISTED_PHRASE = 3


class _Layout(NamedTuple):
    separator: str
    header_line: int
    padded: bool  # a space follows each separator


class _Numbered(dict[int, Any]):
    """The cells of `script.1`, `script.2`, ..., on their way to being a list."""


def read_csv(text: str, document: Document) -> None:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    layout = _find_layout(text[:_HEADER_WITHIN_CHARACTERS])
    if layout is None:
        message = "no header found. The first row must name the columns, such as name,goal."
        raise document.give_up(message, 1)
    _Table(document).read(_rows(text, layout, document), layout.header_line)


def _find_layout(start: str) -> _Layout | None:
    """The header is the early row that, under some separator, names the most known columns."""
    best, most = None, 0
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(start, newline=None), delimiter=separator)
        line = 1
        for row in islice(reader, _HEADER_WITHIN_ROWS):
            known = sum(is_known(cell.strip(' "')) for cell in row[:200])
            if known > most:
                padded = len(row) > 1 and all(cell.startswith(" ") for cell in row[1:])
                best, most = _Layout(separator, line, padded), known
            line = reader.line_num + 1
    return best


def _rows(text: str, layout: _Layout, document: Document) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, each with the line that it starts on."""
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(
        lines, delimiter=layout.separator, skipinitialspace=layout.padded, strict=True
    )
    line = 1
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        message = f'not valid CSV: {error}. Close each quoted cell, and write " in one as "".'
        raise document.give_up(message, line) from None


class _Table:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._line = 1
        self._header: list[str] = []
        self._columns: dict[int, Column] = {}
        self._dataset: dict[str, Any] = {}
        self._dataset_cells: dict[Keys, tuple[str, int]] = {}
        self._scenario_lines: list[int] = []
        self._json = read_json.decoder(lambda key: self._report(repeated(key)))

    def read(self, rows: Iterator[tuple[int, list[str]]], header_line: int) -> None:
        self._read_header(rows, header_line)
        scenarios = []
        for self._line, row in rows:
            if row != self._header and (scenario := self._read_row(row)):
                scenarios.append(_with_lists(scenario))
                self._scenario_lines.append(self._line)
            if len(scenarios) > MAX_SCENARIOS:
                break  # enough for the dataset to be refused
        self._line = header_line
        name = PurePath(self._document.origin).stem
        self._document.data = {"name": name, **_with_lists(self._dataset), "scenarios": scenarios}
        self._document.line_of = self._line_of

    def _line_of(self, keys: Keys) -> int:
        match keys:
            case ("scenarios", int(index), *_):
                return self._scenario_lines[index]
        cells = self._dataset_cells.items()
        return next((line for of, (_, line) in cells if of[:1] == keys[:1]), self._line)

    def _report(self, message: str) -> None:
        self._document.report((), message, self._line)

    def _read_header(self, rows: Iterator[tuple[int, list[str]]], header_line: int) -> None:
        above = {}
        for self._line, self._header in rows:
            if self._line >= header_line:
                break
            above[self._line] = _filled(self._header)
        for line, cells in above.items():
            if cells > max(1, _filled(self._header) // 2):  # too wide for a title
                message = f"this row is above the header, which is on line {header_line}"
                self._document.report((), f"{message}. Move it down or delete it.", line)
        self._read_columns()

    def _read_columns(self) -> None:
        seen = set()
        for index, header in enumerate(self._header):
            try:
                column = parse_column(header)
            except ValueError as error:
                self._report(str(error))
                continue
            if column and column in seen:
                self._report(f"the column {quote(header)} is repeated. Keep one of them.")
            elif column:
                seen.add(column)
                self._columns[index] = column
        if not any(SCENARIO_SPELLINGS.get(str(c.keys[0]), c.keys[0]) == "goal" for c in seen):
            raise self._document.give_up("there is no 'goal' column", self._line)

    def _read_row(self, row: list[str]) -> dict[str, Any]:
        cells = {index: cell for index, cell in enumerate(row) if cell and not cell.isspace()}
        for index in cells:
            if index >= len(self._header) or not self._header[index].strip():
                advice = "Name the column, or quote the cell that holds a separator."
                self._report(f"cell {index + 1}, {quote(row[index])}, has no header. {advice}")
                break
        scenario: dict[str, Any] = {}
        short_forms: dict[Keys, str | None] = {}
        used = [(index, self._columns[index]) for index in cells if index in self._columns]
        # A part comes before the columns that add to it.
        for index, column in sorted(used, key=lambda entry: len(entry[1].keys)):
            target = self._dataset if column.of_dataset else scenario
            if column.of_dataset and not self._is_first(column, cells[index], index):
                continue
            short_forms[column.keys] = column.short_form
            value = self._value(cells[index], column, index)
            if value is not None and not _put(target, column.keys, value, short_forms):
                header = quote(self._header[index])
                self._report(f"the column {header} clashes with another one. Keep one of them.")
        return scenario

    def _is_first(self, column: Column, cell: str, index: int) -> bool:
        """A dataset's setting may stand in one row or in all, but it has one value."""
        first, line = self._dataset_cells.setdefault(column.keys, (cell.strip(), self._line))
        if first != cell.strip():
            self._report(
                f"the column {quote(self._header[index])} has {quote(cell)} here but "
                f"{quote(first)} on line {line}. A file holds one dataset."
            )
        return line == self._line

    def _value(self, cell: str, column: Column, index: int) -> Any:
        content = column.content
        if content == "speech" or (content == "line" and not _JSON_LINE.match(cell)):
            return cell
        cell = cell.strip()
        if content == "text" or cell[0] not in "[{":
            if content == "phrases":
                return self._phrases(cell, column, self._header[index])
            if content == "sentences":
                return _lines(cell)
            return _NAME.findall(cell) if content == "names" else cell
        try:
            return self._json.decode(cell)
        except json.JSONDecodeError as error:
            self._report(
                f"the cell under {quote(self._header[index])} is {read_json.explain(error)}"
            )
        except RecursionError:
            self._report(f"the cell under {quote(self._header[index])} is {TOO_DEEP}")
        return None

    def _phrases(self, cell: str, column: Column, header: str) -> list[str]:
        phrases = _lines(cell)
        for phrase in phrases:
            parts = _LIST_SEPARATOR.split(phrase.strip(",;"))
            if len(parts) == 1:
                continue
            one, several = (json.dumps(each, ensure_ascii=False) for each in ([phrase], parts))
            message = (
                f"under {quote(header)}, {quote(phrase)} could be one phrase or {len(parts)}. Put "
                f"each on a line of its own in the cell, or write a JSON list: {several} or {one}."
            )
            if column.keys[-1] == "never_say":  # read wrongly, it would pass any agent
                self._report(message)
            elif all(len(part.split()) <= _WORDS_IN_A_LISTED_PHRASE for part in parts):
                self._document.doubts.append(f"Line {self._line}: {message} It is read as one.")
        return phrases


def _lines(cell: str) -> list[str]:
    return [_BULLET.sub("", line).strip() for line in cell.split("\n") if line.strip()]


def _filled(row: list[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def _put(target: Any, keys: Keys, value: Any, short_forms: dict[Keys, str | None]) -> bool:
    """Set a value deep in a mapping. False if another column has taken its place."""
    for depth, key in enumerate(keys[:-1], 1):
        kind = _Numbered if isinstance(keys[depth], int) else dict
        child = target.setdefault(key, kind())
        if isinstance(child, str) and (field := short_forms.get(keys[:depth])):
            child = target[key] = {field: child}
        if type(child) is not kind:
            return False
        target = child
    if keys[-1] in target:
        return False
    target[keys[-1]] = value
    return True


def _with_lists(value: Any, depth: int = 0) -> Any:
    if not isinstance(value, dict) or depth > MAX_DEPTH:
        return value
    if isinstance(value, _Numbered):
        return [_with_lists(value[number], depth + 1) for number in sorted(value)]
    return {key: _with_lists(item, depth + 1) for key, item in value.items()}
