"""Words such as "cancelled" report an action: whether it is done, and whether it is taken back."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.negation import (
    AUXILIARIES,
    CONDITIONS,
    NEGATORS,
    Stance,
    is_negative,
)
from simmock.mockserver.english.sentence import Sentence
from simmock.mockserver.english.text import word_set

_IRREGULAR = word_set("""
    sent paid done made reset frozen unfrozen given withdrawn set put taken written split
""")
_NOT_PARTICIPLES = word_set("unused unopened undamaged unlimited need proceed exceed indeed speed")
# The patterns are matched against tokens joined by spaces, with @ in place of the last word.
_OBJECT = rf"""(?:it|them|this|that|your|the|an?)
    (?:\ (?!(?:{"|".join(sorted(AUXILIARIES))}|i|we|and|so|got)\b)[\w']+){{0,3}}"""
_ASSURING = word_set("""
    going scheduled set due expected appears seems had able managed happy glad pleased delighted
    great sorry
""")
_BARE_TO = "".join(rf"(?<!{word}\ )" for word in sorted(_ASSURING)) + "to"
_ADVERB = r"(?:\ (?:\w+ly|still|also|first|then|already))?"
_NOT_DONE = rf"""(?x)
    \b(?: (?:can|could|might|may|must|{_BARE_TO}) {_ADVERB}\ (?:be|(?:get|have)\ {_OBJECT})
        | (?:wants?|wanted|needs?|(?:would|\w+'d)\ like)\ {_OBJECT} ) {_ADVERB}\ @
    | \b(?:would|\w+'d)\ (?:love|like)\ to\ (?:tell|say)\b[^,;—]*@.*\bbut\b
"""
# These two are matched up to the stretch's second token, and from its end.
_ONLY_POSSIBLE = rf"""(?x)
    \b(?: (?:can|could|might|may|about\ to|failed\ to)\ be | (?:almost|nearly)
    | (?:could|might|may|should|would|\w+'d) {_ADVERB}\ have (?:\ been)? ) {_ADVERB}\ \w+$
"""
_NOT_SO_AFTER_ALL = r"""(?x)
    only\ (?:if|when|once)\b
    | (?:is|was|has\ been)\ (?:denied|declined|rejected|refused)\b
    | (?:\w+\ not|\w+n't|cannot)\ (?:yet\ )?(?:be\ |been\ )?
      (?:approved|processed|issued|granted|completed)\b
"""
_ANSWERED_NO = r"[:|] no ,|[:|—-] (?:no|false|not yet|pending)(?: [.;!|(—-]|$)"
_CLAUSE_END = re.compile(r"[,;:—]| - | (?:but|and|so|because) ")
_CORRECTING = word_set("wrong mistake mistaken misspoke correction actually")
_FILLERS = word_set("a an the your this that it i we be been yet still in fact after all sorry . !")
_FILLERS |= AUXILIARIES | NEGATORS | _CORRECTING


class Action(NamedTuple):
    """What the agent said had been done."""

    verb: str
    about: frozenset[str]
    """The words of the clause that said so."""


def is_participle(word: str) -> bool:
    return word in _IRREGULAR or (word.endswith("ed") and word not in _NOT_PARTICIPLES)


def action_stance(sentence: Sentence, start: int, end: int) -> Stance:
    """The stance on a stretch that may name an action: "you want it cancelled" only supposes it."""
    before, stretch, after = sentence.tokens_around(start, end)
    if re.match(_ANSWERED_NO, " ".join(after)):
        return "denied"
    found = sentence.stance(start, end)
    if found != "asserted" or not stretch:
        return found
    is_open = (
        re.search(_ONLY_POSSIBLE, " ".join([*before[-5:], stretch[0]]))
        or re.match(_NOT_SO_AFTER_ALL, " ".join(after))
        or (
            is_participle(stretch[-1])  # "you must be 18" does say "18"
            and re.search(_NOT_DONE, " ".join([*before, *stretch[:-1], "@", *after]))
        )
    )
    return "supposed" if is_open else found


def action_in(sentence: Sentence, start: int, end: int) -> Action | None:
    """The action that a stretch reports, if any."""
    before, stretch, after = (" ".join(part) for part in sentence.tokens_around(start, end))
    verbs = list(filter(is_participle, _words(stretch)))
    if not verbs or is_negative(stretch.split()):
        return None
    clause = [_CLAUSE_END.split(f"{before} ")[-1], stretch, _CLAUSE_END.split(f" {after}")[0]]
    return Action(verbs[-1], frozenset(_words(" ".join(clause))))


def takes_back(reading: Reading, action: Action, first_sentence: int = 0) -> bool:
    """Whether a clause denies the action and adds nothing: "your other card is not..." does add."""
    denials = reading.part(_denials)
    return any(
        named <= action.about and last >= first_sentence
        for word in action.about
        for named, last in denials.get((action.verb, word), {}).items()
    )


def _denials(reading: Reading) -> dict[tuple[str, str], dict[frozenset[str], int]]:
    """The words of each clause that denies an action, and the last sentence that has it.

    They are filed by the verb and one other word, so that many actions are checked quickly.
    """
    corrects = any(not _CORRECTING.isdisjoint(sentence.tokens) for sentence in reading.own)
    found: dict[tuple[str, str], dict[frozenset[str], int]] = {}
    for number, sentence in enumerate(reading.own):
        said = sentence.tokens
        if sentence.is_question or NEGATORS.isdisjoint(said) or not CONDITIONS.isdisjoint(said):
            continue
        for clause in map(_words, _CLAUSE_END.split(" ".join(said))):
            named = frozenset(clause) - _FILLERS
            # A bare "it" may be something else, unless the agent is correcting itself.
            if verb := (corrects or len(named) > 1) and _denied_verb(clause):
                rarest = max(named, key=lambda word: (not word.isalpha(), word != verb, word))
                found.setdefault((verb, rarest), {})[named] = number
    return found


def _denied_verb(clause: Sequence[str]) -> str | None:
    at = max((at for at, word in enumerate(clause) if is_participle(word)), default=0)
    return clause[at] if is_negative(clause[:at]) else None


def _words(joined: str) -> list[str]:
    return joined.replace("elled", "eled").split()
