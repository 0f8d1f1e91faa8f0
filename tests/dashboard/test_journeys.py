"""What people do in a browser, where they once lost their work, their place or the cause."""

import re

import pytest
from selenium.webdriver import Keys

from simmock.mockserver.dashboard import summaries
from simmock.mockserver.dashboard.report import report_page
from simmock.mockserver.datasets import load_datasets
from simmock.mockserver.reports.building import build_report
from tests.support import scripted
from tests.support.cli import serving

FEE = {"name": "fee", "goal": "You want to know the fee.", "facts": {"fee": "$5"}}
PAY = {"id": "1", "type": "function", "function": {"name": "pay", "arguments": '{"amount": 6}'}}


def dataset(*scenarios, **header):
    return {"name": "plain", "scenarios": list(scenarios)} | header


def open_conversation(browser, api):
    browser.get(f"{api.url}/__mock__/ui/runs")
    for _ in range(2):
        browser.leave_by(browser.one("a.name").click)


def say(browser, text):
    browser.leave_by(lambda: browser.fill("#text", text).send_keys(Keys.ENTER))


def texts(browser, selector):
    return [each.text for each in browser.all(selector)]


def test_the_datasets_page_shows_all_of_a_new_scenario(browser, serve_file):
    browser.open_first(serve_file(dataset(evaluators=["factual_accuracy"])), "Add scenario")
    for summary in browser.all(".group > summary"):
        browser.execute_script("arguments[0].click()", summary)
    typed = {
        "goal": "You want a refund. You are terse.",
        "behavior": "Be curt.",
        "user_data.name": "zip",
        "user_data.value": "01234",
        "facts.name": "fee",
        "facts.value": "$5",
        "script.say": "Hello there.",
    }
    for name, text in typed.items():
        browser.fill(f"[name='{name}']", text)
    browser.save()
    assert [
        text for text in (*typed.values(), "factual_accuracy") if text not in browser.text
    ] == []
    assert re.search("stage direction .*terse", browser.text)


def test_a_form_outlives_a_rename_in_another_tab_and_the_id_stays(browser, serve_file, visit):
    api = serve_file(dataset(FEE))
    browser.open_first(api)
    before = texts(browser, ".copyable code, .snippet code")
    browser.press("Edit")
    browser.fill("#goal", "Typed.")
    visit(api).follow("plain").follow("Edit dataset").submit(name="renamed")
    browser.save()
    assert "Typed." in browser.text
    assert texts(browser, "h1, .copyable code, .snippet code") == ["renamed", *before]


def test_a_form_outlives_a_rename_on_disk_and_keeps_its_text_after_a_deletion(browser, serve_file):
    api = serve_file(dataset(FEE))
    browser.open_first(api, "Edit")
    browser.fill("#goal", "Typed.")
    api.file.write_text(api.file.read_text().replace("plain", "renamed"))
    api.mock.reset(load_datasets([api.file]))
    browser.save()
    assert load_datasets([api.file])[0].scenarios[0].goal == "Typed."
    browser.press("Edit")
    browser.fill("#goal", "Typed again.")
    api.mock.reset()
    browser.save()
    assert browser.one("#goal").get_property("value") == "Typed again."


@pytest.mark.parametrize("link", ["Add scenario", "Edit"])
def test_a_form_that_is_sent_twice_saves_once(browser, serve_file, link):
    api = serve_file(dataset(FEE))
    browser.open_first(api, link)
    browser.fill("#goal", "Once.")
    # The first click of two, whose answer the browser drops.
    form = browser.execute_script("""
        const [form] = document.forms;
        addEventListener("submit", (event) => event.preventDefault(), { once: true });
        form.querySelector("button.primary").click();
        form.ariaBusy = null;
        return [...new FormData(form)];
    """)
    api.http.post(browser.current_url, data=[*map(tuple, form), ("action", "save")])
    browser.save()
    assert "Saved to" in browser.text
    assert api.file.read_text().count("Once.") == 1


def test_a_search_does_not_match_the_datasets_own_name(browser, serve):
    scenarios = [{"name": f"s{n}", "goal": "A refund." if n == 3 else "Ask."} for n in range(8)]
    api = serve(dataset(*scenarios, name="Refund Scenarios"))
    for labels in ((), ("Playground",)):
        browser.open_first(api, *labels)
        browser.fill("#q", "refund")
        browser.press("Search")
        assert texts(browser, "main .name") == ["s3"]


