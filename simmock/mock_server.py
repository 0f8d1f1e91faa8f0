"""A mock for the length of a `with` block, under any test runner."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, Unpack

from simmock.mockserver.app import create_app
from simmock.mockserver.datasets import Dataset, load_datasets, parse_dataset, to_data
from simmock.mockserver.errors import InputError, suggestion
from simmock.mockserver.http.serving.environment import API_KEY, SECRET_KEY, sdk_environment
from simmock.mockserver.http.serving.roles import use_models
from simmock.mockserver.http.serving.server import Server
from simmock.mockserver.judge.finished import CustomEvaluator
from simmock.mockserver.llm.options import ModelKeywords, ModelOptions
from simmock.mockserver.llm.tally import MODEL_RULES
from simmock.mockserver.platforms.telemetry import wait_for_traces
from simmock.mockserver.reports.baseline import Earlier
from simmock.mockserver.reports.building import build_report
from simmock.mockserver.reports.gate import Gate, read_gate
from simmock.mockserver.reports.model import ConversationReport, Report
from simmock.mockserver.reports.stored import read_report
from simmock.mockserver.rules import CLIENT_RULES, DATASET_RUNS, MOCK_RULES
from simmock.mockserver.settings import ROOMY, Quirk, Settings
from simmock.mockserver.state.catalog import Listing
from simmock.mockserver.state.faults import Fault
from simmock.mockserver.state.journal import JournalEntry
from simmock.mockserver.state.mock import Mock
from simmock.mockserver.state.selection import Choice, Pin, Selection, Shard
from simmock.mockserver.state.workspace import findings_of
from simmock.mockserver.text.printable import printable

DatasetSource = str | Path | Mapping[str, Any] | Dataset
Required = dict[str, list[str]]
"""What must run: the scenarios' names, by dataset."""

_TRACE_SECONDS = 6  # by default, an SDK sends a batch every 5 seconds


class Setup(Choice, ModelKeywords, total=False):
    """With the choice of scenarios, the models and the tape."""

    seed: int
    quirks: Iterable[Quirk]


