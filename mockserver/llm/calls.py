"""A model call and its answer, in the form that a tape holds: whole, and without any key."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from typing import Any, Self

from ..text.masking import masked, masked_url, masked_value, without_secrets

IGNORED = "<ignored>"

_EVENT = re.compile(r".*?(?:\r\n\r\n|\n\n|\r\r)|.+", re.DOTALL)
_DATA = re.compile(r"^data: ?([^\r\n]*)", re.MULTILINE)
_DONE = "[DONE]"
_LAST_EVENTS = ("message_stop", "response.completed", "response.incomplete")
_FINISHED = re.compile(r'"finish_?[rR]eason": ?"\w')
_MAY_END = re.compile("|".join(map(re.escape, (_DONE, *_LAST_EVENTS))).encode())
_INCIDENTAL = re.compile(
    rb'"(?:created|system_fingerprint|obfuscation|responseId)": ?[^,}]*'
    rb'|"id": ?"(?:chatcmpl|gen|msg)[-_][^"]*"'
)
_ABOUT_THE_CALLER = (401, 402, 403, 407, 408, 409, 425, 429)
"""These tell of a key, an account or a moment. Any other 4xx is the answer to its request."""
_ABOUT_THE_KEY = re.compile(r"(?i)api.?key|credit balance|billing|quota|rate.?limit")
"""Gemini refuses a key with a 400, and so does Anthropic an account with no credit."""

parse_body = json.JSONDecoder(
    parse_float=lambda text: int(number) if (number := float(text)).is_integer() else number
).decode
"""Python writes 1.0 where JavaScript writes 1, and they are one number."""
canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False).encode


@dataclass(frozen=True)
class ModelRequest:
    api: str
    method: str
    path: str
    """With its query, in sorted order."""
    body: Any

    def cleaned(self, keys: Sequence[str], ignored: Sequence[re.Pattern[str]]) -> Self:
        """Without keys, and without the text that varies between runs."""
        path = masked_url(self.path, keys) if "?" in self.path else masked(self.path, keys)
        found: list[str] = []
        body = without_secrets(self.body, found)
        body, keys = (body, (*keys, *found)) if found else (self.body, keys)
        # Most calls hold no key, plain or escaped, and one search of the whole text shows that.
        if any(map(self.quotes, (*keys, "%", "\\"))):
            body = masked_value(body, tuple(keys))
        if ignored:
            body = _blanked(body, ignored)
        if body is self.body and path == self.path:
            return self
        route, mark, query = path.partition("?")
        return replace(self, path=route + mark + _blanked(query, ignored), body=body)

    @property
    def provider(self) -> str:
        """The Azure client of JavaScript's `openai` package prefers OPENAI_BASE_URL to its own."""
        return "azure" if self.api == "openai" and "api-version=" in self.path else self.api

    def quotes(self, words: str) -> bool:
        return canonical(words)[1:-1] in self.text

    @cached_property
    def text(self) -> str:
        return f"{self.api} {self.method} {self.path} {canonical(self.body)}"

    @cached_property
    def digest(self) -> str:
        """Stored tapes are named by it, so it must never change."""
        return sha256(self.text.encode()).hexdigest()[:20]

    @cached_property
    def lines(self) -> list[str]:
        return [f"{self.method} {self.path}", *_lines(self.body, "")]


def _blanked(value: object, ignored: Sequence[re.Pattern[str]]) -> Any:
    if isinstance(value, dict):
        return {name: _blanked(item, ignored) for name, item in value.items()}
    if isinstance(value, list):
        return [_blanked(item, ignored) for item in value]
    if isinstance(value, str):
        for pattern in ignored:
            value = pattern.sub(lambda match: IGNORED if match[0] else "", value)
    return value


def _lines(value: object, place: str) -> Iterator[str]:
    """A line for each value and for each line of a text: `messages[0].content: "Hello"`."""
    if value and isinstance(value, dict):
        for name in sorted(value):
            yield from _lines(value[name], f"{place}.{name}" if place else name)
    elif value and isinstance(value, list):
        for number, item in enumerate(value):
            yield from _lines(item, f"{place}[{number}]")
    else:
        for part in value.split("\n") if isinstance(value, str) else [value]:
            yield f"{place}: {json.dumps(part, ensure_ascii=False)}"


@dataclass
class ModelResponse:
    status: int
    content_type: str
    body: list[str] | str
    """Cut after each event or line, so that a diff of the file is short."""
    input_tokens: int
    output_tokens: int

    def __post_init__(self) -> None:
        self.content = "".join(self.body).encode()

    @cached_property
    def gist(self) -> bytes:
        """The body without the stamps that make all answers differ, which no agent sends back."""
        return _INCIDENTAL.sub(b"", self.content)


