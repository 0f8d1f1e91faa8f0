"""`simmock import`."""

import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from simmock import load_datasets
from simmock.mockserver.datasets import to_data
from simmock.mockserver.judge.tools import CallMatching
from simmock.mockserver.turns import UNRECORDED, AgentReply, ToolCall, ToolResult, Turn
from tests.support import scripted


def user(text):
    return {"role": "user", "content": text}


def agent(text, *calls):
    made = [
        {"id": id_, "type": "function", "function": {"name": name, "arguments": arguments}}
        for id_, name, arguments in calls
    ]
    return {"role": "assistant", "content": text, "tool_calls": made or None}


def result(id_, content):
    return {"role": "tool", "tool_call_id": id_, "content": content}


REFUND = '{"order_id": "ORD-7", "amount": 129.90, "notify": true}'
CHAT = [
    {"role": "system", "content": "You are a shop's agent."},
    agent("Welcome."),
    user("Hi"),
    agent("Hello."),
    user([{"type": "text", "text": "I want a refund for {this} lamp."}, {"type": "image_url"}]),
    user("It is ORD-7, and my zip code is 01234."),
    agent(None, ("a", "refund", REFUND), ("b", "notify", "{}")),
    result("b", '{"ok": false}'),
    result("a", "done"),
    agent("It is refunded."),
    user("Thanks."),
]
LINES = [
    "Hi",
    "I want a refund for {this} lamp.\nIt is ORD-7, and my zip code is 01234.",
    "Thanks.",
]


@pytest.fixture
def imported(cli, write):
    def imported(content, *options):
        Path("out.yaml").unlink(missing_ok=True)
        done = cli("import", write("chat.json", content), "--output", "out.yaml", *options)
        assert done.exit_code == 0, done.output
        return load_datasets(["out.yaml"])[0]

    return imported


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(CHAT, indent=2),
        "\ufeff" + json.dumps({"messages": CHAT, "tools": []}),
        json.dumps([{"messages": CHAT}]),
        json.dumps([CHAT]),
        "\r\n".join(map(json.dumps, CHAT)),
    ],
)
def test_every_layout_gives_the_same_scenario(imported, content):
    [scenario] = imported(content).scenarios
    assert [scenario.fill(line.say) for line in scenario.script] == LINES
    assert scenario.user_data == {"order_id": "ORD-7", "zip_code": "01234"}
    [call] = scenario.success.tools_called
    assert call.arguments == {"order_id": "ORD-7", "amount": "129.90", "notify": "true"}


@pytest.mark.parametrize(("arguments", "passed"), [(REFUND, True), ('{"order_id": "X"}', False)])
def test_the_scenario_passes_the_same_agent_and_fails_another(imported, serve, arguments, passed):
    api = serve(imported(json.dumps(CHAT)))
    [call] = api.calls("out")
    api.initiate(call)
    api.say(call, "Hello.")
    turn = agent("It is refunded.", ("a", "refund", arguments)) | {"role": "user"}
    api.send(call, {"messages": [turn, result("a", "done")]})
    report = api.report()
    assert report["passed"] is passed
    [again] = imported(json.dumps(report)).scenarios
    assert [again.fill(line.say) for line in again.script] == LINES
    assert again.success.tools_called[0].arguments["order_id"] == json.loads(arguments)["order_id"]


def test_unscripted_keeps_the_goal_and_the_data(imported):
    [scenario] = imported(json.dumps(CHAT), "--unscripted").scenarios
    assert (scenario.script, scenario.goal) == ((), LINES[1])
    assert scenario.user_data["order_id"] == "ORD-7"


def test_a_chat_with_no_tools_cannot_pass_any_agent(cli, write):
    chats = [
        [user("Hi"), agent("Hello."), user("Bye")],
        [agent("Alone.")],
        [user("a"), agent("b")] * 12,
    ]
    done = cli("import", write("c.jsonl", "\n".join(map(json.dumps, chats))), "-o", "out.yaml")
    assert "c.jsonl:2: skipped" in done.output
    assert "No tool call succeeded in c-1, c-3" in done.output
    [dataset] = load_datasets(["out.yaml"])
    assert [each.max_turns for each in dataset.scenarios] == [1, 12]
    assert not any(map(dataset.has_checks, dataset.scenarios))


def test_a_reports_runs_get_names_of_their_own(imported, api):
    api.run(), api.run()
    scenarios = to_data(imported(json.dumps(api.report())))["scenarios"]
    assert [each["name"] for each in scenarios] == ["s1", "s1-2"]
    assert scenarios[0]["goal"] == scripted()["scenarios"][0]["goal"]


