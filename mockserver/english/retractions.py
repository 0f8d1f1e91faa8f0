"""Whether a later clause goes back on a claim: it denies it, undoes it, or gives another value."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from .actions import is_participle, supposes
from .doubts import is_only_doubt
from .lexicon import grammar, key, key_list, word_list
from .message import Reading, Sentence
from .negation import AUXILIARIES, NEGATORS, is_negative
from .text import tokens
from .values import Quantity, compare, scan

# It cuts no value, such as "May 3, 2025" or "between 5 and 7", and parts none from its label.
_CLAUSE_END = re.compile(r"[;—(]|[,:](?! ?\$?\d)| - | (?:but|and(?! \d)|so|because|(?:al)?though) ")
_FAILED = re.compile(r"(?:\w+n't|not) go(?:ne)? through")
_NO = re.compile(r"(?i)(?:\w+, |ah |oh )?(?:no|nope|not yet|not really) ?(?:[-—,.!]|$)")
_CHALLENGING = key_list("phrases.challenging")
_CORRECTING = word_list("facts.corrections")
_IDLE = NEGATORS | _CORRECTING | {"yet", "still", "fact", "after", "sorry", ".", "!"}
_IDLE_IN_A_DENIAL = (_IDLE | grammar()) - (word_list("prepositions") - {"in"})
_NEUTRAL = key_list("facts.neutral")
_UNDOING = word_list("phrases.undoing")
_Place = tuple[int, int]
"""A sentence's number, and a position in its text."""


class _Clause:
    def __init__(self, text: str) -> None:
        text = _FAILED.sub("failed", text).replace(" out of ", " not in ").replace("elled", "eled")
        self.tokens = tokens(text)
        scanned, values = scan(text)
        keyed = ["" if at in values else _key(word) for at, word in enumerate(scanned)]
        self.keys, self.first_key = set(keyed) - {""}, next(filter(None, keyed), "")
        negated = next((at for at, word in enumerate(scanned) if word in NEGATORS), len(keyed))
        self.denied_key = next(filter(None, keyed[negated:]), "")
        self.neighbours = list(pairwise(keyed))
        # An id says which thing is meant, unless it is what is said of it: "your code is A12".
        self.ids = {v for at, v in values.items() if v.kind == "id" and scanned[at - 1] != "is"}
        self.figures = [each for each in values.values() if each not in self.ids]
        self.is_negative = is_negative(self.tokens) or is_negative(scanned)  # "non-refundable"
        self.deed = next(filter(is_participle, reversed(self.tokens)), "")


class Retraction(NamedTuple):
    sentence: str
    is_plain: bool
    """It denies a deed and adds nothing. Anything less may be of another thing, or another time."""


