"""Which rules were put to the test, and a few examples of each breach."""

from collections import defaultdict
from dataclasses import dataclass

from simmock.contracts.reporting import Failure, Outcome
from simmock.mockserver.masking import masked
from simmock.mockserver.printable import shorten
from simmock.mockserver.rules import Rule

_EXAMPLES = 20
_LONGEST = 600
_MOST_KEYS = 200


@dataclass
class _Example:
    expected: str
    actual: str
    count: int = 0


class RuleScores:
    def __init__(self) -> None:
        self.keys: dict[str, None] = {}
        """The latest credentials seen. They are held only so that they can be masked."""
        self._tested: set[str] = set()
        self._breaches: dict[str, dict[str, _Example]] = defaultdict(dict)
        """By the rule's id, and then by message."""

    def hide(self, key: str) -> None:
        if key and key not in self.keys:
            self.keys[key] = None
            if len(self.keys) > _MOST_KEYS:
                del self.keys[next(iter(self.keys))]

    def tested(self, *rules: Rule) -> None:
        self._tested.update([rule.id for rule in rules])

    def blame(self, rule: Rule, message: str, expected: str = "", actual: str = "") -> None:
        message, examples = self._shown(message), self._breaches[rule.id]
        if len(examples) >= _EXAMPLES and message not in examples:
            message, expected, actual = "Further cases are not listed.", "", ""
        if message not in examples:
            examples[message] = _Example(self._shown(expected), self._shown(actual))
        examples[message].count += 1

    def outcome(self, rule: Rule) -> Outcome:
        # Masked again, since a key may have been quoted before it was seen in a header.
        failures = [
            Failure(
                message=self._shown(message)
                + f" This happened {each.count:,} times." * (each.count > 1),
                expected=self._shown(each.expected),
                actual=self._shown(each.actual),
            )
            for message, each in self._breaches[rule.id].items()
        ]
        untested = not failures and rule.id not in self._tested
        return Outcome(rule, failures, needs="traffic that puts it to the test" * untested)

    def _shown(self, text: str) -> str:
        return shorten(masked(text, self.keys), _LONGEST)
