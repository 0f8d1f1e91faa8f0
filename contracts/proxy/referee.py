"""Saying which side broke which rule, over all the traffic of one proxy."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic

from simmock.mockserver import rules as client
from simmock.mockserver.errors import InputError
from simmock.mockserver.http.serving.messages import HttpMessage
from simmock.mockserver.rules import COMMAND_SUCCEEDS, SOMETHING_RUNS, Finding
from simmock.mockserver.spec import bundled_spec
from simmock.mockserver.state.client_rules import SeenRun
from simmock.mockserver.state.lifecycle import State
from simmock.mockserver.text.masking import masked_url, secrets_in_environment
from simmock.mockserver.text.printable import counted, listed

from ..reporting import CheckReport, Policy
from . import rules
from .recorder import Recorder
from .watching import OTHER_PATHS, TrafficSoFar, WatchedRequest

MOST_CHATS = 200_000
"""Above this, the oldest run is judged as it stands, and forgotten."""

_SAVE_SECONDS = 2


class Referee:
    """The relay's observer."""

    def __init__(self, record: Path | None = None) -> None:
        self._recorder = Recorder(record) if record else None
        self._next_save = 0.0
        self._so_far = TrafficSoFar(self._recorder)
        self._so_far.hide(secrets_in_environment(os.environ))

    def watch(self, request: HttpMessage) -> WatchedRequest:
        with self._so_far.lock:
            self._stay_within_limits()
        watched = WatchedRequest(self._so_far, request)
        watched.arrived()
        return watched

    def turned_away(self, cause: str) -> None:
        with self._so_far.lock:
            self._so_far.blame(client.VALID_REQUEST, f"A request was not passed on. {cause}")

    def requests(self) -> str:
        with self._so_far.lock:
            total = sum(each.requests for each in self._so_far.operations.values())
        return counted(total, "request")

    def save_now_and_then(self) -> None:
        """So that even a kill loses little. Saving takes at most a tenth of the time."""
        if self._recorder and self._recorder.has_news and (start := monotonic()) >= self._next_save:
            with suppress(InputError):  # the last save will report it
                self._save(self._recorder)
            self._next_save = start + max(_SAVE_SECONDS, 10 * (monotonic() - start))

    def finish_recording(self, say: Callable[[str], None]) -> None:
        if self._recorder is None:
            return
        for line in self._save(self._recorder) or ["No conversation was seen, so none was saved."]:
            say(line)
        if self._recorder.is_full:
            self._so_far.blame(rules.READABLE, "The recording grew too large, and was stopped.")

    def report(self, policy: Policy, upstream: str, command: list[Finding] | None) -> CheckReport:
        """Call it once the relay has stopped. If a command was run, give its findings."""
        so_far = self._so_far
        for run in so_far.auditor.runs.values():
            self._judge_as_it_stands(run)
        for finding in command or ():
            so_far.blame(COMMAND_SUCCEEDS, finding.message)
        if not so_far.has_seen_success:
            advice = "The client must use the URL in FI_BASE_URL or NETRA_OTLP_ENDPOINT."
            message = "No request of the simulation APIs succeeded, so nothing was checked."
            so_far.blame(SOMETHING_RUNS, message if so_far.platforms else f"{message} {advice}")
        elif command is not None and not so_far.has_seen_a_turn:
            so_far.blame(SOMETHING_RUNS, "The command played no turn of any conversation.")
        always = [SOMETHING_RUNS, rules.READABLE]
        if command is not None:
            always.append(COMMAND_SUCCEEDS)
        so_far.tested(*always)
        chosen = {rule.id for rule in policy.rules}
        policy.rules = [r for r in rules.catalogue(so_far.platforms) if r.id in chosen] + always
        title = f"Proxy to {masked_url(upstream, so_far.keys)}, {self.requests()}"
        seen = [
            name for name in (*bundled_spec().operations, OTHER_PATHS) if name in so_far.operations
        ]
        operations = {name: so_far.operations[name] for name in seen}
        return policy.judge(title, map(so_far.scores.outcome, policy.rules), operations)

    def _stay_within_limits(self) -> None:
        so_far, auditor = self._so_far, self._so_far.auditor
        while len(auditor.chats) + len(auditor.runs) > MOST_CHATS and len(auditor.runs) > 1:
            run = next(iter(auditor.runs.values()))
            self._judge_as_it_stands(run)
            for id_ in [*run.chats, run.id]:
                auditor.forget(id_)
        if len(so_far.given_ids) > MOST_CHATS:
            so_far.given_ids = dict(list(so_far.given_ids.items())[-MOST_CHATS // 2 :])

    def _save(self, recorder: Recorder) -> list[str]:
        with self._so_far.lock:
            recordings, keys = recorder.snapshot(), tuple(self._so_far.keys)
        return recorder.save(recordings, keys)

    def _judge_as_it_stands(self, run: SeenRun) -> None:
        for rule, message in self._so_far.auditor.left_undone(run):
            self._so_far.blame(rule, message)
        for observer in self._so_far.observers.values():
            if reply := observer.forget(run.id):
                self._so_far.note_verdicts(reply)
        known = [] if run.unheard else [chat for chat in run.chats.values() if not chat.unheard]
        if cut_short := [chat.id for chat in known if chat.state is not State.ENDED]:
            self._so_far.blame(
                rules.CONVERSATIONS_END,
                f"{len(cut_short):,} of {counted(len(known), 'conversation')} did not reach the "
                f"end: {listed(cut_short, 3)}. If neither side broke another rule, the agent "
                "probably raised an exception, or the run was cancelled.",
            )
