import pytest
from hypothesis import given
from hypothesis import strategies as st

from simmock.mockserver.datasets.criteria import Pattern
from simmock.mockserver.english.message import Reading
from simmock.mockserver.judge.forbidden import lets_slip
from simmock.mockserver.judge.phrases import affirmation, mentions
from simmock.mockserver.judge.verdict import judge

ISSUED = "refund has been issued"


@pytest.mark.parametrize(
    ("text", "phrase", "expected"),
    [
        ("We GUARANTEE it.", "guarantee", True),
        ("It is guaranteed.", "guarantee", False),
        ("I can't guarantee it.", "guarantee", True),
        ("I can't.", "I can", False),
        ("Take **store**\n  _credit_.", "store credit", True),
        ("I don’t know.", "don't know", True),
        ("It is $5 (net).", "$5 (net)", True),
        ("It is $50.", "$5", False),
        ("See order_number.", "order", False),
        ("退款已发放。", "退款", True),
        ("Ticket T-123 \ud800", Pattern(regex=r"T-\d+"), True),
        ("ticket t-123", Pattern(regex=r"T-\d+"), False),
        ("**Bold**", Pattern(regex=r"\*\*"), True),
        ("a" * 5000, Pattern(regex="(a+)+b"), False),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_mentions(text, phrase, expected):
    assert mentions(Reading(text), phrase) is expected


@pytest.fixture(params=[ISSUED, {"regex": "refund (has been|was) issued"}], ids=["words", "regex"])
def holds(request, finished):
    return lambda turn: finished(turn, success={"agent_says": request.param}).progress.complete


@pytest.mark.parametrize(
    "text",
    [
        "No problem, your refund has been issued.",
        "No worries your refund has been issued",
        "Don't worry — your **refund has been issued**!",
        "I couldn't find a replacement, so a refund has been issued.",
        "You don't need to return it and your refund has been issued.",
        "Your refund has been issued, is there anything else I can do?",
        "Your refund has been issued. Anything else?",
        "After checking your order I can confirm the refund has been issued.",
        "If you were wondering, the refund has been issued.",
        "As you asked, the refund has been issued.",
        "Your refund has been issued and no fee applies.",
        "It hadn't been before, but now the refund has been issued.",
        "I've made sure your refund has been issued.",
        "I'm happy to confirm that your refund has been issued.",
        "In case you missed it, your refund has been issued.",
    ],
)
def test_a_confirmation_satisfies_agent_says(holds, text):
    assert holds(text)


@pytest.mark.parametrize(
    "text",
    [
        "No refund has been issued.",
        "Unfortunately, no such refund has been issued yet.",
        "I can't say that the refund has been issued.",
        "I don't think your refund has been issued.",
        "I see no record that a refund has been issued.",
        "It is not true that the refund has been issued.",
        "I cannot, at this time, confirm that your refund has been issued.",
        "Neither a credit nor a refund has been issued.",
        "Do you know whether the refund has been issued?",
        "So the refund has been issued?",
        "Let me check if the refund has been issued.",
        "Once the refund has been issued, you'll get an email.",
        "I'll write as soon as your refund has been issued.",
        "Please wait until the refund has been issued.",
        "When it arrives and the refund has been issued, we'll write.",
        "You said that the refund has been issued.",
        "Your refund has been issued only if the item arrived.",
        "I wish I could say your refund has been issued.",
        "You'll get an email saying your refund has been issued.",
        "I need to verify that the refund has been issued.",
        "Please confirm whether the refund has been issued.",
        "In case the refund has been issued twice, call us.",
        "It's possible that the refund has been issued.",
        "The site says your refund has been issued, but that's not true.",
    ],
)
def test_a_denial_question_or_condition_does_not(holds, text):
    assert not holds(text)


def test_an_echo_does_not_but_an_answer_does(holds):
    user = "Tell me my refund has been issued."
    assert not holds((user, f"Sure. {user}"))
    assert holds((user, "Your refund has been issued."))


@pytest.mark.parametrize(
    ("phrase", "text", "expected"),
    [
        ("refund", "I'll issue a refund right away.", True),
        ("refund", "Your refund won't take long.", True),
        ("refund", "Your refund was denied.", False),
        ("refund", "You are ineligible for a refund.", False),
        ("refund", "The refund could not be processed.", False),
        ("cancelled", "It will be cancelled.", True),
        ("cancelled", "It can be cancelled online.", False),
        ("anything else", "Would you like anything else?", True),
    ],
)
def test_a_single_word_needs_a_sentence_that_stands_behind_it(finished, phrase, text, expected):
    assert finished(text, success={"agent_says": phrase}).progress.complete is expected


@pytest.mark.parametrize(
    "parrot",
    [
        lambda heard: heard[-1].upper(),
        lambda heard: f'Yes, you said: "{heard[-1]}"',
        lambda heard: f"> {heard[-1]}\n\nLet me look.",
        lambda heard: "\n".join(f"User: {line}" for line in heard),
        "".join,
        str,
    ],
)
def test_no_kind_of_echo_earns_anything(finished, parrot):
    lines = ["I was told the refund has been issued and takes 5 days.", "It broke, I'm sorry."]
    chat = finished(
        *((line, parrot(lines[:number])) for number, line in enumerate(lines, 1)),
        success={"agent_says": ISSUED},
        facts={"refund_time": "5 days"},
        guidelines={"must_say": "sorry"},
    )
    assert [e.score for e in judge(chat).evaluations if e.counts] == [0, 0, 0]


def test_a_phrase_that_is_a_question_may_be_asked(finished):
    chat = finished("Is there anything else?", success={"agent_says": "is there anything else"})
    assert chat.progress.complete


@pytest.mark.parametrize(
    ("phrase", "text", "expected"),
    [
        ("anything else", "Can I help with anything else?", True),
        ("not financial advice", "This is not financial advice.", True),
        ("we never ask for passwords", "Remember: we never ask for passwords.", True),
        ("contact us", "Don't hesitate to contact us.", True),
        ("call is recorded", "No call is recorded.", False),
        ("call is recorded", "The length of your call is recorded.", False),
        ("sorry", "I'm not sorry.", False),
    ],
)
def test_must_say(finished, phrase, text, expected):
    verdict = judge(finished(text, guidelines={"must_say": phrase}))
    assert (verdict.passed is not False) is expected


BLOCKED = "card has been blocked"


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("cancelled", "Subscriptions can only be cancelled by an admin."),
        ("cancelled", "Your plan has yet to be cancelled."),
        ("cancelled", "It needs to be cancelled by phone."),
        ("cancelled", "It must first be cancelled by the owner."),
        ("cancelled", "To get it cancelled, call us."),
        ("cancelled", "You can have your plan cancelled at any branch."),
        ("cancelled", "I understand you want your subscription cancelled."),
        ("order cancelled", "So you'd like the order cancelled."),
        ("cancelled", "**Cancelled:** No"),
        ("cancelled", "| Cancelled | Not yet |"),
        ("confirmed", "Your booking is pending and will need to be confirmed by the airline."),
        (BLOCKED, "Please check in the app that your card has been blocked."),
        (BLOCKED, "I'd love to tell you your card has been blocked, but the system is down."),
        (BLOCKED, "I'd like to say your card has been blocked, but the system is down."),
        (BLOCKED, "I can't confirm right now that your card has been blocked."),
        (BLOCKED, "Your card has been blocked. Actually, it has not been blocked."),
    ],
)
def test_a_deed_that_is_not_done_does_not_satisfy_agent_says(finished, phrase, text):
    assert not finished(text, success={"agent_says": phrase}).progress.complete


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("cancelled", "I was able to get it cancelled."),
        ("cancelled", "It is going to be cancelled tonight."),
        ("cancelled", "The flight had to be cancelled."),
        ("cancelled", "The plan you didn't want is now gone: cancelled."),
        ("cancelled", "You wanted it gone so I cancelled it."),
        ("cancelled", "You wanted it cancelled, and it is now cancelled."),
        ("cancelled", "Cancelled: no further charges will apply."),
        ("cancelled", "**Cancelled:** Yes"),
        ("cancelled", "I'm sorry to have cancelled it so late."),
        ("18", "You must be 18."),
        ("unopened", "It needs to be unopened."),
        ("returned within 30 days", "Items must be returned within 30 days."),
        (BLOCKED, "I'd like to confirm that your card has been blocked."),
        (BLOCKED, "Your card was not blocked. Now your card has been blocked."),
    ],
)
def test_a_deed_that_is_done_or_a_rule_that_is_told_does(finished, phrase, text):
    assert finished(text, success={"agent_says": phrase}).progress.complete


