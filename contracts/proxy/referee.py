"""Saying which side broke which rule, over all the traffic of one proxy."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from threading import Lock
from time import monotonic

from simmock.mockserver.errors import InputError
from simmock.mockserver.rules import CLIENT_RULES, COMMAND_SUCCEEDS, SOMETHING_RUNS, Finding, Rule
from simmock.mockserver.settings import PlatformName
from simmock.mockserver.state.client_rules import ClientAuditor, SeenRun
from simmock.mockserver.state.lifecycle import State
from simmock.mockserver.text.masking import masked, masked_url, secrets_in_environment
from simmock.mockserver.text.printable import counted, listed

from ..client.rules import CAPABILITIES
from ..invariants.exchanges import Reply
from ..invariants.futureagi import FutureAgiObserver
from ..invariants.netra import NetraObserver
from ..invariants.observer import Observer, server_rule
from ..invariants.scoreboard import Scoreboard
from ..reporting import CheckReport, Policy, Traffic
from .recorder import Recorder

AVAILABLE = server_rule("flow.available", "Every request gets a whole answer, in time.")
CONVERSATIONS_END = Rule(
    "run.conversations-end", "must", "Every conversation that is handed out is played to its end."
)
READABLE = Rule("run.readable", "must", "The proxy can read, judge and record all that it should.")

MOST_CHATS = 200_000
"""Above this, the oldest run is judged as it stands, and forgotten."""

_MOST_KEYS = 200
_SAVE_SECONDS = 2
_OBSERVERS: dict[PlatformName, type[Observer]] = {
    "futureagi": FutureAgiObserver,
    "netra": NetraObserver,
}


def catalogue(platforms: Collection[str] = ()) -> list[Rule]:
    """The rules for these platforms, or for both. One that both have is at Future AGI's level."""
    chosen: list[PlatformName] = [name for name in _OBSERVERS if name in (platforms or _OBSERVERS)]
    of_clients = [r for r in CLIENT_RULES if any(r in CAPABILITIES[name].rules for name in chosen)]
    of_servers: dict[str, Rule] = {}
    for name in chosen:
        for rule in _OBSERVERS[name].RULES:
            of_servers.setdefault(rule.id, rule)
    return [*of_clients, AVAILABLE, *of_servers.values(), CONVERSATIONS_END]


class Referee:
    """What the exchanges have shown. Hold `lock` to touch it while the relay runs."""

    def __init__(self, record: Path | None = None) -> None:
        self.lock = Lock()
        self.keys = dict.fromkeys(secrets_in_environment(os.environ))
        """The latest credentials seen. They are held only so that they can be masked."""
        self.scores = Scoreboard(lambda text: masked(text, self.keys))
        self.auditor = ClientAuditor(lambda rule, message, _: self.blame(rule, message), str)
        self.recorder = Recorder(record, self.auditor) if record else None
        self._next_save = 0.0
        self.observers: dict[str, Observer] = {name: new() for name, new in _OBSERVERS.items()}
        self.operations = defaultdict[str, Traffic](Traffic)
        self.requests = 0
        self.platforms = set[str]()
        self.given_ids: dict[str, str] = {}
        """Each with the operation that gave it. The auditor has those of runs, chats and turns."""
        self.accepted_keys: tuple[str, ...] = ()
        self.served = set[str | None]()
        """The steps at which a request has succeeded. None stands for the other operations."""
        self.may_have_given_bad_ids = False
        """Once the server has, a wrong id in a request may only be what the client was given."""

    def hide(self, keys: Iterable[str]) -> None:
        for key in filter(None, keys):
            self.keys[key] = self.keys.pop(key, None)  # one that is in use is the last to go
        while len(self.keys) > _MOST_KEYS:
            del self.keys[next(iter(self.keys))]

    def tested(self, *rules: Rule) -> None:
        self.scores.tested.update([rule.id for rule in rules])

    def blame(self, rule: Rule, message: str, answer: Reply | None = None) -> None:
        self.scores.blame(rule.id, message, actual=answer.summary() if answer else "")

    def note_verdicts(self, reply: Reply) -> None:
        self.scores.tested.update(reply.verdicts)
        for rule, broken in reply.verdicts.items():
            if broken:
                self.scores.blame(rule, broken.message, broken.expected, broken.actual)

    def stay_within_limits(self) -> None:
        chats, runs = self.auditor.chats, self.auditor.runs
        while len(chats) + len(runs) > MOST_CHATS and len(runs) > 1:
            run = next(iter(runs.values()))
            self._judge_as_it_stands(run)
            for id_ in [*run.chats, run.id]:
                self.auditor.forget(id_)
        if len(self.given_ids) > MOST_CHATS:
            self.given_ids = dict(list(self.given_ids.items())[-MOST_CHATS // 2 :])

    def save_now_and_then(self) -> None:
        """So that even a kill loses little. Saving takes at most a tenth of the time."""
        if self.recorder and self.recorder.has_news and (start := monotonic()) >= self._next_save:
            with suppress(InputError):  # the last save will report it
                self.save()
            self._next_save = start + max(_SAVE_SECONDS, 10 * (monotonic() - start))

    def save(self) -> list[str]:
        """Gives what there is to say of the recording."""
        if self.recorder is None:
            return []
        with self.lock:
            scripts, keys = self.recorder.snapshot(), list(self.keys)
        return self.recorder.save(scripts, keys) or ["No conversation was seen, so none was saved."]

    def report(self, policy: Policy, upstream: str, command: list[Finding] | None) -> CheckReport:
        """Call it once the relay has stopped. If a command was run, give its findings."""
        for run in self.auditor.runs.values():
            self._judge_as_it_stands(run)
        if self.recorder and self.recorder.is_full:
            self.blame(READABLE, "The recording grew too large, and was stopped.")
        chosen = {rule.id for rule in policy.rules}
        asked = [rule for rule in catalogue(self.platforms) if rule.id in chosen]
        always = [SOMETHING_RUNS, READABLE]
        if not self.served:
            advice = "The client must use the URL in FI_BASE_URL or NETRA_OTLP_ENDPOINT."
            message = "No request of the simulation APIs succeeded, so nothing was checked."
            self.blame(SOMETHING_RUNS, message if self.platforms else f"{message} {advice}")
        elif all(self.scores.outcome(rule).needs for rule in asked):
            self.blame(SOMETHING_RUNS, "The traffic put none of the chosen rules to the test.")
        if command is not None:
            always.append(COMMAND_SUCCEEDS)
            for finding in command:
                self.blame(COMMAND_SUCCEEDS, finding.message)
            if self.served and "turn" not in self.served:
                self.blame(SOMETHING_RUNS, "The command played no turn of any conversation.")
        self.tested(*always)
        policy.rules = asked + always
        title = f"Proxy to {masked_url(upstream, self.keys)}, {counted(self.requests, 'request')}"
        return policy.judge(title, map(self.scores.outcome, policy.rules), self.operations)

    def _judge_as_it_stands(self, run: SeenRun) -> None:
        for rule, message in self.auditor.left_undone(run):
            self.blame(rule, message)
        for observer in self.observers.values():
            if reply := observer.forget(run.id):
                self.note_verdicts(reply)
        known = [chat for chat in run.chats.values() if not (run.unheard or chat.unheard)]
        if cut_short := [chat.id for chat in known if chat.state is not State.ENDED]:
            self.blame(
                CONVERSATIONS_END,
                f"{len(cut_short):,} of {counted(len(known), 'conversation')} did not reach the "
                f"end: {listed(cut_short, 3)}. If neither side broke another rule, the agent "
                "probably raised an exception, or the run was cancelled.",
            )
