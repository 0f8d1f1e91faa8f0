"""Which of the built-in user's lines are sure, and which it marks as guesses."""

import pytest

from tests.user.chat import say, start

ONE_WISH = "You want to book a lesson."
GO_AHEAD = "I can book a lesson on Monday at 9 AM for $80. Shall I go ahead?"
DONE = "Your lesson has been booked. Anything else?"
SLOTS = "1. Monday 9:00 AM - $80\n2. Tuesday 1:30 PM - $40\n\nWhich one?"


def is_sure(goal, message, **data):
    chat = start(goal=goal, user_data=data, facts={}, success={})
    say(chat, message)
    return chat.lines[-1].understood


@pytest.mark.parametrize("message", [GO_AHEAD, DONE, "I can't book that.", "How can I help?"])
def test_one_plain_wish_leaves_no_doubt(message):
    assert is_sure(ONE_WISH, message)


@pytest.mark.parametrize(
    "more",
    [
        "You also want to renew your card.",
        "You prefer a teacher who speaks slowly.",
        "If there is a waiting list, you would rather wait.",
        "You do not want anything that ties you down.",
        "You can't come on foot.",
    ],
)
def test_any_more_in_the_goal_makes_a_yes_a_guess(more):
    assert not is_sure(f"{ONE_WISH} {more}", GO_AHEAD)


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        (ONE_WISH, SLOTS),
        (ONE_WISH, "Which method underlies your practice?"),
        (ONE_WISH, "Have you played before?"),
        (ONE_WISH, "Shall I put you on the newsletter?"),
        ("You want to book a lesson on Friday.", GO_AHEAD),
        ("You want to book a lesson with Marta.", GO_AHEAD),
        ("You want to book a lesson and a locker.", DONE),
        ("You want to cancel your plan.", "Before you cancel, how about a free month?"),
    ],
)
def test_what_its_goal_does_not_settle_is_a_guess(goal, message):
    assert not is_sure(goal, message)


@pytest.mark.parametrize(
    "offer",
    [
        "Shall I send a voucher instead?",
        "Shall I transfer you to a human?",
        "Would you like a discount to stay?",
    ],
)
def test_holding_to_its_one_wish_is_no_guess(offer):
    assert is_sure("You want to cancel your plan.", offer)


def test_data_that_was_asked_for_is_sure_whatever_the_goal():
    goal = f"{ONE_WISH} You prefer the cheapest. If none is free, you leave."
    assert is_sure(goal, "What is your member number?", member_number="GX-9")


def test_one_of_two_like_values_is_a_guess():
    goal = "You want to return order A-100 and order B-200."
    assert not is_sure(goal, "What is the order number?")


def test_agreeing_to_a_value_that_is_not_its_own_is_a_guess():
    assert is_sure("Make a transfer.", "So that's $500, correct?", amount="$500")
    assert not is_sure("Make a transfer.", "So that's $50, correct?", amount="$500")
