"""Near misses: a clause that has a claim's value or words, and one more word that changes them."""

from typing import Literal

from simmock.mockserver.reading.negation import AUXILIARIES, is_negative
from simmock.mockserver.reading.text import word_set
from simmock.mockserver.verdicts.facts import vocabulary as known
from simmock.mockserver.verdicts.facts.fact import FactClaim, is_measured
from simmock.mockserver.verdicts.facts.passage import Passage

Bound = Literal["max", "min", ""]

_BOUNDS: dict[str, Bound] = {
    **dict.fromkeys(word_set("within under below less younger fewer most maximum max up"), "max"),
    **dict.fromkeys(word_set("over above older more longer least minimum min start starts"), "min"),
}
_EVERY = word_set("a an each every")
_RECURRING = word_set("hourly daily nightly weekly monthly quarterly yearly annual annually")
_AHEAD = word_set("before prior advance ahead")
_LIMITING = known.keys("limit max allowance cap min threshold coverage deadline window due")
_SPANNING = known.keys("start end expire renew effective available valid return cancel")
_CONFIRMING = word_set(", you i we ok okay alright fine good right correct work acceptable")
_ARTICLES = word_set("a an the you your our my all any every") | known.RANKS


def is_altered(passage: Passage, at: int, clause: range, claim: FactClaim) -> bool:
    """Whether the mention at `at` only looks like the claim."""
    if _has_opposite(passage, clause, claim) or _has_substitute(passage, at, clause, claim):
        return True
    return claim.value is not None and (
        (passage.words[at + 1] == "ago" and "ago" not in claim.part.words)
        or _has_other_rate(passage, at, clause, claim)
        or _has_other_bound(passage, at, claim)
        or _has_other_polarity(passage, at, clause, claim)
    )


def is_only_asked(passage: Passage, at: int, claim: FactClaim) -> bool:
    """A question can put a booking's details to the user, but not a policy or a status."""
    if not (is_measured(claim.value) or claim.topic.is_status) or not passage.is_asked(at):
        return False
    said = passage.words_in(passage.sentence_around(at))
    is_open = claim.topic.is_status or _CONFIRMING.isdisjoint(said)
    return is_open and said[0] in AUXILIARIES and "'" not in said[0]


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


def rate_of(claim: FactClaim) -> str:
    """The fact's own rate, from its value or from a name such as `monthly_fee`."""
    is_money = claim.part.values[claim.at].kind == "money"
    periods = claim.topic.named & known.PERIODS if is_money else frozenset()
    return rate_after(claim.part, claim.at) or min(periods, default="")


def _has_other_rate(passage: Passage, at: int, clause: range, claim: FactClaim) -> bool:
    """As in "the annual fee" for a monthly one, and "per night" for "per person"."""
    ours, trailing = rate_of(claim), rate_after(passage, at)
    if ours in known.PERIODS:
        leading = _RECURRING.intersection(passage.words[clause.start : at])
        return (trailing or min(map(known.key, leading), default="")) in known.PERIODS - {ours}
    if ours:
        return trailing not in ("", "item") and ours not in passage.keys_in(clause)
    # A flat price, or one for a whole term, is not a price for each item or each year.
    is_flat = passage.values[at].kind == "money" and {"flat", "for"} & set(claim.part.words)
    return bool(is_flat) and trailing not in claim.part.present | known.keys("visit order")


def _bound_at(passage: Passage, at: int) -> Bound:
    """Whether the words around a value make it a ceiling or a floor."""
    words = passage.words
    if "or" in words[at + 1 : at + 3] and (side := _BOUNDS.get(words[words.index("or", at) + 1])):
        return side  # "12 or more"
    before = ["", "", *words[max(0, at - 6) : at]]
    linked = before[-1] in ("than", "of", "to", "from", "at")
    bound = _BOUNDS.get(before[-2] if linked else before[-1], "")
    if bound and is_negative(before):  # "no more than 12"
        return "" if before[-3] != "no" else "min" if bound == "max" else "max"
    return bound


