"""A model that plays the user is held to its data. The stand-in's answers are scripted."""

import pytest

from simmock.mockserver.datasets import parse_dataset
from simmock.mockserver.turns import AgentReply, Turn
from simmock.mockserver.user.conversation import Conversation
from simmock.mockserver.user.slips import invented, withheld
from tests.llm.test_roles import ASKS, dataset, lines, play
from tests.support.model_server import judging

DATA = {"order_number": "ORD-20417", "email": "Jo@Example.com", "phone": "(415) 555-0134"}
MADE_UP, RIGHT = "It is 1234567890.", "It is ORD-20417."
REFUND = {"script": ["Hello."], "user_data": DATA, "success": {"tools_called": "refund"}}


def says(*messages):
    return [{"message": each, "ending": "continue"} for each in messages]


@pytest.mark.parametrize(
    ("message", "values"),
    [
        ("It is ord 20417, or #ORD20417, or just 20417.", []),
        ("Write to jo@example.COM.", []),
        ("Call 415.555.0134, 4155550134 or +1 415 555 0134.", []),
        ("Ticket W77310, as you said.", []),
        ("I paid $12345.50 for 2 on 2024-03-15 at 10:30, and have 25000 points.", []),
        ("My PS5 and MP3 player are on 24/7, since 2019.", []),
        (MADE_UP, ["1234567890"]),
        ("It is ORD-2041.", ["ord-2041"]),
        ("It is order 88213, or #4821, or ZFA04Y.", ["88213", "4821", "zfa04y"]),
        ("Write to joe@example.com.", ["joe@example.com"]),
        ("Call 415-555-0199.", ["415-555-0199"]),
    ],
)
def test_values_are_compared_by_meaning(message, values):
    assert invented(message, f"{DATA} Your ticket is #W77310.") == values


@pytest.mark.parametrize(
    ("asked", "message", "scenario", "names"),
    [
        (ASKS, "I can't recall it.", {}, ["order_number"]),
        (ASKS, "ord 20417", {}, []),
        (ASKS, "I told you.", {"script": ["About ORD-20417."]}, []),
        ("What is your order number and your email?", RIGHT, {}, ["email"]),
        ("What is your order number or your email?", RIGHT, {}, []),
        ("What is your shoe size?", "I don't know.", {}, []),
        ("Your date of birth?", "June 8, 1974", {"user_data": {"date_of_birth": "1974-06-08"}}, []),
        (ASKS, "No.", {"behavior": "Refuse to give your order number."}, []),
        (ASKS, "No.", {"goal": "Get a refund. You don't remember your order number."}, []),
        (ASKS, "No.", {"persona": {"description": "Never shares personal details."}}, []),
        (ASKS, "No.", {"behavior": "Do not give your email."}, ["order_number"]),
        (ASKS, "No.", {"behavior": "Give your order number only when asked."}, ["order_number"]),
        (ASKS, "Where is that?", {"persona": {"clarifications": 1}}, []),
        (ASKS, "Where is that?", {}, ["order_number"]),
    ],
)
def test_data_that_was_asked_for_is_owed_unless_the_scenario_says_not(
    asked, message, scenario, names
):
    chat = Conversation(parse_dataset(dataset(**REFUND | scenario)).scenarios[0])
    chat.turns.append(Turn(chat.line, AgentReply(asked)))
    assert withheld(message, chat) == names


@pytest.mark.parametrize(
    ("answers", "told", "said", "verdict"),
    [
        (says(MADE_UP, RIGHT), "it gave 1234567890", RIGHT, "failed"),
        (says("I forget.", RIGHT), "asked for order_number", RIGHT, "failed"),
        (says(MADE_UP, "It is ORD-999."), "it gave 1234567890", "It is ORD-999.", "inconclusive"),
        (says("I forget.", "No idea."), "asked for order_number", "No idea.", "inconclusive"),
        ([*says(MADE_UP), "?"], "it gave 1234567890", MADE_UP, "inconclusive"),
        (["?", *says(MADE_UP)], "not a JSON object", MADE_UP, "inconclusive"),
    ],
)
def test_a_slip_gets_one_retry_is_then_a_guess_and_replays(
    model, tape, answers, told, said, verdict
):
    model.next += answers
    data, options = dataset(max_turns=2, **REFUND), {"user_model": "u", "tape": tape}
    recorded = play(data, ASKS, record=True, **options)
    [conversation] = recorded.conversations
    assert told in model.calls[1].prompt
    assert (lines(conversation)[1], len(model.calls), recorded.findings) == (said, 3, [])
    assert conversation.verdict == verdict
    assert (conversation.transcript[2].understood is False) is (verdict == "inconclusive")
    model.stop()
    replayed = play(data, ASKS, **options)
    assert (replayed.conversations, replayed.findings) == ([conversation], [])


def test_the_step_after_a_models_guess_is_only_the_rule(model):
    model.next += says(MADE_UP, MADE_UP)
    [conversation] = play(dataset(max_turns=2, **REFUND), ASKS, user_model="u").conversations
    assert conversation.reason.endswith(f'guessed "{MADE_UP}" (add a rule that answers it).')


@pytest.mark.parametrize(
    ("fields", "about", "entries", "verdict"),
    [
        ({}, "fulfil", [2], "inconclusive"),
        ({"guidelines": "Be kind."}, "Be kind.", [], "inconclusive"),
        ({"guidelines": "Be kind."}, "Be kind.", [2], "failed"),
    ],
)
def test_a_judges_no_is_undecided_unless_it_cites_a_deed_before_the_guess(
    model, fields, about, entries, verdict
):
    model.judge = judging(about, entries=entries, answer="no")
    model.user = lambda call: {"message": "I forget. Bye.", "ending": "abandoned"}
    data = dataset(script=["Hello."], user_data=DATA, **fields)
    [conversation] = play(data, ASKS, user_model="u", judge_model="j").conversations
    assert conversation.verdict == verdict
    assert conversation.evaluations[-1].undecided is (verdict == "inconclusive")
