"""The dataset format."""

import os
import re
from collections.abc import Container, Mapping
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from ..addresses import UUID_PATTERN
from ..errors import suggestion
from ..text.printable import shorten
from .base import (
    MAX_ATTACHMENT_BYTES,
    MAX_FILLED_CHARACTERS,
    MAX_LINES,
    MAX_LONG_TURNS,
    MAX_TURNS,
    NonBlank,
    OneOrMore,
    Part,
)
from .criteria import COUNTING, EvaluatorChoice, Guidelines, Phrases, Success
from .persona import Persona

UserEnding = Literal["goal_achieved", "abandoned"]

# In a line, `{field}` stands for that field of the user's data, and `{{field}}` says `{field}`.
# Any other braces, such as those of JSON, are plain text.
_BRACED = re.compile(r"\{([^{}]++)\}")
_ESCAPED_OR_BRACED = re.compile(r"\{\{([^{}]++)\}\}|" + _BRACED.pattern)
_IDENTIFIER = re.compile(r"[^\W\d]\w*+(?:[.-]\w++)*+")


def _is_placeholder(name: str, fields: Container[str]) -> bool:
    return name in fields or _IDENTIFIER.fullmatch(name) is not None


def _filled(text: str, fields: Mapping[str, str]) -> str:
    def replace(match: re.Match[str]) -> str:
        escaped, name = match.groups()
        if escaped is None:
            return fields.get(name, match[0])
        return f"{{{escaped}}}" if _is_placeholder(escaped, fields) else match[0]

    return _ESCAPED_OR_BRACED.sub(replace, text)


def escape(text: str, fields: Container[str] = ()) -> str:
    """The script line that says `text` exactly.

    `fields` matters only if the user's data has names that are no identifiers ("order number").
    """
    return _BRACED.sub(lambda m: f"{{{m[0]}}}" if _is_placeholder(m[1], fields) else m[0], text)


class Surroundings(NamedTuple):
    """What a scenario's parts are checked against, as pydantic's validation context.

    Handing it down, instead of checking the finished scenario, finds every mistake in one pass.
    """

    folder: Path | None
    long_conversations: bool
    user_data: Mapping[str, str]


class Line(Part):
    short_form = "say"
    say: str = ""
    """Said word for word. {field} stands for the user's data."""
    end: UserEnding | None = None
    """End the conversation with this line."""

    @field_validator("say")
    @classmethod
    def _can_be_filled(cls, say: str, info: ValidationInfo) -> str:
        if "{" not in say or not info.context:
            return say
        fields = info.context.user_data
        names = [name for _, name in _ESCAPED_OR_BRACED.findall(say)]
        unknown = [n for n in dict.fromkeys(names) if n not in fields and _IDENTIFIER.fullmatch(n)]
        if unknown:
            raise ValueError("\n".join(_not_in(fields, shorten(name)) for name in unknown[:5]))
        if sum(len(fields.get(name, "")) for name in names) > MAX_FILLED_CHARACTERS:
            raise ValueError(f"its placeholders add more than {MAX_FILLED_CHARACTERS:,} characters")
        return say

    @model_validator(mode="after")
    def _says_or_ends(self, info: ValidationInfo) -> Self:
        said = self.say
        if said.startswith("{") and info.context:
            said = _filled(said, info.context.user_data)
        if not said and self.end is None:
            raise ValueError("says nothing. Give it text in 'say': only an 'end' may be silent.")
        return self


def _not_in(fields: Mapping[str, str], name: str) -> str:
    advice = suggestion(name, islice(fields, 100))
    return f"{{{name}}} is not in user_data. {advice} To say the braces, write {{{{{name}}}}}."


class ReplyRule(Line):
    when: Phrases = Field(min_length=1)
    """The rule applies if the agent says any of these."""
    times: int | None = Field(default=None, ge=1)
    """How often it may apply. By default, always."""


class Attachment(Part):
    short_form = "file"
    file: NonBlank
    """A file inside the dataset's own folder."""
    description: str = ""
    turn: int = Field(default=1, ge=1)
    """The user's message that carries it."""

    @field_validator("file")
    @classmethod
    def _can_be_served(cls, file: str, info: ValidationInfo) -> str:
        if info.context:
            _find_attachment(info.context.folder, file)
        return file


def _find_attachment(folder: Path | None, file: str) -> Path:
    if folder is None:
        raise ValueError("only a dataset that is read from a file can have attachments")
    path = Path(os.path.realpath(folder / file))  # unlike resolve(), it survives a symlink loop
    if not path.is_relative_to(folder):
        raise ValueError("is outside the dataset's folder. Copy the file into it.")
    if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file() raises on an overlong name
        raise ValueError("no such file. The path starts from the dataset's folder.")
    if path.stat().st_size > MAX_ATTACHMENT_BYTES:
        raise ValueError(f"is larger than the limit of {MAX_ATTACHMENT_BYTES // 10**6} MB")
    return path


class Accepted(Part):
    short_form = "sentence"
    sentence: NonBlank
    """As the agent said it."""
    value: NonBlank | None = None
    """It counts only for a fact with this value. With `remark`, only beside a refusal."""


def _none_if_blank(value: object) -> object:
    return None if isinstance(value, str) and not value.strip() else value


def is_default_name(name: str) -> bool:
    """Such a name tells only where the scenario stands in its file."""
    return bool(re.fullmatch(r"scenario-\d+", name))


_NEUTRAL, _NO_GUIDELINES = Persona(), Guidelines()
_OF_THE_USER = {"goal", "behavior", "persona", "user_data", "rules", "script", "attachments"}


