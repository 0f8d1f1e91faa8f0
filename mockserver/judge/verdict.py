"""From a finished conversation to a verdict."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .checks import PASSED, VERDICTS, Check, VerdictName, account, as_sentence, worst
from .evaluators.built_in import Evaluator, evaluators_of
from .finished import Evaluation, FinishedConversation, Result
from .progress import FactCheck
from .tools import CallCheck

_BROKEN_OFF = {
    "failed": ("fails", "the client ended the conversation before the user did"),
    "unfinished": ("fails", "the client never finished the conversation"),
    "error": ("undecided", "the simulated user failed, which is no fault of the agent"),
}
_ON_THE_GOAL = ("tools_called", "agent_says", "refuses", "goal", "outcome", "evaluator")


class Verdict(NamedTuple):
    checks: Sequence[Check]
    """Those that count, gravest first."""
    facts: dict[str, FactCheck]
    evaluations: Sequence[Evaluation]
    tools: Sequence[CallCheck] = ()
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
        return as_sentence("; ".join(clauses))


Judge = Callable[[FinishedConversation], Verdict]
"""It may block, as a model does. `judge` is the one that follows rules."""


def judge(conversation: FinishedConversation) -> Verdict:
    return verdict_of(conversation, evaluators_of(conversation))


def verdict_of(conversation: FinishedConversation, evaluators: Sequence[Evaluator]) -> Verdict:
    results = {each: each.result() for each in evaluators}
    checks = [check for result in results.values() for check in result.checks]
    checks.sort(key=lambda check: not check.is_prohibition)
    if conversation.exit_reason in _BROKEN_OFF:
        # The agent had no chance to do the rest, but what it did stands.
        breaches = [each for each in checks if each.is_prohibition and each.outcome == "fails"]
        checks = [_broken_off(conversation), *breaches]
    shown = [
        r.evaluation for e, r in results.items() if e.is_listed or r.evaluation.passed is False
    ]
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


def _broken_off(conversation: FinishedConversation) -> Check:
    outcome, what = _BROKEN_OFF[conversation.exit_reason]
    turns = len(conversation.turns)
    when = f"after turn {turns}" if turns else "with no turn taken"
    return Check(kind="ending", subject="", outcome=outcome, note=f"{what}, {when}")
