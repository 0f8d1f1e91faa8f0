"""Comparing the terms of a proposal with the figures and names in the goal."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from simmock.mockserver.english.fields.prose import NAME
from simmock.mockserver.english.fields.vocabulary import keyword, keywords
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.values import Value, compare, scan
from simmock.mockserver.user.built_in.items import GoalItem
from simmock.mockserver.user.built_in.limits import limits_in

_NAMED = re.compile(rf"\b([a-z]+ (?:to|from|in|at|with)) (?:Dr\. )?({NAME})")
_SELF_EVIDENT = ("phone", "email")
_OF_THE_CALENDAR = ("date", "weekdays", "time")
_MOST_SENTENCES = 25


class _Term(NamedTuple):
    value: Value
    beside: frozenset[str]
    """The keyword before it, and the one after it with a ">". They tell what it is the value of."""
    around: frozenset[str]
    """Those of its whole sentence."""


def is_misstated(item: GoalItem, reading: Reading, known: str) -> bool:
    """Whether the message has another value in the place of one of the item's.

    `known` is all that the user has said or could say. No value in it is a wrong one.
    """
    text = item.without_reason
    for lead, name in _NAMED.findall(text):
        others = re.findall(rf"{lead} (?:Dr\. )?({NAME})", reading.text[-2000:])
        if name not in reading.text and any(other not in known for other in others):
            return True
    for ours in () if limits_in(text) else _terms(text):
        said = [t for t in reading.part(_terms_of) if compare(ours.value, t.value)]
        if any(compare(ours.value, term.value) != "different" for term in said):
            continue
        rivals = [term for term in said if _is_in_place_of(ours, term, item)]
        if any(all(compare(t.value, r.value) != "same" for t in _terms(known)) for r in rivals):
            return True
    return False


def _is_in_place_of(ours: _Term, said: _Term, item: GoalItem) -> bool:
    if ours.value.kind in _SELF_EVIDENT:
        return True
    if ours.value.kind in _OF_THE_CALENDAR:
        return any(word.isalpha() for word in said.around & ours.around - said.beside)
    is_the_amount = ours.value.kind == "money" and said.beside & {"amount", item.verb}
    return bool(ours.beside & said.beside or is_the_amount)


def _terms_of(reading: Reading) -> list[_Term]:
    return [term for sentence in reading.own[-_MOST_SENTENCES:] for term in _terms(sentence.text)]


@lru_cache(maxsize=1024)
def _terms(text: str) -> list[_Term]:
    return list(_read_terms(text[:1500]))


def _read_terms(text: str) -> Iterator[_Term]:
    tokens, values = scan(text)
    for at, value in values.items():
        # In "from $30 to $50" the first is what the user wants to be rid of.
        if value.kind != "id" and tokens[max(at - 1, 0)] not in ("from", "not", "of", "by"):
            before = [word for word in map(keyword, tokens[max(at - 3, 0) : at]) if word.isalpha()]
            after = [word for word in map(keyword, tokens[at + 1 : at + 2]) if word.isalpha()]
            is_calendar = value.kind in _OF_THE_CALENDAR
            beside = (
                keywords(tokens[at])
                if is_calendar
                else frozenset([*before[-1:], *(f">{word}" for word in after)])
            )
            yield _Term(value, beside, keywords(text))
