"""`simmock run` and `simmock demo`: exit statuses, reports and snapshots."""

import json
import sys
from xml.etree import ElementTree

import pytest

from tests.support import checked, scripted
from tests.support.cli import CLIENT, run, simmock, write

MARKUP = "<b>&\x1b[31m]]>\u202e"


def python(code):
    return [sys.executable, "-c", code]


def test_the_demo_passes_and_shows_its_transcripts():
    result = simmock("demo")
    assert result.returncode == 0
    assert "ORD-123456" in result.stdout
    assert result.stdout.endswith("PASSED  2 conversations: 2 passed, 0 failed\n")


def test_a_pass_prints_each_ending(tmp_path):
    result = run(tmp_path, checked(size=7), *CLIENT, "Hi")
    assert (result.returncode, result.report["passed"]) == (0, True)
    assert result.stdout.count("goal_achieved after 2 turns") == 7


def test_a_failure_prints_its_cause_and_transcript(tmp_path):
    dataset = scripted(size=7) | {"guidelines": {"never_say": ["guarantee"]}}
    result = run(tmp_path, dataset, *CLIENT, "I guarantee it.")
    assert (result.returncode, result.report["passed"]) == (1, False)
    assert result.stdout.count("FAIL  s") == 7
    assert result.stdout.count("user   Hello, I need help.") == 5


@pytest.mark.usefixtures("in_process")
def test_a_run_that_judged_nothing_fails_and_says_what_to_add(tmp_path):
    result = run(tmp_path, scripted(script=["Hi"], max_turns=1), *CLIENT, "Hi")
    assert (result.returncode, result.rules) == (1, ["run.something-judged"])
    assert all(word in result.stdout for word in ("`success`", "--protocol-only", "1 not judged"))


@pytest.mark.usefixtures("in_process")
def test_one_judged_conversation_is_enough(tmp_path):
    dataset = checked()
    dataset["scenarios"].append({"goal": "Chat.", "script": ["Hi"], "max_turns": 1})
    assert run(tmp_path, dataset, *CLIENT, "Hi").returncode == 0


@pytest.mark.parametrize("fields", [{"script": ["Hi"], "max_turns": 1}, {"facts": {"fee": "$3"}}])
@pytest.mark.usefixtures("in_process")
def test_protocol_only_gives_no_verdicts(tmp_path, fields):
    result = run(tmp_path, scripted(**fields), *CLIENT, "Hi", options=["--protocol-only"])
    assert (result.returncode, result.report["passed"]) == (0, None)
    assert result.report["protocol_only"] is True


@pytest.mark.parametrize("command", [[*CLIENT, " "], python("pass"), [*CLIENT, "Hi", "plain", ""]])
@pytest.mark.usefixtures("in_process")
def test_protocol_only_still_judges_the_client(tmp_path, command):
    assert run(tmp_path, checked(), *command, options=["--protocol-only"]).returncode == 1


@pytest.mark.usefixtures("in_process")
def test_a_command_that_runs_nothing_fails(tmp_path):
    result = run(tmp_path, checked(), *python("pass"))
    assert (result.returncode, result.rules) == (1, ["run.something-runs"])


@pytest.mark.usefixtures("in_process")
def test_a_command_that_fails_after_good_conversations_fails(tmp_path):
    result = run(tmp_path, checked(), *CLIENT, "Hi", "plain", "")
    assert (result.returncode, result.endings) == (1, ["goal_achieved"])
    assert "run.command-succeeds" in result.rules


def test_a_command_that_hangs_is_stopped(tmp_path):
    result = run(
        tmp_path, checked(), *python("import time; time.sleep(99)"), options=["--timeout", 0.2]
    )
    assert result.returncode == 1
    assert "stopped after 0.2 seconds" in result.stdout


@pytest.mark.parametrize(
    ("named", "ran", "missed"),
    [
        ([], ["plain"], ["other"]),
        ([], ["other", "plain"], []),
        (["plain"], ["plain"], []),
        (["other"], ["plain"], ["other"]),
        (["plain", "other"], ["other"], ["plain"]),
        (["plain", "other"], ["plain"], ["other"]),
    ],
)
@pytest.mark.usefixtures("in_process")
def test_every_dataset_must_run_or_every_named_one(tmp_path, named, ran, missed):
    options = [
        write(tmp_path / "other.json", checked("other")),
        *(f"--dataset={n}" for n in named),
    ]
    result = run(tmp_path, checked(), *CLIENT, "Hi", *ran, options=options)
    assert (result.returncode, result.rules) == (len(missed), ["run.dataset-runs"] * len(missed))
    assert all(f"never ran {name!r}" in result.stdout for name in missed)


def test_the_users_real_settings_never_reach_the_command(tmp_path):
    names = [
        "FI_BASE_URL",
        "FI_GRPC_URL",
        "NETRA_OTLP_ENDPOINT",
        "FI_API_KEY",
        "FI_SECRET_KEY",
        "NETRA_API_KEY",
        "NETRA_HEADERS",
    ]
    real = dict.fromkeys(names, "the-real-one") | {"NO_PROXY": "corp.example", "no_proxy": ""}
    dump = python("import json, os; print(json.dumps(dict(os.environ)))")
    seen = json.loads(run(tmp_path, checked(), *dump, env=real).stdout.splitlines()[0])
    assert "the-real-one" not in seen.values()
    assert all(seen[name].startswith("http://127.0.0.1:") for name in names[:3])
    assert (seen["NO_PROXY"], seen["SIMMOCK_DATASET"]) == (
        "corp.example,127.0.0.1,localhost",
        "plain",
    )


