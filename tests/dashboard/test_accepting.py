"""The Accept button."""

import json

import pytest

from simmock.mockserver.datasets import load_datasets
from simmock.mockserver.state.catalog import Listing
from simmock.mockserver.state.selection import Selection

SAID = "The fee is $5, unless you pay by card."
FEE = {"goal": "Learn the fee.", "facts": {"fee": "$5"}, "max_turns": 1}
FILE = """\
name: plain  # ours
scenarios:
  # The first.
  - goal: Chat.
    max_turns: 1
  - goal: Learn the fee.
    max_turns: 1
    facts: {fee: $5}  # as of May
"""
ACCEPTED = f"{FILE}    accepted:\n    - {SAID}\n"
LINES = f'accepted: - "{SAID}"'


@pytest.fixture
def api(serve_file):
    return serve_file(FILE)


@pytest.fixture(params=["run", "playground"])
def unsure(request, visit):
    """Gives the page of the last scenario's conversation, in which the agent says the text."""

    def after_a_run(api, text=SAID):
        api.run(text=text)
        return first_conversation(visit(api))

    def in_the_playground(api, text=SAID):
        return visit(api).follow("Playground").follow("Play", -1).submit(action="send", text=text)

    return after_a_run if request.param == "run" else in_the_playground


def first_conversation(home):
    runs = home.follow("Runs")
    run = runs.follow(runs.texts("a.name")[0])
    return run.follow(run.texts("a.name")[0])


def accept(page, **options):
    return page.submit(accept=page.html.select_one("button[name=accept]")["value"], **options)


def reload(api):
    api.mock.catalog.replace(Listing.of(load_datasets([api.file])[0]))


def accepted_in(file):
    return [[each.sentence for each in s.accepted] for s in load_datasets([file])[0].scenarios]


def test_a_click_adds_the_sentence_once_and_the_next_run_passes(api, unsure):
    page = unsure(api)
    assert page.texts(".sentence p") == [SAID]
    for _ in range(2):
        assert not accept(page).html.select("button[name=accept], [role=alert]")
        assert api.file.read_text() == ACCEPTED
    api.run(text=SAID)
    assert api.report()["conversations"][-1]["verdict"] == "passed"


def test_a_run_keeps_its_verdict_and_says_what_is_accepted(api, visit):
    api.run(text=SAID)
    accept(first_conversation(visit(api)))
    page = first_conversation(visit(api))
    assert page.texts("[role=status] b") == ["Inconclusive", "Accepted."]
    assert "The next run will use it." in page.text


def test_the_playground_shows_the_new_verdict(api, visit):
    page = visit(api).follow("Playground").follow("Play", 1).submit(action="send", text=SAID)
    page = accept(page)
    assert (page.texts("[role=status] b"), page.texts(".agent p")) == (["Passed"], [SAID])
    assert page.submit(action="undo").fields["text"] == [SAID]


@pytest.mark.parametrize("before", ["Earlier.", {"sentence": "Earlier.", "value": "1"}])
def test_an_entry_has_its_value_and_follows_the_others(serve_file, unsure, before):
    api = serve_file({"name": "plain", "scenarios": [FEE | {"accepted": before}]}, "plain.json")
    accept(unsure(api, "The fee is $5 or $7."))
    [scenario] = json.loads(api.file.read_text())["scenarios"]
    new = {"sentence": "The fee is $5 or $7.", "value": "$5"}
    assert scenario["accepted"] == [before, new]


def test_the_agents_text_stays_text(api, unsure):
    said = 'The fee is $5, unless "R&D" pays: # é < 😀'
    page = unsure(api, said)
    assert page.texts(".sentence p") == [said]
    accept(page)
    assert accepted_in(api.file) == [[], [said]]


@pytest.mark.parametrize("is_reloaded", [False, True])
def test_the_scenario_is_found_after_another_is_put_before_it(api, unsure, is_reloaded):
    page = unsure(api)
    other = FEE | {"facts": {"fee": "$9"}}
    api.file.write_text(FILE.replace("  # The first.", f"  - {json.dumps(other)}"))
    if is_reloaded:
        reload(api)
    assert not accept(page).html.select("button[name=accept], [role=alert]")
    assert accepted_in(api.file) == [[], [], [SAID]]