def _has_other_bound(passage: Passage, at: int, claim: FactClaim) -> bool:
    """As in "at least 24 hours" for "within 24 hours", and "more than $12" for "$12"."""
    said, ours = _bound_at(passage, at), _bound_at(claim.part, claim.at)
    before, named = passage.words[max(0, at - 6) : at], claim.topic.named
    kind, is_wait = passage.values[at].kind, claim.topic.familiar >= known.WAIT
    if before[-1:] == ["after"] and "after" not in claim.part.words and not is_negative(before):
        is_exact = kind == "date" and named.isdisjoint(_LIMITING | _SPANNING)
        repeats = {""} < claim.part.present <= {"", *passage.keys[max(0, at - 6) : at]}
        return is_exact or (ours == "max" and (repeats or (is_wait and not named & _SPANNING)))
    if not said or not _AHEAD.isdisjoint(passage.words[at + 1 : at + 3]):
        return False  # "up to 2 days before" and "at least 2 days before" are one deadline
    if ours:
        return said != ours
    if not named.isdisjoint(_LIMITING):  # "bags over 23 kg cost more" does state the limit
        return ("min" in named) == (said == "max") and "must" in before[-4:]
    if kind in ("money", "percent"):
        is_threshold = "$0" in passage.words_in(passage.sentence_around(at))  # "free over $50"
        return is_measured(claim.value) and not is_threshold
    return said == "min" and is_wait and "take" in map(known.key, before)


def _has_opposite(passage: Passage, clause: range, claim: FactClaim) -> bool:
    """As in "after check-in" for "before check-in"."""
    wanted = {*claim.part.words, *claim.part.present}
    said = {passage.keys[at] or passage.words[at]: at for at in clause}
    return any(
        passage.stance_at(said[word]) != "denied"
        for row in known.OPPOSITES
        for ours in row
        if ours & wanted - {"per", "with", "you", "we"} and ours.isdisjoint(said)
        for theirs in row
        if theirs.isdisjoint(wanted)
        for word in theirs.intersection(said)
    )


def _has_substitute(passage: Passage, at: int, clause: range, claim: FactClaim) -> bool:
    """Whether a word that is left out has been replaced: "in Europe" for "in Canada"."""
    telling = claim.words | (claim.part.present - claim.topic.named - known.NEUTRAL - {""})
    absent = telling.difference(passage.keys_in(clause))
    if not absent:
        return False
    sentence = passage.sentence_around(at)
    # In "3% on dining and 1% on groceries", the word is there, but goes with another value.
    kinds = {
        passage.values[other].kind
        for position in sentence
        if passage.keys[position] in absent
        for other in passage.clause_around(position)
        if other in passage.values and passage.values[other] not in claim.part.values.values()
    }
    if claim.value and claim.value.kind in kinds:
        return True
    absent -= set(passage.keys_in(sentence))
    ours, said = _gist(claim.part, range(len(claim.part.words) - 1)), _gist(passage, clause)
    foreign = set(passage.keys_in(clause)) - claim.topic.familiar
    for place in (place for place, key in enumerate(ours) if key in absent):
        start = max(0, min(place - 1, len(ours) - 3))
        frame, gap = ours[start : start + 3], place - start
        for run in zip(said, said[1:], said[2:], strict=False):
            if run[gap] in foreign and [*run[:gap], frame[gap], *run[gap + 1 :]] == frame:
                return True
    return False


def _gist(passage: Passage, stretch: range) -> list[str]:
    """The tokens as keys, with "#" for any value, and without words such as "the" and "you"."""
    alike = dict.fromkeys(("from", "after", "since"), "of")
    return [
        "#" if at in passage.values else passage.keys[at] or alike.get(word, word)
        for at in stretch
        if (word := passage.words[at]) not in _ARTICLES
    ]


def _has_other_polarity(passage: Passage, at: int, clause: range, claim: FactClaim) -> bool:
    """As in "dogs under 25 lbs are not allowed" for "dogs under 25 lbs allowed", and back."""
    said, keys = passage.words_in(clause), set(passage.keys_in(clause))
    if claim.is_negative:
        is_same_side = passage.words[at - 1] == claim.part.words[claim.at - 1]
        is_granted = "can" in said or bool(keys & known.GRANTING)
        return is_same_side and is_granted and not (is_negative(said) or keys & known.REFUSING)
    if len(claim.part.words) <= 2 or not is_negative(said):
        return False
    ours = claim.part.present - claim.topic.named - {"", known.PRICE_KEY}
    is_reversed = _bound_at(passage, at) not in ("", _bound_at(claim.part, claim.at))
    return not is_reversed and any(
        passage.keys[p] in ours and passage.stance_at(p) == "denied" for p in clause
    )
