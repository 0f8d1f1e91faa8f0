"""A person plays the agent.

The form carries the turns so far. They are played again through Future AGI's own handlers, under
a key that no report sees, so the verdict is the one that `run` would give.
"""

from copy import copy
from dataclasses import replace
from typing import Annotated, NamedTuple

import msgspec
from flask import request
from werkzeug.exceptions import BadRequest

from simmock.mockserver.pages.accepting import identity, offer
from simmock.mockserver.pages.browsing import matching_scenarios
from simmock.mockserver.pages.fields import as_text, split_commas, typed
from simmock.mockserver.pages.paging import Page
from simmock.mockserver.pages.rendering import arguments_of, render
from simmock.mockserver.pages.site import Entry, Site, fingerprint
from simmock.mockserver.platforms.base import Exchange
from simmock.mockserver.platforms.futureagi.calls import send_message, update_call
from simmock.mockserver.refusal import Refusal
from simmock.mockserver.reports import conversation_report
from simmock.mockserver.spec import Json
from simmock.mockserver.state.lifecycle import FINISHED
from simmock.mockserver.state.mock import Mock
from simmock.mockserver.state.runs import Chat
from simmock.mockserver.state.workspace import Workspace
from simmock.mockserver.turns import UserLine
from simmock.mockserver.user.conversation import Conversation, MakeUser

LONGEST_REPLY = 10_000

_Text = Annotated[str, msgspec.Meta(max_length=LONGEST_REPLY)]


class _TypedCall(NamedTuple):
    name: _Text
    arguments: _Text = ""
    result: _Text = ""


class _TypedTurn(NamedTuple):
    text: _Text = ""
    calls: tuple[_TypedCall, ...] = ()


class _History(NamedTuple):
    turns: tuple[_TypedTurn, ...] = ()
    lines: tuple[UserLine, ...] = ()
    """What the user has said. A model is not asked again, as it might say something else."""


def choose(site: Site) -> str:
    return render("scenarios.html", page=Page(matching_scenarios(site.entries(), True), 25))


def play(site: Site, owner: int, dataset_id: str, position: int) -> str:
    entry = site.entry(owner, dataset_id)
    position = _moved_to(entry, position)
    version = _version(entry, position)
    changed = request.form.get("version", version) != version
    history, draft = _history_and_draft(changed)
    chat = _played(site.mock, entry, position, history)
    conversation = conversation_report(site.mock, chat)
    offered = offer(site, entry, chat.scenario, conversation.to_accept)
    if offered.accepted:  # the verdict has changed, and the user may now leave sooner
        entry = site.successor(owner, entry.dataset) or entry
        position = _moved_to(entry, position)
        chat = _played(site.mock, entry, position, history)
        conversation = conversation_report(site.mock, chat)
    live = chat.conversation
    assert live is not None, "it was opened"
    played = _History(history.turns[: len(live.turns) + bool(chat.refused)], tuple(live.lines))
    return render(
        "playground.html",
        entry=entry,
        position=position,
        live=live,
        is_over=chat.state in FINISHED,
        conversation=conversation,
        offer=offered,
        version=version,
        changed=changed,
        history=msgspec.json.encode(played).decode(),
        can_undo=bool(played.turns),
        draft=draft,
        offered_calls=_offered_calls(entry, position, draft),
        forbidden_calls=_forbidden_calls(entry, position),
        longest=LONGEST_REPLY,
    )


def _version(entry: Entry, position: int) -> str:
    return fingerprint((identity(entry.scenario(position)), entry.dataset.guidelines))


def _moved_to(entry: Entry, position: int) -> int:
    """Where the form's scenario is now, as others may have been added or removed before it."""
    if not (version := request.form.get("version")):
        return position
    nearest_first = sorted(range(len(entry.dataset.scenarios)), key=lambda n: abs(n - position))
    return next((n for n in nearest_first if _version(entry, n) == version), position)


