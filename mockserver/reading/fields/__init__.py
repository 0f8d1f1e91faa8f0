"""A scenario's `user_data` as fields, each with the kinds of value that it holds."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.reading.fields.vocabulary import (
    Word,
    concepts_of,
    exemplified,
    read_words,
    vocabulary,
)
from simmock.mockserver.reading.text import name_words, sentences

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_SHAPES = {
    "email": r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}",
    "money": r"""[$€£¥₹]\ ?\d(?:,?\d){0,15}(?:\.\d\d?)?
        | \d[\d,.]{0,15}\ ?(?:dollars|bucks|euros|usd|eur|gbp)""",
    "date": rf"""\d{{4}}-\d\d-\d\d | \d\d?/\d\d?/\d{{2,4}}
        | {_MONTH}\.?\ \d\d?(?:st|nd|rd|th)?(?:,?\ \d{{4}})?
        | \d\d?(?:st|nd|rd|th)?\ (?:of\ )?(?:{_MONTH}|(?:this|next)\ month)(?:\ \d{{4}})?
        | (?:this|last|next)\ (?:morning|evening|night|week|weekend|month|year)
        | today | tonight | tomorrow | yesterday | (?:mon|tues|wednes|thurs|fri|satur|sun)day
        | \w{{1,9}}\ (?:day|week|month)s?\ ago""",
    "time": r"""\d\d?(?::\d\d)?\ ?[ap]\.?m | \d\d?:\d\d | noon
        | \d\d?\ in\ the\ (?:morning|afternoon|evening)""",
    "duration": r"\w{1,9}\ (?:business\ )?(?:minute|hour|day|night|week|month|year)s?",
    "phone": r"(?:\+\d{1,3}[ -])?(?:\(\d{3}\)\ ?|\d{3}[ .-])?\d{3}[ .-]\d{4} | \+\d[\d ]{7,16}\d",
    "place": r"""\d{1,5}\ (?:\w{1,20}\ ){1,3}
        (?:st|street|ave|avenue|rd|road|way|lane|drive|blvd|court)""",
    "id": r"\#?(?=[a-z-]{0,20}\d)[a-z\d][a-z\d-]{3,40}",
}
SHAPE = re.compile(
    r"(?<![\w@-])(?:{})(?![\w@])".format("|".join(f"(?P<{k}>{v})" for k, v in _SHAPES.items())),
    re.IGNORECASE | re.VERBOSE,
)
"""Finds values whose look tells their kind, which is the name of the group that matched."""

_SMALL_NUMBER = re.compile(r"\d{1,3}|zero|one|two|three|four|five|six|seven|eight|nine|ten")
_COUNTED = (None, "count", "duration", "date", "year", "size")
_OWN_NAMES = frozenset({"given_name", "family_name", "sender"})
_FLAGS = frozenset({"yes", "no", "true", "false"})
OPTION_KINDS = frozenset({"text", "category", "method", "size", "venue"})
_ITEM_END = re.compile(r";|(?:,|,? and) (?=(?:my|the|our|I) |[A-Za-z][\w ]{0,30}[:=])")
_LABELLED = re.compile(
    r"(?:[-*•] |(?:my|the|our|his|her|their|your) )*(?!(?:i|it|he|she|they|we|this|there) )"
    r"([a-z][\w' #-]{0,40}?)(?: ?[:=](?!\d\d|//) ?| (?:is|are|was) )(.+)",
    re.IGNORECASE,
)
_INTRODUCTION = re.compile(r"\b(?:I am|I'm|[Nn]amed?) ([A-Z][a-z]+(?: [A-Z][a-z]+){0,2})")
_HOME = re.compile(r"\blives? (?:at|in) (.+)")


class Field(NamedTuple):
    name: str
    value: str
    label: str
    """The name as a person says it: "order number"."""
    kinds: frozenset[str]
    words: tuple[Word, ...]
    concepts: frozenset[str]
    example_of: frozenset[str]
    """The concepts of which its value is a typical one."""


def fields_of(scenario: Scenario) -> tuple[Field, ...]:
    """The fields of `user_data`. In plain text they are found by their labels and their look."""
    data = scenario.user_data
    return _fields(data if isinstance(data, str) else tuple(data.items()))


@lru_cache(maxsize=512)
def _fields(data: str | tuple[tuple[str, str], ...]) -> tuple[Field, ...]:
    pairs = _pairs_in(data) if isinstance(data, str) else data
    return tuple(_field(name, value) for name, value in pairs if value.strip())


@lru_cache(maxsize=4096)
def _read_name(name: str) -> tuple[str, tuple[Word, ...], str | None]:
    label = " ".join(name_words(name)) or name
    words = read_words(label)
    meant = tuple(w for w in words if w.kind or w.concepts or not (w.grammar or w.padding))
    return label, meant or tuple(words), kind_named(words)


def _field(name: str, value: str) -> Field:
    label, words, named = _read_name(name)
    concepts = concepts_of(words)
    kinds = _kinds(named, value, words, concepts)
    is_option = len(value) < 30 and kinds <= OPTION_KINDS
    example_of = exemplified(read_words(value.lower()) if is_option else ())
    if kinds & {"text", "name"} and (concepts | example_of) & vocabulary().venues:
        kinds.add("venue")
    if kinds == {"text"} and words and words[-1].concepts & vocabulary().of_place:
        kinds = {"place"}
    if "person" in kinds and not concepts & vocabulary().people - _OWN_NAMES:
        concepts |= {"self"}
    return Field(name, value, label, frozenset(kinds), words, concepts, example_of)


def kind_named(words: list[Word]) -> str | None:
    """The kind that a noun phrase names: its last word's, or that of the word before "of"."""
    texts = [word.text for word in words]
    if "for" in texts[1:] and (kind := kind_named(words[: texts.index("for", 1)])):
        return kind
    if "of" in texts[1:-1]:
        at = texts.index("of", 1)
        if texts[at - 1] in ("number", "no") and texts[at + 1] not in ("the", "your"):
            return "count"
        if kind := kind_named(words[:at]):
            return kind
    if texts[:1] in (["num"], ["number"]) and len(texts) > 1:
        return "count"
    if texts[:1] in (["genre"], ["type"], ["kind"]):
        return "category"
    # "date purchased" and "address line 1" name their kind before the end.
    nouns = [w for w in words if w.kind or (w.concepts and not w.text.endswith(("ed", "paid")))]
    kinds = [word.kind for word in nouns[-2:]]
    # A "city name" is a place, but a "place name" is what a hotel is called.
    is_place = kinds == ["place", "name"] and nouns[-2].text != "place"
    return "place" if is_place else next(reversed(kinds), None)


