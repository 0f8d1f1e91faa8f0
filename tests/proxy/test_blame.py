"""Each fault is put down to the side that made it, and to no other."""

import gzip
import json
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import brotli
import pytest
import requests

from simmock import ClientError, FutureAgiClient, NetraClient
from simmock.contracts.proxy import referee, watching
from simmock.contracts.server.check import check_server, server_rules
from tests.mock import test_futureagi_recordings as recorded
from tests.mock.test_client_rules import BROKEN as BROKEN_CLIENTS
from tests.proxy.support import proxied
from tests.server_checks import broken_futureagi, broken_netra
from tests.server_checks.proxy import Answer, accepting, dataset, editing, serving, setting, target
from tests.support import scripted

F, N = "futureagi", "netra"
ELSEWHERE = {F: broken_futureagi.BROKEN, N: broken_netra.BROKEN}
UNFINISHED = "run.conversations-end"


def right_client(api, platform):
    keys = ("test-api-key", "test-secret-key")
    client = FutureAgiClient(api.url, *keys) if platform == F else NetraClient(api.url, keys[0])
    with suppress(ClientError):
        client.run("plain", lambda lines: f" Reply {len(lines)} ")


def sides(api):
    return [rule for rule in api.broken if not rule.startswith("run.")]


@pytest.mark.parametrize("platform", [F, N])
def test_a_right_pair_has_no_finding(platform):
    with (
        serving(data=dataset(25)) as server,
        proxied(server.url) as api,
        ThreadPoolExecutor(3) as pool,
    ):
        list(pool.map(right_client, [api] * 3, [platform] * 3))
    assert (api.result.passed, api.broken) == (True, [])
    turns = api.result.operations["sendMessage" if platform == F else "agentResponse"]
    assert turns.successes == 3 * 25 * (4 if platform == F else 3)


@pytest.mark.parametrize("client", BROKEN_CLIENTS, ids=lambda client: client.__name__)
def test_a_broken_client_breaks_the_same_rule_as_on_the_mock(serve, client):
    mock = serve(scripted(), scripted("big", size=11))
    with proxied(mock.url) as api:
        client(api)
    assert sides(api) == mock.rules_broken() == [BROKEN_CLIENTS[client]]


@pytest.mark.parametrize("platform", [F, N])
def test_a_right_server_is_never_blamed_however_it_is_provoked(platform):
    with serving() as server, proxied(server.url) as api:
        assert check_server(target(api, platform, examples=5)).passed
    assert "client.known-ids" in api.broken
    assert [rule for rule in api.broken if not rule.startswith("client.")] == [UNFINISHED]


def test_the_real_servers_recorded_turns_break_no_rule(serve):
    cases = [
        case for case in recorded.CASES if "quirk" not in case and "input_message" in str(case)
    ]
    server = serve(**recorded.KEYS)
    for case in cases:
        server.mock.reset(recorded.DATASETS)
        with proxied(server.url) as api:
            recorded.replay(case, api.port)
        assert [str(each) for each in api.result.findings if each.rule.startswith("server.")] == []
    assert cases


def refuses_the_later_turns(call):
    if "Reply 2" in str(call.body):
        return Answer(409, {"error": {"code": "conflict", "message": "No."}})
    return call.forward()


def forgets_the_keys(call):
    return call.forward(headers={"x-api-key": "invalid"} if call.given("initiate_chat") else {})


SEEN_WITH_A_RIGHT_CLIENT = [
    (
        F,
        "answers.status",
        lambda call: Answer(500, {}) if call.given("messages") else call.forward(),
    ),
    (F, "answers.content-type", None),
    (F, "answers.body", None),
    (F, "answers.body", editing("sendMessage", lambda result, call: result.pop("message_history"))),
    (F, "answers.body", editing("sendMessage", lambda result, call: result.pop("chat_ended"))),
    (F, "answers.snake-case", None),
    (F, "flow.happy-path", forgets_the_keys),
    (F, "flow.happy-path", ELSEWHERE[F]["flow.every-call"]),
    (F, "flow.happy-path", setting("getRunTestId", run_test_id=broken_futureagi.OTHER_ID)),
    (F, "execution.separate", None),
    (F, "batch.no-repeat", None),
    (F, "batch.has-more", None),
    (F, "batch.size", None),
    (F, "batch.every-scenario", "hidden-scenarios"),
    (F, "batch.late", None),
    (F, "chat.user-role", None),
    (F, "chat.history-grows", None),
    (F, "messages.echo", ELSEWHERE[F]["messages.trimmed"]),
    (N, "flow.happy-path", None),
    (N, "flow.happy-path", refuses_the_later_turns),
    (N, "flow.happy-path", ELSEWHERE[N]["turn.decision"]),
    (N, "answers.content-type", None),
    (N, "run.ids", None),
    (N, "turn.unique-ids", None),
]
"""None stands for the server that is broken in that way for `check-server`."""


