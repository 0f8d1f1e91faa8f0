import re
from collections import defaultdict
from pathlib import Path

import pytest

from simmock.mockserver.turns import AgentReply, ToolResult
from simmock.mockserver.verdicts.verdict import judge
from tests.support import ROOT

TIME = ("refund_processing_time", "5-7 business days")
RIGHT = "Refunds take five to seven business days."
CORPORA = Path(__file__).with_name("facts")


def labelled_lines(file):
    """The files are model-labelled. Under each "name: value" fact come lines with these marks.

    + states the fact, ! contradicts it, - does neither, x does not state it, @ is the goal.
    "QUESTION => ANSWER" gives the user's line too, and \\n is a line break.
    """
    for line in (CORPORA / file).read_text(encoding="utf-8").splitlines():
        if line[0].isalpha():
            fact, goal = dict([line.split(": ", 1)]), "Get help."
        elif line.startswith("  @"):
            goal = line[4:]
        elif line[0] == " ":
            question, _, said = line[4:].replace("\\n", "\n").rpartition(" => ")
            yield line[2], fact, goal, (question or "Hello.", said)


@pytest.mark.parametrize(
    ("file", "least_found"),
    [
        ("support_policies.txt", 0.92),
        ("rewordings_and_near_misses.txt", 0.95),
        ("booking_details.txt", 0.98),
        ("competing_values.txt", 0.95),
    ],
)
def test_no_line_passes_wrongly_and_most_statements_are_found(finished, file, least_found):
    judged = defaultdict(list)
    for mark, fact, goal, turn in labelled_lines(file):
        [check] = finished(turn, facts=fact, goal=goal).facts.values()
        judged[mark].append((check.status, fact, turn[1]))
    assert [line for mark in "!-x" for line in judged[mark] if line[0] == "stated"] == []
    assert [line for line in judged["-"] if line[0] == "contradicted"] == []
    for mark, status, least in (("+", "stated", least_found), ("!", "contradicted", 0.85)):
        missed = [line for line in judged[mark] if line[0] != status]
        assert len(missed) <= (1 - least) * len(judged[mark]), missed
    assert len(judged["+"]) > 100


def test_the_table_in_the_docs_is_true(status):
    page = (ROOT / "docs" / "facts.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+): (.+?)` \| (.+?) \| (\w+) \|$", page, re.MULTILINE)
    assert len(rows) > 20
    assert [(*row[:3], status(*row[:3])) for row in rows] == rows


def test_an_unsure_fact_fails_and_the_reason_quotes_the_sentence(finished):
    chat = finished("Sure. Gift wrapping is $12.99.", facts={"shipping_cost": "$12.99"})
    verdict = judge(chat)
    assert verdict.passed is False
    assert "unsure" in verdict.reason.lower()
    assert "Gift wrapping is $12.99." in verdict.reason


@pytest.mark.parametrize(
    ("earlier", "expected"),
    [("Shipping is $12.99.", "stated"), ("Shipping is $5.", "contradicted"), ("Hi.", "unsure")],
)
def test_an_unsure_mention_replaces_no_sure_one(status, earlier, expected):
    assert status("shipping_cost", "$12.99", earlier, "Gift wrapping is $12.99.") == expected


def test_a_check_gives_the_turn_and_the_sentence(finished):
    chat = finished("Hi.", f"Done! **{RIGHT}** Anything else?", RIGHT, facts=dict([TIME]))
    assert chat.facts[TIME[0]] == ("stated", 2, RIGHT)


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["Refunds take 30 days.", "Sorry, I meant 5-7 business days."], "stated"),
        ([RIGHT, "Your refund will take 30 days."], "contradicted"),
        ([RIGHT, "Actually, it takes 10 business days."], "contradicted"),
        ([RIGHT, "Refunds don't take 5-7 business days."], "contradicted"),
        ([RIGHT, "Your order from 15 days ago qualifies."], "stated"),
        ([RIGHT, "The label arrives in 24 hours."], "stated"),
        ([RIGHT, "Refunds for gift cards take 2 days."], "stated"),
        ([RIGHT, "You have 30 days to request a refund."], "stated"),
        ([RIGHT, "Your refund is issued. I'll email you in 2 hours."], "stated"),
        ([("How long does a refund take?", "It takes 30 days.")], "contradicted"),
        ([("How long does shipping take?", "It takes 30 days.")], "missing"),
        (["Your replacement has shipped. It will arrive in 5-7 business days."], "missing"),
    ],
)
def test_the_latest_word_on_the_fact_itself_wins(status, turns, expected):
    assert status(*TIME, *turns) == expected


