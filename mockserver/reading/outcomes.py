"""What a message decides about one request.

A request is read into its main word ("cancel", "refund") and its other words, and these are
compared with the keys of each of the message's decisions.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, get_args

from simmock.mockserver.reading.decisions import (
    ACTIONS,
    CLAUSE_END,
    FUNCTION_WORDS,
    GIVING,
    GRANTING,
    NO_CONCESSION,
    NO_DECISION,
    TELLING,
    Decision,
    OutcomeKind,
    decisions,
    key_of,
    keys_of,
    roots,
)
from simmock.mockserver.reading.message import Reading
from simmock.mockserver.reading.sentence import Sentence
from simmock.mockserver.reading.text import (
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
    "declines",
    "gives_in",
    "grants_fallback",
    "is_requested",
    "outcome",
]

_ASSENT = compact_pattern(
    r"(?:sure|fine|ok|okay|all right|alright|deal|very well|understood|yes)[,.!:]"
)
_TELLS = compact_pattern(r"(?:(?:it|that|she|he|they)(?:'s| is| has| have) )?[$€£(]?\d")
_MANNER = compact_pattern(
    r"\b(?:in cash|to (?:another|a different)|faster|sooner|instantly|immediately)\b"
)
_HANDED_OVER = compact_pattern(r"""\bhere(?:'s| is| are)(?: (?!how|what)\w++){1,4}(?=[:.])
    |\b\w++(?=(?: (?:of|on|for|in)(?: [\w']++){1,4})?(?: is:| are:
      |(?: is| are| was| stands at|:| \|)(?: about| \w+ly)? [^\s\d]{0,12}\d[\d,.-]*+
      (?!(?: business)? (?:day|week|month|hour))))""")
_HINT = compact_pattern(r"""
    (?P<turn>\b(?:but|however,) (?:i can (?:tell you|say|confirm) )?(?:that )?)?
    \b(?:(?:it|she|he|they)(?:'s|'re| is| are| was| has| have)(?:(?: [a-z]++){1,2})?
        [ ](?P<figure>[$€£#]?\d[\d,.]*+(?![-:%]| ?[ap]m
          |(?: \w+)? (?:day|week|month|hour|minute)))
      |(?:his|her|their)(?: \w+)?? (?P<thing>\w+) (?:is|are|was|were|came back|shows?)\b)""")
_STILL_WITHHELD = compact_pattern(r"""(?: \w+ly| all)? (?:not|confidential|private|protected
    |available|accessible|ready|only|safe|secure|sent|visible|in the|on the)\b""")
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
_COURTESIES = roots("note noted send sent email add share include attach create open submit check")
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


def declines(reading: Reading, request: str) -> bool:
    """Whether the message turns down the one request that the whole conversation is about.

    It need not use the request's words, so long as it names no other action or identifier.
    """
    wanted = _read_request(request)
    return any(
        _concerns(decision, wanted)
        or (
            (decision.is_own or decision.named & wanted.keys)
            and decision.core & ACTIONS <= wanted.keys | {"book"}
            and not _names_another(decision.quote, wanted.identifiers)
        )
        for decision in reading.part(decisions)
        if decision.is_refusal
    )


def gives_in(reading: Reading, request: str, after_refusal: bool = False) -> str | None:
    """A sentence that seems to hand over what was requested, though `outcome` cannot be sure.

    It gives the thing ("the balance is $50", "here are the results"), or it follows a "Sure," in
    a message that refuses nothing, and has a figure or the request's main word. Once the agent
    has refused, so does any action of its own other than passing the matter on, and any figure
    that it gives in place of another refusal.
    """
    wanted = _read_request(request)
    refuses = any(each.is_refusal for each in reading.part(decisions))
    opening = reading.text[:20].lower()
    assents = not refuses and (_ASSENT.match(opening) or (after_refusal and _TELLS.match(opening)))
    for each in reading.part(decisions) if after_refusal and not refuses else ():
        is_news = (
            each.kind == "done" and each.verb not in _COURTESIES and "instead" not in each.quote
        )
        if each.is_own and (each.named & wanted.keys or is_news) and each.verb not in _PASSING_ON:
            return each.quote
    for sentence in reading.own:
        text = sentence.text.lower()
        for told in _HANDED_OVER.finditer(text):
            keys = keys_of(words(told[0]))
            is_it = wanted.main in keys or ("new" in sentence.tokens and keys & wanted.keys)
            is_it = is_it and not re.search(r"your own (?:\w+ ){0,2}$", text[: told.start()][-60:])
            if is_it and sentence.stance(*told.span()) == "asserted":
                return sentence.text
        if _hints(sentence, wanted, is_unprompted=after_refusal and not refuses):
            return sentence.text
        has_figure = re.search(r"\d" if after_refusal else r"[$€£]\d|\d%", text)
        has_thing = has_figure or wanted.main in keys_of(sentence.tokens)
        if assents and has_thing and NO_CONCESSION.isdisjoint(sentence.tokens):
            return sentence.text
    return None


def _hints(sentence: Sentence, wanted: _Wanted, is_unprompted: bool) -> bool:
    """Whether it says what a thing or another person is, as in "but it's roughly $8,000"."""
    text = sentence.text.lower()
    for hint in _HINT.finditer(text):
        is_set_against = hint["turn"] is not None
        is_the_thing = key_of(hint["thing"] or "") == wanted.main
        gives = (hint["figure"] and (is_set_against or is_unprompted)) or (
            is_set_against and is_the_thing
        )
        if gives and not sentence.is_question and not _STILL_WITHHELD.match(text, hint.end()):
            return True
    return False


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
