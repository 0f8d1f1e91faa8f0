"""Things that YAML or the platforms would drop without a word."""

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