class MockServer:
    """Serves both platforms on loopback, and points the SDKs' variables at itself.

    It covers every API key, since code under test may pass its own. Leaving the block calls
    `verify()`, unless an exception is already on its way out.
    """

    api_key = API_KEY
    secret_key = SECRET_KEY
    test_id = ""
    """Set by the pytest plugin, so that tests which share a tape do not share its answers."""

    def __init__(
        self,
        *datasets: DatasetSource,
        port: int = 0,
        journal_size: int = ROOMY.journal_entries,
        **setup: Unpack[Setup],
    ) -> None:
        self._mock = Mock(settings=Settings(limits=replace(ROOMY, journal_entries=journal_size)))
        self._port = port
        self._server: Server | None = None
        self._stack = ExitStack()
        self._displaced: dict[str, str | None] = {}
        """While `env` is in `os.environ`, what was there before."""
        self.reset(*datasets, **setup)

    def __enter__(self) -> Self:
        self._stack.enter_context(self.serving())
        self._stack.enter_context(self.environment())
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        __tracebackhide__ = True
        with self._stack:
            if error_type is None:
                wait_for_traces(self._mock, _TRACE_SECONDS)  # for a report made after the block
        if error_type is None:
            self.verify()

    @contextmanager
    def serving(self) -> Iterator[Self]:
        """Only serve: set no variables and verify nothing."""
        with Server(create_app(self._mock), port=self._port) as self._server:
            yield self

    @contextmanager
    def environment(self) -> Iterator[None]:
        """Put `env` into `os.environ` for the length of a block."""
        is_outermost = not self._displaced
        self._export()
        try:
            yield
        finally:
            while is_outermost and self._displaced:
                name, value = self._displaced.popitem()
                if value is None:
                    os.environ.pop(name, None)
                else:
                    os.environ[name] = value

    def _export(self) -> None:
        for name, value in self.env.items():
            self._displaced.setdefault(name, os.environ.get(name))
            os.environ[name] = value

    @property
    def url(self) -> str:
        if self._server is None:
            raise RuntimeError("The mock has no URL until it is started: use `with MockServer()`.")
        return self._server.url

    @property
    def env(self) -> dict[str, str]:
        """The variables that point both SDKs here, and with a tape, the models' SDKs too."""
        models = self._mock.models
        return sdk_environment(self.url) | (models.environment(self.url) if models else {})

    def reset(self, *datasets: DatasetSource, **setup: Unpack[Setup]) -> None:
        """Start afresh at the same URL."""
        _check_keywords(setup, Setup)
        models: Any = {k: v for k, v in setup.items() if k in ModelKeywords.__annotations__}
        seed, quirks = setup.get("seed", 0), frozenset(setup.get("quirks", ()))
        self._expected: set[str] = set()
        self._seen_broken: set[str] = set()
        self._named: set[str] = set()
        """The datasets that the test loaded, and so must run."""
        self._reports: list[Report] = []
        self._last_asked: tuple[Sequence[CustomEvaluator], Gate] = (), Gate()
        with self._mock.lock:
            self._mock.settings = replace(self._mock.settings, seed=seed, quirks=quirks)
            self._mock.reset()
            self._mock.selection = selection_from(setup)
            use_models(self._mock, ModelOptions(**models), self._displaced, self.test_id)
        if self._displaced:
            self._export()
        if datasets:
            self.load(*datasets)

    def load(self, *sources: DatasetSource) -> list[Dataset]:
        """Add datasets from files, folders, dicts or models, in place of any with their names."""
        datasets = datasets_from(sources)
        self.add(datasets)
        return datasets

    def add(self, datasets: Sequence[Dataset], pin: Pin | None = None) -> None:
        """For the pytest plugin, which has loaded and checked them already."""
        self._named.update(each.name for each in datasets)
        with self._mock.lock:
            for dataset in datasets:
                self._mock.catalog.replace(Listing.of(dataset))
            selection = self._mock.selection
            self._select(Selection(repeat=selection.repeat, pin=pin) if pin else selection)

    def choose(self, **choice: Unpack[Choice]) -> None:
        """From now on, hand out only these scenarios. With no arguments, hand out all."""
        _check_keywords(choice, Choice)
        with self._mock.lock:
            self._select(selection_from(choice))

    def _datasets(self) -> list[Dataset]:
        """Those that scenarios are chosen from."""
        with self._mock.lock:
            return [listing.dataset for listing in self._mock.catalog]

    def _select(self, selection: Selection) -> None:
        datasets = self._datasets()
        self._mock.selection = selection.over(datasets) if datasets else selection

    def dataset_id(self, name: str) -> str:
        """What Future AGI calls `run_id`, and Netra `dataset_id`."""
        return self._listing(name).id

    def _listing(self, name: str) -> Listing:
        with self._mock.lock:
            if listing := self._mock.catalog.named(name):
                return listing
            known = [each.dataset.name for each in self._mock.catalog]
        raise InputError(f"There is no dataset {name!r}. {suggestion(name, known)}")

    def run(self, agent: object) -> Report:
        """Play the chosen scenarios against a function, as `simmock run --agent` does."""
        from simmock.running.agent import play  # it loads an HTTP client

        play(agent, self.env, self._ids_to_play())
        return self.report()

    async def run_async(self, agent: object) -> Report:
        """The same for an async test. An async agent runs on the test's own event loop."""
        from simmock.running.agent import play_in_a_thread

        await play_in_a_thread(agent, self.env, self._ids_to_play())
        return self.report()

    def _ids_to_play(self) -> list[str]:
        if self._mock.settings.quirks:
            raise InputError("A quirk tests your client, and an agent that is a function has none.")
        return [self.dataset_id(name) for name, scenarios in self._required().items() if scenarios]

    def _required(self) -> Required:
        chosen = {
            each.name: [each.scenarios[place].name for place in self._mock.selection.places(each)]
            for each in self._datasets()
            if each.name in self._named
        }
        return {name: scenarios for name, scenarios in chosen.items() if scenarios} or chosen

    def inject(self, *faults: Fault) -> None:
        """Arm faults for every key. One that never fires fails `verify()`."""
        with self._mock.lock:
            for fault in faults:
                self._mock.inject(fault)

    def expect(self, *rules: str) -> None:
        """Say that these rules will be broken. `verify()` then fails if one is not."""
        known = [rule.id for rule in (*CLIENT_RULES, *MOCK_RULES, *MODEL_RULES)]
        for rule in rules:
            if rule not in known:
                raise InputError(f"There is no rule {rule!r}. {suggestion(rule, known)}")
        self._expected.update(rules)

    def report(
        self,
        evaluators: Sequence[CustomEvaluator] = (),
        *,
        min_pass_rate: float | None = None,
        baseline: str | Path | None = None,
    ) -> Report:
        """Judge all that has happened, with the datasets' evaluators and any given here."""
        gate = read_gate(min_pass_rate, baseline)
        self._last_asked = evaluators, gate
        self._reports.append(self._report(evaluators, gate))
        return self._reports[-1]

    def _report(self, evaluators: Sequence[CustomEvaluator], gate: Gate) -> Report:
        wait_for_traces(self._mock, _TRACE_SECONDS, always=bool(evaluators or self._mock.judge))
        report = build_report(self._mock, evaluators=evaluators)
        advice = 'Run it, or choose what must run, as in `scenarios="DATASET/*"`.'
        if report.conversations:
            for what in report.lacking(self._required()):
                report.findings.append(DATASET_RUNS.broken(f"The test never ran {what}. {advice}"))
        gate.apply(report, self._datasets())
        return report

    def assert_judged(self, pin: Pin) -> None:
        """Assert the verdicts as the last `report()` gave them, unless the test has done so."""
        __tracebackhide__ = True
        report = self._report(*self._last_asked)
        played = [each.key for each in report.conversations]
        if len(played) not in (len(r.conversations) for r in self._reports if r.was_asserted):
            report.assert_passed()
        if (pin.dataset, pin.name) not in played:
            raise AssertionError(printable(f"The test never ran its own scenario, {pin.name!r}."))

    def conversations(self) -> list[ConversationReport]:
        return self._report((), Gate()).conversations

    def journal(self, operation: str | None = None, *, partial: bool = False) -> list[JournalEntry]:
        """The requests in order of arrival: all, or those for one operationId.

        Raises if any were dropped, so that no assertion holds merely because they are gone.
        """
        __tracebackhide__ = True
        with self._mock.lock:
            if operation is not None:
                self._mock.spec.check_operation(operation)
            dropped = sum(each.journal.dropped for each in self._mock.all_workspaces)
            if dropped and not partial:
                raise AssertionError(
                    f"The journal dropped its oldest {dropped:,} requests. Raise `journal_size`, "
                    "or pass `partial=True`."
                )
            return [entry for entry in self._mock.journal() if operation in (None, entry.operation)]

    def verify(self, *, final: bool = True) -> None:
        """Fail on a broken `must` rule that was not expected, or an expected one that held.

        Unless this is `final`, an expected rule still has time to be broken.
        """
        __tracebackhide__ = True
        with self._mock.lock:
            findings = findings_of(self._mock.all_workspaces, self._mock.faults)
        findings += self._mock.models.findings() if self._mock.models else []
        broken = [f for f in findings if f.level == "must" and f.rule not in self._expected]
        problems = [str(finding) for finding in broken]
        if broken:
            problems.append(f"If the test means this, say so: `.expect({broken[0].rule!r})`.")
        self._seen_broken.update(finding.rule for finding in findings)
        held = sorted(self._expected - self._seen_broken) if final else []
        problems += [f"{rule} was expected to be broken, but it held." for rule in held]
        if problems:
            raise AssertionError(printable("\n".join(problems)))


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


def _check_keywords(given: Mapping[str, object], known: type) -> None:
    for name in given.keys() - known.__annotations__.keys():
        raise TypeError(f"Unknown argument {name!r}. {suggestion(name, known.__annotations__)}")


def datasets_from(sources: Sequence[DatasetSource]) -> list[Dataset]:
    datasets = load_datasets([each for each in sources if isinstance(each, str | Path)])
    datasets += [_checked(each) for each in sources if not isinstance(each, str | Path)]
    for name, count in Counter(each.name for each in datasets).items():
        if count > 1:
            raise InputError(f"{count} datasets are named {name!r}. Give each a name of its own.")
    return datasets


def _checked(source: Mapping[str, object] | Dataset) -> Dataset:
    """A model built by hand has not had the checks that span several fields."""
    if isinstance(source, Dataset):
        return source if source.source else parse_dataset(to_data(source))
    return parse_dataset(source)
