"""What the recordings leave open on Future AGI."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support import checked, scripted

TOOL_CALL = {"id": "c1", "type": "function", "function": {"name": "refund", "arguments": "{}"}}


def said(response):
    return response.json()["result"]["output_message"][0]["content"]


@pytest.mark.parametrize(
    "name", ["Chat test", "50%", "a?b", "é", "status", "chat-execute", "a%20b"]
)
def test_awkward_names_are_found(serve, name):
    api = serve(scripted(name))
    assert api.look_up(name).json()["result"]["run_test_name"] == name


def test_a_hosted_id_works_unchanged(serve):
    hosted = "0b6f3c1e-52a4-4d0e-9c57-7d1f2a6b8e90"
    api = serve(scripted() | {"id": hosted})
    assert api.post(f"/simulate/run-tests/{hosted}/chat-execute/").status_code == 200


def test_a_late_batch_can_still_be_run(serve):
    api = serve(checked(size=11))
    execution = api.execute()
    for _ in range(2):
        for call in api.batch(execution).json()["result"]["call_execution_ids"]:
            api.chat(call)
    assert api.report()["passed"] is True


def test_a_send_after_the_end_is_refused_and_harms_nothing(serve):
    api = serve(scripted(size=2))
    call, _ = api.calls()
    api.chat(call)
    before = api.get(f"/simulate/call-executions/{call}/").json()
    refused = api.say(call)
    assert refused.status_code == 400
    assert "already ended" in refused.json()["detail"]
    assert api.get(f"/simulate/call-executions/{call}/").json() == before


def test_camel_case_leaves_the_clients_metadata_alone(serve):
    plain = serve(scripted())
    api = serve(scripted(), quirks=frozenset(["camel-case"]))
    run_test = api.look_up().json()["result"]["runTestId"]
    started = api.post(f"/simulate/run-tests/{run_test}/chat-execute/").json()
    [call] = api.batch(started["result"]["executionId"]).json()["result"]["callExecutionIds"]
    assert [call] == plain.calls()
    api.initiate(call)
    message = {"role": "user", "content": "Hi", "metadata": {"my_key": 1}}
    result = api.send(call, {"messages": [message]}).json()["result"]
    assert (result["inputMessage"], result["chatEnded"]) == ([message], False)


@pytest.mark.parametrize(
    ("body", "explanation"),
    [
        (
            {"initiateChat": True},
            "`initiateChat` is not a known field. Did you mean 'initiate_chat'?",
        ),
        (
            {"messages": [{"role": "system"}]},
            '`messages[0].role` cannot be "system". Expected: Use user',
        ),
        ({"messages": [{"content": "Hi"}]}, "`messages[0].role` is required."),
        ({"metrics": {"latency_ms": 1}}, "Did you mean 'latency'?"),
        (
            {"messages": [{"role": "user", "content": "\ud800"}]},
            "`messages` holds a lone surrogate",
        ),
    ],
)
def test_a_refusal_says_what_was_wrong_and_how_to_fix_it(api, body, explanation):
    [call] = api.calls()
    error = api.send(call, body).json()
    assert explanation in error["detail"]
    assert error["details"] == {next(iter(body)): [error["detail"]]}


def test_an_unknown_name_gets_the_nearest(api):
    assert "Did you mean 'plain'?" in api.look_up("Plian").json()["detail"]


def test_a_chunked_turn_gets_the_same_answer_as_a_plain_one(serve):
    api = serve(scripted(size=2))
    plain, chunked = api.calls()
    body = json.dumps({"messages": [{"role": "user", "content": "Hi"}]}).encode()
    api.initiate(plain)
    api.initiate(chunked)
    headers = {"content-type": "application/json"}
    assert (
        api.send(chunked, data=iter([body[:9], body[9:]]), headers=headers).content
        == api.send(plain, data=body, headers=headers).content
    )


def test_tool_results_are_reported_but_the_user_ignores_them(serve):
    rules = [{"when": "store credit", "say": "No!"}]
    api = serve(scripted(rules=rules, facts={"refund_time": "5 days"}))
    [call] = api.calls()
    api.initiate(call)
    result = "store credit; the refund time is 5 days"
    messages = [
        {
            "role": "user",
            "content": "Looking.",
            "tool_calls": [TOOL_CALL],
            "metadata": {"model": "m"},
        },
        {"role": "tool", "content": result, "tool_call_id": "c1"},
    ]
    metrics = {"latency": "12", "tokens": 3}
    assert said(api.send(call, {"messages": messages, "metrics": metrics})) == "Reply 1"
    [conversation] = api.report()["conversations"]
    assert conversation["facts"] == {"refund_time": "missing"}
    assert conversation["transcript"][1] == {
        "role": "agent",
        "text": "Looking.",
        "tool_calls": [{"id": "c1", "name": "refund", "arguments": "{}", "result": result}],
        "latency_ms": 12,
        "tokens": 3,
        "model": "m",
    }


def test_a_rule_speaks_before_the_script_which_then_goes_on(serve):
    rules = [{"when": "store credit", "say": "No, refund {order}."}]
    api = serve(scripted(rules=rules, user_data={"order": "A-1"}))
    [call] = api.calls()
    api.initiate(call)
    texts = ["Store Credit?", "restore creditors", "Done."]
    assert [said(api.say(call, text)) for text in texts] == [
        "No, refund A-1.",
        "Reply 1",
        "Thanks.",
    ]


@pytest.mark.parametrize("max_turns", [1, 10])
def test_max_turns_is_the_number_of_agent_turns_on_both_platforms(serve, max_turns):
    api = serve(scripted(script=[f"Line {n}" for n in range(20)], max_turns=max_turns))
    api.run()
    api.netra_run()
    for conversation in api.report()["conversations"]:
        assert conversation["exit_reason"] == "max_turns"
        assert [m["role"] for m in conversation["transcript"]].count("agent") == max_turns


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["id", "type", "function", "latency", "model"]), inner)
    ),
    max_leaves=6,
)
MESSAGE = st.fixed_dictionaries(
    {"role": st.sampled_from(["user", "tool"])},
    optional=dict.fromkeys(["content", "name", "tool_call_id", "metadata", "tool_calls"], JSON),
)
BODY = st.fixed_dictionaries(
    {"messages": st.lists(MESSAGE, max_size=2) | JSON}, optional={"metrics": JSON}
)


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(body=BODY)
def test_any_body_is_played_or_refused_and_a_refusal_changes_nothing(api, body):
    [call] = api.calls()
    api.initiate(call)
    status = api.send(call, data=json.dumps(body), headers={"content-type": "application/json"})
    transcript = api.get(f"/simulate/call-executions/{call}/").json()["transcript"]
    assert (status.status_code, len(transcript)) in [(200, 3), (400, 1)]


@pytest.mark.parametrize("status", ["failed", None])
def test_a_refused_turn_is_reported_with_our_own_cause(api, status):
    [call] = api.calls()
    api.initiate(call)
    made = {"id": "1", "type": "function", "function": {"name": "refund", "arguments": "{}"}}
    api.send(call, {"messages": [{"role": "user", "content": "", "tool_calls": [made]}]})
    if status:
        api.set_status(call, status)
    [conversation] = api.report()["conversations"]
    assert "refused the agent's turn 1. Empty messages are not allowed" in conversation["reason"]
    last = conversation["transcript"][-1]
    assert (last["refused"], last["tool_calls"][0]["name"]) == (True, "refund")


@pytest.mark.parametrize("status", ["completed", "failed"])
def test_a_call_that_is_closed_early_points_at_the_agent(api, status):
    [call] = api.calls()
    api.initiate(call)
    api.set_status(call, status)
    assert "agent probably raised" in api.report()["conversations"][0]["reason"]
