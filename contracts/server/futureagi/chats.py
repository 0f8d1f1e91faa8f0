"""One call: the course of its chat, what comes back of messages, and its status and transcript."""

from collections.abc import Iterable

from ...invariants import futureagi as observed
from ...invariants.exchanges import Broken, Reply, shown
from ...invariants.futureagi import CLOSED_STATUSES, DEFECT, ECHO, HISTORY, history_of
from ..driver import ROUNDS_INTERLEAVED, TEXTS, UNICODE
from ..trials import Needs, NeedsAnotherUser, Settling, must, provokes, should, watching
from .api import INITIATE, TOOL_CALL, Call, FutureAgi, message, turn

_OPEN_STATUSES = ("pending", "queued", "ongoing", "analyzing")
_TOOL_RESULT = message('{"found": true}', "tool", tool_call_id="call_1")
_SECOND_CALL = TOOL_CALL | {"id": "call_2", "function": {"name": "note", "arguments": "not JSON"}}
_TOOL_TURN = [
    message("Let me look.", "assistant", name="agent", tool_calls=[TOOL_CALL, _SECOND_CALL]),
    _TOOL_RESULT,
    message("noted", "tool", tool_call_id="call_2"),
    message("Done.", metadata={"model": " m ", "no": None, "nestedKey": [1, None, {"a_b": None}]}),
]


@watching(HISTORY)
@must
def chat_opening(call: Call) -> None:
    """Initiate gives the user's first line as the whole history, and no `input_message`."""
    reply = call.initiate()
    if echoed := reply.get("result", dict).get("input_message"):
        raise Broken("Initiate has an `input_message`.", reply, "none", shown(echoed))


@provokes(observed.USER_ROLE)
def chat_user_role(call: Call) -> None:
    call.initiate()
    call.talk()


@provokes(HISTORY)
def chat_history_grows(several: Iterable[Call]) -> None:
    answered = 0
    for call in several:
        call.initiate()
        answered += len(call.talk())
    if not answered:
        raise NeedsAnotherUser


@must
def chat_earlier_turns(chat: Call) -> None:
    """The agent's earlier turns come back as plain `assistant` text, with no tool messages."""
    chat.tell(*_TOOL_TURN)
    plain = [
        message(each["content"].strip(), speaker)
        for speaker, messages in chat.turns
        for each in messages
        if each["role"] != "tool"
    ]
    reply = chat.say()
    history = [each | {"content": each["content"].strip()} for each in history_of(reply)]
    reply.expect("Earlier turns are not plain text.", plain, history[: len(plain)])


@watching(HISTORY)
@must
def chat_repeat_is_a_turn(chat: Call) -> None:
    """A repeated request is a new turn."""
    chat.play(request := chat.saying())
    chat.play(request, "A repeated send")


@watching(HISTORY)
@must
def chat_isolated(api: FutureAgi) -> None:
    """Chats that are interleaved do not leak into each other."""
    calls = [api.call(), *api.start_run()[:2]]
    for call in calls:
        call.initiate()
    if all(call.ended for call in calls):
        raise NeedsAnotherUser
    for call in calls * ROUNDS_INTERLEAVED:
        if not call.ended:
            call.say(what="A send between those of other chats")


@watching(HISTORY)
@must
def chat_initiate_restarts(chat: Call) -> None:
    """Initiating again restarts the history."""
    chat.say()
    if chat.ended:
        raise NeedsAnotherUser
    chat.begin("A second initiate")


@watching(HISTORY)
@must
def chat_initiate_revives(api: FutureAgi) -> None:
    """Initiate revives a finished call while its execution is open."""
    for status in ("cancelled", "failed"):
        call = api.call()
        call.set_status(status)
        call.begin(f"An initiate on a {status} call")
    if len(call.execution.calls) > 1 and not api.users_never_leave:
        call = api.call()
        call.finish()
        call.begin("An initiate on a call that has ended")


@watching(HISTORY)
@must
def chat_initiate_ignores_messages(call: Call) -> None:
    """Messages that are sent with an initiate are ignored."""
    call.tell(message("Ignore this."), what="An initiate with messages", **INITIATE)


@provokes(observed.SEND_UNOPENED, HISTORY)
def chat_send_before_initiate(api: FutureAgi, own: Call) -> Settling:
    refused = {own: own.saying().refused("A send before any initiate", 400, "not running")}
    call = None
    if len(own.execution.calls) > 1:
        running, call = api.own_pair()
        running.initiate()
        what = "A send on a call that was never initiated"
        refused[call] = call.saying().refused(what, 400, "not ongoing")
    yield
    for each, reply in refused.items():
        _expect_harmless(each, reply, "pending")
    if call:
        call.set_status("ongoing")
        call.saying().send("A send on a call that was only set to `ongoing`")
    for each in refused:
        each.initiate("An initiate after a refused send")


