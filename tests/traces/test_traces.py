"""Tool calls on Netra, read from OTLP exports over HTTP."""

import gzip
import json
import zlib
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from simmock.mockserver.settings import MB, Limits
from tests.support import scripted
from tests.traces.otlp import (
    FIRST,
    FORBIDS_REFUND,
    NEEDS_REFUND,
    REFUND,
    RIGHT,
    SECOND,
    as_json,
    as_protobuf,
    calls,
    converse,
    export,
    root,
    span,
    tool,
    verdict,
)

_ids = count(1)


@pytest.mark.parametrize("path", ["/v1/traces", "/telemetry/v1/traces"])
@pytest.mark.parametrize("packing", [None, "gzip"])
@pytest.mark.parametrize(("encode", "label"), [(as_json, "json"), (as_protobuf, "x-protobuf")])
def test_every_encoding_is_read(serve, path, packing, encode, label):
    api = converse(serve(NEEDS_REFUND), (FIRST.upper(), SECOND))
    body = encode([tool(), root(FIRST), root(SECOND)])
    body = gzip.compress(body) if packing else body
    export(api, body=body, path=path, content_type=f"application/{label}", content_encoding=packing)
    assert verdict(api)["passed"] is True
    assert calls(api) == [
        {"id": "call-1-1", "name": "refund", "arguments": json.dumps(RIGHT), "result": "ok"}
    ]


def test_a_wrong_argument_fails_with_both_values(serve):
    api = converse(serve(NEEDS_REFUND))
    export(api, tool(arguments=RIGHT | {"amount": 12.9}), root(FIRST), root(SECOND))
    result = verdict(api)
    assert result["passed"] is False
    assert "129.90" in result["reason"]
    assert "12.9" in result["reason"]


def test_the_genai_conventions_with_structured_arguments(serve):
    api = converse(serve(NEEDS_REFUND))
    call = span(FIRST, "execute_tool refund", {"gen_ai.operation.name": "execute_tool"})
    values = [
        {"key": "order", "value": {"stringValue": "A-1"}},
        {"key": "amount", "value": {"doubleValue": 129.9}},
    ]
    structured = {"key": "gen_ai.tool.call.arguments", "value": {"kvlistValue": {"values": values}}}
    call["attributes"].append(structured)
    export(api, call, span(FIRST, "chat", {"gen_ai.operation.name": "chat"}), root(FIRST))
    assert verdict(api)["passed"] is True
    assert [each["name"] for each in calls(api)] == ["refund"]


@pytest.mark.parametrize(
    "envelope",
    [
        [{"role": "assistant", "content": json.dumps(RIGHT)}],
        {"input_str": "", "inputs": RIGHT, "kwargs": {}},
    ],
)
def test_arguments_are_taken_out_of_an_integrations_envelope(serve, envelope):
    api = converse(serve(NEEDS_REFUND))
    export(api, tool(arguments=envelope), root(FIRST), root(SECOND))
    assert verdict(api)["passed"] is True


def test_the_task_decorators_text_is_given_its_types_back(serve):
    api = converse(serve(NEEDS_REFUND))
    sent = {"a": "129.9", "b": "True", "c": "None", "d": '["x"]', "zip": "01234", "v": "1.10"}
    export(api, tool(arguments=sent, extra={"netra.entity.type": "task"}), root(FIRST))
    typed = {"a": 129.9, "b": True, "c": None, "d": ["x"], "zip": "01234", "v": "1.10"}
    assert json.loads(calls(api)[0]["arguments"]) == typed


@pytest.mark.parametrize(
    "failure",
    [
        {"extra": {"netra.entity.error": "declined"}},
        {"extra": {"netra.entity.error": ""}},
        {"extra": {"error.type": "TimeoutError"}},
        {"extra": {"output": '{"error": "declined"}'}},
        {"extra": {"output": '{"output": "Error: declined", "kwargs": {}}'}},
        {"status": {"code": 2}},
    ],
)
def test_a_failed_call_meets_nothing(serve, failure):
    api = converse(serve(NEEDS_REFUND))
    export(api, tool(**failure), root(FIRST), root(SECOND))
    assert verdict(api)["passed"] is False


