"""From a finished conversation to a verdict, by way of the evaluators that its dataset chose."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..datasets.criteria import COUNTING, EvaluatorChoice, EvaluatorName
from . import criteria, signals
from .checks import (
    PASSED,
    VERDICTS,
    About,
    Check,
    Outcome,
    VerdictName,
    account,
    as_sentence,
    worst,
)
from .evidence import Evidence
from .finished import Evaluation, FinishedConversation, Result
from .guesses import allowing_for_guesses
from .progress import FactCheck
from .tools import CallCheck

PASS_MARK = 0.6
"""The usual threshold of an evaluator that only informs, and of a model's answer."""

_BUILT_IN: dict[EvaluatorName, Callable[[Evidence], Iterator[Check]]] = {
    "goal_fulfillment": criteria.goal_fulfillment,
    "factual_accuracy": criteria.factual_accuracy,
    "guideline_adherence": criteria.guideline_adherence,
    "information_elicitation": signals.elicitation,
    "conversation_completeness": signals.completeness,
    "conversational_flow": signals.flow,
    "conversation_memory": signals.memory,
    "profile_utilization": signals.utilization,
}
_AGENTIC = ("goal_fulfillment", "information_elicitation")
_USUAL = tuple(EvaluatorChoice(use=name) for name in COUNTING)
_ON_THE_GOAL = ("tools_called", "agent_says", "refuses", "goal", "outcome", "evaluator")


class Verdict(NamedTuple):
    checks: list[Check]
    """Those that count, gravest first."""
    facts: dict[str, FactCheck]
    evaluations: list[Evaluation]
    tools: list[CallCheck] = []
    """One for each entry of `success.tools_called`."""
    idle: str = "not judged: the scenario has no success, facts or guidelines that count"
    """The reason, if there are no checks."""

    @property
    def name(self) -> VerdictName:
        return VERDICTS[worst(check.outcome for check in self.checks)]

    @property
    def passed(self) -> bool | None:
        return PASSED[self.name]

    @property
    def reason(self) -> str:
        ending = [each.note for each in self.checks if each.kind == "ending"]
        deeds = [each for each in self.checks if each.kind != "ending"]
        clauses = [*ending, account(deeds)] if deeds else ending or [self.idle]
        if self.name == "passed" and not any(each.kind in _ON_THE_GOAL for each in deeds):
            clauses.append("the goal itself was not judged (add success for that)")
        for each in self.evaluations:
            if each.counts and each.passed and each.group != "custom" and (each.score or 0) < 1:
                clauses.append(f"{each.name} scored {each.score:g}, which its threshold allows")
        return as_sentence("; ".join(clauses))


class Evaluator:
    """One evaluator's checks of one conversation. A model judge may amend them."""

    def __init__(self, choice: EvaluatorChoice, evidence: Evidence) -> None:
        conversation = evidence.conversation
        self.choice = choice
        self.evidence = Evidence(conversation, **choice.variables) if choice.variables else evidence
        found = _BUILT_IN[choice.use](self.evidence)
        self.checks = [allowing_for_guesses(check, conversation) for check in found]
        self.facts = self.evidence.progress.facts
        self.answers: list[Check] = []
        """A model's. Each must hold, and none makes up for a check that does not."""
        self.model = choice.model
        self.pass_mark = PASS_MARK if choice.threshold is None else choice.threshold

    def result(self) -> Result:
        choice = self.choice
        # What a scenario spells out must hold in full.
        threshold = 1.0 if choice.use in COUNTING and choice.threshold is None else self.pass_mark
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
            counts=choice.can_fail,
            reason=as_sentence(account(told) if told else "not judged: it had nothing to check"),
            provider=choice.provider,
            model=self.model,
        )
        return Result(evaluation, deciding if evaluation.counts else [])


def _scored(checks: list[Check], threshold: float) -> tuple[float | None, Outcome | None]:
    """It is undecided if it would reach its threshold only with the checks that are."""
    if not checks:
        return None, None
    counts = Counter(check.outcome for check in checks)
    # Rounded first, so that the score which a report shows is the one that was compared.
    score = _share(counts["holds"], len(checks))
    if score >= threshold:
        return score, "holds"
    at_best = _share(len(checks) - counts["fails"], len(checks))
    return score, "undecided" if at_best >= threshold else "fails"


def _share(part: int, whole: int) -> float:
    """Only the whole is 1, however many checks there are."""
    return 1.0 if part == whole else min(round(part / whole, 4), 0.9999)


Judge = Callable[[FinishedConversation], Verdict]
"""It may block, as a model does. `judge` is the one that follows rules."""


def judge(conversation: FinishedConversation) -> Verdict:
    return verdict_of(conversation, evaluators_of(conversation))


def evaluators_of(conversation: FinishedConversation) -> list[Evaluator]:
    """Leaving one out of the list must not switch off guidelines, facts or `success` unnoticed."""
    evidence, listed = Evidence(conversation), conversation.dataset.evaluators or ()
    covered = {choice.use for choice in listed if not choice.variables}
    unlisted = [choice for choice in _USUAL if choice.use not in covered]
    return [Evaluator(choice, evidence) for choice in (*listed, *unlisted)]


def verdict_of(conversation: FinishedConversation, evaluators: Sequence[Evaluator]) -> Verdict:
    listed = conversation.dataset.evaluators
    checks, shown = [], []
    for each in evaluators:
        evaluation, counting = each.result()
        checks += counting
        if listed is None or each.choice in listed or evaluation.passed is False:
            shown.append(evaluation)
    checks.sort(key=lambda check: not check.is_prohibition)
    if ending := _broken_off(conversation):
        # The agent had no chance to do the rest, but what it did stands.
        checks = [ending, *(c for c in checks if c.is_prohibition and c.outcome == "fails")]
    of_facts = next(
        e for e in evaluators if e.choice.use == "factual_accuracy" and not e.choice.variables
    )
    conversation.progress.readings.forget()
    return Verdict(checks, of_facts.facts, shown, of_facts.evidence.call_checks)


def with_custom(verdict: Verdict, custom: Sequence[Result]) -> Verdict:
    """Any judge's verdict, with the results of the user's own evaluators taken into it."""
    checks = [check for result in custom for check in result.checks]
    if any(check.kind == "ending" for check in verdict.checks):
        checks = [check for check in checks if check.outcome == "fails"]
    return verdict._replace(
        checks=[*verdict.checks, *checks],
        evaluations=[*verdict.evaluations, *(result.evaluation for result in custom)],
    )


def _broken_off(conversation: FinishedConversation) -> Check | None:
    about, turns = About("ending"), len(conversation.turns)
    when = f"after turn {turns}" if turns else "with no turn taken"
    match conversation.exit_reason:
        case "failed":
            return about.fails(f"the client ended the conversation before the user did, {when}")
        case "unfinished":
            return about.fails(f"the client never finished the conversation, {when}")
        case "error":
            note = f"the simulated user failed, which is no fault of the agent, {when}"
            return about.undecided(note)
    return None
