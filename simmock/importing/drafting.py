"""From a transcript to a scenario that its author can edit."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

from simmock.importing.transcripts import Transcript
from simmock.mockserver.datasets import escape
from simmock.mockserver.datasets.base import MAX_DEPTH, MAX_FIELD_NAME, MAX_LONG_TURNS, MAX_TURNS
from simmock.mockserver.datasets.criteria import is_matcher
from simmock.mockserver.datasets.document import UNUSABLE
from simmock.mockserver.datasets.writing import unique
from simmock.mockserver.judge.tools import Call
from simmock.mockserver.text.decoding import decoded, is_cut

_WORDS_OF_A_GOAL = 4
"""A shorter opening is a greeting."""
_SHORTEST_VALUE = 3
_DEEPEST_VALUE = MAX_DEPTH - 8
"""The dataset's own keys take up the other levels."""
_TOLD = re.compile(r"(?i)\bmy ((?:\w{1,20} ){1,3}?)is:? (#?[\w@.+-]{0,60}[\d@][\w@.+-]{0,60}\w)")
"""As in "my order number is A-17"."""


class NotImportable(Exception):
    """The transcript cannot become a scenario. The message says why."""


def draft_scenario(transcript: Transcript, *, scripted: bool) -> dict[str, object]:
    said = [line for line in transcript.lines if line.strip()]
    if not said:
        raise NotImportable("the user says nothing in it.")
    if scripted and transcript.answered > MAX_LONG_TURNS:
        raise NotImportable(
            f"it has {transcript.answered} turns, and a script may have {MAX_LONG_TURNS}. "
            "Use --unscripted."
        )
    calls = [entry for call in transcript.calls if (entry := _entry(call))]
    user_data = _user_data("\n".join(said), [entry["arguments"] for entry in calls])
    goal = next((line for line in said if len(line.split()) >= _WORDS_OF_A_GOAL), said[0])
    scenario: dict[str, Any] = {
        "name": transcript.name,
        "goal": transcript.goal or goal.strip(),
        "max_turns": min(max(transcript.answered, 1 if scripted else MAX_TURNS), MAX_LONG_TURNS),
        "user_data": user_data,
        "success": {"tools_called": calls},
    }
    if scripted:
        scenario["script"] = _script(transcript, user_data, judged=bool(calls))
    return scenario


def _script(transcript: Transcript, user_data: dict[str, str], judged: bool) -> list[Any]:
    """With no successful call, nothing shows that the goal was achieved, so the turns run out."""
    lines = [escape(line, user_data) for line in transcript.lines]
    answered = max(transcript.answered, 1)
    closing = "".join(lines[answered:])
    if judged:
        return [*lines[:answered], {"say": closing, "end": "goal_achieved"}]
    return lines if closing else lines[:answered]


def _entry(call: Call) -> dict[str, Any] | None:
    """An entry that the call meets. None if it failed, or if no entry could prove it."""
    seen, arguments = call.look, call.values
    if seen == "failed" or not call.name.strip() or UNUSABLE.search(call.name):
        return None
    fields = _fields(arguments, 0) if isinstance(arguments, dict) else {}
    entry = {"name": call.name, "arguments": fields}
    if seen == "ok" or call.result is None:
        return entry
    with suppress(_Unwritable):
        result = _written(decoded(call.result), 0)
        if result != {} and not (is_cut(call.result) or call.is_unknown):
            return entry | {"result": result}
    return None


class _Unwritable(Exception):
    """No dataset can ask for this value."""


def _fields(value: dict[str, object], depth: int) -> dict[str, object]:
    """A call may have more than its entry, so the fields that cannot be written are left out."""
    fields = {}
    for key, item in value.items():
        with suppress(_Unwritable):
            fields[_written(key, depth)] = _written(item, depth + 1)
    return fields


def _written(value: object, depth: int) -> Any:
    if depth > _DEEPEST_VALUE or (isinstance(value, str) and UNUSABLE.search(value)):
        raise _Unwritable
    if isinstance(value, Decimal):
        if value.is_nan():
            raise _Unwritable
        return str(value)
    if isinstance(value, list):
        return [_written(item, depth + 1) for item in value]
    if isinstance(value, dict):
        fields = _fields(value, depth)
        return {} if is_matcher(fields) else fields  # real data must not become a way to compare
    return value


def _user_data(said: str, calls: list[dict[str, object]]) -> dict[str, str]:
    """What the user told the agent: the arguments that it had said, and values that it named."""
    offered = [pair for arguments in calls for pair in _leaves("", arguments)]
    offered += [("_".join(name.lower().split()), value) for name, value in _TOLD.findall(said)]
    data: dict[str, str] = {}
    known: set[str] = set()
    for name, value in dict.fromkeys(offered):
        bare = value.lstrip("#")
        if len(value) < _SHORTEST_VALUE or bare.lower() in known or not name.strip():
            continue
        if re.search(rf"(?<!\w){re.escape(bare)}(?!\w)", said, re.IGNORECASE):
            known.add(bare.lower())
            data[unique(name[: MAX_FIELD_NAME - 10], data, "_")] = value
    return data


def _leaves(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(key, item)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(name, item)
