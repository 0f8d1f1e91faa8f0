"""Getting as far as an operation: the SDK's path, keys, routes, methods, names and ids."""

import unicodedata

from ...invariants import futureagi as observed
from ...invariants.exchanges import Broken, Probe, shown
from ...invariants.observer import HAPPY_PATH
from ..driver import UNKNOWN_ID, UNKNOWN_NAME, WRONG_KEY, sample, with_keys
from ..trials import Rulebook
from .api import Execution, FutureAgi, message, turn

RULES = Rulebook()

_ONE_KEY = {f"only `{name}`": {name: value} for name, value in FutureAgi.KEYS.items()}
_A_WRONG_KEY = {f"a wrong `{name}`": {**FutureAgi.KEYS, name: WRONG_KEY} for name in FutureAgi.KEYS}


@RULES.provokes(HAPPY_PATH)
def happy_path(api: FutureAgi) -> None:
    api.act_as_the_sdk()


@RULES.must(
    "flow.every-call", "Each call of each batch can be initiated and answered.", observed.HISTORY
)
def every_call(api: FutureAgi) -> None:
    for chat in sample(Execution(api).fetch_until_refused().calls):
        chat.begin()


@RULES.provokes(observed.BOTH_KEYS)
def both_keys(api: FutureAgi) -> None:
    empty = {f"an empty `{name}`": {**api.KEYS, name: ""} for name in api.KEYS}
    requests = [*api.one_of_each(), api.chat().saying()]
    api.provoke(with_keys(requests, {"no keys": {}, **_ONE_KEY, **empty}))


@RULES.must(
    "auth.right-keys", "Every operation answers 401 `authentication_failed` if either key is wrong."
)
def right_keys(api: FutureAgi) -> None:
    attempts = _A_WRONG_KEY.copy()
    # A server for tests may take nearly any key, and then one that is almost right shows nothing.
    any_key = dict.fromkeys(api.KEYS, "simmock-has-no-such-key")
    if not api.send(api.look_up(api.target.dataset).but(keys=any_key)).ok:
        for name, variable in api.KEYS.items():
            for how, miss in api.target.near_misses(variable.removeprefix("$")).items():
                attempts[f"its `{name}` {how}"] = {**api.KEYS, name: miss.words}
    requests = [*api.one_of_each(), api.chat().saying()]
    api.each_refused(with_keys(requests, attempts), 401, code="authentication_failed")


def expect_keys_needed(api: FutureAgi, requests: list[Probe]) -> None:
    api.each_refused(with_keys(requests, _ONE_KEY), 401, code="not_authenticated")
    api.each_refused(with_keys(requests, _A_WRONG_KEY), 401, code="authentication_failed")


@RULES.must("auth.challenge", "A 401 carries `WWW-Authenticate: ApiKey`.")
def challenge(api: FutureAgi) -> None:
    for keys in ({}, dict.fromkeys(api.KEYS, WRONG_KEY)):
        reply = api.refused(api.look_up(api.target.dataset).but(keys=keys), "A stranger", 401)
        header = reply.headers.get("www-authenticate", "")
        if "apikey" not in header.lower():
            raise Broken("A 401 has the wrong challenge.", reply, "ApiKey", shown(header))


@RULES.must("routes.exact-name", "A run test is found by its exact name, which the answer repeats.")
def exact_name(api: FutureAgi) -> None:
    name = api.target.dataset
    same = {"result.run_test_id": api.run_test, "result.run_test_name": name}
    api.accepted(api.look_up(name)).expect_fields("A second look-up disagrees.", same)
    near_misses = {
        "in another letter case": name.swapcase(),
        "with a space after it": name + " ",
        "without its last letter": name[:-1],
        "percent-encoded twice": "".join(f"%{byte:02X}" for byte in name.encode()),
        "in Unicode's composed form": unicodedata.normalize("NFC", name),
        "in Unicode's decomposed form": unicodedata.normalize("NFD", name),
    }
    for about, near in near_misses.items():
        if near != name and near.strip(" ."):
            with api.case():
                # It may well be the name of another run test.
                reply = api.send(api.look_up(near))
                if reply.find("result.run_test_id") == api.run_test:
                    raise Broken(f"The name was found {about}.", reply, '400 with "not found"')


