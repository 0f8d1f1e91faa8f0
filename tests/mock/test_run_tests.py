"""Creating Future AGI's run tests and reading their results, beyond what was recorded."""

import pytest

from simmock.mockserver.settings import Limits
from simmock.mockserver.state.selection import Selection
from tests.support import checked, scripted

UNKNOWN = "00000000-0000-4000-8000-000000000000"
AGENT = {"agent_name": "CI agent", "agent_type": "text", "commit_message": "first"}
REFUND = {"goal": "Get a refund.", "max_turns": 1, "success": {"agent_says": "refunded"}}


def get(api, path, **query):
    return api.get(f"/simulate/{path}/", params=query).json()


def post(api, path, body=None):
    return api.post(f"/simulate/{path}/", body)


def id_of(api, name="plain"):
    return api.look_up(name).json()["result"]["run_test_id"]


def scenario_ids(api, name="plain"):
    return [row["id"] for row in get(api, f"run-tests/{id_of(api, name)}/scenarios")["results"]]


def create(api, scenarios, name="made", **fields):
    agent = post(api, "agent-definitions/create", AGENT).json()["agent"]["id"]
    body = {"name": name, "agent_definition_id": agent, "scenario_ids": scenarios}
    return post(api, "run-tests/create", body | fields)


def column(page, field):
    return [row[field] for row in page["results"]]


def ran(api):
    return [(each["dataset"], each["scenario"]) for each in api.report()["conversations"]]


@pytest.mark.parametrize(("size", "rows"), [(1, [0]), (9, [0] * 9), (10, [10]), (25, [25])])
def test_a_large_dataset_is_one_scenario_with_rows(serve, size, rows):
    api = serve(scripted(size=size))
    assert column(get(api, f"run-tests/{id_of(api)}/scenarios"), "row_count") == rows
    create(api, scenario_ids(api))
    assert len(api.calls("made")) == size


def test_each_scenario_is_judged_and_reported_under_its_own_dataset(serve):
    strict = scripted(size=2) | {"name": "strict", "guidelines": {"never_say": "Hi"}}
    api = serve(checked(size=3), strict)
    create(api, [scenario_ids(api)[2], scenario_ids(api, "strict")[0]])
    create(api, scenario_ids(api), "never executed")
    api.run("made")
    report = api.report()
    verdicts = [(each["dataset"], each["passed"]) for each in report["conversations"]]
    assert verdicts == [("plain", True), ("strict", False)]
    assert (report["not_run"], report["findings"]) == ([], [])


def test_run_tests_of_one_dataset_have_their_own_executions(api):
    made = create(api, scenario_ids(api)).json()["id"]
    executions = [api.execute(name) for name in ("made", "plain", "made")]
    assert column(get(api, f"run-tests/{made}/executions"), "id") == executions[::-2]
    assert get(api, f"run-tests/{id_of(api)}/status")["execution_id"] == executions[1]
    assert [each["run"] for each in api.report()["conversations"]] == [1, 2, 3]


@pytest.mark.parametrize("name", ["plain", "made"])
def test_choosing_and_repeating_apply_to_every_run_test(serve, name):
    api = serve(scripted(size=3))
    ids, chosen = scenario_ids(api), api.mock.catalog.named("plain").dataset.scenarios[1].name
    create(api, ids[1:])
    api.mock.selection = Selection(scenarios=(chosen,), repeat=2)
    api.run(name)
    assert ran(api) == [("plain", chosen)] * 2
    calls = get(api, f"run-tests/{id_of(api, name)}/call-executions")
    assert column(calls, "scenario_id") == [ids[1]] * 2


def test_another_key_sees_nothing_of_what_was_created_or_deleted(api):
    scenario = {"name": "New", "kind": "graph", "generate_graph": True}
    scenario = post(api, "scenarios/create", scenario).json()["scenario"]["id"]
    made = create(api, scenario_ids(api)).json()
    execution, other = api.execute("made"), api.as_key("other-key")
    assert api.request("DELETE", f"/simulate/run-tests/{id_of(api)}/delete/").ok
    assert (api.look_up().status_code, other.look_up().status_code) == (400, 200)
    assert other.look_up("made").status_code == 400
    for path in (
        f"scenarios/{scenario}",
        f"run-tests/{made['id']}/executions",
        f"test-executions/{execution}",
        f"test-executions/{execution}/kpis",
    ):
        assert get(other, path)["code"] == "not_found"
    assert post(other, f"test-executions/{execution}/cancel").status_code == 404
    body = {
        "name": "x",
        "agent_definition_id": made["agent_definition"],
        "scenario_ids": [scenario],
    }
    refusal = post(other, "run-tests/create", body).json()
    assert list(refusal["details"]) == ["agent_definition_id", "scenario_ids"]


def test_deleting_the_newest_run_test_uncovers_the_older_one_of_its_name(api):
    loaded = id_of(api)
    made = create(api, scenario_ids(api), "plain").json()["id"]
    assert id_of(api) == made
    api.request("DELETE", f"/simulate/run-tests/{made}/delete/")
    assert id_of(api) == loaded


