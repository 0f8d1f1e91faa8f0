"""The course of a chat: its history, what comes back of messages, and what may be sent when."""

import json

from simmock.mockserver.spec import Json

from ...invariants import futureagi as observed
from ...invariants.exchanges import Broken, Reply, shown
from ...invariants.futureagi import DEFECT, ECHO, HISTORY, history_of
from ..driver import LONG_TEXT, ROUNDS_INTERLEAVED, UNICODE
from ..trials import Needs, NeedsAnotherUser, Rulebook, Settling
from .api import INITIATE, TOOL_CALL, CallUnderTest, Execution, FutureAgi, message, turn

RULES = Rulebook()

_METADATA = {"model": " m ", "unset": None, "nestedKey": [1, None, {"a_b": None}]}


def _tool_turn(api: FutureAgi) -> list[Json]:
    second = TOOL_CALL | {"id": "call_2", "function": {"name": "note", "arguments": "not JSON"}}
    return [
        message(api.line(), "assistant", name="agent", tool_calls=[TOOL_CALL, second]),
        message('{"found": true}', "tool", tool_call_id="call_1"),
        message("noted", "tool", tool_call_id="call_2"),
        message(api.line(), metadata=_METADATA),
    ]


@RULES.must(
    "chat.opening",
    "Initiate gives the user's first line as the whole history, and no `input_message`.",
    HISTORY,
)
def opening(api: FutureAgi) -> None:
    reply = api.chat().initiate()
    if echoed := reply.get("result", dict).get("input_message"):
        raise Broken("Initiate has an `input_message`.", reply, "none", shown(echoed))


@RULES.provokes(observed.USER_ROLE)
def user_role(api: FutureAgi) -> None:
    chat = api.chat()
    chat.initiate()
    chat.talk()


@RULES.provokes(HISTORY)
def history_grows(api: FutureAgi) -> None:
    answered = 0
    for chat in api.several_chats():
        chat.initiate()
        answered += len(chat.talk())
    if not answered:
        raise NeedsAnotherUser


