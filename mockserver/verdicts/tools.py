"""The agent's tool calls, held against `success.tools_called` and `guidelines.never_call`."""

import ast
import json
import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple

from simmock.mockserver.datasets.model import Dataset, ExpectedCall, Pattern, Scenario
from simmock.mockserver.printable import shorten
from simmock.mockserver.reading.patterns import spans
from simmock.mockserver.turns import Turn

_ERROR = re.compile(r"\s*(?:Error|(?i:error)\b)")
_LONGEST_PYTHON_RESULT = 100_000
_LONGEST_VALUE = 80


class Call(NamedTuple):
    """A tool call with its result. A call whose result was never sent has not failed."""

    turn: int
    name: str
    arguments: str
    result: str | None

    @property
    def shown(self) -> str:
        """The arguments, as a reason quotes them."""
        return _shown(_decoded(self.arguments or "{}"))

    @property
    def failed(self) -> bool:
        result = _decoded(self.result or "")
        if not isinstance(result, dict):
            return isinstance(result, str) and bool(_ERROR.match(result))
        return (
            bool(result.get("error") or result.get("isError"))
            or any(str(result.get(flag)).lower() == "false" for flag in ("ok", "success"))
            or str(result.get("status")).lower() in ("error", "failed", "failure")
        )


def needs_tools(dataset: Dataset, scenario: Scenario) -> bool:
    """Whether the verdict cannot be given without the agent's tool calls."""
    forbidden = dataset.guidelines.never_call or scenario.guidelines.never_call
    fed = any("tools_called" in choice.variables for choice in dataset.evaluators or ())
    return bool(scenario.success.tools_called or forbidden or fed)


def calls_in(turns: Sequence[Turn]) -> list[Call]:
    """In order. A result belongs to the call with its id or, with no id, to the next in line."""
    calls: list[Call] = []
    waiting: dict[str | None, deque[int]] = {}
    for number, turn in enumerate(turns, 1):
        fresh: dict[str | None, deque[int]] = defaultdict(deque)
        for call in turn.agent.tool_calls:
            for key in {call.id, None}:
                fresh[key].append(len(calls))
            calls.append(Call(number, call.name, call.arguments, None))
        waiting.update(fresh)  # clients reuse ids from turn to turn
        for result in sorted(turn.agent.tool_results, key=lambda each: each.call_id not in fresh):
            line = waiting.get(result.call_id or None, deque())
            while line and calls[line[0]].result is not None:
                line.popleft()
            if line:
                calls[line[0]] = calls[line[0]]._replace(result=result.content)
    return calls


class ToolCheck:
    """Gives each expected call a successful call of its own, for as many as possible."""

    def __init__(self, expected: Sequence[ExpectedCall], turns: Sequence[Turn]) -> None:
        self.calls = calls_in(turns)
        self._expected = expected
        self._named: dict[str, list[int]] = defaultdict(list)
        for at, call in enumerate(self.calls):
            self._named[call.name].append(at)
        self._fitting = [
            [at for at in self._successful(entry.name) if not self._differences(entry, at)]
            for entry in expected
        ]
        self._candidates = [
            [at for at in fitting if not self._missing_before(entry, at)]
            for entry, fitting in zip(expected, self._fitting, strict=True)
        ]
        self._owners: dict[int, int] = {}
        """For each call that meets an entry, that entry's position."""
        for entry in range(len(expected)):
            self._assign(entry, set())

    @property
    def met(self) -> list[Call | None]:
        """For each expected call, the call that meets it."""
        by_entry = {entry: self.calls[at] for at, entry in self._owners.items()}
        return [by_entry.get(entry) for entry in range(len(self._expected))]

    def unaccounted(self, name: str) -> Call | None:
        """The first successful call of the tool that meets no expected call."""
        return next(
            (self.calls[at] for at in self._successful(name) if at not in self._owners), None
        )

    def shortfall(self, entry: ExpectedCall) -> str | None:
        """How the nearest call falls short of an entry that is not met, if the tool was called."""
        free = [at for at in self._named[entry.name] if at not in self._owners]
        if not free:
            return f"called {entry.name} too few times" if self._named[entry.name] else None
        at = min(free, key=lambda at: (len(self._differences(entry, at)), self.calls[at].failed))
        call, differences = self.calls[at], self._differences(entry, at)
        called = f"called {call.name} on turn {call.turn}"
        if differences:
            more = f", and {len(differences) - 3} more" if len(differences) > 3 else ""
            return f"{called} with the wrong arguments ({'; '.join(differences[:3])}{more})"
        if call.failed:
            return f"{called} without success ({_shown(_decoded(call.result or ''))})"
        return f"{called} with no successful call of {self._missing_before(entry, at)} before it"

    def _successful(self, name: str) -> list[int]:
        return [at for at in self._named[name] if not self.calls[at].failed]

    def _differences(self, entry: ExpectedCall, at: int) -> list[str]:
        if not entry.arguments:
            return []
        return list(_compare(entry.arguments, _decoded(self.calls[at].arguments or "{}"), ""))

    def _missing_before(self, entry: ExpectedCall, at: int) -> str | None:
        """A tool in `after` that no earlier call stands for. If it is expected too, as expected."""
        for name in entry.after:
            pairs = zip(self._expected, self._fitting, strict=True)
            fitting = [calls[:1] for other, calls in pairs if other.name == name]
            if not any(calls and calls[0] < at for calls in fitting or [self._successful(name)]):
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


def _compare(expected: Any, actual: Any, path: str) -> Iterator[str]:
    """Each place where the arguments differ from the expected subset."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key, value in expected.items():
            inner = f"{path}.{key}" if path else key
            if key in actual:
                yield from _compare(value, actual[key], inner)
            elif value is not None:
                yield f"{inner}: expected {_shown(value)}, got nothing"
    elif isinstance(expected, list | tuple) and isinstance(actual, list):
        if len(expected) != len(actual):
            yield f"{path}: expected a list of {len(expected)}, got a list of {len(actual)}"
        for at, (value, item) in enumerate(zip(expected, actual, strict=False)):
            yield from _compare(value, item, f"{path}[{at}]")
    elif not _equals(expected, actual):
        yield f"{path or 'arguments'}: expected {_shown(expected)}, got {_shown(actual)}"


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
    return str(value) if isinstance(value, str | Decimal) else json.dumps(value, default=float)


def _shown(value: Any) -> str:
    if isinstance(value, Pattern):
        return f"/{value.regex}/"
    text = (
        str(value)
        if isinstance(value, Decimal)
        else json.dumps(value, ensure_ascii=False, default=str)
    )
    return shorten(text, _LONGEST_VALUE)
