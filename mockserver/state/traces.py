"""The tool calls that one key's traces report, and the turns that they belong to.

A turn names its trace by id. The spans may come before the turn or after it, in any order, split
over several exports, and more than once.

A call that belongs to no turn is a stray. A thread can outlive its conversation, so a stray's time
does not tell whose it is. It may be that of any conversation in the runs of its period. A key's
period N lasts from the start of its Nth Netra run to the start of the next, and a run covers the
periods in which its client worked on it, or on a later run of its round.
"""

import json
import re
import time
from bisect import bisect_left, bisect_right
from collections import OrderedDict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple, Protocol

from ..settings import MB
from ..turns import (
    KEEP_CONTEXT,
    POSITIONAL,
    UNRECORDED,
    Stray,
    ToolCall,
    ToolResult,
    ToolView,
    Turn,
)
from ..user.conversation import Conversation

MOST_STRAYS = 200
"""Of one run. Without a limit, the work would be conversations times strays."""
RAISED = "Error: "
"""How the result of a span that ended in an error begins."""
_RECORD_BYTES = 400
_MOST_UNCLAIMED_BYTES = 32 * MB
"""Of traces that no turn has named yet. An instrumented process sends many that none ever will."""
_LONGEST_DELAY_NS = 300 * 10**9
"""A span that claims to be older than this when it arrives does not go by our clock."""
_CLOCK_STEP_NS = 2 * 10**6
"""JavaScript starts a span at a whole millisecond, so calls made in turn can seem to overlap."""
_MOST_AT_ONCE = 100
"""How far back a call's twin is sought. Without a limit, the work would be calls times calls."""
_FLUSH = "(flush the SDK's traces, and send them with the same API key)"


@dataclass(eq=False)
class Round:
    """One key's runs on one platform that have the same number. They vouch for each other."""

    shows_tools: bool = False


class TracedRun(Protocol):
    periods: range
    round: Round
    handed_out: int

    @property
    def is_being_played(self) -> bool: ...


class TracedCall(NamedTuple):
    name: str
    """Empty if the span does not say which tool it is."""
    arguments: str
    result: str
    gap: str = ""
    """What the span leaves out, if that is known."""
    later_error: str = ""
    """The tool gave its result, but a span around it ended in this, such as a timeout."""


class Span(NamedTuple):
    trace_id: str
    id: str
    parent_id: str
    started: int
    ended: int
    """Both in nanoseconds since 1970, by the client's clock."""
    call: TracedCall | None
    ends_turn: bool
    """It surrounds a whole turn, so it is exported after that turn's other spans."""
    library: str
    """The one that made it."""


class _Sighting(NamedTuple):
    call: TracedCall
    span: Span
    period: int
    """0 if it came before the first run."""


@dataclass(slots=True, eq=False)
class _Trace:
    id: str
    sightings: dict[str, _Sighting] = field(default_factory=dict)
    ends: dict[str, int] = field(default_factory=dict)
    """When each span that ends a turn started. Both are by the span's id."""
    has_root: bool = False
    weight: int = 0
    owner: Conversation | None = None
    """The first to name it."""
    is_shared: bool = False
    turns: int = 0
    """How many name it."""

    @property
    def is_complete(self) -> bool:
        return self.has_root or len(self.ends) >= self.turns

    def calls(self) -> list[_Sighting]:
        """In the order that they started. A tool that two libraries both traced counts once."""
        kept = dict(self.sightings)
        for inner in sorted(self.sightings.values(), key=lambda each: each.span.started):
            call, span, outer = inner.call, inner.span, self.sightings.get(inner.span.parent_id)
            if outer and outer is not inner and _is_same_call(outer.call, call):
                around = kept.pop(span.parent_id, outer).call
                if span.id in kept:
                    kept[span.id] = inner._replace(call=_joined(around, call))
        return _without_twins(sorted(kept.values(), key=lambda each: each.span.started))


