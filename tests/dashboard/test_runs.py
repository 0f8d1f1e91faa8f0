"""Runs, conversations, findings and refused requests."""

import re

from simmock.mockserver.dashboard import summaries
from simmock.mockserver.settings import Limits
from tests.support import scripted

RUNS = "/__mock__/ui/runs"
POLITE = {"never_say": ["idiot"]}
MIXED = {
    "name": "plain",
    "scenarios": [
        {"name": "right", "goal": "Learn the fee.", "facts": {"fee": "$5"}},
        {"name": "free", "goal": "Chat.", "max_turns": 1},
        {"name": "wrong", "goal": "Learn the fee.", "facts": {"fee": "$9"}, "max_turns": 1}
        | {"behavior": "Be calm.", "provider": "acme", "model": "big-1"},
    ],
}


def test_runs_of_every_key_and_platform(serve, visit):
    api = serve(MIXED)
    assert "No runs yet" in visit(api, RUNS).text
    api.run(text="The fee is $5.")
    api.as_key("other").initialize()
    page = visit(api, RUNS)
    assert [re.sub(r" [\d-]+ [\d:]+ UTC", "", row) for row in page.texts("tbody tr")] == [
        "plain client 2 · Netra · run 1 · run in progress last active started 3 unfinished",
        "plain client 1 · Future AGI · run 1 finished started 1 passed 1 failed 1 not judged "
        "max_turns × 2 goal_achieved × 1",
    ]
    run = page.follow("plain", 1)
    assert run.texts("a.name") == ["wrong", "free", "right"]
    only_passed = visit(api, f"{run.response.request.path_url}?show=passed")
    assert only_passed.texts("a.name") == ["right"]
    wrong = run.follow("wrong")
    assert wrong.texts(".facts li.bad") == ["fee: $9 Contradicted on turn 1: The fee is $5."]
    assert wrong.texts("dd")[2:] == ["Be calm.", "acme", "big-1"]
    assert any(each.startswith("0factual_accuracy") for each in wrong.texts(".scores li.bad"))
    assert "Unfinished" in page.follow("plain").follow("right").text


def test_refused_requests_show_their_causes_newest_first(api, visit):
    api.look_up("plian")
    api.as_key("").look_up()
    page = visit(api, RUNS)
    keyless, misspelt = page.texts("#refused .finding")
    assert keyless.startswith(
        "401 GET /simulate/run-tests/get-id-by-name/plain/ no key Credentials"
    )
    assert "client 1 Run test 'plian' not found. Did you mean 'plain'?" in misspelt
    assert page.texts("#findings code") == ["client.authenticated", "client.known-ids"]


def test_evictions_are_counted(serve, visit):
    api = serve(scripted(size=2), limits=Limits(finished_conversations=5, memory_bytes=1_000_000))
    api.run()
    first = visit(api, RUNS).follow("plain")
    for _ in range(3):
        api.run()
    page = visit(api, RUNS)
    assert "the mock evicted 3 conversations" in page.text
    assert page.texts(".tally .bad") == ["1 evicted"]
    assert first.follow("s1").status == 404


def test_a_verdict_is_not_kept_once_the_chat_is_reopened(serve, visit):
    api = serve(scripted(guidelines=POLITE))
    run, [item] = api.initialize()
    api.netra_chat(run, item)
    assert visit(api, RUNS).texts(".tally") == ["1 passed"]
    api.first_turn(run, item)
    api.fail_item(run, item)
    page = visit(api, RUNS)
    assert (page.texts(".tally"), page.texts("tbody .badge")) == (["1 failed"], ["1 reopened"])


def test_a_large_run_is_judged_over_several_requests(serve, visit, monkeypatch):
    monkeypatch.setattr(summaries, "MOST_JUDGED_AT_ONCE", 2)
    api = serve(scripted(size=5, guidelines=POLITE))
    api.run()
    pages = [visit(api, RUNS) for _ in range(3)]
    tallies = [page.texts(".tally")[0] for page in pages]
    assert tallies == ["2 passed 3 being judged", "4 passed 1 being judged", "5 passed"]


def test_inconclusive_conversations_stand_apart_from_failures(serve, visit):
    unseen = {"goal": "Chat.", "max_turns": 1, "guidelines": {"never_call": ["erase"]}}
    scenarios = [unseen | {"name": "first"}, *MIXED["scenarios"], unseen | {"name": "last"}]
    api = serve({"name": "plain", "scenarios": scenarios})
    api.run(text="The fee is $5.")
    api.run(text="The fee is $5.")
    runs = visit(api, RUNS)
    assert runs.texts(".tally")[0] == "1 passed 1 failed 2 inconclusive 1 not judged"
    run = runs.follow("plain")
    bar = [(*each["class"], each["x"], each["width"]) for each in run.html.select(".bar rect")]
    assert bar == [("good", "0", "1"), ("bad", "1", "1"), ("unsure", "2", "2"), ("warn", "4", "1")]
    assert run.texts("a.name") == ["wrong", "first", "last", "free", "right"]
    assert "Inconclusive 0 of 2 passed, 2 inconclusive" in run.texts("#c0")[0]
    only = visit(api, f"{run.response.request.path_url}?show=inconclusive")
    assert only.texts("a.name") == ["first", "last"]
    first = run.follow("first")
    assert first.texts(".heading .button") == ["Next failure", "Next inconclusive"]
    last = first.follow("Next inconclusive")
    assert last.texts(".heading .button") == ["Previous failure", "Previous inconclusive"]
    assert last.follow("Previous inconclusive").texts("h1") == ["first"]
    assert (last.texts(".note.unsure b"), last.texts(".bad")) == (["Inconclusive"], [])
