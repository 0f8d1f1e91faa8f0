"""Checking a claim that holds a typed value: an amount, a date, a time or a code."""

from collections.abc import Collection

from mockserver.simulation.facts import vocabulary as known
from mockserver.simulation.facts.fact import Claim, bound_before
from mockserver.simulation.facts.findings import Finding, Weight, deciding
from mockserver.simulation.facts.passage import Passage
from mockserver.simulation.facts.subjects import Setting, Subject, carried_over, strange, subject_at
from mockserver.simulation.facts.values import Agreement, Code, Quantity, Time, Value, compare
from mockserver.simulation.facts.worded import has_words
from mockserver.simulation.stance import stance
from mockserver.simulation.text import word_set

_BEFORE_AN_AMOUNT = word_set("take takes is are be was cost costs about around just only of : at x")
_PAST = word_set("ago old earlier remaining left late overdue")
_FORMERLY = word_set("was were been took past last previously originally already shipped")
_AHEAD = word_set("before prior advance ahead")
_LASTING = word_set("valid good covered last available wait")
_HOURS = frozenset(map(str, range(1, 13)))
_LIMITS = known.keys("max limit allowance")
_SPEAKER = word_set("i i'll me")
_PERMITTING = word_set("can may up limit maximum max allowed allowance allow allows most only")
_PRICE = known.key("price")


def check_value(setting: Setting, claim: Claim, true_values: Collection[Value]) -> Finding | None:
    """`true_values` are those of all the scenario's facts: none of them contradicts loosely."""
    passage = setting.passage
    agreements = {at: _agreement(passage, at, claim) for at in passage.values}
    findings = []
    for at, agreement in agreements.items():
        if agreement == "same":
            findings.append(_right_value(setting, at, claim))
        elif agreement == "different":
            findings.append(_wrong_value(setting, at, claim, agreements, true_values))
    return deciding(findings)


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
        return "same" if passage.words[at] == claim.written else "different"
    if said.kind == "number":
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


def _right_value(setting: Setting, at: int, claim: Claim) -> Finding | None:
    passage, topic = setting.passage, claim.topic
    subject = subject_at(passage, at, topic)
    if (
        subject.elsewhere
        or not has_words(passage, at, claim)
        or _is_beside_the_point(passage, at, claim)
    ):
        return None
    if topic.rivals and not (subject.named or subject.strange_before):
        in_clause = passage.keys[subject.clause.start : subject.clause.stop]
        if topic.own.isdisjoint(in_clause) and _it_is_a_rival(setting, subject, claim):
            return None
    match stance(passage.words, at, at + 1):
        case "denied" if not _is_taken_as_given(passage, at):
            return Finding(False, _weight_of_denial(subject), at)
        case "doubted" | "attributed":
            return None
    firm = subject.named or not subject.strange_before
    return Finding(True, Weight.FIRM if firm else Weight.LOOSE, at)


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
    passage, clause = setting.passage, subject.clause
    return (
        not claim.topic.rivals.isdisjoint(passage.present)
        and not {"it", "that", "it'll", "which", "they"}.isdisjoint(
            passage.words[clause.start : clause.start + 1]
        )
        and carried_over(setting, clause, claim.topic) is False
    )


def _weight_of_denial(subject: Subject) -> Weight:
    if subject.strange_before or subject.strange_after:
        return Weight.LIKELY if subject.named else Weight.IMPLIED
    return Weight.FIRM


def _is_beside_the_point(passage: Passage, at: int, claim: Claim) -> bool:
    """As in "30 days ago", or "at least 24 hours" for "within 24 hours"."""
    if passage.words[at + 1] == "ago" and known.key("ago") not in claim.words:
        return True
    if not _AHEAD.isdisjoint(passage.words[at + 1 : at + 3]):
        return False  # "up to 2 days before" and "at least 2 days before" are one deadline
    before = passage.words[max(0, at - 6) : at]
    said = bound_before(before)
    if said == "min" and not claim.bound and "take" in known.keys(" ".join(before)):
        return claim.topic.familiar >= known.WAIT
    return bool(said and claim.bound and said != claim.bound)


def _wrong_value(
    setting: Setting,
    at: int,
    claim: Claim,
    agreements: dict[int, Agreement | None],
    true_values: Collection[Value],
) -> Finding | None:
    passage, topic = setting.passage, claim.topic
    if not _could_be_an_answer(passage, at, claim):
        return None
    subject = subject_at(passage, at, topic)
    clause = subject.clause
    # Of "from March 6 to March 8", only the first value answers to the clause's subject.
    shares_clause = any(
        agreements.get(other) == "same" or (other < at and agreements.get(other))
        for other in clause
        if passage.words[other] != "$0"
    )
    if subject.elsewhere or shares_clause or not _is_put_forward(passage, at, clause, claim):
        return None
    weight = _weight_of_wrong_value(setting, at, subject, claim)
    said = passage.values[at]
    # A value that is right for another claim is more likely meant for that one.
    rightful = claim.siblings if weight == Weight.FIRM else true_values
    if weight is None or any(compare(true, said) == "same" for true in rightful):
        return None
    return Finding(False, weight, at)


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
    if stance(passage.words, at, at + 1) != "asserted" or not _FORMERLY.isdisjoint(before[-2:]):
        return False
    if "min" in passage.words[at] and not _SPEAKER.isdisjoint(before):
        return False  # "give me 2 minutes"
    present = set(passage.keys[clause.start : clause.stop])
    if (present & known.OF_A_WINDOW) - topic.familiar:
        return False
    if claim.words & known.PERIODS and (present & known.PERIODS) - claim.words:
        return False  # "$100 a year" is no rival to "$10 a month"
    is_limit = not topic.measure.isdisjoint(_LIMITS)
    return not is_limit or not _PERMITTING.isdisjoint(passage.words[clause.start : clause.stop])


def _weight_of_wrong_value(
    setting: Setting, at: int, subject: Subject, claim: Claim
) -> Weight | None:
    passage, clause, topic = setting.passage, subject.clause, claim.topic
    present = set(passage.keys[clause.start : clause.stop])
    named = subject.named or (
        bool(claim.words & present) and len(topic.subject) > 2 and bool(topic.subject & present)
    )
    if named:
        first = next(position for position in clause if passage.keys[position] in topic.own)
        between = range(min(first, at), max(first, at))
        if subject.strange_before and (first > at or strange(passage, between, topic)):
            return None
        return Weight.LIKELY if subject.strange_before or subject.strange_after else Weight.FIRM
    if subject.strange_before or subject.strange_after:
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
