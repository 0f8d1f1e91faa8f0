"""What trials do on either platform: send, expect, wait for a read-back, and play a chat."""

import json
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import reduce
from itertools import count
from operator import getitem
from typing import Any, ClassVar, Generic, Self, TypeVar
from urllib.parse import urlencode

from simmock.mockserver.errors import InputError
from simmock.mockserver.rules import Rule
from simmock.mockserver.spec import bundled_spec
from simmock.mockserver.text.printable import shorten

from ..interruptions import interruptions_noted
from ..invariants.exchanges import NOTHING, Broken, Probe, Reply, shown
from ..invariants.observer import ABOUT_EVERY_ANSWER, HAPPY_PATH, Observer
from ..invariants.scoreboard import Scoreboard
from .curl import reproduction
from .leftovers import Leftovers, leaves_something
from .target import Target
from .trials import Needs, NeedsAnotherUser
from .wire import Stopped, Wire

MAX_TURNS = 60
"""A user who is still there after this many is taken never to leave. The SDKs stop at 50."""
SCENARIOS_TRIED = 3
"""For a rule that needs a user who stays, or one who leaves."""
ROUNDS_INTERLEAVED = 5
UNKNOWN_ID = "00000000-0000-4000-8000-000000000000"
SCRATCH_NAME = "simmock check-server (safe to delete)"
WRONG_KEY = "invalid-simmock-key"
UNICODE = "Ça va? Cafe\u0301 ﬁn, 你好, Привет, مرحبا, 👩\u200d💻 <b>&amp;</b> 'a' \"b\" \\n %20 $x"
TEXTS = {
    "Unicode": UNICODE,
    "Text of several lines": "One\n\n  two\r\n\tthree",
    "Long text": "Here is the whole policy. " * 200 + "That is all.",
}

_T = TypeVar("_T")
_C = TypeVar("_C", bound="Chat")

_LONGEST_PAUSE = 0.5
_LEAST_SETTLING = 4
"""Seconds. A real server whose tasks each lagged by half a second had settled after this long."""
_TURNS_WITHOUT_END = 12


def sample(members: list[_T]) -> list[_T]:
    """All of them, or of a large dataset the first and the last few."""
    return members[:20] + members[20:][-10:]


class Request(Probe, frozen=True, kw_only=True):
    """One of the check's own, which can be varied and sent."""

    api: "Driver[Any]"
    optional: bool = False
    """Whether the server may lack the operation. If it does, the rule does not apply."""

    def called(self, name: str) -> Self:
        return self.but(name=name or self.name)

    def having(self, oddity: str, **changes: object) -> Self:
        """Changed, and named after the change."""
        return self.but(name=f"{self.name} with {oddity}", **changes)

    def carrying(self, body: object, *, ensure_ascii: bool = True) -> Self:
        if body is NOTHING:
            return self.but(body=None, content_type=None)
        text = json.dumps(body, ensure_ascii=ensure_ascii)
        return self.but(body=text, content_type="application/json")

    def spoilt(self, place: str, value: object = NOTHING) -> Self:
        """With a bad value, or with none, at a place in its body such as `messages.0.role`."""
        body: Any = self.fields()
        *steps, last = (int(step) if step.isdigit() else step for step in place.split("."))
        holder = reduce(getitem, steps, body)
        if value is NOTHING:
            del holder[last]
        else:
            holder[last] = value
        return self.carrying(body).having(f"{shown(value)} for `{place}`", is_misshapen=True)

    def send(self, what: str = "") -> Reply:
        return self.api.send(self.called(what))

    def accepted(self, what: str = "") -> Reply:
        reply = self.send(what)
        reply.expect_accepted()
        if unusable := reply.verdicts.get(HAPPY_PATH.id):
            raise unusable
        return reply

    def if_served(self) -> Reply:
        """For an operation that a simulation can do without."""
        return self.but(optional=True).accepted()

    def refused(self, what: str = "", status: int = 0, *phrases: str, code: str = "") -> Reply:
        reply = self.send(what)
        reply.expect_refused(status, *phrases, code=code)
        return reply

    def eventually(self, check: Callable[[Reply], object]) -> Reply:
        """Reads until `check` stops raising, because read-backs may lag."""
        api, patience = self.api, self.api.target.lag
        if self.operation in api.never_caught_up:  # it is wrong, not slow: do not wait again
            patience = min(patience, max(patience / 5, 2 * api.longest_lag))
        started, pause = time.monotonic(), 0.02
        while True:
            waited = time.monotonic() - started
            try:
                check(reply := self.accepted())
            except Broken as broken:
                if waited >= patience:
                    api.never_caught_up.add(self.operation)
                    broken.message += f" It was still so after {patience:.2g} s (--lag)."
                    raise
                time.sleep(min(pause, patience - waited))
                pause = min(1.5 * pause, _LONGEST_PAUSE)
            else:
                api.longest_lag = max(api.longest_lag, waited)
                return reply

    def reads(self, within: str = "", meaning: str = "", /, **fields: object) -> Reply:
        """Waits until the answer has these values."""
        return self.eventually(lambda reply: reply.expect_fields(within, meaning, **fields))


