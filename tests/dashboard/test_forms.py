"""What the forms show, and what a submission changes."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from simmock.mockserver.datasets import load_datasets, parse_dataset, to_data, to_yaml
from tests.support import scripted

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
def rich(serve_file, folder):
    folder.mkdir()
    (folder / "receipt.txt").write_text("paid")
    return serve_file(RICH, "rich.json")


@pytest.fixture
def api(serve_file):
    return serve_file(scripted())


def held(api):
    [listing] = api.mock.catalog
    assert load_datasets([listing.dataset.source]) == [listing.dataset]
    return to_data(listing.dataset)


def test_a_dataset_made_in_the_forms_can_be_run(serve, visit):
    api = serve()
    assert "No datasets yet" in visit(api).text
    form = visit(api).follow("New dataset")
    assert form.submit(name=" ").texts(".field .error") == ["must not be blank"]
    form = form.submit(name="New", tags="a, b", evaluators=["factual_accuracy"])
    table = {
        "user_data.name": ["zip", ""],
        "user_data.value": ["01234", ""],
        "persona.base": "friendly",
    }
    page = form.submit(
        table,
        goal="Pay.",
        behavior="Calm.",
        max_turns="3",
        facts='{"fee": 1.10}',
    )
    assert "Saved to simmock-datasets/new.yaml" in page.text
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


def test_an_edit_changes_only_what_was_edited(rich, visit):
    before = held(rich)
    page = visit(rich).follow("rich")
    page.follow("Edit").submit(
        {"success.agent_says": "over\r\nout\r\n/a+/", "persona.base": "confused"}
    )
    page.follow("Edit dataset").submit(
        description="New.", evaluators=["factual_accuracy", "conversational_flow"]
    )
    [scenario] = before["scenarios"]
    scenario["persona"]["base"] = "confused"
    scenario["success"]["agent_says"] = ["over", "out", {"regex": "a+"}]
    evaluators = [RICH["evaluators"][1], "conversational_flow"]
    assert held(rich) == before | {"description": "New.", "evaluators": evaluators}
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
    api.file.write_text(written := to_yaml(dataset), encoding="utf-8")
    api.mock.reset(load_datasets([api.file]))
    page = visit(api).follow("odd")
    assert page.follow("Edit").submit().status == 200
    assert page.follow("Edit dataset").submit().status == 200
    assert api.file.read_text(encoding="utf-8") == written


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"goal": " "}, "must not be blank"),
        ({"max_turns": "11"}, "must be from 1 to 10"),
        ({"max_turns": "many"}, "whole number"),
        ({"name": "s2"}, "another scenario"),
        ({"facts": '{"a": }'}, "line 1 is not valid JSON"),
        ({"facts": '{"a": 1, "a": 2}'}, "'a' is repeated"),
        ({"facts": '{"a":' * 5000 + "1" + "}" * 5000}, "nested more than"),
        ({"facts.name": ["a", "a"], "facts.value": ["1", "2"]}, "has 'a' twice"),
        ({"facts.name": ["fee"], "facts.value": [""]}, "row 1 needs a value"),
        ({"user_data.name": [""], "user_data.value": ["x"]}, "row 1 needs a name"),
        ({"persona.insists": "99"}, "at most 50"),
        ({"success.agent_says": "/(/"}, "not a valid regex"),
        ({"success.tools_called.arguments": ['{"a": 1}']}, "row 1, Tool: must not be blank"),
        ({"success.tools_called.arguments": ["a=1"]}, "row 1, Arguments: must start with {"),
        ({"rules.say": ["No."]}, "row 1, When the agent says: must not be blank"),
        ({"rules.when": ["fee"]}, "row 1: needs something in “The user says”"),
        ({"guidelines.never_call": "pay(1)"}, "name alone"),
    ],
)
def test_a_mistake_is_shown_beside_the_kept_input(serve_file, visit, changes, problem):
    api = serve_file(scripted(size=2))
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
    assert "{zip} is not in the user data" in form.submit(user_data="{}").text
    assert "no scenario has 'facts.fee'" in form.submit(facts='{"cost": "$5"}').text


def test_long_conversations_stay_on_while_a_scenario_needs_them(serve_file, visit):
    api = serve_file(scripted(max_turns=20) | {"long_conversations": True})
    form = visit(api).follow("plain").follow("Edit dataset")
    assert "must be from 1 to 10, not 20" in form.submit(long_conversations=[]).text
    assert held(api)["long_conversations"] is True


def test_a_table_becomes_json_and_back_without_saving(api, visit):
    form = visit(api).follow("plain").follow("Edit")
    form = form.submit({"facts.name": "fee", "facts.value": "05"}, action="switch facts")
    assert form.fields["facts"] == ['{\r\n  "fee": "05"\r\n}']
    form = form.submit(facts='{"fee.late": 1.50}', action="switch facts")
    form = form.submit(action="extend facts")
    assert form.fields["facts.name"] == ["fee.late"] + [""] * 5
    assert "facts" not in held(api)["scenarios"][0]
    form.submit(user_data="I live in Oslo.")
    [scenario] = held(api)["scenarios"]
    assert (scenario["facts"], scenario["user_data"]) == ({"fee.late": "1.50"}, "I live in Oslo.")


@pytest.mark.parametrize("action", ["save", "delete"])
def test_a_stale_form_touches_no_scenario(serve_file, visit, action):
    api = serve_file(scripted(size=3))
    page = visit(api).follow("plain")
    stale = page.follow("Edit")
    page.follow("Edit").submit(action="delete")
    for _ in range(2):
        stale = stale.submit(goal="Typed late.", action=action)
        assert (stale.status, stale.fields["goal"]) == (409, ["Typed late."])
    assert held(api) == to_data(parse_dataset(scripted(size=3))) | {
        "scenarios": scripted(size=3)["scenarios"][1:]
    }


def test_a_stale_dataset_form_undoes_no_edit(api, visit):
    form, other, third = (visit(api).follow("plain").follow("Edit dataset") for _ in range(3))
    form.submit(description="First.")
    other.submit(tags="second")
    assert third.submit(description="Third.").texts(".clash pre") == ["Third.", "First."]
    assert (held(api)["description"], held(api)["tags"]) == ("First.", ["second"])


ONE, TWO = {"goal": "Pay.", "behavior": "One."}, {"goal": "Pay.", "behavior": "Two."}
ASK = {"goal": "Ask."}


@pytest.mark.parametrize(
    ("before", "on_disk", "saved_at"),
    [
        ([ONE, TWO], [TWO, ONE], 1),
        ([ONE, ONE], [ONE, ONE], 0),
        ([ONE, TWO], [TWO], None),
        ([ONE, TWO, ASK], [ONE | {"behavior": "New."}, TWO, ASK], 0),
        ([ONE, ASK], [ASK, ONE | {"name": "named", "behavior": "New."}], 1),
        ([ONE, ASK], [{"goal": "Another."}, ASK], None),
        ([ONE | {"name": "a"}], [ONE | {"name": "b"}, ASK | {"name": "a"}], 1),
        ([ONE | {"name": "a"}, ASK], [{"name": "b", "goal": "Another."}, ASK], None),
    ],
)
def test_a_form_saves_to_its_own_scenario_or_to_none(serve_file, visit, before, on_disk, saved_at):
    api = serve_file(before, "plain.json")
    form = visit(api).follow("plain").follow("Edit")
    api.file.write_text(json.dumps(on_disk))
    assert form.submit(max_turns="3").status == (409 if saved_at is None else 200)
    expected = [s | {"max_turns": 3} if n == saved_at else s for n, s in enumerate(on_disk)]
    assert json.loads(api.file.read_text()) == expected


def test_two_peoples_changes_to_one_table_are_both_kept(serve_file, visit):
    api = serve_file("- goal: Pay.\n  facts: {fee: 1, day: May}\n")
    form = visit(api).follow("plain").follow("Edit")
    api.file.write_text("- situation: Pay.\n  facts: {fee: 1, day: June}\n")
    form.submit({"facts.value": ["2", "May"]}, goal="Go.")
    assert api.file.read_text() == "- situation: Go.\n  facts: {fee: 2, day: June}\n"


@pytest.mark.parametrize("opened", ["", "[]", "[[]]", '["a", "", "", 1]'])
def test_a_form_that_lost_what_it_was_opened_with_is_refused(api, visit, opened):
    assert visit(api).follow("plain").follow("Edit").submit(opened=opened).status == 400


def test_renaming_and_deleting(serve, visit):
    api = serve(scripted(), scripted("other") | {"id": "hosted"})
    call = api.calls()[0]
    form = visit(api).follow("plain").follow("Edit dataset")
    for taken in ({"name": "other"}, {"name": "hosted"}, {"id": "hosted"}):
        assert "'other' has this name or id" in form.submit(taken).text
    assert visit(api).follow("New dataset").submit(name="plain").status == 422
    before = api.mock.catalog.named("plain").id
    page = form.submit(name="renamed")
    assert (api.look_up("plain").status_code, api.look_up("renamed").status_code) == (400, 200)
    assert api.mock.catalog.named("renamed").id == before
    assert page.follow("Edit dataset").submit(action="delete").texts("a.name") == ["other"]
    assert len(api.chat(call)) == 3  # a run under way keeps its version


def test_a_form_names_no_local_file(api, visit):
    form = visit(api).follow("plain").follow("Add scenario")
    assert form.submit(goal="Read it.", attachments="pyproject.toml").status == 200
    assert held(api)["scenarios"][1] == {"name": "scenario-2", "goal": "Read it."}


def test_the_new_keys_are_written_and_read_back(api, visit):
    typed = {
        "persona.insists": "2",
        "success.agent_says": "refunded | /sent (a | b)/\r\nsorry",
        "success.tools_called.name": ["verify", "refund"],
        "success.tools_called.arguments": ["", '{"amount": 129.90, "id": {"regex": "A.*"}}'],
        "success.tools_called.after": ["", "verify"],
        "success.refuses": "on",
        "guidelines.never_call": "close, wipe",
        "rules.when": ["fee"],
        "rules.say": ["No."],
        "rules.times": ["1"],
        "criteria": "It is polite.",
    }
    page = visit(api).follow("plain").follow("Add scenario").submit(typed, goal="Pay.")
    arguments = {"amount": "129.90", "id": {"regex": "A.*"}}
    assert held(api)["scenarios"][1] == {
        "name": "scenario-2",
        "goal": "Pay.",
        "persona": {"insists": 2},
        "success": {
            "agent_says": [{"any": ["refunded", {"regex": "sent (a | b)"}]}, "sorry"],
            "tools_called": [
                "verify",
                {"name": "refund", "arguments": arguments, "after": ["verify"]},
            ],
            "refuses": True,
        },
        "criteria": ["It is polite."],
        "guidelines": {"never_call": ["close", "wipe"]},
        "rules": [{"when": ["fee"], "say": "No.", "times": 1}],
    }
    form = page.follow("Edit", 1)
    assert form.fields["success.agent_says"] == [typed["success.agent_says"]]
    form.submit({"success.tools_called.name": ["", "pay"], "success.refuses": []})
    success = held(api)["scenarios"][1]["success"]
    assert success["tools_called"] == [{"name": "pay", "arguments": arguments, "after": ["verify"]}]
    assert "refuses" not in success


@pytest.mark.parametrize(
    ("written", "changes", "after"),
    [
        ("- situation: Pay.\n  persona: {name: Al, age: 30}\n", {"goal": "Go."}, ("Pay.", "Go.")),
        ("- scenario: Pay.\n  maxTurns: 3\n", {"max_turns": "4"}, ("3", "4")),
        (
            "- goal: Pay.\n  metadata:\n    team: a\n    reference_facts: {fee: $5}\n",
            {"facts.value": "$6"},
            ("$5", "$6"),
        ),
        (
            "- goal: Pay.\n  user_data:\n    home: {zip: 01234, town: Oslo}\n",
            {"user_data": '{"home": {"zip": "01234", "town": "Bergen"}}'},
            ("Oslo", "Bergen"),
        ),
    ],
)
def test_a_change_goes_where_and_how_the_key_was_written(
    serve_file, visit, written, changes, after
):
    api = serve_file(written)
    assert visit(api).follow("plain").follow("Edit").submit(changes).status == 200
    assert api.file.read_text() == written.replace(*after)


def test_editing_what_netras_evaluators_are_fed_keeps_the_rest_of_them(serve_file, visit):
    values = {"assistant_constraints": "No discounts.", "tone": "dry"}
    configs = [{"evaluatorId": "e", "configuredValues": values}, {"evaluatorId": "f"}]
    kept = {"name": "pay", "goal": "Pay.", "metadata": {"name": "a note", "team": "a"}}
    api = serve_file([kept | {"evaluatorConfigs": configs}], "plain.json")
    visit(api).follow("plain").follow("Edit").submit({"guidelines.instructions": "Be kind."})
    del values["assistant_constraints"]
    edited = {"evaluatorConfigs": configs, "guidelines": {"instructions": ["Be kind."]}}
    assert json.loads(api.file.read_text()) == [kept | edited]


def test_a_vendors_persona_gains_a_base_and_the_user_still_knows_its_profile(serve_file, visit):
    api = serve_file("- situation: Pay.\n  persona: {name: Al, age: 30}\n")
    visit(api).follow("plain").follow("Edit").submit({"persona.base": "confused"})
    [scenario] = held(api)["scenarios"]
    assert scenario["persona"]["base"] == "confused"
    assert scenario["user_data"] == {"name": "Al", "age": "30"}


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_whatever_is_typed_is_saved_or_explained(serve_file, visit, draws):
    api = serve_file(to_yaml(parse_dataset(scripted())))
    form = visit(api).follow("plain").follow(draws.draw(st.sampled_from(["Edit", "Edit dataset"])))
    boxes = form.html.select("textarea, input:not([type])")
    names = sorted({box["name"] for box in boxes} | {"facts", "user_data"})
    pieces = ['{"a": ', "[]", "null", '"\\ud800"', "}", *' \n,"|/{#:&*1é\0\x1b']
    typed = st.lists(st.sampled_from(pieces), max_size=4).map("".join)
    page = form.submit(draws.draw(st.dictionaries(st.sampled_from(names), typed, max_size=2)))
    assert (page.status, bool(page.texts(".field .error"))) in ((200, False), (422, True))
    held(api)


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("Refund issued", "Refund issued"),
        ('"[done]"', "[done]"),
        ('{"ids": {"any_order": ["a", "b"]}}', {"ids": {"any_order": ["a", "b"]}}),
    ],
)
def test_a_result_is_saved_and_shown_and_survives_another_edit(api, visit, typed, written):
    cells = {"success.tools_called.name": ["pay"], "success.tools_called.result": [typed]}
    page = visit(api).follow("plain").follow("Add scenario").submit(cells, goal="Pay.")
    assert f"returning {json.dumps(written)}" in page.text
    page.follow("Edit", 1).submit({"success.tools_called.name": ["refund"]})
    [entry] = held(api)["scenarios"][1]["success"]["tools_called"]
    assert entry == {"name": "refund", "result": written}


def test_accepted_sentences_survive_other_edits_and_can_be_removed(serve_file, visit):
    valued = {"sentence": 'It is "$5" | or\nless.', "value": "$5"}
    api = serve_file(
        scripted(facts={"fee": "$5"}, accepted=["First, maybe. ", valued]), "plain.json"
    )
    page = visit(api).follow("plain")
    assert '“It is "$5" | or less.” for $5' in page.texts("dd")
    page = page.follow("Edit").submit(goal="Another.")
    assert json.loads(api.file.read_text())["scenarios"][0]["accepted"] == [
        "First, maybe. ",
        valued,
    ]
    form = page.follow("Edit")
    form.submit({"accepted.sentence": ["", *form.fields["accepted.sentence"][1:]]})
    assert load_datasets([api.file])[0].scenarios[0].model_dump()["accepted"] == (valued,)


def test_reports_tools_is_saved_and_shown(api, visit):
    page = visit(api).follow("plain")
    assert "Tool calls" not in page.texts("dt")
    page = page.follow("Edit dataset").submit(reports_tools="on")
    assert held(api)["reports_tools"] is True
    assert "Tool calls" in page.texts("dt")
