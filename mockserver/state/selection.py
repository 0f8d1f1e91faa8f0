"""Which scenarios a run hands out, and how many times each."""

import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self, TypedDict

from ..errors import InputError, suggestion
from ..text.printable import counted, shorten

if TYPE_CHECKING:
    from ..datasets import Dataset, Scenario

MAX_REPEATS = 1_000
MAX_CONVERSATIONS = 1_000_000


class Choice(TypedDict, total=False):
    """Which scenarios to hand out, as a user says it."""

    scenarios: str | Iterable[str]
    tags: str | Iterable[str]
    failed: str | Path | None
    shard: str | None
    repeat: int


class Pin(NamedTuple):
    """One scenario. With its place, choosing it takes no longer in a larger dataset."""

    dataset: str
    name: str
    place: int


class Shard(NamedTuple):
    number: int = 1
    total: int = 1

    @classmethod
    def parse(cls, text: str) -> Self:
        found = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", text)
        if not (found and 1 <= int(found[1]) <= int(found[2])):
            raise InputError(
                f"{shorten(text)!r} is no shard. Give I/N with I from 1 to N, as in 2/4."
            )
        return cls(int(found[1]), int(found[2]))


@dataclass(frozen=True)
class Selection:
    """A scenario must pass each kind of filter. Within a kind, one match is enough."""

    scenarios: tuple[str, ...] = ()
    """Globs over a scenario's name, or over `dataset/scenario`."""
    tags: tuple[str, ...] = ()
    """A scenario has its dataset's tags as well as its own."""
    among: Callable[["Dataset"], Container[str]] | None = None
    """Gives the names of a dataset's scenarios that have yet to pass."""
    shard: Shard = Shard()  # noqa: RUF009 - a named tuple is immutable
    repeat: int = 1
    only_repeat: int | None = None
    """Where each repeat is a pass of its own, the one that is being played."""
    pin: Pin | None = None
    """In place of every filter."""
    _dealt_before: Mapping[str, int] = field(default_factory=dict, compare=False)
    """By dataset, how many scenarios were dealt to the shards before its first."""

    def __post_init__(self) -> None:
        if not (isinstance(self.repeat, int) and 1 <= self.repeat <= MAX_REPEATS):
            raise InputError(f"repeat must be from 1 to {MAX_REPEATS:,}, not {self.repeat!r}.")

    def over(self, datasets: Sequence["Dataset"]) -> Self:
        """Deal the shards across these datasets, so that their sizes differ by one at most.

        Raises if that leaves nothing to run.
        """
        if self.pin or self == EVERYTHING:  # a fixture comes here in every test
            return self
        self._check_names(datasets)
        dealt_before, matching = {}, 0
        for dataset in sorted(datasets, key=lambda each: each.name):
            dealt_before[dataset.name] = matching
            matching += len(self._matching(dataset))
        if self.among and not any(map(self.among, datasets)):
            raise InputError("No scenario was chosen: none failed in the report.")
        if not matching and (self.scenarios or self.tags or self.among):
            raise InputError("No scenario was chosen: none of them passes every filter.")
        number, total = self.shard
        chosen = len(range(number - 1, matching, total))
        if matching and not chosen:
            raise InputError(
                f"No scenario was chosen: shard {number} of {total} is empty, with only "
                f"{counted(matching, 'scenario')} to share. Use fewer shards."
            )
        if chosen * self.repeat > MAX_CONVERSATIONS:
            raise InputError(
                f"{chosen:,} scenarios, {self.repeat:,} times each, is more than the limit of "
                f"{MAX_CONVERSATIONS:,} conversations. Repeat fewer, or use shards."
            )
        return replace(self, _dealt_before=dealt_before)

    def places(self, dataset: "Dataset") -> list[int]:
        """The positions of the chosen scenarios."""
        number, total = self.shard
        first = (number - 1 - self._dealt_before.get(dataset.name, 0)) % total
        return self._matching(dataset)[first::total]

    @property
    def repeats(self) -> Sequence[int]:
        return [self.only_repeat] if self.only_repeat else range(1, self.repeat + 1)

    def _check_names(self, datasets: Sequence["Dataset"]) -> None:
        """A misspelt glob or tag is refused even beside a good one."""
        pairs = [(dataset, scenario) for dataset in datasets for scenario in dataset.scenarios]
        names = {name for pair in pairs for name in _names(*pair)} if self.scenarios else set()
        for glob in self.scenarios:
            if glob not in names and not any(_is_named(glob, *pair) for pair in pairs):
                hint = suggestion(glob, dict.fromkeys(scenario.name for _, scenario in pairs))
                raise InputError(f"No scenario matches {shorten(glob)!r}. {hint}")
        known = {tag for dataset, scenario in pairs for tag in dataset.tags + scenario.tags}
        for tag in self.tags:
            if tag not in known:
                hint = suggestion(tag, sorted(known))
                raise InputError(f"No scenario has the tag {shorten(tag)!r}. {hint}")

    def _matching(self, dataset: "Dataset") -> list[int]:
        if self.pin:
            name, scenario, place = self.pin
            there = [each.name for each in dataset.scenarios[place : place + 1]]
            return [place] if (dataset.name, there) == (name, [scenario]) else []
        among = self.among(dataset) if self.among else None
        return [
            place
            for place, each in enumerate(dataset.scenarios)
            if (among is None or each.name in among) and self._matches(dataset, each)
        ]

    def _matches(self, dataset: "Dataset", scenario: "Scenario") -> bool:
        if self.tags and set(self.tags).isdisjoint(dataset.tags + scenario.tags):
            return False
        if not self.scenarios or self._exact.intersection(_names(dataset, scenario)):
            return True
        return any(_is_named(glob, dataset, scenario) for glob in self._wild)

    @cached_property
    def _exact(self) -> set[str]:
        """A name such as `refund [EU]` also matches itself, which as a glob it would not."""
        return set(self.scenarios)

    @cached_property
    def _wild(self) -> list[str]:
        return [glob for glob in self.scenarios if re.search(r"[*?[]", glob)]


EVERYTHING = Selection()


def _names(dataset: "Dataset", scenario: "Scenario") -> tuple[str, str]:
    return scenario.name, f"{dataset.name}/{scenario.name}"


def _is_named(glob: str, dataset: "Dataset", scenario: "Scenario") -> bool:
    short, full = _names(dataset, scenario)
    return fnmatchcase(short, glob) or ("/" in glob and fnmatchcase(full, glob))
