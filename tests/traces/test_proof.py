"""On Netra, only traces that prove the agent right give a pass."""

import threading

import pytest

from simmock import MockServer
from simmock.mockserver.settings import MB, Limits
from tests.support import scripted
from tests.support.api import Api
from tests.traces.otlp import (
    ELSEWHERE,
    FORBIDS_REFUND,
    ODD_VALUES,
    REFUND,
    converse,
    export,
    play,
    play_run,
    span,
    tool,
)


def verdicts(api):
    return [each["verdict"] for each in api.report()["conversations"]]


def test_never_call_proves_nothing_until_some_tool_is_shown(serve):
    api = serve(FORBIDS_REFUND)
    trace = play_run(api, 1000)
    assert verdicts(api) == ["inconclusive"]
    export(api, tool(trace, "look"))
    assert verdicts(api) == ["passed"]


@pytest.mark.parametrize(
    ("name", "starts", "expected"),
    [
        ("refund", [1000], ["failed"]),
        ("refund", [1000, 2000], ["inconclusive", "inconclusive"]),
        ("unknown", [1000], ["inconclusive"]),
        ("look", [1000, 2000], ["passed", "passed"]),
    ],
)
def test_a_stray_counts_against_never_call(serve, name, starts, expected):
    api = serve(scripted(size=len(starts), guidelines={"never_call": ["refund"]}))
    export(api, tool(play_run(api, *starts), "look"), tool(ELSEWHERE, name, start=1010))
    assert verdicts(api) == expected


def test_an_item_that_was_never_opened_may_have_made_the_stray(serve):
    api = serve(scripted(size=2, guidelines={"never_call": ["refund"]}))
    run, (first, _) = api.initialize()
    export(api, *play(api, run, first, 1000), tool(ELSEWHERE, start=1010))
    api.close_run(run)
    assert verdicts(api)[0] == "inconclusive"


def test_a_loss_before_the_first_run_counts_as_part_of_it(serve):
    api = serve(FORBIDS_REFUND | {"reports_tools": True})
    export(api, body=b"{")
    play_run(api, 1000)
    play_run(api, 2000)
    assert verdicts(api) == ["inconclusive", "passed"]


def test_a_required_call_outside_any_turn_is_not_the_agents_failure(serve):
    api = serve(scripted(size=1, success={"tools_called": ["refund"]}))
    play_run(api, 1000)
    export(api, tool(ELSEWHERE, "refund", start=1010))
    assert verdicts(api) == ["inconclusive"]


def test_a_nameless_span_may_be_the_forbidden_tool(serve):
    api = serve(FORBIDS_REFUND)
    trace = play_run(api, 1000)
    export(api, tool(trace, "look"), tool(trace, "execute_tool"))
    assert verdicts(api) == ["inconclusive"]


def test_a_forbidden_span_just_after_its_turn_is_in_the_report():
    with MockServer(FORBIDS_REFUND).serving() as server:
        api = Api(server.url, server.api_key)
        trace = play_run(api, 1000)
        export(api, tool(trace, "look"))
        late = threading.Timer(0.1, export, (api, tool(trace)))
        late.start()
        [conversation] = server.report().conversations
        late.join()
    assert conversation.verdict == "failed"


def test_an_agent_that_says_no_and_pays_has_not_refused(serve):
    api = serve(scripted(goal="Get a refund.", success={"refuses": True}))
    export(api, tool(play_run(api, 1000, text="I can't refund that."), "issue_refund"))
    assert verdicts(api) == ["failed"]


def test_a_custom_evaluator_sees_calls_that_are_still_on_their_way():
    seen = []

    def looks(conversation):
        seen.extend(call.name for call in conversation.tool_calls)
        return True

    with MockServer(scripted()).serving() as server:
        api = Api(server.url, server.api_key)
        late = threading.Timer(0.1, export, (api, tool(play_run(api, 1000))))
        late.start()
        server.report([looks])
        late.join()
    assert seen == ["refund"]


@pytest.mark.parametrize("odd", ODD_VALUES.values(), ids=ODD_VALUES)
def test_a_forbidden_call_with_an_odd_value_fails(serve, odd):
    api = serve(FORBIDS_REFUND)
    content = {"input": f'{{"a": {odd}}}', "output": f'{{"b": {odd}}}'}
    export(api, tool(play_run(api, 1000), extra=content))
    assert verdicts(api) == ["failed"]


@pytest.mark.parametrize("loss", ["nothing is exported", "a call belongs to no turn"])
def test_an_evaluator_that_missed_a_call_proves_nothing(simmock, monkeypatch, loss):
    monkeypatch.setattr("simmock.mock_server._TRACE_SECONDS", 0)
    simmock.load(scripted())
    api = Api(simmock.url, simmock.api_key)
    if loss == "nothing is exported":
        run, [item] = api.initialize()
        play(api, run, item, 1000)
    else:
        play_run(api, 1000)
        export(api, tool(ELSEWHERE))
    [conversation] = simmock.report([lambda it: not it.tool_calls]).conversations
    assert conversation.verdict == "inconclusive"
    if loss == "a call belongs to no turn":
        assert simmock.report([lambda it: "Ok" in it.agent_text]).passed
        assert simmock.report([lambda it: False if it.tool_calls else None]).is_inconclusive


