"""The tool calls that one key's traces report, and the turns that they belong to.

A turn names its trace by id. The spans may come before the turn or after it, in any order, split
over several exports, and more than once.
"""

import json
import re
import time
from bisect import bisect_right
from collections import OrderedDict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import inf
from operator import attrgetter
from typing import NamedTuple

from ..settings import MB
from ..turns import KEEP_CONTEXT, POSITIONAL, Stray, ToolCall, ToolResult, ToolView, Turn
from ..user.conversation import Conversation
from .strays import MOST_STRAYS, Sighting, Strays, TracedCall, TracedRun

_TRACE_BYTES = 400
_SPAN_BYTES = 400
_MOST_UNCLAIMED_BYTES = 32 * MB
"""Of traces that no turn has named yet. An instrumented process sends many that none ever will."""
_LONGEST_DELAY_NS = 300 * 10**9
"""A span that claims to be older than this when it arrives does not go by our clock."""

_FLUSH = "(flush the SDK's traces, and send them with the same API key)"
_TOO_MANY = f"over {MOST_STRAYS} tool calls belong to no turn {KEEP_CONTEXT}"
_EVICTED = f"more traces came than the mock can hold {KEEP_CONTEXT}"


class Span(NamedTuple):
    trace_id: str
    id: str
    parent_id: str
    started: int
    """In nanoseconds since 1970, by the client's clock."""
    call: TracedCall | None
    ends_turn: bool
    """It surrounds a whole turn, so it is exported after that turn's other spans."""
    period: int = 0
    """As in a `Sighting`. It is set when the span arrives."""


@dataclass(slots=True, eq=False)
class _Trace:
    id: str
    spans: dict[str, Span] = field(default_factory=dict)
    weight: int = 0
    owner: Conversation | None = None
    """The first to name it."""
    is_shared: bool = False
    turns: int = 0
    """How many name it."""
    ends: int = 0
    has_root: bool = False
    has_call: bool = False

    @property
    def is_complete(self) -> bool:
        return self.has_root or self.ends >= self.turns

    def calls(self) -> list[Sighting]:
        """In the order that they started. A tool that two libraries both traced counts once."""
        spans = sorted(self.spans.values(), key=attrgetter("started"))
        wrappers = {
            span.parent_id
            for span in spans
            if span.call and (outer := self.spans.get(span.parent_id)) and outer.call
            if outer is not span and _is_same_call(outer.call, span.call)
        }
        return [
            Sighting(span.started, span.call, span.period)
            for span in spans
            if span.call and span.id not in wrappers
        ]


