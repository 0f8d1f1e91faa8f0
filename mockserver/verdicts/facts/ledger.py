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

        for name, status, is_firm, quote in read_mentions(self._scenario, reading):
            was = self.checks[name].status
            if was == "stated" and not (status == "contradicted" and is_firm):
                continue
            if status != "unsure" or was == "missing":
                self.checks[name] = FactCheck(status, turn, shorten(quote, _LONGEST_QUOTE))
