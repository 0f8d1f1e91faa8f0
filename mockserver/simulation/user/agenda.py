"""A scenario's goal, read once into the things that the user wants, knows and would settle for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Literal

from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.reading.fields import Field, field_of
from simmock.mockserver.reading.fields.prose import NAME, named_values
from simmock.mockserver.reading.fields.vocabulary import (
    keyword,
    keywords,
    read_words,
    topics,
)
from simmock.mockserver.reading.negation import stance, tokens
from simmock.mockserver.reading.text import word_set, words
from simmock.mockserver.simulation.user import phrasing
from simmock.mockserver.simulation.user.grammar import (
    AGENT,
    GOAL_WORDS,
    PAIR,
    VERBS,
    addressed,
    in_first_person,
)
from simmock.mockserver.simulation.user.limits import budget_in

ItemKind = Literal[
    "wish", "question", "preference", "rules out", "detail", "argument", "stage direction"
]
"""A `question` is a wish to know. An `argument` is a detail to bring up when refused."""

_LONGEST_GOAL = 5000
_MOST_ITEMS = 60
_NOT_LABELS = VERBS - {"order", "claim", "transfer", "quote", "report"}


@dataclass(eq=False)
class Item:
    kind: ItemKind
    text: str
    """A sentence in the user's own words."""
    condition: str = ""
    """A fallback has one, and is not used until it comes true."""
    wish: "Item | None" = None
    """The wish that it follows in the goal."""
    whole: str = ""
    """The whole sentence, if the item is one of several wishes in it."""
    waits: bool = False
    """Whether the goal puts it after the wish before: "then...", "once that is done..."."""

    @classmethod
    def saying(cls, text: str) -> "Item":
        """A detail that is not in the goal in so many words."""
        return cls("detail", _sentence(text.rstrip(" .)")))

    def __post_init__(self) -> None:
        self.order = list(map(keyword, words(self.text)))
        self.keywords = frozenset(self.order) - {""}

    @property
    def is_wish(self) -> bool:
        return self.kind in ("wish", "question")

    @cached_property
    def is_concession(self) -> bool:
        return phrasing.TOLERATES.search(self.text) is not None or self.is_limit

    @property
    def is_trouble(self) -> bool:
        """Whether it is a detail that tells of a problem, and one that the user would own up to."""
        is_owned = not (self.condition or phrasing.ABOUT_ONESELF.match(self.text))
        return self.kind == "detail" and is_owned and phrasing.PROBLEM.search(self.text) is not None

    @property
    def is_limit(self) -> bool:
        return budget_in(self.text) is not None

    @cached_property
    def without_reason(self) -> str:
        text = phrasing.ASIDE.sub(lambda m: "" if phrasing.REASON.match(m[0]) else m[0], self.text)
        return _sentence(phrasing.REASON.split(text)[0] or text)

    @cached_property
    def gist(self) -> frozenset[str]:
        """The keywords of what is wanted, without those of why."""
        return keywords(self.without_reason)

    @cached_property
    def topics(self) -> frozenset[str]:
        return topics(self.text)

    @cached_property
    def unwanted(self) -> frozenset[str]:
        """The keywords that it is against, such as "red" in "blue instead of red"."""
        said = tokens(self.text)
        denied = [stance(said, at, at + 1) in ("denied", "doubted") for at in range(len(said))]
        wanted = {keyword(word) for word, no in zip(said, denied, strict=True) if not no}
        return frozenset() if phrasing.INDIFFERENT.search(self.text) else self.keywords - wanted

    @cached_property
    def verb(self) -> str:
        """The keyword of what a wish asks to have done."""
        wanting = phrasing.WANTS.search(self.text)
        return keyword(wanting["verb"].lower()) if wanting and wanting["verb"] else ""


@dataclass
class Agenda:
    items: list[Item] = field(default_factory=list)
    known: list[Field] = field(default_factory=list)
    """The values that the goal gives, which are used like those of `user_data`."""
    is_persistent: bool = False

    @cached_property
    def spoken(self) -> list[Item]:
        return [item for item in self.items if item.kind != "stage direction"]

    @cached_property
    def wishes(self) -> list[Item]:
        """Never empty. Fallbacks are not among them."""
        return [item for item in self.items if item.is_wish and not item.condition]

    def lead_up(self, wish: Item) -> list[Item]:
        """The details just before a wish that tell of a problem, or without which it is unclear."""
        before = reversed(self.spoken[: self.spoken.index(wish)])
        details = takewhile(lambda item: item.kind in ("detail", "argument"), before)
        is_unclear = len(wish.order) < 7 or phrasing.REFERS_BACK.search(wish.text)
        return [
            item
            for item in details
            if (is_unclear or phrasing.PROBLEM.search(item.text))
            and not (item.condition or phrasing.ABOUT_ONESELF.match(item.text))
        ]

    @cached_property
    def telling(self) -> dict[Item, frozenset[str]]:
        """For each item, the keywords that no other wish has."""
        return {
            item: item.gist.difference(*[wish.gist for wish in self.wishes if wish is not item])
            for item in self.spoken
        }


