"""The kinds of control in a form. Each shows a value as text, and reads back what was typed.

`read` raises ValueError in the form's own words. It returns None for "leave the key out", and it
is given the old value, so that the parts which were not edited stay exactly as they were written.
"""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, ClassVar

from flask import request
from pydantic import TypeAdapter

from simmock.mockserver.datasets.base import as_list
from simmock.mockserver.datasets.document import (
    Document,
    GiveUp,
    flatten,
    plain_copy,
    quote,
)
from simmock.mockserver.datasets.evaluator import COUNTING, INPUTS, EvaluatorChoice
from simmock.mockserver.datasets.read_json import NotJson, parse_json

_OPENINGS = ("{", "[", '"')
_LOOKS_LIKE_JSON = re.compile(r'\s*(\{|\[\s*["{\[]|"[^"\n]*"\s*:)')


def as_text(value: Any) -> str:
    """Browsers send every kind of line break as CR LF, so controls know only LF."""
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else re.sub(r"\r\n?", "\n", str(value))


def typed(name: str) -> str:
    return as_text(request.form.get(name))


def split_commas(text: str) -> list[str]:
    """As in CSV, a name that holds a comma stands in double quotes."""
    try:
        rows = list(csv.reader(io.StringIO(text), skipinitialspace=True))
    except csv.Error:
        raise ValueError("is too long") from None
    return [name.strip() for row in rows for name in row if name.strip()]


@dataclass(frozen=True)
class Text:
    kind: ClassVar[str] = "text"
    """The macro that draws it."""
    label: str
    hint: str = ""
    rows: int = 1

    def show(self, value: Any) -> Any:
        return as_text(value)

    def sent(self, name: str) -> Any:
        return typed(name)

    def read(self, text: Any, old: Any) -> Any:
        return text.strip() or None


class Number(Text):
    def read(self, text: str, old: Any) -> int | None:
        if text.strip() and not re.fullmatch(r"\s*-?[0-9]{1,9}\s*", text):
            raise ValueError(f"must be a whole number, not {quote(text)}")
        return int(text) if text.strip() else None


@dataclass(frozen=True)
class Select(Text):
    kind = "choice"
    options: dict[str, str] = field(default_factory=dict)


class Flag(Text):
    kind = "flag"

    def show(self, value: Any) -> bool:
        return TypeAdapter(bool).validate_python(value or False)

    def sent(self, name: str) -> bool:
        return name in request.form

    def read(self, ticked: bool, old: Any) -> bool | None:
        return ticked or None


class Names(Text):
    def show(self, value: Any) -> str:
        names = map(as_text, _items(value))
        return ", ".join(
            '"' + name.replace('"', '""') + '"' if re.search('[,"\n]', name) else name
            for name in names
        )

    def read(self, text: str, old: Any) -> list[Any] | None:
        return _keeping(split_commas(text), old, as_text, str)


class Lines(Text):
    def show(self, value: Any) -> str:
        return "\n".join(map(self._line, _items(value)))

    def read(self, text: str, old: Any) -> list[Any] | None:
        return _keeping(filter(None, map(str.strip, text.split("\n"))), old, self._line, self._item)

    def _line(self, item: Any) -> str:
        return as_text(item).replace("\n", " ")

    def _item(self, line: str) -> Any:
        return line


class Phrases(Lines):
    """`a | b` is either of them, and `/a+/` is a regex."""

    def _line(self, item: Any) -> str:
        if not isinstance(item, dict):
            return super()._line(item)
        if "regex" in item:
            return f"/{super()._line(item['regex'])}/"
        return " | ".join(map(self._line, as_list(item["any"])))

    def _item(self, line: str) -> Any:
        choices = re.findall(r"(/.+?/|.+?)(?: \| |$)", line)
        read = [{"regex": c[1:-1]} if re.fullmatch("/.+/", c) else c for c in choices]
        return {"any": read} if len(read) > 1 else read[0]


def _items(value: Any) -> list[Any]:
    return [] if value is None else list(as_list(value))


def _keeping(
    texts: Iterable[str], old: Any, show: Callable[[Any], str], read: Callable[[str], Any]
) -> list[Any] | None:
    known = {show(item).strip(): item for item in _items(old)}
    return [known[text] if text in known else read(text) for text in texts] or None


class Arguments(Text):
    def show(self, value: Any) -> str:
        return json.dumps(value, ensure_ascii=False) if value else ""

    def read(self, text: str, old: Any) -> dict[str, Any] | None:
        return json_object(text) or None if text.strip() else None


class Result(Text):
    """Plain text, or JSON if it starts as JSON does."""

    def show(self, value: Any) -> str:
        is_json = isinstance(value, dict | list) or as_text(value).lstrip().startswith(_OPENINGS)
        return json.dumps(value, ensure_ascii=False) if is_json else as_text(value)

    def read(self, text: str, old: Any) -> Any:
        return _json(text) if text.lstrip().startswith(_OPENINGS) else text.strip() or None


def json_object(text: str) -> dict[str, Any]:
    if not text.lstrip().startswith("{"):
        raise ValueError('must start with {, as in {"order": "A-1"}')
    return dict(_json(text))


def _json(text: str) -> Any:
    def refuse(name: str) -> None:
        raise ValueError(f"has {quote(name)} twice. Keep one of them.")

    try:
        return parse_json(text, refuse)
    except NotJson as error:
        raise ValueError(f"line {error.line} is {error}" if error.line else f"is {error}") from None


