"""Bodies that must be refused, and what a refusal says and leaves behind."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from simmock.contracts.server.driver import WRONG_KEY
from simmock.contracts.server.exchanges import (
    NOTHING,
    Broken,
    Probe,
    expect,
    expect_fields,
    shown,
)
from simmock.contracts.server.futureagi.api import (
    INITIATE,
    TOOL_CALL,
    Execution,
    FutureAgi,
    message,
    turn,
)
from simmock.contracts.server.rulebook import Group, Settling

REFUSALS = Group("refusals")


class Bad(NamedTuple):
    about: str
    body: Any
    field: str = ""
    code: str = ""
    """This and the field are given only where the real server's are known."""


def _with(**fields: Any) -> Any:
    return turn(message("Hi") | fields)


def _calling(**changes: Any) -> Any:
    call = {key: value for key, value in (TOOL_CALL | changes).items() if value is not NOTHING}
    return _with(tool_calls=[call])


_BAD_MESSAGES = [
    Bad("the role `system`", _with(role="system"), "messages", "invalid_choice"),
    Bad("a role in capitals", _with(role="USER"), "messages", "invalid_choice"),
    Bad("a padded role", _with(role=" user"), "messages", "invalid_choice"),
    Bad("a number for a role", _with(role=1), "messages", "invalid_choice"),
    Bad("no role", turn({"content": "Hi"}), "messages", "required"),
    Bad("a bad second message", turn(message("Hi"), message("Hi", "system")), "messages"),
    Bad("a boolean for content", _with(content=True), "messages"),
    Bad("an object for content", _with(content={"text": "Hi"}), "messages"),
    Bad("a list of parts", _with(content=[{"type": "text", "text": "Hi"}]), "messages"),
    Bad("NUL in its content", _with(content="a\0b"), "messages"),
    Bad("a lone surrogate", _with(content="a\ud800b")),
    Bad("a list for a name", _with(name=["x"]), "messages"),
    Bad("NUL in a `tool_call_id`", _with(tool_call_id="a\0"), "messages"),
    Bad("text for a message", turn("Hi"), "messages"),
    Bad("an object for `messages`", {"messages": message("Hi")}, "messages"),
    Bad("null for `initiate_chat`", _with() | {"initiate_chat": None}, "initiate_chat"),
    Bad("a word for `initiate_chat`", _with() | {"initiate_chat": "maybe"}, "initiate_chat"),
    Bad("a bad message beside `initiate_chat`", INITIATE | _with(role="system"), "messages"),
    Bad("a word for a metric", _with() | {"metrics": {"latency": "fast"}}),
    Bad("a list for a metric", _with() | {"metrics": {"tokens": [1]}}),
    Bad("a list for `metrics`", _with() | {"metrics": [1]}, "metrics"),
]
_BAD_TOOL_CALLS = [
    *(Bad(f"no `{key}`", _calling(**{key: NOTHING}), "messages", "required") for key in TOOL_CALL),
    Bad("a blank `id`", _calling(id=""), "messages"),
    Bad("a blank `type`", _calling(type=""), "messages"),
    Bad("no name", _calling(function={"arguments": "{}"}), "messages"),
    Bad("a blank name", _calling(function={"name": "", "arguments": "{}"}), "messages"),
    Bad("no arguments", _calling(function={"name": "f"}), "messages"),
    Bad("blank arguments", _calling(function={"name": "f", "arguments": ""}), "messages"),
    Bad("an object for arguments", _calling(function={"name": "f", "arguments": {}}), "messages"),
    Bad("the flat shape", _calling(function=NOTHING, name="f", arguments="{}"), "messages"),
]
_BAD_PATCHES = [
    Bad("no status", {"ended_reason": "x"}, "status", "required"),
    Bad("no body", NOTHING, "status", "required"),
    *(
        Bad(f"the status {shown(status)}", {"status": status}, "status", "invalid_choice")
        for status in ("FAILED", "Failed", " failed", "done", "canceled", "", 1)
    ),
    Bad("a null status", {"status": None}, "status"),
    Bad("a boolean for a reason", {"status": "completed", "ended_reason": True}, "ended_reason"),
    Bad("NUL in its reason", {"status": "completed", "ended_reason": "a\0"}, "ended_reason"),
]
_NO_MESSAGES = {
    "no body": NOTHING,
    "no `messages`": {},
    "null `messages`": {"messages": None},
    "an empty list": turn(),
    "only `metrics`": {"metrics": {"latency": 1}},
    "only `initiate_chat: false`": {"initiate_chat": False},
}
_BLANK_MESSAGES = {
    "empty content": _with(content=""),
    "only white space": _with(content=" \n\t "),
    "null content": _with(content=None),
    "no content": turn({"role": "user"}),
    "a blank second message": turn(message("Hi"), message("")),
    "a pure tool call": turn(message(None, "assistant", tool_calls=[TOOL_CALL])),
    "an empty tool result": turn(
        message("Hi", tool_calls=[TOOL_CALL]), message("", "tool", tool_call_id="call_1")
    ),
}


