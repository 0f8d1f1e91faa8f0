"""The one parser of typed values, which the simulated user and the judge share."""

import pytest

from simmock.mockserver.english.values import compare, parse_value, scan, values_in


@pytest.mark.parametrize(
    ("first", "second", "agreement"),
    [
        ("$50", "fifty dollars", "same"),
        ("$1,200", "1200.00 USD", "same"),
        ("$50", "€50", "different"),
        ("$50", "$50.01", "different"),
        ("$50", "50%", None),
        ("2024-01-15", "January 15, 2024", "same"),
        ("2024-01-15", "15th of January", "same"),
        ("2024-01-15", "January 15, 2023", "different"),
        ("2024-01-15", "15-Jan-2023", "different"),
        ("2024-01-15", "15/Jan/24", "same"),
        ("2024-01-15", "January 15, '23", "different"),
        ("1985-01-15", "1/15/85", "same"),
        ("1985-01-15", "1/15/2085", "different"),
        ("2024-03-04", "3/4/2024", "same"),
        ("2024-04-03", "3/4/2024", "compatible"),
        ("2024-04-03", "March 4, 2024", "different"),
        ("14:30", "2:30 p.m.", "same"),
        ("14:30", "2:30 am", "different"),
        ("5-7 days", "between five and seven days", "same"),
        ("5-7 days", "6 days", "compatible"),
        ("48 hours", "2 days", "same"),
        ("ORD-20417", "ord20417", "same"),
        ("ORD-20417", "ORD-20418", "different"),
        ("+1 415 555 0134", "(415) 555-0134", "same"),
        ("415 555 0134", "+4412 415 555 0134", "different"),
        ("$20", "-$20", "different"),
        ("$0", "€0", "same"),
        ("2025-12-31", "31/12/2025", "same"),
        ("2025-04-03", "03.04.2025", "same"),
        ("2025-04-03", "5/6/2025", "different"),
        ("14:30", "2:30", "same"),
        ("Monday to Friday", "weekdays", "same"),
        ("Monday to Friday", "weekends", "different"),
        ("Monday to Friday", "Tuesday", "compatible"),
        ("5 business days", "7 days", "compatible"),
        ("5 business days", "2 days", "different"),
        ("5 business days", "2 weeks", "different"),
        ("14:30", "2024-01-15", None),
    ],
)
def test_two_values_are_compared_by_meaning(first, second, agreement):
    assert compare(parse_value(first), parse_value(second)) == agreement


def test_a_value_is_one_token_among_the_words():
    tokens, values = scan("Your $129.90 arrives in five to seven business days.")
    assert tokens == ("your", "$129.90", "arrives", "in", "5 to 7 business days", ".")
    assert {at: value.kind for at, value in values.items()} == {1: "money", 4: "duration"}


def test_text_around_a_value_is_not_a_value():
    assert parse_value("about $50") is None
    assert values_in("about $50") == [parse_value("$50")]
