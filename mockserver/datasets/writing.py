"""From a dataset back to what a person would write. Loading the result gives an equal dataset."""

import json
import re
from collections.abc import Container
from functools import cache
from itertools import chain, count
from typing import Any

import msgspec
import yaml

from .base import Part
from .criteria import Unbracketed
from .model import Dataset, ReplyRule, Scenario
from .persona import Persona


class Number(str):
    """A number with its digits as they were written. It is written back without quotes."""


def unquoted(text: str) -> str | bool:
    """What JSON would take the text for."""
    if re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?", text):
        return Number(text)
    return {"true": True, "false": False}.get(text, text)


def to_data(part: Part) -> dict[str, Any]:
    """Plain data, in the short forms and without the defaults."""
    fields = {
        name: _plain(value)
        for name, default in _defaults(type(part))
        if (value := getattr(part, name)) != default
    }
    if isinstance(part, Scenario):
        return fields | (part._holders or {})
    if isinstance(part, Persona) and part.name and Persona(name=part.name).base != part.base:
        return {"base": part.base, **fields}  # or a name such as "Frustrated" would choose the base
    return {"when": fields["when"], **fields} if isinstance(part, ReplyRule) else fields


def to_yaml(dataset: Dataset) -> str:
    return block_yaml(to_data(dataset))


def json_data(text: str) -> object:
    return json.loads(text, parse_int=Number, parse_float=Number, parse_constant=str)


def json_text(data: object, indent: int = 0) -> str:
    """On one line, if there is no indent."""
    compact = msgspec.json.encode(data, enc_hook=lambda number: msgspec.Raw(str(number)))
    return msgspec.json.format(compact, indent=indent).decode()


def block_yaml(data: object, width: int = 100) -> str:
    return _dump(data, width=width)


def inline_yaml(value: object, in_flow: bool) -> str:
    """On one line. Between brackets, more texts need quotes."""
    text = _dump([value], default_flow_style=in_flow, width=10**9).rstrip("\n")
    return text[1:-1] if in_flow else text.removeprefix("- ")


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True  # the file may already use the names that anchors would get

    def represent_text(self, text: str) -> yaml.ScalarNode:
        """Quoted on one line, a line break survives any change of indentation."""
        has_break = any(character in text for character in "\n\x85\u2028\u2029")
        return self.represent_scalar("tag:yaml.org,2002:str", text, '"' if has_break else None)

    def represent_number(self, number: Number) -> yaml.ScalarNode:
        tag = self.resolve(yaml.ScalarNode, number, (True, False))
        return self.represent_scalar(tag, str(number))


_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_representer(Number, _Dumper.represent_number)


def _dump(data: object, **options: Any) -> str:
    return str(yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, **options))


@cache
def _defaults(kind: type[Part]) -> list[tuple[str, object]]:
    return [(k, f.get_default(call_default_factory=True)) for k, f in kind.model_fields.items()]


def _plain(value: object) -> object:
    if isinstance(value, Part):
        fields = to_data(value)
        short = fields.get(value.short_form)
        return short if isinstance(short, str) and len(fields) == 1 else fields
    if isinstance(value, Unbracketed):
        return value[0]
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return value


def unique(name: str, taken: Container[str], joint: str) -> str:
    numbered = (f"{name}{joint}{number}" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)
