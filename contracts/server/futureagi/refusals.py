"""Keys, routes and bodies that must be refused, and what a refusal says and leaves behind."""

import unicodedata
from urllib.parse import unquote

from ...invariants import futureagi as observed
from ...invariants.exchanges import NOTHING, Broken, shown
from ..driver import UNKNOWN_ID, WRONG_KEY, Request, each_refused, with_keys
from ..trials import Settling, must, provokes, should, watching
from .api import TOOL_CALL, UNKNOWN_NAME, Call, Execution, FutureAgi, message, turn

_ONE_KEY = {f"only `{name}`": {name: value} for name, value in FutureAgi.KEYS.items()}
_A_WRONG_KEY = {f"a wrong `{name}`": {**FutureAgi.KEYS, name: WRONG_KEY} for name in FutureAgi.KEYS}
_WRONG_KEYS = dict.fromkeys(FutureAgi.KEYS, WRONG_KEY)
_HI = message("Hi")
_SYSTEM = message("Hi", "system")
_CALLING = message("Hi", tool_calls=[TOOL_CALL])
_BLANK = {
    "empty content": [message("")],
    "only white space": [message(" \n\t ")],
    "null content": [message(None)],
    "no content": [{"role": "user"}],
    "a blank second message": [_HI, message("")],
    "a pure tool call": [message(None, "assistant", tool_calls=[TOOL_CALL])],
    "an empty tool result": [_CALLING, message("", "tool", tool_call_id="call_1")],
}


def expect_keys_needed(*requests: Request) -> None:
    each_refused(with_keys(requests, _ONE_KEY), 401, code="not_authenticated")
    each_refused(with_keys(requests, _A_WRONG_KEY), 401, code="authentication_failed")


def expect_unknown(good: Request, about: str = "an unknown id", id_: str = UNKNOWN_ID) -> None:
    with good.api.case():
        reply = good.having(about, ids=dict.fromkeys(good.ids, id_)).send()
        if good.operation in ("getRunTestId", "fetchBatch"):
            reply.expect_refused(400, "not found", code="invalid")
        elif isinstance(reply.json, dict):
            reply.expect_refused(404, "not found", code="not_found")
        else:  # it may be HTML
            reply.expect_refused(404)


def expect_named(bad: Request, field: str, code: str = "") -> None:
    """It is 400 for that field. A code is given only where the real server's is known."""
    with bad.api.case():
        reply = bad.refused("", 400, code=code)
        reply.expect_fields(attr=field)
        if not reply.texts(f"details.{field}.*"):
            raise Broken(f"{bad.name} lacks its details.", reply, f"texts in `details.{field}`")


def expect_invalid(good: Request, place: str, *values: object, code: str = "") -> None:
    """Each value at that place is 400 for the top-level field."""
    for value in values:
        expect_named(good.spoilt(place, value), place.partition(".")[0], code)


def expect_required(good: Request, *places: str) -> None:
    for place in places:
        expect_invalid(good, place, NOTHING, code="required")


@provokes(observed.BOTH_KEYS)
def auth_both_keys(api: FutureAgi) -> None:
    empty = {f"an empty `{name}`": {**api.KEYS, name: ""} for name in api.KEYS}
    each_refused(with_keys(api.one_of_each(), {"no keys": {}, **_ONE_KEY, **empty}))


@must
def auth_right_keys(api: FutureAgi) -> None:
    """Every operation answers 401 `authentication_failed` if either key is wrong."""
    attempts = _A_WRONG_KEY.copy()
    # A server for tests may take nearly any key, and then one that is almost right shows nothing.
    if not api.look_up().but(keys=dict.fromkeys(api.KEYS, "simmock-has-no-such-key")).send().ok:
        for name, variable in api.KEYS.items():
            for how, (words, _) in api.target.near_misses(variable.removeprefix("$")).items():
                attempts[f"its `{name}` {how}"] = {**api.KEYS, name: words}
    each_refused(with_keys(api.one_of_each(), attempts), 401, code="authentication_failed")


