"""Saying, for each exchange, which side broke which rule."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from threading import Lock
from time import monotonic
from typing import Any, Concatenate, ParamSpec
from urllib.parse import unquote

from simmock.contracts.proxy import rules
from simmock.contracts.proxy.answers import AnswerRules, PlayedStep
from simmock.contracts.proxy.decoding import Undecodable, content, parsed, route
from simmock.contracts.proxy.recorder import Recorder
from simmock.contracts.proxy.relay import HttpMessage
from simmock.contracts.proxy.scores import RuleScores
from simmock.contracts.reporting import CheckReport, Policy, Traffic
from simmock.contracts.reporting.rules import COMMAND_SUCCEEDS, SOMETHING_RUNS
from simmock.contracts.server.conformance import Conformance
from simmock.contracts.server.exchanges import NOTHING, Probe, Reply
from simmock.mockserver import rules as client
from simmock.mockserver.errors import InputError
from simmock.mockserver.gateway.auth import Security
from simmock.mockserver.gateway.bodies import BodyCheck, parse_json
from simmock.mockserver.masking import masked_url
from simmock.mockserver.platforms import PLATFORMS
from simmock.mockserver.platforms.futureagi.calls import sent_messages
from simmock.mockserver.platforms.unserved import is_unserved
from simmock.mockserver.printable import counted, listed, shorten
from simmock.mockserver.refusal import Refusal
from simmock.mockserver.rules import Finding, Rule
from simmock.mockserver.settings import Settings
from simmock.mockserver.spec import Operation, bundled_spec
from simmock.mockserver.state.client_rules import ClientAuditor, SeenRun
from simmock.mockserver.state.lifecycle import State
from simmock.mockserver.state.traffic import Asked, Told, initiates, read_answer, read_request

_P = ParamSpec("_P")

MOST_CHATS = 200_000
"""Above this, the oldest run is judged as it stands, and forgotten."""

_SAVE_SECONDS = 2
_OTHER_PATHS = "(other paths)"
_KEY_HEADERS = ("x-api-key", "x-secret-key", "authorization")
_KEY_VARIABLE = re.compile(r".*_(API|SECRET)_KEY")
_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_MUST_NEED_KEYS = {"futureagi": rules.BOTH_KEYS, "netra": rules.KEY_NEEDED}
_MUST_REFUSE_BODY = {
    "sendMessage": rules.BAD_MESSAGE,
    "updateCall": rules.BAD_STATUS,
    **dict.fromkeys(("agentResponse", "updateItemStatus", "updateRunStatus"), rules.BAD_BODY),
}
_TESTED_BY_STEP: dict[str, tuple[Rule, ...]] = {
    "batch": (client.FETCH_EVERY_BATCH, client.BATCH_AFTER_LAST),
    "open": (client.INITIATE_ONCE, client.FINISH_OR_REPORT, rules.CONVERSATIONS_END),
    "turn": (
        *(client.SEND_BEFORE_INITIATE, client.ANSWER_ONCE, client.SEND_AFTER_END),
        *(client.FINISH_OR_REPORT, rules.CONVERSATIONS_END),
    ),
    "close": (client.CLOSE_RUN,),
}


class Referee:
    """The relay's observer. Hold `lock` to look at it while the relay runs."""

    def __init__(self, record: Path | None = None) -> None:
        self.lock = Lock()
        self.recorder = Recorder(record) if record else None
        self._next_save = 0.0
        self.scores = scores = RuleScores()
        self.auditor = ClientAuditor(lambda rule, message, _: scores.blame(rule, message), str)
        self.answers = AnswerRules(self.auditor, scores)
        self.conformance = Conformance()
        self.operations: dict[str, Traffic] = defaultdict(Traffic)
        self.platforms: set[str] = set()
        self.given_ids: dict[str, None] = {}
        """Those of run tests, datasets and the like. The auditor has those of runs and chats."""
        self.accepted_keys: tuple[str, ...] = ()
        self.has_seen_success = False
        for name, value in os.environ.items():
            if _KEY_VARIABLE.fullmatch(name):
                scores.hide(value)

    def watch(self, request: HttpMessage) -> "_Watched":
        watched = _Watched(self, request)
        watched.arrived()
        return watched

    def turned_away(self, cause: str) -> None:
        with self.lock:
            self.scores.blame(client.VALID_REQUEST, f"A request was not passed on. {cause}")

    def progress(self) -> str:
        with self.lock:
            return f"{counted(self._requests, 'request')} passed on"

    def save_now_and_then(self) -> None:
        """So that even a kill loses little. Saving takes at most a tenth of the time."""
        if self.recorder and self.recorder.has_news and (start := monotonic()) >= self._next_save:
            with suppress(InputError):  # the last save will report it
                self._save(self.recorder)
            self._next_save = start + max(_SAVE_SECONDS, 10 * (monotonic() - start))

    def finish_recording(self, say: Callable[[str], None]) -> None:
        if self.recorder is None:
            return
        for line in self._save(self.recorder) or ["No conversation was seen, so none is recorded."]:
            say(line)
        if self.recorder.is_full:
            self.scores.blame(rules.READABLE, "The recording grew too large, and was stopped.")

    def report(self, policy: Policy, upstream: str, command: list[Finding] | None) -> CheckReport:
        """Call it once, after the relay has stopped. `command` has how the command failed."""
        scores = self.scores
        for run in self.auditor.runs.values():
            self._judge_as_it_stands(run)
        for finding in command or ():
            scores.blame(COMMAND_SUCCEEDS, finding.message)
        if not self.has_seen_success:
            advice = "The client must use the URL in FI_BASE_URL or NETRA_OTLP_ENDPOINT."
            message = "No request of the simulation APIs succeeded, so nothing was checked."
            scores.blame(SOMETHING_RUNS, message if self.platforms else f"{message} {advice}")
        scores.tested(*rules.ABOUT_THE_RUN)
        chosen = {rule.id for rule in policy.rules}
        policy.rules = [rule for rule in rules.catalogue(self.platforms) if rule.id in chosen]
        policy.rules += [
            r for r in rules.ABOUT_THE_RUN if r != COMMAND_SUCCEEDS or command is not None
        ]
        title = (
            f"Proxy to {masked_url(upstream, scores.keys)}, {counted(self._requests, 'request')}"
        )
        order = [*bundled_spec().operations, _OTHER_PATHS]
        operations = {name: self.operations[name] for name in order if name in self.operations}
        return policy.judge(title, map(scores.outcome, policy.rules), operations)

    def stay_within_limits(self) -> None:
        auditor = self.auditor
        while len(auditor.chats) + len(auditor.runs) > MOST_CHATS and len(auditor.runs) > 1:
            run = next(iter(auditor.runs.values()))
            self._judge_as_it_stands(run)
            for id_ in [*run.chats, run.id]:
                auditor.forget(id_)
                self.answers.forget(id_)
        if len(self.given_ids) > MOST_CHATS:
            self.given_ids = dict.fromkeys(list(self.given_ids)[-MOST_CHATS // 2 :])

    @property
    def _requests(self) -> int:
        return sum(each.requests for each in self.operations.values())

    def _save(self, recorder: Recorder) -> list[str]:
        with self.lock:
            recordings, keys = recorder.snapshot(), tuple(self.scores.keys)
        return recorder.save(recordings, keys)

    def _judge_as_it_stands(self, run: SeenRun) -> None:
        for rule, message in self.auditor.left_undone(run):
            self.scores.blame(rule, message)
        known = [] if run.unheard else [chat for chat in run.chats.values() if not chat.unheard]
        if cut_short := [chat.id for chat in known if chat.state is not State.ENDED]:
            message = f"{len(cut_short):,} of {counted(len(known), 'conversation')} did not reach "
            message += f"the end: {listed(cut_short, 3)}. If neither side broke another rule, the "
            message += "agent probably raised an exception, or the run was cancelled."
            self.scores.blame(rules.CONVERSATIONS_END, message)


def _guarded(
    method: Callable[Concatenate["_Watched", _P], None],
) -> Callable[Concatenate["_Watched", _P], None]:
    """Whatever goes wrong in judging, the traffic must flow on, and the run must not pass."""

    @wraps(method)
    def guarded(self: "_Watched", /, *args: _P.args, **kwargs: _P.kwargs) -> None:
        with self.referee.lock:
            try:
                method(self, *args, **kwargs)
            except Exception as error:
                message = f"simmock failed on {self.place()} with {error!r}. This is its own bug."
                self.referee.scores.blame(rules.READABLE, message)

    return guarded


class _Watched:
    """One request, from its arrival to its answer."""

    def __init__(self, referee: Referee, request: HttpMessage) -> None:
        self.referee, self._request, self._scores = referee, request, referee.scores
        self._operation, self._args = route(request)
        self._asked: Asked | None = None
        self._body: Any = None
        self._invalid: Refusal | None = None
        self._goes_against: Rule | None = None
        self._overlapped = self._client_left = False

    def place(self) -> str:
        if self._operation is None:
            target = masked_url(self._request.target, self._scores.keys)
            return f"{self._request.method} {shorten(target, 200)}"
        ids = list(self._args.values()) or [self._asked and self._asked.turn_id]
        return f"{self._operation.id} on {ids[-1]}" if ids[-1] else self._operation.id

    @_guarded
    def arrived(self) -> None:
        referee, headers, operation = self.referee, self._request.headers, self._operation
        self._traffic = referee.operations[operation.id if operation else _OTHER_PATHS]
        self._traffic.requests += 1
        for name in _KEY_HEADERS:
            self._scores.hide(headers.get(name, "").removeprefix("Bearer "))
        if not (operation and operation.security):  # traces and downloads are exempt from all rules
            return
        referee.platforms.add(operation.platform)
        security, check_body = _checks(operation.id)
        environ = {_VARIABLES[name]: headers[name] for name in _VARIABLES if name in headers}
        self._keys = security.presented(environ)
        for key in self._keys:
            self._scores.hide(key)
        if check_body:
            self._read_body(operation, check_body, environ)
        if self._invalid is None and all(self._keys):
            self._show_to_auditor(operation)

    @_guarded
    def client_left(self) -> None:
        self._client_left = True
        if self._asked:
            self.referee.auditor.answer(self._asked, None, None)

    @_guarded
    def failed(self, cause: str) -> None:
        self._scores.blame(rules.AVAILABLE, cause)
        if self._invalid:
            self._scores.blame(client.VALID_REQUEST, f"{self.place()}: {self._invalid.message}")
        if self._asked:
            self.referee.auditor.answer(self._asked, None, None)

    @_guarded
    def answered(self, answer: HttpMessage) -> None:
        operation, succeeded = self._operation, 200 <= answer.status < 300
        self._traffic.successes += succeeded
        self._scores.tested(rules.AVAILABLE)
        if operation is None:
            self._judge_other_path(answer.status)
        elif operation.security:
            self.referee.has_seen_success |= succeeded
            try:
                body = content(answer)
            except Undecodable as cause:
                message = f"The answer to {self.place()} was passed on unread, since {cause}."
                self._scores.blame(rules.READABLE, message)
                if self._asked:
                    self.referee.auditor.answer(self._asked, answer.status, None)
            else:
                probe, text = _probe(operation.id), body.decode(errors="replace")
                self._judge(
                    operation, Reply(probe, answer.status, answer.headers, text, parsed(body))
                )

    # The request.

    def _read_body(self, operation: Operation, check: BodyCheck, environ: dict[str, str]) -> None:
        try:
            self._body = parse_json(content(self._request), environ)
            check(self._body)
            if operation.id == "sendMessage" and not initiates(self._body):
                sent_messages(self._body)
        except Undecodable as cause:
            self._invalid = Refusal(415, f"The body cannot be read, since {cause}.")
        except Refusal as refusal:
            self._invalid = refusal

    def _show_to_auditor(self, operation: Operation) -> None:
        self._asked = asked = read_request(operation.id, self._args, self._body)
        if asked:
            chat = self.referee.auditor.chat_of(asked)
            self._overlapped = bool(chat and chat.awaited)
            self._goes_against = self.referee.auditor.request(asked)
            self._scores.tested(*_TESTED_BY_STEP.get(asked.step, ()))

    def _judge_other_path(self, status: int) -> None:
        """The vendors have many more routes, so only the server can say that a path is wrong."""
        path = unquote(self._request.target.partition("?")[0])
        is_ours = any(path.startswith(platform.prefixes) for platform in PLATFORMS.values())
        is_a_call = self._request.method not in ("HEAD", "OPTIONS")
        if status in (301, 404, 405) and is_ours and is_a_call and not is_unserved(path):
            message = f"{self.place()} is no operation of openapi.yaml, and got {status}."
            self._scores.blame(client.VALID_REQUEST, message)

    # The request, in the light of its answer.

    def _judge(self, operation: Operation, reply: Reply) -> None:
        scores = self._scores
        for aspect, broken in self.referee.conformance.observe(reply):
            scores.blame(rules.ANSWERS[aspect], broken.message, broken.expected, broken.actual)
        scores.tested(*_SHOWN_BY_SUCCESS if reply.ok else _shown_by_refusal(reply.status))
        self._judge_keys(operation, reply)
        self._judge_body(operation, reply)
        if self._asked is None and reply.ok and _is_followable(operation, self._body):
            self._show_to_auditor(operation)  # the server let it through, so the run goes on
        if self._invalid is None:
            self._judge_ids(reply)
        told = read_answer(operation.id, reply.json) if reply.ok else None
        if self._asked:
            self._play(self._asked, reply, told)
        if reply.ok and self.referee.recorder:
            self.referee.recorder.see(self._asked, self._args, self._body, reply, told)

    def _judge_keys(self, operation: Operation, reply: Reply) -> None:
        scores, referee = self._scores, self.referee
        scores.tested(client.AUTHENTICATED)
        if not all(self._keys):
            # The real server also takes a person's token or session, which the contract leaves out.
            if reply.ok and self._request.headers.keys() & {"authorization", "cookie"}:
                return
            scores.blame(client.AUTHENTICATED, f"{operation.id} lacked a key.")
            if scores.breaks(rule := _MUST_NEED_KEYS[operation.platform], reply.ok):
                scores.blame(rule, f"{operation.id} was accepted, though it lacked a key.")
        elif reply.ok:
            referee.accepted_keys = self._keys
        elif reply.status == 401 and self._keys == referee.accepted_keys:
            message = f"{self.place()} was refused for keys that the server had accepted."
            scores.blame(rules.HAPPY_PATH, message, actual=reply.summary())
        elif reply.status == 401:
            message = f"{operation.id} had keys that the server refuses."
            scores.blame(client.AUTHENTICATED, message, actual=reply.summary())

    def _judge_body(self, operation: Operation, reply: Reply) -> None:
        scores, encoding = self._scores, self._request.headers.get("content-encoding", "identity")
        if encoding != "identity" and reply.status in (400, 415):
            self._invalid = self._invalid or Refusal(415, "The body is compressed. Send it plain.")
        if scores.breaks(client.VALID_REQUEST, self._invalid) and self._invalid:
            scores.blame(client.VALID_REQUEST, f"{self.place()}: {self._invalid.message}")
            rule = _MUST_REFUSE_BODY.get(operation.id) if isinstance(self._body, dict) else None
            if rule and scores.breaks(rule, reply.ok):
                scores.blame(rule, f"{self.place()} was accepted, though {self._invalid.message}")

    def _judge_ids(self, reply: Reply) -> None:
        """An id may date from before the proxy started, so only the server can say it is wrong."""
        referee, asked = self.referee, self._asked
        self._scores.tested(client.KNOWN_IDS)
        if reply.ok and not (asked and asked.step in ("open", "turn", "batch")):
            referee.given_ids |= dict.fromkeys(_ID.findall(reply.text))
            if self._request.method == "DELETE":
                for deleted in self._args.values():
                    referee.given_ids.pop(deleted, None)
        if not (reply.status == 404 or (reply.status == 400 and "not found" in reply.text.lower())):
            return
        ids = [*self._args.values(), *([asked.turn_id] if asked and asked.turn_id else [])]
        known = (
            referee.given_ids,
            referee.auditor.runs,
            referee.auditor.chats,
            referee.auditor.turns,
        )
        was_given = bool(ids) and all(any(each in some for some in known) for each in ids)
        if not was_given and reply.json is not NOTHING:
            message = f"{self.place()} names something that the server does not have."
            self._scores.blame(client.KNOWN_IDS, message, actual=reply.summary())
        elif asked and referee.auditor.run_of(asked) is None:  # else `AnswerRules` has a say
            self._scores.blame(
                rules.HAPPY_PATH, f"{self.place()} was refused.", "", reply.summary()
            )

    def _play(self, asked: Asked, reply: Reply, told: Told | None) -> None:
        referee = self.referee
        if self._invalid is None and all(self._keys):
            step = PlayedStep(asked, self._body, reply, told, self._goes_against, self._overlapped)
            referee.answers.judge(step, self.place)
        referee.auditor.answer(asked, reply.status, told)
        if self._client_left:
            referee.auditor.lose(asked, told)
        if asked.step in ("start", "batch"):
            referee.stay_within_limits()


_VARIABLES = {name: f"HTTP_{name.upper().replace('-', '_')}" for name in _KEY_HEADERS} | {
    "content-type": "CONTENT_TYPE"
}
"""The headers that the mock's own checks read, with their names in WSGI."""
_SHOWN_BY_SUCCESS = [
    rules.ANSWERS[name] for name in ("status", "content-type", "body", "snake-case")
]


def _shown_by_refusal(status: int) -> Iterable[Rule]:
    shown = {"status": True, "error-envelope": 400 <= status < 500, "headers": status == 401}
    return [rules.ANSWERS[name] for name, is_shown in shown.items() if is_shown]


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


@cache
def _probe(operation_id: str) -> Probe:
    return Probe.to(operation_id)
