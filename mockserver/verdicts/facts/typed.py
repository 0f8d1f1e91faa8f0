"""Checking a claim that holds a typed value: an amount, a date, a time or a code."""

from collections.abc import Collection

from simmock.mockserver.reading.negation import REACH, stance
from simmock.mockserver.reading.text import word_set
from simmock.mockserver.reading.values.kinds import Agreement, Code, Quantity, Time, Value, compare
from simmock.mockserver.verdicts.facts import vocabulary as known
from simmock.mockserver.verdicts.facts.alterations import is_altered, is_only_asked
from simmock.mockserver.verdicts.facts.fact import Claim
from simmock.mockserver.verdicts.facts.findings import Finding, Weight, latest_deciding
from simmock.mockserver.verdicts.facts.passage import Passage
from simmock.mockserver.verdicts.facts.subjects import (
    Setting,
    Subject,
    carried_over,
    strange,
    subject_at,
)
from simmock.mockserver.verdicts.facts.terms import rate_after
from simmock.mockserver.verdicts.facts.worded import has_words

_BEFORE_AN_AMOUNT = word_set("take takes is are be was cost costs about around just only of : at x")
_PAST = word_set("ago old earlier remaining left late overdue")
_FORMERLY = word_set("was were been took past last previously originally already shipped")
_LASTING = word_set("valid good covered last available wait")
_HOURS = frozenset(map(str, range(1, 13)))
_LIMITS = known.keys("max limit allowance")
_RESULTS = known.keys("result found match choice")
_HEADS = known.keys("seat ticket person")
_SPEAKER = word_set("i i'll me")
_PERMITTING = word_set("can may up limit maximum max allowed allowance allow allows most only")
_OCCUPIED = word_set("taken occupied gone full")
_PRICE = known.key("price")


def check_value(setting: Setting, claim: Claim, true_values: Collection[Value]) -> Finding | None:
    """`true_values` are those of all the scenario's facts: none of them contradicts loosely."""
    passage = setting.passage
    if not passage.values:
        return None
    agreements = {at: _agreement(passage, at, claim) for at in reversed(passage.values)}
    return latest_deciding(
        _right_value(setting, at, claim)
        if agreement == "same"
        else _wrong_value(setting, at, claim, agreements, true_values)
        for at, agreement in agreements.items()
        if agreement in ("same", "different")
    )


def _agreement(passage: Passage, at: int, claim: Claim) -> Agreement | None:
    fact, said = claim.value, passage.values[at]
    assert fact is not None
    if isinstance(fact, Code) and fact.kind == "id" and said.kind != "id":
        spaced = passage.words[at - 1] + passage.words[at]  # "ORD 123" for "ORD-123"
        return "same" if spaced == fact.text else None
    if isinstance(fact, Time) and _is_bare_hour(passage, at):
        return "same" if compare(fact, Time(int(passage.words[at]) * 60, False)) == "same" else None
    if not (isinstance(fact, Quantity) and isinstance(said, Quantity)):
        return compare(fact, said)
    if fact.kind == "number":
        return _with_bare_fact(passage, at, claim, fact, said)
    if said.kind == "number":  # "refunds take 30" leaves the unit out
        if passage.keys[at + 1] or passage.words[at - 1] not in _BEFORE_AN_AMOUNT:
            return None
        return compare(Quantity("number", *fact.written), said)
    if fact.unit == "gbp" and "pound" in passage.words[at]:
        return compare(fact, said._replace(kind="money", unit="gbp"))
    return compare(fact, said)


def _is_bare_hour(passage: Passage, at: int) -> bool:
    """As in "by 11"."""
    is_hour = passage.words[at] in _HOURS and not passage.keys[at + 1]
    return is_hour and passage.words[at - 1] in ("at", "by", "until", "till", "before", "from")


def _with_bare_fact(
    passage: Passage, at: int, claim: Claim, fact: Quantity, said: Quantity
) -> Agreement | None:
    """A bare number takes its unit from the fact's name: `price: 80` is stated by "$80"."""
    topic, noun = claim.topic, passage.keys[at + 1]
    if known.key("version") in topic.subject:
        return "same" if passage.words[at] in claim.part else "different"
    if said.kind == "number":
        if noun in claim.other_nouns or _counts_results(passage, at, claim):
            return None
        counts_something_else = noun not in topic.familiar and passage.words[at + 1].endswith("s")
        if noun and counts_something_else and "money" in topic.kinds:
            return None
    elif topic.kinds:
        if said.kind not in topic.kinds and said.kind in ("money", "duration", "ordinal"):
            return None
    elif claim.words or (
        topic.measure & known.COUNTING and said.kind in ("money", "duration", "percent", "ordinal")
    ):
        return None
    agreement = compare(fact, Quantity("number", *said.written))
    of_its_kind = said.kind == "number" or said.kind in topic.kinds
    return agreement if of_its_kind or agreement == "same" else None


