"""From a finished conversation to a verdict."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from simmock.mockserver.verdicts.evaluators.built_in import Result, run_built_in
from simmock.mockserver.verdicts.evaluators.finished import (
    CustomEvaluator,
    Evaluation,
    FinishedConversation,
    Score,
)
from simmock.mockserver.verdicts.evaluators.marks import Mark, account, as_sentence
from simmock.mockserver.verdicts.progress import FactCheck

__all__ = ["CustomEvaluator", "Evaluation", "FinishedConversation", "Score", "Verdict", "judge"]

_BROKEN_OFF = {
    "failed": "the client ended the conversation before the user did",
    "error": "the simulated user failed, which is no fault of the agent",
    "unfinished": "the client never finished the conversation",
}
_UNSATISFIED = {"abandoned": "the user gave up", "max_turns": "the turns ran out"}
_CRITERIA = ("factual_accuracy", "goal_fulfillment")
_GRAVITY = {"guideline_adherence": 0, "factual_accuracy": 1, "goal_fulfillment": 2}


class Verdict(NamedTuple):
    passed: bool | None
    """None: nothing failed, but the scenario has no criteria to pass."""
    reason: str
    facts: dict[str, FactCheck]
    evaluations: list[Evaluation]


class Judge(Protocol):
    """It may block, as a model does. `judge` below is the one that follows rules."""

    def __call__(self, conversation: FinishedConversation) -> Verdict: ...


def judge(conversation: FinishedConversation) -> Verdict:
    results = run_built_in(conversation)
    passed, reason = _decide(conversation, results)
    evaluations = [result.evaluation for result in results]
    return Verdict(passed, as_sentence(reason), conversation.facts, evaluations)


def with_custom(verdict: Verdict, custom: Sequence[Evaluation]) -> Verdict:
    """Any judge's verdict, with the results of the user's own evaluators taken into it."""
    verdict = verdict._replace(evaluations=[*verdict.evaluations, *custom])
    if complaints := [_complaint(each) for each in custom if each.passed is False]:
        earlier = f"{verdict.reason} " if verdict.passed is False else ""
        return verdict._replace(passed=False, reason=earlier + as_sentence("; ".join(complaints)))
    if verdict.passed is None and (names := [each.name for each in custom if each.passed]):
        return verdict._replace(passed=True, reason=f"It passed {', '.join(names)}.")
    return verdict


def _decide(conversation: FinishedConversation, results: list[Result]) -> tuple[bool | None, str]:
    ending, turns = conversation.exit_reason, len(conversation.turns)
    if ending in _BROKEN_OFF:
        when = f"after turn {turns}" if turns else "with no turn taken"
        return False, f"{_BROKEN_OFF[ending]}, {when}"
    has_criteria = conversation.scenario.has_criteria
    fell_short = has_criteria and ending != "goal_achieved"
    faults = _faults(conversation, results, fell_short)
    causes = [account(faults)] if faults else []
    if fell_short:
        cause = "; ".join(causes) or "no line with `end: goal_achieved` was reached"
        return False, f"{_UNSATISFIED[ending]} after turn {turns}: {cause}"
    if causes:
        return False, "; ".join(causes)
    if has_criteria:
        return True, f"the user's goal was achieved on turn {turns}"
    return None, "not judged: the scenario has no success, facts or scripted end"


def _faults(
    conversation: FinishedConversation, results: list[Result], fell_short: bool
) -> list[Mark]:
    """What the agent did wrong, gravest first. A missed goal is explained whatever counts."""
    success = conversation.scenario.success
    has_success = bool(success.agent_says or success.tools_called)
    faults: list[Mark] = []
    for choice, marks, evaluation in sorted(results, key=_gravity):
        if fell_short and choice.use == "goal_fulfillment" and not has_success:
            continue  # it would only repeat how the conversation ended
        explains = fell_short and choice.use in _CRITERIA and not choice.variables
        if explains or (evaluation.counts and evaluation.passed is False):
            faults += [mark for mark in marks if not mark.good]
    return list(dict.fromkeys(faults))


def _gravity(result: Result) -> int:
    return _GRAVITY.get(result.choice.use, len(_GRAVITY))


def _complaint(evaluation: Evaluation) -> str:
    reason = " ".join(evaluation.reason.split()).rstrip(".")
    return f"the evaluator {evaluation.name} failed ({reason})"
