"""Things that YAML or the platforms would drop without a word."""

from contextlib import suppress

import pytest

from simmock.mockserver.datasets import parse_dataset, parse_text, warnings
from simmock.mockserver.errors import InputError


def with_line(line):
    return f"name: é\nscenarios:\n  - goal: Pay.\n    user_data:\n      {line}\n"


@pytest.mark.parametrize("line", ["a: Order #123 is late", "flat: Fünf  #4", "ticket: #A-5521"])
def test_a_number_sign_that_would_cut_a_value_is_an_error(line):
    with pytest.raises(InputError, match=r"dataset:5.*starts a comment"):
        parse_text(with_line(line), "yaml")


@pytest.mark.parametrize(
    ("line", "value"),
    [("a: 'Flat #4'", "Flat #4"), ("a: x # 4", "x"), ("a: x #note", "x"), ("a: x#4", "x#4")],
)
def test_quoted_text_and_real_comments_are_fine(line, value):
    assert parse_text(with_line(line), "yaml").scenarios[0].user_data == {"a": value}


def test_lint_warns_of_an_id_and_a_placeholder_that_will_not_work():
    scenario = {"goal": "Pay.", "success": {"agent_says": "Order {order} is done"}}
    of_id, of_phrase = warnings(parse_dataset({"name": "x", "id": "abc", "scenarios": [scenario]}))
    assert "not a UUID" in of_id
    assert "{placeholder}" in of_phrase


EVERY_PART = {
    "name": "d",
    "evaluators": [{"use": "goal_fulfillment", "threshold": 1}],
    "scenarios": [
        {"name": "first", "goal": "Pay."},
        {
            "goal": "Pay.",
            "success": {
                "agent_says": [{"any": ["paid", {"regex": "done"}]}],
                "tools_called": [{"name": "pay", "after": ["verify"]}],
            },
            "accepted": [{"sentence": "It is $5.", "value": "$5"}],
            "rules": [{"when": ["code"], "say": "A-1"}],
            "script": [{"say": "Hi"}],
        },
    ],
}


def spoilt(data, by):
    """Each copy of the data that has one of its values replaced."""
    if isinstance(data, dict):
        for key, value in data.items():
            yield from (data | {key: new} for new in (by, *spoilt(value, by)))
    elif isinstance(data, list):
        for at, value in enumerate(data):
            yield from ([*data[:at], new, *data[at + 1 :]] for new in (by, *spoilt(value, by)))


@pytest.mark.parametrize("nothing", [None, "", " ", [None], {}, {"x": None}], ids=repr)
def test_no_empty_value_costs_a_scenario(nothing):
    for data in spoilt(EVERY_PART, nothing):
        with suppress(InputError):
            assert len(parse_dataset(data).scenarios) == 2, data


def test_a_needed_key_with_no_value_is_named():
    text = "name: d\nscenarios:\n  - goal: Pay.\n    rules:\n      - when:\n        say: Hi\n"
    with pytest.raises(InputError, match=r"^dataset:5: scenarios.1.rules.1.when: has no value$"):
        parse_text(text, "yaml")


def test_a_mistake_that_has_no_words_of_ours_is_still_an_error(monkeypatch):
    monkeypatch.setattr("simmock.mockserver.datasets.checking._message", lambda *_: "")
    with pytest.raises(InputError, match=r"scenarios\.1: Field required"):
        parse_dataset({"name": "d", "scenarios": [{"name": "a"}]})