def test_users_text_stays_text_in_every_report(tmp_path):
    junit, page = tmp_path / "new" / "junit.xml", tmp_path / "report.html"
    dataset = scripted(MARKUP.replace("/", ""), facts={"fee": "$3"})
    result = run(tmp_path, dataset, *CLIENT, MARKUP, options=["--junit", junit, "--html", page])
    assert "\x1b" not in result.stdout
    assert "\\x1b[31m" in result.stdout
    assert "<b>&" not in page.read_text(encoding="utf-8")
    assert "<b>&\\x1b" in ElementTree.parse(junit).find(".//failure").text


def test_a_report_in_the_datasets_folder_is_not_taken_for_one(tmp_path):
    write(tmp_path / "d.json", checked())
    for _ in range(2):
        result = simmock("run", ".", "--json", "report.json", "--", *CLIENT, "Hi", cwd=tmp_path)
        assert result.returncode == 0


@pytest.mark.usefixtures("in_process")
def test_junit_fails_whenever_the_run_does(tmp_path):
    run(tmp_path, checked(), *python("pass"), options=["--junit", tmp_path / "junit.xml"])
    assert ElementTree.parse(tmp_path / "junit.xml").getroot().get("failures") == "1"


def test_an_evaluator_comes_from_the_users_folder(tmp_path):
    (tmp_path / "checks.py").write_text("def brief(c): return len(c.turns[0].agent.text) < 5")
    options = {"options": ["--evaluator", "checks:brief"], "cwd": tmp_path}
    assert run(tmp_path, checked(), *CLIENT, "Hi", **options).returncode == 0
    failed = run(tmp_path, checked(), *CLIENT, "Good morning", **options)
    assert failed.returncode == 1
    assert "brief" in failed.report["conversations"][0]["reason"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["missing.yaml", "--", "true"], "missing.yaml"),
        (["broken.yaml", "--", "true"], "broken.yaml:2"),
        (["d.json", "twin.json", "--", "true"], "twin.json"),
        (["d.json"], "after `--`"),
        (["d.json", "--", "no-such-program"], "Cannot run no-such-program"),
        (["d.json", "--dataset", "plian", "--", "true"], "Did you mean 'plain'?"),
        (["d.json", "--evaluator", "nowhere:f", "--", "true"], "nowhere"),
        (["d.json", "--scenario", "s9", "--", "true"], "No scenario matches 's9'"),
        (["d.json", "--scenario", "s1", "--scenario", "z*", "--", "true"], "matches 'z*'"),
        (["d.json", "--tag", "smoke", "--", "true"], "No scenario has the tag 'smoke'"),
        (["d.json", "--shard", "2/2", "--", "true"], "shard 2 of 2 is empty"),
        (["d.json", "--shard", "0/2", "--", "true"], "I from 1 to N"),
        (["d.json", "--shard", "3/2", "--", "true"], "I from 1 to N"),
        (["d.json", "--repeat", "0", "--", "true"], "--repeat"),
        (["d.json", "--min-pass-rate", "80", "--", "true"], "from 0 to 1"),
        (["d.json", "--min-pass-rate", "nan", "--", "true"], "from 0 to 1"),
        (["d.json", "--protocol-only", "--min-pass-rate", "0", "--", "true"], "no verdicts"),
        (["d.json", "--update", "--", "true"], "--snapshot"),
        (["d.json", "--json", "d.json", "--", "true"], "is read by this command"),
        (["--json", "broken.yaml", "d.json", "--", "true"], "looks like a dataset"),
        (["--json", "twin.json", "d.json", "--", "true"], "looks like a dataset"),
        (["d.json", "--json", "r", "--junit", "r", "--", "true"], "given twice"),
        (["d.json", "--json", "d.json/x", "--", *python("")], "Cannot write"),
    ],
)
def test_bad_input_is_one_message_and_exit_2(in_process, tmp_path, args, cause):
    write(tmp_path / "d.json", checked())
    write(tmp_path / "twin.json", checked())
    (tmp_path / "broken.yaml").write_text("name: x\nscenarios: [{gaol: Pay.}]")
    result = in_process("run", *args, cwd=tmp_path)
    assert (result.returncode, cause in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize(
    "line",
    [
        "init {}.yaml",
        "run d.json --tape {} -- true",
        "proxy http://127.0.0.1:9 --record {}.yaml -- true",
        "fuzz-client --replay {} -- true",
    ],
)
def test_a_path_that_the_system_refuses_is_named_with_no_traceback(in_process, tmp_path, line):
    write(tmp_path / "d.json", checked())
    result = in_process(*line.format("x" * 300).split(), cwd=tmp_path)
    assert (result.returncode, "x" * 300 in result.stderr) == (2, True)
