"""Getting as far as an operation: keys, routes, methods, names and ids."""

import unicodedata
from collections.abc import Mapping

from simmock.contracts.server.driver import UNKNOWN_ID, UNKNOWN_NAME, WRONG_KEY
from simmock.contracts.server.exchanges import Broken, Probe, expect, expect_fields, shown
from simmock.contracts.server.futureagi.api import INITIATE, FutureAgi, message, turn
from simmock.contracts.server.rulebook import Group

AUTH = Group("auth")
ROUTES = Group("routes")

_KEY, _SECRET = FutureAgi.KEYS


@AUTH.must(
    "both-keys",
    "Every operation answers 401 `not_authenticated` if either key is missing or empty.",
)
def both_keys(api: FutureAgi) -> None:
    attempts = {
        "no keys": {},
        f"only `{_KEY}`": {_KEY: api.KEYS[_KEY]},
        f"only `{_SECRET}`": {_SECRET: api.KEYS[_SECRET]},
        f"an empty `{_KEY}`": {**api.KEYS, _KEY: ""},
        f"an empty `{_SECRET}`": {**api.KEYS, _SECRET: ""},
    }
    _all_refused(api, attempts, "not_authenticated")


@AUTH.must(
    "right-keys", "Every operation answers 401 `authentication_failed` if either key is wrong."
)
def right_keys(api: FutureAgi) -> None:
    attempts = {f"a wrong `{name}`": {**api.KEYS, name: WRONG_KEY} for name in api.KEYS}
    # A server for tests may take nearly any key, and then one that is almost right shows nothing.
    any_key = dict.fromkeys(api.KEYS, "simmock-has-no-such-key")
    if not api.send(api.look_up(api.target.dataset).but(keys=any_key)).ok:
        for name, variable in api.KEYS.items():
            for how, miss in api.target.near_misses(variable.removeprefix("$")).items():
                attempts[f"its `{name}` {how}"] = {**api.KEYS, name: miss.words}
    _all_refused(api, attempts, "authentication_failed")


def _all_refused(api: FutureAgi, attempts: Mapping[str, Mapping[str, str]], code: str) -> None:
    api.refused_with_keys([*api.one_of_each(), api.chat().saying()], attempts, code)


@AUTH.must("challenge", "A 401 carries `WWW-Authenticate: ApiKey`.")
def challenge(api: FutureAgi) -> None:
    for keys in ({}, dict.fromkeys(api.KEYS, WRONG_KEY)):
        reply = api.refused(api.look_up(api.target.dataset).but(keys=keys), "A stranger", 401)
        header = reply.headers.get("www-authenticate", "")
        if "apikey" not in header.lower():
            raise Broken("A 401 has the wrong challenge.", reply, "ApiKey", shown(header))


@ROUTES.must("exact-name", "A run test is found by its exact name, which the answer repeats.")
def exact_name(api: FutureAgi) -> None:
    name = api.target.dataset
    same = {"result.run_test_id": api.run_test, "result.run_test_name": name}
    expect_fields(api.accepted(api.look_up(name)), "A second look-up disagrees.", same)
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


@ROUTES.must(
    "unknown-id",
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
            with api.case():
                expect_unknown(api, request.but(ids={parameter: value}), about)


def expect_unknown(api: FutureAgi, request: Probe, about: str) -> None:
    what = f"{request.operation} with {about}"
    if request.operation in ("getRunTestId", "fetchBatch"):
        api.refused(request, what, 400, "not found", code="invalid")
        return
    reply = api.refused(request, what, 404, code="not_found")
    if isinstance(reply.json, dict) and "not found" not in reply.text.lower():  # or it is HTML
        raise Broken(f"{what} lacks its phrase.", reply, '404 with "not found"', alone=True)


@ROUTES.must("malformed-id", "An id that is not a lower-case dashed UUID is 404.")
def malformed_id(api: FutureAgi) -> None:
    for request in api.one_of_each()[1:]:
        [(parameter, value)] = request.ids.items()
        forms = {"no UUID": "abc", "undashed": value.replace("-", ""), "in capitals": value.upper()}
        for about, form in forms.items():
            if form != value:
                with api.case():
                    bad = request.but(ids={parameter: form}, routed=False)
                    api.refused(bad, f"{request.operation} with an id that is {about}", 404)


@ROUTES.must("final-slash", "A path without its final slash is 301 to the path with it.")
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


@ROUTES.must("wrong-method", "A wrong method is 405, and `Allow` names the right ones.")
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
                expect(reply, f"{what} has the wrong `Allow`.", [request.method], named)


@ROUTES.should(
    "order-of-checks",
    "Checks run in this order: route, keys, method, body, look-up, the execution's state, blank "
    "messages, the call's state.",
)
def order_of_checks(api: FutureAgi) -> None:
    chat = api.own_chat()
    good, blank = chat.sending(INITIATE), chat.sending(turn(message("")))
    bad = chat.sending({"initiate_chat": []})
    nowhere, unknown = ({"call_execution_id": each} for each in ("abc", UNKNOWN_ID))
    pairs = [
        ("no route and no keys", good.but(ids=nowhere, keys={}, routed=False), 404),
        ("no keys and a wrong method", good.but(method="PUT", keys={}), 401),
        ("no keys and a bad body", bad.but(keys={}), 401),
        ("no keys and an unknown id", good.but(ids=unknown, keys={}), 401),
        ("a wrong method and a bad body", bad.but(method="PUT"), 405),
        ("a bad body and an unknown id", bad.but(ids=unknown), 400),
        ("an unknown id and a blank message", blank.but(ids=unknown), 404),
    ]
    for about, request, status in pairs:
        with api.case():
            api.refused(request, f"A send with {about}", status)
    with api.case():
        api.refused(blank, "A blank send in a pending execution", 400, "not running")
    chat.open().set_status("cancelled")
    api.refused(blank, "A blank send on a cancelled call", 400, "Empty messages")
