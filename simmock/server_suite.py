"""The rules of `simmock check-server`, as pytest tests.

from simmock.server_suite import server_suite

TestContract = server_suite("http://127.0.0.1:8000", "Customer Refund Scenarios")
"""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

from simmock.contracts.reporting import CheckReport, Outcome, Policy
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
    policy = Policy(server_rules(platform), only, skip, strict, known_failures)

    class ServerSuite:
        @pytest.fixture(scope="class")
        @classmethod
        def server_outcomes(cls, request: pytest.FixtureRequest) -> Iterator[dict[Rule, Outcome]]:
            """The rules that pytest selected are tried together, so that their waits overlap."""
            items: list[Any] = [i for i in request.session.items if i.parent is request.node]
            chosen = [i.callspec.params["rule"] for i in items if i.originalname == "test_rule"]
            address = url or request.getfixturevalue("server_url")
            check = ServerCheck(Target(address, dataset, platform=platform, **options))
            try:
                yield check.outcomes(chosen)
            except InputError as error:
                raise pytest.fail.Exception(str(error), pytrace=False) from None
            finally:
                for line in check.left_behind:
                    warnings.warn(line, stacklevel=1)

        @pytest.mark.parametrize("rule", policy.rules, ids=lambda rule: rule.id)
        def test_rule(self, server_outcomes: dict[Rule, Outcome], rule: Rule) -> None:
            result = policy.result(server_outcomes[rule])
            if result.fails_check:
                pytest.fail(result.text(), pytrace=False)
            if result.failures:  # a known failure, or a SHOULD
                pytest.xfail(result.summary())
            if result.status == "skipped":
                pytest.skip(result.summary())

    return ServerSuite


def _failing_with(message: str) -> type:
    """One failure, not one for each rule, and the user's other tests still run."""

    class ServerSuiteUnavailable:
        def test_rules(self) -> None:
            pytest.fail(message, pytrace=False)

    return ServerSuiteUnavailable
