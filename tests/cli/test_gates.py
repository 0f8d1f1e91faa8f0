"""Pass rates, `--min-pass-rate`, `--baseline`, and the stored reports that they read."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support import checked, scripted
from tests.support.cli import CLIENT, agent, run, simmock, write

STORED = Path(__file__).parent / "reports"
GIVES_UP = "api.set_status(calls.pop(), 'failed')"


def fees(size):
    return scripted(size=size, facts={"fee": "$3"})


def test_each_scenario_has_a_pass_rate_and_the_flaky_ones_are_named(tmp_path):
    result = run(tmp_path, fees(3), *agent(5, 7, 8, 9), options=["--repeat", 3])
    rates = [(r["scenario"], r["passed"], r["flaky"]) for r in result.report["pass_rates"]]
    assert (result.returncode, rates) == (1, [("s1", 3, False), ("s2", 2, True), ("s3", 0, False)])
    assert "2 of 3, flaky  plain / s2" in result.stdout
    assert "Flaky: s2.\n" in result.stdout


@pytest.mark.parametrize(("rate", "passes"), [(0, True), (0.7, True), (0.701, False), (1, False)])
def test_the_minimum_pass_rate_is_a_share_of_the_judged_conversations(tmp_path, rate, passes):
    dataset, junit = fees(10), tmp_path / "junit.xml"
    dataset["scenarios"].append({"goal": "Chat.", "script": ["Hi"], "max_turns": 1})
    options = ["--min-pass-rate", rate, "--junit", junit]
    result = run(tmp_path, dataset, *agent(1, 2, 3), options=options)
    assert (result.returncode, result.report["passed"]) == (0 if passes else 1, passes)
    assert "7 of 10 judged conversations passed (70%)" in result.stdout
    assert [each["passed"] for each in result.report["conversations"]].count(False) == 3
    assert (ElementTree.parse(junit).getroot().get("failures") == "0") is passes


@pytest.mark.parametrize("gate", ["--min-pass-rate=0", "--baseline=base.json"])
@pytest.mark.parametrize("mistake", [GIVES_UP, "calls.pop()", "api.look_up('unknown')"])
def test_no_gate_excuses_a_broken_rule_or_a_conversation_that_broke_off(tmp_path, gate, mistake):
    program = f"""
import os
from tests.support.api import Api
api = Api(os.environ["FI_BASE_URL"])
calls = api.calls()
{mistake}
for call in calls: api.chat(call)
"""
    command = [CLIENT[0], "-c", program]
    write(tmp_path / "base.json", run(tmp_path, checked(size=3), *command).report)
    assert run(tmp_path, checked(size=3), *command, options=[gate], cwd=tmp_path).returncode == 1


def test_no_gate_passes_a_run_that_judged_nothing(tmp_path):
    dataset = scripted(script=["Hi"], max_turns=1)
    result = run(tmp_path, dataset, *agent(), options=["--min-pass-rate", 0])
    assert (result.returncode, result.rules) == (1, ["run.something-judged"])


@pytest.mark.parametrize(
    ("size", "wrong", "options", "status", "changed"),
    [
        (3, [2], [], 0, {}),
        (3, [], [], 0, {"s2": "better"}),
        (3, [1], [], 1, {"s1": "worse", "s2": "better"}),
        (4, [2], [], 0, {"s4": "new"}),
        (4, [2, 4], [], 1, {"s4": "new"}),
        (2, [2], [], 0, {"s3": "gone"}),
        (3, [1], ["--scenario", "s2"], 0, {}),
        (3, [3], ["--repeat", 2], 0, {"s2": "better"}),
        (3, [1], ["--repeat", 2], 1, {"s1": "worse", "s2": "better"}),
        (3, [2], ["--min-pass-rate", 0.9], 1, {}),
        (3, [1], ["--min-pass-rate", 0.5], 1, {"s1": "worse", "s2": "better"}),
    ],
)
def test_only_what_is_worse_than_the_baseline_fails(
    tmp_path, size, wrong, options, status, changed
):
    options = ["--baseline", STORED / "version-1.json", *options]  # s2 of three failed
    result = run(tmp_path, fees(size), *agent(*wrong), options=options)
    assert (result.returncode, result.changes) == (status, changed)
    assert all(f"{kind:8}  plain / {name}" in result.stdout for name, kind in changed.items())


@pytest.mark.parametrize("name", ["version-1.json", "before-versions.json"])
def test_stored_reports_still_open(tmp_path, name):
    options = ["--failed", STORED / name, "--baseline", STORED / name]
    result = run(tmp_path, fees(3), *agent(1), options=options)
    assert (result.returncode, result.scenarios, result.changes) == (0, ["s2"], {})


@pytest.mark.parametrize("name", ["version-1.json", "before-versions.json"])
def test_stored_reports_can_be_imported(tmp_path, name):
    result = simmock("import", STORED / name, "--output", tmp_path / "d.yaml")
    assert (result.returncode, "Wrote 3 scenarios" in result.stdout) == (0, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_report_that_a_windows_shell_saved_opens(tmp_path, encoding):
    saved = tmp_path / "saved.out"
    saved.write_text((STORED / "version-1.json").read_text("utf-8"), encoding, newline="\r\n")
    assert run(tmp_path, fees(3), *agent(), options=["--failed", saved]).scenarios == ["s2"]


@pytest.mark.parametrize(
    ("option", "content", "cause"),
    [
        ("--failed", None, "Cannot read r.out"),
        ("--failed", "<testsuites/>", "r.out:1: not JSON"),
        ("--failed", "[" * 100_000, "r.out: not JSON"),
        ("--baseline", json.dumps(checked()), "not the report of a run"),
        ("--baseline", '{"version": 2, "conversations": []}', "Upgrade simmock"),
        ("--baseline", '{"conversations": [{}]}', "conversations.0.dataset"),
    ],
    ids=["missing", "xml", "nested", "dataset", "newer", "damaged"],
)
def test_a_wrong_file_is_named_before_the_command_runs(tmp_path, option, content, cause):
    write(tmp_path / "d.json", checked())
    if content:
        (tmp_path / "r.out").write_text(content)
    result = simmock("run", "d.json", option, "r.out", "--", "touch", "ran", cwd=tmp_path)
    assert (result.returncode, (tmp_path / "ran").exists()) == (2, False)
    assert cause in result.stderr


def test_a_run_never_overwrites_its_baseline(tmp_path):
    write(tmp_path / "d.json", checked())
    (tmp_path / "base.out").write_bytes(stored := (STORED / "version-1.json").read_bytes())
    options = ["--baseline", "base.out", "--json", "./base.out"]
    assert simmock("run", "d.json", *options, "--", *agent(), cwd=tmp_path).returncode == 2
    assert (tmp_path / "base.out").read_bytes() == stored
