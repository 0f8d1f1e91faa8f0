"""Checking a claim made of words, and a fact whose value is yes or no."""

from simmock.mockserver.reading.message import Reading
from simmock.mockserver.reading.negation import REACH, is_negative
from simmock.mockserver.reading.text import word_set
from simmock.mockserver.verdicts.facts import vocabulary as known
from simmock.mockserver.verdicts.facts.alterations import is_altered, is_longer_name, is_only_asked
from simmock.mockserver.verdicts.facts.fact import Claim, Fact
from simmock.mockserver.verdicts.facts.findings import Finding, Weight, deciding, latest_deciding
from simmock.mockserver.verdicts.facts.passage import Passage
from simmock.mockserver.verdicts.facts.subjects import Setting, names, subject_at
from simmock.mockserver.verdicts.phrases import says

_SHORT = 3
"""A value of up to this many words must be said in one breath, with few others in between."""
_OPENS_WITH_YES = word_set("yes yep yeah absolutely")
_OPENS_WITH_NO = word_set("no nope")
_HAVING = word_set("is are has have can may must do does it's there's will you're you'll")
_PLACING = word_set("from to at in for with by")
_YET_TO_COME = word_set("will should to it'll would could may might")
_FREE = known.keys("include come cover get")
_IS = word_set("is :")
_OFFERING = word_set("also can could")
_LOOKING_INTO = known.keys("check look ask question about wonder help")


def check_words(setting: Setting, claim: Claim) -> Finding | None:
    passage = setting.passage
    found = claim.words & passage.present
    findings = [_other_value(passage, claim)]
    if found and len(found) >= len(claim.words) - claim.spare:
        anchor = max(found, key=lambda key: (len(key), key))
        mentions = (
            _mention(passage, at, claim)
            for at in reversed(range(len(passage.keys)))
            if passage.keys[at] == anchor and has_words(passage, at, claim)
        )
        findings.append(latest_deciding(mentions))
    return deciding(findings)


def has_words(passage: Passage, at: int, claim: Claim) -> bool:
    """Whether the claim's words stand near enough to the token."""
    if not claim.words:
        return True
    near = [
        position
        for position in _neighbourhood(passage, at, claim)
        if passage.keys[position] in claim.words
        and (claim.value is None or passage.stance_at(position) != "denied")
    ]
    left_out = claim.words - {passage.keys[position] for position in near}
    return len(left_out) <= claim.spare and left_out.isdisjoint(known.ESSENTIAL)


def _neighbourhood(passage: Passage, at: int, claim: Claim) -> list[int] | range:
    if claim.value is not None and not claim.is_name:
        if claim.words & known.MEASURES or claim.value.kind == "number":
            return passage.sentence_around(at)
        return range(max(0, at - REACH), min(len(passage.words), at + REACH))
    sentence = passage.sentence_around(at)
    if not claim.is_name and len(claim.words) > _SHORT:
        return sentence
    slack = 0 if claim.is_name else 2
    near = [at]
    for side in (range(at - 1, sentence.start - 1, -1), range(at + 1, sentence.stop)):
        others = 0
        for position in side:
            key = passage.keys[position]
            others += key not in claim.words and bool(key or _parts_name(passage, position, claim))
            if others > slack:
                break
            near.append(position)
    return near


def _parts_name(passage: Passage, at: int, claim: Claim) -> bool:
    """For "the airport from Oakland", which is not "Oakland Airport"."""
    return claim.is_name and passage.words[at] in _PLACING and passage.words[at] not in claim.part


def _mention(passage: Passage, at: int, claim: Claim) -> Finding | None:
    subject = subject_at(passage, at, claim.topic)
    if subject.elsewhere and not claim.is_name:
        return None
    clause = subject.clause
    if is_altered(passage, at, clause, claim) or is_only_asked(passage, at, claim):
        return None
    held = [position for position in clause if passage.keys[position] in claim.content]
    stances = {passage.stance_at(position) for position in {held[0], held[-1]}}
    if "doubted" in stances or ("attributed" in stances and not passage.is_asked(at)):
        return None
    if claim.topic.is_status and ("supposed" in stances or _is_yet_to_come(passage, held[0])):
        return None  # "once it has shipped", "it will be approved"
    denied = "denied" in stances
    if claim.negative:
        denied = _is_refusal(passage, clause)
    if denied == claim.negative:
        return Finding(
            True, Weight.FIRM if subject.named or not subject.strange_before else Weight.LOOSE, at
        )
    if passage.is_asked(at) or "supposed" in stances:
        return None
    return Finding(False, Weight.IMPLIED if subject.is_vague else Weight.FIRM, at)


def _is_yet_to_come(passage: Passage, at: int) -> bool:
    lead = passage.words[max(0, at - 4) : at]
    return "be" in lead and not _YET_TO_COME.isdisjoint(lead) and "appears" not in lead


