"""How much a dataset may hold, and what all its parts have in common.

The text under a field is what editors show for it, by way of the JSON Schema.
"""

from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import Annotated, Any, ClassVar, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator

# Below these limits, time and memory grow in step with a dataset's size.
MAX_FILE_BYTES = 50_000_000
MAX_ATTACHMENT_BYTES = 25_000_000
MAX_SCENARIOS = 100_000
MAX_LINES = 1_000  # in one scenario's script, and in its rules
MAX_VALUES = 5_000_000
MAX_DEPTH = 32
MAX_FIELD_NAME = 200
MAX_REGEX_BYTES = 1_000_000  # once compiled
MAX_FILLED_CHARACTERS = 1_000_000  # what placeholders may add to one line

MAX_TURNS = 10
MAX_LONG_TURNS = 50

T = TypeVar("T")


class Part(BaseModel):
    # A misspelt key must be an error: a setting that is silently cut gives a wrong verdict.
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    short_form: ClassVar[str] = ""
    """The field that bare text fills, if the part may be written as that."""

    @model_validator(mode="before")
    @classmethod
    def _in_long_form(cls, value: object) -> object:
        if isinstance(value, str) and cls.short_form:
            return {cls.short_form: value}
        if isinstance(value, dict) and None in value.values():
            # A known key with no value counts as left out.
            return {k: v for k, v in value.items() if v is not None or k not in cls.model_fields}
        return value


@lru_cache(maxsize=1024)
def parts_at(root: type[Part], keys: tuple[str | int, ...]) -> list[type[Part]]:
    """The kinds of part that these keys can lead to, alone or in a list."""
    parts = [root]
    for key in (each for each in keys if isinstance(each, str)):
        fields = (part.model_fields[key] for part in parts if key in part.model_fields)
        parts = [part for field in fields for part in _parts_in(field.annotation)]
    return list(dict.fromkeys(parts))


def _parts_in(annotation: object) -> Iterator[type[Part]]:
    if isinstance(annotation, type) and issubclass(annotation, Part):
        yield annotation
    for argument in get_args(annotation):
        yield from _parts_in(argument)


@lru_cache(maxsize=1024)  # the same few words come in every scenario
def is_near(word: str, valid: tuple[str, ...], cutoff: float = 0.6) -> bool:
    return bool(get_close_matches(word[:100].lower(), valid, 1, cutoff))


def as_list(value: object) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _not_blank(text: str) -> str:
    if not text or text.isspace():
        raise ValueError("must not be blank")
    return text


OneOrMore = Annotated[tuple[T, ...], BeforeValidator(as_list)]
NonBlank = Annotated[str, AfterValidator(_not_blank)]
