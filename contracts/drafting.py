"""From a transcript to a scenario that its author can edit."""

import json
import re
from collections.abc import Iterator
from typing import Any

from simmock.contracts.transcripts import Transcript
from simmock.mockserver.datasets import escape
from simmock.mockserver.datasets.limits import MAX_FIELD_NAME, MAX_LONG_TURNS, MAX_TURNS
from simmock.mockserver.verdicts.tool_results import look
from simmock.mockserver.verdicts.tools import Call

_WORDS_OF_A_GOAL = 4
"""A shorter opening is a greeting."""
_SHORTEST_VALUE = 3
_TOLD = re.compile(r"(?i)\bmy ((?:\w{1,20} ){1,3}?)is:? (#?[\w@.+-]{0,60}[\d@][\w@.+-]{0,60}\w)")
"""As in "my order number is A-17"."""


class NotImportable(Exception):
    """The transcript cannot become a scenario. The message says why."""


def draft_scenario(transcript: Transcript, *, scripted: bool) -> dict[str, Any]:
    said = [line for line in transcript.lines if line.strip()]
    if not said:
        raise NotImportable("the user says nothing in it.")
    if scripted and transcript.answered > MAX_LONG_TURNS:
        raise NotImportable(
            f"it has {transcript.answered} turns, and a script may have {MAX_LONG_TURNS}. "
            "Use --unscripted."
        )
    calls = [
        (call.name, _arguments(call)) for call in transcript.calls if look(call.result) == "ok"
    ]
    user_data = _user_data("\n".join(said), [arguments for _, arguments in calls])
    goal = next((line for line in said if len(line.split()) >= _WORDS_OF_A_GOAL), said[0])
    scenario: dict[str, Any] = {
        "name": transcript.name,
        "goal": transcript.goal or goal.strip(),
        "max_turns": min(max(transcript.answered, 1 if scripted else MAX_TURNS), MAX_LONG_TURNS),
        "user_data": user_data,
        "success": {"tools_called": [{"name": name, "arguments": each} for name, each in calls]},
    }
    if scripted:
        scenario["script"] = list(_script(transcript, user_data, judged=bool(calls)))
    return scenario


def _script(transcript: Transcript, user_data: dict[str, str], judged: bool) -> Iterator[Any]:
    """With nothing to judge, an `end` would pass any agent. The turns run out there instead."""
    lines = [escape(line, user_data) for line in transcript.lines]
    answered = max(transcript.answered, 1)
    yield from lines[:answered]
    closing = "".join(lines[answered:])
    if judged:
        yield {"say": closing, "end": "goal_achieved"}
    elif closing:
        yield closing


def _arguments(call: Call) -> dict[str, Any]:
    try:
        arguments = json.loads(call.arguments, parse_float=str, parse_int=str)
    except (ValueError, RecursionError):
        return {}
    return _without_patterns(arguments) if isinstance(arguments, dict) else {}


def _without_patterns(value: Any) -> Any:
    """A dataset takes `{"regex": ...}` for a pattern, so a real one becomes any mapping."""
    if isinstance(value, list):
        return [{} if _is_pattern(item) else _without_patterns(item) for item in value]
    if isinstance(value, dict):
        return dict(zip(value, _without_patterns(list(value.values())), strict=True))
    return value


def _is_pattern(value: Any) -> bool:
    return isinstance(value, dict) and list(value) == ["regex"]


def _user_data(said: str, calls: list[dict[str, Any]]) -> dict[str, str]:
    """What the user told the agent: the arguments that it had said, and values that it named."""
    offered = [pair for arguments in calls for pair in _leaves("", arguments)]
    offered += [("_".join(name.lower().split()), value) for name, value in _TOLD.findall(said)]
    data: dict[str, str] = {}
    known: set[str] = set()
    for name, value in dict.fromkeys(offered):
        if len(value) < _SHORTEST_VALUE or value.lstrip("#").lower() in known or not name.strip():
            continue
        if re.search(rf"(?<!\w){re.escape(value.lstrip('#'))}(?!\w)", said, re.IGNORECASE):
            known.add(value.lstrip("#").lower())
            data[unique(name[: MAX_FIELD_NAME - 10], data, "_")] = value
    return data


def _leaves(name: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(key, item)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(name, item)


def unique(name: str, taken: dict[str, Any], joint: str) -> str:
    number, candidate = 1, name
    while candidate in taken:
        number += 1
        candidate = f"{name}{joint}{number}"
    return candidate
