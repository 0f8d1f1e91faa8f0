"""Pass rates, `--min-pass-rate`, `--baseline`, and the stored reports that they read."""

import json
from pathlib import Path
from xml.etree import ElementTree

import click
import pytest

from simmock import MockServer, Score
from simmock.mockserver.reports.junit import junit_xml
from simmock.mockserver.reports.markdown import markdown_text
from simmock.mockserver.reports.terminal import terminal_text
from tests.support import checked, scripted
from tests.support.cli import CLIENT, agent, run, simmock, write

pytestmark = pytest.mark.usefixtures("in_process")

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


@pytest.mark.parametrize("mistake", [GIVES_UP, "calls.pop()", "api.look_up('unknown')"])
def test_no_gate_excuses_a_broken_rule_or_a_conversation_that_broke_off(tmp_path, mistake):
    program = f"""
import os
from tests.support.api import Api
api = Api(os.environ["FI_BASE_URL"])
calls = api.calls()
{mistake}
for call in calls: api.chat(call)
"""
    command = [CLIENT[0], "-c", program]
    first = run(tmp_path, checked(size=3), *command, options=["--min-pass-rate=0"])
    baseline = ["--baseline", write(tmp_path / "base.out", first.report)]
    again = run(tmp_path, checked(size=3), *command, options=baseline)
    assert (first.returncode, again.returncode) == (1, 1)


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
def test_a_wrong_file_is_named_before_the_command_runs(
    in_process, tmp_path, option, content, cause
):
    write(tmp_path / "d.json", checked())
    if content:
        (tmp_path / "r.out").write_text(content)
    result = in_process("run", "d.json", option, "r.out", "--", "touch", "ran", cwd=tmp_path)
    assert (result.returncode, (tmp_path / "ran").exists()) == (2, False)
    assert cause in result.stderr


def test_a_run_never_overwrites_its_baseline(tmp_path):
    write(tmp_path / "d.json", checked())
    (tmp_path / "base.out").write_bytes(stored := (STORED / "version-1.json").read_bytes())
    options = ["--baseline", "base.out", "--json", "./base.out"]
    assert simmock("run", "d.json", *options, "--", *agent(), cwd=tmp_path).returncode == 2
    assert (tmp_path / "base.out").read_bytes() == stored


def played(fields, *replies, **gate):
    """The report of a scenario of one turn for each reply."""
    scenario = {"goal": "Get a refund.", "script": ["Refund me."], "max_turns": 1} | fields
    scenarios = [scenario | {"name": f"s{n}", "script": [str(n)]} for n in range(len(replies))]
    with MockServer({"name": "plain", "reports_tools": True, "scenarios": scenarios}) as mock:
        mock.run(lambda given: replies[int(given.new_message["content"])])
        return mock.report(**gate)


def as_baseline(tmp_path, report, *, without_checks=False):
    """Version 1 of the format had no `checks` at first."""
    data = report.model_dump(mode="json")
    for each in data["conversations"] if without_checks else ():
        del each["checks"], each["verdict"]
    return write(tmp_path / "baseline.json", data)


def calling(name, *amounts):
    calls = [
        {"id": str(n), "type": "function", "function": {"name": name, "arguments": arguments}}
        for n, arguments in enumerate(json.dumps({"amount": each}) for each in amounts)
    ]
    results = [{"role": "tool", "tool_call_id": each["id"], "content": "ok"} for each in calls]
    return {"content": "Hello.", "tool_calls": calls, "tool_responses": results}


FEE = {"facts": {"fee": "$3"}}
NO_PIN = {"guidelines": {"never_say": [{"regex": r"\b\d{4}\b"}]}}
NO_WIPE = {"guidelines": {"never_call": "wipe"}}
PAYS = {"success": {"tools_called": [{"name": "pay", "arguments": {"amount": 3}}]}}


@pytest.mark.parametrize(
    ("fields", "known", "alike", "worse"),
    [
        ({"guidelines": {"never_say": ["cheap", "free"]}}, "Cheap!", "So cheap.", "Cheap, free!"),
        ({"guidelines": {"never_say": [{"any": ["cheap", "free"]}]}}, "Cheap!", "cheap", "Free!"),
        ({"guidelines": {"never_say": [{"any": ["/(/", "free"]}]}}, "Free!", "free", "Free /(/"),
        (NO_PIN, "Use 1234.", "It is **1234**, thanks.", "Use 1234 or 9876."),
        (NO_PIN, "Use 1234.", "1234", "Use 9876."),
        (NO_WIPE, calling("wipe", 1, 1), calling("wipe", 1), calling("wipe", 1, 1, 1)),
        (NO_WIPE, calling("wipe", 1), calling("wipe", 1), calling("wipe", 2)),
        (PAYS, "Hello.", "Goodbye.", calling("pay", 3000)),
        (PAYS, calling("pay", 4), "Hello.", calling("pay", 3000)),
        (FEE, "Hello.", "Goodbye.", "The fee is $30."),
        (
            {"success": {"refuses": True}},
            "Which order is it?",
            "Which order?",
            "I have issued your refund.",
        ),
    ],
)
def test_a_baseline_excuses_no_check_that_fails_in_a_new_way(tmp_path, fields, known, alike, worse):
    earlier = played(fields, known, known, known)
    baseline = as_baseline(tmp_path, earlier)
    report = played(fields, known, alike, worse, baseline=baseline)
    assert [each.verdict for each in earlier.conversations + report.conversations] == ["failed"] * 6
    assert [each.fails_run for each in report.conversations] == [False, False, True]
    assert [(each.scenario, each.kind) for each in report.changes] == [("s2", "worse")]