def explain_agenda(scenario: Scenario) -> list[tuple[str, str]]:
    """The agenda as labelled lines of plain text, for people to check."""
    agenda = read_agenda(scenario.goal)
    return [
        ("fallback", f"If {item.condition.replace(AGENT, 'the agent')}: {item.text}")
        if item.condition
        else (item.kind, item.text)
        for item in agenda.items
    ] + [("known value", f"{known.label}: {known.value}") for known in agenda.known]


def seems_foreign(goal: str) -> bool:
    """Whether a goal seems not to be in English, which is all that the user reads."""
    said = words(goal[:_LONGEST_GOAL])
    english, foreign = (word_set(GOAL_WORDS["common"][name]) for name in ("english", "foreign"))
    letters = [letter for letter in "".join(said) if letter.isalpha()]
    if sum(letter > "\u024f" for letter in letters) > len(letters) / 2:  # not the Latin script
        return True
    return sum(w in foreign for w in said) > sum(w in english or w in VERBS for w in said)


@lru_cache(maxsize=1024)
def read_agenda(goal: str) -> Agenda:
    goal = goal[:_LONGEST_GOAL]
    if seems_foreign(goal):
        return Agenda([Item("wish", _sentence(" ".join(goal.split())))])
    agenda = Agenda(is_persistent=phrasing.PERSISTS.search(goal) is not None)
    said = in_first_person(goal)
    for sentence in said:
        sentence = _take_identity(sentence, agenda)
        agenda.known += _values_in(sentence, agenda.known)
        for item in _items_in(sentence, agenda) if len(agenda.items) < _MOST_ITEMS else ():
            item.wish = next(
                (i for i in reversed(agenda.items) if i.is_wish and not i.condition), None
            )
            agenda.items.append(item)
    if not any(item.is_wish and not item.condition for item in agenda.items):
        _imply_a_wish(agenda, said)
    return agenda


def _take_identity(sentence: str, agenda: Agenda) -> str:
    """The sentence without "I am Nora Vik in 40213", whose values become known."""
    found = phrasing.IDENTITY.match(sentence)
    if not found:
        return sentence
    who, rest = found["who"], found["rest"] or ""
    agenda.known.append(field_of("name" if re.fullmatch(NAME, who) else "user id", who))
    for name, at in named_values(rest):
        value = rest[at.start : at.end]
        if name == "number" or ("zip" in rest and value.isdecimal()):
            name = "zip code" if value.isdecimal() else "user id"
        agenda.known.append(field_of("user id" if name == "id" else name, value))
    left = sentence[found.end() :].lstrip(" ,.").removeprefix("and ")
    return f"I {left}" if re.match(phrasing.OWN_VERB, left) else left


def _values_in(sentence: str, known: list[Field]) -> Iterator[Field]:
    """Identifiers and labelled values. Dates and amounts stay in their sentences."""
    yield from (field_of(m["name"], m["value"]) for m in phrasing.LABELLED.finditer(sentence))
    sentence = phrasing.LABELLED.sub("", sentence)
    spans: list[tuple[str, int, int]] = []
    for name, at in named_values(sentence):
        if at.kind in ("id", "email", "phone") or "birth" in topics(name):
            is_next = spans and sentence[spans[-1][2] : at.start] in (" and ", ", ", ", and ")
            spans.append((name, spans.pop()[1] if is_next else at.start, at.end))
    for name, start, end in spans:
        value = sentence[start:end]
        if name := _name_of(value, name.removesuffix("s"), sentence[:start], known):
            yield field_of(name, value)


