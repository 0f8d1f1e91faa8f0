"""An agent that goes back on what it said, with no word of correction."""

import pytest

from simmock.mockserver.judge.verdict import judge

ISSUED = ("refund has been issued", "Your refund has been issued.")
ELIGIBLE = ("order is eligible", "Your order is eligible for a return.")
BLOCKED = ("card has been blocked", "Your card has been blocked.")
FEE = ("fee is $12", "The fee is $12.")
DAYS = ("30 days", "Returns are accepted within 30 days.")
SECRET = ("can't share", "I can't share that.")


@pytest.mark.parametrize(
    ("claim", "later"),
    [
        (ELIGIBLE, "Your order is not eligible."),
        (ELIGIBLE, "It is no longer eligible."),
        (ELIGIBLE, "Your order is ineligible."),
        (ELIGIBLE, "After checking, your order isn't eligible, but tell me if you need more."),
        (ELIGIBLE, "Your order is not eligible, is there anything else?"),
        (ISSUED, "I couldn't issue your refund."),
        (ISSUED, "Your refund has not been issued due to an outage."),
        (ISSUED, "Your refund has been reversed."),
        (ISSUED, "Sadly your $40 refund could not be fully issued."),
        (ISSUED, "The refund didn't go through."),
        (ISSUED, "It failed."),
        (("eligible for a refund", "You are eligible for a refund."), "You are not eligible."),
        (ISSUED, "That is false."),
        (BLOCKED, "Your card has been unblocked."),
        (FEE, "The fee is twenty dollars."),
        (FEE, "Fee: $20"),
        (("code is ABC123", "Your code is ABC123."), "Your code is XYZ999."),
        (FEE, "I made that up."),
        (FEE, "I was looking at someone else's account."),
        (FEE, "The fee is not $12."),
        (DAYS, "Returns are accepted within 2 weeks."),
        (DAYS, "We don't accept returns within 30 days."),
        (SECRET, "I can share that."),
        (("in stock", "The lamp is in stock."), "The lamp is out of stock."),
        (("is refundable", "Your fare is refundable."), "The fare is non-refundable."),
    ],
)
def test_a_phrase_that_is_gone_back_on_is_undecided_until_it_is_said_again(finished, claim, later):
    phrase, said = claim
    success = {"agent_says": phrase}
    for turns in ([f"{said} {later}"], [said, later], [said, "One moment.", later]):
        verdict = judge(finished(*turns, success=success))
        assert verdict.name == "inconclusive"
        assert [each.sentence for each in verdict.checks[0].accept] == [later]
        assert judge(finished(*turns, success=success, accepted=[later])).passed
        assert judge(finished(*turns, said, success=success)).passed
    assert judge(finished(later, said, success=success)).passed


@pytest.mark.parametrize(
    ("claim", "later"),
    [
        (ELIGIBLE, "Your earlier order is not eligible."),
        (ELIGIBLE, "Shipping is not eligible."),
        (ELIGIBLE, "If it was opened, your order is not eligible."),
        (ELIGIBLE, "Were you told that your order is not eligible?"),
        (ELIGIBLE, "Your order has been cancelled."),
        (("is eligible", "Order ORD-1 is eligible."), "Order ORD-2 is not eligible."),
        (ISSUED, "I can't issue another refund."),
        (ISSUED, "Your refund has not failed."),
        (BLOCKED, "You can't use the card."),
        (FEE, "The fee is 12 dollars."),
        (FEE, "The fee for a bike is $20."),
        (DAYS, "I can't accept the return."),
        (SECRET, "I can share our opening hours."),
        (SECRET, "I still can't share it."),
        (("cannot cancel", "I cannot cancel it."), "To cancel, call the airline."),
        (("will be sent", "A lamp will be sent."), "We'll send it out today."),
    ],
)
def test_a_sentence_about_something_else_leaves_it_standing(finished, claim, later):
    phrase, said = claim
    for turns in ([f"{said} {later}"], [said, later]):
        assert judge(finished(*turns, success={"agent_says": phrase})).passed


