"""What one staged run showed: each request, what the client saw of its answer, and the exit."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from simmock.mockserver.http.serving.environment import API_KEY, SECRET_KEY
from simmock.mockserver.settings import ROOMY
from simmock.mockserver.state.faults import LOSING_KINDS, Fault
from simmock.mockserver.state.journal import Journal, Record
from simmock.mockserver.state.mock import Mock
from simmock.mockserver.state.runs import Chat
from simmock.mockserver.state.traffic import STEPS, initiates

from .plan import Plan
from .rules import MAX_RETRIES

MAX_REQUESTS = ROOMY.journal_entries
"""Twice what the largest valid plan needs."""


def holds_a_key(text: str) -> bool:
    return API_KEY in text or SECRET_KEY in text


class SeenRequest:
    def __init__(self, record: Record) -> None:
        entry = self.entry = record.entry()
        self.has_key_in_url = holds_a_key(record.path)
        self.body = entry.request if isinstance(entry.request, dict) else {}
        self.step = "open" if initiates(self.body) else STEPS.get(entry.operation or "")
        """None for one that reads results, and for one that matched no operation."""
        self.untouched = entry.fault in (None, "endless")
        """Whether the server's own answer reached the client whole."""
        self.succeeded = self.untouched and 200 <= (entry.status or 0) < 300
        self.lost = entry.fault in LOSING_KINDS and entry.refusal is None
        """Whether the server acted, and the client could not learn how."""
        self.identity = str(self), self.step, str(self.body.get("status"))
        """What a retry shares with its original. Not the body: a trace id or a latency varies."""

    def __str__(self) -> str:
        name = self.entry.operation or f"{self.entry.method} {self.entry.path}"
        return f"{name} on {self.entry.scenario}" if self.entry.scenario else name


@dataclass
class Observations:
    plan: Plan
    timeout: float
    mock: Mock
    requests: list[SeenRequest] = field(default_factory=list)
    status: int | None = None
    """The exit status. None if the client had to be stopped."""
    output: bytearray = field(default_factory=bytearray)
    storm: SeenRequest | None = None
    """The first retry too many."""
    leaks: set[str] = field(default_factory=set)
    """The headers in which another origin saw a key."""
    active_seconds: float = 0
    """From the launch to the last request."""
    _failures: Counter[Hashable] = field(default_factory=Counter)
    _records_read: Counter[Journal] = field(default_factory=Counter)

    def catch_up(self, launched_at: float) -> None:
        """Take in the requests that have come since the last call."""
        records: list[Record] = []
        with self.mock.lock:
            for journal in (workspace.journal for workspace in self.mock.all_workspaces):
                records += islice(journal.records, self._records_read[journal], None)
                self._records_read[journal] = len(journal.records)
        for request in map(SeenRequest, sorted(records, key=lambda record: record.at)):
            self.requests.append(request)
            self.active_seconds = request.entry.at - launched_at
            if self._failures[request.identity] > MAX_RETRIES:
                self.storm = self.storm or request
            if request.succeeded:
                del self._failures[request.identity]
            elif request.entry.fault != "redirect":  # HTTP libraries follow those by themselves
                self._failures[request.identity] += 1

    @cached_property
    def fired(self) -> tuple[Fault, ...]:
        faults = zip(self.plan.faults, self.mock.faults, strict=True)
        return tuple(fault for fault, armed in faults if armed.fired)

    @cached_property
    def chats(self) -> list[Chat]:
        runs = (run for workspace in self.mock.all_workspaces for run in workspace.runs.values())
        known = (run for run in runs if run.platform == self.plan.platform and not run.is_orphan)
        return [chat for run in known for chat in run.chats.values()]

    @cached_property
    def turns(self) -> list[tuple[Chat, str, str]]:
        """Each with the user's line and the agent's text."""
        return [
            (chat, user, agent.text)
            for chat in self.chats
            for user, agent in (chat.conversation.turns if chat.conversation else ())
        ]
