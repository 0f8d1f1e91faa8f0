"""Judging one request and its answer."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any
from urllib.parse import unquote

from simmock.mockserver import rules as client
from simmock.mockserver.addresses import UUID_PATTERN
from simmock.mockserver.http.gateway.auth import Security
from simmock.mockserver.http.gateway.bodies import BodyCheck, parse_json
from simmock.mockserver.http.serving.messages import HttpMessage, Undecodable
from simmock.mockserver.platforms import PLATFORMS, is_unserved, read_answer, read_request
from simmock.mockserver.platforms.base import HttpError
from simmock.mockserver.platforms.futureagi.calls import sent_messages
from simmock.mockserver.platforms.futureagi.sdk import initiates
from simmock.mockserver.settings import Settings
from simmock.mockserver.spec import Operation, bundled_spec
from simmock.mockserver.state.traffic import Asked
from simmock.mockserver.text.masking import masked_url, secrets_in_body, secrets_in_headers
from simmock.mockserver.text.printable import shorten

from ..invariants.exchanges import NOTHING, Probe, Reply
from ..invariants.observer import BODY, HAPPY_PATH, has_login
from .referee import AVAILABLE, CONVERSATIONS_END, READABLE, Referee

_TALKING = client.FINISH_OR_REPORT, CONVERSATIONS_END
_TESTED_BY_STEP = {
    "batch": [client.FETCH_EVERY_BATCH, client.BATCH_AFTER_LAST],
    "open": [client.INITIATE_ONCE, *_TALKING],
    "turn": [client.SEND_BEFORE_INITIATE, client.ANSWER_ONCE, client.SEND_AFTER_END, *_TALKING],
    "close": [client.CLOSE_RUN],
}
_VARIABLES = {
    "x-api-key": "HTTP_X_API_KEY",
    "x-secret-key": "HTTP_X_SECRET_KEY",
    "authorization": "HTTP_AUTHORIZATION",
    "content-type": "CONTENT_TYPE",
}
"""The headers that the mock's own checks read, with their names in WSGI."""


