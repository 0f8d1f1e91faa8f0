"""The course of a chat, and what comes back of the agent's messages."""

import json
from typing import Any

from contracts.server.driver import LONG_TEXT, UNICODE
from contracts.server.futureagi.api import TOOL_CALL, Chat, Execution, FutureAgi, message, turn
from contracts.server.futureagi.bodies import expect_code
from contracts.server.messages import NOTHING, Broken, EndedEarly, Reply, expect, shown
from contracts.server.rulebook import Group
from mockserver.spec import Json

CHATS = Group("chat")
MESSAGES = Group("messages")

_DEFECT = "(quirk `send-fails-call`)"
_TOOL_FIELDS = ("name", "tool_call_id", "tool_calls", "metadata")


def _tool_turn(api: FutureAgi) -> list[Json]:
    second = TOOL_CALL | {"id": "call_2", "function": {"name": "note", "arguments": "not JSON"}}
    return [
        message(api.line(), "assistant", name="agent", tool_calls=[TOOL_CALL, second]),
        message('{"found": true}', "tool", tool_call_id="call_1"),
        message("noted", "tool", tool_call_id="call_2"),
        message(api.line(), metadata={"model": " m ", "nestedKey": [1, None, {"a_b": None}]}),
    ]


@CHATS.must(
    "opening", "Initiate gives the user's first line as the whole history, and no `input_message`."
)
def opening(api: FutureAgi) -> None:
    chat = api.chat()
    reply = chat.initiate()
    chat.expect_history(reply, "The first history is not just the opening line.")
    if echoed := reply.get("result", dict).get("input_message"):
        raise Broken("Initiate has an `input_message`.", reply, "none", shown(echoed))


@CHATS.must("user-role", "The simulated user's lines have the role `user`.")
def user_role(api: FutureAgi) -> None:
    chat = api.chat()
    for reply in (chat.initiate(), *chat.talk()):
        roles = reply.each("result.output_message", str, "role")
        last = reply.each("result.message_history", str, "role")[-1:]
        expect(reply, "The user's line has another role.", ["user"] * len(roles), roles)
        if any(reply.each("result.output_message", str, "content")):
            expect(reply, "The history's last line has another role.", ["user"], last)


@CHATS.must(
    "history-grows",
    "Short of a new initiate, the history's user and agent text only grows: it holds the input "
    "and ends with the output.",
)
def history_grows(api: FutureAgi) -> None:
    chat = api.chat().open()
    for reply in chat.talk():
        chat.expect_history(reply, "The history is not the chat so far.")


@CHATS.must(
    "earlier-turns",
    "The agent's earlier turns come back as plain `assistant` text, with no tool messages.",
)
def earlier_turns(api: FutureAgi) -> None:
    chat = api.chat().open()
    chat.say(*_tool_turn(api))
    reply = chat.say()
    plain = [
        message(each["content"].strip(), speaker)
        for speaker, messages in chat.turns[:-2]
        for each in messages
        if each["role"] != "tool"
    ]
    history = [
        _known_fields(each) | {"content": str(each.get("content")).strip()}
        for each in reply.each("result.message_history", dict)[: len(plain)]
    ]
    expect(reply, "Earlier turns are not plain text.", plain, history)


@CHATS.must("repeat-is-a-turn", "A repeated request is a new turn.")
def repeat_is_a_turn(api: FutureAgi) -> None:
    chat, said = api.chat().open(), message(api.line())
    chat.say(said)
    chat.expect_history(chat.say(said), "A repeated request was not a new turn.")


@CHATS.must("isolated", "Chats that are interleaved do not leak into each other.")
def isolated(api: FutureAgi) -> None:
    chats = [api.chat(), api.chat()]
    chats += [chat for chat in chats[0].execution.calls if chat is not chats[0]][:1]
    for chat in chats:
        chat.expect_history(chat.initiate(), "A new chat holds text of another.")
    if all(chat.ended for chat in chats):
        raise EndedEarly
    for chat in chats * 2:
        if not chat.ended:
            chat.expect_history(chat.say(), "Interleaved chats were mixed up.")


@CHATS.must("initiate-restarts", "Initiating again restarts the history.")
def initiate_restarts(api: FutureAgi) -> None:
    chat = api.chat().open()
    chat.say()
    if chat.ended:
        raise EndedEarly
    _expect_restart(chat, "A second initiate")


