"""Looking up, among the agenda's items, the one that answers a question."""

import re
from collections import Counter
from math import fsum

from simmock.mockserver.english.fields import kinds_in
from simmock.mockserver.english.fields.prose import NAME
from simmock.mockserver.english.fields.vocabulary import keywords, topics, vocabulary
from simmock.mockserver.english.questions import Question
from simmock.mockserver.english.text import word_set
from simmock.mockserver.user.built_in import phrasing
from simmock.mockserver.user.built_in.grammar import caseless
from simmock.mockserver.user.built_in.items import GoalItem
from simmock.mockserver.user.built_in.wishes import Wishes

_DAY = caseless(r"""\b(?:(?:on|next|this|last) )?(?:\w+day(?<!holiday)(?<!birthday)|tomorrow
      |(?<=last )night|(?-i:[A-Z][a-z]{2,8}) \d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th)? (?:jan|feb
        |mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)[a-z]*)\b(?: (?:at \d[\d:]*(?: ?[ap]m)?|morning
        |afternoon|evening))?""")
_PLACE = re.compile(rf"\b(?:to|from|in|at) (?:the |anywhere )?(?:{NAME}|[A-Z]{{3}}\b)(?! \d)")
_COUNT = caseless(r"\b(?:\d\d?|one|two|three|four|five|six|seven|eight|nine|ten)\b(?![:.,]\d)")
_COUNTED = caseless(
    _COUNT.pattern + r"(?! ?[ap]m)(?<![A-Z][a-z]{2} \d)(?: (?!on|at|in|to|and|for)[a-z]+)?"
)
_NAMING = re.compile(rf"\b(?:name.* (?:to|is)|named|called|with Dr\.) {NAME}")
_BECAUSE = re.compile(r"\b(?:(because of|due to)|because|since|as(?= I| it| they| my)) ([^()]+)")
# How a sentence shows that it has a value of some kind, besides what `kinds_in` finds.
_SIGNS = {"where": _PLACE, "place": _PLACE, "count": _COUNT, "name": _NAMING, "person": _NAMING}
_KINDS_OF_VALUE = {"when": {"date", "time"}, "since": {"date", "duration"}, "where": {"place"}}
_PROPER = re.compile(
    r" (?!I\b|\w+day|(?:Jan|Febr)uary|March|April|May|Ju[nl][ey]|August|\w+ber)[A-Z][a-z]"
)
_NAMED_KINDS = word_set("thing name person place where category")
_KIND_NOUNS = keywords("date time day number name id amount place location city")
_VAGUE_TOPICS = word_set("booking order product case journey self people user service transaction")
_VAGUE_TOPICS |= word_set("account sale contact phone") | vocabulary().roles


