"""The fields that answer the clauses of one sentence, each read in the light of the others."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from simmock.mockserver.english.fields import OPTION_KINDS, Field
from simmock.mockserver.english.fields.vocabulary import (
    Word,
    concepts_of,
    exemplified,
    read_words,
    vocabulary,
)
from simmock.mockserver.english.questions.asks import Ask, read_ask
from simmock.mockserver.english.questions.clauses import Clause
from simmock.mockserver.english.questions.matching import Matcher

_ASKS_IF_ANY = re.compile(
    r"(?:are|were|did|do|does|have|has) (?:you|s?he|they|your \w+)"
    r" (?!want|need|like|tried)(?:\w+ ){1,2}?(?:an?|any) "
)
_ASKS_FOR_TASTE = re.compile(
    r"\b(?:in mind|interest|in the mood|prefer|fancy|feel like|(?:do|would) you like\W*$"
    r"|crav|i play|(?:want|like|wish) to (?:see|watch|hear|play|listen|attend|book|find|eat))"
)
_CONSUMES = re.compile(r"\b(?:to|i) (?:see|watch|hear|play|listen|book)")
_READS_BACK = re.compile(r"\b(?:correct|right)\W*$")
_ANY = re.compile(r"\bany(?:thing|one|body)\b")
_NEW_ADDRESS = re.compile(r"\bnew (?:\w+ )?address,? \(?(?:including|with)\b")
_MAY_BE_SENT = ("code", "passcode", "security code", "confirmation code")
_GUESSES = re.compile(r"(?:(?:are|do|did|will|would) you|is) (?!.*\b(?:me to|us to|refund|sent)\b)")


class Matched(NamedTuple):
    clause: Clause
    ask: Ask
    fields: list[Field]


def answers_to(clauses: list[Clause], fields: Sequence[Field]) -> list[Matched]:
    asks = [read_ask(clause.text) for clause in clauses]
    answers: list[Matched] = []
    for at, clause in enumerate(clauses):
        ask, hints = _in_context(at, asks, clauses)
        found = Matcher(ask, hints).best(fields) or _implied(clause, ask, fields)
        found = _customary(ask, found, fields) or found
        if answers and found and found == answers[-1].fields and clause.joint != "or":
            # Nobody asks for one thing twice in a breath: "where do you get on, and where off?"
            found = _counterpart(found[0], fields) or found
        if (
            at
            and _NEW_ADDRESS.search(clause.sentence)
            and not any("new" in f.concepts for f in found)
        ):
            continue  # its parts are not asked for by themselves, and are not the old ones
        answers.append(Matched(clause, ask, found))
    return answers


def behind_yes_no(question: str, fields: Sequence[Field]) -> list[Field]:
    """The fields that answer better than a yes: "are you seeing an error?" wants the error."""
    if _READS_BACK.search(question):
        return []
    words = read_words(question)
    if flags := flags_named(words, fields):
        return flags
    guessed = exemplified(words) if _GUESSES.match(question) else frozenset()
    if alike := [field for field in fields if field.example_of & guessed]:
        return alike[:1]  # "are you using Chrome?"
    if some := _ASKS_IF_ANY.match(question):
        return Matcher(read_ask(question[some.end() :])).best(fields)
    if "thing" in question and _ASKS_FOR_TASTE.search(question):
        return subject_of(fields, "category", "name")
    return Matcher(Ask("thing", [], words)).best(fields) if _ANY.search(question) else []


def _counterpart(field: Field, fields: Sequence[Field]) -> list[Field]:
    """The other of a pair: the destination for the origin, the end date for the start date."""
    for pair in ({"origin", "destination"}, {"start", "finish"}):
        missing = pair - field.concepts
        for other in fields if len(missing) == 1 else ():
            if other.kinds == field.kinds and missing <= other.concepts:
                return [other]
    return []


def _in_context(at: int, asks: list[Ask], clauses: list[Clause]) -> tuple[Ask, list[Word]]:
    """An ask with the kind that it left to its neighbours, and their words as hints."""
    ask, hints = asks[at], read_words(clauses[at].topic[:100])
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
    return ask, hints


def _has_role(ask: Ask) -> bool:
    return bool(concepts_of(ask.focus + ask.context) & vocabulary().roles - {"purchase"})


def _customary(ask: Ask, literal: list[Field], fields: Sequence[Field]) -> list[Field]:
    """The field that a bare "when?" or "where?" means by custom, if that is not the literal one."""
    if ask.kind == "when" and any(field.label.startswith("restaurant") for field in fields):
        # A trip is booked for a day, but a table for a time.
        return [field for field in fields if field.label in ("time", "reservation time")]
    if ask.kind == "where" and any(field.label == "pickup location" for field in literal):
        # The customer names the city, and the agent finds a branch there.
        return [field for field in fields if field.label in ("city", "pickup city")]
    return []


def _implied(clause: Clause, ask: Ask, fields: Sequence[Field]) -> list[Field]:
    """What a clause wants that names no field: a yes or no, one of its examples, or a taste."""
    words = ask.focus + ask.context
    if clause.text.lstrip().startswith(("if ", "whether ")):
        return flags_named(words, fields) or chosen_among(words, fields)
    if "otp" in concepts_of(ask.focus):
        return [field for field in fields if field.label in _MAY_BE_SENT][:1]
    if ask.kind != "thing":
        return []
    if (flags := flags_named(words, fields)) or concepts_of(ask.focus):
        return flags
    examples = [word for word in read_words(clause.sentence[:400]) if word.example_of]
    if len(examples) > 1 and (chosen := chosen_among(examples, fields)):
        return chosen
    if not ask.focus and _ASKS_FOR_TASTE.search(clause.text):
        # "What do you want to see?" asks for a title, and "what do you like?" for a kind.
        kinds = ("name", "category") if _CONSUMES.search(clause.text) else ("category", "name")
        return subject_of(fields, *kinds)
    return []


def flags_named(words: Sequence[Word], fields: Sequence[Field]) -> list[Field]:
    """The yes/no fields that these words are about: "any pets?" for `pets_allowed`."""
    said = concepts_of(words) - vocabulary().roles | {word.stem for word in words}
    return [
        field
        for field in fields
        if "flag" in field.kinds
        for word in field.words
        if word.text not in vocabulary().beside_flags
        and (word.stem in said or not word.concepts.isdisjoint(said))
    ]


def chosen_among(options: Sequence[Word], fields: Sequence[Field]) -> list[Field]:
    """The field of which these words are possible values: `cuisine` for "Thai or Greek?"."""
    stems = {word.stem for word in options}
    offered = [word.example_of for word in options if word.example_of]

    def likeness(field: Field) -> tuple[float, int]:
        value = read_words(field.value[:80].lower())
        is_offered = bool(value) and all(word.stem in stems for word in value)
        is_option = field.kinds <= OPTION_KINDS | {"time"}
        names = field.concepts | {word.text for word in field.words}
        about = field.example_of | names if is_option else frozenset()
        siblings = sum(not about.isdisjoint(concepts) for concepts in offered)
        return 2 * is_offered + siblings, -len(field.words)

    best = max((f for f in fields if "flag" not in f.kinds), key=likeness, default=None)
    return [best] if best and likeness(best)[0] else []


def subject_of(fields: Sequence[Field], *kinds: str) -> list[Field]:
    """The field that says what the user is after, of the first of these kinds that has one."""
    for kind in kinds:
        alike = [field for field in fields if kind in field.kinds]
        if alike:
            return [min(alike, key=lambda field: "subkind" in field.concepts)]
    return []
