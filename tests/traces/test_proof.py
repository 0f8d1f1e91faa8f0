"""On Netra, only traces that prove the agent right give a pass."""

import threading

import pytest

from simmock import MockServer
from tests.support import scripted
from tests.support.api import Api
from tests.traces.otlp import ELSEWHERE, FORBIDS_REFUND, ODD_VALUES, export, play_run, tool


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
