"""Playing one plan against the client, on a mock of its own."""

from collections.abc import Iterable
from concurrent.futures import CancelledError, Future, wait
from contextlib import ExitStack
from functools import partial
from threading import Event
from time import perf_counter
from wsgiref.types import StartResponse, WSGIEnvironment

from simmock.mockserver.app import create_app
from simmock.mockserver.http.serving.environment import API_KEY, SECRET_KEY, sdk_environment
from simmock.mockserver.http.serving.server import Server
from simmock.mockserver.settings import ROOMY, Settings
from simmock.mockserver.state.mock import Mock

from .launching import Client, called, spawned
from .observations import MAX_REQUESTS, Observations, SeenRequest, holds_a_key
from .plan import Plan
from .variations import varied

_FILE_PATH = "/files/receipt.txt"
_POLL_SECONDS = 0.02
_QUIET_SECONDS = 0.05


class Stage:
    """Plays one plan at a time, each on fresh state and at a port of its own.

    Make stages on one thread. Building an app parses Python, and on 3.11 two threads that do so at
    once can fail with a SystemError.
    """

    def __init__(self, client: Client, cancelled: Event) -> None:
        self._client, self._cancelled = client, cancelled
        self._mock = Mock(settings=Settings(api_key=API_KEY, secret_key=SECRET_KEY, limits=ROOMY))
        self._app = create_app(self._mock)
        self._requests: list[SeenRequest] = []

    @property
    def waiting(self) -> bool:
        """Whether the client has gone quiet after a failure, to back off or to hang."""
        return any(
            not request.succeeded and perf_counter() - request.entry.at > _QUIET_SECONDS
            for request in self._requests[-1:]
        )

    def play(self, plan: Plan, timeout: float) -> Observations:
        """What it returns is good until the next play."""
        observed = Observations(plan, timeout, self._mock)
        self._requests = observed.requests
        with ExitStack() as stack:
            elsewhere = ""
            if "attachments" in plan.variations or any(f.kind == "redirect" for f in plan.faults):
                elsewhere = stack.enter_context(Server(partial(_other_origin, observed.leaks))).url
            self._set(plan, elsewhere)
            url = stack.enter_context(Server(self._app)).url
            env = sdk_environment(url, dataset=plan.name) | {"SIMMOCK_PLATFORM": plan.platform}
            if callable(self._client):
                launch = called(self._client, env, observed.output)
            else:
                launch = spawned(self._client, env, observed.output)
            self._watch(observed, stack.enter_context(launch))
        self._requests = []
        return observed

    def _set(self, plan: Plan, elsewhere: str) -> None:
        self._mock.reset([plan.dataset()])
        rewrite = partial(varied, plan.variations, elsewhere + _FILE_PATH)
        self._mock.rewrite = rewrite if plan.variations else None
        for fault in plan.faults:
            location = f"{elsewhere}/" if fault.kind == "redirect" else None
            self._mock.inject(fault.model_copy(update={"location": location}))

    def _watch(self, observed: Observations, status: Future[int]) -> None:
        """Until the client exits, or it is proven that it should have."""
        start = perf_counter()
        while observed.status is None:
            if self._cancelled.is_set():
                raise CancelledError
            if wait([status], _POLL_SECONDS).done:
                observed.status = status.result()
            observed.catch_up(start)
            overdue = perf_counter() - start > observed.timeout
            if observed.storm or overdue or len(observed.requests) >= MAX_REQUESTS:
                return


def _other_origin(
    leaks: set[str], environ: WSGIEnvironment, start_response: StartResponse
) -> Iterable[bytes]:
    """Where redirects and downloads point. It serves one file, and notes any key sent elsewhere."""
    if environ["PATH_INFO"] == _FILE_PATH:  # downloads are exempt from all rules
        start_response("200 OK", [("content-type", "text/plain")])
        return [b"Paid.\n"]
    for name, value in environ.items():
        if name.startswith("HTTP_") and holds_a_key(value):
            leaks.add(name.removeprefix("HTTP_").replace("_", "-").lower())
    start_response("400 Bad Request", [("content-type", "application/json")])
    return [b'{"error": {"message": "This is another origin."}}']
