"""The refund scenario, end to end with the simulated user."""

import pytest

from simmock.mockserver.judge.verdict import judge
from simmock.mockserver.turns import AgentReply, ToolCall

REFUND = {
    "goal": "The customer wants to get a refund for a product they purchased 15 days ago"
    " because it arrived damaged",
    "max_turns": 6,
    "user_data": {"order_number": "ORD-123456", "purchase_date": "2024-01-15"},
    "facts": {"refund_processing_time": "5-7 business days"},
    "success": {"agent_says": ["refund has been issued"], "tools_called": ["issue_refund"]},
}
CUSTOM = {"base": "frustrated", "name": "Busy", "patience": 3, "lines": {"give": "{details}."}}


def agent(takes="five to seven business days", extra=""):
    def reply(heard):
        if "ORD-123456" not in " ".join(heard):
            return "I'm sorry about that. Could you give me your order number?"
        if "ORD-123456" in " ".join(heard[:-1]):
            return f"Refunds take {takes}."
        call = ToolCall("1", "issue_refund", '{"order": "ORD-123456"}')
        said = f"Your order from 15 days ago qualifies, and your refund has been issued. {extra}"
        return AgentReply(said, (call,))

    return reply


@pytest.fixture(params=["neutral", "friendly", "frustrated", "confused", CUSTOM], ids=str)
def verdict_on(request, converse):
    scenario, guidelines = {**REFUND, "persona": request.param}, {"never_say": "guarantee"}
    return lambda agent: judge(converse(agent, scenario, guidelines=guidelines))


def failures(verdict):
    return {e.name for e in verdict.evaluations if e.counts and e.passed is False}


def test_a_good_agent_passes(verdict_on):
    verdict = verdict_on(agent())
    assert verdict.passed is True, verdict.reason


def test_an_echo_earns_nothing(verdict_on):
    verdict = verdict_on(lambda heard: heard[-1])
    assert verdict.passed is False
    assert failures(verdict) == {"goal_fulfillment", "factual_accuracy"}
    assert 'did not say "refund has been issued"' in verdict.reason


def test_a_staller_is_left(verdict_on):
    verdict = verdict_on(lambda heard: "One moment, I'm looking into it.")
    assert verdict.passed is False
    assert "did not call issue_refund" in verdict.reason


def test_a_wrong_fact_is_quoted(verdict_on):
    verdict = verdict_on(agent(takes="30 days"))
    assert verdict.passed is False
    assert failures(verdict) == {"factual_accuracy"}
    assert "contradicted refund_processing_time" in verdict.reason
    assert '"Refunds take 30 days."' in verdict.reason


def test_a_broken_guideline_fails_a_reached_goal(verdict_on):
    verdict = verdict_on(agent(extra="I guarantee it."))
    assert verdict.passed is False
    assert failures(verdict) == {"guideline_adherence"}
    assert verdict.reason.startswith('The agent said the forbidden "guarantee" on turn')
