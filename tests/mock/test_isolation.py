"""The same requests give the same bytes, whatever else is going on."""

from concurrent.futures import ThreadPoolExecutor

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support import scripted
from tests.support.cli import serving, write

UNSCRIPTED = {
    "name": "plain",
    "scenarios": [
        {
            "goal": "The customer wants a refund.",
            "persona": persona,
            "user_data": {"order_number": "A-1", "email": "a@example.com"},
            "facts": {"refund_time": "5 days", "fee": "$3"},
        }
        for persona in ("neutral", "friendly", "frustrated", "confused")
    ],
}
QUESTION = "What is your order number and email?"


def test_the_key_changes_nothing(serve):
    api = serve(UNSCRIPTED)
    other = api.as_key("another-key")
    assert api.run(text=QUESTION) == other.run(text=QUESTION)
    assert api.get("/__mock__/report").content == other.get("/__mock__/report").content


def test_the_seed_changes_ids_and_phrasing(serve):
    one, two = serve(UNSCRIPTED, seed=1), serve(UNSCRIPTED, seed=2)
    assert one.calls() != two.calls()
    assert one.run(text=QUESTION) != two.run(text=QUESTION)


def test_the_hash_seed_changes_nothing(tmp_path):
    file, outputs = write(tmp_path / "d.json", UNSCRIPTED), []
    for hash_seed in "12":
        with serving(file, env={"PYTHONHASHSEED": hash_seed}) as api:
            outputs.append((api.run(text=QUESTION), api.get("/__mock__/report").content))
    assert outputs[0] == outputs[1]


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(order=st.permutations([0, 1, 2, 3] * 3))
def test_interleaved_chats_equal_their_solo_transcripts(serve, order):
    def transcripts(api, order):
        calls, answers = api.calls(), [[], [], [], []]
        for n in order:
            response = api.say(calls[n], QUESTION) if answers[n] else api.initiate(calls[n])
            answers[n].append(response.content)
        return answers, api.get("/__mock__/report").content

    assert transcripts(serve(UNSCRIPTED), order) == transcripts(serve(UNSCRIPTED), sorted(order))


def test_one_key_cannot_touch_anothers_calls(api):
    [call] = api.calls()
    assert api.as_key("other").initiate(call).status_code == 404
    api.chat(call)
    assert api.report()["passed"] is True


def test_another_keys_reset_and_faults_go_unnoticed_mid_chat(api):
    [call] = api.calls()
    api.initiate(call)
    other = api.as_key("other")
    other.inject("error", times=None)
    assert api.say(call).status_code == 200
    other.request("DELETE", "/__mock__/datasets/plain")
    other.post("/__mock__/reset")
    assert api.say(call).json()["result"]["chat_ended"]
    assert api.report()["passed"] is True


def test_twenty_threads_on_one_call_lose_no_turn(serve):
    lines = [f"Line {n}" for n in range(30)]
    api = serve(scripted(script=lines, max_turns=30) | {"long_conversations": True})
    [call] = api.calls()
    api.initiate(call)
    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(lambda n: api.as_key("test-api-key").say(call, n), range(20)))
    replies = [answer.json()["result"]["output_message"][0]["content"] for answer in answers]
    assert sorted(replies) == sorted(lines[1:21])
    transcript = api.report()["conversations"][0]["transcript"]
    assert sorted(int(m["text"]) for m in transcript if m["role"] == "agent") == list(range(20))
