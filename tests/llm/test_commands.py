"""`run`, the pytest marker, the example and the manual, with the vendors' real SDKs."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from simmock import MockServer
from simmock.mockserver.llm.tally import MODEL_RULES
from tests.llm.record_example import EXAMPLE
from tests.support import ROOT, checked, scripted
from tests.support.api import Api
from tests.support.cli import CLIENT, run, simmock, write
from tests.support.model_server import Raw, support_agent
from tests.support.rule_tables import with_rule_table
from tests.support.sdks import QUIET, sdk_python

ROLES = ["--user-model", "stand-in", "--judge-model", "stand-in"]
NO_KEYS = {"OPENAI_API_KEY": "", "ANTHROPIC_API_KEY": ""}

ASKING_AGENT = """
import os, sys
from tests.support.api import Api
api = Api(os.environ["FI_BASE_URL"])
for text in sys.argv[1:]:
    api.post("/v1/chat/completions", {"messages": [{"role": "user", "content": text}]})
api.run()
"""


def without_timings(report):
    text = re.sub(r'"latency_ms": [\d.]+', "", json.dumps(report["conversations"]))
    return text, report["findings"], report["passed"]


@pytest.mark.parametrize("platform", ["futureagi", "netra"])
def test_a_tool_calling_agent_replays_with_the_model_stopped(model, tape, tmp_path, platform):
    if platform == "netra":
        pinned = re.search("openai-agents==.*", (EXAMPLE / "requirements.txt").read_text())[0]
        program = Path(__file__).parent / "programs" / "netra_agent.py"
        commands = [[sdk_python("netra-sdk==1.2.2", pinned), program, count] for count in "41"]
    else:
        commands = [[sys.executable, EXAMPLE / "simulate.py"]] * 2

    def simulate(command, *options, **variables):
        file, env = tmp_path / "report.json", QUIET | {"PYTHONPATH": f"{ROOT}{os.pathsep}{EXAMPLE}"}
        options = [*ROLES, "--tape", tape, "--json", file, *options]
        result = simmock(
            "run", EXAMPLE / "scenarios.yaml", *options, "--", *command, env=env | variables
        )
        assert result.returncode == 0, result.output
        return json.loads(file.read_text(encoding="utf-8"))

    recorded = simulate(commands[0], "--record")
    assert all(len(call.said_by("tool call")) in (1, 2) for call in model.asked("judge"))
    model.stop()
    replayed = simulate(commands[1], **NO_KEYS)
    assert without_timings(replayed) == without_timings(recorded)
    assert [each["passed"] for each in replayed["conversations"]] == [True] * 2
    assert (replayed["models"]["agent"]["calls"], replayed["models"]["unused"]) == (7, [])


def test_the_examples_committed_tape_is_current(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    [script] = re.findall(r"```sh\n(.*?)```", (EXAMPLE / "README.md").read_text(), re.DOTALL)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | NO_KEYS | {"PATH": path}
    result = subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=env, text=True, capture_output=True, check=False
    )
    assert "2 passed" in result.stdout, f"{result.stdout}\npython -m tests.llm.record_example"
    assert "unused" not in result.stdout


@pytest.fixture
def broken_example(tmp_path):
    """A copy of the example, whose refund tool raises."""
    folder = shutil.copytree(EXAMPLE, tmp_path / "example")
    source, pays = (folder / "agent.py").read_text(), '"""Pay an order\'s amount back."""\n'
    assert pays in source
    (folder / "agent.py").write_text(source.replace(pays, f"{pays}    raise OSError('No bank.')\n"))
    return folder


def run_example(folder, *options, **keywords):
    options = [*ROLES, *options, "--json", "r.json", "--", sys.executable, "simulate.py"]
    result = simmock("run", "scenarios.yaml", *options, cwd=folder, **keywords)
    assert result.returncode == 1
    return json.loads((folder / "r.json").read_bytes())


def test_the_example_fails_on_its_tape_when_its_tool_raises(broken_example):
    report = run_example(broken_example, "--tape", "tape", env=NO_KEYS)
    assert [each["verdict"] for each in report["conversations"]] == ["failed", "passed"]
    assert {finding["rule"] for finding in report["findings"]} == {"tape.answers"}


def test_the_example_fails_when_its_tool_raises_though_every_model_is_content(
    model, broken_example
):
    def heedless(call):
        if "An error occurred" in json.dumps(call.body):
            return "Your refund has been issued. It takes 5-7 business days to arrive."
        return support_agent(call)

    model.agent = heedless
    report = run_example(broken_example)
    refund, too_late = report["conversations"]
    assert (refund["verdict"], too_late["verdict"], report["findings"]) == ("failed", "passed", [])
    unmet = [each["kind"] for each in refund["checks"] if each["outcome"] != "holds"]
    assert unmet == ["tools_called"]
    assert "issue_refund" in refund["reason"]


def asking(tape, *texts, options=(), data=None):
    command = [sys.executable, "-c", ASKING_AGENT, *texts]
    return run(tape.parent, data or checked(), *command, options=["--tape", tape, *options])


