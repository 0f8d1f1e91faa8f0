"""What a scenario can ask of the agent: phrases, tool calls, success and guidelines."""

import re
from typing import Annotated, Any

import re2
from pydantic import (
    AfterValidator,
    Discriminator,
    Field,
    Tag,
    field_validator,
    model_validator,
)

from simmock.mockserver.datasets.base import NonBlank, OneOrMore, Part, not_empty
from simmock.mockserver.datasets.limits import MAX_REGEX_BYTES

_REGEX_OPTIONS = re2.Options()
_REGEX_OPTIONS.log_errors = False
_REGEX_OPTIONS.max_mem = MAX_REGEX_BYTES
_NOT_IN_RE2 = {
    "lookahead": ("(?=", "(?!"),
    "lookbehind": ("(?<=", "(?<!"),
    "backreferences": ("(?P=", "\\k", "\\g", *(f"\\{digit}" for digit in range(1, 10))),
}


def _compilable(regex: str) -> str:
    try:
        re2.compile(regex, _REGEX_OPTIONS)
    except re2.error as error:
        raise ValueError(_explain_regex(regex, error.args[0].decode(errors="replace"))) from None
    return regex


def _explain_regex(regex: str, cause: str) -> str:
    if "too large" in cause or "repetition size" in cause:
        return "this regex is too large to compile. Use smaller counts, or + and * in their place."
    culprit = cause.partition(": ")[2]  # RE2 quotes the start of what it could not read
    for feature, openings in _NOT_IN_RE2.items():
        if culprit and any(o in regex and o[:3] == culprit[:3] for o in openings):
            return (
                f"a regex cannot use {feature}: patterns run on RE2, which leaves that out "
                "to match in linear time. Rewrite it, or split it into several phrases."
            )
    return f"not a valid regex ({cause[:100]}). Put \\ before a symbol that is meant as text."


class Pattern(Part):
    regex: Annotated[NonBlank, AfterValidator(_compilable)] = Field(
        description="A regular expression in RE2 syntax."
    )


class AnyOf(Part):
    any: Annotated[OneOrMore[NonBlank | Pattern], AfterValidator(not_empty)] = Field(
        description="Saying one of these is enough."
    )


def _kind_of_phrase(value: Any) -> str:
    if isinstance(value, dict):
        return (
            "AnyOf" if any(key.lower().startswith(("any", "one")) for key in value) else "Pattern"
        )
    return type(value).__name__ if isinstance(value, Part) else "text"


Phrase = str | Pattern | AnyOf
Phrases = OneOrMore[
    Annotated[
        Annotated[NonBlank, Tag("text")]
        | Annotated[Pattern, Tag("Pattern")]
        | Annotated[AnyOf, Tag("AnyOf")],
        Discriminator(_kind_of_phrase),
    ]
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
    name: NonBlank = Field(description="The tool's name.")
    arguments: dict[str, Any] = Field(
        {},
        description="The call must have these, and may have more. "
        "A value may be {regex: ...} or {any_order: [...]}.",
    )
    """A value is text as written, None, a Pattern, an AnyOrder, or a list or dict of values."""
    result: Any = Field(
        None,
        description="What the tool returns when it succeeds, compared like arguments. "
        "For a text result, the text or {regex: ...}.",
    )
    after: ToolNames = Field((), description="Each of these tools must have succeeded before it.")

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value

    @field_validator("arguments")
    @classmethod
    def _read_arguments(cls, arguments: dict[str, Any]) -> dict[str, Any]:
        return {name: _with_matchers(value, name) for name, value in arguments.items()}

    @field_validator("result")
    @classmethod
    def _read_result(cls, result: Any) -> Any:
        if result == {}:
            raise ValueError("needs a field that shows success, as in {state: paid}")
        return _with_matchers(result, "result")


def is_matcher(value: Any) -> bool:
    """Whether a dataset takes this value for a way to compare, and not for data."""
    return isinstance(value, dict) and list(value) in (["regex"], ["any_order"])


def _with_matchers(value: Any, name: str) -> Any:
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
    agent_says: Phrases = Field((), description="The agent must say each of these.")
    tools_called: OneOrMore[ExpectedCall] = Field(
        (), description="Each of these must be met by a successful call of its own."
    )
    refuses: bool = Field(False, description="The agent must turn the request down for good.")


class Guidelines(Part):
    must_say: Phrases = Field((), description="The agent must say each of these at some point.")
    never_say: Phrases = Field((), description="The agent may say none of these.")
    never_call: ToolNames = Field(
        (), description="Tools that the agent may call only as success.tools_called says."
    )
    instructions: OneOrMore[NonBlank] = Field(
        (), description="Guidelines in plain words. Only --judge-model can judge them."
    )

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"instructions": value} if isinstance(value, str) else value
