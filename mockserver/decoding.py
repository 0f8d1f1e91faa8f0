"""The value that a tool's arguments or result spell. No text makes these functions raise.

A value is text, a Decimal, a bool, None, or a list or dict of values. It may be nested more deeply
than Python can recurse.
"""

import json
import re
from decimal import Decimal, InvalidOperation
from typing import Any

_ESCAPE = re.compile(
    r"\\ud[89ab]\w\w\\ud[c-f]\w\w|(?P<half>\\ud[89a-f][\da-f]{2}|[\ud800-\udfff])|\\\\",
    re.IGNORECASE,
)
_OPENS_AS_DATA = re.compile(
    r"""\s*+(?: [\[({\s]*+ (?: [\w.]++\( )? \w++=
              | [\[({] [\[({\s]*+ (?: ["'\]})] | \w++: | (?:True|False|None)\b ) )""",
    re.VERBOSE,
)
_TOKEN = re.compile(
    r"""(?P<opening> [\w.]*+\( | [\[{] ) | (?P<closing> [\]})] )
    | (?: "(?P<double>(?:[^"\\]|\\.)*+)"? | '(?P<single>(?:[^'\\]|\\.)*+)'?
        | (?P<bare> <[^<>]*+> | [^\s"'\[\]{}(),:=]++ ) ) (?P<is_key> \s*+[:=] )?""",
    re.VERBOSE | re.DOTALL,
)
_NUMBER = re.compile(r"-?\d++(?:\.\d++)?(?:[eE][-+]?\d++)?")
_WORDS = {"true": True, "false": False, "none": None, "null": None}


def from_json(text: str) -> Any:
    """The value of this JSON, or else the text itself. Half an emoji becomes U+FFFD."""
    whole = _ESCAPE.sub(lambda found: "\ufffd" if found["half"] else found[0], text)
    try:
        return json.loads(whole, parse_int=Decimal, parse_float=_number, parse_constant=Decimal)
    except RecursionError:
        return _read_loosely(whole)
    except ValueError:
        return whole


def decoded(text: str) -> Any:
    """As `from_json`, but also reads what `str()` prints of an object, and JSON that was cut."""
    value = from_json(text)
    return _read_loosely(value) if isinstance(value, str) and _OPENS_AS_DATA.match(value) else value


def _number(text: str) -> Decimal | str:
    try:
        return Decimal(text)
    except InvalidOperation:  # its exponent is too large
        return text


class _Brackets:
    """What has been read since an opening bracket."""

    def __init__(self, opening: str) -> None:
        self.opening = opening
        self.key: str | None = None
        self.fields: dict[str, Any] = {}
        self.items: list[Any] = []

    def add(self, value: Any) -> None:
        if self.key is None:
            self.items.append(value)
        else:
            self.fields[self.key], self.key = value, None

    @property
    def value(self) -> Any:
        if self.fields or (self.opening == "{" and not self.items):
            return self.fields
        is_wrapper = self.opening != "[" and len(self.items) == 1  # such as Decimal('1.50')
        return self.items[0] if is_wrapper else self.items


def _read_loosely(text: str) -> Any:
    """Without recursion. `Refund(id=7)` and `id=7` are dicts, and a tuple is a list."""
    stack = [_Brackets("")]
    for token in _TOKEN.finditer(text):
        if token["opening"]:
            stack.append(_Brackets(token["opening"]))
        elif token["closing"]:
            _close(stack)
        elif token["is_key"]:
            stack[-1].key = str(_scalar(token))
        else:
            stack[-1].add(_scalar(token))
    while len(stack) > 1:
        _close(stack)
    return stack[0].value


def _close(stack: list[_Brackets]) -> None:
    if len(stack) > 1:
        inner = stack.pop()
        stack[-1].add(inner.value)


def _scalar(token: re.Match[str]) -> Any:
    if bare := token["bare"]:
        return _number(bare) if _NUMBER.fullmatch(bare) else _WORDS.get(bare.lower(), bare)
    inside = token["double"] or token["single"] or ""
    if "\\" not in inside:
        return inside
    as_in_json = {'"': '\\"', "\\'": "'"}
    quoted = re.sub(r'\\.|"', lambda found: as_in_json.get(found[0], found[0]), inside)
    try:
        return json.loads(f'"{quoted}"')
    except ValueError:
        return inside
