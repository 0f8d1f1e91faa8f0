"""A fact's name and value, taken apart into what the agent must say and what it is about."""

import re
from functools import lru_cache
from typing import NamedTuple

from simmock.mockserver.reading.negation import is_negative
from simmock.mockserver.reading.text import name_words, plain, word_set, words
from simmock.mockserver.reading.values.kinds import Quantity, Time, Value
from simmock.mockserver.reading.values.spelling import respell
from simmock.mockserver.verdicts.facts import vocabulary as known
from simmock.mockserver.verdicts.facts.passage import Passage
from simmock.mockserver.verdicts.facts.terms import Bound, bound_at, rate_after, rate_among

Keys = frozenset[str]

_PARTS = re.compile(r"[,;.] (?!\d{4}\b)| (?:and|or|but|>|->|→) (?![$€£]?\d|a half)|\n")
_SPACED_CODE = re.compile(r"^(?!USD|EUR|GBP|CAD|AUD|INR|CHF|JPY)([A-Z]{2,3}) (\d{3,})$")
_DISPATCH = re.compile(r"\b(?:ship(?:ping|ment)?|dispatch)(?= date)")
_TITLE = re.compile(r"^(?:Dr|Mr|Mrs|Ms|Prof)\.? ")
_DAYS = known.keys("today tomorrow")
_PRICE = known.key("price")
_SUPPORT = known.key("support")
_STATES = known.keys("status state availability")
_REQUIRING = known.keys("required requirement documents")
_ARTICLES = word_set("a an the you your our my")
_UNSPOKEN = known.NEUTRAL | known.ZONES | known.keys("""
    take process issue send sent receive require allow accept include must customer item order
    unit provided within business max min
""")  # fmt: skip
"""Words of a value that an agent may leave out without changing it."""


class Topic(NamedTuple):
    """What a value has to be said of."""

    subject: Keys
    own: Keys
    """The subject, and other words for it."""
    rivals: Keys
    """Words for things that it is not."""
    qualifiers: tuple[Keys, ...]
    """A clause is about "express shipping" only if it says "express" in some way."""
    familiar: Keys
    """Every word that is no sign of another subject."""
    measure: Keys
    kinds: Keys
    """The kinds of value that the name calls for, if it says."""

    @property
    def named(self) -> Keys:
        """All the words of the fact's name."""
        return self.subject | self.measure

    @property
    def is_status(self) -> bool:
        return not _STATES.isdisjoint(self.named)


class Claim(NamedTuple):
    """One thing to be said: a typed value with the words that go with it, or words alone."""

    value: Value | None
    words: Keys
    spare: int
    """How many of the words may be left out."""
    is_name: bool
    """A name's words and numbers must stand together."""
    negative: bool
    topic: Topic
    part: tuple[str, ...]
    """The tokens of its part of the fact's value."""
    content: Keys
    """The keys of that part, needed or not."""
    opposites: tuple[tuple[Keys, Keys], ...]
    """Ways to say one of its words, and the words that would reverse it."""
    frames: tuple[tuple[tuple[str, ...], int], ...]
    """Each of its words in a run of three, and its place there."""
    bound: Bound = ""
    rate: str = ""
    other_nouns: Keys = frozenset()
    """What the other numbers of its part count."""
    siblings: tuple[Value, ...] = ()
    """All the values of its fact."""
    alternatives: Keys = frozenset()
    """Words for values that would exclude this one."""

    @property
    def is_measured(self) -> bool:
        """Whether its value has a unit, as a policy's does."""
        return isinstance(self.value, Quantity) and self.value.kind not in ("number", "ordinal")


class Fact(NamedTuple):
    claims: tuple[Claim, ...]
    tokens: tuple[str, ...]
    topic: Topic
    answer: bool | None
    """For a fact whose value is yes or no."""
    written: str
    is_title: bool = False
    """Said word for word, a title is stated whatever its words seem to mean."""

    @property
    def is_requirement(self) -> bool:
        return not _REQUIRING.isdisjoint(self.topic.named)


