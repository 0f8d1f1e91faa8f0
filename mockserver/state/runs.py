"""Runs and their chats: Future AGI's executions and calls, Netra's runs and items.

Also what Future AGI's clients set up first: agents, scenarios, and the run tests that join them.
"""

import threading
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..datasets import Dataset, Scenario
from ..turns import AgentReply, ToolView, Turn
from ..user.conversation import Conversation
from .catalog import Listing, Pick, derived_id
from .client_rules import SeenRun
from .lifecycle import FINISHED, Event, State, step
from .traces import Round, Traces


class VendorScenario(NamedTuple):
    """What Future AGI calls a scenario: one of a dataset's scenarios, or many of them as rows."""

    id: str
    name: str
    listing: Listing | None
    """None for one that was never generated, and so cannot be executed."""
    place: int | None = None
    """Where a stand-alone one is in its dataset. Without it, the whole dataset is its rows."""
    kind: str = "dataset"

    @property
    def rows(self) -> int:
        return len(self.listing.dataset.scenarios) if self.listing and self.place is None else 0

    @property
    def places(self) -> range:
        return range(self.rows) if self.place is None else range(self.place, self.place + 1)


class RunTest(NamedTuple):
    id: str
    name: str
    scenarios: tuple[VendorScenario, ...]
    agent_name: str = "simmock"
    asks_for_evals: bool = False


@dataclass(slots=True)
class RunTests:
    """One API key's. The loaded datasets are run tests too, but are not kept here."""

    agent_names: dict[str, str] = field(default_factory=dict)
    scenarios: dict[str, VendorScenario] = field(default_factory=dict)
    created: dict[str, RunTest] = field(default_factory=dict)
    """Oldest first."""
    deleted: set[str] = field(default_factory=set)
    newest_runs: "dict[str, Run]" = field(default_factory=dict)
    """By the run test's id."""
    uploaded_bytes: int = 0
    ids_given: int = 0


@dataclass(slots=True, eq=False)
class Run:
    id: str
    platform: str
    listing: Listing
    picks: list[Pick]
    number: int
    """Counts this key's runs of this dataset on this platform, from 1."""
    round: Round
    name: str = ""
    status: str = "pending"
    started_at: float = field(default_factory=time.time)
    """For people. The wire and the reports have logical times only."""
    active_at: float = field(default_factory=time.time)
    """When the latest request about it came. For people too."""
    traces: Traces | None = None
    """Where its tool calls are, if the protocol has none."""
    periods: range = range(0)
    """Those of `traces` in which the client worked on it."""
    chats: dict[int, "Chat"] = field(default_factory=dict)
    """Those handed out and not evicted, by position."""
    handed_out: int = 0
    stalls_until: int = 0
    """For each chat that has no `stalls_until` of its own."""
    statuses: Counter[str] = field(default_factory=Counter)
    """Of the chats handed out."""
    run_test: RunTest | None = None
    """On Future AGI, what was executed."""
    rerun_seen_by: set[str] | None = None
    """While its evals are being rerun, the reads that have shown that."""
    seen: SeenRun | None = None
    """What the client was told of it."""

    @property
    def size(self) -> int:
        return len(self.picks)

    @property
    def is_over(self) -> bool:
        """Whether nothing is left to play. `status` may lag, as it does on the real platforms."""
        if self.status in ("completed", "failed", "cancelled"):
            return True
        return not self.to_come and all(chat.state in FINISHED for chat in self.chats.values())

    @property
    def is_being_played(self) -> bool:
        """On Netra, whether it is open and some item is in the middle of its conversation."""
        return self.status == "in_progress" and self.statuses["running"] > 0

    @property
    def to_come(self) -> range:
        """The positions that have not been handed out."""
        return range(self.handed_out, self.size)

    def new_chat(self, position: int) -> "Chat":
        pick = self.picks[position]
        parts = (pick.place,) if pick.repeat == 1 else (pick.place, pick.repeat)
        return Chat(derived_id(self.id, *parts), self, position, *pick)

    def all_chats(self) -> dict[int, "Chat"]:
        """With a stand-in for each that is still to come."""
        return self.chats | {position: self.new_chat(position) for position in self.to_come}

    @property
    def is_orphan(self) -> bool:
        """Whether the client never learned of it, and so cannot be expected to run it."""
        return bool(self.seen and self.seen.unheard)


class RefusedTurn(NamedTuple):
    reply: AgentReply | None
    """None if the request could not be read as a turn."""
    cause: str


@dataclass(slots=True, weakref_slot=True, eq=False)
class Chat:
    id: str
    run: Run
    position: int
    place: int
    """It and the next four are those of its `Pick`."""
    repeat: int
    dataset: Dataset
    scenario: Scenario
    scenario_id: str
    stalls_until: int = 0
    state: State = State.WAITING
    conversation: Conversation | None = None
    earlier_attempts: dict[Conversation, int] = field(default_factory=dict)
    """The latest few, oldest first, each with its weight."""
    attempts: int = 1
    """The number of the current attempt."""
    refused: RefusedTurn | None = None
    """The agent's latest turn, if the mock turned it away. The SDKs hide why."""
    told_cause: str = ""
    """Why the client failed it. Future AGI drops this, and so shows none in `reason`."""
    active_at: float = 0
    """As for its run."""
    weight: int = 0
    """Roughly the bytes that its current attempt holds."""

    # What the platforms show of it.
    status: str = "pending"
    reason: str | None = None
    clock: int = 0
    started_at: int | None = None
    ended_at: int | None = None
    lines_said: int = 0
    sent_messages: dict[int, list[dict[str, Any]]] = field(default_factory=dict)
    """By index, the messages of each turn that did not come as one plain text."""

    credentials: tuple[str, ...] = ()
    """Those of its requests. They may turn up in its text, and reports must not show them."""
    user_done: threading.Event | None = None
    """There while a slow user is thinking. Other requests about the chat wait for it."""

    @property
    def label(self) -> str:
        return f"{self.dataset.name} / {self.scenario.name}"

    def seen(
        self, conversation: Conversation | None, turns: Sequence[Turn]
    ) -> tuple[tuple[Turn, ...], ToolView]:
        """The turns with their traced calls, and how far those can be trusted to be all."""
        if self.run.traces:
            return self.run.traces.seen(self.run, conversation, turns)
        return tuple(turns), ToolView(self.run.round.shows_tools)

    def allows(self, event: Event) -> bool:
        return step(self.state, event).to is not None

    def set_status(self, status: str) -> None:
        self.run.statuses[self.status] -= 1
        self.run.statuses[status] += 1
        self.status = status
