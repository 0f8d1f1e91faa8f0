"""Checking a claim made of words, a name, and a fact whose value is yes or no."""

from simmock.mockserver.reading.negation import REACH, is_negative
from simmock.mockserver.reading.text import word_set
from simmock.mockserver.verdicts.facts import vocabulary as known
from simmock.mockserver.verdicts.facts.caveats import is_unreal
from simmock.mockserver.verdicts.facts.fact import Fact, FactClaim
from simmock.mockserver.verdicts.facts.findings import (
    MOST_MENTIONS,
    FactFinding,
    contradicted,
    deciding,
    stated,
)
from simmock.mockserver.verdicts.facts.passage import Passage
from simmock.mockserver.verdicts.facts.qualifiers import is_altered, is_only_asked
from simmock.mockserver.verdicts.facts.subjects import Subject

_SHORT = 3
"""A value of up to this many words must be said in one breath, with few others in between."""
_ANSWERS = {"yes": True, "yep": True, "yeah": True, "absolutely": True, "no": False, "nope": False}
_HAVING = word_set("is are has have can may must do does it's there's will you're you'll")
_YET_TO_COME = word_set("will should to it'll would could may might")
_IN_GENERAL = word_set("most many some usually typically")
_FREE = known.keys("include come cover get")
_OFFERING = word_set("also can could")
_LOOKING_INTO = known.keys("check look ask question about wonder help")
_EXTENDING = word_set("north south east west plus pro max mini lite ultra")


def check_words(passage: Passage, claim: FactClaim, question: Passage) -> FactFinding | None:
    if not any(word[0].isalnum() for word in claim.part.words):
        return _find_symbols(passage, claim.part.sentence_at(0).text)
    if claim.is_name:
        mentions = _places_of_name(passage, claim)
    else:
        anchor = max(claim.words & passage.present, key=lambda key: (len(key), key), default=None)
        places = [at for at, key in enumerate(passage.keys) if key == anchor][-MOST_MENTIONS:]
        mentions = [at for at in places if has_words(passage, at, claim)]
    findings = [_mention(passage, at, claim, question) for at in mentions[-MOST_MENTIONS:]]
    return deciding([*findings, _other_value(passage, claim, question)])


def _find_symbols(passage: Passage, text: str) -> FactFinding | None:
    """For a value with no word in it, such as the price band "$$"."""
    for start, sentence in zip(passage.starts, passage.sentences, strict=False):
        if text in (chunk.rstrip(".,!?") for chunk in sentence.text.split()):
            return stated(start, firmly=False)
    return None


def has_words(passage: Passage, at: int, claim: FactClaim) -> bool:
    """Whether the claim's words stand near enough to the token."""
    left_out = claim.words and claim.words - {
        passage.keys[position]
        for position in _neighbourhood(passage, at, claim)
        if passage.keys[position] in claim.words
        and (claim.value is None or passage.stance_at(position) != "denied")
    }
    return len(left_out) <= claim.spare and left_out.isdisjoint(known.ESSENTIAL)


def _neighbourhood(passage: Passage, at: int, claim: FactClaim) -> list[int] | range:
    sentence = passage.sentence_around(at)
    if claim.value and not (claim.words & known.MEASURES or claim.value.kind == "number"):
        return range(max(0, at - REACH), min(len(passage.words), at + REACH))
    if claim.value or len(claim.words) > _SHORT:
        return sentence
    others = [p for p in sentence if passage.keys[p] and passage.keys[p] not in claim.words]
    before, after = [p for p in others if p < at][-3:-2], [p for p in others if p > at][2:3]
    return range(max([sentence.start, *before]), min([sentence.stop, *after]))


def _places_of_name(passage: Passage, claim: FactClaim) -> list[int]:
    """Where the name starts. Its words stand in their order, and nothing makes it a longer one."""
    part, text = claim.part, claim.part.sentence_at(0).text
    name = [part.keys[at] or word for at, word in enumerate(part.words) if word not in ".,:!?()-"]
    name = name[name[:1] == ["the"] and len(name) > 2 :]
    places = [at for at, word in enumerate(passage.words) if word not in ".,:!?()-"]
    said = [passage.keys[at] or passage.words[at] for at in places]
    found = []
    for start in (start for start, key in enumerate(said) if key == name[0]):
        first, last = places[start], places[min(start + len(name), len(places)) - 1]
        # A word such as "One" is respelt by what follows it, so the text is tried too.
        is_spelt = len(name) > 1 and f" {text} " in passage.sentence_at(first).text[:1000]
        if is_spelt or said[start : start + len(name)] == name:
            is_longer = any(
                passage.words[at] in _EXTENDING - claim.topic.named and passage.is_capitalised(at)
                for at in (first - 1, last + 1)
            )
            # "Us" and "Will" are names only in capitals.
            if not is_longer and (any(part.keys) or len(name) > 1 or passage.is_capitalised(first)):
                found.append(first)
    return found