def broken_server(rule, fault):
    if isinstance(fault, str):
        return serving(quirks=frozenset([fault]))
    return serving(fault, dataset(12 if rule.startswith(("batch", "flow")) else 3))


@pytest.mark.parametrize(("platform", "rule", "fault"), SEEN_WITH_A_RIGHT_CLIENT)
def test_a_broken_server_is_blamed_and_the_client_is_not(platform, rule, fault):
    fault = fault or ELSEWHERE[platform][rule]
    with broken_server(rule, fault) as server, proxied(server.url) as api:
        for _ in range(2 if rule == "execution.separate" else 1):
            right_client(api, platform)
    assert f"server.{rule}" in api.broken
    assert all(each.startswith("server.") for each in sides(api)), api.result.findings
    assert not api.result.passed


def sends_without_a_secret(api):
    api.get("/simulate/run-tests/get-id-by-name/plain/", headers={"x-secret-key": None})


def starts_without_a_key(api):
    body = {"name": "", "datasetId": "plain"}
    api.post("/evaluations/test_run/multi-turn/initialize", body, headers={"x-api-key": None})


def sends_a_blank(api):
    call = api.calls()[0]
    api.initiate(call)
    api.say(call, " ")


def misspells_a_status(api):
    api.set_status(api.calls()[0], "FAILED")


def misspells_a_runs_status(api):
    api.close_run(api.initialize()[0], "done")


def sends_after_a_report(api):
    [call] = api.calls()
    api.initiate(call)
    api.set_status(call, "failed")
    api.say(call, "Hi")


def by_name(name):
    return next(client for client in BROKEN_CLIENTS if client.__name__ == name)


SEEN_WITH_A_BROKEN_CLIENT = [
    ("auth.both-keys", accepting("getRunTestId", 401), sends_without_a_secret),
    ("auth.key-needed", accepting("initializeRun", 401), starts_without_a_key),
    ("answers.headers", None, sends_without_a_secret),
    ("answers.error-envelope", ELSEWHERE[F]["answers.error-envelope"], by_name("invents_an_id")),
    ("refusals.bad-message", accepting("sendMessage", 400), sends_a_blank),
    ("refusals.bad-status", ELSEWHERE[F]["refusals.bad-status"], misspells_a_status),
    ("refusals.bad-body", accepting("updateRunStatus", 400), misspells_a_runs_status),
    (
        "chat.send-before-initiate",
        accepting("sendMessage", 400),
        by_name("sends_before_initiating"),
    ),
    ("chat.send-after-end", accepting("sendMessage", 400), by_name("sends_after_the_end")),
    ("chat.send-after-patch", accepting("sendMessage", 400), sends_after_a_report),
    ("refusals.answer-twice", accepting("agentResponse", 409), by_name("answers_a_turn_twice")),
    ("refusals.answer-after-stop", accepting("agentResponse", 409), by_name("answers_after_stop")),
]


def drops_the_challenge(call):
    answer = call.forward()
    answer.headers.pop("www-authenticate", None)
    return answer


@pytest.mark.parametrize(("rule", "fault", "client"), SEEN_WITH_A_BROKEN_CLIENT)
def test_both_sides_are_blamed_when_both_are_wrong(rule, fault, client):
    with (
        serving(fault or drops_the_challenge, dataset(1, turns=2)) as server,
        proxied(server.url) as api,
    ):
        client(api)
    assert f"server.{rule}" in api.broken
    assert any(each.startswith("client.") for each in api.broken)


@pytest.mark.parametrize("platform", [F, N])
def test_each_server_rule_has_a_broken_server_and_is_one_of_check_servers(platform):
    ours = {
        rule.id: rule for rule in referee.catalogue([platform]) if rule.id.startswith("server.")
    }
    del ours[referee.AVAILABLE.id]
    assert set(ours.values()) <= set(server_rules(platform))
    tripped = [rule for _, rule, _ in SEEN_WITH_A_RIGHT_CLIENT]
    tripped += [rule for rule, _, _ in SEEN_WITH_A_BROKEN_CLIENT]
    assert ours.keys() <= {f"server.{rule}" for rule in tripped}


@pytest.mark.parametrize(
    ("encoding", "pack", "expected"),
    [
        ("gzip", gzip.compress, []),
        ("deflate", zlib.compress, []),
        ("br", brotli.compress, []),
        ("unheard-of", bytes, ["run.readable"]),
    ],
)
def test_compressed_answers_are_judged(encoding, pack, expected):
    def compressing(call):
        answer = call.forward()
        return Answer(200, None, answer.headers | {"content-encoding": encoding}, pack(answer.raw))

    with serving(compressing, dataset(1)) as server, proxied(server.url) as api:
        api.run()
    assert api.broken == expected


