"""Running a command or a function against a mock of its own, and judging what the mock received."""

import atexit
import gc
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path
from typing import Unpack

from simmock.contracts.command import exit_status, findings_of
from simmock.mock_server import MockServer, Setup
from simmock.mockserver.datasets import Dataset
from simmock.mockserver.errors import InputError
from simmock.mockserver.http.serving.roles import use_models
from simmock.mockserver.judge.finished import CustomEvaluator
from simmock.mockserver.judge.verdict import Verdict
from simmock.mockserver.llm.options import ModelOptions
from simmock.mockserver.platforms.telemetry import wait_for_traces
from simmock.mockserver.reports.building import build_report
from simmock.mockserver.reports.model import Plan, PlannedDataset, PlannedScenario, Report
from simmock.mockserver.rules import DATASET_RUNS, SOMETHING_JUDGED, SOMETHING_RUNS, Finding
from simmock.mockserver.state.selection import Shard
from simmock.running import NOT_LOADED

_NO_VERDICT = Verdict([], {}, [], idle="not judged, because of --protocol-only")
# Without -P, a file in the user's folder could take the place of one of our imports.
_AGENT_PROCESS = sys.executable, "-P", "-c", "from simmock.running.agent import main; main()"


class Run(MockServer):
    """A mock whose client is another process. `names` are those of `--dataset`."""

    def __init__(
        self,
        paths: Sequence[Path],
        names: Sequence[str],
        models: ModelOptions,
        evaluators: Sequence[str],
        protocol_only: bool,
        has_snapshots: bool,
        **setup: Unpack[Setup],
    ) -> None:
        super().__init__(**setup)
        self._names = dict.fromkeys(names)
        self.datasets = self.load(*paths)
        self.required = self._required()
        use_models(self._mock, models)
        if protocol_only:
            self._mock.judge = lambda conversation: _NO_VERDICT
        self._evaluators = list(map(_evaluator, evaluators))
        self._protocol_only, self._has_snapshots = protocol_only, has_snapshots
        options = {
            "--seed": self._mock.settings.seed,
            "--repeat": self._mock.selection.repeat,
            "--quirk": sorted(self._mock.settings.quirks),
            "--evaluator": sorted(set(evaluators)),
            "--user-model": models.user_model,
            "--judge-model": models.judge_model,
            "--protocol-only": protocol_only,
            "--snapshot": has_snapshots,
        }
        shard, shards = self._mock.selection.shard
        planned = [self._planned(each) for each in sorted(self.datasets, key=lambda d: d.name)]
        self._plan = Plan(shard=shard, shards=shards, options=options, datasets=planned)

    def _datasets(self) -> list[Dataset]:
        return [self._listing(name).dataset for name in self._names] or super()._datasets()

    def _planned(self, dataset: Dataset) -> PlannedDataset:
        is_named = not self._names or dataset.name in self._names
        chosen = {*replace(self._mock.selection, shard=Shard()).places(dataset)} if is_named else ()
        digest = blake2b(dataset.model_dump_json(exclude_defaults=True).encode(), digest_size=8)
        scenarios = [
            PlannedScenario(name=s.name, fingerprint=s.fingerprint, goal=s.goal, chosen=n in chosen)
            for n, s in enumerate(dataset.scenarios)
        ]
        return PlannedDataset(name=dataset.name, digest=digest.hexdigest(), scenarios=scenarios)

    def judge(
        self, agent: str | None, command: list[str], timeout: float, show: Callable[[str], None]
    ) -> Report:
        """Play the function that `agent` names, or else run the command."""
        mock, names = self._mock, list(self.required)
        if agent:
            command = [*_AGENT_PROCESS, agent, *self._ids_to_play()]
        # Repeats make identical model calls, which a tape tells apart only if they take turns.
        takes_turns = mock.models and mock.models.tape
        status: int | None = None
        with self.serving():
            env = self.env | {"SIMMOCK_DATASET": names[0], "SIMMOCK_DATASETS": "\n".join(names)}
            for repeat in mock.selection.repeats if takes_turns else [1]:
                if takes_turns:
                    with mock.lock:
                        mock.start_pass(repeat)
                status = exit_status(command, env, timeout, lambda: show(self._progress()))
                if agent and status == NOT_LOADED:
                    raise InputError(f"--agent {agent} cannot be loaded. Give MODULE:FUNCTION.")
                if self._has_snapshots or not self._protocol_only:  # SDKs send traces as they exit
                    always = bool(self._has_snapshots or self._evaluators or mock.judge)
                    wait_for_traces(mock, 2, always=always)
                if status != 0:
                    break
        report = build_report(mock, evaluators=self._evaluators)
        report.protocol_only, report.has_snapshots = self._protocol_only, self._has_snapshots
        report.plan = self._plan
        failed = findings_of(status, timeout, "The agent" if agent else "The command")
        report.findings[:0] = [*failed, *self._left_unchecked(report)]
        return report

    def _left_unchecked(self, report: Report) -> Iterator[Finding]:
        if report.conversations:
            advice = "Run it, or name only the datasets that must run with --dataset."
            for missed in report.lacking(self.required, self._mock.selection.repeats[-1]):
                yield DATASET_RUNS.broken(f"The command never ran {missed}. {advice}")
            yield from report.nothing_judged()
        else:
            yield SOMETHING_RUNS.broken(
                "No conversation ran, so nothing was checked. A command must run a dataset "
                "against the URL in FI_BASE_URL or NETRA_OTLP_ENDPOINT."
            )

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


def _evaluator(name: str) -> CustomEvaluator:
    from simmock.running.agent import imported  # it loads an HTTP client

    atexit.unregister(gc.freeze)  # the command's quick exit would not flush the user's open files
    try:
        function = imported(name)
        if not callable(function):
            raise TypeError("this is not a function")
    except Exception as error:  # the user's module may raise anything
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"--evaluator {name}: {cause}. Give MODULE:FUNCTION.") from None
    return function
