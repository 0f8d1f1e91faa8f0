"""The pages in headless Chromium."""

import pytest
from selenium.webdriver import Keys

from simmock.mockserver.dashboard.report import report_page
from simmock.mockserver.reports.building import build_report
from tests.support import scripted

MARKUP = "</textarea></title>\"'><x-planted id=p>&amp;<script>alert(1)</script>"
_UNLABELLED = """return [...document.querySelectorAll("input:not([type=hidden]), select, textarea")]
    .filter((each) => !each.labels.length && !each.ariaLabel).map((each) => each.name)"""
_OVERFLOW = "const page = document.documentElement; return page.scrollWidth - page.clientWidth"


def marked(label):
    return f"{label}{MARKUP}"


@pytest.fixture
def api_with_markup(serve_file):
    texts = ("name", "goal", "behavior", "provider", "model")
    scenario = {field: marked(field) for field in texts} | {
        "persona": {"name": marked("persona"), "patience": 5},
        "user_data": {marked("field"): marked("value")},
        "facts": {marked("fact"): marked("expected")},
        "success": {"agent_says": [marked("phrase")], "tools_called": [marked("tool")]},
        "script": [marked("line")],
    }
    dataset = {
        "name": marked("dataset"),
        "id": "hosted",
        "description": marked("description"),
        "tags": [marked("tag")],
        "evaluators": [{"use": "factual_accuracy", "name": marked("judge"), "model": MARKUP}],
        "scenarios": [scenario],
    }
    api = serve_file(dataset)
    [listing] = api.mock.catalog
    started = api.post(f"/simulate/run-tests/{listing.id}/chat-execute/").json()["result"]
    [call] = api.batch(started["execution_id"]).json()["result"]["call_execution_ids"]
    api.initiate(call)
    function = {"name": marked("call"), "arguments": marked("arguments")}
    calls = [{"id": "1", "type": "function", "function": function}]
    messages = [
        {"role": "assistant", "content": marked("reply"), "tool_calls": calls},
        {"role": "tool", "content": marked("result"), "tool_call_id": "1"},
    ]
    assert api.send(call, {"messages": messages}).status_code == 200
    api.set_status(call, "failed")
    for name, wanted in ((marked("run"), "hosted"), ("run", marked("unknown"))):
        api.post("/evaluations/test_run/multi-turn/initialize", {"name": name, "datasetId": wanted})
    return api


def check(browser, *labels):
    """The page shows these texts as text, fits the screen, and labels its controls."""
    values = "return [...document.querySelectorAll('input, textarea')].map((each) => each.value)"
    shown = " ".join([browser.text, *browser.execute_script(values)])
    assert [label for label in labels if marked(label) not in shown] == []
    assert not browser.all("x-planted, body script")
    assert browser.execute_script(_UNLABELLED) == []
    assert browser.execute_script(_OVERFLOW) == 0


@pytest.mark.usefixtures("_phone")
def test_markup_stays_text_on_every_page(browser, api_with_markup, tmp_path):
    api = api_with_markup
    requests_before = len(api.mock.journal())
    browser.get(api.url)
    check(browser, "dataset", "tag")
    browser.leave_by(browser.one("a.name").click)
    check(browser, "dataset", "description", "name", "goal", "behavior", "line", "value", "judge")
    browser.press("Edit dataset")
    check(browser, "dataset", "description")
    browser.save()
    browser.press("Edit")
    browser.fill("#max_turns", marked("turns"))
    browser.save()
    check(browser, "name", "goal", "behavior", "field", "value", "fact", "phrase", "tool", "turns")
    browser.press("Playground")
    browser.fill("#q", MARKUP)
    browser.press("Search")
    check(browser, "name", "goal", "")
    browser.press("Play")
    browser.fill("#text", marked("typed"))
    browser.press("+ Any tool")
    browser.fill("[name='call.name']", marked("other"))
    check(browser, "typed", "other")
    browser.press("Send")
    check(browser, "line", "typed", "other", "persona", "value", "expected", "phrase", "tool")
    browser.press("Runs")
    check(browser, "dataset", "run")
    assert "unknown</textarea>" in browser.one("#refused").text
    browser.leave_by(browser.all("a.name")[1].click)
    check(browser, "dataset", "name")
    browser.leave_by(browser.one("a.name").click)
    conversation = ("line", "reply", "call", "arguments", "result", "provider", "model", "judge")
    check(browser, *conversation)
    assert len(api.mock.journal()) == requests_before

    file = tmp_path / "report.html"
    file.write_text(report_page(build_report(api.mock)), encoding="utf-8")
    browser.get(file.as_uri())
    check(browser, "dataset", "goal", "behavior", "fact", "expected", *conversation)
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


@pytest.mark.usefixtures("_no_scripts")
def test_from_an_empty_mock_to_a_verdict_with_a_token_and_no_scripts(browser, serve):
    browser.get(serve(token="open-sesame").url + "/?token=open-sesame")
    browser.press("New dataset")
    browser.leave_by(lambda: browser.fill("#name", "Refunds").send_keys(Keys.ENTER))
    browser.fill("#goal", "The customer wants to know the fee.")
    browser.fill("[name='facts.name']", "fee")
    browser.press("Add rows")
    browser.leave_by(lambda: browser.fill("[name='facts.value']", "$5").send_keys(Keys.ENTER))
    assert "Saved to simmock-datasets/refunds.yaml" in browser.text
    assert not browser.one("[data-copy]").is_displayed()
    browser.press("Play")
    browser.fill("#text", "The fee is five dollars.")
    browser.press("Send")
    assert browser.one("[role=status]").text.startswith("Passed")
    browser.press("Refunds")
    browser.press("Edit dataset")
    browser.one("summary.danger").click()
    browser.press("Delete dataset")
    assert "No datasets yet" in browser.text


def test_the_copy_button_and_the_enter_key(browser, serve):
    api = serve(scripted())
    browser.get(api.url)
    browser.one("[data-copy]").click()
    browser.until("return document.querySelector('[data-copy]').textContent == 'Copied'")
    browser.press("Playground")
    browser.press("Play")
    box = browser.switch_to.active_element
    box.send_keys(Keys.SHIFT, Keys.INSERT, Keys.ENTER, Keys.NULL, "is the id")
    browser.leave_by(lambda: box.send_keys(Keys.ENTER))
    assert browser.one(".agent p").text == f"{api.mock.catalog.named('plain').id}\nis the id"


def test_another_sites_page_cannot_send_a_form_even_with_the_cookie(browser, serve, folder):
    api, other = serve(token="open-sesame"), serve()
    browser.get(f"{api.url}/?token=open-sesame")
    browser.get(f"{other.url}/__mock__/health")  # another origin, with no policy of its own
    fields = "<input name=name value=planted><input name=version>"
    form = f"<form method=post action={api.url}/__mock__/ui/datasets/new>{fields}</form>"
    script = "document.body.innerHTML = arguments[0]; document.forms[0].submit()"
    browser.leave_by(lambda: browser.execute_script(script, form))
    assert "another site's page" in browser.text
    assert not folder.exists()
