"""The agent's tool calls, held against `success.tools_called`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import inf

from pydantic import BaseModel, Field

from ..datasets.criteria import ExpectedCall
from ..text.decoding import decoded, decoded_arguments, is_cut
from ..turns import UNRECORDED, Turn
from .comparing import Difference, Mismatch, assign, is_result, mismatches, shown
from .tool_results import Look, look

_LONGEST_ARGUMENTS = 2000
_Looks = tuple[Look, ...]
_PROVED: _Looks = ("ok",)
_POSSIBLE: _Looks = ("ok", "unclear")


class CallCheck(BaseModel):
    """An entry of `tools_called`, against the call that meets it or else the nearest call."""

    name: str
    expected: str
    """The expected arguments, as JSON."""
    met: bool
    turn: int | None = None
    actual: str | None = None
    """That call's arguments, as JSON. None if there is no such call."""
    differences: list[Difference] = []
    fault: str | None = None
    """How the agent's calls of this tool fall short, if it made any."""
    doubt: str | None = None
    """Why a call that would meet the entry is not proved to, and the step that settles it."""
    lacks_result: bool = Field(default=False, exclude=True)

    @property
    def subject(self) -> str:
        return self.name if self.expected == "{}" else f"{self.name} {self.expected}"


@dataclass(eq=False)
class Call:
    """A tool call, with its result if one was sent."""

    place: int
    """Among all of the conversation's calls."""
    runs_until: int
    """The place of the last call that began before it ended."""
    turn: int
    name: str
    arguments: str
    result: str | None = None
    is_mixed_up: bool = False
    """The result may be that of another call, or this call had another result too."""

    @property
    def is_unknown(self) -> bool:
        """Nothing that an entry asks of its result can tell how it went."""
        return self.is_mixed_up or self.result == UNRECORDED

    @cached_property
    def look(self) -> Look:
        return "unclear" if self.is_unknown else look(self.result)

    @cached_property
    def values(self) -> object:
        return decoded_arguments(self.arguments)


def calls_in(turns: Sequence[Turn]) -> list[Call]:
    """In order. A result belongs to the call with its id or, failing that, to the next in line."""
    calls: list[Call] = []
    by_id: dict[str | None, list[Call]] = {}
    for number, turn in enumerate(turns, 1):
        fresh: dict[str | None, list[Call]] = defaultdict(list)
        overlaps = iter(turn.agent.overlaps)
        for call_id, name, arguments in turn.agent.tool_calls:
            calls.append(Call(len(calls), len(calls) + next(overlaps, 0), number, name, arguments))
            for key in {call_id, None}:
                fresh[key].append(calls[-1])
        by_id.update(fresh)  # clients reuse ids from turn to turn
        results: dict[str | None, list[str]] = defaultdict(list)
        for key, content in turn.agent.tool_results:
            results[key if key in by_id else None].append(content)
        for key in sorted(results, key=lambda each: each is None):
            _answer(by_id.get(key, []), results[key])
    return calls


def _answer(calls: list[Call], results: list[str]) -> None:
    """The calls get the results, so that no failure is lost among them."""
    waiting = [call for call in calls if call.result is None]
    for call, result in zip(waiting, results, strict=False):
        call.result = result
    if len(results) == len(waiting):
        return
    # One too many may follow a "Processing" or a payment. With too few, any may be a later call's.
    unplaced = results[len(waiting) :] or results
    if failure := next((each for each in unplaced if look(each) != "ok"), ""):
        for call in waiting or calls:
            # Not `call.look`, which would be kept after the result has changed.
            if len(results) < len(waiting) or call.is_mixed_up or look(call.result) != "failed":
                call.result, call.is_mixed_up = failure, True


class _Entry:
    """An entry of `tools_called`, held against the calls of its tool."""

    def __init__(self, expected: ExpectedCall, calls: list[Call]) -> None:
        self.expected = expected
        self.fitting = {c: self.outcome(c) for c in calls if not any(self.wrong_arguments(c))}
        """The calls that have its arguments, and how each went."""

    def wrong_arguments(self, call: Call) -> Iterable[Mismatch]:
        return mismatches(self.expected.arguments, call.values) if self.expected.arguments else ()

    def outcome(self, call: Call) -> Look:
        written, result = self.expected.result, call.result
        if written is None or call.is_unknown:
            return call.look
        if result is not None and is_result(written, result):
            # What `{error: null}` asks for, a result of any other shape has too.
            fields = written.values() if isinstance(written, dict) else [written]
            return "ok" if any(each is not None for each in fields) else call.look
        return "unclear" if not result or is_cut(result) else "failed"

    def distance(self, call: Call) -> tuple[int, bool]:
        return len(list(self.wrong_arguments(call))), self.outcome(call) == "failed"