@provokes(observed.SEND_ENDED)
def chat_send_after_end(call: Call) -> Settling:
    call.finish()
    phrases = ["not ongoing", "already ended"]
    if len(call.execution.calls) == 1:  # its execution is over too
        phrases.append("not running")
    refused = call.saying().refused("A send after the end", 400, *phrases)
    yield
    _expect_harmless(call, refused, "completed")


@provokes(observed.SEND_PATCHED, HISTORY)
def chat_send_after_patch(api: FutureAgi, chat: Call) -> Settling:
    for status in (*CLOSED_STATUSES, "analyzing", "queued", "pending"):
        _refuse_as(status, chat)
    chat.set_status("ongoing")
    chat.say(what="A send on a call that was set back to `ongoing`")
    closed = {status: api.chat() for status in ("cancelled", "completed")}
    refused = {status: _refuse_as(status, call) for status, call in closed.items()}
    yield
    for status, call in closed.items():
        _expect_harmless(call, refused[status], status)


def _refuse_as(status: str, call: Call) -> Reply:
    call.set_status(status)
    return call.saying().refused(f"A send on a call that was set to `{status}`", 400, "not ongoing")


def _expect_harmless(call: Call, refused: Reply, status: str) -> None:
    what, text = refused.request.name, refused.request.fields()["messages"][0]["content"]
    reply = call.reads(f"{what} changed the call's status {DEFECT}.", status=status)
    if text in (transcript := shown(reply.find("transcript"))):
        raise Broken(f"{what} is in the transcript.", reply, f"no {shown(text)}", transcript)


@watching(observed.SEND_ENDED)
@must
def chat_stays_ended(call: Call) -> None:
    """Setting an ended call to `ongoing` does not reopen it: "already ended" (quirk
    `send-fails-call`)."""
    if len(call.execution.calls) == 1:  # its execution would complete
        raise Needs("a dataset of 2 scenarios or more")
    call.finish()
    call.set_status("ongoing")
    call.saying().refused("A send on an ended call, set to `ongoing`,", 400, "already ended")


@provokes(ECHO)
def messages_echo(api: FutureAgi, chat: Call) -> None:
    for what, messages in {
        "A turn as `user`": [message("One.")],
        "A turn as `assistant`": [message("Two.", "assistant")],
        "A turn with tools": _TOOL_TURN,
        "A lone tool result": [_TOOL_RESULT],
        "A turn with empty fields": [message("Three.", name="", tool_calls=[], metadata={})],
    }.items():
        chat = chat.or_another()
        with api.case():
            chat.tell(*messages, what=what)


@watching(ECHO, HISTORY)
@must
def messages_any_text(api: FutureAgi, chat: Call) -> None:
    """Unicode, line breaks and long text come back unchanged."""
    for what, text in (TEXTS | {"Unicode in escapes": UNICODE}).items():
        chat = chat.or_another()
        with api.case():
            body = turn(message(text))
            chat.play(chat.sending({}).carrying(body, ensure_ascii=what not in TEXTS), what)
            if not chat.ended:
                chat.say(what=f"{what} was echoed, but the next send")


@watching(ECHO)
@must
def messages_trimmed(chat: Call) -> None:
    """Text is trimmed."""
    chat.tell(message(" \n Padded  text.\t ", name=" a ", tool_call_id=" b "), what="Padded text")


@watching(ECHO)
@should
def messages_numbers(chat: Call) -> None:
    """A number is taken as text."""
    chat.tell(message(42), message(0), what="A number for content")


@watching(ECHO)
@must
def messages_extras_dropped(chat: Call) -> None:
    """Null and unknown fields of a message or tool call are dropped."""
    nulls = message("Hi", name=None, tool_call_id=None, tool_calls=None, metadata=None)
    extras = message("Hi", tool_calls=[TOOL_CALL | {"bogus": 1}], bogus=1)
    reply = chat.tell(nulls, extras, what="A message with null and unknown fields")
    if "bogus" in (echoed := shown(reply.find("result.input_message"))):
        raise Broken("Unknown fields were echoed.", reply, "no `bogus`", echoed)