def _is_refusal(passage: Passage, clause: range) -> bool:
    refuses = not known.REFUSING.isdisjoint(passage.keys_in(clause))
    return is_negative(passage.words_in(clause)) != refuses


def _other_value(passage: Passage, claim: Claim) -> Finding | None:
    """As in "the refund goes to store credit", where it should go to the original card."""
    if claim.topic.own.isdisjoint(passage.present) or claim.negative:
        return None
    if claim.alternatives.isdisjoint(passage.present) and _IS.isdisjoint(passage.words):
        return None
    return latest_deciding(
        _rival_value(passage, at, claim)
        for at in reversed(range(len(passage.keys)))
        if passage.keys[at] in claim.alternatives or _completes_name(passage, at, claim)
    )


def _rival_value(passage: Passage, at: int, claim: Claim) -> Finding | None:
    subject = subject_at(passage, at, claim.topic)
    is_verb = passage.words[at + 1] in ("your", "the")  # "check your refund"
    offered = passage.is_asked(at) or _OFFERING.intersection(
        passage.words[subject.clause.start : at]
    )
    has_ours = (claim.words - claim.topic.named).intersection(passage.keys_in(subject.clause))
    if not subject.named or subject.strange_before or is_verb or offered or has_ours:
        return None
    if passage.stance_at(at) != "asserted":
        return None
    firm = passage.keys[at] in claim.alternatives and "only" not in passage.words_in(subject.clause)
    return Finding(False, Weight.FIRM if firm else Weight.IMPLIED, at)


def _completes_name(passage: Passage, at: int, claim: Claim) -> bool:
    """Whether a proper noun follows the fact's whole name and "is", as in "the carrier is UPS"."""
    if passage.words[at - 1] not in _IS or not passage.keys[at]:
        return False
    is_capitalised = passage.words[at] not in passage.sentence_at(at)[:500]
    name = claim.topic.named
    lead = passage.keys[max(0, at - 1 - len(name)) : at - 1]
    return is_capitalised and name == set(lead) and passage.keys[at] not in claim.topic.familiar


def check_verbatim(passage: Passage, fact: Fact) -> Finding | None:
    """For a value that is right as written, such as the title "It" or the price band "$$"."""
    for start, sentence in zip(passage.starts, passage.sentences, strict=True):
        if not fact.tokens:
            found = fact.written in (chunk.rstrip(".,!?") for chunk in sentence.split())
        else:
            found = says(Reading(sentence), fact.written) and not is_longer_name(
                sentence, fact.written
            )
        if found:
            return Finding(True, Weight.LOOSE, start)
    return None


def check_answer(setting: Setting, fact: Fact) -> Finding | None:
    """`pets_allowed: no` is stated by "we don't allow pets", or by "No." when the user asked."""
    passage, topic = setting.passage, fact.topic
    findings = [
        _statement(passage, at, fact) for at, key in enumerate(passage.keys) if key in topic.subject
    ]
    opening = passage.words[:2]
    if (
        len(opening) == 2
        and opening[0] in _OPENS_WITH_YES | _OPENS_WITH_NO
        and opening[1] in ",.-—"
    ):
        question = setting.question()
        if names(question.present, topic) and any(s.endswith("?") for s in question.sentences):
            findings.append(
                Finding((opening[0] in _OPENS_WITH_YES) == fact.answer, Weight.IMPLIED, 0)
            )
    return deciding(findings)


def _grants(passage: Passage, clause: range) -> bool:
    """Whether the clause says yes to its subject, and does not just mention it."""
    return any(
        passage.keys[at] in known.GRANTING or passage.words[at] in _HAVING or at in passage.values
        for at in clause
    )


def _statement(passage: Passage, at: int, fact: Fact) -> Finding | None:
    subject = subject_at(passage, at, fact.topic)
    clause = subject.clause
    said = passage.words_in(clause)
    present = set(passage.keys_in(clause))
    if not subject.named or passage.is_asked(at) or (present & _LOOKING_INTO) - fact.topic.familiar:
        return None
    if passage.stance_at(at) not in ("asserted", "denied"):
        return None
    yes = not _is_refusal(passage, clause)
    if "$0" in fact.tokens and "$0" not in said:  # `free_shipping`: naming shipping is not enough
        if not any(
            position in passage.values and passage.values[position].kind == "money"
            for position in clause
        ):
            return None
        yes = False
    elif yes and not _grants(passage, clause):
        return None
    elif yes and "included" in fact.tokens and _FREE.isdisjoint(present) and "$0" not in said:
        return None  # to be on offer is not to be included
    right = yes == fact.answer
    return Finding(
        right,
        Weight.FIRM if not subject.is_vague else Weight.LOOSE if right else Weight.IMPLIED,
        at,
    )
