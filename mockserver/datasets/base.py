"""What every part of a dataset has in common.

The text under a field is what editors show for it, by way of the JSON Schema.
"""

from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import Annotated, Any, ClassVar, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator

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


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _not_blank(text: str) -> str:
    if not text or text.isspace():
        raise ValueError("must not be blank")
    return text


OneOrMore = Annotated[tuple[T, ...], BeforeValidator(as_list)]
NonBlank = Annotated[str, AfterValidator(_not_blank)]