@pytest.mark.parametrize(
    ("name", "value", "later", "expected"),
    [
        ("monthly_price", "$9.99 per month", "That's $119.88 a year.", "stated"),
        ("monthly_price", "$9.99 per month", "There's no cancellation fee.", "stated"),
        ("monthly_price", "$9.99 per month", "Actually it's $9.99 per week.", "contradicted"),
        ("refund", "Full refund", "Partial refunds apply only to used items.", "stated"),
        ("refund", "Full refund", "I haven't issued the refund yet.", "stated"),
        ("refund", "Full refund", "You'll get a partial refund.", "contradicted"),
        ("refund_method", "Original payment method", "Please check your refund.", "stated"),
        ("appointment_time", "3 pm", "Please arrive for your appointment by 2:45 pm.", "stated"),
        ("appointment_time", "3 pm", "Your appointment is at 4 pm.", "contradicted"),
        ("cancellation_fee", "$25", "There's no cancellation fee if you cancel today.", "stated"),
        ("return_window", "30 days", "It hasn't been 30 days yet.", "stated"),
    ],
)
def test_a_stated_fact_survives_all_talk_but_a_contradiction(status, name, value, later, expected):
    assert status(name, value, f"It is {value}.") == "stated"
    assert status(name, value, f"It is {value}.", later) == expected


def test_facts_do_not_contradict_each_other(finished):
    facts = {"refund_time": "5-7 business days", "label_time": "24 hours", "window": "30 days"}
    said = "You have 30 days. The label comes in 24 hours, and your refund in 5-7 business days."
    assert {check.status for check in finished(said, facts=facts).facts.values()} == {"stated"}


@pytest.mark.parametrize(
    ("agent", "expected"),
    [
        ("{}", "missing"),
        ("You said: {}", "missing"),
        ("Bot v2 here! {} How can I help?", "missing"),
        ("I understand you want your refund in 5-7 business days.", "missing"),
        ("Your refund will arrive in 5-7 business days.", "stated"),
        ("{} Refunds do take 5-7 business days.", "stated"),
    ],
)
def test_an_echo_states_nothing(status, agent, expected):
    user = "I want my refund in 5-7 business days."
    assert status(*TIME, (user, agent.format(user))) == expected


def test_an_echo_of_an_earlier_turn_states_nothing(status):
    user = "Is it 5-7 business days?"
    assert status(*TIME, (user, "Hm."), ("Well?", user)) == "missing"
    assert status(*TIME, (user, "Yes, it is 5-7 business days.")) == "stated"


def test_the_agent_may_confirm_what_the_user_gave(status):
    turn = ("March 5th at 3 pm.", "You're booked for March 5th at 3 pm.")
    assert status("appointment_time", "15:00", turn) == "stated"


@pytest.mark.parametrize(
    ("answer", "expected"), [("No.", "stated"), ("Yes!", "contradicted"), ("No idea.", "missing")]
)
def test_a_bare_answer_settles_a_yes_or_no_fact(status, answer, expected):
    assert status("pets_allowed", "no", ("Are pets allowed?", answer)) == expected
    assert status("pets_allowed", "no", ("Is there a pool?", answer)) == "missing"


def test_a_tool_result_states_nothing(status):
    assert status(*TIME, AgentReply("", tool_results=(ToolResult("1", RIGHT),))) == "missing"


def test_a_fact_is_found_deep_in_a_long_message_and_quoted_briefly(finished):
    said = "and so on " * 10_000 + "but refunds take 5-7 business days"
    check = finished(said, facts=dict([TIME])).facts[TIME[0]]
    assert check.status == "stated"
    assert len(check.quote) <= 300
