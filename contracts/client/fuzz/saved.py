"""Cases on disk. Each holds its whole plan, so it outlives any change to the generator."""

import json
from collections.abc import Iterable
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from simmock.contracts.client.plan import Plan
from simmock.contracts.client.platforms import PlatformName
from simmock.mockserver.errors import InputError
from simmock.mockserver.files import write_atomically
from simmock.mockserver.printable import shorten
from simmock.mockserver.rules import Rule

VERSION: Literal[1] = 1
_MAX_BYTES = 10_000_000


class SavedCase(BaseModel):
    version: Literal[1]
    rules: list[str] = []
    """What it broke when it was saved. A replay applies every rule."""
    plan: Plan


def save(plan: Plan, broken: Iterable[Rule], folder: Path) -> Path:
    """The same plan gets the same file, and a file that holds anything else is left alone."""
    ids = [rule.id for rule in broken]
    case = SavedCase(version=VERSION, rules=ids, plan=plan).model_dump(exclude_none=True)
    # A `times` of null means "always", so a fault leaves out its defaults and not its nulls.
    case["plan"]["faults"] = [fault.model_dump(exclude_defaults=True) for fault in plan.faults]
    digest = sha256(json.dumps(case["plan"]).encode()).hexdigest()[:8]
    stem = f"{plan.platform}-{ids[0].removeprefix('client.')}-{digest}"
    paths = (folder / f"{stem}{f'-{n}' * (n > 1)}.json" for n in count(1))
    path = next(path for path in paths if not path.exists() or _holds(path, plan))
    if not path.exists():
        write_atomically(path, json.dumps(case, indent=2, ensure_ascii=False) + "\n")
    return path


def _holds(path: Path, plan: Plan) -> bool:
    try:
        return _load(path) == plan
    except InputError:
        return False


def load(
    paths: Iterable[Path], platform: PlatformName | None
) -> tuple[PlatformName, dict[Path, Plan]]:
    """The cases for one platform, from files and folders. Only a mixture needs it named."""
    plans: dict[Path, Plan] = {}
    for path in paths:
        files = sorted(path.glob("*.json")) if path.is_dir() else [path]
        if not files:
            raise InputError(f"{path}: there is no saved case in this folder.")
        plans |= {file: _load(file) for file in files}
    present = sorted({plan.platform for plan in plans.values()})
    if platform is None and len(present) > 1:
        raise InputError("The saved cases are for both platforms. Choose one with --platform.")
    if platform not in (None, *present):
        raise InputError(f"The saved cases are for {present[0]}, not for {platform}.")
    platform = platform or present[0]
    return platform, {file: plan for file, plan in plans.items() if plan.platform == platform}


def _load(path: Path) -> Plan:
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(content) > _MAX_BYTES:
        raise InputError(f"{path} is not a saved case: it is over {_MAX_BYTES // 10**6} MB.")
    try:
        return SavedCase.model_validate_json(content).plan
    except ValidationError as error:
        raise InputError(f"{path} {_explained(error)}") from None


def _explained(error: ValidationError) -> str:
    problems = error.errors()
    for each in problems:
        if each["loc"] == ("version",) and type(each["input"]) is int and each["input"] > VERSION:
            return (
                f"has version {each['input']}, and this simmock reads {VERSION}. Upgrade simmock."
            )
    place = shorten(".".join(map(str, problems[0]["loc"])))
    cause = problems[0]["msg"].removeprefix("Value error, ")
    return f"is not a saved case: {f'{place}: ' if place else ''}{cause}."
