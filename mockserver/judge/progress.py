"""How far the agent has come towards a scenario's `success` and `facts`."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ..datasets.criteria import Phrase
from ..datasets.model import Scenario
from ..english.decisions import grants_fallback, outcome
from ..english.message import Reading, Readings
from ..english.retractions import Claim, denial_of
from ..text.printable import shorten
from ..turns import Turn
from .checks import About, Acceptance, Check, quoted
from .facts import Mention, mentions
from .phrases import claim, label, later_doubts
from .statements import is_accepted
from .tools import CallMatching

FactStatus = Literal["stated", "missing", "contradicted", "unsure"]
"""`unsure`: the value was said, but not so plainly that the rules can vouch for it."""


class FactCheck(NamedTuple):
    status: FactStatus = "missing"
    turn: int | None = None
    quote: str | None = None

    @classmethod
    def of(cls, status: FactStatus, turn: int, said: str) -> "FactCheck":
        return cls(status, turn, shorten(said, 300))


class Required:
    """A phrase of `success.agent_says`, followed from turn to turn."""

    def __init__(self, phrase: Phrase, scenario: Scenario) -> None:
        self.phrase = phrase
        self.since: int | None = None
        """The turn since which it stands affirmed."""
        self.check: Check | None = None
        """None until it is first affirmed."""
        self._scenario = scenario
        self._claim: Claim | None = None

    def take_in(self, reading: Reading, turn: int) -> None:
        about, shown = About("agent_says", label(self.phrase)), quoted(label(self.phrase))
        retractions = self._claim.retractions(reading) if self._claim else []
        if any(each.is_plain for each in retractions):
            self.since = self._claim = None
            self.check = about.fails(f"took back {shown} on turn {turn}", turn=turn)
        sentences = later_doubts(reading, retractions) if self._claim else []
        if self._claim and (denial := denial_of(self._claim.sentence, reading)):
            sentences = list(dict.fromkeys([denial, *sentences]))
        is_proved = self.check and self.check.outcome == "holds"
        if is_proved and not sentences:
            return
        if found := claim(reading, self.phrase):
            sentences = found.doubts
            if not is_proved:
                self.since, self._claim = turn, found.claim
                self.check = about.holds(f"said {shown} on turn {turn}")
        if unread := [each for each in sentences if not is_accepted(self._scenario, reading, each)]:
            note = (
                f"{quoted(unread[0])} on turn {turn} leaves {shown} in doubt (if it stands, "
                "add that sentence to `accepted`, or use --judge-model)"
            )
            self.check = about.for_a_model(note, [Acceptance(sentence=each) for each in unread])


class Progress:
    """A view of a growing list of turns. Each turn is read once, and only when somebody asks."""

    def __init__(self, scenario: Scenario, turns: Sequence[Turn], sees_tools: bool = True) -> None:
        self.readings = Readings(turns)
        self.to_accept: dict[str, list[Acceptance]] = {}
        """For each fact that is unsure, what would settle it."""
        self._scenario = scenario
        self._turns = turns
        self._due = scenario.success.tools_called if sees_tools else ()
        """Where the protocol carries only text, no tool call is due."""
        self._read = 0
        self._facts = dict.fromkeys(scenario.facts, FactCheck())
        self._just_told: set[str] = set()
        self._required = [
            Required(phrase, scenario) for phrase in dict.fromkeys(scenario.success.agent_says)
        ]

    @property
    def facts(self) -> dict[str, FactCheck]:
        """The latest word on each fact."""
        self._catch_up()
        return dict(self._facts)

    @property
    def required(self) -> list[Required]:
        self._catch_up()
        return self._required

    @property
    def phrases_said(self) -> dict[Phrase, int | None]:
        return {each.phrase: each.since for each in self.required}

    @property
    def advances(self) -> int:
        """How many facts and phrases are met so far."""
        stated = sum(check.status == "stated" for check in self.facts.values())
        return stated + sum(each.since is not None for each in self.required)

    @property
    def complete(self) -> bool:
        """Whether all that the user can see happen has happened.

        Never with nothing to achieve, nor with `refuses`, since the agent may yet give in.
        """
        met = self.advances + (CallMatching(self._due, self._turns).met if self._due else 0)
        wanted = len(self._facts) + len(self._required) + len(self._due)
        return 0 < wanted == met and not (self._scenario.success.refuses or self.refusal)

    @property
    def refusal(self) -> tuple[int, str] | None:
        """With facts and no `success`: the turn and the sentence that refused the goal for good."""
        success, goal, found = self._scenario.success, self._scenario.goal, None
        if success.agent_says or success.tools_called or success.refuses or not self._facts:
            return None
        for number, reading in enumerate(self.readings, 1):
            decision = outcome(reading, goal)
            if (decision and decision.kind == "done") or grants_fallback(reading, goal):
                return None
            if decision and decision.kind != "withheld":
                found = (number, decision.quote) if decision.kind == "refused" else None
        return found

    def _catch_up(self) -> None:
        while (self._facts or self._required) and self._read < len(self._turns):
            reading = self.readings[self._read]
            self._read += 1
            if self._facts:
                found = [
                    *self._denials(reading),
                    *mentions(self._scenario, reading, self._just_told),
                ]
                self._just_told = {name for name, _ in found}
                for name, mention in found:
                    self._note(name, mention, reading)
            for each in self._required:
                each.take_in(reading, self._read)

    def _denials(self, reading: Reading) -> Iterator[tuple[str, Mention]]:
        for name, (_, _, said) in self._facts.items():
            if said and (denial := denial_of(said, reading)):
                yield name, Mention("doubts", denial)

    def _note(self, name: str, mention: Mention, reading: Reading) -> None:
        """The latest word wins, but a fact that is stated need not be stated plainly again."""
        kind, text, reopens, is_clear = mention
        value, was = self._scenario.facts[name], self._facts[name].status
        is_settled = is_accepted(self._scenario, reading, text, value)
        # An entry with no value cannot say what it was accepted for: which of two, or a refusal.
        needs_value = not is_clear or self._scenario.success.refuses
        entry = Acceptance(sentence=text, value=value if needs_value else None)
        status: FactStatus = "unsure"
        if kind == "states" or (kind == "holds" and is_settled):
            status = "stated"
        elif kind == "contradicts":
            status = "contradicted"
        elif kind == "holds" and (reopens or was != "stated"):
            self.to_accept[name] = [entry]
        elif kind == "doubts" and not is_settled and was in ("stated", "unsure"):
            self.to_accept[name] = [*self.to_accept[name], entry] if was == "unsure" else [entry]
        else:
            return
        if status != "stated" or was != "stated":
            self._facts[name] = FactCheck.of(status, self._read, text)
