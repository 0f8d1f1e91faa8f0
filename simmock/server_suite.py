"""The rules of `simmock check-server`, as pytest tests.

from simmock.server_suite import server_suite

TestContract = server_suite("http://127.0.0.1:8000", "Customer Refund Scenarios")
"""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pytest

from simmock.contracts.reporting import CheckReport, Policy, RuleResult
from simmock.contracts.server.check import (
    ServerCheck,
    check_server,
    require_check_extra,
    server_rules,
)
from simmock.contracts.server.target import Target
from simmock.mockserver.errors import InputError
from simmock.mockserver.rules import Rule

__all__ = ["CheckReport", "Target", "check_server", "server_suite"]


def server_suite(
    url: str | None,
    dataset: str,
    *,
    platform: str = "futureagi",
    only: Sequence[str] = (),
    skip: Sequence[str] = (),
    strict: bool = False,
    known_failures: Path | str | None = None,
    **options: Any,
) -> type:
    """A test class with a test for each rule. `options` are those of `Target`.

    With `None` for the URL, it comes from your own `server_url` fixture, of class scope or wider.
    """
    try:
        require_check_extra()
    except InputError as error:
        return _failing_with(str(error))
    known = Path(known_failures) if known_failures else None
    rules = server_rules(platform)
    policy = Policy(rules, only=only, skip=skip, strict=strict, known_failures=known)

    class ServerSuite:
        @pytest.fixture(scope="class")
        @classmethod
        def server_check(cls, request: pytest.FixtureRequest) -> Iterator[ServerCheck]:
            address = url or request.getfixturevalue("server_url")
            try:
                check = ServerCheck(Target(address, dataset, platform=platform, **options))
                with _warning_of_leftovers(check), check:
                    yield check
            except InputError as error:
                raise pytest.fail.Exception(str(error), pytrace=False) from None

        @pytest.mark.parametrize("rule", policy.rules, ids=lambda rule: rule.id)
        def test_rule(
            self, server_check: ServerCheck, rule: Rule, request: pytest.FixtureRequest
        ) -> None:
            _conclude(policy.result(server_check.outcome(rule, _rules_after(request))))

    return ServerSuite


@contextmanager
def _warning_of_leftovers(check: ServerCheck) -> Iterator[None]:
    try:
        yield
    finally:
        for line in check.left_behind:
            warnings.warn(line, stacklevel=1)


def _failing_with(message: str) -> type:
    """One failure, not one for each rule, and the user's other tests still run."""

    class ServerSuiteUnavailable:
        def test_rules(self) -> None:
            pytest.fail(message, pytrace=False)

    return ServerSuiteUnavailable


def _rules_after(request: pytest.FixtureRequest) -> list[Rule]:
    """Those of this suite that pytest has selected and not yet run."""
    items: list[Any] = request.session.items
    later = [
        item
        for item in items[items.index(request.node) + 1 :]
        if item.parent is request.node.parent
    ]
    return [item.callspec.params["rule"] for item in later if item.originalname == "test_rule"]


def _conclude(result: RuleResult) -> None:
    if result.status == "skipped":
        pytest.skip(f"needs {result.note}")
    if result.status == "unexpected_pass":
        pytest.fail("This rule now holds. Take it off the known failures.", pytrace=False)
    if result.fails_check:
        heading = f"{result.level.upper()}: {result.requirement}"
        parts = [heading, result.note, *(failure.text() for failure in result.failures)]
        pytest.fail("\n\n".join(filter(None, parts)), pytrace=False)
    if result.failures:  # a known failure, or a SHOULD
        pytest.xfail(result.note or result.failures[0].summary())
