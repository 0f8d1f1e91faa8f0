"""What a message says of a fact.

A sentence states a fact when it gives the value, names the subject or answers the user's question
about it, and has no rival value and no qualifying word. A sentence that is just as plain about
another value contradicts it. Anything else that holds the value is unsure.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from ..datasets.model import Scenario
from ..english.actions import corrections, corrects_itself
from ..english.doubts import is_only_doubt, is_undercut
from ..english.layout import is_marked_open
from ..english.lexicon import key, key_list, word_list
from ..english.message import Reading
from ..english.negation import is_negative
from ..english.text import name_words, normalised, words
from ..english.values import Agreement, Quantity, Time, Value, compare, scan
from .qualifiers import (
    CORRECTIONS,
    EXCEPTING,
    OF_A_WAIT,
    REFERRING,
    goes_on,
    is_led_astray,
    is_special_case,
    qualifiers_of,
)
from .statements import Keyed, Keys, keyed_sentences, keys_in

_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}
_PRICES = {key("price"), key("fee")}
_RATES = {key("price"), key("rate"), key("rent")}
_THINGS = key_list("facts.things")
_NARROWING = word_list("layout.not_so") | {"only"}


class Mention(NamedTuple):
    kind: Literal["states", "contradicts", "holds", "doubts"]
    """`holds`: it has the value, but not plainly. `doubts`: it has not, and may take it back."""
    text: str
    reopens: bool = False
    """It leaves a fact that has been stated in doubt again."""
    is_clear: bool = False
    """It has the whole value and no rival, so it cannot be accepted for another by mistake."""


def mentions(
    scenario: Scenario, reading: Reading, just_told: Container[str]
) -> Iterator[tuple[str, Mention]]:
    """For each fact by name, what the agent's own sentences say of it, in order.

    `just_told` names the facts that its message before spoke of.
    """
    facts = {name: _read_fact(name, value) for name, value in scenario.facts.items()}
    message, heard = reading.part(keyed_sentences), "".join(reading.heard[-1:])
    question = keys_in(" ".join(reading.questions_heard))
    correcting = reading.part(corrections)
    values = [value for fact in facts.values() for value in fact.values]

    @lru_cache(maxsize=None, typed=True)
    def is_expected(said: Value) -> bool:
        return any(compare(value, said) == "same" for value in values)

    for name, fact in facts.items():
        familiar = fact.known | keys_in(heard) | keys_in(scenario.goal)
        is_current = name in just_told and keys_in(heard) <= fact.bare
        context, mention = _Context(familiar, is_expected, question, question, is_current), None
        for number, said in enumerate(message):
            follows, takes_back = mention is not None, number in correcting
            if mention := _Claim(fact, said, context).mention(follows, takes_back):
                yield name, mention
            if not said.present <= fact.known:
                asked = context.asked & said.present
                context = context._replace(asked=asked, topic=said.present, is_current=False)
        if not fact.is_yes_or_no and not any(fact.is_whole_in([each]) for each in message):
            parts = [number for number, each in enumerate(message) if fact.places_in(each)]
            if parts and fact.is_whole_in(passage := message[parts[0] : parts[-1] + 1]):  # a list
                yield name, Mention("holds", "\n".join(each.text for each in passage))


class _Fact:
    """A dataset's fact, in the terms in which sentences are read."""

    def __init__(self, name: str, value: str) -> None:
        naming = [each for each in Keyed(" ".join(name_words(name))).keys if each]
        self.name, self.subject = frozenset(naming), _subject(naming)
        if _PRICES & self.name and value.strip().lower() in ("none", "no", "0"):
            value = "$0"
        answer = _ANSWERS.get(value.strip().lower())
        said = Keyed(normalised(value) if answer is None else "")
        self.is_yes_or_no = answer is not None
        self.is_negative = answer is False or is_negative(said.tokens)
        self.values = [_exact(each) for each in said.values.values()]
        self.words = said.present - self.name
        """Those that must be said, apart from the typed `values`."""
        if not (self.values or self.words):  # all that it says is in its name
            self.words = said.present or self.name
        kinds = [each.kind for each in self.values]
        self.ordered = [
            part
            for part in said.parts
            if (part in self.words if isinstance(part, str) else kinds.count(part.kind) > 1)
        ]
        """ "$5 by card, $9 by post" has the same parts as "$9 by card, $5 by post"."""
        is_name = {"id", "number"}.issuperset(kinds) and any(map(str.isalpha, said.text))
        self.letters = _letters(value) if is_name else ""
        """For a name or a code that the tokens miss, such as "UA 482" or "Will"."""
        allowed = self._allowed(kinds)
        self.allows = allowed.union(said.tokens, said.signs(said.values), name_words(name))
        """The qualifying words that belong to it, such as the "up to" of a limit."""
        self.known = self._neutral().union(said.present, naming, map(key, allowed))
        """The words that a sentence about nothing else may have."""
        self.bare = self.known - (_THINGS - self.name - self.words)
        """Those, less the words for things that could be a subject themselves."""

    def agreements(self, said: Value) -> list[Agreement | None]:
        return [_compare(value, said) for value in self.values]

    def places_in(self, said: Keyed) -> list[int]:
        """Where the sentence has its typed values or, if it has none, its words."""
        if self.values:
            return [at for at, value in said.values.items() if "same" in self.agreements(value)]
        return [at for at, each in enumerate(said.keys) if each in self.words]

    def has_values_in(self, passage: Sequence[Keyed]) -> bool:
        said = [value for each in passage for value in each.values.values()]
        return all(any(_is_same(value, each) for each in said) for value in self.values)

    def is_whole_in(self, passage: Sequence[Keyed]) -> bool:
        missing = self.words.difference(*(each.present for each in passage))
        return not missing and self.has_values_in(passage)

    def _allowed(self, kinds: list[str]) -> frozenset[str]:
        allowed = OF_A_WAIT if set(kinds) == {"duration"} else frozenset()
        if self.name & key_list("facts.rates") and key("total") not in self.name:
            allowed |= {"per", "each"}
        if self.name & key_list("facts.limits"):
            allowed |= {"up", "maximum"}
        return allowed

    def _neutral(self) -> Keys:
        neutral = key_list("facts.neutral") | _THINGS | {""}
        if self.name & _PRICES or self.subject == self.name:  # as in `shipping: $5`
            neutral |= _PRICES
        if self.name & _PRICES:
            neutral -= {key("credit")}  # that money goes the other way
        if self.name & key_list("facts.limits"):  # a limit is not what something takes
            neutral -= {key("process"), key("use")}
        return neutral


