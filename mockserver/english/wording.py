"""Finding a phrase in sentences, in any of the ways that a writer may word it.

A phrase has a few wordings, such as the other voice, or "not able to" for "can't". A wording
matches where its terms come in order, with nothing between them that could change what
is said or what it is said of.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from simmock.mockserver.english.actions import is_participle
from simmock.mockserver.english.negation import AUXILIARIES, CONDITIONS, NEGATORS
from simmock.mockserver.english.sentence import Sentence
from simmock.mockserver.english.terms import term_spans, terms
from simmock.mockserver.english.text import word_set

Terms = tuple[str, ...]
_Voice = Literal["written", "active", "present"]

_BREAK = "\n"
"""Stands between sentences."""
_LONGEST_GAP = 18

_DETERMINERS = word_set("a an the your our my this that these those any its")
_PREPOSITIONS = word_set("of for on to from in with at by about under via ending linked")
_BE = word_set("is are was were has have been be being will am")
_JOINERS = word_set("and or but so as because while although though however whereas yet then")
_CLAUSE_SIGNS = _BE | _JOINERS | AUXILIARIES | NEGATORS | CONDITIONS | {_BREAK, *",;:—|"}
_NO_NEW_CLAUSE = re.compile(
    r",(?= (?:\w+ )?\d)|\bmay(?= \d)|(?<=\bin) may\b|[*•]|(?:(?<=that)|(?<=which)) (?:is|was)\b"
)
"""A comma or a May in a date, the stars of a masked number, and the verb in "that was"."""
_RELATIVES = word_set("you that which")
_FUNCTION_WORDS = _DETERMINERS | _PREPOSITIONS | _CLAUSE_SIGNS | _RELATIVES
_FUNCTION_WORDS |= word_set("i we it they he she them me us non since than whether")
_SHORT_OBJECTS = word_set("you it them over out back")
_AFTER_NOUNS = word_set("today here back")
_ADVERBS = word_set("now just already also all both indeed still always hereby again very soon")
_HEDGES = word_set("""
    nearly partially partly probably possibly supposedly allegedly apparently hardly barely only
    mistakenly wrongly incorrectly accidentally unsuccessfully usually typically normally generally
    rarely likely unlikely potentially presumably approximately roughly reportedly previously mostly
