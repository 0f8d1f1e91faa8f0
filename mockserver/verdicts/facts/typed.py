"""Checking a claim that holds a typed value: an amount, a date, a time or a code."""

from collections.abc import Collection

from simmock.mockserver.reading.negation import is_negative, stance
from simmock.mockserver.reading.text import word_set
from simmock.mockserver.reading.values import Agreement, Code, Quantity, Time, Value, compare
from simmock.mockserver.verdicts.facts import vocabulary as known
from simmock.mockserver.verdicts.facts.caveats import is_doubtful, is_unreal
from simmock.mockserver.verdicts.facts.fact import FactClaim, is_measured
from simmock.mockserver.verdicts.facts.findings import (
    MOST_MENTIONS,
    FactFinding,
    contradicted,
    deciding,
    stated,
    unsure,
)
from simmock.mockserver.verdicts.facts.passage import Passage
from simmock.mockserver.verdicts.facts.qualifiers import (
    is_altered,
    is_only_asked,
    rate_after,
    rate_of,
)
from simmock.mockserver.verdicts.facts.subjects import Subject
from simmock.mockserver.verdicts.facts.worded import has_words

_BEFORE_AN_AMOUNT = word_set("take takes is are be was cost costs about around just only of : at x")
_MEASURING = known.keys("take price amount limit time rate")
_BEFORE_AN_HOUR = word_set("at by until till before from")
_DEFINITE = word_set("the your our this that")
_ELAPSED = word_set("ago old earlier remaining left late overdue")
_PAST = word_set("was were been took past last previously originally already shipped")
_LASTING = word_set("valid good covered last available wait")
_LIMITS = known.keys("max limit allowance")
_PERMITTING = word_set("can may up limit maximum max allowed allowance allow allows most only")
_OCCUPIED = word_set("taken occupied gone full")
_OPENING = known.keys("open close boarding")
_EVENTS = known.keys("placed bought shipped left attempted renew expire")


def check_value(
    passage: Passage, claim: FactClaim, question: Passage, true_values: Collection[Value]
) -> FactFinding | None:
    """`true_values` are those of all the scenario's facts, which are no slips for one another."""
    agreements = {at: _agreement(passage, at, claim) for at in passage.values}
    right = [at for at, agreement in agreements.items() if agreement == "same"]
    wrong = [at for at, agreement in agreements.items() if agreement == "different"]
    findings = [_right_value(passage, at, claim, question) for at in right[-MOST_MENTIONS:]]
    for at in wrong[-MOST_MENTIONS:]:
        # Of "from March 6 to March 8", only the first value answers to the clause's subject.
        clause = passage.clause_around(at)
        rivals = [p for p in clause if agreements.get(p) and passage.words[p] != "$0"]
        if all(other >= at and agreements[other] != "same" for other in rivals):
            is_true = any(compare(true, passage.values[at]) == "same" for true in true_values)
            findings.append(_wrong_value(passage, at, claim, question, is_true))
    return deciding(findings)


def _agreement(passage: Passage, at: int, claim: FactClaim) -> Agreement | None:
    fact, said = claim.value, passage.values[at]
    word, previous, noun = passage.words[at], passage.words[at - 1], passage.keys[at + 1]
    assert fact is not None
    if isinstance(fact, Code) and fact.kind == "id" and said.kind != "id":
        return "same" if previous + word == fact.text else None  # "ORD 123" for "ORD-123"
    if isinstance(fact, Time) and word.isdecimal() and previous in _BEFORE_AN_HOUR and not noun:
        is_same = len(word) < 3 and compare(fact, Time(int(word) * 60, int(word) > 12)) == "same"
        return "same" if is_same else None
    if not (isinstance(fact, Quantity) and isinstance(said, Quantity)):
        return compare(fact, said)
    if fact.kind == "number":
        return _with_bare_fact(passage, at, claim, fact, said)
    if said.kind == "number":  # "refunds take 30" leaves the unit out
        is_amount = not noun and previous in _BEFORE_AN_AMOUNT
        is_amount &= previous == "x" or bool(_MEASURING & set(passage.keys[max(0, at - 4) : at]))
        return compare(Quantity("number", *fact.written), said) if is_amount else None
    if fact.kind == "money" and fact.low > 0 > said.low:  # a deduction in a list of amounts
        return compare(fact, said._replace(low=-said.low, high=-said.high))
    if fact.unit == "gbp" and "pound" in word:
        return compare(fact, said._replace(kind="money", unit="gbp"))
    return compare(fact, said)


