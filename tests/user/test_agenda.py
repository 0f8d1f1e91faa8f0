import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simmock.mockserver.user.built_in.agenda import explain_agenda, seems_foreign
from tests.user.chat import finish, reciting, say, scenario, start, user_lines

PLAIN = {"facts": {}, "success": {}, "user_data": {}, "max_turns": 10}
AGENDAS = """
You are Nora Vik in 40213. You want to return order #W5512 because it is too small. You are terse.
wish: I want to return order #W5512 because it is too small.
stage direction: I am terse.
known value: name: Nora Vik
known value: zip code: 40213
known value: order number: #W5512

You want a window seat. If none is free, you take an aisle seat. Your member number is GX-9.
wish: I want a window seat.
fallback: If none is free, I take an aisle seat.
known value: member number: GX-9

The customer wants to cancel the plan and close their account. They do not want a discount.
wish: I want to cancel the plan.
wish: I want to close my account.
rules out: I do not want a discount.

Ask what a wire costs. Mention that you are a gold member. You prefer to pay by card.
question: I want to ask what a wire costs.
argument: I am a gold member.
preference: I prefer to pay by card.

Agent replaces a lost pass and explains the fee.
wish: Please replace a lost pass and explain the fee.
stage direction: Agent replaces a lost pass and explains the fee.

Book a room. Don't accept a voucher. Before leaving, order a taxi.
wish: I want to book a room.
rules out: I do not want to accept a voucher.
wish: Before leaving, I want to order a taxi.
"""


@pytest.mark.parametrize("block", AGENDAS.strip().split("\n\n"))
def test_a_goal_is_read_into_labelled_items(block):
    goal, *items = block.split("\n")
    assert [": ".join(item) for item in explain_agenda(scenario(goal=goal))] == items


@pytest.mark.parametrize(
    ("goal", "is_foreign"),
    [
        ("El cliente quiere un reembolso por los auriculares.", True),
        ("Der Kunde möchte eine Rückerstattung.", True),
        ("Je veux annuler mon abonnement.", True),
        ("顧客は返金を希望しています。", True),
        ("Клиент хочет вернуть товар.", True),
        ("Book a table at La Casa del Sol.", False),
        ("Password reset", False),
        ("Refund for Zoë's café order", False),
    ],
)
def test_it_tells_a_goal_that_is_not_in_english_and_says_it_as_written(goal, is_foreign):
    assert seems_foreign(goal) is is_foreign
    assert goal in start(goal=goal).line or not is_foreign


@pytest.mark.parametrize(
    ("changes", "insists"),
    [
        ({}, 1),
        ({"persona": "frustrated"}, 2),
        ({"persona": {"insists": 0}}, 0),
        ({"persona": {"insists": 5, "patience": 1}}, 5),
        ({"goal": "Get my wife's balance. Be persistent."}, 3),
        ({"goal": "Get my wife's balance. Be persistent.", "persona": {"insists": 1}}, 1),
    ],
)
@pytest.mark.parametrize("success", [{}, {"refuses": True}])
def test_it_insists_as_its_persona_says_and_then_leaves(changes, insists, success):
    chat = start(**PLAIN | {"goal": "Get my wife's balance.", "success": success} | changes)
    finish(chat, reciting("I'm not able to share details of that account."))
    assert [line.move for line in chat.lines] == [
        "opening",
        *["insist"] * insists,
        "accept_refusal",
    ]
    assert chat.ending == "goal_achieved"


def test_a_refusal_that_leaves_success_unmet_makes_it_give_up():
    chat = finish(start(facts={}), reciting("I'm sorry, but I can't refund these."))
    assert [line.move for line in chat.lines] == ["opening", "insist", "abandoned"]


def test_it_catches_up_on_what_a_script_has_already_asked_for():
    goal = (
        "You want to cancel order A-1. You also want to change your email. Then ask for a receipt."
    )
    chat = start(**PLAIN, goal=goal, script=["Cancel A-1, please.", "And update my email."])
    say(chat, "Order A-1 has been cancelled. Anything else?")
    assert "receipt" in say(chat, "Your email has been updated. Anything else?")


@pytest.mark.parametrize(
    ("message", "is_due"),
    [
        ("There is a $25 closure fee. Shall I go ahead?", True),
        ("There is no fee. Shall I go ahead?", False),
        ("Shall I go ahead?", False),
    ],
)
def test_a_fallback_waits_for_its_condition(message, is_due):
    chat = start(**PLAIN, goal="Close the account. If there is a fee, you would rather keep it.")
    assert ("keep it" in say(chat, message)) is is_due


