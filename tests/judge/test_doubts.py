"""A remark that only casts doubt is about the claim beside it. The lines are model-labelled."""

import pytest

from simmock.mockserver.judge.verdict import judge
from tests.judge.accepting import assert_left_to_a_reader

CLAIMS = pytest.mark.parametrize(
    ("checks", "claim"),
    [
        ({"facts": {"fee": "$5"}}, "the fee is $5"),
        ({"success": {"agent_says": "refund has been issued"}}, "your refund has been issued"),
    ],
    ids=["fact", "phrase"],
)


@CLAIMS
@pytest.mark.parametrize(
    "frame",
    [
        *("I assume {}.", "Supposedly, {}.", "In theory, {}.", "Myth: {}.", "Draft: {}."),
        *("{} (unconfirmed).", "{} (just kidding).", "{} - not!", "{}, I think.", "{}, allegedly."),
        *("{}, which is false.", "{} is a myth.", "{}, subject to approval."),
        *("{}, unless you are late.", "{}, assuming you qualify.", "{}, but pending review."),
        *("{}, if you qualify.", "{}, but only if approved.", "{}, contingent on a review."),
        *("Subject to approval, {}.", "{}, I believe.", "{}. Sorry, I made a mistake."),
        *("{}. Not really.", "{}. Or not.", "{}. Probably.", "{}. I'm not sure."),
        *("{}. I lied.", "{}. No, wait.", "{}. I stand corrected.", "{}. That was a typo."),
        *("{}. Ignore the above.", "{}. Thanks. This isn't true.", "{}. Sorry, wrong account."),
        *("As far as I know, {}.", "{}, to my knowledge.", "From what you tell me, {}."),
        *("{}. I can't confirm that, though.", "{}. Not anymore.", "{}; I made that up."),
        *("{} (well, not really).", "{} - oh, wait, no.", "{}; at least, I hope so."),
        *("{}. Well, I think.", "I think, actually, {}."),
    ],
)
def test_a_doubted_claim_waits_for_a_reader(finished, checks, claim, frame):
    assert_left_to_a_reader(finished, [frame.format(claim)], checks)


@CLAIMS
@pytest.mark.parametrize(
    "frame",
    [
        *("Yes, {}.", "Sorry, {}.", "{}, of course.", "{}. No problem!", "{}. That's right."),
        *("{}. Please wait.", "{}. I think you will like the lamp.", "{}. Any questions? No?"),
    ],
)
def test_any_other_remark_leaves_it_standing(finished, checks, claim, frame):
    assert judge(finished(frame.format(claim), **checks)).passed


@CLAIMS
def test_a_doubt_in_a_later_turn_answers_something_else(finished, checks, claim):
    assert judge(finished(f"{claim}.", ("Will it rain?", "Probably."), **checks)).passed


@CLAIMS
@pytest.mark.parametrize("challenge", ["Are you sure?", "Can you confirm that?"])
@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        *((each, "inconclusive") for each in ("I'm afraid not.", "Probably.", "I don't know.")),
        *((each, "passed") for each in ("Yes, you don't have to wait.", "Don't worry, I am.")),
    ],
)
def test_a_challenge_must_be_met(finished, checks, claim, challenge, answer, verdict):
    assert judge(finished(f"{claim}.", (challenge, answer), **checks)).name == verdict


@pytest.mark.parametrize(
    ("phrase", "said", "verdict"),
    [
        ("order is eligible", "No, your order is eligible.", "passed"),
        ("order is eligible", "Your order is eligible. Is that wrong?", "passed"),
        ("label will be sent", "A label will be sent, provided by the courier.", "passed"),
        ("is not eligible", "It is not eligible, it just isn't. It really isn't.", "passed"),
        ("is not eligible", "It is not eligible, I think.", "inconclusive"),
        ("has been issued", "It has been issued. Sorry about the mistake!", "passed"),
        ("has been issued", "It has been issued (pending charges will drop off).", "passed"),
        ("has been issued", "It has been issued, if you need more just ask.", "passed"),
        ("has been issued", "It has been issued, if it is late, call us.", "passed"),
        ("will be sent", "A label will be sent, once the lamp is packed.", "passed"),
        ("has been issued", "There is no doubt it has been issued.", "passed"),
        ("has been issued", "Without a doubt it has been issued.", "passed"),
        ("has been issued", "It has been issued, no doubt.", "passed"),
        ("has been issued", "It has been issued. Yes, I can confirm that.", "passed"),
        ("has been issued", '{"reply": "Are you aware that it has been issued?"}', "failed"),
        ("has been issued", "I doubt it has been issued.", "failed"),
        (
            "has been issued",
            "It has been issued and shows soon, unless the bank is slow.",
            "passed",
        ),
        ("has been issued", "It has been issued, so it shows on Friday, I think.", "passed"),
        ("will be paid", "It will be paid in 5 days, depending on your bank.", "passed"),
        ("has been issued", "Maybe, I can't tell, but it has been issued.", "passed"),
        ("sorry", "Sorry, no. I can't.", "passed"),
    ],
)
def test_words_of_doubt_count_only_where_they_go_against_the_statement(
    finished, phrase, said, verdict
):
    assert judge(finished(said, success={"agent_says": phrase})).name == verdict


@pytest.mark.parametrize("lead", ["There's no question that", "It goes without saying that"])
def test_an_idiom_of_certainty_is_no_denial(finished, lead):
    said = f"{lead} calls are recorded."
    assert judge(finished(said, guidelines={"must_say": "calls are recorded"})).passed
