"""Running a command against a mock of its own, and judging what the mock received."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from simmock.contracts.command import run_to_end
from simmock.mockserver.app import create_app
from simmock.mockserver.datasets import Dataset
from simmock.mockserver.errors import InputError, suggestion
from simmock.mockserver.platforms.telemetry import wait_for_traces
from simmock.mockserver.printable import listed
from simmock.mockserver.reports import Report, build_report
from simmock.mockserver.reports.rules import DATASET_RUNS, SOMETHING_JUDGED, SOMETHING_RUNS
from simmock.mockserver.rules import Finding
from simmock.mockserver.selection import Selection
from simmock.mockserver.serving import Server, sdk_environment
from simmock.mockserver.state.mock import Mock
from simmock.mockserver.verdicts.finished import CustomEvaluator, FinishedConversation
from simmock.mockserver.verdicts.verdict import Verdict


def choose(mock: Mock, selection: Selection, names: Sequence[str] = ()) -> dict[str, list[str]]:
    """Have the mock hand out only the selection, from the named datasets or else from all.

    Returns what the command must then run: the scenarios' names, by dataset.
    """
    loaded = {listing.dataset.name: listing.dataset for listing in mock.catalog}
    for name in names:
        if name not in loaded:
            raise InputError(f"There is no dataset {name!r}. {suggestion(name, loaded)}")
    datasets = [loaded[name] for name in dict.fromkeys(names or loaded)]
    mock.selection = selection = selection.over(datasets)
    return chosen_from(datasets, selection)


def dataset_ids(mock: Mock, required: dict[str, list[str]]) -> list[str]:
    """Of those that a function must be played against."""
    if mock.settings.quirks:
        raise InputError("A quirk tests your client, and an agent that is a function has none.")
    with mock.lock:
        return [listing.id for listing in mock.catalog if required.get(listing.dataset.name)]


def chosen_from(datasets: Sequence[Dataset], selection: Selection) -> dict[str, list[str]]:
    chosen = {d.name: [d.scenarios[place].name for place in selection.places(d)] for d in datasets}
    return {name: scenarios for name, scenarios in chosen.items() if scenarios} or chosen


Play = Callable[[dict[str, str]], list[Finding]]
"""Plays one pass with these environment variables, and tells what went wrong with it."""


def command_player(
    command: Sequence[str], mock: Mock, timeout: float, on_progress: Callable[[str], None]
) -> Play:
    return partial(run_to_end, command, timeout=timeout, tick=lambda: on_progress(_progress(mock)))


def play_and_judge(
    play: Play,
    mock: Mock,
    required: dict[str, list[str]],
    *,
    evaluators: Sequence[CustomEvaluator] = (),
    protocol_only: bool = False,
    has_snapshots: bool = False,
) -> Report:
    """`required` is what `choose` returned."""
    if protocol_only:
        mock.judge = _no_verdict
    with Server(create_app(mock)) as server:
        variables = sdk_environment(server.url, dataset=next(iter(required)))
        variables["SIMMOCK_DATASETS"] = "\n".join(required)
        variables |= mock.models.environment(server.url) if mock.models else {}
        for _ in _passes(mock):
            failed = play(variables)
            if has_snapshots or not protocol_only:  # the SDKs send their traces as they exit
                wait_for_traces(mock, 2, always=bool(has_snapshots or evaluators or mock.judge))
            if failed:
                break
    report = build_report(mock, evaluators=evaluators)
    report.protocol_only, report.has_snapshots = protocol_only, has_snapshots
    repeats = mock.selection.only_repeat or mock.selection.repeat
    report.findings[:0] = [*failed, *_left_unchecked(report, required, repeats)]
    return report


def _passes(mock: Mock) -> Iterator[None]:
    """Repeats make identical model calls, which a tape can tell apart only if they take turns."""
    if mock.models and mock.models.has_tape:
        for repeat in mock.selection.repeats:
            with mock.lock:
                mock.start_pass(repeat)
            yield
    else:
        yield


def prune_tape(mock: Mock, report: Report) -> None:
    """Call it before any gate adds its findings. Verdicts do not matter, but every call does."""
    assert mock.models
    assert report.models
    broken = (each.rule for each in report.findings if each.level == "must")
    is_complete = set(broken) <= {SOMETHING_JUDGED.id} and not any(
        each.broken_off for each in report.conversations
    )
    report.findings += mock.models.prune(report.models, is_complete)


def _no_verdict(conversation: FinishedConversation) -> Verdict:
    return Verdict([], {}, [], idle="not judged, because of --protocol-only")


def _progress(mock: Mock) -> str:
    with mock.lock:
        workspaces = mock.all_workspaces
        total = sum(run.size for each in workspaces for run in each.runs.values())
        finished = sum(len(each.finished) for each in workspaces)
    return f"{finished:,} of {total:,} conversations finished" if total else "no run has started"


def _left_unchecked(
    report: Report, required: dict[str, list[str]], repeats: int
) -> Iterator[Finding]:
    if not report.conversations:
        yield SOMETHING_RUNS.broken(
            "No conversation ran, so nothing was checked. The command must run a dataset against "
            "the URL in FI_BASE_URL or NETRA_OTLP_ENDPOINT."
        )
        return
    advice = "Run it, or name only the datasets that must run with --dataset."
    for missed in never_run(report, required, repeats):
        yield DATASET_RUNS.broken(f"The command never ran {missed}. {advice}")
    yield from report.nothing_judged()


def never_run(report: Report, required: dict[str, list[str]], repeats: int = 1) -> Iterator[str]:
    """Each dataset, or part of one, that the report lacks, in the first repeat that lacks any."""
    ran = {(each.dataset, each.scenario, each.repeat) for each in report.conversations}
    for dataset, scenarios in required.items():
        for repeat in range(1, repeats + 1):
            if missed := [name for name in scenarios if (dataset, name, repeat) not in ran]:
                part = f"{listed(missed)} of {dataset!r}" if missed != scenarios else repr(dataset)
                yield part if repeat == 1 else f"{part} in repeat {repeat}"
                break