class WatchedRequest:
    """One request, from its arrival to its answer. Pass each event through `guarded`."""

    def __init__(self, referee: Referee, request: HttpMessage) -> None:
        self._referee, self._request = referee, request
        self._path = unquote(request.path)
        self._operation, self._ids = _route(request.method, self._path)
        self._asked: Asked | None = None
        self._probe: Probe | None = None
        """None unless the rules apply to it."""
        self._body: Any = None
        self._invalid: HttpError | None = None
        self._client_left = False

    def __str__(self) -> str:
        if self._operation is None:
            target = masked_url(self._request.target, self._referee.keys)
            return f"{self._request.method} {shorten(target, 200)}"
        subject = next(reversed(self._ids.values()), self._asked and self._asked.turn_id)
        return f"{self._operation.id} on {subject}" if subject else self._operation.id

    def guarded(self, event: Callable[..., None], *args: object) -> None:
        """Whatever goes wrong in judging, the traffic must flow on, and the run must not pass."""
        with self._referee.lock:
            try:
                event(*args)
            except Exception as error:
                message = f"simmock failed on {self} with {error!r}. This is its own bug."
                self._referee.blame(READABLE, message)

    def arrived(self) -> None:
        referee, headers, operation = self._referee, self._request.headers, self._operation
        self._traffic = referee.operations[operation.id if operation else "(other paths)"]
        self._traffic.requests += 1
        referee.requests += 1
        referee.stay_within_limits()
        referee.hide(secrets_in_headers(headers))
        if not (operation and operation.security):  # traces and downloads are exempt from all rules
            return
        referee.platforms.add(operation.platform)
        security, check_body = _checks(operation.id)
        environ = {_VARIABLES[name]: headers[name] for name in _VARIABLES if name in headers}
        self._keys = security.presented(environ)
        text = self._read_body(operation, check_body, environ) if check_body else None
        if self._invalid is None and all(self._keys):
            self._show_to_auditor(operation)
        self._probe = Probe(
            *(operation.id, operation.method, operation.path, self._ids, str(self)),
            body=text,
            content_type="application/json" if isinstance(self._body, dict) else None,
            keys=headers,
            is_misshapen=bool(self._invalid),
        )
        self._observer = referee.observers[operation.platform]
        self._observer.expect(self._probe)

    def client_left(self) -> None:
        self._client_left = True
        self._lose_answer()

    def failed(self, cause: str) -> None:
        """No whole answer came."""
        self._referee.blame(AVAILABLE, cause)
        self._judge_body()
        self._lose_answer()

    def answered(self, answer: HttpMessage) -> None:
        referee, succeeded = self._referee, 200 <= answer.status < 300
        self._traffic.successes += succeeded
        referee.tested(AVAILABLE)
        if self._operation is None:
            self._judge_other_path(answer.status)
        elif self._probe:
            if succeeded:
                referee.served.add(self._asked.step if self._asked else None)
            try:
                reply = Reply.of(self._probe, answer.status, answer.headers, answer.content())
            except Undecodable as why:
                referee.blame(READABLE, f"The answer to {self} was passed on unread, since {why}.")
                self._lose_answer(answer.status)
            else:
                self._judge(self._operation, reply)

    def _lose_answer(self, status: int | None = None) -> None:
        if self._asked:
            self._referee.auditor.answer(self._asked, status, None)
        if self._probe:
            self._observer.see(Reply(self._probe))

    # The request.

    def _read_body(self, operation: Operation, check: BodyCheck, environ: dict[str, str]) -> str:
        data = b""
        try:
            self._body = parse_json(data := self._request.content(), environ)
            check(self._body)
            if operation.id == "sendMessage" and not initiates(self._body):
                sent_messages(self._body)
        except Undecodable as cause:
            self._invalid = HttpError(415, f"The body cannot be read, since {cause}.")
        except HttpError as refusal:
            self._invalid = refusal
        self._referee.hide(secrets_in_body(data))
        return data.decode(errors="replace")

    def _show_to_auditor(self, operation: Operation) -> None:
        self._asked = asked = read_request(operation.id, self._ids, self._body)
        if asked:
            self._referee.auditor.request(asked)
            self._referee.tested(*_TESTED_BY_STEP.get(asked.step, ()))

    def _judge_body(self) -> None:
        referee, invalid = self._referee, self._invalid
        if invalid and not (invalid.field == "turnId" and referee.may_have_given_bad_ids):
            referee.blame(client.VALID_REQUEST, f"{self}: {invalid.message}")

    def _judge_other_path(self, status: int) -> None:
        """The vendors have many more routes, so only the server can say that a path is wrong."""
        is_ours = any(self._path.startswith(each.prefixes) for each in PLATFORMS.values())
        is_a_call = self._request.method not in ("HEAD", "OPTIONS")
        is_wrong = status in (301, 404, 405) and is_ours and is_a_call
        if is_wrong and not (is_unserved(self._path) or self._referee.may_have_given_bad_ids):
            message = f"{self} is no operation of openapi.yaml, and got {status}."
            self._referee.blame(client.VALID_REQUEST, message)

    # The request, in the light of its answer.

    def _judge(self, operation: Operation, reply: Reply) -> None:
        referee, encoding = self._referee, self._request.headers.get("content-encoding", "identity")
        if encoding != "identity" and reply.status in (400, 415):
            self._invalid = self._invalid or HttpError(415, "Send the body uncompressed.")
            reply.request = reply.request.but(is_misshapen=True, content_type=None)
        self._observer.see(reply)
        referee.note_verdicts(reply)
        referee.tested(client.AUTHENTICATED, client.VALID_REQUEST)
        self._judge_keys(operation, reply)
        self._judge_body()
        if not self._invalid:
            self._judge_ids(operation, reply)
        if self._asked is None and reply.ok and _is_followable(operation, self._body):
            self._show_to_auditor(operation)  # the server let it through, so the run goes on
        told = read_answer(operation.id, reply.json) if reply.ok else None
        if asked := self._asked:
            referee.auditor.answer(asked, reply.status, told)
            if self._client_left:
                referee.auditor.lose(asked, told)
            gives_ids = asked.step in ("look-up", "start", "batch")
            if reply.ok and (told is None or (gives_ids and reply.verdicts.get(BODY.id))):
                referee.may_have_given_bad_ids = True
        if told and referee.recorder:
            referee.recorder.see(reply, asked, told)

    def _judge_keys(self, operation: Operation, reply: Reply) -> None:
        referee = self._referee
        if not all(self._keys):
            if not (reply.ok and has_login(self._request.headers)):
                referee.blame(client.AUTHENTICATED, f"{operation.id} lacked a key.")
        elif reply.ok:
            referee.accepted_keys = self._keys
        elif reply.status == 401 and self._keys == referee.accepted_keys:
            referee.blame(HAPPY_PATH, f"{self} was refused for keys that had been accepted.", reply)
        elif reply.status == 401:
            referee.blame(client.AUTHENTICATED, f"{operation.id} had keys that are refused.", reply)

    def _judge_ids(self, operation: Operation, reply: Reply) -> None:
        """An id may date from before the proxy started, so only the server can say it is wrong."""
        referee, asked, given = self._referee, self._asked, self._referee.given_ids
        referee.tested(client.KNOWN_IDS)
        if reply.ok and operation.method == "DELETE":
            for deleted in self._ids.values():
                given.pop(deleted, None)
        elif reply.ok and not (asked and asked.step in ("open", "turn", "batch")):
            for each in re.findall(UUID_PATTERN, reply.text):
                given.setdefault(each, operation.id)
        elif reply.status == 404 or (reply.status == 400 and reply.says("not found")):
            if reply.json is not NOTHING and not self._names_what_was_given():
                if not referee.may_have_given_bad_ids:
                    referee.blame(client.KNOWN_IDS, f"{self} names what the server lacks.", reply)
            elif asked and referee.auditor.run_of(asked) is None:  # else the observer says it
                referee.blame(HAPPY_PATH, f"{self} was refused.", reply)

    def _names_what_was_given(self) -> bool:
        """For a step of a run, each id must also be of the right kind, and belong to that run."""
        given, auditor, asked = self._referee.given_ids, self._referee.auditor, self._asked
        ids = self._ids.values()
        if asked is None:
            known = (given, auditor.runs, auditor.chats)
            return bool(ids) and all(any(each in some for some in known) for each in ids)
        if asked.step in ("look-up", "start"):
            return "getRunTestId" in map(given.get, ids)
        if asked.chat_id is None and asked.turn_id is None:
            return asked.run_id in auditor.runs
        chat = auditor.chat_of(asked)
        return chat is not None and asked.run_id in (None, chat.run.id)


def _is_followable(operation: Operation, body: object) -> bool:
    """Whether an invalid body still says enough for the auditor to follow the run."""
    if not isinstance(body, dict):
        return operation.body_schema is None
    return operation.id != "agentResponse" or isinstance(body.get("turnId"), str)


def _route(method: str, path: str) -> tuple[Operation | None, dict[str, str]]:
    for pattern, operation in _patterns(method):
        if found := pattern.fullmatch(path):
            return operation, found.groupdict()
    return None, {}


@cache
def _patterns(method: str) -> list[tuple[re.Pattern[str], Operation]]:
    patterns = []
    for route in bundled_spec().routes:
        if method in route.operations:
            names = re.findall(r"\{(\w+)\}", route.path)
            groups = {name: f"(?P<{name}>{route.patterns.get(name, '[^/]+')})" for name in names}
            patterns.append((re.compile(route.path.format_map(groups)), route.operations[method]))
    return patterns


@cache
def _checks(operation_id: str) -> tuple[Security, BodyCheck | None]:
    operation = bundled_spec().operations[operation_id]
    check_body = BodyCheck(operation.body_schema) if operation.body_schema else None
    return Security(operation.security, Settings()), check_body
