"""Which parts of an agent's message ask for something, judged by grammar alone."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from simmock.mockserver.english.fields.concepts import read_words
from simmock.mockserver.english.lexicon import word_list
from simmock.mockserver.english.message import Reading, Sentence
from simmock.mockserver.english.questions import cues

Form = Literal["request", "wh", "yes_no", "option", "maybe"]
"""`maybe` asks only if it names a field: "Order number, please", but not "One moment, please"."""

# These bound the work of a turn, however long the message is.
_SENTENCES_AT_EACH_END = 100
_LONGEST_SENTENCE = 1000
_TYPING = ("type", "reply", "respond", "answer", "enter", "say", "send")


class Clause(NamedTuple):
    form: Form
    text: str
    """In lower case, and without the words that make it a request."""
    joint: str = ""
    """What joins it to the clause before, if it only continues that one: "and", "or", ","."""
    topic: str = ""
    """The label of the item that it is in: "Size: which do you take?"."""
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
    is_code_sent = "code" in reading.text and re.search("sent|texted|emailed|receive", reading.text)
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
            found.append(
                [_in_context(each, text, previous, bool(is_code_sent)) for each in clauses]
            )
        if not line.depth:
            previous = text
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
    return Clause(clause.form, text, clause.joint, clause.topic, sentence, previous, clause.to_type)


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
        return [clause._replace(topic=label) if rest else clause for clause in own]
    if cues.FILLED_ITEM.search(sentence.text[:200]):  # "Order: A-17" is read back, not asked for
        return [Clause("yes_no", "confirm")] if "confirm" in lead_in else []
    is_label = sentence.line.depth < 2 and sentence.line.text.startswith(sentence.text)
    return _sentence_clauses(f"share {label}") if is_label else []


@lru_cache(maxsize=2048)  # agents repeat their sentences from one conversation to the next
def _sentence_clauses(written: str) -> list[Clause]:
    sentence = written.lower()
    if not cues.MAY_ASK.match(sentence):
        return []
    if any(verb in sentence for verb in _TYPING) and (typed := _words_to_type(written)):
        return [Clause("yes_no", f"go ahead: {sentence}", to_type=typed)]
    if courtesy := cues.COURTESY.search(sentence):
        if not courtesy.start():
            return []
        sentence = sentence[: courtesy.start()] + sentence[-1]
    if cues.MENU.match(sentence):
        return [Clause("yes_no", sentence)]
    if needed := cues.NEEDED.match(sentence):
        sentence = f"share {needed[1]}"
    pieces = cues.JOINT.split(cues.ASIDE.sub("", cues.LEADS_UP.sub("; share", sentence)))
    clauses = _joined_clauses(pieces, sentence)
    if cues.AWAITS_YES.search(sentence):
        asked = [each for each in clauses if re.match(" your (?!confirmation|appr|go-)", each.text)]
        return [*asked, Clause("yes_no", f"go ahead: {sentence}")]
    if not clauses and "?" in sentence[-3:]:
        return _fragment_clauses(pieces)
    if not clauses and sentence.rstrip(".!").endswith("please"):
        return [Clause("maybe", piece.strip()) for piece in pieces[::2]]
    return clauses


def _words_to_type(text: str) -> tuple[tuple[str, str], ...]:
    found = list(cues.TO_TYPE.finditer(text))
    typed = []
    for match in found if found and not found[0][0].startswith("or") else ():
        word = match[1] or match[2]
        named = [each for each in read_words(word) if each.text != "no"]
        if not any(
            w.kind or w.concepts & word_list("rules.exclusive") for w in named
        ):  # "enter OTP"
            before = text[: match.start()] if match is found[0] else ""
            about = f"{before} {word} {text[match.end() :].partition(' or ')[0]}"
            typed.append((word, about.lower()))
    return tuple(typed)


def _joined_clauses(pieces: list[str], sentence: str) -> list[Clause]:
    """`pieces` has the parts of the sentence, and between them the words that join them."""
    clauses: list[Clause] = []
    going_on: Form | None = None
    for joint, piece in zip([None, *pieces[1::2]], map(str.strip, pieces[::2]), strict=True):
        if clauses and not joint and piece.startswith(("verify", "confirm")):
            going_on = None  # "your email, to verify who you are"
        elif joint and not clauses and piece.startswith("which ") and "?" not in sentence:
            going_on = None  # "your card, which is a Visa"
        elif clause := _opening_clause(piece, sentence, going_on):
            if going_on == clause.form == "yes_no" and joint and joint.endswith("or"):
                clause = Clause("option", piece, "or")
            clauses.append(clause)
            going_on = clause.form
        elif not joint or (going_on != "yes_no" and cues.STATEMENT.match(piece)):
            going_on = None
        elif going_on and piece.strip("?") not in ("", "please"):
            joint = joint.strip(",: ") or ","
            going_on = _continued(going_on, clauses[-1], joint, sentence)
            clauses.append(Clause(going_on, piece, joint))
    return clauses


def _continued(form: Form, before: Clause, joint: str, sentence: str) -> Form:
    """Whether words after a comma or an "or" are one more thing asked for, or one to choose."""
    if form == "request" or joint == "and":
        return form
    names_things = before.joint or re.match(r"what(?:'s| is| are) (?!the \w+ of )", before.text)
    return form if form == "wh" and (names_things or " or " not in sentence) else "option"


def _opening_clause(piece: str, sentence: str, going_on: Form | None) -> Clause | None:
    """The clause that this piece of a sentence begins, if it asks by itself."""
    is_question = "?" in sentence[-3:]
    wh = cues.WH.search(piece) if is_question or going_on or cues.UNMARKED_WH.match(piece) else None
    request = cues.REQUEST.search(piece)
    if request and not (wh and wh.start() < request.start() and is_question):
        return _request_clause(piece, request, sentence)
    if is_question and not wh and (particular := cues.ANY_PARTICULAR.search(piece)):
        return Clause("request", piece[particular.end() :])
    if is_question and cues.YES_NO.match(piece):
        return Clause("yes_no", piece)
    return Clause("wh", piece) if wh and (is_question or wh.start() < 12) else None


def _request_clause(piece: str, request: re.Match[str], sentence: str) -> Clause | None:
    before, wanted = piece[: request.start()], piece[request.end() :]
    if cues.FORBIDS.search(before[-30:]) or before.startswith(("if i", "if we", "in case")):
        return None
    is_on_a_screen = request["verb"] in ("enter", "type", "select", "choose", "include")
    if cues.NOT_DATA.match(wanted) or (is_on_a_screen and cues.ELSEWHERE.search(sentence)):
        return None
    if "confirm" in request[0] or "verify" in request[0]:
        if not wanted and not re.search(r": (?!your (?!.{1,60} is )|the )", sentence):
            return Clause("request", "")  # a list follows
        if cues.TO_CONFIRM.match(wanted):
            return Clause("yes_no", wanted)
    if wanted.startswith((" if ", " whether ", " yes", ' "yes')):
        return Clause("yes_no", wanted) if cues.WANTS_A_YES.search(wanted) else None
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
        if part.strip("?") not in word_list("questions.interjections") | {""}
    ]
