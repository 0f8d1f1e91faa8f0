"""Every reader's data, and Python's, brought to one shape: text, None, lists and dicts."""

import re
import sys
from collections.abc import Iterator, Mapping
from datetime import date, time
from enum import Enum
from numbers import Number
from pathlib import PurePath
from typing import Any
from uuid import UUID

from pydantic import BaseModel

from simmock.mockserver.datasets.document import TOO_DEEP, Document, Keys, quote, repeated
from simmock.mockserver.datasets.limits import MAX_DEPTH, MAX_FIELD_NAME, MAX_VALUES

# Neither platform can store a NUL, and half a surrogate pair cannot be sent as UTF-8.
UNUSABLE = re.compile("[\0\ud800-\udfff]")


def unusable(character: str) -> str:
    name = "a NUL character" if character == "\0" else "half of a surrogate pair"
    return f"holds {name} (U+{ord(character):04X}). Remove it."


def plain_copy(document: Document) -> Any:
    """The document's data, sharing no list or dict with the original."""
    return _Copier(document).copy(document.data, ())


class _Copier:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._values = 0
        self._checked: dict[str, str] = {}  # also makes equal texts share their memory

    def copy(self, value: Any, keys: Keys) -> Any:
        if type(value) is str:
            return self._checked.get(value) or self._check(value, keys)
        if isinstance(value, list | tuple):
            self._count(len(value), keys)
            return [self.copy(item, (*keys, index)) for index, item in enumerate(value)]
        if isinstance(value, dict | Mapping):
            self._count(len(value), keys)
            return self._mapping(value, keys)
        if isinstance(value, BaseModel):
            return self.copy(value.model_dump(exclude_defaults=True), keys)
        return None if value is None else self._text(value, keys)

    def _mapping(self, mapping: Mapping[Any, Any], keys: Keys) -> dict[str, Any]:
        result = {}
        for written, value in mapping.items():
            key = self._checked.get(written) or self._text(written, keys)
            if key in result:
                self._document.report(keys, repeated(key))
            result[key] = self.copy(value, (*keys, key))
        return result

    def _count(self, values: int, keys: Keys) -> None:
        self._values += values
        if len(keys) >= MAX_DEPTH:
            raise self._document.give_up(TOO_DEEP, self._document.line_of(keys), keys[:4])
        if self._values > MAX_VALUES:
            raise self._document.give_up(f"holds more than {MAX_VALUES:,} values")

    def _check(self, text: str, keys: Keys) -> str:
        if found := UNUSABLE.search(text):
            self._document.report(keys, unusable(found[0]))
            return UNUSABLE.sub("?", text)
        self._checked[text] = text
        return text

    def _text(self, value: Any, keys: Keys) -> str:
        if isinstance(value, Enum):
            value = value.value
        if isinstance(value, bool):
            return "true" if value else "false"
        if isinstance(value, int) and value.bit_length() > sys.int_info.default_max_str_digits:
            self._document.report(keys, "is too long a number. Give it as text.")
        elif isinstance(value, str | Number | date | time | UUID | PurePath):
            return self._check(str(value), keys)
        else:
            kind = type(value).__name__
            self._document.report(keys, f"must be text, a number, a list or a dict, not {kind}")
        return "?"


def flatten(fields: dict[str, Any], keys: Keys, document: Document) -> dict[str, str | None]:
    """User data or facts as names and texts: `address.city`, `items.1.price`, "red, blue"."""
    flat: dict[str, str | None] = {}
    for name, value, place in _leaves(fields, "", keys):
        if len(name) > MAX_FIELD_NAME or not name.strip():
            document.report(place, f"a field's name must have 1 to {MAX_FIELD_NAME} characters")
        elif name in flat:
            document.report(place, f"the field {quote(name)} is given twice. Keep one of them.")
        else:
            flat[name] = value
    return flat


def _leaves(parent: Any, prefix: str, keys: Keys) -> Iterator[tuple[str, str | None, Keys]]:
    for key, value in parent.items() if isinstance(parent, dict) else enumerate(parent):
        name = prefix + (key if isinstance(key, str) else str(key + 1))
        if isinstance(value, str):
            yield name, value, (*keys, key)
        elif not value or len(name) > MAX_FIELD_NAME:
            yield name, None, (*keys, key)
        elif isinstance(value, list) and all(isinstance(item, str) for item in value):
            yield name, ", ".join(value), (*keys, key)
        else:
            yield from _leaves(value, f"{name}.", (*keys, key))