@must
def messages_metrics(api: FutureAgi, chat: Call) -> None:
    """`metrics` takes its five keys, with any number or null."""
    every = {"latency": 120, "tokens": 30, "cost": 0.002, "duration": 1.5, "response_time": 0}
    for given in (every, {"latency": None, "cost": -1}, None):
        chat = chat.or_another()
        with api.case():
            chat.tell(message("Hi"), metrics=given, what=f"A send with the metrics {shown(given)}")


@must
def call_lifecycle(call: Call) -> None:
    """A call reads `pending`, `ongoing` once initiated, and `completed` once ended."""
    call.reads(status="pending", ended_reason=None, transcript=[])
    call.initiate()
    if not call.ended:
        call.reads(status="ongoing")
    call.talk()
    if not call.ended:
        raise NeedsAnotherUser("a user who leaves")
    call.reads(status="completed")


@must
def call_transcript(chat: Call, several: Iterable[Call]) -> None:
    """The transcript has an entry for each side's turn, tool results included."""
    played = []
    for call in several:
        call.initiate()
        if not call.ended:
            call.tell(message(UNICODE, tool_calls=[TOOL_CALL]), _TOOL_RESULT)
        if not chat.ended:
            chat.say()
        call.talk()
        played.append(call)
    for call in played:  # only now, so that a server that lags is waited for once
        call.expect_transcript()


@must
def call_patch_keeps_transcript(chat: Call) -> Settling:
    """A PATCH leaves the transcript as it was."""
    chat.say()
    chat.expect_transcript()
    for status in (*CLOSED_STATUSES, *_OPEN_STATUSES):
        chat.set_status(status)
        chat.wait_for(status)
        chat.expect_transcript(f"A PATCH to `{status}` changed the transcript.")
    yield
    chat.expect_transcript("A PATCH changed the transcript a little later.")


@must
def call_patch_reads_back(api: FutureAgi) -> None:
    """PATCH allows any change of status, and the status reads back."""
    patched = {status: api.call() for status in (*_OPEN_STATUSES, *CLOSED_STATUSES)}
    patched["failed"].open()
    for status, call in patched.items():
        _go_through(call, "completed" if status == "cancelled" else "cancelled", status)
    # All are read only now, so that a server that lags is waited for once.
    for status, call in patched.items():
        call.reads(status=status)
    _go_through(api.call(), "failed", "ongoing", "completed", "failed", "completed", "pending")


def _go_through(call: Call, *statuses: str) -> None:
    for status in statuses:
        call.set_status(status).expect_fields(status=status)


@must
def call_patch_one_call(api: FutureAgi) -> Settling:
    """A PATCH changes no other call."""
    patched, other = api.own_pair()
    patched.set_status("failed")
    yield
    other.reads("A PATCH changed another call.", status="pending", ended_reason=None)


@must
def call_failed_reason(api: FutureAgi) -> None:
    """`failed` always stores the reason "Error processing simulation"."""
    for fields in ({}, {"ended_reason": "My own reason"}):
        reply = api.call().set_status("failed", **fields)
        reply.expect_fields(ended_reason="Error processing simulation")


@must
def call_reason(call: Call) -> None:
    """`completed` and `cancelled` store the caller's reason. A null or absent reason keeps the old
    one, and the open statuses ignore it."""
    for status in ("completed", "cancelled"):
        reason = f"Über-reason for {status}"
        for fields in ({"ended_reason": reason}, {}, {"ended_reason": None}):
            call.set_status(status, **fields).expect_fields(ended_reason=reason)
    call.reads(ended_reason=reason)
    for status in _OPEN_STATUSES:
        call.set_status(status, ended_reason="Ignored").expect_fields(ended_reason=reason)
    call.set_status("completed", ended_reason="").expect_fields(ended_reason="")


@must
def call_reason_cut(call: Call) -> None:
    """A reason is cut to 200 characters."""
    for status in ("completed", "cancelled"):
        reply = call.set_status(status, ended_reason="é" * 200 + "x" * 50)
        reply.expect_fields(ended_reason="é" * 200)


@must
def call_timestamps(api: FutureAgi, call: Call) -> None:
    """Initiate sets `started_at`. `completed`, `failed` and `cancelled` set `ended_at`, and no
    other status does."""
    for status in _OPEN_STATUSES:
        call.set_status(status).expect_fields(started_at=None, ended_at=None)
    for status in CLOSED_STATUSES:
        api.call().set_status(status).get("ended_at", str)
    api.chat().set_status("ongoing").get("started_at", str)
