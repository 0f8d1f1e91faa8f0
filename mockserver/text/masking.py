"""What counts as a secret, and hiding it in whatever is shown or stored.

The tape, the proxy, findings and the journal all ask here. What is judged is never masked.
"""

import json
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, TypeVar
from urllib.parse import parse_qsl, quote

import re2
from pydantic import BaseModel

T = TypeVar("T")

MASK = "***"
SHORTEST_KEY = 8
"""A shorter one, such as `test`, is no secret, and masking it would mangle ordinary words."""

KEY_VARIABLES = (
    *("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
    *("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN", "AZURE_API_KEY", "AZURE_AI_API_KEY"),
    *("GOOGLE_API_KEY", "GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"),
    *("AI_GATEWAY_API_KEY", "AWS_BEARER_TOKEN_BEDROCK", "CEREBRAS_API_KEY", "CO_API_KEY"),
    *("COHERE_API_KEY", "DEEPSEEK_API_KEY", "FIREWORKS_API_KEY", "GROQ_API_KEY"),
    *("MISTRAL_API_KEY", "OPENROUTER_API_KEY", "PERPLEXITY_API_KEY", "TOGETHER_API_KEY"),
    "XAI_API_KEY",
)
"""Those that hold a model provider's key."""

_SECRET_VARIABLE = re.compile(
    r"[^=]*(?:API_KEY|_SECRET_KEY)=|[^=]*(?:ACCESS_KEY|SECRET_KEY|SECRET|TOKEN)=\S{20}"
)
"""Under a looser name, a short value is more likely test data."""
_SECRET_FIELD = r"api.?key|secret|passw|authorization|(?:access|auth).?token|connection.?string"
_SECRET_HEADER = rf"{_SECRET_FIELD}|key|token|auth|signature|cookie|^(?:code|sig)$"
"""Or a query's parameter. In a body, a plain `key` or `token` is seldom a credential."""
_HOLDS_HEADERS = ("headers", "authentication")
_CONVERSATION = ("messages", "input", "contents")
"""What was said there is the test's own data, even if a tool's argument is called `password`."""
_PARAMETER = re.compile(r"(?<=[?&;])([^=&;?]{1,60})=([^&]+)")
_TEXT_FIELD = re.compile(r'"([\w-]{1,60})"\s*:\s*"((?:[^"\\]|\\.)*)')
_SHORTEST_PIECE = 4
_ESCAPED = {" ": r"\+", "\t": r"\\+t", "\n": r"\\+n", "\r": r"\\+r"} | {
    mark: rf"\\+\{mark}" for mark in "\"'/\\"
}


def secrets_in_environment(environ: Mapping[str, str]) -> tuple[str, ...]:
    """An agent that fails often says its error, and the error may quote one of these."""
    return tuple(
        key
        for name, value in environ.items()
        if (key := value.strip())
        if name in KEY_VARIABLES or _SECRET_VARIABLE.match(f"{name}={key}")
    )


@lru_cache(maxsize=1024)
def _is_secret(name: str, pattern: str = _SECRET_HEADER) -> bool:
    return re.search(pattern, name, re.IGNORECASE) is not None


def secrets_in_headers(headers: Mapping[str, str]) -> list[str]:
    return [_bare(value) for name, value in headers.items() if _is_secret(name)]


def secrets_in_query(query: str) -> list[str]:
    return [value for name, value in parse_qsl(query) if _is_secret(name)] if query else []


def secrets_in_body(body: bytes) -> list[str]:
    """Of JSON, even if it is broken or cut short."""
    text, found = body.decode(errors="replace"), list[str]()
    try:
        without_secrets(json.loads(text), found)
    except (ValueError, RecursionError):
        pairs = _TEXT_FIELD.findall(text)
        return [_bare(value) for name, value in pairs if _is_secret(name, _SECRET_FIELD)]
    return found


def without_secrets(value: object, found: list[str], name: str = "", within: str = "") -> object:
    """A copy of a parsed body with its credentials masked. Their values are added to `found`."""
    if isinstance(value, dict) and name not in _CONVERSATION:
        return {key: without_secrets(item, found, key, name) for key, item in value.items()}
    if isinstance(value, list) and name not in _CONVERSATION:
        return [without_secrets(item, found, "", name) for item in value]
    if not (value and isinstance(value, str)):
        return value
    if _is_secret(name, _SECRET_HEADER if within.endswith(_HOLDS_HEADERS) else _SECRET_FIELD):
        found.append(_bare(value))
        return MASK
    if name.endswith("url"):
        found += secrets_in_query(value.partition("?")[2])
        return masked_url(value, ())
    return value


def _bare(credential: str) -> str:
    """Of `Bearer KEY`, only the key."""
    return re.sub(r"(?i)^(?:bearer|basic|token) +", "", credential)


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
    return _PARAMETER.sub(
        lambda pair: f"{pair[1]}={MASK}" if _is_secret(pair[1]) else pair[0], masked(url, keys)
    )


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
