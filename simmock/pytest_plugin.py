"""The `simmock` fixture. pytest loads this in every run, so it imports nothing until it is used."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from simmock.mock_server import MockServer
    from simmock.mockserver.datasets import Dataset
    from simmock.mockserver.state.selection import Pin

_Loaded = dict[int, tuple[pytest.Mark, list["Dataset"]]]

_IN_USE = pytest.StashKey["MockServer"]()
_HAS_DEPENDENTS = pytest.StashKey[bool]()
_PASSED_SO_FAR = pytest.StashKey[bool]()
_COLLECTED = pytest.StashKey[_Loaded]()
"""By a marker's id, what it loaded when its scenarios became tests, so that it loads only once."""
_SHOWN_TRANSCRIPTS = 5


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("simmock").addoption(
        "--simmock-record",
        action="store_true",
        help="Forward the model calls that a marker's tape lacks, and add them to it.",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.stash[_COLLECTED] = {}
    config.addinivalue_line(
        "markers",
        "simmock(*datasets, seed=0, quirks=(), scenarios=(), tags=(), failed=None, shard=None, "
        "repeat=1, tape=None, tape_ignore=(), user_model=None, judge_model=None, model_url=None): "
        "set up the `simmock` fixture, and use it.",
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
    with _bad_input_fails():
        datasets, options = _merged_markers(request.node, request.config.stash[_COLLECTED].copy())
        if pin := _pin(request.node):
            options.pop("failed", None)  # the report has been read, and may be large
        if options.get("tape") and request.config.getoption("simmock_record"):
            options["record"] = True
        simmock_server.test_id = request.node.nodeid
        simmock_server.reset(**options)
        simmock_server.add(datasets, pin)
    request.node.stash[_IN_USE] = simmock_server
    with simmock_server.environment():
        yield simmock_server


@pytest.fixture(autouse=True)
def _simmock_where_marked(request: pytest.FixtureRequest) -> None:
    """Without the fixture, a marked test's SDK would go to the hosted service."""
    if request.node.get_closest_marker("simmock"):
        request.getfixturevalue("simmock")


@pytest.fixture
def simmock_scenario(simmock: "MockServer", request: pytest.FixtureRequest) -> "Pin":
    """Makes a test of each of the marker's scenarios. It fails unless that one passes."""
    pin: Pin = request.param
    return pin


def _pin(item: pytest.Item) -> "Pin | None":
    callspec = getattr(item, "callspec", None)
    return callspec and callspec.params.get("simmock_scenario")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "simmock_scenario" not in metafunc.fixturenames:
        return
    from simmock.mock_server import selection_from
    from simmock.mockserver.state.selection import Pin

    with _bad_input_fails():
        datasets, options = _merged_markers(metafunc.definition, metafunc.config.stash[_COLLECTED])
        selection = selection_from(options).over(datasets)
    chosen = [Pin(d.name, d.scenarios[at].name, at) for d in datasets for at in selection.places(d)]
    if not chosen:  # pytest would skip the test
        pytest.fail(
            f"{metafunc.definition.name} takes simmock_scenario, but has no scenarios. Name a "
            'dataset, as in @pytest.mark.simmock("scenarios.yaml").',
            pytrace=False,
        )
    ids = [f"{each.dataset}/{each.name}" if len(datasets) > 1 else each.name for each in chosen]
    metafunc.parametrize("simmock_scenario", chosen, ids=ids, indirect=True)


def _merged_markers(item: pytest.Item, loaded: _Loaded) -> tuple[list["Dataset"], Any]:
    """Datasets and quirks add up. Where two markers disagree, the one nearer the test wins."""
    from simmock.mock_server import datasets_from

    datasets: dict[str, Dataset] = {}
    options: dict[str, Any] = {"quirks": ()}
    for marker in reversed(list(item.iter_markers("simmock"))):
        if id(marker) not in loaded:
            loaded[id(marker)] = marker, datasets_from(marker.args)
        datasets |= {dataset.name: dataset for dataset in loaded[id(marker)][1]}
        quirks = (*options["quirks"], *marker.kwargs.get("quirks", ()))
        options |= {**marker.kwargs, "quirks": quirks}
    return list(datasets.values()), options


@contextmanager
def _bad_input_fails() -> Iterator[None]:
    from simmock.mockserver.errors import InputError
    from simmock.mockserver.text.printable import printable

    try:
        yield
    except InputError as error:
        raise pytest.fail.Exception(printable(str(error)), pytrace=False) from None


def pytest_fixture_setup(
    fixturedef: pytest.FixtureDef[object], request: pytest.FixtureRequest
) -> None:
    if "simmock" in fixturedef.argnames and fixturedef.argname != "simmock_scenario":
        request.node.stash[_HAS_DEPENDENTS] = True


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """Verifying here, and not only at teardown, makes a broken rule a failure and not an error."""
    __tracebackhide__ = True
    try:
        yield
        if _IN_USE in item.stash:
            _verify(item, final=_HAS_DEPENDENTS not in item.stash)
            item.stash[_PASSED_SO_FAR] = True
    except Exception:
        _show_what_happened(item, "call")
        raise


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item: pytest.Item) -> Generator[None, None, None]:
    """A fixture's teardown can break a rule too."""
    __tracebackhide__ = True
    yield
    if _PASSED_SO_FAR in item.stash:
        del item.stash[_PASSED_SO_FAR]  # a plugin may run the item again
        try:
            _verify(item, final=True)
        except AssertionError:
            _show_what_happened(item, "teardown")
            raise


def _verify(item: pytest.Item, *, final: bool) -> None:
    """Unless this is `final`, the scenario may yet be run by a fixture's teardown."""
    __tracebackhide__ = True
    server = item.stash[_IN_USE]
    server.verify(final=final)
    if (pin := _pin(item)) and (final or server.conversations()):
        server.assert_judged(pin)


def _show_what_happened(item: pytest.Item, when: str) -> None:
    """The SDKs swallow errors, so the cause of a failure is often to be found only here."""
    if _IN_USE not in item.stash:
        return
    from simmock.mockserver.text.printable import printable

    report = item.stash[_IN_USE].report()
    failures_first = sorted(report.conversations, key=lambda each: each.passed is not False)
    parts = [str(finding) for finding in report.findings]
    parts += [each.as_text() for each in failures_first[:_SHOWN_TRANSCRIPTS]]
    item.add_report_section(when, "simmock", printable("\n\n".join(parts)))