def expect_refused(api: FutureAgi, request: Probe, subject: str, bad: Bad) -> None:
    what = f"{subject} with {bad.about}"
    reply = api.refused(request, what, 400, code=bad.code)
    if bad.field:
        expect_fields(reply, f"{what} does not name the field.", {"attr": bad.field})
        texts = reply.find(f"details.{bad.field}")
        if not (texts and isinstance(texts, list) and all(isinstance(t, str) for t in texts)):
            wanted = f"`details.{bad.field}` as a list of texts"
            raise Broken(f"{what} lacks its details.", reply, wanted, shown(reply.find("details")))


def _all_refused(api: FutureAgi, subject: str, table: list[Bad]) -> None:
    chat = api.chat().open()
    for bad in table:
        with api.case():
            expect_refused(api, chat.sending(bad.body), subject, bad)
        if (
            api.state.failures and api.state.failures[-1].reply.ok
        ):  # that was a turn, and maybe the last
            chat = api.chat().open()


def _with_bodies(api: FutureAgi) -> Iterator[Probe]:
    return (request for request in api.one_of_each() if request.body)


@REFUSALS.must("bad-message", "A send of the wrong shape is 400, and names the field at fault.")
def bad_message(api: FutureAgi) -> None:
    _all_refused(api, "A send", _BAD_MESSAGES)


@REFUSALS.must(
    "bad-tool-call",
    "A tool call is 400 unless `id`, `type`, `function.name` and `function.arguments` are text.",
)
def bad_tool_call(api: FutureAgi) -> None:
    _all_refused(api, "A tool call", _BAD_TOOL_CALLS)


@REFUSALS.must("bad-status", "A PATCH is 400 unless it has one of the seven lower-case statuses.")
def bad_status(api: FutureAgi) -> None:
    chat = api.chat()
    for bad in _BAD_PATCHES:
        with api.case():
            expect_refused(api, chat.patching(bad.body), "A PATCH", bad)


@REFUSALS.must("no-messages", 'A send without messages is 400 with "Messages are required".')
def no_messages(api: FutureAgi) -> None:
    _all_say(api, _NO_MESSAGES, "Messages are required")


@REFUSALS.must(
    "blank-message", 'Blank content is 400 with "Empty messages", even on a tool call or result.'
)
def blank_message(api: FutureAgi) -> None:
    _all_say(api, _BLANK_MESSAGES, "Empty messages")


def _all_say(api: FutureAgi, bodies: dict[str, Any], phrase: str) -> None:
    chat = api.chat().open()
    for about, body in bodies.items():
        what = f"A send with {about}"
        with api.case():
            api.refused(chat.sending(body), what, 400, phrase, code="invalid")


@REFUSALS.must(
    "unknown-key", "An unknown key at the top level or in `metrics` is 400, before a bad value."
)
def unknown_key(api: FutureAgi) -> None:
    chat = api.chat().open()
    extra = {"bogus": 1}
    cases = [
        (api.execute, Bad("an unknown key", extra)),
        (chat.execution.batch, Bad("an unknown key", extra)),
        (chat.sending, Bad("an unknown key", _with() | extra, "bogus")),
        (chat.sending, Bad("a key in camelCase", {"initiateChat": True}, "initiateChat")),
        (chat.sending, Bad("an unknown metric", _with() | {"metrics": extra})),
        (chat.patching, Bad("an unknown key and status", {"status": "done"} | extra, "bogus")),
        (chat.patching, Bad("an unknown key", {"status": "ongoing"} | extra, "bogus")),
    ]
    for build, bad in cases:
        with api.case():
            request = build(bad.body)
            expect_refused(api, request, request.operation, bad)


