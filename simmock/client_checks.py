"""`check-client` and `fuzz-client`, for a test suite."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypedDict, Unpack

from simmock.contracts.client.cases import load
from simmock.contracts.client.check import ClientCheck, Runner, chosen_cases
from simmock.contracts.client.fuzzing import fuzz
from simmock.contracts.client.rules import CAPABILITIES
from simmock.contracts.client.staging import Client
from simmock.contracts.reporting import CheckReport, Policy
from simmock.mockserver.errors import InputError, suggestion
from simmock.mockserver.settings import PlatformName

__all__ = ["CheckReport", "check_client", "fuzz_client"]


class Options(TypedDict, total=False):
    """As on the command line. A function is run one case at a time unless `jobs` says otherwise."""

    rules: Sequence[str]
    skip: Sequence[str]
    strict: bool
    known_failures: Path | str
    timeout: float
    jobs: int


def check_client(
    client: Client,
    platform: PlatformName = "futureagi",
    *,
    cases: Sequence[str] = (),
    **options: Unpack[Options],
) -> CheckReport:
    """Run the named cases on a function of the variables, or on a command."""
    check = _check(client, platform, **options)
    return check.run_cases(chosen_cases(platform, check.policy, cases), "case")


def fuzz_client(
    client: Client,
    platform: PlatformName | None = None,
    *,
    seed: int = 0,
    max_examples: int = 200,
    max_time: float = 120,
    shrink_time: float = 120,
    save_to: Path | str | None = None,
    replay: Path | str | None = None,
    **options: Unpack[Options],
) -> CheckReport:
    """Search for failures and shrink them, or replay saved ones. It saves only under `save_to`."""
    if replay:
        platform, plans = load([Path(replay)], platform)
        return _check(client, platform, **options).run_cases(plans, "replay")
    check = _check(client, platform or "futureagi", **options)
    return fuzz(check, seed, max_examples, max_time, shrink_time, save_to)


def _check(
    client: Client,
    platform: PlatformName,
    rules: Sequence[str] = (),
    skip: Sequence[str] = (),
    strict: bool = False,
    known_failures: Path | str | None = None,
    **running: Any,
) -> ClientCheck:
    if platform not in CAPABILITIES:
        raise InputError(f"Unknown platform {platform!r}. {suggestion(platform, CAPABILITIES)}")
    policy = Policy(CAPABILITIES[platform].rules, rules, skip, strict, known_failures)
    return ClientCheck(Runner(client, **running), platform, policy)