def _kinds(
    named: str | None, value: str, words: tuple[Word, ...], concepts: frozenset[str]
) -> set[str]:
    value = value[:200].lower()
    seen = {str(match.lastgroup) for match in SHAPE.finditer(value)}
    if value in _FLAGS and named is None:
        return {"flag"}
    if _SMALL_NUMBER.fullmatch(value) and named in _COUNTED:
        return {"count", "duration"} if "stay" in concepts else {"count"}
    if named in ("date", "time"):
        return {named} | seen & {"date", "time", "duration"}
    if named in ("name", None) and not seen and _names_a_person(words, concepts):
        return {"person"}
    if seen and words and words[-1].text.endswith("ed") and named == "reason":
        return seen  # `issue_started` is no issue
    is_dialled = "phone" in seen if named else sum(map(str.isdigit, value)) >= 7
    if named in ("id", None) and "phone" in concepts and is_dialled:
        return {"phone"}
    if named:
        return {named} | seen & {"email", "money"}
    return (seen if len(value.split()) == 1 else seen - {"id"} | {"text"}) or {"text"}


def _names_a_person(words: tuple[Word, ...], concepts: frozenset[str]) -> bool:
    return bool(concepts & vocabulary().people) or [word.text for word in words] == ["name"]


def _pairs_in(text: str) -> Iterator[tuple[str, str]]:
    for sentence in sentences(text):
        for item in _ITEM_END.split(sentence.removesuffix(".")):
            if labelled := _LABELLED.fullmatch(item.strip()):
                yield labelled[1], labelled[2]
            else:
                yield from _unlabelled_pairs(item)


def _unlabelled_pairs(text: str) -> Iterator[tuple[str, str]]:
    """Name each value after its kind and the words before it: "bought on 3 May" is a date."""
    if introduction := _INTRODUCTION.search(text):
        yield "name", introduction[1]
    if home := _HOME.search(text):
        yield "address", home[1]
        text = text[: home.start()]
    start = 0
    for match in SHAPE.finditer(text):
        before = read_words(text[start : match.start()].rpartition(",")[2].lower())
        words = [word for word in before if not (word.grammar or word.padding)]
        yield _invented_name(words, str(match.lastgroup)), match[0]
        start = match.end()


def _invented_name(before: list[Word], kind: str) -> str:
    if before and before[-1].kind:
        return " ".join(word.text for word in before[-2:])
    if kind in ("email", "phone"):
        return kind
    noun = {"id": "number", "money": "amount", "place": "address"}.get(kind, kind)
    if "purchase" in concepts_of(before) and kind != "id":
        return f"purchase {noun}"
    return f"{before[-1].text} {noun}" if before else noun


def holds(lower_case: str, value: str) -> bool:
    """Whether the text has the value as whole words."""
    value = value.lower()
    at = lower_case.find(value) if value else -1
    while at >= 0:
        end = at + len(value)
        if not (lower_case[at - 1 : at].isalnum() or lower_case[end : end + 1].isalnum()):
            return True
        at = lower_case.find(value, at + 1)
    return False
