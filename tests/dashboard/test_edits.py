"""No edit is lost, whatever a person does with Back, an editor or a restart. In Chromium."""

import json
import shlex
from contextlib import contextmanager

import pytest

from simmock.mockserver.datasets import load_datasets, parse_text
from simmock.mockserver.errors import InputError
from tests.support import scripted
from tests.support.cli import serving, write

SHOP = """\
name: plain
scenarios:
  # About paying
  - name: pay
    goal: Pay.
    persona: {base: friendly, patience: 9}
    behavior: Calm.
  - goal: Ask.
    behavior: Curt.
"""
INSERTED = "scenarios:\n  - goal: New.\n"


def edit(browser, api, position):
    browser.open_first(api)
    browser.leave_by(browser.all(f"#s{position} a.button")[-1].click)
    unfold(browser)


def unfold(browser):
    browser.execute_script("for (const d of document.querySelectorAll('details')) d.open = true")


def fill(browser, selector, text):
    unfold(browser)
    browser.fill(selector, text)


def in_an_editor(api, *pairs):
    text = api.file.read_text()
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    api.file.write_text(text)
    return text


def value(browser, selector):
    return browser.one(selector).get_property("value")


def save_and_go_back(browser, meanwhile=lambda: None):
    browser.save()
    result = meanwhile()
    browser.back()
    assert not browser.execute_script("return window.left"), "the page is fetched again"
    return result


def test_back_after_a_save_erases_nothing_that_an_editor_did(browser, serve_file):
    api = serve_file(SHOP)
    edit(browser, api, 0)
    browser.fill("#goal", "Pay now.")
    changes = ("Pay now.", "Pay soon.", "friendly", "confused", "scenarios:\n", INSERTED)
    on_disk = save_and_go_back(browser, lambda: in_an_editor(api, *changes))
    fill(browser, "#behavior", "Tired.")
    browser.save()
    assert api.file.read_text() == on_disk.replace("Calm.", "Tired.")


@contextmanager
def duplicated_tab(browser):
    """As with a browser's Duplicate, the new tab starts with a copy of this one's storage."""
    first = browser.current_window_handle
    browser.execute_script("open(location.href)")
    [second] = set(browser.window_handles) - {first}
    try:
        yield lambda: browser.switch_to.window(second)
    finally:
        browser.switch_to.window(second)
        browser.close()
        browser.switch_to.window(first)


@pytest.mark.parametrize(
    ("link", "field", "goals"),
    [
        ("Edit", "#behavior", ["First.", "Ask."]),
        ("Add scenario", "#goal", ["Pay.", "Ask.", "First.", "Second."]),
    ],
)
def test_a_duplicated_tab_keeps_what_the_first_one_saved(browser, serve_file, link, field, goals):
    api = serve_file(SHOP)
    browser.open_first(api, link)
    with duplicated_tab(browser) as switch:
        fill(browser, "#goal", "First.")
        browser.save()
        switch()
        fill(browser, field, "Second.")
        browser.save()
    assert [each.goal for each in load_datasets([api.file])[0].scenarios] == goals
    assert "Second." in api.file.read_text()


@pytest.mark.parametrize(
    ("link", "field"), [("Edit", "#goal"), ("Add scenario", "#goal"), ("Edit dataset", "#name")]
)
def test_back_to_mend_a_typo(browser, serve_file, link, field):
    api = serve_file(SHOP)
    browser.open_first(api, link)
    browser.fill(field, "Tpyo")
    expected = save_and_go_back(browser, api.file.read_text).replace("Tpyo", "Typo")
    assert value(browser, field) == "Tpyo"
    browser.fill(field, "Typo")
    browser.save()
    assert ("Saved to" in browser.text, api.file.read_text()) == (True, expected)


