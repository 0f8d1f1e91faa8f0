"""The datasets that can be run, and the ids and times that give every run the same bytes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

from ..datasets import Dataset, Scenario
from ..errors import InputError
from .selection import Selection

_EPOCH = datetime(2026, 1, 1)


def derived_id(*parts: object) -> str:
    """Has the form of a version 4 UUID, as the real servers' ids do."""
    x = blake2b(repr(parts).encode(), digest_size=16).hexdigest()
    return f"{x[:8]}-{x[8:12]}-4{x[13:16]}-8{x[17:20]}-{x[20:]}"


def logical_time(tick: int = 0) -> str:
    return f"{(_EPOCH + timedelta(seconds=tick)).isoformat()}Z"


class Pick(NamedTuple):
    """One conversation that a run is to hand out."""

    place: int
    """Its scenario's position among all that the run could have had."""
    repeat: int
    dataset: Dataset
    """Its scenario's own. A run test may draw on several."""
    scenario: Scenario
    scenario_id: str


@dataclass(frozen=True, slots=True)
class Listing:
    """A dataset as the platforms show it. It never changes, so a run can hold on to it."""

    dataset: Dataset
    id: str
    turn_type: str = "multi"
    dataset_type: str = "text"
    sent_items: dict[int, dict[str, Any]] = field(default_factory=dict)
    """The bodies of items that came through Netra's API, by position, for reading back."""
    uploaded_bytes: int = 0
    added_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    """For people; the wire has logical times only."""

    @classmethod
    def of(cls, dataset: Dataset, uploaded_bytes: int = 0) -> "Listing":
        listed_id = dataset.uuid or derived_id("dataset", dataset.id or dataset.name)
        return cls(dataset, listed_id, uploaded_bytes=uploaded_bytes)

    def scenario_id(self, place: int) -> str:
        """The same whatever else was chosen, since Netra's hooks are registered by it."""
        return derived_id(self.id, place)

    def picks(self, selection: Selection) -> list[Pick]:
        return [
            Pick(n, repeat, self.dataset, self.dataset.scenarios[n], self.scenario_id(n))
            for n in selection.places(self.dataset)
            for repeat in selection.repeats
        ]


class Catalog:
    """A key's catalog lies over the shared one: what it adds or removes, only that key sees."""

    def __init__(self, under: "Catalog | None" = None) -> None:
        self._under = under
        self._hidden: set[str] = set()
        self.own: dict[str, Listing] = {}
        self.refused: dict[Path | None, str] = {}
        """The served files that do not load at present, each with the reason."""

    def __iter__(self) -> Iterator[Listing]:
        for listing in self._under or ():
            if listing.id not in self.own and listing.id not in self._hidden:
                yield listing
        yield from self.own.values()

    def named(self, name: str) -> Listing | None:
        """The newest one, should Netra's API have made several."""
        return next((each for each in reversed(list(self)) if each.dataset.name == name), None)

    def with_id(self, wanted: str) -> Listing | None:
        return next((each for each in self if wanted in (each.id, each.dataset.id)), None)

    def find(self, id_or_name: str) -> Listing | None:
        return self.with_id(id_or_name) or self.named(id_or_name)

    def add(self, listing: Listing) -> None:
        """Takes the place of any with the same id."""
        self.own[listing.id] = listing

    def replace(self, listing: Listing) -> None:
        """Takes the place of any with the same id or name."""
        new, twin = listing.dataset, self.own.get(listing.id, listing).dataset
        if new.source and twin.source not in (None, new.source) and twin.name != new.name:
            raise InputError(
                f"{new.source} and {twin.source} have the same id. A renamed dataset keeps the id "
                "of its old name, so give one of them another name or `id`."
            )
        while old := self.named(new.name):
            self.remove(old)
        self.add(listing)

    def remove(self, listing: Listing) -> None:
        self.own.pop(listing.id, None)
        if self._under and listing.id in self._under.own:
            self._hidden.add(listing.id)
