"""What rules do on either platform: send, expect, wait for a read-back, and tidy up."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeVar

from simmock.mockserver.errors import InputError
from simmock.mockserver.text.printable import shorten

from ..invariants.exchanges import Broken, Probe, Reply
from ..invariants.observer import ABOUT_EVERY_ANSWER, HAPPY_PATH, Observer
from ..invariants.scoreboard import Scoreboard
from .curl import reproduction
from .leftovers import Leftovers, leaves_something, uninterrupted
from .target import Target
from .trials import Needs, NeedsAnotherUser, Stopped
from .wire import Wire

MAX_TURNS = 60
"""A user who is still there after this many is taken never to leave. The SDKs stop at 50."""
SCENARIOS_TRIED = 3
"""For a rule that needs a user who stays, or one who leaves."""
ROUNDS_INTERLEAVED = 5
UNKNOWN_ID = "00000000-0000-4000-8000-000000000000"
UNKNOWN_NAME = "simmock has no such dataset"
SCRATCH_NAME = "simmock check-server (safe to delete)"
WRONG_KEY = "invalid-simmock-key"
UNICODE = "Ça va? Cafe\u0301 ﬁn, 你好, Привет, مرحبا, 👩\u200d💻 <b>&amp;</b> 'a' \"b\" \\n %20 $x"
LONG_TEXT = "Here is the whole policy. " * 200 + "That is all."

_T = TypeVar("_T")

_LONGEST_PAUSE = 0.5
_LEAST_SETTLING = 4
"""Seconds. A real server whose tasks each lagged by half a second had settled after this long."""
_TURNS_WITHOUT_END = 12


def sample(members: list[_T]) -> list[_T]:
    """All of them, or of a large dataset the first and the last few."""
    return members[:20] + members[20:][-10:]


def with_keys(requests: Iterable[Probe], keys: Mapping[str, Mapping[str, str]]) -> list[Probe]:
    """Each request with each set of headers."""
    return [each.having(about, keys=keys[about]) for each in requests for about in keys]


@dataclass
class RuleState:
    """What belongs to the rule that is being tried. Others are tried while it waits."""

    watched: Sequence[str] = ()
    """The ids of the observer's rules whose breach fails it."""
    tested: set[str] = field(default_factory=set)
    """Those that its traffic has put to the test."""
    scenario: int = 0
    """Which of the dataset's scenarios it starts with."""
    shares: bool = True
    """Whether it may use the runs that rules share."""
    failures: list[Broken] = field(default_factory=list)
    trail: list[Reply] = field(default_factory=list)
    """What it has changed on the server. The runs that were started in it are still in use."""


