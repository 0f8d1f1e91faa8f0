"""The tool calls that one key's traces report, and the turns that they belong to.

A turn names its trace by id. The spans may come before the turn or after it, in any order, split
over several exports, and more than once.
"""

import json
import re
from collections import OrderedDict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from simmock.mockserver.settings import MB
from simmock.mockserver.turns import ToolCall, ToolResult, Turn

_TRACE_BYTES = 600
_SPAN_BYTES = 400
_MOST_UNCLAIMED_BYTES = 32 * MB
"""Of traces that no turn has named yet. An instrumented process sends many that none ever will."""


class TracedCall(NamedTuple):
    name: str
    arguments: str
    result: str


class Span(NamedTuple):
    trace_id: str
    id: str
    parent_id: str
    started: int
    """In nanoseconds since 1970."""
    call: TracedCall | None
    ends_turn: bool
    """It surrounds a whole turn, so it is exported after that turn's other spans."""


class TracedTurns(NamedTuple):
    turns: tuple[Turn, ...]
    """The conversation's turns, with the tool calls that their traces report."""
    unseen: str
    """Why there may have been more calls, or "" if all the traces came."""


@dataclass(slots=True, eq=False)
class _Trace:
    id: str
    spans: dict[str, Span] = field(default_factory=dict)
    weight: int = 0
    conversations: list[Hashable] = field(default_factory=list)
    """One entry for each turn that named this trace."""
    is_damaged: bool = False
    was_awaited: bool = False

    @property
    def is_complete(self) -> bool:
        ends = [span for span in self.spans.values() if span.ends_turn]
        return len(ends) >= len(self.conversations) or not all(span.parent_id for span in ends)

    @property
    def is_shared(self) -> bool:
        return len(set(self.conversations)) > 1

    def calls(self) -> list[TracedCall]:
        """In the order that they started. A tool that two libraries both traced counts once."""
        spans = sorted(self.spans.values(), key=attrgetter("started"))
        wrappers = {
            span.parent_id
            for span in spans
            if span.call and (outer := self.spans.get(span.parent_id)) and outer.call
            if _is_same_call(outer.call, span.call)
        }
        return [span.call for span in spans if span.call and span.id not in wrappers]