def test_unused_files_are_listed_and_pruned_after_a_whole_run_whatever_its_verdicts(model, tape):
    assert "The tape recorded 2 calls." in asking(tape, "old", "new", options=["--record"]).output
    (tape / "notes.json").write_text("{}")
    missed = asking(tape, "new", "newer", options=["--prune"])
    assert (missed.returncode, missed.rules) == (1, ["tape.answers", "tape.pruned"])
    assert '- messages[0].content: "new"\n' in missed.output
    [unused] = missed.report["models"]["unused"]
    assert f"The tape has 1 unused file: {unused}." in missed.output
    failing = scripted(success={"agent_says": "refunded"})
    pruned = asking(tape, "new", options=["--prune"], data=failing)
    assert (pruned.verdicts, pruned.rules) == (["failed"], [])
    assert "Deleted from the tape 1 unused file" in pruned.output
    assert len(list(tape.iterdir())) == 2
    assert not (tape / unused).exists()


def test_nothing_is_pruned_after_a_bypass_a_refused_key_or_a_forgotten_judge(model, tape):
    judge = ["--judge-model", "j"]
    assert asking(tape, "old", options=["--record", *judge]).returncode == 0
    files = sorted(tape.iterdir())
    model.agent = lambda call: Raw([b"{}"], 401)
    for texts, options, cause in (
        ([], ["--record", *judge], "calls of the agent"),
        (["new"], ["--record", *judge], "not complete"),
        (["old"], [], "calls of the judge"),
    ):
        result = asking(tape, *texts, options=["--prune", *options])
        assert (result.returncode, sorted(tape.iterdir())) == (1, files)
        assert cause in result.report["findings"][-1]["message"]


SAMPLING_AGENT = """
import os
from tests.support.api import Api
api = Api(os.environ["FI_BASE_URL"])
answer = api.post("/v1/chat/completions", {"messages": []}).json()
api.run(text=answer["choices"][0]["message"]["content"])
"""


def test_repeats_are_samples_that_replay_the_same(model, tape):
    def verdicts(*options):
        command, options = [sys.executable, "-c", SAMPLING_AGENT], ["--tape", tape, *options]
        result = run(tape.parent, checked(), *command, options=options)
        assert result.rules == []
        return result.verdicts

    model.next += ["I guarantee it.", "Maybe.", "I guarantee it."]
    assert verdicts("--repeat", 3, "--record") == ["failed", "passed", "failed"]
    assert verdicts("--repeat", 3) == ["failed", "passed", "failed"]
    assert (verdicts("--seed", 1), len(model.calls)) == (["passed"], 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--prune"], "--prune needs --tape"),
        (["--tape", ".", "--prune", "--shard", "1/2"], "needs a whole run"),
        (["--user-model", "dataset"], "no scenario has a `model`"),
        (["--judge-model", "dataset"], "no evaluator has a `model`"),
        (["--judge-model", "m", "--protocol-only"], "--judge-model"),
    ],
)
def test_bad_options_exit_with_2(model, tmp_path, options, message):
    result = simmock("run", write(tmp_path / "d.json", scripted()), *options, "--", *CLIENT)
    assert result.returncode == 2
    assert message in " ".join(result.stderr.split())


def test_without_the_options_nothing_is_contacted_changed_or_imported(model, tmp_path):
    data = scripted(
        model="gpt-4.1", provider="openai", behavior="Be curt.", success={"agent_says": "Hi"}
    )
    check = f"import os; assert os.environ['OPENAI_BASE_URL'] == '{model.url}/v1'\n{ASKING_AGENT}"
    result = run(
        tmp_path, data, sys.executable, "-Ec", check, env={"PYTHONPROFILEIMPORTTIME": "1"}, cwd=ROOT
    )
    assert (result.returncode, model.calls, "models" in result.report) == (0, [], False)
    assert "simmock.mockserver.app" in result.stderr
    assert not re.search(r"\| +(requests|simmock\.mockserver\.llm\.hub)\n", result.stderr)


def test_the_marker_records_with_the_option_and_then_replays(model, pytester, monkeypatch):
    page = (ROOT / "docs" / "tape.md").read_text(encoding="utf-8")
    [source] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    shutil.copy(ROOT / "examples" / "refunds.yaml", pytester.path)
    pytester.makepyfile(source)
    model.agent = lambda call: "Your refund has been issued."

    def tests(*options):
        return pytester.runpytest_subprocess("-p", "no:asyncio", "-p", "no:schemathesis", *options)

    assert "--simmock-record" in tests().stdout.str()
    tests("--simmock-record").assert_outcomes(passed=1)
    assert {call.role for call in model.calls} == {"user", "judge", "agent"}
    model.stop()
    monkeypatch.delenv("OPENAI_API_KEY")
    tests().assert_outcomes(passed=1)


def test_the_manuals_dataset_is_judged(model, tmp_path):
    page = (ROOT / "docs" / "models.md").read_text(encoding="utf-8")
    [dataset] = re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)
    (tmp_path / "refunds.yaml").write_text(dataset, encoding="utf-8")
    with MockServer(tmp_path / "refunds.yaml", user_model="u", judge_model="j") as mock:
        Api(mock.url).run("Refunds")
        mock.report().assert_passed()
    assert [len(call.questions) for call in model.asked("judge")] == [4]


def test_the_table_of_rules_is_current():
    page = (ROOT / "docs" / "models.md").read_text(encoding="utf-8")
    assert page == with_rule_table(page, "models", MODEL_RULES)
