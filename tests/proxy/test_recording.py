"""A recorded dataset gives the same user lines as the run that it was recorded from."""

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from simmock import escape, load_datasets
from simmock.contracts.proxy import recorder
from simmock.mockserver.datasets import parse_dataset
from tests.proxy.support import proxied
from tests.server_checks.proxy import dataset, editing, serving, setting
from tests.support import scripted

PLAY = {
    "futureagi": lambda api, name: api.run(name),
    "netra": lambda api, name: api.netra_run(name),
}
BOTH = pytest.mark.parametrize("platform", PLAY)
AWKWARD = [
    "{name}",
    "{{name}}",
    '{"a": {b}}',
    "{{{x}}}",
    " padded ",
    "NO",
    "01234",
    "a\r\n\tb\n",
    "~",
]


def user_lines(api, platform="futureagi"):
    """Netra's closing line never reaches the client."""
    transcripts = [each["transcript"] for each in api.report()["conversations"]]
    said = [[each["text"] for each in lines if each["role"] == "user"] for lines in transcripts]
    return [lines[:-1] for lines in said] if platform == "netra" else said


def round_trip(serve, file, data, platform):
    hosted = serve(data)
    with proxied(hosted.url, file) as api:
        PLAY[platform](api, data["name"])
    assert api.broken == []
    offline = serve(*load_datasets([file]))
    PLAY[platform](offline, data["name"])
    assert user_lines(offline, platform) == user_lines(hosted, platform)
    return offline


@BOTH
@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    lines=st.lists(st.text(st.characters(codec="utf-8", min_codepoint=1), min_size=1), min_size=1)
)
@example(lines=AWKWARD)
@example(lines=[f"Line {number}" for number in range(50)])
def test_any_lines_come_back(serve, tmp_path_factory, platform, lines):
    said = [escape(line) for line in lines[:50]]
    scenarios = [
        {"goal": "Get help.", "max_turns": 50, "script": [*said, {"say": last, "end": "abandoned"}]}
        for last in ("", said[0])
    ]
    data = {"name": "50% {é}?", "long_conversations": True, "scenarios": scenarios}
    round_trip(serve, tmp_path_factory.mktemp("recorded") / "run.yaml", data, platform)


@BOTH
def test_an_unscripted_user_is_recorded_in_the_order_of_the_dataset(serve, tmp_path, platform):
    scenarios = [{"goal": f"You want a refund for order A-{n}.", "max_turns": 3} for n in range(12)]
    round_trip(serve, tmp_path / "run.yaml", {"name": "plain", "scenarios": scenarios}, platform)


def test_netras_reason_becomes_the_ending(serve, tmp_path):
    scripts = [["Hi", {"end": "goal_achieved"}], ["Hi", {"end": "abandoned"}], ["Hi", "Bye"]]
    scenarios = [{"goal": "Get help.", "max_turns": 1, "script": each} for each in scripts]
    offline = round_trip(serve, tmp_path / "a.yaml", {"name": "a", "scenarios": scenarios}, "netra")
    endings = [each["exit_reason"] for each in offline.report()["conversations"]]
    assert endings == ["goal_achieved", "abandoned", "max_turns"]


def test_code_that_holds_the_hosted_id_runs_unchanged(api, serve, tmp_path):
    hosted_id = api.look_up().json()["result"]["run_test_id"]
    with proxied(api.url, tmp_path / "run.yaml") as client:
        started = client.post(f"/simulate/run-tests/{hosted_id}/chat-execute/").json()["result"]
        client.chat(*client.batch(started["execution_id"]).json()["result"]["call_execution_ids"])
    offline = serve(*load_datasets([tmp_path / "run.yaml"]))
    assert offline.look_up("run").json()["result"]["run_test_id"] == hosted_id


def test_names_that_the_server_repeats_are_told_apart(tmp_path):
    same = setting("getCall", scenario_name="Refund")
    with serving(same, dataset(3)) as server, proxied(server.url, tmp_path / "run.yaml") as api:
        for call in api.calls():
            api.chat(call)
            api.get(f"/simulate/call-executions/{call}/")
    [recorded] = load_datasets([tmp_path / "run.yaml"])
    assert [each.name for each in recorded.scenarios] == ["Refund", "Refund-2", "Refund-3"]


def test_each_dataset_gets_a_file_and_none_is_overwritten(serve, tmp_path):
    (tmp_path / "run-2.yaml").write_text("mine")
    with proxied(serve(scripted("a"), scripted("b")).url, tmp_path / "run.yaml") as api:
        for name in "aba":
            api.run(name)
    recorded = load_datasets([tmp_path / "run.yaml", tmp_path / "run-3.yaml"])
    assert [(each.name, len(each.scenarios)) for each in recorded] == [("a", 2), ("b", 1)]
    assert (tmp_path / "run-2.yaml").read_text() == "mine"


def test_a_recording_does_not_follow_a_dangling_link(serve, tmp_path):
    (tmp_path / "run-2.yaml").symlink_to("elsewhere.yaml")
    with proxied(serve(scripted("a"), scripted("b")).url, tmp_path / "run.yaml") as api:
        for name in "ab":
            api.run(name)
    assert [each.name for each in load_datasets([tmp_path / "run-3.yaml"])] == ["b"]
    assert not (tmp_path / "elsewhere.yaml").exists()