@lru_cache(maxsize=4096)
def read_fact(name: str, value: str) -> Fact:
    naming = Passage([_DISPATCH.sub("shipped", " ".join(name_words(name)))])
    name_keys = [key for key in naming.keys if key]
    said = words(value)
    if _PRICE in name_keys and said in (["none"], ["no"], ["0"], ["zero"]):
        value, said = "$0", ["0"]
    value = _SPACED_CODE.sub(r"\1\2", _TITLE.sub("", plain(value)))
    whole = Passage([value])
    if not {"supported", "supports"}.isdisjoint(naming.words):  # no word of the support team
        name_keys = [key for key in name_keys if key != _SUPPORT] or name_keys
    topic = _topic(name_keys, known.GRANTING | known.REFUSING, None, frozenset())
    if (answer := _yes_or_no(said)) is not None:
        topic = topic._replace(subject=topic.subject - known.GRANTING or topic.subject)
        return Fact((), (*naming.words[:-1], *said), topic, answer, value)
    parts = [part for part in _PARTS.split(_keep_ranges(value)) if part.strip()]
    claims = [claim for part in parts for claim in _claims(part, naming, frozenset(whole.keys))]
    siblings = tuple(claim.value for claim in claims if claim.value)
    others = _alternatives(whole.present)
    claims = [claim._replace(siblings=siblings, alternatives=others) for claim in claims]
    return Fact(
        tuple(claims),
        tuple(whole.words[:-1]),
        topic,
        None,
        value.strip(),
        _is_title(value, whole),
    )


def gist(passage: Passage, stretch: range) -> list[str]:
    """The tokens as keys, with "#" for any value, and without words such as "the" and "you"."""
    return [
        "#" if at in passage.values else passage.keys[at] or _alike(passage.words[at])
        for at in stretch
        if passage.words[at] not in _ARTICLES
    ]


def _alike(word: str) -> str:
    return "of" if word in ("from", "after", "since") else word


def _is_title(value: str, whole: Passage) -> bool:
    measured = any(word[0].isdigit() and not word.isdigit() for word in whole.words)
    return value.istitle() and " " in value and not measured


def _alternatives(said: set[str]) -> Keys:
    rows = [row for row in known.ALTERNATIVES if any(thing & said for thing in row)]
    return frozenset(key for row in rows for thing in row if not thing & said for key in thing)


def _keep_ranges(value: str) -> str:
    """Spelt-out numbers and ranges hold an "and" that parts nothing."""
    return respell(value) if re.search(r"(?i)\b(?:between|hundred)\b", value) else value


def _yes_or_no(said: list[str]) -> bool | None:
    if len(said) == 1 and said[0] in known.YES | known.NO:
        return said[0] in known.YES
    if len(said) == 2 and said[0] == "not" and said[1] in known.YES:
        return False
    return None


def _claims(part: str, naming: Passage, all_keys: Keys) -> list[Claim]:
    passage = Passage([part])
    name_keys = [key for key in naming.keys if key]
    is_name = _is_name(part, passage, naming)
    content = frozenset(passage.keys) - {""} - (frozenset() if is_name else known.RANKS)
    needed = content if is_name else _needed(content, frozenset(name_keys), bool(passage.values))
    # Beside a typed value, which is the heart of the matter, half of the words will do.
    spare = 0 if is_name else (len(needed) + 1) // 2 if passage.values else len(needed) // 4
    in_words = Claim(
        value=None,
        words=needed,
        spare=spare,
        is_name=is_name,
        negative=not is_name and is_negative(passage.words),
        topic=_topic(name_keys, content, None, frozenset()),
        part=tuple(passage.words),
        content=content,
        opposites=_opposites({*passage.words, *content, *naming.present & {"min", "max"}}),
        frames=_frames(gist(passage, range(len(passage.words) - 1)), needed),
    )
    nouns = {at: passage.keys[at + 1] for at in passage.values}
    typed = [
        in_words._replace(
            value=_on_24_hour_clock(value),
            topic=_topic(name_keys, content, value, all_keys - content),
            bound=bound_at(passage, at),
            rate=rate_after(passage, at) or rate_among(naming.words),
            other_nouns=frozenset(nouns.values()) - {nouns[at], ""},
        )
        for at, value in passage.values.items()
    ]
    return typed or [in_words] * bool(needed)


