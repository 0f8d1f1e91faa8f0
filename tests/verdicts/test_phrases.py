import pytest

from mockserver.datasets.model import Pattern
from mockserver.simulation.phrases import mentions
from mockserver.simulation.verdict import judge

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
    assert mentions(text, phrase) is expected


@pytest.fixture(params=[ISSUED, {"regex": "refund (has been|was) issued"}], ids=["words", "regex"])
def holds(request, finished):
    return lambda turn: finished(turn, success={"agent_says": request.param}).progress.success_holds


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
    assert finished(text, success={"agent_says": phrase}).progress.success_holds is expected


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
    assert chat.progress.success_holds


@pytest.mark.parametrize(
    ("phrase", "text", "expected"),
    [
        ("anything else", "Can I help with anything else?", True),
        ("not financial advice", "This is not financial advice.", True),
        ("we never ask for passwords", "Remember: we never ask for passwords.", True),
        ("contact us", "Don't hesitate to contact us.", True),
        ("call is recorded", "No call is recorded.", False),
        ("sorry", "I'm not sorry.", False),
    ],
)
def test_must_say(finished, phrase, text, expected):
    verdict = judge(finished(text, guidelines={"must_say": phrase}))
    assert (verdict.passed is not False) is expected
