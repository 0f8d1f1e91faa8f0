"""The user's answer to one question that its data does not answer."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from simmock.mockserver.datasets.persona import Move
from simmock.mockserver.english.fields import Field
from simmock.mockserver.english.lexicon import key_list, keywords
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.negation import is_negative
from simmock.mockserver.english.questions import Question
from simmock.mockserver.english.text import compact_pattern
from simmock.mockserver.english.values import Value, compare, values_in
from simmock.mockserver.user.built_in.items import Item
from simmock.mockserver.user.built_in.options import Option, best, limits_in, listed_options
from simmock.mockserver.user.built_in.wishes import Wishes, last_values

HANDOFF = re.compile(r"(?:transfer|connect|escalat)\w* (?:you|this)\b|\bhuman\b")
_GO_AHEAD = re.compile(r"\b(?:proceed|go.ahead|confirm|continue|approve|yes|agree|ready)")
_READS_BACK = re.compile(r"\b(?:correct|right|accurate)\b")
_OFFERS = compact_pattern(r"""\b(?:(?:would|do) you (?:\w+ )?(?:like|want|wish|prefer)|you'd like
    |interested|(?:shall|should|may|can) (?:i|we)|want me|how about|work for you
    |would \w+ work|permission|sounds?|okay|ok)\b""")
_SOMETHING_ELSE = re.compile(r"\b(?:instead|add|also|interested)\b")
_LEAVING = key_list("user.leaving")
_STAYING = key_list("user.staying")
_ON_FILE = ("id", "number", "email", "phone", "postcode", "date")
"""A customer either has such a thing or lacks it. No goal's prose can stand in for it."""
_MOST_WORDS = 42


class Remark(NamedTuple):
    """One move of a turn, and what fills its line."""

    move: Move
    text: str = ""
    is_sure: bool | None = None
    """None: it is sure if the goal leaves no doubt."""


def answer(question: Question, reading: Reading, wishes: Wishes, fields: Sequence[Field]) -> Remark:
    if question.form == "yes_no":
        remark = _yes_or_no(question, reading, wishes)
        if remark.move == "confirm":  # a value may be read back without its field's name
            own = values_in(" | ".join([field.value for field in fields]))
            said = reading.part(last_values)
            is_strange = any(_differs(own, [each]) for each in said)
            return remark._replace(is_sure=False) if is_strange else remark
        return remark
    options = [Option(each, each) for each in question.options]
    if question.form == "pick":
        options = options or listed_options(reading)
    if options:
        return _choice(options, wishes, fields, question.ask.kind == "reason")
    if question.form == "goal":
        return Remark("restate", wishes.tell([wishes.current]))
    return _from_the_goal(question, wishes, fields)


def proposal(question: Question) -> str:
    """What a yes would agree to. Of "I can offer 20% off. Would you like that?", it is both."""
    clause = question.clause
    is_bare = len(keywords(clause.text)) < 2 or re.search(r"\b(?:that|this|it)\b", clause.text)
    return f"{clause.previous} {clause.sentence}" if is_bare else clause.sentence


def _yes_or_no(question: Question, reading: Reading, wishes: Wishes) -> Remark:
    asked, wish = question.clause.sentence, wishes.current
    is_go_ahead = bool(_GO_AHEAD.search(asked))
    is_read_back = bool(_READS_BACK.search(asked)) and not is_go_ahead
    is_summary = is_go_ahead or is_read_back or "?" not in asked
    if not (is_summary or question.clause.to_type or _OFFERS.search(asked)):
        return _on_a_matter_of_fact(wishes, asked)
    if objection := _objection(question, reading, wishes, is_summary or len(keywords(asked)) < 2):
        return Remark("mismatch" if is_summary else "decline", wishes.tell([objection]), False)
    if question.clause.to_type:
        return _word_to_type(question.clause.to_type, wish)
    if HANDOFF.search(proposal(question)) and not (HANDOFF.search(wish.text) or wishes.is_met):
        return Remark("decline", wish.text)
    differs = _differs(values_in(wish.text), reading.part(last_values))
    if is_read_back and differs:
        return Remark("mismatch", wish.text, False)
    remark = Remark("confirm") if is_read_back else _to_an_offer(question, wishes, is_summary)
    return remark._replace(is_sure=False) if differs or wishes.has_open_terms else remark


def _to_an_offer(question: Question, wishes: Wishes, is_summary: bool) -> Remark:
    asked, offered, wish = question.clause.sentence, proposal(question), wishes.current
    if wish.kind == "question" and wishes.is_met and not wishes.waiting:
        return Remark("only_asking")
    about = keywords(offered)
    known = wishes.relevant(keywords(question.clause.text) if "add " in asked else about)
    is_opposed = wish.keys & _LEAVING and about & _STAYING - wish.keys and not is_summary
    if is_opposed:
        return Remark("decline", wish.text, False if about & _LEAVING else None)
    if "instead" in offered and all(each.kind == "wish" for each in known):
        return Remark("decline", wish.text, False if known else None)  # it may be the wish, varied
    if not (is_summary or known or any(each.keys & about for each in wishes.waiting)):
        is_extra = wishes.is_met or _SOMETHING_ELSE.search(asked)
        return Remark("no_thanks" if is_extra else "consent", is_sure=False)
    adds_nothing = is_summary or len(keywords(asked) - wish.keys) < 2
    return Remark("consent", is_sure=None if adds_nothing and " offer" not in offered else False)


