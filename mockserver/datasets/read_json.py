"""JSON and JSON Lines. The lines of JSON are looked up only once something is wrong."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache

from .document import TOO_DEEP, BadText, Document, GiveUp, Problem, repeated
from .read_yaml import read_yaml

_ADVICE = "JSON needs double quotes, and allows no comments or trailing commas."
# What JSON allows in a string and YAML does not: escaped surrogates, and some raw characters.
_NOT_YAML = re.compile(r"(?<=\\u)[dD]|[\x7f-\x9f\u2028\u2029\ufffe\uffff]")


def _refuse_repeat(key: str) -> None:
    raise BadText(repeated(key))


def parse_json(text: str, on_repeat: Callable[[str], None] = _refuse_repeat) -> object:
    """Numbers stay as written, and a repeated key keeps its first value. Raises BadText."""
    try:
        return _decoder(on_repeat).decode(text)
    except (json.JSONDecodeError, RecursionError) as error:
        raise not_json(error) from None


@lru_cache(maxsize=2)  # making one for each cell of a table would cost more than the cell
def _decoder(on_repeat: Callable[[str], None]) -> json.JSONDecoder:
    def mapping(pairs: list[tuple[str, object]]) -> dict[str, object]:
        result: dict[str, object] = {}
        for key, value in pairs:
            if key in result:
                on_repeat(key)
            result.setdefault(key, value)
        return result

    return json.JSONDecoder(
        object_pairs_hook=mapping, parse_int=str, parse_float=str, parse_constant=str
    )


def not_json(error: Exception, line: int | None = None) -> BadText:
    if isinstance(error, json.JSONDecodeError):
        cause = error.msg.lower().removesuffix(" at").removesuffix(" starting")
        return BadText(f"not valid JSON: {cause} at column {error.colno}. {_ADVICE}", error.lineno)
    return BadText(TOO_DEEP if isinstance(error, RecursionError) else "a number is too long", line)


def read_json(text: str, document: Document) -> None:
    repeats: list[str] = []
    document.data = parse_json(text, repeats.append)

    @cache
    def as_yaml() -> Document:
        """The same text through the YAML reader, which is slower but keeps lines."""
        twin = Document(document.origin)
        with suppress(BadText, GiveUp):
            read_yaml(_NOT_YAML.sub("0", text).replace("\t", " "), twin)
        return twin

    document.line_of = lambda keys: as_yaml().line_of(keys)
    if repeats:
        placed = [each for each in as_yaml().problems if " is repeated" in each.message]
        document.problems += placed or [Problem((), repeated(repeats[0]))]


def read_json_lines(text: str, document: Document) -> None:
    """One scenario a line."""
    numbers, document.data = [], []
    for number, line in enumerate(text.split("\n"), 1):  # JSON may hold the other line breaks
        if line.strip():
            numbers.append(number)
            try:
                document.data.append(parse_json(line))
            except BadText as error:
                advice = " In JSON Lines, each line is one whole scenario." if error.line else ""
                raise BadText(f"{error}{advice}", number) from None
    document.line_of = lambda keys: numbers[keys[0]] if keys and isinstance(keys[0], int) else 1
