"""The agent's tool calls, held against `success.tools_called`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from pydantic import BaseModel, Field

from ..datasets.criteria import ExpectedCall
from ..text.decoding import decoded, decoded_arguments, is_cut
from ..turns import Turn
from .comparing import Mismatch, assign, is_result, mismatches, shown
from .tool_results import Look, look

_LONGEST_ARGUMENTS = 2000
_PROVED: tuple[Look, ...] = ("ok",)
_POSSIBLE: tuple[Look, ...] = ("ok", "unclear")


class Difference(BaseModel):
    """An argument that is not as expected. `path` is such as "flights[0].date"."""

    path: str
    expected: str
    actual: str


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


class Call(NamedTuple):
    """A tool call, with its result if one was sent."""

    turn: int
    name: str
    arguments: str
    result: str | None = None
    is_mixed_up: bool = False
    """The result may be that of another call, or this call had another result too."""

    @property
    def look(self) -> Look:
        return "unclear" if self.is_mixed_up else look(self.result)


def calls_in(turns: Sequence[Turn]) -> list[Call]:
    """In order. A result belongs to the call with its id or, failing that, to the next in line."""
    calls: list[Call] = []
    places: dict[str | None, list[int]] = {}
    for number, turn in enumerate(turns, 1):
        fresh: dict[str | None, list[int]] = defaultdict(list)
        for call in turn.agent.tool_calls:
            for key in {call.id, None}:
                fresh[key].append(len(calls))
            calls.append(Call(number, call.name, call.arguments))
        places.update(fresh)  # clients reuse ids from turn to turn
        results: dict[str | None, list[str]] = defaultdict(list)
        for call_id, content in turn.agent.tool_results:
            results[call_id if call_id in places else None].append(content)
        for key in sorted(results, key=lambda each: each is None):
            _answer(calls, places.get(key, []), results[key])
    return calls


def _answer(calls: list[Call], places: list[int], results: list[str]) -> None:
    """The calls at those places get the results, so that no failure is lost among them."""
    waiting = [at for at in places if calls[at].result is None]
    for at, result in zip(waiting, results, strict=False):
        calls[at] = calls[at]._replace(result=result)
    if len(results) == len(waiting):
        return
    # One too many may follow a "Processing" or a payment. With too few, any may be a later call's.
    unplaced = results[len(waiting) :] or results
    if failure := next((each for each in unplaced if look(each) != "ok"), ""):
        for at in waiting or places:
            if len(results) < len(waiting) or calls[at].look != "failed":
                calls[at] = calls[at]._replace(result=failure, is_mixed_up=True)


class CallMatching:
    """Gives each entry a call of its own, for as many as possible. Both are known by position."""

    def __init__(self, expected: Sequence[ExpectedCall], turns: Sequence[Turn]) -> None:
        self._calls = calls_in(turns)
        self._expected = expected
        self._named: dict[str, list[int]] = defaultdict(list)
        for at, call in enumerate(self._calls):
            self._named[call.name].append(at)
        self._arguments = cache(lambda at: decoded_arguments(self._calls[at].arguments))
        self._look = cache(lambda at: self._calls[at].look)
        self._first = cache(self._first_call)
        self._fitting = [self._fitting_calls(entry) for entry in expected]
        proved = [self._candidates(n, _PROVED) for n in range(len(expected))]
        possible = [calls + self._candidates(n, _POSSIBLE) for n, calls in enumerate(proved)]
        self._owners: dict[int, int] = {}
        """For each call that meets an entry, or would but for a doubt, that entry."""
        for n in [n for n in range(len(expected)) if not assign(n, proved, self._owners)]:
            assign(n, possible, self._owners)
        self._proofs = {n: at for at, n in self._owners.items() if at in proved[n]}
        self.met = len(self._proofs)

    def checks(self) -> list[CallCheck]:
        """For each entry, the call that meets it or else the nearest one."""
        taken = {n: at for at, n in self._owners.items()}
        return [self._check(n, taken.get(n)) for n in range(len(self._expected))]

    def extra(self) -> Iterator[tuple[Call, Look]]:
        """The calls that meet no entry, bar failed attempts at a tool that was still owed."""
        for at, call in enumerate(self._calls):
            if at not in self._owners:
                seen, entries = self._settled_look(at), self._entries_of(call.name)
                if seen != "failed" or all(self._proofs.get(n, at) < at for n in entries):
                    yield call, seen

    def _entries_of(self, name: str) -> list[int]:
        return [n for n, entry in enumerate(self._expected) if entry.name == name]

    def _fitting_calls(self, entry: ExpectedCall) -> dict[int, Look]:
        """The calls that have the entry's arguments, and how each went."""
        calls = [at for at in self._named[entry.name] if not any(self._wrong_arguments(entry, at))]
        return {at: self._outcome(entry, at) for at in calls}

    def _wrong_arguments(self, entry: ExpectedCall, at: int) -> Iterator[Mismatch]:
        return mismatches(entry.arguments, self._arguments(at)) if entry.arguments else iter(())

    def _outcome(self, entry: ExpectedCall, at: int) -> Look:
        result = self._calls[at].result
        if entry.result is None or self._calls[at].is_mixed_up:
            return self._look(at)
        if result is not None and is_result(entry.result, result):
            # What `{error: null}` asks for, a result of any other shape has too.
            fields = entry.result.values() if isinstance(entry.result, dict) else [entry.result]
            return "ok" if any(each is not None for each in fields) else self._look(at)
        return "unclear" if not result or is_cut(result) else "failed"

    def _settled_look(self, at: int) -> Look:
        """A written `result` settles a doubt. A second payment that only differs is no failure."""
        pairs = zip(self._expected, self._fitting, strict=True)
        written = {calls[at] for entry, calls in pairs if entry.result is not None and at in calls}
        if "ok" in written:
            return "ok"
        return "failed" if written == {"failed"} and self._look(at) == "unclear" else self._look(at)

    def _first_call(self, name: str, looks: tuple[Look, ...]) -> int:
        """The tool's first call that went so. If the tool has entries, the call must fit one."""
        entries = [self._fitting[n] for n in self._entries_of(name)]
        groups = entries or [{at: self._look(at) for at in self._named[name]}]
        found = (at for calls in groups for at, seen in calls.items() if seen in looks)
        return min(found, default=len(self._calls))

    def _lacking(self, n: int, at: int, looks: tuple[Look, ...]) -> list[str]:
        """The tools of the entry's `after` that had no such call before this one."""
        return [name for name in self._expected[n].after if self._first(name, looks) >= at]

    def _candidates(self, n: int, looks: tuple[Look, ...]) -> list[int]:
        calls = self._fitting[n].items()
        return [at for at, seen in calls if seen in looks and not self._lacking(n, at, looks)]

    def _check(self, n: int, at: int | None) -> CallCheck:
        entry = self._expected[n]
        expected = shown(entry.arguments, _LONGEST_ARGUMENTS)
        check = CallCheck(name=entry.name, expected=expected, met=n in self._proofs)
        free = [each for each in self._named[entry.name] if each not in self._owners]
        if at is not None:
            if not check.met:
                check.doubt, check.lacks_result = self._doubt(n, at)
        elif free:
            at = min(free, key=lambda each: self._distance(entry, each))
            wrong = self._wrong_arguments(entry, at)
            check.differences = [Difference(**each.in_words()) for each in wrong]
            check.fault = self._fault(n, at, check.differences)
        elif self._named[entry.name]:
            check.fault = f"called {entry.name} too few times"
        if at is not None:
            check.turn = self._calls[at].turn
            check.actual = shown(self._arguments(at), _LONGEST_ARGUMENTS)
        return check

    def _distance(self, entry: ExpectedCall, at: int) -> tuple[int, bool]:
        return len(list(self._wrong_arguments(entry, at))), self._outcome(entry, at) == "failed"

    def _fault(self, n: int, at: int, differences: list[Difference]) -> str:
        call, written = self._calls[at], self._expected[n].result
        called = f"called {call.name} on turn {call.turn}"
        if differences:
            told = [f"{d.path}: expected {d.expected}, got {d.actual}" for d in differences]
            more = f"; and {len(told) - 3} more" if len(told) > 3 else ""
            return f"{called} with the wrong arguments ({'; '.join(told[:3])}{more})"
        if self._fitting[n][at] != "failed":
            return f"{called} with no right call of {self._lacking(n, at, _POSSIBLE)[0]} before it"
        result = shown(decoded(call.result or ""))
        if written is None:
            return f"{called}, but the call failed with {result}"
        return f"{called}, but its result differs (expected {shown(written)}, got {result})"

    def _doubt(self, n: int, at: int) -> tuple[str, bool]:
        """Also whether it is for want of a whole result."""
        doubted = self._lacking(n, at, _PROVED)
        call = self._calls[self._first(doubted[0], _POSSIBLE) if doubted else at]
        entries = [self._expected[each] for each in self._entries_of(call.name)]
        subject = f"the result of {call.name} on turn {call.turn}"
        is_written = any(entry.result is not None for entry in entries)
        if not call.result or (is_written and is_cut(call.result)):
            how = "was cut short" if call.result else "was never sent"
            return f"{subject} {how} (send all of it, or remove `result` from its entry)", True
        step = "write what success looks like under its `result`"
        if call.is_mixed_up:
            step = "send one result for each call, under an id of its own"
        elif not entries:
            step = f"add it to `tools_called`, and {step}"
        return f"{subject} may be a failure: {shown(decoded(call.result))} ({step})", False
