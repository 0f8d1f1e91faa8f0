"""`accepted` and `reports_tools`, in every format."""

import json

import jsonschema_rs
import pytest
import yaml

from simmock.mockserver.datasets import to_yaml
from simmock.mockserver.datasets.schema import json_schema

SCHEMA = jsonschema_rs.validator_for(json_schema())
YAML = """
name: d
reports_tools: true
scenarios:
  - goal: Pay.
    accepted:
      - Yes, sure, fine.
      - "Note: it is $3, or less."
  - goal: Pay.
    accepted: [{sentence: "[Fee] It is 3.10, at most.", value: 3.10}]
  - goal: Pay.
    accepted: No, sorry.
"""
CSV = """goal,reports_tools,accepted,accepted.1.sentence,accepted.1.value
Pay.,TRUE,"Yes, sure, fine.
Note: it is $3, or less.",,
Pay.,,,"[Fee] It is 3.10, at most.",3.10
Pay.,,"No, sorry.",,
"""
FILES = {"d.yaml": YAML, "d.json": json.dumps(yaml.load(YAML, yaml.BaseLoader)), "d.csv": CSV}


@pytest.mark.parametrize("name", FILES)
def test_they_load_and_are_written_back(load, name):
    dataset = load(FILES[name], name)
    entries = [[(e.sentence, e.value) for e in each.accepted] for each in dataset.scenarios]
    assert entries == [
        [("Yes, sure, fine.", None), ("Note: it is $3, or less.", None)],
        [("[Fee] It is 3.10, at most.", "3.10")],
        [("No, sorry.", None)],
    ]
    assert (dataset.reports_tools, dataset.doubts) == (True, ())
    assert load(to_yaml(dataset), "again.yaml").model_dump() == dataset.model_dump()


def test_the_schema_has_them():
    assert SCHEMA.is_valid(yaml.safe_load(YAML))


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("reports_tools: true", "reports_tools: maybe", "must be true or false"),
        ("accepted: No, sorry.", "reports_tools: true", "It belongs to the dataset"),
        ("reports_tools: true", "accepted: No.", "It belongs to a scenario"),
        ('"Note: it is $3, or less."', "Note: it is $3.", "quote the text"),
        ("value: 3.10", "valeu: 3.10", "Did you mean 'value'?"),
        ("accepted: No, sorry.", "accepted: {value: 3}", "'sentence' is missing"),
    ],
)
def test_a_mistake_gets_one_message_and_the_schema_refuses_it(problems, right, wrong, message):
    text = YAML.replace(right, wrong)
    [problem] = problems(text)
    assert message in problem
    assert not SCHEMA.is_valid(yaml.safe_load(text))
