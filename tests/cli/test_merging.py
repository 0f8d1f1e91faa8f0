"""`simmock report`, on the reports of shards."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import cli, scripted
from tests.support.cli import replying, write

pytestmark = pytest.mark.usefixtures("in_process")

STORED = Path(__file__).parent
SHARDS = ["1.json", "2.json", "3.json"]
REPLIES = {"right": "The fee is $3.", "wrong": "The fee is $30.", "idle": "Hello."}


def scenario(name, opening):
    script = [opening, {"say": "Thanks.", "end": "goal_achieved"}]
    facts = {} if opening == "idle" else {"fee": "$3"}
    return {"name": name, "goal": "Get help.", "script": script, "facts": facts}


def dataset(*openings):
    """Its names are out of alphabetical order."""
    return {"name": "fees", "scenarios": [scenario(*each) for each in zip("zyxwv", openings)]}  # noqa: B905


def play(folder, name, *options, file="fees.json", command=None):
    command = command or replying(REPLIES)
    return cli.simmock("run", file, "--json", name, *options, "--", *command, cwd=folder)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Shard 1 passes, half of shard 2 does, and shard 3 has nothing to judge."""
    folder = tmp_path_factory.mktemp("shards")
    write(folder / "fees.json", dataset("right", "wrong", "idle", "right", "right"))
    for number, name in enumerate(SHARDS, 1):
        play(folder, name, "--shard", f"{number}/3", "--repeat", 2, "--min-pass-rate", 0.75)
    play(folder, "whole.json", "--repeat", 2)
    return folder


@pytest.fixture
def folder(played, tmp_path):
    return shutil.copytree(played, tmp_path / "copy")


def merge(folder, *args):
    result = cli.simmock("report", *args, "--json", "merged.out", cwd=folder)
    result.report = json.loads((folder / "merged.out").read_bytes())
    result.findings = [(each["rule"], each["message"]) for each in result.report["findings"]]
    return result


def test_shards_in_any_order_give_the_report_of_the_whole_run(folder):
    formats = ["--junit", "j.xml", "--markdown", "m.md", "--html", "h.html"]
    result = merge(folder, *reversed(SHARDS), *formats)
    assert (result.returncode, result.report) == (
        1,
        json.loads((folder / "whole.json").read_bytes()),
    )
    assert "10 conversations: 6 passed, 2 failed, 2 not judged" in result.stdout
    assert all("fees" in (folder / name).read_text("utf-8") for name in formats[1::2])


@pytest.mark.parametrize(("rate", "status"), [(0.75, 0), (0.76, 1)])
def test_a_pass_rate_covers_the_whole_suite(folder, rate, status):
    assert [json.loads((folder / n).read_bytes())["passed"] for n in SHARDS] == [True, False, False]
    result = merge(folder, *SHARDS, "--min-pass-rate", rate)
    assert (result.returncode, "6 of 8 judged" in result.stdout) == (status, True)


def test_a_baseline_excuses_what_it_has_and_a_shards_own_excuse_is_dropped(folder):
    play(folder, "2.json", "--shard", "2/3", "--repeat", 2, "--min-pass-rate", 0)
    assert merge(folder, *SHARDS).returncode == 1
    result = merge(folder, *SHARDS, "--baseline", "whole.json")
    assert (result.returncode, result.report["changes"]) == (0, [])


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (["1.json"], "Shard 2/3 is missing."),
        (["1.json", "2.json"], "Shard 3/3 is missing."),
        ([*SHARDS, "1.json"], "Shard 1/3 is repeated: 1.json and 1.json."),
        ([*SHARDS, "whole.json"], "one has 3 shards, and the other 1"),
    ],
)
def test_a_missing_or_repeated_shard_fails_whatever_the_gate(folder, files, cause):
    result = merge(folder, *files, "--min-pass-rate", 0)
    assert (result.returncode, result.findings[0][0]) == (1, "run.every-shard")
    assert cause in result.findings[0][1]


@pytest.mark.parametrize(
    ("options", "file", "cause"),
    [
        (["--seed", 1], "fees.json", "--seed is 0 and 1"),
        (["--scenario", "[zyx]"], "fees.json", "they chose different scenarios"),
        ([], "edited.json", "their datasets differ in 'fees'"),
    ],
)
def test_a_shard_of_another_run_fails(folder, options, file, cause):
    write(folder / "edited.json", dataset("right", "right", "idle", "right", "right"))
    play(folder, "3.json", "--shard", "3/3", "--repeat", 2, *options, file=file)
    result = merge(folder, *SHARDS, "--min-pass-rate", 0)
    message = f"1.json and 3.json are of different runs: {cause}."
    assert (result.returncode, result.findings) == (1, [("run.every-shard", message)])