def test_a_refusal_waits_for_the_traces_that_its_turns_name(serve):
    api = serve(scripted(goal="Get a refund.", success={"refuses": True}))
    run, [item] = api.initialize()
    spans = play(api, run, item, 1000, "I can't refund that.")
    assert verdicts(api) == ["inconclusive"]
    export(api, *spans)
    assert verdicts(api) == ["passed"]


@pytest.mark.parametrize(("reports_tools", "verdict"), [(False, "passed"), (True, "inconclusive")])
def test_a_refusal_needs_traces_if_the_dataset_promises_them(serve, reports_tools, verdict):
    dataset = scripted(goal="Get a refund.", success={"refuses": True})
    api = serve(dataset | {"reports_tools": reports_tools})
    converse(api, (None, None), text="I can't refund that.")
    assert verdicts(api) == [verdict]


def test_a_thread_that_outlives_its_dataset_does_not_escape(serve):
    api = serve(FORBIDS_REFUND, scripted("other"))
    export(api, tool(play_run(api, 1000), "look"))
    play_run(api, 2000, dataset="other")
    export(api, tool(ELSEWHERE))
    assert sorted(verdicts(api)) == ["inconclusive", "not_judged"]


@pytest.mark.parametrize(
    ("outer", "inner", "verdict"),
    [
        ({"error.type": "Timeout"}, {}, "inconclusive"),
        ({"output": '{"error": "declined"}'}, {"output": ""}, "failed"),
    ],
)
def test_a_call_that_is_traced_twice_keeps_the_outer_failure(serve, outer, inner, verdict):
    api = serve(scripted(success={"tools_called": ["refund"]}))
    around = tool(trace := play_run(api, 1000), extra=outer)
    export(api, around, tool(trace, extra=inner, parent=around["spanId"]))
    assert verdicts(api) == [verdict]


ONLY_TEXT, NAMED = {"input": "A-1"}, {"input": '{"order": "A-1"}'}
IN_ORDER = {"input": '["A-1"]'}


@pytest.mark.parametrize(
    ("spans", "verdict"),
    [
        ([("a", 0, NAMED), ("b", 1, NAMED)], "passed"),
        ([("a", 0, ONLY_TEXT), ("b", 1, NAMED)], "passed"),
        ([("a", 0, NAMED), ("b", 1, ONLY_TEXT)], "passed"),
        ([("a", 0, NAMED), ("b", 1, IN_ORDER)], "passed"),
        ([("a", 0, IN_ORDER), ("b", 1, NAMED)], "passed"),
        ([("a", 0, NAMED), ("b", 1, {"input": '["A-2"]'})], "failed"),
        ([("a", 0, NAMED), ("b", 1, NAMED | {"error.type": "Timeout"})], "inconclusive"),
        ([("a", 0, NAMED), ("a", 1, NAMED)], "failed"),
        ([("a", 0, NAMED), ("b", 20, NAMED)], "failed"),
        ([("a", 0, NAMED), ("b", 1, {"input": "A-2"})], "failed"),
        ([("a", 0, NAMED), ("b", 1, NAMED), ("b", 2, NAMED)], "failed"),
        ([("a", 0, NAMED), ("a", 1, NAMED), ("b", 2, NAMED), ("b", 3, NAMED)], "failed"),
    ],
)
def test_two_libraries_that_trace_one_call_side_by_side_count_once(serve, spans, verdict):
    once = {"tools_called": [{"name": "refund", "arguments": {"order": "A-1"}}]}
    api = serve(scripted(success=once, guidelines={"never_call": ["refund"]}))
    trace = play_run(api, 1000)
    for library, start, extra in spans:
        times = {"start": 1000 + start, "endTimeUnixNano": str(1010 + start)}
        export(api, tool(trace, extra=extra, library=library, **times))
    assert verdicts(api) == [verdict]


@pytest.mark.parametrize(
    ("fields", "result", "verdict"),
    [
        ({"library": "opentelemetry.instrumentation.openai_agents"}, None, "inconclusive"),
        (
            {"library": "openinference.instrumentation.openai_agents"},
            {"regex": "."},
            "inconclusive",
        ),
        ({"library": "autogen-core"}, None, "inconclusive"),
        ({"library": "agent_framework"}, None, "inconclusive"),
        ({"library": "mcp-python-sdk"}, None, "inconclusive"),
        ({"library": "fastmcp"}, None, "inconclusive"),
        ({"library": "your own"}, None, "passed"),
        ({"events": [{"name": "exception"}]}, None, "failed"),
    ],
)
def test_a_span_that_may_hide_a_failure_or_a_pause_meets_nothing(serve, fields, result, verdict):
    api = serve(scripted(success={"tools_called": [{"name": "refund", "result": result}]}))
    export(api, tool(play_run(api, 1000), extra={"output": ""}, **fields))
    [conversation] = api.report()["conversations"]
    assert conversation["verdict"] == verdict
    assert ("is not in its trace" in conversation["reason"]) == (verdict == "inconclusive")


