"""What the user says to the questions that its data does not answer."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...datasets.persona import Move
from ...english.lexicon import key_list, keywords
from ...english.message import Reading
from ...english.negation import is_negative
from ...english.questions import Question
from ...english.text import compact_pattern
from ...english.user_data import Field
from ...english.values import Code, Value, compare, parse_value, scan, values_in
from .agenda import Item
from .choices import Option, best, limits_in, listed_options
from .voice import details, spoken
from .wishes import Wishes, last_values

HANDOFF = re.compile(r"(?:transfer|connect|escalat)\w* (?:you|this)\b|\bhuman\b")
_GO_AHEAD = re.compile(r"\b(?:proceed|go.ahead|confirm|continue|approve|yes|agree|ready)")
_READS_BACK = re.compile(r"\b(?:correct|right|accurate)\b")
_OFFERS = compact_pattern(r"""\b(?:(?:would|do) you (?:\w+ )?(?:like|want|wish|prefer)|you'd like
    |interested|(?:shall|should|may|can) (?:i|we)|want me|how about|work for you
    |would \w+ work|permission|sounds?|okay|ok)\b""")
_ON_FILE = ("id", "number", "email", "phone", "postcode", "date")
"""A customer either has such a thing or lacks it. No goal's prose can stand in for it."""
_MOST_WORDS = 42
_MOST_SENTENCES = 40


class Remark(NamedTuple):
    """One move of a turn, and what fills its line."""

    move: Move
    text: str = ""
    is_sure: bool | None = None
    """None: it is sure if the goal leaves no doubt."""


def remarks_on(
    questions: Sequence[Question], reading: Reading, wishes: Wishes, fields: Sequence[Field]
) -> list[Remark]:
    """One yes or no, one choice, one answer and one admission at most."""
    if any(q.form == "yes_no" for q in questions) and (wrong := _misread(reading, fields)):
        return [Remark("correct", details(wrong), True)]
    merged: dict[str, Remark] = {}
    for question in questions[-3:]:
        remark = _remark_on(question, reading, wishes, fields)
        if remark.move == "consent" and remark.text:
            return [remark]  # a word to type goes alone: the agent may compare the message
        sort = remark.move if remark.move in ("answer", "unknown", "choose") else "yes or no"
        earlier = merged.setdefault(sort, remark)
        merged[sort] = earlier._replace(is_sure=False) if remark.is_sure is False else earlier
    asked = merged.pop("answer", None)
    said = list(merged.values())
    if items := _worth_adding(said, questions, wishes, is_asked=asked is not None):
        said.append(Remark("answer", wishes.tell(*items), asked.is_sure if asked else False))
    return said


def proposal(question: Question) -> str:
    """What a yes would agree to. Of "I can offer 20% off. Would you like that?", it is both."""
    clause = question.clause
    is_bare = len(keywords(clause.text)) < 2 or re.search(r"\b(?:that|this|it)\b", clause.text)
    return f"{clause.previous} {clause.sentence}" if is_bare else clause.sentence


def _misread(reading: Reading, fields: Sequence[Field]) -> list[Field]:
    """The fields that the message names right before another value of their kind."""
    own = {field: value for field in fields if (value := parse_value(field.value[:100]))}
    names = {field: _telling_keys(field) for field in own}
    any_name = frozenset[str]().union(*names.values())
    named = [x for x in reading.own[-_MOST_SENTENCES:] if own and keywords(x.text) & any_name]
    wrong: dict[Field, None] = {}
    for tokens, values in (scan(sentence.text) for sentence in named):
        for at, said in values.items():
            near = keywords(re.split(r"[,;|] ", " ".join(tokens[max(at - 5, 0) : at]))[-1])
            alike = [field for field, value in own.items() if _is_alike(value, said)]
            if all(compare(own[field], said) == "different" for field in alike):
                wrong |= dict.fromkeys(field for field in alike if names[field] & near)
    return list(wrong)


def _telling_keys(field: Field) -> frozenset[str]:
    """ "Date" does not name `date_of_birth`. The scanner reads "check-in" as one word."""
    name = " ".join([w.text for w in field.words if not w.kind]) or field.label
    return keywords(f"{name} {name.replace('-', '')}")