def test_back_to_mend_a_new_dataset_or_a_copy_makes_no_second_one(browser, serve_file, folder):
    api = serve_file("goal\nPay.\n", "plain.csv")
    for labels, field in ((["Edit"], "#goal"), (["Datasets", "New dataset"], "#name")):
        browser.open_first(api, *labels)
        browser.fill(field, "Tpyo")
        save_and_go_back(browser)
        browser.fill(field, "Typo")
        browser.save()
    saved = {d.name: [each.goal for each in d.scenarios] for d in load_datasets([folder])}
    assert saved == {"plain": ["Pay."], "plain copy": ["Typo"], "Typo": []}


def test_reload_shows_the_file_as_it_is_now(browser, serve_file):
    api = serve_file(SHOP)
    edit(browser, api, 0)
    in_an_editor(api, "Pay.", "Pay soon.", "scenarios:\n", INSERTED)
    browser.refresh()
    assert value(browser, "#goal") == "Pay soon."


@pytest.mark.parametrize(
    ("position", "goal", "behavior"), [(0, "Pay.", "Calm."), (1, "Ask.", "Curt.")]
)
def test_a_conflict_shows_both_versions_and_takes_a_choice_for_each(
    browser, serve_file, position, goal, behavior
):
    api = serve_file(SHOP)
    edit(browser, api, position)
    browser.fill("#goal", "My goal.")
    browser.fill("#behavior", "My way.")
    on_disk = in_an_editor(api, goal, "Their goal.", behavior, "Their way.")
    for _ in range(2):  # until there is an answer
        browser.save()
        assert browser.texts(".clash pre") == ["My goal.", "Their goal.", "My way.", "Their way."]
        assert api.file.read_text() == on_disk
    assert browser.one("[value=mine]").size["width"] < 30
    browser.all("[value=mine]")[0].click()
    browser.all("[value=theirs]")[1].click()
    browser.save()
    assert api.file.read_text() == on_disk.replace("Their goal.", "My goal.")


@pytest.mark.parametrize("is_deleted", [False, True])
def test_saving_as_a_new_scenario_keeps_what_the_form_does_not_show(
    browser, serve_file, is_deleted
):
    api = serve_file(SHOP)
    edit(browser, api, 0)
    browser.fill("#goal", "Mine.")
    in_an_editor(api, "Pay.", "Theirs.", *(("name: pay", "name: other") if is_deleted else ()))
    browser.save()
    browser.press("Save yours as a new scenario")
    theirs, _, mine = load_datasets([api.file])[0].scenarios
    assert (theirs.goal, mine.goal, mine.persona.patience) == ("Theirs.", "Mine.", 9)
    assert mine.name == ("pay" if is_deleted else "pay copy")


def test_a_deleted_scenario_comes_back_also_after_a_restart(browser, serve, serve_file):
    api = serve_file(SHOP)
    edit(browser, api, 0)
    browser.press("Delete scenario")
    without = api.file.read_text()
    assert "pay" not in without
    browser.press("Undo")
    assert (api.file.read_text(), browser.texts("article .name")) == (SHOP, ["pay", "scenario-2"])
    browser.press("Redo")
    assert api.file.read_text() == without
    browser.open_first(serve(*load_datasets([api.file])), "Undo the last change")
    assert api.file.read_text() == SHOP


def test_the_form_says_how_to_have_a_new_dataset_after_a_restart(browser, tmp_path):
    write(tmp_path / "my shop.json", scripted())
    with serving("my shop.json") as api:
        browser.get(api.url)
        browser.press("New dataset")
        command = shlex.split(browser.texts(".note.warn code")[-1])
        browser.fill("#name", "kept")
        browser.save()
    with serving("my shop.json") as api:
        api.process.stderr.readline()
        assert "saved datasets in simmock-datasets" in api.process.stderr.readline()
    assert command[:2] == ["simmock", "serve"]
    with serving(*command[2:]) as api:
        browser.get(api.url)
        assert browser.texts("a.name") == ["kept", "plain"]
        browser.press("New dataset")
        assert not browser.all(".note.warn")


