"""Reading back a report that `--json` wrote."""

import json
from collections.abc import Callable
from pathlib import Path

from pydantic import ValidationError

from simmock.contracts.reporting.baseline import Earlier
from simmock.mockserver.datasets import Dataset
from simmock.mockserver.errors import InputError
from simmock.mockserver.report import Report

_VERSION = 1
_ADVICE = "Give a file that `simmock run --json` wrote."


def read_report(path: Path) -> Report:
    """The first release wrote no `version`, and its reports are read as version 1."""
    try:
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not JSON ({error.msg}). {_ADVICE}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path}: not JSON. {_ADVICE}") from None
    if not (isinstance(data, dict) and "conversations" in data):
        raise InputError(f"{path}: not the report of a run: it has no `conversations`. {_ADVICE}")
    if isinstance(version := data.get("version"), int) and version > _VERSION:
        raise InputError(
            f"{path}: a report of version {version}, and this release reads up to version "
            f"{_VERSION}. Upgrade simmock."
        )
    try:
        return Report.model_validate(data)
    except ValidationError as error:
        raise InputError(f"{path}: a damaged report ({first_problem(error)}). {_ADVICE}") from None


def failed_scenarios(path: Path) -> Callable[[Dataset], set[str]]:
    """What `--failed` chooses from a dataset."""
    return Earlier(read_report(path)).to_run_again


def first_problem(error: ValidationError) -> str:
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc'])) or 'the file'}: {first['msg']}"