class Scenario(Part):
    name: NonBlank = ""
    """Unique in the dataset. By default, scenario-N."""
    goal: NonBlank
    """What the user wants."""
    outcome: str | None = None
    """The hoped-for result, for --judge-model."""
    behavior: str | None = None
    """How to act, in plain words, for --user-model."""
    provider: str | None = None
    """Shown in reports."""
    model: str | None = None
    """Plays the user under --user-model dataset."""
    # The factory shares one frozen default, which pydantic would otherwise copy for each scenario.
    persona: Persona = Field(default_factory=lambda: _NEUTRAL)
    """How the user behaves."""
    max_turns: int = MAX_TURNS
    """1-10, or up to 50 with long_conversations."""
    user_data: dict[str, str] | str = {}
    """What the user can tell the agent."""
    facts: dict[str, NonBlank] = {}
    """What the agent must tell the user."""
    success: Success = Success()
    """What shows that the goal was reached."""
    criteria: OneOrMore[NonBlank] = ()
    """In plain words, for --judge-model."""
    accepted: OneOrMore[Accepted] = ()
    """Sentences that the rules are unsure of, and a person has found right."""
    guidelines: Guidelines = Guidelines()
    """Added to the dataset's guidelines."""
    rules: tuple[ReplyRule, ...] = Field(default=(), max_length=MAX_LINES)
    """Replies that are tried first each turn."""
    script: tuple[Line, ...] = Field(default=(), max_length=MAX_LINES)
    """The user's lines, from the opening on."""
    attachments: OneOrMore[Attachment] = ()
    """Files that the user sends."""
    tags: OneOrMore[NonBlank] = ()
    conversation_branch: str | None = None
    """Future AGI's label. Only recorded."""
    branch_category: str | None = None
    """Future AGI's label. Only recorded."""

    _misplaced: tuple[str, ...] = ()
    _holders: dict[Any, object] | None = None  # as written, so that no copy loses those checks

    @field_validator("max_turns")
    @classmethod
    def _within_range(cls, turns: int, info: ValidationInfo) -> int:
        short = info.context and not info.context.long_conversations
        limit = MAX_TURNS if short else MAX_LONG_TURNS
        if 1 <= turns <= limit:
            return turns
        message = f"must be from 1 to {limit}, not {turns}."
        if short and turns > 0:
            message += f" For up to {MAX_LONG_TURNS}, give the dataset 'long_conversations: true'."
        raise ValueError(message)

    @property
    def misplaced(self) -> tuple[str, ...]:
        """Where it was written with a check that is not read, such as `metadata.never_call`."""
        return self._misplaced

    @property
    def has_targets(self) -> bool:
        """Whether there is something for the agent to say or do."""
        success = self.success
        return bool(self.facts or success.agent_says or success.tools_called or success.refuses)

    @property
    def fingerprint(self) -> str:
        """Of all that shapes what its user says, and so not of its name or its checks."""
        user = self.model_dump_json(include=_OF_THE_USER, exclude_defaults=True)
        return blake2b(user.encode(), digest_size=6).hexdigest()

    def fill(self, text: str) -> str:
        """Put the user's data in place of each `{field}`."""
        if "{" not in text:
            return text
        return _filled(text, {} if isinstance(self.user_data, str) else self.user_data)


class Dataset(Part):
    name: NonBlank
    """Future AGI's run_test_name, and a dataset_id for Netra."""
    id: Annotated[str | None, BeforeValidator(_none_if_blank)] = None
    """The hosted id, so that existing code runs unchanged."""
    description: str | None = None
    tags: OneOrMore[NonBlank] = ()
    long_conversations: bool = False
    """Allow max_turns of up to 50."""
    reports_tools: bool = False
    """Your word that the agent's tool calls reach the mock."""
    evaluators: OneOrMore[EvaluatorChoice] | None = None
    """Which to run."""
    guidelines: Guidelines = Guidelines()
    """These hold in every scenario."""
    scenarios: tuple[Scenario, ...]

    _source: Path | None = None
    _doubts: tuple[str, ...] = ()
    _folder: Path | None = None  # resolved on loading: the process may change folder

    @property
    def uuid(self) -> str | None:
        """The id in the only form that Future AGI routes, if it has that form."""
        given = (self.id or "").lower()
        return given if re.fullmatch(UUID_PATTERN, given) else None

    @property
    def source(self) -> Path | None:
        """The file that it was read from, if any."""
        return self._source

    @property
    def doubts(self) -> tuple[str, ...]:
        """Places in its file that could have been meant another way."""
        return self._doubts

    def has_checks(self, scenario: Scenario) -> bool:
        """Whether the scenario gets a verdict. A script's own `end` checks nothing."""
        has_guidelines = not self.guidelines == scenario.guidelines == _NO_GUIDELINES
        has_goal_rule = any(rule.end == "goal_achieved" for rule in scenario.rules)
        is_undecided = bool(scenario.criteria or scenario.misplaced)
        has_own = scenario.has_targets or is_undecided or has_guidelines or has_goal_rule
        counting = (choice for choice in self.evaluators or () if choice.can_fail)
        return has_own or any(each.variables or each.use not in COUNTING for each in counting)

    def needs_tools(self, scenario: Scenario) -> bool:
        """Whether the scenario's verdict cannot be given without the agent's tool calls."""
        forbidden = self.guidelines.never_call or scenario.guidelines.never_call
        fed = any("tools_called" in choice.variables for choice in self.evaluators or ())
        return bool(scenario.success.tools_called or scenario.success.refuses or forbidden or fed)

    def attachment_path(self, attachment: Attachment) -> Path | None:
        """Where the file is, or None if it is no longer one that may be served."""
        try:
            return _find_attachment(self._folder, attachment.file)
        except ValueError:
            return None
