"""The `simmock` fixture. pytest loads this in every run, so it imports nothing until it is used."""

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from simmock.mock_server import MockServer

_IN_USE = pytest.StashKey["MockServer"]()
_SHOWN_TRANSCRIPTS = 5


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "simmock(*datasets, seed=0, quirks=()): set up the `simmock` fixture."
    )


@pytest.fixture(scope="session")
def simmock_server() -> Iterator["MockServer"]:
    """This process's one mock. Its URL and keys never change, since Netra's SDK reads them once."""
    from simmock.mock_server import MockServer

    with MockServer().serving() as server:
        yield server


@pytest.fixture
def simmock(simmock_server: "MockServer", request: pytest.FixtureRequest) -> Iterator["MockServer"]:
    """A freshly reset mock, with both SDKs' variables pointing at it."""
    marker = request.node.get_closest_marker("simmock") or pytest.mark.simmock.mark
    simmock_server.reset(*marker.args, **marker.kwargs)
    request.node.stash[_IN_USE] = simmock_server
    with simmock_server.environment():
        yield simmock_server


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """Verifying here, and not at teardown, makes a broken rule a failure and not an error."""
    __tracebackhide__ = True
    try:
        yield
        if server := item.stash.get(_IN_USE, None):
            server.verify()
    except Exception:
        if server := item.stash.get(_IN_USE, None):
            item.add_report_section("call", "simmock", _what_happened(server))
        raise


def _what_happened(server: "MockServer") -> str:
    """The SDKs swallow errors, so the cause of a failure is often to be found only here."""
    from simmock.mockserver.printable import printable

    report = server.report()
    failures_first = sorted(report.conversations, key=lambda each: each.passed is not False)
    parts = [str(finding) for finding in report.findings]
    parts += [each.as_text() for each in failures_first[:_SHOWN_TRANSCRIPTS]]
    return printable("\n\n".join(parts))
