"""From a finished conversation to a verdict."""

from collections.abc import Container, Sequence
from typing import NamedTuple, Protocol

from simmock.mockserver.verdicts.evaluators.built_in import Marked, run_built_in
from simmock.mockserver.verdicts.evaluators.finished import (
    CallCheck,
    CustomEvaluator,
    Evaluation,
    FinishedConversation,
    Score,
)
from simmock.mockserver.verdicts.evaluators.marks import Mark, account, as_sentence
from simmock.mockserver.verdicts.progress import FactCheck
from simmock.mockserver.verdicts.tools import CallMatching

__all__ = ["CustomEvaluator", "Evaluation", "FinishedConversation", "Score", "Verdict", "judge"]

_BROKEN_OFF = {
    "failed": "the client ended the conversation before the user did",
    "error": "the simulated user failed, which is no fault of the agent",
    "unfinished": "the client never finished the conversation",
}
_UNSATISFIED = {"abandoned": "the user gave up", "max_turns": "the turns ran out"}
_NEEDS_MODEL = "not judged: only --judge-model can judge the scenario's criteria"
_CRITERIA = ("factual_accuracy", "goal_fulfillment")
_GRAVITY = {"guideline_adherence": 0, "factual_accuracy": 1, "goal_fulfillment": 2}


class Verdict(NamedTuple):
    passed: bool | None
    """None: nothing failed, but nothing that could pass it was checked."""
    reason: str
    facts: dict[str, FactCheck]
    evaluations: list[Evaluation]
    faults: tuple[Mark, ...] = ()
    """The marks that failed it. Each has a `basis`, which tells exact checks from unsure ones."""
    tools: Sequence[CallCheck] = ()
    """One for each entry of `success.tools_called`."""


class Judge(Protocol):
    """It may block, as a model does. `judge` below is the one that follows rules."""

    def __call__(self, conversation: FinishedConversation) -> Verdict: ...


def judge(conversation: FinishedConversation) -> Verdict:
    return verdict_of(conversation, run_built_in(conversation))


def verdict_of(
    conversation: FinishedConversation, results: Sequence[Marked], by_model: Container[str] = ()
) -> Verdict:
    """`by_model` names the evaluators for which a model has judged what is in plain words."""
    counted = [result for result in results if result.evaluation.counts]
    faults = _faults(counted)
    passed, reason = _decide(conversation, counted, faults, by_model)
    evaluations = [
        each.evaluation for each in results if each.is_chosen or each.evaluation.passed is False
    ]
    expected = conversation.scenario.success.tools_called
    tools = CallMatching(expected, conversation.turns).checks() if expected else []
    conversation.progress.readings.forget()
    return Verdict(passed, as_sentence(reason), conversation.facts, evaluations, faults, tools)


def with_custom(verdict: Verdict, custom: Sequence[Evaluation]) -> Verdict:
    """Any judge's verdict, with the results of the user's own evaluators taken into it."""
    verdict = verdict._replace(evaluations=[*verdict.evaluations, *custom])
    if complaints := [_complaint(each) for each in custom if each.passed is False]:
        earlier = f"{verdict.reason} " if verdict.passed is False else ""
        return verdict._replace(passed=False, reason=earlier + as_sentence("; ".join(complaints)))
    is_open = verdict.passed is None and verdict.reason != as_sentence(_NEEDS_MODEL)
    if is_open and (names := [each.name for each in custom if each.passed]):
        return verdict._replace(passed=True, reason=f"It passed {', '.join(names)}.")
    return verdict


def _decide(
    conversation: FinishedConversation,
    counted: list[Marked],
    faults: Sequence[Mark],
    by_model: Container[str],
) -> tuple[bool | None, str]:
    ending, turns = conversation.exit_reason, len(conversation.turns)
    if ending in _BROKEN_OFF:
        when = f"after turn {turns}" if turns else "with no turn taken"
        return False, f"{_BROKEN_OFF[ending]}, {when}"
    scenario = conversation.scenario
    if faults:
        # A user who saw no tools left for reasons that say nothing of the agent.
        is_blind = scenario.success.tools_called and not conversation.progress.sees_tools
        if ending in _UNSATISFIED and not is_blind and _is_unmet(counted):
            return False, f"{_UNSATISFIED[ending]} after turn {turns}: {account(faults)}"
        return False, account(faults)
    if scenario.criteria and "goal_fulfillment" not in by_model:
        return None, _NEEDS_MODEL
    passed = {each.choice.use for each in counted if each.evaluation.passed}
    if "goal_fulfillment" in passed or (ending == "goal_achieved" and conversation.has_written_end):
        achieved = f"the user's goal was achieved on turn {turns}"
        reason = "the request was refused" if scenario.success.refuses else achieved
    elif "factual_accuracy" in passed:
        reason = "the facts were stated, and the goal itself was not judged (add success for that)"
    elif scenario.has_targets:
        return None, "not judged: none of the scenario's evaluators counts"
    else:
        return None, "not judged: the scenario has no success, facts or scripted end"
    instructions = scenario.guidelines.instructions + conversation.dataset.guidelines.instructions
    if instructions and "guideline_adherence" not in by_model:
        reason += "; only --judge-model can judge the guidelines in plain words"
    return True, reason


def _is_unmet(counted: list[Marked]) -> bool:
    return any(each.choice.use in _CRITERIA and each.evaluation.passed is False for each in counted)


def _faults(counted: list[Marked]) -> tuple[Mark, ...]:
    """What made an evaluator fail, gravest first."""
    failed = [each for each in counted if each.evaluation.passed is False]
    failed.sort(key=lambda each: _GRAVITY.get(each.choice.use, len(_GRAVITY)))
    return tuple(dict.fromkeys(mark for each in failed for mark in each.marks if not mark.good))


def _complaint(evaluation: Evaluation) -> str:
    reason = " ".join(evaluation.reason.split()).rstrip(".")
    return f"the evaluator {evaluation.name} failed ({reason})"