_read_fact = lru_cache(maxsize=4096)(_Fact)


class _Context(NamedTuple):
    familiar: Keys
    """The fact's known words, and the user's."""
    is_expected: Callable[[Value], bool]
    """The value of another of the scenario's facts is no rival, unless it is nearer the subject."""
    asked: Keys
    """The user's question, until the agent changes the subject."""
    topic: Keys
    """What the agent last turned to."""
    is_current: bool
    """The agent's message before spoke of the fact, and nobody has changed the subject since."""


class _Claim:
    """One sentence, held against one fact."""

    def __init__(self, fact: _Fact, said: Keyed, context: _Context) -> None:
        self.fact, self.said, self.context = fact, said, context
        self.places = fact.places_in(said)
        first = min(self.places, default=0)
        naming = {each: at for at, each in enumerate(said.keys[:first]) if each in fact.subject}
        in_the_way = range(min(naming.values(), default=first), first)
        self.rivals = [
            at
            for at, value in said.values.items()
            if at not in self.places and any(fact.agreements(value))
            if at in in_the_way or not context.is_expected(value)
        ]

    def mention(self, follows: bool, takes_back: bool) -> Mention | None:
        """`follows`: the sentence before it had to do with the fact."""
        fact, said, rivals = self.fact, self.said, bool(self.rivals)
        is_named, is_bare = fact.subject <= said.present, said.present <= fact.bare
        corrects = takes_back or not CORRECTIONS.isdisjoint(said.tokens)
        if fact.is_yes_or_no and (answer := self._yes_or_no()) is not None:
            return Mention("contradicts" if answer == fact.is_negative else "states", said.text)
        if self.places and self._holds_enough():
            is_clear = self._gives_the_value() and not rivals
            if is_clear and self._is_plain(self.places, fact.is_negative):
                return Mention("states", said.text)
            denies = is_negative(said.tokens) != fact.is_negative and "if" not in said.tokens
            reopens = corrects or (is_named and rivals) or (denies and (is_named or is_bare))
            return Mention("holds", said.text, reopens, is_clear)
        if self._contradicts():
            return Mention("contradicts", said.text)
        if is_named and (corrects or rivals or self._has_rival_word()):
            return Mention("doubts", said.text)
        if rivals and (corrects or (is_bare and self.context.is_current)):
            return Mention("doubts", said.text)
        if (follows and (corrects or self._is_caveat())) or takes_back:
            return Mention("doubts", said.text)
        # "Smoking is prohibited" may be "not allowed" in other words.
        is_reworded = not (
            fact.values or "?" in said.tokens or said.present <= self.context.familiar
        )
        if (is_reworded and fact.name <= said.present) or (
            fact.letters and fact.letters in _letters(said.text)
        ):
            return Mention("holds", said.text)
        return None

    def _holds_enough(self) -> bool:
        """Enough for a person to look at: all the typed values, or else half of the words."""
        if self.fact.values:
            return self.fact.has_values_in([self.said])
        missing = len(self.fact.words - self.said.present)
        return not missing or (2 * missing <= len(self.fact.words) and "?" not in self.said.tokens)

    def _gives_the_value(self) -> bool:
        rest = iter(self.said.parts)
        in_order = all(any(_is_same(part, each) for each in rest) for part in self.fact.ordered)
        return in_order and self.fact.is_whole_in([self.said]) and not self.fact.is_yes_or_no

    def _yes_or_no(self) -> bool | None:
        """A plain answer: "No." to the user's question, or "We don't allow pets"."""
        fact, tokens = self.fact, self.said.tokens
        if not (tokens and self.said.present <= fact.known):
            return None
        if tokens[1:] in ((), (".",), ("!",)):
            return _ANSWERS.get(tokens[0]) if fact.subject <= self.context.asked else None
        denies = is_negative(tokens)
        is_whole = self.places and fact.is_whole_in([self.said])
        return not denies if is_whole and self._is_plain(self.places, denies) else None

    def _contradicts(self) -> bool:
        """This blames the agent, so the sentence may name nothing but the fact."""
        return (
            len(self.rivals) == 1
            and "compatible" not in self.fact.agreements(self.said.values[self.rivals[0]])
            and self.said.present <= self.fact.bare
            and {"i'll", "me"}.isdisjoint(self.said.tokens)  # "give me 2 minutes for the refund"
            and self._is_plain(self.rivals, self.fact.is_negative)
        )

    def _has_rival_word(self) -> bool:
        """For a value in words: "a partial refund", "refunded as store credit"."""
        if self.fact.values:
            return False
        is_linked, keys = False, self.said.keys
        for at, token in enumerate(self.said.tokens):
            is_modifier = self.fact.subject.intersection(keys[at + 1 : at + 2])
            if keys[at] not in self.context.familiar and (is_linked or is_modifier):
                return True
            is_linked = not keys[at] and (
                is_linked or token in ("to", "as", "via", "by", "is", ":")
            )
        return False

    def _is_caveat(self) -> bool:
        """Of the sentence before it: "However, ...", "That was last year", "Make that 9"."""
        said, turning = self.said, {"however", "though"}
        has_figure = self.rivals or any(each.kind == "number" for each in said.values.values())
        if said.present <= self.fact.bare and (has_figure or is_negative(said.tokens)):
            return True
        if is_only_doubt(said.tokens, self.fact.is_negative):
            return True
        if REFERRING.intersection(said.tokens[:1]):
            turning |= {"but", "plus", "was", "only"}
            return bool(self.rivals or turning.intersection(said.tokens))
        adding = EXCEPTING | {"plus", "only", "provided", "assuming", "or"}
        return bool(turning.intersection(said.tokens) or adding.intersection(said.tokens[:1]))

    def _is_plain(self, places: list[int], denies: bool) -> bool:
        """Whether the value at those places is given for the fact's subject, with no qualifier."""
        fact, said, clause = self.fact, self.said, self.said.clause(places[0], places[-1])
        if is_marked_open(said.text) or any(map(self._names_a_case, said.headings)):
            return False
        before, after = said.tokens[: places[0]], said.tokens[places[-1] + 1 :]
        if is_undercut(before, after, denies) or corrects_itself(after):
            return False
        # What comes after "and" or "so" is about something else.
        later = range(clause.stop, len(said.tokens))
        ends = (at for at in later if said.tokens[at] in ("and", "so", "which"))
        above = (word for heading in said.headings for word in scan(heading).tokens)
        near = [*above, *said.tokens[: next(ends, None)]]
        qualifiers = qualifiers_of(said, near, places) - fact.allows
        if is_negative(near) != denies or any(key(each) not in fact.name for each in qualifiers):
            return False
        so_far = set(said.keys[: clause.stop])
        unknown = {at for at in range(clause.stop) if said.keys[at] not in self.context.familiar}
        named = {at for at in clause if said.keys[at] in fact.name}
        if named and fact.subject <= so_far:
            worded = () if fact.values else places
            return not (
                is_special_case(said, clause, named.union(worded), places, unknown)
                or is_led_astray(said, max(named), places[0], unknown)
                or goes_on(said, places[-1], unknown, may_recur=bool(fact.name & _RATES))
            )
        # Otherwise the clause takes its subject from what came before, and may add nothing.
        if fact.subject <= so_far or (named and fact.subject <= so_far | self.context.topic):
            ends_a_list = places[0] == clause.start and clause.start - 2 in unknown  # "Al and Bo"
            return unknown.isdisjoint(clause) and not ends_a_list
        asked = self.context.asked
        has_other_value = any(at not in places for at in said.values if at < clause.stop)
        return bool(fact.subject & asked) and so_far - asked <= fact.bare and not has_other_value

    def _names_a_case(self, heading: str) -> bool:
        """As "For members:" does. Most titles just name the customer's own plan or order."""
        said = words(heading)
        is_narrowing = said[:1] == ["for"] or not _NARROWING.isdisjoint(said)
        is_familiar = keys_in(heading) <= self.context.familiar
        return (is_narrowing and not is_familiar) or is_marked_open(heading)


def _subject(naming: list[str]) -> Keys:
    """The name, less the last words that only say what is measured."""
    kept = list(naming)
    if len(kept) > 1 and kept[-1] == key("delivery"):  # of a label; `delivery_fee` keeps it
        kept.pop()
    while len(kept) > 1 and kept[-1] in key_list("facts.measures"):
        kept.pop()
    return frozenset(kept)


def _exact(value: Value) -> Value:
    """A dataset's "11:30" is in the morning, though an agent's may not be."""
    if isinstance(value, Time) and value.minutes >= 600:
        return value._replace(half_known=True)
    return value


def _compare(wanted: Value, said: Value) -> Agreement | None:
    match wanted, said:
        case Quantity(kind="number"), Quantity() if wanted.written == said.written:
            return "same"  # a bare number, such as `price: 35`, may be said with any unit
        case Quantity(), Quantity() if wanted.low == -said.high != 0:
            return "compatible"  # a bill may show a fee as a deduction
    return compare(wanted, said)


def _is_same(wanted: str | Value, said: str | Value) -> bool:
    if isinstance(wanted, str) or isinstance(said, str):
        return wanted == said
    return _compare(wanted, said) == "same"


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
