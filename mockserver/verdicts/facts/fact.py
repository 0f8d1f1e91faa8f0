"""A fact's name and value, taken apart into what the agent must say and what it is about."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from simmock.mockserver.reading.negation import is_negative
from simmock.mockserver.reading.text import name_words, normalised, words
from simmock.mockserver.reading.values import Quantity, Time, Value
from simmock.mockserver.reading.values.spelling import respell
from simmock.mockserver.verdicts.facts import vocabulary as known
from simmock.mockserver.verdicts.facts.passage import Passage, read_text

Keys = frozenset[str]
_EMPTY = Keys()

_PARTS = re.compile(r"[,;.] (?!\d{4}\b)| (?:and|or|but|>|->|→) (?![$€£]?\d|a half)|\n")
_SPACED_CODE = re.compile(r"^(?!USD|EUR|GBP|CAD|AUD|INR|CHF|JPY)([A-Z]{2,3}) (\d{3,})$")
_DISPATCH = re.compile(r"\b(?:ship(?:ping|ment)?|dispatch)(?= date)")
_TITLE = re.compile(r"^(?:Dr|Mr|Mrs|Ms|Prof)\.? ")
_STATES = known.keys("status state availability")
_SENT = known.keys("replacement exchange")
"""When the goal asks for one, it is the thing that is delivered."""
_NAMING = known.keys("name title")
_DESCRIBED = _STATES | known.keys("method policy condition requirement required refund")
_UNSPOKEN = known.NEUTRAL | known.ZONES | known.keys("""
    take process issue send sent receive require allow accept include must customer item order
    unit provided within business max min
""")  # fmt: skip
_UNSPOKEN -= known.keys("today next")
"""Words of a value that an agent may leave out without changing it."""


class Topic(NamedTuple):
    """What a value has to be said of."""

    named: Keys
    """All the words of the fact's name."""
    subject: Keys
    """Those that say what it is about, or else all of them."""
    own: Keys
    """The subject, and other words for it."""
    wanted: Keys
    """For a subject such as "plan", the name that the goal gives it."""
    rivals: Keys
    """Words for common things that it is not."""
    varieties: tuple[tuple[Keys, Keys], ...]
    """The ways to say the "express" of "express shipping", and the sorts that it is not."""
    familiar: Keys
    """Every word that is no sign of another subject."""
    kinds: Keys
    """The kinds of value that the name calls for, if it says."""
    goal: Keys
    """The words of the scenario's goal."""

    @property
    def is_general(self) -> bool:
        """A name such as `price` does not say of what."""
        return self.subject <= known.MEASURES - {known.key("processing")}

    @property
    def is_common(self) -> bool:
        """Whether its subject is one that can be told for sure from the other common ones."""
        return any(thing & self.subject for thing in known.THINGS)

    @property
    def is_status(self) -> bool:
        return not _STATES.isdisjoint(self.named)

    def is_named_by(self, present: set[str]) -> bool:
        """Whether the keys pick out the subject: as many of its words as the fact's name has."""
        if self.is_general:
            return bool(self.named & present) and self.named - {"time"} <= present
        sorts = [ours for ours, _ in self.varieties if ours <= self.own - known.ZONES]
        return len(self.own & present) >= len(self.subject) and all(s & present for s in sorts)


class FactClaim(NamedTuple):
    """One thing to be said: a typed value with the words that go with it, or words alone."""

    part: Passage
    """Its part of the fact's value."""
    topic: Topic
    words: Keys = frozenset()
    """The words that it needs."""
    spare: int = 0
    """How many of them may be left out."""
    value: Value | None = None
    at: int = 0
    """Where in the part the value stands."""
    is_name: bool = False
    """A name must be said word for word."""

    @property
    def is_negative(self) -> bool:
        return is_negative(self.part.words)


class Fact(NamedTuple):
    claims: tuple[FactClaim, ...]
    whole: Passage
    topic: Topic
    answer: bool | None = None
    """For a fact whose value is yes or no."""


def is_measured(value: Value | None) -> bool:
    """Whether it has a unit. Unlike a code or a name, such a value fits many things."""
    return isinstance(value, Quantity) and value.kind not in ("number", "ordinal")


@lru_cache(maxsize=4096)
def read_fact(name: str, value: str, goal: str) -> Fact:
    naming = read_text(_DISPATCH.sub("shipped", " ".join(name_words(name))))
    said = words(value)
    if known.PRICE_KEY in naming.present and said in (["none"], ["no"], ["0"], ["zero"]):
        value, said = "$0", ["0"]
    value = _SPACED_CODE.sub(r"\1\2", _TITLE.sub("", normalised(value).strip()))
    whole = read_text(value)
    topic = _topic(naming, goal, known.GRANTING | known.REFUSING, None)
    if (answer := _yes_or_no(said)) is not None:
        topic = topic._replace(subject=topic.subject - known.GRANTING or topic.subject)
        return Fact((), read_text(" ".join([*name_words(name), *said])), topic, answer)
    as_name = Fact((FactClaim(whole, topic, is_name=True),), whole, topic)
    if naming.present & _NAMING and "," not in value and _is_name(value, whole, naming):
        return as_name
    if re.search(r"(?i)\b(?:between|hundred)\b", value):  # their "and" parts nothing
        value = respell(value)
    parts = [part for part in _PARTS.split(value) if part.strip()]
    claims = [claim for part in parts for claim in _claims(part, naming, goal)]
    return Fact(tuple(claims), whole, topic) if claims else as_name


