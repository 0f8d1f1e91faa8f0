"""Watching a run, playing a turn and reading a report, in a browser."""

from threading import Semaphore

import pytest

from simmock.mockserver.dashboard import summaries
from simmock.mockserver.dashboard.report import report_page
from simmock.mockserver.http.serving.roles import use_models
from simmock.mockserver.llm.options import ModelOptions
from simmock.mockserver.reports.building import build_report
from simmock.mockserver.reports.gate import Gate
from simmock.mockserver.state.selection import Selection
from tests.support import checked, scripted
from tests.support.model_server import ModelServer, Raw, judging
from tests.traces.otlp import FIRST, NEEDS_REFUND, SECOND, converse, export, root, tool

RUNS = "/__mock__/ui/runs"
LONG_NAME = "update-reservation_passengers"


def follow(browser, times=1):
    for _ in range(times):
        browser.leave_by(browser.one("a.name").click)


def play(browser, api):
    browser.get(f"{api.url}/__mock__/ui/playground")
    browser.press("Play")


def rows(browser):
    script = "return [...document.querySelectorAll('.call-row [name^=call]')].map((e) => e.value)"
    return browser.execute_script(script)


def test_a_run_appears_advances_and_finishes_and_the_focus_stays(browser, serve):
    api = serve(checked(size=2))
    browser.get(api.url + RUNS)
    first, second = api.calls()
    browser.shows(".tally, #findings", "2 unfinished")
    browser.execute_script("document.querySelector('a.name').focus()")
    api.chat(first)
    browser.shows(".tally", "1 passed 1 unfinished")
    api.chat(second, "I guarantee it.")
    browser.shows(".tally, tbody .badge", "1 passed 1 failed")
    assert "finished" in browser.text
    assert browser.switch_to.active_element.text == "plain"


def test_a_conversation_grows_and_says_when_the_mock_has_lost_it(browser, serve):
    api = serve(checked())
    [call] = api.calls()
    api.initiate(call)
    browser.get(api.url + RUNS)
    follow(browser, 2)
    api.say(call, "One.")
    browser.shows(".agent p, [role=status] b", "Unfinished", "One.")
    api.mock.reset()
    browser.until("return document.body.matches('.gone')")
    assert browser.texts(".agent p") == ["One."]


def test_a_verdict_waits_for_its_traces_but_not_for_ever(browser, serve, monkeypatch):
    api = converse(serve(NEEDS_REFUND))
    browser.get(api.url + RUNS)
    assert browser.texts(".tally") == ["1 waiting for traces"]
    follow(browser, 2)
    assert browser.texts("[role=status] b, .bad") == ["Waiting for traces"]
    monkeypatch.setattr(summaries, "QUIET_SECONDS", 0)
    browser.shows("[role=status] b", "Inconclusive")
    export(api, root(FIRST), tool(), root(SECOND))
    browser.shows("[role=status] b", "Passed")


def test_a_run_that_was_stopped_gives_the_time_of_its_last_request(browser, api, monkeypatch):
    [call] = api.calls()
    [run] = api.mock.all_workspaces[0].runs.values()
    run.started_at = run.active_at = 0
    api.initiate(call)
    browser.get(api.url + RUNS)
    assert browser.texts("tbody .badge, #findings code") == ["in progress"]
    monkeypatch.setattr(summaries, "QUIET_SECONDS", 0)
    browser.shows("tbody .badge", "gone quiet")
    active, started = (each.get_attribute("datetime") for each in browser.all("tbody time"))
    assert started < "1971" < active
    assert "client.finish-or-report" in browser.texts("#findings code")


def test_a_slow_judge_shows_progress_and_one_that_refused_gets_another_try(browser, serve):
    api, may_answer = serve(scripted(size=3, criteria=["Is polite."])), Semaphore(0)
    answers = [judging(), *[lambda call: Raw([b"Out of credit"], 402)] * 2]
    with ModelServer() as model:
        model.judge = lambda call: may_answer.acquire(timeout=30) and answers.pop(0)(call)
        use_models(api.mock, ModelOptions(judge_model="big", model_url=f"{model.url}/v1"))
        api.run()
        browser.get(api.url + RUNS)
        assert browser.texts(".tally") == ["3 being judged"]
        follow(browser, 2)
        assert browser.texts("[role=status] b, .agent p") == ["Being judged", "Hi", "Hi"]
        browser.press("Runs")
        may_answer.release()
        browser.shows(".tally", "1 passed 2 being judged")
        may_answer.release(2)
        browser.shows(".tally", "1 passed 2 inconclusive")
        assert "answered 402: Out of credit" in browser.texts("[role=alert]")[0]
        model.judge = judging()
        browser.press("Judge again")
        browser.shows("tbody .badge, [role=alert]", *["Passed"] * 3)
        assert len(model.asked("judge")) == 5