def with_keys(requests: Iterable[Request], keys: Mapping[str, Mapping[str, str]]) -> list[Request]:
    """Each request with each set of headers."""
    return [each.having(about, keys=keys[about]) for each in requests for about in keys]


def each_refused(
    requests: Iterable[Request], status: int = 0, *phrases: str, code: str = ""
) -> None:
    for request in requests:
        with request.api.case():
            request.refused("", status, *phrases, code=code)


@dataclass
class RuleState:
    """What belongs to the rule that is being tried. Others are tried while it waits."""

    watched: Sequence[Rule] = ()
    tested: set[str] = field(default_factory=set)
    """The ids of the observer's rules that its traffic has put to the test."""
    attempt: int = 0
    """The first uses the runs that rules share. Each of the others starts with another scenario."""
    failures: list[Broken] = field(default_factory=list)
    trail: list[Reply] = field(default_factory=list)
    """What it has changed on the server. The runs that were started in it are still in use."""
    needs: str = ""
    error: str = ""


class Driver(ABC, Generic[_C]):
    KEYS: ClassVar[Mapping[str, str]]
    OBSERVER: ClassVar[type[Observer]]

    def __init__(self, target: Target, before_each: Callable[[], None]) -> None:
        self.target, self.wire, self._before_each = target, Wire(target), before_each
        self.leftovers = Leftovers(self.request, self.wire)
        self.scores, self._observer = Scoreboard(target.redacted), self.OBSERVER()
        self.state = RuleState()
        self.states: dict[Rule, RuleState] = {}
        self.users_left: list[bool] = []
        """For each conversation that was played out, whether it ended."""
        self.longest_lag = 0.0
        self.never_caught_up: set[str] = set()
        """The operations whose answer was still wrong at the deadline."""
        self._shared: dict[object, tuple[Any, list[Reply]]] = {}
        self._lines = count(1)

    @abstractmethod
    def connect(self) -> None:
        """Raises InputError if the keys or the dataset will not do."""

    @abstractmethod
    def tour(self) -> None:
        """A refusal of each status, and a success of each operation."""

    @abstractmethod
    def start_run(self) -> list[_C]:
        """Gives its first chats."""

    def first_contact(self, request: Request) -> Reply:
        """Sends it, and raises InputError if the answer shows that no check can be made."""
        reply = request.send()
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

    # Requests, and whom their answers are shown to.

    def request(self, operation: str, *ids: str, **fields: object) -> Request:
        """The ids go in its path. The fields are the query of a GET, and otherwise the body."""
        declared = bundled_spec().operations[operation]
        method, path = declared.method, declared.path
        named = dict(zip(re.findall(r"\{(\w+)\}", path), ids, strict=False))
        bare = Request(operation, method, path, named, operation, keys=self.KEYS, api=self)
        if method in ("GET", "DELETE"):
            return bare.but(template=f"{path}?{urlencode(fields)}".removesuffix("?"))
        return bare.carrying(fields)

    def send(self, request: Request) -> Reply:
        self._before_each()
        # What a request makes can be removed only if its answer is heard, and the budget has room.
        makes = leaves_something(request)
        budget = self.target.max_requests - self.leftovers.requests_due - makes
        with interruptions_noted(borne=1) if makes else nullcontext():
            try:
                reply = self.wire.send(request, budget)
            except (Stopped, KeyboardInterrupt) as stop:
                if not isinstance(stop, Stopped) or stop.arrived:
                    self.leftovers.see(Reply(request))
                raise
            if request.optional and reply.missing:
                raise Needs(f"a server that has {request.method} {request.declared.path}")
            self._observer.see(reply)  # first, since it reads an answer that is in camelCase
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
        self.state.tested.update(reply.verdicts)
        for rule in self.state.watched:
            if broken := reply.verdicts.get(rule.id):
                raise broken

    def blame(self, rule: str, broken: Broken) -> None:
        lines = reproduction(self.target.base_url, broken.reply, broken.alone)
        self.scores.blame(rule, broken.message, broken.expected, broken.actual, lines)

    @contextmanager
    def case(self) -> Iterator[None]:
        """One of a rule's several cases. If it fails, the others are still tried."""
        trail, start = self.state.trail, len(self.state.trail)
        try:
            yield
        except Broken as broken:
            self.state.failures.append(broken)
        # Later cases are reproduced without this one's refusals.
        trail[start:] = [reply for reply in trail[start:] if not reply.refused]

    # Runs cost money, so rules share them where they can.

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

    def stop_sharing(self) -> None:
        """After a failure, which may have spoilt the shared runs for later rules."""
        self._shared.clear()

    def start_afresh(self) -> None:
        """What follows does not depend on what went before, and what nobody needs is removed."""
        self.state.trail.clear()
        in_use = {reply for state in self.states.values() for reply in state.trail}
        self.leftovers.remove(in_use.union(*(trail for _, trail in self._shared.values())))

    def unopened(self) -> _C:
        """A chat of a shared run. The last is never used, so that the run stays open."""
        if self.state.attempt:
            return self.own()
        chats = self.shared(self.start_run)
        if len(chats) <= 2:
            del self._shared[self.start_run]
        return chats.pop(0)

    def chat(self) -> _C:
        """The same, but opened, and with a user who has not left yet."""
        return self.unopened().open()

    def own(self) -> _C:
        """An unopened chat of the newest run, which no other rule uses."""
        return self.choose(self.start_run(), 1)[0]

    def own_pair(self) -> list[_C]:
        return self.choose(self.start_run(), 2)

    def choose(self, chats: list[_C], number: int) -> list[_C]:
        """So many, from the scenario that this attempt starts with."""
        if len(chats) < number:
            raise Needs(f"a dataset of {number} scenarios or more")
        first = self.state.attempt % SCENARIOS_TRIED % len(chats)
        return (chats[first:] + chats[:first])[:number]

    def line(self) -> str:
        """Something for the agent to say, which no other turn says."""
        return f"Could you tell me more? (ref {next(self._lines)})"

    @property
    def users_never_leave(self) -> bool:
        return len(self.users_left) >= SCENARIOS_TRIED and not any(self.users_left)

    # A server's background work may lag.

    @property
    def settling_time(self) -> float:
        """How long to wait before concluding that something did not happen."""
        return min(self.target.lag, max(_LEAST_SETTLING, 4 * self.longest_lag))

    def note_wait(self, seconds: float) -> None:
        """So that the curl lines wait too."""
        if self.state.trail:
            self.state.trail[-1].then_waited = seconds

    def settle_alone(self) -> None:
        """A short wait in which no other rule runs, since the status shows only the newest run."""
        seconds = min(self.target.lag, max(1, 4 * self.longest_lag))
        self.note_wait(seconds)
        time.sleep(seconds)


