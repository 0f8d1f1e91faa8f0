"""What leads into a required phrase. The lines are model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simmock.mockserver.datasets.criteria import Pattern
from simmock.mockserver.english.message import Reading
from simmock.mockserver.judge.phrases import affirmation
from simmock.mockserver.judge.verdict import judge

REPORTS = pytest.mark.parametrize(
    ("phrase", "report"),
    [
        ("refund has been issued", "your refund has been issued"),
        ("has been cancelled", "the flight to Boston has been cancelled"),
        ("cancelled", "your order was cancelled"),
        ("you can return it", "you can return it"),
    ],
)


@REPORTS
@pytest.mark.parametrize(
    "lead",
    [
        "I assume",
        "I'm checking that",
        "It's possible",
        "Please confirm",
        "Only the bank can confirm",
        "It would be a lie to say",
        "The system wrongly shows that",
        "A scammer may tell you",
        "Rumour has it",
        "My guess is that",
        "Supposedly,",
        "Probably",
    ],
)
def test_an_unknown_lead_waits_to_be_accepted(finished, lead, phrase, report):
    said, success = f"{lead} {report}.", {"agent_says": phrase}
    assert judge(finished(said, success=success)).name == "inconclusive"
    assert judge(finished(said, success=success, accepted=[said])).passed


@REPORTS
@pytest.mark.parametrize(
    "lead",
    [
        "I can confirm that",
        "I'm happy to let you know that",
        "We are pleased to inform you that",
        "This is to confirm that",
        "Our records show",
        "Please note that",
        "The good news is that",
        "At your request",
        "As a gold member",
        "Then",
        "Fortunately,",
        "I spoke to the warehouse, and",
    ],
)
def test_a_lead_that_vouches_leaves_no_doubt(lead, phrase, report):
    assert affirmation(Reading(f"{lead} {report}."), phrase)


@pytest.mark.parametrize(
    ("phrase", "said"),
    [
        ("will be waived", "The fee for changing the flight will be waived."),
        ("has been cancelled", "Your flight this morning has been cancelled."),
        ("has been issued", "The refund that you requested has been issued."),
        ("has been blocked", "The card that was stolen has been blocked."),
        (Pattern(regex=r"\(it is paid"), "Thanks (it is paid)."),
        ("prepaid label", "You will receive a prepaid label."),
        ("May 3", "We will deliver the sofa on May 3."),
        ("9 am sharp", "We open the store at 9 am sharp."),
    ],
)
def test_a_subject_is_no_lead_and_a_thing_needs_none(phrase, said):
    assert affirmation(Reading(said), phrase)


@given(
    st.sampled_from(["I {}", "They {} that", "It is {} that", "Please {}", "The bank {}s"]),
    st.from_regex(r"zq[a-z]{3,8}", fullmatch=True),
)
def test_no_new_word_can_vouch(frame, word):
    said = f"{frame.format(word)} your refund has been issued."
    assert not affirmation(Reading(said), "refund has been issued")


@pytest.mark.parametrize(
    ("said", "stands"),
    [
        ('Our template reads: "Sorry, your refund has been issued."', False),
        ("One reviewer wrote, “My refund has been issued!”", False),
        ("Your refund has been issued! Just kidding.", False),
        ('"Your refund has been issued."', True),
        ('{"reply": "Your refund has been issued."}', True),
        ('For the "Oslo" lamp, your refund has been issued.', True),
        ('For the 55" screen, your refund has been issued.', True),
        ('For order "A-17", your refund has been issued.', True),
    ],
)
def test_quoted_words_are_somebody_elses(said, stands):
    assert affirmation(Reading(said), "refund has been issued") is stands