@RULES.must(
    "routes.unknown-id",
    'An unknown name or execution is 400 with "not found", and any other unknown id is 404.',
)
def unknown_id(api: FutureAgi) -> None:
    chat = api.chat()
    for request in [*api.one_of_each(), chat.saying()]:
        [parameter] = request.ids
        other_kind = chat.id if parameter == "test_execution_id" else chat.execution.id
        unknown = {"an unknown id": UNKNOWN_ID, "an id of another kind": other_kind}
        if parameter == "run_test_name":
            unknown = {"an unknown name": UNKNOWN_NAME, "an odd name": f"{UNKNOWN_NAME} é返?#%'"}
        for about, value in unknown.items():
            expect_unknown(api, request, about, value)


def expect_unknown(
    api: FutureAgi, good: Probe, about: str = "an unknown id", id_: str = UNKNOWN_ID
) -> None:
    with api.case():
        reply = api.send(good.having(about, ids=dict.fromkeys(good.ids, id_)))
        if good.operation in ("getRunTestId", "fetchBatch"):
            reply.expect_refused(400, "not found", code="invalid")
        elif isinstance(reply.json, dict):
            reply.expect_refused(404, "not found", code="not_found")
        else:  # it may be HTML
            reply.expect_refused(404)


@RULES.must("routes.malformed-id", "An id that is not a lower-case dashed UUID is 404.")
def malformed_id(api: FutureAgi) -> None:
    for request in api.one_of_each()[1:]:
        [(parameter, value)] = request.ids.items()
        forms = {"no UUID": "abc", "undashed": value.replace("-", ""), "in capitals": value.upper()}
        malformed = (
            request.having(f"an id that is {about}", ids={parameter: form}, routed=False)
            for about, form in forms.items()
            if form != value
        )
        api.each_refused(malformed, 404)


@RULES.must("routes.final-slash", "A path without its final slash is 301 to the path with it.")
def final_slash(api: FutureAgi) -> None:
    for request in api.one_of_each():
        with api.case():
            what = f"{request.operation} without its final slash"
            bare = request.but(template=request.template.rstrip("/"), routed=False)
            reply = api.refused(bare, what, 301)
            location = reply.headers.get("location", "")
            ending = request.template.rpartition("}")[2]
            if not location.partition("?")[0].endswith(ending):
                raise Broken(f"{what} is sent elsewhere.", reply, request.path, shown(location))


@RULES.must("routes.wrong-method", "A wrong method is 405, and `Allow` names the right ones.")
def wrong_method(api: FutureAgi) -> None:
    for request in api.one_of_each():
        # Never DELETE: a server that took it would lose something of its owner's.
        on_call = request.operation in ("getCall", "updateCall")
        for method in ("PUT", "POST" if on_call or request.method == "GET" else "GET"):
            with api.case():
                what = f"{method} on the path of {request.operation}"
                wrong = request.but(method=method, body=None if method == "GET" else request.body)
                reply = api.refused(wrong, what, 405, code="method_not_allowed")
                allowed = reply.headers.get("allow", "").replace(",", " ").split()
                named = [each for each in (request.method, method) if each in allowed]
                reply.expect(f"{what} has the wrong `Allow`.", [request.method], named)


@RULES.should(
    "routes.order-of-checks",
    "Checks run in this order: route, keys, method, body, look-up, the execution's state, blank "
    "messages, the call's state.",
)
def order_of_checks(api: FutureAgi) -> None:
    chat = api.own_chat()
    good, blank = chat.initiating(), chat.sending(turn(message("")))
    bad = chat.sending({"initiate_chat": []})
    nowhere, unknown = ({"call_execution_id": each} for each in ("abc", UNKNOWN_ID))
    for status, request in [
        (404, good.having("no route and no keys", ids=nowhere, keys={}, routed=False)),
        (401, good.having("no keys and a wrong method", method="PUT", keys={})),
        (401, bad.having("no keys and a bad body", keys={})),
        (401, good.having("no keys and an unknown id", ids=unknown, keys={})),
        (405, bad.having("a wrong method and a bad body", method="PUT")),
        (400, bad.having("a bad body and an unknown id", ids=unknown)),
        (404, blank.having("an unknown id and a blank message", ids=unknown)),
    ]:
        api.each_refused([request], status)
    api.each_refused([blank.called("A blank send in a pending execution")], 400, "not running")
    chat.open().set_status("cancelled")
    api.refused(blank, "A blank send on a cancelled call", 400, "Empty messages")
