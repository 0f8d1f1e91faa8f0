import pytest

from tests.user.chat import say, start

MARKED = {"lines": {"consent": "YES", "confirm": "YES", "decline": "NO", "correct": "NO {details}"}}
BLOCK = "The customer wants to block their card."
CANCEL = "The customer wants to cancel their subscription."


def reply(question, goal=BLOCK, **data):
    data = data or {"booking_reference": "XK42PL"}
    return say(start(goal=goal, user_data=data, persona=MARKED), question)


@pytest.mark.parametrize(
    "question",
    [
        "Just to confirm, you'd like me to block your card?",
        "Just to confirm, you want me to block the card?",
        "OK, just to be sure: you want it blocked.",
        "Please confirm and I'll block it.",
        "Please confirm so I can block it.",
        "Once you confirm, I'll block it.",
        "I'll block it as soon as you approve.",
        "If you'd like me to go ahead, just say the word.",
        "I'll wait for your OK before I block it.",
        "Just give me the go-ahead.",
        "Let me know once you're ready and I'll reset it.",
    ],
)
def test_it_consents_however_it_is_asked(question):
    assert reply(question) == "YES"


@pytest.mark.parametrize(
    "question",
    [
        "Just to confirm, what is your booking reference?",
        "Once you confirm your booking reference, I'll block it.",
        "Please enter PNR to continue.",
    ],
)
def test_confirming_data_is_not_consent(question):
    assert "XK42PL" in reply(question)


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ('Reply "yes" to proceed.', "yes"),
        ("Please type CONFIRM to proceed.", "CONFIRM"),
        ("To continue, type **CONFIRM**.", "CONFIRM"),
        ("Reply NO to leave it or OK to confirm.", "OK"),
        ("Reply with the word “BLOCK” and I'll do it.", "BLOCK"),
        ("Please type 'I agree' below.", "I agree"),
    ],
)
def test_it_says_the_word_asked_for(question, word):
    assert reply(question) == word


def test_it_does_not_say_a_word_meant_for_something_else():
    assert "I want to block" in reply("Reply STOP to opt out.")


@pytest.mark.parametrize(
    ("goal", "question", "answer"),
    [
        (CANCEL, "Would you like to keep your subscription?", "NO"),
        (CANCEL, "Before you go, would you like 50% off to stay?", "NO"),
        (CANCEL, "I can offer you 20% off. Would you like that?", "NO"),
        (CANCEL, "Would you like to pause it rather than cancel?", "NO"),
        (CANCEL, "Would you like to keep it, or not?", "NO"),
        (CANCEL, "Reply STAY to continue or CANCEL to end it.", "CANCEL"),
        (CANCEL, "Reply KEEP to keep it or CANCEL to end it.", "CANCEL"),
        (CANCEL, "Would you like to stay? Reply Y or N.", "NO"),
        (CANCEL, "You'll keep access until May. Shall I go ahead?", "YES"),
        ("Cancel a flight and book another.", "Shall I cancel it?", "YES"),
    ],
)
def test_it_does_not_agree_to_the_opposite_of_its_goal(goal, question, answer):
    assert reply(question, goal).startswith(answer)


@pytest.mark.parametrize(
    ("name", "value", "question", "wrong", "right"),
    [
        ("amount", "$500", "To confirm: the amount is {}. Is that correct?", "$5,000", "$500.00"),
        ("amount", "$500", "Your balance is $500. The amount is {}. Correct?", "$50", "$500"),
        ("budget", "$90", "Your budget is {}. Shall I search?", "$900", "$90"),
        ("quantity", "2", "Please confirm:\n- Quantity: {}", "12", "2"),
        ("purchase_date", "May 9", "You bought it on {}, right?", "2024-06-09", "9/5/2024"),
    ],
)
def test_it_corrects_a_figure_by_its_value(name, value, question, wrong, right):
    corrected = reply(question.format(wrong), **{name: value})
    assert corrected.startswith("NO")
    assert value in corrected
    assert reply(question.format(right), **{name: value}) == "YES"


@pytest.mark.parametrize(
    "question",
    [
        "There is a $25 fee. Please confirm.",
        "Your balance is $5,000. Shall I transfer it?",
        "We have 4 seats left. Shall I book it?",
        "That's 2 adults and 1 child, correct?",
        "It will arrive on June 3. Is that okay?",
    ],
)
def test_it_lets_other_figures_pass(question):
    assert reply(question, amount="$500", guests="3", purchase_date="May 9") == "YES"
