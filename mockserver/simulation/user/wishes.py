"""Where each wish stands and which fallbacks are due, judged from what both sides have said."""

import re
from collections import Counter
from collections.abc import Sequence, Set

from simmock.mockserver.reading.decisions import decisions
from simmock.mockserver.reading.fields.vocabulary import keywords
from simmock.mockserver.reading.message import Reading
from simmock.mockserver.reading.outcomes import outcome
from simmock.mockserver.reading.questions import Question
from simmock.mockserver.simulation.user.agenda import Agenda, Item, ItemKind
from simmock.mockserver.simulation.user.conditions import comes_true, is_about_failure
from simmock.mockserver.simulation.user.signals import (
    HOLDING,
    UNAVAILABLE,
    WRAPS_UP,
    ending_of,
    goes_on,
    keywords_of,
    share,
)

_AGREES = re.compile(r"(?i)\W*(?:yes|thank|ok|great|sure)")
_IS_A_STEP = re.compile(r"\b(?:in order to|so that|so I can)\b")


class Wishes:
    def __init__(self, agenda: Agenda) -> None:
        self._agenda = agenda
        self.current = agenda.wishes[0]
        """What the conversation is about, even once that is settled."""
        self.open = [self.current]
        self.waiting = agenda.wishes[1:]
        """Not brought up so far, or passed over by the agent."""
        self.due: list[Item] = []
        """The fallbacks that the latest message calls for."""
        self.is_refused = self.is_granted = False
        """What the latest message did with a wish."""
        self.refusals: Counter[Item] = Counter()
        self.any_met = False
        self._used: set[Item] = set()
        self._told: set[str] = set()
        self._heard: set[str] = set()
        """The agent's keywords since it last settled something."""

    def usable(self) -> list[Item]:
        """What the user may say by now: no stage direction, and no fallback before its time."""
        return [item for item in self._agenda.spoken if not item.condition or item in self._used]

    def is_told(self, item: Item) -> bool:
        return item in self._used or share(item.keywords, self._told) > 0.8

    def untold(self, kind: ItemKind) -> list[Item]:
        """Untold items of a kind, less those that only say what the user would put up with."""
        items = (item for item in self.usable() if item.kind == kind)
        return [item for item in items if not (self.is_told(item) or item.is_concession)]

    def use(self, item: Item) -> str:
        """Note that the user says an item, and give its words."""
        text = item.text.replace(" also ", " ", 1) if item in self._used else item.text
        self._used.add(item)
        wish = item.wish if item.condition else None
        gives_up = (
            wish and item.kind == "rules out" and (wish.verb in item.keywords or " any" in text)
        )
        if wish and (item.is_wish or gives_up):
            # A fallback takes the place of its wish, unless it is a step towards it.
            self.open = [other for other in self.open if other is not wish]
            self.waiting[:0] = [wish] * bool(_IS_A_STEP.search(text) and wish not in self.waiting)
        if item.is_wish or gives_up:
            self._raise(item)
            self.current = item
        return text

    def hear_user(self, line: str) -> None:
        """Take in a line of the user's, which a script or a rule may have put in other words."""
        said = keywords(line)
        self._told |= said
        for wish in self.waiting:
            is_asked = wish.verb in said or wish.kind == "question"
            if self._is_named(wish, said, 0.5 if is_asked else 0.7):
                self.current = self.current if self.open else wish
                self._raise(wish)
        for item in self._unused_fallbacks():
            is_whole = item.gist <= said and len(self._agenda.telling[item]) > 1
            if is_whole or (item in self.due and self._is_named(item, said, 0.3)):
                self.use(item)

    def hear_agent(self, reading: Reading, questions: Sequence[Question]) -> None:
        said, ending = reading.part(keywords_of), reading.part(ending_of)
        self._heard |= said
        is_asking = any(map(goes_on, questions))
        wraps_up = not is_asking and WRAPS_UP.search(ending) is not None
        is_closing = wraps_up or not (is_asking or HOLDING.search(ending))
        granted, refused, is_any_done = self._decided(reading, is_closing)
        self.is_refused, self.is_granted = bool(refused), bool(granted)
        self.refusals.update(refused)
        self.current = refused[0] if refused else self.current
        self.open = [wish for wish in self.open if wish not in refused]
        if granted or (
            is_closing and not refused and (is_any_done or self._seems_met(reading, wraps_up))
        ):
            self._settle(granted, said, is_closing)
        self.due = self._fallbacks_due(reading, questions)

    def _decided(self, reading: Reading, is_closing: bool) -> tuple[list[Item], list[Item], bool]:
        """The wishes granted, those refused, and whether anything at all is reported as done."""
        decided = reading.part(decisions)
        # "Not without the code" is a refusal too, unless the agent goes on to ask for the code.
        refusing = ("refused", "withheld") if is_closing else ("refused",)
        against = keywords(" ".join([d.quote for d in decided if d.kind in refusing]))
        done = keywords(" ".join([d.quote for d in decided if d.kind == "done"]))
        is_any_refused = any(decision.kind in refusing for decision in decided)
        wishes = (self.open or [self.current]) if done or is_any_refused else []
        kinds = {wish: found.kind for wish in wishes if (found := outcome(reading, wish.text))}
        granted = [w for w in wishes if (kinds[w] == "done" if w in kinds else w.verb in done)]
        refused = [wish for wish in wishes if kinds.get(wish) in refusing]
        if is_any_refused and not (granted or refused or (done and is_closing)):
            # The agent may refuse in other words than the wish has.
            refused = [wish for wish in wishes if wish.kind == "wish" and wish.gist & against][:1]
            refused = refused or [self.current] * (is_closing and self.current.kind == "wish")
        if is_closing and not (done or refused) and self.current.kind == "wish":
            lacking = [s.text for s in reading.own[:3] if UNAVAILABLE.search(s.text.lower())]
            refused = [self.current] * bool(self.current.gist & keywords(" ".join(lacking)))
        return granted, refused, bool(done)

    def _seems_met(self, reading: Reading, wraps_up: bool) -> bool:
        """Whether a message that reports nothing as done still seems to meet the current wish."""
        said = reading.part(keywords_of)
        if not self.open:
            return False
        if self.current.keywords & said or len(said) > 8:
            return wraps_up or self.current.kind == "question"
        return wraps_up and bool(len(reading.heard) > 1 or _AGREES.match(reading.heard[-1]))

    def _settle(self, granted: list[Item], said: frozenset[str], is_closing: bool) -> None:
        self.any_met = True
        covered = [w for w in self.open if is_closing and self._is_named(w, self._heard, 0.3)]
        settled = {*granted, *covered} or {self.current}
        self.open = [wish for wish in self.open if wish not in settled]
        self.waiting = [wish for wish in self.waiting if not self._is_met_unasked(wish, said)]
        if is_closing:  # what the agent passed over is brought up once more, by itself
            spoken_alone = {*self._used, self._agenda.wishes[0]}
            self.waiting[:0] = [wish for wish in self.open if wish not in spoken_alone]
            self.open, self._heard = [], set()
        elif self.open:
            self.current = self.open[0]

    def _is_met_unasked(self, wish: Item, said: frozenset[str]) -> bool:
        """As a wish for a refund is by "it is cancelled, and the refund is on its way"."""
        things = (self._agenda.telling[wish] or wish.gist) - {wish.verb}
        is_named = share(things, self._heard if self.refusals[wish] else said) >= 0.5
        if wish.kind == "question":
            return share(things, said) > 0.7
        return is_named and (not wish.verb or wish.verb in said)

    def _raise(self, wish: Item) -> None:
        self.waiting = [other for other in self.waiting if other is not wish]
        self.open += [wish] * (wish not in self.open)

    def _is_named(self, item: Item, said: Set[str], enough: float) -> bool:
        return share(self._agenda.telling[item] or item.gist, said) >= enough

    def _unused_fallbacks(self) -> list[Item]:
        unused = [item for item in self._agenda.spoken if item.condition and item not in self._used]
        later = [
            wish for wish in self.waiting if not wish.whole or wish.whole != self.current.whole
        ]
        return [item for item in unused if item.wish not in later or item.wish is self.current.wish]

    def _fallbacks_due(self, reading: Reading, questions: Sequence[Question]) -> list[Item]:
        """The items under the first condition that this message makes true."""
        unused = self._unused_fallbacks()
        own = [i for i in unused if i.wish in (self.current, self.current.wish, *self.open)]
        # A refusal calls for the fallback, even for another reason than the goal foresaw.
        failed = [i for i in own if self.is_refused and is_about_failure(i.condition)]
        due = [i for i in unused if i in failed or comes_true(i, reading, questions, i in own)]
        return [
            i for i in unused if due and (i.condition, i.wish) == (due[0].condition, due[0].wish)
        ]
