"""The course of a chat: its history, and what may be sent when."""

from typing import NamedTuple

from simmock.contracts.server.driver import ROUNDS_INTERLEAVED
from simmock.contracts.server.exchanges import Broken, EndedEarly, Needs, expect, shown
from simmock.contracts.server.futureagi.api import (
    CallUnderTest,
    Execution,
    FutureAgi,
    message,
    turn,
)
from simmock.contracts.server.futureagi.messages import known_fields, tool_turn
from simmock.contracts.server.rulebook import Group, Settling

CHATS = Group("chat")

_DEFECT = "(quirk `send-fails-call`)"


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
    answered = False
    for chat in api.several_chats():
        chat.initiate()
        for reply in chat.talk():
            chat.expect_history(reply, "The history is not the chat so far.")
            answered = True
    if not answered:
        raise EndedEarly


@CHATS.must(
    "earlier-turns",
    "The agent's earlier turns come back as plain `assistant` text, with no tool messages.",
)
def earlier_turns(api: FutureAgi) -> None:
    chat = api.chat().open()
    chat.say(*tool_turn(api))
    reply = chat.say()
    plain = [
        message(each["content"].strip(), speaker)
        for speaker, messages in chat.turns[:-2]
        for each in messages
        if each["role"] != "tool"
    ]
    history = [
        known_fields(each) | {"content": str(each.get("content")).strip()}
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
    chats = [api.chat(), api.own_chat()]
    chats += [chat for chat in chats[1].execution.calls if chat is not chats[1]][:1]
    for chat in chats:
        chat.expect_history(chat.initiate(), "A new chat holds text of another.")
    if all(chat.ended for chat in chats):
        raise EndedEarly
    for chat in chats * ROUNDS_INTERLEAVED:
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
    if len(chat.execution.calls) > 1 and not api.users_never_leave:
        chat = api.chat()
        chat.finish()
        _expect_restart(chat, "An initiate on a call that has ended")


def _expect_restart(chat: CallUnderTest, what: str) -> None:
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
def send_before_initiate(api: FutureAgi) -> Settling:
    chat, what = api.own_chat(), "A send before any initiate"
    refused = [_refuse(chat, what, "pending", "not running")]
    if len(chat.execution.calls) > 1:
        running, never_initiated = Execution(api).chats(2)
        running.initiate()
        what = "A send on a call that was never initiated"
        refused.append(_refuse(never_initiated, what, "pending", "not ongoing"))
    yield from _expect_harmless(refused)
    for chat, *_ in refused[1:]:
        chat.set_status("ongoing")
        _refuse(chat, "A send on a call that was only set to `ongoing`", "ongoing")
    for chat, what, *_ in refused:
        chat.expect_history(chat.initiate(), f"{what} is in the history.")


@CHATS.must(
    "send-after-end",
    f"A send after `chat_ended` is 400, and the call stays `completed` {_DEFECT}.",
)
def send_after_end(api: FutureAgi) -> Settling:
    chat = api.chat()
    chat.finish()
    alone = len(chat.execution.calls) == 1
    phrases = ["not running"] * alone + ["not ongoing", "already ended"]
    yield from _expect_harmless([_refuse(chat, "A send after the end", "completed", *phrases)])


@CHATS.must(
    "send-after-patch",
    f'A send on a call that was set to any status but `ongoing` is 400 with "not ongoing", and '
    f"the status stays {_DEFECT}.",
)
def send_after_patch(api: FutureAgi) -> Settling:
    def refuse_as(status: str, chat: CallUnderTest) -> _RefusedSend:
        chat.set_status(status)
        return _refuse(chat, f"A send on a call that was set to `{status}`", status, "not ongoing")

    chat = api.chat().open()
    for status in ("cancelled", "completed", "failed", "analyzing", "queued", "pending"):
        refuse_as(status, chat)
    chat.set_status("ongoing")
    reply = chat.say(what="A send on a call that was set back to `ongoing`")
    chat.expect_history(reply, "Refused sends are in the history.")
    closed = [refuse_as(status, api.chat().open()) for status in ("cancelled", "completed")]
    yield from _expect_harmless(closed)


@CHATS.must(
    "stays-ended",
    f'Setting an ended call to `ongoing` does not reopen it: "already ended" {_DEFECT}.',
)
def stays_ended(api: FutureAgi) -> None:
    chat = api.chat()
    if len(chat.execution.calls) == 1:  # its execution would complete
        raise Needs("a dataset of 2 scenarios or more")
    chat.finish()
    chat.set_status("ongoing")
    _refuse(chat, "A send on an ended call that was set to `ongoing`", "ongoing", "already ended")


class _RefusedSend(NamedTuple):
    chat: CallUnderTest
    what: str
    status: str
    """The call's, before it."""
    text: str


def _refuse(chat: CallUnderTest, what: str, status: str, *phrases: str) -> _RefusedSend:
    text = chat.api.line()
    try:
        chat.api.refused(chat.sending(turn(message(text))), what, 400, *phrases, code="invalid")
    except Broken as broken:
        if broken.reply.status == 500:
            broken.message = f"{what} got 500 {_DEFECT}."
        raise
    return _RefusedSend(chat, what, status, text)


def _expect_harmless(sends: list[_RefusedSend]) -> Settling:
    yield
    for chat, what, status, text in sends:
        call = chat.reads(f"{what} changed the call's status {_DEFECT}.", status=status)
        if text in (transcript := shown(call.find("transcript"))):
            raise Broken(f"{what} is in the transcript.", call, f"no {shown(text)}", transcript)