class Traces:
    def __init__(self) -> None:
        self.wanted = False
        """Until a run needs them, exports are not even parsed."""
        self.weight = 0
        """Roughly the bytes that it holds."""
        self._claimed: dict[str, _Trace] = {}
        self._unclaimed: OrderedDict[str, _Trace] = OrderedDict()
        self._unclaimed_weight = 0
        self._of_turns: dict[Hashable, list[_Trace | None]] = {}
        self._lost_until = -1
        self._last_refusal = ""

    def claim(self, conversation: Hashable, trace_id: str | None) -> None:
        """The conversation's next turn names this trace. An SDK with tracing off sends zeros."""
        trace, trace_id = None, (trace_id or "").lower()
        if trace_id.strip("0"):
            trace = self._claimed[trace_id] = self._trace(trace_id)
            if self._unclaimed.pop(trace_id, None):
                self._unclaimed_weight -= trace.weight
            trace.conversations.append(conversation)
        self._of_turns.setdefault(conversation, []).append(trace)

    def add(self, spans: Iterable[Span]) -> None:
        for span in spans:
            trace = self._trace(span.trace_id)
            if span.id not in trace.spans:
                trace.spans[span.id] = span
                trace.is_damaged |= span.ends_turn and span.started <= self._lost_until
                self._grow(trace, _SPAN_BYTES + sum(map(len, span.call or ())))
        while self._unclaimed_weight > _MOST_UNCLAIMED_BYTES:
            self.drop_unclaimed()

    def note_refusal(self, cause: str, lost_until: int = -1) -> None:
        """An export was not read. Turns under way until `lost_until` may have lost calls in it."""
        self._last_refusal = cause
        self._lost_until = max(self._lost_until, lost_until)

    def drop_unclaimed(self) -> bool:
        """Free the oldest trace that no turn has named. False if there is none."""
        if not self._unclaimed:
            return False
        _, trace = self._unclaimed.popitem(last=False)
        self._unclaimed_weight -= trace.weight
        self.weight -= trace.weight
        if starts := [span.started for span in trace.spans.values() if span.call]:
            self.note_refusal("more traces came than the mock can hold", max(starts))
        return True

    def forget(self, conversation: Hashable) -> None:
        for trace in set(self._of_turns.pop(conversation, ())):
            # The others that share it keep it, and it must stay marked as shared for them.
            if trace and self._of_turns.keys().isdisjoint(trace.conversations):
                self.weight -= self._claimed.pop(trace.id).weight

    @property
    def pending(self) -> bool:
        """Whether a turn's trace may still be on its way."""
        return not all(
            trace.was_awaited or trace.is_shared or trace.is_complete
            for trace in self._claimed.values()
        )

    def stop_waiting(self) -> None:
        """What has not come by now is still taken if it comes, but nobody waits for it again."""
        for trace in self._claimed.values():
            trace.was_awaited = True

    def merged(self, conversation: Hashable, turns: Sequence[Turn]) -> TracedTurns:
        """The turns with their tool calls. They stay as they are if none of them named a trace."""
        traces = self._of_turns.get(conversation)
        if traces is None:
            return TracedTurns(tuple(turns), "")
        traces = traces[: len(turns)]
        merged, used = list(turns), set[_Trace]()
        for at, trace in enumerate(traces):
            if trace and not trace.is_shared and trace not in used:
                used.add(trace)
                merged[at] = _with_calls(turns[at], at + 1, trace.calls())
        return TracedTurns(tuple(merged), self._why_unseen(traces))

    def _why_unseen(self, traces: Sequence[_Trace | None]) -> str:
        if not any(traces):
            return "no trace arrived, because the client sent no traceId (is tracing switched off?)"
        if any(trace and trace.is_shared for trace in traces):
            return (
                "several conversations share one trace, so their tool calls cannot be told apart "
                "(start the simulation outside any span)"
            )
        refusal = f" ({self._last_refusal})" if self._last_refusal else ""
        for number, trace in enumerate(traces, 1):
            if not (trace and trace.spans):
                which = f" for turn {number}" if any(each and each.spans for each in traces) else ""
                hint = refusal or " (flush the SDK's traces, and send them with the same API key)"
                return f"no trace arrived{which}{hint}"
            if trace.is_damaged or not trace.is_complete:
                return f"only part of the trace of turn {number} arrived{refusal}"
        return ""

    def _trace(self, trace_id: str) -> _Trace:
        trace = self._claimed.get(trace_id) or self._unclaimed.get(trace_id)
        if trace is None:
            trace = self._unclaimed[trace_id] = _Trace(trace_id)
            self._grow(trace, _TRACE_BYTES + len(trace_id))
        return trace

    def _grow(self, trace: _Trace, size: int) -> None:
        trace.weight += size
        self.weight += size
        if not trace.conversations:
            self._unclaimed_weight += size


def _is_same_call(outer: TracedCall, inner: TracedCall) -> bool:
    """Libraries differ in the arguments that they record, and in how they spell a number."""
    ours, theirs = _spelt_alike(outer.arguments), _spelt_alike(inner.arguments)
    return outer.name == inner.name and all(ours[k] == theirs[k] for k in ours.keys() & theirs)


def _spelt_alike(arguments: str) -> dict[str, str]:
    try:
        given = json.loads(arguments).items()
    except (ValueError, RecursionError, AttributeError):
        return {}
    return {name: re.sub(r"\.0\b", "", str(value)) for name, value in given}


def _with_calls(turn: Turn, number: int, calls: Sequence[TracedCall]) -> Turn:
    """Span ids are random, so the calls are numbered instead, and reports stay the same."""
    numbered = {f"call-{number}-{n}": call for n, call in enumerate(calls, 1)}
    reply = turn.agent._replace(
        tool_calls=tuple(ToolCall(id_, c.name, c.arguments) for id_, c in numbered.items()),
        tool_results=tuple(ToolResult(id_, c.result) for id_, c in numbered.items()),
    )
    return turn._replace(agent=reply)
