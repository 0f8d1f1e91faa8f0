"""Creating, editing and deleting through the forms."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from simmock.mockserver.datasets import load_datasets, parse_dataset, to_data
from simmock.mockserver.settings import Limits
from simmock.mockserver.state.catalog import Listing
from tests.support import scripted
from tests.support.cli import write

RICH = {
    "name": "rich",
    "id": "hosted-7",
    "tags": ["a, b"],
    "evaluators": [
        "goal_fulfillment",
        {"use": "factual_accuracy", "name": "Fees", "variables": {"facts": "facts.fee"}},
    ],
    "guidelines": {"never_say": ["guarantee"]},
    "scenarios": [
        {
            "name": "s1",
            "goal": "\nTwo\r\nlines ",
            "outcome": "It works.",
            "model": "m",
            "persona": {"base": "friendly", "patience": 9, "lines": {"nudge": ["Well?"]}},
            "user_data": {"zip": "01234", "address": "1 Road\nTown"},
            "facts": {"fee": "$5"},
            "success": {"agent_says": ["done", {"regex": "a+"}], "tools_called": ["pay"]},
            "rules": [{"when": ["where"], "say": "At {zip}."}],
            "script": ["Hello."],
            "attachments": ["receipt.txt"],
        }
    ],
}


@pytest.fixture
def rich(serve, tmp_path):
    (tmp_path / "receipt.txt").write_text("paid")
    return serve(*load_datasets([write(tmp_path / "rich.json", RICH)]))


def held(api):
    [listing] = api.mock.catalog
    return to_data(listing.dataset)


def test_a_dataset_made_in_the_forms_can_be_run(serve, visit):
    api = serve()
    assert "No datasets yet" in visit(api).text
    form = visit(api).follow("New dataset")
    assert "never writes your files" in form.text
    assert form.submit(name=" ").texts(".field .error") == ["must not be blank"]
    form = form.submit(name="New", tags="a, b", evaluators=["factual_accuracy"])
    table = {"user_data.name": ["zip", ""], "user_data.value": ["01234", ""]}
    page = form.submit(
        table,
        goal="Pay.",
        behavior="Calm.",
        persona="friendly",
        max_turns="3",
        facts='{"fee": 1.10}',
    )
    assert "Saved in the running mock" in page.text
    assert held(api) == {
        "name": "New",
        "tags": ["a", "b"],
        "evaluators": ["factual_accuracy"],
        "scenarios": [
            {
                "name": "scenario-1",
                "goal": "Pay.",
                "behavior": "Calm.",
                "persona": "friendly",
                "max_turns": 3,
                "user_data": {"zip": "01234"},
                "facts": {"fee": "1.10"},
            }
        ],
    }
    api.run("New", "The fee is 1.10.")
    assert api.report()["passed"] is True


def test_an_edit_changes_only_what_was_edited(rich, visit, tmp_path):
    before, files = held(rich), {file: file.read_bytes() for file in tmp_path.iterdir()}
    page = visit(rich).follow("rich")
    page.follow("Edit").submit({"success.agent_says": "over\r\nout"}, persona="confused")
    page.follow("Edit dataset").submit(
        description="New.", evaluators=["factual_accuracy", "conversational_flow"]
    )
    [scenario] = before["scenarios"]
    scenario["persona"]["base"] = "confused"
    scenario["success"]["agent_says"] = ["over", "out", {"regex": "a+"}]
    evaluators = [RICH["evaluators"][1], "conversational_flow"]
    assert held(rich) == before | {"description": "New.", "evaluators": evaluators}
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == files
    run, [item] = rich.initialize("hosted-7")
    [attachment] = rich.first_turn(run, item).json()["data"]["attachments"]
    assert rich.http.get(attachment["downloadUrl"]).text == "paid"


texts = st.text(' \n\r\t,"<&{é\x1ba', min_size=1, max_size=6).map("x{}".format)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(texts, st.dictionaries(texts, texts, max_size=2) | texts, st.lists(texts, max_size=2))
def test_saving_an_untouched_form_changes_nothing(api, visit, text, user_data, phrases):
    scenario = {"name": text, "goal": text, "user_data": user_data}
    success = {"agent_says": phrases, "tools_called": phrases}
    data = {"name": "odd", "tags": phrases, "scenarios": [scenario | {"success": success}]}
    dataset = parse_dataset(data)
    api.mock.reset([dataset])
    page = visit(api).follow("odd")
    assert page.follow("Edit").submit().status == 200
    assert page.follow("Edit dataset").submit().status == 200
    assert held(api) == to_data(dataset)


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"goal": " "}, "must not be blank"),
        ({"max_turns": "11"}, "must be from 1 to 10"),
        ({"max_turns": "many"}, "whole number"),
        ({"name": "s2"}, "another scenario"),
        ({"facts": '{"a": }'}, "line 1: not valid JSON"),
        ({"facts": '{"a": 1, "a": 2}'}, "'a' is repeated"),
        ({"facts": "[" * 5000 + "]" * 5000}, "nested more than"),
        ({"facts.name": ["a", "a"], "facts.value": ["1", "2"]}, "'a' is repeated"),
        ({"facts.name": ["fee"], "facts.value": [""]}, "fee: must not be blank"),
        ({"user_data.name": [""], "user_data.value": ["x"]}, "name must have"),
    ],
)
def test_a_mistake_is_shown_beside_the_kept_input(serve, visit, changes, problem):
    api = serve(scripted(size=2))
    before = held(api)
    page = visit(api).follow("plain").follow("Edit").submit(changes, behavior="Keep <me>")
    assert page.status == 422
    assert problem in page.texts(".field .error")[0]
    for name, value in (changes | {"behavior": "Keep <me>"}).items():
        values = value if isinstance(value, list) else [value]
        assert page.fields[name][: len(values)] == values
    assert held(api) == before


def test_an_edit_cannot_break_what_the_form_does_not_show(rich, visit):
    form = visit(rich).follow("rich").follow("Edit")
    assert "{zip} is not in user_data" in form.submit(user_data="{}").text
    assert "no scenario has 'facts.fee'" in form.submit(facts='{"cost": "$5"}').text


def test_long_conversations_stay_on_while_a_scenario_needs_them(serve, visit):
    api = serve(scripted(max_turns=20) | {"long_conversations": True})
    form = visit(api).follow("plain").follow("Edit dataset")
    assert "must be from 1 to 10, not 20" in form.submit(long_conversations=[]).text
    assert held(api)["long_conversations"] is True


def test_a_table_becomes_json_and_back_without_saving(api, visit):
    form = visit(api).follow("plain").follow("Edit")
    form = form.submit({"facts.name": "fee", "facts.value": "05"}, action="switch facts")
    assert form.fields["facts"] == ['{\r\n  "fee": "05"\r\n}']
    form = form.submit(facts='{"fee": {"late": 1.50}}', action="switch facts")
    form = form.submit(action="extend facts")
    assert form.fields["facts.name"] == ["fee.late"] + [""] * 5
    assert "facts" not in held(api)["scenarios"][0]
    form.submit(user_data="I live in Oslo.")
    [scenario] = held(api)["scenarios"]
    assert (scenario["facts"], scenario["user_data"]) == ({"fee.late": "1.50"}, "I live in Oslo.")


@pytest.mark.parametrize("position", [0, 1, 2])
@pytest.mark.parametrize("action", ["save", "delete"])
def test_a_stale_form_touches_no_scenario(serve, visit, position, action):
    api = serve(scripted(size=3))
    page = visit(api).follow("plain")
    stale = page.follow("Edit", position)
    page.follow("Edit").submit(action="delete")
    for _ in range(2):
        stale = stale.submit(goal="Typed late.", action=action)
        assert (stale.status, stale.fields["goal"]) == (409, ["Typed late."])
    assert held(api) == to_data(parse_dataset(scripted(size=3))) | {
        "scenarios": scripted(size=3)["scenarios"][1:]
    }


def test_a_stale_dataset_form_undoes_no_edit(api, visit):
    form = visit(api).follow("plain").follow("Edit dataset")
    form.submit(description="First.")
    assert form.submit(tags="second").status == 409
    assert held(api)["description"] == "First."


def test_renaming_and_deleting(serve, visit):
    api = serve(scripted(), scripted("other") | {"id": "hosted"})
    call = api.calls()[0]
    form = visit(api).follow("plain").follow("Edit dataset")
    for taken in ({"name": "other"}, {"name": "hosted"}, {"id": "hosted"}):
        assert "'other' has this name or id" in form.submit(taken).text
    assert visit(api).follow("New dataset").submit(name="plain").status == 422
    page = form.submit(name="renamed")
    assert (api.look_up("plain").status_code, api.look_up("renamed").status_code) == (400, 200)
    renamed = api.mock.catalog.named("renamed")
    assert renamed.id == Listing.of(renamed.dataset).id
    assert page.follow("Edit dataset").submit(action="delete").texts("a.name") == ["other"]
    assert len(api.chat(call)) == 3  # a run under way keeps its version


def test_a_form_names_no_local_file(api, visit):
    form = visit(api).follow("plain").follow("Add scenario")
    assert form.submit(goal="Read it.", attachments="pyproject.toml").status == 200
    assert held(api)["scenarios"][1] == {"name": "scenario-2", "goal": "Read it."}


def test_forms_share_the_room_for_uploads(serve, visit):
    api = serve(scripted(), limits=Limits(upload_bytes=3000))
    form = visit(api).follow("plain").follow("Add scenario")
    page = form.submit(goal="x" * 2000)
    refused = form.submit(goal="y" * 2000)
    assert (refused.status, refused.fields["goal"]) == (429, ["y" * 2000])
    page.follow("Edit", 1).submit(action="delete")
    assert form.submit(goal="y" * 2000).status == 200


def test_editing_a_dataset_from_netra_keeps_its_id_its_owner_and_its_other_items(api, visit):
    made = api.post("/evaluations/dataset", {"name": "made"}).json()["data"]["id"]
    items = f"/evaluations/dataset/{made}/items"
    for text in ("one", "two", "three"):
        assert api.post(items, {"input": text, "metadata": {"n": text}}).status_code == 200
    page = visit(api).follow("made").follow("Edit").submit(action="delete")
    page.follow("Edit").submit(goal="2")
    page.follow("Edit dataset").submit(name="renamed")
    read = api.get(f"/evaluations/dataset/{made}").json()["data"]
    assert [(item["input"], item["metadata"]) for item in read] == [
        ("2", None),
        ("three", {"n": "three"}),
    ]
    assert api.as_key("another").look_up("renamed").status_code == 400
