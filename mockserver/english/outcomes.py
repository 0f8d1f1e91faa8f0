"""What a message decides about one request.

A request is read into its main word ("cancel", "refund") and its other words, and these are
compared with the keys of each of the message's decisions.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, get_args

from simmock.mockserver.english.decisions import (
    CLAUSE_END,
    FUNCTION_WORDS,
    GIVING,
    GRANTING,
    NO_DECISION,
    TELLING,
    Decision,
    OutcomeKind,
    decisions,
    key_of,
    keys_of,
    roots,
)
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.text import (
    compact_pattern,
    normalised,
    sentences,
    stem,
    word_set,
    words,
)

__all__ = [
    "Decision",
    "decisions",
    "grants_fallback",
    "is_requested",
    "outcome",
]

_MANNER = compact_pattern(
    r"\b(?:in cash|to (?:another|a different)|faster|sooner|instantly|immediately)\b"
)
_IDENTIFIER = re.compile(r"\b[a-z]+[-_]?\d[\w-]*|(?<=#)\w+|\b\d{5,}")
_WISH = compact_pattern(r"""(?:\b(?:wants?|needs?|like|wish(?:es)?|asks?|requests?|demands?
    |tr(?:y|ies|ying)|attempts?|calling|looking|seeks?|insists?|hop(?:es?|ing))\b
    (?:(?: to (?:get|convince|persuade|make|have))? (?:you|the \w+)(?= to))?)(?P<to> to)?""")
_SUBJECT = compact_pattern(r"""^(?:please |(?:(?:the|an?) )?
    (?:agent|assistant|customer|user|caller|you|i)(?: should| must)?
    [ ](?:(?:refuses?|declines?) to )?)""")
_FALLBACK = re.compile(r"\b(?:if [^,.]{1,120},|otherwise|or else|failing that)([^.]*)")
_QUESTION_WORDS = word_set("know ask learn find out understand whether if what when how why about")
_PASSING_ON = roots("escalate forward pass flag log record report connect contact notify help")
_READS = roots("get list fetch lookup read eligibility status policy")
_NO_ACTION = NO_DECISION | _PASSING_ON | _READS


class _Wanted(NamedTuple):
    text: str
    main: str
    is_verb: bool
    is_question: bool
    keys: frozenset[str]
    identifiers: frozenset[str]


def outcome(reading: Reading, request: str) -> Decision | None:
    """What the message decides about the request, which is any text that names a wish.

    Granting outweighs refusing, as in "I can't refund it in cash, but I've refunded your card",
    unless it is too vague to say what is granted.
    """
    wanted = _read_request(request)
    found = [decision for decision in reading.part(decisions) if _concerns(decision, wanted)]
    return min(found, key=_rank, default=None)


def grants_fallback(reading: Reading, request: str) -> bool:
    """Whether the message grants what the request settles for: "If not, you take store credit"."""
    wanted = _read_request(request)
    fallback = _FALLBACK.search(wanted.text)
    keys = keys_of(words(fallback[1])) - {wanted.main} if fallback else frozenset()
    return any(not each.is_refusal and each.core & keys for each in reading.part(decisions))


def is_requested(tool: str, request: str) -> bool:
    """Whether a tool's words, such as "issue refund", name the very action that is requested."""
    named = words(tool)
    return _NO_ACTION.isdisjoint(map(stem, named)) and _read_request(request).main in keys_of(named)


def _rank(decision: Decision) -> tuple[bool, int]:
    is_vague_grant = not (decision.is_refusal or decision.named)
    return is_vague_grant, get_args(OutcomeKind).index(decision.kind)


def _concerns(decision: Decision, wanted: _Wanted) -> bool:
    if _names_another(decision.quote, wanted.identifiers):
        return False
    others = {key for key in decision.core if key.isalpha() and len(key) > 1}
    others -= {wanted.main, "book"}  # a booking is as vague a thing as an order
    is_refusal = decision.is_refusal
    manner = is_refusal and _MANNER.search(decision.quote[:400])
    if manner and manner[0] not in wanted.text:  # "I can't refund it in cash" refuses one way only
        return False
    if wanted.is_question:  # "pets are not allowed" answers a question, and refuses nothing
        return is_refusal and decision.verb in TELLING and others <= wanted.keys
    if wanted.main not in decision.named:
        if is_refusal:
            return others <= wanted.keys
        return decision.verb in GRANTING and decision.named <= wanted.keys | {"book"}
    if not (
        is_refusal or decision.verb in GRANTING | GIVING or key_of(decision.verb) == wanted.main
    ):
        return False  # "I've escalated your refund"
    return not others or bool(others & wanted.keys) or (decision.is_personal and not wanted.is_verb)


def _names_another(quote: str, identifiers: frozenset[str]) -> bool:
    """As in "order B-7", for a request about A-1."""
    said = set(_IDENTIFIER.findall(quote[:400].lower())) if identifiers else set()
    return said.isdisjoint(identifiers) and bool(_shapes(said) & _shapes(identifiers))


def _shapes(identifiers: Iterable[str]) -> set[str]:
    return {re.sub(r"\d", "0", re.sub("[a-z]", "a", each)) for each in identifiers}


@lru_cache(maxsize=1024)
def _read_request(request: str) -> _Wanted:
    text = normalised(request).lower().replace("money back", "refund")
    wish = _WISH.search(text)
    rest = text[wish.end() :] if wish else _SUBJECT.sub("", text)
    said = words(next(iter(sentences(rest[:400])), ""))
    is_question = not _QUESTION_WORDS.isdisjoint(said[:1]) or "whether" in said[:3]
    said = [word for word in said if word not in _QUESTION_WORDS]
    # The main word is the verb, unless that is a vague one: "get a refund", "want a refund".
    is_verb = bool((not wish or wish["to"]) and not is_question and keys_of(said[:1]))
    phrase = said[:1] if is_verb else _first_noun_phrase(said)
    main, identifiers = key_of(phrase[-1]) if phrase else "", frozenset(_IDENTIFIER.findall(text))
    return _Wanted(text, main, is_verb, is_question, keys_of(words(text)), identifiers)


def _first_noun_phrase(said: list[str]) -> list[str]:
    phrase: list[str] = []
    for word in said:
        if phrase and (word in FUNCTION_WORDS or CLAUSE_END.match(word)):
            break
        if keys_of([word]) and word.isalpha():
            phrase.append(word)
    return phrase
