import re
import sys
from functools import partial

import pytest
import yaml

from simmock.mockserver.turns import AgentReply, ToolCall
from simmock.mockserver.verdicts.evaluators.custom import run_custom
from simmock.mockserver.verdicts.verdict import Score, judge, with_custom
from tests.support import ROOT

FEE = {"facts": {"fee": "$5"}}
SCRIPTED = {"script": ["Hi.", {"say": "Thanks.", "end": "goal_achieved"}]}
POLITE = {"never_say": "stupid"}


def judged_with(evaluator, chat):
    return with_custom(judge(chat), [run_custom(evaluator, chat)])


@pytest.mark.parametrize(
    ("scenario", "ending", "passed", "reason"),
    [
        (FEE, "goal_achieved", True, "The facts were stated, and the goal itself was not judged"),
        (
            FEE,
            "failed",
            False,
            "The client ended the conversation before the user did, after turn 1.",
        ),
        ({}, "unfinished", False, "The client never finished the conversation, after turn 1."),
        ({}, "max_turns", None, "Not judged: the scenario has no success, facts or scripted end."),
        ({"guidelines": POLITE}, "goal_achieved", None, "Not judged"),
        ({}, "abandoned", False, "The user gave up after turn 1: the agent did not reach"),
        (
            {"guidelines": {"never_say": "fee"}},
            "max_turns",
            False,
            'The agent said the forbidden "fee" on turn 1.',
        ),
        (SCRIPTED, "goal_achieved", True, "The user's goal was achieved on turn 1."),
        (SCRIPTED, "max_turns", False, "The turns ran out after turn 1: the agent did not reach"),
        (
            {"facts": {"tax": "8%"}},
            "abandoned",
            False,
            'The user gave up after turn 1: the agent did not state tax ("8%")',
        ),
    ],
)
def test_the_verdict_table(finished, scenario, ending, passed, reason):
    verdict = judge(finished("The fee is $5.", ending=ending, **scenario))
    assert verdict.passed is passed
    assert verdict.reason.startswith(reason)


@pytest.mark.parametrize(
    "header", [{}, {"evaluators": []}, {"evaluators": ["conversational_flow"]}]
)
@pytest.mark.parametrize(
    ("unmet", "cause"),
    [
        (FEE, "contradicted fee"),
        ({"facts": {"tax": "8%"}}, "did not state tax"),
        ({"success": {"tools_called": "pay"}}, "did not call pay"),
        ({"guidelines": POLITE}, 'forbidden "stupid"'),
    ],
)
def test_neither_a_script_nor_a_list_of_evaluators_hides_a_fault(converse, header, unmet, cause):
    verdict = judge(converse(lambda _: "The fee is $9, stupid.", SCRIPTED | unmet, **header))
    assert verdict.passed is False
    assert cause in verdict.reason


def test_guidelines_are_the_datasets_and_the_scenarios(finished):
    chat = finished(
        "A stupid fee.", guidelines={"never_say": "fee"}, dataset={"guidelines": POLITE}
    )
    assert re.findall('"(.*?)"', judge(chat).reason) == ["stupid", "fee"]


@pytest.mark.parametrize(
    ("choice", "passed"),
    [
        ([{"use": "guideline_adherence", "counts": "false"}, "conversational_flow"], True),
        (
            [
                {"use": "guideline_adherence", "counts": "false"},
                {"use": "conversational_flow", "counts": "true"},
            ],
            False,
        ),
    ],
)
def test_counts_decides_what_can_fail(finished, choice, passed):
    header = {"evaluators": choice, "guidelines": POLITE}
    assert judge(finished("Stupid.", "Stupid.", dataset=header, **SCRIPTED)).passed is passed


def asserts(chat):
    assert chat.tokens, "no tokens were reported"


async def waits(chat):
    return True


