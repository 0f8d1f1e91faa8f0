"""Playing one plan against the client, on a mock of its own, and making sure that it stops."""

import asyncio
import ctypes
import inspect
import os
import traceback
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import CancelledError, Future, wait
from contextlib import ExitStack, contextmanager
from functools import partial
from subprocess import DEVNULL
from threading import Event, Thread
from time import perf_counter
from typing import Any
from wsgiref.types import WSGIApplication

import jsonschema_rs
from werkzeug import Request, Response

from simmock.mockserver.app import create_app
from simmock.mockserver.http.serving.environment import API_KEY, SECRET_KEY, sdk_environment
from simmock.mockserver.http.serving.server import Server
from simmock.mockserver.platforms import STEPS
from simmock.mockserver.settings import ROOMY, Settings
from simmock.mockserver.spec import Json, bundled_spec
from simmock.mockserver.state.mock import Mock

from ..command import started
from .observations import MAX_REQUESTS, Observations, holds_a_key
from .plan import Plan

Function = Callable[[dict[str, str]], object]
"""Takes the variables. An exception, or a returned number other than 0, stands for that exit."""
Client = Sequence[str] | Function

_FILE_PATH = "/files/receipt.txt"
_POLL_SECONDS = 0.02
_QUIET_SECONDS = 0.05
_BYTES_KEPT = 32_000
_UNKNOWN = {
    "added_later": "text",
    "addedCount": 1.5,
    "added_null": None,
    "added_flag": False,
    "added_object": {"list": [1, {"deep": None}]},
}
_EXTRA = {"name": "customer", "metadata": {"source": "simulator"}, "tool_calls": []}
"""Values for optional fields that the mock leaves out."""


class Stage:
    """Plays one plan at a time, each on fresh state and at a port of its own.

    Make stages on one thread. Building an app parses Python, and on 3.11 two threads that do so at
    once can fail with a SystemError.
    """

    def __init__(self, client: Client, cancelled: Event) -> None:
        self._client, self._cancelled = client, cancelled
        self._mock = Mock(settings=Settings(api_key=API_KEY, secret_key=SECRET_KEY, limits=ROOMY))
        self._app = create_app(self._mock)
        self.waiting = False
        """Whether the client has gone quiet after a failure, to back off or to hang."""

    def play(self, plan: Plan, timeout: float) -> Observations:
        """What it returns is good until the next play."""
        run = Observations(plan, timeout, self._mock)
        with ExitStack() as stack:
            elsewhere = ""
            if "attachments" in plan.variations or any(f.kind == "redirect" for f in plan.faults):
                elsewhere = stack.enter_context(Server(_other_origin(run.leaks))).url
            self._set(plan, elsewhere)
            url = stack.enter_context(Server(self._app)).url
            env = sdk_environment(url, dataset=plan.name) | {"SIMMOCK_PLATFORM": plan.platform}
            if callable(self._client):
                self._watch(run, partial(_called, self._client, env, run.output))
            else:
                self._watch(run, stack.enter_context(_spawned(self._client, env, run.output)))
        return run

    def _set(self, plan: Plan, elsewhere: str) -> None:
        self._mock.reset([plan.dataset()])
        rewrite = partial(varied, plan.variations, elsewhere + _FILE_PATH)
        self._mock.rewrite = rewrite if plan.variations else None
        for fault in plan.faults:
            location = f"{elsewhere}/" if fault.kind == "redirect" else None
            self._mock.inject(fault.model_copy(update={"location": location}))

    def _watch(self, run: Observations, exit_status: Callable[[], int]) -> None:
        """Until the client exits, or it is proven that it should have."""
        status, deadline = Future[int](), perf_counter() + run.timeout
        thread = Thread(target=lambda: status.set_result(exit_status()), daemon=True)
        thread.start()
        while run.status is None and not self._cancelled.is_set():
            if wait([status], _POLL_SECONDS).done:
                run.status = status.result()
            run.catch_up()
            self.waiting = any(
                not last.succeeded and perf_counter() - last.entry.at > _QUIET_SECONDS
                for last in run.requests[-1:]
            )
            if run.storm or perf_counter() > deadline or len(run.requests) >= MAX_REQUESTS:
                break
        self.waiting = False
        if callable(self._client) and not status.done():
            # A thread cannot be killed. This ends it when it next runs Python code, if ever.
            ident = ctypes.c_ulong(thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(SystemExit))
        if self._cancelled.is_set():
            raise CancelledError


