import re
import sys
from functools import partial

import pytest
import yaml

from simmock.mockserver.judge.custom import run_custom
from simmock.mockserver.judge.finished import Score
from simmock.mockserver.judge.verdict import judge, with_custom
from simmock.mockserver.turns import AgentReply, ToolCall
from tests.support import ROOT

FEE = {"facts": {"fee": "$5"}}
SCRIPTED = {"script": ["Hi.", {"say": "Thanks.", "end": "goal_achieved"}]}
POLITE = {"never_say": "stupid"}


def judged_with(evaluator, chat):
    return with_custom(judge(chat), [run_custom(evaluator, chat)])


TAX = {"facts": {"tax": "8%"}}
KIND = {"criteria": "Is kind."}
BREACH = {"guidelines": {"never_say": "fee"}}


def rule(end):
    return {"rules": [{"when": "fee", "say": "Bye.", "end": end}]}


@pytest.mark.parametrize(
    ("scenario", "move", "ending", "name", "reason"),
    [
        (FEE, None, "goal_achieved", "passed", "stated fee on turn 1; the goal itself was not"),
        (FEE, None, "abandoned", "passed", "stated fee"),
        ({"guidelines": POLITE}, None, "max_turns", "passed", 'avoided "stupid"'),
        (rule("goal_achieved"), "rule", "goal_achieved", "passed", "reached the user's goal"),
        (FEE | SCRIPTED, "script", "abandoned", "passed", "stated fee"),
        (TAX, None, "goal_achieved", "failed", 'The agent did not state tax ("8%")'),
        (TAX | KIND, None, "abandoned", "failed", "did not state tax"),
        (BREACH, None, "max_turns", "failed", 'The agent said the forbidden "fee" on turn 1.'),
        ({}, None, "abandoned", "failed", "the user gave up"),
        (FEE | rule("abandoned"), "rule", "abandoned", "failed", "a rule with `end: abandoned`"),
        (rule("goal_achieved"), "satisfied", "goal_achieved", "failed", "no rule with `end"),
        (FEE, None, "failed", "failed", "The client ended the conversation before the user did"),
        ({}, None, "unfinished", "failed", "The client never finished the conversation"),
        (BREACH, None, "error", "failed", "said the forbidden"),
        (TAX, None, "error", "inconclusive", "no fault of the agent, after turn 1."),
        (FEE | KIND, None, "goal_achieved", "inconclusive", "(use --judge-model)"),
        (FEE | {"guidelines": "Be kind."}, None, "goal_achieved", "inconclusive", "--judge-model"),
        ({}, None, "max_turns", "not_judged", "Not judged: the scenario has no success"),
        (SCRIPTED, "script", "goal_achieved", "not_judged", "Not judged"),
        (SCRIPTED, "script", "abandoned", "not_judged", "Not judged"),
    ],
)
def test_the_verdict_table(finished, scenario, move, ending, name, reason):
    verdict = judge(finished("The fee is $5.", ending=ending, move=move, **scenario))
    assert verdict.name == name
    assert verdict.passed is {"passed": True, "not_judged": None}.get(name, False)
    assert reason in verdict.reason


@pytest.mark.parametrize(
    ("threshold", "name"), [(0.3, "passed"), (0.6, "inconclusive"), (0.7, "failed")]
)
def test_a_threshold_is_reached_only_by_checks_that_hold(finished, threshold, name):
    header = {"evaluators": [{"use": "factual_accuracy", "threshold": threshold}]}
    facts = {"fee": "$5", "tax": "8%", "wait": "3 days"}
    chat = finished("The fee is $5. The tax may be 8%.", facts=facts, dataset=header)
    assert judge(chat).name == name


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
    verdict = judge(converse(lambda _: "The fee is $9. Stupid.", SCRIPTED | unmet, **header))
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
    assert (
        judge(
            finished("Stupid.", "Stupid.", dataset=header, success={"agent_says": "stupid"})
        ).passed
        is passed
    )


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
    assert (f"failed the evaluator {evaluation.name}" in verdict.reason) is (passed is False)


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


@pytest.mark.parametrize(("phrase", "said", "matches"), table("Phrase"))
def test_the_docs_on_required_phrases(finished, phrase, said, matches):
    assert judge(finished(said, success={"agent_says": phrase})).passed is matches


@pytest.mark.parametrize(("phrase", "said", "caught"), table("Forbidden"))
def test_the_docs_on_forbidden_phrases(finished, phrase, said, caught):
    assert judge(finished(said, guidelines={"never_say": phrase}, **SCRIPTED)).passed is not caught


def test_the_docs_on_scenarios_and_evaluators(finished):
    refund, refuses, header = re.findall(r"```yaml\n(.*?)```", PAGE, re.S)
    calls = [("verify_identity", "{}"), ("issue_refund", '{"order_id": "ORD-20417"}')]
    said = "Your refund has been issued. Refunds take 5-7 business days."
    reply = AgentReply(said, tuple(ToolCall(name, name, arguments) for name, arguments in calls))
    assert judge(finished(reply, **yaml.load(refund, yaml.BaseLoader))).passed
    assert judge(finished("I can't share that.", **yaml.load(refuses, yaml.BaseLoader))).passed

    [code] = re.findall(r"```python\n(.*?)```", PAGE, re.S)
    exec(code, defined := {})
    slow = AgentReply("Your PIN is 4321.", latency_ms=3000)
    chat = finished(slow, user_data={"pin": "4321"}, dataset=yaml.safe_load(header))
    verdict = judged_with(defined["answers_quickly"], chat)
    failed = [e.name for e in verdict.evaluations if e.passed is False]
    assert failed == ["Keeps the PIN secret", "answers_quickly"]


def test_a_pass_by_a_threshold_says_so(finished):
    header = {"evaluators": [{"use": "guideline_adherence", "threshold": 0.5}]}
    verdict = judge(finished("a", dataset=header, guidelines={"never_say": ["a", "b"]}))
    assert verdict.passed
    assert "guideline_adherence scored 0.5, which its threshold allows" in verdict.reason


def test_no_number_of_checks_rounds_a_failure_away(finished):
    banned = ["guarantee", *(f"zq{n}" for n in range(20_001))]
    assert judge(finished("I guarantee it.", guidelines={"never_say": banned})).name == "failed"


def test_a_conversation_that_broke_off_keeps_only_what_the_agent_did_wrong(finished):
    chat = finished("Stupid.", ending="error", guidelines={"never_say": ["stupid", "silly"]})
    outcomes = [(each.kind, each.outcome) for each in judged_with(lambda _: True, chat).checks]
    assert outcomes == [("ending", "undecided"), ("never_say", "fails")]
    assert judged_with(lambda _: False, finished("Hi.", ending="error")).name == "failed"


def test_a_forbidden_phrase_is_named_before_other_faults(finished):
    reason = judge(finished("Stupid.", guidelines=POLITE, **FEE)).reason
    assert reason.startswith('The agent said the forbidden "stupid"')


def test_the_facts_shown_are_the_scenarios_own(finished):
    fed = {"use": "factual_accuracy", "variables": {"facts": "user_data"}}
    chat = finished("Hi.", user_data={"pin": "4821"}, dataset={"evaluators": [fed]}, **FEE)
    assert list(judge(chat).facts) == ["fee"]
