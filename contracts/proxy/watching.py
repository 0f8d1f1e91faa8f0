"""Judging one request and its answer."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, wraps
from threading import Lock
from typing import Any, Concatenate, ParamSpec
from urllib.parse import unquote

from simmock.mockserver import rules as client
from simmock.mockserver.addresses import UUID_PATTERN
from simmock.mockserver.http.gateway.auth import Security
from simmock.mockserver.http.gateway.bodies import BodyCheck, parse_json
from simmock.mockserver.http.serving.messages import HttpMessage, Undecodable
from simmock.mockserver.platforms import PLATFORMS
from simmock.mockserver.platforms.base import HttpError
from simmock.mockserver.platforms.futureagi.calls import sent_messages
from simmock.mockserver.platforms.unserved import is_unserved
from simmock.mockserver.rules import Rule
from simmock.mockserver.settings import Settings
from simmock.mockserver.spec import Operation, bundled_spec
from simmock.mockserver.state.client_rules import ClientAuditor
from simmock.mockserver.state.traffic import Asked, initiates, read_answer, read_request
from simmock.mockserver.text.masking import masked, masked_url, secrets_in_body, secrets_in_headers
from simmock.mockserver.text.printable import shorten

from ..invariants.exchanges import NOTHING, Probe, Reply
from ..invariants.observer import BODY, HAPPY_PATH, Observer
from ..invariants.scoreboard import Scoreboard
from ..reporting import Traffic
from . import rules
from .decoding import route
from .recorder import Recorder

_P = ParamSpec("_P")

OTHER_PATHS = "(other paths)"

_KEY_HEADERS = ("x-api-key", "x-secret-key", "authorization")
_ID = re.compile(UUID_PATTERN)
_MOST_KEYS = 200
_TESTED_BY_STEP: dict[str, tuple[Rule, ...]] = {
    "batch": (client.FETCH_EVERY_BATCH, client.BATCH_AFTER_LAST),
    "open": (client.INITIATE_ONCE, client.FINISH_OR_REPORT, rules.CONVERSATIONS_END),
    "turn": (
        *(client.SEND_BEFORE_INITIATE, client.ANSWER_ONCE, client.SEND_AFTER_END),
        *(client.FINISH_OR_REPORT, rules.CONVERSATIONS_END),
    ),
    "close": (client.CLOSE_RUN,),
}
_VARIABLES = {name: f"HTTP_{name.upper().replace('-', '_')}" for name in _KEY_HEADERS} | {
    "content-type": "CONTENT_TYPE"
}
"""The headers that the mock's own checks read, with their names in WSGI."""


class TrafficSoFar:
    """What the exchanges have shown. Hold `lock` to look at it while the relay runs."""

    def __init__(self, recorder: Recorder | None) -> None:
        self.lock = Lock()
        self.recorder = recorder
        self.keys: dict[str, None] = {}
        """The latest credentials seen. They are held only so that they can be masked."""
        self.scores = Scoreboard(lambda text: masked(text, self.keys))
        self.auditor = ClientAuditor(lambda rule, message, _: self.blame(rule, message), str)
        self.observers: dict[str, Observer] = {name: new() for name, new in rules.OBSERVERS.items()}
        self.operations: dict[str, Traffic] = defaultdict(Traffic)
        self.platforms: set[str] = set()
        self.given_ids: dict[str, str] = {}
        """Each with the operation that gave it. The auditor has those of runs, chats and turns."""
        self.accepted_keys: tuple[str, ...] = ()
        self.has_seen_success = False
        self.has_seen_a_turn = False
        self.may_have_given_bad_ids = False
        """Once the server has, a wrong id in a request may only be what the client was given."""

    def hide(self, keys: Iterable[str]) -> None:
        for key in filter(None, keys):
            self.keys[key] = self.keys.pop(key, None)  # one that is in use is the last to go
        while len(self.keys) > _MOST_KEYS:
            del self.keys[next(iter(self.keys))]

    def tested(self, *tested: Rule) -> None:
        self.scores.tested.update([rule.id for rule in tested])

    def blame(self, rule: Rule, message: str, answer: Reply | None = None) -> None:
        self.scores.blame(rule.id, message, actual=answer.summary() if answer else "")

    def note_verdicts(self, reply: Reply) -> None:
        self.scores.tested.update(reply.verdicts)
        for rule, broken in reply.verdicts.items():
            if broken:
                self.scores.blame(rule, broken.message, broken.expected, broken.actual)