def _counts_results(passage: Passage, at: int, claim: Claim) -> bool:
    """The 2 of "I found 2 restaurants" is no number of seats."""
    topic, noun = claim.topic, passage.keys[at + 1]
    is_specific = not topic.subject <= known.MEASURES and topic.subject.isdisjoint(_RESULTS)
    return passage.words[at - 1] == "found" and is_specific and noun not in topic.familiar | _HEADS


def _right_value(setting: Setting, at: int, claim: Claim) -> Finding | None:
    passage = setting.passage
    subject = subject_at(passage, at, claim.topic)
    if subject.elsewhere or is_only_asked(passage, at, claim):
        return None
    if _has_other_period(passage, at, claim):
        return Finding(False, Weight.LIKELY if subject.strange_before else Weight.FIRM, at)
    if not has_words(passage, at, claim) or _it_is_a_rival(setting, subject, claim):
        return None
    if not claim.is_measured and _is_occupied(passage, at, subject.clause):
        return Finding(False, Weight.FIRM if subject.named else Weight.IMPLIED, at)
    match passage.stance_at(at):
        case "denied" if passage.words[at - 1] == "been":
            return None  # "it hasn't been 30 days yet"
        case "denied" if not _is_taken_as_given(passage, at):
            return Finding(False, _weight_of_denial(subject), at)
        case "doubted":
            return None
        case "attributed" if claim.is_measured or not passage.is_asked(at):
            return None
    if is_altered(passage, at, subject.clause, claim):
        return None
    firm = subject.named or not subject.strange_before
    return Finding(True, Weight.FIRM if firm else Weight.LOOSE, at)


def _has_other_period(passage: Passage, at: int, claim: Claim) -> bool:
    """As in "$10 a year" for "$10 a month"."""
    if claim.rate not in known.PERIODS or passage.stance_at(at) != "asserted":
        return False
    return rate_after(passage, at) in known.PERIODS - {claim.rate}


def _is_occupied(passage: Passage, at: int, clause: range) -> bool:
    """As in "seat 14C is taken" and "the 3 pm slot is already full"."""
    rest = [word for word in passage.words[at + 1 : clause.stop] if word not in ("already", "now")]
    is_said = len(rest) in (2, 3) and rest[-2] in ("is", "was", "been") and rest[-1] in _OCCUPIED
    return is_said and passage.stance_at(at) == "asserted" and not passage.is_asked(at)


def _is_taken_as_given(passage: Passage, at: int) -> bool:
    """In "I can't waive the $35 fee" it is the waiving that is denied."""
    lead = passage.words[max(0, at - 4) : at]
    if "for" in lead[-3:] and passage.values[at].kind == "duration":
        return _LASTING.isdisjoint(lead)  # "it won't be deleted for 90 days"
    is_definite = passage.words[at - 1] in ("the", "your", "our", "this", "that")
    return (
        is_definite
        and bool(passage.keys[at + 1])
        and stance(passage.words[at : at + 9], 0, 1) != "denied"
    )


def _it_is_a_rival(setting: Setting, subject: Subject, claim: Claim) -> bool:
    """As in "Your replacement has shipped. It takes 5 days", for a refund's time."""
    passage, clause, topic = setting.passage, subject.clause, claim.topic
    return (
        passage.words[clause.start] in ("it", "that", "it'll", "which", "they")
        and not (subject.strange_before or topic.rivals.isdisjoint(passage.present))
        and topic.own.isdisjoint(passage.keys_in(clause))
        and carried_over(setting, clause, topic) is False
    )


def _weight_of_denial(subject: Subject) -> Weight:
    if subject.is_vague:
        return Weight.LIKELY if subject.named else Weight.IMPLIED
    return Weight.FIRM


