"""What a scenario can ask of the agent: phrases, tool calls, success and guidelines."""

import re
from typing import Annotated, Any

import re2
from pydantic import AfterValidator, Discriminator, Field, Tag, field_validator

from .base import NonBlank, OneOrMore, Part, not_empty
from .limits import MAX_REGEX_BYTES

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


class Pattern(Part):
    regex: Annotated[NonBlank, AfterValidator(_compilable)] = Field(
        description="A regular expression in RE2 syntax."
    )


def _text_or_pattern(value: object) -> str:
    return "Pattern" if isinstance(value, dict | Pattern) else "text"


# With tags, a mistake is held against the one kind that was meant, and not against each.
_Wording = Annotated[NonBlank, Tag("text")] | Annotated[Pattern, Tag("Pattern")]


class AnyOf(Part):
    any: Annotated[
        OneOrMore[Annotated[_Wording, Discriminator(_text_or_pattern)]], AfterValidator(not_empty)
    ] = Field(description="Saying one of these is enough.")


def _kind_of_phrase(value: object) -> str:
    if isinstance(value, dict) and any(key.lower().startswith(("any", "one")) for key in value):
        return "AnyOf"
    return "AnyOf" if isinstance(value, AnyOf) else _text_or_pattern(value)


Phrase = str | Pattern | AnyOf
Phrases = OneOrMore[
    Annotated[_Wording | Annotated[AnyOf, Tag("AnyOf")], Discriminator(_kind_of_phrase)]
]

CALL_SYNTAX = re.compile(r"[(={]")
"""What shows that a whole call was written where a tool's name belongs."""


def _only_a_name(name: str) -> str:
    if CALL_SYNTAX.search(name):
        raise ValueError("takes a tool's name alone, with no brackets or arguments")
    return name


ToolNames = OneOrMore[Annotated[NonBlank, AfterValidator(_only_a_name)]]


class AnyOrder(Part):
    """A list whose items may come in any order."""

    any_order: list[Any]


class ExpectedCall(Part):
    short_form = "name"
    name: NonBlank = Field(description="The tool's name.")
    arguments: dict[str, Any] = Field(
        default={},
        description="The call must have these, and may have more. "
        "A value may be {regex: ...} or {any_order: [...]}.",
    )
    """A value is text as written, None, a Pattern, an AnyOrder, or a list or dict of values."""
    result: Any = Field(
        default=None,
        description="What the tool returns when it succeeds, compared like arguments. "
        "For a text result, the text or {regex: ...}.",
    )
    after: ToolNames = Field(
        default=(), description="Each of these tools must have succeeded before it."
    )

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
    if isinstance(value, list):
        return [_with_matchers(item, name) for item in value]
    if not isinstance(value, dict):
        return value
    if not is_matcher(value):
        return {key: _with_matchers(item, name) for key, item in value.items()}
    if "any_order" in value:
        if not isinstance(value["any_order"], list):
            raise ValueError(f"the any_order of {name!r} must be a list, as in [lamp, mug].")
        return AnyOrder(any_order=_with_matchers(value["any_order"], name))
    if not (isinstance(value["regex"], str) and value["regex"]):
        raise ValueError(f"the regex of {name!r} must be text. Quote one that starts with [.")
    try:
        return Pattern.model_construct(regex=_compilable(value["regex"]))
    except ValueError as error:
        raise ValueError(f"in {name!r}, {error}") from None


class Success(Part):
    agent_says: Phrases = Field(default=(), description="The agent must say each of these.")
    tools_called: OneOrMore[ExpectedCall] = Field(
        default=(), description="Each of these must be met by a successful call of its own."
    )
    refuses: bool = Field(
        default=False, description="The agent must turn the request down for good."
    )


class Guidelines(Part):
    short_form = "instructions"
    must_say: Phrases = Field(
        default=(), description="The agent must say each of these at some point."
    )
    never_say: Phrases = Field(default=(), description="The agent may say none of these.")
    never_call: ToolNames = Field(
        default=(), description="Tools that the agent may call only as success.tools_called says."
    )
    instructions: OneOrMore[NonBlank] = Field(
        default=(), description="Guidelines in plain words. Only --judge-model can judge them."
    )
