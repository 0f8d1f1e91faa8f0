"""What an agent's message wants from the user."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.reading.fields import OPTION_KINDS, Field, fields_of, holds
from simmock.mockserver.reading.fields.vocabulary import read_words
from simmock.mockserver.reading.questions import cues
from simmock.mockserver.reading.questions.answers import Answer, answers_to, behind_yes_no
from simmock.mockserver.reading.questions.asks import read_ask
from simmock.mockserver.reading.questions.clauses import (
    Clause,
    asking_clauses,
    both_ends,
    tables_as_lists,
)
from simmock.mockserver.reading.questions.consent import opposes, take_keyword
from simmock.mockserver.reading.questions.readback import misread
from simmock.mockserver.reading.questions.values import (
    chosen_among,
    flags_named,
    singling_out,
    subject_of,
)
from simmock.mockserver.reading.text import plain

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
_MOST_OPTIONS = 10
_OR_OTHER = re.compile(r"\b(?:else|other|another|different)\b")
_CHECKS = re.compile(r"\b(?:correct|right|accurate|okay|ok|good|or not)\b")
_BEFORE_OPTION = re.compile(
    r".*\b(?:like|prefer|want|rather|need|be|offer|either|is (?:it|this|that)"
    r"|(?:shall|should) (?:i|we))(?: (?:me|us) to| to| for)? "
)


@dataclass(slots=True)
class Request:
    fields: list[Field] = field(default_factory=list)
    """The fields asked for, in the order asked."""
    unknown: list[str] = field(default_factory=list)
    """What was asked for and is not in the user's data."""
    yes_no: str | None = None
    """A question that wants a yes, such as "shall I refund it?"."""
    proposal: Clause | None = None
    """That question among the words around it."""
    keyword: str | None = None
    """The word to say in place of yes, as in "type CONFIRM"."""
    misread: list[Field] = field(default_factory=list)
    """The fields that such a question read back with a wrong value."""
    options: list[str] = field(default_factory=list)
    """The alternatives to choose among."""
    wants_goal: bool = False
    """As in "how can I help?"."""

    @property
    def asks(self) -> bool:
        """Whether the agent waits for an answer. "Anything else?" does not count."""
        return bool(self.fields or self.unknown or self.yes_no or self.options or self.wants_goal)

    def goes_against(self, goal: str) -> bool:
        """Whether a yes would undo the goal."""
        asked = self.proposal
        return asked is not None and opposes(goal, asked.sentence or asked.text, asked.previous)


def read_request(text: str, scenario: Scenario) -> Request:
    """What the agent's message asks of this scenario's user."""
    return read_request_for(text, fields_of(scenario), scenario.goal)


def read_request_for(text: str, fields: Sequence[Field], goal: str) -> Request:
    text, keyword = take_keyword(tables_as_lists(both_ends(text)), goal)
    request = Request(keyword=keyword)
    for clauses in asking_clauses(text):
        if clauses:
            _read_sentence(clauses, fields, request)
    if request.yes_no is not None:
        request.misread = misread(plain(text), fields)
    request.options = [_as_written(option, text) for option in request.options[:_MOST_OPTIONS]]
    request.fields = list(dict.fromkeys(request.fields))
    request.unknown = list(dict.fromkeys(request.unknown))
    return request


def _as_written(option: str, message: str) -> str:
    """An option in the agent's own letter case."""
    written = re.search(rf"(?<!\w){re.escape(option)}", plain(message), re.IGNORECASE)
    return written[0] if written else option


def wraps_up(text: str) -> bool:
    """Whether the agent's message ends as a conversation does."""
    return _FAREWELL.search(text[-300:].lower()) is not None


def _read_sentence(sentence: list[Clause], fields: Sequence[Field], request: Request) -> None:
    clauses = list(takewhile(lambda clause: not _closes(clause), sentence))
    about_goal = [clause for clause in clauses if _offers_help(clause)]
    request.wants_goal |= bool(about_goal)
    asked = [c for c in clauses if c.form in ("request", "wh", "maybe") and c not in about_goal]
    answers = answers_to(asked, fields)
    found = [field for answer in answers for field in answer.fields]
    if any(clause.form == "option" and clause.joint == "or" for clause in clauses):
        _read_with_options(clauses, found, fields, request)
        return
    request.fields += found
    _note_unanswered(answers, request)
    for clause in clauses:
        if clause.form == "yes_no":
            _read_yes_no(clause, fields, request)