class Knowledge:
    """What the user may draw on at this point. What belongs to the current wish comes first."""

    def __init__(self, wishes: Wishes) -> None:
        self._wishes = wishes
        usable = [item for item in wishes.usable() if item not in wishes.waiting]
        self.items = sorted(usable, key=lambda i: (not i.condition, not self._is_current(i)))

    def _is_current(self, item: GoalItem) -> bool:
        return self._wishes.current in (item, item.wish)

    def relevant(self, text: str, kind: str = "", least: float = 1) -> list[GoalItem]:
        """The items that bear on a question, best first. A word that few items have counts most."""
        asked, about = keywords(text), topics(text[:300]) - _VAGUE_TOPICS
        waiting = self._wishes.waiting
        items = [*self.items, *waiting]
        spread = Counter([word for item in items for word in item.keywords & asked])
        scores = {}
        for item in items:
            score = fsum([1.5 / spread[word] for word in item.keywords & asked])  # in any order
            score += 0 if about.isdisjoint(item.topics) else 0.6 if item.kind == "detail" else 1
            score += 1.2 * bool(kind and _shows(item, kind))
            scores[item] = score * (0.7 if item in waiting or item.wish in waiting else 1)
        return sorted([item for item in items if scores[item] >= least], key=lambda i: -scores[i])

    def value(self, kind: str, named: str, asked: str) -> GoalItem | None:
        """What answers "when?", "where?" or "how many?". Once told, it is cut to a phrase."""
        qualifiers = keywords(named) - _KIND_NOUNS
        # A date of birth is not any date, and a count of bags is not any count.
        must_be_named = topics(named) & vocabulary().exclusive or (kind == "count" and qualifiers)
        for item in self.relevant(named or asked, kind):
            is_named = not qualifiers.isdisjoint(item.keywords)
            is_named |= kind == "count" and not topics(named).isdisjoint(item.topics)
            if _shows(item, kind) and (is_named or not must_be_named):
                phrase = _phrase(item.text, kind, asked) if self._wishes.is_told(item) else ""
                return GoalItem.saying(phrase) if phrase else item
            if is_named and item.kind == "detail" and kind in ("date", "size", "country"):
                return item  # "my birthday is in my profile"
        return None

    def might_hold(self, question: Question, named: str) -> GoalItem | None:
        """An item with a name in it, for "which pharmacy?", unless the user's own is asked for."""
        if (
            (question.ask.yours and "'s " not in question.clause.sentence.partition("your")[2])
            or topics(named) & vocabulary().exclusive
            or question.ask.kind not in _NAMED_KINDS
        ):
            return None
        own = [item for item in self.items if self._is_current(item) and item.kind != "rules out"]
        about = keywords(named) - _KIND_NOUNS
        fitting = [note for note in self._wishes.notes if not self._wishes.is_told(note)]
        fitting += [item for item in own if _PROPER.search(item.text) or about & item.keywords]
        fitting += [item for item in own if " from " in item.text and "origin" in topics(named)]
        return next(iter(fitting), None)

    def reasons(self) -> list[GoalItem]:
        """Why the user wants what it does: a "because", and then what has gone wrong."""
        own = [item for item in self.items if self._is_current(item) or item.wish is None]
        becauses = filter(None, [_BECAUSE.search(item.text) for item in own])
        given = [
            GoalItem.saying(f"It's {found[0]}" if found[1] else found[2]) for found in becauses
        ]
        told = [item for item in self.items if item.kind in ("detail", "argument")]
        events = [i for i in told if i.wish is None and not phrasing.ABOUT_ONESELF.match(i.text)]
        return given + [item for item in told if phrasing.PROBLEM.search(item.text)] + events

    def wanted(self) -> list[GoalItem]:
        """What the user came for, or has come to by now, and one preference still untold."""
        wishes, wish = self._wishes, self._wishes.current
        is_step = wish.condition and wish.wish in wishes.waiting
        if wishes.waiting and (is_step or wish not in wishes.open):
            wish = wishes.waiting[0]
        unsettled = [*wishes.open, *wishes.waiting]
        together = [other for other in unsettled if wish.whole and other.whole == wish.whole]
        more = [item for item in wishes.untold("preference") if item.wish is wish][:1]
        if more and more[0].verb == wish.verb and wish.gist <= more[0].keywords:
            return more  # it is the wish again, in fuller words
        if len(together) > 1 and together[0].text[:-1] in wish.whole:
            together = [GoalItem.saying(wish.whole)]
        return [*(together or [wish]), *more]


def _shows(item: GoalItem, kind: str) -> bool:
    """Whether an item has a value of the kind that a question wants."""
    if kind in _SIGNS and _SIGNS[kind].search(item.text):
        return True
    return not _KINDS_OF_VALUE.get(kind, {kind}).isdisjoint(kinds_in(item.text.lower()))


def _phrase(text: str, kind: str, asked: str) -> str:
    """The few words of a sentence that answer "when?" or "where?", if only one phrase does."""
    found = _DAY.findall(text) if kind in ("when", "date", "since") else []
    if kind in ("count", "duration"):
        counted = [match[0] for match in _COUNTED.finditer(text)]
        named = [
            p
            for p in counted
            if keywords(p) & keywords(asked) or (kind == "duration" and kinds_in(p))
        ]
        found = named or (counted if kind == "count" else [])
    if (
        kind in ("where", "place")
        and "address" not in asked
        and "place" not in kinds_in(text.lower())
    ):
        found = _PLACE.findall(text)
        ends = topics(asked) & {"origin", "destination"}
        side = "from" if "origin" in ends and not asked.endswith("to?") else "to"
        found = [phrase for phrase in found if phrase.startswith(side) or not ends]
    return found[0] if len(found) == 1 else ""