class Traces:
    def __init__(self) -> None:
        self.weight = 0
        """Roughly the bytes that it holds."""
        self.last_export = -inf
        """By the monotonic clock."""
        self.reset_at = 0
        """Spans from just before this are of runs that a reset has wiped. They may still arrive."""
        self.awaited: set[_Trace] = set()
        """Those that a turn has named, and that may still be on their way."""
        self.losses = [""]
        """For each period, why some of its calls may be lost."""
        self._period_starts: deque[int] = deque(maxlen=1000)
        self._claimed: dict[str, _Trace] = {}
        self._unclaimed: OrderedDict[str, _Trace] = OrderedDict()
        self._unclaimed_weight = 0
        self._runs: dict[Conversation, TracedRun] = {}
        self._latest_round: list[TracedRun] = []
        self._claims: dict[Conversation | None, list[_Trace | None]] = {}
        """One for each turn."""
        self._strays: dict[TracedRun, list[tuple[TracedCall, bool]]] | None = None
        """Each with whether it is certainly that run's. None once anything has changed."""
        self._rounds_with_strays: set[Round] = set()

    def begin(self, run: TracedRun) -> None:
        run.periods = range(len(self.losses), len(self.losses) + 1)
        self.losses.append("")
        self._period_starts.append(time.time_ns())
        self._latest_round = [*(r for r in self._latest_round if r.round is run.round), run]
        for each in self._latest_round:
            self.touch(each)

    def touch(self, run: TracedRun) -> None:
        """The client is still working on the run."""
        run.periods = range(run.periods.start, len(self.losses))
        self._strays = None

    def open(self, run: TracedRun, conversation: Conversation) -> None:
        self._runs[conversation], self._claims[conversation] = run, []
        self.touch(run)

    def claim(self, conversation: Conversation, trace_id: str) -> None:
        """The conversation's next turn names this trace. An SDK with tracing off sends zeros."""
        trace = None
        if trace_id.strip("0"):
            trace = self._claimed[trace_id] = self._trace(trace_id)
            if self._unclaimed.pop(trace_id, None):
                self._unclaimed_weight -= trace.weight
            trace.owner = trace.owner or conversation
            trace.is_shared |= trace.owner is not conversation
            trace.turns += 1
            self.awaited.add(trace)
            self._review(trace)
        self._claims[conversation].append(trace)
        self.touch(self._runs[conversation])

    def add(self, spans: Iterable[Span]) -> None:
        self._strays = None
        for span in spans:
            trace = self._trace(span.trace_id)
            if span.id in trace.sightings or span.id in trace.ends:
                continue
            if span.call:
                trace.sightings[span.id] = _Sighting(span.call, span, self._period_at(span.started))
            if span.ends_turn:
                trace.ends[span.id] = span.started
                trace.has_root |= not span.parent_id
            self._grow(trace, span.call or ())
            self._review(trace)
        while self._unclaimed_weight > _MOST_UNCLAIMED_BYTES:
            self.drop_unclaimed()

    def drop_unclaimed(self) -> bool:
        """Free the oldest trace that no turn has named. False if there is none."""
        if not self._unclaimed:
            return False
        _, trace = self._unclaimed.popitem(last=False)
        self._unclaimed_weight -= trace.weight
        self.weight -= trace.weight
        for each in trace.calls():
            self.losses[each.period] = f"more traces came than the mock can hold {KEEP_CONTEXT}"
        self._strays = None
        return True

    def forget(self, conversation: Conversation) -> None:
        self._strays = None
        self._runs.pop(conversation, None)
        for trace in filter(None, self._claims.pop(conversation, ())):
            trace.turns -= 1
            if not trace.turns:
                self.weight -= self._claimed.pop(trace.id).weight
                self.awaited.discard(trace)

    def awaits(self, conversation: Conversation | None) -> bool:
        """Whether one of its traces may still be on its way."""
        return not self.awaited.isdisjoint(self._claims.get(conversation, ()))

    def seen(
        self, run: TracedRun, conversation: Conversation | None, turns: Sequence[Turn]
    ) -> tuple[tuple[Turn, ...], ToolView]:
        if self._strays is None:
            self._strays = self._share_out_strays()
            self._rounds_with_strays = {each.round for each, some in self._strays.items() if some}
        shown = run.round.shows_tools or run.round in self._rounds_with_strays
        is_traced = self.last_export > -inf
        if conversation not in self._runs:
            return tuple(turns), ToolView(shown, "", is_traced)
        traces = self._claims[conversation][: len(turns)]
        is_traced |= any(traces)
        # While the run goes on, most strays are calls of turns that are not yet in.
        strays = [] if conversation.ending and run.is_being_played else self._strays.get(run, [])
        merged, gaps = list(turns), {call.gap for call, _ in strays}
        for at, trace in enumerate(traces):
            if trace and trace.sightings and not trace.is_shared and traces.index(trace) == at:
                calls = trace.calls()
                gaps.update(each.call.gap for each in calls)
                merged[at] = _with_calls(turns[at], at + 1, [c for c in calls if c.call.name])
        if len(strays) > MOST_STRAYS:
            gaps.add(f"over {MOST_STRAYS} tool calls belong to no turn {KEEP_CONTEXT}")
        # What came before the first run counts as part of it.
        losses = self.losses[0 if run.periods.start == 1 else run.periods.start : run.periods.stop]
        gap = max(losses) or _missing(traces) or max(gaps, default="")
        named = sorted(Stray(c.name, c.arguments, c.result, sure) for c, sure in strays if c.name)
        return tuple(merged), ToolView(shown, gap, is_traced, tuple(named))

    def _share_out_strays(self) -> dict[TracedRun, list[tuple[TracedCall, bool]]]:
        """A run gets one more than the limit at most, which shows that there are too many."""
        loose = [*self._unclaimed.values(), *(t for t in self._claimed.values() if t.is_shared)]
        sightings = [each for trace in loose if trace.sightings for each in trace.calls()]
        if not sightings:
            return {}
        # A turn since the reset can start before it, if the client's clock is behind.
        turns = (started for trace in self._claimed.values() for started in trace.ends.values())
        wiped = range(self.reset_at - _LONGEST_DELAY_NS, min([self.reset_at, *turns]))
        starts = sorted(run.periods.start for run in self._runs.values())
        stops = sorted(run.periods.stop for run in self._runs.values())
        strays = sorted(
            # The difference counts the conversations that may have made it.
            (max(period, 1), call, bisect_right(starts, period) - bisect_right(stops, period) == 1)
            for call, span, period in sightings
            if span.started not in wiped
        )
        shares = {}
        for run in set(self._runs.values()):
            first = bisect_left(strays, (run.periods.start,))
            shares[run] = [
                (call, is_certain and run.handed_out == 1)  # an unopened chat is a suspect too
                for period, call, is_certain in strays[first : first + MOST_STRAYS + 1]
                if period in run.periods
            ]
        return shares

    def _period_at(self, started: int) -> int:
        """A batch may arrive after the next run has begun, so the span's own time comes first."""
        now = len(self.losses) - 1
        if started < time.time_ns() - _LONGEST_DELAY_NS:
            return now
        return now - (len(self._period_starts) - bisect_right(self._period_starts, started))

    def _review(self, trace: _Trace) -> None:
        if trace.is_complete or trace.is_shared:
            self.awaited.discard(trace)
        if trace.sightings and trace.owner and not trace.is_shared:
            self._runs[trace.owner].round.shows_tools = True

    def _trace(self, trace_id: str) -> _Trace:
        trace = self._claimed.get(trace_id) or self._unclaimed.get(trace_id)
        if trace is None:
            trace = self._unclaimed[trace_id] = _Trace(trace_id)
            self._grow(trace, [trace_id])
        return trace

    def _grow(self, trace: _Trace, texts: Iterable[str]) -> None:
        size = _RECORD_BYTES + sum(map(len, texts))
        trace.weight += size
        self.weight += size
        if not trace.turns:
            self._unclaimed_weight += size


