"""A phrase such as "cancelled" reports a deed: whether it is done, and whether it is taken back."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from simmock.mockserver.reading.negation import AUXILIARIES, CONDITIONS, NEGATORS, is_negative
from simmock.mockserver.reading.text import word_set, words

_IRREGULAR = word_set("sent paid done made reset frozen given withdrawn")
_STATES = word_set("unused unopened undamaged unlimited")
# Matched against tokens joined by spaces, with @ in place of the participle.
_OBJECT = rf"""(?:it|them|this|that|your|the|an?)
    (?:\ (?!(?:{"|".join(sorted(AUXILIARIES))}|i|we|and|so|got)\b)[\w']+){{0,3}}"""
_ASSURING = word_set("""
    going scheduled set due expected appears seems had able managed happy glad pleased delighted
    great
""")
_BARE_TO = "".join(rf"(?<!{word}\ )" for word in sorted(_ASSURING)) + "to"
_ADVERB = r"(?:\ (?:\w+ly|still|also|first|then))?"
_UNDONE = rf"""(?x)
    \b(?: (?:can|could|might|may|must|{_BARE_TO}) {_ADVERB}\ (?:be|(?:get|have)\ {_OBJECT})
        | (?:wants?|wanted|needs?|(?:would|\w+'d)\ like)\ {_OBJECT} ) {_ADVERB}\ @
    | \b(?:would|\w+'d)\ (?:love|like)\ to\ (?:tell|say)\b[^,;—]*@.*\bbut\b
"""
_CLAUSE_END = re.compile(r"[,;:—]| - | (?:but|and|so|because) ")
_CORRECTING = word_set("wrong mistake mistaken misspoke correction actually")
_FILLERS = word_set("a an the your this that it i we be been yet still in fact after all sorry")
_FILLERS |= AUXILIARIES | NEGATORS | _CORRECTING


class Deed(NamedTuple):
    """What the agent said had been done."""

    verb: str
    about: frozenset[str]
    """The words of the clause that said so."""


def is_undone(before: Sequence[str], matched: Sequence[str], after: Sequence[str]) -> bool:
    """As in "it has yet to be cancelled" and "you want it cancelled"."""
    if not (matched and _is_participle(matched[-1])):
        return False  # "you must be 18" does say "18"
    return bool(re.search(_UNDONE, " ".join([*before, *matched[:-1], "@", *after])))


def deed_in(lead: str, matched: str, rest: str) -> Deed | None:
    """The deed that a match reports, if any, given the text to either side in its sentence."""
    said = _words(matched)
    verbs = list(filter(_is_participle, said))
    if not verbs or is_negative(said):
        return None
    clause = _CLAUSE_END.split(lead)[-1] + matched + _CLAUSE_END.split(rest)[0]
    return Deed(verbs[-1], frozenset(_words(clause)))


def takes_back(said: Sequence[str], deed: Deed) -> bool:
    """Whether a clause denies the deed and adds nothing: "your other card is not..." does add."""
    corrects = not _CORRECTING.isdisjoint(words(" ".join(said)))
    for sentence in said:
        if sentence.endswith("?") or not CONDITIONS.isdisjoint(words(sentence)):
            continue
        for clause in map(_words, _CLAUSE_END.split(sentence)):
            named = set(clause) - _FILLERS
            # A bare "it" may be something else, unless the agent is correcting itself.
            is_same = deed.verb in named and named <= deed.about and (corrects or len(named) > 1)
            if is_same and is_negative(clause[: clause.index(deed.verb)]):
                return True
    return False


def _words(text: str) -> list[str]:
    return [word.replace("elled", "eled") for word in words(text)]


def _is_participle(word: str) -> bool:
    return word in _IRREGULAR or (word.endswith("ed") and word not in _STATES)
