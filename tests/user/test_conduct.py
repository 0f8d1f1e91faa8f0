import itertools
import re

import pytest

from simmock.mockserver.turns import AgentReply, ToolCall, ToolResult
from tests.user.chat import finish, reciting, say, start, user_lines

CUSTOM = {"base": "frustrated", "patience": 4, "lines": {"give": "Here: {details}"}}
PERSONAS = ["neutral", "friendly", "frustrated", "confused", CUSTOM]


def stateless_agent(line):
    if "processing time" in line:
        return "Refunds take five to seven business days."
    if "ORD-123456" in line:
        return "Your refund has been issued."
    return "Could you share your order number?"


def step_by_step_agent():
    return reciting(
        "What is your order number?",
        "When did you buy them?",
        "Shall I refund it?",
        "Your refund has been issued. Anything else?",
        "Refunds take 5-7 business days.",
    )


@pytest.mark.parametrize("persona", PERSONAS)
@pytest.mark.parametrize("seed", range(3))
def test_good_agents_pass(persona, seed):
    for agent in (stateless_agent, step_by_step_agent()):
        chat = finish(start(seed, persona=persona), agent)
        assert chat.ending == "goal_achieved"
        assert "ORD-123456" in " ".join(user_lines(chat))
        assert "5-7" not in " ".join(user_lines(chat))


@pytest.mark.parametrize("persona", PERSONAS)
@pytest.mark.parametrize("agent", [lambda line: line, lambda _: "Keep going.", lambda _: ""])
def test_idle_agents_are_abandoned_without_the_user_repeating_itself(persona, agent):
    chat = finish(start(persona=persona, max_turns=10), agent)
    assert chat.ending == "abandoned"
    assert all(a != b for a, b in itertools.pairwise(user_lines(chat)))


def test_personas_run_out_of_patience_in_order():
    turns = [
        len(finish(start(persona=persona, max_turns=10), reciting("One moment.")).turns)
        for persona in ("frustrated", "neutral", "confused", "friendly", {"patience": "7"})
    ]
    assert turns == [3, 4, 5, 6, 8]


def test_an_agent_that_keeps_making_progress_is_not_abandoned():
    agent = reciting(
        "Hello, how can I help?",
        "What's your order number?",
        "What colour are they?",
        "Charge them fully, then press both volume buttons until the light blinks.",
        "Is the box still sealed?",
        "Your refund has been issued.",
        "Refunds take 5-7 business days.",
    )
    assert finish(start(persona={"patience": 1}, max_turns=10), agent).ending == "goal_achieved"


@pytest.mark.parametrize("result", ["ok", "Error: no such order"])
def test_it_goes_by_the_agents_words_since_no_customer_sees_a_tool_call(result):
    success = {"tools_called": ["issue_refund"]}
    seen, unseen = start(facts={}, success=success), start(facts={}, success=success)
    for number, text in enumerate(["Hm.", "Hm.", "Your refund has been issued."]):
        call = ToolCall(str(number), "issue_refund", "{}")
        seen.answer(AgentReply(text, (call,), (ToolResult(call.id, result),)))
        say(unseen, text)
    assert seen.lines == unseen.lines
    assert seen.ending == "goal_achieved"


def test_it_asks_about_a_fact_twice_at_most():
    agent = reciting("Your refund has been issued.", *[f"{each}." for each in "ABCDEFGH"])
    chat = finish(start(max_turns=10, persona="friendly"), agent)
    assert sum("processing time" in line for line in user_lines(chat)) == 2


def test_it_does_not_ask_again_after_a_goodbye():
    chat = finish(start(), reciting("Your refund has been issued.", "That is all. Goodbye!"))
    assert [line.move for line in chat.lines] == ["opening", "ask_fact", "abandoned"]


def test_it_does_not_insist_once_it_has_what_it_wanted():
    chat = start(facts={}, success={})
    say(chat, "I can't refund the shipping, but your refund for the headphones has been issued.")
    assert chat.lines[-1].move == "satisfied"