@CHATS.must("initiate-revives", "Initiate revives a finished call while its execution is open.")
def initiate_revives(api: FutureAgi) -> None:
    for status in ("cancelled", "failed"):
        chat = api.chat()
        chat.set_status(status)
        _expect_restart(chat, f"An initiate on a {status} call")
    if len(chat.execution.calls) > 1 and not api.user_never_leaves:
        chat = api.chat()
        chat.finish()
        _expect_restart(chat, "An initiate on a call that has ended")


def _expect_restart(chat: Chat, what: str) -> None:
    chat.expect_history(chat.initiate(what), f"{what} did not restart the history.")
    if not chat.ended:
        reply = chat.say(what=f"{what} was accepted, but the next send")
        chat.expect_history(reply, f"{what} left old turns in the history.")


@CHATS.must("initiate-ignores-messages", "Messages that are sent with an initiate are ignored.")
def initiate_ignores_messages(api: FutureAgi) -> None:
    chat = api.chat()
    reply = chat.initiate("An initiate with messages", messages=[message(api.line())])
    chat.expect_history(reply, "Messages that came with an initiate are in the history.")


@CHATS.must(
    "send-before-initiate",
    'A send on a call that was never initiated is 400 and harms nothing: "not running" in a '
    f'pending execution, and "not ongoing" in a running one {_DEFECT}.',
)
def send_before_initiate(api: FutureAgi) -> None:
    chat = api.chat()
    what = "A send before any initiate"
    expect_code(api.refused(chat.saying(), what, 400, "not running"), what, "invalid")
    chat.reads(f"{what} changed the call.", status="pending", transcript=[])
    for sibling in [each for each in chat.execution.calls if each is not chat][:1]:
        sibling.initiate()
        _expect_harmless(chat, "A send on a call that was never initiated", "pending")
        chat.set_status("ongoing")
        _expect_refused(chat, "A send on a call that was only set to `ongoing`")
    chat.expect_history(chat.initiate(), f"{what} is in the history.")


@CHATS.must(
    "send-after-end",
    f"A send after `chat_ended` is 400, and the call stays `completed` {_DEFECT}.",
)
def send_after_end(api: FutureAgi) -> None:
    chat = api.chat()
    chat.finish()
    alone = len(chat.execution.calls) == 1
    phrases = ["not running"] * alone + ["already ended"]
    _expect_harmless(chat, "A send after the end", "completed", *phrases)


@CHATS.must(
    "send-after-patch",
    f'A send on a call that was set to any status but `ongoing` is 400 with "not ongoing", and '
    f"the status stays {_DEFECT}.",
)
def send_after_patch(api: FutureAgi) -> None:
    chat = api.chat().open()
    for status in ("cancelled", "completed", "failed", "analyzing", "queued", "pending"):
        what = f"A send on a call that was set to `{status}`"
        chat.set_status(status)
        if status in ("cancelled", "completed"):  # each read-back may take seconds
            _expect_harmless(chat, what, status)
        else:
            _expect_refused(chat, what, "not ongoing")
    chat.set_status("ongoing")
    reply = chat.say(what="A send on a call that was set back to `ongoing`")
    chat.expect_history(reply, "Refused sends are in the history.")


@CHATS.must(
    "stays-ended",
    f'Setting an ended call to `ongoing` does not reopen it: "already ended" {_DEFECT}.',
)
def stays_ended(api: FutureAgi) -> None:
    chat, _ = Execution(api).chats(2)
    chat.finish()
    chat.set_status("ongoing")
    _expect_refused(chat, "A send on an ended call that was set to `ongoing`", "already ended")


def _expect_refused(chat: Chat, what: str, *phrases: str) -> str:
    """Returns what the refused send said."""
    text = chat.api.line()
    try:
        reply = chat.api.refused(chat.sending(turn(message(text))), what, 400, *phrases)
    except Broken as broken:
        if broken.reply.status == 500:
            broken.message = f"{what} got 500 {_DEFECT}."
        raise
    expect_code(reply, what, "invalid")
    return text


def _expect_harmless(chat: Chat, what: str, status: str, *other_phrases: str) -> None:
    text = _expect_refused(chat, what, "not ongoing", *other_phrases)
    call = chat.reads(f"{what} changed the call's status {_DEFECT}.", status=status)
    if text in (transcript := shown(call.find("transcript"))):
        raise Broken(f"{what} is in the transcript.", call, f"no {shown(text)}", transcript)


