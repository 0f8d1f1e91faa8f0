"""The dataset format."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, PrivateAttr, model_validator

from mockserver.datasets.base import OneOrMore, Part
from mockserver.datasets.evaluator import EvaluatorChoice
from mockserver.datasets.persona import Persona

UserEnding = Literal["goal_achieved", "abandoned"]


class Pattern(Part):
    regex: str


Phrase = str | Pattern


class Line(Part):
    say: str
    end: UserEnding | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"say": value} if isinstance(value, str) else value


class ReplyRule(Line):
    when: OneOrMore[Phrase]


class Success(Part):
    agent_says: OneOrMore[Phrase] = ()
    tools_called: OneOrMore[str] = ()


class Guidelines(Part):
    must_say: OneOrMore[Phrase] = ()
    never_say: OneOrMore[Phrase] = ()


class Attachment(Part):
    file: str
    description: str = ""
    turn: int = Field(1, ge=1)

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"file": value} if isinstance(value, str) else value


class Scenario(Part):
    name: str
    goal: str
    behavior: str | None = None
    provider: str | None = None
    model: str | None = None
    persona: Persona = Persona()
    max_turns: int = Field(10, ge=1, le=50)
    user_data: dict[str, str] | str = {}
    facts: dict[str, str] = {}
    success: Success = Success()
    guidelines: Guidelines = Guidelines()
    rules: tuple[ReplyRule, ...] = ()
    script: tuple[Line, ...] = ()
    attachments: OneOrMore[Attachment] = ()
    tags: OneOrMore[str] = ()

    @property
    def has_targets(self) -> bool:
        """Whether there is something for the agent to say or do."""
        return bool(self.facts or self.success.agent_says or self.success.tools_called)

    @property
    def has_criteria(self) -> bool:
        return self.has_targets or any(line.end for line in (*self.script, *self.rules))

    def fill(self, text: str) -> str:
        """Put the user's data in place of each `{field}`."""
        return text


class Dataset(Part):
    name: str
    id: str | None = None
    tags: OneOrMore[str] = ()
    long_conversations: bool = False
    evaluators: tuple[EvaluatorChoice, ...] | None = None
    guidelines: Guidelines = Guidelines()
    scenarios: tuple[Scenario, ...]

    _source: Path | None = PrivateAttr(None)

    @property
    def source(self) -> Path | None:
        """The file that it was read from, if any."""
        return self._source

    def attachment_path(self, attachment: Attachment) -> Path | None:
        """Where the file is, or None if it is not a file inside the dataset's own folder."""
        if self.source is None:
            return None
        folder = self.source.resolve().parent
        path = (folder / attachment.file).resolve()
        return path if path.is_relative_to(folder) and path.is_file() else None
