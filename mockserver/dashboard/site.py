"""The mock as the dashboard sees it, and how a link names a client, a dataset or a scenario.

A client is a number that hides its key. A scenario has an address, which still finds it after its
file has been edited. That holds fingerprints of its name, its content, its goal and its neighbours,
and the first that fits decides. The position only chooses between scenarios that are exactly alike.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2b
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, cast
from weakref import WeakKeyDictionary

from flask import g, url_for
from werkzeug.exceptions import NotFound
from werkzeug.local import LocalProxy

from ..datasets.model import Dataset, Scenario, is_default_name
from ..state.catalog import Catalog, Listing
from ..state.mock import Mock
from ..state.workspace import Workspace
from .summaries import Summaries

NO_CLIENT = 0
"""Owns the datasets that all keys share, and the requests that came with no key."""
WRITABLE = (".yaml", ".yml", ".json")


class Entry(NamedTuple):
    """A dataset, and where it is kept."""

    listing: Listing
    catalog: Catalog
    owner: int = NO_CLIENT

    @property
    def dataset(self) -> Dataset:
        return self.listing.dataset

    @property
    def key(self) -> str:
        return f"{self.owner}-{self.listing.id}"

    @property
    def version(self) -> str:
        return fingerprint(self.listing.added_at)

    @property
    def file_mark(self) -> str:
        return fingerprint((self.owner, self.dataset.source or self.listing.id))

    @property
    def obstacle(self) -> str:
        """Why it cannot be written back to its file, if it cannot."""
        file = self.dataset.source
        if self.owner != NO_CLIENT:
            return "A client sent this dataset, so it is lost when the mock stops."
        if file is None:
            return "This dataset was given in code, and has no file."
        if file.suffix.lower() not in WRITABLE:
            return f"The dashboard does not write {file.suffix[1:].upper()} files."
        with suppress(OSError):  # it is gone, which reading it will tell
            for path in (file, Path(os.path.realpath(file)).parent):
                # Root may write anything, so the mode is checked too.
                if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
                    return f"{file.name} is read-only."
        return ""

    def url(self, view: str = "dataset", **values: Any) -> str:
        return url_for(f".{view}", key=self.key, **values)


class Site:
    def __init__(self, mock: Mock) -> None:
        self.mock = mock
        self.summaries = Summaries(mock)
        self.folders = {mock.settings.dataset_folder}
        """Where deleted files may be."""
        self.saved_forms: dict[str, Any] = {}
        """What each form held when it was last saved, by its id."""
        self._numbers = WeakKeyDictionary[Workspace, int]()
        self._unused = count(1)

    def clients(self) -> dict[int, Workspace]:
        """A number is never reused, so an old link or form cannot reach another client."""
        clients = {NO_CLIENT: self.mock.keyless}
        for workspace in self.mock.workspaces.values():
            if workspace not in self._numbers:
                self._numbers[workspace] = next(self._unused)
            clients[self._numbers[workspace]] = workspace
        return clients

    def entries(self) -> list[Entry]:
        entries = []
        for owner, workspace in self.clients().items():
            catalog = self.mock.catalog if owner == NO_CLIENT else workspace.catalog
            entries += [Entry(listing, catalog, owner) for listing in catalog.own.values()]
        return sorted(entries, key=lambda each: each.dataset.name.casefold())

    def entry(self, key: str) -> Entry:
        for each in self.entries():
            if each.key == key:
                return each
        raise NotFound(
            "This dataset is not in the mock. Its file is not among those that are served, or it "
            "was deleted, or its id changed."
        )

    def successor(self, owner: int, played: Dataset) -> Entry | None:
        """What the client would get now. Its own version hides the shared one."""
        origin = played.source or played.name
        same = {e.owner: e for e in self.entries() if origin in (e.dataset.source, e.dataset.name)}
        return same.get(owner) or same.get(NO_CLIENT)


site = cast(Site, LocalProxy(lambda: g.site))
"""That of the mock which is serving the request."""


def fingerprint(value: object) -> str:
    """A form carries it, to tell whether what it shows has changed."""
    return blake2b(ascii(value).encode(), digest_size=8).hexdigest()


def identity(scenario: Scenario) -> Scenario:
    """What stays the same when a sentence is accepted, or another scenario is put before it."""
    name = "" if is_default_name(scenario.name) else scenario.name
    return scenario.model_copy(update={"name": name, "accepted": ()})


_MARKS = ("name", "content", "goal", "neighbours")


def address_of(scenarios: Sequence[Scenario], position: int) -> str:
    marks = {kind: _mark(kind, scenarios, position) for kind in _MARKS}
    if is_default_name(scenarios[position].name):
        marks["name"] = ""
    if [each.goal for each in scenarios].count(scenarios[position].goal) > 1:
        marks["goal"] = ""
    return ".".join([*marks.values(), str(position)])


def position_of(scenarios: Sequence[Scenario], address: str) -> int:
    *marks, last = address.split(".")
    was = int(last[:9]) if last.isdecimal() else 0
    nearest_first = sorted(range(len(scenarios)), key=lambda each: abs(each - was))
    for kind, mark in zip(_MARKS, marks, strict=False):
        for position in nearest_first:
            if mark and mark == _mark(kind, scenarios, position):
                return position
    raise NotFound("This scenario is no longer in its dataset.")


def _mark(kind: str, scenarios: Sequence[Scenario], position: int) -> str:
    def content(at: int) -> str:
        return identity(scenarios[at]).model_dump_json() if 0 <= at < len(scenarios) else ""

    scenario = scenarios[position]
    if kind == "neighbours":  # one with another name is another scenario, wherever it stands
        return fingerprint((identity(scenario).name, content(position - 1), content(position + 1)))
    return fingerprint(content(position) if kind == "content" else getattr(scenario, kind))
