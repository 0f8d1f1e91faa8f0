"""What an agent's message wants from the user."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from mockserver.datasets.model import Scenario
from mockserver.simulation.text import plain, stem, words
from mockserver.simulation.user import cues
from mockserver.simulation.user.asks import Ask, read_ask
from mockserver.simulation.user.clauses import Clause, asking_clauses
from mockserver.simulation.user.fields import Field, fields_of
from mockserver.simulation.user.matching import Matcher
from mockserver.simulation.user.readback import misread
from mockserver.simulation.user.vocabulary import Word, read_words, vocabulary

_ANYTHING_ELSE = re.compile(
    r"\b(?:any|some)thing (?:else|more|further)|\b(?:what|how) else|\bbe all\b|\bthat all\W*$"
    r"|\b(?:other|more|further|additional|any) (?:questions?|concerns|help|assistance)"
)
_OFFERS_HELP = re.compile(
    r"\b(?:how|what)\b.{0,25}\b(?:help|assist|do for you|be of service|looking for today)"
    r"|\b(?:can|may) i (?:help|assist) you\W*$|what (?:do you need|would you like to do)\W*$"
    r"|\b(?:rephrase|elaborate|what you mean|what you need)"
)
_FAREWELL = re.compile(
    r"have a (?:great|nice|good|wonderful|lovely)|goodbye|\bbye\b|take care|anything else"
    r"|you're welcome|glad (?:i|we) could"
)
_ASKS_IF_ANY = re.compile(
    r"(?:are|were|did|do|have) you (?!want|need|like)(?:\w+ ){1,2}?(?:an?|any) "
)
_OR_OTHER = re.compile(r"\b(?:else|other|another|different)\b")
_CHECKS = re.compile(r"\b(?:correct|right|accurate|okay|ok|good|or not)\b")
_BEFORE_OPTION = re.compile(
    r".*\b(?:like|prefer|want|rather|need|be|is (?:it|this|that)|shall (?:i|we)|should (?:i|we))"
    r"(?: (?:me|us) to| to| for)? "
)


@dataclass(slots=True)
class Request:
    fields: list[Field] = field(default_factory=list)
    """The fields asked for, in the order asked."""
    unknown: list[str] = field(default_factory=list)
    """What was asked for and is not in the user's data."""
    yes_no: str | None = None
    """A question that wants a yes, such as "shall I refund it?"."""
    misread: list[Field] = field(default_factory=list)
    """The fields that such a question read back with a wrong value."""
    options: list[str] = field(default_factory=list)
    """The alternatives to choose among."""
    wants_goal: bool = False
    """As in "how can I help?"."""
    anything_else: bool = False

    @property
    def asks(self) -> bool:
        """Whether the agent waits for an answer. "Anything else?" does not count."""
        return bool(self.fields or self.unknown or self.yes_no or self.options or self.wants_goal)


def read_request(text: str, scenario: Scenario) -> Request:
    """What the agent's message asks of this scenario's user."""
    return read_request_for(text, fields_of(scenario))


def read_request_for(text: str, fields: Sequence[Field]) -> Request:
    request = Request()
    for clauses in asking_clauses(text):
        if clauses:
            _read_sentence(clauses, fields, request)
    if request.yes_no is not None:
        request.misread = misread(plain(text), fields)
    request.unknown = list(dict.fromkeys(request.unknown))
    return request


def wraps_up(text: str) -> bool:
    """Whether the agent's message ends as a conversation does."""
    return _FAREWELL.search(text[-300:].lower()) is not None


def _read_sentence(clauses: list[Clause], fields: Sequence[Field], request: Request) -> None:
    asked = []
    for clause in clauses:
        if clause.form != "option" and _ANYTHING_ELSE.search(clause.text):
            request.anything_else = True
            break
        if _OFFERS_HELP.search(clause.text) and not _names_a_noun(clause):
            request.wants_goal = True
        elif clause.form in ("request", "wh", "maybe"):
            asked.append(clause)
    before = len(request.fields)
    if any(clause.form == "option" and clause.joint == "or" for clause in clauses):
        _read_asks(asked, fields, request, report_unknown=False)
        if len(request.fields) == before and not request.anything_else:
            _read_choice(clauses, fields, request)
        return
    _read_asks(asked, fields, request)
    for clause in clauses:
        if clause.form == "yes_no" and not _ANYTHING_ELSE.search(clause.text):
            _read_yes_no(clause, fields, request)


def _names_a_noun(clause: Clause) -> bool:
    """Tell "which order can I help with?" from "what can I help with?"."""
    return clause.form != "yes_no" and bool(read_ask(clause.text).focus)


