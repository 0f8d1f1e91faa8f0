"""The control API, and who may use it."""

import re

import jsonschema_rs
import pytest
from openapi_spec_validator import validate

from simmock.mockserver.app import create_app
from tests.support import scripted
from tests.support.cli import serving


def names(api):
    return [each["name"] for each in api.get("/__mock__/datasets").json()["datasets"]]


def test_its_spec_is_valid_and_lists_every_route(api):
    spec = api.get("/__mock__/openapi.json").json()
    validate(spec)
    listed = {(m.upper(), path) for path, item in spec["paths"].items() for m in item}
    served = {
        (method, re.sub(r"<\w+:(\w+)>", r"{\1}", rule.rule))
        for rule in create_app(api.mock).url_map.iter_rules()
        if rule.endpoint.startswith("control.")
        for method in rule.methods - {"HEAD"}
    }
    assert {each for each in listed if each[0] != "PARAMETERS"} == served


@pytest.mark.parametrize("name", ["health", "report", "journal", "datasets", "faults"])
def test_answers_fit_its_spec(api, name):
    api.run()
    api.inject("error")
    spec = api.get("/__mock__/openapi.json").json()
    response = spec["paths"][f"/__mock__/{name}"]["get"]["responses"]["200"]
    schema = response["content"]["application/json"]["schema"] | {"components": spec["components"]}
    jsonschema_rs.validate(schema, api.get(f"/__mock__/{name}").json())


def test_only_health_needs_no_key(api):
    api.http.headers.clear()
    assert [api.get(f"/__mock__/{n}").status_code for n in ("health", "report")] == [200, 401]


def test_an_unknown_route_is_json_and_no_finding(api):
    assert "openapi.json" in api.get("/__mock__/nothing").json()["error"]
    assert api.get("/__mock__/reset").status_code == 405
    assert api.rules_broken() == []


def test_the_journal_shows_requests_and_the_causes_of_refusals(api):
    [call] = api.calls()
    api.say(call, "Too soon")
    entry = api.get("/__mock__/journal").json()["entries"][-1]
    assert (entry["operation"], entry["status"], entry["scenario"]) == ("sendMessage", 400, "s1")
    assert entry["request"]["messages"][0]["content"] == "Too soon"
    assert "initiate_chat" in entry["refusal"]


def test_reset_starts_the_key_afresh(api):
    first = api.run(), api.report()
    api.inject("error")
    api.request("DELETE", "/__mock__/datasets/plain")
    assert api.post("/__mock__/reset").ok
    assert (api.run(), api.report()) == first


def test_datasets_are_created_replaced_and_deleted_for_one_key(api):
    assert api.post("/__mock__/datasets", scripted("new one")).status_code == 201
    assert api.post("/__mock__/datasets", scripted("new one")).status_code == 409
    [under_way] = api.calls("new one")
    assert api.request("PUT", "/__mock__/datasets/new one", scripted("new one", size=2)).ok
    assert len(api.get("/__mock__/datasets/new one").json()["scenarios"]) == 2
    assert api.request("DELETE", "/__mock__/datasets/plain").ok
    assert (names(api), names(api.as_key("other"))) == (["new one"], ["plain"])
    assert api.chat(under_way)


def test_a_dataset_may_be_sent_as_yaml(api):
    text = "name: y\nscenarios: [{goal: Pay., user_data: {zip: 01234}}]"
    assert api.post(
        "/__mock__/datasets", data=text, headers={"content-type": "application/yaml"}
    ).ok
    assert api.get("/__mock__/datasets/y").json()["scenarios"][0]["user_data"] == {"zip": "01234"}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"max_turn": 3}, "max_turns"), ({"attachments": ["openapi.yaml"]}, "attachment")],
)
def test_a_bad_dataset_is_refused_with_the_cause(api, fields, cause):
    response = api.post("/__mock__/datasets", scripted("bad", **fields))
    assert response.status_code == 400
    assert cause in response.json()["error"]
    assert names(api) == ["plain"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": "https://example.com"}, 403),
        ({"origin": "http://127.0.0.1:1"}, 403),
        ({"origin": "null"}, 403),
        ({"host": "example.com"}, 403),
        ({"host": "127.0.0.1.example.com:80"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"content-type": "text/plain"}, 415),
    ],
)
def test_another_sites_page_cannot_drive_it(api, headers, status):
    api.run()
    assert api.post("/__mock__/reset", data="{}", headers=headers).status_code == status
    assert api.report()["passed"] is True


def test_no_key_is_ever_shown(api):
    api.get("/simulate/nothing?key=test-api-key")
    api.look_up("test-secret-key")
    api.post("/evaluations/dataset", {"name": "x", "tags": "test-api-key"})
    shown = "".join(api.get(path).text for path in ("/__mock__/report", "/__mock__/journal"))
    assert "***" in shown
    assert "test-api-key" not in shown
    assert "test-secret-key" not in shown


def test_a_key_that_the_agent_repeats_is_echoed_but_not_reported(serve):
    api = serve(scripted(facts={"fee": "$3"}))
    [answers] = api.run(text="The fee is $4, says test-api-key with test-secret-key.")
    run, [item] = api.initialize()
    report = {"status": "failed", "failureReason": "Bad key test-api-key"}
    api.request("PATCH", f"/evaluations/run/{run}/item/{item}/status", report)
    assert answers[-1].count(b"test-api-key") == 3
    shown = api.get("/__mock__/report").text
    assert "says *** with ***" in shown
    assert not re.search("test-(api|secret)-key", shown)


def test_a_key_that_is_a_short_word_changes_no_transcript(api):
    (word := api.as_key("dear")).run(text="My dear customer")
    assert word.report()["conversations"][0]["transcript"][1]["text"] == "My dear customer"


def test_with_a_token_it_is_needed(serve):
    api = serve(scripted(), token="open-sesame")
    assert api.get("/__mock__/report").status_code == 401
    assert api.get("/__mock__/report", headers={"authorization": "Bearer é"}).status_code == 401
    right = {"authorization": "Bearer open-sesame", "host": "mock.internal"}
    assert api.get("/__mock__/report", headers=right).ok
    assert api.look_up().ok


def test_off_loopback_a_token_is_made_up():
    with serving("--host", "0.0.0.0") as api:
        token = re.search(r"token=(\S+)", api.process.stderr.readline())[1]
        assert api.get("/__mock__/health").status_code == 401
        assert api.get("/__mock__/health", headers={"authorization": f"Bearer {token}"}).ok