class Claim:
    """A stretch of a sentence that the agent gave as true."""

    def __init__(self, sentence: Sentence, start: int, end: int) -> None:
        self.sentence = sentence.text
        before, stretch, after = sentence.text_around(start, end)
        lead, rest = _CLAUSE_END.split(before)[-1], _CLAUSE_END.split(after)[0]
        self._own, self._whole = _Clause(stretch), _Clause(lead + stretch + rest)
        opposites = {prefix + word for word in self._own.tokens for prefix in ("un", "in")}
        self._undoing = {w for w in _UNDOING | opposites if key(w) not in self._whole.keys}
        self._known = _NEUTRAL.union(self._whole.keys, map(key, self._undoing), [""])
        # A bare value, such as "$12", is known by the clause that it is in.
        self._keys = self._own.keys or (self._whole.keys if self._own.figures else set())

    @property
    def cuts_a_value(self) -> bool:
        """As "5 days" does in "3 to 5 days", and "jo@example.com" in "jo@example.com.au"."""
        whole = (
            each
            for each in self._own.figures
            if each.kind == "email" or (isinstance(each, Quantity) and each.unit)
        )
        found = ({compare(value, each) for each in self._whole.figures} for value in whole)
        return any(each - {None} and "same" not in each for each in found)

    def retractions(self, reading: Reading, since: _Place = (0, 0)) -> list[Retraction]:
        by_key = reading.part(_clauses_by_key)
        near = {each for word in (*self._keys, "") for each in by_key.get(word, ())}
        opposed = [(at, each) for at, each in near if at >= since and self._is_opposed(each)]
        return [
            Retraction(reading.own[number].text, self._is_denied_by(clause, reading))
            for (number, _), clause in sorted(opposed, key=lambda each: each[0])
        ]

    def _is_opposed(self, later: _Clause) -> bool:
        own, added, is_whole = self._own, later.keys - self._known, self._own.keys <= later.keys
        # It is of the claim if it adds no word, or else has all of the stretch's.
        if (added and not (is_whole and len(own.keys) > 1)) or self._is_of_another(later):
            return False
        rest = [word for word in later.tokens if word not in self._undoing]
        is_undoing = len(rest) < len(later.tokens)
        if own.is_negative:  # most clauses deny nothing, so that alone says little
            affirms = not (later.is_negative or AUXILIARIES.isdisjoint(later.tokens))
            return affirms and is_whole and not (added or is_undoing)
        if is_undoing:
            return not is_negative(rest)
        agreements = [{compare(figure, each) for each in later.figures} for figure in own.figures]
        if later.is_negative:  # "you can't use the card" does not deny that it is blocked
            has_it = (is_whole and bool(own.keys)) or any("same" in each for each in agreements)
            return has_it or later.denied_key in own.keys
        return not added and any(each - {None} == {"different"} for each in agreements)

    def _is_of_another(self, later: _Clause) -> bool:
        """As "your credit card" is after "your debit card", and "order 2B" after "order 1A"."""
        noun, ids = self._own.first_key, self._whole.ids
        modifiers = {first for first, second in later.neighbours if noun and second == noun}
        return bool(modifiers - self._known or (ids and later.ids - ids))

    def _is_denied_by(self, later: _Clause, reading: Reading) -> bool:
        deed, named = self._own.deed, set(later.tokens) - _IDLE_IN_A_DENIAL
        if not deed or deed != later.deed or self._own.is_negative:
            return False
        # A bare "it" may be something else, unless the agent is correcting itself.
        is_named = len(named) > 1 or reading.part(_corrects)
        denies = is_negative(later.tokens[: later.tokens.index(deed)])
        return denies and is_named and named.issubset(self._whole.tokens)


def denial_of(said: str, reading: Reading) -> str:
    """The "No" that opens the message, if the user has just asked whether that sentence is so."""
    if not (reading.own and reading.questions_heard and _backs_off(reading.own[0])):
        return ""
    asked, stated = tokens(reading.questions_heard[-1].replace(" or not", "")), tokens(said)
    if is_negative(asked) or is_negative(stated):  # then a "No" may agree
        return ""
    topic = set(map(key, asked)) - {""}
    return reading.own[0].text if topic and topic <= _CHALLENGING.union(map(key, stated)) else ""


def _backs_off(answer: Sentence) -> bool:
    """As "I'm afraid not" and "Probably" do, and "Yes, you need not wait" does not."""
    is_wary = is_negative(answer.tokens) or is_only_doubt(answer.tokens, after_a_denial=False)
    agrees = not word_list("echoes.agreement").isdisjoint(answer.tokens[:1])
    return bool(_NO.match(answer.text)) or (is_wary and not agrees)


def _clauses_by_key(reading: Reading) -> dict[str, list[tuple[_Place, _Clause]]]:
    """Each clause that tells something, after the last place where it starts."""
    last_said = {}
    for number, sentence in enumerate(reading.own):
        end = 0
        for text in _CLAUSE_END.split(sentence.text):
            end = sentence.text.index(text, end) + len(text)
            if supposes(text) or sentence.asks(end):
                break
            last_said[text] = number, end - len(text)
    found = defaultdict(list)
    for text, place in last_said.items():
        clause = _Clause(text)
        is_bare = len(clause.keys) == 1 and not _UNDOING.isdisjoint(clause.tokens)  # "it failed"
        for word in [""] if is_bare and "it" in clause.tokens else clause.keys:
            found[word].append((place, clause))
    return found


def _key(word: str) -> str:
    is_adverb = word.endswith("ly") or word in ("longer", "anymore")
    return "" if is_adverb or word in _IDLE else key(word)


def _corrects(reading: Reading) -> bool:
    return any(not _CORRECTING.isdisjoint(sentence.tokens) for sentence in reading.own)
