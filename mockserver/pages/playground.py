"""A person plays the agent.

The server keeps nothing. The form carries the agent's turns so far, and as a conversation is
deterministic, playing them again brings it back.
"""

from typing import Annotated

import msgspec
from flask import request
from werkzeug.exceptions import BadRequest

from simmock.mockserver.pages.browsing import matching_scenarios
from simmock.mockserver.pages.forms import split_commas, typed
from simmock.mockserver.pages.paging import Page
from simmock.mockserver.pages.rendering import render
from simmock.mockserver.pages.site import Site, fingerprint
from simmock.mockserver.report import conversation_report
from simmock.mockserver.simulation.conversation import Conversation
from simmock.mockserver.state.runs import Chat, Run
from simmock.mockserver.turns import AgentReply, ToolCall

LONGEST_REPLY = 10_000

_Turn = tuple[Annotated[str, msgspec.Meta(max_length=LONGEST_REPLY)], list[str]]
"""The agent's words, and the names of the tools that it calls."""


def choose(site: Site) -> str:
    return render("scenarios.html", page=Page(matching_scenarios(site.entries()), 25))


def play(site: Site, owner: int, dataset_id: str, position: int) -> str:
    entry = site.entry(owner, dataset_id)
    scenario = entry.scenario(position)
    version = fingerprint(scenario)
    changed = request.form.get("version", version) != version
    turns, draft = ([], _typed_turn()) if changed else _turns_and_draft()
    conversation = Conversation(scenario, site.mock.settings.seed)
    for text, tools in turns:
        if not conversation.ending:
            calls = (ToolCall(f"call_{n}", name, "") for n, name in enumerate(tools, 1))
            conversation.answer(AgentReply(text, tuple(calls)))
    # No workspace holds this run, so it reaches no report.
    chat = Chat("", Run("", "playground", entry.listing, 1), position, conversation=conversation)
    return render(
        "playground.html",
        entry=entry,
        position=position,
        live=conversation,
        conversation=conversation_report(site.mock, chat),
        version=version,
        changed=changed,
        turns=msgspec.json.encode(turns[: len(conversation.turns)]).decode(),
        draft=draft,
        longest=LONGEST_REPLY,
    )


def _turns_and_draft() -> tuple[list[_Turn], _Turn]:
    """The turns to play, and what to leave in the reply box."""
    action, new = request.form.get("action"), _typed_turn()
    try:
        turns = msgspec.json.decode(request.form.get("turns", "[]"), type=list[_Turn])
        msgspec.convert(new, _Turn)
    except msgspec.DecodeError as error:
        raise BadRequest(f"The form's turns are unusable: {error}.") from None
    if action == "undo" and turns:
        return turns[:-1], turns[-1]
    return [*turns, new] if action == "send" and any(new) else turns, ("", [])


def _typed_turn() -> _Turn:
    tools = [*request.form.getlist("tool"), *split_commas(typed("other_tools"))]
    return typed("text").strip(), tools
