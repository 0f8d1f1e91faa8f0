"""What an agent's message asks of the user.

`clauses` finds the parts that ask, `asks` the kind of answer that each wants, and `matching` and
`answers` the field of the user's data that holds it.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from simmock.mockserver.english.fields import OPTION_KINDS, Field
from simmock.mockserver.english.fields.concepts import read_words
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.questions import cues
from simmock.mockserver.english.questions.answers import (
    Matched,
    answers_to,
    behind_yes_no,
    chosen_among,
    flags_named,
)
from simmock.mockserver.english.questions.asks import Ask, read_ask
from simmock.mockserver.english.questions.clauses import Clause, asking_clauses
from simmock.mockserver.english.questions.matching import is_sure
from simmock.mockserver.english.questions.readback import misread

__all__ = ["Question", "misread", "questions_in"]

_SEEKS_A_YES = re.compile(r"\b(?:proceed|go ahead|correct|right)\b|^not\b|^do you .*\bany")
_ALTERNATIVE = re.compile(r"alternatively|or\b|otherwise|if you (?:don't|do not|prefer|can't)")
_MOST_QUESTIONS = 20


class Question(NamedTuple):
    form: Literal["data", "open", "goal", "yes_no", "choice", "pick"]
    """`data`: fields answer it. `open`: none does. `goal`: "How can I help?".
    `choice`: among its own `options`. `pick`: among those that the message lists.
    """
    clause: Clause
    fields: Sequence[Field] = ()
    ask: Ask = Ask("thing", [], [])
    options: Sequence[str] = ()
    is_sure: bool = True
    """Each field was found by its name or a synonym, or as the only one of the kind asked for."""


def questions_in(reading: Reading, fields: Sequence[Field]) -> list[Question]:
    """The questions in the order asked, each with the fields that answer it."""
    sentences = reading.part(asking_clauses)
    if len(sentences) > _MOST_QUESTIONS:
        sentences = sentences[: _MOST_QUESTIONS // 2] + sentences[-_MOST_QUESTIONS // 2 :]
    found: list[Question] = []
    for clauses in sentences:
        asked = list(_questions(clauses[:_MOST_QUESTIONS], fields))
        # Of "Your email, please. Alternatively, your name", one side is enough.
        if _ALTERNATIVE.match(clauses[0].sentence) and any(each.fields for each in found + asked):
            found, asked = [], [each for each in found + asked if each.form != "open"]
        found += asked
    return found


def _questions(clauses: list[Clause], fields: Sequence[Field]) -> Iterator[Question]:
    first = clauses[0]
    if cues.MENU.match(first.sentence):
        yield Question("choice", first, options=cues.MENU_ENTRY.findall(first.sentence))
        return
    about_goal = [clause for clause in clauses if _offers_help(clause)]
    # In "tell me X so that I can see how to help" the offer of help asks nothing.
    if about_goal and (not about_goal[0].joint or first.form == "yes_no"):
        yield Question("goal", about_goal[0])
    clauses = [clause for clause in clauses if clause not in about_goal]
    matched = answers_to([c for c in clauses if c.form in ("request", "wh", "maybe")], fields)
    if any(clause.form == "option" and clause.joint == "or" for clause in clauses):
        yield from _with_options(clauses, matched, fields)
        return
    yield from (_yes_or_no(c, fields) for c in clauses if c.form == "yes_no" and not c.joint)
    # Of "your email, or your name and postcode", the side that the user can answer is enough.
    is_met = any(one.clause.joint == "or" for one in matched) and any(one.fields for one in matched)
    for clause, ask, found in matched:
        if cues.SAID_BEFORE.match(clause.text):
            continue
        if found and "option number" not in clause.text:
            yield _data(clause, ask, found, fields)
        elif not (is_met or clause.joint == "or" or clause.form == "maybe"):
            yield from _open_question(clause, ask, is_last=clause is matched[-1].clause)


def _yes_or_no(clause: Clause, fields: Sequence[Field]) -> Question:
    if found := behind_yes_no(clause.text[:400], fields):
        return _data(clause, read_ask(clause.text), found, fields)
    is_pick = " of " in clause.text and cues.PICKS.search(clause.text)
    return Question("pick" if is_pick else "yes_no", clause)


def _data(clause: Clause, ask: Ask, found: list[Field], fields: Sequence[Field]) -> Question:
    return Question("data", clause, found, ask, is_sure=is_sure(ask, found, fields))


def _offers_help(clause: Clause) -> bool:
    """Tell "what can I help with?" from "which order can I help with?"."""
    if not cues.OFFERS_HELP.search(clause.text):
        return False
    return clause.form == "yes_no" or not read_ask(clause.text).focus


def _open_question(clause: Clause, ask: Ask, is_last: bool) -> Iterator[Question]:
    """Its options may be in an aside, or in the sentence before: "I can offer A or B. Which?"."""
    picks = cues.PICKS.search(clause.text if clause.joint else clause.sentence)
    aside = cues.OPTIONS_ASIDE.search(clause.sentence) if is_last else None
    offered = aside[1] or aside[2] if aside else ""
    options = _bare(re.split(r",? or |, ", offered)) if offered else []
    if picks and not options and re.search(r" or |, .* and ", clause.previous):
        options = _bare(re.split(r",? (?:or|and) |, ", clause.previous))
        options = options if all(len(each.split()) < 8 for each in options[1:]) else []
    if picks or ask.focus or ask.kind != "thing" or cues.WH.search(clause.text):
        yield Question("pick" if picks and not options else "open", clause, (), ask, options)


def _with_options(
    clauses: list[Clause], matched: list[Matched], fields: Sequence[Field]
) -> Iterator[Question]:
    """The options may be a choice, or only illustrate the question before them."""
    offering = [clause for clause in clauses if clause.form in ("yes_no", "option")]
    offered = [clause.text[:200] for clause in offering]
    said = read_words(" ".join(offered))
    answered = [_data(*one, fields) for one in matched if one.fields]
    if answered and offering[0].form != "yes_no":
        # In "which balance, checking or savings?" the options tell more than the noun.
        last = answered[-1]
        if not last.fields[0].kinds <= OPTION_KINDS and (chosen := chosen_among(said, fields)):
            answered[-1] = _data(last.clause, last.ask, chosen, fields)
        yield from answered
        return
    yield from answered
    seeks_a_yes = _SEEKS_A_YES.search(offered[0]) or _SEEKS_A_YES.match(offered[-1])
    if found := flags_named(said, fields) or ([] if seeks_a_yes else chosen_among(said, fields)):
        yield _data(offering[0], Ask("thing", [], said), found, fields)
    elif seeks_a_yes:  # "shall I proceed, or would you like to...?"
        yield Question("yes_no", offering[0])
    else:
        yield Question("choice", offering[0], options=_bare(offered))


def _bare(offered: list[str]) -> list[str]:
    """The alternatives without the question around them: "a refund", "store credit"."""
    options = [cues.BEFORE_OPTION.sub("", option).strip(" ?.!\"'") for option in offered]
    if cues.YES_NO.match(options[0]) or options[0].startswith("there "):
        # "Are you billed monthly or annually": the first is about as long as the last.
        options[0] = " ".join(options[0].split()[-max(len(options[-1].split()), 1) :])
    return [option for option in options if option]
