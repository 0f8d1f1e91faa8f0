"""The journal, read as a client saw it."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from simmock.contracts.client.platforms import STEP_OF, Step
from simmock.contracts.client.rules import MAX_RETRIES
from simmock.mockserver.faults import LOSING_KINDS
from simmock.mockserver.state.journal import JournalEntry


@dataclass(frozen=True)
class Request:
    entry: JournalEntry

    def sent(self, name: str) -> Any:
        body = self.entry.request
        return body.get(name) if isinstance(body, dict) else None

    @cached_property
    def step(self) -> Step | None:
        """None for one that reads results, and for one that matched no operation."""
        initiates = str(self.sent("initiate_chat")).lower() in ("true", "t", "yes", "y", "on", "1")
        return "open" if initiates else STEP_OF.get(self.entry.operation)

    @property
    def untouched(self) -> bool:
        """Whether the server's own answer reached the client whole."""
        return self.entry.fault in (None, "endless")

    @property
    def succeeded(self) -> bool:
        return self.untouched and self.entry.status == 200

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
        self.storm: Request | None = None
        self._failures: Counter[Hashable] = Counter()

    def see(self, requests: Iterable[Request]) -> None:
        for request in requests:
            if self._failures[request.identity] > MAX_RETRIES:
                self.storm = self.storm or request
            if request.succeeded:
                del self._failures[request.identity]
            elif request.entry.fault != "redirect":  # HTTP libraries follow those by themselves
                self._failures[request.identity] += 1
