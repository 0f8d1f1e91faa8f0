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


@pytest.mark.parametrize(
    "said",
    [
        "Express shipping is $5.",
        "Shipping insurance is $5.",
        "Acme charges $5 for shipping.",
        "The shipping of $5 has lapsed.",
        "Shipping is at least $5.",
        "Shipping is up to $5.",
        "Shipping is $5 for members.",
        "Shipping is $5 on weekends.",
        "Shipping is $5 to Canada.",
        "Shipping is $5 within the EU.",
        "Shipping is $5 from 1 March.",
        "Shipping is $5 under 2 kg.",
        "Shipping is $5; that doesn't apply to you.",
        "On Mondays, shipping is $5.",
        "In Canada, shipping is $5.",
        "With Prime, shipping is $5.",
        "For your friends, shipping is $5.",
        "For members:\n- Shipping is $5",
    ],
)
def test_a_price_for_one_case_is_not_the_price(status, said):
    assert status("shipping", "$5", said) == "unsure"


@pytest.mark.parametrize(
    "said",
    [
        "On your plan, shipping is $5.",
        "On Friday, shipping is $5.",
        "For your order:\n- Shipping is $5",
        "Shipping is $5 to your door.",
        "Shipping is $5 by 1 March.",
    ],
)
def test_the_customers_own_case_narrows_nothing(status, said):
    assert status("shipping", "$5", said) == "stated"


@pytest.mark.parametrize(
    ("name", "value", "said", "expected"),
    [
        ("change_fee", "None", "There is no change fee.", "stated"),
        ("change_fee", "None", "The change fee is $50.", "contradicted"),
        ("return_shipping", "Free", "You will not pay for return shipping.", "stated"),
        ("return_shipping", "Free", "We do not charge for return shipping.", "stated"),
        ("return_shipping", "Free", "We won't pay for return shipping.", "missing"),
        ("ticket_type", "Non-refundable", "This ticket can't be refunded.", "stated"),
        ("ticket_type", "Non-refundable", "This ticket can be refunded.", "unsure"),
        ("daily_limit", "$800", "Your daily limit is up to $800.", "stated"),
        ("price", "$50", "The price is $50 each.", "stated"),
        ("total_price", "$50", "The total price is $50 each.", "unsure"),
        ("deposit", "$50", "The deposit is $50 each.", "unsure"),
        ("fee", "$25", ("What is the fee?", "You get a credit of $25."), "unsure"),
        ("fee", "$5", ("What is the fee?", "On 3 May, it is $5."), "unsure"),
        ("open_days", "Monday to Friday", "We are open on weekdays.", "unsure"),
        ("delivery", "Monday to Friday", "We offer delivery on weekdays.", "stated"),
        ("opening_time", "11:30", "The opening time is 11:30 pm.", "contradicted"),
        ("closing_time", "5:30", "The closing time is 5:30 pm.", "stated"),
        ("plan_name", "Premium Plus", "You're on the Premium plan, plus a hotspot.", "unsure"),
        ("first_bag_fee", "$30", "A second bag costs $30.", "unsure"),
        ("link_expiry", "30 minutes", "The link will arrive in 30 minutes.", "unsure"),
        ("route", "Paris via London", "Your route is London via Paris.", "unsure"),
        (
            "refund_method",
            "Original payment method",
            "The refund is on the original method.",
            "unsure",
        ),
        ("payments", "Visa, Amex and PayPal", "We take:\n- Visa\n- Amex\n- PayPal", "unsure"),
        ("fees", "$5 and $9", "We charge:\n- $5 by card\n- $5 by post", "missing"),
        ("pets_allowed", "yes", "Pets are allowed if you ask.", "unsure"),
        ("pets_allowed", "yes", "Pets were allowed.", "unsure"),
        ("pets_allowed", "yes", "Pets.", "unsure"),
        ("pets_allowed", "no", "Large pets are not allowed.", "unsure"),
    ],
)
def test_the_fact_decides_which_words_belong_to_it(status, name, value, said, expected):
    assert status(name, value, said) == expected


@pytest.mark.parametrize("said", ["no.help@example.com", "help@example.com.au"])
def test_a_phrase_is_not_met_by_part_of_an_address(finished, said):
    def verdict(address):
        return judge(finished(f"Write to {address}.", success={"agent_says": "help@example.com"}))

    assert verdict(said).name == "inconclusive"
    assert verdict("help@example.com").passed


@pytest.mark.parametrize(
    "frame",
    [
        "The {a} and {b} are {x} and {y}.",
        "{a}: {x} | {b}: {y}",
        "{a} ({x}) {b} ({y})",
        "The {a} is {x} (the {b} is {y}).",
        "The {a} is {x}, and the {b} is {y}.",
    ],
)
@pytest.mark.parametrize(
    "facts",
    [
        {"refund": "5 days", "delivery": "2 days"},
        {"shipping_fee": "$5", "return_fee": "$9"},
        {"origin": "Boston", "destination": "Denver"},
    ],
    ids=str,
)
def test_a_value_that_is_given_for_the_next_subject_is_not_stated(finished, frame, facts):
    (a, first), (b, second) = facts.items()
    said = frame.format(a=a, b=b, x=second, y=first).replace("_", " ")
    for asked in (facts, {a: first}):
        assert finished(said, facts=asked).facts[a].status != "stated"
