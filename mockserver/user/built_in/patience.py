"""How long the user stays with an agent that is getting nowhere."""

from collections.abc import Sequence

from simmock.mockserver.english.fields import Field
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.questions import Question
from simmock.mockserver.turns import Turn
from simmock.mockserver.user.built_in.signals import GREETING, HOLDING, ending_of, keywords_of

_NEW_WORDS_OF_PROGRESS = 5


class Patience:
    def __init__(self, turns: int) -> None:
        self._turns = turns
        self.idle = 0
        """How many turns in a row brought nothing new."""
        self._excused = 0
        """How many more of them were let pass as courtesies."""
        self._courtesies = [GREETING, HOLDING]
        """What the agent may still say once without trying the user's patience."""
        self._asked: set[str] = set()
        self._heard: set[str] = set()
        self._advances = 0

    def note(self, questions: Sequence[Question], given: set[Field]) -> bool:
        """Remember what the agent asked, and tell whether any of it is new."""
        known = len(self._asked)
        self._asked.update(
            q.form if q.form == "goal" else q.clause.text[:80] for q in questions if not q.fields
        )
        return len(self._asked) > known or any(not given.issuperset(q.fields) for q in questions)

    def restore(self) -> None:
        self.idle = self._excused = 0

    def spend(
        self, reading: Reading, asked_anew: bool, advances: int, turns: Sequence[Turn]
    ) -> None:
        text = reading.text[:1000].lower()
        new_words = reading.part(keywords_of) - self._heard
        self._heard |= new_words
        moved_on = asked_anew or advances > self._advances or _called_new_tool(turns)
        if len(new_words) >= _NEW_WORDS_OF_PROGRESS:
            moved_on = moved_on or not HOLDING.search(reading.part(ending_of))
        self._advances = max(advances, self._advances)
        used = (
            [] if moved_on and len(turns) > 1 else [c for c in self._courtesies if c.search(text)]
        )
        self._courtesies = [courtesy for courtesy in self._courtesies if courtesy not in used]
        if moved_on:
            self.restore()
        elif used:
            self._excused += 1
        else:
            self.idle += 1

    def is_spent(self, turns_left: int) -> bool:
        # Courtesies must not carry an agent that goes on stalling as far as the turn limit.
        is_last_chance = self.idle > 0 and turns_left == 1
        return self.idle + (self._excused if is_last_chance else 0) >= self._turns


def _called_new_tool(turns: Sequence[Turn]) -> bool:
    latest = {call.name for call in turns[-1].agent.tool_calls}
    return bool(latest) and not latest.issubset(
        call.name for turn in turns[:-1] for call in turn.agent.tool_calls
    )
