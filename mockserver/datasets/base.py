"""What every part of a dataset has in common."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Annotated, Any, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, model_validator

T = TypeVar("T")


class Part(BaseModel):
    # A misspelt key must be an error: a setting that is silently cut gives a wrong verdict.
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, value: Any) -> Any:
        """A known key with no value counts as left out."""
        if isinstance(value, dict) and None in value.values():
            known = cls.model_fields
            return {k: v for k, v in value.items() if v is not None or k not in known}
        return value


@lru_cache(maxsize=256)
def part_under(model: type[BaseModel], key: str, holding: str = "") -> type[BaseModel] | None:
    """The kind of part that a field holds, alone or in a list; None for plain values.

    Where it can hold several kinds, the one that has the field `holding`, or else the first.
    """
    parts = list(_parts_in(model.model_fields[key].annotation))
    return max(parts, key=lambda part: holding in part.model_fields, default=None)


def _parts_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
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
