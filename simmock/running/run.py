"""Running a command or a function against a mock of its own, and judging what the mock received."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path
from typing import Any, Unpack

from simmock.contracts.command import exit_status, findings_of
from simmock.mockserver.app import create_app
from simmock.mockserver.datasets import Dataset, load_datasets
from simmock.mockserver.errors import InputError, suggestion
from simmock.mockserver.http.serving.environment import sdk_environment
from simmock.mockserver.http.serving.roles import use_models
from simmock.mockserver.http.serving.server import Server
from simmock.mockserver.judge.verdict import Verdict
from simmock.mockserver.llm.options import ModelOptions
from simmock.mockserver.platforms.telemetry import wait_for_traces
from simmock.mockserver.reports.baseline import Earlier
from simmock.mockserver.reports.building import build_report
from simmock.mockserver.reports.model import Plan, PlannedDataset, PlannedScenario, Report
from simmock.mockserver.reports.stored import read_report
from simmock.mockserver.rules import DATASET_RUNS, SOMETHING_JUDGED, SOMETHING_RUNS, Finding
from simmock.mockserver.settings import ROOMY, Quirk, Settings
from simmock.mockserver.state.catalog import Listing
from simmock.mockserver.state.mock import Mock
from simmock.mockserver.state.selection import Choice, Selection, Shard
from simmock.mockserver.text.printable import listed
from simmock.running import NOT_LOADED

Required = dict[str, list[str]]
"""What must run: the scenarios' names, by dataset."""

# Without -P, a file in the user's folder could take the place of one of our imports.
_AGENT_PROCESS = sys.executable, "-P", "-c", "from simmock.running.agent import main; main()"


class Run:
    """The mock hands out only what was chosen, from the named datasets or else from all."""

    def __init__(
        self,
        paths: Sequence[Path],
        names: Sequence[str],
        seed: int,
        quirks: Sequence[Quirk],
        models: ModelOptions,
        evaluators: Sequence[str],
        protocol_only: bool,
        has_snapshots: bool,
        **choice: Unpack[Choice],
    ) -> None:
        self.datasets = load_datasets(paths)
        mock = Mock(self.datasets, Settings(seed, quirks=frozenset(quirks), limits=ROOMY))
        use_models(mock, models)
        if protocol_only:
            mock.judge = lambda _: Verdict(
                [], {}, [], idle="not judged, because of --protocol-only"
            )
        named = [listing_named(mock, name).dataset for name in dict.fromkeys(names)]
        mock.selection = selection_from(choice).over(named or self.datasets)
        self.required = chosen_from(named or self.datasets, mock.selection)
        self._mock, self._evaluators = mock, list(map(_evaluator, evaluators))
        self._protocol_only, self._has_snapshots = protocol_only, has_snapshots
        whole = replace(mock.selection, shard=Shard())
        self._plan = Plan(
            shard=mock.selection.shard.number,
            shards=mock.selection.shard.total,
            options={
                "--seed": seed,
                "--repeat": whole.repeat,
                "--quirk": sorted(set(quirks)),
                "--evaluator": sorted(set(evaluators)),
                "--user-model": models.user_model,
                "--judge-model": models.judge_model,
                "--protocol-only": protocol_only,
                "--snapshot": has_snapshots,
            },
            datasets=[
                _planned(each, {*whole.places(each)} if not names or each.name in names else set())
                for each in sorted(self.datasets, key=lambda each: each.name)
            ],
        )

    def judge(self, player: str | list[str], timeout: float, show: Callable[[str], None]) -> Report:
        """`player` is a function's name, or a command."""
        mock, command, is_agent = self._mock, player, isinstance(player, str)
        if isinstance(player, str):
            command = [*_AGENT_PROCESS, player, *dataset_ids(mock, self.required)]
        with Server(create_app(mock)) as server:
            variables = variables_for(mock, server.url)
            variables["SIMMOCK_DATASET"] = next(iter(self.required))
            variables["SIMMOCK_DATASETS"] = "\n".join(self.required)
            # Repeats make identical model calls, which a tape tells apart only if they take turns.
            for repeat in (
                mock.selection.repeats if mock.models and mock.models.has_tape else [None]
            ):
                if repeat:
                    with mock.lock:
                        mock.start_pass(repeat)
                status = exit_status(command, variables, timeout, lambda: show(self._progress()))
                if is_agent and status == NOT_LOADED:
                    raise InputError(f"--agent {player} cannot be loaded. Give MODULE:FUNCTION.")
                if self._has_snapshots or not self._protocol_only:  # SDKs send traces as they exit
                    always = bool(self._has_snapshots or self._evaluators or mock.judge)
                    wait_for_traces(mock, 2, always=always)
                if status != 0:
                    break
        report = build_report(mock, evaluators=self._evaluators)
        report.protocol_only, report.has_snapshots = self._protocol_only, self._has_snapshots
        report.plan = self._plan
        failed = findings_of(status, timeout, "The agent" if is_agent else "The command")
        report.findings[:0] = [*failed, *self._left_unchecked(report)]
        return report

    def prune_tape(self, report: Report) -> None:
        """Call it before any gate adds its findings. Verdicts do not matter, but all calls do."""
        broken_off = any(each.broken_off for each in report.conversations)
        is_complete = report.broken_rules <= {SOMETHING_JUDGED.id} and not broken_off
        if self._mock.models and report.models:
            report.findings += self._mock.models.prune(report.models, is_complete)

    def _progress(self) -> str:
        with self._mock.lock:
            workspaces = self._mock.all_workspaces
            total = sum(run.size for each in workspaces for run in each.runs.values())
            done = sum(len(each.finished) for each in workspaces)
        return f"{done:,} of {total:,} conversations finished" if total else "no run has started"

    def _left_unchecked(self, report: Report) -> Iterator[Finding]:
        if not report.conversations:
            yield SOMETHING_RUNS.broken(
                "No conversation ran, so nothing was checked. A command must run a dataset "
                "against the URL in FI_BASE_URL or NETRA_OTLP_ENDPOINT."
            )
            return
        advice = "Run it, or name only the datasets that must run with --dataset."
        for missed in never_run(report, self.required, self._mock.selection.repeats[-1]):
            yield DATASET_RUNS.broken(f"The command never ran {missed}. {advice}")
        yield from report.nothing_judged()


