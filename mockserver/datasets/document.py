"""A dataset as it was written, and what is wrong with it.

Readers turn each format into a `Document`. Every later step names a place by its keys, and only
the final message asks the document for line numbers.
"""

import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date, time
from enum import Enum
from numbers import Number
from pathlib import PurePath
from typing import Any, NamedTuple, Self
from uuid import UUID

from pydantic import BaseModel

from ..errors import InputError
from ..garbage_collection import collector_paused
from ..text.printable import one_line, shorten
from .base import MAX_DEPTH, MAX_FIELD_NAME, MAX_VALUES

Keys = tuple[str | int, ...]

TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep"
# Neither platform can store a NUL, and half a surrogate pair cannot be sent as UTF-8.
UNUSABLE = re.compile("[\0\ud800-\udfff]")
_MOST_FOUND = 1000
_MOST_SHOWN = 50


class Problem(NamedTuple):
    keys: Keys
    message: str
    line: int | None = None


class GiveUp(Exception):
    """Reading on is pointless. The reason is among the document's problems."""


class BadText(ValueError):
    """A reader can make no document of the text."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


@dataclass
class Document:
    origin: str
    data: Any = None
    line_of: Callable[[Keys], int | None] = lambda keys: None
    problems: list[Problem] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def report(self, keys: Keys, message: str, line: int | None = None) -> None:
        self.problems.append(Problem(keys, message, line or self.line_of(keys)))
        if len(self.problems) >= _MOST_FOUND:
            raise GiveUp

    @contextmanager
    def checked(self) -> Iterator[Self]:
        """Work on the document, and then raise InputError if anything is wrong with it."""
        try:
            with collector_paused(), suppress(GiveUp):
                yield self
                self.data, self.line_of = None, lambda keys: None  # before the collector walks them
        except BadText as error:
            self.problems.append(Problem((), str(error), error.line))
        if self.problems:
            raise refusal(self._messages())

    def _messages(self) -> list[str]:
        """One line for each problem, in the order of the file."""
        # The first of each kind is shown, so that one mistake on every row hides no other.
        first: dict[str, Problem] = {}
        for problem in self.problems:
            first.setdefault(problem.message, problem)
        found = list(dict.fromkeys([*first.values(), *self.problems]))
        lines = [self._describe(p) for p in sorted(found[:_MOST_SHOWN], key=lambda p: p.line or 0)]
        if len(self.problems) >= _MOST_FOUND:
            lines.append(f"{self.origin}: stopped after {_MOST_FOUND:,} problems")
        elif len(found) > _MOST_SHOWN:
            lines.append(f"{self.origin}: and {len(found) - _MOST_SHOWN} more")
        return lines

    def _describe(self, problem: Problem) -> str:
        place = f"{self.origin}:{problem.line}" if problem.line else self.origin
        return ": ".join(filter(None, (place, dotted(problem.keys), shorten(problem.message, 500))))


def refusal(messages: Sequence[str]) -> InputError:
    return InputError("\n".join(map(one_line, messages)))


def dotted(keys: Keys) -> str:
    """Lists count from 1, as they do in the names of CSV columns."""
    return ".".join(str(key + 1) if isinstance(key, int) else shorten(key, 40) for key in keys)


def quote(text: str) -> str:
    return repr(shorten(text, 60))


def repeated(key: str, first_line: int | None = None) -> str:
    first = f" (first on line {first_line})" if first_line else ""
    return f"the key {quote(key)} is repeated{first}. Keep one of them."


def unusable(character: str) -> str:
    name = "a NUL character" if character == "\0" else "half of a surrogate pair"
    return f"holds {name} (U+{ord(character):04X}). Remove it."


def plain_copy(document: Document) -> Any:
    """The data of any reader, or of Python code, as text, None, and lists and dicts of its own."""
    values = 0
    texts: dict[str, str] = {}  # each is checked once, and equal ones share their memory

    def copy(value: object, keys: Keys) -> object:
        nonlocal values
        if type(value) is str:
            return texts.get(value) or texts.setdefault(value, _text(value, keys, document))
        if not isinstance(value, dict | list | tuple | Mapping):
            if isinstance(value, BaseModel):
                return copy(value.model_dump(exclude_defaults=True), keys)
            return None if value is None else _text(value, keys, document)
        values += len(value)
        if len(keys) >= MAX_DEPTH or values > MAX_VALUES:
            message = TOO_DEEP if values <= MAX_VALUES else f"holds more than {MAX_VALUES:,} values"
            document.report(keys[:4], message)
            raise GiveUp
        if isinstance(value, list | tuple):
            return [copy(item, (*keys, index)) for index, item in enumerate(value)]
        result = {}
        for written, item in value.items():
            key = texts.get(written) or _text(written, keys, document)
            if key in result:
                document.report(keys, repeated(key))
            result[texts.setdefault(key, key)] = copy(item, (*keys, key))
        return result

    try:
        return copy(document.data, ())
    finally:
        texts.clear()  # `copy` refers to itself, so only the collector would free them


def _text(value: object, keys: Keys, document: Document) -> str:
    if isinstance(value, Enum):
        value = value.value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int) and value.bit_length() > sys.int_info.default_max_str_digits:
        problem = "is too long a number. Give it as text."
    elif not isinstance(value, (str, Number, date, time, UUID, PurePath)):
        problem = f"must be text, a number, a list or a dict, not {type(value).__name__}"
    elif found := UNUSABLE.search(str(value)):
        problem = unusable(found[0])
    else:
        return str(value)
    document.report(keys, problem)
    return "?"


def flatten(fields: dict[str, object], keys: Keys, document: Document) -> dict[str, str | None]:
    """User data or facts as names and texts: `address.city`, `items.1.price`, "red, blue"."""
    flat: dict[str, str | None] = {}
    for name, value in _leaves(fields, ""):
        if len(name) > MAX_FIELD_NAME or not name.strip():
            document.report((*keys, name), f"a name must have 1 to {MAX_FIELD_NAME} characters")
        elif name in flat:
            document.report((*keys, name), f"the field {quote(name)} is given twice. Keep one.")
        else:
            flat[name] = value
    return flat


def _leaves(parent: Any, prefix: str) -> Iterator[tuple[str, str | None]]:
    for key, value in parent.items() if isinstance(parent, dict) else enumerate(parent, 1):
        name = f"{prefix}{key}"
        if isinstance(value, str):
            yield name, value
        elif not value or len(name) > MAX_FIELD_NAME:
            yield name, None
        elif isinstance(value, list) and all(isinstance(item, str) for item in value):
            yield name, ", ".join(value)
        else:
            yield from _leaves(value, f"{name}.")
