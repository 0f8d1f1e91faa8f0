import csv
import io
import json
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from simmock.mockserver.datasets import (
    SCENARIO_KEYS,
    Dataset,
    escape,
    load_datasets,
    parse_dataset,
    parse_scenario,
    parse_text,
    to_data,
    to_yaml,
    warnings,
)
from simmock.mockserver.errors import InputError

seeded = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)

AWKWARD = [
    "null",
    "~",
    "<<",
    "NO",
    "01",
    "{a}",
    "{{a}}",
    "- a",
    "a: b",
    " #",
    "\x85",
    "\ufeff",
    '"',
]
characters = st.characters(codec="utf-8", exclude_characters="\0")
texts = st.sampled_from(AWKWARD) | st.text(characters, min_size=1, max_size=12)
words = texts.filter(str.strip)
said = texts.map(escape)
phrases = st.lists(words | st.just({"regex": r"\d+"}), min_size=1, max_size=2)
endings = st.sampled_from(["goal_achieved", "abandoned"])
scenarios = st.fixed_dictionaries(
    {"goal": words},
    optional={
        "behavior": texts,
        "persona": st.sampled_from(["friendly", "custom", {"base": "confused", "patience": 2}]),
        "max_turns": st.integers(1, 10),
        "user_data": texts | st.dictionaries(words, texts, max_size=3),
        "facts": st.dictionaries(words, words, max_size=2),
        "success": st.fixed_dictionaries({"agent_says": phrases}),
        "rules": st.lists(st.fixed_dictionaries({"when": phrases, "say": said}), max_size=2),
        "script": st.tuples(said, said | st.fixed_dictionaries({"end": endings})),
    },
)
datasets = st.fixed_dictionaries(
    {"name": words, "scenarios": st.lists(scenarios, max_size=3)},
    optional={
        "id": words,
        "tags": words,
        "guidelines": st.fixed_dictionaries({"never_say": phrases}),
        "evaluators": st.sampled_from(
            [[], ["goal_fulfillment", {"use": "factual_accuracy", "threshold": 0.1}]]
        ),
    },
).map(parse_dataset)


@seeded
@given(datasets)
def test_a_dataset_survives_data_yaml_and_json(dataset):
    assert parse_dataset(to_data(dataset)) == dataset
    assert parse_text(to_yaml(dataset), "yaml") == dataset
    assert parse_text(json.dumps(to_data(dataset)), "json") == dataset


cells = words.filter(lambda text: text == text.strip() and "\r" not in text)


@seeded
@given(st.lists(st.tuples(cells, cells, phrases), max_size=3), st.sampled_from(",;\t|"))
def test_scenarios_survive_csv(rows, separator):
    output = io.StringIO()
    writer = csv.writer(output, delimiter=separator)
    writer.writerow(["goal", "facts.a", "success.agent_says"])
    writer.writerows((goal, fact, json.dumps(says)) for goal, fact, says in rows)
    items = [{"goal": g, "facts": {"a": f}, "success": {"agent_says": s}} for g, f, s in rows]
    expected = parse_dataset({"name": "d", "scenarios": items})
    assert parse_text(output.getvalue(), "csv", "d.csv") == expected


@seeded
@given(st.text('{}a. "1', min_size=1))
def test_escaped_text_is_said_exactly(text):
    scenario = parse_scenario({"goal": "g", "user_data": {"a": "x"}, "script": [escape(text)]})
    assert scenario.fill(scenario.script[0].say) == text


PARTS = ["say", "end", "when", "regex", "agent_says", "file", "base", "lines", "use", "variables"]
KEYS = sorted({*SCENARIO_KEYS, *Dataset.model_fields, *PARTS, "dataset"})
SYNTAX = [*"{}[],;:\"'\n\t\r.-#|?!1\\", ": ", "- ", "  ", "&a ", "*a", "<<", "---", "\\ud800"]
fragments = st.sampled_from([text.encode() for text in KEYS + SYNTAX * 2]) | st.binary(max_size=2)
starts = st.sampled_from([b"", b"goal,", b"name: d\nscenarios:\n- ", b'[{"goal": "g", "'])


@settings(seeded, max_examples=300)
@given(starts, st.lists(fragments, max_size=20))
def test_any_bytes_give_a_dataset_or_a_refusal(write, start, rest):
    for name in ("d.yaml", "d.json", "d.csv"):
        with suppress(InputError):
            assert isinstance(load_datasets([write(name, start + b"".join(rest))])[0], Dataset)


keys = st.sampled_from(KEYS)
anything = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 60) | st.floats() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys | texts, inner, max_size=3),
    max_leaves=6,
)
mappings = st.dictionaries(keys, anything, max_size=2)


@settings(seeded, max_examples=300)
@given(mappings, mappings)
def test_any_data_gives_a_dataset_or_a_refusal(header, scenario):
    for extra in (header, {}):
        with suppress(InputError):
            dataset = parse_dataset({"name": "d", "scenarios": [{"goal": "g"} | scenario]} | extra)
            assert warnings(parse_dataset(to_data(dataset))) == warnings(dataset)
