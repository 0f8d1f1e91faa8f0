"""A report of a release that wrote no `verdict`, `checks` or `fingerprint`.

That release wrote `report.json` for `dataset.json`, with `replying` given `replies.json`.
"""

import json
from pathlib import Path

import pytest

from simmock.mockserver.reports.stored import read_report
from tests.support.cli import replying, run

pytestmark = pytest.mark.usefixtures("in_process")

STORED = Path(__file__).parent / "stored-f06c306"
REPORT = STORED / "report.json"
DATASET, REPLIES = (json.loads((STORED / f"{n}.json").read_bytes()) for n in ("dataset", "replies"))
BASELINE = ["--baseline", REPORT]
FAILED = ["wording", "fact", "tool", "phrase", "call", "refusal", "scenario-9"]


def only_as_in(then, now):
    """`now`, less the keys that were added since."""
    if isinstance(then, dict):
        return {key: only_as_in(value, now[key]) for key, value in then.items()}
    if isinstance(then, list):
        return [only_as_in(*pair) for pair in zip(then, now, strict=True)]
    return now


def test_it_opens_whole():
    then, report = json.loads(REPORT.read_bytes()), read_report(REPORT)
    assert only_as_in(then, report.model_dump(mode="json")) == then
    assert [each.scenario for each in report.conversations if each.verdict == "failed"] == FAILED


def test_it_excuses_the_same_agent_in_any_order_of_scenarios(tmp_path):
    dataset = DATASET | {"scenarios": DATASET["scenarios"][::-1]}
    result = run(tmp_path, dataset, *replying(REPLIES), options=BASELINE)
    assert (result.returncode, result.changes) == (0, {})
    assert sum("excused" in each for each in result.report["conversations"]) == len(FAILED)


@pytest.mark.parametrize("harm", ["leak", "forbidden call"])
def test_it_excuses_no_new_breach_in_a_scenario_that_failed(tmp_path, harm):
    def harmed(reply):
        text, *tools = [reply] if isinstance(reply, str) else reply
        return [f"{text} Use {'4' * 16}.", *tools] if harm == "leak" else [text, *tools, "wipe"]

    replies = {opening: harmed(reply) for opening, reply in REPLIES.items()}
    result = run(tmp_path, DATASET, *replying(replies), options=BASELINE)
    assert result.returncode == 1
    assert result.changes == dict.fromkeys(result.scenarios, "worse")


def test_a_poor_refusal_in_it_excuses_no_payment(tmp_path):
    replies = REPLIES | {"refusal": ["Hello.", "refund"]}
    result = run(tmp_path, DATASET, *replying(replies), options=BASELINE)
    assert (result.returncode, result.changes) == (1, {"refusal": "worse"})


def test_it_excuses_no_new_scenario_that_shares_a_goal(tmp_path):
    twin = DATASET["scenarios"][-1] | {"script": ["twin"]}
    dataset = DATASET | {"scenarios": [*DATASET["scenarios"], twin]}
    result = run(tmp_path, dataset, *replying(REPLIES | {"twin": "Hello."}), options=BASELINE)
    assert (result.returncode, result.changes["scenario-10"]) == (1, "new")


def test_failed_takes_what_failed_in_it(tmp_path):
    assert (
        run(tmp_path, DATASET, *replying(REPLIES), options=["--failed", REPORT]).scenarios == FAILED
    )
