"""Tool calls that belong to no turn, and the conversations that may have made them.

A thread can outlive its conversation, so a stray's time does not tell whose it is. It may be that
of any conversation in the runs of its period. A key's period N lasts from the start of its Nth
Netra run to the start of the next, and a run covers the periods in which its client worked on it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

MOST_STRAYS = 200
"""Of one run. Without a limit, the work would be conversations times strays."""


@dataclass(eq=False)
class Round:
    """One key's runs on one platform that have the same number. They vouch for each other."""

    shows_tools: bool = False


class TracedRun(Protocol):
    periods: range
    round: Round

    @property
    def size(self) -> int: ...

    @property
    def is_being_played(self) -> bool: ...


class TracedCall(NamedTuple):
    name: str
    """Empty if the span does not say which tool it is."""
    arguments: str
    result: str
    gap: str = ""
    """What the span leaves out, if that is known."""


class Sighting(NamedTuple):
    """A call, and when it was made."""

    started: int
    call: TracedCall
    period: int
    """0 if it came before the first run."""


class Blame(NamedTuple):
    call: TracedCall
    is_certain: bool


class Strays:
    """Who may have made which, as things stand. It is made anew when anything changes."""

    def __init__(self, sightings: Iterable[Sighting], runs: Sequence[TracedRun]) -> None:
        """`runs` has the run of each conversation."""
        starts = sorted(run.periods.start for run in runs)
        stops = sorted(run.periods.stop for run in runs)
        self._by_period: list[tuple[int, Blame]] = []
        for _, call, period in sightings:
            suspects = bisect_right(starts, period) - bisect_right(stops, period)
            self._by_period.append((max(period, 1), Blame(call, suspects == 1)))
        self._by_period.sort()
        self.rounds = {run.round for run in set(runs) if self.of(run)}
        """Those in which a stray has shown that the client's tools are visible."""

    def of(self, run: TracedRun) -> list[Blame]:
        """One more than the limit at most, which shows that there are too many."""
        start, stop = (
            bisect_left(self._by_period, (edge,)) for edge in (run.periods.start, run.periods.stop)
        )
        strays = [each for _, each in self._by_period[start : min(stop, start + MOST_STRAYS + 1)]]
        if run.size > 1:  # one that was evicted, or is yet to be opened, is a suspect too
            return [each._replace(is_certain=False) for each in strays]
        return strays