def test_a_run_test_cannot_be_deleted_while_it_is_running(api):
    made = create(api, scenario_ids(api)).json()["id"]
    api.initiate(*api.calls("made"))
    refusal = api.request("DELETE", f"/simulate/run-tests/{made}/delete/")
    assert (refusal.status_code, id_of(api, "made")) == (400, made)
    assert api.request("DELETE", f"/simulate/run-tests/{id_of(api)}/delete/").ok
    execution = get(api, f"run-tests/{made}/status")["execution_id"]
    post(api, f"test-executions/{execution}/cancel")
    assert api.request("DELETE", f"/simulate/run-tests/{made}/delete/").ok


def test_an_execution_counts_its_calls_only_once_it_is_completed(serve):
    api = serve(scripted(size=3))
    first, second, last = api.calls()

    def listed():
        [row] = get(api, f"run-tests/{id_of(api)}/executions")["results"]
        return row["status"], row["calls"], row["success_rate"], row["total_chats"]

    api.chat(first)
    assert listed() == ("Running", 0, 33.3, 3)
    api.set_status(second, "failed")
    api.chat(last)
    assert listed() == ("Completed", 3, 66.7, 3)


@pytest.mark.parametrize(
    ("ending", "words"), [("goal_achieved", "Goal achieved"), ("abandoned", "Abandoned")]
)
def test_every_read_gives_the_same_reason_for_an_end(serve, ending, words):
    api = serve(scripted(script=["Hi", {"say": "Bye.", "end": ending}]))
    [call] = api.calls()
    api.chat(call)
    read = get(api, f"call-executions/{call}")
    lists = (
        f"test-executions/{read['test_execution_id']}",
        f"run-tests/{id_of(api)}/call-executions",
    )
    rows = [get(api, path)["results"][0] for path in lists]
    patched = api.set_status(call, "completed").json()
    assert [each["ended_reason"] for each in (read, *rows, patched)] == [words] * 4


@pytest.mark.parametrize("by_id", [True, False])
def test_a_scenario_that_names_a_loaded_dataset_completes_with_its_rows(serve, by_id):
    api = serve(scripted(size=3))
    by_name = {"name": "plain", "kind": "graph", "generate_graph": True}
    body = {"name": "New", "dataset_id": id_of(api).upper()} if by_id else by_name
    scenario = post(api, "scenarios/create", body).json()["scenario"]["id"]
    read = get(api, f"scenarios/{scenario}")
    assert (read["status"], read["dataset_rows"]) == ("Completed", 3)
    create(api, [scenario])
    assert len(api.run("made")) == 3


def test_what_is_created_counts_towards_the_limit_on_uploads(serve):
    api = serve(limits=Limits(upload_bytes=2500))
    statuses = [post(api, "agent-definitions/create", AGENT).status_code for _ in range(3)]
    assert statuses == [201, 201, 429]


def test_an_agents_own_keys_are_not_echoed(api):
    body = AGENT | {"api_key": "sk-of-another-service", "description": "Sells shoes"}
    agent = post(api, "agent-definitions/create", body).json()["agent"]
    assert (agent["api_key"], agent["description"]) == ("", "Sells shoes")


def test_a_run_test_with_no_scenarios_names_the_field(serve):
    api = serve({"name": "plain", "scenarios": []})
    refusal = post(api, f"run-tests/{id_of(api)}/chat-execute").json()
    assert (refusal["attr"], list(refusal["details"])) == ("scenarios", ["scenarios"])


@pytest.mark.parametrize("limit", [1, 7, 25, 1000])
def test_following_the_links_gives_every_call_once_and_leads_back(serve, limit):
    api = serve(scripted(size=25))
    calls, run_test = api.calls(), id_of(api)
    pages = [get(api, f"run-tests/{run_test}/call-executions", limit=limit)]
    while link := pages[-1]["next"]:
        pages.append(api.http.get(link).json())
        assert api.http.get(pages[-1]["previous"]).json() == pages[-2]
    assert [call for page in pages for call in column(page, "id")] == calls


@pytest.mark.parametrize("name", ["page", "limit"])
@pytest.mark.parametrize("value", ["0", "-1", "1.5", "x", "²", "9" * 5000])
def test_a_bad_page_or_limit_is_400(api, name, value):
    for path in ("executions", "call-executions", "scenarios"):
        assert get(api, f"run-tests/{id_of(api)}/{path}", **{name: value})["attr"] == name


def test_calls_can_be_searched_and_filtered(serve):
    api = serve({"name": "plain", "scenarios": [REFUND | {"name": n} for n in ("Late", "Löst")]})
    _, lost = api.calls()
    api.set_status(lost, "failed")
    for query in ({"search": "LÖS"}, {"status": "Failed"}):
        assert column(get(api, f"run-tests/{id_of(api)}/call-executions", **query), "id") == [lost]


