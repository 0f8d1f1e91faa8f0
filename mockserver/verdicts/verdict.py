"""From a finished conversation to a verdict."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from simmock.mockserver.verdicts.checks import (
    PASSED,
    VERDICTS,
    Check,
    VerdictName,
    account,
    as_sentence,
    worst,
)
from simmock.mockserver.verdicts.evaluators.built_in import Result, run_built_in
from simmock.mockserver.verdicts.evaluators.custom import CustomResult
from simmock.mockserver.verdicts.finished import CallCheck, Evaluation, FinishedConversation
from simmock.mockserver.verdicts.progress import FactCheck
from simmock.mockserver.verdicts.tools import CallMatching

_BROKEN_OFF = {
    "failed": ("fails", "the client ended the conversation before the user did"),
    "unfinished": ("fails", "the client never finished the conversation"),
    "error": ("undecided", "the simulated user failed, which is no fault of the agent"),
}
_NOTHING_TO_CHECK = "not judged: the scenario has no success, facts or guidelines that count"
_ON_THE_GOAL = ("tools_called", "agent_says", "refuses", "goal", "outcome", "evaluator")


class Verdict(NamedTuple):
    checks: Sequence[Check]
    """Those that count, gravest first."""
    facts: dict[str, FactCheck]
    evaluations: Sequence[Evaluation]
    tools: Sequence[CallCheck] = ()
    """One for each entry of `success.tools_called`."""
    idle: str = _NOTHING_TO_CHECK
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


class Judge(Protocol):
    """It may block, as a model does. `judge` below is the one that follows rules."""

    def __call__(self, conversation: FinishedConversation) -> Verdict: ...


def judge(conversation: FinishedConversation) -> Verdict:
    return verdict_of(conversation, run_built_in(conversation))


def verdict_of(conversation: FinishedConversation, results: Sequence[Result]) -> Verdict:
    checks = [check for each in results if each.evaluation.counts for check in each.decisive]
    checks.sort(key=lambda check: not check.is_prohibition)
    if conversation.exit_reason in _BROKEN_OFF:
        # The agent had no chance to do the rest, but what it did stands.
        breaches = [each for each in checks if each.is_prohibition and each.outcome == "fails"]
        checks = [_broken_off(conversation), *breaches]
    evaluations = [
        each.evaluation for each in results if each.is_chosen or each.evaluation.passed is False
    ]
    expected = conversation.scenario.success.tools_called
    tools = CallMatching(expected, conversation.turns).checks() if expected else []
    conversation.progress.readings.forget()
    return Verdict(checks, conversation.facts, evaluations, tools)


def with_custom(verdict: Verdict, custom: Sequence[CustomResult]) -> Verdict:
    """Any judge's verdict, with the results of the user's own evaluators taken into it."""
    is_broken_off = any(check.kind == "ending" for check in verdict.checks)
    checks = [c for _, c in custom if c and not (is_broken_off and c.outcome != "fails")]
    return verdict._replace(
        checks=[*verdict.checks, *checks],
        evaluations=[*verdict.evaluations, *(evaluation for evaluation, _ in custom)],
    )


def _broken_off(conversation: FinishedConversation) -> Check:
    outcome, what = _BROKEN_OFF[conversation.exit_reason]
    turns = len(conversation.turns)
    when = f"after turn {turns}" if turns else "with no turn taken"
    return Check(kind="ending", subject="", outcome=outcome, note=f"{what}, {when}")