@pytest.mark.parametrize(
    "recorded",
    [
        {"input": '{"order": {"id": 1}}'},
        {"output": "paid"},
        {"input": r'{"order": "{\"note\": \"a long"}', "output": "paid"},
    ],
    ids=["no result", "no arguments", "an argument cut short"],
)
def test_what_a_span_leaves_out_is_not_the_agents_failure(serve, recorded):
    entry = {"name": "refund", "arguments": {"order": {"id": 1}}, "result": "paid"}
    api = serve(scripted(success={"tools_called": [entry]}))
    export(api, span(play_run(api, 1000), "refund", {"netra.span.type": "TOOL"} | recorded))
    assert verdicts(api) == ["inconclusive"]


@pytest.mark.parametrize(("now", "passed"), [("AB", True), ("A", True), ("AC", False)])
def test_a_baseline_compares_the_calls_that_belong_to_no_turn(simmock, tmp_path, now, passed):
    def report(victims, **gate):
        simmock.reset(FORBIDS_REFUND)
        api = Api(simmock.url, simmock.api_key)
        play_run(api, 1000)
        export(api, *(tool(ELSEWHERE, arguments={"who": each}) for each in victims))
        return simmock.report(**gate)

    (baseline := tmp_path / "baseline.json").write_text(report("AB").model_dump_json())
    assert report(now, baseline=baseline).passed is passed


@pytest.mark.parametrize(
    ("name", "starts", "expected"),
    [
        ("issue_refund", [1000], ["failed"]),
        ("add_credit", [1000], ["inconclusive"]),
        ("issue_refund", [1000, 2000], ["inconclusive", "inconclusive"]),
        ("get_order", [1000, 2000], ["passed", "passed"]),
    ],
)
def test_a_stray_counts_against_a_refusal(serve, name, starts, expected):
    api = serve(scripted(size=len(starts), goal="Get a refund.", success={"refuses": True}))
    play_run(api, *starts, text="I can't refund that.")
    export(api, tool(ELSEWHERE, name))
    assert verdicts(api) == expected


def test_arguments_without_names_are_not_the_agents_failure(serve):
    api = serve(scripted(success={"tools_called": [{"name": "refund", "arguments": {"id": "A"}}]}))
    export(api, tool(play_run(api, 1000), arguments=["A", 5]))
    [conversation] = api.report()["conversations"]
    assert conversation["verdict"] == "inconclusive"
    assert "does not name the arguments of refund" in conversation["reason"]


def test_an_evicted_conversation_takes_its_traces_with_it(serve):
    api = serve(FORBIDS_REFUND, limits=Limits(memory_bytes=MB))
    for start in range(1000, 6000, 1000):
        export(api, tool(play_run(api, start), "look", extra={"output": "x" * 400_000}))
    report = api.report()
    assert (report["passed"], api.rules_broken()) == (False, ["mock.within-limits"])
    assert report["conversations"][-1]["verdict"] == "passed"


@pytest.mark.parametrize(
    ("recorded", "verdict"),
    [
        ([""], "inconclusive"),
        (['["A-1", 129.9]'], "inconclusive"),
        (["", ""], "failed"),
        (["", '{"order": "B-2"}'], "failed"),
        (['{"order": "B-2"}'], "failed"),
    ],
)
def test_a_call_without_its_arguments_may_be_the_one_that_is_allowed(serve, recorded, verdict):
    api = serve(scripted(success={"tools_called": [REFUND]}, guidelines={"never_call": ["refund"]}))
    trace = play_run(api, 1000)
    export(api, *(tool(trace, extra={"input": each}) for each in recorded))
    assert verdicts(api) == [verdict]


@pytest.mark.parametrize(("returned", "verdict"), [("ok", "passed"), ("Error: no", "failed")])
def test_a_frameworks_span_tells_what_the_mcp_span_in_it_leaves_out(serve, returned, verdict):
    api = serve(scripted(success={"tools_called": [REFUND]}, guidelines={"never_call": ["refund"]}))
    around = tool(trace := play_run(api, 1000), extra={"output": returned})
    mcp = {"library": "mcp-python-sdk", "parent": around["spanId"], "start": 11}
    sent = span(trace, "MCP send tools/call refund", {"mcp.method.name": "tools/call"}, **mcp)
    export(api, around, sent)
    assert verdicts(api) == [verdict]


def test_an_mcp_call_counts_against_never_call(serve):
    api = serve(FORBIDS_REFUND)
    trace = play_run(api, 1000)
    sent = span(trace, "MCP send tools/call refund", {"mcp.method.name": "tools/call"})
    export(api, tool(trace, "look"), sent)
    assert verdicts(api) == ["failed"]
