"""A server that is the mock, except for what one function does to its requests and answers."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from io import BytesIO
from pathlib import Path

from click.testing import CliRunner
from werkzeug import Request, Response

from simmock.cli import main
from simmock.contracts.server.target import Target
from simmock.mockserver.app import create_app
from simmock.mockserver.datasets import parse_dataset
from simmock.mockserver.http.serving.server import Server
from simmock.mockserver.settings import Settings
from simmock.mockserver.spec import bundled_spec
from simmock.mockserver.state.mock import Mock
from tests.support import ROOT, scripted

KEYS = {
    "FI_API_KEY": "fi-key-3f9a1c",
    "FI_SECRET_KEY": "fi-secret-77b2e0",
    "NETRA_API_KEY": "netra-key-c41d58",
}
RIGHT_HEADERS = {"x-api-key": KEYS["FI_API_KEY"], "x-secret-key": KEYS["FI_SECRET_KEY"]}
THREE_TURNS = ["Hello.", "Reply 1", "Reply 2", {"say": "Thanks.", "end": "goal_achieved"}]

_OPTIONS = {"lag": 0, "allow_changes": True}
_HEADER = re.compile("HTTP_|CONTENT_")
_PATHS = [
    (re.compile(re.sub(r"\{\w+\}", "([^/]+)", route.path)), route.operations)
    for route in bundled_spec().routes
]


def _parsed(content):
    try:
        return json.loads(content)
    except ValueError:
        return None


@dataclass
class Answer:
    status: int
    json: object = None
    headers: dict = field(default_factory=lambda: {"content-type": "application/json"})
    raw: bytes = b""
    """Sent if there is no JSON."""

    @property
    def result(self):
        """The payload of a success, on either platform."""
        return self.json.get("result", self.json.get("data", self.json))


class Call:
    def __init__(self, request, app, memory):
        self.method, self.path, self.raw = request.method, request.path, request.get_data()
        self.query = request.query_string.decode()
        self.headers = {name.lower(): value for name, value in request.headers}
        self.headers.pop("content-length", None)
        self.body = _parsed(self.raw)
        self.memory = memory
        """Kept from one request to the next."""
        self.operation, self.ids, self._app = "", (), app
        self._environ = {k: v for k, v in request.environ.items() if not _HEADER.match(k)}
        for pattern, operations in _PATHS:
            if (match := pattern.fullmatch(self.path)) and self.method in operations:
                self.operation, self.ids = operations[self.method].id, match.groups()
                break

    def given(self, key):
        return self.body.get(key) if isinstance(self.body, dict) else None

    def forward(self, body=None, *, method=None, path=None, headers=None):
        data = self.raw if body is None else json.dumps(body).encode()
        environ = self._environ | {
            "REQUEST_METHOD": method or self.method,
            "PATH_INFO": (path or self.path).encode().decode("latin-1"),
            "QUERY_STRING": "" if path else self.query,
            "CONTENT_LENGTH": str(len(data)),
            "wsgi.input": BytesIO(data),
        }
        for name, value in (self.headers | (headers or {})).items():
            prefix = "" if name == "content-type" else "HTTP_"
            environ[prefix + name.upper().replace("-", "_")] = value
        answer = Answer(0)

        def start_response(status, head):
            answer.status = int(status[:3])
            answer.headers = {name.lower(): value for name, value in head}
            answer.headers.pop("content-length", None)

        answer.raw = b"".join(self._app(environ, start_response))
        answer.json = _parsed(answer.raw)
        return answer


@cache
def dataset(size, turns=3):
    lines = [f"Line {number}" for number in range(turns)]
    script = THREE_TURNS if turns == 3 else [*lines, {"say": "", "end": "goal_achieved"}]
    return parse_dataset(scripted(size=size, script=script))


@contextmanager
def serving(tamper=Call.forward, data=None, **settings):
    """Yields the server, with each request's operation in `.seen` and its path's ids in `.ids`."""
    mock = Mock([data or dataset(12)], Settings(**settings))
    inner, memory, seen, ids = create_app(mock), {}, [], []

    @Request.application
    def app(request):
        call = Call(request, inner, memory)
        seen.append(call.operation)
        ids.append(call.ids)
        answer = tamper(call)
        content = answer.raw if answer.json is None else json.dumps(answer.json)
        return Response(content, answer.status, answer.headers)

    with Server(app) as server:
        server.seen, server.ids, server.mock = seen, ids, mock
        yield server


def target(server, platform="futureagi", name="plain", **options):
    return Target(server.url, name, platform=platform, environment=KEYS, **_OPTIONS | options)


def invoke(*args, env=KEYS):
    """The command line, in this process."""
    env = {"COLUMNS": "120", "GITHUB_STEP_SUMMARY": "", "PYTHONPATH": str(ROOT)} | env
    return CliRunner().invoke(main, list(map(str, args)), env=env, catch_exceptions=False)


def pasted(failure, **options):
    """What its curl lines print, in a shell that has the keys."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = os.environ | KEYS | {"no_proxy": "*", "PATH": path}
    script = "\n".join(failure.reproduce)
    return subprocess.check_output(["sh", "-ec", script], env=env, encoding="utf-8", **options)


def editing(operation, edit):
    """Edits the payload of each success. `edit` also gets the call."""

    def tamper(call):
        answer = call.forward()
        if call.operation == operation and answer.status in (200, 201, 202):
            edit(answer.result, call)
        return answer

    return tamper


def setting(operation, **fields):
    return editing(operation, lambda result, call: result.update(fields))


def refusing(operation, when, status=400):
    def tamper(call):
        if call.operation == operation and when(call):
            return Answer(status, {"error": {"message": "No."}})
        return call.forward()

    return tamper


def on_status(status, change):
    """`change` gets the answer and the call. It edits the answer, or returns another."""

    def tamper(call):
        answer = call.forward()
        changed = change(answer, call) if answer.status == status else None
        return changed if isinstance(changed, Answer) else answer

    return tamper


def accepting(operation, status, when=lambda answer, call: True):
    """Answers 200 in place of a refusal."""

    def change(answer, call):
        return Answer(200, {}) if call.operation == operation and when(answer, call) else None

    return on_status(status, change)


_READ_BACKS = ("getCall", "getRunTestStatus", "getRun", "listExecutions", "listCalls", "getKpis")


def lagging(seconds, server=Call.forward):
    """A change shows only after a while, and an ended call reads `analyzing` until then."""

    def tamper(call):
        answer = server(call)
        if call.operation not in _READ_BACKS or answer.status != 200:
            return answer
        latest, since, shown = call.memory.get((call.path, call.query), (None, 0, None))
        if answer.raw != latest:
            since = time.monotonic()
        if time.monotonic() - since >= seconds:
            shown = answer.json
        call.memory[call.path, call.query] = answer.raw, since, shown
        if shown is not answer.json and answer.json.get("transcript"):
            return Answer(200, answer.json | {"status": "analyzing", "transcript": []})
        return Answer(200, shown or answer.json)

    return tamper