def _closes(clause: Clause) -> bool:
    """Tell "or is there anything else?" from "Thai, Greek or something else?"."""
    is_option = clause.form == "option" and not clause.text.startswith(("is there", "can i"))
    return not is_option and _ANYTHING_ELSE.search(clause.text) is not None


def _offers_help(clause: Clause) -> bool:
    """Tell "what can I help with?" from "which order can I help with?"."""
    if not _OFFERS_HELP.search(clause.text):
        return False
    return clause.form == "yes_no" or not read_ask(clause.text).focus


def _note_unanswered(answers: list[Answer], request: Request) -> None:
    for at, (clause, ask, found) in enumerate(answers):
        if found or clause.form == "maybe":
            continue
        if ask.kind == "reason":
            request.wants_goal = True
        elif ask.focus or ask.kind != "thing":
            # Of "your email or phone", one is enough.
            other = at - 1 if clause.joint == "or" else at + 1
            is_either = 0 <= other < len(answers) and answers[max(at, other)].clause.joint == "or"
            if not (is_either and answers[other].fields):
                request.unknown.append(" ".join(w.text for w in ask.focus) or clause.text[:80])
        elif clause.form == "wh" and not clause.joint:
            request.wants_goal = True


def _read_yes_no(clause: Clause, fields: Sequence[Field], request: Request) -> None:
    if found := behind_yes_no(clause.text[:400], fields):
        request.fields += found
    elif not _OFFERS_HELP.search(clause.text):
        request.yes_no = clause.text.strip() or "confirm"
        request.proposal = clause


def _read_with_options(
    clauses: list[Clause], found: list[Field], fields: Sequence[Field], request: Request
) -> None:
    """`found` answers the other clauses, which the options may only illustrate."""
    offered = [clause.text[:200] for clause in clauses if clause.form in ("yes_no", "option")]
    if items := [clause.item for clause in clauses if clause.item][:_MOST_OPTIONS]:
        # A count tells no row from another, as the 2 of "2:35 pm" is not 2 passengers.
        fields = [f for f in fields if f.kinds.isdisjoint(("count", "flag"))]
        if chosen := found or singling_out(items, fields):
            request.fields += chosen
        else:
            fields = [f for f in fields if not holds(items[0], f.value)]
            _read_choice(offered, fields, request)
    elif not found or any(clause.form == "yes_no" for clause in clauses):
        request.fields += found
        _read_choice(offered, fields, request)
        request.proposal = clauses[0] if request.yes_no == offered[0] else request.proposal
    elif found[-1].kinds <= OPTION_KINDS:
        request.fields += found
    else:
        # In "which balance, checking or savings?" the options tell more than the noun.
        chosen = chosen_among(read_words(" ".join(offered)), fields)
        request.fields += found[:-1] + (chosen or found[-1:])


def _read_choice(offered: list[str], fields: Sequence[Field], request: Request) -> None:
    words, is_open = read_words(" ".join(offered)), _OR_OTHER.search(offered[-1])
    if flags := flags_named(words, fields):
        request.fields += flags
    elif not is_open and (_CHECKS.search(offered[0]) or offered[-1].startswith("not")):
        request.yes_no = offered[0]
    elif chosen := chosen_among(words, fields):
        request.fields += chosen
    elif is_open and (subject := subject_of(fields, "category", "method")):
        request.fields += subject
    else:
        request.options = _bare_options(offered)


def _bare_options(offered: list[str]) -> list[str]:
    """The alternatives without the question around them: "a refund", "store credit"."""
    options = [_BEFORE_OPTION.sub("", option).strip(" ?.!") for option in offered]
    if cues.YES_NO.match(options[0]):
        # "Are you billed monthly or annually": the first is about as long as the last.
        options[0] = " ".join(options[0].split()[-max(len(options[-1].split()), 1) :])
    return options
