"""Which parts of an agent's message ask for something, judged by grammar alone."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from ..concepts import read_words
from ..lexicon import word_list
from ..message import Reading, Sentence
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
    to_type: tuple[tuple[str, str], ...] = ()
    """Each word that "type CONFIRM or STOP" offers, with the part of the sentence about it."""
    sentence: str = ""
    """All of it, with the examples and asides that `text` lacks."""
    previous: str = ""
    """The sentence before."""


def asking_clauses(reading: Reading) -> list[list[Clause]]:
    """The clauses that ask, sentence by sentence."""
    said = reading.own
    if len(said) > 2 * _SENTENCES_AT_EACH_END:
        said = [*said[:_SENTENCES_AT_EACH_END], *said[-_SENTENCES_AT_EACH_END:]]
    found: list[list[Clause]] = []
    lead_in = previous = ""
    is_code_sent = "code" in reading.text and bool(cues.SENT.search(reading.text))
    for sentence in said:
        text, line = sentence.text[:_LONGEST_SENTENCE].lower(), sentence.line
        is_listed = bool(line.depth or line.cells) or (len(text) < 60 and text[-1] not in ".!?:")
        if lead_in and is_listed:
            clauses = _item_clauses(sentence, text, lead_in)
        elif is_listed and line.kind != "paragraph" and "?" not in text and "please" not in text:
            continue  # a heading, or an item that only tells
        else:
            clauses = _sentence_clauses(sentence.text[:_LONGEST_SENTENCE])
        if not is_listed:
            lead_in = text if _announces_list(text, clauses) else ""
        if clauses:
            found.append([_in_context(each, text, previous, is_code_sent) for each in clauses])
        previous = previous if line.depth else text
    return found


def _in_context(clause: Clause, sentence: str, previous: str, is_code_sent: bool) -> Clause:
    """In "Your ID is on the card. Could you paste it here?", "it" is the ID."""
    text = clause.text
    if clause.form in ("request", "wh"):
        is_pronoun = cues.PRONOUN.match(text)
        if is_code_sent and (is_pronoun or cues.THE_CODE.search(text)):
            text = "verification code"
        elif is_pronoun and (noun := cues.ANTECEDENT.match(previous)):
            text = previous[noun.end() :]
    return Clause(clause.form, text, clause.joint, clause.to_type, sentence, previous)


def _announces_list(sentence: str, clauses: list[Clause]) -> bool:
    """Whether a list that follows is of things to tell the agent."""
    if not clauses or clauses[-1].form == "yes_no":
        return not clauses and sentence.endswith(":") and " need " in sentence[-80:]
    is_lead_in = sentence.endswith(":") or cues.ANNOUNCES.search(clauses[-1].text)
    return bool(is_lead_in) and not cues.OFFERS_LIST.search(sentence)


def _item_clauses(sentence: Sentence, text: str, lead_in: str) -> list[Clause]:
    """An item asks in its own words ("Size: which do you take?") or else by its label."""
    label, _, rest = cues.ITEM_REMARK.sub("\n", text, count=1).partition("\n")
    if own := _sentence_clauses(rest.strip() or label):
        return own
    if cues.FILLED_ITEM.search(sentence.text[:200]):  # "Order: A-17" is read back, not asked for
        return [Clause("yes_no", "confirm")] if "confirm" in lead_in else []
    is_label = sentence.line.depth < 2 and sentence.line.text.startswith(sentence.text)
    return _sentence_clauses(f"share {label}") if is_label else []


@lru_cache(maxsize=2048)  # agents repeat their sentences from one conversation to the next
def _sentence_clauses(written: str) -> list[Clause]:
    sentence = written.lower()
    if not cues.MAY_ASK.match(sentence):
        return []
    if typed := _words_to_type(written):
        return [Clause("yes_no", f"go ahead: {sentence}", to_type=typed)]
    if courtesy := cues.COURTESY.search(sentence):
        if not courtesy.start():
            return []
        sentence = sentence[: courtesy.start()] + sentence[-1]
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
    if not clauses and "?" in sentence[-3:]:
        return _fragment_clauses(parts)
    if not clauses and sentence.rstrip(".!").endswith("please"):
        return [Clause("maybe", part) for _, part in parts if part.strip(".!") != "please"]
    return clauses


def _words_to_type(text: str) -> tuple[tuple[str, str], ...]:
    found = list(cues.TO_TYPE.finditer(text))
    if not found or found[0][0].startswith("or"):
        return ()
    if any(w.kind or "otp" in w.concepts for w in read_words(found[0][1]) if w.text != "no"):
        return ()  # "enter PIN" asks for data
    leads = [text[: found[0].start()], *[""] * len(found[1:])]
    return tuple(
        (match[1], f"{lead} {match[1]} {text[match.end() :].partition(' or ')[0]}".lower())
        for lead, match in zip(leads, found, strict=True)
    )


def _joined_clauses(parts: list[tuple[str, str]], sentence: str) -> list[Clause]:
    clauses: list[Clause] = []
    going_on: Form | None = None
    for joint, part in parts:
        if clauses and not joint and part.startswith(("verify", "confirm")):
            going_on = None  # "your email, to verify who you are"
        elif clause := _opening_clause(part, sentence, going_on):
            if going_on == clause.form == "yes_no" and joint == "or":
                clause = Clause("option", part, joint)
            clauses.append(clause)
            going_on = clause.form
        elif not joint or (going_on != "yes_no" and cues.STATEMENT.match(part)):
            going_on = None
        elif going_on and part.strip("?") not in ("", "please"):
            # After a comma or an "or" comes one more thing asked for, or else one to choose.
            lists = clauses[-1].joint or re.match(r"what(?:'s| is| are) ", clauses[-1].text)
            is_asked = going_on == "wh" and (lists or " or " not in sentence)
            going_on = going_on if is_asked or going_on == "request" or joint == "and" else "option"
            clauses.append(Clause(going_on, part, joint))
    return clauses


def _opening_clause(part: str, sentence: str, going_on: Form | None) -> Clause | None:
    """The clause that this part of a sentence begins, if it asks by itself."""
    is_question = "?" in sentence[-3:]
    wh = cues.WH.search(part) if is_question or going_on or cues.UNMARKED_WH.match(part) else None
    request = cues.REQUEST.search(part)
    if request and not (wh and wh.start() < request.start() and is_question):
        return _request_clause(part, request, sentence)
    if is_question and cues.YES_NO.match(part):
        return Clause("yes_no", part)
    return Clause("wh", part) if wh and (is_question or wh.start() < 12) else None


def _request_clause(part: str, request: re.Match[str], sentence: str) -> Clause | None:
    before, wanted = part[: request.start()], part[request.end() :]
    if cues.FORBIDS.search(before[-30:]) or cues.NOT_DATA.match(wanted):
        return None
    if "confirm" in request[0] or "verify" in request[0]:
        leads_to_list = not wanted and not re.search(r": (?!your (?!.{1,60} is )|the )", sentence)
        if cues.TO_CONFIRM.match(wanted) and not leads_to_list:
            return Clause("yes_no", wanted)
    if wanted.startswith((" if ", " whether ", " yes", ' "yes')):
        return Clause("yes_no", wanted) if cues.WANTS_A_YES.search(wanted) else None
    return Clause("request", wanted)


def _fragment_clauses(parts: list[tuple[str, str]]) -> list[Clause]:
    """A question without a verb asks for what it names. With one, it checks a statement."""
    whole = " ".join([part for _, part in parts])
    if cues.HAS_VERB_OR_VALUE.search(whole):
        return [Clause("yes_no", whole)]
    is_choice = "or" in dict(parts) and not whole.startswith(("your", "the"))
    return [
        Clause("option" if is_choice else "request", part, joint)
        for joint, part in parts
        if part.strip("?") not in word_list("questions.interjections") | {""}
    ]
