"""Netra's operations, and the requests that its real SDKs were recorded sending."""

import json
import re

import pytest

from simmock.mockserver.datasets import load_datasets
from tests.support import RECORDINGS, scripted
from tests.support.cli import write

LINES = (RECORDINGS / "netra" / "requests.jsonl").read_bytes().splitlines()
REQUESTS = [each for each in map(json.loads, LINES) if not each["path"].startswith("/files/")]


def new_dataset(api, name="made"):
    return api.post("/evaluations/dataset", {"name": name, "tags": ["t"]}).json()["data"]["id"]


def add_item(api, dataset, item):
    return api.post(f"/evaluations/dataset/{dataset}/items", item)


@pytest.mark.parametrize("recorded", REQUESTS, ids=lambda r: f"{r['client']} {r['path']}")
def test_a_recorded_request_is_accepted(api, recorded):
    run, [item] = api.initialize()
    ids = {"dataset_id": "plain", "run_id": run, "run_item_id": item}
    if "agent-response" in recorded["path"]:
        ids["turn_id"] = api.first_turn(run, item).json()["data"]["turnId"]
    filled = json.loads(re.sub(r"<(\w+)>", lambda m: ids.get(m[1], m[1]), json.dumps(recorded)))
    headers = {"content-type": filled["content_type"], "authorization": "Bearer test-api-key"}
    response = api.request(filled["method"], filled["path"], filled["json"], headers=headers)
    assert response.status_code == 200, response.text
    assert set(api.rules_broken()) <= {"client.finish-or-report", "client.close-run"}


def test_either_header_names_the_same_key(api):
    run, [item] = api.initialize()
    api.http.headers = {"authorization": "Bearer test-api-key"}
    assert api.first_turn(run, item).status_code == 200
    api.http.headers = {"authorization": "Bearer invalid-key"}
    assert api.first_turn(run, item).status_code == 401


def test_both_platforms_give_the_same_transcript(serve):
    scenario = {"goal": "Get a refund.", "user_data": {"order_id": "A-1"}, "facts": {"fee": "$3"}}
    api = serve({"name": "plain", "scenarios": [scenario]})
    api.run(text=" What is your order id?\n")
    api.netra_run(text=" What is your order id?\n")
    futureagi, netra = api.report()["conversations"]
    assert netra == futureagi | {"platform": "netra"}


def test_a_hook_may_fail_after_stop(api):
    run, [item] = api.initialize()
    api.netra_chat(run, item)
    assert api.fail_item(run, item, "postscript_failed").status_code == 200
    api.close_run(run)
    assert (api.report()["passed"], api.rules_broken()) == (True, ["mock.late-failure"])


def test_a_hook_that_fails_first_fails_the_conversation(api):
    run, [item] = api.initialize()
    api.fail_item(run, item, "prescript_failed")
    api.close_run(run)
    [conversation] = api.report()["conversations"]
    assert (conversation["exit_reason"], api.rules_broken()) == ("failed", [])
    assert "prescript_failed: It broke." in conversation["reason"]


def test_a_failed_run_reports_its_open_items_and_takes_no_more_turns(api):
    run, [item] = api.initialize()
    api.close_run(run, "failed")
    assert (api.report()["conversations"][0]["exit_reason"], api.rules_broken()) == ("failed", [])
    assert api.first_turn(run, item).status_code == 409


def test_ids_do_not_cross_runs_or_platforms(api):
    (run, [item]), (other_run, _) = api.initialize(), api.initialize()
    assert api.first_turn(other_run, item).status_code == 404
    assert api.initiate(item).status_code == 404
    assert api.batch(run).status_code == 400
    assert api.answer(f"{item}-1").status_code == 404


def test_results_can_be_read_back(api):
    results = api.get(f"/evaluations/run/{api.netra_run()}").json()["data"]
    assert (results["status"], results["passedItems"]) == ("completed", 1)
    assert results["items"][0]["transcript"][1] == {"role": "agent", "text": "Hi"}