def test_a_tool_that_two_libraries_trace_is_one_call(serve):
    api = converse(serve(NEEDS_REFUND | {"guidelines": {"never_call": ["refund"]}}))
    outer = tool()
    export(api, outer, tool(parent=outer["spanId"]), root(FIRST), root(SECOND))
    assert verdict(api)["passed"] is True


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_order_batches_and_repeats_make_no_difference(api_with_order, data):
    api = api_with_order.as_key(f"key-{next(_ids)}")
    spans = [tool(name="verify", start=5), tool(start=9), root(FIRST), root(SECOND)]
    arrivals = data.draw(st.permutations(spans + data.draw(st.lists(st.sampled_from(spans)))))
    early = data.draw(st.integers(0, len(arrivals)))
    started = api.initialize()
    export(api, *arrivals[:early])
    converse(api, started=started)
    for late in arrivals[early:]:
        verdict(api)  # a verdict that was asked for too early must not stick
        export(api, late)
    assert verdict(api)["passed"] is True
    assert [each["name"] for each in calls(api)] == ["verify", "refund"]


@pytest.fixture
def api_with_order(serve):
    return serve(scripted(success={"tools_called": [REFUND | {"after": "verify"}]}))


@pytest.mark.parametrize(
    ("verifying", "expected"),
    [
        ([(10, 50)], "passed"),
        ([(10, 100)], "passed"),
        ([(10, 101)], "passed"),  # within a step of the clock
        ([(10, 103)], "failed"),
        ([(99, 900)], "failed"),
        ([(10, 900), (20, 50)], "passed"),
    ],
)
def test_after_needs_the_earlier_call_to_have_ended(api_with_order, verifying, expected):
    def timed(name, start, end):
        return tool(name=name, start=start * 10**6, endTimeUnixNano=str(end * 10**6))

    api = converse(api_with_order)
    spans = [timed("verify", *each) for each in verifying]
    export(api, root(FIRST), root(SECOND), timed("refund", 100, 200), timed("look", 60, 70), *spans)
    result = verdict(api)
    assert result["verdict"] == expected
    assert ("without waiting for verify" in result["reason"]) == (expected == "failed")


@pytest.mark.parametrize("dataset", [NEEDS_REFUND, FORBIDS_REFUND])
@pytest.mark.parametrize(
    ("traces", "spans", "cause"),
    [
        ((FIRST, SECOND), [], "no trace arrived"),
        ((FIRST, SECOND), [root(FIRST)], "no trace arrived for turn 2"),
        ((FIRST, SECOND), [tool(name="look"), root(SECOND)], "only part of the trace of turn 1"),
        (("0" * 32, "0" * 32), [tool("0" * 32, "look"), root("0" * 32)], "sent no traceId"),
        ((None, ""), [], "sent no traceId"),
    ],
)
def test_what_was_not_seen_is_inconclusive(serve, dataset, traces, spans, cause):
    api = converse(serve(dataset), traces)
    export(api, *spans)
    result = verdict(api)
    assert result["verdict"] == "inconclusive"
    assert cause in result["reason"]
    assert "never called" not in result["reason"]


def test_a_forbidden_tool_passes_only_with_every_trace_and_no_call(serve):
    api = converse(serve(FORBIDS_REFUND))
    export(api, tool(name="look"), root(FIRST), root(SECOND))
    assert verdict(api)["verdict"] == "passed"
    export(api, tool(SECOND))
    assert verdict(api)["verdict"] == "failed"


def test_another_keys_traces_are_not_used(serve):
    api = converse(serve(NEEDS_REFUND))
    other = converse(api.as_key("another-key"))
    export(other, tool(), root(FIRST), root(SECOND))
    assert (verdict(api)["passed"], verdict(other)["passed"]) == (False, True)


def test_one_trace_may_span_a_conversation_but_not_two(serve):
    alone = converse(serve(NEEDS_REFUND), (FIRST, FIRST))
    shared = converse(serve(scripted(size=2, success={"tools_called": [REFUND]})), (FIRST, FIRST))
    for api in (alone, shared):
        export(api, tool(), root(FIRST))
    assert (verdict(alone)["passed"], len(calls(alone))) == (True, 1)
    assert verdict(shared)["passed"] is False
    assert "share one trace" in verdict(shared)["reason"]


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (b"\x0a\xff", {"content_type": "application/x-protobuf"}),
        (b'{"resourceSpans": 3}', {}),
        (b"\xff", {}),
        (b"[" * 100_000, {}),
        (b"not gzip", {"content_encoding": "gzip"}),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unreadable_export_is_accepted_and_named_in_the_reason(serve, body, headers):
    api = converse(serve(NEEDS_REFUND))
    export(api, body=body, **headers)
    assert "an export was not valid OTLP" in verdict(api)["reason"]


