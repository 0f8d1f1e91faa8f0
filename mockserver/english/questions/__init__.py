"""What an agent's message asks of the user.

`clauses` finds the parts that ask, `asks` the kind of answer that each wants, and `matching` and
`answers` the field of the user's data that holds it.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from simmock.mockserver.english.fields import OPTION_KINDS, Field
from simmock.mockserver.english.fields.vocabulary import read_words
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.questions import cues
from simmock.mockserver.english.questions.answers import (
    Matched,
    answers_to,
    behind_yes_no,
    chosen_among,
    flags_named,
    subject_of,
)
from simmock.mockserver.english.questions.asks import Ask, read_ask
from simmock.mockserver.english.questions.clauses import Clause, asking_clauses
from simmock.mockserver.english.questions.readback import wrongly_read

_OR_OTHER = re.compile(r"\b(?:else|other|another|different)\b")
_CHECKS = re.compile(r"\b(?:correct|right|accurate|okay|ok|good|or not)\b")
_PROCEEDS = re.compile(r"\b(?:proceed|go ahead)\b")
_DETERMINED = re.compile(r"\b(?:an?|the|your) ")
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


def questions_in(reading: Reading, fields: Sequence[Field]) -> list[Question]:
    """The questions in the order asked, each with the fields that answer it."""
    sentences = reading.part(asking_clauses)
    if len(sentences) > _MOST_QUESTIONS:
        sentences = sentences[: _MOST_QUESTIONS // 2] + sentences[-_MOST_QUESTIONS // 2 :]
    asked = [list(_questions(clauses[:_MOST_QUESTIONS], fields)) for clauses in sentences]
    for at in range(1, len(asked)):
        # Of "Your email, please. Alternatively, your name", one side is enough.
        if _ALTERNATIVE.match(sentences[at][0].sentence):
            is_first_met = any(question.fields for question in asked[at - 1])
            is_second_met = any(question.fields for question in asked[at])
            spared = at - 1 if is_second_met and not is_first_met else at
            asked[spared] = [question for question in asked[spared] if question.form != "open"]
    return [question for questions in asked for question in questions]


def asked_for(reading: Reading, fields: Sequence[Field]) -> list[Field]:
    """The fields that the message asks for, in the order asked."""
    return list(dict.fromkeys(f for asked in questions_in(reading, fields) for f in asked.fields))


def misread(reading: Reading, fields: Sequence[Field]) -> list[Field]:
    """The fields that the message, in asking for a yes, reads back with a wrong value."""
    wants_yes = any(c.form == "yes_no" for clauses in reading.part(asking_clauses) for c in clauses)
    return wrongly_read(reading, fields) if wants_yes else []


def _questions(clauses: list[Clause], fields: Sequence[Field]) -> Iterator[Question]:
    first = clauses[0]
    if cues.MENU.match(first.sentence):
        yield Question("choice", first, options=cues.MENU_ENTRY.findall(first.sentence))
        return
    about_goal = [clause for clause in clauses if _offers_help(clause)]
    # In "tell me X so that I can see how to help" the offer of help asks nothing.
    yield from (
        Question("goal", c) for c in about_goal[:1] if not c.joint or first.form == "yes_no"
    )
    clauses = [clause for clause in clauses if clause not in about_goal]
    matched = answers_to([c for c in clauses if c.form in ("request", "wh", "maybe")], fields)
    if any(clause.form == "option" and clause.joint == "or" for clause in clauses):
        yield from _with_options(clauses, matched, fields)
        return
    for clause in clauses:
        if clause.form == "yes_no" and not clause.joint:
            found = behind_yes_no(clause.text[:400], fields)
            is_pick = " of " in clause.text and cues.PICKS.search(clause.text)
            yield Question("data" if found else "pick" if is_pick else "yes_no", clause, found)
    for one in _needed(matched):
        yield _open_question(one, is_last=one is matched[-1])


def _offers_help(clause: Clause) -> bool:
    """Tell "what can I help with?" from "which order can I help with?"."""
    if not cues.OFFERS_HELP.search(clause.text):
        return False
    return clause.form == "yes_no" or not read_ask(clause.text).focus


def _needed(matched: list[Matched]) -> Iterator[Matched]:
    """Of "your email, or your name and postcode", the side that the user can answer is enough."""
    for at, one in enumerate(matched):
        start = max((n for n in range(at + 1) if not matched[n].clause.joint), default=0)
        end = next((n for n in range(at + 1, len(matched)) if not matched[n].clause.joint), None)
        joined = matched[start:end]
        is_either = any(other.clause.joint == "or" for other in joined[at - start :][:2])
        is_either |= any(other.clause.joint == "or" for other in joined[: at - start])
        is_spared = is_either and (any(m.fields for m in joined) or one.clause.joint == "or")
        names_something = (
            one.ask.focus or one.ask.kind != "thing" or cues.WH.search(one.clause.text)
        )
        names_something = names_something or cues.PICKS.search(one.clause.sentence)
        is_spared = is_spared or bool(cues.SAID_BEFORE.match(one.clause.text))
        if (one.fields and not cues.SAID_BEFORE.match(one.clause.text)) or (
            names_something and one.clause.form != "maybe" and not is_spared
        ):
            yield one


def _open_question(one: Matched, is_last: bool) -> Question:
    clause, ask, found = one
    if found and "option number" not in clause.text:
        return Question("data", clause, found, ask)
    picks = cues.PICKS.search(clause.text if clause.joint else clause.sentence)
    aside = cues.OPTIONS_ASIDE.search(clause.sentence) if is_last else None
    offered = aside[1] or aside[2] if aside else ""
    options = _bare(re.split(r",? or |, ", offered)) if offered else ()
    if picks and not offered and re.search(r" or |, .* and ", clause.previous):
        first, *rest = _bare(re.split(r",? (?:or|and) |, ", clause.previous)) or [""]
        # In "there are classes at 7 am, 1 pm and 6 pm" the first is about as long as the others.
        longest = max([len(option.split()) for option in rest], default=0)
        options = (
            [" ".join(first.split()[-longest:]), *rest]
            if "," in clause.previous
            else [first, *rest]
        )
        options = options if longest < 8 else ()
    return Question("pick" if picks and not options else "open", clause, (), ask, options)


def _with_options(
    clauses: list[Clause], matched: list[Matched], fields: Sequence[Field]
) -> Iterator[Question]:
    """The options may be a choice, or only illustrate the question before them."""
    offering = [clause for clause in clauses if clause.form in ("yes_no", "option")]
    offered = [clause.text[:200] for clause in offering]
    said = read_words(" ".join(offered))
    found = [field for one in matched for field in one.fields]
    if found and offering[0].form != "yes_no":
        # In "which balance, checking or savings?" the options tell more than the noun.
        chosen = [] if found[-1].kinds <= OPTION_KINDS else chosen_among(said, fields)
        yield Question("data", clauses[0], found[:-1] + (chosen or found[-1:]))
        return
    if found:
        yield Question("data", clauses[0], found)
    is_open = _OR_OTHER.search(offered[-1])
    if flags := flags_named(said, fields):
        yield Question("data", offering[0], flags)
    elif _PROCEEDS.search(offered[0]) and (len(offered) > 2 or len(offered[-1].split()) > 3):
        yield Question("yes_no", offering[0])  # "shall I proceed, or would you like to...?"
    elif not is_open and (_CHECKS.search(offered[0]) or offered[-1].startswith("not")):
        yield Question("yes_no", offering[0])
    elif chosen := chosen_among(said, fields) or (
        subject_of(fields, "category", "method") if is_open else []
    ):
        yield Question("data", offering[0], chosen)
    elif re.match(r"(?:do|does|did|is|are|was|were|have|has) .*\bany", offered[0]):
        yield Question("yes_no", offering[0]._replace(text=" or ".join(offered)))  # "any A or B?"
    else:
        yield Question("choice", offering[0], options=_bare(offered))


def _bare(offered: list[str]) -> list[str]:
    """The alternatives without the question around them: "a refund", "store credit"."""
    options = [cues.BEFORE_OPTION.sub("", option).strip(" ?.!\"'") for option in offered]
    if _DETERMINED.match(options[-1]) and (phrases := list(_DETERMINED.finditer(options[0]))):
        # "...go to your card or a voucher": the first begins as the last does.
        is_object = re.search(r"\b(?:to|by|on|with|as|via) $", options[0][: phrases[-1].start()])
        options[0] = options[0][phrases[-1].start() :] if is_object else options[0]
    if cues.YES_NO.match(options[0]):
        # "Are you billed monthly or annually": the first is about as long as the last.
        options[0] = " ".join(options[0].split()[-max(len(options[-1].split()), 1) :])
    return [option for option in options if option]
