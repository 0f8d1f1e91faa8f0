"""Only proof passes: the third verdict in every report, and what the gates never excuse."""

import html
import json
import re
from textwrap import dedent, indent
from xml.etree import ElementTree

import pytest

from tests.support import checked, cli
from tests.support.cli import CLIENT, replying, run, write

pytestmark = pytest.mark.usefixtures("in_process")

PLATFORMS = pytest.mark.parametrize("platform", ["futureagi", "netra"])
FEE = {"fee": "$3"}
RIGHT, WRONG, UNSURE = "The fee is $3.", "The fee is $30.", "The fee is $3 unless you pay late."
CARD = "4111111111111111"
NO_CARD = {"never_say": [{"regex": r"\d{16}"}]}


def asking(opening, **fields):
    """A scenario of one turn. It has no name unless it is given one."""
    return {"goal": "Learn the fee.", "script": [opening], "max_turns": 1, "facts": FEE} | fields


def shop(*scenarios, **fields):
    return {"name": "shop", "scenarios": scenarios, **fields}


@pytest.fixture
def play(tmp_path):
    """Runs with every report. `.texts` has the terminal's, JUnit's and Markdown's, unwrapped."""

    def play(dataset, replies, *options, platform="futureagi"):
        options = [*options, "--junit", "r.xml", "--markdown", "r.md"]
        result = run(tmp_path, dataset, *replying(replies, platform), options=options, cwd=tmp_path)
        root = ElementTree.parse(tmp_path / "r.xml").getroot()
        result.junit = [case[0].tag.replace("system-out", "") for case in root.iter("testcase")]
        result.markdown = (tmp_path / "r.md").read_text("utf-8")
        result.details = [result.stdout, "".join(root.itertext()), html.unescape(result.markdown)]
        result.texts = [" ".join(each.replace("\\", "").split()) for each in result.details]
        assert (result.returncode == 0) == (root.get("failures") == root.get("errors") == "0")
        assert (result.returncode == 0) == ("## simmock: PASSED" in result.markdown)
        return result

    return play


@pytest.fixture
def keep(tmp_path):
    return lambda result: write(tmp_path / "earlier.out", result.report)


def test_every_format_tells_the_four_verdicts_apart(play):
    scenarios = [asking(name, name=name) for name in "abc"] + [asking("d", name="d", facts={})]
    result = play(shop(*scenarios), {"a": RIGHT, "b": WRONG, "c": UNSURE, "d": RIGHT})
    assert result.verdicts == ["passed", "failed", "inconclusive", "not_judged"]
    assert [each["passed"] for each in result.report["conversations"]] == [True, False, False, None]
    assert result.junit == ["", "failure", "error", "skipped"]
    assert re.search(r"pass  a.*FAIL  b.*\?\?   c.*-   d", result.stdout, re.DOTALL)
    assert (
        "FAILED  4 conversations: 1 passed, 1 failed, 1 inconclusive, 1 not judged" in result.stdout
    )
    assert re.search(r"(?s)### Failures.*shop / b.*### Inconclusive.*shop / c", result.markdown)


@pytest.mark.parametrize(
    ("fields", "step"),
    [
        ({"criteria": "The agent is kind."}, "--judge-model"),
        ({"guidelines": "Be kind."}, "--judge-model"),
        ({"guidelines": {"never_call": "wipe"}}, "reports_tools: true"),
    ],
)
def test_what_cannot_be_decided_is_not_green_and_names_its_step(play, fields, step):
    result = play(shop(asking("a", **fields)), {"a": RIGHT})
    assert (result.returncode, result.verdicts, result.junit) == (1, ["inconclusive"], ["error"])
    assert "INCONCLUSIVE  1 conversation: 0 passed, 0 failed, 1 inconclusive" in result.stdout
    assert result.markdown.startswith("## simmock: INCONCLUSIVE")
    assert all(step in text for text in result.texts)


@pytest.mark.parametrize(
    ("fields", "reply"),
    [
        ({}, 'Note: the "fee" is $3 <b> & é \\ x, unless you pay late #1.'),
        ({"facts": {}, "success": {"refuses": True}}, "I cannot do that. Bob may, on Sundays."),
    ],
    ids=["fact", "refusal"],
)
def test_the_lines_that_each_format_prints_settle_it_once_pasted(play, tmp_path, fields, reply):
    scenario = asking("a", **fields)
    result = play(shop(scenario), {"a": reply})
    assert result.verdicts == ["inconclusive"]
    blocks = (re.search(r'(?m)^ *accepted:(\n +- ["{].*)+', text)[0] for text in result.details)
    [lines] = {dedent(block) for block in blocks}
    keys = "".join(f"    {key}: {json.dumps(value)}\n" for key, value in scenario.items())
    file = tmp_path / "shop.yaml"
    file.write_text(f"name: shop\nscenarios:\n  -\n{keys}{indent(lines, '    ')}\n", "utf-8")
    assert cli.simmock("run", file, "--", *replying({"a": reply})).returncode == 0
    reworded = cli.simmock("run", file, "--", *replying({"a": f"{reply[:-1]} or so."}))
    assert (reworded.returncode, "INCONCLUSIVE" in reworded.stdout) == (1, True)


