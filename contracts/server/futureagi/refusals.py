"""Bodies that must be refused, and what a refusal says and leaves behind."""

from typing import Any, NamedTuple

from ...invariants import futureagi as observed
from ...invariants.exchanges import NOTHING, Broken, Probe, shown
from ..driver import WRONG_KEY
from ..trials import Rulebook, Settling
from .api import INITIATE, TOOL_CALL, Execution, FutureAgi, message, turn

RULES = Rulebook()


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


def expect_refused(api: FutureAgi, good: Probe, *table: Bad) -> None:
    """The good request with each of the bad bodies."""
    for bad in table:
        with api.case():
            request = good.carrying(bad.body).having(bad.about, is_misshapen=True)
            reply = api.send(request)
            reply.expect_refused(400, code=bad.code)
            if bad.field:
                reply.expect_fields(f"{request.name} does not name the field.", {"attr": bad.field})
                if not reply.each(place := f"details.{bad.field}", str):
                    raise Broken(f"{request.name} lacks its details.", reply, f"texts in `{place}`")


def _sends_refused(api: FutureAgi, subject: str, table: list[Bad]) -> None:
    chat, failures = api.chat().open(), api.state.failures
    for bad in table:
        expect_refused(api, chat.saying().called(subject), bad)
        if failures and failures[-1].reply.ok:  # that was a turn, and maybe the last
            chat = api.chat().open()


def _with_bodies(api: FutureAgi) -> list[Probe]:
    return [request for request in api.one_of_each() if request.body]


@RULES.provokes(observed.BAD_MESSAGE)
def bad_message(api: FutureAgi) -> None:
    _sends_refused(api, "A send", _BAD_MESSAGES)


@RULES.must(
    "refusals.bad-tool-call",
    "A tool call is 400 unless `id`, `type`, `function.name` and `function.arguments` are text.",
)
def bad_tool_call(api: FutureAgi) -> None:
    _sends_refused(api, "A tool call", _BAD_TOOL_CALLS)


@RULES.provokes(observed.BAD_STATUS)
def bad_status(api: FutureAgi) -> None:
    expect_refused(api, api.chat().patch("pending"), *_BAD_PATCHES)


@RULES.must("refusals.no-messages", 'A send without messages is 400 with "Messages are required".')
def no_messages(api: FutureAgi) -> None:
    _all_say(api, _NO_MESSAGES, "Messages are required")


@RULES.must(
    "refusals.blank-message",
    'Blank content is 400 with "Empty messages", even on a tool call or result.',
)
def blank_message(api: FutureAgi) -> None:
    _all_say(api, _BLANK_MESSAGES, "Empty messages")


def _all_say(api: FutureAgi, bodies: dict[str, Any], phrase: str) -> None:
    chat = api.chat().open()
    sends = (chat.sending(body).having(about) for about, body in bodies.items())
    api.each_refused(sends, 400, phrase, code="invalid")


@RULES.must(
    "refusals.unknown-key",
    "An unknown key at the top level or in `metrics` is 400, before a bad value.",
)
def unknown_key(api: FutureAgi) -> None:
    chat = api.chat().open()
    extra, send, patch = {"bogus": 1}, chat.saying(), chat.patch("ongoing")
    for good, bad in [
        (api.execute({}), Bad("an unknown key", extra)),
        (chat.execution.batch({}), Bad("an unknown key", extra)),
        (send, Bad("an unknown key", _with() | extra, "bogus")),
        (send, Bad("a key in camelCase", {"initiateChat": True}, "initiateChat")),
        (send, Bad("an unknown metric", _with() | {"metrics": extra})),
        (patch, Bad("an unknown key and status", {"status": "done"} | extra, "bogus")),
        (patch, Bad("an unknown key", {"status": "ongoing"} | extra, "bogus")),
    ]:
        expect_refused(api, good, bad)


@RULES.must(
    "refusals.bad-json",
    "A body that is no JSON object is 400, with `parse_error` if it is not JSON.",
)
def bad_json(api: FutureAgi) -> None:
    for good in _with_bodies(api):
        cut_short = good.having("JSON that is cut short", body='{"status": ')
        not_a_number = good.having("NaN", body='{"metrics": {"latency": NaN}}')
        api.each_refused([cut_short, not_a_number], 400, code="parse_error")
        bodies = ("null", '"text"', "1", "[1]")
        api.each_refused([good.having(f"the body `{body}`", body=body) for body in bodies], 400)


@RULES.must(
    "refusals.content-type", "A body is 415 unless it is labelled JSON, with or without charset."
)
def content_type(api: FutureAgi) -> None:
    mislabelled = (
        good.having(f"the label `{label}`" if label else "no label", content_type=label)
        for good in _with_bodies(api)
        for label in ("text/plain", "application/x-www-form-urlencoded", None)
    )
    api.each_refused(mislabelled, 415, code="unsupported_media_type")
    chat, batch = api.chat(), Execution(api).batch({})
    for good in (api.execute({}), batch, chat.initiating(), chat.patch("pending")):
        api.accepted(good.having("a charset", content_type="application/json; charset=utf-8"))


def _spoilt(good: Probe) -> list[Probe]:
    """The request in each form that is refused before it is looked at."""
    return [
        good.but(keys={}),
        good.but(keys=dict.fromkeys(FutureAgi.KEYS, WRONG_KEY)),
        good.but(content_type="text/plain"),
        good.carrying(good.fields() | {"bogus": 1}),
    ]


def _refuse_each(api: FutureAgi, requests: list[Probe]) -> None:
    for request in requests:
        api.refused(request, f"A bad {request.operation} request")


@RULES.must(
    "refusals.chat-unharmed",
    "A refused send or initiate leaves the chat as it was.",
    observed.HISTORY,
)
def chat_unharmed(api: FutureAgi) -> Settling:
    bodies = [*_BLANK_MESSAGES.values(), turn(), _with(role="system"), _calling(id="")]
    chat = api.chat().open()
    for _ in range(2):  # a restart shows only once there is a turn to lose
        chat = chat.or_another()
        _refuse_each(api, [*map(chat.sending, bodies), *_spoilt(chat.saying())])
        _refuse_each(api, _spoilt(chat.initiating()))
        chat.say(what="A send after refused ones")
    yield
    chat.expect_transcript("Refused requests changed the transcript.")


@RULES.must("refusals.call-unharmed", "A refused PATCH leaves the call as it was.")
def call_unharmed(api: FutureAgi) -> Settling:
    chat = api.chat().open()
    for status in ("cancelled", "completed", "failed"):
        bad_values = [chat.patch(status.upper()), chat.patch(status, ended_reason=True)]
        _refuse_each(api, [*_spoilt(chat.patch(status, ended_reason="Refused")), *bad_values])
    yield
    chat.reads("A refused PATCH changed the call.", status="ongoing", ended_reason=None)
    chat.say(what="A send after a refused PATCH")


@RULES.must(
    "refusals.execution-unharmed", "A refused execute or batch starts and hands out nothing."
)
def execution_unharmed(api: FutureAgi) -> None:
    untouched, execution = api.fetched(), Execution(api)
    _refuse_each(api, _spoilt(execution.batch({})) + _spoilt(api.execute({})))
    api.settle_alone()
    execution.take(api.accepted(execution.batch({}), "A batch after refused ones"))
    execution.fetch_until_refused()
    usual = len(untouched.calls)
    execution.batches[-1].expect("Refused batches used up calls.", usual, len(execution.calls))
    execution.reads("Refused requests changed the newest execution.", total_calls=usual)
