"""What comes back of the agent's messages."""

import json
from typing import Any

from simmock.contracts.server.driver import LONG_TEXT, UNICODE
from simmock.contracts.server.exchanges import NOTHING, Broken, Reply, expect, shown
from simmock.contracts.server.futureagi.api import TOOL_CALL, FutureAgi, message, turn
from simmock.contracts.server.rulebook import Group
from simmock.mockserver.spec import Json

MESSAGES = Group("messages")

_TOOL_FIELDS = ("name", "tool_call_id", "tool_calls", "metadata")
_METADATA = {"model": " m ", "unset": None, "nestedKey": [1, None, {"a_b": None}]}


def tool_turn(api: FutureAgi) -> list[Json]:
    second = TOOL_CALL | {"id": "call_2", "function": {"name": "note", "arguments": "not JSON"}}
    return [
        message(api.line(), "assistant", name="agent", tool_calls=[TOOL_CALL, second]),
        message('{"found": true}', "tool", tool_call_id="call_1"),
        message("noted", "tool", tool_call_id="call_2"),
        message(api.line(), metadata=_METADATA),
    ]


@MESSAGES.must(
    "echo", "A turn comes back in `input_message` and the history with its roles and tool data."
)
def echo(api: FutureAgi) -> None:
    chat = api.chat().open()
    only_result = message("done", "tool", tool_call_id="call_1")
    turns = [[message(api.line(), role)] for role in ("user", "assistant")]
    empty_fields = message(api.line(), name="", tool_calls=[], metadata={})
    for messages in [*turns, tool_turn(api), [only_result], [empty_fields]]:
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
    reply = api.chat().open().say(message(" \n Padded  text.\t ", name=" a ", tool_call_id=" b "))
    bare = message("Padded  text.", name="a", tool_call_id="b")
    _expect_echo(reply, "The text was not trimmed.", [bare])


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
    expect(reply, complaint, messages, [known_fields(each) for each in echoed])
    history = [known_fields(each) for each in reply.each("result.message_history", dict)]
    output = reply.each("result.output_message", str, "content")
    # Nothing says whether an empty closing line is kept.
    if output == [""] and history and history[-1].get("content"):
        output = []
    this_turn = history[: len(history) - len(output)][-len(messages) :]
    expect(reply, f"In the history: {complaint}", messages, this_turn)


def known_fields(echoed: Json) -> Json:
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