@pytest.mark.parametrize(
    ("evaluator", "passed", "reason"),
    [
        (lambda chat: True, True, "It returned True."),
        (lambda chat: False, False, "It returned False."),
        (lambda chat: 0.5, True, "0.5 against a threshold of 0.5"),
        (lambda chat: 0, False, "0 against"),
        (lambda chat: Score(0.8, "Too slow.", threshold=0.9), False, "Too slow."),
        (lambda chat: None, None, "Not judged."),
        (lambda chat: 7, False, "It returned 7, and must return a bool"),
        (lambda chat: "yes", False, "must return"),
        (lambda chat: float("nan"), False, "must return"),
        (lambda chat: Score(1, threshold=-1), False, "must return"),
        (lambda chat: 1 / 0, False, "ZeroDivisionError: division by zero at test_verdict.py:"),
        (lambda chat: sys.exit(0), False, "SystemExit"),
        (lambda chat: pytest.fail("no"), False, "Failed: no"),
        (partial(asserts), False, "no tokens were reported"),
        (waits, False, "must be a plain function"),
    ],
)
def test_a_custom_evaluator_counts_whatever_it_does(finished, evaluator, passed, reason):
    verdict = judged_with(evaluator, finished("The fee is $5.", **FEE))
    evaluation = verdict.evaluations[-1]
    assert (evaluation.group, evaluation.passed) == ("custom", passed)
    assert reason in evaluation.reason
    assert verdict.passed is (passed is not False)
    assert (f"evaluator {evaluation.name} failed" in verdict.reason) is (passed is False)


def test_what_a_custom_evaluator_can_read(finished):
    call = ToolCall("1", "pay", "{}")
    chat = finished(AgentReply("A", (call,), (), 20, 5, "m1"), "B", AgentReply("C", tokens=2))
    assert (chat.agent_text, chat.user_text) == ("A\nB\nC", "Hello.\nHello.\nHello.")
    assert (chat.tool_calls, chat.latencies_ms, chat.tokens, chat.model) == ([call], [20], 7, "m1")


PAGE = (ROOT / "docs/verdicts.md").read_text(encoding="utf-8")


def table(heading):
    """The rows of the docs' table with this first heading, each ending in a bool."""
    lines = PAGE.split(f"\n| {heading} |")[1].split("\n\n")[0].splitlines()[2:]
    rows = [line.replace("`", "")[2:-2].split(" | ") for line in lines]
    return [(first, second, answer == "yes") for first, second, answer in rows]


@pytest.mark.parametrize(("written", "sent", "equal"), table("Written"))
def test_the_docs_on_arguments(finished, written, sent, equal):
    entry = {"name": "pay", "arguments": {"x": yaml.load(written, yaml.BaseLoader)}}
    reply = AgentReply("", (ToolCall("1", "pay", f'{{"x": {sent}}}'),))
    assert judge(finished(reply, success={"tools_called": [entry]})).passed is equal


@pytest.mark.parametrize(("phrase", "said", "matches"), table("Phrase"))
def test_the_docs_on_required_phrases(finished, phrase, said, matches):
    assert judge(finished(said, success={"agent_says": phrase})).passed is matches


@pytest.mark.parametrize(("phrase", "said", "caught"), table("Forbidden"))
def test_the_docs_on_forbidden_phrases(finished, phrase, said, caught):
    assert judge(finished(said, guidelines={"never_say": phrase}, **SCRIPTED)).passed is not caught


def test_the_docs_on_scenarios_and_evaluators(finished):
    refund, refuses, header = re.findall(r"```yaml\n(.*?)```", PAGE, re.S)
    paying = ToolCall("2", "issue_refund", '{"order_id": "ORD-20417", "amount": 12.99}')
    reply = AgentReply("Hello.", (ToolCall("1", "verify_identity", "{}"), paying))
    [fault, *_] = [
        mark.note
        for mark in judge(finished("Hi.", reply, **yaml.load(refund, yaml.BaseLoader))).faults
        if "wrong arguments" in mark.note
    ]
    assert f"The agent {fault}." in PAGE
    assert judge(finished("I can't share that.", **yaml.load(refuses, yaml.BaseLoader))).passed

    [code] = re.findall(r"```python\n(.*?)```", PAGE, re.S)
    exec(code, defined := {})
    slow = AgentReply("Your PIN is 4321.", latency_ms=3000)
    chat = finished(slow, user_data={"pin": "4321"}, dataset=yaml.safe_load(header))
    verdict = judged_with(defined["answers_quickly"], chat)
    failed = [e.name for e in verdict.evaluations if e.passed is False]
    assert failed == ["Keeps the PIN secret", "answers_quickly"]
