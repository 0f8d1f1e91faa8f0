"""What the user says to the questions that its data does not answer."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...datasets.persona import Move
from ...english.clauses import Clause
from ...english.lexicon import key_list, keywords
from ...english.negation import is_negative
from ...english.questions import Question
from ...english.text import compact_pattern
from ...english.user_data import Field
from ...english.values import Value, compare, parse_value, scan, values_in
from .agenda import Item
from .choices import best, label_of, limits_in, listed_options
from .voice import details, spoken
from .wishes import Wishes, most_of

HANDOFF = re.compile(r"(?:transfer|connect|escalat)\w* (?:you|this)\b|\bhuman\b|transferred")
_GO_AHEAD = re.compile(r"\b(?:proceed|go.ahead|confirm|continue|approve|yes|agree|ready)")
_READS_BACK = re.compile(r"\b(?:correct|right|accurate)\b")
_OFFERS = compact_pattern(r"""\b(?:(?:would|do) you (?:\w+ )?(?:like|want|wish|prefer)|you'd like
    |interested|(?:shall|should|may|can) (?:i|we)|want me|how about|work for you
    |would \w+ work|permission|sounds?|okay|ok)\b""")
_ON_FILE = ("id", "number", "email", "phone", "postcode")
"""A customer either has such a thing or lacks it. No goal's prose can stand in for it."""
_MOST_WORDS = 42
# An offer or a summary stands at the end of a message.
_LAST_SENTENCES = 40
_LAST_CHARACTERS = 1000


class Remark(NamedTuple):
    """One move of a turn, and what fills its line."""

    move: Move
    text: str = ""
    is_sure: bool | None = None
    """None: it is sure if the goal leaves no doubt."""


def remarks_on(questions: list[Question], wishes: Wishes) -> list[Remark]:
    """One yes or no, one choice, one answer and one admission at most."""
    if any(q.form == "yes_no" for q in questions) and (wrong := _misread(wishes)):
        return [Remark("correct", details(wrong), True)]
    merged: dict[str, Remark] = {}
    for remark in [_remark_on(question, wishes) for question in questions[-3:]]:
        sort = remark.move if remark.move in ("answer", "unknown", "choose") else "yes or no"
        earlier = merged.setdefault(sort, remark)
        merged[sort] = earlier._replace(is_sure=False) if remark.is_sure is False else earlier
    asked = merged.pop("answer", None)
    said, items = list(merged.values()), []
    if asked or any(each.move == "choose" and each.is_sure is False for each in said):
        # Whatever the goal says may help the agent past a guess.
        wants_why = any(question.ask.kind == "reason" for question in questions)
        story = [item for item in wishes.agenda.items if item.kind == "detail" and wants_why]
        known = wishes.relevant(" ".join([each.clause.sentence for each in questions]))
        items = [*story, *known[:2], wishes.current, *wishes.untold("preference", "detail")]
    elif said and said[0].move == "consent":  # it is the last chance for a preference to be heard
        items = wishes.untold("preference")
    if items := sorted(_fitting(items, said), key=wishes.agenda.items.index):
        said.append(Remark("answer", wishes.tell(*items), asked.is_sure if asked else False))
    return said


def _fitting(items: list[Item], said: list[Remark]) -> list[Item]:
    """As many as a short line has room for, and one if it would else be empty."""
    chosen: list[Item] = []
    line = " ".join([each.text for each in said])
    for item in dict.fromkeys(items):
        if not (said or chosen) or len(f"{line} {item.text}".split()) <= _MOST_WORDS:
            chosen.append(item)
            line += f" {item.text}"
    return chosen


def _misread(wishes: Wishes) -> list[Field]:
    """The fields that the message names right before another value of their kind."""
    fields, said, wrong = wishes.fields, wishes.reading.own[-_LAST_SENTENCES:], []
    names = {key for field in fields if parse_value(field.value[:100]) for key in field.keywords}
    for tokens, values in [scan(x.text) for x in said if names and names & keywords(x.text)]:
        for at, value in values.items():
            near = keywords(re.split(r"[,;|] ", " ".join(tokens[max(at - 5, 0) : at]))[-1])
            how = {field: _held_against(field, value, tokens[at]) for field in fields}
            if set(how.values()) <= {"different", None}:
                wrong += [field for field in fields if how[field] and field.keywords & near]
    return list(dict.fromkeys(wrong))


def _held_against(field: Field, said: Value, spelling: str) -> str | None:
    """Another shape of identifier is about something else: "REF-9" is no wrong "ORD-17"."""
    own = parse_value(field.value[:100])
    shapes = {re.sub(r"[\W\d]", "", each.lower()) for each in (field.value, spelling)}
    return compare(own, said) if own and (own.kind != "id" or len(shapes) == 1) else None


def _remark_on(q: Question, wishes: Wishes) -> Remark:
    if q.form == "goal":
        return Remark("restate", wishes.current.text)
    if q.form == "yes_no":
        return _yes_or_no(q.clause, wishes)
    kind, label = q.ask.kind, q.ask.label
    if q.form == "choice" and (options := q.options or listed_options(wishes.reading)):
        return _choice(options, wishes, is_why=kind == "reason")
    known = wishes.relevant(q.clause.text)
    if label and kind in _ON_FILE:
        may_have_it = kind != "id" and any(kind in field.kinds for field in wishes.fields)
        return Remark("unknown", spoken(label), not may_have_it)
    if label and not known and kind != "reason" and (kind == "date" or "your " in q.clause.text):
        return Remark("unknown", spoken(label), False)
    is_direct = kind == "reason" or (known and keywords(label) <= known[0].keys)
    return Remark("answer", is_sure=None if is_direct else False)