def _yes_or_no(said: list[str]) -> bool | None:
    if len(said) == 1 and said[0] in known.YES | known.NO:
        return said[0] in known.YES
    if len(said) == 2 and said[0] == "not" and said[1] in known.YES:
        return False
    return None


def _claims(text: str, naming: Passage, goal: str) -> list[FactClaim]:
    part = read_text(text)
    content = frozenset(part.present) - {""} - known.RANKS
    topic = _topic(naming, goal, content, None)
    if _is_name(text, part, naming):
        return [FactClaim(part, topic, is_name=True)]
    needed = _needed(content, topic.named, bool(part.values))
    if not part.values:
        return [FactClaim(part, topic, needed, len(needed) // 4)] * bool(needed)
    spare = (len(needed) + 1) // 2  # beside a typed value, half of the words will do
    return [
        FactClaim(part, _topic(naming, goal, content, value), needed, spare, _exact(value), at)
        for at, value in part.values.items()
    ]


def _needed(content: Keys, named: Keys, has_value: bool) -> Keys:
    """The words that tell this value from another. Those of its name do only as a last resort."""
    telling = content - _UNSPOKEN
    if has_value:
        return telling - named - {known.PRICE_KEY}
    telling |= content & known.DESCRIBING
    if telling - named - known.DESCRIBING:
        return telling - named
    return telling or content


def _is_name(text: str, part: Passage, naming: Passage) -> bool:
    """A proper name or an address: in capitals, or the value of a fact called a name."""
    spelt = re.findall(r"\b[^\W\d_]{2,}", text)
    content = [word for word in spelt if known.key(word.lower())]
    if any(value.kind not in ("number", "ordinal") for value in part.values.values()):
        return "title" in naming.words or ("name" in naming.words and len(spelt) > 1)
    if naming.present & _NAMING and naming.present & part.present <= {""}:
        return bool(spelt)
    capitals = bool(content) and not any(word.islower() for word in content)
    is_long = len(content) + len(part.values) > 1
    is_plain = is_negative(part.words[:1]) or "-" in text or naming.present & _DESCRIBED
    return capitals and is_long and not is_plain


def _exact(value: Value) -> Value:
    """A dataset's "11:30" is in the morning, though an agent's may not be."""
    if isinstance(value, Time) and value.minutes >= 600:
        return value._replace(half_known=True)
    return value


def _topic(naming: Passage, goal: str, content: Keys, value: Value | None) -> Topic:
    named = frozenset(naming.present) - {""}
    if not {"supported", "supports"}.isdisjoint(naming.words):  # no word of the support team
        named = named - known.keys("support") or named
    counted = {naming.keys[at + 1] for at, word in enumerate(naming.words) if word == "per"}
    periods = (named - counted) & known.PERIODS if known.PRICE_KEY in named else frozenset()
    counted |= known.keys("due owed") if named & known.keys("amount total") else set()
    subject = named - known.MEASURES - counted or periods or named - {"time"} - counted or named
    wanted = _wanted(read_text(goal)) if subject <= known.CLASSES | {"new"} else frozenset()
    own = subject | wanted | _sharing(known.THINGS, subject)
    varieties, asked = [], frozenset(read_text(goal).present) - {""}
    for row in known.VARIETIES:
        ours = _sharing(row, named | content if value else named)
        own |= ours
        if not ours and is_measured(value):  # a goal about a student means the student's discount
            ours = _sharing(row, asked - known.EVENTS)
        varieties += [(ours, _EMPTY.union(*row) - ours)] * bool(ours)
    aspects = [(kinds, words) for cues, kinds, words in known.ASPECTS if cues & named]
    familiar = named | content | own | known.NEUTRAL | _companions(aspects, value)
    familiar |= asked & known.SPECIAL
    rivals = _EMPTY.union(*known.THINGS) - familiar
    if value and value.kind != "money":  # what the user asks about has a time, but its own price
        rivals -= asked & _SENT if known.key("ship") in subject else _EMPTY
        familiar |= asked - rivals
    kinds = _EMPTY.union(*(kinds for kinds, _ in aspects))
    return Topic(named, subject, own, wanted, rivals, tuple(varieties), familiar, kinds, asked)


def _sharing(things: Sequence[Keys], keys: Keys) -> Keys:
    """All the words for those of the things that the keys name."""
    return _EMPTY.union(*(thing for thing in things if thing & keys))


def _wanted(goal: Passage) -> Keys:
    """The "Fiber Max" of "Switch from Fiber Lite to Fiber Max": what the goal calls by name."""
    wanted, is_left = set(), False
    for at, word in enumerate(goal.words):
        is_left = word == "from" or (is_left and word != "to")
        if at and goal.keys[at] and goal.is_capitalised(at) and not is_left:
            wanted.add(goal.keys[at])
    return frozenset(wanted)


def _companions(aspects: list[tuple[Keys, Keys]], value: Value | None) -> Keys:
    companions = _EMPTY.union(*(words for _, words in aspects))
    if value and value.kind in ("date", "time", "weekdays"):
        return (companions - known.WAIT) | known.WHEN
    if isinstance(value, Quantity) and not companions:
        return {"duration": known.WAIT, "money": known.PRICE}.get(value.kind, known.LIMIT)
    return companions
