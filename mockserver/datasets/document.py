"""A dataset as it was written, and what is wrong with it.

Readers turn each format into a `Document`. Every later step names a place by its keys, and only
the final message asks the document for line numbers.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from simmock.mockserver.datasets.limits import MAX_DEPTH
from simmock.mockserver.errors import InputError
from simmock.mockserver.printable import one_line, shorten

Keys = tuple[str | int, ...]

TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep"
_MOST_FOUND = 1000
_MOST_SHOWN = 50


class Problem(NamedTuple):
    keys: Keys
    message: str
    line: int | None = None


class GiveUp(Exception):
    """Reading on is pointless. The reason is among the document's problems."""


def _no_line(keys: Keys) -> None:
    return None


@dataclass
class Document:
    origin: str
    data: Any = None
    line_of: Callable[[Keys], int | None] = _no_line
    problems: list[Problem] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def report(self, keys: Keys, message: str, line: int | None = None) -> None:
        self.problems.append(Problem(keys, message, line))
        if len(self.problems) >= _MOST_FOUND:
            raise GiveUp

    def give_up(self, message: str, line: int | None = None, keys: Keys = ()) -> GiveUp:
        self.problems.append(Problem(keys, message, line))
        return GiveUp()

    def close(self) -> None:
        """Give each problem its line, and let go of the data and of the reader that holds it."""
        self.problems = [p._replace(line=p.line or self.line_of(p.keys)) for p in self.problems]
        self.data, self.line_of = None, _no_line

    def messages(self) -> list[str]:
        """One line for each problem, in the order of the file."""
        found = _most_telling(self.problems)
        lines = [self._describe(p) for p in sorted(found[:_MOST_SHOWN], key=lambda p: p.line or 0)]
        if len(self.problems) >= _MOST_FOUND:
            lines.append(f"{self.origin}: stopped after {_MOST_FOUND:,} problems")
        elif len(found) > _MOST_SHOWN:
            lines.append(f"{self.origin}: and {len(found) - _MOST_SHOWN} more")
        return lines

    def _describe(self, problem: Problem) -> str:
        # Lists count from 1, as they do in the names of CSV columns.
        path = ".".join(str(k + 1) if isinstance(k, int) else shorten(k, 40) for k in problem.keys)
        place = f"{self.origin}:{problem.line}" if problem.line else self.origin
        return ": ".join(filter(None, (place, path, shorten(problem.message, 500))))


def _most_telling(problems: list[Problem]) -> list[Problem]:
    """Put the first of each kind first, so that one mistake on every row hides no other."""
    first: dict[str, Problem] = {}
    for problem in problems:
        first.setdefault(problem.message, problem)
    return list(dict.fromkeys([*first.values(), *problems]))


def refusal(messages: Sequence[str]) -> InputError:
    return InputError("\n".join(map(one_line, messages)))


def quote(text: str) -> str:
    return repr(shorten(text, 60))


def repeated(key: str, first_line: int | None = None) -> str:
    first = f" (first on line {first_line})" if first_line else ""
    return f"the key {quote(key)} is repeated{first}. Keep one of them."
