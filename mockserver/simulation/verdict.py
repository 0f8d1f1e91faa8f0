"""From a finished conversation to a verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pydantic import BaseModel

from mockserver.datasets.model import Dataset, Scenario
from mockserver.simulation.progress import FactCheck, Progress
from mockserver.simulation.turns import ExitReason, Turn


@dataclass(frozen=True, slots=True)
class FinishedConversation:
    """What an evaluator is given."""

    dataset: Dataset
    scenario: Scenario
    turns: Sequence[Turn]
    exit_reason: ExitReason
    progress: Progress


CustomEvaluator = Callable[[FinishedConversation], object]


class Evaluation(BaseModel):
    name: str
    group: Literal["agentic", "quality", "custom"]
    score: float | None
    threshold: float
    passed: bool | None
    counts: bool
    reason: str
    provider: str | None = None
    model: str | None = None


class Verdict(NamedTuple):
    passed: bool | None
    reason: str
    facts: dict[str, FactCheck]
    evaluations: list[Evaluation]


def judge(conversation: FinishedConversation, custom: Sequence[CustomEvaluator] = ()) -> Verdict:
    exit_reason, facts = conversation.exit_reason, conversation.progress.facts
    if exit_reason in ("failed", "unfinished"):
        return Verdict(False, f"The conversation is {exit_reason}.", facts, [])
    if not conversation.scenario.has_criteria:
        return Verdict(None, "The scenario has no criteria.", facts, [])
    return Verdict(exit_reason == "goal_achieved", f"It ended with {exit_reason}.", facts, [])
