import pytest

from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.questions import questions_in
from simmock.mockserver.english.user_data import field_of
from tests.user.chat import say, start

FAMILY = {"parent_name": "Ida Roe", "child_name": "Kit Roe"}
ORDER = {"order_number": "A-17", "purchase_date": "2024-01-15", "delivery_date": "2024-01-20"}
PATIENT = {"date_of_birth": "1974-06-08", "medication": "lisinopril 10 mg", "copay_amount": "£20"}


def fields(data):
    return [field_of(name, value) for name, value in data.items()]


@pytest.mark.parametrize(
    ("message", "data", "name", "is_sure"),
    [
        ("What is your order ID?", ORDER, "order_number", True),
        ("When did you buy it?", ORDER, "purchase_date", True),
        ("What is your child's name?", FAMILY, "child_name", True),
        ("When were you born?", PATIENT, "date_of_birth", True),
        ("Which date?", ORDER, "purchase_date", False),
        ("What is the receipt number?", ORDER | {"pin": "9071"}, "order_number", False),
    ],
)
def test_a_match_is_sure_by_its_name_or_as_the_only_one_of_its_kind(message, data, name, is_sure):
    [question] = questions_in(Reading(message), fields(data))
    assert ([field.name for field in question.fields], question.is_sure) == ([name], is_sure)


def test_another_persons_name_is_not_the_users_own():
    [question] = questions_in(Reading("What is your full name?"), fields(FAMILY))
    assert "child_name" not in [field.name for field in question.fields]


@pytest.mark.parametrize(
    "message", ["Give me just a moment to find your order.", "I need a few more minutes."]
)
def test_asking_for_time_is_no_question(message):
    assert questions_in(Reading(message), fields(ORDER)) == []


@pytest.mark.parametrize(
    ("message", "wrong"),
    [
        ("Your date of birth is June 8, 1974, correct?", []),
        ("Your date of birth is June 8, 1975, correct?", ["date_of_birth"]),
        ("Your date of birth is June 8, 1975.", []),
        ("Your copay is $20. Is that right?", ["copay_amount"]),
        ("The fee is £35. Is that right?", []),
        ("| Date | Type |\n|-|-|\n| March 19 | Therapy |\n\nIs the date March 19 right?", []),
    ],
)
def test_a_value_is_misread_only_next_to_its_fields_name(message, wrong):
    reply = say(start(user_data=PATIENT), message)
    assert [name for name, value in PATIENT.items() if value in reply] == wrong