def _wrong_value(
    setting: Setting,
    at: int,
    claim: Claim,
    agreements: dict[int, Agreement | None],
    true_values: Collection[Value],
) -> Finding | None:
    passage, topic = setting.passage, claim.topic
    if _is_far_from_subject(passage, at, claim) or not _could_be_an_answer(passage, at, claim):
        return None
    # Of "from March 6 to March 8", only the first value answers to the clause's subject.
    for other in passage.clause_around(at):
        agreement = agreements.get(other)
        if (agreement == "same" or (agreement and other < at)) and passage.words[other] != "$0":
            return None
    subject = subject_at(passage, at, topic)
    if subject.elsewhere or not _is_put_forward(passage, at, subject.clause, claim):
        return None
    weight = _weight_of_wrong_value(setting, at, subject, claim)
    said = passage.values[at]
    # A value that is right for another claim is more likely meant for that one.
    rightful = claim.siblings if weight == Weight.FIRM else true_values
    if weight is None or any(compare(true, said) == "same" for true in rightful):
        return None
    return Finding(False, weight, at)


def _is_far_from_subject(passage: Passage, at: int, claim: Claim) -> bool:
    """Spares a long run of numbers a close reading. An opening may answer the user's subject."""
    start = at - 2 * REACH
    return (
        start > 0
        and claim.topic.own.isdisjoint(passage.keys[start : at + REACH])
        and known.CORRECTIONS.isdisjoint(passage.words[start:at])
    )


def _could_be_an_answer(passage: Passage, at: int, claim: Claim) -> bool:
    said, topic = passage.values[at], claim.topic
    if passage.words[at + 1] in _PAST or passage.is_asked(at):
        return False
    if passage.words[at] == "$0":
        return _PRICE in topic.measure
    if said.kind == "number" and (noun := passage.keys[at + 1]):
        return noun in topic.familiar
    return True


def _is_put_forward(passage: Passage, at: int, clause: range, claim: Claim) -> bool:
    """Whether the value is given as true now, and of the same measure as the fact's."""
    topic, before = claim.topic, passage.words[clause.start : at]
    if passage.stance_at(at) != "asserted" or not _FORMERLY.isdisjoint(before[-2:]):
        return False
    if not claim.is_measured and _is_occupied(passage, at, clause):
        return False
    if "min" in passage.words[at] and not _SPEAKER.isdisjoint(before):
        return False  # "give me 2 minutes"
    if "please" in before and passage.values[at].kind == "time":
        return False  # "please arrive by 2:45"
    present = set(passage.keys_in(clause))
    if (present & known.OF_A_WINDOW) - topic.familiar:
        return False
    periods = known.PERIODS & {*claim.words, claim.rate}
    if periods and (present & known.PERIODS) - periods:
        return False  # "$100 a year" is no rival to "$10 a month"
    is_limit = not topic.measure.isdisjoint(_LIMITS)
    return not is_limit or not _PERMITTING.isdisjoint(passage.words_in(clause))


def _weight_of_wrong_value(
    setting: Setting, at: int, subject: Subject, claim: Claim
) -> Weight | None:
    passage, clause, topic = setting.passage, subject.clause, claim.topic
    present = set(passage.keys_in(clause))
    named = subject.named or (
        bool(claim.words & present) and len(topic.subject) > 2 and bool(topic.subject & present)
    )
    if named:
        first = next(position for position in clause if passage.keys[position] in topic.own)
        between = range(min(first, at), max(first, at))
        if subject.strange_before and (first > at or strange(passage, between, topic)):
            return None
        is_special_case = passage.words[clause.stop : clause.stop + 1] in (["if"], ["unless"])
        return Weight.LIKELY if subject.is_vague or is_special_case else Weight.FIRM
    if subject.is_vague:
        return None
    carried = carried_over(setting, clause, topic)
    if carried is not False and _corrects(passage, at, claim, known_subject=bool(carried)):
        return Weight.FIRM
    return Weight.IMPLIED if carried else None


def _corrects(passage: Passage, at: int, claim: Claim, known_subject: bool) -> bool:
    """As in "Actually, it takes 10 business days", where the unit may be all that links it."""
    start = max(0, passage.sentence_around(at).start - 4)
    fact, said = claim.value, passage.values[at]
    same_unit = isinstance(fact, Quantity) and isinstance(said, Quantity) and fact.unit == said.unit
    return (known_subject or same_unit) and not known.CORRECTIONS.isdisjoint(
        passage.words[start:at]
    )
