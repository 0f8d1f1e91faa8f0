"""Each fault does what it says, and a client is not blamed for what a fault kept from it."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.support import scripted
from tests.support.cli import eventually


@pytest.fixture
def call(api):
    [call] = api.calls()
    api.initiate(call)
    return call


def turns_played(api):
    return len(api.report()["conversations"][0]["transcript"]) // 2


def test_an_error_comes_on_the_nth_request_and_changes_nothing(api, call):
    api.inject("error", status=429, retry_after=7, on="sendMessage", nth=2)
    first, second = api.say(call), api.say(call)
    assert (first.status_code, second.status_code, second.headers["retry-after"]) == (200, 429, "7")
    assert turns_played(api) == 1
    api.say(call)
    assert api.report()["passed"] is True


def test_times_says_how_often(api):
    api.inject("error", times=2)
    assert [api.look_up().status_code for _ in range(3)] == [500, 500, 200]


@pytest.mark.parametrize(
    ("kind", "error", "played"),
    [
        ("drop_before", requests.ConnectionError, 0),
        ("drop_after", requests.ConnectionError, 1),
        ("truncate", requests.exceptions.ChunkedEncodingError, 1),
        ("not_json", requests.JSONDecodeError, 1),
    ],
)
def test_a_broken_answer(api, call, kind, error, played, caplog):
    api.inject(kind)
    with pytest.raises(error):
        api.say(call).json()
    assert turns_played(api) == played
    assert api.get("/__mock__/journal").json()["entries"][-1]["fault"] == kind
    assert not caplog.records


@pytest.mark.parametrize(
    ("location", "sent"),
    [
        (None, "/simulate/run-tests/get-id-by-name/plain/"),
        ("http://127.0.0.1:1/", "http://127.0.0.1:1/simulate/run-tests/get-id-by-name/plain/"),
        ("/login", "/login"),
    ],
)
def test_a_redirect(api, location, sent):
    api.inject("redirect", location=location)
    response = api.look_up()
    assert (response.status_code, response.headers["location"]) == (307, sent)


def test_a_delay_holds_up_nothing_else(api, call):
    api.inject("delay", seconds=3600, on="sendMessage")
    with ThreadPoolExecutor() as pool:
        delayed = pool.submit(api.as_key("test-api-key").say, call, timeout=2)
        eventually(lambda: turns_played(api))
        assert api.say(call).json()["result"]["chat_ended"]
        with pytest.raises(requests.Timeout):
            delayed.result()


@pytest.mark.parametrize(
    ("path", "status"),
    [("/evaluations/dataset", 200), ("/simulate/run-tests/get-id-by-name/absent/", 400)],
    ids=["no step of a run", "refused"],
)
def test_a_delay_changes_no_answer(api, path, status):
    api.inject("delay", seconds=0.01)
    assert api.get(path).status_code == status


@pytest.mark.parametrize("on", [None, "fetchBatch", "sendMessage"])
def test_an_endless_chat(api, on):
    api.inject("endless", turns=60, on=on)
    [answers] = api.run()
    assert len(answers) == 1 + 60


def test_a_fault_that_never_fired_fails_the_report(api):
    api.inject("error", on="updateCall")
    api.run()
    assert (api.report()["passed"], api.rules_broken()) == (False, ["mock.faults-fire"])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"kind": "error", "on": "sendMesage"}, "Did you mean 'sendMessage'?"),
        ({"kind": "explode"}, "kind"),
        ({"kind": "redirect", "location": "/a\r\nx: y"}, "location"),
    ],
)
def test_a_bad_fault_is_refused(api, fault, cause):
    response = api.post("/__mock__/faults", fault)
    assert response.status_code == 400
    assert cause in response.json()["error"]


def test_initiating_again_after_a_lost_answer_breaks_no_rule(api):
    [call] = api.calls()
    api.inject("not_json")
    api.initiate(call)
    api.chat(call)
    assert (api.report()["passed"], api.rules_broken()) == (True, [])


def test_resending_the_last_turn_after_a_lost_answer_breaks_no_rule(api, call):
    api.inject("not_json", nth=2)
    assert [api.say(call).status_code for _ in range(3)] == [200, 200, 400]
    assert api.rules_broken() == []


def test_the_excuse_ends_with_the_next_whole_answer(api, call):
    api.inject("not_json")
    for _ in range(3):
        api.say(call)
    assert api.rules_broken() == ["client.send-after-end"]


def test_a_delay_that_the_client_waited_out_excuses_nothing(api, call):
    api.inject("delay", seconds=0.01, nth=2)
    for _ in range(3):
        api.say(call)
    assert api.rules_broken() == ["client.send-after-end"]


def test_a_run_whose_id_was_lost_is_not_held_against_the_client(api):
    api.inject("drop_after", on="initializeRun")
    with pytest.raises(requests.ConnectionError):
        api.initialize()
    api.netra_run()
    assert (api.report()["passed"], api.rules_broken()) == (True, [])


def test_a_report_that_could_not_get_through_breaks_no_rule_and_passes_nothing(serve):
    api = serve(scripted())
    api.inject("error", on="updateCall")
    api.set_status(*api.calls(), "failed")
    assert (api.report()["passed"], api.rules_broken()) == (False, [])