def _missing(traces: Sequence[_Trace | None]) -> str:
    """Why a conversation's own traces may not show all of its calls."""
    if traces and not any(traces):
        return "no trace arrived, because the client sent no traceId (switch tracing on)"
    if any(trace and trace.is_shared for trace in traces):
        return (
            "several conversations share one trace, so their tool calls cannot be told apart "
            "(start the simulation outside any span)"
        )
    arrived = [trace if trace and (trace.sightings or trace.ends) else None for trace in traces]
    for number, trace in enumerate(arrived, 1):
        if trace is None:
            return f"no trace arrived{f' for turn {number}' if any(arrived) else ''} {_FLUSH}"
        if not trace.is_complete:
            return f"only part of the trace of turn {number} arrived {_FLUSH}"
    return ""


def _without_twins(sightings: list[_Sighting]) -> list[_Sighting]:
    """Two libraries may each trace a call in a tree of their own, so that only its time tells."""
    kept: list[_Sighting] = []
    unpaired: deque[int] = deque(maxlen=_MOST_AT_ONCE)
    for later in sightings:
        for at in unpaired:
            call, span, _ = kept[at]
            may_be_twin = span.library != later.span.library and later.span.started < span.ended
            if may_be_twin and _is_same_call(call, later.call):
                kept[at] = kept[at]._replace(call=_joined(later.call, call))
                unpaired.remove(at)
                break
        else:
            unpaired.append(len(kept))
            kept.append(later)
    return kept


