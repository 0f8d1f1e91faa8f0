"""Near misses: a clause that has a claim's value or words, and one more word that changes them."""

import re

from simmock.mockserver.reading.negation import AUXILIARIES, is_negative
from simmock.mockserver.reading.text import word_set
from simmock.mockserver.verdicts.facts import vocabulary as known
from simmock.mockserver.verdicts.facts.fact import Claim, gist
from simmock.mockserver.verdicts.facts.passage import Passage
from simmock.mockserver.verdicts.facts.terms import bound_at, rate_after, rate_among

_AHEAD = word_set("before prior advance ahead")
_AMOUNTING = word_set("is are be it's that's cost costs get save pay of")
_CEILINGS = known.keys("limit max allowance cap")
_LIMITING = _CEILINGS | known.keys("min threshold coverage cover deadline window due")
_SPANNING = known.keys("start end expire renew effective available valid return cancel")
_CONFIRMING = word_set(", you i we ok okay alright fine good right correct work acceptable")
_EXTENDING = word_set("north south east west plus pro max mini lite ultra")
_EXTENSION = "|".join(sorted(word.title() for word in _EXTENDING))
_PRICE = known.key("price")


def is_altered(passage: Passage, at: int, clause: range, claim: Claim) -> bool:
    """Whether the mention at `at` only looks like the claim."""
    if (claim.is_name or claim.value is None) and _is_extended(passage, clause, claim):
        return True
    if claim.is_name:
        return False
    if _has_opposite(passage, clause, claim) or _has_substitute(passage, at, clause, claim):
        return True
    return claim.value is not None and (
        (passage.words[at + 1] == "ago" and "ago" not in claim.part)
        or _has_other_rate(passage, at, clause, claim)
        or _has_other_bound(passage, at, claim)
        or _has_other_polarity(passage, at, clause, claim)
        or _words_go_with_another(passage, at, clause, claim)
    )


def is_only_asked(passage: Passage, at: int, claim: Claim) -> bool:
    """A question can put a booking's details to the user, but not a policy or a status."""
    if not (claim.is_measured or claim.topic.is_status) or not passage.is_asked(at):
        return False
    sentence = passage.sentence_around(at)
    said = passage.words_in(sentence)
    is_open = claim.topic.is_status or _CONFIRMING.isdisjoint(said)
    return is_open and said[0] in AUXILIARIES and "'" not in said[0]


def is_longer_name(sentence: str, name: str) -> bool:
    """As in "South San Francisco" and "Premium Plus", which are other names."""
    spelt = re.escape(name)
    return bool(re.search(rf"\b(?:{_EXTENSION}) {spelt}|{spelt} (?:{_EXTENSION})\b", sentence))


def _is_extended(passage: Passage, clause: range, claim: Claim) -> bool:
    if _EXTENDING.isdisjoint(passage.words_in(clause)):
        return False
    return any(
        passage.words[at] in _EXTENDING
        and passage.words[at] not in claim.part
        and passage.keys[at] not in claim.topic.named
        and not claim.words.isdisjoint((passage.keys[at - 1], passage.keys[at + 1]))
        and passage.is_capitalised(at)
        for at in clause
    )


def _has_opposite(passage: Passage, clause: range, claim: Claim) -> bool:
    """As in "after check-in" for "before check-in"."""
    if not claim.opposites:
        return False
    said = {passage.keys[at] or passage.words[at]: at for at in clause}
    return any(
        passage.stance_at(said[word]) != "denied"
        for ours, theirs in claim.opposites
        if ours.isdisjoint(said)
        for word in theirs.intersection(said)
    )


def _has_substitute(passage: Passage, at: int, clause: range, claim: Claim) -> bool:
    """Whether the clause follows the claim word for word, but for a foreign word in one place."""
    if not claim.frames or claim.words.issubset(passage.keys_in(clause)):
        return False
    present = set(passage.keys_in(passage.sentence_around(at)))
    gaps = [(frame, gap) for frame, gap in claim.frames if frame[gap] not in present]
    said = gist(passage, clause) if gaps else []
    return any(
        run[:gap] + run[gap + 1 :] == frame[:gap] + frame[gap + 1 :]
        and run[gap] in present
        and run[gap] not in claim.topic.familiar
        for run in zip(said, said[1:], said[2:], strict=False)
        for frame, gap in gaps
    )