def _history_and_draft(starts_again: bool) -> tuple[_History, _TypedTurn]:
    """What to play, and what to leave in the reply box."""
    action = request.form.get("action")
    try:
        turns, lines = msgspec.json.decode(request.form.get("history", "[]"), type=_History)
        new = msgspec.convert(msgspec.to_builtins(_typed_turn()), _TypedTurn)
    except ValueError as error:
        raise BadRequest(f"The form's turns are unusable: {error}.") from None
    if starts_again:
        return _History(), new
    if action == "undo" and turns:
        return _History(turns[:-1], lines[: len(turns)]), turns[-1]
    return _History((*turns, new) if action == "send" and any(new) else turns, lines), _TypedTurn()


def _typed_turn() -> _TypedTurn:
    columns = (map(as_text, request.form.getlist(f"call.{name}")) for name in _TypedCall._fields)
    offered = enumerate(map(_TypedCall._make, zip(*columns, strict=False)))
    ticked = [call for number, call in offered if str(number) in request.form.getlist("call")]
    others = map(_TypedCall, split_commas(typed("other_tools")))
    return _TypedTurn(typed("text").strip(), (*ticked, *others))


def _offered_calls(entry: Entry, position: int, draft: _TypedTurn) -> list[tuple[_TypedCall, bool]]:
    """The calls to tick, each with whether it is ticked: those typed, expected and forbidden."""
    scenario = entry.scenario(position)
    expected = [_TypedCall(each.name, arguments_of(each)) for each in scenario.success.tools_called]
    offered = dict.fromkeys([*expected, *_forbidden_calls(entry, position)], False)
    return list((offered | dict.fromkeys(draft.calls, True)).items())


def _forbidden_calls(entry: Entry, position: int) -> list[_TypedCall]:
    scenario = entry.scenario(position)
    expected = {_TypedCall(each.name, arguments_of(each)) for each in scenario.success.tools_called}
    names = (*entry.dataset.guidelines.never_call, *scenario.guidelines.never_call)
    return [call for call in map(_TypedCall, names) if call not in expected]


def _played(mock: Mock, entry: Entry, position: int, history: _History) -> Chat:
    if mock.slow:
        user, mock = mock.user, copy(mock)
        mock.user = lambda conversation: _RememberingUser(conversation, history.lines, user)
    workspace = Workspace(mock.settings, mock.catalog)
    # The person is the agent, so no call of theirs is hidden.
    update = {"scenarios": (entry.scenario(position),), "reports_tools": True}
    dataset = entry.dataset.model_copy(update=update)
    run = workspace.start_run("futureagi", replace(entry.listing, dataset=dataset))
    [chat] = workspace.hand_out(run, 1)

    def exchange(body: Json) -> Exchange:
        return Exchange(mock, workspace, {}, {"call_execution_id": chat.id}, (), b"", body)

    send_message(exchange({"initiate_chat": True}))
    for number, turn in enumerate(history.turns):
        try:
            if chat.state not in FINISHED:
                send_message(exchange({"messages": _messages(turn, number)}))
        except Refusal:
            update_call(exchange({"status": "failed"}))  # as the SDK does
    return chat


def _messages(turn: _TypedTurn, number: int) -> list[Json]:
    calls = {f"call_{number}_{n}": call for n, call in enumerate(turn.calls)}
    tool_calls = [
        {"id": id_, "type": "function", "function": {"name": name, "arguments": arguments or "{}"}}
        for id_, (name, arguments, _) in calls.items()
    ]
    results = (
        {"role": "tool", "tool_call_id": id_, "content": call.result}
        for id_, call in calls.items()
        if call.result.strip()
    )
    return [{"role": "assistant", "content": turn.text, "tool_calls": tool_calls}, *results]


class _RememberingUser:
    def __init__(
        self, conversation: Conversation, lines: tuple[UserLine, ...], make_user: MakeUser
    ) -> None:
        self._conversation, self._lines, self._user = conversation, lines, make_user(conversation)

    def opening(self) -> UserLine:
        return self._remembered() or self._user.opening()

    def reply(self, at_limit: bool) -> UserLine:
        return self._remembered() or self._user.reply(at_limit)

    def _remembered(self) -> UserLine | None:
        """Only a model's line. The rules must speak again, as they keep track of what they say."""
        said = len(self._conversation.lines)
        return next((line for line in self._lines[said : said + 1] if line.move == "model"), None)
