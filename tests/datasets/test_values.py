"""What a dataset says is what was written, in any format and under any accepted name."""

import copy
import datetime
import decimal
import json

import pytest

from simmock.mockserver.datasets import (
    SCENARIO_KEYS,
    Scenario,
    escape,
    parse_dataset,
    parse_scenario,
    to_data,
)
from simmock.mockserver.errors import InputError


def one(fields):
    return f"name: d\nscenarios:\n  - goal: g\n    {fields}\n"


@pytest.mark.parametrize(
    "value",
    ["NO", "01234", "1.10", "12:30", "2024-01-15", "true", "0x1F", "1e3", "1_000", ".inf", "Null"],
)
def test_yaml_values_stay_as_written(load, value):
    [scenario] = load(one(f"user_data:\n      v: {value}\n    script:\n      - {value}")).scenarios
    assert scenario.user_data == {"v": value}
    assert scenario.script[0].say == value


@pytest.mark.parametrize("value", ["1.10", "1e3", "-0", "true", "9" * 5000], ids=lambda v: v[:8])
def test_json_values_stay_as_written(load, value):
    text = '{"name": "d",\t"scenarios": [{"goal": "g", "facts": {"v": ' + value + "}}]}"
    assert load(text, "d.json").scenarios[0].facts == {"v": value}


def test_json_joins_surrogate_pairs(load):
    assert load(json.dumps({"name": "é 🚀", "scenarios": []}), "d.json").name == "é 🚀"


def test_python_values_become_text_and_are_left_alone():
    user_data = {
        "n": 5,
        "day": datetime.date(2024, 1, 15),
        "member": True,
        "price": decimal.Decimal("1.10"),
        7: ("a", "b"),
        "nickname": None,
    }
    data = {"name": "d", "scenarios": [{"scenario": "g", "maxTurns": 3, "user_data": user_data}]}
    before = copy.deepcopy(data)
    [scenario] = parse_dataset(data).scenarios
    assert scenario.user_data == {
        "n": "5",
        "day": "2024-01-15",
        "member": "true",
        "price": "1.10",
        "7": "a, b",
    }
    assert data == before


def test_a_dict_may_hold_finished_scenarios():
    scenario = Scenario(name="a", goal="g", script=["Hi"], persona="friendly")
    assert parse_dataset({"name": "d", "scenarios": [scenario]}).scenarios == (scenario,)


def test_nested_data_is_flattened(load):
    text = one("user_data: {address: {city: Oslo}, colours: [red, blue], items: [{sku: A1}]}")
    assert load(text).scenarios[0].user_data == {
        "address.city": "Oslo",
        "colours": "red, blue",
        "items.1.sku": "A1",
    }


def test_a_key_with_no_value_is_left_out(load):
    dataset = load(one("facts:\n    behavior: null\n    persona: ~\n    outcome: 'null'"))
    assert to_data(dataset)["scenarios"] == [{"name": "scenario-1", "goal": "g", "outcome": "null"}]


def test_anchors_and_merges(load):
    dataset = load("""
        name: d
        x-first: &first {max_turns: 3, tags: &tags [a]}
        x-second: &second {max_turns: 4, persona: friendly}
        scenarios:
          - {<<: [*first, *second], goal: g}
          - {max_turns: 5, <<: *second, goal: g, tags: *tags}
    """)
    assert [(s.max_turns, s.tags, s.persona.base) for s in dataset.scenarios] == [
        (3, ("a",), "friendly"),
        (5, ("a",), "friendly"),
    ]


def test_default_names_avoid_the_given_ones(load):
    dataset = load("name: d\nscenarios: [{goal: g}, {goal: g, name: scenario-1}, {goal: g}]")
    assert [s.name for s in dataset.scenarios] == ["scenario-1-unnamed", "scenario-1", "scenario-3"]


def test_netras_names():
    item = {
        "scenarioName": "refund",
        "scenario": "Get a refund.",
        "behaviourInstructions": "Be curt.",
        "maxTurns": 4,
        "providerConfig": {"provider_id": "p", "model": "m"},
    }
    assert item.keys() <= SCENARIO_KEYS
    assert parse_scenario(item, "item", "unused") == Scenario(
        name="refund",
        goal="Get a refund.",
        behavior="Be curt.",
        max_turns=4,
        provider="p",
        model="m",
    )


def test_future_agis_names(load):
    row = {"persona": {"name": "Ada", "age": 36}, "situation": "It is late.", "outcome": "Found."}
    bare = load(json.dumps([row]), "parcels.json")
    [scenario] = bare.scenarios
    assert (bare.name, scenario.goal, scenario.outcome) == ("parcels", "It is late.", "Found.")
    assert scenario.user_data == {"name": "Ada", "age": "36"}
    assert not bare.has_checks(scenario)
    assert parse_dataset({"name": "n", "dataset": [row]}).scenarios == bare.scenarios


def test_one_scenario_is_checked_like_any_other():
    assert parse_scenario({"goal": "g"}, "item", "item-3").name == "item-3"
    assert parse_scenario({"goal": "g", "maxTurns": 20}, long_conversations=True).max_turns == 20
    with pytest.raises(InputError, match=r"^item: maxTurns: must be from 1 to 10, not 20"):
        parse_scenario({"goal": "g", "maxTurns": 20}, "item", "item-3")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("  as it is \n", "  as it is \n"),
        ("{id} and {address.city}", "A1 and Oslo"),
        ("{first name}", "Ada"),
        ("{{id}} {{unknown}} {{first name}}", "{id} {unknown} {first name}"),
        ('{"id": {id}} {} {0} {a b} {{a b}} }{', '{"id": A1} {} {0} {a b} {{a b}} }{'),
        ("{tricky}", "{id} \\1"),
    ],
)
def test_placeholders(line, said):
    user_data = {"id": "A1", "address": {"city": "Oslo"}, "first name": "Ada", "tricky": "{id} \\1"}
    scenario = parse_scenario({"goal": "g", "user_data": user_data, "script": [line]})
    assert scenario.fill(scenario.script[0].say) == said
    assert scenario.fill(escape(line, scenario.user_data)) == line


def test_only_an_ending_may_be_silent(load):
    script = load(one("script: [Hi, {end: abandoned}]")).scenarios[0].script
    assert (script[1].say, script[1].end) == ("", "abandoned")


def test_a_missing_detail_of_a_persona_is_not_described():
    persona = parse_scenario({"goal": "g", "persona": {"age": None, "job": "cook"}}).persona
    assert persona.description == "job: cook"
