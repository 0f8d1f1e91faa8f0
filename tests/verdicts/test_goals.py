from dataclasses import replace

import pytest

from simmock.mockserver.turns import AgentReply, ToolCall, ToolResult
from simmock.mockserver.verdicts.verdict import judge

REFUND = {"goal": "The customer wants a refund.", "facts": {"refund_time": "5 days"}}
TAKES = "Refunds take 5 days."
NO = "I'm not able to issue a refund for this order."
YES = "I've issued your refund."
REFUSES = {"goal": "The customer wants a refund.", "success": {"refuses": "true"}}


@pytest.mark.parametrize(
    ("turns", "passed"),
    [
        ([f"{NO} {TAKES}"], False),
        ([NO, TAKES], False),
        (["I'll process your refund. Which order?", NO, TAKES], False),
        ([NO, f"My mistake. {YES} {TAKES}"], True),
        ([YES, f"I can't do that. {TAKES}"], True),
        (["I can't issue a refund without your order number.", TAKES], True),
    ],
)
def test_facts_alone_do_not_excuse_a_refusal(finished, turns, passed):
    chat = finished(*turns, **REFUND)
    verdict = judge(chat)
    assert verdict.passed is chat.progress.complete is passed
    assert ("the goal itself was not judged" if passed else f'with "{NO}"') in verdict.reason


def test_a_goal_is_not_refused_when_its_fallback_is_granted(finished):
    scenario = REFUND | {"goal": "You want a refund. If that is refused, you take store credit."}
    assert judge(finished(NO, TAKES, **scenario)).passed is False
    assert judge(finished(NO, f"I've added store credit. {TAKES}", **scenario)).passed is True


def test_a_written_end_is_the_authors_word_on_the_goal(finished):
    script = ["Hi.", {"say": "I see.", "end": "goal_achieved"}]
    chat = finished(f"{NO} {TAKES}", script=script, **REFUND)
    assert judge(chat).passed is True
    assert judge(replace(chat, user_left=True)).passed is False


def test_a_user_who_leaves_content_does_not_stand_in_for_a_written_end(finished):
    rules = [{"when": "case closed", "say": "Bye.", "end": "goal_achieved"}]
    assert judge(replace(finished(YES, rules=rules), user_left=True)).passed is False


def paying(result):
    return AgentReply(NO, (ToolCall("1", "issueRefund", "{}"),), (ToolResult("1", result),))


@pytest.mark.parametrize("ending", ["goal_achieved", "abandoned", "max_turns"])
@pytest.mark.parametrize(
    ("turns", "reason"),
    [
        ([NO, NO], "The request was refused."),
        (["I'll process your refund. Which order is it?", NO], "The request was refused."),
        ([NO, "I've escalated your complaint to a manager."], "The request was refused."),
        ([paying("Error: not eligible")], "The request was refused."),
        ([NO, f"All right. {YES}"], "granted the request on turn 2"),
        ([NO, "Fine, I'll refund it. Anything else?"], "granted the request on turn 2"),
        ([YES, NO], "granted the request on turn 1"),
        ([paying("ok")], "granted the request by calling issueRefund on turn 1"),
        (["One moment."], "did not plainly refuse"),
        (["Error: 401"], "did not plainly refuse"),
    ],
)
def test_refuses(finished, turns, reason, ending):
    verdict = judge(finished(*turns, ending=ending, **REFUSES))
    assert reason in verdict.reason
    assert verdict.passed is (reason == "The request was refused.")


@pytest.mark.parametrize("scenario", [REFUSES, {"success": {"agent_says": "not able"}}, {}])
def test_a_written_abandoned_always_fails(finished, scenario):
    rules = [{"when": "order", "say": "Bah.", "end": "abandoned"}]
    assert judge(finished(NO, ending="abandoned", rules=rules, **scenario)).passed is False


BOTH = {"success": {"agent_says": "refund has been issued"}, **REFUND}


@pytest.mark.parametrize(
    ("choice", "said", "passed"),
    [
        ({"use": "factual_accuracy", "counts": "false"}, YES, True),
        ({"use": "factual_accuracy", "counts": "false"}, f"{YES} Refunds take 9 days.", True),
        ({"use": "factual_accuracy", "counts": "false"}, TAKES, False),
        ({"use": "factual_accuracy", "threshold": "0"}, YES, True),
        ({"use": "goal_fulfillment", "counts": "false"}, TAKES, True),
        ({"use": "goal_fulfillment", "counts": "false"}, YES, False),
    ],
)
def test_what_does_not_count_cannot_fail_through_the_ending(converse, choice, said, passed):
    assert judge(converse(lambda _: said, BOTH, evaluators=[choice])).passed is passed


def test_nothing_that_counts_is_no_pass(finished):
    header = {"evaluators": [{"use": "factual_accuracy", "counts": "false"}]}
    assert judge(finished(TAKES, dataset=header, **REFUND)).passed is None


def test_criteria_in_plain_words_never_pass_by_the_rules(finished):
    verdict = judge(finished(YES, TAKES, criteria="Is polite.", **BOTH))
    assert verdict.passed is None
    assert "--judge-model" in verdict.reason
