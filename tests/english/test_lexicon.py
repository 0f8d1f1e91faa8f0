import pytest

from simmock.mockserver.english.lexicon import key, keywords
from simmock.mockserver.english.text import tokens, words


@pytest.mark.parametrize(
    ("first", "second"),
    [("refunds", "refunded"), ("luggage", "bags"), ("bought", "purchase"), ("card's", "card")],
)
def test_inflections_and_synonyms_share_a_key(first, second):
    assert key(first) == key(second) != ""


@pytest.mark.parametrize(
    ("first", "second"), [("fee", "price"), ("cancel", "close"), ("over", "under")]
)
def test_words_that_are_only_akin_do_not(first, second):
    assert key(first) != key(second)


def test_keywords_leave_out_grammar_and_filler():
    assert keywords("I'd like you to please cancel my reservation") == {"cancel", "book"}


def test_a_number_is_one_token_and_its_comma_parts_no_clause():
    assert tokens("No, it's $1,200.50.") == ["no", ",", "it's", "1,200.50", "."]
    assert words("order_number 退款") == ["order", "number", "退", "款"]
