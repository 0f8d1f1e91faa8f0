"""Which rules were put to the test, and a few examples of each breach."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from simmock.mockserver.rules import Rule
from simmock.mockserver.text.printable import counted, shorten

from ..reporting import Failure, Outcome

_EXAMPLES = 10
_LONGEST_MESSAGE = 4000
_LONGEST_QUOTE = 400


class Scoreboard:
    def __init__(self, without_keys: Callable[[str], str]) -> None:
        self._without_keys = without_keys
        self.tested: set[str] = set()
        """Like all else here, it goes by the rules' ids."""
        self._examples: dict[str, dict[str, Failure]] = defaultdict(dict)
        self._counts: Counter[tuple[str, str | None]] = Counter()
        """By the example's message, and under None for the cases that have no example."""

    def blame(
        self, rule: str, message: str, wanted: str = "", actual: str = "", curl: Iterable[str] = ()
    ) -> None:
        examples = self._examples[rule]
        if message not in examples and len(examples) < _EXAMPLES:
            examples[message] = self._failure(message, wanted, actual, curl)
        self._counts[rule, message if message in examples else None] += 1

    def outcome(self, rule: Rule, needs: str = "", error: str = "") -> Outcome:
        failures = []
        for message, each in self._examples[rule.id].items():
            # Masked again, since a key may have been quoted before it was known as one.
            failures.append(self._failure(each.message, each.expected, each.actual, each.reproduce))
            if (count := self._counts[rule.id, message]) > 1:
                failures[-1].message += f" This happened {count:,} times."
        if unlisted := self._counts[rule.id, None]:
            failures[-1].message += f" Not listed: {counted(unlisted, 'further case')}."
        if not (needs or failures or rule.id in self.tested):
            needs = "traffic that puts it to the test"
        return Outcome(rule, failures, needs, error)

    def _failure(self, message: str, expected: str, actual: str, curl: Iterable[str]) -> Failure:
        return Failure(
            message=shorten(self._without_keys(message), _LONGEST_MESSAGE),
            expected=shorten(self._without_keys(expected), _LONGEST_QUOTE),
            actual=shorten(self._without_keys(actual), _LONGEST_QUOTE),
            reproduce=list(curl),
        )
