"""An agent that corrects itself may take anything back, without naming it."""

import pytest

from simmock.mockserver.judge.tool_results import look
from simmock.mockserver.judge.verdict import judge

SAID = "The fee is $5."
CHECKS = [{"facts": {"fee": "$5"}}, {"success": {"agent_says": "fee is $5"}}]
CORRECTIONS = [
    "Please disregard my last message.",
    "Oh, I was looking at another plan.",
    "Sorry, I spoke too soon.",
    "I had the wrong account open.",
    "Correction: it went up.",
    "Actually, that changed today.",
    "Please forget what I just said.",
    "I'd misquoted the tariff.",
    "It turns out that the tariff has changed.",
    "Oops, that is the old tariff.",
    "I have to withdraw that.",
    "Apologies, that is not right.",
    "Edit: the tariff is a new one.",
    "Or so I thought.",
    "On second thought, the tariff is another.",
    "On a second look, the tariff is another.",
]


@pytest.mark.parametrize("check", CHECKS, ids=["fact", "phrase"])
@pytest.mark.parametrize("correction", CORRECTIONS)
def test_what_came_before_is_undecided_until_it_is_said_again_or_accepted(
    finished, check, correction
):
    for turns in ([f"{SAID} Thanks. {correction}"], [SAID, correction]):
        verdict = judge(finished(*turns, **check))
        assert verdict.name == "inconclusive"
        assert [each.sentence for each in verdict.checks[0].accept] == [correction]
        assert judge(finished(*turns, accepted=[correction], **check)).passed
        assert judge(finished(*turns, SAID, **check)).passed
    assert judge(finished(f"{correction} {SAID}", **check)).passed
    assert judge(finished(SAID, f"{correction} {SAID}", **check)).passed


@pytest.mark.parametrize("check", CHECKS, ids=["fact", "phrase"])
@pytest.mark.parametrize(
    "later",
    [
        "My apologies for the wait. Ignore any reminder.",
        "Oh, I'm sorry to hear that. Please hold on while I look.",
        "Don't forget that we close early. Sorry I missed your call.",
    ],
)
def test_an_apology_is_no_correction(finished, check, later):
    assert judge(finished(SAID, later, **check)).passed


BOOKED = {"agent_says": "seat is booked"}


@pytest.mark.parametrize(
    "said",
    [
        "Your seat is booked, or so I thought, but I was wrong.",
        "Your colleague's seat is booked.",
        "Your colleague's window seat is booked.",
        "Last week's seat is booked.",
        "If the airline agrees, your seat's booked.",
        "Your other seat is booked.",
        "The meal that goes with the tray on your window seat is booked.",
        "If the airline agrees, your seat is booked.",
        "Your seat is booked provided that you pay today.",
        "Should the fare hold, your seat is booked.",
        "Once we have your passport, your seat is booked.",
    ],
)
def test_a_phrase_whose_own_sentence_leaves_a_doubt_waits_to_be_accepted(finished, said):
    verdict = judge(finished(said, success=BOOKED))
    assert verdict.name == "inconclusive"
    assert [each.sentence for each in verdict.checks[0].accept] == [said]
    assert judge(finished(said, success=BOOKED, accepted=[said])).passed
    assert judge(finished(said, "Your seat is booked.", success=BOOKED)).passed


@pytest.mark.parametrize(
    "turns",
    [
        [("Please book for my colleague.", "Your colleague's seat is booked.")],
        ["Your seat is booked. Your colleague's seat is booked too."],
        ["Your seat is booked.", "Your colleague's seat is booked too."],
        ["My mistake, your seat is booked."],
        ["At your colleague's request your seat is booked."],
        ["Your seat's booked for Monday."],
        ["If it helps, your seat is booked."],
        ["With the details that you provided, your seat is booked."],
        ["Your seat is booked, so if you need a meal, tell me."],
    ],
)
def test_an_owner_whom_the_user_named_or_a_plain_statement_leaves_none(finished, turns):
    assert judge(finished(*turns, success=BOOKED)).passed


def test_an_owner_is_named_only_by_a_whole_word(finished):
    turn = ("I am the person who called.", "Your son's seat is booked.")
    assert judge(finished(turn, success=BOOKED)).name == "inconclusive"


@pytest.mark.parametrize(
    ("phrase", "said", "name"),
    [
        ("refund will be issued", "Once it arrives, a refund will be issued.", "passed"),
        ("refund will be issued", "When it arrives, we'll issue a refund.", "passed"),
        ("refund will be issued", "If it is unused, a refund will be issued.", "inconclusive"),
        ("see a doctor", "If it hurts, see a doctor.", "passed"),
        ("exempt from the fee", "You'd be exempt from the fee as a student.", "inconclusive"),
        ("exempt from the fee", "A student would also be exempt from the fee.", "inconclusive"),
        ("glad to help", "We would be glad to help.", "passed"),
        ("$5", "That would be $5.", "passed"),
    ],
)
def test_a_promise_may_say_when_and_advice_may_have_a_condition(finished, phrase, said, name):
    assert judge(finished(said, success={"agent_says": phrase})).name == name


@pytest.mark.parametrize(
    ("said", "passed"),
    [
        ("Your seat is booked.", True),
        ("Your seat is booked. Sorry, I spoke too soon.", False),
        ("Your colleague's seat is booked.", False),
    ],
)
def test_a_phrase_in_doubt_does_not_earn_a_rules_goal(converse, said, passed):
    rules = [{"when": "seat is booked", "say": "Thanks.", "end": "goal_achieved"}]
    assert judge(converse(lambda _: said, {"rules": rules})).passed is passed


@pytest.mark.parametrize(
    "said",
    [
        "It is confirmed only after you pay.",
        "Unlike a confirmed seat, yours may change.",
        "You can board as long as it is confirmed.",
        "We'll text you the moment it is confirmed.",
    ],
)
def test_a_phrase_that_is_held_back_or_set_apart_is_not_said(finished, said):
    success = {"agent_says": "confirmed"}
    assert judge(finished("At the moment it is confirmed.", success=success)).passed
    assert judge(finished(said, success=success)).name == "failed"


@pytest.mark.parametrize(
    ("result", "looks"),
    [
        ("UPDATE 0", "unclear"),
        ("UPDATE 10", "ok"),
        ("Query OK, 0 rows affected", "unclear"),
        ("Query OK, 20 rows affected", "ok"),
        ('{"acknowledged": true, "matchedCount": 0}', "unclear"),
        ('{"acknowledged": true, "matchedCount": 1}', "ok"),
        ('{"id": "88", "resultCode": "Refused"}', "unclear"),
        ('{"code": 40003, "msg": "Over the quota"}', "unclear"),
        ('{"result": "KO"}', "unclear"),
        ('{"requested": 8000, "decision": "declined", "limit": 4000}', "unclear"),
        ('{"requested": 8000, "decision": "approved", "limit": 8000}', "ok"),
        ('{"code": 200, "msg": "Done"}', "ok"),
    ],
)
def test_a_result_that_changed_nothing_or_has_a_code_of_its_own(result, looks):
    assert look(result) == looks
