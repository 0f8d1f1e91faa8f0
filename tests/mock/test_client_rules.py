"""Each rule that the mock judges by itself, tripped by a client that breaks only that one."""

import pytest

from simmock.mockserver.platforms import PLATFORMS
from simmock.mockserver.rules import CLIENT_RULES
from simmock.mockserver.state.workspace import findings_by_run
from tests.support import checked, scripted

UNKNOWN_ID = "00000000-0000-4000-8000-000000000000"
CALL = {"id": "c1", "type": "function", "function": {"name": "look_up", "arguments": "{}"}}


def sends_a_bad_body(api):
    api.run()
    api.post(f"/simulate/run-tests/{UNKNOWN_ID}/chat-execute/", {"bogus": 1})


def forgets_the_slash(api):
    api.get("/simulate/run-tests/get-id-by-name/plain")


def invents_a_path(api):
    api.get("/evaluations/nothing")


def forgets_the_secret(api):
    api.get("/simulate/run-tests/get-id-by-name/plain/", headers={"x-secret-key": None})


def invents_an_id(api):
    api.initiate(UNKNOWN_ID)


def misspells_the_dataset(api):
    api.post("/evaluations/test_run/multi-turn/initialize", {"name": "", "datasetId": "plian"})


def stops_after_one_batch(api):
    for call in api.batch(api.execute("big")).json()["result"]["call_execution_ids"]:
        api.chat(call)


def asks_for_one_batch_too_many(api):
    execution = api.execute()
    api.chat(*api.batch(execution).json()["result"]["call_execution_ids"])
    api.batch(execution)


def sends_before_initiating(api):
    [call] = api.calls()
    api.say(call)
    api.chat(call)


def initiates_twice(api):
    [call] = api.calls()
    api.initiate(call)
    api.chat(call)


def sends_after_the_end(api):
    [call] = api.calls()
    api.chat(call)
    api.say(call)


def sends_after_reporting(api):
    [call] = api.calls()
    api.initiate(call)
    api.set_status(call, "failed")
    api.say(call)


def walks_away(api):
    api.initiate(*api.calls())


def answers_a_turn_twice(api):
    run, [item] = api.initialize()
    first = api.first_turn(run, item).json()["data"]["turnId"]
    second = api.answer(first).json()["data"]["userMessages"][0]["turnId"]
    api.answer(first)
    api.answer(second)
    api.close_run(run)


def answers_after_stop(api):
    run, [item] = api.initialize()
    api.answer(api.netra_chat(run, item)[-1])
    api.close_run(run)


def closes_the_run_with_an_item_open(api):
    api.close_run(api.initialize()[0])


def never_closes_the_run(api):
    run, [item] = api.initialize()
    api.netra_chat(run, item)


BROKEN = {
    sends_a_bad_body: "client.valid-request",
    forgets_the_slash: "client.valid-request",
    invents_a_path: "client.valid-request",
    forgets_the_secret: "client.authenticated",
    invents_an_id: "client.known-ids",
    misspells_the_dataset: "client.known-ids",
    stops_after_one_batch: "client.fetch-every-batch",
    asks_for_one_batch_too_many: "client.batch-after-last",
    sends_before_initiating: "client.send-before-initiate",
    initiates_twice: "client.initiate-once",
    sends_after_the_end: "client.send-after-end",
    sends_after_reporting: "client.send-after-end",
    walks_away: "client.finish-or-report",
    answers_a_turn_twice: "client.answer-once",
    answers_after_stop: "client.send-after-end",
    closes_the_run_with_an_item_open: "client.finish-or-report",
    never_closes_the_run: "client.close-run",
}


@pytest.fixture
def api(serve):
    return serve(checked(), checked("big", size=11))


@pytest.mark.parametrize("client", BROKEN, ids=lambda client: client.__name__)
def test_a_broken_client_trips_its_rule_alone(api, client):
    client(api)
    assert api.rules_broken() == [BROKEN[client]]
    assert api.report()["passed"] is (client is never_closes_the_run)


def test_every_rule_has_a_broken_client():
    assert set(BROKEN.values()) == {rule.id for rule in CLIENT_RULES}


