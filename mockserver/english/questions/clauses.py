"""Which parts of an agent's message ask for something, judged by grammar alone."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from ..concepts import read_words
from ..message import Reading
from . import cues

Form = Literal["request", "wh", "yes_no", "option", "maybe"]
"""`maybe` asks only if it names a field: "Order number, please", but not "One moment, please"."""

# These bound the work of a turn, however long the message is.
_SENTENCES_AT_EACH_END = 100
_LONGEST_SENTENCE = 1000


class Clause(NamedTuple):
    form: Form
    text: str
    """In lower case, and without the words that make it a request."""
    joint: str = ""
    """What joins it to the clause before, if it only continues that one: "and", "or", ","."""
    to_type: Sequence[str] = ()
    """Each word that "type CONFIRM or STOP" offers, followed by a colon and what it is for."""
    sentence: str = ""
    """All of it, with the examples and asides that `text` lacks."""
    previous: str = ""
    """The sentence before."""


def asking_clauses(reading: Reading) -> list[list[Clause]]:
    """The clauses that ask, sentence by sentence."""
    said = reading.own
    if len(said) > 2 * _SENTENCES_AT_EACH_END:
        said = [*said[:_SENTENCES_AT_EACH_END], *said[-_SENTENCES_AT_EACH_END:]]
    found = []
    lead_in = previous = ""
    is_code_sent = "code" in reading.text and bool(cues.SENT.search(reading.text))
    for sentence in said:
        written, (_, kind, depth) = sentence.text[:_LONGEST_SENTENCE], sentence.line
        text = written.lower()
        is_listed = depth or re.fullmatch(r".{0,58}[^.!?:]", text)
        if lead_in and is_listed:
            clauses = _item_clauses(written, lead_in)
        elif kind != "paragraph" and not re.search(r"\?|please|:$", text):
            continue  # a heading, or an item that only tells
        else:
            clauses = _sentence_clauses(written)
        if clauses:
            found.append([_in_context(each, text, previous, is_code_sent) for each in clauses])
        if not is_listed:
            lead_in, previous = text if _announces_list(text, clauses) else "", text
    return found


def _in_context(clause: Clause, sentence: str, previous: str, is_code_sent: bool) -> Clause:
    """In "Your ID is on the card. Could you paste it here?", "it" is the ID."""
    text, is_pronoun = clause.text, cues.PRONOUN.match(clause.text)
    if is_code_sent and (is_pronoun or cues.THE_CODE.search(text)):
        text = "verification code"
    elif is_pronoun and (noun := cues.ANTECEDENT.match(previous)):
        text = previous[noun.end() :]
    return clause._replace(text=text, sentence=sentence, previous=previous)


def _announces_list(sentence: str, clauses: list[Clause]) -> bool:
    """Whether a list that follows is of things to tell the agent."""
    if not clauses:
        return sentence.endswith(":") and " need " in sentence[-80:]
    is_lead_in = sentence.endswith(":") or cues.ANNOUNCES.search(clauses[-1].text)
    return (
        bool(is_lead_in) and clauses[-1].form != "yes_no" and not cues.OFFERS_LIST.search(sentence)
    )


def _item_clauses(item: str, lead_in: str) -> list[Clause]:
    """An item asks in its own words ("Size: which do you take?") or else by its label."""
    label, *remark = cues.ITEM_REMARK.split(item, maxsplit=1)
    if own := _sentence_clauses("".join(remark).strip() or label):
        return own
    if cues.FILLED_ITEM.search(item[:200]):  # "Order: A-17" is read back, not asked for
        return [Clause("yes_no", "confirm")] if "confirm" in lead_in else []
    return _sentence_clauses(f"share {label}")


@lru_cache(maxsize=2048)  # agents repeat their sentences from one conversation to the next
def _sentence_clauses(written: str) -> list[Clause]:
    sentence = written.lower()
    if not cues.MAY_ASK.match(sentence):
        return []
    if typed := _words_to_type(written):
        return [Clause("yes_no", f"go ahead: {sentence}", to_type=typed)]
    if courtesy := cues.COURTESY.search(sentence):
        sentence = sentence[: courtesy.start()] + sentence[-1] if courtesy.start() else ""
    if needed := cues.NEEDED.match(sentence):
        sentence = f"share {needed[1]}"
    # These are the parts of the sentence, and between them the words that join them.
    pieces = cues.JOINT.split(cues.ASIDE.sub("", cues.LEADS_UP.sub("; share", sentence)))
    joints = ["", *[(joint.strip(",: ") or ",") if joint else "" for joint in pieces[1::2]]]
    parts = list(zip(joints, map(str.strip, pieces[::2]), strict=True))
    clauses = _joined_clauses(parts, sentence)
    if cues.AWAITS_YES.search(sentence):
        asked = [each for each in clauses if re.match(" your (?!confirmation|appr|go-)", each.text)]
        return [*asked, Clause("yes_no", f"go ahead: {sentence}")]
    if clauses or not re.search(r"\?.{0,2}$|please\W*$", sentence):
        return clauses
    # A question without a verb asks for what it names. With one, it checks a statement.
    form: Form = "maybe" if "?" not in sentence else "option" if "or" in joints else "request"
    if form != "maybe" and cues.HAS_VERB_OR_VALUE.search(sentence):
        return [Clause("yes_no", sentence)]
    return [Clause(form, part, joint) for joint, part in parts if not cues.INTERJECTION.match(part)]


def _words_to_type(text: str) -> list[str]:
    lead, *found = cues.TO_TYPE.split(text)
    if not found or not cues.TYPING.match(text, len(lead)):
        return []
    if any(word.kind and word.text != "no" for word in read_words(found[0])):
        return []  # "enter PIN" asks for data
    found[1] += f" {lead}"
    return [f"{word}: {purpose}" for word, purpose in zip(found[::2], found[1::2], strict=True)]


def _joined_clauses(parts: list[tuple[str, str]], sentence: str) -> list[Clause]:
    clauses: list[Clause] = []
    going_on: Form | None = None
    for joint, part in parts:
        if clause := _opening_clause(part, sentence):
            is_option = going_on == clause.form == "yes_no" and joint == "or"
            clauses.append(Clause("option", part, joint) if is_option else clause)
            going_on = clauses[-1].form
        elif not joint or (going_on != "yes_no" and cues.STATEMENT.match(part)):
            going_on = None
        elif going_on and not cues.INTERJECTION.match(part):
            # After a comma or an "or" comes one more thing asked for, or else one to choose.
            lists = " or " not in sentence or re.search(r"\bwhat(?:'s| is| are) ", sentence)
            is_asked = going_on == "request" or joint == "and" or (going_on == "wh" and lists)
            going_on = going_on if is_asked else "option"
            clauses.append(Clause(going_on, part, joint))
    return clauses


def _opening_clause(part: str, sentence: str) -> Clause | None:
    """The clause that this part of a sentence begins, if it asks by itself."""
    is_question = "?" in sentence[-3:]
    wh = cues.WH.search(part) if is_question or cues.UNMARKED_WH.match(part) else None
    request = cues.REQUEST.search(part)
    if not request or (wh and wh.start() < request.start()):
        if is_question and cues.YES_NO.match(part):
            return Clause("yes_no", part)
        return Clause("wh", part) if wh else None
    wanted = part[request.end() :]
    if cues.FORBIDS.search(part[: request.start()][-30:]) or cues.NOT_DATA.match(wanted):
        return None
    leads_to_list = not wanted and not re.search(r": (?!your (?!.{1,60} is )|the )", sentence)
    if (
        re.search("confirm|verify", request[0])
        and cues.TO_CONFIRM.match(wanted)
        and not leads_to_list
    ):
        return Clause("yes_no", wanted)
    if wanted.startswith((" if ", " whether ", " yes", ' "yes')):
        return Clause("yes_no", wanted) if cues.WANTS_A_YES.search(wanted) else None
    return Clause("request", wanted)