def _needed(content: Keys, named: Keys, has_value: bool) -> Keys:
    """The words that tell this value from another. Those of its name do only as a last resort."""
    telling = content - (_UNSPOKEN - _DAYS)
    if has_value:
        return telling - named - {_PRICE}
    telling |= content & known.DESCRIBING
    if telling - named - known.DESCRIBING:
        return telling - named
    return telling or content


def _opposites(said: set[str]) -> tuple[tuple[Keys, Keys], ...]:
    return tuple(
        (ours, frozenset().union(*(thing for thing in row if thing.isdisjoint(said))))
        for row in known.OPPOSITES
        for ours in row
        if ours & said - {"per", "with", "you", "we"}
    )


def _frames(said: list[str], needed: Keys) -> tuple[tuple[tuple[str, ...], int], ...]:
    starts = {
        at: max(0, min(at - 1, len(said) - 3)) for at, key in enumerate(said) if key in needed
    }
    return tuple((tuple(said[start : start + 3]), at - start) for at, start in starts.items())


def _is_name(part: str, passage: Passage, naming: Passage) -> bool:
    content = [word for word in re.findall(r"\b[^\W\d_]{2,}", part) if known.key(word.lower())]
    plain_numbers = all(value.kind in ("number", "ordinal") for value in passage.values.values())
    capitals = bool(content) and not any(word.islower() for word in content)
    is_called = "name" in naming.present and naming.present.isdisjoint(filter(None, passage.keys))
    return (
        (capitals or is_called)
        and plain_numbers
        and len(content) + len(passage.values) > 1
        and not is_negative(passage.words[:1])
    )


def _on_24_hour_clock(value: Value) -> Value:
    """A dataset's "11:30" is in the morning, though an agent's may not be."""
    if isinstance(value, Time) and value.minutes >= 600:
        return value._replace(half_known=True)
    return value


def _topic(name_keys: list[str], content: Keys, value: Value | None, elsewhere: Keys) -> Topic:
    named = frozenset(name_keys)
    subject = named - known.MEASURES or named - {"time"} or named
    own, rivals, qualifiers = set(subject), set[str](), []
    for row in (*known.SUBJECTS, *known.VARIETIES):
        ours = [thing for thing in row if thing & (named | content if value else named)]
        if ours:
            own.update(*(thing for thing in ours if thing & subject))
            rivals.update(*(thing for thing in row if thing not in ours))
            if row in known.VARIETIES:
                qualifiers += ours
    aspects = [known.ASPECTS[key] for key in name_keys if key in known.ASPECTS]
    kinds = frozenset[str]().union(*(kinds for kinds, _ in aspects))
    familiar = named | content | own | known.NEUTRAL | _companions(aspects, value)
    rivals -= named | content | own
    return Topic(
        subject,
        frozenset(own.union(*qualifiers)),
        frozenset(rivals),
        tuple(qualifiers),
        familiar.union(*qualifiers) - elsewhere,
        named & known.MEASURES,
        kinds,
    )


def _companions(aspects: list[tuple[Keys, Keys]], value: Value | None) -> Keys:
    companions = frozenset[str]().union(*(words for _, words in aspects))
    if value and value.kind in ("date", "time", "weekdays"):
        return (companions - known.WAIT) | known.WHEN
    if isinstance(value, Quantity) and not companions:
        return {"duration": known.WAIT, "money": known.PRICE}.get(value.kind, known.LIMIT)
    return companions
