"""The user's answer to one question that its data does not answer."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from simmock.mockserver.datasets.persona import Move
from simmock.mockserver.english.fields import Field
from simmock.mockserver.english.lexicon import keywords, word_list
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.negation import is_negative
from simmock.mockserver.english.questions import Question
from simmock.mockserver.english.text import compact_pattern
from simmock.mockserver.english.values import values_in
from simmock.mockserver.user.built_in.agenda import Item
from simmock.mockserver.user.built_in.options import Option, best, limits_in, listed_options
from simmock.mockserver.user.built_in.wishes import Wishes

HANDOFF = re.compile(r"(?:transfer|connect|escalat)\w* (?:you|this|your)\b|\bhuman\b")
_GO_AHEAD = re.compile(r"\b(?:proceed|go ahead|confirm|continue)")
_READS_BACK = re.compile(r"\b(?:correct|right|accurate)\b")
_OFFERS = compact_pattern(r"""\b(?:(?:would|do) you (?:\w+ )?(?:like|want|wish|prefer)|you'd like
    |interested|(?:shall|should|may|can) (?:i|we)|want me|how about|work for you|sounds?|okay|ok)\b""")
_SOMETHING_ELSE = re.compile(r"\b(?:instead|add|also|interested)\b")
_ON_FILE = ("id", "number", "email", "phone", "postcode", "date")
"""A customer either has such a thing or lacks it. No goal's prose can stand in for it."""
_MOST_WORDS = 40


class Remark(NamedTuple):
    """One move of a turn, and what fills its line."""

    move: Move
    text: str = ""
    is_sure: bool | None = None
    """None: it is sure if the goal leaves no doubt."""


def answer(question: Question, reading: Reading, wishes: Wishes, fields: Sequence[Field]) -> Remark:
    if question.form == "yes_no":
        return _yes_or_no(question, reading, wishes)
    options = [Option(each, each) for each in question.options]
    if question.form == "pick":
        options = options or listed_options(reading)
    if options:
        return _choice(options, wishes, fields)
    if question.form == "goal":
        return Remark("restate", wishes.tell([wishes.current]))
    return _from_the_goal(question, wishes, fields)


def proposal(question: Question) -> str:
    """What a yes would agree to. Of "I can offer 20% off. Would you like that?", it is both."""
    clause = question.clause
    is_bare = len(keywords(clause.text)) < 2
    return f"{clause.previous} {clause.sentence}" if is_bare else clause.sentence


def _yes_or_no(question: Question, reading: Reading, wishes: Wishes) -> Remark:
    asked, offered = question.clause.sentence, proposal(question)
    about, wish = keywords(offered), wishes.current
    is_summary = bool(_GO_AHEAD.search(asked) or _READS_BACK.search(asked))
    if objection := _objection(reading, wishes, about, is_summary):
        return Remark("mismatch" if is_summary else "decline", wishes.tell([objection]), False)
    if typed := question.clause.to_type:
        word, _ = max(typed, key=lambda each: len(keywords(each[1]) & wish.keys))
        return Remark("consent", word, None if len(typed) == 1 else False)
    if not (is_summary or _OFFERS.search(asked)):
        return _on_a_matter_of_fact(wishes, keywords(asked))
    if _READS_BACK.search(asked) and not _GO_AHEAD.search(asked):
        return Remark("confirm")
    if wish.kind == "question" and wishes.is_met:
        return Remark("only_asking")
    opposed = about & keywords(" ".join(word_list("user.staying"))) - wish.keys
    if opposed and wish.keys & keywords(" ".join(word_list("user.leaving"))):
        return Remark("decline", wishes.tell([wish]))
    is_wanted = is_summary or wishes.relevant(about)
    if "instead" in offered and not any(i.kind != "wish" for i in wishes.relevant(about)):
        return Remark("decline", wishes.tell([wish]), False)
    if not is_wanted and (wishes.is_met or _SOMETHING_ELSE.search(asked)):
        return Remark("no_thanks", is_sure=False)
    return Remark("consent", is_sure=None if is_wanted else False)