class Chat(ABC):
    """A call of Future AGI's, or an item of Netra's."""

    api: Driver[Any]
    ended = False

    @abstractmethod
    def opening(self) -> Request: ...

    @abstractmethod
    def saying(self) -> Request:
        """A new line, as the SDKs send it."""

    @abstractmethod
    def hear(self, reply: Reply) -> Reply:
        """Takes note of a successful answer to either."""

    def initiate(self, what: str = "") -> Reply:
        return self.hear(self.opening().accepted(what))

    def open(self) -> Self:
        """Initiates it for a rule that has more to say."""
        self.initiate()
        if self.ended:
            raise NeedsAnotherUser
        return self

    def begin(self, what: str = "") -> None:
        """Initiates it, and answers once if the user stays."""
        self.initiate(what)
        if not self.ended:
            self.say(what=what and f"{what} was accepted, but the next send")

    def or_another(self) -> Self:
        """This chat for as long as its user stays, and then a new one."""
        return self.api.chat() if self.ended else self

    def play(self, request: Request, what: str = "") -> Reply:
        if self.ended:
            raise NeedsAnotherUser
        return self.hear(request.accepted(what))

    def say(self, *, what: str = "") -> Reply:
        return self.play(self.saying(), what)

    def talk(self) -> list[Reply]:
        """Each answer until the user leaves, or is taken never to."""
        replies: list[Reply] = []
        most = _TURNS_WITHOUT_END if self.api.users_never_leave else MAX_TURNS
        while len(replies) < most and not self.ended:
            replies.append(self.say())
        self.api.users_left.append(self.ended)
        return replies

    def finish(self) -> None:
        """Plays it from the start to the end."""
        lacking = f"a user who leaves within {MAX_TURNS} turns"
        if self.api.users_never_leave:
            raise Needs(lacking)
        self.initiate()
        self.talk()
        if not self.ended:
            raise NeedsAnotherUser(lacking)