@must
def auth_challenge(api: FutureAgi) -> None:
    """A 401 carries `WWW-Authenticate: ApiKey`."""
    for keys in ({}, _WRONG_KEYS):
        reply = api.look_up().but(keys=keys).refused("A stranger", 401)
        header = reply.headers.get("www-authenticate", "")
        if "apikey" not in header.lower():
            raise Broken("A 401 has the wrong challenge.", reply, "ApiKey", shown(header))


@must
def routes_exact_name(api: FutureAgi) -> None:
    """A run test is found by its exact name, which the answer repeats."""
    name = api.target.dataset
    api.look_up().accepted().expect_fields("result", run_test_id=api.run_test, run_test_name=name)
    for about, near in {
        "in another letter case": name.swapcase(),
        "with a space after it": name + " ",
        "without its last letter": name[:-1],
        "percent-encoded twice": "".join(f"%{byte:02X}" for byte in name.encode()),
        "in Unicode's composed form": unicodedata.normalize("NFC", name),
        "in Unicode's decomposed form": unicodedata.normalize("NFD", name),
    }.items():
        if near != name and near.strip(" ."):
            with api.case():
                reply = api.look_up(near).send()  # it may well be the name of another run test
                if reply.find("result.run_test_id") == api.run_test:
                    raise Broken(f"The name was found {about}.", reply, '400 with "not found"')


@must
def routes_unknown_id(call: Call, one_of_each: list[Request]) -> None:
    """An unknown name or execution is 400 with "not found", and any other unknown id is 404."""
    look_up, *others = one_of_each
    expect_unknown(look_up, "an unknown name", UNKNOWN_NAME)
    expect_unknown(look_up, "an odd name", f"{UNKNOWN_NAME} é返?#%'")
    for request in others:
        expect_unknown(request)
        other = call if request.operation == "fetchBatch" else call.execution
        expect_unknown(request, "an id of another kind", other.id)


@must
def routes_malformed_id(one_of_each: list[Request]) -> None:
    """An id that is not a lower-case dashed UUID is 404."""
    for request in one_of_each[1:]:
        [(parameter, value)] = request.ids.items()
        forms = {"no UUID": "abc", "undashed": value.replace("-", ""), "in capitals": value.upper()}
        for about, form in forms.items():
            if form != value:
                bad = request.having(f"an id that is {about}", ids={parameter: form}, routed=False)
                each_refused([bad], 404)


@must
def routes_final_slash(api: FutureAgi) -> None:
    """A path without its final slash is 301 to the path with it."""
    for request in api.one_of_each():
        what = f"{request.name} without its final slash"
        with api.case():
            bare = request.but(template=request.template.rstrip("/"), routed=False)
            reply = bare.refused(what, 301)
            location = reply.headers.get("location", "")
            if not unquote(location.partition("?")[0]).endswith(unquote(request.path)):
                raise Broken(f"{what} is sent elsewhere.", reply, request.path, shown(location))


@must
def routes_wrong_method(api: FutureAgi) -> None:
    """A wrong method is 405, and `Allow` names the right ones."""
    for request in api.one_of_each():
        # Never DELETE: a server that took it would lose something of its owner's.
        for method in ("PUT", "GET" if request.method == "POST" else "POST"):
            what = f"{method} on the path of {request.operation}"
            with api.case():
                wrong = request.but(method=method, body=None if method == "GET" else request.body)
                reply = wrong.refused(what, 405, code="method_not_allowed")
                allowed = reply.headers.get("allow", "").replace(",", " ").split()
                named = [each for each in (request.method, method) if each in allowed]
                reply.expect(f"{what} has the wrong `Allow`.", [request.method], named)