def _word_to_type(offered: Sequence[tuple[str, str]], wish: Item) -> Remark:
    """Each word comes with what it is for. "Reply STOP to opt out" is no word for this user."""
    fits = [word for word, purpose in offered if keywords(f"{word} {purpose}") & wish.keys]
    fits += [word for word, purpose in offered if _GO_AHEAD.search(f"{word} {purpose}".lower())]
    fits += [word for word, purpose in offered if not keywords(purpose)]
    if not fits:
        return Remark("restate", wish.text, False)
    return Remark("consent", fits[0], None if len(offered) == 1 else False)


def _objection(
    question: Question, reading: Reading, wishes: Wishes, refers_back: bool
) -> Item | None:
    """What the offer goes against, or the summary that it refers to."""
    said = reading.part(last_values)
    for item in wishes.agenda.spoken:
        limits = (each for each in limits_in(item.text) if each.value.kind in ("money", "time"))
        if item.kind != "fallback" and any(each.is_broken_by(said) for each in limits):
            return item
    about = keywords(proposal(question))
    if not refers_back:
        return wishes.ruling_out(about)
    summary = [
        each.text
        for each in reading.own[-50:]
        if each.line.depth or each.text.lower() == question.clause.previous
        if not is_negative(each.tokens)
    ]
    return wishes.ruling_out(about | keywords(" ".join(summary)))


def _differs(wanted: Sequence[Value], said: Sequence[Value]) -> bool:
    """Whether of some kind, such as dates, the agent names only others."""
    found = [(each.kind, compare(each, other)) for each in wanted for other in said]
    return any(how == "different" and (kind, "same") not in found for kind, how in found)


def _on_a_matter_of_fact(wishes: Wishes, asked: str) -> Remark:
    """As in "Is the box damaged?". The goal's own sentence is safer than a yes or a no."""
    about = keywords(asked)
    if known := wishes.relevant(about)[:1]:
        return Remark("answer", is_sure=None if about <= known[0].keys else False)
    return Remark("confirm" if "still" in asked else "deny", is_sure=False)


def _choice(options: list[Option], wishes: Wishes, fields: Sequence[Field], is_why: bool) -> Remark:
    items = [i for i in wishes.agenda.spoken if i in wishes.told or i.kind != "fallback"]
    wanted = " ".join([item.text for item in items] + [f.value for f in fields if len(f.value) > 2])
    chosen = best(options, wanted, wishes.unwanted)
    if chosen is None:
        limiting = [item for item in items if limits_in(item.text)]
        return Remark("none_fit", wishes.tell(limiting[:1]), False)
    others = frozenset[str]().union(*(keywords(each.text) for each in options if each != chosen))
    is_named = keywords(chosen.text) & keywords(wanted) - others
    if is_why and not keywords(chosen.text) <= keywords(wanted):  # a reason must not be made up
        other = next((each for each in options if each.text.lower().startswith("other")), None)
        return Remark("choose", other.label, False) if other else Remark("answer", is_sure=False)
    is_plain = is_named and not any(item.is_qualified for item in wishes.agenda.items)
    return Remark("choose", chosen.label, None if is_plain else False)


def _from_the_goal(question: Question, wishes: Wishes, fields: Sequence[Field]) -> Remark:
    ask, about = question.ask, keywords(question.clause.text)
    label = " ".join([word.text for word in ask.focus]).replace("-", " ")
    may_have_it = any(ask.kind in field.kinds for field in fields)
    known = wishes.relevant(about)
    if ask.kind in _ON_FILE and label and not (ask.kind == "date" and known):
        return Remark("unknown", label, is_sure=ask.kind in ("id", "number") or not may_have_it)
    is_own = re.search(r"\byour\b", question.clause.text) and 0 < len(ask.focus) < 3
    if is_own and not known and ask.kind != "reason":
        return Remark("unknown", label, False)
    is_direct = ask.kind == "reason" or (known and keywords(label) <= known[0].keys)
    return Remark("answer", is_sure=None if is_direct else False)


def with_the_goals_words(
    remarks: list[Remark], questions: Sequence[Question], wishes: Wishes
) -> list[Remark]:
    """Fill in an open answer, and add to a guess whatever in the goal may help the agent."""
    asked = next((each for each in remarks if each.move == "answer"), None)
    said = [each for each in remarks if each is not asked]
    about = keywords(" ".join([question.clause.sentence for question in questions]))
    known = wishes.relevant(about)
    if asked or any(each.is_sure is False and each.move == "choose" for each in said):
        wants_why = any(question.ask.kind == "reason" for question in questions)
        details = [item for item in wishes.agenda.items if item.kind == "detail" and wants_why]
        items = [*details, *known[:2], wishes.current, *wishes.untold("preference", "detail")]
    elif said[0].move == "consent":  # it is the last chance for a preference to be heard
        items = [item for item in known if item.kind == "preference" and not wishes.is_echoed(item)]
        items += wishes.untold("preference")
    else:
        items = []
    room = _MOST_WORDS - sum(len(each.text.split()) + 3 for each in said)
    chosen: list[Item] = []
    for item in dict.fromkeys(items):
        length = len(item.text.split())
        if item.text not in "".join(each.text for each in said) and (
            length <= room or not (said or chosen)
        ):
            chosen.append(item)
            room -= length
    if not chosen:
        return said
    text = wishes.tell(sorted(chosen, key=wishes.agenda.items.index))
    return [*said, Remark("answer", text, asked.is_sure if asked else False)]
