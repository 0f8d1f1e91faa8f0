"""Finding a phrase in sentences, in any of the ways that a writer may word it.

A phrase has a few wordings, such as the other voice, or "not able to" for "can't". A wording
matches where its terms come in order, with nothing between them that could change what
is said or what it is said of.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from .actions import is_participle
from .lexicon import word_list
from .message import Sentence
from .negation import AUXILIARIES, CONDITIONS, NEGATORS
from .terms import term_spans, terms

Terms = tuple[str, ...]
_Voice = Literal["written", "active", "present", "contracted"]

_BREAK = "\n"
"""Stands between sentences."""
_LONGEST_GAP = 18

_DETERMINERS = word_list("determiners") - {"his", "her", "their"}
_PREPOSITIONS = word_list("prepositions") - {"as"}
_BE = {"is", "are", "was", "were", "has", "have", "been"}
_CLAUSE_SIGNS = AUXILIARIES | NEGATORS | CONDITIONS | word_list("conjunctions")
_CLAUSE_SIGNS |= {"be", "been", "being", "or", "as", "however", "yet", "then", _BREAK, *",;:—|"}
_FUNCTION_WORDS = _CLAUSE_SIGNS | _PREPOSITIONS | word_list("determiners", "pronouns")
_FUNCTION_WORDS |= {"non", "than", "whether"}
_ROUTINE = CONDITIONS | {"within", "in", "as", "upon", "only", "by", "every", "automatically"}
_DAYS = {"today", "tonight", "tomorrow", "yesterday"}
_CURRENCIES = {*"$€£¥₹"}
_CANNOT = ["can not", "could not", "will not be able to", "am not in a position to"]
_CANNOT += [f"{be}{no}able to" for be in ("am ", "are ", "is ", "") for no in ("not ", "un")]
_ADDS_NOTHING = re.compile(
    r", (?:of course|in fact|however) ,|gone ahead and|(?<=you) with$|^(?:address|number)$"
)
_NO_NEW_CLAUSE = re.compile(r",(?= (?:\w+ )?\d)|\bmay(?= \d)|(?<=that) (?:is|was)\b")
"""The comma or the May of a date, and the verb in "the card that was stolen"."""
_PASSIVE = re.compile(
    r"(?:(?:an?|the|your) )?(.*?) ?\b(?:(?:has|have) been|was|were|is|are) (\w+)(.*)"
)
_ACTIVE = re.compile(r"(?:(?:i|we) )?(?:have )?(\w+) (?:an?|the|your) (\w+(?: \w+){0,2})")
_DOER = re.compile(r"\b(?:i|we|have|has|(?:i|we) (?:have|went|\w+ed)\b[^\n]* and)$")


class Match(NamedTuple):
    sentence: int
    """The position of the sentence where it starts."""
    start: int
    end: int
    """Positions in that sentence's text."""


class _Wording(NamedTuple):
    terms: Terms
    voice: _Voice
    """An active one needs somebody who acts. One in the present must not describe a routine."""


