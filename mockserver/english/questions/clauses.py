"""Which parts of an agent's message ask for something, judged by grammar alone."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from simmock.mockserver.english.fields.vocabulary import read_words, vocabulary
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.questions import cues
from simmock.mockserver.english.sentence import Sentence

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
    topic: str = ""
    """What it is about, as said first or asked just before: "For the return trip, ..."."""
    sentence: str = ""
    """All of it, with the examples and asides that `text` lacks."""
    previous: str = ""
    """The sentence before."""
    to_type: tuple[tuple[str, str], ...] = ()
    """Each word that "type CONFIRM or STOP" offers, with the part of the sentence about it."""


def asking_clauses(reading: Reading) -> list[list[Clause]]:
    """The clauses that ask, sentence by sentence."""
    said = reading.own
    if len(said) > 2 * _SENTENCES_AT_EACH_END:
        said = [*said[:_SENTENCES_AT_EACH_END], *said[-_SENTENCES_AT_EACH_END:]]
    found: list[list[Clause]] = []
    lead_in = previous = ""
    ending = reading.text[-2000:].lower()
    is_code_sent = any(w in ending for w in ("code", "otp", "one-time")) and bool(
        cues.SENT_CODE.search(ending)
    )
    for sentence in said:
        text, line = sentence.text[:_LONGEST_SENTENCE].lower(), sentence.line
        is_listed = bool(line.depth or line.cells) or (len(text) < 60 and text[-1] not in ".!?:")
        if lead_in and is_listed:
            clauses = list(_item_clauses(sentence, text, lead_in))
        elif is_listed and line.kind != "paragraph" and "?" not in text and "please" not in text:
            continue  # a heading, or an item that only tells
        elif typed := _words_to_type(sentence.text[:_LONGEST_SENTENCE]):
            clauses = [Clause("yes_no", f"go ahead: {text}", to_type=typed)]
        else:
            clauses = _sentence_clauses(text)
        if not is_listed:
            lead_in = text if _announces_list(text, clauses) else ""
        if clauses:
            found.append([_in_context(clause, text, previous, is_code_sent) for clause in clauses])
        if not line.depth:
            previous = text
    return found


def _words_to_type(text: str) -> tuple[tuple[str, str], ...]:
    found = list(cues.KEYWORD.finditer(text)) if cues.MAY_OFFER_WORD.search(text) else []
    typed = []
    for match in found if found and not found[0]["or"] else ():
        word = match["quoted"] or match["bare"]
        named = [w for w in read_words(word.lower()) if w.text != "no"]
        if not any(w.kind or w.concepts & vocabulary().exclusive for w in named):  # "enter OTP"
            before = text[: match.start()] if match is found[0] else ""
            typed.append(
                (word, f"{before} {word} {text[match.end() :].partition(' or ')[0]}".lower())
            )
    return tuple(typed)


def _in_context(clause: Clause, sentence: str, previous: str, is_code_sent: bool) -> Clause:
    """In "Your ID is on the card. Could you paste it here?", "it" is the ID."""
    topic = clause.topic or (previous if cues.YES_NO.match(previous) else "")
    text = clause.text
    if clause.form in ("request", "wh"):
        is_pronoun = cues.PRONOUN.match(text)
        if is_code_sent and (is_pronoun or cues.THE_CODE.search(text)):
            text = "verification code"
        elif is_pronoun:
            noun = cues.ANTECEDENT.search(previous) or cues.ANY_ANTECEDENT.search(previous)
            text = previous[noun.end() :] if noun else text
    return Clause(clause.form, text, clause.joint, topic, sentence, previous, clause.to_type)


def _announces_list(sentence: str, clauses: list[Clause]) -> bool:
    """Whether a list that follows is of things to tell the agent."""
    if not clauses:
        return sentence.endswith(":") and cues.NEEDS_LIST.search(sentence[-120:]) is not None
    if cues.OFFERS_LIST.search(sentence) or clauses[-1].form == "yes_no":
        return False
    return sentence.endswith(":") or cues.ANNOUNCES.search(clauses[-1].text) is not None


def _item_clauses(sentence: Sentence, text: str, lead_in: str) -> Iterator[Clause]:
    """An item asks in its own words ("Size: which do you take?") or else by its label."""
    label, _, rest = cues.ITEM_REMARK.sub("\n", text, count=1).partition("\n")
    if own := _sentence_clauses(rest.strip() or label):
        yield from (clause._replace(topic=label) if rest else clause for clause in own)
    elif label.startswith(("whether ", "if you ")) and " or " not in label:
        yield Clause("yes_no", label)
    elif cues.FILLED_ITEM.search(sentence.text[:200]):
        if "confirm" in lead_in:  # "Order: A-17" is read back, not asked for
            yield Clause("yes_no", "confirm")
    elif sentence.line.depth < 2 and sentence.line.text.startswith(sentence.text):
        is_heading = rest and label.endswith(("details", "information"))
        yield from _sentence_clauses(f"share {rest.strip() if is_heading else label}")


@lru_cache(maxsize=2048)  # agents repeat their sentences from one conversation to the next
def _sentence_clauses(sentence: str) -> list[Clause]:
    if not cues.MAY_ASK.search(sentence):
        return []
    if courtesy := cues.COURTESY.search(sentence):
        if not courtesy.start():
            return []
        sentence = sentence[: courtesy.start()] + sentence[-1]
    if cues.AWAITS_ORDER.match(sentence) or cues.MENU.match(sentence):
        return [Clause("yes_no", sentence)]
    for shortened, in_full in cues.SPELT_OUT:
        sentence = shortened.sub(in_full, sentence)
    if needed := cues.NEEDED.match(sentence):
        sentence = f"share {needed[1]}"
    pieces = cues.JOINT.split(cues.ASIDE.sub("", sentence))
    clauses = _joined_clauses(pieces, sentence)
    if cues.AWAITS_YES.search(sentence):
        asked = [
            c
            for c in clauses
            if c.form == "request" and re.match(" (?:your|the) (?!go|ok|green)", c.text)
        ]
        return [*asked, Clause("yes_no", f"go ahead: {sentence}")]
    if not clauses and "?" in sentence[-3:]:
        return _fragment_clauses(pieces)
    if not clauses and sentence.rstrip(".!").endswith("please"):
        return [Clause("maybe", piece.strip()) for piece in pieces[::2]]
    return clauses


def _joined_clauses(pieces: list[str], sentence: str) -> list[Clause]:
    """`pieces` has the parts of the sentence, and between them the words that join them."""
    clauses: list[Clause] = []
    going_on: Form | None = None
    topic = ""
    for joint, piece in zip([None, *pieces[1::2]], pieces[::2], strict=True):
        piece = piece.strip()
        if _only_explains(piece, joint, bool(clauses), sentence):
            going_on = None
        elif clause := _opening_clause(piece, sentence, going_on):
            if going_on == clause.form == "yes_no" and joint and joint.endswith("or"):
                clause = Clause("option", piece, "or")
            clauses.append(clause._replace(topic=topic) if topic else clause)
            going_on = clause.form
        elif going_on and joint and piece not in ("please", "please?"):
            if cues.STATEMENT.match(piece) and going_on != "yes_no":
                going_on = None
            elif piece:
                joint = joint.strip(",: ") or ","
                going_on = _continued(going_on, clauses[-1], joint, sentence)
                clauses.append(Clause(going_on, piece, joint, topic))
        elif not joint:
            going_on = None
        if not clauses and cues.TOPIC.match(piece):
            topic = piece
    return clauses


def _only_explains(piece: str, joint: str | None, has_asked: bool, sentence: str) -> bool:
    """As in "your email, to verify who you are" and "your card, which is a Visa"."""
    if has_asked:
        return joint is None and piece.startswith(("verify", "confirm"))
    return bool(joint) and piece.startswith("which ") and "?" not in sentence


def _continued(form: Form, before: Clause, joint: str, sentence: str) -> Form:
    """Whether words after a comma or an "or" are one more thing asked for, or one to choose."""
    if form == "request" or joint == "and":
        return form
    if form == "wh":
        names_things = before.joint or cues.WHAT_IS.match(before.text)
        return "option" if not names_things and " or " in sentence[:500] else form
    return "option"


def _opening_clause(piece: str, sentence: str, going_on: Form | None) -> Clause | None:
    """The clause that this piece of a sentence begins, if it asks by itself."""
    is_question = "?" in sentence[-3:]
    wh = cues.WH.search(piece) if is_question or going_on or cues.UNMARKED_WH.match(piece) else None
    request = cues.REQUEST.search(piece)
    if not request and not wh and is_question and (open_ := cues.OPEN_QUESTION.search(piece)):
        return Clause("request", piece[open_.end() :])
    if request and not (wh and wh.start() < request.start() and is_question):
        is_advice = request["verb"] in cues.ON_A_SCREEN and cues.ELSEWHERE.search(sentence[:500])
        return None if is_advice else _request_clause(piece, request, sentence)
    if is_question and cues.YES_NO.match(piece):
        return Clause("yes_no", piece)
    if wh and (is_question or wh.start() < 12):
        return Clause("wh", piece)
    return None


def _request_clause(piece: str, request: re.Match[str], sentence: str) -> Clause | None:
    before, wanted = piece[: request.start()], piece[request.end() :]
    if cues.FORBIDS.search(before[-30:]) or before.startswith(("if i", "if we", "in case")):
        return None
    verb = request["verb"] or request[0]
    if "confirm" in verb or "verify" in verb:
        if not wanted.strip(" :") and not piece.endswith((".", "?")):
            return Clause("yes_no" if cues.SUMS_UP.search(sentence) else "request", "")
        if cues.CONDITION.match(wanted) or (
            cues.READ_BACK.match(wanted) and not cues.WH.search(wanted)
        ):
            return Clause("yes_no", wanted)
    if wanted.startswith((" if ", " whether ", " once ", " yes", ' "yes')):
        return Clause("yes_no", wanted) if cues.WANTS_A_YES.search(wanted) else None
    if cues.APPROVAL.match(wanted):
        return Clause("yes_no", "go ahead")
    if cues.REPORT_BACK.match(wanted):
        return None
    return Clause("request", wanted)


def _fragment_clauses(pieces: list[str]) -> list[Clause]:
    """A question without a verb asks for what it names. With one, it checks a statement."""
    parts = [piece.strip() for piece in pieces[::2]]
    if cues.HAS_VERB_OR_VALUE.search(" ".join(parts)):
        return [Clause("yes_no", " ".join(parts))]
    joints = ["", *[(joint or "").strip(",: ") or "," for joint in pieces[1::2]]]
    is_choice = "or" in joints and not parts[0].startswith(("your", "the"))
    return [
        Clause("option" if is_choice else "request", part, joint)
        for joint, part in zip(joints, parts, strict=True)
        if not cues.INTERJECTION.fullmatch(part)
    ]
