"""Future AGI's real SDK, unchanged, under `simmock run`."""

import json
import re
import sys
from pathlib import Path

import pytest

from tests.support import checked
from tests.support.cli import run

PROGRAM = Path(__file__).parent / "programs" / "futureagi.py"
HOSTED_ID = "0b6f3c1e-52a4-4d0e-9c57-7d1f2a6b8e90"


def run_sdk(folder, dataset, quirks=(), **options):
    return run(folder, dataset, sys.executable, PROGRAM, json.dumps(options), options=quirks)


@pytest.mark.parametrize("concurrency", [1, 8])
@pytest.mark.parametrize(
    "options",
    [{}, {"id": HOSTED_ID, "tools": "tool_responses"}, {"wrapper": True, "tools": "tool_outputs"}],
    ids=["name-function-text", "id-tool_responses", "wrapper-tool_outputs"],
)
def test_it_finishes_25_scenarios(tmp_path, concurrency, options):
    dataset = checked(size=25) | {"id": HOSTED_ID}
    result = run_sdk(tmp_path, dataset, concurrency=concurrency, **options)
    assert (result.returncode, result.rules, result.endings) == (0, [], ["goal_achieved"] * 25)
    tool_calls = [{"id": "c1", "name": "look_up", "arguments": "{}", "result": "42"}]
    for conversation in result.report["conversations"]:
        agent = conversation["transcript"][1]
        assert agent["latency_ms"] >= 0
        assert agent.get("tool_calls") == (tool_calls if "tools" in options else None)


def test_two_runs_write_the_same_bytes_apart_from_latency(tmp_path):
    scenario = {
        "goal": "Get a refund.",
        "user_data": {"order_number": "A-1"},
        "facts": {"fee": "$3"},
    }
    dataset, written = {"name": "plain", "scenarios": [scenario] * 25}, set()
    for concurrency in (1, 8):
        assert len(run_sdk(tmp_path, dataset, concurrency=concurrency).endings) == 25
        written.add(re.sub(rb'"latency_ms": [\d.]+', b"", (tmp_path / "report.out").read_bytes()))
    assert len(written) == 1


def test_a_wrong_key_gets_401(tmp_path):
    result = run_sdk(tmp_path, checked(), key="invalid-key")
    assert result.returncode == 1
    assert "401" in result.stderr
    assert "client.authenticated" in result.rules


@pytest.mark.parametrize("turn", [1, 2])
def test_an_agent_that_raises_fails_the_run_though_the_sdk_reports_success(tmp_path, turn):
    result = run_sdk(tmp_path, checked(), raises_on=turn)
    assert (result.returncode, result.rules, result.endings) == (1, [], ["failed"])


def test_an_agent_that_exports_traces_passes(tmp_path):
    result = run_sdk(tmp_path, checked(), traces=True)
    assert (result.returncode, result.rules) == (0, [])
    assert "Failed to export" not in result.output


def test_it_reads_camel_case(tmp_path):
    assert run_sdk(tmp_path, checked(size=11), ["--quirk", "camel-case"]).returncode == 0


def test_scenarios_that_the_real_server_would_hide_fail_the_run(tmp_path):
    result = run_sdk(tmp_path, checked(size=12), ["--quirk", "hidden-scenarios"])
    assert (result.returncode, result.endings) == (1, ["goal_achieved"] * 9 + ["unfinished"] * 3)


def test_it_runs_the_chosen_scenarios_as_often_as_they_are_repeated(tmp_path):
    result = run_sdk(tmp_path, checked(size=4), ["--shard", "2/2", "--repeat", 6], concurrency=8)
    assert (result.returncode, result.rules, result.scenarios) == (0, [], ["s2"] * 6 + ["s4"] * 6)