def _mention(passage: Passage, at: int, claim: FactClaim, question: Passage) -> FactFinding | None:
    subject = Subject(passage, at, claim, question)
    clause = subject.clause
    if is_unreal(passage, at, claim) or is_only_asked(passage, at, claim):
        return None
    held = [at]
    if not claim.is_name:
        if subject.about == "other" or is_altered(passage, at, clause, claim):
            return None
        held = [p for p in clause if passage.keys[p] and passage.keys[p] in claim.part.present]
    stances = {passage.stance_at(position) for position in {held[0], held[-1]}}
    if stances & {"doubted", "wished"} or ("attributed" in stances and not passage.is_asked(at)):
        return None
    lead = passage.words[clause.start : held[0]]
    is_to_come = "be" in lead[-4:] and _YET_TO_COME & set(lead[-4:]) and "appears" not in lead
    if claim.topic.is_status and ("supposed" in stances or is_to_come or _IN_GENERAL & set(lead)):
        return None  # "once it has shipped", "it will be approved", "most claims are approved"
    is_negative_claim = claim.is_negative and not claim.is_name
    is_denied = _is_refusal(passage, clause) if is_negative_claim else "denied" in stances
    if is_denied == is_negative_claim:
        return stated(at, firmly=subject.about == "named" or subject.is_exact)
    if passage.is_asked(at) or "supposed" in stances:
        return None
    return contradicted(at, firmly=subject.is_exact)


def _is_refusal(passage: Passage, clause: range) -> bool:
    refuses = not known.REFUSING.isdisjoint(passage.keys_in(clause))
    return is_negative(passage.words_in(clause)) != refuses


def _other_value(passage: Passage, claim: FactClaim, question: Passage) -> FactFinding | None:
    """As in "the refund goes to store credit", where it should go to the original card."""
    topic, ours = claim.topic, claim.part.present
    if topic.own.isdisjoint(passage.present) or claim.is_negative:
        return None
    rows = [row for row in known.ALTERNATIVES if any(thing & ours for thing in row)]
    others = {key for row in rows for thing in row if not thing & ours for key in thing}
    places = [
        at
        for at, key in enumerate(passage.keys)
        if key in others
        or (passage.words[at - 1] in ("is", ":") and _completes(passage, at, claim))
    ]
    for at in reversed(places[-MOST_MENTIONS:]):
        subject = Subject(passage, at, claim, question)
        lead = passage.keys[subject.clause.start : at]
        said = passage.words_in(subject.clause)
        is_verb = passage.words[at + 1] in ("your", "the")  # "check your refund"
        is_offer = passage.is_asked(at) or not _OFFERING.isdisjoint(said)
        has_ours = (ours - topic.named - {""}).intersection(passage.keys_in(subject.clause))
        is_about_it = subject.about == "named" and topic.familiar.issuperset(filter(None, lead))
        is_real = passage.stance_at(at) == "asserted" and not is_unreal(passage, at, claim)
        if is_about_it and is_real and not (is_verb or is_offer or has_ours):
            return contradicted(at, firmly=passage.keys[at] in others and "only" not in said)
    return None


def _completes(passage: Passage, at: int, claim: FactClaim) -> bool:
    """Whether a proper noun follows the fact's whole name and "is", as in "the carrier is UPS"."""
    name, key = claim.topic.named, passage.keys[at]
    is_named = name == set(passage.keys[max(0, at - 1 - len(name)) : at - 1])
    is_foreign = is_named and key and key not in claim.topic.familiar | claim.part.present
    return bool(is_foreign) and passage.words[at] not in passage.sentence_at(at).text[:1000]


def check_answer(passage: Passage, fact: Fact, question: Passage) -> FactFinding | None:
    """`pets_allowed: no` is stated by "we don't allow pets", or by "No." when the user asked."""
    places = [at for at, key in enumerate(passage.keys) if key in fact.topic.subject]
    findings = [_statement(passage, at, fact, question) for at in places[-MOST_MENTIONS:]]
    answer = _ANSWERS.get(passage.words[0])
    is_asked = "?" in question.words and fact.topic.is_named_by(question.present)
    if answer is not None and is_asked and passage.words[1] in ",.!-—":
        findings.append((stated if answer == fact.answer else contradicted)(0, firmly=False))
    return deciding(findings)


def _statement(passage: Passage, at: int, fact: Fact, question: Passage) -> FactFinding | None:
    claim = FactClaim(fact.whole, fact.topic)
    subject = Subject(passage, at, claim, question)
    clause, ours = subject.clause, fact.whole.words
    said, present = passage.words_in(clause), set(passage.keys_in(clause))
    if not fact.topic.is_named_by(present) or (present & _LOOKING_INTO) - fact.topic.familiar:
        return None
    if passage.is_asked(at) or passage.stance_at(at) not in ("asserted", "denied"):
        return None
    kinds = {passage.values[p].kind for p in clause if p in passage.values}
    yes = not _is_refusal(passage, clause)
    if "$0" in ours and "$0" not in said:  # `free_shipping`: naming shipping is not enough
        if "money" not in kinds:
            return None
        yes = False
    elif yes and not (kinds or present & known.GRANTING or _HAVING.intersection(said)):
        return None  # it only mentions the subject
    elif yes and "included" in ours and _FREE.isdisjoint(present) and "$0" not in said:
        return None  # to be on offer is not to be included
    if is_unreal(passage, at, claim):
        return None
    return (stated if yes == fact.answer else contradicted)(at, firmly=subject.is_exact)
