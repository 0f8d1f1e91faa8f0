"""The value that a tool's arguments or result spell. No text makes these functions raise.

A value is text, a Decimal, a bool, None, or a list or dict of values. It may be nested more deeply
than Python can recurse.
"""

import json
import re
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from typing import Any

DEEPEST = 32
"""How many levels of a result are read."""
MAX_NESTING = 64
WRAPPERS = {"result", "output", "response", "content", "text", "data", "body", "value"}
"""The keys under which frameworks put what a tool returned."""
HALF = re.compile("[\ud800-\udfff]")
"""Half an emoji, or a lone surrogate."""

_ESCAPE = re.compile(
    r"\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|\\\\"
    r"|(?P<half>\\ud[89a-f][0-9a-f]{2}|[\ud800-\udfff])",
    re.IGNORECASE,
)
_OPENS_AS_DATA = re.compile(
    r"""\s*+(?: (?:True|False|None)\Z | [\[({\s]*+ (?: [\w.]++\( )? \w++=
              | [\[({] [\[({\s]*+ (?: ["'\]})] | \w++: | (?:True|False|None)\b ) )""",
    re.VERBOSE,
)
_PRINTED_DICT = re.compile(r"\{'.*\}\Z", re.DOTALL)
_TOKEN = re.compile(
    r"""(?P<opening> [\w.]*+\( | [\[{] ) | (?P<closing> [\]})] )
    | (?: "(?P<double>(?:[^"\\]|\\.)*+)"? | '(?P<single>(?:[^'\\]|\\.)*+)'?
        | (?P<bare> <[^<>]*+> | [^\s"'\[\]{}(),:=]++ ) ) (?P<is_key> \s*+[:=] )?""",
    re.VERBOSE | re.DOTALL,
)
_NUMBER = re.compile(r"-?\d++(?:\.\d++)?(?:[eE][-+]?\d++)?")
_WORDS = {"true": True, "false": False, "none": None, "null": None}


def without_halves(text: str, mark: str = "\ufffd") -> str:
    """Half an emoji, alone or as a JSON escape, has no UTF-8 form. It becomes the mark."""
    return _ESCAPE.sub(lambda found: mark if found["half"] else found[0], text)


def decoded(text: str, is_data: re.Pattern[str] = _OPENS_AS_DATA) -> object:
    """The value of JSON, even if cut short, or of what `str()` prints. Otherwise the text."""
    text = without_halves(text)
    try:
        return json.loads(text, parse_int=Decimal, parse_float=_number, parse_constant=Decimal)
    except RecursionError:
        return _read_loosely(text)
    except ValueError:
        return _read_loosely(text) if is_data.match(text) else text


def decoded_arguments(text: str) -> object:
    """No tool would have run on broken JSON, so that stays text."""
    return decoded(text or "{}", _PRINTED_DICT)


def is_cut(text: str) -> bool:
    """Whether this is the start of some JSON. Netra's SDK cuts a long result short."""
    return text.startswith(('{"', "[{")) and not text.rstrip().endswith(("}", "]"))


def is_text_block(value: object) -> bool:
    kinds = ("text", "input_text", "output_text")
    return isinstance(value, dict) and value.get("type") in kinds and type(value.get("text")) is str


def layers(result: str) -> Iterator[object]:
    """The result as it was sent, then decoded, then without each wrapper in turn."""
    value: Any = result
    for _ in range(DEEPEST):
        yield value
        match value:
            case str() if (inner := decoded(value)) != value:
                value = inner
            case list(blocks) | {"content": list(blocks)} if any(map(is_text_block, blocks)):
                value = "\n".join(block["text"] for block in blocks if is_text_block(block))
            case dict() if is_text_block(value):
                value = value["text"]
            case dict() if len(value) == 1 and value.keys() <= WRAPPERS:
                [value] = value.values()
            case _:
                return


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

    def add(self, value: object) -> None:
        if self.key is None:
            self.items.append(value)
        else:
            self.fields[self.key], self.key = value, None

    @property
    def value(self) -> object:
        if self.fields or (self.opening == "{" and not self.items):
            return self.fields
        is_wrapper = self.opening != "[" and len(self.items) == 1  # such as Decimal('1.50')
        return self.items[0] if is_wrapper else self.items


def _read_loosely(text: str) -> object:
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
    [top] = stack
    is_prose = len(top.items) > (0 if top.fields else 1)  # as in "id=7 was not found"
    return text if is_prose else top.value


def _close(stack: list[_Brackets]) -> None:
    if len(stack) > 1:
        inner = stack.pop()
        stack[-1].add(inner.value)


def _scalar(token: re.Match[str]) -> object:
    if bare := token["bare"]:
        return _number(bare) if _NUMBER.fullmatch(bare) else _WORDS.get(bare.lower(), bare)
    inside = token["double"] or token["single"] or ""
    if "\\" not in inside:
        return inside
    as_in_json = {'"': '\\"', "\\'": "'"}
    quoted = re.sub(r'\\.|"', lambda found: as_in_json.get(found[0], found[0]), inside)
    try:
        return json.loads(f'"{quoted}"', strict=False)
    except ValueError:
        return inside


def is_too_deep(value: object) -> bool:
    """Whether parsed JSON nests so deeply that code which recurses over it might overflow."""
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_NESTING):
        if not level:
            break
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [child for each in inside for child in each if isinstance(child, dict | list)]
    return bool(level)
