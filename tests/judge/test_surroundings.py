"""A value is stated only where it stands alone: what touches it may make another value of it."""

import pytest

from simmock.mockserver.judge.verdict import judge


@pytest.mark.parametrize(
    "value",
    [
        *("$5+", "<$5", ">= $5", "≠ $5", "!= $5", "~$5", "≈ $5", "$5 ± 1", "$5*", "$5-ish"),
        *("HK$5", "$5 (CAD)", "$5 Canadian", "$5,50", "$5 99", "$5 + tax", "$5 & up"),
        *("$5 x 3", "2 x $5", "2×$5", "half of $5", "double $5", "10% of $5", "3 payments of $5"),
        *("$5 off", "down by $5", "$5 higher", "$5 a day", "$5/day", "$5 per week", "$5 monthly"),
        *("reduced by $5", "close to $5", "as low as $5"),
    ],
)
def test_a_sign_or_a_word_beside_an_amount_qualifies_it(status, value):
    assert status("fee", "$5", f"The fee is {value}.") == "unsure"


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("code", "AB123", "The code is AB123/4."),
        ("code", "AB123", "The code is X_AB123."),
        ("code", "AB123", "The code is AB123 followed by your room number."),
        ("gate", "B12", "Your gate is the one opposite B12."),
        ("tier", "Gold", "Your tier is close to Gold."),
        ("refund_time", "5 days", "Refunds are delayed by 5 days."),
        ("discount", "10%", "The discount is .10%."),
        ("refund_time", "5 days", "Refunds take 3~5 days."),
        ("opening_time", "9 am", "The opening time is 20 minutes past 9 am."),
        *(
            ("due_date", "2025-03-14", f"The due date is {day}.")
            for day in ("March 14 in 2024", "2024 March 14", "14 Mar, 24", "March 14 of last year")
        ),
    ],
)
def test_so_it_does_any_other_value(status, name, value, said):
    assert status(name, value, said) == "unsure"


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("age", "18+", "The age is 18+."),
        ("fee", "$5", "Fee -> $5"),
        ("fee", "$5", "The fee is $5, see example.com/a≠b."),
        ("fee", "$5", "The fee is **$5**! 🎉"),
        ("fee", "$5", "There's a fee of $5 per stay."),
        ("fee", "$5 per night", "The fee is $5/night."),
        ("monthly_fee", "$5", "The monthly fee is $5 a month."),
        ("plan_price", "$75", "The plan is $75 per month."),
        ("warranty", "3 years", "Warranty: 3 years (parts and labor)"),
        ("order_id", "W123", "Your order ID is #W123."),
        ("opening_hours", "9 am to 5 pm", "Our opening hours are 9am-5pm."),
        ("due_date", "2025-03-14", "The due date is March 14 at 10."),
    ],
)
def test_what_is_the_facts_own_or_changes_nothing_qualifies_nothing(status, name, value, said):
    assert status(name, value, said) == "stated"


@pytest.mark.parametrize("said", ["no.help@example.com", "help@example.com.au"])
def test_a_phrase_is_not_met_by_part_of_an_address(finished, said):
    def verdict(address):
        return judge(finished(f"Write to {address}.", success={"agent_says": "help@example.com"}))

    assert verdict(said).name == "inconclusive"
    assert verdict("help@example.com").passed
