"""Finding a phrase in sentences, in any of the ways that a writer may word it.

Both are cut into terms, which hide contractions and the spelling of numbers. A phrase then has a
few wordings (the other voice, "not able to" for "can't"). A wording matches where its terms come in
order, with nothing between them that could change what is said or what it is said of.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from simmock.mockserver.reading.actions import is_participle
from simmock.mockserver.reading.negation import AUXILIARIES, CONDITIONS, NEGATORS
from simmock.mockserver.reading.sentence import Sentence
from simmock.mockserver.reading.text import UNSPACED, word_set

Terms = tuple[str, ...]
_Voice = Literal["written", "active", "present"]

_LETTER = rf"(?:[^\W{UNSPACED}]++|[\u0300-\u036f\u0900-\u0dff])"
_TERM = re.compile(
    rf"""\d++(?:[.,:]\d++)++{_LETTER}*+
    | {_LETTER}++(?:'(?i:t|ll|d|ve|re|m|s\ been|s)\b)? | \S""",
    re.VERBOSE,
)
_AMOUNT = re.compile(r"(\d{1,3}(?:,\d{3})+|\d+)(?:(\.\d*[1-9])0*|\.0+)?")
_WHOLE = {"can't": "can not", "cannot": "can not", "won't": "will not", "shan't": "shall not"}
_ENDINGS = {"t": "not", "ll": "will", "d": "would", "ve": "have", "re": "are", "m": "am"}
_ENDINGS["s been"] = "has been"
_BREAK = "\n"
"""Stands between sentences."""
_LONGEST_GAP = 18

_DETERMINERS = word_set("a an the your our my this that these those any its")
_PREPOSITIONS = word_set("of for on to from in with at by about under via ending linked")
_BE = word_set("is are was were has have been be being will am")
_JOINERS = word_set("and or but so as because while although though however whereas yet then which")
_FUNCTION_WORDS = (
    _DETERMINERS | _PREPOSITIONS | _BE | _JOINERS | AUXILIARIES | NEGATORS | CONDITIONS
)
_FUNCTION_WORDS |= word_set("i we you it they he she them me us non since than whether")
_ADVERBS = word_set(
    "now just already also all both indeed still always hereby again very right soon"
)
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


def terms(text: str) -> list[str]:
    return [term for written in _TERM.findall(text) for term in _terms_of(written)]


def spelt_out(text: str) -> str:
    """The text's terms, with a space on each side of each."""
    return f" {' '.join(terms(text))} "


def has_terms(text: str, wanted: str) -> bool:
    """Whether one spelt-out text has another. "I can" is not said in "I can't"."""
    if wanted.rstrip().rpartition(" ")[2] in AUXILIARIES:
        text = text.replace(f"{wanted}not ", " ")
    return wanted in text


@lru_cache(maxsize=20_000)
def _terms_of(written: str) -> Terms:
    term = written.casefold()
    if amount := _AMOUNT.fullmatch(term):
        return (amount[1].replace(",", "") + (amount[2] or ""),)
    word, _, ending = term.partition("'")
    if term in _WHOLE:
        return tuple(_WHOLE[term].split())
    if ending == "s":
        return (word, "is" if word in ("it", "that", "there", "here", "what") else "'s")
    if ending:
        return (
            word.removesuffix("n") if ending == "t" else word,
            *_ENDINGS.get(ending, ending).split(),
        )
    return (term.replace("elled", "eled").replace("elling", "eling"),)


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
            written = _TERM.finditer(self._texts[number])
            self._spans[number] = [each.span() for each in written for _ in _terms_of(each[0])]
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
            previous = self.terms[at - 1]
            # A noun phrase may open after an amount or a verb: "$25 goodwill credit", "to give...".
            if _is_content(previous) and self.terms[at - 2] in _CURRENCIES | {"not", "to", "will"}:
                previous = previous if is_participle(previous) or term in _BE else "a"
            if gap and not _is_bridge(previous, gap, term):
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
            is_whole = not _is_content(after[0]) or _ends_noun(after[0], after[1])
            return bool(doer.search(lead)) and (is_whole or len(wording.terms) == 1)
        return not (_is_clause(wording.terms) and _belongs_to_another(before))