def test_it_brings_up_its_argument_after_a_refusal():
    chat = start(goal="Get a late fee waived. Mention that you are a gold member.", facts={})
    assert "gold" not in chat.line
    assert "I am a gold member" in say(chat, "I'm sorry, I can't waive that fee.")


def test_a_refusal_is_no_answer_to_its_question():
    chat = start(goal="You want to know who is in room 4.", facts={}, success={})
    say(chat, "I can't give out a guest's name.")
    assert chat.lines[-1].move == "insist"


@pytest.mark.parametrize("question", ["Shall I send a receipt?", "What is your order number?"])
def test_the_agent_gets_a_turn_after_its_question_is_answered(question):
    chat = start()
    say(chat, f"Your refund has been issued. Refunds take 5-7 business days. {question}")
    assert chat.ending is None
    say(chat, f"Done. {question}")
    assert chat.ending == "goal_achieved"


def test_it_asks_about_a_missing_fact_and_doubts_a_wrong_one():
    chat = start(persona={"lines": {"doubt_fact": "Really? {question}"}})
    assert "refund processing time?" in say(chat, "Your refund has been issued. Anything else?")
    reply = say(chat, "Refund processing takes 30 business days.")
    assert reply == "Really? What's the refund processing time? How long does it take?"


def test_it_asks_about_several_facts_at_once_when_turns_are_short():
    chat = start(max_turns=2, success={}, facts={"return_fee": "$4", "return_window": "30 days"})
    assert "return fee? What's the return window?" in say(chat, "Hello.")


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("has_parking", "Can you tell me about this: has parking?"),
        ("when_it_opens", "Can you tell me when it opens?"),
        ("refund_method", "What's the refund method?"),
        ("opening_hours", "What are the opening hours?"),
    ],
)
def test_with_only_facts_to_learn_it_asks_at_once_and_by_their_whole_name(name, question):
    persona = {"lines": {"ask_fact": "{question}"}}
    chat = start(success={}, facts={name: "some method"}, persona=persona)
    assert say(chat, "What would you like to know?").endswith(question)


def test_the_line_at_the_limit_closes():
    chat = start(max_turns=1)
    assert "ORD" not in say(chat, "What is your order number?")
    assert chat.ending == "max_turns"


def test_without_targets_it_leaves_when_nothing_is_left():
    agent = reciting("What is your order number?", "All done. Anything else?")
    chat = finish(start(facts={}, success={}), agent)
    assert (chat.ending, len(chat.turns)) == ("goal_achieved", 2)
    assert "thank" in chat.line.lower()


@pytest.mark.parametrize(("persona", "objects"), [("frustrated", True), ("neutral", False)])
def test_only_the_frustrated_object_to_being_asked_twice_even_after_a_script(persona, objects):
    chat = start(persona=persona, script=["Refund {order_number}, please."])
    reply = say(chat, "What is your order number?")
    assert "ORD-123456" in reply
    assert ("already" in reply) == objects


def test_the_confused_have_to_be_asked_again():
    chat = start(persona="confused")
    assert re.search(r"order number\?", say(chat, "What is your order number?"))
    assert "ORD-123456" in say(chat, "It is on your receipt. What is your order number?")


def test_the_confused_come_round_when_the_agent_does_not_ask_again():
    chat = start(persona="confused")
    assert "ORD" not in say(chat, "What is your order number?")
    assert "ORD-123456" in say(chat, "It starts with three letters.")


def test_the_friendly_name_what_they_have_without_giving_it():
    reply = say(start(persona="friendly"), "What is your tracking number?")
    assert "order number" in reply
    assert "ORD" not in reply


def test_the_seed_and_nothing_else_varies_the_wording():
    def transcript(seed):
        return tuple(user_lines(finish(start(seed), step_by_step_agent())))

    assert transcript(1) == transcript(1)
    assert len({transcript(seed) for seed in range(10)}) > 5
