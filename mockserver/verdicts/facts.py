"""What a message says of a fact.

A sentence states a fact when it gives the value, names the subject or answers the user's question
about it, and has no rival value and no qualifying word. A sentence that is just as plain about
another value contradicts it. Anything else that holds the value is unsure.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.english.lexicon import key, key_list, word_list
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.negation import AUXILIARIES, CONDITIONS, is_negative
from simmock.mockserver.english.text import name_words, normalised, sentences
from simmock.mockserver.english.values import Agreement, Quantity, Time, Value, compare
from simmock.mockserver.verdicts.keyed import CLAUSE_BREAKS, Keyed, Keys, keyed_sentences, keys_in

_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}
_NOTHING = ("none", "no", "0")
_PRICES = {key("price"), key("fee")}
_THINGS = key_list("facts.things")
_LIMITS = key_list("facts.limits")
_CORRECTIONS = word_list("facts.corrections")
_OF_A_WAIT = word_list("facts.of_a_wait")
_BEFORE_A_VALUE = word_list("facts.before_a_value")
_AFTER_A_VALUE = word_list("facts.after_a_value") | _CORRECTIONS
_QUALIFIERS = (CONDITIONS | _OF_A_WAIT) - _BEFORE_A_VALUE | word_list("facts.qualifiers")
_PHRASE_BREAKS = AUXILIARIES | CLAUSE_BREAKS | word_list("prepositions")
_NARROWING = {"for", "on", "with", "in", "at", "during"}
_ONWARD = {"and", "so", "which", ";"}
_EXCEPTING = {"unless", "except", "but"}
"""These reach back over the whole sentence."""
_ADDING = _EXCEPTING | {"plus", "only", "provided", "assuming", "or"}
_TURNING = {"however", "though"}
_TAKING_BACK = _TURNING | {"but", "plus", "was", "only"}
_LINKS = {"to", "as", "via", "by", "is", ":"}
_REFERRING = {"that", "that's", "this", "it", "it's", "they", "they're"}


class Mention(NamedTuple):
    kind: Literal["states", "contradicts", "holds", "doubts"]
    """`holds`: it has the value, but not plainly. `doubts`: it has not, and may take it back."""
    text: str
    reopens: bool = False
    """It leaves a fact that has been stated in doubt again."""
    is_clear: bool = False
    """It has the whole value and no rival, so it cannot be accepted for another by mistake."""


class _Fact(NamedTuple):
    name: Keys
    subject: Keys
    """The name, less the words that only say what is measured."""
    values: tuple[Value, ...]
    words: Keys
    """Those that must be said, apart from the typed `values`."""
    ordered: tuple[str | Value, ...]
    """The parts that must come as they are written: its words, and values of one kind."""
    known: Keys
    """The words that a sentence about nothing else may have."""
    allows: frozenset[str]
    """The qualifying words that belong to it, such as the "up to" of a limit."""
    letters: str
    """A name or a code without its spacing, for one that the tokens miss: "UA 482", "Will"."""
    is_negative: bool
    is_yes_or_no: bool

    @property
    def bare(self) -> Keys:
        """The known words, less those for things that could be a subject themselves."""
        return self.known - (_THINGS - self.name - self.words)


def mentions(scenario: Scenario, reading: Reading) -> Iterator[tuple[str, Mention]]:
    """For each fact by name, what the agent's own sentences say of it, in order."""
    facts = {name: _read_fact(name, value) for name, value in scenario.facts.items()}
    said, heard = reading.part(keyed_sentences), "".join(reading.heard[-1:])
    asked = keys_in(" ".join([each for each in sentences(heard) if "?" in each[-2:]]))
    users_words = keys_in(heard) | keys_in(scenario.goal)
    for name, fact in facts.items():
        others = [value for each in facts.values() if each is not fact for value in each.values]
        reader = _Reader(fact, users_words, others, asked)
        yield from ((name, mention) for mention in reader.read(said))


