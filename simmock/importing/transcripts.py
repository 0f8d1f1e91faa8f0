"""Reading conversations that happened: a chat's messages, or a simmock report."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from simmock.importing.messages import MessageReader, Unreadable
from simmock.mockserver.datasets.document import BadText, Document
from simmock.mockserver.datasets.loading import read_text
from simmock.mockserver.datasets.read_json import not_json
from simmock.mockserver.judge.tools import Call, calls_in
from simmock.mockserver.reports.model import ConversationReport, Report, ToolUse
from simmock.mockserver.reports.stored import first_problem
from simmock.mockserver.text.decoding import without_halves
from simmock.mockserver.turns import AgentReply, ToolCall, ToolResult, Turn

_WANTED = "Give a chat's `messages` as JSON or JSON Lines, or a report from `run --json`."
_MESSAGE_KEYS = {"from", "parts", "type"}
_NOT_BLANK = re.compile(r"\S")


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
    left_out: Counter[str] = field(default_factory=Counter)
    """What it had that no scenario can hold, by name."""


def read_transcripts(path: Path) -> list[Transcript]:
    with Document(str(path)).checked():
        return list(_transcripts(path))


def _transcripts(path: Path) -> Iterator[Transcript]:
    entries = list(_values(without_halves(read_text(path))))
    match entries:
        case [(_, list(items))]:
            entries = [(None, item) for item in items]
    if not entries:
        raise BadText(f"holds no conversation. {_WANTED}")
    if _is_message(entries[0][1]):
        entries = [(None, [message for _, message in entries])]
    for number, (line, entry) in enumerate(entries, 1):
        try:
            if isinstance(entry, dict) and {"conversations", "findings"} <= entry.keys():
                yield from (_reported(path, each) for each in Report(**entry).conversations)
            else:
                name = path.stem if len(entries) == 1 else f"{path.stem}-{number}"
                yield _chat(f"{path}:{line}" if line else str(path), name, entry)
        except ValueError as error:
            which = f"conversation {number}: " if len(entries) > 1 and not line else ""
            cause = first_problem(error) if isinstance(error, ValidationError) else error
            raise BadText(f"{which}{cause}", line) from None


def _is_message(entry: object) -> bool:
    if not isinstance(entry, dict):
        return False
    return "role" in entry or (_messages(entry) is None and bool(entry.keys() & _MESSAGE_KEYS))


def _messages(entry: object) -> list[object] | None:
    if not isinstance(entry, dict):
        return entry if isinstance(entry, list) else None
    for key in ("messages", "contents", "conversations"):
        if isinstance(entry.get(key), list):
            return list(entry[key])
    match entry.get("input"), entry.get("output") or []:  # of OpenAI's Responses
        case list(asked), list(answered):
            return [*asked, *answered]
        case str(asked), list(answered) if "type" not in entry:
            return [{"role": "user", "content": asked}, *answered]
    return None


def _values(text: str) -> Iterator[tuple[int | None, object]]:
    """The JSON values that follow one another, each with its line."""
    decoder, line, start, end = json.JSONDecoder(), 1, 0, 0
    while found := _NOT_BLANK.search(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise not_json(error, line) from None
        yield line, value


def _chat(place: str, name: str, entry: object) -> Transcript:
    if (messages := _messages(entry)) is None:
        raise ValueError(f"has no `messages`. {_WANTED}")
    transcript, reader, turns = Transcript(place, name), MessageReader(), []
    for number, message in enumerate(messages, 1):
        try:
            role, content = reader.read(message)
        except Unreadable as found:
            raise ValueError(f"message {number} has {found}.") from None
        turns.append(Turn("", content))
        if role == "user" and content.text.strip():
            if len(transcript.lines) > transcript.answered:
                transcript.lines[-1] += f"\n{content.text}"
            else:
                transcript.lines.append(content.text)
        elif role == "agent":
            transcript.answered = len(transcript.lines)
    turns.append(Turn("", AgentReply("", tool_results=reader.failures())))
    transcript.calls = calls_in(turns)
    results = sum(len(turn.agent.tool_results) for turn in turns)
    matched = sum(call.result is not None for call in transcript.calls)
    of_tools = {
        "unfinished tool call": len(reader.failures()),
        "unmatched tool result": results - matched,
    }
    transcript.left_out = reader.left_out + Counter(of_tools)
    return transcript


def _reported(path: Path, conversation: ConversationReport) -> Transcript:
    messages = conversation.transcript
    return Transcript(
        f"{path}: {conversation.title}",
        conversation.scenario,
        conversation.goal,
        [message.text for message in messages if message.role == "user"],
        conversation.turns,
        calls_in([_turn(each.tool_calls or []) for each in messages if each.role != "user"]),
    )


def _turn(uses: list[ToolUse]) -> Turn:
    """A report shows a result apart if it has no call's id, but the judge gave it to a call."""
    calls = (ToolCall(use.id or "", use.name, use.arguments or "") for use in uses if use.name)
    results = (ToolResult(use.id, use.result) for use in uses if use.result is not None)
    return Turn("", AgentReply("", tuple(calls), tuple(results)))
