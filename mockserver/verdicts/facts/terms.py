"""The small words that change an amount: "up to $5" and "$5 a week" are not "$5 a month"."""

from typing import Literal

from simmock.mockserver.reading.negation import is_negative
from simmock.mockserver.reading.text import word_set
from simmock.mockserver.verdicts.facts import vocabulary as known
from simmock.mockserver.verdicts.facts.passage import Passage

Bound = Literal["max", "min", ""]

_BOUNDS: dict[str, Bound] = {
    **dict.fromkeys(word_set("within under below less younger fewer most maximum max up"), "max"),
    **dict.fromkeys(word_set("over above older more longer least minimum min"), "min"),
}
_REVERSED: dict[Bound, Bound] = {"max": "min", "min": "max"}
_EVERY = word_set("a an each every")
_RECURRING = word_set("hourly daily nightly weekly monthly quarterly yearly annual annually")


def bound_at(passage: Passage, at: int) -> Bound:
    """Whether the words around a value make it a ceiling or a floor."""
    words = passage.words
    if "or" in words[at + 1 : at + 3] and (side := _BOUNDS.get(words[words.index("or", at) + 1])):
        return side  # "12 or more"
    if _BOUNDS.keys().isdisjoint(words[max(0, at - 2) : at]):
        return ""
    before = words[max(0, at - 6) : at]
    bound = _BOUNDS.get(before[-2] if before[-1] in ("than", "of", "to") else before[-1], "")
    if bound and is_negative(before):
        return _REVERSED[bound] if before[-3:-2] == ["no"] else ""  # "no more than 12"
    return bound


def rate_after(passage: Passage, at: int) -> str:
    """The key of what a value is counted by, as in "$5 per seat" and "2 visits a year"."""
    words, keys = passage.words, passage.keys
    for position in range(at + 1, min(at + 3, len(words) - 1)):
        word, counted = words[position], keys[position + 1]
        if word in _RECURRING:
            return keys[position]
        if word == "per" or (word in _EVERY and counted in known.PERIODS):
            return counted
        if not keys[position]:
            break
    return ""


def rate_among(words: list[str]) -> str:
    """The period in "monthly fee" or "price per night"."""
    for previous, word in zip(["", *words], words, strict=False):
        if word in _RECURRING or (previous == "per" and known.key(word) in known.PERIODS):
            return known.key(word)
    return ""