class Driver(ABC):
    KEYS: ClassVar[Mapping[str, str]]
    OBSERVER: ClassVar[type[Observer]]

    def __init__(self, target: Target, before_each: Callable[[], None]) -> None:
        self.target, self.wire, self._before_each = target, Wire(target), before_each
        self.leftovers = Leftovers(lambda request: self.wire.send(request.but(keys=self.KEYS)))
        self.scores, self._observer = Scoreboard(target.redacted), self.OBSERVER()
        self.state = RuleState()
        self.states = [self.state]
        """Of every rule so far."""
        self._shared: dict[object, tuple[Any, list[Reply]]] = {}
        self._users_left: list[bool] = []
        """For each conversation that was played out, whether it ended."""
        self._toured = False
        self._lines = 0
        self._longest_lag = 0.0
        self._never_caught_up: set[str] = set()

    @abstractmethod
    def connect(self) -> None:
        """Raises InputError if the keys or the dataset will not do."""

    @abstractmethod
    def _tour(self) -> None:
        """A refusal of each status, and a success of each operation."""

    def start_afresh(self) -> None:
        """What follows does not depend on what went before, and what nobody needs is removed."""
        self.state.trail.clear()
        trails = [each.trail for each in self.states] + [made for _, made in self._shared.values()]
        with uninterrupted():
            self.leftovers.remove(in_use={reply for trail in trails for reply in trail})

    def shared(self, make: Callable[[], _T]) -> _T:
        """What `make` gave the first rule that asked for it."""
        trail, start = self.state.trail, len(self.state.trail)
        if make not in self._shared:
            self._shared[make] = make(), trail[start:]
        made: _T = self._shared[make][0]
        for reply in self._shared[make][1]:
            if reply not in trail:
                trail.append(reply)
                self._watch(reply)
        return made

    def unused(self, start_a_run: Callable[[], list[_T]]) -> _T:
        """A call or item of a shared run. The last is never used, so that the run stays open."""
        if not self.state.shares:
            return self.scenarios(start_a_run(), 1)[0]
        members = self.shared(start_a_run)
        if len(members) <= 2:
            del self._shared[start_a_run]
        return members.pop(0)

    def stop_sharing(self) -> None:
        """After a failure, which may have spoilt the shared runs for later rules."""
        self._shared.clear()

    def require_consent(self) -> None:
        if not self.target.allow_changes:
            raise Needs("--allow-changes")

    def tour_once(self) -> None:
        """Makes traffic for the rules about every answer. Other rules judge what it is told."""
        if not self._toured:
            with suppress(Broken, Needs):
                self._tour()
            self._toured = True

    def line(self) -> str:
        """Something for the agent to say, which no other turn says."""
        self._lines += 1
        return f"Could you tell me more? (ref {self._lines})"

    def send(self, request: Probe) -> Reply:
        self._before_each()
        if request.keys is None:
            request = request.but(keys=self.KEYS)
        # What a request makes can be removed only if its answer is heard, and the budget has room.
        makes = leaves_something(request)
        budget = self.target.max_requests - self.leftovers.requests_due - makes
        with uninterrupted() if makes else nullcontext():
            try:
                reply = self.wire.send(request, budget)
            except Stopped as stop:
                if stop.unanswered:
                    stop.unanswered.trail = tuple(self.state.trail)
                    if stop.arrived:
                        self.leftovers.see(stop.unanswered)
                raise
            except KeyboardInterrupt:
                self.leftovers.see(Reply(request))
                raise
            self._observer.see(reply)
            self.leftovers.see(reply)
        reply.trail = tuple(self.state.trail)
        if request.method != "GET":
            self.state.trail.append(reply)
        for rule, broken in reply.verdicts.items():
            if rule.startswith(ABOUT_EVERY_ANSWER):
                self.scores.tested.add(rule)
                if broken:
                    self.blame(rule, broken)
        self._watch(reply)
        return reply

    def _watch(self, reply: Reply) -> None:
        """Other breaches are left to their own trials, so that one fault does not fail them all."""
        self.state.tested |= reply.verdicts.keys()
        for rule in self.state.watched:
            if broken := reply.verdicts.get(rule):
                raise broken

    def blame(self, rule: str, broken: Broken) -> None:
        lines = reproduction(self.target.base_url, broken.reply, broken.alone)
        self.scores.blame(rule, broken.message, broken.expected, broken.actual, lines)

    def accepted(self, request: Probe, what: str = "") -> Reply:
        reply = self.send(request.called(what))
        if request.optional and reply.missing:
            raise Needs(f"a server that has {request.method} {request.template}")
        reply.expect_accepted()
        if unusable := reply.verdicts.get(HAPPY_PATH.id):
            raise unusable
        return reply

    def if_served(self, request: Probe) -> Reply:
        """For an operation that a simulation can do without."""
        return self.accepted(request.but(optional=True))

    def refused(
        self, request: Probe, what: str, status: int = 0, *phrases: str, code: str = ""
    ) -> Reply:
        reply = self.send(request.called(what))
        reply.expect_refused(status, *phrases, code=code)
        return reply

    @contextmanager
    def case(self) -> Iterator[None]:
        """One of a rule's several cases. If it fails, the others are still tried."""
        start = len(self.state.trail)
        try:
            yield
        except Broken as broken:
            self.state.failures.append(broken)
        # Later cases are reproduced without this one's refusals.
        self.state.trail[start:] = [
            reply for reply in self.state.trail[start:] if not reply.refused
        ]

    def provoke(self, requests: Iterable[Probe]) -> None:
        """Each is a case, for the observer to judge."""
        for request in requests:
            with self.case():
                self.send(request)

    def each_refused(
        self, requests: Iterable[Probe], status: int = 0, *phrases: str, code: str = ""
    ) -> None:
        for request in requests:
            with self.case():
                self.send(request).expect_refused(status, *phrases, code=code)

    def scenarios(self, members: list[_T], count: int) -> list[_T]:
        """So many of a run's calls or items, from the one that the rule starts with."""
        if len(members) < count:
            raise Needs(f"a dataset of {count} scenarios or more")
        first = self.state.scenario % len(members)
        return (members[first:] + members[:first])[:count]

    @property
    def users_never_leave(self) -> bool:
        return len(self._users_left) >= SCENARIOS_TRIED and not any(self._users_left)

    def turns(self, play: Callable[[], Reply], ended: Callable[[], bool]) -> list[Reply]:
        """Plays until the user leaves, or is taken never to."""
        replies: list[Reply] = []
        most = _TURNS_WITHOUT_END if self.users_never_leave else MAX_TURNS
        while len(replies) < most and not ended():
            replies.append(play())
        self._users_left.append(ended())
        return replies

    def play_to_the_end(self, play: Callable[[], Reply], ended: Callable[[], bool]) -> None:
        lacking = f"a user who leaves within {MAX_TURNS} turns"
        if self.users_never_leave:
            raise Needs(lacking)
        self.turns(play, ended)
        if not ended():
            raise NeedsAnotherUser(lacking)

    def eventually(self, request: Probe, check: Callable[[Reply], object]) -> Reply:
        """Reads until `check` stops raising, because read-backs may lag."""
        patience = self.target.lag
        if request.operation in self._never_caught_up:  # it is wrong, not slow: do not wait again
            patience = min(patience, max(patience / 5, 2 * self._longest_lag))
        started, pause = time.monotonic(), 0.02
        while True:
            waited = time.monotonic() - started
            try:
                check(reply := self.accepted(request))
            except Broken as broken:
                if waited >= patience:
                    self._never_caught_up.add(request.operation)
                    broken.message += f" It was still so after {patience:.2g} s (--lag)."
                    raise
                time.sleep(min(pause, patience - waited))
                pause = min(1.5 * pause, _LONGEST_PAUSE)
            else:
                self._longest_lag = max(self._longest_lag, waited)
                return reply

    @property
    def settling_time(self) -> float:
        """How long to wait before concluding that something did not happen."""
        return min(self.target.lag, max(_LEAST_SETTLING, 4 * self._longest_lag))

    def note_wait(self, seconds: float) -> None:
        """So that the curl lines wait too."""
        if self.state.trail:
            self.state.trail[-1].then_waited = seconds

    def settle_alone(self) -> None:
        """A short wait in which no other rule runs, since the status shows only the newest run."""
        seconds = min(self.target.lag, max(1, 4 * self._longest_lag))
        self.note_wait(seconds)
        time.sleep(seconds)

    def first_contact(self, request: Probe) -> Reply:
        """Sends it, and raises InputError if the answer shows that no check can be made."""
        reply = self.send(request)
        if reply.status in (401, 403):
            names = " and ".join(self.target.key_variables)
            raise self.unusable(f"The server refused the keys in {names}", reply)
        if 300 <= reply.status < 400:
            reply.text = f"Location: {reply.headers.get('location', '')}"
            raise self.unusable("Redirects are not followed, so give the final URL", reply)
        if reply.status in (502, 503, 504):
            raise self.unusable("The server is not available", reply)
        return reply

    def unusable(self, cause: str, reply: Reply) -> InputError:
        request = f"{reply.request.method} {self.target.base_url}{reply.request.path}"
        answer = shorten(self.target.redacted(reply.summary()), 300)
        return InputError(f"{cause}.\n  {request}\n  {answer}")