def test_a_right_client_has_no_finding(api):
    api.run("big")
    api.netra_run("big")
    report = api.report()
    assert (report["passed"], report["findings"], report["not_run"]) == (True, [], ["plain"])


def test_nothing_ran_is_no_pass(api):
    assert api.report()["passed"] is None


@pytest.mark.parametrize("status", ["completed", "failed", "cancelled"])
def test_a_chat_that_the_client_ends_first_has_failed_whatever_status_it_sent(api, status):
    [call] = api.calls()
    api.initiate(call)
    api.say(call)
    api.set_status(call, status)
    report = api.report()
    assert (report["passed"], report["findings"]) == (False, [])
    assert report["conversations"][0]["exit_reason"] == "failed"


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ({"role": "assistant", "content": None, "tool_calls": [CALL]}, "Empty messages"),
        ({"role": "tool", "content": "", "tool_call_id": "c1"}, "Empty messages"),
        ({"role": "assistant", "content": ["part"]}, "`messages[0].content` cannot be"),
    ],
)
def test_a_refused_turn_is_the_reason_and_its_run_is_over(api, message, cause):
    [call] = api.calls()
    api.initiate(call)
    assert api.send(call, {"messages": [message]}).status_code == 400
    [workspace] = api.mock.workspaces.values()
    [run] = workspace.runs.values()
    assert not run.is_over
    api.set_status(call, "failed")
    assert cause in api.report()["conversations"][0]["reason"]
    assert (run.status, run.is_over) == ("running", True)
    assert [each for each, _ in findings_by_run(workspace, under_way=())] == [run]


def test_only_the_latest_attempts_are_kept_and_the_loss_is_reported(api):
    [call] = api.calls()
    for _ in range(30):
        api.initiate(call)
    assert [each["attempt"] for each in api.report()["conversations"]] == list(range(20, 31))
    assert "mock.within-limits" in api.rules_broken()


def test_scenarios_that_were_never_fetched_are_unfinished(api):
    stops_after_one_batch(api)
    endings = [each["exit_reason"] for each in api.report()["conversations"]]
    assert endings == ["goal_achieved"] * 10 + ["unfinished"]


def test_scenarios_that_the_server_hid_fail_the_run_without_blaming_the_client(serve):
    api = serve(checked(size=12), quirks=frozenset(["hidden-scenarios"]))
    api.run()
    assert (api.report()["passed"], api.rules_broken()) == (False, [])


def test_the_report_keeps_an_attempt_that_was_restarted(api):
    [call] = api.calls()
    api.initiate(call)
    api.say(call, "First try")
    api.chat(call)
    first, second = api.report()["conversations"]
    assert (first["exit_reason"], first["transcript"][1]["text"]) == ("failed", "First try")
    assert (second["exit_reason"], second["attempt"]) == ("goal_achieved", 2)


def test_a_scenario_with_no_criteria_is_not_judged(serve):
    api = serve(scripted(script=["Hello"], max_turns=2))
    api.run()
    report = api.report()
    assert (report["passed"], report["conversations"][0]["passed"]) == (None, None)


def test_another_api_gets_a_warning_and_fails_nothing(api):
    api.run()
    assert api.get("/model-hub/prompt-templates/").status_code == 404
    report = api.report()
    assert (report["passed"], report["findings"][0]["level"]) == (True, "warning")


@pytest.mark.parametrize("path", ["/tracer/v1/traces", "/v1/traces", "/telemetry/v1/traces"])
@pytest.mark.parametrize("headers", [{"x-api-key": None}, {"authorization": "Bearer invalid"}])
def test_traces_are_accepted_and_dropped(api, path, headers):
    response = api.post(path, data=b"\x0a\xff", headers=headers)
    assert (response.status_code, response.json()) == (200, {})
    assert api.mock.journal() == []


def test_a_crash_in_the_mock_reaches_the_verdict(serve, monkeypatch, violations_file):
    monkeypatch.setitem(PLATFORMS["futureagi"].handlers, "getRunTestId", lambda exchange: 1 / 0)
    api = serve(checked())
    assert api.look_up().status_code == 500
    assert api.rules_broken() == ["mock.no-crash"]
    violations_file.write_text("")
