"""The root of a mock's state."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from threading import RLock
from typing import TYPE_CHECKING

from ..datasets import Dataset
from ..datasets.model import Attachment
from ..errors import InputError
from ..settings import MB, Settings
from ..spec import Json, Spec, bundled_spec
from ..user.conversation import MakeUser, rule_based_user
from .catalog import Catalog, Listing
from .faults import ArmedFault, Fault
from .journal import JournalEntry, Record
from .selection import EVERYTHING
from .workspace import Workspace

if TYPE_CHECKING:
    from ..judge.verdict import Judge
    from ..llm.hub import Models

_MAX_FAULTS = 1_000


class OverLimit(InputError):
    """The mock holds as much of something as it will."""


class Mock:
    """Hold `lock` while touching any of it: requests, tests and reloads have their own threads."""

    def __init__(
        self,
        datasets: Iterable[Dataset] = (),
        settings: Settings | None = None,
        spec: Spec | None = None,
    ) -> None:
        self.settings = settings or Settings()
        self.spec = spec or bundled_spec()
        self.lock = RLock()
        self.selection = EVERYTHING
        self.user: MakeUser = rule_based_user
        self.judge: Judge | None = None
        """By default, the rules."""
        self.slow = False
        """Whether the user or the judge may block. Each request then gets a thread."""
        self.models: Models | None = None
        """Set by `use_models`, if the options name a model or a tape."""
        self.rewrite: Callable[[str, Json], Json] | None = None
        """Given an operationId and a successful answer, returns the one to send in its place."""
        self.workspaces: dict[str, Workspace] = {}
        self._last_reset = 0
        """When a key that had played on Netra was last freed, in nanoseconds since 1970."""
        self.reset(datasets)

    def reset(self, datasets: Iterable[Dataset] = ()) -> None:
        self.catalog = Catalog()
        for key in list(self.workspaces):
            self.reset_key(key)
        self.keyless = Workspace(self.settings, self.catalog)
        """Takes the requests that carry no key, or one too many."""
        self._earlier_passes: list[Workspace] = []
        self.faults: list[ArmedFault] = []
        """These hit every key."""
        self.attachments: dict[str, tuple[Dataset, Attachment]] = {}
        self._growth = 0
        if self.models:
            self.models.reset()
        for dataset in datasets:
            self.catalog.replace(Listing.of(dataset))

    def reset_key(self, key: str) -> None:
        workspace = self.workspaces.pop(key, None)
        if workspace and any(run.traces for run in workspace.newest_runs.values()):
            self._last_reset = time.time_ns()

    def start_pass(self, repeat: int) -> None:
        """Hand out only this repeat. Clients find a fresh mock, and the report loses nothing."""
        self._earlier_passes += self.workspaces.values()
        self.workspaces.clear()
        self.selection = replace(self.selection, only_repeat=repeat)

    def seed_of(self, repeat: int) -> int:
        return self.settings.seed + repeat - 1

    @contextmanager
    def unlocked(self) -> Iterator[None]:
        """Let other threads at the state during slow work, however deep this one holds it."""
        depth = 0
        with suppress(RuntimeError):  # raised once this thread no longer holds it
            while True:
                self.lock.release()
                depth += 1
        try:
            yield
        finally:
            for _ in range(depth):
                self.lock.acquire()

    def workspace(self, key: str) -> Workspace:
        workspace = self.workspaces.get(key)
        if workspace is None:
            if len(self.workspaces) >= self.settings.limits.keys:
                raise OverLimit(
                    f"The mock already holds {len(self.workspaces):,} API keys. Reuse one, or free "
                    "one with POST /__mock__/reset."
                )
            workspace = self.workspaces[key] = Workspace(self.settings, self.catalog)
            workspace.traces.reset_at = self._last_reset
        return workspace

    @property
    def all_workspaces(self) -> list[Workspace]:
        return [*self._earlier_passes, *self.workspaces.values(), self.keyless]

    def records(self) -> list[Record]:
        """Every key's requests, in order of arrival."""
        records = [record for each in self.all_workspaces for record in each.journal.records]
        return sorted(records, key=lambda record: record.at)

    def journal(self) -> list[JournalEntry]:
        return [record.entry() for record in self.records()]

    def latest_keys(self) -> list[str]:
        """The token, and each client's latest credentials. An agent's error may quote any."""
        journals = [each.journal.records for each in list(self.workspaces.values())]
        latest = [key for records in journals if records for key in records[-1].credentials]
        return [*latest, self.settings.token] if self.settings.token else latest

    def inject(self, fault: Fault, workspace: Workspace | None = None) -> None:
        """Arm a fault for one key, or for all."""
        if fault.on is not None:
            self.spec.check_operation(fault.on)
        faults = workspace.faults if workspace else self.faults
        if len(faults) >= _MAX_FAULTS:
            raise OverLimit(f"There are already {_MAX_FAULTS:,} faults. Clear them first.")
        faults.append(ArmedFault(fault))

    def check_room_for_upload(self, size: int) -> None:
        held = sum(listing.uploaded_bytes for listing in self._all_listings())
        held += sum(each.run_tests.uploaded_bytes for each in self.workspaces.values())
        if held + size > self.settings.limits.upload_bytes:
            raise OverLimit(
                f"The mock holds at most {self.settings.limits.upload_bytes // MB} MB of datasets "
                "and run tests sent over HTTP. Delete some datasets, reset a key, or use a file."
            )

    def grew(self, size: int) -> None:
        """Adding up all keys costs more than a request does, so it waits for some growth."""
        self._growth += size
        if self._growth > self.settings.limits.memory_bytes // 1024:
            self._growth = 0
            self._evict()

    def _all_listings(self) -> Iterator[Listing]:
        for catalog in (self.catalog, *(each.catalog for each in self.workspaces.values())):
            yield from catalog.own.values()

    def _evict(self) -> None:
        """The key that holds the most pays, so a busy client cannot push out a quiet one."""
        limits, workspaces = self.settings.limits, self.all_workspaces
        scenarios = sum(len(listing.dataset.scenarios) for listing in self._all_listings())
        room = max(limits.finished_conversations, 2 * scenarios)
        while (excess := sum(len(each.finished) for each in workspaces) - room) > 0:
            max(workspaces, key=lambda each: len(each.finished)).evict_finished(excess)
        while sum(each.weight for each in workspaces) > limits.memory_bytes:
            max(workspaces, key=lambda each: each.weight).evict_something()