@pytest.mark.parametrize("goes_on", [True, False])
def test_an_edit_made_during_the_run_is_kept(api, tmp_path, goes_on):
    file = tmp_path / "run.yaml"
    with proxied(api.url, file) as client:
        client.run()
        client.referee.save_now_and_then()
        edited = file.read_text().replace("conversation-1", "conversation-A")
        file.write_text(edited)
        if goes_on:
            client.run()
    assert file.read_text() == edited
    # An editor may have saved an older text, so the recording is kept even with no new traffic.
    assert len(load_datasets([tmp_path / "run-2.yaml"])[0].scenarios) == (2 if goes_on else 1)
    assert client.notes[0] == f"{file} was edited meanwhile, and is left as it is."


@pytest.mark.parametrize("is_moved", [True, False])
def test_a_file_that_nobody_edited_is_brought_up_to_date(api, tmp_path, is_moved):
    file = tmp_path / "run.yaml"
    with proxied(api.url, file) as client:
        client.run()
        client.referee.save_now_and_then()
        if is_moved:
            file.rename(tmp_path / "mine.yaml")
        client.run()
    assert (len(load_datasets([file])[0].scenarios), len(client.notes)) == (2, 1)


def test_a_conversation_that_is_cut_short_or_too_long_is_kept_and_tagged(serve, tmp_path):
    hosted = serve(scripted(size=3))
    with proxied(hosted.url, tmp_path / "run.yaml") as api:
        short, endless, _ = api.calls()
        api.initiate(short)
        hosted.inject("endless", on="sendMessage", turns=60)
        api.chat(endless)
    [recorded] = load_datasets([tmp_path / "run.yaml"])
    shapes = [(len(each.script), each.tags) for each in recorded.scenarios]
    assert shapes == [(1, ("incomplete",)), (50, ("incomplete",))]
    assert "2 of them stop before the end" in api.notes[0]


@pytest.mark.parametrize("line", ["", "\0", "My key is test-secret-key."])
def test_a_line_that_no_dataset_may_hold_is_replaced(tmp_path, line):
    saying = editing(
        "sendMessage", lambda result, _: result["output_message"][0].update(content=line)
    )
    with serving(saying, dataset(1)) as server, proxied(server.url, tmp_path / "run.yaml") as api:
        api.run()
    [recorded] = load_datasets([tmp_path / "run.yaml"])
    assert recorded.scenarios[0].script[0].say in (" ", "\ufffd", "My key is ***.")


def test_a_recording_that_outgrows_its_limit_is_kept_and_is_no_pass(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "MAX_CHARACTERS", 100)
    with proxied(serve(parse_dataset(scripted(size=9))).url, tmp_path / "run.yaml") as api:
        api.run()
    assert api.broken == ["run.readable"]
    assert 0 < len(load_datasets([tmp_path / "run.yaml"])[0].scenarios) < 9


@pytest.mark.parametrize(
    ("reason", "ending"),
    [
        ("Goal achieved: the failed payment was refunded", "goal_achieved"),
        ("Goal not achieved", "abandoned"),
        ("Goal achieved: false", "abandoned"),
        ("Goal met: no", "abandoned"),
        ("Goal met: no fee was charged", "goal_achieved"),
        ("The user got frustrated", "abandoned"),
        ("", "abandoned"),
    ],
)
def test_only_a_plain_reason_is_recorded_as_achieved(api, tmp_path, reason, ending):
    def with_reason(operation, body):
        if "reason" in body["data"]:
            body["data"]["reason"] = reason
        return body

    api.mock.rewrite = with_reason
    with proxied(api.url, tmp_path / "run.yaml") as client:
        client.netra_run()
    assert load_datasets([tmp_path / "run.yaml"])[0].scenarios[0].script[-1].end == ending


@BOTH
@pytest.mark.parametrize("script", [["Hi", {"say": "Useless.", "end": "abandoned"}], ["Hi", "Bye"]])
def test_a_conversation_that_failed_is_not_recorded_as_achieved(serve, tmp_path, platform, script):
    data = scripted(script=script, max_turns=1)
    [replayed] = round_trip(serve, tmp_path / "run.yaml", data, platform).report()["conversations"]
    assert replayed["exit_reason"] != "goal_achieved"
    assert replayed["verdict"] == "not_judged"


@pytest.mark.parametrize("ending", ["goal_achieved", "abandoned"])
def test_future_agis_reason_is_recorded_only_if_the_client_asked_for_it(serve, tmp_path, ending):
    hosted = serve(scripted(size=2, script=["Hi", {"say": "Bye.", "end": ending}]))
    with proxied(hosted.url, tmp_path / "run.yaml") as api:
        calls = api.calls()
        for call in calls:
            api.chat(call)
        api.get(f"/simulate/call-executions/{calls[0]}/")
    [recorded] = load_datasets([tmp_path / "run.yaml"])
    assert [each.script[-1].end for each in recorded.scenarios] == [ending, None]