@pytest.mark.parametrize(
    "item",
    [
        {"input": "Get a refund.", "metadata": {"persona": "Frustrated", "maxTurns": 1, "k": 1}},
        {"input": {"scenario": "Get a refund.", "persona": "frustrated", "max_turns": 1}},
        {
            "input": "Get a refund.",
            "scenario": "Get a refund.",
            "persona": "Frustrated",
            "maxTurns": 1,
        },
    ],
)
def test_an_added_item_can_be_run(api, item):
    dataset = new_dataset(api)
    add_item(api, dataset, item)
    assert api.get(f"/evaluations/dataset/{dataset}").json()["data"][0]["input"] == item["input"]
    api.netra_run(dataset)
    [ran] = api.report()["conversations"]
    assert (ran["goal"], ran["persona"], len(ran["transcript"])) == (
        "Get a refund.",
        "frustrated",
        3,
    )


def test_input_beside_a_goal_is_the_opening_line(api):
    add_item(
        api, dataset := new_dataset(api), {"input": "Hi {there}", "metadata": {"goal": "Pay."}}
    )
    run, [item] = api.initialize(dataset)
    assert api.first_turn(run, item).json()["data"]["userMessage"] == "Hi {there}"


def test_a_bad_item_is_refused_and_a_misspelt_field_is_pointed_out(api):
    dataset = new_dataset(api)
    assert add_item(api, dataset, {"input": "Hi", "metadata": {"maxTurn": 3}}).ok
    assert api.rules_broken() == ["mock.ignored-field"]
    for metadata in ({"maxTurns": 99}, {"attachments": ["openapi.yaml"]}, {"reference_fact": "a"}):
        assert add_item(api, dataset, {"input": "Hi", "metadata": metadata}).status_code == 400
    assert len(api.get(f"/evaluations/dataset/{dataset}").json()["data"]) == 1


@pytest.mark.parametrize(
    ("fields", "place"),
    [
        ({"metadata": {"never_say": "a"}}, "metadata.never_say"),
        ({"metadata": {"checks": [{"never_say": "a"}]}}, "metadata.checks.1.never_say"),
        ({"metadata": {"guidlines": {"never_say": "a"}}}, "metadata.guidlines.never_say"),
        ({"input": {"metadata": {"guidelines": {"never_say": "a"}}}}, "metadata.guidelines"),
    ],
)
def test_a_check_among_an_items_metadata_is_not_lost(api, fields, place):
    item = {"input": "Hi", "script": ["Hi", "Bye"], "max_turns": 1} | fields
    add_item(api, dataset := new_dataset(api), item)
    api.netra_run(dataset)
    [conversation] = api.report()["conversations"]
    assert conversation["verdict"] == "inconclusive"
    assert place in conversation["reason"]


def test_datasets_are_listed_by_tag_and_only_for_their_key(api):
    def names(api, query=""):
        return [each["name"] for each in api.get(f"/evaluations/dataset{query}").json()["data"]]

    new_dataset(api)
    add_item(api, "plain", {"input": "More"})
    assert (sorted(names(api)), names(api, "?tag=t")) == (["made", "plain"], ["made"])
    assert names(other := api.as_key("other")) == ["plain"]
    assert len(other.get("/evaluations/dataset/plain").json()["data"]) == 1


@pytest.fixture
def with_receipt(serve, tmp_path):
    (folder := tmp_path / "scenarios").mkdir()
    (folder / "receipt.txt").write_text("paid")
    dataset = scripted(attachments=[{"file": "receipt.txt", "turn": 2}])
    api = serve(*load_datasets([write(folder / "d.json", dataset)]))
    run, [item] = api.initialize()
    first = api.first_turn(run, item).json()["data"]
    assert first["attachments"] == []
    [offered] = api.answer(first["turnId"]).json()["data"]["userMessages"][0]["attachments"]
    api.http.headers.clear()
    return api, offered, folder / "receipt.txt"


def test_an_attachment_comes_on_its_turn_and_needs_no_key(with_receipt):
    api, offered, _ = with_receipt
    assert (offered["fileName"], offered["contentType"]) == ("receipt.txt", "text/plain")
    assert api.http.get(offered["downloadUrl"]).text == "paid"
    assert api.get("/files/receipt.txt").status_code == 404


def test_an_attachment_that_became_a_link_to_elsewhere_is_not_served(with_receipt, tmp_path):
    api, offered, file = with_receipt
    (tmp_path / "secret").write_text("secret")
    file.unlink()
    file.symlink_to(tmp_path / "secret")
    assert api.http.get(offered["downloadUrl"]).status_code == 404