def test_editing_a_netra_item_keeps_its_metadata(browser, serve, folder):
    api = serve()
    made = api.post("/evaluations/dataset", {"name": "made"}).json()["data"]["id"]
    item = {"input": "Pay.", "expectedOutput": "Paid.", "tags": ["t"], "metadata": {"team": "a"}}
    api.post(f"/evaluations/dataset/{made}/items", item)
    browser.open_first(api, "Edit")
    browser.fill("#goal", "Go.")
    browser.press("Save as YAML")
    [read] = api.get(f"/evaluations/dataset/{made}").json()["data"]
    assert {key: read[key] for key in item} == item | {"input": "Go."}
    assert "team: a" in (folder / "made.yaml").read_text()


@pytest.mark.parametrize("is_file", [True, False])
def test_editing_one_field_keeps_a_personas_base_and_a_tags_comma(
    browser, serve, serve_file, is_file
):
    persona = {"base": "neutral", "name": "Frustrated"}
    api = (serve_file if is_file else serve)(dataset(FEE | {"persona": persona}, tags=["EU, UK"]))
    browser.open_first(api, "Edit")
    browser.fill("#goal", "Changed.")
    browser.save()
    browser.press("Edit dataset")
    browser.one("#tags").send_keys(", new")
    browser.save()
    saved = api.mock.catalog.named("plain").dataset
    assert (saved.tags, saved.scenarios[0].persona.base) == (("EU, UK", "new"), "neutral")


def test_mistakes_are_told_on_their_fields_in_the_forms_words(browser, serve_file):
    browser.open_first(serve_file(dataset(FEE)), "Edit", "Edit as JSON")
    for field, selector, text, message in (
        ("max_turns", "#max_turns", "11", "edit the dataset and allow long conversations"),
        ("user_data", "#user_data", '"zip": "1"}', "must start with {"),
        ("user_data", "#user_data", '{"zip": null}', "'zip' has no value"),
        ("facts", "[name='facts.name']", " ", "row 1 needs a name"),
    ):
        browser.fill(selector, text)
        browser.save()
        assert message in browser.one(f"#{field}-field .error").text


@pytest.mark.parametrize(
    "messages",
    [
        [{"role": "assistant", "content": "", "tool_calls": [PAY]}],
        [
            {"role": "assistant", "content": "Wait.", "tool_calls": [PAY]},
            {"role": "tool", "content": "", "tool_call_id": "1"},
        ],
    ],
)
def test_a_refused_turn_is_shown_with_our_cause_and_the_run_is_over(
    browser, api, tmp_path, messages
):
    [call] = api.calls()
    api.initiate(call)
    api.send(call, {"messages": messages})
    api.set_status(call, "failed")
    browser.get(f"{api.url}/__mock__/ui/runs")
    assert texts(browser, "tbody td")[1].startswith("finished")
    (file := tmp_path / "report.html").write_text(report_page(build_report(api.mock)), "utf-8")
    for show in (lambda: open_conversation(browser, api), lambda: browser.get(file.as_uri())):
        show()
        assert "Every message needs text" in browser.text
        assert re.search(r"refused by the mock.*\npay\(", browser.one(".agent").text)
        assert "Error processing simulation" not in browser.text


def test_an_agent_that_raised_is_named_as_the_cause(browser, api):
    [call] = api.calls()
    api.initiate(call)
    api.set_status(call, "completed")
    open_conversation(browser, api)
    assert "The agent probably raised" in browser.text


def test_back_and_reload_resubmit_nothing(browser, serve_file):
    browser.open_first(serve_file(dataset(FEE)), "Play")
    say(browser, "One.")
    say(browser, "Two.")
    browser.back()
    browser.refresh()
    assert texts(browser, ".agent p") == ["One."]
    browser.press("Edit scenario")
    browser.fill("#goal", "Typed.")
    browser.press("Add rows")
    browser.save()
    browser.back()
    assert browser.one("#goal").get_property("value") == "Typed."


def test_one_enter_too_many_leaves_the_verdict(browser, serve):
    browser.open_first(serve(dataset(FEE)), "Play")
    say(browser, "The fee is $5.")
    focused = browser.switch_to.active_element
    assert focused.tag_name not in ("a", "button")
    focused.send_keys(Keys.ENTER)
    assert browser.one("[role=status]").text.startswith("Passed")