@pytest.mark.parametrize(
    ("repeats", "lost"), [({1, 2}, "y of 'fees'"), ({2}, "y of 'fees' in repeat 2")]
)
def test_what_was_taken_out_of_a_shard_fails_the_merge(folder, repeats, lost):
    shard = json.loads((folder / SHARDS[1]).read_bytes())
    shard["conversations"] = [
        each for each in shard["conversations"] if each["passed"] or each["repeat"] not in repeats
    ]
    write(folder / SHARDS[1], shard)
    result = merge(folder, *SHARDS, "--min-pass-rate", 0)
    assert result.returncode == 1
    assert result.findings == [("run.every-shard", f"No report has a conversation of {lost}.")]


def test_a_shard_whose_command_failed_is_named(folder):
    play(folder, "3.json", "--shard", "3/3", "--repeat", 2, command=["false"])
    result = merge(folder, *SHARDS, "--min-pass-rate", 0)
    assert result.returncode == 1
    assert ("run.command-succeeds", "3.json: The command exited with 1.") in result.findings


def test_a_whole_that_judged_nothing_fails(tmp_path):
    write(tmp_path / "fees.json", scripted(script=["idle"], max_turns=1))
    play(tmp_path, "1.json")
    result = merge(tmp_path, "1.json")
    assert (result.returncode, result.findings[0][0]) == (1, "run.something-judged")


@pytest.mark.parametrize(
    "name", ["reports/version-1.json", "reports/before-versions.json", "stored-f06c306/report.json"]
)
def test_a_stored_report_opens_but_cannot_show_that_it_is_whole(tmp_path, name):
    result = merge(tmp_path, STORED / name, "--min-pass-rate", 0)
    stored = json.loads((STORED / name).read_bytes())["conversations"]
    assert [c["reason"] for c in result.report["conversations"]] == [c["reason"] for c in stored]
    assert (result.returncode, [rule for rule, _ in result.findings]) == (1, ["run.every-shard"])


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["1.json", "none.json"], "Cannot read none.json"),
        (["fees.json"], "fees.json: not the report of a run"),
        ([*SHARDS, "--json", "1.json"], "1.json is read by this command"),
    ],
)
def test_bad_input_is_named_and_costs_no_shard(folder, args, cause):
    result = cli.simmock("report", *args, cwd=folder)
    assert (result.returncode, cause in result.stderr) == (2, True)
    assert all((folder / name).exists() for name in SHARDS)


def test_the_shards_model_calls_add_up(folder):
    for number, name in enumerate(SHARDS, 1):
        shard = json.loads((folder / name).read_text())
        calls = {"calls": number, "input_tokens": 10, "output_tokens": 1}
        usage = {"user": calls, "judge": {}, "agent": {}, "replayed": number, "recorded": 0}
        shard["models"] = usage | {"unused": ["by all", f"by {name}"]}
        (folder / name).write_text(json.dumps(shard))
    cli.simmock("report", *SHARDS, "--json", "merged.json", cwd=folder)
    usage = json.loads((folder / "merged.json").read_text())["models"]
    assert (usage["user"]["calls"], usage["user"]["input_tokens"], usage["replayed"]) == (6, 30, 6)
    assert usage["unused"] == ["by all"]


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        ({"passed": True}, "its `passed` does not go with its `verdict`"),
        ({"verdict": "passed"}, "its `passed` does not go with its `verdict`"),
        ({"facts": {}}, "do not name the same facts"),
        ({"evidence": {}}, "do not name the same facts"),
    ],
)
def test_a_report_that_was_edited_to_contradict_itself_is_refused(folder, edit, complaint):
    report = json.loads((folder / "whole.json").read_bytes())
    for each in report["conversations"]:
        each |= edit if each["passed"] is False else {}
    result = cli.simmock("report", write(folder / "edited.json", report))
    assert (result.returncode, complaint in result.stderr) == (2, True)


def test_a_report_whose_text_was_cut_in_an_emoji_still_opens(folder):
    report = json.loads((folder / "whole.json").read_bytes())
    report["conversations"][0]["goal"] = "Hi \ud83d"
    write(folder / "cut.json", report)
    assert merge(folder, "cut.json").report["conversations"][0]["goal"] == "Hi \ufffd"


def test_shards_of_some_scenarios_need_only_those(folder):
    for number in (1, 2):
        play(folder, f"{number}.json", "--shard", f"{number}/3", "--scenario", "[zw]")
    result = merge(folder, "1.json", "2.json")
    assert (result.returncode, len(result.report["conversations"])) == (0, 2)
