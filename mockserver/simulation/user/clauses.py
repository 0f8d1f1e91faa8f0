"""Which parts of an agent's message ask for something, judged by grammar alone."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from mockserver.simulation.text import plain, sentences
from mockserver.simulation.user import cues

Form = Literal["request", "wh", "yes_no", "option"]


class Clause(NamedTuple):
    form: Form
    text: str
    """In lower case, and without the words that make it a request."""
    joint: str = ""
    """What joins it to the clause before, if it only continues that one: "and", "or", ","."""
    topic: str = ""
    """What the sentence said first that it is about: "For the return flight, ..."."""


def asking_clauses(message: str) -> Iterator[list[Clause]]:
    """The clauses that ask, sentence by sentence."""
    listing, previous = False, ""
    seen: set[str] = set()
    for raw_line in message.splitlines():
        line = plain(raw_line).strip()
        if not line:
            continue
        if listing and "?" not in line and (cues.ITEM.match(raw_line) or _is_bare_item(line)):
            yield _item_clauses(line)
            continue
        announced = False
        for sentence in sentences(line):
            sentence = sentence.lower()
            if sentence not in seen and cues.MAY_ASK.search(sentence):
                seen.add(sentence)
                clauses = _sentence_clauses(sentence, carried=announced)
                announced = _announces_list(sentence, clauses)
                yield [_resolved(clause, previous) for clause in clauses]
            elif announced:
                yield _sentence_clauses(sentence, carried=len(sentence) < 40 and "," in sentence)
            previous = sentence
        listing = announced or (listing and bool(cues.ITEM.match(raw_line)))


def _resolved(clause: Clause, previous: str) -> Clause:
    """In "Your ID is on the card. Could you paste it here?", "it" is the ID."""
    if clause.form == "request" and cues.PRONOUN.match(clause.text) and "your " in previous:
        return clause._replace(text=previous[previous.index("your ") :])
    return clause


def _announces_list(sentence: str, clauses: list[Clause]) -> bool:
    if not clauses:
        return cues.NEEDS_LIST.search(sentence[-120:]) is not None
    return sentence.endswith(":") or cues.ANNOUNCES.search(clauses[-1].text) is not None


def _is_bare_item(line: str) -> bool:
    return len(line) < 60 and line[-1] not in ".!"


def _item_clauses(item: str) -> list[Clause]:
    if cues.FILLED_ITEM.search(item[:200]):
        return []  # "Order: A-17" is read back, not asked for
    label = cues.ITEM_REMARK.split(item.lower(), maxsplit=1)[0]
    return _sentence_clauses(f"share {label}" if not cues.REQUEST.search(label) else label)


def _sentence_clauses(sentence: str, carried: bool = False) -> list[Clause]:
    if needed := cues.NEEDED.match(sentence):
        sentence = f"share {needed[1]}"
    is_question = "?" in sentence[-3:]
    pieces = cues.JOINT.split(cues.ASIDE.sub("", sentence))
    clauses: list[Clause] = []
    going_on: Form | None = None
    topic = ""
    for joint, piece in zip([None, *pieces[1::2]], pieces[::2], strict=True):
        piece = piece.strip()
        if clause := _opening_clause(piece, sentence, going_on):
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
    if not clauses and (is_question or carried):
        return _fragment_clauses(pieces)
    return clauses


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
        return None if is_advice else _request_clause(piece, request)
    if is_question and cues.YES_NO.match(piece):
        return Clause("yes_no", piece)
    if wh and (is_question or wh.start() < 12):
        return Clause("wh", piece)
    return None


def _request_clause(piece: str, request: re.Match[str]) -> Clause | None:
    before, wanted = piece[: request.start()], piece[request.end() :]
    if cues.FORBIDS.search(before[-30:]) or before.startswith(("if i", "if we", "in case")):
        return None
    verb = request["verb"] or request[0]
    if "confirm" in verb or "verify" in verb:
        if not wanted.strip(" :") and not piece.endswith((".", "?")):
            return Clause("request", "")
        if cues.CONDITION.match(wanted) or (
            cues.READ_BACK.match(wanted) and not cues.WH.search(wanted)
        ):
            return Clause("yes_no", wanted)
    if wanted.startswith((" if ", " whether ", " once ", " yes", ' "yes')):
        return Clause("yes_no", wanted) if cues.WANTS_A_YES.search(wanted) else None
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
