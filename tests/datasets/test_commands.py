"""`init`, `lint` and `schema`, and the examples in the manual."""

import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema_rs
import pytest
import yaml

from simmock.mockserver.datasets import load_datasets, parse_dataset, warnings
from simmock.mockserver.datasets.schema import json_schema
from simmock.mockserver.errors import InputError

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/datasets.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"```(\w+)\n(.*?)```", MANUAL, re.DOTALL)
SCHEMA = jsonschema_rs.validator_for(json_schema())


@pytest.mark.parametrize(
    ("arguments", "file"),
    [((), "scenarios.yaml"), (("new/a.yml",), "new/a.yml"), (("new",), "new/scenarios.yaml")],
)
def test_init_writes_a_dataset_with_nothing_to_warn_of(cli, arguments, file):
    result = cli("init", *arguments)
    assert f"simmock run {file} -- python your_agent.py" in result.output
    result = cli("lint", file)
    assert result.exit_code == 0
    assert result.output == f"{file}: 'Customer Support', 2 scenarios, 2 with criteria\n"


@pytest.mark.parametrize("path", ["mine.yaml", "mine.yaml/inside.yaml", "other.csv"])
def test_init_never_overwrites(cli, write, path):
    write("mine.yaml", "precious")
    assert cli("init", path).exit_code == 2
    assert [file.read_text() for file in Path().iterdir()] == ["precious"]


def test_lint_groups_warnings_and_keeps_text_off_the_terminal(cli, write):
    data = {"name": "\x1b[2J", "scenarios": [{"goal": "g"}] * 500}
    result = cli("lint", write("d.json", json.dumps(data)))
    summary, warning = result.output.splitlines()
    assert result.exit_code == 0
    assert summary == r"d.json: '\x1b[2J', 500 scenarios, 0 with criteria"
    assert "'scenario-3' and 497 more: No criteria" in warning


def test_lint_imports_no_server(write):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "simmock",
        "lint",
        write("d.csv", "goal\ng"),
    ]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "simmock.mockserver.datasets" in imported
    assert not re.search(r"flask|httptools|hypothesis", imported)


WINS = {"say": "Bye", "end": "goal_achieved"}
QUITS = {"say": "Bye", "end": "abandoned"}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, []),
        ({"behavior": "Be curt."}, ["patience"]),
        ({"persona": "A retired teacher"}, ["described in free text"]),
        ({"model": "m"}, ["--user-model dataset"]),
        ({"outcome": "Refunded."}, ["only --judge-model"]),
        ({"facts": {}}, ["No criteria"]),
        ({"guidelines": {"never_say": "{pin}"}}, ["placeholder"]),
        ({"user_data": {"guidelines": {"never_say": "bus"}}}, ["no place for a check"]),
        ({"max_turns": 1, "script": ["a", WINS]}, []),
        ({"max_turns": 1, "script": ["a", "b", WINS]}, ["longer than max_turns"]),
        ({"max_turns": 1, "script": ["a", "b", WINS], "facts": {}}, ["longer", "No criteria"]),
        ({"script": ["a", WINS, "b"]}, ["goes on after"]),
        ({"script": ["a", QUITS]}, []),
        ({"script": ["a", WINS], "facts": {}}, ["'end' checks nothing"]),
        ({"facts": {}, "guidelines": {"never_say": "bus"}}, []),
        ({"facts": {}, "rules": [{"when": "done", **WINS}]}, []),
        ({"guidelines": {"never_say": "Business  Days"}}, ["never_say"]),
        *(
            ({"guidelines": {"never_say": typed}}, ["only as a whole"])
            for typed in ("bus, car", "bus | car", "bus\ncar", "-bus -car", "“bus”", r"/bus\w+/")
        ),
        ({"guidelines": {"never_say": ["$12,480", "-5", "and/or", "bus\n"]}}, []),
    ],
)
def test_warnings(fields, expected):
    scenario = {"goal": "g", "facts": {"time": "5 business days"}, **fields}
    found = warnings(parse_dataset({"name": "d", "scenarios": [scenario]}))
    for warning, words in zip(found, expected, strict=True):
        assert words in warning


@pytest.mark.parametrize(
    ("evaluator", "is_judged"),
    [
        ({"use": "guideline_adherence", "variables": {"never_say": "user_data.pin"}}, True),
        ({"use": "conversational_flow", "counts": True}, True),
        ({"use": "conversational_flow"}, False),
        ({"use": "guideline_adherence", "counts": True}, False),
        ({"use": "factual_accuracy", "counts": False, "variables": {"facts": "user_data"}}, False),
    ],
)
def test_an_evaluator_may_give_a_scenario_its_only_checks(evaluator, is_judged):
    scenarios = [{"goal": "g", "user_data": {"pin": "4821"}}]
    dataset = parse_dataset({"name": "d", "scenarios": scenarios, "evaluators": [evaluator]})
    assert any("No criteria" in each for each in warnings(dataset)) != is_judged


def test_warnings_about_the_dataset():
    evaluator = {"use": "factual_accuracy", "model": "m"}
    dataset = parse_dataset({"name": "a/b", "scenarios": [], "evaluators": [evaluator]})
    name, empty, model = warnings(dataset)
    assert "cannot look up the name 'a/b'" in name
    assert "no scenarios" in empty
    assert "--judge-model dataset" in model