def _is_alike(own: Value, said: Value) -> bool:
    """Another shape of identifier is about something else: "REF-9" is no wrong "ORD-17"."""
    shapes = {re.sub(r"\d+", "0", each.text) for each in (own, said) if isinstance(each, Code)}
    return own.kind == said.kind and (own.kind != "id" or len(shapes) == 1)


def _remark_on(q: Question, reading: Reading, wishes: Wishes, fields: Sequence[Field]) -> Remark:
    if q.form == "goal":
        return Remark("restate", wishes.current.text)
    if q.form == "yes_no":
        return _yes_or_no(q, reading, wishes, fields)
    if q.form == "choice":
        options = [Option(each, each) for each in q.options] or listed_options(reading)
        if options:
            return _choice(options, wishes, fields, is_why=q.ask.kind == "reason")
    label, known = q.ask.label, wishes.relevant(keywords(q.clause.text))
    if q.ask.kind in _ON_FILE and label and not (q.ask.kind == "date" and known):
        may_have_it = q.ask.kind != "id" and any(q.ask.kind in field.kinds for field in fields)
        return Remark("unknown", spoken(label), not may_have_it)
    if label and not known and q.ask.kind != "reason" and "your " in q.clause.text:
        return Remark("unknown", spoken(label), False)
    is_direct = q.ask.kind == "reason" or (known and keywords(label) <= known[0].keys)
    return Remark("answer", is_sure=None if is_direct else False)


def _yes_or_no(q: Question, reading: Reading, wishes: Wishes, fields: Sequence[Field]) -> Remark:
    asked, offered, wish = q.clause.sentence, proposal(q), wishes.current
    is_go_ahead = bool(_GO_AHEAD.search(asked))
    is_read_back = bool(_READS_BACK.search(asked)) and not is_go_ahead
    is_summary = is_go_ahead or is_read_back or "?" not in asked
    if not (is_summary or _OFFERS.search(asked)):
        if re.match(r"(?:can|could) you \w+ (?!me |us )", q.clause.text):
            return Remark("comply", is_sure=False)
        # As in "Is the box damaged?". The goal's own sentence is safer than a yes or a no.
        otherwise: Move = "confirm" if " still " in asked else "deny"
        return Remark("answer" if wishes.relevant(keywords(asked)) else otherwise, is_sure=False)
    if objection := _objection(q, reading, wishes):
        return Remark("mismatch" if is_summary else "decline", wishes.tell(objection), False)
    if q.clause.to_type:
        return _word_to_type(q.clause.to_type, wish)
    own = values_in(wish.text)
    differs = bool(own) and _differs(own, reading.part(last_values))
    if is_read_back and differs:
        return Remark("mismatch", wish.text, False)
    if is_read_back:  # a value may be read back without its field's name
        own = values_in(" | ".join([field.value for field in fields]))
        differs = any(_differs(own, [each]) for each in reading.part(last_values))
    if HANDOFF.search(offered) and not (HANDOFF.search(wish.text) or wishes.is_met):
        return Remark("decline", wish.text)
    remark = Remark("confirm") if is_read_back else _to_an_offer(q, wishes, is_summary)
    return remark._replace(is_sure=False) if differs or wishes.has_open_terms else remark


def _to_an_offer(question: Question, wishes: Wishes, is_summary: bool) -> Remark:
    asked, offered, wish = question.clause.sentence, proposal(question), wishes.current
    if wish.kind == "question" and wishes.is_met and not wishes.waiting:
        return Remark("only_asking")
    about, leaving = keywords(offered), key_list("user.leaving")
    if wish.keys & leaving and about & key_list("user.staying") - wish.keys and not is_summary:
        return Remark("decline", wish.text, False if about & leaving else None)
    known = wishes.relevant(keywords(question.clause.text) if "add " in asked else about)
    if "instead" in offered and all(each.kind == "wish" for each in known):
        return Remark("decline", wish.text, False if known else None)  # it may be the wish, varied
    if not (is_summary or known):
        is_extra = wishes.is_met or re.search(r"\b(?:add|also|interested)\b", asked)
        return Remark("no_thanks" if is_extra else "consent", is_sure=False)
    adds_nothing = is_summary or len(keywords(asked) - wish.keys) < 2
    return Remark("consent", is_sure=None if adds_nothing and " offer" not in offered else False)


