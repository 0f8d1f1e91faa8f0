"""The ways in which a span can spell a tool call, and the spans that are hard to read."""

import json

import pytest

from tests.traces.otlp import ODD_VALUES, RIGHT, as_json, calls, export, play_run, span, tool, views

ARGUMENTS, RESULT = json.dumps(RIGHT), '{"state": "paid"}'
GENAI = {"gen_ai.operation.name": "execute_tool", "input": "", "output": ""}
ADK = GENAI | {"gen_ai.tool.name": "refund"}
ADK_ARGUMENTS, ADK_RESULT = "gcp.vertex.agent.tool_call_args", "gcp.vertex.agent.tool_response"
OPENINFERENCE = {"openinference.span.kind": "TOOL", "tool.name": "refund"}
KEYWORDS = json.dumps({"args": [], "kwargs": RIGHT})
TASK = {"netra.span.type": "TOOL", "netra.entity.type": "task"}


@pytest.fixture
def trace(api):
    return play_run(api, 1000)


def read(api):
    return [(each["name"], each["arguments"], each.get("result")) for each in calls(api)]


@pytest.mark.parametrize(
    ("name", "attributes"),
    [
        ("x", ADK | {ADK_ARGUMENTS: ARGUMENTS, ADK_RESULT: RESULT}),
        ("x", ADK | {ADK_ARGUMENTS: "{}", ADK_RESULT: "{}", "input": ARGUMENTS, "output": RESULT}),
        ("x", OPENINFERENCE | {"input.value": ARGUMENTS, "output.value": RESULT}),
        (
            "x",
            OPENINFERENCE
            | {"input.value": ARGUMENTS}
            | {"output.value": json.dumps({"type": "tool", "data": {"content": RESULT}})},
        ),
        (
            "x",
            {"traceloop.span.kind": "tool", "traceloop.entity.name": "refund"}
            | {"traceloop.entity.input": KEYWORDS, "traceloop.entity.output": RESULT},
        ),
        ("refund.tool", {"netra.span.kind": "tool", "input": KEYWORDS, "output": RESULT}),
        ("refund", TASK | {"input": json.dumps([RIGHT]), "output": RESULT}),
        (
            "refund.tool",
            {"netra.span.kind": "tool", "output": RESULT}
            | {"input": json.dumps({"tool_name": "refund", "arguments": RIGHT})},
        ),
        (
            "DSPy.Tool.refund",
            {"dspy.span_kind": "tool", "dspy.tool.name": "refund"}
            | {"gen_ai.request.input": ARGUMENTS, "gen_ai.response.output": RESULT},
        ),
    ],
)
def test_each_convention_gives_the_same_call(api, trace, name, attributes):
    export(api, span(trace, name, attributes))
    assert (read(api), views(api)[0].gap) == ([("refund", ARGUMENTS, RESULT)], "")


def command(status, spelling="kwargs"):
    message = {"lc": 1} if spelling == "kwargs" else {"type": "tool"}
    message[spelling] = {"tool_call_id": "a", "content": "Busy", "status": status}
    return {"output": json.dumps({"graph": None, "update": {"messages": [message]}, "goto": []})}


@pytest.mark.parametrize(
    ("extra", "result"),
    [
        (command("success"), "Busy"),
        (command("error"), "Error: Busy"),
        (command("error", "data"), "Error: Busy"),
        ({"pydantic_ai.tool.deferral.name": "ApprovalRequired"}, "Error: ApprovalRequired"),
    ],
)
def test_a_framework_may_tell_of_a_failure_in_a_span_that_is_ok(api, trace, extra, result):
    export(api, tool(trace, extra=extra))
    assert read(api) == [("refund", ARGUMENTS, result)]


@pytest.mark.parametrize("block", [{"text": RESULT}, {"json": json.loads(RESULT)}])
def test_strands_gives_a_call_in_events(api, trace, block):
    held = {"gen_ai.tool.message": {"content": ARGUMENTS}}
    held["gen_ai.choice"] = {"message": json.dumps([block])}
    events = [{"name": n, "attributes": span(trace, n, held[n])["attributes"]} for n in held]
    export(api, span(trace, "execute_tool refund", GENAI, events=events, library="strands.tracer"))
    assert read(api) == [("refund", ARGUMENTS, RESULT)]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["A-1", 129.9], {"*args": ["A-1", 129.9]}),
        ([RIGHT, True], {"*args": [RIGHT, True]}),
        ({"args": [RIGHT], "kwargs": {}}, {"*args": [RIGHT]}),
        ({"args": ["A-1"], "kwargs": {"amount": 1}}, {"*args": ["A-1"], "amount": 1}),
        ([], {}),
    ],
)
def test_positional_arguments_get_no_names(api, trace, given, expected):
    export(api, tool(trace, arguments=given))
    assert json.loads(calls(api)[0]["arguments"]) == expected


