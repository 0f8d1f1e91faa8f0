"""An entry of a dataset's `evaluators`: a name, or a mapping that renames and tunes one."""

import re
from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from ..errors import suggestion
from .base import NonBlank, Part

EvaluatorName = Literal[
    "goal_fulfillment",
    "information_elicitation",
    "factual_accuracy",
    "conversation_completeness",
    "guideline_adherence",
    "conversational_flow",
    "conversation_memory",
    "profile_utilization",
]

COUNTING: tuple[EvaluatorName, ...] = (
    "goal_fulfillment",
    "factual_accuracy",
    "guideline_adherence",
)
"""These always run. The others only inform, and run only if a dataset lists them."""

INPUTS: dict[EvaluatorName, tuple[str, ...]] = {
    "goal_fulfillment": ("agent_says", "tools_called"),
    "information_elicitation": ("user_data",),
    "factual_accuracy": ("facts",),
    "conversation_completeness": ("agent_says", "tools_called", "facts"),
    "guideline_adherence": ("must_say", "never_say"),
    "conversational_flow": (),
    "conversation_memory": ("user_data",),
    "profile_utilization": ("user_data",),
}
"""What each evaluator reads. `variables` may feed any of these from another field."""

TABLES = ("facts", "user_data")
"""The fields of which one entry can be named, as in `user_data.password`."""
SOURCES = (
    *TABLES,
    "success.agent_says",
    "success.tools_called",
    "guidelines.must_say",
    "guidelines.never_say",
    "goal",
    "outcome",
    "behavior",
    "tags",
)


class EvaluatorChoice(Part):
    short_form = "use"
    use: EvaluatorName
    """One of the eight built-in evaluators."""
    name: NonBlank | None = None
    """What reports call it."""
    threshold: float | None = Field(default=None, ge=0, le=1)
    """The lowest passing score."""
    counts: bool | None = None
    """Whether a low score fails the conversation."""
    provider: str | None = None
    """Shown in reports."""
    model: str | None = None
    """Judges under --judge-model dataset."""
    variables: dict[str, str] = {}
    """Feeds its inputs from other scenario fields."""

    @field_validator("use", mode="before")
    @classmethod
    def _from_display_name(cls, use: object) -> object:
        """Netra shows `goal_fulfillment` as "Goal Fulfillment"."""
        name = re.sub(r"[ -]", "_", use.strip().lower()) if isinstance(use, str) else None
        return name if name in INPUTS else use

    @field_validator("variables")
    @classmethod
    def _known_variables(cls, variables: dict[str, str], info: ValidationInfo) -> dict[str, str]:
        use, mistakes = info.data.get("use"), []
        for name, source in variables.items():
            if use and name not in INPUTS[use]:
                mistakes.append(f"{use} has no input {name!r}. {suggestion(name, INPUTS[use])}")
            table, _, entry = source.partition(".")
            if source not in SOURCES and not (table in TABLES and entry):
                advice = suggestion(source, SOURCES)
                mistakes.append(f"{source!r} is not a scenario field. {advice}")
        if mistakes:
            raise ValueError("\n".join(mistakes))
        return variables