def _yes_or_no(clause: Clause, wishes: Wishes) -> Remark:
    asked, wish = clause.sentence, wishes.current
    is_read_back = _READS_BACK.search(asked) and not _GO_AHEAD.search(asked)
    is_summary = bool(is_read_back or _GO_AHEAD.search(asked) or "?" not in asked)
    if not (is_summary or _OFFERS.search(asked)):
        if re.match(r"(?:can|could) you \w+ (?!me |us )", clause.text):
            return Remark("comply", is_sure=False)
        # As in "Is the box damaged?". The goal's own sentence is safer than a yes or a no.
        otherwise: Move = "confirm" if " still " in asked else "deny"
        return Remark("answer" if wishes.relevant(asked) else otherwise, is_sure=False)
    # Of "I can offer 20% off. Would you like that?", a yes would agree to both sentences.
    is_bare = len(keywords(clause.text)) < 2 or re.search(r"\b(?:that|this|it)\b", clause.text)
    offered = f"{clause.previous} {asked}" if is_bare else asked
    if objection := _objection(offered, wishes):
        return Remark("mismatch" if is_summary else "decline", wishes.tell(objection), False)
    if clause.to_type:
        return _word_to_type(clause.to_type, wish)
    wanted = values_in(wish.text)
    differs = wanted and _differs(wanted, _last_values(wishes))
    if is_read_back and differs:
        return Remark("mismatch", wish.text, False)
    if is_read_back:  # a value may be read back without its field's name
        own = values_in(" | ".join([field.value for field in wishes.fields]))
        differs = any(_differs(own, [each]) for each in _last_values(wishes))
    remark = Remark("confirm") if is_read_back else _to_an_offer(asked, offered, wishes, is_summary)
    return remark._replace(is_sure=False) if differs or wishes.has_open_terms else remark


def _to_an_offer(asked: str, offered: str, wishes: Wishes, is_summary: bool) -> Remark:
    wish, about = wishes.current, keywords(offered)
    if wish.kind == "question" and wishes.is_met and not wishes.waiting:
        return Remark("only_asking")
    is_leaving = wish.keys & key_list("user.leaving") and not is_summary
    is_kept = is_leaving and about & key_list("user.staying") - wish.keys
    is_passed_on = HANDOFF.search(offered) and not (HANDOFF.search(wish.text) or wishes.is_met)
    known = wishes.relevant(asked.partition("add ")[2] or offered)
    if is_kept or is_passed_on or "instead" in offered:
        # An offer that names the wish may be the wish, varied.
        return Remark("decline", wish.text, False if known and not is_passed_on else None)
    if not (is_summary or known):
        is_extra = wishes.is_met or re.search(r"\b(?:add|also|interested)\b", asked)
        return Remark("no_thanks" if is_extra else "consent", is_sure=False)
    adds_nothing = is_summary or len(keywords(asked) - wish.keys) < 2
    return Remark("consent", is_sure=None if adds_nothing and " offer" not in offered else False)


def _word_to_type(offered: Sequence[str], wish: Item) -> Remark:
    """ "Reply STOP to opt out" is no word for this user."""
    fits = [each for each in offered if keywords(each) & wish.keys]
    fits += [each for each in offered if _GO_AHEAD.search(each.lower())]
    if not fits:
        return Remark("restate", wish.text, False)
    return Remark("consent", label_of(fits[0]), None if len(offered) == 1 else False)


def _objection(offered: str, wishes: Wishes) -> Item | None:
    """What the offer goes against, or the summary before it."""
    for item in wishes.agenda.spoken:
        limits = [each for each in limits_in(item.text) if each.kind in ("money", "time")]
        unwanted = [each - wishes.agenda.wanted or each for each in item.unwanted]
        is_ruled_out = any(most_of(each, _proposed(offered, wishes)) for each in unwanted)
        if is_ruled_out or any(each.is_broken_by(_last_values(wishes)) for each in limits):
            return item
    return None


def _proposed(offered: str, wishes: Wishes) -> frozenset[str]:
    listed = [each for each in wishes.reading.own[-_LAST_SENTENCES:] if each.line.depth]
    return keywords(" ".join([offered, *(x.text for x in listed if not is_negative(x.tokens))]))


def _last_values(wishes: Wishes) -> list[Value]:
    return values_in(wishes.reading.text[-_LAST_CHARACTERS:])


def _differs(wanted: list[Value], said: list[Value]) -> bool:
    """Whether of some kind, such as dates, the agent names only others."""
    found = [(each.kind, compare(each, other)) for each in wanted for other in said]
    return any(how == "different" and (kind, "same") not in found for kind, how in found)


def _choice(options: Sequence[str], wishes: Wishes, is_why: bool) -> Remark:
    items = [each for each in wishes.agenda.spoken if each not in wishes.untold("fallback")]
    wanted = " ".join(
        [x.text for x in items] + [x.value for x in wishes.fields if len(x.value) > 2]
    )
    unwanted = frozenset(key for item in items for keys in item.unwanted for key in keys)
    chosen = best(options, wanted, unwanted - wishes.agenda.wanted)
    if chosen is None:
        return Remark("none_fit", wishes.tell(*[x for x in items if limits_in(x.text)][:1]), False)
    if is_why and not keywords(chosen) <= keywords(wanted):  # a reason must not be made up
        other = [each for each in options if each.lower().startswith("other")]
        return Remark("choose", label_of(other[0]), False) if other else Remark("answer", "", False)
    others = keywords(" ".join([each for each in options if each != chosen]))
    is_named = keywords(chosen) & keywords(wanted) - others
    is_plain = is_named and not any(item.is_qualified for item in items)
    return Remark("choose", label_of(chosen), None if is_plain else False)
