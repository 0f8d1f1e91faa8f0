"""Netra's real SDKs, one of each generation, under `simmock run`."""

from pathlib import Path

import pytest

from tests.support import checked, scripted
from tests.support.cli import run
from tests.support.sdks import QUIET, sdk_python

PROGRAM = Path(__file__).parent / "programs" / "netra_sdk.py"
BOTH = pytest.mark.parametrize("version", ["1.2.2", "0.1.96"])


def run_sdk(folder, dataset, function="simulate", version="1.2.2", options=()):
    python = sdk_python(f"netra-sdk=={version}")
    return run(folder, dataset, python, PROGRAM, function, options=options, env=QUIET)


@BOTH
def test_it_finishes_every_scenario_and_gets_the_attachments(tmp_path, version):
    (tmp_path / "receipt.txt").write_text("paid")
    dataset = scripted(size=12, attachments=["receipt.txt"], success={"agent_says": "paid"})
    result = run_sdk(tmp_path, dataset, version=version)
    assert (result.returncode, result.rules, result.endings) == (0, [], ["goal_achieved"] * 12)
    assert result.report["conversations"][11]["transcript"][1]["text"] == "Noted. receipt.txt: paid"
    assert "Failed to export" not in result.output


@BOTH
def test_an_agent_that_raises_fails_the_run(tmp_path, version):
    result = run_sdk(tmp_path, scripted(script=["Hello", "Now crash."]), version=version)
    assert (result.returncode, result.rules, result.endings) == (1, [], ["failed"])
    assert "the agent broke" in result.report["conversations"][0]["reason"]


def test_an_unknown_dataset_fails_the_run_though_the_sdk_says_nothing(tmp_path):
    result = run_sdk(tmp_path, checked("Plain"))
    assert (result.returncode, result.rules) == (1, ["run.something-runs", "client.known-ids"])


def test_hooks_that_fail_are_reported(tmp_path):
    result = run_sdk(tmp_path, checked(), "failing_hooks")
    assert (result.rules, result.endings) == (["mock.late-failure"], ["failed", "goal_achieved"])


def test_an_item_added_through_the_sdk_can_be_run(tmp_path):
    result = run_sdk(tmp_path, checked(size=0), "own_dataset")
    assert (result.returncode, result.endings) == (0, ["goal_achieved"])
    assert result.report["conversations"][0]["persona"] == "friendly"


@BOTH
def test_it_runs_the_chosen_scenarios_as_often_as_they_are_repeated(tmp_path, version):
    options = ["--shard", "2/2", "--repeat", 2]
    result = run_sdk(tmp_path, checked(size=4), version=version, options=options)
    assert (result.returncode, result.rules, result.scenarios) == (0, [], ["s2", "s2", "s4", "s4"])
