"""What an agent's message asks of the user, and which fields of the user's data answer it."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ..concepts import read_words
from ..message import Reading
from ..user_data import Field
from . import cues
from .clauses import Clause, asking_clauses
from .matching import ROLES, Ask, chosen_among, flags_named, read_ask

_MOST_QUESTIONS = 20


class Question(NamedTuple):
    form: Literal["data", "open", "goal", "yes_no", "choice"]
    """`data`: fields answer it. `open`: none does. `goal`: "How can I help?".
    `choice`: among its own `options`, or else among those that the message lists.
    """
    clause: Clause
    fields: Sequence[Field] = ()
    options: Sequence[str] = ()
    is_sure: bool = True
    """Each field was found by its name or a synonym, or as the only one of the kind asked for."""

    @property
    def ask(self) -> Ask:
        return read_ask(self.clause.text)


def questions_in(reading: Reading, fields: Sequence[Field]) -> list[Question]:
    """The questions in the order asked, each with the fields that answer it."""
    sentences = reading.part(asking_clauses)
    if len(sentences) > _MOST_QUESTIONS:
        sentences = sentences[: _MOST_QUESTIONS // 2] + sentences[-_MOST_QUESTIONS // 2 :]
    found = [each for said in sentences for each in _questions(said[:_MOST_QUESTIONS], fields)]
    # Of "your email, or your name and postcode", the side that the user can answer is enough.
    clauses = [each for said in sentences for each in said if each.form != "option"]
    has_sides = any(each.joint == "or" or cues.ALTERNATIVE.match(each.sentence) for each in clauses)
    is_met = has_sides and any(each.fields for each in found)
    return [each for each in found if not (is_met and each.form == "open")]


def _questions(clauses: list[Clause], fields: Sequence[Field]) -> Iterator[Question]:
    about_goal = [clause for clause in clauses if _offers_help(clause)]
    # In "tell me X so that I can see how to help" the offer of help asks nothing.
    if about_goal and (not about_goal[0].joint or clauses[0].form == "yes_no"):
        yield Question("goal", about_goal[0])
    clauses = [clause for clause in clauses if clause not in about_goal]
    offering = [each for each in clauses if each.form in ("yes_no", "option")]
    asked = _requests([each for each in clauses if each not in offering], fields)
    if not any(each.form == "option" and each.joint == "or" for each in offering):
        yield from (_yes_or_no(c, fields) for c in offering if c.form == "yes_no" and not c.joint)
        yield from asked
        return
    answered = [each for each in asked if each.fields]
    yield from answered
    if not answered or offering[0].form == "yes_no":  # or the options only illustrate the question
        yield _either_or(offering, fields)


def _offers_help(clause: Clause) -> bool:
    """Tell "what can I help with?" from "which order can I help with?"."""
    is_offer = cues.OFFERS_HELP.search(clause.text)
    return bool(is_offer) and (clause.form == "yes_no" or not read_ask(clause.text).focus)


def _requests(clauses: list[Clause], fields: Sequence[Field]) -> list[Question]:
    asked: list[Question] = []
    for at, clause in enumerate(clauses):
        neighbours = [*clauses[at + 1 : at + 2], *clauses[at - 1 : at]]
        ask = read_ask(clause.text, *[read_ask(each.text) for each in neighbours[:1]])
        found = ask.answer_among(fields) or _implied(clause, ask, fields)
        if found and asked and found == asked[-1].fields and clause.joint != "or":
            # Nobody asks for one thing twice in a breath: "where do you get on, and where off?"
            others = [x for x in fields if x.kinds == found[0].kinds and x not in found]
            found = [each for each in others if each.concepts & ROLES][:1] or found
        if cues.SAID_BEFORE.match(clause.text):
            continue
        if found:
            asked.append(Question("data", clause, found, is_sure=ask.is_sure_of(found, fields)))
        elif clause.form != "maybe" and clause.joint != "or":
            asked += _open_question(clause, is_last=clause is clauses[-1])
    return asked


def _implied(clause: Clause, ask: Ask, fields: Sequence[Field]) -> list[Field]:
    """What a clause wants that names no field: the code just sent, a yes or no, or a taste."""
    if clause.text == "verification code":
        return [field for field in fields if field.label in ("code", "passcode")][:1]
    if ask.kind != "thing" or ask.focus or not cues.ASKS_FOR_TASTE.search(clause.text):
        return flags_named(ask.focus + ask.context, fields) if ask.kind == "thing" else []
    return [field for kind in ("category", "name") for field in fields if kind in field.kinds][:1]


def _open_question(clause: Clause, is_last: bool) -> Iterator[Question]:
    """Its options may be in an aside, or in the sentence before: "I can offer A or B. Which?"."""
    picks = cues.PICKS.search(clause.text if clause.joint else clause.sentence)
    ask = read_ask(clause.text)
    if is_last and (aside := cues.OPTIONS_ASIDE.search(clause.sentence)):
        yield Question("choice", clause, options=_bare(re.split(r",? or |, ", aside[1])))
    elif picks:
        options = _bare(re.split(r",? (?:or|and) |, ", clause.previous))
        is_list = re.search(" or |, .* and ", clause.previous)
        are_short = all(each.count(" ") < 7 for each in options[1:])
        yield Question("choice", clause, options=options if is_list and are_short else ())
    elif ask.focus or ask.kind != "thing" or cues.WH.search(clause.text):
        yield Question("open", clause)


def _yes_or_no(clause: Clause, fields: Sequence[Field]) -> Question:
    """A field may answer better than a yes: "are you seeing an error?" wants the error."""
    text, found = clause.text[:400], []
    if not cues.SEEKS_A_YES.search(text) and fields:
        words = read_words(text)
        found = flags_named(words, fields)
        if not found and cues.GUESSES.match(text):  # "are you using Chrome?"
            found = [f for f in fields if any(f.example_of & w.example_of for w in words)][:1]
        if not found and (some := cues.ASKS_IF_ANY.match(text)):
            ask = read_ask(text[some.end() :])
            found = ask.answer_among(fields) or _implied(clause, ask, fields)
    if found:
        return Question("data", clause, found, is_sure=read_ask(text).is_sure_of(found, fields))
    return Question("choice" if " of " in text and cues.PICKS.search(text) else "yes_no", clause)


def _either_or(offering: list[Clause], fields: Sequence[Field]) -> Question:
    offered = [clause.text[:200] for clause in offering]
    if cues.SEEKS_A_YES.search(offered[0]) or offered[-1].startswith("not"):
        return _yes_or_no(offering[0], fields)  # "shall I proceed, or would you like to...?"
    said = read_words(" ".join(offered))
    if found := flags_named(said, fields) or chosen_among(said, fields):
        is_sure = found[0].value.lower() in offering[0].sentence
        return Question("data", offering[0], found, is_sure=is_sure)
    return Question("choice", offering[0], options=_bare(offered))


def _bare(offered: list[str]) -> list[str]:
    """The alternatives without the question around them: "a refund", "store credit"."""
    options = [cues.BEFORE_OPTION.sub("", option).strip(" ?.!\"'") for option in offered]
    if cues.YES_NO.match(options[0]):
        # "Are you billed monthly or annually": the first is about as long as the last.
        options[0] = " ".join(options[0].split()[-max(len(options[-1].split()), 1) :])
    return [option for option in options if option]
