"""`check-client` and `fuzz-client`, for a test suite."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TypedDict, Unpack, get_args

from simmock.contracts.client.check import check
from simmock.contracts.client.fuzz import saved
from simmock.contracts.client.fuzz.search import Budget, Fuzzer
from simmock.contracts.client.launching import Client
from simmock.contracts.client.platforms import PlatformName
from simmock.contracts.client.rules import catalogue
from simmock.contracts.client.runner import DEFAULT_TIMEOUT, Runner
from simmock.contracts.reporting import CheckReport, Policy
from simmock.mockserver.errors import InputError, suggestion

__all__ = ["CheckReport", "check_client", "fuzz_client"]

_Path = str | PathLike[str]


class Options(TypedDict, total=False):
    """As on the command line. A function is run one case at a time unless `jobs` says otherwise."""

    rules: Sequence[str]
    skip: Sequence[str]
    strict: bool
    known_failures: _Path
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
    with _runner(client, options) as runner:
        return check(runner, platform, _policy(platform, options), _words(cases))


def fuzz_client(
    client: Client,
    platform: PlatformName | None = None,
    *,
    seed: int = 0,
    max_examples: int = Budget.examples,
    max_time: float = Budget.seconds,
    shrink_time: float = Budget.shrink_seconds,
    save_to: _Path | None = None,
    replay: _Path | None = None,
    **options: Unpack[Options],
) -> CheckReport:
    """Search for failures and shrink them, or replay saved ones. It saves only under `save_to`."""
    with _runner(client, options) as runner:
        if replay is not None:
            platform, plans = saved.load([Path(replay)], platform)
            return Fuzzer(runner, _policy(platform, options)).replay(plans)
        platform = platform or "futureagi"
        budget = Budget(max_examples, max_time, shrink_time)
        folder = None if save_to is None else Path(save_to)
        return Fuzzer(runner, _policy(platform, options)).fuzz(platform, seed, budget, folder)


def _runner(client: Client, options: Options) -> Runner:
    for name in options.keys() - Options.__annotations__.keys():
        raise TypeError(f"Unknown option {name!r}. {suggestion(name, Options.__annotations__)}")
    return Runner(client, options.get("timeout", DEFAULT_TIMEOUT), options.get("jobs"))


def _policy(platform: PlatformName, options: Options) -> Policy:
    if platform not in get_args(PlatformName):
        raise InputError(
            f"Unknown platform {platform!r}. {suggestion(platform, get_args(PlatformName))}"
        )
    known = options.get("known_failures")
    return Policy(
        catalogue(platform),
        only=_words(options.get("rules", ())),
        skip=_words(options.get("skip", ())),
        strict=options.get("strict", False),
        known_failures=None if known is None else Path(known),
    )


def _words(given: Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given
