"""Running a command against a mock of its own, and judging what the mock received."""

import subprocess
from collections.abc import Callable, Iterator, Sequence
from math import inf
from time import monotonic

from simmock.contracts.command import started
from simmock.contracts.reporting.rules import COMMAND_SUCCEEDS, DATASET_RUNS, SOMETHING_RUNS
from simmock.mockserver.app import create_app
from simmock.mockserver.datasets import Dataset
from simmock.mockserver.errors import InputError, suggestion
from simmock.mockserver.report import Report, build_report
from simmock.mockserver.rules import Finding
from simmock.mockserver.serving import Server, sdk_environment
from simmock.mockserver.settings import Settings
from simmock.mockserver.state.mock import Mock
from simmock.mockserver.verdicts.verdict import CustomEvaluator

_PROGRESS_SECONDS = 0.5


def run_command(
    command: Sequence[str],
    datasets: Sequence[Dataset],
    settings: Settings,
    *,
    dataset: str | None = None,
    evaluators: Sequence[CustomEvaluator] = (),
    timeout: float = inf,
    on_progress: Callable[[str], None] = lambda text: None,
) -> Report:
    names = [each.name for each in datasets]
    if dataset is not None and dataset not in names:
        raise InputError(f"There is no dataset {dataset!r}. {suggestion(dataset, names)}")
    mock = Mock(datasets, settings)
    with Server(create_app(mock)) as server:
        variables = sdk_environment(server.url, dataset=dataset or names[0])
        with started(command, variables) as process:
            status = _wait(process, timeout, lambda: on_progress(_progress(mock)))
    report = build_report(mock, evaluators=evaluators)
    report.findings[:0] = _findings(report, status, timeout, dataset)
    return report


def _wait(process: subprocess.Popen[bytes], timeout: float, tick: Callable[[], None]) -> int | None:
    """The exit status, or None if time ran out."""
    deadline = monotonic() + timeout
    while (left := deadline - monotonic()) > 0:
        try:
            return process.wait(min(left, _PROGRESS_SECONDS))
        except subprocess.TimeoutExpired:
            tick()
    return None


def _progress(mock: Mock) -> str:
    with mock.lock:
        workspaces = mock.all_workspaces
        total = sum(run.size for each in workspaces for run in each.runs.values())
        finished = sum(len(each.finished) for each in workspaces)
    return f"{finished:,} of {total:,} conversations finished" if total else "no run has started"


def _findings(
    report: Report, status: int | None, timeout: float, dataset: str | None
) -> Iterator[Finding]:
    if status is None:
        yield COMMAND_SUCCEEDS.broken(f"The command was stopped after {timeout:g} seconds.")
    elif status:
        how = f"exited with {status}" if status > 0 else f"was ended by signal {-status}"
        yield COMMAND_SUCCEEDS.broken(f"The command {how}.")
    if not report.conversations:
        yield SOMETHING_RUNS.broken(
            "No conversation ran, so nothing was checked. The command must run a dataset against "
            "the URL in FI_BASE_URL or NETRA_OTLP_ENDPOINT."
        )
    elif dataset is not None and all(each.dataset != dataset for each in report.conversations):
        yield DATASET_RUNS.broken(f"The command never ran {dataset!r}.")
