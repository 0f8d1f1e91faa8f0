"""What an agent's message asks of the user, and which fields of the user's data answer it."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from .clauses import WH, YES_NO, Clause, asking_clauses
from .concepts import read_words
from .matching import Ask, chosen_among, flags_named, read_ask
from .message import Reading
from .text import compact_pattern
from .user_data import Field

_MOST_QUESTIONS = 20
_ALTERNATIVE = re.compile(
    r"\bor\b|^(?:alternatively|otherwise|if you (?:don't|do not|prefer|can't))"
)
_SEEKS_A_YES = re.compile(r"\b(?:proceed|go ahead|correct|right)\b")
# These look as if a yes would do, but want a value.
_ASKS_IF_ANY = compact_pattern(r"""(?:are|were|did|do|does|have|has) (?:you|s?he|they|your \w+)
    [ ](?!want|need|like|tried)(?:\w+ ){1,2}?(?:an?|any) |(?=.*\b(?:any|some)(?:thing|one)\b)
    |(?:can|could) you \w+(?: me)?(?: to| through)? |have you (?:decided|thought) \w+ """)
_GUESSES = re.compile(r"(?:(?:are|do|did|will|would) you|is) (?!.*\b(?:me to|us to|refund|sent)\b)")
_OFFERS_HELP = compact_pattern(r"""\b(?:how|what)\b.{0,25}\b(?:help|assist|do for you)
    |\b(?:can|may) i (?:help|assist) you\W*$|\bany (?:\w+ )?changes\b|\bwhat you (?:mean|need)
    |\b(?:how|what) (?:would you|you(?:'d| would)) like (?:me )?to (?:proceed|continue|do\W*$)""")
_OPTIONS_ASIDE = re.compile(r"""(?:\((?:e\.g\.,? )?|such as |: (?=["']))([^()?]* or [^()?]*)""")
_SAID_BEFORE = compact_pattern(r""" ?(?:this|these|that|the (?:following|above))
    [ ](?:details|information)\b| your identity\W*$""")
_SHORT_LIST = re.compile(r"(?: or|, [^,]{1,60},? and)(?: \S+){1,7}$")
_PICKS = compact_pattern(r"""\b(?:which|choose|choices?|select(?:ion)?|your preference(?=\W*$)
    |pick(?! ?-?up)|(?:one|any|either) of (?:these|those|them)|option number|what (?:works|suits)
    |wh(?:o|at) would you (?:like|prefer)(?=\W*$))\b""")
_BEFORE_OPTION = compact_pattern(r""".*\b(?:like|prefer|want|rather|need|be|offer|either
      |is (?:it|this|that)|options are|we have|(?:shall|should) (?:i|we))
    (?: (?:me|us) to| to| for)?:? """)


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
    has_sides = any(_ALTERNATIVE.search(q.clause.sentence) for q in found if q.fields)
    return [each for each in found if not (has_sides and each.form == "open")]


def _questions(clauses: list[Clause], fields: Sequence[Field]) -> Iterator[Question]:
    about_goal = [clause for clause in clauses if _offers_help(clause)]
    yield from [Question("goal", clause) for clause in about_goal[:1]]
    clauses = [clause for clause in clauses if clause not in about_goal]
    offering = [each for each in clauses if each.form in ("yes_no", "option")]
    asked = _requests([each for each in clauses if each not in offering], fields)
    if not any(each.joint == "or" for each in offering):
        yield from [_yes_or_no(each, fields) for each in offering if not each.joint]
        yield from asked
        return
    yield from (answered := [each for each in asked if each.fields])
    if not answered or offering[0].form == "yes_no":  # or the options only illustrate the question
        yield _either_or(offering, fields)


def _offers_help(clause: Clause) -> bool:
    """Tell "what can I help with?" from "which order can I help with?"."""
    return bool(_OFFERS_HELP.search(clause.text)) and not read_ask(clause.text).focus


def _requests(clauses: list[Clause], fields: Sequence[Field]) -> list[Question]:
    asked: list[Question] = []
    for at, clause in enumerate(clauses):
        neighbours = [*clauses[at + 1 : at + 2], *clauses[at - 1 : at]]
        ask = read_ask(clause.text, *[read_ask(each.text) for each in neighbours[:1]])
        found = ask.answer_among(fields)
        if found and asked and found == asked[-1].fields and clause.joint != "or":
            # Nobody asks for one thing twice in a breath: "where do you get on, and where off?"
            found = [x for x in fields if x.kinds == found[0].kinds and x not in found][:1] or found
        if _SAID_BEFORE.match(clause.text):
            continue
        if found:
            asked.append(Question("data", clause, found, is_sure=ask.is_sure_of(found, fields)))
        elif clause is clauses[-1] and (aside := _OPTIONS_ASIDE.search(clause.sentence)):
            asked.append(
                Question("choice", clause, options=_bare(re.split(r",? or |, ", aside[1])))
            )
        elif _PICKS.search(clause.sentence):  # "I can offer A or B. Which?"
            options = _bare(re.split(r",? (?:or|and) |, ", clause.previous))
            is_list = _SHORT_LIST.search(clause.previous)
            asked.append(Question("choice", clause, options=options if is_list else ()))
        elif clause.form != "maybe" and (ask.focus or WH.search(clause.text)):
            asked.append(Question("open", clause))
    return asked


def _yes_or_no(clause: Clause, fields: Sequence[Field]) -> Question:
    """A field may answer better than a yes: "are you seeing an error?" wants the error."""
    text, found = clause.text[:400], []
    if not _SEEKS_A_YES.search(text):
        words = read_words(text)
        guessed = [f for f in fields if any(f.example_of & w.example_of for w in words)]
        found = flags_named(words, fields) or (guessed[:1] if _GUESSES.match(text) else [])
        if not found and (some := _ASKS_IF_ANY.match(text)):
            found = read_ask(text[some.end() :]).answer_among(fields)
    if found:
        return Question("data", clause, found, is_sure=read_ask(text).is_sure_of(found, fields))
    is_choice = " of " in text and _PICKS.search(text)
    return Question("choice" if is_choice else "yes_no", clause)


def _either_or(offering: list[Clause], fields: Sequence[Field]) -> Question:
    first, offered = offering[0], [clause.text[:200] for clause in offering]
    if _SEEKS_A_YES.search(first.text) or offered[-1].startswith("not"):
        return _yes_or_no(first, fields)  # "shall I proceed, or would you like to...?"
    said = read_words(" ".join(offered))
    if found := flags_named(said, fields) or chosen_among(said, fields):
        return Question("data", first, found, is_sure=found[0].value.lower() in first.sentence)
    return Question("choice", first, options=_bare(offered))


def _bare(offered: list[str]) -> list[str]:
    """The alternatives without the question around them: "a refund", "store credit"."""
    options = [_BEFORE_OPTION.sub("", option).strip(" ?.!\"'") for option in offered]
    if YES_NO.match(options[0]):
        # "Are you billed monthly or annually": the first is about as long as the last.
        options[0] = " ".join(options[0].split()[-1 - options[-1].count(" ") :])
    return [option for option in options if option]