def test_restoring_from_a_second_folder_after_a_restart_and_a_reuse_of_the_name(browser, tmp_path):
    folders = [tmp_path / "first", tmp_path / "second"]
    for folder in folders:
        folder.mkdir()
    (file := folders[1] / "plain.yaml").write_text(SHOP)
    with serving(*folders) as api:
        browser.open_first(api, "Edit dataset")
        unfold(browser)
        browser.press("Delete dataset")
        browser.press("New dataset")
        browser.fill("#name", "plain")
        browser.save()
    with serving(*folders) as api:
        browser.get(api.url)
        browser.press("Restore")
        assert f"Restored {file}" in browser.text
    assert file.read_text() == SHOP.replace("plain", "plain copy")
    assert [each.name for each in load_datasets(folders)] == ["plain", "plain copy"]


def test_two_forbidden_phrases_on_one_line_get_the_message_that_csv_gets(browser, serve_file):
    with pytest.raises(InputError) as refusal:
        parse_text('goal,guidelines.never_say\nPay.,"guarantee, promise"\n', "csv")
    api = serve_file(SHOP)
    edit(browser, api, 0)
    for line in ("guarantee, promise", '- sure\n["No, sir"]\n$1,000'):
        fill(browser, "[name='guidelines.never_say']", line)
        fill(browser, "[name='guidelines.never_call']", "close; wipe")
        browser.save()
        if line.startswith("guarantee"):
            message = browser.one(".field .error").get_property("textContent")
            assert "could be one phrase or 2" in message
            assert message in str(refusal.value)
    saved = load_datasets([api.file])[0].scenarios[0].guidelines
    assert (saved.never_say, saved.never_call) == (("sure", "No, sir", "$1,000"), ("close", "wipe"))


COMMENTED = """\
- goal: |  # from the ticket
    Pay the bill.
    Then leave.
  # checked in May
  user_data: {home: {zip: 01234}, age: 30}
  facts: {fee: 5, code: '7'}
  success:
    agent_says:
      # the greeting
      - hello  # any case
      - it is paid  # legal wants this
      - goodbye  # last
    tools_called:
      - name: pay
        arguments: {amount: 129.90, id: '12', now: true}  # in euros
"""


def test_only_the_edited_fields_change_in_a_commented_file(browser, serve_file):
    api = serve_file(COMMENTED)
    edit(browser, api, 0)
    browser.press("Edit as a table")
    assert "nested values" in browser.one("#user_data-field .error").text
    arguments = value(browser, "[name$='.arguments']")
    assert arguments == '{"amount": 129.90, "id": "12", "now": true}'
    browser.fill("[name$='.arguments']", arguments.replace("}", ', "parts": 2}'))
    browser.fill("#goal", "Pay the fee.\nThen leave.")
    browser.fill("[name='success.agent_says']", "it is all paid\ngoodbye")
    browser.fill("[name='facts.value']", "6")
    browser.save()
    assert api.file.read_text() == (
        COMMENTED.replace("bill", "fee")
        .replace("fee: 5", "fee: 6")
        .replace("      # the greeting\n      - hello  # any case\n", "")
        .replace("is paid", "is all paid")
        .replace("true}", "true, parts: 2}")
    )


def test_numbers_stay_numbers_in_a_json_file(browser, serve_file):
    call = {"name": "pay", "arguments": {"amount": 1.25, "id": "12"}}
    text = json.dumps([{"goal": "Pay.", "success": {"tools_called": [call]}}]) + "\n"
    api = serve_file(text := text.replace("1.25", "1.10"), "plain.json")
    edit(browser, api, 0)
    typed = value(browser, "[name$='.arguments']").replace("}", ', "parts": 2}')
    browser.fill("[name$='.arguments']", typed)
    browser.save()
    assert api.file.read_text() == text.replace('"12"', '"12", "parts": 2')


def test_a_filter_finds_a_name_or_an_id_and_not_a_bit_of_each(browser, serve):
    api = serve(*(scripted(f"shipping {n}") for n in (*range(40), 115, 150)))
    wanted = api.mock.catalog.named("shipping 15").id
    browser.get(api.url)
    for words in ("shipping 15", "15", wanted, wanted[:8].upper()):
        browser.fill("#q", words)
        browser.press("Filter")
        assert browser.texts("a.name") == ["shipping 15"]