def _with_bare_fact(
    passage: Passage, at: int, claim: FactClaim, fact: Quantity, said: Quantity
) -> Agreement | None:
    """A bare number takes its unit from the fact's name: `price: 80` is stated by "$80"."""
    topic, noun = claim.topic, passage.keys[at + 1]
    if known.key("version") in topic.subject:
        return "same" if passage.words[at] in claim.part.words else "different"
    if said.kind == "number":
        if noun and _counts_something_else(passage, at, claim):
            return None
    elif claim.part.keys[claim.at + 1] and said.kind == "money":
        return None  # "2 points" is not "2 dollars"
    elif topic.kinds:
        if said.kind not in topic.kinds and said.kind in ("money", "duration", "ordinal"):
            return None
    elif claim.words or (topic.named & known.COUNTING and said.kind != "length"):
        return None
    return compare(fact, Quantity("number", *said.written))


def _counts_something_else(passage: Passage, at: int, claim: FactClaim) -> bool:
    """As in "25 buses" for a fare, "I found 2 hotels" for seats, and "4 Oak Road" for a rating."""
    topic, noun = claim.topic, passage.keys[at + 1]
    counted = {claim.part.keys[place + 1]: place for place in claim.part.values}
    if noun in counted:
        return counted[noun] != claim.at  # "2 bathrooms" for "2 bedrooms and 1 bathroom"
    if noun in topic.familiar | known.keys("seat ticket person"):
        return False
    ours = claim.part.keys[claim.at + 1]
    if ours and ours not in passage.keys_in(passage.sentence_around(at)):
        return True  # "12 digits" for "12 characters"
    is_result = passage.words[at - 1] == "found" and not topic.is_general
    is_address = passage.words[at - 1] == "at" and passage.is_capitalised(at + 1)
    return is_result or is_address or ("money" in topic.kinds and passage.words[at + 1][-1] == "s")


def _right_value(
    passage: Passage, at: int, claim: FactClaim, question: Passage
) -> FactFinding | None:
    subject = Subject(passage, at, claim, question)
    if subject.about == "other" or is_only_asked(passage, at, claim):
        return None
    if is_unreal(passage, at, claim) or _is_of_another_event(passage, at, subject.clause, claim):
        return None
    said, is_ours = passage.stance_at(at), subject.about != "unknown"
    rate = rate_of(claim)
    if rate in known.PERIODS and rate_after(passage, at) in known.PERIODS - {rate}:
        is_wrong = is_ours and said == "asserted"  # "$10 a year" for "$10 a month"
        is_firm = subject.is_exact or _is_correction(passage, at)
        return contradicted(at, firmly=is_firm) if is_wrong else None
    if not has_words(passage, at, claim):
        return None
    if _is_occupied(passage, at, subject.clause) or (said == "denied" and _is_denied(passage, at)):
        has_elapsed = passage.words[at - 1] == "been"  # "it hasn't been 30 days yet"
        return contradicted(at, firmly=subject.is_exact) if is_ours and not has_elapsed else None
    is_read_back = passage.is_asked(at) and not is_measured(claim.value)
    if said in ("doubted", "wished") or (said == "attributed" and not is_read_back):
        return None
    if is_altered(passage, at, subject.clause, claim):
        return None
    if not is_ours or is_doubtful(passage, at, claim):
        return unsure(at)
    return stated(at, firmly=subject.about == "named" or _is_correction(passage, at))


def _is_of_another_event(passage: Passage, at: int, clause: range, claim: FactClaim) -> bool:
    """As in "ordered on May 3" for a day that is to come, and "closed Monday" for opening days."""
    lead, topic = passage.words[clause.start : at], claim.topic
    kind, keys = passage.values[at].kind, set(passage.keys[clause.start : at][-4:])
    if kind == "weekdays":
        return "closed" in lead and known.key("close") not in topic.named
    if kind == "time":
        is_ours = topic.is_general or keys & topic.own or len(keys - {""}) < 2
        return not is_ours and bool(keys & _OPENING - topic.familiar)
    return kind == "date" and topic.is_common and bool(keys & _EVENTS - topic.named)