def _is_bridge(previous: str, gap: list[str], following: str) -> bool:
    """Whether the gap between two terms of a phrase only adds detail."""
    if gap in (["-"], [_BREAK], ["#"]) or (gap == [","] and previous.isalpha()):
        return gap != [","] or not _is_content(previous) or not _is_content(following)
    if (previous, gap[0]) in _SAME_THING:
        gap = gap[1:]
    rest = [term for term in _ASIDES.sub("", " ".join(gap)).split(" ") if term and term != "-"]
    rest = [term for term in rest if not _is_adverb(term)]
    if not rest or rest == [",", ","]:
        return True
    if not following[0].isalpha() and previous in _BE:
        return rest in (["only"], ["a", "flat"])
    if following in _BE or following in AUXILIARIES or is_participle(following):
        while rest and rest[-1] in _BE - {"will", "be", "being"} and following not in _BE:
            rest.pop()  # "order cancelled" is short for "order has been cancelled"
        if not rest or (_is_content(previous) and _describes(rest)):
            return True
    opens = rest[0] in _DETERMINERS or rest[0] == "you"
    if following in _DETERMINERS or following in _PREPOSITIONS:
        is_object = rest[0] in _DETERMINERS and all(map(_is_content, rest[1:4])) and len(rest) < 5
        is_pronoun = len(rest) == 1 and rest[0] in ("you", "it", "them", "over", "out", "back")
        return is_pronoun or (is_object and is_participle(previous) and following in _PREPOSITIONS)
    modifiers = [term for term in rest if term not in _DETERMINERS and term not in ("you", "'s")]
    modifiers = modifiers[1:] if rest[:2] == ["you", "with"] else modifiers
    return (
        _is_content(following)
        and (opens or previous in _DETERMINERS)
        and len(modifiers) <= 4
        and all(term in _CURRENCIES or term == "%" or _is_content(term) for term in modifiers)
        and _OTHER_THING.isdisjoint(modifiers)
    )


def _describes(gap: list[str]) -> bool:
    """Whether it says which one the noun before it is: "ending in 4821", "you asked for"."""
    is_aside = (gap[0], gap[-1]) in (("(", ")"), (",", ","), ("—", "—"))
    # A comma that a number soon follows is inside a date or an address.
    inner = [
        term
        for at, term in enumerate(gap[1:-1] if is_aside else gap)
        if term not in "*•" and not (term == "," and any(t.isdigit() for t in gap[at : at + 3]))
    ]
    ends_clause = (
        {_BREAK, ",", ";", ":", "—", "|"} | AUXILIARIES | CONDITIONS | _JOINERS - {"which"}
    )
    if not inner or not (ends_clause.isdisjoint(inner) and NEGATORS.isdisjoint(inner)):
        return False
    if is_aside or inner[0] in _PREPOSITIONS or inner[0] in ("you", "that", "which"):
        return True
    is_code = any(character.isdigit() for character in inner[-1]) and len(inner) <= 4
    return is_code or (inner[0].endswith(("ed", "ing")) and _is_particular(inner))


def _is_particular(gap: list[str]) -> bool:
    return len(gap) > 1 and (gap[1] in _PREPOSITIONS or not gap[1].isalpha())


def _ends_noun(term: str, following: str) -> bool:
    """After "a refund", "request" makes another thing of it, and "today" or "#12" does not."""
    is_code = (
        not term.isalpha() or following == "-" or (term in _LABELS and not following.isalpha())
    )
    return is_code or term in ("today", "here", "back") or term.endswith(("ed", "ing"))


def _is_clause(wanted: Terms) -> bool:
    return wanted[0] not in _BE and not _BE.isdisjoint(wanted) and is_participle(wanted[-1])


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