@should
def routes_order_of_checks(own: Call) -> None:
    """Checks run in this order: route, keys, method, body, look-up, the execution's state, blank
    messages, the call's state."""
    good, blank = own.opening(), own.sending(turn(message("")))
    bad, stranger = good.spoilt("initiate_chat", []), good.having("no keys", keys={})
    nowhere, unknown = {"call_execution_id": "abc"}, {"call_execution_id": UNKNOWN_ID}
    for status, request in [
        (404, stranger.having("no route", ids=nowhere, routed=False)),
        (401, stranger.having("a wrong method", method="PUT")),
        (401, stranger.having("an unknown id", ids=unknown)),
        (401, bad.having("no keys", keys={})),
        (405, bad.having("a wrong method", method="PUT")),
        (400, bad.having("an unknown id", ids=unknown)),
        (404, blank.having("an unknown id and a blank message", ids=unknown)),
    ]:
        each_refused([request], status)
    blank.refused("A blank send in a pending execution", 400, "not running")
    own.open().set_status("cancelled")
    blank.refused("A blank send on a cancelled call", 400, "Empty messages")


@provokes(observed.BAD_MESSAGE)
def refusals_bad_message(chat: Call) -> None:
    send, parts = chat.saying(), [{"type": "text", "text": "Hi"}]
    expect_invalid(send, "messages.0.role", "system", "USER", " user", 1, code="invalid_choice")
    expect_required(send, "messages.0.role")
    expect_invalid(send, "messages.0.content", True, {"text": "Hi"}, parts, "a\0b")
    expect_invalid(send, "messages.0.name", ["x"])
    expect_invalid(send, "messages.0.tool_call_id", "a\0")
    expect_invalid(send, "messages", [_HI, _SYSTEM], ["Hi"], _HI)
    expect_invalid(chat.opening(), "messages", [_SYSTEM])
    expect_invalid(send, "initiate_chat", None, "maybe")
    expect_invalid(send, "metrics", [1])
    # It is not known which field the real server names for these.
    unnamed = {"messages.0.content": "a\ud800b", "metrics.latency": "fast", "metrics.tokens": [1]}
    each_refused(map(send.spoilt, unnamed, unnamed.values()), 400)


@must
def refusals_bad_tool_call(chat: Call) -> None:
    """A tool call is 400 unless `id`, `type`, `function.name` and `function.arguments` are text."""
    send, call = chat.sending(turn(_CALLING)), "messages.0.tool_calls.0"
    expect_required(send, f"{call}.id", f"{call}.type", f"{call}.function")
    expect_invalid(send, f"{call}.id", "")
    expect_invalid(send, f"{call}.type", "")
    expect_invalid(send, f"{call}.function.name", NOTHING, "")
    expect_invalid(send, f"{call}.function.arguments", NOTHING, "", {})
    expect_invalid(send, call, {"id": "1", "type": "function", "name": "f", "arguments": "{}"})


@provokes(observed.BAD_STATUS)
def refusals_bad_status(call: Call) -> None:
    patch = call.patch("completed", ended_reason="x")
    statuses = ("FAILED", "Failed", " failed", "done", "canceled", "", 1)
    expect_invalid(patch, "status", *statuses, code="invalid_choice")
    expect_invalid(patch, "status", None)
    expect_required(patch, "status")
    expect_named(patch.carrying(NOTHING).having("no body"), "status", "required")
    expect_invalid(patch, "ended_reason", True, "a\0")


@must
def refusals_no_messages(chat: Call) -> None:
    """A send without messages is 400 with "Messages are required"."""
    only_others = [{}, {"metrics": {"latency": 1}}, {"initiate_chat": False}]
    bodies = (NOTHING, {"messages": None}, turn(), *only_others)
    sends = (chat.sending(body).having(shown(body)) for body in bodies)
    each_refused(sends, 400, "Messages are required", code="invalid")


@must
def refusals_blank_message(chat: Call) -> None:
    """Blank content is 400 with "Empty messages", even on a tool call or result."""
    sends = (chat.sending(turn(*messages)).having(about) for about, messages in _BLANK.items())
    each_refused(sends, 400, "Empty messages", code="invalid")


