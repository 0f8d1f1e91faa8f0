"""The kinds of field in a form. Each shows a value as text, and reads back what was typed.

`read` raises ValueError in the form's own words. It returns None for "leave the key out", and it
is given the old value, so that the parts which were not edited stay exactly as they were written.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, ClassVar

from flask import request
from pydantic import TypeAdapter

from ..datasets.base import as_list
from ..datasets.document import Document, flatten, plain_copy, quote
from ..datasets.evaluator import COUNTING, INPUTS, EvaluatorChoice
from ..datasets.read_csv import lines_of, one_or_several
from ..datasets.read_json import NotJson, parse_json
from ..datasets.writing import Number, json_data, json_text, unquoted

Data = dict[str, Any]

_OPENINGS = ("{", "[", '"')
_LOOKS_LIKE_JSON = re.compile(r'\s*(\{|\[\s*["{\[]|"[^"\n]*"\s*:)')
_NAME = re.compile(r'\s*(?:"((?:[^"]|"")*)"|([^,;\n]+))')


def changed(data: Data, changes: Data) -> Data:
    """None stands for a key to remove."""
    return {k: v for k, v in (data | changes).items() if v is not None or k not in changes}


def as_text(value: object) -> str:
    """Browsers send every kind of line break as CR LF, so fields know only LF."""
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else re.sub(r"\r\n?", "\n", str(value))


def typed(name: str) -> str:
    return as_text(request.form.get(name))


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
        if not text.strip():
            return None
        if isinstance(old, Number | bool):
            return unquoted(text.strip())
        return text.strip() + ("\n" if as_text(old).endswith("\n") else "")  # as a YAML block ends


class Count(Text):
    def read(self, text: str, old: Any) -> Number | None:
        if text.strip() and not re.fullmatch(r"\s*-?[0-9]{1,9}\s*", text):
            raise ValueError(f"must be a whole number, not {quote(text)}")
        return Number(int(text)) if text.strip() else None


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
    """As in CSV, commas and semicolons separate them, unless a name stands in double quotes."""

    def show(self, value: Any) -> str:
        return ", ".join(
            '"' + name.replace('"', '""') + '"' if re.search('[,;"\n]', name) else name
            for name in map(as_text, _items(value))
        )

    def read(self, text: str, old: Any) -> list[Any] | None:
        known = {as_text(item).strip(): item for item in _items(old)}
        names = (
            (quoted.replace('""', '"') or bare).strip() for quoted, bare in _NAME.findall(text)
        )
        return [known.get(name, name) for name in names if name] or None


class Lines(Text):
    def show(self, value: Any) -> str:
        return "\n".join(map(self._line, _items(value)))

    def read(self, text: str, old: Any) -> list[Any] | None:
        known = {line: [item] for item in _items(old) for line in lines_of(self._line(item))}
        lines = lines_of(text)
        return [item for line in lines for item in known.get(line) or self._read(line)] or None

    def _line(self, item: Any) -> str:
        return as_text(item).replace("\n", " ")

    def _read(self, line: str) -> list[Any]:
        return [line]


@dataclass(frozen=True)
class Phrases(Lines):
    """`a | b` is either of them, `/a+/` is a regex, and a JSON list holds phrases as they are."""

    forbidden: bool = False
    """Two such phrases that were read as one would pass an agent that says both."""

    def _line(self, item: Any) -> str:
        if not isinstance(item, dict):
            return super()._line(item)
        if "regex" in item:
            return f"/{super()._line(item['regex'])}/"
        return " | ".join(map(self._line, as_list(item["any"])))

    def _read(self, line: str) -> list[Any]:
        if re.match(r'\[\s*"', line):
            return list(_json(line))
        choices = [self._choice(each) for each in re.findall(r"(/.+?/|.+?)(?: \| |$)", line)]
        return [{"any": choices}] if len(choices) > 1 else choices

    def _choice(self, text: str) -> Any:
        if re.fullmatch("/.+/", text):
            return {"regex": text[1:-1]}
        if self.forbidden and (doubt := one_or_several(text)):
            raise ValueError(doubt)
        return text


def _items(value: Any) -> list[Any]:
    return [] if value is None else list(as_list(value))


class Arguments(Text):
    def show(self, value: Any) -> str:
        return json_text(value) if value else ""

    def read(self, text: str, old: Any) -> Data | None:
        return _json_object(text) or None if text.strip() else None


class Result(Text):
    """Plain text, or JSON if it starts as JSON does."""

    def show(self, value: Any) -> str:
        is_json = isinstance(value, dict | list) or as_text(value).lstrip().startswith(_OPENINGS)
        return json_text(value) if is_json else as_text(value)

    def read(self, text: str, old: Any) -> Any:
        return _json(text) if text.lstrip().startswith(_OPENINGS) else super().read(text, old)


def _json_object(text: str) -> Data:
    if not text.lstrip().startswith("{"):
        raise ValueError('must start with {, as in {"order": "A-1"}')
    return dict(_json(text))


def _json(text: str) -> Any:
    try:
        document = Document("", parse_json(text))
    except NotJson as error:
        raise ValueError(f"line {error.line} is {error}" if error.line else error) from None
    with document.checked():
        plain_copy(document)
    return json_data(text)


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
    return EvaluatorChoice.model_validate(plain_copy(Document("", choice))).use


@dataclass
class Grid:
    """What a table shows: rows of texts, or else one `text`."""

    rows: list[tuple[str, ...]] = field(default_factory=list)
    text: str | None = None
    blank_rows: int = field(default=1, compare=False)


@dataclass(frozen=True)
class Table(Text):
    kind = "table"
    columns: dict[str, Text] = field(default_factory=dict)

    def sent(self, name: str) -> Grid:
        if name in request.form:
            return Grid(text=typed(name))
        cells = (map(as_text, request.form.getlist(f"{name}.{key}")) for key in self.columns)
        rows, blank_rows = list(zip_longest(*cells, fillvalue="")), 0
        while rows and _is_blank(rows[-1]):
            blank_rows += 1
            rows.pop()
        return Grid(rows, blank_rows=max(1, blank_rows))


def _is_blank(row: Iterable[str]) -> bool:
    return not "".join(row).strip()


@dataclass(frozen=True)
class Rows(Table):
    """A list of mappings, with a field for each key. Emptying a row removes it."""

    needs: tuple[str, ...] = ()
    """A row must have one of these. The first may stand alone, as bare text."""

    def show(self, value: Any) -> Grid:
        return Grid([self._cells(item) for item in _items(value)])

    def read(self, grid: Grid, old: Any) -> list[Any] | None:
        pairs = enumerate(zip_longest(grid.rows, _items(old)), 1)
        return [
            self._row(n, row, item) for n, (row, item) in pairs if not _is_blank(row or ())
        ] or None

    def _mapping(self, item: Any) -> Data:
        return dict(item) if isinstance(item, dict) else changed({}, {self.needs[0]: item})

    def _cells(self, item: Any) -> tuple[str, ...]:
        return tuple(each.show(self._mapping(item).get(key)) for key, each in self.columns.items())

    def _row(self, number: int, cells: tuple[str, ...], old: Any) -> Any:
        if cells == self._cells(old):
            return old
        row, main = self._mapping(old), self.needs[0]
        for (key, column), text in zip(self.columns.items(), cells, strict=True):
            try:
                if text != column.show(row.get(key)):
                    row = changed(row, {key: column.read(text, row.get(key))})
            except ValueError as error:
                raise ValueError(f"row {number}, {column.label}: {error}") from None
        if row.keys().isdisjoint(self.needs):
            raise ValueError(f"row {number} needs something in “{self.columns[main].label}”")
        is_short = list(row) == [main] and main == next(iter(self.columns))
        return row[main] if is_short and not isinstance(old, dict) else row


@dataclass(frozen=True)
class Pairs(Table):
    """User data or facts: rows of names and values, or JSON. Nested values are shown as JSON."""

    columns: dict[str, Text] = field(
        default_factory=lambda: {"name": Text("Name"), "value": Text("Value")}
    )
    takes_text: bool = False

    def show(self, value: Any) -> Grid:
        if not isinstance(value, dict | None):
            return Grid(text=as_text(value))
        if any(isinstance(each, dict | list | None) for each in (value or {}).values()):
            return Grid(text=json_text(value, 2))
        return Grid([(as_text(k), as_text(v)) for k, v in (value or {}).items()], blank_rows=2)

    def read(self, grid: Grid, old: Any) -> Any:
        pairs = old if isinstance(old, dict) else {}
        if grid.text is None:
            return self._from_rows(grid.rows, pairs) or None
        if not grid.text.strip() or (self.takes_text and not _LOOKS_LIKE_JSON.match(grid.text)):
            return super().read(grid.text, old)
        value = _json_object(grid.text)
        if empty := _empty_fields(value) - _empty_fields(pairs):
            raise ValueError(f"{quote(min(empty))} has no value. Give it one, or remove it.")
        return value or None

    def switched(self, grid: Grid, old: Any) -> Grid:
        value = self.read(grid, old) or {}
        if grid.text is None:
            return Grid(text=json_text(value, 2))
        if (table := self.show(value)).text is not None:
            raise ValueError("a table cannot hold plain text or nested values. Edit them here.")
        return table

    def _from_rows(self, rows: list[tuple[str, ...]], old: Data) -> Data:
        known: dict[tuple[str, ...], Any] = {(as_text(k), as_text(old[k])): k for k in old}
        pairs: Data = {}
        for number, row in enumerate(rows, 1):
            name, text = known.get(row, row[0].strip()), row[1]
            if name in pairs:
                raise ValueError(f"has {quote(name)} twice. Keep one of them.")
            if row in known:
                pairs[name] = old[name]
            elif name and text.strip():
                pairs[name] = text if type(old.get(name)) is str else unquoted(text)
            elif not _is_blank(row):
                raise ValueError(f"row {number} needs a {'value' if name else 'name'}")
        return pairs


def _empty_fields(value: Data) -> set[str]:
    document = Document("", value)
    with document.checked():
        flat = flatten(plain_copy(document), (), document)
    return {name for name, text in flat.items() if text is None}
