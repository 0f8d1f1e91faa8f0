"""Playing one plan against the client, on a mock of its own."""

from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from threading import Event
from time import perf_counter
from wsgiref.types import StartResponse, WSGIEnvironment

from simmock.contracts.client.launching import Client, launched
from simmock.contracts.client.plan import Plan
from simmock.contracts.client.traffic import SeenRequest, StormWatch
from simmock.contracts.client.variations import Varied
from simmock.mockserver.app import create_app
from simmock.mockserver.serving import Server, sdk_environment
from simmock.mockserver.serving.environment import API_KEY, SECRET_KEY
from simmock.mockserver.settings import ROOMY, Settings
from simmock.mockserver.state.journal import Record
from simmock.mockserver.state.mock import Mock

MAX_REQUESTS = ROOMY.journal_entries
"""Twice what the largest valid plan needs."""

_SETTINGS = Settings(api_key=API_KEY, secret_key=SECRET_KEY, limits=ROOMY)
_FILE_PATH = "/files/receipt.txt"
_POLL_SECONDS = 0.02
_QUIET_SECONDS = 0.05


@dataclass
class Observations:
    """All that one run showed."""

    plan: Plan
    timeout: float
    mock: Mock
    requests: list[SeenRequest] = field(default_factory=list)
    status: int | None = None
    """The exit status. None if the client had to be stopped."""
    output: str = ""
    storm: SeenRequest | None = None
    leaks: set[str] = field(default_factory=set)
    """The headers in which another origin saw a key."""
    active_seconds: float = 0
    """From the launch to the last request."""


class Stage:
    """Plays one plan at a time, each on fresh state and at a port of its own.

    Make stages on one thread. Building an app parses Python, and on 3.11 two threads that do so at
    once can fail with a SystemError.
    """

    def __init__(self) -> None:
        self._mock = Mock(settings=_SETTINGS)
        self._app = create_app(self._mock)
        self._latest: list[SeenRequest] = []

    @property
    def waiting(self) -> bool:
        """Whether the client has gone quiet after a failure, to back off or to hang."""
        return any(
            not request.succeeded and perf_counter() - request.entry.at > _QUIET_SECONDS
            for request in self._latest[-1:]
        )

    def play(self, plan: Plan, client: Client, timeout: float, cancelled: Event) -> Observations:
        """What it returns is good until the next play."""
        observed = Observations(plan, timeout, self._mock)
        self._latest = observed.requests
        with ExitStack() as stack:
            other_origin = ""
            if "attachments" in plan.variations or any(f.kind == "redirect" for f in plan.faults):
                app = partial(_other_origin, observed.leaks)
                other_origin = stack.enter_context(Server(app)).url
            self._set(plan, other_origin)
            url = stack.enter_context(Server(self._app)).url
            variables = sdk_environment(url, dataset=plan.name)
            variables["SIMMOCK_PLATFORM"] = plan.platform
            running = stack.enter_context(launched(client, variables))
            _watch(observed, running.wait, cancelled)
        self._latest = []
        observed.output = running.output
        return observed

    def _set(self, plan: Plan, other_origin: str) -> None:
        mock = self._mock
        mock.reset([plan.dataset()])
        mock.rewrite = (
            Varied(plan.variations, other_origin + _FILE_PATH) if plan.variations else None
        )
        for fault in plan.faults:
            location = f"{other_origin}/" if fault.kind == "redirect" else None
            mock.inject(fault.model_copy(update={"location": location}))


def _other_origin(
    leaks: set[str], environ: WSGIEnvironment, start_response: StartResponse
) -> Iterable[bytes]:
    """Where redirects and downloads point. It serves one file, and notes any key sent elsewhere."""
    if environ["PATH_INFO"] == _FILE_PATH:  # downloads are exempt from all rules
        start_response("200 OK", [("content-type", "text/plain")])
        return [b"Paid.\n"]
    leaks.update(
        name.removeprefix("HTTP_").replace("_", "-").lower()
        for name, value in environ.items()
        if name.startswith("HTTP_") and (API_KEY in value or SECRET_KEY in value)
    )
    start_response("400 Bad Request", [("content-type", "application/json")])
    return [b'{"error": {"message": "This is another origin."}}']


def _watch(observed: Observations, wait: Callable[[float], int | None], cancelled: Event) -> None:
    """Until the client exits, or it is proven that it should have."""
    start, storms = perf_counter(), StormWatch()
    seen: dict[object, int] = {}
    while observed.status is None:
        if cancelled.is_set():
            raise CancelledError
        observed.status = wait(_POLL_SECONDS)
        if news := _new_requests(observed.mock, seen):
            observed.requests += news
            observed.active_seconds = news[-1].entry.at - start
            storms.see(news)
        observed.storm = storms.storm
        overdue = perf_counter() - start > observed.timeout
        if observed.storm or overdue or len(observed.requests) >= MAX_REQUESTS:
            return


def _new_requests(mock: Mock, seen: dict[object, int]) -> list[SeenRequest]:
    records: list[Record] = []
    with mock.lock:
        for journal in (workspace.journal for workspace in mock.all_workspaces):
            records += islice(journal.records, seen.get(journal, 0), None)
            seen[journal] = len(journal.records)
    return [
        SeenRequest(record.entry(), API_KEY in record.path or SECRET_KEY in record.path)
        for record in sorted(records, key=lambda record: record.at)
    ]