def _objection(
    reading: Reading, wishes: Wishes, about: frozenset[str], is_summary: bool
) -> Item | None:
    """What the offer, or a line of the summary, goes against."""
    affirmed = (each for each in reading.own if is_summary and not is_negative(each.tokens))
    about = about.union(*(keywords(each.text) for each in affirmed if each.line.depth))
    for item in wishes.agenda.items:
        if item.kind == "rules out" and not any(limits_in(item.text)):
            unwanted = wishes.unwanted(item)
            if unwanted & about and 3 * len(unwanted & about) >= len(unwanted):
                return item
        elif item.is_qualified and item.kind != "fallback":
            prices = [each for each in limits_in(item.text) if each.value.kind == "money"]
            if any(each.is_broken_by(values_in(reading.text[-1000:])) for each in prices):
                return item
    return None


def _on_a_matter_of_fact(wishes: Wishes, about: frozenset[str]) -> Remark:
    """As in "Is the box damaged?". The goal's own sentence is safer than a yes or a no."""
    if known := wishes.relevant(about)[:1]:
        return Remark("answer", wishes.tell(known), None if about <= known[0].keys else False)
    return Remark("deny", is_sure=False)


def _choice(options: list[Option], wishes: Wishes, fields: Sequence[Field]) -> Remark:
    items = [i for i in wishes.agenda.spoken if i in wishes.told or i.kind not in ("fallback", "wish")]
    wanted = " ".join([item.text for item in items] + [field.value for field in fields])
    prohibitions = [i for i in items if i.kind == "rules out" and not any(limits_in(i.text))]
    unwanted = frozenset[str]().union(*map(wishes.unwanted, prohibitions))
    chosen = best(options, wanted, unwanted)
    if chosen is None:
        limiting = [item for item in items if any(limits_in(item.text))]
        return Remark("none_fit", wishes.tell(limiting[:1]), False)
    others = frozenset[str]().union(*(keywords(each.text) for each in options if each != chosen))
    is_named = keywords(chosen.text) & keywords(wanted) - others
    is_plain = is_named and not any(item.is_qualified for item in wishes.agenda.items)
    return Remark("choose", chosen.label, None if is_plain else False)


def _from_the_goal(question: Question, wishes: Wishes, fields: Sequence[Field]) -> Remark:
    ask, about = question.ask, keywords(question.clause.text)
    label = " ".join([word.text for word in ask.focus]).replace("-", " ")
    may_have_it = any(ask.kind in field.kinds for field in fields)
    known = wishes.relevant(about)
    if ask.kind in _ON_FILE and label and not (ask.kind == "date" and known):
        return Remark("unknown", label, is_sure=ask.kind in ("id", "number") or not may_have_it)
    if ask.kind == "reason":
        details = [item for item in wishes.agenda.items if item.kind in ("detail", "argument")]
        return Remark("answer", _within_reason(wishes, [*details[:2], wishes.current][:2]))
    is_own = re.search(r"\byour\b", question.clause.text) and 0 < len(ask.focus) < 3
    untold = wishes.untold("preference", "rules out", "detail")
    if is_own and not known:
        return Remark("unknown", label, False if may_have_it or untold else None)
    said = list(dict.fromkeys([*known[:2], *untold])) or [wishes.current]
    is_direct = bool(known) and keywords(label) <= known[0].keys
    return Remark("answer", _within_reason(wishes, said), None if is_direct else False)


def _within_reason(wishes: Wishes, items: list[Item]) -> str:
    """The first of the items, and as many more as a person would type at once."""
    said = items[:1]
    for item in items[1:]:
        if sum(len(each.text.split()) for each in [*said, item]) <= _MOST_WORDS:
            said.append(item)
    return wishes.tell(sorted(said, key=wishes.agenda.items.index))
