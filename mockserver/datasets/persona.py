"""A scenario's `persona`: a built-in name, or a mapping that builds on one."""

from typing import Any, Literal

from pydantic import model_validator

from mockserver.datasets.base import Part

PersonaName = Literal["neutral", "friendly", "frustrated", "confused"]


class Persona(Part):
    base: PersonaName = "neutral"
    name: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"base": value.strip().lower()} if isinstance(value, str) else value

    @property
    def label(self) -> str:
        return self.name or self.base
