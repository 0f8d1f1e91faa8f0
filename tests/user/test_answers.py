import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simmock.mockserver.english.user_data import fields_of
from tests.user.chat import say, scenario, start
from tests.user.labelled import FOLDER, Case, cases


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.txt")), ids=lambda path: path.stem)
def test_most_labelled_lines_get_exactly_what_they_ask_for(path):
    every = list(cases(path))
    assert len(every) > 40
    missed = [case.agent for case in every if case.disclosed() != case.asks]
    assert len(missed) <= 0.08 * len(every), missed


def test_a_request_names_its_fields_in_order_and_what_is_unknown():
    reply = say(start(), "When did you buy it? And your order ID and loyalty PIN?")
    assert re.search("2024-01-15.*ORD-123456.*don't have the loyalty PIN", reply)


@pytest.mark.parametrize("value", ["NO", "01234", "1.10", "the Larks", "{x} \\1 {details}", "Zoë"])
def test_values_are_given_as_written(value):
    chat = start(user_data={"voucher_code": value})
    assert value in say(chat, "What is your voucher code?")
    assert value in say(chat, "What is your voucher code?")


def test_it_admits_what_it_lacks_and_gives_the_rest():
    reply = say(start(), "Please send your order number and your passport number.")
    assert "ORD-123456" in reply
    assert "don't" in reply
    assert "2024" not in reply


@pytest.mark.parametrize(
    "question",
    [
        "What is your email or order number?",
        "Please give me your email. Alternatively, your order number will work.",
    ],
)
def test_one_of_two_alternatives_is_enough(question):
    assert say(start(), question).endswith("ORD-123456.")


def test_it_does_what_it_is_asked_to_try():
    assert say(start(persona={"lines": {"comply": "Done."}}), "Could you restart it?") == "Done."


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What's your name?", "Sam Lee"),
        ("And the order ID?", "ORD-9"),
        ("When did you buy it?", "March 3, 2024"),
        ("Where do you live?", "4 Elm St, Dayton"),
        ("What is your email address?", "sam@example.com"),
        ("Which plan are you on?", "Gold"),
    ],
)
def test_plain_text_user_data(question, expected):
    text = (
        "My name is Sam Lee and my order number is ORD-9. I bought it on March 3, 2024. "
        "I live at 4 Elm St, Dayton. Reach me at sam@example.com.\nPlan: Gold"
    )
    values = [field.value for field in fields_of(scenario(user_data=text))]
    reply = say(start(user_data=text), question)
    assert [value for value in values if value in reply] == [expected]


@pytest.mark.parametrize(
    "question",
    [
        "So that's order ORD-123456, correct?",
        "Can you confirm your order number is ORD-123456?",
        "You bought them on 15 January 2024, right?",
        "Please confirm the following:\n- Order number: ORD-123456\n- Purchase date: 2024-01-15",
        "I have:\n- Order number: ORD-123456\nIs that all correct?",
        "Just to confirm: order ORD-123456, bought 2024-01-15. Is that correct?",
        "Shall I refund it?",
        "Would you like me to email a receipt, or is there anything else I can help with?",
        "To proceed, I need your confirmation.",
        "Let me know if you'd like me to go ahead.",
    ],
)
def test_it_says_yes_to_a_right_read_back_or_an_offer(question):
    assert say(start(), question).startswith("Yes")


@pytest.mark.parametrize(
    ("question", "right"),
    [
        ("So that's order ORD-123465, correct?", "ORD-123456"),
        ("The purchase date is 2024-01-16. Is that right?", "2024-01-15"),
        ("Please confirm the following:\n- Order number: ORD-999999", "ORD-123456"),
    ],
)
def test_it_corrects_a_wrong_read_back(question, right):
    reply = say(start(), question)
    assert right in reply
    assert "Yes" not in reply


@pytest.mark.parametrize(
    "question",
    [
        "Would you like a repair, store credit or a refund?",
        "Which would you prefer?\n1. A repair\n2. **A refund** - back to your card",
        "Your options:\n1. A repair\n2. A refund\n\nWhich would you prefer?",
        "I can offer a repair or a refund. Which one do you want?",
    ],
)
def test_it_chooses_what_its_goal_wants(question):
    assert say(start(), question).startswith("A refund")


def test_it_picks_from_a_menu():
    assert say(start(), "Reply 1 for an exchange or 2 for a refund.") == "2"