@pytest.mark.parametrize("platform", [F, N])
@pytest.mark.parametrize("seed", range(4))
def test_no_answer_trips_up_the_proxy_or_shifts_the_blame(tmp_path, platform, seed):
    random = Random(seed)

    def damaged(value):
        if random.random() < 0.02:
            return random.choice([None, 1, True, "", "\ud800", [], [None], {}, [[]]])
        if isinstance(value, dict):
            return {name: damaged(item) for name, item in value.items() if random.random() > 0.01}
        return list(map(damaged, value)) if isinstance(value, list) else value

    def damaging(call):
        answer = call.forward()
        return Answer(answer.status, damaged(answer.json), answer.headers)

    with serving(damaging, dataset(3)) as server, proxied(server.url, tmp_path / "a.yaml") as api:
        for _ in range(15):
            right_client(api, platform)
    assert sides(api)
    assert [str(f) for f in api.result.findings if f.rule.startswith(("client", "run.read"))] == []


def test_a_chunked_turn_is_judged(api):
    with proxied(api.url) as client:
        [call] = client.calls()
        client.initiate(call)
        body = json.dumps({"messages": [{"role": "robot", "content": "Hi"}]}).encode()
        label = {"content-type": "application/json"}
        client.send(call, data=iter([body[:9], body[9:]]), headers=label)
    assert "`messages[0].role` cannot be" in client.result.findings[0].message


def test_traces_and_the_vendors_other_routes_are_nobodys_fault(api):
    with proxied(api.url) as client:
        client.post("/v1/traces", data=b"\x0a\xff", headers={"x-api-key": None})
        client.get("/simulate/api/personas/")
        client.get("/model-hub/prompt-templates/")
    assert (client.result.passed, client.broken) == (False, ["run.something-runs"])


def test_a_run_that_began_before_the_proxy_is_followed_from_there(api):
    [call] = api.calls()
    with proxied(api.url) as client:
        client.chat(call)
    assert (client.result.passed, client.broken) == (True, [])


@pytest.mark.parametrize("kind", ["drop_after", "truncate", "not_json"])
def test_a_retry_after_a_lost_answer_is_not_the_clients_fault(api, kind):
    api.inject(kind, on="sendMessage")
    with proxied(api.url) as client:
        [call] = client.calls()
        with suppress(requests.RequestException):
            client.initiate(call)
        client.chat(call)
    assert sides(client)
    assert all(rule.startswith("server.") for rule in client.broken)


def test_a_client_that_stopped_waiting_may_open_again(api):
    api.inject("delay", on="sendMessage", seconds=5)
    with proxied(api.url) as client:
        [call] = client.calls()
        with pytest.raises(requests.Timeout):
            client.send(call, {"initiate_chat": True}, timeout=0.2)
        client.chat(call)
    assert client.broken == []


def test_a_client_that_is_still_waiting_may_not_open_again(api):
    api.inject("delay", on="sendMessage", seconds=0.5)
    with proxied(api.url) as client, ThreadPoolExecutor(2) as pool:
        [call] = client.calls()
        list(pool.map(client.initiate, [call, call]))
    assert "client.initiate-once" in client.broken


def test_asking_until_refused_is_fair_once_the_flag_has_lied():
    with serving(quirks=frozenset(["hidden-scenarios"])) as server, proxied(server.url) as api:
        execution = api.execute()
        while (batch := api.batch(execution)).ok:
            for call in batch.json()["result"]["call_execution_ids"]:
                api.chat(call)
    assert api.broken == ["server.batch.has-more", "server.batch.size"]


def test_a_cancelled_run_or_a_reported_failure_breaks_no_rule_but_is_no_pass(serve):
    mock = serve(scripted(), scripted("big", size=11))
    with proxied(mock.url) as api:
        api.set_status(*api.calls(), "failed")
        api.batch(execution := api.execute("big"))
        api.post(f"/simulate/test-executions/{execution}/cancel/")
    assert (api.broken, mock.rules_broken()) == ([UNFINISHED], [])


def test_old_runs_are_judged_before_they_are_forgotten(api, monkeypatch):
    monkeypatch.setattr(referee, "MOST_CHATS", 4)
    with proxied(api.url) as client:
        client.calls()
        for _ in range(4):
            client.run()
    assert client.broken == ["client.finish-or-report", UNFINISHED]


def test_a_bug_in_judging_lets_the_traffic_through_and_is_no_pass(api, monkeypatch):
    monkeypatch.setattr(watching, "read_answer", lambda *_: 1 / 0)
    with proxied(api.url) as client:
        assert client.look_up().ok
    assert client.broken == ["run.readable"]