def _has_other_rate(passage: Passage, at: int, clause: range, claim: Claim) -> bool:
    """As in "the annual fee" for a monthly one, and "per night" for "per person"."""
    if not claim.rate:
        return False
    trailing = rate_after(passage, at)
    said = trailing or rate_among(passage.words[clause.start : at])
    if claim.rate in known.PERIODS:
        return said in known.PERIODS and said != claim.rate
    return bool(trailing) and claim.rate not in passage.keys_in(clause)


def _has_other_bound(passage: Passage, at: int, claim: Claim) -> bool:
    """As in "at least 24 hours" for "within 24 hours", and "more than $12" for "$12"."""
    said = bound_at(passage, at)
    if not said and passage.words[at - 1] != "after":
        return False
    before, named = passage.words[max(0, at - 6) : at], claim.topic.named
    kind, is_wait = passage.values[at].kind, claim.topic.familiar >= known.WAIT
    if before[-1:] == ["after"] and "after" not in claim.part and not is_negative(before):
        is_exact = kind == "date" and named.isdisjoint(_LIMITING | _SPANNING)
        is_promise = (is_wait and named.isdisjoint(_SPANNING)) or _repeats(passage, at, claim)
        return is_exact or (claim.bound == "max" and is_promise)
    if not said or not _AHEAD.isdisjoint(passage.words[at + 1 : at + 3]):
        return False  # "up to 2 days before" and "at least 2 days before" are one deadline
    if claim.bound:
        return said != claim.bound
    if not named.isdisjoint(_LIMITING):  # "bags over 23 kg cost more" does state the limit
        reversed_ = "min" in named if said == "max" else not named.isdisjoint(_CEILINGS)
        return reversed_ and "must" in before[-4:]
    if kind in ("money", "percent"):
        is_exact = claim.is_measured and "$0" not in claim.part
        return is_exact and not _AMOUNTING.isdisjoint(before[-3:-1])
    return said == "min" and is_wait and "take" in map(known.key, before)


def _repeats(passage: Passage, at: int, claim: Claim) -> bool:
    """Whether the claim's own words lead up to the value: "a full refund after 14 days"."""
    return bool(claim.content) and claim.content.issubset(passage.keys[max(0, at - 6) : at])


def _has_other_polarity(passage: Passage, at: int, clause: range, claim: Claim) -> bool:
    """As in "dogs under 25 lbs are not allowed" for "dogs under 25 lbs allowed", and back."""
    said = passage.words_in(clause)
    if claim.negative:
        same_side = passage.words[at - 1] in ("after", "over", "before", "under")
        is_refused = is_negative(said) or not known.REFUSING.isdisjoint(passage.keys_in(clause))
        return (
            same_side and passage.words[at - 1] in claim.part and not is_refused and _grants(said)
        )
    if len(claim.part) <= 2 or not is_negative(said):
        return False
    ours = claim.content - claim.topic.named - {_PRICE}
    reversed_ = bound_at(passage, at) not in ("", claim.bound)  # "over 25 lbs are not allowed"
    return not reversed_ and any(
        passage.keys[p] in ours and passage.stance_at(p) == "denied" for p in clause
    )


def _grants(said: list[str]) -> bool:
    return "can" in said or not known.GRANTING.isdisjoint(map(known.key, said))


def _words_go_with_another(passage: Passage, at: int, clause: range, claim: Claim) -> bool:
    """As in "3% on dining and 1% on groceries" for "3% on groceries"."""
    absent = claim.words.difference(passage.keys_in(clause)) if claim.words else ()
    return bool(absent) and any(
        value and value.kind == passage.values[at].kind and value not in claim.siblings
        for position in passage.sentence_around(at)
        if passage.keys[position] in absent
        for value in map(passage.values.get, passage.clause_around(position))
    )