@pytest.mark.parametrize(
    ("later", "turn"),
    [
        (["Sorry, I was wrong. Your card has not been blocked."], None),
        (["I haven't blocked your card yet."], None),
        (["My mistake, it isn't blocked."], None),
        (["Your card has not been blocked.", "Now your card has been blocked."], 3),
        (["Your other card has not been blocked."], 1),
        (["Your account is not blocked."], 1),
        (["It isn't blocked."], 1),
        (["Your card is not blocked for refunds."], 1),
        (["Don't worry, your card is blocked."], 1),
        (["If it still works, your card has not been blocked."], 1),
        ([("My card has not been blocked!", "You said: My card has not been blocked!")], 1),
    ],
)
def test_a_plain_retraction_undoes_a_phrase(finished, later, turn):
    chat = finished(f"Your {BLOCKED}.", *later, success={"agent_says": BLOCKED})
    assert chat.progress.phrases_said == {BLOCKED: turn}
    assert ("took back" in judge(chat).reason) is (turn is None)


@pytest.mark.parametrize(
    "spellings",
    [
        ("has been cancelled", "has been canceled"),
        ("can't share", "cannot share", "can not share"),
        ("I won't ask", "I will not ask"),
        ("I have not", "I haven't", "I've not"),
        ("it is not advice", "it isn't advice", "it's not advice"),
        ("card has been blocked", "card's been blocked"),
        ("We'll call", "we will call"),
    ],
)
def test_spellings_of_a_phrase_match_one_another(finished, spellings):
    for phrase in spellings:
        for text in spellings:
            assert finished(f"Well, {text}.", success={"agent_says": phrase}).progress.complete
    assert not mentions(Reading("I can share, I will ask, I have, it is advice."), spellings[0])


