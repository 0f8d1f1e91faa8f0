"""Checking a claim made of words, and a fact whose value is yes or no."""

from mockserver.simulation.facts import vocabulary as known
from mockserver.simulation.facts.fact import Claim, Fact
from mockserver.simulation.facts.findings import Finding, Weight, deciding
from mockserver.simulation.facts.passage import Passage
from mockserver.simulation.facts.subjects import Setting, names, subject_at
from mockserver.simulation.stance import REACH, is_negative, stance
from mockserver.simulation.text import word_set

_SHORT = 3
"""A value of up to this many words must be said in one breath, with few others in between."""
_OPENS_WITH_YES = word_set("yes yep yeah absolutely")
_OPENS_WITH_NO = word_set("no nope")
_HAVING = word_set("is are has have can may must do does it's there's will you're you'll")
_LOOKING_INTO = known.keys("check look ask question about wonder help")


def check_words(setting: Setting, claim: Claim) -> Finding | None:
    passage = setting.passage
    found = claim.words & passage.present
    findings = [_other_value(passage, claim)]
    if found and len(found) >= len(claim.words) - claim.spare:
        anchor = max(found, key=lambda key: (len(key), key))
        findings += [
            _mention(passage, at, claim)
            for at, key in enumerate(passage.keys)
            if key == anchor and has_words(passage, at, claim)
        ]
    return deciding(findings)


def has_words(passage: Passage, at: int, claim: Claim) -> bool:
    """Whether the claim's words stand near enough to the token."""
    if not claim.words:
        return True
    near = [
        position
        for position in _neighbourhood(passage, at, claim)
        if passage.keys[position] in claim.words
        and (claim.value is None or stance(passage.words, position, position + 1) != "denied")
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
            others += bool(key) and key not in claim.words
            if others > slack:
                break
            near.append(position)
    return near


def _mention(passage: Passage, at: int, claim: Claim) -> Finding | None:
    subject = subject_at(passage, at, claim.topic)
    if subject.elsewhere and not claim.is_name:
        return None
    clause = subject.clause
    held = [position for position in clause if passage.keys[position] in claim.words]
    stances = {stance(passage.words, position, position + 1) for position in (held[0], held[-1])}
    if stances & {"doubted", "attributed"}:
        return None
    if "supposed" in stances and known.key("status") in claim.topic.measure:
        return None  # "once it has shipped"
    denied = "denied" in stances
    if claim.negative:
        denied = _is_refusal(passage, clause)
    if denied == claim.negative:
        return Finding(
            True, Weight.FIRM if subject.named or not subject.strange_before else Weight.LOOSE, at
        )
    if passage.is_asked(at) or "supposed" in stances:
        return None
    vague = subject.strange_before or subject.strange_after
    return Finding(False, Weight.IMPLIED if vague else Weight.FIRM, at)


def _is_refusal(passage: Passage, clause: range) -> bool:
    refuses = not known.REFUSING.isdisjoint(passage.keys[clause.start : clause.stop])
    return is_negative(passage.words[clause.start : clause.stop]) != refuses


def _other_value(passage: Passage, claim: Claim) -> Finding | None:
    """As in "the refund goes to store credit", where it should go to the original card."""
    if claim.topic.own.isdisjoint(passage.present) or claim.negative:
        return None
    others = claim.alternatives & passage.present
    findings = []
    for at, key in enumerate(passage.keys):
        if key in others or (key and _completes_name(passage, at, claim)):
            subject = subject_at(passage, at, claim.topic)
            in_clause = passage.keys[subject.clause.start : subject.clause.stop]
            offered = passage.is_asked(at) or not {"also", "can", "could"}.isdisjoint(
                passage.words[subject.clause.start : at]
            )
            if (
                subject.named
                and not (offered or subject.strange_before or claim.words.intersection(in_clause))
                and stance(passage.words, at, at + 1) == "asserted"
            ):
                findings.append(
                    Finding(False, Weight.FIRM if key in others else Weight.IMPLIED, at)
                )
    return deciding(findings)


def _completes_name(passage: Passage, at: int, claim: Claim) -> bool:
    """Whether a proper noun follows the fact's whole name and "is", as in "the carrier is UPS"."""
    if passage.words[at - 1] not in ("is", ":"):
        return False
    is_capitalised = passage.words[at] not in passage.sentence_at(at)[:500]
    name = claim.topic.subject | claim.topic.measure
    lead = passage.keys[max(0, at - 1 - len(name)) : at - 1]
    return is_capitalised and name == set(lead) and passage.keys[at] not in claim.topic.familiar


def check_verbatim(passage: Passage, fact: Fact) -> Finding | None:
    """For a value with no content to compare, such as the title "It"."""
    if fact.symbols:
        return _symbols(passage, fact.symbols)
    size = len(fact.tokens)
    for at, word in enumerate(passage.words):
        found = (
            size and word == fact.tokens[0] and tuple(passage.words[at : at + size]) == fact.tokens
        )
        if found and stance(passage.words, at, at + size) == "asserted":
            return Finding(True, Weight.LOOSE, at)
    return None


def _symbols(passage: Passage, symbols: str) -> Finding | None:
    for start, sentence in zip(passage.starts, passage.sentences, strict=True):
        if symbols in (chunk.rstrip(".,!?") for chunk in sentence.split()):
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
    said = passage.words[clause.start : clause.stop]
    present = set(passage.keys[clause.start : clause.stop])
    if not subject.named or passage.is_asked(at) or (present & _LOOKING_INTO) - fact.topic.familiar:
        return None
    if stance(passage.words, at, at + 1) not in ("asserted", "denied"):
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
    vague = subject.strange_before or subject.strange_after
    right = yes == fact.answer
    return Finding(
        right, Weight.FIRM if not vague else Weight.LOOSE if right else Weight.IMPLIED, at
    )
