"""Where the user stands with its agenda: what it has said, and what has been settled."""

import re
from collections.abc import Iterable, Set
from functools import cached_property

from simmock.mockserver.english.decisions import decisions, outcome
from simmock.mockserver.english.lexicon import keywords
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.negation import is_negative
from simmock.mockserver.english.text import compact_pattern, words
from simmock.mockserver.english.values import Value, values_in
from simmock.mockserver.user.built_in.agenda import Agenda
from simmock.mockserver.user.built_in.items import UNWANTED, Item
from simmock.mockserver.user.built_in.options import limits_in

_LONGEST_READ = 6000
_LACKS = compact_pattern(r"""unavailable|out of stock|sold out|fully booked
    |(?:not|n't|no longer) (?:\w+ )?(?:available|in stock|possible)|there (?:is|are) no\b""")
_BAD_NEWS = re.compile(r"(?i)unfortunately|sorry,? but|I'm afraid")
_HEDGED = re.compile(r"\b(?:if|unless|except|as long as|provided)\b")
_DENIED = re.compile(r"(?:\bno|\bnot|n't|without)(?: \w+){1,2}")
_HELD_BACK = ("fallback", "wish", "question")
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
        self._heard: set[str] = set()

    @property
    def waiting(self) -> list[Item]:
        return self.untold("wish", "question")

    @property
    def leave_no_doubt(self) -> bool:
        """One wish, and no preference, condition or prohibition still in play."""
        if self.waiting:
            return False
        if self.is_met:  # but the agent may not have taken up each part of the wish
            parts = self.current.text.split(" and ")
            unsaid = self.untold("preference", "argument")
            return all(keywords(x) & self._heard for x in parts) and all(
                map(self.is_echoed, unsaid)
            )
        in_play = (each for each in self.agenda.items if each not in self.told)
        return not (_HEDGED.search(self.current.text) or any(each.is_qualified for each in in_play))

    @property
    def has_open_terms(self) -> bool:
        """Whether a yes may go against the goal in words that the user cannot match."""
        names = keywords(" ".join(re.findall(r"(?<= )[A-Z][a-z]+", self.current.text)))
        terms = (
            each.unwanted or re.search("can't|cannot", each.text) for each in self.agenda.spoken
        )
        return not names <= self._heard or any(terms)

    def is_echoed(self, item: Item) -> bool:
        return not item.unwanted and _most_of(item.keys, self._heard)

    def untold(self, *kinds: str) -> list[Item]:
        return [item for item in self.agenda.items if item.kind in kinds and item not in self.told]

    def tell(self, items: Iterable[Item]) -> str:
        """Their words. A wish or a fallback among them is what the user now wants."""
        said = list(items)
        for item in said:
            if item not in self.told and (item.is_wish or item.kind == "fallback"):
                self.current, self.is_met, self.refusals = item, False, 0
            self.told.add(item)
        return " ".join([item.text for item in said])

    def hear_script(self, line: str, is_opening: bool) -> None:
        """A written line may say an item in its own words."""
        said = keywords(line)
        untold = [item for item in self.agenda.spoken if item not in self.told]
        wanted = self.agenda.wishes[0].keys
        echoed = [item for item in untold if _most_of(item.keys - wanted or item.keys, said)]
        # The wishes of an opening line wait their turn, as those of a goal do.
        self.tell(item for item in echoed if not (is_opening and item.is_wish))

    def hear_agent(self, reading: Reading, asks_more: bool) -> None:
        self._heard |= reading.part(keywords_of)
        kinds = {each.kind for each in reading.part(decisions)}
        own = outcome(reading, self.current.text) if kinds else None
        is_done = own.kind == "done" if own else "done" in kinds and not asks_more
        says_no = "refused" in kinds or _LACKS.search(reading.text[-_LONGEST_READ:].lower())
        tells = not all(each.text.endswith("?") for each in reading.own)
        is_answered = self.current.kind == "question" and tells and not (asks_more or says_no)
        self.is_met = self.is_met or is_done or is_answered
        self.is_refused = bool(says_no) and not self.is_met
        self.refusals += self.is_refused
        if is_done:  # the agent may have seen to further wishes at the same time
            said = reading.part(keywords_of)
            self.told.update(w for w in self.waiting if _most_of(w.keys - self.current.keys, said))

    def due(self, reading: Reading) -> Item | None:
        """The first fallback whose condition has come true, or after a refusal, an argument."""
        waiting = [] if self.is_met else self.untold("fallback", "argument")
        return next((item for item in waiting if self._has_come_true(item, reading)), None)

    def _has_come_true(self, item: Item, reading: Reading) -> bool:
        condition = (item.condition or item.text).lower()
        if item.kind == "argument" or _is_on_a_refusal(condition):
            is_denied = _most_of(keywords(condition), reading.part(_denied_words))
            return self.is_refused or is_denied or bool(_BAD_NEWS.match(reading.text))
        if limits := limits_in(condition):  # "if it is over $50"
            ceilings = (each._replace(is_floor=False) for each in limits if each.is_floor)
            return any(each.is_broken_by(reading.part(last_values)) for each in ceilings)
        return _most_of(keywords(condition), reading.part(_affirmed_words))

    def relevant(self, about: frozenset[str]) -> list[Item]:
        """What may be said now that shares words with a question, the nearest first."""
        usable = [i for i in self.agenda.spoken if i in self.told or i.kind not in _HELD_BACK]
        ranked = sorted(usable, key=lambda item: (-len(item.keys & about), item in self.told))
        return [item for item in ranked if item.keys & about]

    def ruling_out(self, about: frozenset[str]) -> Item | None:
        """The item with a prohibition that these words go against."""
        for item in self.agenda.spoken:
            if any(_most_of(each - self._wanted or each, about) for each in item.unwanted):
                return item
        return None

    @property
    def unwanted(self) -> frozenset[str]:
        phrases = (each for item in self.agenda.spoken for each in item.unwanted)
        return frozenset[str]().union(*phrases) - self._wanted

    @cached_property
    def _wanted(self) -> frozenset[str]:
        """Of "to my credit card, not my gift card", "card" is wanted and "gift" is not."""
        said = (each for each in self.agenda.spoken if each.is_wish or each.kind == "preference")
        return keywords(" ".join([UNWANTED.sub("", each.text.lower()) for each in said]))


def _denied_words(reading: Reading) -> frozenset[str]:
    return keywords(" ".join([each.text for each in reading.own[-20:] if is_negative(each.tokens)]))


def _affirmed_words(reading: Reading) -> frozenset[str]:
    return keywords(_DENIED.sub("", reading.text[-_LONGEST_READ:].lower()))


def _is_on_a_refusal(condition: str) -> bool:
    return is_negative(words(condition)) or bool(_ON_A_REFUSAL.search(condition))


def _most_of(part: frozenset[str], whole: Set[str]) -> bool:
    return bool(part) and 2 * len(part & whole) >= len(part)
