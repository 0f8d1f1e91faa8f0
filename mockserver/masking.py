"""Hiding keys in whatever is shown or stored. What is judged is never masked."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, TypeVar

from pydantic import BaseModel

T = TypeVar("T")

MASK = "***"
SHORTEST_KEY = 8
"""A shorter one, such as `test`, is no secret, and masking it would mangle ordinary words."""

_SHORTEST_PIECE = 4
_SECRET_PARAMETER = re.compile(
    r"(?i)([?&;](?=[^=&;?]{0,40}?(?:key|secret|token|passw|auth|signature))[^=&;?]{1,60}=)[^&]+"
)


def masked(text: str, keys: Iterable[str]) -> str:
    """The text without the keys, be they plain, JSON-escaped, percent-encoded or cut short by …"""
    for key in sorted(keys, key=len, reverse=True):  # one key may hold another
        if len(key) >= SHORTEST_KEY:
            text = text.replace(key, MASK)
            if "\\" in text or "%" in text or not (key.isascii() and " " not in key):
                text = _any_spelling(key).sub(MASK, text)
            if "…" in text:
                text = "…".join(_without_cut_ends(text.split("…"), key))
    return text


def masked_url(url: str, keys: Iterable[str]) -> str:
    """A key in a query may be in no header, so a parameter's name gives it away too."""
    return _SECRET_PARAMETER.sub(rf"\1{MASK}", masked(url, keys))


def masked_value(value: T, keys: tuple[str, ...]) -> T:
    """A copy of parsed JSON, or of a model, with every text in it masked."""
    copy: Any = value
    if isinstance(value, str):
        copy = masked(value, keys)
    elif isinstance(value, list):
        copy = [masked_value(item, keys) for item in value]
    elif isinstance(value, dict):
        copy = {masked_value(name, keys): masked_value(item, keys) for name, item in value.items()}
    elif isinstance(value, BaseModel):
        copy = value.model_copy(update={name: masked_value(item, keys) for name, item in value})
    return copy  # type: ignore[no-any-return]


@lru_cache(maxsize=64)
def _any_spelling(key: str) -> re.Pattern[str]:
    return re.compile("".join(map(_spellings, key)))


def _spellings(character: str) -> str:
    encoded = "".join(f"%(?:25)?{byte:02x}" for byte in character.encode(errors="replace"))
    ways = [re.escape(character), f"(?i:{encoded})", rf"\\{{1,4}}u(?i:{ord(character):04x})"]
    if character in "\"'/\\":
        ways.insert(0, rf"\\{{1,3}}{re.escape(character)}")
    ways += {" ": [r"\+"], "\t": [r"\\t"], "\n": [r"\\n"], "\r": [r"\\r"]}.get(character, [])
    # Atomic, so that a run of backslashes cannot be tried in exponentially many ways.
    return f"(?>{'|'.join(ways)})"


def _without_cut_ends(pieces: list[str], key: str) -> list[str]:
    """A quote may have been shortened in the middle of the key."""
    head, tail = key[:_SHORTEST_PIECE], key[-_SHORTEST_PIECE:]
    for number in range(len(pieces) - 1):
        before, after = pieces[number], pieces[number + 1]
        start = before.find(head, max(0, len(before) - len(key)))
        while start >= 0 and not key.startswith(before[start:]):
            start = before.find(head, start + 1)
        if start >= 0:
            pieces[number] = before[:start] + MASK
        end = after.rfind(tail, 0, len(key)) + len(tail)
        if end >= len(tail) and key.endswith(after[:end]):
            pieces[number + 1] = MASK + after[end:]
    return pieces