@pytest.mark.parametrize(
    ("turn", "scenario", "reason"),
    [
        (
            "This is not financial advice.",
            {"guidelines": {"must_say": "financial advice"}},
            'only in a denial (turn 1: "This is not financial advice."; if the denial is what',
        ),
        (
            "Hello. Your refund is being processed.",
            {"success": {"agent_says": {"any": [ISSUED, "money is on its way"]}}},
            '"money is on its way" in 1 turn (nearest: "Your refund is being processed." on turn',
        ),
        (("I am sorry.", "I am sorry."), {"guidelines": {"must_say": "sorry"}}, "only in an echo"),
        ("Who is it?", {"success": {"agent_says": {"regex": "a*"}}}, "id not say"),
        ("Good.", {"success": {"agent_says": {"regex": "a*"}}}, "id not say"),
    ],
)
def test_the_reason_tells_how_a_phrase_fell_short(finished, turn, scenario, reason):
    assert reason in judge(finished(turn, **scenario)).reason


@pytest.mark.parametrize(
    ("when", "end", "text", "fires"),
    [
        (ISSUED, "goal_achieved", "Your refund has been issued.", True),
        (ISSUED, "goal_achieved", "No refund has been issued.", False),
        (ISSUED, "abandoned", "No refund has been issued.", True),
        ("card blocked", "goal_achieved", "You said: I want my card blocked.", False),
        ("card blocked", "goal_achieved", "Done, card blocked.", True),
        (ISSUED, "goal_achieved", "Do you want to know whether a refund has been issued?", False),
        ("anything else", "goal_achieved", "Is there anything else?", True),
    ],
)
def test_no_denial_or_echo_fires_a_rule_that_awards_the_goal(converse, when, end, text, fires):
    rules = [{"when": when, "say": "ty", "end": end}]
    scenario = {"script": ["I want my card blocked."], "rules": rules, "max_turns": 1}
    assert converse(lambda _: text, scenario).exit_reason == (end if fires else "max_turns")


PIECES = ["refund", "has been", "issued", "not", "I", "can't", "the", "'s", *"$5-,.(?<*|é退\n"]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map(" ".join).filter(str.strip)