def _name_of(value: str, name: str, lead: str, known: list[Field]) -> str:
    """What an identifier is called, if the words before it or its own look tell."""
    if card := re.search(r"(?i)(\w+) ending (?:in|with) $", lead):
        return f"{card[1]} ending"
    if re.fullmatch(r"\d{5}", value) and re.search(r"\b(?:live|living|reside)\b", lead):
        return "zip code"
    noun, *_ = read_words(name)
    if phrasing.MODEL_NAME.fullmatch(value) or (value.isdecimal() and not noun.concepts):
        return ""
    if "_" in value and "@" not in value and not noun.concepts:
        return f"{value.rpartition('_')[0]} id"
    if noun.text in _NOT_LABELS or not (
        noun.concepts or lead.rstrip().endswith(noun.text) or " id" in name
    ):
        alike = (field.name for field in known if len(field.value.split()[0]) == len(value))
        return next(alike, "order number" if value[0] == "#" else "")
    return name


def _items_in(sentence: str, agenda: Agenda) -> Iterator[Item]:
    sentence = phrasing.ASIDE.sub(lambda m: "" if _is_aside_silent(m[0]) else m[0], sentence)
    sentence = phrasing.IF_POSSIBLE.sub("", phrasing.UNSPOKEN.sub("", sentence))
    sentence = re.sub(r"\{([^{}]*)\}", lambda m: f"({m[1]})".replace("'", ""), sentence)
    sentence = sentence.replace(" > ", " over ").rstrip(".!; ")
    condition = "that is refused" if phrasing.SECOND_BEST.search(sentence) else ""
    for at, clause in enumerate(_clauses(sentence)):
        waits = phrasing.AFTERWARDS.match(clause)
        clause = clause[waits.end() :] if waits else clause
        clause = f"I {clause}" if at and re.match(phrasing.OWN_VERB, clause) else clause
        own, clause = _split_condition(clause, agenda)
        if at and condition and not own and re.match("I (?:can|will) ", clause):
            continue  # what the user would go on to do by itself
        condition = own or condition
        if not clause or (phrasing.LABELLED.fullmatch(clause) and "budget" not in clause):
            continue
        kind, text = _classify(clause, agenda, bool(condition))
        is_limit = budget_in(text) and phrasing.ONLY_IF.search(text)
        is_choice = kind == "preference" and phrasing.ANY_CHOICE.search(condition)
        if is_limit or is_choice or phrasing.WHEN_ASKED.fullmatch(condition):
            kind, condition = "preference" if kind == "wish" else kind, ""
        parts = _wishes_in(text) if kind in ("wish", "question") and not condition else [text]
        whole, is_later = _sentence(text) * (len(parts) > 1), bool(waits) or "I then" in text
        for part in parts:
            part = part.replace(AGENT, "the agent") if kind == "stage direction" else part
            own_kind = _kind_of_wish(part) if whole else kind
            condition_of_part = "" if kind == "stage direction" else condition
            yield Item(own_kind, _sentence(part), condition_of_part, None, whole, is_later)


def _clauses(sentence: str) -> list[str]:
    pair = PAIR.match(sentence)  # the "and" of "My son and I" joins no clauses
    start = pair.end() if pair else 0
    first, *rest = phrasing.CLAUSE_JOINT.split(sentence[start:])
    return [clause.strip(" ,") for clause in (sentence[:start] + first, *rest)]


def _is_aside_silent(aside: str) -> bool:
    return bool(
        phrasing.DIRECTION.search(aside)
        or re.search(r"(?i)\bif\b|i\.e\.|\((?:insist|say|mention)", aside)
    )


def _split_condition(clause: str, agenda: Agenda) -> tuple[str, str]:
    if found := phrasing.OTHERWISE.match(clause):
        return "that is not possible", clause[found.end() :]
    if found := phrasing.LEADING_CONDITION.match(clause):
        # "If it costs more than that" means the limit given before.
        budgets = [f"than ${budget:g}" for item in agenda.items if (budget := budget_in(item.text))]
        condition = found["condition"] or found["unmarked"]
        if found.end() == len(clause) and agenda.items and agenda.items[-1].kind == "question":
            return "", f"I'd like to know whether {condition}"  # "Also if it can be repaired."
        return condition.replace("than that", (budgets or ["than that"])[-1]), clause[found.end() :]
    found = phrasing.TRAILING_CONDITION.search(clause)
    if not found or (budget_in(clause) and phrasing.ONLY_IF.search(clause)):
        return "", clause
    return found["condition"], clause[: found.start()]


