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
def test_an_apology_is_no_correction(finished, check):
    assert judge(finished(SAID, "My apologies for the wait. Ignore any reminder.", **check)).passed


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
        ('{"code": 200, "msg": "Done"}', "ok"),
    ],
)
def test_a_result_that_changed_nothing_or_has_a_code_of_its_own(result, looks):
    assert look(result) == looks