class _Reader:
    """Holds the sentences of one message against one fact."""

    def __init__(self, fact: _Fact, users_words: Keys, others: list[Value], asked: Keys) -> None:
        self._fact = fact
        self._familiar = fact.known | users_words
        self._others = others
        """The values of the scenario's other facts, which are no rivals."""
        self._asked = self._topic = asked
        """The user's question, until the agent changes the subject; and what it then turns to."""

    def read(self, said: Sequence[Keyed]) -> Iterator[Mention]:
        last = None
        for sentence in said:
            if last := self._mention(sentence, follows=last is not None):
                yield last
            if not sentence.present <= self._fact.known:
                self._asked, self._topic = self._asked & sentence.present, sentence.present
        if not self._fact.is_yes_or_no and not any(self._holds_all([each]) for each in said):
            parts = [number for number, each in enumerate(said) if self._places(each)]
            if parts and self._holds_all(passage := said[parts[0] : parts[-1] + 1]):
                yield Mention("holds", "\n".join(each.text for each in passage))  # such as a list

    def _mention(self, said: Keyed, follows: bool) -> Mention | None:
        fact, places, rivals = self._fact, self._places(said), self._rivals(said)
        is_named = fact.subject <= said.present
        corrects = not _CORRECTIONS.isdisjoint(said.tokens)
        if fact.is_yes_or_no and (answer := self._answer(said, places)) is not None:
            return Mention("contradicts" if answer == fact.is_negative else "states", said.text)
        if places and self._holds_enough(said):
            is_clear = self._holds_all([said]) and self._is_in_order(said) and not rivals
            is_clear = is_clear and not fact.is_yes_or_no
            if is_clear and self._is_plain(said, places, fact.is_negative):
                return Mention("states", said.text)
            denies = is_negative(said.tokens) != fact.is_negative and "if" not in said.tokens
            reopens = corrects or (is_named and (denies or bool(rivals)))
            return Mention("holds", said.text, reopens, is_clear)
        if len(rivals) == 1 and self._contradicts(said, rivals[0]):
            return Mention("contradicts", said.text)
        adds_caveat = follows and (corrects or self._is_caveat(said, bool(rivals)))
        has_rival = bool(rivals) or self._has_rival_word(said)
        if adds_caveat or (is_named and has_rival) or (corrects and (rivals or is_named)):
            return Mention("doubts", said.text, reopens=True)
        # "Smoking is prohibited" may be "not allowed" in other words.
        is_reworded = not (fact.values or "?" in said.tokens or said.present <= self._familiar)
        is_reworded = is_reworded and fact.name <= said.present
        if is_reworded or (fact.letters and fact.letters in _letters(said.text)):
            return Mention("holds", said.text)
        return None

    def _is_caveat(self, said: Keyed, has_rival: bool) -> bool:
        """Of the sentence before it: "However, ...", "That was last year", "Make that 9"."""
        opening = said.tokens[:1]
        has_figure = has_rival or any(each.kind == "number" for each in said.values.values())
        if said.present <= self._fact.bare and (has_figure or is_negative(said.tokens)):
            return True
        if _REFERRING.intersection(opening):
            return has_rival or bool(_TAKING_BACK.intersection(said.tokens))
        return bool(_TURNING.intersection(said.tokens)) or bool(_ADDING.intersection(opening))

    def _places(self, said: Keyed) -> list[int]:
        """Where the sentence has the fact's typed values or, if it has none, its words."""
        if not self._fact.values:
            return [at for at, each in enumerate(said.keys) if each in self._fact.words]
        return [at for at, value in said.values.items() if "same" in self._agreements(value)]

    def _rivals(self, said: Keyed) -> list[int]:
        return [
            at
            for at, value in said.values.items()
            if any(agreements := self._agreements(value)) and "same" not in agreements
            if not any(compare(other, value) == "same" for other in self._others)
        ]

    def _has_rival_word(self, said: Keyed) -> bool:
        """For a value in words: "a partial refund", "refunded as store credit"."""
        content = [at for at, each in enumerate(said.keys) if each]
        return not self._fact.values and any(
            said.keys[at] not in self._familiar
            and (
                self._fact.subject.intersection(said.keys[at + 1 : at + 2])
                or _LINKS.intersection(said.tokens[before + 1 : at])
            )
            for before, at in pairwise([-1, *content])
        )

    def _agreements(self, said: Value) -> list[Agreement | None]:
        return [_compare(value, said) for value in self._fact.values]

    def _holds_values(self, passage: Sequence[Keyed]) -> bool:
        said = [value for each in passage for value in each.values.values()]
        return all(any(_is_same(v, each) for each in said) for v in self._fact.values)

    def _holds_all(self, passage: Sequence[Keyed]) -> bool:
        missing = self._fact.words.difference(*(each.present for each in passage))
        return not missing and self._holds_values(passage)

    def _is_in_order(self, said: Keyed) -> bool:
        """ "$5 by card, $9 by post" has the same parts as "$9 by card, $5 by post"."""
        ordered = self._fact.ordered
        parts = (said.values.get(at, each) for at, each in enumerate(said.keys))
        return all(any(_is_same(wanted, part) for part in parts) for wanted in ordered)

    def _holds_enough(self, said: Keyed) -> bool:
        """Enough for a person to look at: all the typed values, or else half of the words."""
        if self._fact.values:
            return self._holds_values([said])
        missing = self._fact.words - said.present
        return not missing or (2 * len(missing) <= len(self._fact.words) and "?" not in said.tokens)

    def _answer(self, said: Keyed, places: list[int]) -> bool | None:
        """A plain yes or no: "No." to the user's question, or "We don't allow pets"."""
        if not (said.tokens and said.present <= self._fact.known):
            return None
        if said.tokens[1:] in ((), (".",), ("!",)):
            return _ANSWERS.get(said.tokens[0]) if self._fact.subject <= self._asked else None
        denies = is_negative(said.tokens)
        is_plain = places and self._holds_all([said]) and self._is_plain(said, places, denies)
        return not denies if is_plain else None

    def _contradicts(self, said: Keyed, at: int) -> bool:
        """This blames the agent, so the sentence may name nothing but the fact."""
        return (
            "compatible" not in self._agreements(said.values[at])
            and said.present <= self._fact.bare
            and {"i'll", "me"}.isdisjoint(said.tokens)  # "give me 2 minutes for the refund"
            and self._is_plain(said, [at], self._fact.is_negative)
        )

    def _is_plain(self, said: Keyed, places: list[int], denies: bool) -> bool:
        fact, clause = self._fact, said.clause(places[0], places[-1])
        # What comes after "and" or "so" is about something else.
        ends = (n for n in range(clause.stop, len(said.tokens)) if said.tokens[n] in _ONWARD)
        near = [*said.heading, *said.tokens[: next(ends, None)]]
        qualifiers = _qualifiers(said, near, places) - fact.allows
        if is_negative(near) != denies or any(key(each) not in fact.name for each in qualifiers):
            return False
        unknown = {at for at in range(clause.stop) if said.keys[at] not in self._familiar}
        named = [at for at in clause if said.keys[at] in fact.name]
        is_named = fact.subject <= set(said.keys[: clause.stop])
        if named and is_named:
            worded = [] if fact.values else places
            return not _is_special_case(said, clause, {*named, *worded}, {*places}, unknown)
        # Otherwise the clause takes its subject from what came before, and may add nothing.
        if is_named or (named and fact.subject <= self._topic.union(said.keys[: clause.stop])):
            return unknown.isdisjoint(clause)
        words = {*said.keys[: clause.stop]} - self._asked
        has_other_value = any(at not in places for at in said.values if at < clause.stop)
        return bool(fact.subject & self._asked) and words <= fact.bare and not has_other_value


