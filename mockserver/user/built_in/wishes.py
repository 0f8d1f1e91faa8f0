"""Where the user stands: what it knows, what it has said and heard, and what is settled."""

import re
from collections.abc import Set

from ...datasets.model import Scenario
from ...english.decisions import decisions, outcome
from ...english.lexicon import keywords
from ...english.message import Reading
from ...english.negation import is_negative
from ...english.questions import Question, questions_in
from ...english.text import compact_pattern, words
from ...english.user_data import Field, fields_of
from ...english.values import values_in
from .agenda import Item, read_agenda
from .choices import limits_in

_LONGEST_READ = 6000
_LACKS = compact_pattern(r"""unavailable|out of stock|^unfortunately|there (?:is|are) no\b
    |(?:not|n't|no longer) (?:\w+ )?(?:available|in stock|possible)""")
_HEDGED = re.compile(r"\b(?:if|unless|except|as long as|provided)\b")
_DENIED = re.compile(r"(?:\bno|\bnot|n't|without)(?: \w+){1,2}")
_ON_A_REFUSAL = re.compile(r"otherwise|failing|refus|den(?:y|ie)|declin|unavailable|impossible")


class Wishes:
    def __init__(self, scenario: Scenario) -> None:
        self.agenda = agenda = read_agenda(scenario.goal)
        own = fields_of(scenario)
        taken = {field.value for field in own}
        self.fields = own + [field for field in agenda.known if field.value not in taken]
        self.reading = Reading("")
        """The agent's latest message."""
        self.current = agenda.wishes[0]
        self.told = {self.current}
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
            is_whole = all(keywords(part) & self.heard for part in self.current.text.split(" and "))
            unsaid = self.untold("preference", "argument")
            return is_whole and all(most_of(item.keys, self.heard) for item in unsaid)
        in_play = [item for item in self.agenda.items if item.is_qualified]
        return self.told.issuperset(in_play) and not _HEDGED.search(self.current.text)

    @property
    def has_open_terms(self) -> bool:
        """Whether a yes may go against the goal in words that the user cannot match."""
        names = keywords(" ".join(re.findall(r"(?<= )[A-Z][a-z]+", self.current.text)))
        terms = (x.unwanted or re.search("can't|cannot", x.text) for x in self.agenda.spoken)
        return not names <= self.heard or any(terms)

    def untold(self, *kinds: str) -> list[Item]:
        return [item for item in self.agenda.items if item.kind in kinds and item not in self.told]

    def tell(self, *items: Item) -> str:
        """Their words. A wish or a fallback among them is what the user now wants."""
        for item in items:
            if item in self.untold("wish", "question", "fallback"):
                self.current, self.is_met, self.refusals = item, False, 0
        self.told.update(items)
        return " ".join([item.text for item in items])

    def hear_script(self, line: str, is_opening: bool) -> None:
        """A written line may say an item in its own words. Further wishes wait their turn."""
        said, wanted = keywords(line), self.agenda.wishes[0].keys
        echoed = [x for x in self.agenda.spoken if most_of(x.keys - wanted, said)]
        self.tell(*(item for item in echoed if not (is_opening and item.is_wish)))

    def hear_agent(self, reading: Reading) -> list[Question]:
        """Note what the message settles, and return what it asks."""
        self.reading, questions = reading, questions_in(reading, self._meant_first())
        asks_more = any(each.form not in ("goal", "yes_no") for each in questions)
        said = keywords(" ".join([sentence.text for sentence in reading.own])[-_LONGEST_READ:])
        self.heard |= said
        kinds = {each.kind for each in reading.part(decisions)}
        own = outcome(reading, self.current.text) if kinds else None
        is_done = own.kind == "done" if own else "done" in kinds and not asks_more
        says_no = "refused" in kinds or bool(_LACKS.search(reading.text[-_LONGEST_READ:].lower()))
        tells = not all(each.is_question for each in reading.own)
        is_answered = self.current.kind == "question" and tells and not (asks_more or says_no)
        self.is_met |= is_done or is_answered
        self.is_refused = says_no and not self.is_met
        self.refusals += self.is_refused
        if is_done:  # the agent may have seen to further wishes at the same time
            self.told.update(w for w in self.waiting if most_of(w.keys - self.current.keys, said))
        return questions

    def _meant_first(self) -> list[Field]:
        """Of two order numbers, the one that the wish names is meant, or whose record it names."""
        named = [each for each in self.fields if each.value in self.current.text]
        records = tuple(each.name.rpartition(".")[0] + "." for each in named)
        return sorted(self.fields, key=lambda x: (not x.name.startswith(records), x not in named))

    def is_due(self, item: Item) -> bool:
        """A fallback waits for its condition to come true, and an argument for a refusal."""
        condition = (item.condition or item.text).lower()
        is_on_a_refusal = is_negative(words(condition)) or _ON_A_REFUSAL.search(condition)
        if item.kind == "argument" or is_on_a_refusal:
            return self.is_refused
        text = self.reading.text[-_LONGEST_READ:].lower()
        if limits := limits_in(condition):  # "if it is over $50"
            opposites = [each._replace(is_floor=not each.is_floor) for each in limits]
            return any(each.is_broken_by(values_in(text)) for each in opposites)
        return most_of(keywords(condition), keywords(_DENIED.sub("", text)))

    def relevant(self, question: str) -> list[Item]:
        """What may be said now that shares words with a question, the nearest first."""
        about, held_back = keywords(question), self.untold("fallback", "wish", "question")
        usable = [x for x in self.agenda.spoken if x.keys & about and x not in held_back]
        return sorted(usable, key=lambda item: (-len(item.keys & about), item in self.told))


def most_of(part: frozenset[str], whole: Set[str]) -> bool:
    return bool(part) and 2 * len(part & whole) >= len(part)