def test_the_playground_shows_guidelines_and_fails_a_tool_with_no_text_as_run_does(browser, serve):
    scenario = {"goal": "You want to pay.", "success": {"tools_called": ["pay"]}}
    api = serve(dataset(scenario, guidelines={"never_say": ["guarantee"]}))
    browser.open_first(api, "Play")
    say(browser, "I guarantee it.")
    assert "guarantee" in browser.one(".guidelines .bad").text
    browser.press("+ pay")
    browser.press("Send")
    [call] = api.calls()
    api.initiate(call)
    api.say(call, "I guarantee it.")
    api.send(call, {"messages": [{"role": "assistant", "content": "", "tool_calls": [PAY]}]})
    api.set_status(call, "failed")
    [conversation] = api.report()["conversations"]
    assert browser.one("[role=status]").text == f"Failed\n{conversation['reason']}"


def test_runs_come_newest_first_with_times_and_findings_lead_to_their_run(
    browser, api, monkeypatch
):
    monkeypatch.setattr(summaries, "QUIET_SECONDS", 0)
    api.run()
    api.as_key("other").calls()
    api.run()
    browser.get(f"{api.url}/__mock__/ui/runs")
    rows = [re.findall(r"\d", text) for text in texts(browser, ".name + small")]
    assert rows == [["1", "2"], ["2", "1"], ["1", "1"]]
    assert browser.text.count("started ") == 3
    browser.leave_by(browser.one("#findings a").click)
    assert "client 2" in browser.one(".heading").text
    assert "client.finish-or-report" in browser.one("#findings").text


def test_two_mocks_with_tokens_open_by_link_and_by_field(browser, serve):
    other = serve(scripted("other"), token="c+d; é")
    with serving("--token", "a+b&c") as api:
        browser.get(re.search(r"http\S+", api.process.stderr.readline())[0])
        assert browser.current_url == f"{api.url}/"
        browser.get(other.url)
        browser.fill("#token", "c+d; é")
        browser.press("Open")
        assert (texts(browser, "a.name"), browser.current_url) == (["other"], f"{other.url}/")
        browser.get(api.url)
        assert "No datasets yet" in browser.text


@pytest.mark.usefixtures("_phone")
def test_a_transcript_is_rendered_safely_and_fits_a_phone(browser, api):
    table = "| " + " | ".join(["Departure"] * 9) + " |\r\n" + "|--:" * 9 + "|\r\n| **a** |\r\n\r\n"
    risky = "<img src=x onerror=alert(1)> ![a](x) [b](javascript:alert(1))"
    [call] = api.calls()
    api.initiate(call)
    api.say(call, table + risky)
    api.say(call, "One\r\ntwo. " + "word " * 999 + "The end.")
    open_conversation(browser, api)
    assert texts(browser, ".agent td strong") == ["a"]
    assert risky in browser.text
    assert not browser.all(".chat :is(img, a)")
    assert "One\ntwo." in browser.text
    assert "Show all 5,013 characters" in browser.text
    browser.one(".long summary").click()
    assert "The end." in browser.text
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360


def test_an_edit_returns_to_the_same_page_and_search(browser, serve_file):
    browser.open_first(serve_file(scripted(size=60)))
    browser.fill("#q", "s")
    for label in ("Search", "Next", "Edit"):
        browser.press(label)
    browser.fill("#goal", "Changed.")
    browser.save()
    assert browser.one("#q").get_property("value") == "s"
    assert re.search("Saved to .*\nUndo\ns26\n", browser.one(":target").text)
    browser.press("Edit")
    browser.press("Cancel")
    assert browser.one("article .name").text == "s26"


def test_failures_lead_to_each_other_and_show_calls_and_rates(browser, serve):
    expected = {"tools_called": [{"name": "pay", "arguments": {"amount": 5}}]}
    paying = {"name": "pay", "goal": "You want to pay.", "success": expected, "max_turns": 2}
    paying["script"] = ["I want to pay.", "Go on."]
    api = serve(
        dataset(paying, FEE | {"max_turns": 1}, FEE | {"name": "last", "facts": {"fee": "$9"}})
    )
    api.run(text="Hello.")
    first, *others = api.calls()
    api.initiate(first)
    asks = {"role": "assistant", "content": "It is paid.", "tool_calls": [PAY]}
    api.send(first, {"messages": [asks]})
    api.say(first)
    for call in others:
        api.chat(call, "The fee is $5.")
    browser.get(f"{api.url}/__mock__/ui/runs")
    browser.leave_by(browser.one("a.name").click)
    assert "1 of 2 passed" in browser.text
    assert "flaky" not in browser.text
    browser.press("Failed")
    browser.press("pay")
    assert texts(browser, ".differences td") == ["amount", "5", "6"]
    browser.press("Next failure")
    assert browser.one("h1").text == "last"
    browser.leave_by(browser.one(".heading a").click)
    assert texts(browser, "a.name") == ["pay", "last"]
