"""What Netra's own set-up guide adds to a dataset, and what its demo reads of the results."""

import json

import pytest

from tests.support import scripted

FACTS = {"replacement_fee": "$5"}
GOAL = "You want to replace your lost pass."


def results(api, run):
    return api.get(f"/evaluations/run/{run}").json()["data"]


def with_item(api, item):
    dataset = api.post("/evaluations/dataset", {"name": "Passes"}).json()["data"]["id"]
    added = api.post(f"/evaluations/dataset/{dataset}/items", {"input": GOAL} | item)
    assert added.ok, added.text
    return dataset


@pytest.mark.parametrize(
    "item",
    [
        {"reference_facts": FACTS, "behaviour_instructions": "Be brief.", "max_turns": 2},
        {"metadata": {"reference_facts": json.dumps(FACTS), "behaviour_instructions": "Be brief."}},
        {
            "behaviourInstructions": "Be brief.",
            "evaluatorConfigs": [{"configuredValues": {"reference_facts": json.dumps(FACTS)}}],
            "metadata": {"tags": {"any": [None]}, "metadata": 7, "ticket": 1e300},
        },
    ],
)
@pytest.mark.parametrize(("fee", "status"), [("$5", "passed"), ("$9", "failed")])
def test_an_items_reference_facts_decide_its_results(api, item, fee, status):
    run = api.netra_run(with_item(api, item), f"The replacement fee is {fee}.")
    [result] = results(api, run)["items"]
    by_name = {key.rpartition("-")[0]: each for key, each in result["evaluatorResults"].items()}
    passed = status == "passed"
    assert result["evalStatus"] == status
    assert by_name["factual_accuracy"] == {"isPassed": passed, "score": int(passed)}
    assert api.report()["conversations"][0]["behavior"] == "Be brief."


def test_polling_ends_once_every_item_is_finished(api):
    run, [item] = api.initialize()
    pending = results(api, run)
    assert (pending["evaluationStatus"], pending["items"][0]["evalStatus"]) == ("pending",) * 2
    assert pending["items"][0]["evaluatorResults"] == {}
    api.netra_chat(run, item)
    assert results(api, run)["evaluationStatus"] == "completed"


def test_polling_ends_for_a_run_that_was_closed_with_an_item_left_open(api):
    run, _ = api.initialize()
    api.close_run(run)
    closed = results(api, run)
    assert (closed["evaluationStatus"], closed["items"][0]["evalStatus"]) == ("completed", "failed")


def test_a_pass_hides_no_failure_of_the_same_name(serve):
    fed = {"use": "guideline_adherence", "variables": {"never_say": "user_data.pin"}}
    data = scripted(user_data={"pin": "4821"}, guidelines={"never_say": "idiot"})
    api = serve(data | {"evaluators": [fed, "guideline_adherence"]})
    [item] = results(api, api.netra_run("plain", "It is 4821."))["items"]
    assert [each["isPassed"] for each in item["evaluatorResults"].values()] == [False]