def _is_occupied(passage: Passage, at: int, clause: range) -> bool:
    """As in "seat 14C is taken" and "the 3 pm slot is already full"."""
    rest = passage.words[at + 1 : clause.stop]
    is_said = 1 < len(rest) < 6 and rest[-1] in _OCCUPIED and not is_negative(rest)
    return is_said and not (is_measured(passage.values[at]) or passage.is_asked(at))


def _is_denied(passage: Passage, at: int) -> bool:
    """In "I can't waive the $35 fee" it is the waiving that is denied, and not the value."""
    lead = passage.words[max(0, at - 4) : at]
    if "for" in lead[-3:] and passage.values[at].kind == "duration":
        return not _LASTING.isdisjoint(lead)  # "it won't be deleted for 90 days"
    is_given = passage.words[at - 1] in _DEFINITE and bool(passage.keys[at + 1])
    is_given |= lead[-1:] == ["of"] and not _DEFINITE.isdisjoint(lead)
    return not is_given or stance(passage.words[at : at + 9], 0, 1) == "denied"


def _is_correction(passage: Passage, at: int) -> bool:
    start = max(0, passage.sentence_around(at).start - 4)
    return not known.CORRECTIONS.isdisjoint(passage.words[start:at])


def _wrong_value(
    passage: Passage, at: int, claim: FactClaim, question: Passage, is_true_elsewhere: bool
) -> FactFinding | None:
    if not _is_put_forward(passage, at, claim):
        return None
    subject = Subject(passage, at, claim, question)
    if subject.about in ("other", "unknown") or is_unreal(passage, at, claim):
        return None
    if is_doubtful(passage, at, claim):
        return None
    is_conditional = {"if", "unless"}.intersection(passage.words_in(passage.sentence_around(at)))
    is_firm = subject.about == "named" and subject.is_exact and not is_conditional
    if is_true_elsewhere and (not is_firm or passage.values[at] in claim.part.values.values()):
        return None
    if subject.is_exact and _is_correction(passage, at):
        is_alike = getattr(claim.value, "unit", None) == getattr(passage.values[at], "unit", "")
        is_firm |= is_alike or subject.about != "unstated"
    is_named = subject.about == "named" and subject.is_plain
    is_implied = subject.about == "implied" and subject.is_exact and has_words(passage, at, claim)
    return contradicted(at, firmly=is_firm) if is_firm or is_named or is_implied else None


def _is_put_forward(passage: Passage, at: int, claim: FactClaim) -> bool:
    """Whether a wrong value is given as true now, and is of the same measure as the fact's."""
    topic, said, word = claim.topic, passage.values[at], passage.words[at]
    clause = passage.clause_around(at)
    before, present = passage.words[clause.start : at], set(passage.keys_in(clause))
    if passage.words[at + 1] in _ELAPSED or not _PAST.isdisjoint(before[-2:]):
        return False
    is_no_extra = passage.words[at + 1] in ("additional", "extra")
    if word == "$0" and (is_no_extra or known.PRICE_KEY not in topic.named):
        return False
    if said.kind == "number" and passage.keys[at + 1] not in topic.familiar | {""}:
        return False
    is_request = {"i", "i'll", "me"} if "min" in word else {"please"} if said.kind == "time" else ()
    if set(before) & set(is_request) or (present & known.OF_A_WINDOW) - topic.familiar:
        return False  # "give me 2 minutes", "please arrive by 2:45", "request it within 30 days"
    periods = known.PERIODS & {*claim.words, rate_of(claim)}
    if periods and (present & known.PERIODS) - periods:
        return False  # "$100 a year" is no rival to "$10 a month"
    if topic.named & _LIMITS and _PERMITTING.isdisjoint(passage.words_in(clause)):
        return False
    return (
        passage.stance_at(at) == "asserted"
        and not (passage.is_asked(at) or _is_occupied(passage, at, clause))
        and not _is_of_another_event(passage, at, clause, claim)
    )
