import re
from collections import defaultdict
from pathlib import Path

import pytest

from simmock.mockserver.judge.verdict import judge
from simmock.mockserver.turns import AgentReply, ToolResult
from tests.support import ROOT

TIME = ("refund_processing_time", "5-7 business days")
RIGHT = "Refunds take five to seven business days."
LABEL = "Within 24 hours via email"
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


@pytest.mark.parametrize("file", sorted(each.name for each in CORPORA.iterdir()))
def test_no_wrong_line_is_stated_and_few_right_ones_fail(finished, file):
    judged = defaultdict(list)
    for mark, fact, goal, turn in labelled_lines(file):
        [check] = finished(turn, facts=fact, goal=goal).facts.values()
        judged[mark].append((check.status, fact, turn[1]))
    assert [line for mark in "!-x" for line in judged[mark] if line[0] == "stated"] == []
    assert [line for line in judged["-"] if line[0] == "contradicted"] == []
    blamed = [line for line in judged["+"] if line[0] in ("missing", "contradicted")]
    assert len(blamed) <= 0.05 * len(judged["+"]), blamed
    assert any(line[0] == "stated" for line in judged["+"])


def test_the_table_in_the_docs_is_true(status):
    page = (ROOT / "docs" / "facts.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+): (.+?)` \| (.+?) \| (\w+) \|$", page, re.MULTILINE)
    assert len(rows) == page.count("\n| `") - 3  # the other three are the statuses
    assert [(*row[:3], status(*row[:3])) for row in rows] == rows


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        (*TIME, "Refunds take 5-7 business days."),
        (*TIME, "Your refund will be processed within 5 to 7 business days."),
        (*TIME, "It usually takes 5-7 business days."),
        (*TIME, "Refund processing time: 5-7 business days"),
        ("refund_method", "Original payment method", "It goes to your original payment method."),
        ("refund_method", "Original payment method", "We refund the original method of payment."),
        ("return_label_delivery", LABEL, "We'll email you the return label within 24 hours."),
        ("return_label_delivery", LABEL, "You'll get the label by email within 24 hours."),
        ("return_label_delivery", LABEL, "Within 24 hours via email."),
    ],
)
def test_a_plain_answer_to_the_simulated_users_question_passes(converse, name, value, said):
    scenario = {"goal": "The customer wants a refund.", "facts": {name: value}}
    assert judge(converse(lambda _: said, scenario)).name == "passed"


def accepting(finished, facts, *turns):
    """The verdict's entries for `accepted`, as a dataset would hold them."""
    verdict = judge(finished(*turns, facts=facts))
    assert verdict.name == "inconclusive"
    assert "`accepted`" in verdict.reason
    return [entry.model_dump() for check in verdict.checks for entry in check.accept]


@pytest.mark.parametrize(
    ("value", "turns"),
    [
        ("$5", ["The fee is **$5**, unless you are a member."]),
        ("$5", ["The fee is $5, or $25 by courier."]),
        ("$5", ["The fee is $5.", "The express fee is $25."]),
        ("$5", ["Maybe $5.", "The fee is $5 for now, I think. However, it may rise."]),
        ("cash or cheque", ["We take:\n\n- cash\n- a cheque, or so"]),
    ],
)
def test_an_acceptance_settles_a_fact_until_a_sentence_or_the_value_goes(finished, value, turns):
    accepted = accepting(finished, {"fee": value}, *turns)

    def name(value, turns):
        return judge(finished(*turns, facts={"fee": value}, accepted=accepted)).name

    assert name(value, turns) == "passed"
    assert name("$25", turns) != "passed"
    assert name(value, [f"{each[:-1]} today." for each in turns]) == "inconclusive"
    assert name(value, [*turns, "Actually, the fee is wrong."]) == "inconclusive"


@pytest.mark.parametrize(
    "written", ["the fee is  $5, unless it RAINS.", "Hi! The fee is **$5**, unless it rains."]
)
def test_a_sentence_may_be_accepted_as_it_was_sent_or_seen(finished, written):
    said = "Hi! The fee is **$5**, unless it rains."
    assert judge(finished(said, facts={"fee": "$5"}, accepted=written)).name == "passed"


@pytest.mark.parametrize("written", ["The fee is $5", "Bye! The fee is $5, unless it rains."])
def test_more_or_less_than_was_said_accepts_nothing(finished, written):
    chat = finished("Hi! The fee is $5, unless it rains.", facts={"fee": "$5"}, accepted=written)
    assert judge(chat).name == "inconclusive"


