"""Files as the vendors write them."""

import json

import pytest

from tests.datasets.test_commands import SCHEMA
from tests.support.cli import simmock

FACTS = {"replacement_fee": "$5"}
ITEM = {"scenario": "Replace the lost pass.", "behaviour_instructions": "Be curt.", "max_turns": 4}


def test_future_agis_generated_rows(load):
    row = {"situation": "s", "outcome": "o", "conversation_branch": "a → b", "branch_category": "c"}
    as_csv = ",".join(row) + "\n" + ",".join(row.values())
    [scenario] = load(json.dumps([row]), "d.json").scenarios
    assert (scenario.conversation_branch, scenario.branch_category) == ("a → b", "c")
    assert load(as_csv, "d.csv").scenarios == (scenario,)


@pytest.mark.parametrize("facts", [FACTS, json.dumps(FACTS)])
@pytest.mark.parametrize(
    "placed",
    [
        lambda values: values,
        lambda values: {"metadata": values | {"owner": {"team": 1}}},
        lambda values: {"evaluatorConfigs": [{"evaluatorId": "e", "configuredValues": values}] * 2},
    ],
)
def test_netras_facts_and_guidelines_are_read_wherever_they_stand(load, facts, placed):
    item = ITEM | placed({"reference_facts": facts, "assistant_constraints": "No discounts."})
    [scenario] = load(json.dumps([item]), "d.json").scenarios
    assert (scenario.facts, scenario.behavior) == (FACTS, "Be curt.")
    assert scenario.guidelines.instructions == ("No discounts.",)
    assert SCHEMA.is_valid([item])


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"reference_facts": '{"fee": $5}'}, "1.reference_facts: not valid JSON"),
        ({"reference_facts": [{"a": "b"}]}, "must be a mapping"),
        ({"reference_facts": {"fee": "$5"}, "facts": {"fee": "$6"}}, "a second value"),
        ({"metadata": "fee: $5"}, "1.metadata: must be a mapping"),
        ({"metadata": {"reference_fact": {"fee": "$5"}}}, "Did you mean 'reference_facts'?"),
    ],
)
def test_facts_that_cannot_be_read_are_never_dropped(problems, fields, message):
    assert message in problems(json.dumps([ITEM | fields]), "d.json")[0]


def test_json_lines(load, problems):
    text = '\ufeff{"goal": "a\u2028b", "user_data": {"price": 1.10}}\r\n\n{"goal": "c"}\n'
    dataset = load(text, "Rows.jsonl")
    assert (dataset.name, [each.goal for each in dataset.scenarios]) == ("Rows", ["a\u2028b", "c"])
    assert dataset.scenarios[0].user_data == {"price": "1.10"}
    assert problems(text + '{"gaol": "d"}', "d.jsonl")[0].startswith("d.jsonl:4: 3.gaol: unknown")
    assert problems(text + "{", "d.jsonl")[0].startswith("d.jsonl:4: not valid JSON")


def test_a_spreadsheet_in_a_folder_is_named_and_a_transcript_is_no_dataset(write, cli):
    write("suite/a.csv", "goal\ng")
    write("suite/More.XLSX", b"PK")
    write("suite/chats.jsonl", '{"messages": []}')
    result = simmock("lint", "suite")
    assert result.returncode == 0
    assert result.stderr.startswith("suite/More.XLSX: skipped.")
    assert "CSV UTF-8" in cli("lint", "suite/More.XLSX").stderr
