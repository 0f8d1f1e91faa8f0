"""`check-client` and `fuzz-client`, for a test suite."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TypedDict, Unpack

from simmock.contracts.client.check import ClientCheck
from simmock.contracts.client.fuzz import saved
from simmock.contracts.client.fuzz.search import Search, fuzz
from simmock.contracts.client.launching import Client
from simmock.contracts.client.platforms import CAPABILITIES, PlatformName
from simmock.contracts.client.rules import catalogue
from simmock.contracts.client.runner import DEFAULT_TIMEOUT, Runner
from simmock.contracts.reporting import CheckReport, Policy
from simmock.mockserver.errors import InputError, suggestion

__all__ = ["CheckReport", "check_client", "fuzz_client"]


class Options(TypedDict, total=False):
    """As on the command line. A function is run one case at a time unless `jobs` says otherwise."""

    rules: Sequence[str]
    skip: Sequence[str]
    strict: bool
    known_failures: str | PathLike[str]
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
    with _check(client, platform, options) as check:
        return check.named_cases(platform, _globs(cases))


def fuzz_client(
    client: Client,
    platform: PlatformName | None = None,
    *,
    seed: int = Search.seed,
    max_examples: int = Search.max_examples,
    max_time: float = Search.max_time,
    shrink_time: float = Search.shrink_time,
    save_to: str | PathLike[str] | None = None,
    replay: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> CheckReport:
    """Search for failures and shrink them, or replay saved ones. It saves only under `save_to`."""
    if replay is not None:
        platform, plans = saved.load([Path(replay)], platform)
        with _check(client, platform, options) as check:
            return check.saved_cases(plans)
    platform, folder = platform or "futureagi", None if save_to is None else Path(save_to)
    with _check(client, platform, options) as check:
        return fuzz(check, platform, Search(seed, max_examples, max_time, shrink_time, folder))


@contextmanager
def _check(client: Client, platform: PlatformName, options: Options) -> Iterator[ClientCheck]:
    for name in options.keys() - Options.__annotations__.keys():
        raise TypeError(f"Unknown option {name!r}. {suggestion(name, Options.__annotations__)}")
    if platform not in CAPABILITIES:
        raise InputError(f"Unknown platform {platform!r}. {suggestion(platform, CAPABILITIES)}")
    known = options.get("known_failures")
    policy = Policy(
        catalogue(platform),
        only=_globs(options.get("rules", ())),
        skip=_globs(options.get("skip", ())),
        strict=options.get("strict", False),
        known_failures=None if known is None else Path(known),
    )
    with Runner(client, options.get("timeout", DEFAULT_TIMEOUT), options.get("jobs")) as runner:
        yield ClientCheck(runner, policy)


def _globs(given: Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given