def _planned(dataset: Dataset, chosen: set[int]) -> PlannedDataset:
    digest = blake2b(dataset.model_dump_json(exclude_defaults=True).encode(), digest_size=8)
    scenarios = [
        PlannedScenario(name=s.name, fingerprint=s.fingerprint, goal=s.goal, chosen=place in chosen)
        for place, s in enumerate(dataset.scenarios)
    ]
    return PlannedDataset(name=dataset.name, digest=digest.hexdigest(), scenarios=scenarios)


def _evaluator(name: str) -> Callable[..., Any]:
    from simmock.running.agent import imported  # it loads an HTTP client

    try:
        function = imported(name)
        if not callable(function):
            raise TypeError("this is not a function")
    except Exception as error:  # the user's module may raise anything
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"--evaluator {name}: {cause}. Give MODULE:FUNCTION.") from None
    return function


def selection_from(choice: Choice) -> Selection:
    failed, shard = choice.get("failed"), choice.get("shard")
    return Selection(
        _words(choice.get("scenarios", ())),
        _words(choice.get("tags", ())),
        Earlier(read_report(Path(failed))).to_run_again if failed else None,
        Shard() if shard is None else Shard.parse(str(shard)),
        choice.get("repeat", 1),
    )


def _words(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def variables_for(mock: Mock, url: str) -> dict[str, str]:
    return sdk_environment(url) | (mock.models.environment(url) if mock.models else {})


def listing_named(mock: Mock, name: str) -> Listing:
    if listing := mock.catalog.named(name):
        return listing
    known = [each.dataset.name for each in mock.catalog]
    raise InputError(f"There is no dataset {name!r}. {suggestion(name, known)}")


def chosen_from(datasets: Sequence[Dataset], selection: Selection) -> Required:
    chosen = {d.name: [d.scenarios[place].name for place in selection.places(d)] for d in datasets}
    return {name: scenarios for name, scenarios in chosen.items() if scenarios} or chosen


def dataset_ids(mock: Mock, required: Required) -> list[str]:
    """Of those that a function must be played against."""
    if mock.settings.quirks:
        raise InputError("A quirk tests your client, and an agent that is a function has none.")
    with mock.lock:
        return [listing.id for listing in mock.catalog if required.get(listing.dataset.name)]


def never_run(report: Report, required: Required, repeats: int = 1) -> Iterator[str]:
    """Each dataset, or part of one, that the report lacks, in the first repeat that lacks any."""
    ran = {(each.dataset, each.scenario, each.repeat) for each in report.conversations}
    for dataset, scenarios in required.items():
        for repeat in range(1, repeats + 1):
            if missed := [name for name in scenarios if (dataset, name, repeat) not in ran]:
                part = f"{listed(missed)} of {dataset!r}" if missed != scenarios else repr(dataset)
                yield part if repeat == 1 else f"{part} in repeat {repeat}"
                break
