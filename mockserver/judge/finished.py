"""What an evaluator is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from pydantic import BaseModel

from ..turns import ToolView

if TYPE_CHECKING:  # users import this module to write an evaluator, so it stays light
    from ..datasets.model import Dataset, Scenario
    from ..turns import ExitReason, ToolCall, Turn, UserLine
    from .checks import Check, Outcome
    from .progress import FactCheck, Progress

_ALL_SEEN = ToolView()


@dataclass(frozen=True, slots=True)
class FinishedConversation:
    """A conversation that is over. Latency, tokens and model are as the client reported them."""

    dataset: Dataset
    scenario: Scenario
    turns: Sequence[Turn]
    exit_reason: ExitReason
    progress: Progress
    tools: ToolView = _ALL_SEEN
    lines: Sequence[UserLine] = ()
    """All that the user said: one for each turn, and then the last, which had no answer."""
    seed: int = 0

    @property
    def sees_calls(self) -> bool:
        return self.tools.shown or self.dataset.reports_tools

    @property
    def lost_calls(self) -> str:
        """Why calls are missing, if this client is known to report them."""
        reports_calls = self.tools.is_traced or self.dataset.reports_tools
        return self.tools.gap if reports_calls else ""

    @property
    def agent_text(self) -> str:
        """All that the agent said, a turn to a line."""
        return "\n".join(turn.agent.text for turn in self.turns)

    @property
    def user_text(self) -> str:
        """All that the agent was told, a turn to a line."""
        return "\n".join(turn.user for turn in self.turns)

    @property
    def tool_calls(self) -> list[ToolCall]:
        return [call for turn in self.turns for call in turn.agent.tool_calls]

    @property
    def facts(self) -> dict[str, FactCheck]:
        return self.progress.facts

    @property
    def latencies_ms(self) -> list[float]:
        """One for each turn that reported its latency."""
        return [turn.agent.latency_ms for turn in self.turns if turn.agent.latency_ms is not None]

    @property
    def tokens(self) -> float | None:
        """The total over all turns, or None if no turn reported any."""
        counts = [turn.agent.tokens for turn in self.turns if turn.agent.tokens is not None]
        return sum(counts) if counts else None

    @property
    def model(self) -> str | None:
        """The last one reported."""
        return next((turn.agent.model for turn in reversed(self.turns) if turn.agent.model), None)


CustomEvaluator = Callable[[FinishedConversation], object]
"""Returns a bool, a number from 0 to 1, a `Score`, or None for "not judged"."""


class Score(NamedTuple):
    """A custom evaluator's answer. It passes if `value`, from 0 to 1, reaches `threshold`."""

    value: float
    reason: str = ""
    threshold: float = 0.5


class Evaluation(BaseModel):
    """One evaluator's result. With nothing to judge, `score` and `passed` are None."""

    name: str
    group: Literal["agentic", "quality", "custom"]
    score: float | None
    threshold: float
    passed: bool | None
    undecided: bool = False
    """It did not pass, and is not shown to fail."""
    counts: bool
    reason: str
    provider: str | None = None
    model: str | None = None

    @classmethod
    def of(cls, outcome: Outcome | None, **fields: object) -> Self:
        passed = outcome == "holds" if outcome else None
        return cls.model_validate({**fields, "passed": passed, "undecided": outcome == "undecided"})


class Result(NamedTuple):
    evaluation: Evaluation
    checks: list[Check]
    """Those that count towards the verdict."""
