"""The fields that answer the clauses of one sentence, each read in the light of the others."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from simmock.mockserver.english.fields import OPTION_KINDS, Field
from simmock.mockserver.english.fields.concepts import Word, concepts_of, exemplified, read_words
from simmock.mockserver.english.lexicon import word_list
from simmock.mockserver.english.questions.asks import Ask, read_ask
from simmock.mockserver.english.questions.clauses import Clause
from simmock.mockserver.english.questions.matching import ROLES, Matcher

_ASKS_IF_ANY = re.compile(
    r"(?:are|were|did|do|does|have|has) (?:you|s?he|they|your \w+)"
    r" (?!want|need|like|tried)(?:\w+ ){1,2}?(?:an?|any) "
)
_GUESSES = re.compile(r"(?:(?:are|do|did|will|would) you|is) (?!.*\b(?:me to|us to|refund|sent)\b)")
_ASKS_FOR_TASTE = re.compile(
    r"\b(?:in mind|interest|mood|prefer|feel like|(?:like|want)(?: to \w+(?: \w+)?)?\W*$)"
)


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
        if answers and found and found == answers[-1].fields and clause.joint != "or":
            # Nobody asks for one thing twice in a breath: "where do you get on, and where off?"
            others = [each for each in fields if each.kinds == found[0].kinds and each != found[0]]
            found = [each for each in others if each.concepts & ROLES][:1] or found
        answers.append(Matched(clause, ask, found))
    return answers


def behind_yes_no(question: str, fields: Sequence[Field]) -> list[Field]:
    """The fields that answer better than a yes: "are you seeing an error?" wants the error."""
    if question.rstrip("?.").endswith(("correct", "right")):
        return []
    words = read_words(question)
    if flags := flags_named(words, fields):
        return flags
    guessed = exemplified(words) if _GUESSES.match(question) else frozenset()
    if alike := [field for field in fields if field.example_of & guessed]:
        return alike[:1]  # "are you using Chrome?"
    if some := _ASKS_IF_ANY.match(question):
        return Matcher(read_ask(question[some.end() :])).best(fields)
    if re.search(r"\b(?:any(?:thing|one|body)|something)\b", question):
        return _taste(question, fields) or Matcher(Ask("thing", [], words)).best(fields)
    return []


def _in_context(at: int, asks: list[Ask], clauses: list[Clause]) -> tuple[Ask, list[Word]]:
    """An ask with the kind that it left to its neighbours, and their words as hints."""
    ask, hints = asks[at], read_words(clauses[at].topic[:100])
    neighbours = [asks[at - 1]] if at else []
    if at + 1 < len(asks) and clauses[at + 1].joint:
        neighbours.insert(0, asks[at + 1])
    for neighbour in neighbours:
        hints += neighbour.focus + neighbour.context
        # "first and last name", "where from and to"
        is_role = len(ask.focus) == 1 and ask.focus[0].concepts & ROLES
        if ask.kind == "thing" and is_role and concepts_of(hints) & ROLES - {"purchase"}:
            ask = ask._replace(kind=neighbour.kind)
    if at and ask.kind == "thing" and not ask.focus and clauses[at].text.startswith("which"):
        ask = ask._replace(kind=asks[at - 1].kind)  # "and which are you going to?"
    return ask, hints


def _implied(clause: Clause, ask: Ask, fields: Sequence[Field]) -> list[Field]:
    """What a clause wants that names no field: a yes or no, one of its examples, or a taste."""
    if clause.text.lstrip().startswith(("if ", "whether ")):
        words = ask.focus + ask.context
        return flags_named(words, fields) or chosen_among(words, fields)
    if "otp" in concepts_of(ask.focus):
        return [field for field in fields if field.label in ("code", "passcode")][:1]
    if ask.kind != "thing":
        return []
    if (flags := flags_named(ask.focus + ask.context, fields)) or concepts_of(ask.focus):
        return flags
    if " or " in clause.sentence:
        examples = [word for word in read_words(clause.sentence[:400]) if word.example_of]
        if len(examples) > 1 and (chosen := chosen_among(examples, fields)):
            return chosen
    if not ask.focus:
        return _taste(clause.text, fields)
    # An unknown noun may mean the rest of a name: "what figure is on the meter?", `meter_reading`.
    said = {word.stem for word in ask.focus + ask.context}
    compounds = [each for each in fields if len(each.words) > 1 and not each.words[-1].kind]
    return [each for each in compounds if each.words[0].stem in said and "flag" not in each.kinds][
        :1
    ]


def _taste(question: str, fields: Sequence[Field]) -> list[Field]:
    """ "What do you have in mind?" asks for a kind of thing, and "...want to see?" for a title."""
    if not _ASKS_FOR_TASTE.search(question):
        return []
    wants_a_title = re.search(r"\bto (?:see|watch|hear|play|listen)", question)
    kinds = ("name", "category") if wants_a_title else ("category", "name")
    return [field for kind in kinds for field in fields if kind in field.kinds][:1]


def flags_named(words: Sequence[Word], fields: Sequence[Field]) -> list[Field]:
    """The yes/no fields that these words are about: "any pets?" for `pets_allowed`."""
    said = concepts_of(words) - ROLES | {word.stem for word in words}
    return [
        field
        for field in fields
        if "flag" in field.kinds
        for word in field.words
        if word.text not in word_list("rules.beside_flags")
        and (word.stem in said or not word.concepts.isdisjoint(said))
    ]


def chosen_among(options: Sequence[Word], fields: Sequence[Field]) -> list[Field]:
    """The field of which these words are possible values: `cuisine` for "Thai or Greek?"."""
    stems = {word.stem for word in options}
    offered = [word.example_of for word in options if word.example_of]

    def likeness(field: Field) -> tuple[float, int]:
        value = read_words(field.value[:80])
        is_offered = bool(value) and all(word.stem in stems for word in value)
        is_option = field.kinds <= OPTION_KINDS | {"time"}
        names = field.concepts | {word.text for word in field.words}
        about = field.example_of | names if is_option else frozenset()
        siblings = sum(not about.isdisjoint(concepts) for concepts in offered)
        return 2 * is_offered + siblings, -len(field.words)

    best = max((f for f in fields if "flag" not in f.kinds), key=likeness, default=None)
    return [best] if best and likeness(best)[0] else []