@contextmanager
def _spawned(
    command: Sequence[str], variables: dict[str, str], output: bytearray
) -> Iterator[Callable[[], int]]:
    """Gives a function that waits for the exit status. The end of what it prints is kept."""

    def keep_the_end() -> None:
        with os.fdopen(reading, "rb", buffering=0) as pipe:
            while chunk := pipe.read(_BYTES_KEPT):
                output[:] = (output + chunk)[-_BYTES_KEPT:]

    # A pipe and not a file, which a client that spins and prints could fill the disk with.
    reading, writing = os.pipe()
    reader = Thread(target=keep_the_end, daemon=True)
    reader.start()
    with (
        os.fdopen(writing, "wb"),
        started(command, variables, stdin=DEVNULL, stdout=writing, stderr=writing) as process,
    ):
        yield process.wait
    reader.join(1)  # a process that left the group may hold the pipe open


def _called(function: Function, variables: dict[str, str], output: bytearray) -> int:
    """Gives the exit status. The output is the function's traceback."""
    try:
        result = function(variables)
        if inspect.iscoroutine(result):
            result = asyncio.run(result)
        return result if type(result) is int else 0
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)[1:]
        lines = [f"in {frame.name}, {frame.filename}:{frame.lineno}\n" for frame in frames]
        lines += traceback.format_exception_only(error)
        output += "".join(lines).encode(errors="replace")
        return 1


def _other_origin(leaks: set[str]) -> WSGIApplication:
    """Where redirects and downloads point. It serves one file, and notes any key sent elsewhere."""

    @Request.application
    def answer(request: Request) -> Response:
        if request.path == _FILE_PATH:  # downloads are exempt from all rules
            return Response("Paid.\n")
        leaks.update(name.lower() for name, value in request.headers if holds_a_key(value))
        refusal = '{"error": {"message": "This is another origin."}}'
        return Response(refusal, 400, content_type="application/json")

    return answer


def varied(variations: Collection[str], file_url: str, operation: str, body: Json) -> Any:
    """An answer that differs from the mock's own, but stays valid under openapi.yaml."""

    def change(value: Json, optional: Json) -> Json:
        if operation not in STEPS:  # too little is known of these to say what is optional
            optional = {}
        if "absent-fields" in variations:
            value = {name: item for name, item in value.items() if name not in optional}
        if "null-fields" in variations:
            value = value | {n: None for n, s in optional.items() if "null" in s.get("type", ())}
        if "extra-fields" in variations:
            value = {name: _EXTRA[name] for name in optional if name in _EXTRA} | value
        if "attachments" in variations and "attachments" in optional:
            value = value | {"attachments": [{"fileName": "receipt.txt", "downloadUrl": file_url}]}
        if "unknown-fields" in variations:
            value = _UNKNOWN | value
        return dict(reversed(value.items())) if "reordered" in variations else value

    declared = bundled_spec().operations[operation]
    answer = declared.responses[str(declared.success_status)]
    return _each_object(body, answer["content"]["application/json"]["schema"], change)


def _each_object(value: Any, schema: Json, change: Callable[[Json, Json], Json]) -> object:
    """Changes every object that the schema describes. A free-form one is data, and is kept."""
    if isinstance(value, list):
        return [_each_object(item, schema.get("items", {}), change) for item in value]
    parts = _parts(value, schema) if isinstance(value, dict) else []
    fields = {name: each for part in parts for name, each in part.get("properties", {}).items()}
    if not fields:
        return value
    required = {name for part in parts for name in part.get("required", ())}
    value = change(value, {name: each for name, each in fields.items() if name not in required})
    return {name: _each_object(item, fields.get(name, {}), change) for name, item in value.items()}


def _parts(value: Json, schema: Json) -> list[Json]:
    """The schemas that apply to the value, through `allOf` and `anyOf`."""
    fitting = [each for each in schema.get("anyOf", ()) if jsonschema_rs.is_valid(each, value)]
    inner = [*schema.get("allOf", ()), *fitting[:1]]
    return [schema, *(part for each in inner for part in _parts(value, each))]