@must
def refusals_unknown_key(api: FutureAgi, chat: Call) -> None:
    """An unknown key at the top level or in `metrics` is 400, before a bad value."""
    for good in (chat.saying(), chat.patch("done").having("a bad status"), chat.patch("ongoing")):
        expect_invalid(good, "bogus", 1)
    expect_invalid(chat.sending({}), "initiateChat", True)
    unnamed = [good.spoilt("bogus", 1) for good in (api.execute(), chat.execution.batch())]
    each_refused([*unnamed, chat.saying().spoilt("metrics", {"bogus": 1})], 400)


@must
def refusals_bad_json(one_of_each: list[Request]) -> None:
    """A body that is no JSON object is 400, with `parse_error` if it is not JSON."""
    codes = {'{"status": ': "parse_error", '{"metrics": {"latency": NaN}}': "parse_error"}
    codes |= dict.fromkeys(("null", '"text"', "1", "[1]"), "")
    for good in (each for each in one_of_each if each.body):
        for body, code in codes.items():
            each_refused([good.having(f"the body `{body}`", body=body)], 400, code=code)


@must
def refusals_content_type(api: FutureAgi, call: Call, execution: Execution) -> None:
    """A body is 415 unless it is labelled JSON, with or without charset."""
    requests = (api.execute(), execution.batch(), call.opening(), call.patch("pending"))
    for label in ("text/plain", "application/x-www-form-urlencoded", None):
        about = f"the label `{label}`" if label else "no label"
        mislabelled = (good.having(about, content_type=label) for good in requests)
        each_refused(mislabelled, 415, code="unsupported_media_type")
    for good in requests:
        good.having("a charset", content_type="application/json; charset=utf-8").accepted()


def _turn_away(*requests: Request) -> None:
    """Sends each in every form that is refused before it is looked at."""
    for good in requests:
        good.having("no keys", keys={}).refused()
        good.having("wrong keys", keys=_WRONG_KEYS).refused()
        good.having("the label `text/plain`", content_type="text/plain").refused()
        good.spoilt("bogus", 1).refused()


@watching(observed.HISTORY)
@must
def refusals_chat_unharmed(chat: Call) -> Settling:
    """A refused send or initiate leaves the chat as it was."""
    no_id = message("Hi", tool_calls=[TOOL_CALL | {"id": ""}])
    for _ in range(2):  # a restart shows only once there is a turn to lose
        chat = chat.or_another()
        for messages in (*_BLANK.values(), [], [_SYSTEM], [no_id]):
            chat.sending(turn(*messages)).refused("A bad send")
        _turn_away(chat.saying(), chat.opening())
        chat.say(what="A send after refused ones")
    yield
    chat.expect_transcript("Refused requests changed the transcript.")


@must
def refusals_call_unharmed(chat: Call) -> Settling:
    """A refused PATCH leaves the call as it was."""
    for status in ("cancelled", "completed", "failed"):
        _turn_away(chat.patch(status, ended_reason="Refused"))
        chat.patch(status).spoilt("status", status.upper()).refused()
        chat.patch(status).spoilt("ended_reason", True).refused()
    yield
    chat.reads("A refused PATCH changed the call.", status="ongoing", ended_reason=None)
    chat.say(what="A send after a refused PATCH")


@must
def refusals_execution_unharmed(api: FutureAgi, fetched: Execution, execution: Execution) -> None:
    """A refused execute or batch starts and hands out nothing."""
    _turn_away(execution.batch(), api.execute())
    api.settle_alone()
    execution.fetch("A batch after refused ones")
    usual, given = len(fetched.calls), len(execution.fetch_until_refused().calls)
    execution.batches[-1].expect("Refused batches used up calls.", usual, given)
    execution.reads("Refused requests changed the newest execution.", total_calls=usual)