class Unfit(Exception):
    """An answer that must not be recorded. The message ends the sentence "The answer ..."."""


def is_stream(content_type: str) -> bool:
    return content_type.lower().startswith("text/event-stream")


def may_end_stream(received: bytes | bytearray, latest: int) -> bool:
    """A quick test of whether the `latest` bytes can have completed a stream's last event."""
    blank_line = b"\r\n\r\n" if received.endswith(b"\r\n") else b"\n\n"
    if not received.endswith(blank_line):
        return False
    event_start = received.rfind(blank_line, 0, len(received) - latest)
    return _MAY_END.search(received, max(event_start, 0)) is not None


def fit_to_record(
    status: int, kind: str, body: bytes, keys: Sequence[str], *, ended: bool = False
) -> ModelResponse:
    """The answer without any key. Raises `Unfit` if it was cut short, or is a passing error.

    `ended` is whether its server marked the end of the body.
    """
    is_refusal = 400 <= status < 500 and status not in _ABOUT_THE_CALLER
    if not (200 <= status < 300 or is_refusal):
        raise Unfit(f"had the status {status}")
    try:
        text = masked(body.decode(), keys)
        if is_refusal and _ABOUT_THE_KEY.search(text):
            raise Unfit(f"had the status {status}, and spoke of the key or its limits")
        if is_stream(kind) and not is_refusal:
            text, documents = _checked_stream(text, keys, ended)
        else:
            documents = json.loads(text)  # Gemini may send a list
    except (ValueError, RecursionError):
        raise Unfit("was not JSON, or a stream of it") from None
    objects = _objects(documents if isinstance(documents, list) else [documents])
    # An event of a stream wraps the message or the response that it is about.
    objects += _objects(each.get(name) for each in objects for name in ("message", "response"))
    if not is_refusal and any(each.get("error") or each.get("type") == "error" for each in objects):
        raise Unfit("held an error")
    usages = _objects(each.get(name) for each in objects for name in ("usage", "usageMetadata"))
    return ModelResponse(
        status,
        masked(kind, keys),
        _EVENT.findall(text) if is_stream(kind) else text.splitlines(keepends=True),
        _most(usages, "prompt_tokens", "input_tokens", "promptTokenCount"),
        _most(usages, "completion_tokens", "output_tokens", "candidatesTokenCount"),
    )


def _objects(values: Iterable[object]) -> list[dict[str, object]]:
    return [each for each in values if isinstance(each, dict)]


def _most(usages: list[dict[str, object]], *names: str) -> int:
    """A stream gives running totals."""
    counts = (usage.get(name) for usage in usages for name in names)
    return max((count for count in counts if type(count) is int), default=0)


def _checked_stream(text: str, keys: Sequence[str], ended: bool) -> tuple[str, object]:
    data = [each.strip() for each in _DATA.findall(text)]
    documents = [json.loads(each) for each in data if each not in ("", _DONE)]
    kinds = [each["type"] for each in _objects(documents) if "type" in each]
    if kinds:  # Anthropic's messages and OpenAI's responses always name their last event
        is_whole = any(kind in _LAST_EVENTS for kind in kinds)
    else:
        is_whole = bool(documents) and (ended or _FINISHED.search(text) is not None)
    if not (is_whole or _DONE in data):
        raise Unfit("was a stream that broke off")
    if _hide_split_keys(documents, keys):
        rewritten = (f"data: {json.dumps(each)}" for each in documents)
        text = _DATA.sub(lambda m: m[0] if m[1].strip() in ("", _DONE) else next(rewritten), text)
    return text, documents


def _hide_split_keys(documents: list[object], keys: Sequence[str]) -> bool:
    """A model that repeats a key streams it a few characters at a time. True if one did."""
    fields: dict[tuple[Any, ...], list[tuple[Any, Any]]] = defaultdict(list)
    for document in documents:
        for place, holder in _texts(document, ()):
            fields[place].append((holder, place[-1]))
    found = False
    for pieces in fields.values():
        whole = "".join(holder[name] for holder, name in pieces)
        if (hidden := masked(whole, keys)) != whole:
            found = True
            for number, (holder, name) in enumerate(pieces):
                holder[name] = "" if number else hidden
    return found


def _texts(value: object, place: tuple[object, ...]) -> Iterator[tuple[tuple[object, ...], object]]:
    """The place of each text, and what holds it. An `index` tells blocks and tool calls apart."""
    if isinstance(value, dict):
        place += (str(value.get("index", value.get("output_index"))),)
    elif not isinstance(value, list):
        return
    for name, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(item, str):
            yield (*place, name), value
        else:
            yield from _texts(item, (*place, name))