class CallMatching:
    """Gives each entry a call of its own, for as many as possible."""

    def __init__(self, expected: Sequence[ExpectedCall], turns: Sequence[Turn]) -> None:
        self._calls = calls_in(turns)
        self._named: dict[str, list[Call]] = defaultdict(list)
        for call in self._calls:
            self._named[call.name].append(call)
        self._entries = [_Entry(each, self._named[each.name]) for each in expected]
        self._first = cache(self._first_call)
        proved = {entry: self._candidates(entry, _PROVED) for entry in self._entries}
        possible = {e: calls + self._candidates(e, _POSSIBLE) for e, calls in proved.items()}
        self._owners: dict[Call, _Entry] = {}
        """For each call that meets an entry, or would but for a doubt, that entry."""
        for entry in [each for each in proved if not assign(each, proved, self._owners)]:
            assign(entry, possible, self._owners)
        self._met_at = {e: call.place for call, e in self._owners.items() if call in proved[e]}
        self.met = len(self._met_at)

    def checks(self) -> list[CallCheck]:
        """For each entry, the call that meets it or else the nearest one."""
        taken = {entry: call for call, entry in self._owners.items()}
        return [self._check(entry, taken.get(entry)) for entry in self._entries]

    def extra(self) -> Iterator[tuple[Call, Look]]:
        """The calls that meet no entry, bar failed attempts at a tool that was still owed."""
        for call in self._calls:
            if call not in self._owners:
                entries = self._entries_of(call.name)
                seen = _settled_look(call, entries)
                if seen != "failed" or all(self._met_at.get(e, inf) < call.place for e in entries):
                    yield call, seen

    def _entries_of(self, name: str) -> list[_Entry]:
        return [entry for entry in self._entries if entry.expected.name == name]

    def _first_call(self, name: str, looks: _Looks) -> Call | None:
        """The tool's first call to end so. If the tool has entries, the call must fit one."""
        fitting = [entry.fitting for entry in self._entries_of(name)]
        groups = fitting or [{call: call.look for call in self._named[name]}]
        found = (call for calls in groups for call, seen in calls.items() if seen in looks)
        return min(found, key=lambda call: call.runs_until, default=None)

    def _lacking(self, entry: _Entry, call: Call, looks: _Looks) -> list[str]:
        """The tools of the entry's `after` that had ended no such call before this one."""
        firsts = ((name, self._first(name, looks)) for name in entry.expected.after)
        return [name for name, first in firsts if not first or first.runs_until >= call.place]

    def _candidates(self, entry: _Entry, looks: _Looks) -> list[Call]:
        calls = (call for call, seen in entry.fitting.items() if seen in looks)
        return [call for call in calls if not self._lacking(entry, call, looks)]

    def _check(self, entry: _Entry, call: Call | None) -> CallCheck:
        name = entry.expected.name
        expected = shown(entry.expected.arguments, _LONGEST_ARGUMENTS)
        check = CallCheck(name=name, expected=expected, met=entry in self._met_at)
        if call:
            if not check.met:
                check.doubt, check.lacks_result = self._doubt(entry, call)
        elif free := [each for each in self._named[name] if each not in self._owners]:
            call = min(free, key=entry.distance)
            check.differences = [each.in_words() for each in entry.wrong_arguments(call)]
            check.fault = self._fault(entry, call, check.differences)
        elif self._named[name]:
            check.fault = f"called {name} too few times"
        if call:
            check.turn, check.actual = call.turn, shown(call.values, _LONGEST_ARGUMENTS)
        return check

    def _fault(self, entry: _Entry, call: Call, differences: list[Difference]) -> str:
        called, written = f"called {call.name} on turn {call.turn}", entry.expected.result
        if differences:
            told = [f"{d.path}: expected {d.expected}, got {d.actual}" for d in differences]
            more = f"; and {len(told) - 3} more" if len(told) > 3 else ""
            return f"{called} with the wrong arguments ({'; '.join(told[:3])}{more})"
        if entry.fitting[call] != "failed":
            lacking = self._lacking(entry, call, _POSSIBLE)[0]
            if (first := self._first(lacking, _POSSIBLE)) and first.place < call.place:
                return f"{called} without waiting for {lacking}"
            return f"{called} with no right call of {lacking} before it"
        result = shown(decoded(call.result or ""))
        if written is None:
            return f"{called}, but the call failed with {result}"
        return f"{called}, but its result differs (expected {shown(written)}, got {result})"

    def _doubt(self, entry: _Entry, call: Call) -> tuple[str, bool]:
        """Also whether it is for want of a whole result."""
        if doubted := self._lacking(entry, call, _PROVED):
            call = self._first(doubted[0], _POSSIBLE) or call
        entries = self._entries_of(call.name)
        subject = f"the result of {call.name} on turn {call.turn}"
        is_written = any(each.expected.result is not None for each in entries)
        if call.result == UNRECORDED:
            step = "return a value, from a function of that name that has Netra's @task"
            return f"{subject} is not in its trace, so it may have failed or not run ({step})", True
        if not call.result or (is_written and is_cut(call.result)):
            how = "was cut short" if call.result else "was never sent"
            return f"{subject} {how} (send all of it, or remove `result` from its entry)", True
        step = "write what success looks like under its `result`"
        if call.is_mixed_up:
            step = "send one result for each call, under an id of its own"
        elif not entries:
            step = f"add it to `tools_called`, and {step}"
        return f"{subject} may be a failure: {shown(decoded(call.result))} ({step})", False


def _settled_look(call: Call, entries: list[_Entry]) -> Look:
    """A written `result` settles a doubt. A second payment that only differs is no failure."""
    fitted = (entry for entry in entries if call in entry.fitting)
    written = {entry.fitting[call] for entry in fitted if entry.expected.result is not None}
    if "ok" in written:
        return "ok"
    return "failed" if written == {"failed"} and call.look == "unclear" else call.look