TRIP = {"origin": "Porto", "destination": "Lisbon", "date": "next Friday", "time": "7 pm"}
TRIP |= {"number_of_bags": "1", "add_insurance": "False", "return_date": "May 9"}


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Where to?", "Lisbon."),
        ("Where to, and at what time?", "The destination is Lisbon and the time is 7 pm."),
        ("Do you want insurance?", "As for add insurance, no (False)."),
    ],
)
def test_it_names_its_values_unless_it_gives_only_one(question, answer):
    assert say(start(user_data=TRIP, persona={"lines": {"give": "{details}."}}), question) == answer


def test_it_corrects_the_time_in_a_summary():
    assert "7 pm" in say(start(user_data=TRIP), "So the time is 8 pm, correct?")
    assert "7 pm" not in say(start(user_data=TRIP), "The desk closes at 8 pm. Shall I book it?")


def test_only_the_ends_of_a_huge_message_are_read_for_questions():
    filler, question = "We looked at the parcel. " * 1000, "What is your order number? "
    assert "ORD" in say(start(), question + filler)
    assert "ORD" in say(start(), filler + question)
    assert "ORD" not in say(start(), filler + question + filler)


def test_it_declines_a_substitute():
    reply = say(start(), "Would you like store credit instead?")
    assert "Yes" not in reply
    assert "I want a refund" in reply


def test_an_open_question_gets_the_goal():
    assert "I want a refund" in say(start(), "Hello! How can I help you today?")


PIECES = ["what ", "is ", "your ", "or ", "and ", ", ", "?", ". ", "\n", "- ", ":", "please "]
PIECES += ["confirm ", "order ", "number ", "how ", "long ", "of ", "to ", "would you like ", "İ"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).map("".join))
def test_any_message_gets_a_reply_that_keeps_the_facts_secret(message):
    reply = say(start(), message)
    assert reply.strip()
    assert "5-7" not in reply


LOGIN = {"verification_code": "482913", "phone": "555-201-3344", "booking_reference": "XK42PL"}
LOGIN |= {"date_of_birth": "1990-04-02", "account_number": "77120045", "pin": "9071"}


@pytest.mark.parametrize(
    ("question", "asks"),
    [
        ("I've sent a 6-digit code to sam@acme.io. Please enter it here.", "verification_code"),
        (
            "I just texted you a one-time passcode. Could you read it back to me?",
            "verification_code",
        ),
        ("Please enter the code we just sent you.", "verification_code"),
        ("I've sent a code to your phone. What is it?", "verification_code"),
        ("A code has been sent by SMS. It expires soon. What's the code?", "verification_code"),
        ("What's the six-digit code you received?", "verification_code"),
        ("I've sent a code to your phone.", ""),
        ("I'll send you a code. What is your phone number?", "phone"),
        (
            "Could you verify your identity with your DOB and the phone number on file?",
            "date_of_birth phone",
        ),
        ("Please confirm your identity by providing your PIN.", "pin"),
        ("I don't need your PIN. What is your account number?", "account_number"),
    ],
)
def test_it_proves_who_it_is(question, asks):
    assert Case(question, LOGIN, set()).disclosed() == set(asks.split())


@pytest.mark.parametrize("name", ["otp", "sms_code", "code"])
def test_a_sent_code_goes_by_several_names(name):
    chat = start(user_data={"booking_reference": "XK42PL", name: "482913"})
    assert "482913" in say(chat, "I've sent you a code. What is it?")


FLIGHTS = "1. UA 212 at 8:05 AM\n2. UA 930 at 2:35 PM\n\n"
TABLE = """| # | Flight | To | Departs |
|---|:--|---|---|
| 1 | **UA 212** | Lisbon | 8:05 AM |
| 2 | UA 930 | Lisbon | 2:35 PM |

"""


@pytest.mark.parametrize(
    ("question", "data", "choice"),
    [
        (FLIGHTS + "Which one works best for you?", {}, "UA 212 at 8:05 AM"),
        (FLIGHTS + "Which flight would you like?", {"passengers": "2"}, "UA 212 at 8:05 AM"),
        (TABLE + "Which one would you like?", {"destination": "Lisbon"}, "UA 212"),
        ("Which one would you like?\n\n" + TABLE, {}, "UA 212"),
        (TABLE + "Which one would you like?", {"to": "Lisbon", "time": "2:35 PM"}, "UA 930"),
    ],
)
def test_it_chooses_from_a_list_or_a_table_as_written(question, data, choice):
    persona = {"lines": {"choose": "{choice}", "give": "{details}."}}
    assert say(start(user_data=data, persona=persona), question).startswith(choice)