@pytest.mark.parametrize("call_id", ["1", None, "another"])
def test_a_reports_failed_call_is_no_entry_however_its_result_was_matched(imported, api, call_id):
    [call] = api.calls()
    api.initiate(call)
    refund = {"id": "1", "type": "function", "function": {"name": "refund", "arguments": "{}"}}
    failure = {"role": "tool", "tool_call_id": call_id, "content": "Error: no such order"}
    api.send(
        call, {"messages": [{"role": "user", "content": "Hm", "tool_calls": [refund]}, failure]}
    )
    [scenario] = imported(json.dumps(api.report())).scenarios
    assert scenario.success.tools_called == ()


def test_it_never_overwrites(cli, write):
    done = cli("import", write("c.json", json.dumps(CHAT)), "-o", write("out.yaml", "precious"))
    assert (done.exit_code, Path("out.yaml").read_text()) == (2, "precious")
    assert "already exists" in done.output


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no conversation"),
        ('{"messages": []}\n{"messages": [}', "c.json:2: not valid JSON"),
        ('{"name": "d"}', "has no `messages`"),
        ('{"messages": [{"content": "x"}]}', "message 1 has no `role`"),
        ('[{"role": "customer", "content": "x"}]', "message 1 has the role 'customer'"),
        ('{"conversations": [1], "findings": []}', "conversations.0"),
        ("[" * 100_000, "nested more than"),
        ('{"messages": []}', "nothing was written"),
    ],
    ids=range(8),
)
def test_bad_input_is_named_and_nothing_is_written(cli, write, content, message):
    done = cli("import", write("c.json", content), "-o", "out.yaml")
    assert (done.exit_code, Path("out.yaml").exists()) == (2, False)
    assert message in done.output


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.sampled_from("{}a_ :#'\"\n\r\t-é\x85\u2028null"), min_size=1).filter(str.strip))
def test_any_line_is_said_again_exactly(imported, line):
    [scenario] = imported(json.dumps([user(line), agent("ok")])).scenarios
    assert scenario.fill(scenario.script[0].say) == line


def test_an_argument_that_looks_like_a_pattern_is_not_taken_for_one(imported):
    chat = [user("Find it."), agent("Here.", ("a", "find", '{"by": {"regex": "("}, "regex": "("}'))]
    [call] = imported(json.dumps(chat)).scenarios[0].success.tools_called
    assert call.arguments == {"by": {}, "regex": "("}


@pytest.mark.parametrize(
    ("arguments", "content", "written"),
    [
        ('{"by": {"any_order": [1]}}', "ok", {"arguments": {"by": {}}}),
        ('{"by": {"regex": "a", "b": NaN}}', "ok", {"arguments": {"by": {}}}),
        ('{"a": "\\ud83d", "b": ["\\u0000"]}', "\ud83d", {"arguments": {"a": "\ufffd"}}),
        ("{'n': 1e999999999}", "ok", {"arguments": {"n": "1E+999999999"}}),
        (
            '{"a": 1}',
            '{"refunded": false}',
            {"arguments": {"a": "1"}, "result": {"refunded": "false"}},
        ),
        ("{}", "No flights found.", {"result": "No flights found."}),
    ],
    ids=ascii,
)
def test_a_drafted_entry_is_met_by_its_own_call(imported, arguments, content, written):
    chat = [user("Hi \ud83d"), agent("Here.", ("a", "find", arguments)), result("a", content)]
    dataset = imported(json.dumps(chat))
    assert to_data(dataset)["scenarios"][0]["success"]["tools_called"] == [
        {"name": "find"} | written
    ]
    reply = AgentReply("", (ToolCall("a", "find", arguments),), (ToolResult("a", content),))
    assert CallMatching(dataset.scenarios[0].success.tools_called, [Turn("", reply)]).met == 1


def test_a_result_that_is_a_list_is_not_taken_for_an_empty_one(imported):
    chat = [user("Hi"), agent("Here.", ("a", "find", "{}")), result("a", [{"error": "503"}])]
    [call] = imported(json.dumps(chat)).scenarios[0].success.tools_called
    assert call.result == [{"error": "503"}]


def test_a_result_that_a_trace_left_out_is_not_written_as_the_expected_one(imported, api):
    [call] = api.calls()
    api.initiate(call)
    refund = {"id": "1", "type": "function", "function": {"name": "refund", "arguments": "{}"}}
    result = {"role": "tool", "tool_call_id": "1", "content": UNRECORDED}
    api.send(
        call, {"messages": [{"role": "user", "content": "Hm", "tool_calls": [refund]}, result]}
    )
    [scenario] = imported(json.dumps(api.report())).scenarios
    assert scenario.success.tools_called == ()