@RULES.must(
    "chat.earlier-turns",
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
    history = [each | {"content": each["content"].strip()} for each in history_of(reply)]
    reply.expect("Earlier turns are not plain text.", plain, history[: len(plain)])


@RULES.must("chat.repeat-is-a-turn", "A repeated request is a new turn.", HISTORY)
def repeat_is_a_turn(api: FutureAgi) -> None:
    chat, said = api.chat().open(), message(api.line())
    chat.say(said)
    chat.say(said, what="A repeated send")


@RULES.must("chat.isolated", "Chats that are interleaved do not leak into each other.", HISTORY)
def isolated(api: FutureAgi) -> None:
    chats = [api.chat(), api.own_chat()]
    chats += [chat for chat in chats[1].execution.calls if chat is not chats[1]][:1]
    for chat in chats:
        chat.initiate()
    if all(chat.ended for chat in chats):
        raise NeedsAnotherUser
    for chat in chats * ROUNDS_INTERLEAVED:
        if not chat.ended:
            chat.say(what="A send between those of other chats")


@RULES.must("chat.initiate-restarts", "Initiating again restarts the history.", HISTORY)
def initiate_restarts(api: FutureAgi) -> None:
    chat = api.chat().open()
    chat.say()
    if chat.ended:
        raise NeedsAnotherUser
    chat.begin("A second initiate")


@RULES.must(
    "chat.initiate-revives",
    "Initiate revives a finished call while its execution is open.",
    HISTORY,
)
def initiate_revives(api: FutureAgi) -> None:
    for status in ("cancelled", "failed"):
        chat = api.chat()
        chat.set_status(status)
        chat.begin(f"An initiate on a {status} call")
    if len(chat.execution.calls) > 1 and not api.users_never_leave:
        chat = api.chat()
        chat.finish()
        chat.begin("An initiate on a call that has ended")


@RULES.must(
    "chat.initiate-ignores-messages",
    "Messages that are sent with an initiate are ignored.",
    HISTORY,
)
def initiate_ignores_messages(api: FutureAgi) -> None:
    chat = api.chat()
    chat.play(chat.sending(INITIATE | turn(message(api.line()))), "An initiate with messages")


@RULES.provokes(observed.SEND_UNOPENED, HISTORY)
def send_before_initiate(api: FutureAgi) -> Settling:
    chat = api.own_chat()
    refused = {chat: _refuse(chat, "A send before any initiate", "not running")}
    if len(chat.execution.calls) > 1:
        running, chat = Execution(api).chats(2)
        running.initiate()
        refused[chat] = _refuse(chat, "A send on a call that was never initiated", "not ongoing")
    yield
    for each, reply in refused.items():
        _expect_harmless(each, reply, "pending")
    if len(refused) > 1:
        chat.set_status("ongoing")
        api.send(chat.saying().called("A send on a call that was only set to `ongoing`"))
    for each in refused:
        each.initiate("An initiate after a refused send")


@RULES.provokes(observed.SEND_ENDED)
def send_after_end(api: FutureAgi) -> Settling:
    chat = api.chat()
    chat.finish()
    phrases = ["not ongoing", "already ended"]
    if len(chat.execution.calls) == 1:  # its execution is over too
        phrases.append("not running")
    refused = _refuse(chat, "A send after the end", *phrases)
    yield
    _expect_harmless(chat, refused, "completed")


@RULES.provokes(observed.SEND_PATCHED, HISTORY)
def send_after_patch(api: FutureAgi) -> Settling:
    def refuse_as(status: str, chat: CallUnderTest) -> Reply:
        chat.set_status(status)
        return _refuse(chat, f"A send on a call that was set to `{status}`", "not ongoing")

    chat = api.chat().open()
    for status in ("cancelled", "completed", "failed", "analyzing", "queued", "pending"):
        refuse_as(status, chat)
    chat.set_status("ongoing")
    chat.say(what="A send on a call that was set back to `ongoing`")
    closed = {status: api.chat().open() for status in ("cancelled", "completed")}
    refused = {status: refuse_as(status, chat) for status, chat in closed.items()}
    yield
    for status, chat in closed.items():
        _expect_harmless(chat, refused[status], status)


@RULES.must(
    "chat.stays-ended",
    f'Setting an ended call to `ongoing` does not reopen it: "already ended" {DEFECT}.',
    observed.SEND_ENDED,
)
def stays_ended(api: FutureAgi) -> None:
    chat = api.chat()
    if len(chat.execution.calls) == 1:  # its execution would complete
        raise Needs("a dataset of 2 scenarios or more")
    chat.finish()
    chat.set_status("ongoing")
    _refuse(chat, "A send on an ended call that was set to `ongoing`", "already ended")


def _refuse(chat: CallUnderTest, what: str, *phrases: str) -> Reply:
    return chat.api.refused(chat.saying(), what, 400, *phrases)


def _expect_harmless(chat: CallUnderTest, refused: Reply, status: str) -> None:
    what, text = refused.request.name, refused.request.fields()["messages"][0]["content"]
    call = chat.reads(f"{what} changed the call's status {DEFECT}.", status=status)
    if text in (transcript := shown(call.find("transcript"))):
        raise Broken(f"{what} is in the transcript.", call, f"no {shown(text)}", transcript)


@RULES.provokes(ECHO)
def echo(api: FutureAgi) -> None:
    chat = api.chat().open()
    for what, messages in {
        "A turn as `user`": [message(api.line())],
        "A turn as `assistant`": [message(api.line(), "assistant")],
        "A turn with tools": _tool_turn(api),
        "A lone tool result": [message("done", "tool", tool_call_id="call_1")],
        "A turn with empty fields": [message(api.line(), name="", tool_calls=[], metadata={})],
    }.items():
        chat = chat.or_another()
        with api.case():
            chat.say(*messages, what=what)


@RULES.must(
    "messages.any-text", "Unicode, line breaks and long text come back unchanged.", ECHO, HISTORY
)
def any_text(api: FutureAgi) -> None:
    chat = api.chat().open()
    for what, text, is_escaped in [
        ("Unicode in UTF-8", UNICODE, False),
        ("Unicode in escapes", UNICODE, True),
        ("Text of several lines", "One\n\n  two\r\n\tthree", True),
        ("Long text", LONG_TEXT, True),
    ]:
        chat, body = chat.or_another(), json.dumps(turn(message(text)), ensure_ascii=is_escaped)
        with api.case():
            chat.play(chat.sending({}).but(body=body), what)
            if not chat.ended:
                chat.say(what=f"{what} was echoed, but the next send")


@RULES.must("messages.trimmed", "Text is trimmed.", ECHO)
def trimmed(api: FutureAgi) -> None:
    padded = message(" \n Padded  text.\t ", name=" a ", tool_call_id=" b ")
    api.chat().open().say(padded, what="Padded text")


@RULES.should("messages.numbers", "A number is taken as text.", ECHO)
def numbers(api: FutureAgi) -> None:
    api.chat().open().say(message(42), message(0), what="A number for content")


@RULES.must(
    "messages.extras-dropped",
    "Null and unknown fields of a message or tool call are dropped.",
    ECHO,
)
def extras_dropped(api: FutureAgi) -> None:
    text, extra = api.line(), {"bogus": 1}
    nulls = dict.fromkeys(("name", "tool_call_id", "tool_calls", "metadata"))
    sent = [message(text, **nulls), message(text, tool_calls=[TOOL_CALL | extra], **extra)]
    reply = api.chat().open().say(*sent, what="A message with null and unknown fields")
    if "bogus" in (echoed := shown(reply.find("result.input_message"))):
        raise Broken("Unknown fields were echoed.", reply, "no `bogus`", echoed)


@RULES.must("messages.metrics", "`metrics` takes its five keys, with any number or null.")
def metrics(api: FutureAgi) -> None:
    chat = api.chat().open()
    every = {"latency": 120, "tokens": 30, "cost": 0.002, "duration": 1.5, "response_time": 0}
    for given in (every, {"latency": None, "cost": -1}, None):
        chat = chat.or_another()
        with api.case():
            chat.say(metrics=given, what=f"A send with the metrics {shown(given)}")