def _guarded(
    method: Callable[Concatenate["WatchedRequest", _P], None],
) -> Callable[Concatenate["WatchedRequest", _P], None]:
    """Whatever goes wrong in judging, the traffic must flow on, and the run must not pass."""

    @wraps(method)
    def guarded(self: "WatchedRequest", /, *args: _P.args, **kwargs: _P.kwargs) -> None:
        with self.so_far.lock:
            try:
                method(self, *args, **kwargs)
            except Exception as error:
                message = f"simmock failed on {self.place()} with {error!r}. This is its own bug."
                self.so_far.blame(rules.READABLE, message)

    return guarded


class WatchedRequest:
    """One request, from its arrival to its answer."""

    def __init__(self, so_far: TrafficSoFar, request: HttpMessage) -> None:
        self.so_far, self._request = so_far, request
        self._operation, self._args = route(request)
        self._asked: Asked | None = None
        self._probe: Probe | None = None
        """None unless the rules apply to it."""
        self._body: Any = None
        self._invalid: HttpError | None = None
        self._client_left = False

    def place(self) -> str:
        if self._operation is None:
            target = masked_url(self._request.target, self.so_far.keys)
            return f"{self._request.method} {shorten(target, 200)}"
        subject = next(reversed(self._args.values()), self._asked.turn_id if self._asked else None)
        return f"{self._operation.id} on {subject}" if subject else self._operation.id

    @_guarded
    def arrived(self) -> None:
        so_far, headers, operation = self.so_far, self._request.headers, self._operation
        self._traffic = so_far.operations[operation.id if operation else OTHER_PATHS]
        self._traffic.requests += 1
        so_far.hide(secrets_in_headers(headers))
        if not (operation and operation.security):  # traces and downloads are exempt from all rules
            return
        so_far.platforms.add(operation.platform)
        security, check_body = _checks(operation.id)
        environ = {_VARIABLES[name]: headers[name] for name in _VARIABLES if name in headers}
        self._keys = security.presented(environ)
        so_far.hide(self._keys)
        text = self._read_body(operation, check_body, environ) if check_body else None
        if self._invalid is None and all(self._keys):
            self._show_to_auditor(operation)
        self._probe = Probe(
            *(operation.id, operation.method, operation.path, self._args, self.place()),
            body=text,
            content_type="application/json" if isinstance(self._body, dict) else None,
            keys={name: headers[name] for name in (*_KEY_HEADERS, "cookie") if name in headers},
            is_misshapen=bool(self._invalid),
        )
        so_far.observers[operation.platform].expect(self._probe)

    @_guarded
    def client_left(self) -> None:
        self._client_left = True
        self._lose_answer()

    @_guarded
    def failed(self, cause: str) -> None:
        self.so_far.blame(rules.AVAILABLE, cause)
        if self._invalid:
            self._blame_for_body(self._invalid)
        self._lose_answer()

    @_guarded
    def answered(self, answer: HttpMessage) -> None:
        operation, succeeded = self._operation, 200 <= answer.status < 300
        self._traffic.successes += succeeded
        self.so_far.tested(rules.AVAILABLE)
        if operation is None:
            self._judge_other_path(answer.status)
        elif self._probe:
            self.so_far.has_seen_success |= succeeded
            if succeeded and self._asked and self._asked.step == "turn":
                self.so_far.has_seen_a_turn = True
            try:
                body = answer.content()
            except Undecodable as cause:
                message = f"The answer to {self.place()} was passed on unread, since {cause}."
                self.so_far.blame(rules.READABLE, message)
                self._lose_answer(answer.status)
            else:
                self._judge(operation, Reply.of(self._probe, answer.status, answer.headers, body))

    def _lose_answer(self, status: int | None = None) -> None:
        if self._asked:
            self.so_far.auditor.answer(self._asked, status, None)
        if self._probe:
            self.so_far.observers[self._probe.declared.platform].see(Reply(self._probe))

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
        self.so_far.hide(secrets_in_body(data))
        return data.decode(errors="replace")

    def _show_to_auditor(self, operation: Operation) -> None:
        self._asked = asked = read_request(operation.id, self._args, self._body)
        if asked:
            self.so_far.auditor.request(asked)
            self.so_far.tested(*_TESTED_BY_STEP.get(asked.step, ()))

    def _blame_for_body(self, invalid: HttpError) -> None:
        if not (invalid.field == "turnId" and self.so_far.may_have_given_bad_ids):
            self.so_far.blame(client.VALID_REQUEST, f"{self.place()}: {invalid.message}")

    def _judge_other_path(self, status: int) -> None:
        """The vendors have many more routes, so only the server can say that a path is wrong."""
        path = unquote(self._request.target.partition("?")[0])
        is_ours = any(path.startswith(platform.prefixes) for platform in PLATFORMS.values())
        is_a_call = self._request.method not in ("HEAD", "OPTIONS")
        is_wrong = status in (301, 404, 405) and is_ours and is_a_call and not is_unserved(path)
        if is_wrong and not self.so_far.may_have_given_bad_ids:
            message = f"{self.place()} is no operation of openapi.yaml, and got {status}."
            self.so_far.blame(client.VALID_REQUEST, message)

    # The request, in the light of its answer.

    def _judge(self, operation: Operation, reply: Reply) -> None:
        so_far, encoding = self.so_far, self._request.headers.get("content-encoding", "identity")
        if encoding != "identity" and reply.status in (400, 415):
            self._invalid = self._invalid or HttpError(
                415, "The body is compressed. Send it plain."
            )
            reply.request = reply.request.but(is_misshapen=True, content_type=None)
        so_far.observers[operation.platform].see(reply)
        so_far.note_verdicts(reply)
        so_far.tested(client.AUTHENTICATED, client.VALID_REQUEST)
        self._judge_keys(operation, reply)
        if self._invalid:
            self._blame_for_body(self._invalid)
        else:
            self._judge_ids(operation, reply)
        if self._asked is None and reply.ok and _is_followable(operation, self._body):
            self._show_to_auditor(operation)  # the server let it through, so the run goes on
        told = read_answer(operation.id, reply.json) if reply.ok else None
        if asked := self._asked:
            so_far.auditor.answer(asked, reply.status, told)
            if self._client_left:
                so_far.auditor.lose(asked, told)
            gives_ids = asked.step in ("look-up", "start", "batch")
            if reply.ok and (told is None or (gives_ids and reply.verdicts.get(BODY.id))):
                so_far.may_have_given_bad_ids = True
        if reply.ok and so_far.recorder:
            so_far.recorder.see(self._asked, reply, told)

    def _judge_keys(self, operation: Operation, reply: Reply) -> None:
        so_far = self.so_far
        if not all(self._keys):
            # The real server also takes a person's token or session, which the contract leaves out.
            if not (reply.ok and self._request.headers.keys() & {"authorization", "cookie"}):
                so_far.blame(client.AUTHENTICATED, f"{operation.id} lacked a key.")
        elif reply.ok:
            so_far.accepted_keys = self._keys
        elif reply.status == 401 and self._keys == so_far.accepted_keys:
            message = f"{self.place()} was refused for keys that the server had accepted."
            so_far.blame(HAPPY_PATH, message, reply)
        elif reply.status == 401:
            message = f"{operation.id} had keys that the server refuses."
            so_far.blame(client.AUTHENTICATED, message, reply)

    def _judge_ids(self, operation: Operation, reply: Reply) -> None:
        """An id may date from before the proxy started, so only the server can say it is wrong."""
        given, asked = self.so_far.given_ids, self._asked
        self.so_far.tested(client.KNOWN_IDS)
        if reply.ok and operation.method == "DELETE":
            for deleted in self._args.values():
                given.pop(deleted, None)
        elif reply.ok and not (asked and asked.step in ("open", "turn", "batch")):
            given |= {each: given.get(each, operation.id) for each in _ID.findall(reply.text)}
        if not (reply.status == 404 or (reply.status == 400 and reply.says("not found"))):
            return
        if reply.json is not NOTHING and not self._names_what_was_given():
            message = f"{self.place()} names something that the server does not have."
            if not self.so_far.may_have_given_bad_ids:
                self.so_far.blame(client.KNOWN_IDS, message, reply)
        elif asked and self.so_far.auditor.run_of(asked) is None:  # else the observer says it
            self.so_far.blame(HAPPY_PATH, f"{self.place()} was refused.", reply)

    def _names_what_was_given(self) -> bool:
        """For a step of a run, each id must also be of the right kind, and belong to that run."""
        given, auditor, asked = self.so_far.given_ids, self.so_far.auditor, self._asked
        ids = self._args.values()
        if asked is None:
            known = (given, auditor.runs, auditor.chats)
            return bool(ids) and all(any(each in some for some in known) for each in ids)
        if asked.step in ("look-up", "start"):
            return any(given.get(each) == "getRunTestId" for each in ids)
        if asked.chat_id is None and asked.turn_id is None:
            return asked.run_id in auditor.runs
        chat = auditor.chat_of(asked)
        return chat is not None and asked.run_id in (None, chat.run.id)


def _is_followable(operation: Operation, body: Any) -> bool:
    """Whether an invalid body still says enough for the auditor to follow the run."""
    if not isinstance(body, dict):
        return operation.body_schema is None
    return operation.id != "agentResponse" or isinstance(body.get("turnId"), str)


@cache
def _checks(operation_id: str) -> tuple[Security, BodyCheck | None]:
    operation = bundled_spec().operations[operation_id]
    check_body = BodyCheck(operation.body_schema) if operation.body_schema else None
    return Security(operation.security, Settings()), check_body
