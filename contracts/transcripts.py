"""Reading conversations that happened: OpenAI-style `messages`, or a simmock report."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from simmock.mockserver.datasets import read_json
from simmock.mockserver.datasets.document import TOO_DEEP, Document, GiveUp, refusal
from simmock.mockserver.datasets.files import read_text
from simmock.mockserver.decoding import without_halves
from simmock.mockserver.report import ConversationReport, Report
from simmock.mockserver.turns import AgentReply, ToolCall, ToolResult, Turn
from simmock.mockserver.verdicts.tools import Call, calls_in

_WANTED = "Give OpenAI-style `messages` as JSON or JSON Lines, or a report from `run --json`."
_ROLES = ("user", "assistant", "tool", "function", "system", "developer")


@dataclass
class Transcript:
    place: str
    """Where it was found, for messages."""
    name: str
    goal: str | None = None
    lines: list[str] = field(default_factory=list)
    """What the user said. Messages that came in a row are one line."""
    answered: int = 0
    """How many of the lines the agent answered: all, or all but the last."""
    calls: list[Call] = field(default_factory=list)


class _Function(BaseModel):
    name: str
    arguments: str | dict[str, Any] | None = None


class _ToolCall(BaseModel):
    id: str | None = None
    function: _Function


class _Part(BaseModel):
    model_config = ConfigDict(extra="allow")

    type: str = "text"
    text: str = ""


class _ChatMessage(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    role: str
    content: str | list[_Part] | dict[str, Any] | None = None
    tool_calls: list[_ToolCall] | None = None
    function_call: _Function | None = None
    tool_call_id: str | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content if part.text)
        return _as_text(self.content)

    @property
    def result(self) -> str:
        """A tool may return a list of its own, which has no text parts."""
        if self.text or not isinstance(self.content, list):
            return self.text
        items = [part.model_dump(exclude_unset=True) for part in self.content]
        return json.dumps(items, ensure_ascii=False)


_MESSAGES = TypeAdapter(list[_ChatMessage])


def read_transcripts(path: Path) -> list[Transcript]:
    document = Document(str(path))
    try:
        return list(_transcripts(path, document))
    except GiveUp:
        raise refusal(document.messages()) from None


def _transcripts(path: Path, document: Document) -> Iterator[Transcript]:
    text = without_halves(read_text(path, document).removeprefix("\ufeff"))
    entries = list(_entries(text, document))
    if not entries:
        raise document.give_up(f"holds no conversation. {_WANTED}")
    if _has(entries[0][1], "role"):
        entries = [(None, [message for _, message in entries])]
    for number, (line, entry) in enumerate(entries, 1):
        try:
            if _has(entry, "conversations"):
                yield from (_reported(path, each) for each in Report(**entry).conversations)
                continue
            messages = entry.get("messages") if isinstance(entry, dict) else entry
            if not isinstance(messages, list):
                raise ValueError(f"has no `messages`. {_WANTED}")
            name = path.stem if len(entries) == 1 else f"{path.stem}-{number}"
            transcript = Transcript(f"{path}:{line}" if line else f"{path}", name)
            yield _with_messages(transcript, _MESSAGES.validate_python(messages))
        except ValueError as error:
            which = f"conversation {number}: " if len(entries) > 1 and not line else ""
            raise document.give_up(which + _explain(error), line) from None


def _entries(text: str, document: Document) -> Iterator[tuple[int | None, Any]]:
    """The items of a JSON list, or the values that follow one another, each with its line."""
    decoder, text, position, line = json.JSONDecoder(), text.rstrip(), 0, 1
    try:
        while position < len(text):
            start = json.decoder.WHITESPACE.match(text, position).end()  # type: ignore[attr-defined]
            line += text.count("\n", position, start)
            value, end = decoder.raw_decode(text, start)
            if isinstance(value, list) and (position, end) == (0, len(text)):
                yield from ((None, item) for item in value)
            else:
                yield line, value
            line, position = line + text.count("\n", start, end), end
    except json.JSONDecodeError as error:
        raise document.give_up(read_json.explain(error), error.lineno) from None
    except RecursionError:
        raise document.give_up(TOO_DEEP, line) from None
    except ValueError as error:  # a number too long to convert
        raise document.give_up(str(error).partition(";")[0], line) from None


def _with_messages(transcript: Transcript, messages: list[_ChatMessage]) -> Transcript:
    replies: list[AgentReply] = []
    for number, message in enumerate(messages, 1):
        role = message.role.lower()
        parts = message.content if isinstance(message.content, list) else []
        if role not in _ROLES or any(part.type.startswith("tool_") for part in parts):
            what = f"the role {role!r}" if role not in _ROLES else "tool use among its `content`"
            raise ValueError(f"message {number} has {what}, which is not OpenAI's style.")
        if role == "user" and message.text.strip():
            if len(transcript.lines) > transcript.answered:
                transcript.lines[-1] += f"\n{message.text}"
            else:
                transcript.lines.append(message.text)
        elif role == "assistant":
            transcript.answered = len(transcript.lines)
            older = [_ToolCall(function=message.function_call)] if message.function_call else []
            calls = (
                ToolCall(call.id or "", call.function.name, _as_text(call.function.arguments))
                for call in message.tool_calls or older
            )
            replies.append(AgentReply(message.text, tuple(calls)))
        elif role in ("tool", "function"):
            replies.append(AgentReply("", (), (ToolResult(message.tool_call_id, message.result),)))
    transcript.calls = calls_in([Turn("", reply) for reply in replies])
    return transcript


def _reported(path: Path, conversation: ConversationReport) -> Transcript:
    messages = conversation.transcript
    return Transcript(
        f"{path}: {conversation.title}",
        conversation.scenario,
        conversation.goal,
        [message.text for message in messages if message.role == "user"],
        conversation.turns,
        [
            Call(number // 2 + 1, use.name, use.arguments or "", use.result)
            for number, message in enumerate(messages)
            for use in message.tool_calls or ()
            if use.name
        ],
    )


def _has(entry: Any, key: str) -> bool:
    return isinstance(entry, dict) and key in entry


def _as_text(value: str | dict[str, Any] | None) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else value or ""


def _explain(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    steps = [str(step + 1) if isinstance(step, int) else step for step in first["loc"]]
    place = ".".join(steps) if error.title == "Report" else f"messages.{'.'.join(steps[:4])}"
    return f"{place}: {first['msg'].partition(' or instance of')[0]}. {_WANTED}"
