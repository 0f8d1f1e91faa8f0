"""A value that a dataset expects, held against one that `decoding` has read."""

import json
import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel

from ..datasets.base import MAX_DEPTH
from ..datasets.criteria import AnyOrder, Pattern
from ..english.patterns import spans
from ..text.decoding import is_cut, layers
from ..text.printable import shorten

_Seeker = TypeVar("_Seeker")
_Item = TypeVar("_Item")

_ABSENT = object()


class Difference(BaseModel):
    """An argument that is not as expected. `path` is such as "flights[0].date"."""

    path: str
    expected: str
    actual: str


class Mismatch(NamedTuple):
    path: str
    expected: Any
    actual: Any

    def in_words(self) -> Difference:
        is_number = isinstance(self.expected, str) and isinstance(self.actual, Decimal)
        return Difference(
            path=self.path[1:] or "arguments",
            expected=shorten(self.expected) if is_number else shown(self.expected),
            actual="nothing" if self.actual is _ABSENT else shown(self.actual),
        )


def is_result(expected: object, result: str) -> bool:
    """Whether the result is as expected, with its wrappers or without them."""
    # Where it was cut, "amount": 12 may have been 125.
    *outer, innermost = layers(result.rpartition(",")[0] if is_cut(result) else result)
    if isinstance(expected, dict):  # or `{error: null}` would hold of any wrapper
        outer = [each for each in outer if isinstance(each, dict) and each.keys() & expected.keys()]
    return any(not any(mismatches(expected, each)) for each in (*outer, innermost))


def mismatches(expected: object, actual: object, path: str = "") -> Iterator[Mismatch]:
    """Each place where the actual value differs from the expected subset."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key, value in expected.items():
            if key in actual or value is not None:
                yield from mismatches(value, actual.get(key, _ABSENT), f"{path}.{key}")
    elif isinstance(expected, list) and isinstance(actual, list):
        if len(expected) != len(actual):
            yield Mismatch(f"{path}.length", len(expected), len(actual))
        for at, (value, item) in enumerate(zip(expected, actual, strict=False)):
            yield from mismatches(value, item, f"{path}[{at}]")
    elif actual is _ABSENT or not _equals(expected, actual):
        yield Mismatch(path, expected, actual)


def _equals(expected: object, actual: object) -> bool:
    """A dataset's values are text as written, so the type that the agent sent decides."""
    if isinstance(expected, AnyOrder):
        return isinstance(actual, list) and _pair_off(expected.any_order, actual)
    if isinstance(expected, Pattern):
        text = actual if isinstance(actual, str) else _as_json(actual)
        return actual is not None and any(spans(expected.regex, text))
    if not isinstance(expected, str) or isinstance(actual, str):
        return bool(expected == actual)
    if isinstance(actual, bool):
        return expected.lower() in (("true", "yes") if actual else ("false", "no"))
    if re.match(r"0\d\d", expected):  # a code, such as a zip code, that has lost its zero
        return False
    try:
        return isinstance(actual, Decimal) and Decimal(expected) == actual
    except InvalidOperation:
        return False


def _pair_off(expected: list[object], actual: list[object]) -> bool:
    if len(expected) != len(actual):
        return False
    fitting = {
        n: [at for at, item in enumerate(actual) if not any(mismatches(value, item))]
        for n, value in enumerate(expected)
    }
    owners: dict[int, int] = {}
    return all(assign(seeker, fitting, owners) for seeker in fitting)


def assign(
    seeker: _Seeker, candidates: Mapping[_Seeker, Sequence[_Item]], owners: dict[_Item, _Seeker]
) -> bool:
    """Make the seeker the owner of one of its candidates, if need be by moving others to theirs."""
    asked_by: dict[_Item, tuple[_Seeker, _Item | None]] = {}
    queue: deque[tuple[_Seeker, _Item | None]] = deque([(seeker, None)])  # with the item it holds
    while queue:
        asker, held = queue.popleft()
        for item in candidates[asker]:
            if item in asked_by:
                continue
            asked_by[item] = asker, held
            if item not in owners:
                free: _Item | None = item
                while free is not None:
                    owners[free], free = asked_by[free]
                return True
            queue.append((owners[item], item))
    return False


def shown(value: object, length: int = 80) -> str:
    """An expected or an actual value, as JSON with each pattern between slashes."""
    return shorten(_as_json(value), length)


def _as_json(value: object, depth: int = 0) -> str:
    if depth > MAX_DEPTH:
        return "…"
    if isinstance(value, AnyOrder):
        value = {"any_order": value.any_order}
    if isinstance(value, dict):
        pairs = (f"{_as_json(key)}: {_as_json(item, depth + 1)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(_as_json(item, depth + 1) for item in value) + "]"
    if isinstance(value, Pattern):
        value = f"/{value.regex}/"
    return str(value) if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False)
