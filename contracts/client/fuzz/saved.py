"""Cases on disk. Each holds its whole plan, so it outlives any change to the generator."""

import json
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from simmock.mockserver.errors import InputError
from simmock.mockserver.files import numbered, write_atomically
from simmock.mockserver.reports.stored import read_stored
from simmock.mockserver.rules import Rule

from ..plan import Plan
from ..platforms import PlatformName


class SavedCase(BaseModel):
    version: Literal[1]
    rules: list[str] = []
    """What it broke when it was saved. A replay applies every rule."""
    plan: Plan


def save(plan: Plan, broken: Iterable[Rule], folder: Path) -> Path:
    """The same plan gets the same file, and a file that holds anything else is left alone."""
    ids = [rule.id for rule in broken]
    case = SavedCase(version=1, rules=ids, plan=plan).model_dump(exclude_none=True)
    # A `times` of null means "always", so a fault leaves out its defaults and not its nulls.
    case["plan"]["faults"] = [fault.model_dump(exclude_defaults=True) for fault in plan.faults]
    digest = sha256(json.dumps(case["plan"]).encode()).hexdigest()[:8]
    stem = f"{plan.platform}-{ids[0].removeprefix('client.')}-{digest}"
    paths = numbered(folder / f"{stem}.json")
    while (path := next(paths)).exists():
        with suppress(InputError):
            if _load(path) == plan:
                return path
    write_atomically(path, json.dumps(case, indent=2, ensure_ascii=False) + "\n")
    return path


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
    return read_stored(path, SavedCase, "a saved case", "Give one that `fuzz-client` wrote.").plan
