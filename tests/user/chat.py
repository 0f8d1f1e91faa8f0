"""Holding a conversation with the simulated user."""

from simmock.mockserver.datasets import parse_dataset
from simmock.mockserver.turns import AgentReply
from simmock.mockserver.user.conversation import Conversation

REFUND = {
    "name": "damaged-headphones",
    "goal": "The customer wants a refund for headphones that arrived damaged.",
    "max_turns": 6,
    "user_data": {"order_number": "ORD-123456", "purchase_date": "2024-01-15"},
    "facts": {"refund_processing_time": "5-7 business days"},
    "success": {"agent_says": ["refund has been issued"]},
}


def scenario(**changes):
    return parse_dataset({"name": "test", "scenarios": [REFUND | changes]}).scenarios[0]


def start(seed=0, **changes):
    return Conversation(scenario(**changes), seed)


def say(conversation, text):
    return conversation.answer(AgentReply(text))


def finish(conversation, agent):
    """Let an agent, a function of the user's line, talk to the end."""
    while not conversation.ending:
        say(conversation, agent(conversation.line))
    return conversation


def reciting(*lines):
    """An agent that says its lines whatever it hears, and then repeats the last."""
    left = list(lines)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


def user_lines(conversation):
    return [turn.user for turn in conversation.turns] + [conversation.line]
