"""The requests of a staged run, each with what the client saw of its answer."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from simmock.contracts.client.rules import MAX_RETRIES
from simmock.mockserver.faults import LOSING_KINDS
from simmock.mockserver.state.journal import JournalEntry
from simmock.mockserver.state.traffic import STEPS, ProtocolStep, initiates


@dataclass(frozen=True)
class SeenRequest:
    entry: JournalEntry
    has_key_in_url: bool

    def sent(self, name: str) -> Any:
        body = self.entry.request
        return body.get(name) if isinstance(body, dict) else None

    @cached_property
    def step(self) -> ProtocolStep | None:
        """None for one that reads results, and for one that matched no operation."""
        if isinstance(self.entry.request, dict) and initiates(self.entry.request):
            return "open"
        return STEPS.get(self.entry.operation or "")

    @property
    def untouched(self) -> bool:
        """Whether the server's own answer reached the client whole."""
        return self.entry.fault in (None, "endless")

    @property
    def succeeded(self) -> bool:
        return self.untouched and 200 <= (self.entry.status or 0) < 300

    @property
    def lost(self) -> bool:
        """Whether the server acted, and the client could not learn how."""
        return self.entry.fault in LOSING_KINDS and self.entry.refusal is None

    @property
    def reads(self) -> bool:
        return self.succeeded and self.step is None

    @property
    def identity(self) -> Hashable:
        """What a retry shares with its original. Not the body: a trace id or a latency varies."""
        entry = self.entry
        return entry.operation or entry.path, entry.scenario, self.step, str(self.sent("status"))

    def __str__(self) -> str:
        entry = self.entry
        name = entry.operation or f"{entry.method} {entry.path}"
        return f"{name} on {entry.scenario}" if entry.scenario else name


class StormWatch:
    """Is shown the requests in order, and spots the first retry too many."""

    def __init__(self) -> None:
        self.storm: SeenRequest | None = None
        self._failures: Counter[Hashable] = Counter()

    def see(self, requests: Iterable[SeenRequest]) -> None:
        for request in requests:
            if self._failures[request.identity] > MAX_RETRIES:
                self.storm = self.storm or request
            if request.succeeded:
                del self._failures[request.identity]
            elif request.entry.fault != "redirect":  # HTTP libraries follow those by themselves
                self._failures[request.identity] += 1
