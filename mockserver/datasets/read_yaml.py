"""YAML, built from the parser's events.

PyYAML's own loaders turn `NO` into False, keep the last of two equal keys, and recurse in C. The
events are faster, keep every value as text, and let nesting and aliases be refused as they come.
"""

import re
from contextlib import suppress
from functools import partial
from typing import Any

import yaml

from .base import MAX_DEPTH, MAX_FILE_BYTES, as_list
from .document import TOO_DEEP, BadText, Document, Keys, quote, repeated

_NULLS = frozenset({"", "~", "null"})
_TYPES = ("str", "int", "float", "bool", "timestamp", "map", "seq")
_HARMLESS_TAGS = frozenset({"!", *(f"tag:yaml.org,2002:{name}" for name in _TYPES)})
_NUMBER_SIGN = re.compile(r"[ \t]{1,40}(#[\w-]{0,20}\d+)")  # as in "Order #123"
_VALUE_SIZE = 10  # what a value counts for beside its text, when aliases are weighed
_WRAPPED_LINE = 60  # a shorter line was not broken for want of room
_CUT = "starts a comment, so it would be lost. Quote the value, or put a space after the #."
_QUOTE_IT = (
    "Indent evenly with plain spaces, and quote text that holds ': ' or starts with a symbol."
)


def read_yaml(text: str, document: Document) -> None:
    try:
        _Reader(text, document).read()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        if "nesting depth" in str(error.problem):  # some builds of libyaml get there first
            raise BadText(TOO_DEEP, line) from None
        start = error.context_mark.line + 1 if error.context_mark else line
        context = f" {error.context} that starts on line {start}" if start != line else ""
        message = f"not valid YAML: {error.problem}{context}. {_QUOTE_IT}"
        raise BadText(message, line) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise BadText(f"not valid YAML: {error.reason}", line) from None


class _Reader:
    def __init__(self, text: str, document: Document) -> None:
        self._text, self._document = text, document
        self._next: Any = yaml.CBaseLoader(text).get_event
        self._anchors: dict[str, tuple[Any, int]] = {}  # the value, and its size with aliases
        self._size = 0
        self._size_limit = min(5_000_000 + 100 * len(text), 2 * MAX_FILE_BYTES)
        # By the id() of a collection: the collection, which keeps the id taken, and its lines.
        self._lines: dict[int, tuple[Any, Any]] = {}
        signs = _NUMBER_SIGN.finditer(text) if "#" in text else ()
        self._cuts = {sign.start(): sign[1] for sign in signs}

    def read(self) -> None:
        self._next()  # the stream starts
        if isinstance(self._next(), yaml.StreamEndEvent):
            return
        event = self._next()
        self._document.data = root = self._value(event, 0)
        self._document.line_of = partial(self._line_of, root, event.start_mark.line + 1)
        while not isinstance(event := self._next(), yaml.StreamEndEvent):
            if isinstance(event, yaml.NodeEvent) and getattr(event, "value", None) != "":
                message = "a second document starts here. Give each dataset a file of its own."
                raise BadText(message, event.start_mark.line + 1)  # type: ignore[union-attr]

    def _line_of(self, value: Any, line: int, keys: Keys) -> int:
        with suppress(LookupError, TypeError):
            for key in keys:
                line, value = self._lines[id(value)][1][key], value[key]
        return line

    def _value(self, event: Any, depth: int, is_forbidden: bool = False) -> object:
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self._alias(event)
        size_before = self._size
        self._size += _VALUE_SIZE
        if event.tag and event.tag not in _HARMLESS_TAGS:
            message = f"the tag {quote(event.tag)} is not supported. Quote text that starts with !."
            self._document.report((), message, event.start_mark.line + 1)
        if kind is yaml.ScalarEvent:
            value = self._unfolded(event) if is_forbidden else event.value
            self._size += len(value)
            if value in _NULLS and event.implicit[0]:
                value = None
            if self._cuts and not event.style and (cut := self._cuts.get(event.end_mark.index)):
                self._document.report((), f"{quote(cut)} {_CUT}", event.end_mark.line + 1)
        elif depth >= MAX_DEPTH:
            raise BadText(TOO_DEEP, event.start_mark.line + 1)
        elif kind is yaml.MappingStartEvent:
            value = self._mapping(depth + 1, event.flow_style)
        else:
            value = self._list(depth + 1, is_forbidden)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - size_before
        return value

    def _unfolded(self, event: Any) -> str:
        """A list that lacks a dash or is indented unevenly folds into a phrase that nobody says."""
        written = self._text[event.start_mark.index : event.end_mark.index].split("\n")
        lines = list(filter(None, map(str.strip, written[event.style == ">" :])))
        is_folded = len(lines) > 1 and " ".join(lines).split() == event.value.split()
        return "\n".join(lines) if is_folded and len(lines[0]) < _WRAPPED_LINE else str(event.value)

    def _alias(self, event: Any) -> object:
        line = event.start_mark.line + 1
        if event.anchor not in self._anchors:  # which rules out an anchor that contains itself
            message = f"the alias {quote('*' + event.anchor)} must come after the end of its anchor"
            raise BadText(f"{message}. Quote text that starts with *.", line)
        value, size = self._anchors[event.anchor]
        self._size += size
        if self._size > self._size_limit:
            message = f"aliases expand this file to more than {self._size_limit // 10**6} MB"
            raise BadText(message, line)
        return value

    def _list(self, depth: int, is_forbidden: bool) -> list[object]:
        items, lines = [], []
        while type(event := self._next()) is not yaml.SequenceEndEvent:
            lines.append(event.start_mark.line + 1)
            items.append(self._value(event, depth, is_forbidden))
        self._lines[id(items)] = items, lines
        return items

    def _mapping(self, depth: int, in_braces: bool) -> dict[str, object]:
        mapping: dict[str, Any] = {}
        lines: dict[str, int] = {}
        merged = []
        while type(event := self._next()) is not yaml.MappingEndEvent:
            line = event.start_mark.line + 1
            key = self._value(event, depth)
            value = self._value(value_event := self._next(), depth, key == "never_say")
            if key is None:
                key = getattr(event, "value", "")
            if type(key) is not str:
                self._document.report((), "a key must be text. Quote text in {{braces}}.", line)
            elif value is None and in_braces and getattr(value_event, "value", None) == "":
                # `{price: $1,200}` would otherwise be a price of $1, and a key 200 to drop.
                advice = "Quote text that holds a comma or starts with {."
                self._document.report((), f"{quote(key)} is a key with no value. {advice}", line)
            elif key == "<<" and not getattr(event, "style", None):
                merged += [(source, line) for source in as_list(value)]
            elif key in mapping:
                self._document.report((), repeated(key, lines[key]), line)
            else:
                mapping[key], lines[key] = value, line
        for source, line in merged:
            if not isinstance(source, dict):
                raise BadText("'<<' takes a mapping, as in '<<: *defaults'", line)
            for key in (each for each in source if each not in mapping):
                mapping[key], lines[key] = source[key], self._lines[id(source)][1][key]
        self._lines[id(mapping)] = mapping, lines
        return mapping