def _classify(clause: str, agenda: Agenda, is_fallback: bool) -> tuple[ItemKind, str]:
    """What kind of item a clause is, and how the user would say it."""
    clause = phrasing.without_manner(phrasing.LEAD_IN.sub("", clause))
    if fronted := phrasing.FRONTED.match(clause):
        kind, text = _classify(clause[fronted.end() :], agenda, is_fallback)
        return kind, fronted[0] + text
    if told := phrasing.SAYS.match(clause):
        kind, text = _classify(
            clause[told.end() :].replace(" and that ", " and "), agenda, is_fallback
        )
        return "argument" if kind == "detail" else kind, text
    if phrasing.DIRECTION.search(clause) or phrasing.is_about_manner(clause):
        return "stage direction", clause
    earlier = [item for item in agenda.items if item.is_wish]
    title = "I'd like " if is_fallback else "" if earlier else "I need help with this: "
    text = phrasing.as_wish(clause, title)
    wanting, choosy = phrasing.WANTS.search(text), phrasing.PREFERS.search(text)
    is_choosy = choosy and (not wanting or choosy.start() <= wanting.start())
    if _kind_of_wish(text) == "question":
        return "question", text
    if phrasing.RULES_OUT.search(text):
        return "preference" if phrasing.INDIFFERENT.search(text) else "rules out", text
    if not (wanting or is_choosy):
        return "detail" if keywords(text) else "stage direction", text
    if is_fallback:
        verb = wanting.start("verb") if wanting and wanting["verb"] else None
        is_means = phrasing.MEANS.match(text, verb) if verb else is_choosy
        return "preference" if is_means else "wish", text
    if not wanting or is_choosy:
        return "preference", text
    if earlier and AGENT in wanting[0] and wanting["verb"] not in VERBS:
        return "stage direction", text  # "I want the agent to decide for me"
    return "preference" if earlier and _elaborates(text, wanting, earlier[-1]) else "wish", text


def _kind_of_wish(text: str) -> ItemKind:
    return "question" if phrasing.WANTS_TO_KNOW.search(text) or text.endswith("?") else "wish"


def _elaborates(text: str, wanting: re.Match[str], wish: Item) -> bool:
    """Whether "I want..." only says more about the wish before it."""
    rest, item = text[wanting.end() :], Item("wish", text)
    if (wanting["verb"] and phrasing.MEANS.match(text, wanting.start("verb"))) or rest == " it":
        return True
    if phrasing.ANOTHER.search(text[: wanting.end()]):
        return False
    if not wanting["verb"]:
        is_new_thing = re.match(r" an? ", rest) and not re.search(r"\b(?:only|not)\b", text)
        return not is_new_thing or item.keywords <= wish.keywords
    is_same_thing = (item.keywords & wish.keywords) - {item.verb} and not re.search(r"\d", rest)
    is_bare = re.match(r" (?:it|them|in|on|at|with|by|before|after|and)\b|$", rest)
    return item.verb in wish.keywords and bool(is_bare or is_same_thing)


def _wishes_in(text: str) -> list[str]:
    """ "I want to cancel A and return B" is two wishes, which the agent may settle one by one."""
    wanting = phrasing.WANTS.search(text)
    if not wanting or not wanting["verb"]:
        return [text]
    lead = text[wanting.start() : wanting.start("verb")].replace(" also", "").replace(" first", "")
    outside = phrasing.ASIDE.sub(lambda aside: "_" * len(aside[0]), text)
    joints = phrasing.NEXT_VERB.finditer(phrasing.REASON.split(outside)[0], wanting.end() + 1)
    own = (
        j for j in joints if j["verb"] in VERBS and not phrasing.MEANS.match(text, j.start("verb"))
    )
    cuts = [(joint.start(), joint.start("verb")) for joint in own]
    starts, ends = [0, *(start for _, start in cuts)], [*(end for end, _ in cuts), len(text)]
    return [lead * bool(start) + text[start:end] for start, end in zip(starts, ends, strict=True)]


def _imply_a_wish(agenda: Agenda, said: list[str]) -> None:
    """A goal that only tells a problem, or what the agent should do, still has a wish in it."""
    spoken = [
        item for item in agenda.items if item.kind != "stage direction" and not item.condition
    ]
    asked = [
        wish for sentence in said if AGENT in sentence for wish in phrasing.asked_of_agent(sentence)
    ]
    if spoken and not (asked and spoken[0].kind == "preference"):
        spoken[0].kind = "wish"
        return
    for at, text in enumerate(asked or ["I need some help"]):
        agenda.items.insert(at, Item(_kind_of_wish(text), _sentence(text)))


def _sentence(text: str) -> str:
    text = addressed(text).strip(" ,;:").replace("I do not ", "I don't ")
    text = re.sub(r"\b(know|check|see|ask|out|wonder) if\b", r"\1 whether", text)
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?", "。", "？")) else ".")
