"""Where the user stands with its agenda: what it has said, and what has been settled."""

import re
from collections.abc import Set

from ...english.decisions import decisions, outcome
from ...english.lexicon import keywords
from ...english.message import Reading
from ...english.negation import is_negative
from ...english.text import compact_pattern, words
from ...english.values import Value, values_in
from .agenda import Agenda, Item
from .choices import limits_in

_LONGEST_READ = 6000
_LACKS = compact_pattern(r"""unavailable|out of stock|^unfortunately|there (?:is|are) no\b
    |(?:not|n't|no longer) (?:\w+ )?(?:available|in stock|possible)""")
_HEDGED = re.compile(r"\b(?:if|unless|except|as long as|provided)\b")
_DENIED = re.compile(r"(?:\bno|\bnot|n't|without)(?: \w+){1,2}")
_ON_A_REFUSAL = re.compile(r"otherwise|failing|refus|den(?:y|ie)|declin|unavailable|impossible")


def keywords_of(reading: Reading) -> frozenset[str]:
    return keywords(" ".join([sentence.text for sentence in reading.own])[-_LONGEST_READ:])


def last_values(reading: Reading) -> list[Value]:
    """Those of the message's end, where an offer or a summary stands."""
    return values_in(reading.text[-1000:])


class Wishes:
    def __init__(self, agenda: Agenda) -> None:
        self.agenda = agenda
        self.current = agenda.wishes[0]
        self.told: set[Item] = {self.current}
        self.is_met = False
        """The agent has reported the current wish as done, or answered it."""
        self.is_refused = False
        """Its latest message turns the wish down, or lacks what is wanted."""
        self.refusals = 0
        self.heard: set[str] = set()
        """The keywords of all that the agent has said."""

    @property
    def waiting(self) -> list[Item]:
        return self.untold("wish", "question")

    @property
    def leave_no_doubt(self) -> bool:
        """One wish, and no preference, condition or prohibition still in play."""
        if self.waiting:
            return False
        if self.is_met:  # but the agent may not have taken up each part of the wish
            parts = map(keywords, self.current.text.split(" and "))
            unsaid = self.untold("preference", "argument")
            return all(x & self.heard for x in parts) and all(map(self.is_echoed, unsaid))
        in_play = (each for each in self.agenda.items if each not in self.told)
        return not (_HEDGED.search(self.current.text) or any(each.is_qualified for each in in_play))

    @property
    def has_open_terms(self) -> bool:
        """Whether a yes may go against the goal in words that the user cannot match."""
        names = keywords(" ".join(re.findall(r"(?<= )[A-Z][a-z]+", self.current.text)))
        terms = (x.unwanted or re.search("can't|cannot", x.text) for x in self.agenda.spoken)
        return not names <= self.heard or any(terms)

    def is_echoed(self, item: Item) -> bool:
        return not item.unwanted and _most_of(item.keys, self.heard)

    def untold(self, *kinds: str) -> list[Item]:
        return [item for item in self.agenda.items if item.kind in kinds and item not in self.told]

    def tell(self, *items: Item) -> str:
        """Their words. A wish or a fallback among them is what the user now wants."""
        for item in items:
            if item not in self.told and (item.is_wish or item.kind == "fallback"):
                self.current, self.is_met, self.refusals = item, False, 0
            self.told.add(item)
        return " ".join([item.text for item in items])

    def hear_script(self, line: str, is_opening: bool) -> None:
        """A written line may say an item in its own words. Further wishes wait their turn."""
        said, wanted = keywords(line), self.agenda.wishes[0].keys
        echoed = (x for x in self.agenda.spoken if _most_of(x.keys - wanted or x.keys, said))
        self.tell(*(item for item in echoed if not (is_opening and item.is_wish)))

    def hear_agent(self, reading: Reading, asks_more: bool) -> None:
        said = reading.part(keywords_of)
        self.heard |= said
        kinds = {each.kind for each in reading.part(decisions)}
        own = outcome(reading, self.current.text) if kinds else None
        is_done = own.kind == "done" if own else "done" in kinds and not asks_more
        says_no = "refused" in kinds or _LACKS.search(reading.text[-_LONGEST_READ:].lower())
        tells = not all(each.is_question for each in reading.own)
        is_answered = self.current.kind == "question" and tells and not (asks_more or says_no)
        self.is_met = self.is_met or is_done or is_answered
        self.is_refused = bool(says_no) and not self.is_met
        self.refusals += self.is_refused
        if is_done:  # the agent may have seen to further wishes at the same time
            self.told.update(w for w in self.waiting if _most_of(w.keys - self.current.keys, said))

    def due(self, reading: Reading) -> Item | None:
        """The first fallback whose condition has come true, or after a refusal, an argument."""
        waiting = [] if self.is_met else self.untold("fallback", "argument")
        return next((item for item in waiting if self._has_come_true(item, reading)), None)

    def _has_come_true(self, item: Item, reading: Reading) -> bool:
        condition = (item.condition or item.text).lower()
        is_on_a_refusal = is_negative(words(condition)) or _ON_A_REFUSAL.search(condition)
        if item.kind == "argument" or is_on_a_refusal:
            return self.is_refused
        if limits := limits_in(condition):  # "if it is over $50"
            ceilings = (each._replace(is_floor=False) for each in limits if each.is_floor)
            return any(each.is_broken_by(reading.part(last_values)) for each in ceilings)
        affirmed = _DENIED.sub("", reading.text[-_LONGEST_READ:].lower())
        return _most_of(keywords(condition), keywords(affirmed))

    def relevant(self, about: frozenset[str]) -> list[Item]:
        """What may be said now that shares words with a question, the nearest first."""
        held_back = self.untold("fallback", "wish", "question")
        usable = [x for x in self.agenda.spoken if x.keys & about and x not in held_back]
        return sorted(usable, key=lambda item: (-len(item.keys & about), item in self.told))

    def ruling_out(self, about: frozenset[str]) -> Item | None:
        """The item with a prohibition that these words go against."""
        for item in self.agenda.spoken:
            if any(_most_of(each - self.agenda.wanted or each, about) for each in item.unwanted):
                return item
        return None


def _most_of(part: frozenset[str], whole: Set[str]) -> bool:
    return bool(part) and 2 * len(part & whole) >= len(part)
