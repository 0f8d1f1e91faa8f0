"""Reading back the JSON files that simmock wrote: reports, snapshots and saved cases."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from ..errors import InputError
from ..files import text_of
from ..text.decoding import without_halves
from ..text.printable import shorten
from .model import Report

_Model = TypeVar("_Model", bound=BaseModel)
_NEWEST_VERSION = 1


class NoSuchFile(InputError):
    """For a reader that can do without the file."""


def read_report(path: Path) -> Report:
    """The first release wrote no `version`, and its reports are read as version 1."""
    return read_stored(path, Report, "the report of a run", "Give a file from `run --json`.")


def read_stored(path: Path, model: type[_Model], noun: str, advice: str) -> _Model:
    try:
        data = json.loads(without_halves(text_of(path.read_bytes())))
    except OSError as error:
        kind = NoSuchFile if isinstance(error, FileNotFoundError) else InputError
        raise kind(f"Cannot read {path}: {error.strerror}.") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not JSON ({error.msg}). {advice}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path}: not JSON. {advice}") from None
    match data:
        case {"version": int(version)} if version > _NEWEST_VERSION:
            newest = f"this release reads up to version {_NEWEST_VERSION}"
            raise InputError(f"{path}: it has version {version}, and {newest}. Upgrade simmock.")
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InputError(f"{path}: not {noun} ({first_problem(error)}). {advice}") from None


def first_problem(error: ValidationError) -> str:
    first = error.errors()[0]
    place = shorten(".".join(map(str, first["loc"]))) or "the file"
    return f"{place}: {first['msg'].removeprefix('Value error, ')}"
