"""Which rules were put to the test, and a few examples of each breach."""

from collections import Counter, defaultdict

from simmock.contracts.reporting import Failure, Outcome
from simmock.mockserver.masking import masked
from simmock.mockserver.printable import shorten
from simmock.mockserver.rules import Rule

_EXAMPLES = 20
_LONGEST = 600
_MOST_KEYS = 200


class RuleScores:
    def __init__(self) -> None:
        self.keys: dict[str, None] = {}
        """The latest credentials seen. They are held only so that they can be masked."""
        self._tested: set[str] = set()
        self._breaches: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)

    def hide(self, key: str) -> None:
        if key and key not in self.keys:
            self.keys[key] = None
            if len(self.keys) > _MOST_KEYS:
                del self.keys[next(iter(self.keys))]

    def tested(self, *rules: Rule) -> None:
        self._tested.update([rule.id for rule in rules])

    def breaks(self, rule: Rule, is_broken: object) -> bool:
        """Notes that the rule was tested. If it was broken, go on to call `blame`."""
        self._tested.add(rule.id)
        return bool(is_broken)

    def blame(self, rule: Rule, message: str, expected: str = "", actual: str = "") -> None:
        cases = self._breaches[rule.id]
        case = tuple(shorten(masked(t, self.keys), _LONGEST) for t in (message, expected, actual))
        if len(cases) >= _EXAMPLES and case not in cases:
            case = "Further cases are not listed.", "", ""
        cases[case] += 1

    def outcome(self, rule: Rule) -> Outcome:
        failures = []
        for case, count in self._breaches[rule.id].items():
            # Again, since a key may have been quoted before it was seen in a header.
            message, expected, actual = (masked(text, self.keys) for text in case)
            times = f" This happened {count:,} times." * (count > 1)
            failures.append(Failure(message=message + times, expected=expected, actual=actual))
        untested = not failures and rule.id not in self._tested
        return Outcome(rule, failures, needs="traffic that puts it to the test" * untested)
