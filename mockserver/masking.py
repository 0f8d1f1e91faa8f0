"""Hiding keys in whatever is shown or stored. What is judged is never masked."""

import json
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, TypeVar
from urllib.parse import quote

import re2
from pydantic import BaseModel

T = TypeVar("T")

MASK = "***"
SHORTEST_KEY = 8
"""A shorter one, such as `test`, is no secret, and masking it would mangle ordinary words."""

_MODEL_KEY_VARIABLES = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
_SHORTEST_PIECE = 4
_ESCAPED = {" ": r"\+", "\t": r"\\+t", "\n": r"\\+n", "\r": r"\\+r"} | {
    mark: rf"\\+\{mark}" for mark in "\"'/\\"
}
_SECRET_PARAMETER = re.compile(
    r"(?i)([?&;](?=[^=&;?]{0,40}?(?:key|secret|token|passw|auth|signature)|(?:code|sig)=)[^=&;?]{1,60}=)[^&]+"
)


def model_keys(environ: Mapping[str, str]) -> tuple[str, ...]:
    """An agent that fails often says its error, and the error may quote one of these."""
    return tuple(filter(None, (environ.get(name, "").strip() for name in _MODEL_KEY_VARIABLES)))


def masked(text: str, keys: Iterable[str]) -> str:
    """The text without the keys, be they plain, JSON-escaped, percent-encoded or cut short by …"""
    for key in sorted(keys, key=len, reverse=True):  # one key may hold another
        if len(key) >= SHORTEST_KEY:
            text = text.replace(key, MASK)
            if "\\" in text or "%" in text or not (key.isascii() and " " not in key):
                data = _any_spelling(key).sub(MASK.encode(), text.encode(errors="backslashreplace"))
                text = data.decode()
            if "…" in text:
                for spelling in dict.fromkeys((key, quote(key, safe=""), json.dumps(key)[1:-1])):
                    text = "…".join(_without_cut_ends(text.split("…"), spelling))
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
    elif isinstance(value, BaseModel) and masked(whole := value.model_dump_json(), keys) != whole:
        copy = value.model_copy(update={name: masked_value(item, keys) for name, item in value})
    return copy  # type: ignore[no-any-return]


@lru_cache(maxsize=64)
def _any_spelling(key: str) -> Any:
    """In RE2, since the client chooses the key, and a run of backslashes has many readings."""
    return re2.compile("".join(map(_spellings, key)).encode())


def _spellings(character: str) -> str:
    encoded = "".join(f"%(?:25)?{byte:02x}" for byte in character.encode(errors="replace"))
    ways = [
        rf"(?i:{encoded}|%{ord(character):02x}|\\+u{ord(character):04x})",
        rf"\x{{{ord(character):x}}}",
    ]
    if escaped := _ESCAPED.get(character):
        ways.insert(0, escaped)
    return f"(?:{'|'.join(ways)})"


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
