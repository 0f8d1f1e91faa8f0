"""Spans that JavaScript frameworks really exported, from the wire to the verdict."""

import json
from pathlib import Path

import pytest

from tests.support import scripted
from tests.traces.otlp import FORBIDS_REFUND, export, play_run, span, tool

RECORDED = Path(__file__).parents[1] / "recordings/netra/javascript_spans.jsonl"
CALLS = list(map(json.loads, RECORDED.read_text().splitlines()))
ENTRY = {"name": "refund", "arguments": {"order": "A-1", "amount": "12.50"}}


def each_call(*ways):
    chosen = [each for each in CALLS if each["went"] in ways]
    ids = [f"{each['from']}: {each['went']}" for each in chosen]
    return pytest.mark.parametrize("recorded", [each["span"] for each in chosen], ids=ids)


def verdict_on(api, recorded):
    """Another tool is seen too, so a span that was overlooked would let `never_call` pass."""
    trace = play_run(api, 1000)
    export(api, tool(trace, "look"), span(trace, "") | recorded)
    return api.report()["conversations"][0]["verdict"]


@each_call("well")
def test_a_call_that_went_well_has_its_arguments_and_its_result(serve, recorded):
    entry = ENTRY | {"result": {"refund_id": "R1"}}
    assert verdict_on(serve(scripted(success={"tools_called": [entry]})), recorded) == "passed"


@each_call("returned a failure")
def test_a_failure_is_seen_inside_any_envelope(serve, recorded):
    assert verdict_on(serve(scripted(success={"tools_called": [ENTRY]})), recorded) == "failed"


@each_call("threw", "paused")
def test_a_call_that_did_not_return_meets_nothing(serve, recorded):
    api = serve(scripted(success={"tools_called": ["refund"]}))
    assert verdict_on(api, recorded) in ("failed", "inconclusive")


@each_call("well", "returned a failure", "threw", "paused")
def test_a_forbidden_call_never_passes(serve, recorded):
    is_named = "refund" in json.dumps(recorded)
    assert verdict_on(serve(FORBIDS_REFUND), recorded) == ("failed" if is_named else "inconclusive")