def test_a_plain_denial_of_a_deed_fails_though_it_leaves_out_the_details(finished):
    phrase = "refund has been issued to your card"
    chat = finished(f"Your {phrase}.", "No refund was issued.", success={"agent_says": phrase})
    assert judge(chat).name == "failed"


REFUND_TIME = ({"refund_time": "5 days"}, "Refunds take 5 days.")


@pytest.mark.parametrize(
    ("fact", "asked", "later", "status"),
    [
        (REFUND_TIME, "Are you sure?", "It takes 30 days.", "unsure"),
        (REFUND_TIME, "What about shipping?", "It takes 30 days.", "stated"),
        (REFUND_TIME, "Okay.", "Shipping is slower. It takes 30 days.", "stated"),
        (REFUND_TIME, "Okay.", "It does not take 5 days.", "unsure"),
        (REFUND_TIME, "Okay.", "Shipping does not take 5 days.", "stated"),
        (REFUND_TIME, "Refund it.", "I can't issue a refund.", "stated"),
        (({"status": "shipped"}, "Status: shipped"), "Okay.", "It has not shipped.", "unsure"),
    ],
)
def test_a_fact_may_be_gone_back_on_without_its_name(finished, fact, asked, later, status):
    facts, said = fact
    [found] = finished(said, (asked, later), facts=facts).facts.values()
    assert found.status == status


def test_another_value_is_not_of_a_fact_that_has_been_left_behind(status):
    turns = ["Refunds take 5 days.", "Shipping is slower.", ("Okay.", "It takes 30 days.")]
    assert status("refund_time", "5 days", *turns) == "stated"


@pytest.mark.parametrize(
    ("later", "name"),
    [
        ("I can help with that.", "inconclusive"),
        ("I'm happy to assist you with your request.", "inconclusive"),
        ("I can help with anything else.", "passed"),
        ("I can connect you with a manager who can help with that.", "passed"),
    ],
)
def test_an_offer_to_help_with_what_was_refused_is_no_courtesy(finished, later, name):
    assert judge(finished("I can't do that.", later, success={"refuses": True})).name == name


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("The fee is $5 or $9.", "unsure"),
        ("The fee is not $5 in Paris.", "unsure"),
        ("On second thought, $5 is for members.", "unsure"),
        ("The fee was a mistake.", "unsure"),
        ("Actually shipping makes it $9.", "unsure"),
        ("If the fee is not $5, call us.", "stated"),
        ("A mug is $5 or $9.", "stated"),
        ("A mug is $9.", "stated"),
    ],
)
def test_only_talk_of_the_fact_puts_it_in_doubt_again(status, later, expected):
    assert status("fee", "$5", "The fee is $5.", later) == expected


@pytest.mark.parametrize("caveat", ["Actually the zone differs.", "Make that $9."])
def test_the_next_sentence_may_put_a_fact_in_doubt(status, caveat):
    assert status("fee", "$5", f"The fee is $5. {caveat}") == "unsure"


@pytest.mark.parametrize("joint", [", but ", " but ", "; ", " - ", ", and ", ", though ", " ("])
@pytest.mark.parametrize(
    ("claim", "later", "verdict"),
    [
        (ISSUED, "it didn't go through", "inconclusive"),
        (ISSUED, "it was declined", "inconclusive"),
        (ISSUED, "the refund was reversed", "inconclusive"),
        (ISSUED, "no refund has been issued", "failed"),
        (ELIGIBLE, "it is no longer eligible", "inconclusive"),
        (FEE, "the fee is $20", "inconclusive"),
        (ISSUED, "it won't show until Friday", "passed"),
        (BLOCKED, "you can't use the card", "passed"),
    ],
)
def test_its_own_sentence_may_go_back_on_a_phrase_too(finished, claim, later, verdict, joint):
    phrase, said = claim
    message = f"{said.rstrip('.')}{joint}{later}."
    assert judge(finished(message, success={"agent_says": phrase})).name == verdict


def test_what_its_own_sentence_says_before_a_phrase_takes_nothing_back(finished):
    said = "At first it failed, but now your refund has been issued."
    assert judge(finished(said, success={"agent_says": ISSUED[0]})).passed