@REFUSALS.must(
    "bad-json", "A body that is no JSON object is 400, with `parse_error` if it is not JSON."
)
def bad_json(api: FutureAgi) -> None:
    bodies = [
        Bad("JSON that is cut short", '{"status": ', code="parse_error"),
        Bad("NaN", '{"metrics": {"latency": NaN}}', code="parse_error"),
        *(Bad(f"the body `{body}`", body) for body in ("null", '"text"', "1", "[1]")),
    ]
    for request in _with_bodies(api):
        for bad in bodies:
            with api.case():
                expect_refused(api, request.but(body=bad.body), request.operation, bad)


@REFUSALS.must("content-type", "A body is 415 unless it is labelled JSON, with or without charset.")
def content_type(api: FutureAgi) -> None:
    for request in _with_bodies(api):
        for label in ("text/plain", "application/x-www-form-urlencoded", None):
            with api.case():
                what = f"{request.operation} labelled {f'`{label}`' if label else 'as nothing'}"
                mislabelled = request.but(content_type=label)
                api.refused(mislabelled, what, 415, code="unsupported_media_type")
    chat = api.chat()
    execute, batch = api.execute({}), Execution(api).batch({})
    for request in (execute, batch, chat.sending(INITIATE), chat.patch("pending")):
        labelled = request.but(content_type="application/json; charset=utf-8")
        api.accepted(labelled, f"{request.operation} with a charset")


def _spoilt(good: Probe) -> list[Probe]:
    """The request in each form that is refused before it is looked at."""
    assert good.body
    return [
        good.but(keys={}),
        good.but(keys=dict.fromkeys(FutureAgi.KEYS, WRONG_KEY)),
        good.but(content_type="text/plain"),
        good.but(body=good.body[:-1] + (", " if good.body != "{}" else "") + '"bogus": 1}'),
    ]


def _refuse_each(api: FutureAgi, requests: list[Probe]) -> None:
    for request in requests:
        api.refused(request, f"A bad {request.operation} request")


@REFUSALS.must("chat-unharmed", "A refused send or initiate leaves the chat as it was.")
def chat_unharmed(api: FutureAgi) -> Settling:
    bodies = [*_BLANK_MESSAGES.values(), turn(), _with(role="system"), _calling(id="")]
    chat = api.chat().open()
    for _ in range(2):  # a restart shows only once there is a turn to lose
        chat = chat.or_another()
        _refuse_each(api, [*map(chat.sending, bodies), *_spoilt(chat.saying())])
        _refuse_each(api, _spoilt(chat.sending(INITIATE)))
        reply = chat.say(what="A send after refused ones")
        chat.expect_history(reply, "Refused requests changed the history.")
    yield
    chat.expect_transcript("Refused requests changed the transcript.")


@REFUSALS.must("call-unharmed", "A refused PATCH leaves the call as it was.")
def call_unharmed(api: FutureAgi) -> Settling:
    chat = api.chat().open()
    for status in ("cancelled", "completed", "failed"):
        bad_values = [chat.patch(status.upper()), chat.patch(status, ended_reason=True)]
        _refuse_each(api, [*_spoilt(chat.patch(status, ended_reason="Refused")), *bad_values])
    yield
    chat.reads("A refused PATCH changed the call.", status="ongoing", ended_reason=None)
    chat.say(what="A send after a refused PATCH")


@REFUSALS.must("execution-unharmed", "A refused execute or batch starts and hands out nothing.")
def execution_unharmed(api: FutureAgi) -> None:
    untouched, execution = api.fetched(), Execution(api)
    _refuse_each(api, _spoilt(execution.batch({})) + _spoilt(api.execute({})))
    api.settle_alone()
    execution.take(api.accepted(execution.batch({}), "A batch after refused ones"))
    execution.fetch_until_refused()
    usual = len(untouched.calls)
    expect(execution.batches[-1], "Refused batches used up calls.", usual, len(execution.calls))
    execution.reads("Refused requests changed the newest execution.", total_calls=usual)
