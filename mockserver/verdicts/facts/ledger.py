"""Where each of a scenario's facts stands, turn by turn."""

from typing import Literal, NamedTuple

from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.printable import shorten
from simmock.mockserver.reading.message import Reading

FactStatus = Literal["stated", "missing", "contradicted", "unsure"]
"""`unsure`: the right value was said, but the rules cannot tell that it was said of the fact."""

_LONGEST_QUOTE = 300


class FactCheck(NamedTuple):
    status: FactStatus = "missing"
    turn: int | None = None
    quote: str | None = None


class FactLedger:
    __slots__ = ("_scenario", "checks")

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self.checks = dict.fromkeys(scenario.facts, FactCheck())

    def take_in(self, reading: Reading, turn: int) -> None:
        if not self.checks:
            return
        # Imported here so that a server starts without the checker's tables.
        from simmock.mockserver.verdicts.facts.mentions import read_mentions

        said = [sentence.text for sentence in reading.own]
        if not said:
            return
        for name, right, firm, quote in read_mentions(
            self._scenario.facts, said, reading.heard[-1]
        ):
            if self.checks[name].status != "stated" or (firm and not right):
                status: FactStatus = "stated" if right else "contradicted"
                self.checks[name] = FactCheck(status, turn, shorten(quote, _LONGEST_QUOTE))
