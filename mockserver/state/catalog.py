"""The datasets that can be run, found by name or id."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ..datasets import Dataset
from ..errors import InputError
from .logical import derived_id
from .selection import EVERYTHING, Selection, Slot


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
    picks: tuple[Slot, ...] = ()
    """Once narrowed, where each scenario came from."""

    @classmethod
    def of(cls, dataset: Dataset, uploaded_bytes: int = 0) -> "Listing":
        listed_id = dataset.uuid or derived_id("dataset", dataset.id or dataset.name)
        return cls(dataset, listed_id, uploaded_bytes=uploaded_bytes)

    def narrowed(self, selection: Selection) -> "Listing":
        """What a run hands out: the chosen scenarios, each as often as it is repeated."""
        if selection == EVERYTHING:
            return self
        picks = selection.picks(self.dataset)
        scenarios = tuple(self.dataset.scenarios[pick.place] for pick in picks)
        dataset = self.dataset.model_copy(update={"scenarios": scenarios})
        return replace(self, dataset=dataset, picks=picks)

    def pick(self, position: int) -> Slot:
        return self.picks[position] if self.picks else Slot(position)

    def scenario_id(self, position: int) -> str:
        """The same whatever else was chosen, since Netra's hooks are registered by it."""
        return derived_id(self.id, self.pick(position).place)

    def chat_id(self, run_id: str, position: int) -> str:
        place, repeat = self.pick(position)
        return derived_id(run_id, place) if repeat == 1 else derived_id(run_id, place, repeat)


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
        while old := self.named(listing.dataset.name):
            self.remove(old)
        self.add(listing)

    def remove(self, listing: Listing) -> None:
        self.own.pop(listing.id, None)
        if self._under and listing.id in self._under.own:
            self._hidden.add(listing.id)