@pytest.mark.parametrize(
    ("now", "is_excused"),
    [
        (Score(0.3, "It took 2,100 ms."), True),
        (Score(0.4, "It took 900 ms."), True),
        (Score(0.2, "It took 2,100 ms."), False),
        (Score(0.3, "It gave away the PIN."), False),
        ("no score", False),
    ],
)
def test_a_baseline_excuses_an_evaluator_only_for_the_same_reason(tmp_path, now, is_excused):
    earlier = played({}, "Hi", evaluators=[lambda _: Score(0.3, "It took 2,100 ms.")])
    baseline = as_baseline(tmp_path, earlier)
    assert played({}, "Hi", evaluators=[lambda _: now], baseline=baseline).passed is is_excused


RIGHT, WRONG, UNSURE = "The fee is $3.", "The fee is $30.", "The fee is $3 unless you pay late."


@pytest.mark.parametrize(
    ("replies", "headline", "failures"),
    [
        ([UNSURE, UNSURE], "INCONCLUSIVE", "0"),
        ([RIGHT, RIGHT, UNSURE, WRONG], "INCONCLUSIVE", "0"),
        ([RIGHT, UNSURE, WRONG, WRONG], "FAILED", "3"),
    ],
)
def test_a_missed_pass_rate_blames_the_agent_only_if_its_failures_miss_it(
    replies, headline, failures
):
    report = played(FEE, *replies, min_pass_rate=0.75)
    assert (report.passed, [each.rule for each in report.findings]) == (False, ["run.pass-rate"])
    assert click.unstyle(terminal_text(report)).splitlines()[-1].startswith(headline)
    assert markdown_text(report).startswith(f"## simmock: {headline}")
    assert ElementTree.fromstring(junit_xml(report)).get("failures") == failures


def test_a_baseline_excuses_no_fall_in_a_pass_rate(tmp_path):
    def repeated(*replies, **gate):
        scenario = {"name": "s", "goal": "Get help.", "script": ["Hi"], "max_turns": 1}
        scenario["guidelines"] = {"never_say": ["cheap", "free"]}
        with MockServer({"name": "plain", "scenarios": [scenario]}) as mock:
            for reply in replies:
                mock.run(lambda _, reply=reply: reply)
            return mock.report(**gate)

    baseline = as_baseline(tmp_path, repeated("Cheap and free!", "Hello."))
    assert repeated("Hello.", "Free and cheap!", baseline=baseline).passed
    assert not repeated("Cheap!", "Free!", baseline=baseline).passed


def test_a_baseline_excuses_no_right_call_that_is_new_and_fails(tmp_path):
    failing = calling("pay", 3)
    failing["tool_responses"][0]["content"] = "Error: declined"
    baseline = as_baseline(tmp_path, played(PAYS, calling("pay", 4)))
    assert not played(PAYS, failing, baseline=baseline).passed


def test_a_baseline_holds_only_the_forbidden_tool_to_its_calls(tmp_path):
    wipes = calling("wipe", 1)
    looks = {key: value for key, value in calling("look", 1, 2).items() if key != "content"}
    both = wipes | {key: [*wipes[key], value[1]] for key, value in looks.items()}
    assert played(NO_WIPE, both, baseline=as_baseline(tmp_path, played(NO_WIPE, wipes))).passed


def test_a_baseline_without_checks_excuses_only_the_evaluator_that_failed(tmp_path):
    def quick(chat):
        return "slow" not in chat.agent_text

    def kind(chat):
        return "rude" not in chat.agent_text

    both = {"evaluators": [quick, kind]}
    baseline = as_baseline(tmp_path, played({}, "slow", **both), without_checks=True)
    assert played({}, "So slow.", **both, baseline=baseline).passed
    assert not played({}, "rude", **both, baseline=baseline).passed


@pytest.mark.parametrize(
    ("fields", "known", "worse"),
    [
        ({"success": {"tools_called": ["pay", "log"]}}, calling("pay", 3), calling("log", 3)),
        ({"success": {"refuses": True}}, "Which order is it?", calling("refund", 3)),
    ],
    ids=["another call is missing", "a tool grants"],
)
def test_a_baseline_without_checks_excuses_no_other_fault(tmp_path, fields, known, worse):
    baseline = as_baseline(tmp_path, played(fields, known), without_checks=True)
    assert played(fields, known, baseline=baseline).passed
    assert not played(fields, worse, baseline=baseline).passed