def _read_asks(
    clauses: list[Clause], fields: Sequence[Field], request: Request, report_unknown: bool = True
) -> None:
    asks = [read_ask(clause.text) for clause in clauses]
    found = [_answer(at, asks, clauses, fields) for at in range(len(asks))]
    for at, (ask, clause) in enumerate(zip(asks, clauses, strict=True)):
        if found[at]:
            _add(request, found[at])
        elif clause.form == "maybe":
            continue
        elif ask.kind == "reason":
            request.wants_goal = True
        elif report_unknown and (ask.focus or ask.kind != "thing"):
            # Of "your email or phone", one is enough.
            other = at - 1 if clause.joint == "or" else at + 1
            is_either = other < len(asks) and clauses[max(at, other)].joint == "or"
            if not (is_either and found[other]):
                request.unknown.append(" ".join(w.text for w in ask.focus) or clause.text[:80])
        elif clause.form == "wh" and not clause.joint and report_unknown:
            request.wants_goal = True


def _answer(
    at: int, asks: list[Ask], clauses: list[Clause], fields: Sequence[Field]
) -> list[Field]:
    """The fields for one ask, which may lean on its neighbours for a word that it left out."""
    ask, hints = asks[at], list[Word]()
    if clauses[at].topic:
        hints += read_words(clauses[at].topic[:100])
    neighbours = [asks[at - 1]] if at and clauses[at].joint else []
    if at + 1 < len(asks) and clauses[at + 1].joint:
        neighbours.insert(0, asks[at + 1])
    for neighbour in neighbours:
        hints += neighbour.focus + neighbour.context
        # "first and last name", "where from and to"
        is_role = len(ask.focus) == 1 and ask.focus[0].concepts & vocabulary().roles
        if ask.kind == "thing" and is_role and _has_role(neighbour):
            ask = ask._replace(kind=neighbour.kind)
    if at and not clauses[at].joint:
        hints += asks[at - 1].context
        if ask.kind == "thing" and not ask.focus and clauses[at].text.startswith("which"):
            ask = ask._replace(kind=asks[at - 1].kind)  # "and which are you going to?"
    return Matcher(ask, hints).best(fields)


def _has_role(ask: Ask) -> bool:
    roles = vocabulary().roles - {"purchase"}
    return any(word.concepts & roles for word in ask.focus + ask.context)


def _read_yes_no(clause: Clause, fields: Sequence[Field], request: Request) -> None:
    if found := _behind_yes_no(clause.text[:400], fields):
        _add(request, found)
    elif not _OFFERS_HELP.search(clause.text):
        request.yes_no = clause.text.strip() or "confirm"


def _behind_yes_no(question: str, fields: Sequence[Field]) -> list[Field]:
    """The fields that answer better than a yes: "are you seeing an error?" wants the error."""
    some = _ASKS_IF_ANY.match(question)
    if some and (found := Matcher(read_ask(question[some.end() :])).best(fields)):
        return found
    if "anything" in question:
        return Matcher(Ask("thing", [], read_words(question))).best(fields)
    flags = [field for field in fields if "flag" in field.kinds]
    return Matcher(Ask("flag", [], read_words(question))).best(flags) if flags else []


def _read_choice(clauses: list[Clause], fields: Sequence[Field], request: Request) -> None:
    offered = [clause.text[:200] for clause in clauses if clause.form in ("yes_no", "option")]
    if _CHECKS.search(offered[0]) or offered[-1].startswith("not"):
        request.yes_no = offered[0]
        return
    stems = {stem(word) for word in words(" ".join(offered))}
    named = [field for field in fields if _is_offered(field, stems)]
    if not named and _OR_OTHER.search(offered[-1]):
        named = [field for field in fields if "category" in field.kinds]
    if named:
        _add(request, [min(named, key=lambda field: len(field.words))])
    else:
        request.options = _bare_options(offered)


def _is_offered(field: Field, stems: set[str]) -> bool:
    value = words(field.value[:80])
    return bool(value) and "flag" not in field.kinds and stems.issuperset(map(stem, value))


def _bare_options(offered: list[str]) -> list[str]:
    """The alternatives without the question around them: "a refund", "store credit"."""
    options = [_BEFORE_OPTION.sub("", option).strip(" ?.!") for option in offered]
    if cues.YES_NO.match(options[0]):
        # "Are you billed monthly or annually": the first is about as long as the last.
        options[0] = " ".join(options[0].split()[-max(len(options[-1].split()), 1) :])
    return options


def _add(request: Request, found: list[Field]) -> None:
    request.fields += [field for field in found if field not in request.fields]
