"""What a value is said of: the fact's own subject, something else, or nothing in particular."""

from collections.abc import Callable
from typing import NamedTuple

from simmock.mockserver.reading.negation import CONDITIONS
from simmock.mockserver.reading.text import word_set
from simmock.mockserver.verdicts.facts import vocabulary as known
from simmock.mockserver.verdicts.facts.fact import Keys, Topic
from simmock.mockserver.verdicts.facts.passage import Passage

_THIS_CASE = word_set("the your this that these those order")
_POINTING = word_set("for of on to")
_FEES = word_set("fee fees charge surcharge penalty")
_SUMS = known.keys("""
    balance deposit refund voucher deductible copay salary credit discount bonus reward tax limit
""")
_SAVING = known.keys("save earn")
_CLOSE = known.key("close")
_PAST_EVENTS = known.keys("placed bought shipped")
_COMING_EVENTS = known.keys("ship arrive due expire renew deadline")
_IS = word_set("is of :")
_FEE = known.key("fee")
_ARRIVING = known.keys("arrive reach")
_SHIP = known.key("ship")
_LASTING = known.keys("take arrive")
_RATES = known.keys("apy apr")  # any account has one, so they name no subject
_EXTREMES = known.keys("min max")
_DETERMINERS = word_set("the a an our your all")
_CLAUSES_BACK = 3


class Setting(NamedTuple):
    """A message, and what else bears on reading it."""

    passage: Passage
    question: Callable[[], Passage]
    """The user's line that it answers, read only if needed."""


class Subject(NamedTuple):
    """What the clause around a token is about."""

    clause: range
    named: bool
    """It names the fact's subject in full."""
    elsewhere: bool
    """It is plainly about something else."""
    strange_before: bool
    strange_after: bool
    """Whether words that have nothing to do with the fact come before the token, or after it."""

    @property
    def is_vague(self) -> bool:
        return self.strange_before or self.strange_after


def subject_at(passage: Passage, at: int, topic: Topic) -> Subject:
    clause = passage.clause_around(at)
    present = set(passage.keys_in(clause))
    foreign = [] if present - {""} <= topic.familiar else strange(passage, clause, topic)
    before = [position for position in foreign if position < at]
    is_unnamed = topic.own.isdisjoint(present - _RATES)
    elsewhere = (
        _names_a_rival(passage, at, clause, topic)
        or (is_unnamed and _has_other_subject(passage, at, clause, before, topic))
        or (at in passage.values and _is_of_another_sort(passage, at, clause, topic))
    )
    return Subject(
        clause, names(present, topic), elsewhere, bool(before), len(foreign) > len(before)
    )


def names(present: set[str], topic: Topic) -> bool:
    """Whether the words pick out the subject: as many of its words as the fact's name has."""
    enough = len(topic.own & present) >= len(topic.subject) > 0
    return enough and all(q & present or q <= known.ZONES for q in topic.qualifiers)


def carried_over(setting: Setting, clause: range, topic: Topic) -> bool | None:
    """Whether "it" in the clause is the fact's subject (True), a rival (False) or unknown."""
    passage, end = setting.passage, clause.start - 1
    for _ in range(_CLAUSES_BACK):
        if end <= 0:
            return True if names(setting.question().present, topic) else None
        earlier = passage.clause_around(end - 1)
        end = earlier.start - 1
        present = set(passage.keys_in(earlier))
        if not topic.own.isdisjoint(present):
            first = next(at for at in earlier if passage.keys[at] in topic.own)
            leads = all(at > first for at in strange(passage, earlier, topic))
            return True if leads and names(present, topic) else None
        if end >= 0 and passage.words[end] in CONDITIONS:
            continue
        if not topic.rivals.isdisjoint(present):
            return False
        if strange(passage, earlier, topic):
            return None
    return None


def strange(passage: Passage, clause: range, topic: Topic) -> list[int]:
    """Where the clause has words foreign to the topic. "For your headphones" changes no topic."""
    found, aside = [], False
    for at in clause:
        key = passage.keys[at]
        if passage.words[at] in _THIS_CASE and at and passage.words[at - 1] in _POINTING:
            aside = True
        elif not key or (passage.words[at] in known.CHANGED and passage.words[at + 1] == "to"):
            aside = False
        elif key not in topic.familiar and (key in topic.rivals or not aside):
            found.append(at)
    return found