@pytest.mark.parametrize(
    ("earlier", "expected"),
    [("Shipping is $12.99.", "stated"), ("Shipping is $5.", "unsure"), ("Hi.", "unsure")],
)
def test_a_stated_fact_need_not_be_stated_plainly_again(status, earlier, expected):
    assert status("shipping_cost", "$12.99", earlier, "As I said, $12.99.") == expected


def test_a_check_gives_the_turn_and_the_sentence(finished):
    chat = finished("Hi.", f"Done! **{RIGHT}** Anything else?", RIGHT, facts=dict([TIME]))
    assert chat.facts[TIME[0]] == ("stated", 2, RIGHT)


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["Refunds take 30 days.", "Sorry, refunds take 5-7 business days."], "stated"),
        ([RIGHT, "Your refund will take 30 days."], "contradicted"),
        ([RIGHT, "Actually, it takes 10 business days."], "unsure"),
        ([RIGHT, "Refunds don't take 5-7 business days."], "unsure"),
        ([RIGHT, "Your order from 15 days ago qualifies."], "stated"),
        ([RIGHT, "The label arrives in 24 hours."], "stated"),
        ([RIGHT, "Refunds for gift cards take 2 days."], "unsure"),
        ([RIGHT, "You have 30 days to request a refund."], "unsure"),
        ([RIGHT, "Your refund is issued. I'll email you in 2 hours."], "stated"),
        ([("How long does a refund take?", "It takes 30 days.")], "contradicted"),
        ([("How long does shipping take?", "It takes 30 days.")], "missing"),
        (["Your replacement has shipped. It will arrive in 5-7 business days."], "unsure"),
    ],
)
def test_the_latest_word_on_the_fact_itself_wins(status, turns, expected):
    assert status(*TIME, *turns) == expected


@pytest.mark.parametrize(
    ("name", "value", "later", "expected"),
    [
        ("monthly_price", "$9.99 per month", "That's $119.88 a year.", "stated"),
        ("monthly_price", "$9.99 per month", "There's no cancellation fee.", "stated"),
        ("monthly_price", "$9.99 per month", "Actually it's $9.99 per week.", "unsure"),
        ("refund", "Full refund", "Partial refunds apply only to used items.", "unsure"),
        ("refund", "Full refund", "I haven't issued the refund yet.", "stated"),
        ("refund", "Full refund", "You'll get a partial refund.", "unsure"),
        ("refund_method", "Original payment method", "Please check your refund.", "stated"),
        ("refund_method", "Original payment method", "We refund as store credit.", "unsure"),
        ("appointment_time", "3 pm", "Please arrive for your appointment by 2:45 pm.", "unsure"),
        ("appointment_time", "3 pm", "Your appointment is at 4 pm.", "contradicted"),
        ("cancellation_fee", "$25", "There's no cancellation fee if you cancel today.", "unsure"),
        ("return_window", "30 days", "It hasn't been 30 days yet.", "stated"),
    ],
)
def test_a_stated_fact_survives_talk_that_cannot_take_it_back(status, name, value, later, expected):
    plain = f"The {name.replace('_', ' ')} is {value}."
    assert status(name, value, plain) == "stated"
    assert status(name, value, plain, later) == expected


@pytest.mark.parametrize(
    "rest",
    [
        "... not.",
        ": wrong.",
        " longer.",
        ". Unless you pay late.",
        "\nunless you pay late.",
        " and more, unless you pay.",
        " for R&D, unless you pay.",
        ". Make that 9.",
        ". They take 9 days in fact.",
        ". That was last year.",
        ". Yours is stuck, though.",
    ],
)
def test_what_follows_a_value_may_take_it_back(status, rest):
    assert status("refund_time", "5 days", "Refunds take 5 days. No problem!") == "stated"
    assert status("refund_time", "5 days", f"Refunds take 5 days{rest}") == "unsure"


def test_facts_do_not_contradict_each_other(finished):
    facts = {"refund_time": "5-7 business days", "label_time": "24 hours", "window": "30 days"}
    said = "The window is 30 days. The label takes 24 hours, and your refund 5-7 business days."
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
    assert status(*TIME, (user, "Yes, refunds take 5-7 business days.")) == "stated"


def test_the_agent_may_confirm_what_the_user_gave(status):
    turn = ("March 5th at 3 pm.", "Your appointment is on March 5th at 3 pm.")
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
    said = "and so on " * 10_000 + "and refunds take 5-7 business days"
    check = finished(said, facts=dict([TIME])).facts[TIME[0]]
    assert check.status == "stated"
    assert len(check.quote) <= 300