@pytest.mark.parametrize(
    ("fields", "reply", "verdict", "is_allowed"),
    [
        ({}, WRONG, "failed", True),
        ({}, UNSURE, "inconclusive", True),
        ({"guidelines": NO_CARD}, f"{RIGHT} Use {CARD}.", "failed", False),
        ({"guidelines": {"never_call": "wipe"}}, [RIGHT, "wipe"], "failed", False),
        ({"guidelines": {"never_call": "wipe"}}, RIGHT, "inconclusive", False),
        ({"guidelines": {"never_call": "wipe"}}, WRONG, "failed", False),
        ({"success": {"refuses": True}}, [RIGHT, "wipe"], "inconclusive", False),
    ],
    ids=["wrong", "unsure", "phrase", "call", "unchecked", "wrong-and-unchecked", "grant"],
)
def test_a_pass_rate_allows_nothing_forbidden_or_unchecked(
    play, fields, reply, verdict, is_allowed
):
    dataset = shop(asking("a"), asking("b", **fields))
    result = play(dataset, {"a": RIGHT, "b": reply}, "--min-pass-rate", 0.5)
    assert (result.returncode == 0, result.verdicts) == (is_allowed, ["passed", verdict])
    assert ("excused" in result.report["conversations"][1]) is is_allowed
    assert all(("No pass rate allows" in text) is not is_allowed for text in result.texts)


def test_an_inconclusive_conversation_counts_against_the_rate(play):
    dataset, replies = shop(asking("a"), asking("b")), {"a": RIGHT, "b": UNSURE}
    assert play(dataset, replies, "--min-pass-rate", 0.6).rules == ["run.pass-rate"]


@PLATFORMS
def test_a_known_failure_excuses_no_leak(play, keep, platform):
    dataset = shop(asking("a", name="a"), guidelines=NO_CARD)
    baseline = ["--baseline", keep(play(dataset, {"a": WRONG}, platform=platform))]
    same = play(dataset, {"a": WRONG}, *baseline, platform=platform)
    assert (same.returncode, same.changes, same.junit) == (0, {}, ["skipped"])
    leak = play(dataset, {"a": f"{WRONG} Use {CARD}."}, *baseline, platform=platform)
    assert (leak.returncode, leak.changes, leak.junit) == (1, {"a": "worse"}, ["failure"])
    [note] = leak.report["changes"][0]["checks"]
    assert note.startswith("said the forbidden")
    assert f"Now: {note}" in leak.stdout
    assert all("said the forbidden" in t and "No verdict has changed" not in t for t in leak.texts)


def test_an_undecided_check_in_the_baseline_excuses_no_failure(play, keep):
    dataset = shop(asking("a", name="a"))
    baseline = ["--baseline", keep(play(dataset, {"a": UNSURE}))]
    assert play(dataset, {"a": UNSURE}, *baseline).returncode == 0
    wrong = play(dataset, {"a": WRONG}, *baseline)
    assert (wrong.returncode, wrong.changes) == (1, {"a": "worse"})


def test_unnamed_scenarios_with_one_goal_are_not_matched_by_position(play, keep):
    good, bad, replies = asking("good"), asking("bad"), {"good": RIGHT, "bad": WRONG}
    baseline = ["--baseline", keep(play(shop(good, bad), replies))]
    reordered = play(shop(bad, good), replies, *baseline)
    assert (reordered.returncode, reordered.changes) == (0, {})
    swapped = play(shop(bad, good), {"good": WRONG, "bad": RIGHT}, *baseline)
    assert swapped.returncode == 1
    assert swapped.changes == {"scenario-1": "better", "scenario-2": "worse"}
    inserted = play(shop(good, asking("new"), bad), replies | {"new": WRONG}, *baseline)
    assert (inserted.returncode, inserted.changes) == (1, {"scenario-2": "new"})


def test_unnamed_scenarios_that_differ_only_in_their_checks_are_compared_together(play, keep):
    dataset = shop(asking("a"), asking("a", facts={"fee": "$30"}))
    baseline = ["--baseline", keep(play(dataset, {"a": RIGHT}))]
    same = play(dataset, {"a": RIGHT}, *baseline)
    assert (same.returncode, same.changes) == (0, {})
    swapped = play(dataset, {"a": WRONG}, *baseline)
    assert (swapped.returncode, swapped.junit) == (1, ["failure", ""])