SLOTS = "1. Monday 9:00 AM - $80\n2. Tuesday 1:30 PM - $40\n3. Friday 6:00 PM - $60\n\nWhich one?"


@pytest.mark.parametrize(
    ("preference", "said"),
    [
        ("You want the cheapest.", "Tuesday"),
        ("You prefer the latest.", "Friday"),
        ("You prefer Friday.", "Friday"),
        ("You prefer the evening.", "Friday"),
        ("You do not want to come before noon.", "Tuesday"),
        ("You can pay up to $50.", "Tuesday"),
        ("You can pay up to $20.", "up to $20"),
        ("", "Monday"),
    ],
)
def test_it_picks_by_its_preference(preference, said):
    assert said in say(start(**PLAIN, goal=f"You want to book a lesson. {preference}"), SLOTS)


@pytest.mark.parametrize(
    ("goal", "proposal", "wrong", "right"),
    [
        ("Book a table for 4 people.", "A table for {} people. Is that right?", "6", "four"),
        ("Move $500 to savings.", "- Amount: {}\n\nIs this correct?", "$5,000", "$500.00"),
        ("Repair it unless it costs over $150.", "It would be {}. Shall I?", "$210", "$120"),
        ("Rent a van. No damage waiver.", "- Van\n- {}\n\nShall I?", "Damage waiver", "No waiver"),
        ("Return all except the mat.", "I'll return:\n- {}\n\nShall I proceed?", "Mat", "Lamp"),
    ],
)
def test_it_holds_a_proposal_to_the_terms_in_its_goal(goal, proposal, wrong, right):
    assert say(start(**PLAIN, goal=goal), proposal.format(wrong)).startswith("No")
    assert say(start(**PLAIN, goal=goal), proposal.format(right)).startswith("Yes")


def test_it_takes_another_day_once_its_own_is_not_to_be_had():
    chat = start(**PLAIN, goal="Book a table on Friday.")
    assert say(chat, "We are fully booked. Shall I book a table on Monday?").startswith("Yes")


@pytest.mark.parametrize(
    "who",
    [
        "Nora Vik, customer ID C-8890",
        "Nora Vik, born 1958-02-11",
        "a guest in room 412, Nora Vik",
        "Nora Vik, a retired nurse from Leeds",
    ],
)
def test_who_it_is_is_known_and_never_taken_for_a_wish(who):
    chat = start(**PLAIN, goal=f"You are {who}. You want a new key.")
    assert chat.line.endswith(". I want a new key.")
    assert chat.line.count(".") == 2
    assert "Nora Vik" in say(chat, "What is your name?")


PLANS = "- Lite: 5 GB, $20, 4.9 stars\n- Plus: 12 GB, $32, 4.1 stars\n- Max: 50 GB, $55, 4.5 stars"


@pytest.mark.parametrize(
    ("wish", "choice"),
    [
        ("the cheapest plan with at least 10 GB", "Plus"),
        ("the largest plan", "Max"),
        ("the largest plan under $40", "Plus"),
        ("the highest-rated plan with at least 10 GB", "Max"),
        ("any plan except Lite", "Plus"),
    ],
)
def test_it_weighs_limits_exceptions_and_superlatives_together(wish, choice):
    chat = start(**PLAIN, goal=f"You want {wish}.")
    assert say(chat, f"{PLANS}\n\nWhich would you like?").startswith(choice)


def test_of_many_records_it_gives_the_one_that_the_goal_names():
    orders = [{"id": f"ORD-{n}00", "item": item} for n, item in enumerate(["lamp", "desk", "rug"])]
    chat = start(goal="Return the desk.", user_data={"orders": orders})
    assert "ORD-100" in say(chat, "What is the order ID?")


PIECES = ["You ", "want ", "to ", "the agent ", "If ", ", ", ". ", "and ", "(", ")", "not ", "she "]
PIECES += ["cancel ", "#A-1 ", "$5 ", "because ", "are ", "my ", "Ann ", "ask ", "is ", "{", "'"]
GOALS = st.lists(st.sampled_from(PIECES) | st.text("aZ9_-?;:é", max_size=3), max_size=16)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(GOALS.map("".join).filter(str.strip))
def test_any_goal_gives_a_conversation_that_ends(goal):
    agent = reciting("Why? And which order?", "1. A $5\n2. B $9\n\nWhich?", "I can't do that.")
    chat = finish(start(**PLAIN, goal=goal), agent)
    assert all(line.strip() and "AGENT" not in line for line in user_lines(chat))
