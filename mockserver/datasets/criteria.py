"""What a scenario can ask of the agent: phrases, tool calls, success, guidelines and evaluators."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal

import re2
from pydantic import AfterValidator, Discriminator, Field, Tag, ValidationInfo, field_validator

from ..errors import suggestion
from .base import MAX_REGEX_BYTES, NonBlank, OneOrMore, Part

CALL_SYNTAX = re.compile(r"[(={]")
"""What shows that a whole call was written where a tool's name belongs."""
_BETWEEN_ITEMS = re.compile(r"[;|\n]|(?<!\d),|,(?!\d)|(?<!\S)-(?=[^\W\d])")
_REGEX_OPTIONS = re2.Options()
_REGEX_OPTIONS.log_errors = False
_REGEX_OPTIONS.max_mem = MAX_REGEX_BYTES


def _compilable(regex: str) -> str:
    try:
        re2.compile(regex, _REGEX_OPTIONS)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")[:100]
        advice = "Put \\ before a symbol that is meant as text."
        if "too large" in cause or "repetition size" in cause:
            advice = "It is too large to compile. Use smaller counts, or + and * in their place."
        elif re.search(r"\(\?(<?[=!]|P=)|\\[1-9gk]", regex):
            advice = "To match in linear time, RE2 has no lookahead, lookbehind or backreferences."
        raise ValueError(f"not a valid regex ({cause}). {advice}") from None
    return regex


def _only_a_name(name: str) -> str:
    if CALL_SYNTAX.search(name):
        raise ValueError("takes a tool's name alone, with no brackets or arguments")
    return name


def _kind_of_phrase(value: object) -> str:
    """With tags, a mistake is held against the one kind that was meant, and not against each."""
    if isinstance(value, dict):
        return "AnyOf" if "any" in value else "Pattern"
    return type(value).__name__ if isinstance(value, Part) else "text"


class Pattern(Part):
    regex: Annotated[NonBlank, AfterValidator(_compilable)]
    """A regular expression in RE2 syntax."""


_Wording = Annotated[NonBlank, Tag("text")] | Annotated[Pattern, Tag("Pattern")]
_BY_KIND = Discriminator(_kind_of_phrase)


class AnyOf(Part):
    any: OneOrMore[Annotated[_Wording, _BY_KIND]] = Field(min_length=1)
    """Saying one of these is enough."""


Phrase = str | Pattern | AnyOf
Phrases = OneOrMore[Annotated[_Wording | Annotated[AnyOf, Tag("AnyOf")], _BY_KIND]]
ToolNames = OneOrMore[Annotated[NonBlank, AfterValidator(_only_a_name)]]


class AnyOrder(Part):
    any_order: list[Any]


class ExpectedCall(Part):
    short_form = "name"
    name: NonBlank
    """The tool's name."""
    # A value is text as written, None, a Pattern, an AnyOrder, or a list or dict of values.
    arguments: dict[str, Any] = {}
    """The call must have these, and may have more. {regex: ...} and {any_order: [...]} work."""
    result: Any = None
    """What the tool returns on success, compared like arguments. For text, all of it or a regex."""
    after: ToolNames = ()
    """Each of these tools must have succeeded before it."""

    @field_validator("arguments")
    @classmethod
    def _read_arguments(cls, arguments: dict[str, Any]) -> dict[str, Any]:
        return {name: _with_matchers(value, name) for name, value in arguments.items()}

    @field_validator("result")
    @classmethod
    def _read_result(cls, result: object) -> object:
        if result == {}:
            raise ValueError("needs a field that shows success, as in {state: paid}")
        return _with_matchers(result, "result")


def is_matcher(value: object) -> bool:
    """Whether a dataset takes this value for a way to compare, and not for data."""
    return isinstance(value, dict) and list(value) in (["regex"], ["any_order"])


def _with_matchers(value: object, name: str) -> Any:
    match value:
        case list():
            return [_with_matchers(item, name) for item in value]
        case dict() if not is_matcher(value):
            return {key: _with_matchers(item, name) for key, item in value.items()}
        case {"any_order": list(items)}:
            return AnyOrder(any_order=_with_matchers(items, name))
        case {"any_order": _}:
            raise ValueError(f"the any_order of {name!r} must be a list, as in [lamp, mug].")
        case {"regex": str(regex)} if regex:
            try:
                return Pattern.model_construct(regex=_compilable(regex))
            except ValueError as error:
                raise ValueError(f"in {name!r}, {error}") from None
        case {"regex": _}:
            raise ValueError(f"the regex of {name!r} must be text. Quote one that starts with [.")
    return value


class Success(Part):
    agent_says: Phrases = ()
    """The agent must say each of these."""
    tools_called: OneOrMore[ExpectedCall] = ()
    """Each of these must be met by a successful call of its own."""
    refuses: bool = False
    """The agent must turn the request down for good."""


class Unbracketed(tuple[str]):
    """One phrase such as `cheap, free`, which stands alone where a list may have been meant."""

    @property
    def items(self) -> list[str]:
        pieces = (each.strip(' "“”').removeprefix("- ") for each in _BETWEEN_ITEMS.split(self[0]))
        return [each for each in pieces if any(map(str.isalnum, each))]


class Guidelines(Part):
    short_form = "instructions"
    must_say: Phrases = ()
    """The agent must say each of these at some point."""
    never_say: Phrases = ()
    """The agent may say none of these."""
    never_call: ToolNames = ()
    """Tools that the agent may call only as success.tools_called says."""
    instructions: OneOrMore[NonBlank] = ()
    """Guidelines in plain words. Only --judge-model can judge them."""

    @field_validator("never_say", mode="wrap")
    @classmethod
    def _noting_a_bare_list(cls, written: object, read: Callable[[object], Any]) -> Any:
        phrases = read(written)
        is_doubtful = isinstance(written, str) and _BETWEEN_ITEMS.search(written.strip())
        return Unbracketed(phrases) if is_doubtful else phrases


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

    @property
    def can_fail(self) -> bool:
        return self.use in COUNTING if self.counts is None else self.counts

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