@MESSAGES.must(
    "echo", "A turn comes back in `input_message` and the history with its roles and tool data."
)
def echo(api: FutureAgi) -> None:
    chat = api.chat().open()
    only_result = message("done", "tool", tool_call_id="call_1")
    turns = [[message(api.line(), role)] for role in ("user", "assistant")]
    for messages in [*turns, _tool_turn(api), [only_result]]:
        chat = chat.or_another()
        with api.case():
            _expect_echo(chat.say(*messages), "The turn was not echoed as sent.", messages)


@MESSAGES.must("any-text", "Unicode, line breaks and long text come back unchanged.")
def any_text(api: FutureAgi) -> None:
    chat = api.chat().open()
    texts = [
        ("Unicode in UTF-8", UNICODE, False),
        ("Unicode in escapes", UNICODE, True),
        ("Text of several lines", "One\n\n  two\r\n\tthree", True),
        ("Long text", LONG_TEXT, True),
    ]
    for what, text, escaped in texts:
        chat, sent = chat.or_another(), [message(text)]
        with api.case():
            request = chat.sending({}).but(body=json.dumps(turn(*sent), ensure_ascii=escaped))
            _expect_echo(chat.play(request, sent, what), f"{what} was changed.", sent)
            if not chat.ended and what != "Unicode in escapes":
                chat.expect_history(chat.say(), f"{what} was changed by the next turn.")


@MESSAGES.must("trimmed", "Text is trimmed.")
def trimmed(api: FutureAgi) -> None:
    reply = api.chat().open().say(message(" \n Padded  text.\t "))
    _expect_echo(reply, "The text was not trimmed.", [message("Padded  text.")])


@MESSAGES.should("numbers", "A number is taken as text.")
def numbers(api: FutureAgi) -> None:
    reply = api.chat().open().say(message(42), message(0), what="A number for content")
    _expect_echo(reply, "Numbers did not become text.", [message("42"), message("0")])


@MESSAGES.must("extras-dropped", "Null and unknown fields of a message or tool call are dropped.")
def extras_dropped(api: FutureAgi) -> None:
    text, nulls, extra = api.line(), dict.fromkeys(_TOOL_FIELDS), {"bogus": 1}
    sent = [message(text, **nulls), message(text, tool_calls=[TOOL_CALL | extra], **extra)]
    reply = api.chat().open().say(*sent, what="A message with null and unknown fields")
    kept = [message(text), message(text, tool_calls=[TOOL_CALL])]
    _expect_echo(reply, "Null fields were echoed.", kept)
    if "bogus" in (echoed := shown(reply.find("result.input_message"))):
        raise Broken("Unknown fields were echoed.", reply, "no `bogus`", echoed)


@MESSAGES.must("metrics", "`metrics` takes its five keys, with any number or null.")
def metrics(api: FutureAgi) -> None:
    chat = api.chat().open()
    every = {"latency": 120, "tokens": 30, "cost": 0.002, "duration": 1.5, "response_time": 0}
    for given in (every, {"latency": None, "cost": -1}, None):
        chat = chat.or_another()
        with api.case():
            chat.say(metrics=given, what=f"A send with the metrics {shown(given)}")


def _expect_echo(reply: Reply, complaint: str, messages: list[Json]) -> None:
    echoed = reply.each("result.input_message", dict)
    expect(reply, complaint, messages, [_known_fields(each) for each in echoed])
    history = [_known_fields(each) for each in reply.each("result.message_history", dict)]
    output = reply.each("result.output_message", str, "content")
    # Nothing says whether an empty closing line is kept.
    if output == [""] and history and history[-1].get("content"):
        output = []
    this_turn = history[: len(history) - len(output)][-len(messages) :]
    expect(reply, f"In the history: {complaint}", messages, this_turn)


def _known_fields(echoed: Json) -> Json:
    """An answer may hold more fields than the contract has."""
    known = {key: echoed[key] for key in ("role", "content", *_TOOL_FIELDS) if key in echoed}
    if isinstance(calls := known.get("tool_calls"), list):
        known["tool_calls"] = [_shaped_like(TOOL_CALL, call) for call in calls]
    return known


def _shaped_like(model: Any, value: Any) -> Any:
    if not (isinstance(model, dict) and isinstance(value, dict)):
        return value
    fields = {key: _shaped_like(model[key], value.get(key, NOTHING)) for key in model}
    return {key: field for key, field in fields.items() if field is not NOTHING}
