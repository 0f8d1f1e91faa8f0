"""The mock as the dashboard sees it: every key's data, under a number that hides the key."""

from collections.abc import Iterator
from hashlib import blake2b
from itertools import count
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from flask import url_for
from werkzeug.exceptions import NotFound

from ..datasets import Dataset
from ..state.catalog import Catalog, Listing
from ..state.mock import Mock
from ..state.workspace import Workspace
from .summaries import Summaries

NO_CLIENT = 0
"""Owns the datasets that all keys share, and the requests that came with no key."""


class Entry(NamedTuple):
    """A dataset, and where it is kept."""

    owner: int
    catalog: Catalog
    listing: Listing

    @property
    def dataset(self) -> Dataset:
        return self.listing.dataset

    def url(self, view: str = "dataset", **values: Any) -> str:
        return url_for(f".{view}", owner=self.owner, dataset_id=self.listing.id, **values)

    def announced(self, done: str, view: str = "dataset", **values: Any) -> str:
        """The URL of a page that says what was done, for as long as that is still true."""
        return self.url(view, done=done, of=self.version, **values)

    @property
    def version(self) -> str:
        return fingerprint(self.listing.added_at)

    @property
    def file_mark(self) -> str:
        return fingerprint((self.owner, self.dataset.source or self.listing.id))


class Site:
    def __init__(self, mock: Mock) -> None:
        self.mock = mock
        self.summaries = Summaries(mock)
        self.folders = {mock.settings.dataset_folder}
        """Where deleted files may be."""
        self.saved_forms: dict[str, list[Any]] = {}
        """What each form held when it was last saved, by its id."""
        self._numbers: WeakKeyDictionary[Workspace, int] = WeakKeyDictionary()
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
        return sorted(self._entries(), key=lambda each: (each.dataset.name.casefold(), each.owner))

    def entry(self, owner: int, dataset_id: str) -> Entry:
        for each in self._entries():
            if (each.owner, each.listing.id) == (owner, dataset_id):
                return each
        raise NotFound(
            "This dataset is not in the mock. Its file is not among those that are served, or it "
            "was deleted, or its id changed."
        )

    def successor(self, owner: int, played: Dataset) -> Entry | None:
        """What the client would get now. Its own version hides the shared one."""
        seen = (each for each in self._entries() if each.owner in (NO_CLIENT, owner))
        origin = played.source or played.name
        same = [each for each in seen if origin in (each.dataset.source, each.dataset.name)]
        return same[-1] if same else None

    def _entries(self) -> Iterator[Entry]:
        for owner, workspace in self.clients().items():
            catalog = self.mock.catalog if owner == NO_CLIENT else workspace.catalog
            for listing in catalog.own.values():
                yield Entry(owner, catalog, listing)

    def credentials(self) -> set[str]:
        settings, workspaces = self.mock.settings, self.mock.workspaces
        latest = (each.journal.records[-1] for each in workspaces.values() if each.journal.records)
        sent = (credential for record in latest for credential in record.credentials)
        given = (settings.api_key, settings.secret_key, settings.token)
        return set(filter(None, (*workspaces, *sent, *given)))


def fingerprint(value: object) -> str:
    """A form carries it, to tell whether what it shows has changed."""
    return blake2b(ascii(value).encode(), digest_size=12).hexdigest()
