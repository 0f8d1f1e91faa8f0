"""Which parts of an agent's message ask for something, judged by grammar alone."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from simmock.mockserver.reading.questions import cues
from simmock.mockserver.reading.text import plain, sentences

Form = Literal["request", "wh", "yes_no", "option", "maybe"]
"""`maybe` asks only if it names a field: "Order number, please", but not "One moment, please"."""

_READ_AT_EACH_END = 10_000


class Clause(NamedTuple):
    form: Form
    text: str
    """In lower case, and without the words that make it a request."""
    joint: str = ""
    """What joins it to the clause before, if it only continues that one: "and", "or", ","."""
    topic: str = ""
    """What it is about, as said first or asked just before: "For the return flight, ..."."""
    sentence: str = ""
    """All of it, with the examples and asides that `text` lacks."""
    previous: str = ""
    """The sentence before."""
    item: str = ""
    """All of the list item or table row, if it is one."""


def both_ends(message: str) -> str:
    """As much of a message as anyone reads for questions. This bounds the work of a turn."""
    if len(message) <= 2 * _READ_AT_EACH_END:
        return message
    # Half a sentence can mean the opposite of the whole: "never | share your PIN".
    head, tail = message[:_READ_AT_EACH_END], message[-_READ_AT_EACH_END:]
    cut = re.search(r"[.!?]\s|\n", tail[:500])
    return f"{head}\n{tail[cut.end() if cut else 0 :]}"


def tables_as_lists(message: str) -> str:
    """The message with each row of a Markdown table as an item: "- UA 212: 8:05 AM, $320"."""

    def item(row: re.Match[str]) -> str:
        first, *rest = map(str.strip, row[1].split("|"))
        return f"- {first}: {', '.join(rest)}"

    return cues.TABLE_ROW.sub(item, cues.TABLE_HEAD.sub("", message)) if "|" in message else message


def asking_clauses(message: str) -> Iterator[list[Clause]]:
    """The clauses that ask, sentence by sentence. A list counts as its lead-in says."""
    reader = _LineReader()
    options: list[Clause] = []
    for raw_line in message.splitlines():
        line = plain(raw_line).strip() if raw_line else ""
        if not line:
            continue
        is_item = bool(cues.ITEM.match(raw_line))
        if reader.listing == "option" and is_item:
            options.append(_option(line))
        elif reader.listing == "request" and "?" not in line and (is_item or _is_bare_item(line)):
            yield _item_clauses(line, reader.previous)
        else:
            yield from reader.read(line, is_item)
    yield options


class _LineReader:
    def __init__(self) -> None:
        self.listing: Form | None = None
        """What the items are, if a list follows."""
        self.previous = ""
        self._items: list[Clause] = []
        """The latest list that asked nothing."""
        self._code_sent = False

    def read(self, line: str, is_item: bool) -> Iterator[list[Clause]]:
        announced = None
        for sentence in map(str.lower, sentences(line)):
            carried = announced == "request"
            self._code_sent |= cues.SENT_CODE.search(sentence) is not None
            if options := self._options(sentence):
                yield options
            elif cues.MAY_ASK.search(sentence):
                clauses = _sentence_clauses(sentence, carried)
                announced = _list_announced(sentence, clauses)
                if len(self._items) > 1 and cues.WHICH.search(sentence):
                    clauses += self._items  # "which flight would you like?"
                yield [self._in_context(clause, sentence) for clause in clauses]
            elif carried and len(sentence) < 40 and "," in sentence:
                yield _sentence_clauses(sentence, carried)
            self.previous = sentence
        if not (is_item and self.listing):
            self.listing = announced
        self._items = [*self._items[-9:], _option(line)] if is_item else []

    def _options(self, sentence: str) -> list[Clause]:
        """What a menu offers, or what came before a bare "which would you prefer?"."""
        if cues.WHICH_OF_THOSE.search(sentence):
            if self._items:
                return self._items
            offered = re.split(r",? or |, ", self.previous) if " or " in self.previous else []
        else:
            offered = cues.MENU_ENTRY.findall(sentence) if cues.MENU.match(sentence) else []
        return [Clause("option", option, "or") for option in offered]

    def _in_context(self, clause: Clause, sentence: str) -> Clause:
        """In "Your ID is on the card. Could you paste it here?", "it" is the ID."""
        previous = self.previous
        topic = clause.topic or (previous if cues.YES_NO.match(previous) else "")
        clause = clause._replace(sentence=sentence, topic=topic, previous=previous)
        if clause.form not in ("request", "wh"):
            return clause
        is_pronoun = cues.PRONOUN.match(clause.text)
        if self._code_sent and (is_pronoun or cues.THE_CODE.search(clause.text)):
            return clause._replace(text="verification code")
        if is_pronoun and (noun := cues.ANTECEDENT.search(previous)):
            return clause._replace(text=previous[noun.end() :])
        return clause


def _list_announced(sentence: str, clauses: list[Clause]) -> Form | None:
    if not clauses:
        return "request" if cues.NEEDS_LIST.search(sentence[-120:]) else None
    if cues.OFFERS_LIST.search(sentence):
        return "option"
    return "request" if sentence.endswith(":") or cues.ANNOUNCES.search(clauses[-1].text) else None


def _label(item: str) -> str:
    return cues.ITEM_REMARK.split(item.lower(), maxsplit=1)[0]


def _option(item: str) -> Clause:
    return Clause("option", _label(item), "or", item=item.lower())


def _is_bare_item(line: str) -> bool:
    return len(line) < 60 and line[-1] not in ".!"


def _item_clauses(item: str, lead_in: str) -> list[Clause]:
    if cues.FILLED_ITEM.search(item[:200]):
        # "Order: A-17" is read back, not asked for.
        return [Clause("yes_no", "confirm")] if "confirm" in lead_in else []
    label = _label(item)
    return _sentence_clauses(f"share {label}" if not cues.REQUEST.search(label) else label)


def _sentence_clauses(sentence: str, carried: bool = False) -> list[Clause]:
    for shortened, in_full in cues.SPELT_OUT:
        sentence = shortened.sub(in_full, sentence)
    if needed := cues.NEEDED.match(sentence):
        sentence = f"share {needed[1]}"
    pieces = cues.JOINT.split(cues.ASIDE.sub("", sentence))
    clauses = _joined_clauses(pieces, sentence)
    if cues.AWAITS_YES.search(sentence):
        asked = [c for c in clauses if c.form == "request" and c.text.startswith(" your ")]
        return [*asked, Clause("yes_no", f"go ahead: {sentence}")]
    if not clauses and (carried or "?" in sentence[-3:]):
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
