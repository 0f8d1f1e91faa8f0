"""The agent's tool calls, held against `success.tools_called` and `guidelines.never_call`."""

import ast
import json
import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from pydantic_core import from_json

from simmock.mockserver.datasets.criteria import ExpectedCall, Pattern
from simmock.mockserver.printable import shorten
from simmock.mockserver.reading.patterns import spans
from simmock.mockserver.turns import Turn
from simmock.mockserver.verdicts.evaluators.finished import CallCheck, Difference

_ERROR = re.compile(r"\s*(?:Error|(?i:error)\b)")
_ABSENT = object()
_LONGEST_PYTHON_RESULT = 100_000
_LONGEST_VALUE = 80
_LONGEST_ARGUMENTS = 2000


class Call(NamedTuple):
    """A tool call, with its result if one was sent."""

    turn: int
    name: str
    arguments: str
    result: str | None = None


def has_failed(result: str | None) -> bool:
    """Whether a tool's result says that the call failed. None is a result that was never sent."""
    value = _decoded(result or "")
    if isinstance(value, str) and value.startswith('{"'):
        with suppress(ValueError):  # Netra cuts a long result short
            value = from_json(value, allow_partial="trailing-strings")
    if not isinstance(value, dict):
        return isinstance(value, str) and bool(_ERROR.match(value))
    return (
        bool(value.get("error") or value.get("isError"))
        or any(str(value.get(flag)).lower() == "false" for flag in ("ok", "success"))
        or str(value.get("status")).lower() in ("error", "failed", "failure")
    )


def calls_in(turns: Sequence[Turn]) -> list[Call]:
    """In order. A result belongs to the call with its id or, with no id, to the next in line."""
    calls: list[Call] = []
    waiting: dict[str | None, deque[int]] = {}
    for number, turn in enumerate(turns, 1):
        fresh: dict[str | None, deque[int]] = defaultdict(deque)
        for call in turn.agent.tool_calls:
            for key in {call.id, None}:
                fresh[key].append(len(calls))
            calls.append(Call(number, call.name, call.arguments))
        waiting.update(fresh)  # clients reuse ids from turn to turn
        for result in sorted(turn.agent.tool_results, key=lambda each: each.call_id not in fresh):
            line = waiting.get(result.call_id or None, deque())
            while line and calls[line[0]].result is not None:
                line.popleft()
            if line:
                calls[line[0]] = calls[line[0]]._replace(result=result.content)
    return calls


class CallMatching:
    """Gives each expected call a successful call of its own, for as many as possible."""

    def __init__(self, expected: Sequence[ExpectedCall], turns: Sequence[Turn]) -> None:
        self._calls = calls_in(turns)
        self._expected = expected
        self._named: dict[str, list[int]] = defaultdict(list)
        for at, call in enumerate(self._calls):
            self._named[call.name].append(at)
        self._arguments = cache(lambda at: _decoded(self._calls[at].arguments or "{}"))
        self._failed = cache(lambda at: has_failed(self._calls[at].result))
        fitting = [
            [at for at in self._successful(entry.name) if self._fits(entry, at)]
            for entry in expected
        ]
        self._first: dict[str, list[int]] = defaultdict(list)
        """For each expected tool, the first call that fits each of its entries."""
        for entry, calls in zip(expected, fitting, strict=True):
            self._first[entry.name] += calls[:1]
        self._candidates = [
            [at for at in calls if not self._missing_before(entry, at)]
            for entry, calls in zip(expected, fitting, strict=True)
        ]
        self._owners: dict[int, int] = {}
        """For each call that meets an entry, that entry's position."""
        self.met = sum(self._assign(entry, set()) for entry in range(len(expected)))

    def checks(self) -> list[CallCheck]:
        """For each expected call, the call that meets it or else the nearest one."""
        meeting = {entry: at for at, entry in self._owners.items()}
        return [self._check(entry, meeting.get(n)) for n, entry in enumerate(self._expected)]

    def unaccounted(self) -> Iterator[Call]:
        """The successful calls that meet no expected call."""
        free = (at for at in range(len(self._calls)) if at not in self._owners)
        return (self._calls[at] for at in free if not self._failed(at))

    def _check(self, entry: ExpectedCall, at: int | None) -> CallCheck:
        check = CallCheck(
            name=entry.name,
            expected=_shown(entry.arguments, _LONGEST_ARGUMENTS),
            met=at is not None,
        )
        if at is None:
            free = [at for at in self._named[entry.name] if at not in self._owners]
            if not free:
                check.fault = (
                    f"called {entry.name} too few times" if self._named[entry.name] else None
                )
                return check
            at = min(free, key=lambda at: (len([*self._differences(entry, at)]), self._failed(at)))
            check.differences = list(self._differences(entry, at))
            check.fault = self._fault(entry, at, check.differences)
        check.turn, check.actual = (
            self._calls[at].turn,
            _shown(self._arguments(at), _LONGEST_ARGUMENTS),
        )
        return check

    def _fault(self, entry: ExpectedCall, at: int, differences: list[Difference]) -> str:
        call = self._calls[at]
        called = f"called {call.name} on turn {call.turn}"
        if differences:
            told = [
                f"{each.path}: expected {each.expected}, got {each.actual}" for each in differences
            ]
            more = f"; and {len(told) - 3} more" if len(told) > 3 else ""
            return f"{called} with the wrong arguments ({'; '.join(told[:3])}{more})"
        if self._failed(at):
            return f"{called}, but the call failed with {_shown(_decoded(call.result or ''))}"
        return f"{called} with no right call of {self._missing_before(entry, at)} before it"

    def _successful(self, name: str) -> Iterator[int]:
        return (at for at in self._named[name] if not self._failed(at))

    def _fits(self, entry: ExpectedCall, at: int) -> bool:
        return not (entry.arguments and any(_compare(entry.arguments, self._arguments(at), "")))

    def _differences(self, entry: ExpectedCall, at: int) -> Iterator[Difference]:
        found = _compare(entry.arguments, self._arguments(at), "") if entry.arguments else ()
        return (_difference(*each) for each in found)

    def _missing_before(self, entry: ExpectedCall, at: int) -> str | None:
        """A tool in `after` with no earlier call. If it has entries too, one that fits an entry."""
        for name in entry.after:
            calls = self._first[name] if name in self._first else islice(self._successful(name), 1)
            if min(calls, default=at) >= at:
                return name
        return None

    def _assign(self, entry: int, tried: set[int]) -> bool:
        """Kuhn's matching: an entry may take the call of one that can use another call."""
        for at in sorted(self._candidates[entry], key=self._owners.__contains__):
            if at not in tried:
                tried.add(at)
                if at not in self._owners or self._assign(self._owners[at], tried):
                    self._owners[at] = entry
                    return True
        return False


