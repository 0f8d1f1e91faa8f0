"""From a finished conversation to a verdict."""

from collections.abc import Sequence
from typing import NamedTuple

from mockserver.simulation.evaluators.built_in import Result, run_built_in
from mockserver.simulation.evaluators.custom import CustomEvaluator, run_custom
from mockserver.simulation.evaluators.finished import Evaluation, FinishedConversation, Score
from mockserver.simulation.evaluators.marks import account, as_sentence
from mockserver.simulation.progress import FactCheck

__all__ = ["CustomEvaluator", "Evaluation", "FinishedConversation", "Score", "Verdict", "judge"]

_BROKEN_OFF = {
    "failed": "the client ended the conversation before the user did",
    "unfinished": "the client never finished the conversation",
}
_UNSATISFIED = {"abandoned": "the user gave up", "max_turns": "the turns ran out"}
_BY_GRAVITY = ("guideline_adherence", "factual_accuracy", "goal_fulfillment")


class Verdict(NamedTuple):
    passed: bool | None
    """None: nothing failed, but the scenario has no criteria to pass."""
    reason: str
    facts: dict[str, FactCheck]
    evaluations: list[Evaluation]


def judge(conversation: FinishedConversation, custom: Sequence[CustomEvaluator] = ()) -> Verdict:
    results = run_built_in(conversation)
    own = [run_custom(evaluator, conversation) for evaluator in custom]
    passed, reason = _decide(conversation, results, own)
    evaluations = [result.evaluation for result in results] + own
    return Verdict(passed, as_sentence(reason), conversation.facts, evaluations)


def _decide(
    conversation: FinishedConversation, results: list[Result], own: list[Evaluation]
) -> tuple[bool | None, str]:
    ending, turns = conversation.exit_reason, len(conversation.turns)
    if ending in _BROKEN_OFF:
        return (
            False,
            f"{_BROKEN_OFF[ending]}, {f'after turn {turns}' if turns else 'with no turn taken'}",
        )
    has_criteria = conversation.scenario.has_criteria
    fell_short = has_criteria and ending != "goal_achieved"
    causes = _causes(conversation, results, fell_short) + [
        f"{evaluation.name} failed: {' '.join(evaluation.reason.split()).rstrip('.')}"
        for evaluation in own
        if evaluation.passed is False
    ]
    if fell_short:
        unsatisfied = f"{_UNSATISFIED[ending]} after turn {turns}"
        if not causes and ending == "abandoned":
            return False, f"{unsatisfied}, as the scenario's script or rules say"
        return (
            False,
            f"{unsatisfied}: {'; '.join(causes) or 'no line with `end: goal_achieved` was reached'}",
        )
    if causes:
        return False, "; ".join(causes) if causes[0].startswith(
            "the "
        ) else f"the evaluator {'; '.join(causes)}"
    if has_criteria:
        return True, f"the user's goal was achieved on turn {turns}"
    return None, "not judged: the scenario has no success, facts or scripted end"


def _causes(
    conversation: FinishedConversation, results: list[Result], fell_short: bool
) -> list[str]:
    """What the agent did wrong, gravest first. A missed goal is explained whatever counts."""
    success = conversation.scenario.success
    blamed = [
        (choice.use, marks)
        for choice, marks, evaluation in results
        if (evaluation.counts and evaluation.passed is False)
        or (fell_short and choice.use in _BY_GRAVITY[1:] and not choice.variables)
        # Without `success`, goal_fulfillment only repeats how the conversation ended.
        if not (
            fell_short
            and choice.use == "goal_fulfillment"
            and not (success.agent_says or success.tools_called)
        )
    ]
    blamed.sort(key=lambda entry: (*_BY_GRAVITY, entry[0]).index(entry[0]))
    bad = dict.fromkeys(mark for _, marks in blamed for mark in marks if not mark.good)
    return [account(list(bad))] if bad else []