def test_a_tasks_own_arguments_are_not_taken_for_an_envelope(api, trace):
    message = {"role": "user", "content": "Hi"}
    export(api, tool(trace, arguments=[message], extra=TASK))
    assert json.loads(calls(api)[0]["arguments"]) == message


@pytest.mark.parametrize("outer_input", ['["B-2", 5000]', '{"amount": 5000, "cut', "[" * 5000])
def test_a_call_around_another_is_kept_if_their_arguments_cannot_be_compared(
    api, trace, outer_input
):
    outer = tool(trace, extra={"input": outer_input})
    export(api, outer, tool(trace, parent=outer["spanId"]))
    assert len(calls(api)) == 2


def test_spans_with_odd_ids_are_calls_all_the_same(api, trace):
    its_own_parent = tool(trace, spanId="f" * 16)
    export(api, its_own_parent, *(tool(trace, name, spanId="", parent="") for name in "ab"))
    assert [each["name"] for each in calls(api)] == ["refund", "a", "b"]


@pytest.mark.parametrize(
    ("fields", "output"),
    [
        ({"status": {"code": 2, "message": "declined"}}, "ok"),
        ({}, '"Error: declined"'),
        ({}, json.dumps({"type": "tool", "data": {"content": "declined", "status": "error"}})),
    ],
)
def test_an_error_is_the_start_of_the_result(api, trace, fields, output):
    export(api, span(trace, "x", OPENINFERENCE | {"output.value": output}, **fields))
    assert calls(api)[0]["result"] == "Error: declined"


@pytest.mark.parametrize("in_turn", [True, False])
@pytest.mark.parametrize(
    "name",
    ["", " ", "Unknown", "<anonymous>", "execute_tool", "running tool", "ToolNode"],
)
def test_a_span_without_a_usable_name_is_a_gap_and_no_call(api, trace, name, in_turn):
    export(api, span(trace if in_turn else "c3" * 16, name, GENAI))
    [view] = views(api)
    assert (calls(api), view.strays) == ([], ())
    assert "does not name its tool" in view.gap


def test_adks_summary_is_no_call_and_shows_no_tool(api, trace):
    export(api, span(trace, "execute_tool (merged)", ADK | {"gen_ai.tool.name": "(merged tools)"}))
    [view] = views(api)
    assert (calls(api), view.shown, view.gap) == ([], False, "")


@pytest.mark.parametrize(
    "left", [{ADK_ARGUMENTS: "{}", ADK_RESULT: "{}"}, {"gcp.vertex.agent.event_id": "1"}]
)
def test_a_call_that_adk_has_emptied_is_kept_with_a_gap(api, trace, left):
    export(api, span(trace, "x", ADK | left))
    assert [each["name"] for each in calls(api)] == ["refund"]
    assert "content capture" in views(api)[0].gap


@pytest.mark.parametrize("marks", [TASK, {}])
@pytest.mark.parametrize("odd", ODD_VALUES.values(), ids=ODD_VALUES)
def test_an_odd_value_costs_no_call(api, trace, odd, marks):
    content = {"input": f'{{"a": {odd}}}', "output": odd}
    export(api, tool(trace, extra=marks | content))
    [view] = views(api)
    with api.mock.lock:
        [chat] = api.mock.workspaces["test-api-key"].chats.values()
        reply = chat.seen(chat.conversation, chat.conversation.turns)[0][0].agent
    [call], [result] = reply.tool_calls, reply.tool_results
    assert (call.name, view.gap) == ("refund", "")
    assert (call.arguments + result.content).encode().startswith(b'{"a": ')


def test_whole_emoji_and_backslashes_are_left_as_they_are(api, trace):
    export(api, tool(trace, extra={"output": "\N{GRINNING FACE} \\ud83d \ud83d"}))
    assert calls(api)[0]["result"] == "\N{GRINNING FACE} \\ud83d ?"


@pytest.mark.parametrize(
    "body",
    [
        b"3",
        b"null",
        b'{"resourceSpans": [null]}',
        as_json([{"startTimeUnixNano": "9" * 5000}]),
        as_json([{"startTimeUnixNano": float("nan")}]),
        as_json([{"status": {"code": [1]}}]),
        as_json([{"traceId": 7}]),
    ],
    ids=lambda body: str(body[-30:]),
)
def test_an_export_that_cannot_be_read_is_a_gap(api, trace, body):
    export(api, body=body)
    assert "not valid OTLP" in views(api)[0].gap