class _Claims(NamedTuple):
    run: TracedRun
    traces: list[_Trace | None]
    """One for each turn."""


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
        self._claimed: dict[str, _Trace] = {}
        self._unclaimed: OrderedDict[str, _Trace] = OrderedDict()
        self._unclaimed_weight = 0
        self._claims: dict[Conversation, _Claims] = {}
        self._losses = [""]
        """For each period, why some of its calls may be lost."""
        self._period_starts: deque[int] = deque(maxlen=1000)
        self._strays: Strays | None = None

    def begin(self, run: TracedRun) -> None:
        run.periods = range(len(self._losses), len(self._losses) + 1)
        self._losses.append("")
        self._period_starts.append(time.time_ns())

    def touch(self, run: TracedRun) -> None:
        """The client is still working on the run."""
        run.periods = range(run.periods.start, len(self._losses))
        self._strays = None

    def open(self, run: TracedRun, conversation: Conversation) -> None:
        self._claims[conversation] = _Claims(run, [])
        self.touch(run)

    def claim(self, conversation: Conversation, trace_id: str | None) -> None:
        """The conversation's next turn names this trace. An SDK with tracing off sends zeros."""
        trace, trace_id = None, (trace_id or "").lower()
        if trace_id.strip("0"):
            trace = self._claimed[trace_id] = self._trace(trace_id)
            if self._unclaimed.pop(trace_id, None):
                self._unclaimed_weight -= trace.weight
            trace.owner = trace.owner or conversation
            trace.is_shared |= trace.owner is not conversation
            trace.turns += 1
            self.awaited.add(trace)
            self._review(trace)
        run, traces = self._claims[conversation]
        traces.append(trace)
        self.touch(run)

    def add(self, spans: Iterable[Span]) -> None:
        self._strays = None
        for span in spans:
            trace = self._trace(span.trace_id)
            if span.id not in trace.spans:
                period = self._period_at(span.started)
                trace.spans[span.id] = span._replace(period=period)
                trace.ends += span.ends_turn
                trace.has_root |= span.ends_turn and not span.parent_id
                trace.has_call |= span.call is not None
                self._grow(trace, _SPAN_BYTES + sum(map(len, span.call or ())))
                self._review(trace)
        while self._unclaimed_weight > _MOST_UNCLAIMED_BYTES:
            self.drop_unclaimed()

    def note_loss(self, gap: str) -> None:
        """An export was not read, and any call may have been in it."""
        self._losses[-1] = gap

    def drop_unclaimed(self) -> bool:
        """Free the oldest trace that no turn has named. False if there is none."""
        if not self._unclaimed:
            return False
        _, trace = self._unclaimed.popitem(last=False)
        self._unclaimed_weight -= trace.weight
        self.weight -= trace.weight
        for sighting in trace.calls():
            self._losses[sighting.period] = _EVICTED
        self._strays = None
        return True

    def forget(self, conversation: Conversation | None) -> None:
        if conversation not in self._claims:
            return
        self._strays = None
        for trace in filter(None, self._claims.pop(conversation).traces):
            trace.turns -= 1
            if not trace.turns:
                self.weight -= self._claimed.pop(trace.id).weight
                self.awaited.discard(trace)

    @property
    def strays(self) -> Strays:
        if self._strays is None:
            loose = [*self._unclaimed.values(), *(t for t in self._claimed.values() if t.is_shared)]
            sightings = [each for trace in loose if trace.has_call for each in trace.calls()]
            wiped = range(self.reset_at - _LONGEST_DELAY_NS, self._own_start()) if sightings else ()
            runs = [claims.run for claims in self._claims.values()] if sightings else []
            self._strays = Strays([each for each in sightings if each.started not in wiped], runs)
        return self._strays

    def awaits(self, conversation: Conversation | None) -> bool:
        """Whether one of its traces may still be on its way."""
        return conversation in self._claims and not self.awaited.isdisjoint(
            self._claims[conversation].traces
        )

    def seen(
        self, conversation: Conversation | None, turns: Sequence[Turn], shown: bool
    ) -> tuple[tuple[Turn, ...], ToolView]:
        is_traced = self.last_export > -inf
        if conversation not in self._claims:
            return tuple(turns), ToolView(shown, "", is_traced)
        run, traces = self._claims[conversation]
        traces = traces[: len(turns)]
        # While the run goes on, most strays are calls of turns that are not yet in.
        strays = [] if conversation.ending and run.is_being_played else self.strays.of(run)
        merged, used, gaps = list(turns), set[_Trace](), {call.gap for call, _ in strays}
        for at, trace in enumerate(traces):
            if trace and trace.has_call and not trace.is_shared and trace not in used:
                used.add(trace)
                calls = [each.call for each in trace.calls()]
                gaps.update(each.gap for each in calls)
                merged[at] = _with_calls(turns[at], at + 1, [each for each in calls if each.name])
        if len(strays) > MOST_STRAYS:
            gaps.add(_TOO_MANY)
        gap = self._loss_during(run) or _missing(traces) or max(gaps, default="")
        named = sorted(Stray(c.name, c.arguments, c.result, sure) for c, sure in strays if c.name)
        return tuple(merged), ToolView(shown, gap, is_traced, tuple(named))

    def _loss_during(self, run: TracedRun) -> str:
        # What came before the first run counts as part of it.
        start = 0 if run.periods.start == 1 else run.periods.start
        return max(self._losses[start : run.periods.stop])

    def _own_start(self) -> int:
        """When the last reset was, or the first turn since if the client's clock is behind."""
        spans = (span for trace in self._claimed.values() for span in trace.spans.values())
        return min([self.reset_at, *(span.started for span in spans if span.ends_turn)])

    @property
    def _period(self) -> int:
        return len(self._losses) - 1

    def _period_at(self, started: int) -> int:
        """A batch may arrive after the next run has begun, so the span's own time comes first."""
        if started < time.time_ns() - _LONGEST_DELAY_NS:
            return self._period
        begun_since = len(self._period_starts) - bisect_right(self._period_starts, started)
        return self._period - begun_since

    def _review(self, trace: _Trace) -> None:
        if trace.is_complete or trace.is_shared:
            self.awaited.discard(trace)
        if trace.has_call and trace.owner and not trace.is_shared:
            self._claims[trace.owner].run.round.shows_tools = True

    def _trace(self, trace_id: str) -> _Trace:
        trace = self._claimed.get(trace_id) or self._unclaimed.get(trace_id)
        if trace is None:
            trace = self._unclaimed[trace_id] = _Trace(trace_id)
            self._grow(trace, _TRACE_BYTES + len(trace_id))
        return trace

    def _grow(self, trace: _Trace, size: int) -> None:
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
    for number, trace in enumerate(traces, 1):
        if not (trace and trace.spans):
            which = f" for turn {number}" if any(each and each.spans for each in traces) else ""
            return f"no trace arrived{which} {_FLUSH}"
        if not trace.is_complete:
            return f"only part of the trace of turn {number} arrived {_FLUSH}"
    return ""


def _is_same_call(outer: TracedCall, inner: TracedCall) -> bool:
    """Libraries differ in the arguments that they record, and in how they spell a number."""
    if not outer.name or outer.name != inner.name:
        return False
    try:
        ours, theirs = _spelt_alike(outer.arguments), _spelt_alike(inner.arguments)
    except (ValueError, RecursionError, AttributeError):
        return outer.arguments == inner.arguments
    compared = ours.keys() & theirs.keys() | {POSITIONAL}
    return all(ours.get(name) == theirs.get(name) for name in compared)


def _spelt_alike(arguments: str) -> dict[str, str]:
    return {name: re.sub(r"\.0\b", "", str(value)) for name, value in json.loads(arguments).items()}


def _with_calls(turn: Turn, number: int, calls: Sequence[TracedCall]) -> Turn:
    """Span ids are random, so the calls are numbered instead, and reports stay the same."""
    numbered = {f"call-{number}-{n}": call for n, call in enumerate(calls, 1)}
    reply = turn.agent._replace(
        tool_calls=tuple(ToolCall(id_, c.name, c.arguments) for id_, c in numbered.items()),
        tool_results=tuple(ToolResult(id_, c.result) for id_, c in numbered.items()),
    )
    return turn._replace(agent=reply)