def test_an_attachment_that_is_never_sent(load):
    dataset = load("name: d\nscenarios: [{goal: g, attachments: {file: d.yaml, turn: 11}}]")
    assert "never sent" in warnings(dataset)[0]


def test_the_schema_accepts_the_examples(cli):
    assert json.loads(cli("schema").output) == json_schema()
    cli("init")
    for file in [Path("scenarios.yaml"), ROOT / "examples/refunds.yaml"]:
        as_an_editor_reads_it = json.dumps(yaml.safe_load(file.read_bytes()), default=str)
        SCHEMA.validate(json.loads(as_an_editor_reads_it))


@pytest.mark.parametrize(
    ("scenario", "valid"),
    [
        ({"goal": 5, "tags": 2024, "script": [True, WINS], "facts": {"a": [1.5]}}, True),
        ({"goal": "g", "success": {"agent_says": {"regex": "a"}}, "facts": None}, True),
        ({"goal": "g", "rules": [{"when": "a", "say": 1}], "user_data": "text"}, True),
        ({"goal": "g", "persona": {"base": "friendly", "patience": 2}}, True),
        ({"goal": "g", "persona": "A retired teacher"}, True),
        ({"scenario": "g", "maxTurns": 3, "persona": "Custom", "providerConfig": {}}, True),
        ({"situation": "g", "outcome": "o", "persona": {"name": "Ada", "age": 36}}, True),
        ({"name": "no goal"}, False),
        ({"goal": "g", "scenario": "g"}, False),
        ({"goal": "g", "max_turn": 3}, False),
        ({"goal": "g", "max_turns": 11}, False),
        ({"goal": "g", "persona": "frendly"}, False),
        ({"goal": "g", "success": {"agent_say": "a"}}, False),
    ],
)
def test_the_schema_agrees_with_the_loader(scenario, valid):
    data = {
        "$schema": "s",
        "name": "d",
        "evaluators": ["factual_accuracy", {"use": "Goal Fulfillment", "threshold": 1}],
        "scenarios": [scenario],
    }
    assert SCHEMA.is_valid(data) == SCHEMA.is_valid([scenario]) == valid
    if valid:
        parse_dataset(data)
    else:
        with pytest.raises(InputError):
            parse_dataset(data)


def test_the_examples_in_the_manual(cli, write):
    *valid, (_, chat), (_, importing) = BLOCKS
    datasets = load_datasets([write(f"{kind}.{kind}", text) for kind, text in valid])
    assert [len(dataset.scenarios) for dataset in datasets] == [2, 2]
    result = cli("import", write("chat.json", chat), "--output", "refunds.yaml")
    assert importing.endswith(f"refunds.yaml\n{result.output}")


def test_lint_prints_each_mistake_on_a_line(cli, write):
    text = "name: d\nscenarios:\n- goal: g\n  max_turn: 6\n  user_data: {id: 1}\n  script: ['{i}']"
    result = cli("lint", write("broken.yaml", text))
    assert result.exit_code == 2
    assert result.stderr.splitlines() == [
        "broken.yaml:4: scenarios.1.max_turn: unknown key 'max_turn'. Did you mean 'max_turns'?",
        "broken.yaml:6: scenarios.1.script.1: {i} is not in user_data. Did you mean 'id'? "
        "To say the braces, write {{i}}.",
    ]


def test_goals_that_differ_only_in_numbers_are_all_counted(cli, write):
    goals = [f"Cancel plan {number} and close the account." for number in range(50)]
    output = cli("lint", write("d.csv", "\n".join(["goal", "Cancel plan 7.", *goals]))).output
    assert "'scenario-4' and 47 more: The goal has several wishes" in output


def test_lint_warns_of_a_goal_that_is_not_in_english(cli, write):
    goals = "Der Kunde möchte eine Rückerstattung für seine Bestellung.\nGet a refund for a lamp."
    output = cli("lint", write("d.csv", f"goal\n{goals}")).output
    assert "'scenario-1': The goal does not seem to be in English" in output


def test_lint_explains_how_a_goal_was_read(cli, write):
    goal = "You want to cancel A-1. If there is a fee, you would rather keep it. You are terse."
    output = cli("lint", "--explain", write("d.jsonl", json.dumps({"goal": goal}))).output
    assert re.search(r"wish +I want to cancel", output)
    assert re.search(r"fallback +.*fee", output)
    assert re.search(r"stage direction +.*terse", output)


def test_lint_says_which_goals_are_more_than_the_built_in_user_can_follow(cli, write):
    goals = ["Get a refund.", "Cancel the plan and close the account.", "Book the cheapest room."]
    result = cli("lint", write("d.csv", "\n".join(["goal", *goals])))
    assert result.exit_code == 0
    assert "'scenario-1': The goal" not in result.output
    assert "'scenario-2': The goal has several wishes" in result.output
    assert "'scenario-3': The goal has a preference" in result.output


@pytest.mark.parametrize(
    ("key", "own", "hidden"), [("facts", "{a: b}", "{c: d}"), ("criteria", "[]", "[Is kind.]")]
)
def test_checks_under_metadata_that_are_not_read(load, key, own, hidden):
    scenario = f"{{goal: g, {key}: {own}, metadata: {{{key}: {hidden}}}}}"
    [first, *_] = warnings(load(f"name: d\nscenarios: [{scenario}]"))
    assert f"'metadata.{key}' is no place for a check" in first
