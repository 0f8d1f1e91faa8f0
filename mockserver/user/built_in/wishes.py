"""Where each wish stands and which fallbacks are due, judged from what both sides have said."""

import re
from collections import Counter
from collections.abc import Sequence, Set

from simmock.mockserver.english.decisions import decisions
from simmock.mockserver.english.fields.vocabulary import keywords
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.outcomes import outcome
from simmock.mockserver.english.questions import Question
from simmock.mockserver.user.built_in.conditions import comes_true, is_about_failure
from simmock.mockserver.user.built_in.items import Agenda, GoalItem, ItemKind
from simmock.mockserver.user.built_in.signals import (
    HOLDING,
    UNAVAILABLE,
    WRAPS_UP,
    ending_of,
    goes_on,
    keywords_of,
    share,
)

_AGREES = re.compile(r"(?i)\W*(?:yes|thank|ok|great)")
_LONGEST_TOPIC = 70  # in keywords. A longer message names things in passing
_IS_A_STEP = re.compile(r"\b(?:in order to|so that|so I can)\b")


class Wishes:
    def __init__(self, agenda: Agenda, notes: Sequence[GoalItem], expects_refusal: bool) -> None:
        self._expects_refusal = expects_refusal
        self.notes = notes
        """What plain-text `user_data` tells besides its fields."""
        self._agenda = agenda
        self.current = agenda.wishes[0]
        """What the conversation is about, even once that is settled."""
        self.open = [self.current]
        self.waiting = agenda.wishes[1:]
        """Not brought up so far, or passed over by the agent."""
        self.due: list[GoalItem] = []
        """The fallbacks that the latest message calls for."""
        self.is_refused = self.is_granted = False
        """What the latest message did with a wish."""
        self.refusals: Counter[GoalItem] = Counter()
        self.any_met = False
        self.was_unavailable = False
        """Whether the agent has said that something about the open wishes is not to be had."""
        self._used: set[GoalItem] = set()
        self._told: set[str] = set()
        self.values = " ".join([item.text for item in agenda.spoken])
        """The goal, and each line of the user's that has a figure in it."""
        self._last_line = self._last_message = frozenset[str]()
        self._was_closing = False

    def usable(self) -> list[GoalItem]:
        """What the user may say by now: no stage direction, and no fallback before its time."""
        items = (*self._agenda.spoken, *self.notes)
        return [item for item in items if not item.condition or item in self._used]

    def is_told(self, item: GoalItem) -> bool:
        return item in self._used or share(item.keywords, self._told) > 0.8

    def untold(self, kind: ItemKind) -> list[GoalItem]:
        """Untold items of a kind, less those that only say what the user would put up with."""
        items = (item for item in self.usable() if item.kind == kind)
        return [item for item in items if not (self.is_told(item) or item.is_concession)]

    def use(self, item: GoalItem) -> str:
        """Note that the user says an item, and give its words."""
        text = (
            item.text.replace(" also ", " ", 1) if item in (*self._used, *self.open) else item.text
        )
        self._used.add(item)
        wish = item.wish if item.condition else None
        gives_up = (
            wish and item.kind == "rules out" and (wish.verb in item.keywords or " any" in text)
        )
        if wish and (item.is_wish or gives_up):
            # A fallback takes the place of its wish, unless it is a step towards it.
            self.open = [other for other in self.open if other is not wish]
            self.waiting[:0] = [wish] * bool(_IS_A_STEP.search(text) and wish not in self.waiting)
        if gives_up and " any" in text:
            self.open, self.waiting = [], []
        if item.is_wish or gives_up:
            self._raise(item)
            self.current = item
        return text

    def hear_user(self, line: str, is_written: bool) -> None:
        """Take in a line of the user's. A script or a rule puts wishes in its own words."""
        said = self._last_line = keywords(line)
        self._told |= said
        self.values += f" {line}" if re.search(r"\d|day\b", line) else ""
        for wish in self.waiting:
            is_asked = wish.verb in said or wish.kind == "question"
            is_named = is_written and not wish.verb and len(self._agenda.telling[wish] & said) > 1
            if is_named or self._is_named(wish, said, 0.5 if is_asked else 0.7):
                self.current = self.current if self.open else wish
                self._raise(wish)
        if not is_written:
            return
        for item in self._unused_fallbacks():
            telling = self._agenda.telling[item]
            is_taken = item in self.due and (telling & said or line.startswith("No"))
            if is_taken or (item.gist <= said and len(telling) > 1):
                self.use(item)
        # With nothing open, a line that brings anything up most likely brings up the next wish.
        wishes = [*self.waiting, *self.refusals]
        scores = {wish: share(self._agenda.telling[wish] or wish.gist, said) for wish in wishes}
        best = max(scores, key=scores.__getitem__, default=None)
        if best and not self.open and (scores[best] or (self._was_closing and len(said) > 1)):
            self._raise(best)
            self.current = best

    def hear_agent(self, reading: Reading, questions: Sequence[Question]) -> None:
        said, ending = reading.part(keywords_of), reading.part(ending_of)
        is_asking = any(map(goes_on, questions))
        wraps_up = not is_asking and WRAPS_UP.search(ending) is not None
        is_closing = wraps_up or not (is_asking or HOLDING.search(ending))
        if is_asking:
            self._follow_topic(said)
        granted, refused, is_any_done = self._decided(reading, is_closing)
        if is_closing and not (refused or is_any_done) and (wraps_up or "?" not in ending):
            refused = [self.current] * self._is_not_to_be_had(reading)
        self.is_refused, self.is_granted = bool(refused), bool(granted)
        self.refusals.update(refused)
        self.current = refused[0] if refused else self.current
        self.open = [wish for wish in self.open if wish not in refused]
        is_met = is_closing and (is_any_done or self._seems_met(reading, wraps_up))
        if granted or (is_met and not refused):
            self._settle(granted, said, is_closing)
        elif not refused and self._answers_then_offers(reading, questions):
            self._settle([self.current], said, is_closing=False)
        is_lacking = refused or UNAVAILABLE.search(reading.text[:400].lower())
        self.was_unavailable = bool(is_lacking or (self.was_unavailable and self.open))
        self.due = self._fallbacks_due(reading, questions)
        self._last_message, self._was_closing = said, is_closing

    def _is_not_to_be_had(self, reading: Reading) -> bool:
        """Once a request that should be refused has been, all but granting it is one more no."""
        if self._expects_refusal and self.refusals[self.current]:
            return True
        lacking = [s.text for s in reading.own[:3] if UNAVAILABLE.search(s.text.lower())]
        return self.current.kind == "wish" and bool(self.current.gist & keywords(" ".join(lacking)))

    def _answers_then_offers(self, reading: Reading, questions: Sequence[Question]) -> bool:
        is_named = (
            self.current.kind == "question"
            and len(self.current.gist & reading.part(keywords_of)) > 1
        )
        return is_named and len(reading.own) > 1 and all(q.form == "yes_no" for q in questions)

    def _follow_topic(self, said: frozenset[str]) -> None:
        """The agent may take up a wish that the user has not raised in so many words."""
        for wish in self.waiting[:2]:
            things = (self._agenda.telling[wish] or wish.gist) - {wish.verb}
            is_named = share(things, said) >= (0.6 if self.open else 0.3) and bool(things & said)
            if is_named and (
                not self.open or (wish.verb in said | {""} and len(said) < _LONGEST_TOPIC)
            ):
                self.current = self.current if self.current in self.open else wish
                self._raise(wish)

    def _decided(
        self, reading: Reading, is_closing: bool
    ) -> tuple[list[GoalItem], list[GoalItem], bool]:
        """The wishes granted, those refused, and whether anything at all is reported as done."""
        decided = reading.part(decisions)
        # "Not without the code" is a refusal too, unless the agent goes on to ask for the code.
        refusing = ("refused", "withheld") if is_closing else ("refused",)
        against = keywords(" ".join([d.quote for d in decided if d.kind in refusing]))
        done = keywords(" ".join([d.quote for d in decided if d.kind == "done"]))
        deeds = keywords(" ".join([d.verb for d in decided if d.kind == "done"]))
        is_any_refused = any(decision.kind in refusing for decision in decided)
        wishes = (self.open or [self.current]) if done or is_any_refused else []
        kinds = {wish: found.kind for wish in wishes if (found := outcome(reading, wish.text))}
        granted = [w for w in wishes if (kinds[w] == "done" if w in kinds else w.verb in deeds)]
        refused = [wish for wish in wishes if kinds.get(wish) in refusing]
        if is_any_refused and not (granted or refused or (done and is_closing)):
            # The agent may refuse in other words than the wish has.
            # To a question, though, "pets are not allowed" is an answer.
            is_own = any(d.is_own and d.kind in refusing for d in decided)
            refusable = [wish for wish in wishes if is_own or wish.kind == "wish"]
            refused = [wish for wish in refusable if wish.gist & against][:1]
            refused = refused or [self.current] * (is_closing and self.current in refusable)
        if refused:  # "there is no refund" also answers a wish that is still to come
            moot = [
                w for w in self.waiting if w.sentence == refused[0].sentence and w.kind == "wish"
            ]
            moot = [w for w in moot if w.verb in against | {""} and self._is_named(w, against, 0.5)]
            self.waiting = [wish for wish in self.waiting if wish not in moot]
        return granted, refused, bool(done)

    def _seems_met(self, reading: Reading, wraps_up: bool) -> bool:
        """Whether a message that reports nothing as done still seems to meet the current wish."""
        said = reading.part(keywords_of)
        if not self.open:
            return False
        is_about_it = bool(self.current.keywords & said or len(said) > 8)
        was_agreed = _AGREES.match(reading.heard[-1]) is not None
        if self.current.kind == "question" and (
            is_about_it or re.match(r"(?:Yes|No)\b", reading.text)
        ):
            return True
        if wraps_up:
            return is_about_it or was_agreed or len(reading.heard) > 1
        return is_about_it and was_agreed and "?" not in reading.part(ending_of)

    def _settle(self, granted: list[GoalItem], said: frozenset[str], is_closing: bool) -> None:
        self.any_met = True
        lately = said | self._last_message
        covered = [wish for wish in self.open if is_closing and self._is_named(wish, lately, 0.3)]
        settled = {*granted, *covered} or {self.current}
        self.open = [wish for wish in self.open if wish not in settled]
        self.waiting = [wish for wish in self.waiting if not self._is_met_unasked(wish, said)]
        if is_closing:  # what the agent passed over is brought up once more, by itself
            spoken_alone = {*self._used, self._agenda.wishes[0]}
            self.waiting[:0] = [wish for wish in self.open if wish not in spoken_alone]
            self.open = []
        elif self.open:
            self.current = self.open[0]

    def _is_met_unasked(self, wish: GoalItem, said: frozenset[str]) -> bool:
        """As a wish for a refund is by "it is cancelled, and the refund is on its way"."""
        things = (self._agenda.telling[wish] or wish.gist) - {wish.verb}
        if wish.kind == "question" or not (things or wish.verb):
            return bool(things) and share(things, said) >= 0.65
        if wish.verb and wish.verb not in said:  # "paperless billing is now on"
            return len(things) > 1 and things <= said
        lately = said | self._last_message if self.refusals[wish] else said
        return share(things, lately | self._last_line if wish.verb else lately) >= 0.5

    def _raise(self, wish: GoalItem) -> None:
        self.waiting = [other for other in self.waiting if other is not wish]
        self.open += [wish] * (wish not in self.open)

    def _is_named(self, item: GoalItem, said: Set[str], enough: float) -> bool:
        return share(self._agenda.telling[item] or item.gist, said) >= enough

    def _unused_fallbacks(self) -> list[GoalItem]:
        unused = [item for item in self._agenda.spoken if item.condition and item not in self._used]
        # A fallback may be meant for any wish of the sentence before it.
        later = [wish for wish in self.waiting if wish.sentence != self.current.sentence]
        return [item for item in unused if item.wish not in later or item.wish is self.current.wish]

    def _fallbacks_due(self, reading: Reading, questions: Sequence[Question]) -> list[GoalItem]:
        """The items under the first condition that this message makes true."""
        unused = self._unused_fallbacks()
        ours = {wish.sentence for wish in (self.current, self.current.wish, *self.open) if wish}
        own = [item for item in unused if item.wish and item.wish.sentence in ours]
        own = [] if self.is_granted and not self.open else own
        # A refusal calls for the fallback, even for another reason than the goal foresaw.
        failed = [i for i in own if self.is_refused and is_about_failure(i.condition)]
        due = [i for i in unused if i in failed or comes_true(i, reading, questions, i in own)]
        return [
            i for i in unused if due and (i.condition, i.wish) == (due[0].condition, due[0].wish)
        ]
