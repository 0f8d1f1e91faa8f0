"""An entry of a dataset's `evaluators`: a name, or a mapping that renames and tunes one."""

from typing import Any, Literal

from pydantic import Field, model_validator

from mockserver.datasets.base import Part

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


class EvaluatorChoice(Part):
    use: EvaluatorName
    name: str | None = None
    threshold: float | None = Field(None, ge=0, le=1)
    counts: bool | None = None
    provider: str | None = None
    model: str | None = None
    variables: dict[str, str] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"use": value} if isinstance(value, str) else value