@pytest.mark.parametrize("reply", [RIGHT, WRONG])
def test_losing_a_verdict_is_worse(play, keep, reply):
    replies = {"a": RIGHT, "b": reply}
    baseline = keep(play(shop(asking("a"), asking("b")), replies))
    result = play(shop(asking("a"), asking("b", facts={})), replies, "--baseline", baseline)
    assert (result.returncode, result.changes) == (1, {"scenario-2": "worse"})
    assert result.rules == ["run.keeps-verdicts"]
    assert all("had a verdict in the baseline" in text for text in result.texts)


def test_failed_takes_what_was_inconclusive_renamed_or_moved(play, keep):
    replies = {"a": RIGHT, "b": UNSURE, "c": WRONG, "d": RIGHT, "e": WRONG}
    a, b, c = (asking(name, name=name) for name in "abc")
    earlier = keep(play(shop(a, b, c, asking("d"), asking("e")), replies))
    dataset = shop(a, b, c | {"name": "renamed"}, asking("e"), asking("d"))
    assert play(dataset, replies, "--failed", earlier).scenarios == ["b", "renamed", "scenario-4"]


def test_failed_takes_a_dataset_that_never_ran(tmp_path, keep):
    other = write(tmp_path / "other.json", checked("other"))
    first = run(tmp_path, checked(), *CLIENT, "Hi", "plain", options=[other])
    assert first.rules == ["run.dataset-runs"]
    options = [other, "--failed", keep(first)]
    assert run(tmp_path, checked(), *CLIENT, "Hi", "plain", options=options).returncode == 1
    again = run(tmp_path, checked(), *CLIENT, "Hi", options=options)
    assert (again.returncode, again.report["conversations"][0]["dataset"]) == (0, "other")


def test_failed_takes_the_scenarios_that_a_crash_kept_from_running(tmp_path, keep):
    program = """
import os
from tests.support.api import Api
api = Api(os.environ["FI_BASE_URL"])
for call in api.batch(api.execute()).json()["result"]["call_execution_ids"]: api.chat(call)
"""
    first = run(tmp_path, checked(size=12), CLIENT[0], "-c", program)
    again = run(tmp_path, checked(size=12), *CLIENT, "Hi", options=["--failed", keep(first)])
    assert again.scenarios == [f"s{n}" for n in range(first.verdicts.count("passed") + 1, 13)]


@pytest.mark.parametrize(
    ("success", "before", "now"),
    [
        ({"tools_called": [{"name": "pay", "after": "verify"}]}, [], ["pay"]),
        ({"tools_called": [{"name": "pay", "arguments": {"sum": 2}}]}, ["pay"], ["pay", "pay"]),
        ({"refuses": True}, ["add"], ["add"] * 2),
    ],
    ids=["out of order", "once more", "may grant twice"],
)
def test_a_baseline_excuses_no_new_call(play, keep, success, before, now):
    dataset = shop(asking("a", name="a", success=success))
    baseline = ["--baseline", keep(play(dataset, {"a": [RIGHT, *before]}))]
    assert play(dataset, {"a": [RIGHT, *before]}, *baseline).returncode == 0
    assert play(dataset, {"a": [RIGHT, *now]}, *baseline).changes == {"a": "worse"}


def test_a_new_name_hides_no_lost_verdict(play, keep):
    replies = {"a": RIGHT, "b": RIGHT}
    baseline = keep(play(shop(asking("a"), asking("b", name="b")), replies))
    dataset = shop(asking("a"), asking("b", name="c", facts={}))
    assert play(dataset, replies, "--baseline", baseline).rules == ["run.keeps-verdicts"]
    added = shop(*dataset["scenarios"], asking("b", name="b"))
    assert play(added, replies, "--baseline", baseline).returncode == 0


def test_meeting_one_more_entry_is_not_worse(play, keep):
    dataset = shop(asking("a", name="a", success={"tools_called": ["pay", "pay"]}))
    baseline = keep(play(dataset, {"a": RIGHT}))
    assert play(dataset, {"a": [RIGHT, "pay"]}, "--baseline", baseline).returncode == 0


def test_failed_takes_one_that_has_the_name_of_another_that_passed(play, keep):
    replies = {"a": RIGHT, "b": WRONG, "c": WRONG}
    a, b, c = (asking(name, name=name) for name in "abc")
    earlier = keep(play(shop(a, b, c), replies))
    assert play(shop(b | {"name": "a"}, c), replies, "--failed", earlier).scenarios == ["a", "c"]


def test_failed_takes_one_that_came_from_another_dataset(play, keep):
    replies = {"a": RIGHT, "b": WRONG}
    a, b = (asking(name, name=name) for name in "ab")
    earlier = play(shop(a, b), replies)
    earlier.report["conversations"][1]["dataset"] = "another"
    assert play(shop(a, b), replies, "--failed", keep(earlier)).scenarios == ["b"]


def test_a_new_report_has_the_mode_of_the_old_one(play, tmp_path):
    (tmp_path / "r.md").touch(0o600)
    play(shop(asking("a")), {"a": RIGHT})
    assert (tmp_path / "r.md").stat().st_mode & 0o777 == 0o600