def _shown(value: Any, length: int = _LONGEST_VALUE) -> str:
    """An expected or an actual value, as JSON with each pattern between slashes."""
    text = json.dumps(value, ensure_ascii=False, default=_as_json, skipkeys=True)
    return shorten(text, length)


def _as_json(value: object) -> object:
    if isinstance(value, Pattern):
        return f"/{value.regex}/"
    return float(value) if isinstance(value, Decimal) else str(value)


def _compare(expected: Any, actual: Any, path: str) -> Iterator[tuple[str, Any, Any]]:
    """Each place where the arguments differ from the expected subset, with the two values."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key, value in expected.items():
            if key in actual or value is not None:
                yield from _compare(value, actual.get(key, _ABSENT), f"{path}.{key}")
    elif isinstance(expected, list) and isinstance(actual, list):
        if len(expected) != len(actual):
            yield f"{path}.length", len(expected), len(actual)
        for at, (value, item) in enumerate(zip(expected, actual, strict=False)):
            yield from _compare(value, item, f"{path}[{at}]")
    elif actual is _ABSENT or not _equals(expected, actual):
        yield path, expected, actual


def _difference(path: str, expected: Any, actual: Any) -> Difference:
    is_bare = isinstance(expected, str) and isinstance(actual, int | float | Decimal)
    return Difference(
        path=path[1:] or "arguments",
        expected=shorten(expected, _LONGEST_VALUE) if is_bare else _shown(expected),
        actual="nothing" if actual is _ABSENT else _shown(actual),
    )


def _equals(expected: Any, actual: Any) -> bool:
    """A dataset's values are text as written, so the type that the agent sent decides."""
    if isinstance(expected, Pattern):
        return actual is not None and any(True for _ in spans(expected.regex, _as_text(actual)))
    if not isinstance(expected, str) or isinstance(actual, str):
        return bool(expected == actual)
    if isinstance(actual, bool):
        return expected.lower() in (("true", "yes") if actual else ("false", "no"))
    if re.match(r"0\d\d", expected):  # a code, such as a zip code, that has lost its zero
        return False
    try:
        return isinstance(actual, Decimal | int | float) and Decimal(expected) == Decimal(
            str(actual)
        )
    except InvalidOperation:
        return False


def _decoded(text: str) -> Any:
    """The value that the text spells in JSON or as `str()` prints a dict, or else the text."""
    try:
        return json.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError, InvalidOperation):
        pass
    if text.startswith("{'") and len(text) < _LONGEST_PYTHON_RESULT:
        try:
            return ast.literal_eval(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            pass
    return text


def _as_text(value: Any) -> str:
    return str(value) if isinstance(value, str | Decimal) else json.dumps(value, default=_as_json)
