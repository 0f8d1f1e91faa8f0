"""Tool calls that belong to no turn, and the conversations that may have made them.

A stray goes to the conversations that were under way when it started, by the spans' own times.
If none was, it goes to the runs of its period. A key's period N lasts from the start of its Nth
Netra run to the start of the next, and a run covers the periods in which its client worked on it.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from simmock.mockserver.state.runs import Round, Run

POSITIONAL = "*args"
"""The key of the arguments that a span gives without names. No parameter can be called this."""
MOST_STRAYS = 200
"""Of one run's strays that could be anyone's, and of the conversations that one is placed in.
Without a limit, the work would be conversations times strays."""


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
    arrived_in: int
    """The period of its export, which may be a later one."""


class Blame(NamedTuple):
    call: TracedCall
    is_certain: bool


class Suspect(NamedTuple):
    conversation: Hashable
    run: "Run"
    times: tuple[int, int] | None
    """From the start of its first turn to the end of its last, if the spans show both."""


class Strays:
    """Who may have made which, as things stand. It is made anew when anything changes."""

    def __init__(
        self, sightings: Iterable[Sighting], suspects: Sequence[Suspect], wiped: range
    ) -> None:
        """A call that started in `wiped` is left out, unless a conversation was under way."""
        self.rounds: set[Round] = set()
        """Those in which a stray has shown that the client's tools are visible."""
        self._untimed = {each.conversation for each in suspects if not each.times}
        self._placed: defaultdict[Hashable, list[Blame]] = defaultdict(list)
        self._all: list[tuple[int, Blame]] = []
        self._unplaced: list[tuple[int, Blame]] = []
        everyone = _Census(each.run for each in suspects)
        untimed = _Census(each.run for each in suspects if not each.times)
        for sighting, under_way in _under_way(sightings, suspects):
            if sighting.started in wiped and not under_way:
                continue
            period = max(sighting.period, 1)
            for each in under_way:
                is_alone = len(under_way) == 1 and not untimed.count(period)
                self._placed[each.conversation].append(Blame(sighting.call, is_alone))
                self.rounds.add(each.run.round)
            is_alone = not under_way and everyone.count(sighting.period) == 1
            self._all.append((period, Blame(sighting.call, is_alone)))
            if not under_way:
                self._unplaced.append(self._all[-1])
        self._all.sort()
        self._unplaced.sort()
        runs = {each.run for each in suspects}
        self.rounds.update(run.round for run in runs if _during(run, self._unplaced))

    def of(self, conversation: Hashable, run: "Run") -> list[Blame]:
        if conversation in self._untimed:
            strays = _during(run, self._all)
        elif run.is_being_played:  # the unplaced ones are mostly of turns that are not yet in
            strays = self._placed.get(conversation, [])
        else:
            strays = self._placed.get(conversation, []) + _during(run, self._unplaced)
        if len(run.chats) < run.handed_out:  # one that was evicted may have made any of them
            return [each._replace(is_certain=False) for each in strays]
        return strays


class _Census:
    """How many conversations there are in each period. It is given the run of each."""

    def __init__(self, runs: Iterable["Run"]) -> None:
        periods = [run.periods for run in runs]
        self._starts = sorted(each.start for each in periods)
        self._stops = sorted(each.stop for each in periods)

    def count(self, period: int) -> int:
        return bisect_right(self._starts, period) - bisect_right(self._stops, period)


def _under_way(
    sightings: Iterable[Sighting], suspects: Sequence[Suspect]
) -> Iterator[tuple[Sighting, list[Suspect]]]:
    to_come = [(*each.times, index) for index, each in enumerate(suspects) if each.times]
    to_come.sort(reverse=True)
    begun: list[tuple[int, int]] = []
    for sighting in sorted(sightings, key=attrgetter("started")):
        while to_come and to_come[-1][0] <= sighting.started:
            heappush(begun, to_come.pop()[1:])
        while begun and begun[0][0] < sighting.started:
            heappop(begun)
        found = [suspects[index] for _, index in begun] if len(begun) <= MOST_STRAYS else []
        yield sighting, [each for each in found if each.run.periods.start <= sighting.arrived_in]


def _during(run: "Run", strays: Sequence[tuple[int, Blame]]) -> list[Blame]:
    """One more than the limit at most, which shows that there are too many."""
    start, stop = (bisect_left(strays, (edge,)) for edge in (run.periods.start, run.periods.stop))
    return [stray for _, stray in strays[start : min(stop, start + MOST_STRAYS + 1)]]
