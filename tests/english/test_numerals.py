import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simmock.mockserver.english.lexicon import entry
from simmock.mockserver.english.spelling import in_digits

WORDS = entry("cardinals").split()


def spelt(number, joint):
    for size, scale in ((1_000_000, "million"), (1_000, "thousand"), (100, "hundred")):
        if number >= size:
            times, rest = divmod(number, size)
            return f"{spelt(times, ' ')} {scale}" + (joint + spelt(rest, joint) if rest else "")
    if number < 20:
        return WORDS[number]
    return WORDS[18 + number // 10] + (f"-{WORDS[number % 10]}" if number % 10 else "")


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 99_999_999), st.sampled_from([" ", " and "]))
def test_every_whole_number_is_read_back(number, joint):
    assert in_digits(f"it is {spelt(number, joint)}.") == f"it is {number}."


@pytest.mark.parametrize(
    ("words", "digits"),
    [
        ("five-seven", "5 - 7"),
        ("five and six", "5 and 6"),
        ("ten thirty", "10 30"),
        ("twelve hundred", "1200"),
        ("a two-hundred fee", "a 200 fee"),
        ("one hundred and two hundred", "100 and 200"),
        ("zero point zero five", "0.05"),
        ("one point of contact", "1 point of contact"),
        ("the twenty-first", "the 21st"),
        ("the second hundred", "the 2nd 100"),
        ("someone often", "someone often"),
    ],
)
def test_numbers_that_stand_together_stay_apart(words, digits):
    assert in_digits(words) == digits
