"""Running the built-in evaluators that a dataset chose."""

from typing import NamedTuple

from simmock.mockserver.datasets.evaluator import EvaluatorChoice
from simmock.mockserver.verdicts.evaluators.evidence import Evidence
from simmock.mockserver.verdicts.evaluators.finished import Evaluation, FinishedConversation
from simmock.mockserver.verdicts.evaluators.marks import Mark, account, as_sentence
from simmock.mockserver.verdicts.evaluators.rules import RULES

_ALL = tuple(EvaluatorChoice(use=name) for name in RULES)


class Result(NamedTuple):
    choice: EvaluatorChoice
    marks: list[Mark]
    evaluation: Evaluation


def run_built_in(conversation: FinishedConversation) -> list[Result]:
    """The chosen evaluators' results, and then those of any unchosen one that counts and fails.

    Leaving an evaluator out must not switch off guidelines, facts or `success` unnoticed.
    """
    evidence = Evidence(conversation, {})
    chosen = _ALL if conversation.dataset.evaluators is None else conversation.dataset.evaluators
    results = [
        _run(choice, Evidence(conversation, choice.variables) if choice.variables else evidence)
        for choice in chosen
    ]
    covered = {choice.use for choice in chosen if not choice.variables}
    unchosen = (_run(c, evidence) for c in _ALL if RULES[c.use].counts and c.use not in covered)
    return results + [result for result in unchosen if result.evaluation.passed is False]


def _run(choice: EvaluatorChoice, evidence: Evidence) -> Result:
    rule = RULES[choice.use]
    marks = list(rule.marks(evidence))
    threshold = rule.threshold if choice.threshold is None else choice.threshold
    # Rounded first, so that the score which a report shows is the one that was compared.
    score = round(sum(mark.good for mark in marks) / len(marks), 4) if marks else None
    evaluation = Evaluation(
        name=choice.name or choice.use,
        group=rule.group,
        score=score,
        threshold=threshold,
        passed=None if score is None else score >= threshold,
        counts=rule.counts if choice.counts is None else choice.counts,
        reason=as_sentence(account(marks) if marks else f"not judged: {rule.idle}"),
        provider=choice.provider,
        model=choice.model,
    )
    return Result(choice, marks, evaluation)
