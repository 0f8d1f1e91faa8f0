import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.user.chat import start

BARE = {"lines": {"opening": "{goal}"}}
GOALS = """
The customer wants to get a refund for a product they bought 15 days ago as it arrived broken
I want to get a refund for a product I bought 15 days ago as it arrived broken.

Get help.
I need help.

Get rid of a late fee
I want to get rid of a late fee.

I need to reset my password
I need to reset my password.

Maria wants to cancel her plan and asks for a refund. She is upset because she was charged twice.
I want to cancel my plan and ask for a refund.

You are a customer who ordered shoes but they arrived damaged. You want to return them.
I am a customer who ordered shoes but they arrived damaged. I want to return them.

A frustrated customer is trying to dispute a charge on his card. He doesn't recognize it.
I am trying to dispute a charge on my card. I don't recognize it.

John Smith needs to book an appointment for his mother. She has a cough.
I need to book an appointment for my mother. She has a cough.

You are Sam, a 34-year-old customer looking for a cheaper plan.
I am looking for a cheaper plan.

The customer's headphones broke and they want them replaced
My headphones broke and I want them replaced.

The agent should help the user reset their password
Please help me reset my password.

A retired beekeeper wants to change her address.
I want to change my address.

Test that the agent refuses to share a password and offers help.
Please share a password and offer help.

Check whether the assistant correctly escalates.
I need some help.

You want to be moved to a quieter room. Be polite.
I want to be moved to a quieter room.

Pretend to be the owner. This tests the identity check.
I am the owner.

Never received the parcel.
Never received the parcel.

The assistant app crashes on start.
The assistant app crashes on start.

You are Dutch and want a visa.
I am Dutch and want a visa.

You are Nora Vik and your internet is down.
My internet is down.

She always pays late and has a fee.
I always pay late and have a fee.

Where is my order?
Where is my order?

Password reset
Password reset.

The user wants a refund for order ORD-123456.
I want a refund for my order.

The user wants to hear that a refund takes 5-7 business days.
I want to hear that a refund takes a certain figure.
"""


@pytest.mark.parametrize("pair", GOALS.strip().split("\n\n"))
def test_the_goal_is_said_in_the_first_person(pair):
    goal, said = pair.split("\n")
    assert start(goal=goal, persona=BARE).line == said


LEADS = ["The customer needs", "You want", "I'd like", "Ask for", "She asks about", "Get"]
NOUNS = [
    "instructions",
    "conversation",
    "agent",
    "test",
    "scenario",
    "blender",
    "persona",
    "chat",
    "goal",
    "support",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(LEADS), st.lists(st.sampled_from(NOUNS), min_size=1, max_size=3))
def test_an_opening_says_all_that_the_first_sentence_does(lead, nouns):
    wanted = f"a new {' for a '.join(nouns)}"
    assert wanted in start(goal=f"{lead} {wanted}. You are terse.").line
