"""What the tape must know of an answer: whether it is whole, its tokens, and any key in it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..text.masking import masked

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


class Unfit(Exception):
    """An answer that must not be recorded. The message ends the sentence "The answer ..."."""


class ModelResponse(NamedTuple):
    status: int
    content_type: str
    body: bytes
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def gist(self) -> bytes:
        """The body without the stamps that make all answers differ, which no agent sends back."""
        return _INCIDENTAL.sub(b"", self.body)

    @property
    def pieces(self) -> list[str]:
        """The body, cut after each event or line, so that a diff of the file is short."""
        text = self.body.decode()
        return _EVENT.findall(text) if is_stream(self.content_type) else text.splitlines(True)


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
    status: int, kind: str, body: bytes, keys: Sequence[str], *, ended_cleanly: bool = False
) -> ModelResponse:
    """The answer without any key. Raises `Unfit` if it was cut short, or is a passing error."""
    is_refusal = 400 <= status < 500 and status not in _ABOUT_THE_CALLER
    if not (200 <= status < 300 or is_refusal):
        raise Unfit(f"had the status {status}")
    try:
        text = masked(body.decode(), keys)
        if is_refusal and _ABOUT_THE_KEY.search(text):
            raise Unfit(f"had the status {status}, and spoke of the key or its limits")
        if is_stream(kind) and not is_refusal:
            text, documents = _checked_stream(text, keys, ended_cleanly)
        else:
            documents = json.loads(text)  # Gemini may send a list
    except (ValueError, RecursionError):
        raise Unfit("was not JSON, or a stream of it") from None
    documents = documents if isinstance(documents, list) else [documents]
    objects = [each for each in documents if isinstance(each, dict)]
    # An event of a stream wraps the message or the response that it is about.
    objects += [
        o[k] for o in objects for k in ("message", "response") if isinstance(o.get(k), dict)
    ]
    if not is_refusal and any(each.get("error") or each.get("type") == "error" for each in objects):
        raise Unfit("held an error")
    usages = [
        o[k] for o in objects for k in ("usage", "usageMetadata") if isinstance(o.get(k), dict)
    ]
    return ModelResponse(
        status,
        masked(kind, keys),
        text.encode(),
        _most(usages, "prompt_tokens", "input_tokens", "promptTokenCount"),
        _most(usages, "completion_tokens", "output_tokens", "candidatesTokenCount"),
    )


def _most(usages: list[dict[str, Any]], *names: str) -> int:
    """A stream gives running totals."""
    counts = (usage.get(name) for usage in usages for name in names)
    return max((count for count in counts if type(count) is int), default=0)


def _checked_stream(text: str, keys: Sequence[str], ended_cleanly: bool) -> tuple[str, Any]:
    data = [each.strip() for each in _DATA.findall(text)]
    documents = [json.loads(each) for each in data if each not in ("", _DONE)]
    kinds = [each["type"] for each in documents if isinstance(each, dict) and "type" in each]
    if kinds:  # Anthropic's messages and OpenAI's responses always name their last event
        is_whole = any(kind in _LAST_EVENTS for kind in kinds)
    else:
        is_whole = bool(documents) and (ended_cleanly or _FINISHED.search(text) is not None)
    if not (is_whole or _DONE in data):
        raise Unfit("was a stream that broke off")
    if _hide_split_keys(documents, keys):
        rewritten = (f"data: {json.dumps(each)}" for each in documents)
        text = _DATA.sub(lambda m: m[0] if m[1].strip() in ("", _DONE) else next(rewritten), text)
    return text, documents


def _hide_split_keys(documents: list[Any], keys: Sequence[str]) -> bool:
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


def _texts(value: Any, place: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], Any]]:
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
