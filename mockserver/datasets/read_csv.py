"""CSV and TSV: a header, then one scenario a row. An empty cell is a field left out."""

import csv
import io
import json
import re
from itertools import islice
from pathlib import PurePath
from typing import Any

from .columns import Column, is_known, parse_column
from .document import Document, Keys, quote
from .limits import MAX_DEPTH, MAX_FILE_BYTES, MAX_SCENARIOS
from .read_json import NotJson, parse_json
from .spellings import SCENARIO_SPELLINGS

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 30
_HEADER_WITHIN_CHARACTERS = 200_000
_JSON_LINE = re.compile(r'\s*\{\s*"(?:say|end)"\s*:')
_NAME = re.compile(r"[^,;\s](?:[^,;\n]*[^,;\s])?")
_BULLET = re.compile(r"^\s*[-•] +")
_LIST_SEPARATOR = re.compile(r"(?:;|(?<!\d),|,(?!\d)) *")  # a comma between digits is a number's
_WORDS_IN_A_LISTED_PHRASE = 3


class _Numbered(dict[int, object]):
    """The cells of `script.1`, `script.2`, ..., on their way to being a list."""


def read_csv(text: str, document: Document) -> None:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    top, header, separator = _find_header(text[:_HEADER_WITHIN_CHARACTERS], document)
    is_padded = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=is_padded, strict=True)
    table = _Table(document)
    try:
        for row in reader:
            if table.line == top:
                table.read_header(row)
            elif table.line > top:
                table.read_row(row)
            elif _filled(row) > max(1, _filled(header) // 2):  # too wide for a title
                message = f"this row is above the header, which is on line {top}."
                table.report(f"{message} Move it down or delete it.")
            if len(table.scenarios) > MAX_SCENARIOS:
                break  # enough for the dataset to be refused
            table.line = reader.line_num + 1
    except csv.Error as error:
        message = f'not valid CSV: {error}. Close each quoted cell, and write " in one as "".'
        raise document.give_up(message, table.line) from None
    name = PurePath(document.origin).stem
    document.data = {"name": name, **_with_lists(table.dataset), "scenarios": table.scenarios}
    document.line_of = lambda keys: table.lines.get(keys[:2]) or table.lines.get(keys[:1], top)


def _find_header(start: str, document: Document) -> tuple[int, list[str], str]:
    """The early row that names the most known columns: its line, its cells and their separator."""
    best, most = None, 0
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(start, newline=None), delimiter=separator)
        line = 1
        for row in islice(reader, _HEADER_WITHIN_ROWS):
            known = sum(is_known(cell.strip(' "')) for cell in row[:200])
            if known > most:
                best, most = (line, row, separator), known
            line = reader.line_num + 1
    if best is None:
        message = "no header found. The first row must name the columns, such as name,goal."
        raise document.give_up(message, 1)
    return best


class _Table:
    def __init__(self, document: Document) -> None:
        self.line = 1  # on which the row that is being read starts
        self.lines: dict[Keys, int] = {}  # of each scenario, and each of the dataset's keys
        self.dataset: dict[str, object] = {}
        self.scenarios: list[object] = []
        self._document = document
        self._header: list[str] = []
        self._columns: dict[Column, int] = {}
        self._dataset_cells: dict[Keys, tuple[str, int]] = {}

    def report(self, message: str) -> None:
        self._document.report((), message, self.line)

    def read_header(self, row: list[str]) -> None:
        self._header, columns = row, self._columns
        for index, header in enumerate(row):
            try:
                column = parse_column(header)
            except ValueError as error:
                self.report(str(error))
                continue
            if column and columns.setdefault(column, index) != index:
                self.report(f"the column {quote(header)} is repeated. Keep one of them.")
        if not any(SCENARIO_SPELLINGS.get(str(c.keys[0]), c.keys[0]) == "goal" for c in columns):
            raise self._document.give_up("there is no 'goal' column", self.line)
        # A part comes before the columns that add to it.
        self._columns = dict(sorted(columns.items(), key=lambda entry: len(entry[0].keys)))

    def read_row(self, row: list[str]) -> None:
        cells = {index: cell for index, cell in enumerate(row) if cell and not cell.isspace()}
        if not cells or row == self._header:
            return
        for index in cells:
            if index >= len(self._header) or not self._header[index].strip():
                advice = "Name the column, or quote the cell that holds a separator."
                self.report(f"cell {index + 1}, {quote(row[index])}, has no header. {advice}")
                break
        scenario: dict[str, object] = {}
        short_forms: dict[Keys, str] = {}
        for column, index in self._columns.items():
            cell, header = cells.get(index), self._header[index]
            if not cell or (column.of_dataset and not self._is_first(column, cell, header)):
                continue
            short_forms[column.keys] = column.short_form
            target = self.dataset if column.of_dataset else scenario
            value = self._value(cell, column, header)
            if value is not None and not _put(target, column.keys, value, short_forms):
                self.report(f"the column {quote(header)} clashes with another. Keep one of them.")
        if scenario:
            self.lines["scenarios", len(self.scenarios)] = self.line
            self.scenarios.append(_with_lists(scenario))

    def _is_first(self, column: Column, cell: str, header: str) -> bool:
        """A dataset's setting may stand in one row or in all, but it has one value."""
        self.lines.setdefault(column.keys[:1], self.line)
        first, line = self._dataset_cells.setdefault(column.keys, (cell.strip(), self.line))
        if first != cell.strip():
            message = f"has {quote(cell)} here but {quote(first)} on line {line}."
            self.report(f"the column {quote(header)} {message} A file holds one dataset.")
        return line == self.line

    def _value(self, cell: str, column: Column, header: str) -> object:
        content = column.content
        if content == "speech" or (content == "line" and not _JSON_LINE.match(cell)):
            return cell
        cell = cell.strip()
        if content != "text" and cell[0] in "[{":
            try:
                return parse_json(cell)
            except NotJson as error:
                self.report(f"under {quote(header)}, {error}")
                return None
        if content == "phrases":
            return self._phrases(cell, column, header)
        if content == "sentences":
            return lines_of(cell)
        return _NAME.findall(cell) if content == "names" else cell

    def _phrases(self, cell: str, column: Column, header: str) -> list[str]:
        phrases = lines_of(cell)
        for phrase in filter(one_or_several, phrases):
            message = f"under {quote(header)}, {one_or_several(phrase)}"
            parts = _LIST_SEPARATOR.split(phrase)
            if column.keys[-1] == "never_say":  # read wrongly, it would pass any agent
                self.report(message)
            elif all(len(part.split()) <= _WORDS_IN_A_LISTED_PHRASE for part in parts):
                self._document.doubts.append(f"Line {self.line}: {message} It is read as one.")
        return phrases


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


def _filled(row: list[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def _put(target: Any, keys: Keys, value: object, short_forms: dict[Keys, str]) -> bool:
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


def _with_lists(value: object, depth: int = 0) -> Any:
    if not isinstance(value, dict) or depth > MAX_DEPTH:
        return value
    if isinstance(value, _Numbered):
        return [_with_lists(value[number], depth + 1) for number in sorted(value)]
    return {key: _with_lists(item, depth + 1) for key, item in value.items()}
