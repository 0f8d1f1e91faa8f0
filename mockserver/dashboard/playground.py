"""A person plays the agent.

The form carries the turns so far. They are played again through Future AGI's own handlers, under
a key that no report sees, so the verdict is the one that `run` would give.
"""

from copy import copy
from typing import Annotated, NamedTuple

import msgspec
from flask import request
from werkzeug.exceptions import BadRequest

from ..datasets import Scenario
from ..datasets.criteria import AnyOrder, Pattern
from ..english.patterns import spans
from ..platforms.base import Exchange, HttpError
from ..platforms.futureagi.calls import send_message, update_call
from ..reports.building import conversation_report
from ..spec import Json
from ..state.catalog import Listing
from ..state.lifecycle import FINISHED
from ..state.runs import Chat
from ..state.workspace import Workspace
from ..turns import UserLine
from ..user.conversation import Conversation
from .editing import offer
from .fields import as_text, typed_rows
from .rendering import as_json, render
from .site import Entry, fingerprint, identity, position_of, site

LONGEST_REPLY = 10_000

_Text = Annotated[str, msgspec.Meta(max_length=LONGEST_REPLY)]


class _TypedCall(NamedTuple):
    name: _Text
    arguments: _Text = ""
    result: _Text = ""


class _TypedTurn(NamedTuple):
    text: _Text = ""
    calls: tuple[_TypedCall, ...] = ()


class _History(msgspec.Struct):
    turns: list[_TypedTurn] = []
    lines: list[UserLine] = []
    """What the user has said. A model is not asked again, as it might say something else."""

    def press(self, action: str | None, typed: _TypedTurn) -> _TypedTurn:
        """Gives what to leave in the reply box."""
        if action == "undo" and self.turns:
            del self.lines[len(self.turns) :]
            return self.turns.pop()
        if action == "send" and any(typed):
            self.turns.append(typed)
            return _TypedTurn()
        return typed


def play(key: str, address: str) -> str:
    entry = site.entry(key)
    position = position_of(entry.dataset.scenarios, address)
    scenario = entry.dataset.scenarios[position]
    version = fingerprint((identity(scenario), entry.dataset.guidelines))
    changed = request.form.get("version", version) != version
    forbidden = {*entry.dataset.guidelines.never_call, *scenario.guidelines.never_call}
    calls = _offered_calls(scenario, forbidden)
    try:
        history = msgspec.json.decode(request.form.get("history", "{}"), type=_History)
        typed = _typed_turn(calls)
    except ValueError as error:
        raise BadRequest(f"The form's turns are unusable: {error}.") from None
    if changed:
        history = _History()
    else:
        typed = history.press(request.form.get("action"), typed)
    chat = _played(entry, address, history)
    report = conversation_report(site.mock, chat)
    offered = offer(entry, scenario, report.to_accept)
    if offered.accepted:  # the verdict has changed, and the user may now leave sooner
        chat = _played(site.successor(entry.owner, entry.dataset) or entry, address, history)
        report = conversation_report(site.mock, chat)
    live = chat.conversation
    assert live is not None, "it was opened"
    played = _History(history.turns[: len(live.turns) + bool(chat.refused)], live.lines)
    return render(
        "playground.html",
        entry=entry,
        position=position,
        live=live,
        is_over=chat.state in FINISHED,
        conversation=report,
        offer=offered,
        version=version,
        changed=changed,
        history=msgspec.json.encode(played).decode(),
        can_undo=bool(played.turns),
        draft=typed,
        offered=calls,
        forbidden=forbidden - {each.name for each in scenario.success.tools_called},
        longest=LONGEST_REPLY,
    )


def _typed_turn(offered: list[_TypedCall]) -> _TypedTurn:
    """The form's rows are the turn's calls. A button may add one, remove one or move one up."""
    calls = typed_rows("call", _TypedCall._fields)
    if (n := request.form.get("add", type=int)) is not None:
        calls += offered[n : n + 1]
    if (n := request.form.get("remove", type=int)) is not None:
        del calls[n : n + 1]
    if n := request.form.get("earlier", type=int):
        calls[n - 1 : n + 1] = reversed(calls[n - 1 : n + 1])
    text = as_text(request.form.get("text")).strip()
    return msgspec.convert([text, [*map(list, calls)]], _TypedTurn)  # which checks their lengths


def _offered_calls(scenario: Scenario, forbidden: set[str]) -> list[_TypedCall]:
    """The expected calls, filled in so that they pass; the other tools named; and a blank one."""
    told = {} if isinstance(scenario.user_data, str) else scenario.user_data

    def example(matcher: AnyOrder | Pattern) -> object:
        if isinstance(matcher, AnyOrder):
            return matcher.any_order
        return next((value for value in told.values() if any(spans(matcher.regex, value))), "")

    expected = scenario.success.tools_called
    calls = [
        _TypedCall(each.name, as_json(each.arguments, example), as_json(each.result, example))
        for each in expected
    ]
    others = forbidden.union(*(each.after for each in expected)) - {each.name for each in expected}
    return [*dict.fromkeys(calls), *map(_TypedCall, sorted(others)), _TypedCall("")]


def _played(entry: Entry, address: str, history: _History) -> Chat:
    mock = copy(site.mock)
    mock.user = lambda conversation: _RememberingUser(history.lines, conversation)
    workspace = Workspace(mock.settings, mock.catalog)
    scenario = entry.dataset.scenarios[position_of(entry.dataset.scenarios, address)]
    # The person is the agent, so no call of theirs is hidden.
    dataset = entry.dataset.model_copy(update={"scenarios": (scenario,), "reports_tools": True})
    run = workspace.start_run("futureagi", Listing.of(dataset))
    [chat] = workspace.hand_out(run, 1)

    def exchange(body: Json) -> Exchange:
        return Exchange(mock, workspace, {}, {"call_execution_id": chat.id}, (), b"", body)

    send_message(exchange({"initiate_chat": True}))
    for number, turn in enumerate(history.turns):
        try:
            if chat.state not in FINISHED:
                send_message(exchange({"messages": _messages(turn, number)}))
        except HttpError:
            update_call(exchange({"status": "failed"}))  # as the SDK does
    return chat


def _messages(turn: _TypedTurn, number: int) -> list[Json]:
    calls, results = [], []
    for n, (name, arguments, result) in enumerate(turn.calls):
        call_id, function = f"call_{number}_{n}", {"name": name, "arguments": arguments or "{}"}
        calls.append({"id": call_id, "type": "function", "function": function})
        if result.strip():
            results.append({"role": "tool", "tool_call_id": call_id, "content": result})
    return [{"role": "assistant", "content": turn.text, "tool_calls": calls}, *results]


class _RememberingUser:
    """Only of a model's lines. The rules must speak again, as they keep track of what they say."""

    def __init__(self, lines: list[UserLine], conversation: Conversation) -> None:
        self._lines = {n: line for n, line in enumerate(lines) if line.move == "model"}
        self._said, self._user = conversation.lines, site.mock.user(conversation)

    def opening(self) -> UserLine:
        return self._lines.get(0) or self._user.opening()

    def reply(self, at_limit: bool) -> UserLine:
        return self._lines.get(len(self._said)) or self._user.reply(at_limit)