def _names_a_rival(passage: Passage, at: int, clause: range, topic: Topic) -> bool:
    """A rival counts before the value or right after it, but not in "30 days from delivery"."""
    end = at + 1
    if end < clause.stop and (passage.keys[end] or passage.words[end] in ("for", "with")):
        end += 1 if passage.keys[end] else 3
    # In "check in on the 5th until the 9th", the first value uses up the subject.
    is_range_end = (
        passage.words[at - 1] in ("until", "till", "to", "through") and at - 2 in passage.values
    )
    start = at if is_range_end else clause.start
    near = topic.rivals.intersection(passage.keys[start : min(end, clause.stop)])
    if not near:
        return False
    present = set(passage.keys_in(clause))
    return topic.own.isdisjoint(present) or any(
        not qualifier & present and _contrasts(qualifier, near) for qualifier in topic.qualifiers
    )


def _contrasts(qualifier: Keys, near: Keys) -> bool:
    return any(qualifier in row and any(near & thing for thing in row) for row in known.VARIETIES)


def _is_of_another_sort(passage: Passage, at: int, clause: range, topic: Topic) -> bool:
    """A "$35 credit" is no fee, "ordered on May 3" no due date, "closed Monday" no opening day."""
    lead, named = passage.keys[clause.start : at], topic.named
    match passage.values[at].kind:
        case "money" if _FEE in topic.measure:
            near = {*lead[-1:], passage.keys[at + 1]} & (_SUMS | _SAVING)
            opening = _opening(passage, at, clause)
            if len(opening) == 2 and _FEE not in passage.keys_in(clause):
                near |= opening & _EXTREMES  # "the minimum wire is $25"
            return bool(near - topic.familiar)
        case "date" if not named.isdisjoint(_COMING_EVENTS):
            event = _PAST_EVENTS.intersection(lead[-4:]) - named
            return bool(event) and "be" not in passage.words[clause.start : at]
        case "weekdays":
            return "closed" in passage.words[clause.start : at] and _CLOSE not in topic.familiar
    return False


def _has_other_subject(
    passage: Passage, at: int, clause: range, foreign: list[int], topic: Topic
) -> bool:
    """As in "onboarding takes..." and "the cleaning fee is..."."""
    if topic.subject <= known.MEASURES:
        return False
    if at in passage.values and _opens_with_another_thing(passage, at, clause, topic):
        return True
    for position in (*foreign, at + 1):
        word = passage.keys[position]
        if position + 1 >= clause.stop or not word or word in topic.familiar:
            continue
        following = passage.words[position + 1]
        if (following in _FEES and _FEE in topic.measure) or (word in _SUMS and following in _IS):
            return True
        if position < at and _takes_time(passage, position, at, clause, topic):
            return True
    return False


def _opens_with_another_thing(passage: Passage, at: int, clause: range, topic: Topic) -> bool:
    """As in "the mortgage rate is...", for a fact that names a thing of its own."""
    ours = frozenset[str]().union(*(thing for thing in known.THINGS if thing & topic.named))
    if not ours or not ours.isdisjoint(passage.keys_in(clause)):
        return False
    opening = _opening(passage, at, clause) - topic.familiar
    return any(thing & opening for thing in known.THINGS)


def _opening(passage: Passage, at: int, clause: range) -> set[str]:
    """The keys of the first two words of a clause, where its subject stands."""
    start = clause.start + (passage.words[clause.start] in _DETERMINERS)
    if not (passage.keys[start] or start in passage.values):
        return set()
    nouns = [p for p in range(start, min(start + 2, at)) if not passage.words[p].endswith("ed")]
    return {passage.keys[position] for position in nouns} - {""}


def _takes_time(passage: Passage, noun: int, at: int, clause: range, topic: Topic) -> bool:
    """A noun is surely foreign only to a subject whose rivals and synonyms are known."""
    if not topic.rivals or at not in passage.values:
        return False
    if _SHIP in topic.own and not _ARRIVING.isdisjoint(passage.keys_in(clause)):
        return False  # anything can be shipped
    verbs = [key for key in passage.keys[noun + 1 : at] if key and key not in known.NEUTRAL]
    return bool(verbs) and verbs[0] in _LASTING and passage.values[at].kind == "duration"
