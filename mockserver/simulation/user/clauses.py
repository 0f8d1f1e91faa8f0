"""Which parts of an agent's message ask for something, judged by grammar alone."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from mockserver.simulation.text import plain, sentences

Form = Literal["request", "wh", "yes_no", "option"]


class Clause(NamedTuple):
    form: Form
    text: str
    """In lower case, and without the words that make it a request."""
    joint: str = ""
    """What joins it to the clause before, if it only continues that one: "and", "or", ","."""
    topic: str = ""
    """What the sentence said first that it is about: "For the return flight, ..."."""


def _pattern(source: str) -> re.Pattern[str]:
    """Compile a pattern in which a line break means nothing and a space is a space."""
    return re.compile(re.sub(r"\n *", "", source))


_ADVERBS = r"(?:(?:please|kindly|also|just|first|still|only|now|then|quickly|briefly|simply) ){0,3}"
_TELL = r"""(?:provid(?:e|ing)|shar(?:e|ing)|giv(?:e|ing)|tell(?:ing)?|send(?:ing)?|(?:re-?)?enter
    |(?:re-?|double-)?(?:confirm|verify|check(?= (?:your|the|what|which)))(?:ing)?|specify|supply
    |state|type(?! of)|let(?:ting)? (?:me|us) (?:know|have)|(?:reply|respond) with|read|describe
    |list|select|choose|pick(?! ?-?up)|include|indicate|remind me|spell|paste|input|key in|repeat
    |drop(?= (?:me|your|in|the))|pass|forward|upload|attach|clarify|explain|mention|advise|submit
    |name(?= (?:the|a|your))|identify|help (?:me|us) (?:out )?with|walk me through|suggest)"""
_REQUEST = _pattern(rf"""
    (?:^|\b(?:please|kindly|(?:can|could|would|will) (?:you|u)(?: be able to| be so kind as to)?
        |you (?:can|could|mind)|(?:need|ask|like) you to|you'll need to|go ahead and) )
      {_ADVERBS}(?P<verb>{_TELL})\b(?: (?:me|us|over|out|back|along|in|with|about|to me)\b){{0,3}}
    |\b(?:i|we)(?:'ll|'d| will| would| do|'m going to|'re going to| am going to)? {_ADVERBS}
      (?:need|require)(?: to (?:know|have|get|collect|ask(?: you)?(?: for)?)| from you| is| are){{0,2}}
      \b(?! (?:you )?to\b| (?:a|one|some|more|a few|a little|a bit) (?:more )?(?:moment|minute|second|time))
    |\b(?:i|we)(?:'ll|'d| will| would)? {_ADVERBS}(?:need|have|like) to (?:verify|confirm)(?= your)
    |\b(?:may|can|could|might) (?:i|we) {_ADVERBS}
      (?:have|get|ask(?: you)?(?: for)?|take|grab|know|confirm|verify|request|trouble you for)\b
    |\b(?:do|would|did) you {_ADVERBS}(?:happen to )?(?:have|know|remember|recall)\b(?! to\b)
    |\bhave you (?:got|(?:decided|thought) (?:on|about|of))\b
    |\b(?:i'd|i would|we'd) (?:like|love) to (?:know|have|get)\b
    |\b(?:help|helpful|useful) (?:to|if i) (?:have|had|know|knew|get)\b
    |\b(?:i'm|we're|i am) {_ADVERBS}missing\b|\b(?:start|begin) with(?= your)
    |\bmissing is\b|^(?:is|are) there(?= (?:an?|any) )|^(?:how|what) about(?= your)
    |\b(?:any|a|some) (?=(?:particular|specific|preferred|certain|preference)\b.{{0,80}}\?)""")
_NEEDED = _pattern(r"""^((?:your|the|an?) .{1,80}?) (?:is|are|will be|would be) (?:also )?
    (?:required|needed|necessary|helpful)\b""")
_WH = _pattern(r"""\b(?:what|which|where|who|whom|whose|why|how
    |when(?! (?:you|i|we|it|they|the|your|ready)\b))\b""")
_UNMARKED_WH = _pattern(r"""(?:\w+ ){0,2}?(?:what|which|when|where|who|whom|how)
    (?:'s (?:your|the)| (?:is|are|was) (?:your|the)| many| much
    |(?: \w+){0,4}? (?:do|does|did|would|will|should|shall|can|may|are|were) (?:you|i|we)\b)""")
_YES_NO = _pattern(r"""(?:(?:so|now|then|also|ok|okay|just to confirm) )?
    (?:(?:is|are|was|were|do|does|did|have|has|would|will|should|shall|can|could|may|am)(?:n't)?
    |want|ready|sounds?|ok|okay|correct|right|all good|agreed|proceed|(?:how|what) about)\b""")
_CONDITION = _pattern(r"""(?:^ ?(?:that|if|whether|you|this|these|it|everything|yes)\b
    |^\W*$|^ ?(?:the|all) (?:\w+ )?(?:details|above|following|information)\b)""")
_READ_BACK = _pattern(r"^ ?(?:your|the) .{1,60} (?:is|are|was|ends in|as) \S")
_STATEMENT = _pattern(r"""(?:(?:then|now|also) )?(?:i|we|it|you|they|that|this|there|thanks?|let
    |please|which|usually|found|starting|located|just|no|not|don't|do not|never)\b""")
_ASIDE = _pattern(r"""\([^()]{0,200}\)
    |,? \b(?:for example|for instance|e\.g\.|i\.e\.|such as)[^?;]{0,200}
    |,? \b(?:if (?:possible|any|applicable|available|you (?:have|know|don't mind)(?: it| one)?)
      |by any chance|if so|when you (?:get|have) a (?:chance|moment))\b,?""")
_JOINT = _pattern(r"""(
    (?:, ?|: | )(?:and/or|and|or|&|plus|as well as|along with|together with|followed by)(?= )
    |[,:](?= |$)|(?<=[a-z])/(?=[a-z]))
    |[;—]| --? | (?:but|because|since(?! when)|before|while|unless|once|so|in order to)(?= )
    | for (?:verification|security)
    | to(?<!want to)(?<!like to)(?<!need to)(?<!you to)(?<!able to)(?<! me to)(?<! us to)
      (?<!ing to)(?<!plan to)(?<!wish to)(?<!have to)(?<! as to)(?<!prefer to)
      (?= (?:verify|confirm|look|locate|pull|process|proceed|get started|continue|help|find|check
      |complete|ensure|make sure|access|assist|issue|update|open|file|investigate|move)\b)""")
_MAY_ASK = _pattern(rf"""\?|\b(?:{_TELL}|need|needed|required?|necessary|helpful|missing|know|have
    |get|with your|what|which|when|where|who|whom|how)\b""")
_FORBIDS = re.compile(r"\b(?:never|not|n't|no need|no longer)\b|n't\b")
_TOPIC = re.compile(r"(?:and )?(?:for|regarding|as for|about|on) ")
_ITEM = re.compile(r"[ \t]*(?:[-+•]|\*(?!\*)|\**\d{1,2}[.)]|[a-z]\))\**[ \t]")
_ITEM_REMARK = re.compile(r":| [-—] |—")
_FILLED_ITEM = re.compile(r":\s*[A-Z\d$€£#]\S*(?: \S+){0,5}$|:\s*\S+@")
_ANNOUNCES = re.compile(r"following|details|information|info\b|things|questions|below|these")


def asking_clauses(message: str) -> Iterator[list[Clause]]:
    """The clauses that ask, sentence by sentence."""
    listing = False
    seen: set[str] = set()
    for raw_line in message.splitlines():
        line = plain(raw_line).strip()
        if not line:
            continue
        if listing and "?" not in line and (_ITEM.match(raw_line) or _is_bare_item(line)):
            yield _item_clauses(line)
            continue
        announced = False
        for sentence in sentences(line):
            sentence = sentence.lower()
            if sentence not in seen and _MAY_ASK.search(sentence):
                seen.add(sentence)
                clauses = _sentence_clauses(sentence, carried=announced)
                announced = _announces_list(sentence, clauses)
                yield clauses
            elif announced:
                yield _sentence_clauses(sentence, carried=len(sentence) < 40 and "," in sentence)
        listing = announced or (listing and bool(_ITEM.match(raw_line)))


def _announces_list(sentence: str, clauses: list[Clause]) -> bool:
    return bool(clauses) and (sentence.endswith(":") or bool(_ANNOUNCES.search(clauses[-1].text)))


def _is_bare_item(line: str) -> bool:
    return len(line) < 60 and line[-1] not in ".!"


def _item_clauses(item: str) -> list[Clause]:
    if _FILLED_ITEM.search(item[:200]):
        return []  # "Order: A-17" is read back, not asked for
    label = _ITEM_REMARK.split(item.lower(), maxsplit=1)[0]
    return _sentence_clauses(f"share {label}" if not _REQUEST.search(label) else label)


def _sentence_clauses(sentence: str, carried: bool = False) -> list[Clause]:
    is_question = "?" in sentence[-3:]
    pieces = _JOINT.split(_ASIDE.sub("", sentence))
    clauses: list[Clause] = []
    going_on: Form | None = None
    topic = ""
    for joint, piece in zip([None, *pieces[1::2]], pieces[::2], strict=True):
        piece = piece.strip()
        if clause := _opening_clause(piece, is_question, going_on):
            if going_on == clause.form == "yes_no" and joint and joint.endswith("or"):
                clause = Clause("option", piece, "or")
            clauses.append(clause._replace(topic=topic) if topic else clause)
            going_on = clause.form
        elif going_on and joint and piece not in ("please", "please?"):
            if _STATEMENT.match(piece) and going_on != "yes_no":
                going_on = None
            elif piece:
                joint = joint.strip(",: ") or ","
                going_on = _continued(going_on, clauses[-1], joint, sentence)
                clauses.append(Clause(going_on, piece, joint, topic))
        elif not joint:
            going_on = None
        if not clauses and _TOPIC.match(piece):
            topic = piece
    if not clauses and (is_question or carried):
        return _fragment_clauses(pieces[::2])
    return clauses


def _continued(form: Form, before: Clause, joint: str, sentence: str) -> Form:
    """Whether words after a comma or an "or" are one more thing asked for, or one to choose."""
    if form == "request" or joint == "and":
        return form
    if form == "wh":
        names_things = before.joint or re.match(r"what(?:'s| is| are| was) ", before.text)
        return "option" if not names_things and " or " in sentence[:500] else form
    return "option"


def _opening_clause(piece: str, is_question: bool, going_on: Form | None) -> Clause | None:
    """The clause that this piece of a sentence begins, if it asks by itself."""
    wh = _WH.search(piece) if is_question or going_on or _UNMARKED_WH.match(piece) else None
    request = _REQUEST.search(piece)
    if request and not (wh and wh.start() < request.start() and is_question):
        return _request_clause(piece, request)
    if is_question and _YES_NO.match(piece):
        return Clause("yes_no", piece)
    if wh and (is_question or wh.start() < 12):
        return Clause("wh", piece)
    if needed := _NEEDED.match(piece):
        return Clause("request", needed[1])
    return None


def _request_clause(piece: str, request: re.Match[str]) -> Clause | None:
    before, wanted = piece[: request.start()], piece[request.end() :]
    if _FORBIDS.search(before[-30:]) or before.startswith(("if i", "if we", "in case")):
        return None
    verb = request["verb"] or request[0]
    if "confirm" in verb or "verify" in verb:
        if not wanted.strip(" :") and not piece.endswith((".", "?")):
            return Clause("request", "")
        if _CONDITION.match(wanted) or (_READ_BACK.match(wanted) and not _WH.search(wanted)):
            return Clause("yes_no", wanted)
    if wanted.startswith((" if ", " whether ", " once ", " yes", ' "yes')):
        offers = re.search(r"(?:'d|would) like|want|should|correct|works|yes", wanted)
        return Clause("yes_no", wanted) if offers else None
    if re.match(r" (?:when you(?:'re| are|'ve| have) (?:ready|done)|how (?:it|that) goes)", wanted):
        return None
    return Clause("request", wanted)


def _fragment_clauses(pieces: list[str]) -> list[Clause]:
    """A question without a verb asks for what it names. With one, it checks a statement."""
    pieces = [piece.strip() for piece in pieces]
    if any(re.search(r"\b(?:is|are|was|you|it|that|i)\b|\d\d", piece) for piece in pieces):
        return [Clause("yes_no", " ".join(pieces))]
    if len(pieces) > 1 and not pieces[0].startswith(("your", "the")) and len(pieces[0]) < 8:
        pieces = pieces[1:] if not pieces[0].endswith(("name", "date", "time")) else pieces
    return [Clause("request", piece, "and" * bool(at)) for at, piece in enumerate(pieces)]
