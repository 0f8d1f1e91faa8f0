"""How far the agent has come towards a scenario's `success` and `facts`."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from simmock.mockserver.datasets.model import Phrase, Scenario
from simmock.mockserver.printable import shorten
from simmock.mockserver.reading.echoes import own_sentences
from simmock.mockserver.reading.message import Readings
from simmock.mockserver.turns import Turn
from simmock.mockserver.verdicts.phrases import Occurrence, affirmation, retracts

FactStatus = Literal["stated", "missing", "contradicted"]

_LONGEST_QUOTE = 300


class FactCheck(NamedTuple):
    status: FactStatus = "missing"
    turn: int | None = None
    quote: str | None = None


_MISSING = FactCheck()


class Progress:
    """A view of a growing list of turns. Each turn is read once, and only when somebody asks."""

    __slots__ = (
        "_called",
        "_facts",
        "_read",
        "_retracted",
        "_said",
        "_scenario",
        "_turns",
        "readings",
    )

    def __init__(self, scenario: Scenario, turns: Sequence[Turn]) -> None:
        self._scenario = scenario
        self._turns = turns
        self.readings = Readings(turns)
        self._read = 0
        self._facts = dict.fromkeys(scenario.facts, _MISSING)
        self._said: dict[Phrase, tuple[int, Occurrence]] = {}
        self._retracted: dict[Phrase, int] = {}
        self._called: dict[str, int] = {}

    @property
    def facts(self) -> dict[str, FactCheck]:
        """The latest word on each fact."""
        self._catch_up()
        return dict(self._facts)

    @property
    def phrases_said(self) -> dict[Phrase, int | None]:
        """For each phrase of `success.agent_says`, the turn since which it stands affirmed."""
        self._catch_up()
        turns = {phrase: number for phrase, (number, _) in self._said.items()}
        return {phrase: turns.get(phrase) for phrase in self._scenario.success.agent_says}

    @property
    def phrases_retracted(self) -> dict[Phrase, int]:
        """For each phrase that an earlier turn had affirmed, the last turn that took it back."""
        self._catch_up()
        return dict(self._retracted)

    @property
    def tools_called(self) -> dict[str, int | None]:
        """For each tool of `success.tools_called`, the first turn that called it."""
        self._catch_up()
        return {c.name: self._called.get(c.name) for c in self._scenario.success.tools_called}

    @property
    def success_holds(self) -> bool:
        """True too when the scenario has no `success`."""
        return all(self.phrases_said.values()) and all(self.tools_called.values())

    @property
    def complete(self) -> bool:
        """Whether the user may leave satisfied. Never true with nothing to achieve."""
        return (
            self._scenario.has_targets
            and self.success_holds
            and all(check.status == "stated" for check in self._facts.values())
        )

    def _catch_up(self) -> None:
        while self._read < len(self._turns):
            self._read += 1
            self._take_in(self._turns[self._read - 1], self._read)

    def _take_in(self, turn: Turn, number: int) -> None:
        success = self._scenario.success
        for call in turn.agent.tool_calls:
            self._called.setdefault(call.name, number)
        if not (success.agent_says or self._facts):
            return
        said = own_sentences(turn.agent.text, [earlier.user for earlier in self._turns[:number]])
        for phrase in success.agent_says:
            self._check_phrase(said, phrase, number)
        if self._facts and said:
            self._check_facts(said, turn.user, number)

    def _check_phrase(self, said: list[str], phrase: Phrase, number: int) -> None:
        if phrase in self._said and retracts(said, self._said[phrase][1]):
            del self._said[phrase]
            self._retracted[phrase] = number
        if phrase not in self._said and (found := affirmation(said, phrase)):
            self._said[phrase] = (number, found)

    def _check_facts(self, said: list[str], user_line: str, number: int) -> None:
        # Imported here so that a server starts without the checker's tables.
        from simmock.mockserver.verdicts.facts.mentions import read_mentions

        for name, right, firm, quote in read_mentions(self._scenario.facts, said, user_line):
            if self._facts[name].status != "stated" or (firm and not right):
                status: FactStatus = "stated" if right else "contradicted"
                self._facts[name] = FactCheck(status, number, shorten(quote, _LONGEST_QUOTE))
