"""The built-in evaluators that a dataset chose, and how their checks are scored."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...datasets.evaluator import COUNTING, EvaluatorChoice, EvaluatorName
from ..checks import VERDICTS, Check, Outcome, account, as_sentence, worst
from ..finished import Evaluation, FinishedConversation, Result
from ..guesses import allowing_for_guesses
from . import criteria, signals
from .evidence import Evidence

PASS_MARK = 0.6
"""The usual threshold of an evaluator that only informs, and of a model's answer."""


class BuiltIn(NamedTuple):
    checks: Callable[[Evidence], Iterator[Check]]
    quality: str = ""
    """What a model judge is asked whether the agent did. Recorded tapes hold these words."""


BUILT_IN: dict[EvaluatorName, BuiltIn] = {
    "goal_fulfillment": BuiltIn(criteria.goal_fulfillment),
    "factual_accuracy": BuiltIn(criteria.factual_accuracy),
    "guideline_adherence": BuiltIn(criteria.guideline_adherence),
    "information_elicitation": BuiltIn(signals.elicitation, "ask for just the data that it needed"),
    "conversation_completeness": BuiltIn(signals.completeness, "deal with every request"),
    "conversational_flow": BuiltIn(signals.flow, "reply naturally, without repeating itself"),
    "conversation_memory": BuiltIn(signals.memory, "remember what it was told"),
    "profile_utilization": BuiltIn(signals.utilization, "use what it learned of the customer"),
}
_AGENTIC = ("goal_fulfillment", "information_elicitation")
_USUAL = tuple(EvaluatorChoice(use=name) for name in COUNTING)


class Evaluator:
    """One evaluator's checks of one conversation. A model judge may amend them before `result`."""

    def __init__(self, choice: EvaluatorChoice, evidence: Evidence, is_listed: bool = True) -> None:
        self.choice = choice
        self.evidence = (
            Evidence(evidence.conversation, **choice.variables) if choice.variables else evidence
        )
        self.is_listed = is_listed
        found = BUILT_IN[choice.use].checks(self.evidence)
        self.checks = [allowing_for_guesses(check, evidence.conversation) for check in found]
        self.facts = self.evidence.progress.facts
        self.answers: list[Check] = []
        """A model's. Each must hold, and none makes up for a check that does not."""
        self.model = choice.model
        self.pass_mark = PASS_MARK if choice.threshold is None else choice.threshold

    def result(self) -> Result:
        choice, usually_counts = self.choice, self.choice.use in COUNTING
        # What a scenario spells out must hold in full.
        threshold = 1.0 if usually_counts and choice.threshold is None else self.pass_mark
        score, outcome = _scored(self.checks, threshold)
        excused = list(VERDICTS)[: list(VERDICTS).index(outcome)]  # by a threshold below 1
        deciding = self.answers + [each for each in self.checks if each.outcome not in excused]
        if self.answers and outcome in ("holds", None):
            scores = [answer.score for answer in self.answers if answer.score is not None]
            score, threshold = min(scores, default=None), self.pass_mark
        told = deciding if self.answers else self.checks
        evaluation = Evaluation.of(
            worst([outcome, *(answer.outcome for answer in self.answers)]),
            name=choice.name or choice.use,
            group="agentic" if choice.use in _AGENTIC else "quality",
            score=score,
            threshold=threshold,
            counts=usually_counts if choice.counts is None else choice.counts,
            reason=as_sentence(account(told) if told else "not judged: it had nothing to check"),
            provider=choice.provider,
            model=self.model,
        )
        return Result(evaluation, deciding if evaluation.counts else [])


def evaluators_of(conversation: FinishedConversation) -> list[Evaluator]:
    """Leaving one out of the list must not switch off guidelines, facts or `success` unnoticed."""
    evidence, listed = Evidence(conversation), conversation.dataset.evaluators
    listed = _USUAL if listed is None else listed
    covered = {choice.use for choice in listed if not choice.variables}
    return [
        *(Evaluator(choice, evidence) for choice in listed),
        *(Evaluator(each, evidence, is_listed=False) for each in _USUAL if each.use not in covered),
    ]


def _scored(checks: list[Check], threshold: float) -> tuple[float | None, Outcome | None]:
    """It is undecided if it would reach its threshold only with the checks that are."""
    if not checks:
        return None, None
    counts = Counter(check.outcome for check in checks)
    # Rounded first, so that the score which a report shows is the one that was compared.
    score = round(counts["holds"] / len(checks), 4)
    if score >= threshold:
        return score, "holds"
    at_best = round(1 - counts["fails"] / len(checks), 4)
    return score, "undecided" if at_best >= threshold else "fails"