def test_a_listed_transcript_has_the_messages_as_they_were_sent(api):
    [call] = api.calls()
    tool = {"id": "1", "type": "function", "function": {"name": "find", "arguments": "{}"}}
    sent = [
        {"role": "assistant", "content": "Found it.", "tool_calls": [tool]},
        {"role": "tool", "content": "ok", "tool_call_id": "1"},
    ]
    api.initiate(call)
    api.send(call, {"messages": sent})
    [[_, turn, _]] = column(get(api, f"run-tests/{id_of(api)}/call-executions"), "transcript")
    assert (turn["content"], turn["tool_calls"]) == (sent, [tool])


def test_huge_latencies_break_no_average(serve):
    api = serve(scripted(size=2))
    execution = api.execute()
    turn = {"messages": [{"role": "user", "content": "Hi"}]}
    for call in api.batch(execution).json()["result"]["call_execution_ids"]:
        answer = api.initiate(call)
        while not answer.json()["result"]["chat_ended"]:
            answer = api.send(call, turn | {"metrics": {"latency": 1e308, "tokens": 1e308}})
    assert get(api, f"test-executions/{execution}/kpis")["avg_chat_latency_ms"] == 1e308


def test_the_eval_summary_has_the_reports_scores(serve):
    api = serve({"name": "plain", "scenarios": [REFUND]})
    api.run(text="No.")
    api.run(text="You are refunded.")
    path = f"run-tests/{id_of(api)}"

    def goal(**query):
        result = get(api, f"{path}/eval-summary", **query)["result"]
        [found] = [each for each in result if each["name"] == "goal_fulfillment"]
        return found["average_score"], found["pass_count"], found["fail_count"]

    newest = get(api, f"{path}/status")["execution_id"]
    assert (goal(), goal(execution_id=newest)) == ((0.5, 1, 1), (1, 1, 0))
    assert get(api, f"{path}/eval-summary", execution_id=UNKNOWN)["result"] == []
    [outputs] = column(get(api, f"test-executions/{newest}"), "eval_outputs")
    evaluations = api.report()["conversations"][1]["evaluations"]
    scores = {each["name"]: each["score"] for each in evaluations if each["score"] is not None}
    assert {each["name"]: each["value"] for each in outputs.values()} == scores


def test_a_cancelled_execution_hands_out_calls_that_cannot_start_and_never_passes(serve):
    api = serve(scripted(size=11))
    execution = api.execute()
    done, *_ = api.batch(execution).json()["result"]["call_execution_ids"]
    api.chat(done)
    post(api, f"test-executions/{execution}/cancel")
    [late] = api.batch(execution).json()["result"]["call_execution_ids"]
    page = get(api, f"test-executions/{execution}", limit=11)
    assert column(page, "status") == ["completed", *["cancelled"] * 9, "pending"]
    assert api.report()["passed"] is False
    assert "not running" in api.initiate(late).text


def test_a_rerun_reads_evaluating_until_it_is_polled_again(api):
    api.run()
    path = f"run-tests/{id_of(api)}"
    execution = get(api, f"{path}/status")["execution_id"]
    body = {"rerun_type": "eval_only", "select_all": True}
    assert post(api, f"test-executions/{execution}/rerun-calls", body).json()["success_count"] == 1
    assert column(get(api, f"{path}/executions"), "status") == ["Evaluating"]
    assert [get(api, f"{path}/status")["status"] for _ in range(2)] == ["evaluating", "completed"]


@pytest.mark.parametrize(
    ("path", "rule"),
    [
        ("/simulate/api/personas/", "mock.not-served"),
        ("/simulate/run-tests/", "mock.not-served"),
        ("/simulate/agent-definitions/", "mock.not-served"),
        (f"/simulate/run-tests/{UNKNOWN}/", "mock.not-served"),
        (f"/simulate/run-tests/{UNKNOWN}/sdk-code/", "mock.not-served"),
        (f"/simulate/test-executions/{UNKNOWN}/performance-summary/", "mock.not-served"),
        (f"/simulate/export/{UNKNOWN}/?type=testexecution", "mock.not-served"),
        ("/evaluations/test_run", "mock.not-served"),
        ("/simulate/run-tests/None/status/", "client.valid-request"),
        ("/simulate/scenarios/None/", "client.valid-request"),
        ("/simulate/run-tests/get-id-by-name/a/b/", "client.valid-request"),
        (f"/simulate/call-executions/{UNKNOWN}/chat/send/", "client.valid-request"),
    ],
)
def test_a_route_of_the_vendors_is_simmocks_gap_and_any_other_the_clients_fault(api, path, rule):
    assert api.get(path).status_code == 404
    assert api.rules_broken() == [rule]


def test_a_rule_that_ends_in_the_goal_is_something_to_score(serve):
    rule = {"when": "refunded", "say": "Thanks.", "end": "goal_achieved"}
    api = serve(scripted(script=["Hi"], rules=[rule]))
    api.run(text="You are refunded.")
    assert api.report()["passed"] is True
    summary = get(api, f"run-tests/{id_of(api)}/eval-summary")["result"]
    assert "goal_fulfillment" in [each["name"] for each in summary]
