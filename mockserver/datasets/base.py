"""What every part of a dataset has in common."""

from collections.abc import Iterator
from functools import cache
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


@cache
def parts_under(model: type[Part], key: str) -> list[type[Part]]:
    """The kinds of part that a field can hold, alone or in a list."""
    return list(_parts_in(model.model_fields[key].annotation))


def _parts_in(annotation: object) -> Iterator[type[Part]]:
    if isinstance(annotation, type) and issubclass(annotation, Part):
        yield annotation
    for argument in get_args(annotation):
        yield from _parts_in(argument)


def not_empty(phrases: tuple[T, ...]) -> tuple[T, ...]:
    if not phrases:
        raise ValueError("needs at least one phrase")
    return phrases


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _not_blank(text: str) -> str:
    if not text or text.isspace():
        raise ValueError("must not be blank")
    return text


OneOrMore = Annotated[tuple[T, ...], BeforeValidator(as_list)]
NonBlank = Annotated[str, AfterValidator(_not_blank)]