class Evaluators(Text):
    kind = "evaluators"
    names = tuple(INPUTS)

    def show(self, value: Any) -> set[str]:
        return set(map(_evaluator, COUNTING if value is None else _items(value)))

    def sent(self, name: str) -> set[str]:
        return set(request.form.getlist(name))

    def read(self, ticked: set[str], old: Any) -> list[Any] | None:
        had = COUNTING if old is None else _items(old)
        chosen = [each for each in had if _evaluator(each) in ticked]
        chosen += sorted(ticked - self.show(old))
        is_default = len(chosen) == len(COUNTING) and all(each in chosen for each in COUNTING)
        return None if is_default else chosen


def _evaluator(choice: Any) -> str:
    return EvaluatorChoice.model_validate(choice).use


@dataclass
class Grid:
    """What a table shows: rows of texts, or else one `text`."""

    rows: list[tuple[str, ...]] = field(default_factory=list)
    text: str | None = None
    blank_rows: int = field(default=1, compare=False)

    @classmethod
    def sent(cls, name: str, columns: Iterable[str]) -> "Grid":
        if name in request.form:
            return cls(text=typed(name))
        cells = (map(as_text, request.form.getlist(f"{name}.{column}")) for column in columns)
        rows, blank_rows = list(zip_longest(*cells, fillvalue="")), 0
        while rows and not "".join(rows[-1]).strip():
            blank_rows += 1
            rows.pop()
        return cls(rows, blank_rows=max(1, blank_rows))


@dataclass(frozen=True)
class Rows(Text):
    """A list of mappings, with a control for each key. Emptying a row removes it."""

    kind = "table"
    columns: dict[str, Text] = field(default_factory=dict)
    short_form: str = ""
    """The key that may stand alone, as bare text."""
    needs: tuple[str, ...] = ()
    """A row must have one of these."""

    def show(self, value: Any) -> Grid:
        return Grid([self._cells(item) for item in _items(value)])

    def sent(self, name: str) -> Grid:
        return Grid.sent(name, self.columns)

    def read(self, grid: Grid, old: Any) -> list[Any] | None:
        pairs = enumerate(zip_longest(grid.rows, _items(old)), 1)
        filled = ((n, row, item) for n, (row, item) in pairs if "".join(row or ()).strip())
        return [self._row(*each) for each in filled] or None

    def _mapping(self, item: Any) -> dict[str, Any]:
        return dict(item) if isinstance(item, dict) else {self.short_form: item}

    def _cells(self, item: Any) -> tuple[str, ...]:
        mapping = self._mapping(item)
        return tuple(column.show(mapping.get(key)) for key, column in self.columns.items())

    def _row(self, number: int, cells: tuple[str, ...], old: Any) -> Any:
        if cells == self._cells(old):
            return old
        row = self._mapping(old)
        for (key, column), text in zip(self.columns.items(), cells, strict=True):
            try:
                if text != column.show(row.get(key)):
                    row[key] = column.read(text, row.get(key))
            except ValueError as error:
                raise ValueError(f"row {number}, {column.label}: {error}") from None
        row = {key: value for key, value in row.items() if value is not None}
        if row.keys().isdisjoint(self.needs):
            raise ValueError(
                f"row {number} needs something in “{self.columns[self.needs[0]].label}”"
            )
        return row[self.short_form] if list(row) == [self.short_form] else row


@dataclass(frozen=True)
class Pairs(Text):
    """User data or facts: rows of names and values, or JSON. Nested values are shown as JSON."""

    kind = "table"
    columns: ClassVar[dict[str, Text]] = {"name": Text("Name"), "value": Text("Value")}
    takes_text: bool = False

    def show(self, value: Any) -> Grid:
        if isinstance(value, str):
            return Grid(text=as_text(value))
        if any(isinstance(each, dict | list | None) for each in (value or {}).values()):
            return Grid(text=_indented(value))
        return Grid([(as_text(k), as_text(v)) for k, v in (value or {}).items()], blank_rows=2)

    def sent(self, name: str) -> Grid:
        return Grid.sent(name, self.columns)

    def read(self, grid: Grid, old: Any) -> Any:
        if grid.text is None:
            return self._from_rows(grid.rows, old if isinstance(old, dict) else {}) or None
        if not grid.text.strip() or (self.takes_text and not _LOOKS_LIKE_JSON.match(grid.text)):
            return grid.text.strip() or None
        value = json_object(grid.text)
        if empty := _empty_fields(value) - _empty_fields(old if isinstance(old, dict) else {}):
            raise ValueError(f"{quote(min(empty))} has no value. Give it one, or remove it.")
        return value or None

    def switched(self, grid: Grid, old: Any) -> Grid:
        value = self.read(grid, old) or {}
        if grid.text is None:
            return Grid(text=_indented(value))
        if isinstance(value, str):
            raise ValueError("holds plain text. Only JSON can be shown as a table.")
        return self.show({name: text for name, text in _flat(value).items() if text is not None})

    def _from_rows(self, rows: list[tuple[str, ...]], old: dict[str, Any]) -> dict[str, Any]:
        known: dict[tuple[str, ...], Any] = {
            (as_text(k), as_text(v)): (k, v) for k, v in old.items()
        }
        pairs: dict[str, Any] = {}
        for number, row in enumerate(rows, 1):
            name, value = known.get(row) or (row[0].strip(), row[1])
            if name in pairs:
                raise ValueError(f"has {quote(name)} twice. Keep one of them.")
            if name and (row in known or value.strip()):
                pairs[name] = value
            elif name or value.strip():
                raise ValueError(f"row {number} needs a {'value' if name else 'name'}")
        return pairs


def _indented(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def _flat(value: dict[str, Any]) -> dict[str, str | None]:
    document = Document("", value)
    try:
        return flatten(plain_copy(document), (), document)
    except GiveUp:
        raise ValueError(document.problems[-1].message) from None


def _empty_fields(value: dict[str, Any]) -> set[str]:
    return {name for name, text in _flat(value).items() if text is None}