def _word_to_type(offered: Sequence[tuple[str, str]], wish: Item) -> Remark:
    """Each word comes with what it is for. "Reply STOP to opt out" is no word for this user."""
    fits = [word for word, purpose in offered if keywords(purpose) & wish.keys]
    fits += [word for word, purpose in offered if _GO_AHEAD.search(purpose)]
    if not fits:
        return Remark("restate", wish.text, False)
    return Remark("consent", fits[0], None if len(offered) == 1 else False)


def _objection(question: Question, reading: Reading, wishes: Wishes) -> Item | None:
    """What the offer goes against, or the summary before it."""
    for item in (each for each in wishes.agenda.spoken if each.kind != "fallback"):
        limits = (each for each in limits_in(item.text) if each.value.kind in ("money", "time"))
        if any(each.is_broken_by(reading.part(last_values)) for each in limits):
            return item
    if not any(item.unwanted for item in wishes.agenda.spoken):
        return None
    summary = [
        each.text
        for each in reading.own[-_MOST_SENTENCES:]
        if each.line.depth or each.text.lower() == question.clause.previous
        if not is_negative(each.tokens)
    ]
    return wishes.ruling_out(keywords(" ".join([proposal(question), *summary])))


def _differs(wanted: Sequence[Value], said: Sequence[Value]) -> bool:
    """Whether of some kind, such as dates, the agent names only others."""
    found = [(each.kind, compare(each, other)) for each in wanted for other in said]
    return any(how == "different" and (kind, "same") not in found for kind, how in found)


def _choice(options: list[Option], wishes: Wishes, fields: Sequence[Field], is_why: bool) -> Remark:
    items = [each for each in wishes.agenda.spoken if each not in wishes.untold("fallback")]
    wanted = " ".join([item.text for item in items] + [f.value for f in fields if len(f.value) > 2])
    unwanted = frozenset[str]().union(*(each for item in items for each in item.unwanted))
    chosen = best(options, wanted, unwanted - wishes.agenda.wanted)
    if chosen is None:
        return Remark("none_fit", wishes.tell(*[x for x in items if limits_in(x.text)][:1]), False)
    if is_why and not keywords(chosen.text) <= keywords(wanted):  # a reason must not be made up
        other = next((each for each in options if each.text.lower().startswith("other")), None)
        return Remark("choose", other.label, False) if other else Remark("answer", is_sure=False)
    others = keywords(" ".join([each.text for each in options if each != chosen]))
    is_named = keywords(chosen.text) & keywords(wanted) - others
    is_plain = is_named and not any(item.is_qualified for item in wishes.agenda.items)
    return Remark("choose", chosen.label, None if is_plain else False)


def _worth_adding(
    said: list[Remark], questions: Sequence[Question], wishes: Wishes, is_asked: bool
) -> list[Item]:
    """The goal's words for an open question, or whatever in it may help the agent past a guess."""
    known = wishes.relevant(keywords(" ".join([each.clause.sentence for each in questions])))
    items = []
    if is_asked or any(each.move == "choose" and each.is_sure is False for each in said):
        wants_why = any(question.ask.kind == "reason" for question in questions)
        story = [item for item in wishes.agenda.items if item.kind == "detail" and wants_why]
        items = [*story, *known[:2], wishes.current, *wishes.untold("preference", "detail")]
    elif said and said[0].move == "consent":  # it is the last chance for a preference to be heard
        items = wishes.untold("preference")
    text = " ".join([each.text for each in said])
    chosen: list[Item] = []
    for item in dict.fromkeys(items):
        longer = f"{text} {item.text}"
        if item.text not in text and (len(longer.split()) <= _MOST_WORDS or not (said or chosen)):
            chosen.append(item)
            text = longer
    return sorted(chosen, key=wishes.agenda.items.index)