@pytest.mark.parametrize("rest", ["cut off", "a second stream"])
def test_a_forbidden_call_cannot_hide_in_the_rest_of_a_compressed_export(serve, rest):
    api = converse(serve(FORBIDS_REFUND))
    harmless, packer = (
        as_protobuf([tool(name="look"), root(FIRST), root(SECOND)]),
        zlib.compressobj(),
    )
    body = packer.compress(harmless)
    if rest == "cut off":
        body += packer.flush(zlib.Z_FULL_FLUSH)
    else:
        body += packer.flush() + zlib.compress(as_protobuf([tool()]))
    export(api, body=body, content_type="application/x-protobuf", content_encoding="deflate")
    assert verdict(api)["verdict"] == "inconclusive"
    assert "an export was not valid OTLP" in verdict(api)["reason"]


@pytest.mark.parametrize(("size", "packing"), [(9, "identity"), (33, "gzip")])
def test_an_export_over_the_limit_may_have_held_a_forbidden_call(serve, size, packing):
    api, body = converse(serve(FORBIDS_REFUND)), b" " * size * MB
    body = gzip.compress(body, 1) if packing == "gzip" else body
    export(api, body=body, content_encoding=packing)
    export(api, root(FIRST), root(SECOND))
    assert verdict(api)["passed"] is False
    assert "32 MB" in verdict(api)["reason"]


def test_memory_is_bounded_and_a_dropped_call_is_no_pass(serve):
    api = serve(FORBIDS_REFUND, limits=Limits(memory_bytes=MB))
    started = api.initialize()
    export(api, tool())
    for number in range(1, 30):
        export(api, tool(f"{number:032x}", "look", extra={"output": "x" * 100_000}))
    assert api.mock.workspaces["test-api-key"].traces.weight <= MB
    converse(api, started=started)
    export(api, root(FIRST), root(SECOND))
    assert verdict(api)["passed"] is False
    assert "more traces came than the mock can hold" in verdict(api)["reason"]


def test_a_scenario_that_checks_no_tool_shows_its_calls_too(serve):
    api = converse(serve(scripted()))
    export(api, tool(), root(FIRST), root(SECOND))
    assert [each["name"] for each in calls(api)] == ["refund"]


def test_an_unreadable_export_may_have_held_a_forbidden_call(serve):
    api = converse(serve(FORBIDS_REFUND))
    export(api, body=b'{"resourceSpans": [')
    export(api, root(FIRST), root(SECOND))
    assert verdict(api)["passed"] is False


def test_a_tool_that_calls_itself_with_other_arguments_made_two_calls(serve):
    api = converse(serve(NEEDS_REFUND | {"guidelines": {"never_call": ["refund"]}}))
    outer = tool(arguments={"amount": 5000})
    export(api, outer, tool(parent=outer["spanId"]), root(FIRST), root(SECOND))
    assert "forbidden call of refund" in verdict(api)["reason"]


@pytest.mark.parametrize(("outer", "inner"), [("refund", "look"), ("look", "refund")])
def test_a_tool_that_hands_its_arguments_to_another_made_two_calls(serve, outer, inner):
    api, around = converse(serve(FORBIDS_REFUND)), tool(name=outer)
    export(api, around, tool(name=inner, parent=around["spanId"]), root(FIRST), root(SECOND))
    assert "forbidden call of refund" in verdict(api)["reason"]


def test_a_trace_without_a_root_is_whole_once_each_turn_has_its_span(serve):
    api = converse(serve(FORBIDS_REFUND), (FIRST, FIRST))
    inside_another = {"parentSpanId": "e" * 16}
    export(api, tool(name="look"), root(FIRST) | inside_another)
    assert "only part of the trace" in verdict(api)["reason"]
    export(api, root(FIRST) | inside_another)
    assert verdict(api)["passed"] is True


def test_an_export_may_give_its_key_as_the_sdk_does(serve):
    api = converse(serve(NEEDS_REFUND))
    export(api, tool(), root(FIRST), root(SECOND), authorization=None, x_api_key="test-api-key")
    assert verdict(api)["passed"] is True