class Prose:
    """Sentences as one list of terms, indexed so that many phrases are found quickly."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._texts = [sentence.text.replace(" - ", " — ") for sentence in sentences]
        self.terms: list[str] = []
        self._firsts: list[int] = []
        """Where each sentence starts in `terms`."""
        for text in self._texts:
            self._firsts.append(len(self.terms))
            self.terms += [*terms(text), _BREAK]
        self._index = defaultdict(list)
        for at, term in enumerate(self.terms):
            self._index[term].append(at)
        self._term_spans = cache(term_spans)

    def find(self, phrase: str) -> Iterator[Match]:
        for wording in _wordings(phrase):
            for start in self._index.get(wording.terms[0], ()):
                end = self._end(wording.terms, start)
                if end and self._stands_alone(wording, start, end):
                    yield self._match(start, end)

    def _match(self, start: int, end: int) -> Match:
        number = bisect_right(self._firsts, start) - 1
        first = self._firsts[number]
        spans = self._term_spans(self._texts[number])[start - first : end - first]
        return Match(number, spans[0][0], spans[-1][1])

    def _end(self, wanted: Terms, start: int) -> int | None:
        at = start + 1
        for term in wanted[1:]:
            ahead = self.terms[at : at + _LONGEST_GAP + 1]
            if term not in ahead:
                return None
            gap = ahead[: ahead.index(term)]
            # A noun phrase may open after a verb: "to give specific advice".
            opens = _is_content(self.terms[at - 1]) and self.terms[at - 2] in ("not", "to", "will")
            modifies = opens and _is_content(term) and not is_participle(term) and _modifies(gap)
            if gap and not (modifies or _is_bridge(self.terms[at - 1], gap, term)):
                return None
            at += len(gap) + 1
        return at

    def _stands_alone(self, wording: _Wording, start: int, end: int) -> bool:
        """Whether the words to either side leave the match meaning what the phrase means."""
        before, after = self.terms[max(0, start - 12) : start], [*self.terms[end : end + 2], ""]
        first, last = wording.terms[0], wording.terms[-1]
        if before[-2:] == ["non", "-"] or (last in AUXILIARIES and after[0] == "not"):
            return False
        if first[0].isdigit() and before[-1:] in (["-"], ["/"]) and before[-2:][0].isdigit():
            return False
        if last[-1].isdigit() and (
            after[0] in ("thousand", "million", "billion")
            or (after[0] in "-/" and after[1][:1].isdigit())
        ):
            return False
        if wording.voice == "present" and after[0] in _ROUTINE:
            return False
        if wording.voice == "contracted":  # not "your order's shipping address"
            return _ends_noun(after[0]) and after[0] not in AUXILIARIES
        if wording.voice == "active":
            lead = " ".join(term for term in before if not _is_adverb(term))
            is_whole = len(wording.terms) == 1 or _ends_noun(after[0])
            # "Issued your refund" reports, where "Reset your password" gives an order.
            is_terse = first.endswith("ed") and lead[-1:] in "\n:—"
            return is_whole and (is_terse or bool(_DOER.search(lead)))
        return True


def _is_bridge(previous: str, gap: list[str], following: str) -> bool:
    """Whether the gap between two terms of a phrase only adds detail."""
    if gap == [","]:
        return not (_is_content(previous) and _is_content(following))
    if gap in ([_BREAK], ["#"]):
        return True
    added = [term for term in gap if term != "-" and not _is_adverb(term)]
    added = _ADDS_NOTHING.sub("", " ".join(added)).split()
    if added in ([], [",", ","]):
        return True
    if following in _BE or following in AUXILIARIES:
        return _is_content(previous) and _describes(added)
    if is_participle(following) and previous not in _DETERMINERS:
        # "Order #12 has been cancelled", for the short phrase "order cancelled".
        detail = [term for term in added if term not in _BE]
        ends_in_verb = added[: len(detail)] == detail and (added != detail or "you" not in added)
        return not detail or (ends_in_verb and _is_content(previous) and _describes(detail))
    if following in _DETERMINERS or following in _PREPOSITIONS:
        is_object = is_participle(previous) and following in _PREPOSITIONS and _modifies(added)
        return is_object or added in (["you"], ["it"], ["them"], ["over"], ["out"], ["back"])
    # A noun phrase opens with a determiner, after "you" or after an amount: "$25 goodwill credit".
    opens = previous in _DETERMINERS or previous[0].isdigit() or added[0] in _DETERMINERS | {"you"}
    return opens and _is_content(following) and _modifies(added)


def _modifies(gap: list[str]) -> bool:
    """Whether it can open a noun phrase and leave its meaning: "your debit", "you a $5"."""
    modifiers = [term for term in gap if term not in _DETERMINERS | {"you", "'s", "%"}]
    return (
        len(modifiers) <= 4
        and all(term in _CURRENCIES or _is_content(term) for term in modifiers)
        and word_list("phrases.other_thing").isdisjoint(modifiers)
    )


def _describes(gap: list[str]) -> bool:
    """Whether it says which one the noun before it is: "ending in 4821", "you asked for"."""
    is_aside = (gap[0], gap[-1]) in (("(", ")"), (",", ","), ("—", "—"))
    inner = " ".join(gap[1:-1] if is_aside else gap).replace("which", "that")
    if inner.endswith(",") and inner.count(",") > 1:  # an aside at its end
        inner = inner.replace(",", "")
    said = [term for term in _NO_NEW_CLAUSE.sub("", inner).split(" ") if term]
    if not said or not _CLAUSE_SIGNS.isdisjoint(said):
        return False
    is_code = any(map(str.isdigit, said[-1])) and len(said) <= 6
    is_reduced = said[0].endswith(("ed", "ing")) and not _PREPOSITIONS.isdisjoint(said[1:2])
    return is_aside or is_code or is_reduced or said[0] in _PREPOSITIONS | {"you", "that"}


def _ends_noun(following: str) -> bool:
    """After "a refund", "request" makes another thing of it, and "today" or "#12" does not."""
    is_noun = following.isalpha() and _is_content(following)
    return not is_noun or following in _DAYS or following.endswith(("ed", "ing"))


def _is_adverb(term: str) -> bool:
    is_derived = term.endswith("ly") and len(term) > 4 and term not in word_list("phrases.hedges")
    return is_derived or term in word_list("phrases.adverbs")


def _is_content(term: str) -> bool:
    return term[:1].isalnum() and term not in _FUNCTION_WORDS and not _is_adverb(term)


@lru_cache(maxsize=4096)
def _wordings(phrase: str) -> list[_Wording]:
    written = terms(phrase)
    plain = " ".join([t for t in terms(phrase.replace(" - ", " — ")) if t != "-"] or written)
    found = [_wording(plain)]
    for cannot in _CANNOT:
        if re.search(rf"\b{cannot}\b", plain):
            found += [_wording(plain.replace(cannot, other)) for other in _CANNOT]
            break
    if NEGATORS.isdisjoint(written):
        found += _other_voices(plain.rstrip(" .!"))
    found.append(_wording(re.sub(r"\bnot\b", "no longer", plain)))
    found.append(_wording(re.sub(r" is (?=[$€£\d])", " : ", plain)))
    if " is " in plain:
        found.append(_wording(plain.replace(" is ", " 's ", 1), "contracted"))
    return [wording for wording in dict.fromkeys(found) if wording.terms]


def _other_voices(phrase: str) -> Iterator[_Wording]:
    if promise := re.fullmatch(r"(?:(?:an?|the|your) )?(.*) will be (\w+)(.*)", phrase):
        thing, verb, rest = promise.groups()
        for base in ("send",) if verb == "sent" else (verb[:-1], verb[:-2], verb[:-3]):
            yield _wording(f"will {base} {thing}{rest}", "active")
    if (passive := _PASSIVE.fullmatch(phrase)) and is_participle(passive[2]):
        thing, verb, rest = passive.groups()
    elif (active := _ACTIVE.fullmatch(phrase)) and is_participle(active[1]):
        verb, thing, rest = active[1], active[2], ""
    else:
        return
    yield _wording(f"{verb} {thing}{rest}", "active")
    for done in ("has been", "have been", "was", "were"):
        yield _wording(f"{thing} {done} {verb}{rest}")
    for done in ("is", "are"):
        yield _wording(f"{thing} {done} {verb}{rest}", "present")


def _wording(text: str, voice: _Voice = "written") -> _Wording:
    return _Wording(tuple(text.split()), voice)