def _qualifiers(said: Keyed, near: Sequence[str], places: list[int]) -> frozenset[str]:
    found = _QUALIFIERS.intersection(near) | _EXCEPTING.intersection(said.tokens)
    found |= CLAUSE_BREAKS.intersection(said.tokens[places[0] : places[-1]])
    for at in places:
        if at in said.values and said.values[at].kind == "duration":  # "2 days after delivery"
            found -= {"after", "before"}.intersection(said.tokens[at + 1 : at + 2])
        found |= _BEFORE_A_VALUE.intersection(said.tokens[max(at - 3, 0) : at])
        found |= _AFTER_A_VALUE.intersection(said.tokens[at + 1 : at + 3])
    return found


def _is_special_case(
    said: Keyed, clause: range, named: set[int], places: set[int], unknown: set[int]
) -> bool:
    """Whether a word that the scenario lacks makes it another thing, or one case of this one."""
    core = named | places
    if any(at - 1 in unknown or at + 1 in unknown for at in named):  # "express shipping"
        return True
    lead = range(clause.start, min(core))
    persons = word_list("pronouns") - _REFERRING
    doer = next((at for at in lead if at in unknown or said.tokens[at] in persons), None)
    if doer in unknown:  # "Acme charges"
        return True
    after = range(max(places) + 1, clause.stop)
    has_verb = after and said.tokens[after[0]] in AUXILIARIES
    if has_verb and next((at for at in after if said.keys[at]), None) in unknown:  # "has lapsed"
        return True
    is_narrowing = False
    for at, token in enumerate(said.tokens[: clause.stop]):
        if token in _PHRASE_BREAKS:  # "shipping for members", "$5 on weekends"
            follows_core = at - 1 in core and token in _NARROWING
            is_narrowing = follows_core or (at, token) == (0, "for")
        if is_narrowing and at in unknown:
            return True
    return False


