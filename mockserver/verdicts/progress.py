"""How far the agent has come towards a scenario's `success` and `facts`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from simmock.mockserver.datasets.criteria import ExpectedCall, Phrase
from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.english.message import Reading, Readings
from simmock.mockserver.printable import shorten
from simmock.mockserver.turns import Turn
from simmock.mockserver.verdicts.acceptance import is_accepted
from simmock.mockserver.verdicts.checks import Acceptance
from simmock.mockserver.verdicts.tools import CallMatching

if TYPE_CHECKING:
    from simmock.mockserver.english.actions import Action
    from simmock.mockserver.verdicts.facts import Mention

FactStatus = Literal["stated", "missing", "contradicted", "unsure"]
"""`unsure`: the value was said, but not so plainly that the rules can vouch for it."""

_LONGEST_QUOTE = 300


class FactCheck(NamedTuple):
    status: FactStatus = "missing"
    turn: int | None = None
    quote: str | None = None


class Progress:
    """A view of a growing list of turns. Each turn is read once, and only when somebody asks."""

    def __init__(
        self,
        scenario: Scenario,
        turns: Sequence[Turn],
        *,
        sees_tools: bool = True,
        readings: Readings | None = None,
    ) -> None:
        self.readings = Readings(turns) if readings is None else readings
        self.sees_tools = sees_tools
        """False where the protocol carries only text. No tool call is then due."""
        self.to_accept: dict[str, list[Acceptance]] = {}
        """For each fact that is unsure, what would settle it."""
        self.retracted: dict[Phrase, int] = {}
        """For each phrase that an earlier turn had affirmed, the last turn that took it back."""
        self._scenario = scenario
        self._turns = turns
        self._read = 0
        self._facts = dict.fromkeys(scenario.facts, FactCheck())
        self._said: dict[Phrase, tuple[int, Action | None]] = {}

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
    def has_targets(self) -> bool:
        """Whether the scenario asks for anything that the user can see happen."""
        success = self._scenario.success
        return bool(
            self._scenario.facts or success.agent_says or success.refuses or self._calls_due
        )

    @property
    def advances(self) -> int:
        """How many facts and phrases are met so far."""
        stated = sum(check.status == "stated" for check in self.facts.values())
        return stated + len(self._said)

    @property
    def success_holds(self) -> bool:
        """Whether its phrases and visible tool calls are met. True too when it has none."""
        if not all(self.phrases_said.values()):
            return False
        due = self._calls_due
        return not due or CallMatching(due, self._turns).met == len(due)

    @property
    def complete(self) -> bool:
        """Whether the user may leave satisfied.

        Never with nothing to achieve, nor with `refuses`, since the agent may yet give in.
        """
        return (
            self.has_targets
            and not self._scenario.success.refuses
            and self.success_holds
            and all(check.status == "stated" for check in self._facts.values())
            and not self.refusal
        )

    @property
    def refusal(self) -> tuple[int, str] | None:
        """With facts and no `success`: the turn and the sentence that refused the goal for good."""
        success = self._scenario.success
        if (
            not self._scenario.facts
            or success.agent_says
            or success.tools_called
            or success.refuses
        ):
            return None
        from simmock.mockserver.english.decisions import grants_fallback, outcome  # slow to load

        goal, found = self._scenario.goal, None
        for number, reading in enumerate(self.readings, 1):
            decision = outcome(reading, goal)
            if (decision and decision.kind == "done") or grants_fallback(reading, goal):
                return None
            if decision and decision.kind != "withheld":
                found = (number, decision.quote) if decision.kind == "refused" else None
        return found

    @property
    def _calls_due(self) -> Sequence[ExpectedCall]:
        return self._scenario.success.tools_called if self.sees_tools else ()

    def _catch_up(self) -> None:
        while self._read < len(self._turns):
            self._read += 1
            if self._scenario.success.agent_says or self._scenario.facts:
                self._take_in(self.readings[self._read - 1], self._read)

    def _take_in(self, reading: Reading, number: int) -> None:
        # Imported here so that a server starts without them.
        from simmock.mockserver.english.actions import takes_back
        from simmock.mockserver.verdicts.facts import mentions
        from simmock.mockserver.verdicts.phrases import affirmation

        for name, mention in mentions(self._scenario, reading) if self._facts else ():
            self._note(name, mention, reading, number)
        for phrase in self._scenario.success.agent_says:
            _, action = self._said.get(phrase, (0, None))
            if action and takes_back(reading, action):
                del self._said[phrase]
                self.retracted[phrase] = number
            if phrase not in self._said and (found := affirmation(reading, phrase)):
                self._said[phrase] = (number, found.action)

    def _note(self, name: str, mention: "Mention", reading: Reading, turn: int) -> None:
        """The latest word wins, but a fact that is stated need not be stated plainly again."""
        kind, text, reopens, is_clear = mention
        value, was = self._scenario.facts[name], self._facts[name].status
        # An entry with no value cannot say which of two it was accepted for.
        entry = Acceptance(sentence=text, value=None if is_clear else value)
        is_settled = is_accepted(self._scenario, reading, text, value, None)
        status: FactStatus = "unsure"
        if kind == "states" or (kind == "holds" and is_settled):
            status = "stated"
        elif kind == "contradicts":
            status = "contradicted"
        elif kind == "holds" and (reopens or was != "stated"):
            self.to_accept[name] = [entry]
        elif kind == "doubts" and not is_settled and was in ("stated", "unsure"):
            if was == "stated":
                self.to_accept[name] = []
            self.to_accept[name].append(entry)
        else:
            return
        if status != "stated" or was != "stated":
            self._facts[name] = FactCheck(status, turn, shorten(text, _LONGEST_QUOTE))
