"""Running the built-in evaluators that a dataset chose."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from simmock.mockserver.datasets.evaluator import COUNTING, EvaluatorChoice, EvaluatorName
from simmock.mockserver.verdicts.checks import VERDICTS, Check, Outcome, account, as_sentence
from simmock.mockserver.verdicts.evaluators import criteria, signals
from simmock.mockserver.verdicts.evaluators.evidence import Evidence
from simmock.mockserver.verdicts.finished import Evaluation, FinishedConversation, Group
from simmock.mockserver.verdicts.guesses import allowing_for_guesses


class BuiltIn(NamedTuple):
    checks: Callable[[Evidence], Iterator[Check]]
    idle: str
    """Why it has nothing to judge, when it has not."""
    group: Group = "quality"


BUILT_IN: dict[EvaluatorName, BuiltIn] = {
    "goal_fulfillment": BuiltIn(criteria.goal_fulfillment, "there is no success", "agentic"),
    "factual_accuracy": BuiltIn(criteria.factual_accuracy, "there are no facts"),
    "guideline_adherence": BuiltIn(criteria.guideline_adherence, "there are no guidelines"),
    "information_elicitation": BuiltIn(
        signals.information_elicitation, "no data was needed", "agentic"
    ),
    "conversation_completeness": BuiltIn(signals.conversation_completeness, "nothing was due"),
    "conversational_flow": BuiltIn(signals.conversational_flow, "the agent took no turn"),
    "conversation_memory": BuiltIn(signals.conversation_memory, "the user gave no data"),
    "profile_utilization": BuiltIn(signals.profile_utilization, "no data was needed"),
}
_USUAL = tuple(EvaluatorChoice(use=name) for name in COUNTING)


class Result(NamedTuple):
    choice: EvaluatorChoice
    checks: list[Check]
    outcome: Outcome | None
    evaluation: Evaluation
    is_chosen: bool = True

    @property
    def decisive(self) -> list[Check]:
        """The checks, less those that a threshold below 1 has let through."""
        graver = list(VERDICTS)[: list(VERDICTS).index(self.outcome)]
        return [each for each in self.checks if each.outcome not in graver]


def run_built_in(conversation: FinishedConversation) -> list[Result]:
    """The chosen evaluators' results, and then those of the unchosen ones that count.

    Leaving an evaluator out must not switch off guidelines, facts or `success` unnoticed.
    """
    evidence = Evidence(conversation, {})
    listed = conversation.dataset.evaluators
    chosen = _USUAL if listed is None else listed
    results = [
        _run(choice, Evidence(conversation, choice.variables) if choice.variables else evidence)
        for choice in chosen
    ]
    covered = {choice.use for choice in chosen if not choice.variables}
    unchosen = (_run(choice, evidence) for choice in _USUAL if choice.use not in covered)
    return results + [result._replace(is_chosen=False) for result in unchosen]


def _run(choice: EvaluatorChoice, evidence: Evidence) -> Result:
    checks = BUILT_IN[choice.use].checks(evidence)
    return scored(choice, [allowing_for_guesses(each, evidence.conversation) for each in checks])


def scored(choice: EvaluatorChoice, checks: list[Check]) -> Result:
    """It is undecided if it would reach its threshold only with the checks that are."""
    rule, usually_counts = BUILT_IN[choice.use], choice.use in COUNTING
    usual = 1.0 if usually_counts else 0.6  # what a scenario spells out must hold in full
    threshold = usual if choice.threshold is None else choice.threshold
    counts = Counter(check.outcome for check in checks)
    score: float | None = None
    outcome: Outcome | None = None
    if checks:
        # Rounded first, so that the score which a report shows is the one that was compared.
        score = round(counts["holds"] / len(checks), 4)
        at_best = round(1 - counts["fails"] / len(checks), 4)
        if score >= threshold:
            outcome = "holds"
        else:
            outcome = "undecided" if at_best >= threshold else "fails"
    evaluation = Evaluation(
        name=choice.name or choice.use,
        group=rule.group,
        score=score,
        threshold=threshold,
        passed=outcome == "holds" if outcome else None,
        undecided=outcome == "undecided",
        counts=usually_counts if choice.counts is None else choice.counts,
        reason=as_sentence(account(checks) if checks else f"not judged: {rule.idle}"),
        provider=choice.provider,
        model=choice.model,
    )
    return Result(choice, checks, outcome, evaluation)