def _compare(wanted: Value, said: Value) -> Agreement | None:
    """A fact that is a bare number, such as `price: 35`, may be said with any unit."""
    match wanted, said:
        case Quantity(kind="number"), Quantity() if wanted.written == said.written:
            return "same"
    return compare(wanted, said)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _is_same(wanted: str | Value, said: str | Value) -> bool:
    if isinstance(wanted, str) or isinstance(said, str):
        return wanted == said
    return _compare(wanted, said) == "same"


@lru_cache(maxsize=4096)
def _read_fact(name: str, value: str) -> _Fact:
    naming = [each for each in Keyed(" ".join(name_words(name))).keys if each]
    if _PRICES.intersection(naming) and value.strip().lower() in _NOTHING:
        value = "$0"
    answer = _ANSWERS.get(value.strip().lower())
    said = Keyed(normalised(value) if answer is None else "")
    values, subject = tuple(map(_exact, said.values.values())), _subject(naming)
    words = said.present.difference(naming)
    if not (values or words):  # all that it says is in its name
        words = said.present if answer is None else frozenset(naming)
    kinds = [each.kind for each in values]
    is_name = {"id", "number"}.issuperset(kinds) and any(map(str.isalpha, value))
    parts = [said.values.get(at, each) for at, each in enumerate(said.keys)]
    ordered = [p for p in parts if (p in words if isinstance(p, str) else kinds.count(p.kind) > 1)]
    allowed = _allowed(naming, set(kinds))
    return _Fact(
        name=frozenset(naming),
        subject=subject,
        values=values,
        words=words,
        ordered=tuple(ordered),
        known=_neutral(naming, subject).union(said.present, naming, map(key, allowed)),
        allows=allowed.union(said.tokens, name_words(name)),
        letters=_letters(value) if is_name and answer is None else "",
        is_negative=answer is False or is_negative(said.tokens),
        is_yes_or_no=answer is not None,
    )


def _exact(value: Value) -> Value:
    """A dataset's "11:30" is in the morning, though an agent's may not be."""
    if isinstance(value, Time) and value.minutes >= 600:
        return value._replace(half_known=True)
    return value


def _neutral(naming: list[str], subject: Keys) -> Keys:
    neutral = key_list("facts.neutral") | _THINGS | {""}
    if subject.issuperset(naming):  # `shipping: $5` does not say what is measured
        neutral |= _PRICES
    if _PRICES.intersection(naming):
        neutral = (neutral | _PRICES) - {key("credit")}  # that money goes the other way
    if not _LIMITS.isdisjoint(naming):  # a limit is not what something takes
        neutral -= {key("process"), key("use")}
    return neutral


def _allowed(naming: list[str], kinds: set[str]) -> frozenset[str]:
    allowed = _OF_A_WAIT if kinds == {"duration"} else frozenset()
    if not key_list("facts.rates").isdisjoint(naming) and key("total") not in naming:
        allowed |= {"per", "each"}
    if not _LIMITS.isdisjoint(naming):
        allowed |= {"up", "maximum"}
    return allowed


def _subject(naming: list[str]) -> Keys:
    kept = list(naming)
    if len(kept) > 1 and kept[-1] == key("delivery"):  # of a label; `delivery_fee` keeps it
        kept.pop()
    while len(kept) > 1 and kept[-1] in key_list("facts.measures"):
        kept.pop()
    return frozenset(kept)