def test_a_narrowed_and_repeated_run(api, visit):
    api.mock.selection = Selection(scenarios=("scenario-2",), repeat=2)
    api.run(text=SAID)
    second = first_conversation(visit(api)).follow("Next inconclusive")
    assert "Accepted." in accept(second).follow("Previous inconclusive").text
    assert api.file.read_text() == ACCEPTED


def test_a_run_that_draws_on_two_datasets(api, visit, folder):
    twin = folder / "twin.yaml"
    twin.write_text(FILE.replace("plain", "twin"))
    api.mock.catalog.add(Listing.of(load_datasets([twin])[0]))
    ids = [listing.scenario_id(position) for position, listing in enumerate(api.mock.catalog)]
    api.post("/simulate/run-tests/create/", new_run_test(api, ids))
    api.run("both", text=SAID)
    accept(first_conversation(visit(api)))
    assert (accepted_in(api.file), accepted_in(twin)) == ([[], []], [[], [SAID]])


def new_run_test(api, scenario_ids):
    agent = {"agent_name": "a", "agent_type": "text", "commit_message": "m"}
    made = api.post("/simulate/agent-definitions/create/", agent).json()["agent"]
    return {"name": "both", "agent_definition_id": made["id"], "scenario_ids": scenario_ids}


@pytest.mark.parametrize("is_reloaded", [False, True])
def test_a_changed_scenario_is_left_alone(api, unsure, is_reloaded):
    page, edited = unsure(api), FILE.replace("$5", "$6")
    api.file.write_text(edited)
    if is_reloaded:
        reload(api)
    page = accept(page)
    assert "changed" in page.texts(".note.warn")[0]
    assert (page.texts(".paste"), api.file.read_text()) == ([LINES], edited)


def test_a_deleted_dataset_is_not_written_again(api, visit):
    api.run(text=SAID)
    page = first_conversation(visit(api))
    visit(api).follow("plain").follow("Edit dataset").submit(action="delete")
    page = accept(page)
    assert "no longer in the mock" in page.texts("[role=alert]")[0]
    assert (page.texts(".paste"), api.file.exists()) == ([LINES], False)


def test_a_read_only_file_is_never_copied(api, unsure, folder):
    page = unsure(api)
    api.file.chmod(0o444)
    page = accept(page)
    assert "plain.yaml is read-only" in page.texts("[role=alert]")[0]
    assert (page.texts(".paste"), page.texts("[name=accept]")) == ([LINES], [])
    assert (list(folder.iterdir()), api.file.read_text()) == ([api.file], FILE)


def test_a_clients_dataset_is_not_mistaken_for_the_file_that_it_hides(api, unsure):
    own = {"name": "plain", "scenarios": [FEE]}
    assert api.request("PUT", "/__mock__/datasets/plain", own).ok
    page = unsure(api)
    assert "A client sent this dataset" in page.texts("[role=alert]")[0]
    assert (page.texts(".paste"), page.texts("[name=accept]")) == ([LINES], [])


def test_only_a_button_of_our_own_page_accepts(api, unsure):
    page = unsure(api)
    assert accept(page, headers={"Origin": "http://other.invalid"}).status == 403
    assert page.submit(accept="Any other sentence.").html.select("button[name=accept]")
    assert api.file.read_text() == FILE


def test_accepting_and_taking_it_back_in_a_browser(browser, api):
    api.run(text=SAID)
    browser.get(api.url)
    for label in ("Runs", "plain", "scenario-2", "Accept"):
        browser.press(label)
    assert "Accepted. The next run will use it." in browser.text
    browser.press("Datasets")
    browser.press("plain")
    browser.leave_by(browser.all("#s1 a.button")[-1].click)
    browser.one("[name='accepted.sentence']").clear()
    browser.save()
    assert api.file.read_text() == FILE
    browser.leave_by(browser.one("#s1 a[href$=play]").click)
    browser.fill("#text", SAID)
    browser.press("Send")
    assert browser.one("[role=status]").text.startswith("Inconclusive")
    browser.press("Accept")
    assert browser.one("[role=status]").text.startswith("Passed")
    assert api.file.read_text() == ACCEPTED


def test_a_csv_file_gets_the_lines_to_paste(serve_file, unsure):
    page = unsure(serve_file("goal,facts.fee,max_turns\nLearn the fee.,$5,1\n", "plain.csv"))
    assert "does not write CSV" in page.texts("[role=alert]")[0]
    assert (page.texts(".paste"), page.texts("[name=accept]")) == ([LINES], [])