""")
_OTHER_THING = word_set("partial other another wrong fake different possible potential")
_ASIDES = re.compile(
    r"(?:, )?(?:of course|in fact|as requested|however)(?: ,)?|(?:gone|went|go) ahead and"
)
_SAME_THING = {("email", "address"), ("phone", "number"), ("subscription", "plan")}
_LABELS = word_set("number no id ref reference code")
_PARTS = word_set("amount rest all total remainder balance value cost price whole")
_UNABLE = ("not able to", "unable to", "not in a position to")
_CANNOT = ["can not", "could not", "will not be able to"]
_CANNOT += [f"{be}{unable}" for be in ("am ", "are ", "is ", "") for unable in _UNABLE]
_PASSIVE = re.compile(
    r"(?:(?:an?|the|your) )?(.*?) ?\b((?:has|have) been|was|were|is|are|will be) (\w+)(.*)"
)
_ACTIVE = re.compile(r"(?:(?:i|we) )?(?:have )?(\w+) (?:an?|the|your) (\w+(?: \w+){0,2})")
_NAMED_DOER = re.compile(r"\b(?:i|we|have|has|(?:i|we) (?:have|went|\w+ed)\b[^\n]* and)$")
_DOER = re.compile(rf"(?:^|[\n:—])$|{_NAMED_DOER.pattern}|\b(?:will|has\b.* and)$")
_ROUTINE = CONDITIONS | word_set("within in as upon only by every automatically")
_CURRENCIES = word_set("$ € £ ¥ ₹")
_BEFORE_OPENERS = _CURRENCIES | {"not", "to", "will"}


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
        self._spans: dict[int, list[tuple[int, int]]] = {}

    def find(self, phrase: str) -> Iterator[Match]:
        for wording in _wordings(phrase):
            for start in self._starts(wording.terms):
                end = self._end(wording.terms, start)
                if end and self._stands_alone(wording, start, end):
                    yield self._match(start, end)

    def _match(self, start: int, end: int) -> Match:
        number = bisect_right(self._firsts, start) - 1
        if number not in self._spans:
            self._spans[number] = term_spans(self._texts[number])
        spans = self._spans[number][start - self._firsts[number] : end - self._firsts[number]]
        return Match(number, spans[0][0], spans[-1][1])

    def _starts(self, wanted: Terms) -> list[int]:
        """Where the first term stands within reach of the rarest one."""
        offset = min(range(len(wanted)), key=lambda at: len(self._index.get(wanted[at], ())))
        reach = offset + 2 * _LONGEST_GAP
        if not offset or wanted[offset] not in self._index:
            return self._index.get(wanted[offset], [])
        near = {s for at in self._index[wanted[offset]] for s in range(at - reach, at + 1)}
        return sorted(at for at in near if at >= 0 and self.terms[at] == wanted[0])

    def _end(self, wanted: Terms, start: int) -> int | None:
        at = start + 1
        for term in wanted[1:]:
            ahead = self.terms[at : at + _LONGEST_GAP + 1]
            if term not in ahead:
                return None
            gap = ahead[: ahead.index(term)]
            # A noun phrase may open after an amount or a verb: "$25 goodwill credit", "to give...".
            opens = _is_content(self.terms[at - 1]) and self.terms[at - 2] in _BEFORE_OPENERS
            modifies = opens and _is_word(term) and not is_participle(term) and _modifies(gap)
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
        if wording.voice == "active":
            lead = " ".join(term for term in before if not _is_adverb(term))
            # "Reset your password" gives an order, where "Issued your refund" reports.
            doer = _NAMED_DOER if first.endswith(("set", "put", "split")) else _DOER
            is_whole = len(wording.terms) == 1 or _ends_noun(after[0], after[1])
            return is_whole and bool(doer.search(lead))
        return not (_is_clause(wording.terms) and _belongs_to_another(before))


def _is_bridge(previous: str, gap: list[str], following: str) -> bool:
    """Whether the gap between two terms of a phrase only adds detail."""
    if gap == [","]:
        return not (_is_content(previous) and _is_content(following))
    if gap in ([_BREAK], ["#"]):
        return True
    added = _ASIDES.sub("", " ".join(gap[(previous, gap[0]) in _SAME_THING :])).split(" ")
    added = [term for term in added if term not in ("", "-") and not _is_adverb(term)]
    if added in ([], [",", ","]):
        return True
    if previous in _BE and not following[0].isalpha():
        return added in (["only"], ["a", "flat"])
    if following in _BE or following in AUXILIARIES:
        return _is_content(previous) and _describes(added)
    if is_participle(following) and previous not in _DETERMINERS:
        return _ends_subject(previous, added)
    if following in _DETERMINERS or following in _PREPOSITIONS:
        is_object = is_participle(previous) and following in _PREPOSITIONS and _modifies(added)
        return is_object or (len(added) == 1 and added[0] in _SHORT_OBJECTS)
    opens = previous in _DETERMINERS or added[0] in _DETERMINERS or added[0] == "you"
    return opens and _is_content(following) and _modifies(added)


def _ends_subject(noun: str, gap: list[str]) -> bool:
    """As in "order #12 has been cancelled", for the short phrase "order cancelled"."""
    detail = list(gap)
    while detail and detail[-1] in _BE - {"will", "be", "being"}:
        detail.pop()
    # In "the card you want blocked", the last word belongs to the detail.
    is_apart = detail != gap or detail[0] not in _RELATIVES
    return not detail or (is_apart and _is_content(noun) and _describes(detail))


def _modifies(gap: list[str]) -> bool:
    """Whether it can open a noun phrase and leave its meaning: "your debit", "you a $5"."""
    opened = gap[2:] if gap[:2] == ["you", "with"] else gap
    modifiers = [term for term in opened if term not in _DETERMINERS | {"you", "'s", "%"}]
    return (
        len(modifiers) <= 4
        and all(term in _CURRENCIES or _is_content(term) for term in modifiers)
        and _OTHER_THING.isdisjoint(modifiers)
    )


def _describes(gap: list[str]) -> bool:
    """Whether it says which one the noun before it is: "ending in 4821", "you asked for"."""
    is_aside = (gap[0], gap[-1]) in (("(", ")"), (",", ","), ("—", "—"))
    text = " ".join(gap[1:-1] if is_aside else gap)
    if text.endswith(",") and text.count(",") > 1:  # an aside at its end
        text = text.replace(",", "")
    inner = [term for term in _NO_NEW_CLAUSE.sub("", text).split(" ") if term]
    if not inner or not _CLAUSE_SIGNS.isdisjoint(inner):
        return False
    if is_aside or inner[0] in _PREPOSITIONS or inner[0] in _RELATIVES:
        return True
    is_code = any(map(str.isdigit, inner[-1])) and len(inner) <= 4
    is_reduced = inner[0].endswith(("ed", "ing")) and len(inner) > 1 and not _is_word(inner[1])
    return is_code or is_reduced


def _ends_noun(term: str, following: str) -> bool:
    """After "a refund", "request" makes another thing of it, and "today" or "#12" does not."""
    is_code = following == "-" or (term in _LABELS and not following.isalpha())
    return not _is_word(term) or is_code or term in _AFTER_NOUNS or term.endswith(("ed", "ing"))


def _is_word(term: str) -> bool:
    return term.isalpha() and _is_content(term)


def _is_clause(wanted: Terms) -> bool:
    has_subject = wanted[0].isalpha() and wanted[0] not in _BE
    return has_subject and not _BE.isdisjoint(wanted) and is_participle(wanted[-1])


def _belongs_to_another(before: list[str]) -> bool:
    """In "The fee for your card has been waived", the card is not the subject."""
    found = re.search(
        r"(?:^|[\n,;] |\b(?:and|but|that) )(?:(?:the|your|an?) (?:\w+ )?)?(\w+) (?:of|for|on|about)"
        r"(?: (?:the|your|an?|this))?$",
        " ".join(before),
    )
    return found is not None and found[1] not in _PARTS


def _is_adverb(term: str) -> bool:
    return term in _ADVERBS or (term.endswith("ly") and len(term) > 4 and term not in _HEDGES)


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
    return [wording for wording in dict.fromkeys(found) if wording.terms]


def _other_voices(phrase: str) -> Iterator[_Wording]:
    if (passive := _PASSIVE.fullmatch(phrase)) and is_participle(passive[3]):
        thing, tense, verb, rest = passive.groups()
        if tense == "will be":
            for base in ("send",) if verb == "sent" else (verb[:-1], verb[:-2], verb[:-3]):
                yield _wording(f"will {base} {thing}{rest}", "active")
            return
        yield _wording(f"{verb} {thing}{rest}", "active")
    elif (active := _ACTIVE.fullmatch(phrase)) and is_participle(active[1]):
        verb, thing, rest = active[1], active[2], ""
        yield _wording(f"{verb} {thing}", "active")
    else:
        return
    for done in ("has been", "have been", "was", "were"):
        yield _wording(f"{thing} {done} {verb}{rest}")
    for done in ("is", "are"):
        yield _wording(f"{thing} {done} {verb}{rest}", "present")


def _wording(text: str, voice: _Voice = "written") -> _Wording:
    return _Wording(tuple(text.split()), voice)
