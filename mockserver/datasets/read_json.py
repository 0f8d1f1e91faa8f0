"""JSON and JSON Lines. The lines of JSON are looked up only once something is wrong."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from simmock.mockserver.datasets.document import TOO_DEEP, Document, Keys, repeated
from simmock.mockserver.datasets.limits import MAX_DEPTH

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"(?P<is_key>\s*+:)?|[{}\[\]]|[^\s,"{}\[\]]++')
_ADVICE = "JSON needs double quotes, and allows no comments or trailing commas."


def decoder(on_repeat: Callable[[str], object]) -> json.JSONDecoder:
    """A parser that keeps numbers as written, and the first value of a repeated key."""

    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result: dict[str, Any] = {}
        for key, value in pairs:
            if key in result:
                on_repeat(key)
            else:
                result[key] = value
        return result

    return json.JSONDecoder(
        object_pairs_hook=mapping, parse_int=str, parse_float=str, parse_constant=str
    )


def explain(error: json.JSONDecodeError) -> str:
    cause = error.msg.removesuffix(" at").removesuffix(" starting")
    return f"not valid JSON: {cause[0].lower()}{cause[1:]} at column {error.colno}. {_ADVICE}"


def read_json(text: str, document: Document) -> None:
    repeats: list[str] = []
    try:
        document.data = decoder(repeats.append).decode(text)
    except json.JSONDecodeError as error:
        raise document.give_up(explain(error), error.lineno) from None
    except RecursionError:
        raise document.give_up(TOO_DEEP) from None

    @cache
    def lines() -> dict[Keys, int]:
        return {keys: line for keys, line, _ in reversed(list(_places(text)))}

    def line_of(keys: Keys) -> int:
        prefixes = (keys[:length] for length in range(len(keys), -1, -1))
        return next(lines()[prefix] for prefix in prefixes if prefix in lines())

    document.line_of = line_of
    if repeats:
        for keys, line, first_line in _places(text):
            if first_line:
                document.report((), repeated(str(keys[-1]), first_line), line)


def read_json_lines(text: str, document: Document) -> None:
    """One scenario a line."""
    numbers: list[int] = []
    decode = decoder(lambda key: document.report((), repeated(key), numbers[-1])).decode
    document.data = []
    for number, line in enumerate(text.split("\n"), 1):  # JSON may hold the other line breaks
        if line.strip():
            numbers.append(number)
            try:
                document.data.append(decode(line))
            except json.JSONDecodeError as error:
                advice = "In JSON Lines, each line is one whole scenario."
                raise document.give_up(f"{explain(error)} {advice}", number) from None
            except RecursionError:
                raise document.give_up(TOO_DEEP, number) from None
    document.line_of = lambda keys: numbers[keys[0]] if keys and isinstance(keys[0], int) else 1


def _places(text: str) -> Iterator[tuple[Keys, int, int | None]]:
    """Each value of valid JSON: its keys, its line, and the line of an equal key before it."""
    stack: list[tuple[Keys, dict[str | int, int]]] = []
    keys: Keys = ()
    line, position, after_key = 1, 0, False
    for token in _TOKEN.finditer(text):
        line += text.count("\n", position, token.start())
        position = token.start()
        if token[0] in ("]", "}"):
            stack.pop()
            continue
        if not stack:
            yield (), line, None
        elif not after_key and len(stack) <= MAX_DEPTH:
            parent, seen = stack[-1]
            key = json.loads(token[0][:-1].rstrip()) if token["is_key"] else len(seen)
            keys = (*parent, key)
            yield keys, line, seen.get(key)
            seen.setdefault(key, line)
        after_key = token["is_key"] is not None
        if token[0] in ("[", "{"):
            stack.append((keys, {}))