def _is_same_call(outer: TracedCall, inner: TracedCall) -> bool:
    """Libraries differ in the arguments that they record, and in how they spell a number."""
    if not outer.name or outer.name != inner.name:
        return False
    ours, theirs = _spelt_alike(outer.arguments), _spelt_alike(inner.arguments)
    if 0 in ours or 0 in theirs:
        return list(ours.values()) == list(theirs.values())
    return all(ours[name] == theirs[name] for name in ours.keys() & theirs.keys())


def _joined(outer: TracedCall, inner: TracedCall) -> TracedCall:
    """The inner span is the tool's own, but only the outer one may have seen it fail."""
    if not (given := _spelt_alike(inner.arguments)) or 0 in given:
        inner = inner._replace(arguments=outer.arguments)
    if inner.result in ("", UNRECORDED):
        return inner._replace(result=outer.result or inner.result, later_error=outer.later_error)
    error = outer.result if outer.result.startswith(RAISED) else outer.later_error
    return inner if inner.result.startswith(RAISED) else inner._replace(later_error=error)


def _spelt_alike(arguments: str) -> dict[str | int, str]:
    """Those without a name go by their place. OpenInference gives a tool's only text bare."""
    try:
        named = json.loads(arguments)
        given = [*enumerate(named.pop(POSITIONAL, ())), *named.items()]
        return {name: re.sub(r"\.0\b", "", str(value)) for name, value in given}
    except (ValueError, RecursionError, AttributeError, TypeError):
        return {0: arguments}


def _with_calls(turn: Turn, number: int, calls: Sequence[_Sighting]) -> Turn:
    """Span ids are random, so the calls are numbered instead, and reports stay the same."""
    numbered = {f"call-{number}-{n}": each.call for n, each in enumerate(calls, 1)}
    starts = [each.span.started + _CLOCK_STEP_NS for each in calls]
    overlaps = (bisect_left(starts, c.span.ended, lo=n) - n for n, c in enumerate(calls, 1))
    results = [ToolResult(id_, c.result) for id_, c in numbered.items()]
    results += [ToolResult(id_, c.later_error) for id_, c in numbered.items() if c.later_error]
    reply = turn.agent._replace(
        tool_calls=tuple(ToolCall(id_, c.name, c.arguments) for id_, c in numbered.items()),
        tool_results=tuple(results),
        overlaps=tuple(overlaps),
    )
    return turn._replace(agent=reply)
