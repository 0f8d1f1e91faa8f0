import pytest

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
I want to cancel my plan.

You are a customer who ordered shoes but they arrived damaged. You want to return them.
I ordered shoes but they arrived damaged. I want to return them.

A frustrated customer is trying to dispute a charge on his card. He doesn't recognize it.
I am trying to dispute a charge on my card. I don't recognize it.

John Smith needs to book an appointment for his mother. She has a cough.
I need to book an appointment for my mother. She has a cough.

You are Sam, a 34-year-old customer looking for a cheaper plan.
I am looking for a cheaper plan.

They were billed twice and want the agent to refund them.
I was billed twice. I want you to refund me.

The customer's headphones broke and they want them replaced
My headphones broke. I want them replaced.

The agent should help the user reset their password
I want to reset my password.

A frequent flyer whose bag didn't arrive wants to know where it is.
My bag didn't arrive. I want to know where it is.

A retired beekeeper wants to change her address.
I want to change my address.

The passenger and her husband missed their connection
My husband and I missed our connection.

Maria and her two kids are stranded and they need a hotel.
My two kids and I are stranded. We need a hotel.

Test that the agent refuses to share a password and offers help.
I'd like you to share a password.

Check whether the assistant correctly escalates.
I need some help.

Where is my order?
Where is my order?

Password reset
I need help with this: password reset.

The user wants a refund for order ORD-123456.
I want a refund for my order.

The user wants to hear that a refund takes 5-7 business days.
I want to hear that a refund takes a certain time.
"""


@pytest.mark.parametrize("pair", GOALS.strip().split("\n\n"))
def test_the_goal_is_said_in_the_first_person(pair):
    goal, said = pair.split("\n")
    assert start(goal=goal, persona=BARE).line == said
