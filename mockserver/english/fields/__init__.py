"""A scenario's `user_data` as fields, each with the kinds of value that it holds."""

import re
from functools import lru_cache
from typing import NamedTuple

from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.english.fields.prose import pairs_in
from simmock.mockserver.english.fields.vocabulary import (
    Word,
    concepts_of,
    exemplified,
    read_words,
    vocabulary,
)
from simmock.mockserver.english.text import name_words, word_set
from simmock.mockserver.english.values import values_in

_RELATIVE_DAY = re.compile(r"\b(?:to(?:day|night|morrow)|yesterday|ago|(?:this|last|next) \w+)\b")
_STREET = re.compile(
    r"\d (?:\w+ ){1,3}(?:st|street|ave|avenue|rd|road|way|lane|drive|blvd|court)\b"
)
_TELLING_KINDS = word_set("email money date time duration phone id")
_SMALL_NUMBER = re.compile(r"\d{1,3}|zero|one|two|three|four|five|six|seven|eight|nine|ten")
_COUNTED = (None, "count", "duration", "date", "year", "size")
_OWN_NAMES = frozenset({"given_name", "family_name", "sender"})
_FLAGS = frozenset({"yes", "no", "true", "false"})
OPTION_KINDS = frozenset({"text", "category", "method", "size", "venue"})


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
    pairs = pairs_in(data) if isinstance(data, str) else data
    return tuple(field_of(name, value) for name, value in pairs if value.strip())


@lru_cache(maxsize=4096)
def _read_name(name: str) -> tuple[str, tuple[Word, ...], str | None]:
    # Nested data has names such as "orders.2.id", which a person calls "order id".
    label = " ".join(name_words(re.sub(r"s?\.\d+\.", " ", name))) or name
    words = read_words(label)
    meant = tuple(w for w in words if w.kind or w.concepts or not (w.grammar or w.padding))
    return label, meant or tuple(words), kind_named(words)


def field_of(name: str, value: str) -> Field:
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
    seen = kinds_in(value)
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


def kinds_in(lower_case: str) -> set[str]:
    """The kinds of value whose look gives them away in a text."""
    found = {value.kind for value in values_in(lower_case)}
    if "weekdays" in found or _RELATIVE_DAY.search(lower_case):
        found.add("date")
    if lower_case.isdecimal() and len(lower_case) > 3:
        return {"id"}
    return found & _TELLING_KINDS | ({"place"} if _STREET.search(lower_case) else set())


def _names_a_person(words: tuple[Word, ...], concepts: frozenset[str]) -> bool:
    return bool(concepts & vocabulary().people) or [word.text for word in words] == ["name"]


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