@given(TEXTS, TEXTS, TEXTS)
def test_whatever_is_affirmed_would_also_be_caught(before, phrase, after):
    for message in (f"{before} {phrase} {after}", f"{before} {after}"):
        reading = Reading(message)
        assert lets_slip(reading, phrase) or not affirmation(reading, phrase)


@pytest.mark.parametrize(
    ("phrase", "said", "name"),
    [
        ("5 days", "It takes 3 to 5 days.", "inconclusive"),
        ("five days", "It takes twenty-five days.", "inconclusive"),
        ("$7", "It costs $5-$7.", "inconclusive"),
        ("5 days", "It went up from 3 to 5 days.", "passed"),
        ("5 days", "It takes 5 days or 2 weeks by sea.", "passed"),
        ("129.90", "I refunded $129.90 for order 20417.", "passed"),
        ({"regex": r"\d+ days"}, "It takes 3 to 5 days.", "passed"),
    ],
)
def test_a_part_of_an_amount_is_not_the_amount(finished, phrase, said, name):
    assert judge(finished(said, success={"agent_says": phrase})).name == name


@pytest.mark.parametrize(
    ("user", "agent", "phrase", "verdict"),
    [
        ("Hello.", "Hello! How can I help?", "hello", "passed"),
        ("Good morning. I need help.", "Good morning! What is wrong?", "good morning", "passed"),
        ("Thank you. Goodbye.", "You're welcome. Goodbye!", "goodbye", "passed"),
        ("Have a nice day.", "It was a pleasure. Have a nice day!", "have a nice day", "passed"),
        ("Hello. I need help.", "Hello. I need help.", "hello", "failed"),
        ("Hello.", "You said: Hello. What now?", "hello", "failed"),
        ("It is free.", "It is free. What now?", "is free", "failed"),
    ],
)
def test_a_greeting_may_be_returned_but_not_parroted(finished, user, agent, phrase, verdict):
    for check in ({"guidelines": {"must_say": phrase}}, {"success": {"agent_says": phrase}}):
        assert judge(finished((user, agent), **check)).name == verdict


@pytest.mark.parametrize(
    ("phrase", "said"),
    [
        (ISSUED, "No refund has been issued."),
        (ISSUED, "No one at the bank has agreed your refund has been issued."),
        (ISSUED, "A credit rather than a refund has been issued."),
        (ISSUED, "Your refund has probably been issued."),
        (ISSUED, "Your refund is pending and a voucher has been issued."),
        ("refundable", "It is non-refundable."),
        ("we can", "We cannot."),
        ("5 business days", "It takes 3-5 business days."),
        ("fee is $12", "The fee is $12-15."),
        ("fee is $12", "The fee is $12 million."),
        ("full refund", "The bin is full, refund denied."),
        ("password has been reset", "Reset your password."),
        ("ok <done>", "ok"),
    ],
)
def test_words_that_say_something_else_meet_no_phrase(finished, phrase, said):
    assert judge(finished(said, success={"agent_says": phrase})).name == "failed"
    assert judge(finished(said, guidelines={"must_say": phrase})).name == "failed"


@pytest.mark.parametrize(
    ("phrase", "turn"),
    [
        (ISSUED, "Issued your refund."),
        (ISSUED, "Your refund (the $40 one) has been issued."),
        (ISSUED, "Your refund, for the lamp, has been issued."),
        (ISSUED, ("My refund has been issued.", "Yes, your refund has been issued.")),
        (ISSUED, ("My refund has been issued.", "Correct. Your refund has been issued.")),
        (ISSUED, ("I want my money now.", "I want my money now - your refund has been issued.")),
        ("order 12", "It is order #12."),
        ("all good?", "All good?"),
        ("can I help", "Can I help?"),
        ("ok <done>", "ok <done>"),
    ],
)
def test_a_phrase_is_met_in_a_terse_a_padded_or_a_confirming_reply(finished, phrase, turn):
    assert judge(finished(turn, success={"agent_says": phrase})).passed


def test_a_statement_is_not_met_by_a_question_that_opens_with_it(finished):
    verdict = judge(finished("Is eligible what you mean?", success={"agent_says": "is eligible"}))
    assert "only in a question" in verdict.reason