def test_an_agent_that_raised_on_netra_is_named_with_its_message(browser, serve):
    api = serve(NEEDS_REFUND)
    run, [item] = api.initialize()
    api.first_turn(run, item)
    export(api, root(FIRST))
    api.fail_item(run, item)
    browser.get(api.url + RUNS)
    follow(browser, 2)
    [verdict] = browser.texts("[role=status]")
    assert verdict.endswith("""raised an exception: Netra's SDK reported "It broke.".""")


def test_the_advice_on_tool_spans_is_kept_for_an_agent_that_finished(serve):
    api = converse(serve(NEEDS_REFUND))
    export(api, root(FIRST), root(SECOND))
    assert "put Netra's @task on them" in api.report()["conversations"][0]["reason"]


def test_only_the_repeats_of_one_run_are_called_flaky(browser, serve):
    api = serve(checked())
    api.mock.selection = Selection(repeat=2)
    for texts, rate in (
        (["Hi", "guarantee"], "1 of 2 passed flaky"),
        (["Hi"] * 2, "3 of 4 passed"),
    ):
        for call, text in zip(api.calls(), texts, strict=True):
            api.chat(call, text)
        browser.get(api.url + RUNS)
        follow(browser)
        assert browser.texts("td:nth-child(3)") == [rate] * 2


def test_a_finding_and_a_refusal_are_shown_wherever_they_happened(browser, serve):
    api = serve(checked(size=2))
    for _ in range(2):
        first, second = api.calls()
        api.initiate(first)
        for body in (b"{", b"[]"):
            api.send(first, data=body, headers={"content-type": "application/json"})
        for _ in range(2):
            api.say(first)
        api.chat(second)
    for number in range(2):
        browser.get(api.url + RUNS)
        browser.leave_by(browser.all("a.name")[number].click)
        assert browser.texts("#findings code") == ["client.valid-request"] * 2
    browser.leave_by(browser.one("#refused a").click)
    assert browser.texts("h1, #refused .badge") == ["s1", "400", "400"]
    assert len(browser.all("#refused time")) == 2
    browser.back()
    browser.press("s2")
    assert not browser.all("#refused")


def test_calls_are_edited_and_ordered_and_come_back_as_they_were(browser, serve):
    refund = {"name": "refund", "arguments": {"id": {"regex": r"R\d"}}, "after": ["verify"]}
    api = serve(scripted(script=["Hi"], max_turns=1, success={"tools_called": [refund]}))
    play(browser, api)
    for label in ("+ refund", "+ Any tool", "+ verify", "+ verify"):
        browser.press(label)
    browser.leave_by(browser.all("[name=remove]")[1].click)
    browser.leave_by(browser.all("[name=earlier]")[1].click)
    browser.fill(".call-row:nth-of-type(2) [name='call.arguments']", '{"id": "R7"}')
    browser.fill("[name='call.result']", "ok")
    browser.fill("#text", "Done.")
    typed = ["verify", "", "ok", "refund", '{"id": "R7"}', "", "verify", "", ""]
    for go_back in (browser.back, lambda: browser.press("Undo"), None):
        assert rows(browser) == typed
        browser.press("Send")
        assert browser.texts(".chat .tool, [role=status] b") == [*typed[::3], "Passed"]
        if go_back:
            go_back()


@pytest.mark.usefixtures("_phone")
def test_a_phrase_is_marked_a_number_is_a_number_and_a_name_stays_whole(browser, serve):
    expected = {"name": LONG_NAME, "arguments": {"amount": "129.90", "zip": "01234"}}
    guidelines = {"never_say": ["money back"]}
    play(browser, serve(scripted(success={"tools_called": [expected]}, guidelines=guidelines)))
    assert browser.texts(".tools small code") == ['{"amount": 129.90, "zip": "01234"}']
    browser.press(f"+ {LONG_NAME}")
    browser.fill("#text", "You will get your Money-back today.")
    browser.press("Send")
    assert browser.texts("mark") == ["Money-back"]
    heights = [each.rect["height"] for each in browser.all(".tool") if LONG_NAME in each.text]
    assert len(heights) == 3
    assert max(heights) < 30


def test_a_regression_comes_first_in_a_report_and_its_change_leads_to_it(browser, serve, tmp_path):
    api, reports = serve(checked(size=106)), []
    for texts in ([*["guarantee"] * 105, "Hi"], ["Hi", *["guarantee"] * 105]):
        api.mock.reset_key("test-api-key")
        for call, text in zip(api.calls(), texts, strict=True):
            api.chat(call, text)
        reports.append(build_report(api.mock))
    Gate(baseline=reports[0]).apply(reports[1], [each.dataset for each in api.mock.catalog])
    (file := tmp_path / "report.html").write_text(report_page(reports[1]), encoding="utf-8")
    browser.get(file.as_uri())
    assert browser.texts("#changes a") == ["s106", "s1"]
    assert browser.texts("section > h2")[1:] == ["Failed 1", "Excused 104", "Passed 1"]
    assert len(browser.all(".why.bad")) == 1
    browser.all("#changes a")[1].click()
    browser.shows(".entry[open]:has(:target) .name", "s1")
