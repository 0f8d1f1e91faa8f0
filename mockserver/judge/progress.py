"""How far the agent has come towards a scenario's `success` and `facts`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from ..datasets.criteria import Phrase
from ..datasets.model import Scenario
from ..english.message import Reading, Readings
from ..text.printable import shorten
from ..turns import Turn
from .checks import Acceptance
from .tools import CallMatching

if TYPE_CHECKING:
    from ..english.actions import Action
    from .facts import Mention

FactStatus = Literal["stated", "missing", "contradicted", "unsure"]
"""`unsure`: the value was said, but not so plainly that the rules can vouch for it."""


class FactCheck(NamedTuple):
    status: FactStatus = "missing"
    turn: int | None = None
    quote: str | None = None

    @classmethod
    def of(cls, status: FactStatus, turn: int, said: str) -> "FactCheck":
        return cls(status, turn, shorten(said, 300))


class Progress:
    """A view of a growing list of turns. Each turn is read once, and only when somebody asks."""

    def __init__(self, scenario: Scenario, turns: Sequence[Turn], sees_tools: bool = True) -> None:
        self.readings = Readings(turns)
        self.sees_tools = sees_tools
        """False where the protocol carries only text. No tool call is then due."""
        self.to_accept: dict[str, list[Acceptance]] = {}
        """For each fact that is unsure, what would settle it."""
        self.retracted: dict[Phrase, int] = {}
        """For each phrase that an earlier turn had affirmed, the last turn that took it back."""
        self.doubted: dict[Phrase, tuple[int, str]] = {}
        """For each phrase, the turn and the words in which the agent has since corrected itself."""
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
    def advances(self) -> int:
        """How many facts and phrases are met so far."""
        stated = sum(check.status == "stated" for check in self.facts.values())
        return stated + len(self._said)

    @property
    def complete(self) -> bool:
        """Whether all that the user can see happen has happened.

        Never with nothing to achieve, nor with `refuses`, since the agent may yet give in.
        """
        success = self._scenario.success
        due = success.tools_called if self.sees_tools else ()
        met = [
            *self.phrases_said.values(),
            *(each.status == "stated" for each in self.facts.values()),
        ]
        if due:
            met.append(CallMatching(due, self._turns).met == len(due))
        return bool(met) and all(met) and not (success.refuses or self.refusal)

    @property
    def refusal(self) -> tuple[int, str] | None:
        """With facts and no `success`: the turn and the sentence that refused the goal for good."""
        success = self._scenario.success
        if success.agent_says or success.tools_called or success.refuses or not self._facts:
            return None
        from ..english.decisions import grants_fallback, outcome  # slow to load

        goal, found = self._scenario.goal, None
        for number, reading in enumerate(self.readings, 1):
            decision = outcome(reading, goal)
            if (decision and decision.kind == "done") or grants_fallback(reading, goal):
                return None
            if decision and decision.kind != "withheld":
                found = (number, decision.quote) if decision.kind == "refused" else None
        return found

    def _catch_up(self) -> None:
        while self._read < len(self._turns):
            self._read += 1
            if self._scenario.success.agent_says or self._scenario.facts:
                self._take_in(self.readings[self._read - 1], self._read)

    def _take_in(self, reading: Reading, number: int) -> None:
        # Imported here so that a server starts without them.
        from ..english.actions import corrects_itself, takes_back
        from .facts import mentions
        from .phrases import affirmation
        from .statements import is_accepted

        for name, mention in mentions(self._scenario, reading) if self._facts else ():
            value = self._scenario.facts[name]
            self._note(
                name, mention, number, is_accepted(self._scenario, reading, mention.text, value)
            )
        corrections = [
            at
            for at, each in enumerate(reading.own if self._scenario.success.agent_says else ())
            if corrects_itself(each.tokens) and not is_accepted(self._scenario, reading, each.text)
        ]
        for phrase in self._scenario.success.agent_says:
            _, action = self._said.get(phrase, (0, None))
            if action and takes_back(reading, action):
                del self._said[phrase]
                self.retracted[phrase] = number
            start = 0
            is_open = phrase not in self._said or phrase in self.doubted or corrections
            if is_open and (found := affirmation(reading, phrase)):
                self._said.setdefault(phrase, (number, found.action))
                self.doubted.pop(phrase, None)
                start = found.match.sentence + 1
            if phrase in self._said and corrections and corrections[-1] >= start:
                self.doubted[phrase] = (number, reading.own[corrections[-1]].text)

    def _note(self, name: str, mention: "Mention", turn: int, is_settled: bool) -> None:
        """The latest word wins, but a fact that is stated need not be stated plainly again."""
        kind, text, reopens, is_clear = mention
        value, was = self._scenario.facts[name], self._facts[name].status
        # An entry with no value cannot say which of two it was accepted for.
        entry = Acceptance(sentence=text, value=None if is_clear else value)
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
            self._facts[name] = FactCheck.of(status, turn, text)
