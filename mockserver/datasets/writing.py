"""From a dataset back to what a person would write. Loading the result gives an equal dataset."""

from typing import Any

import yaml
from pydantic import BaseModel

from simmock.mockserver.datasets.model import SHORT_FORMS, Dataset, ReplyRule


def to_data(dataset: Dataset) -> dict[str, Any]:
    """Plain data, in the short forms and without the defaults."""
    return _fields(dataset)


def to_yaml(dataset: Dataset) -> str:
    return yaml.dump(
        to_data(dataset), Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True, width=100
    )


def _fields(part: BaseModel) -> dict[str, Any]:
    fields = {
        name: _plain(value)
        for name, field in type(part).model_fields.items()
        if (value := getattr(part, name)) != _default(field)
    }
    return {"when": fields["when"], **fields} if isinstance(part, ReplyRule) else fields


def _default(field: Any) -> Any:
    return field.default_factory() if field.default_factory else field.default


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        fields = _fields(value)
        short_form = SHORT_FORMS.get(type(value))
        return fields[short_form] if short_form and list(fields) == [short_form] else fields
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return value
