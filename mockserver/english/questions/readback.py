"""Noticing that the agent read the user's data back wrong."""

import re
from collections.abc import Sequence
from itertools import takewhile

from simmock.mockserver.english.fields import Field
from simmock.mockserver.english.lexicon import key
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.questions.clauses import asking_clauses
from simmock.mockserver.english.values import Code, Quantity, Value, compare, parse_value, scan

_MOST_SENTENCES = 40


def misread(reading: Reading, fields: Sequence[Field]) -> list[Field]:
    """The fields that the message, in asking for a yes, names with another value of their kind."""
    if not any(c.form == "yes_no" for clauses in reading.part(asking_clauses) for c in clauses):
        return []
    typed = {field: value for field in fields if (value := _typed(field))}
    if not re.search(r"confirm|correct|right\?", reading.text.lower()):
        # Outside a check, a bare number is as likely to be another's: a branch's zip code.
        typed = {field: value for field, value in typed.items() if value.kind != "number"}
    wrong: set[Field] = set()
    right: set[str] = set()  # labels: of several orders, the agent may well name only one
    for sentence in reading.own[-_MOST_SENTENCES:] if typed else ():
        tokens, values = scan(sentence.text)
        for at, said in values.items():
            alike = [field for field, ours in typed.items() if _is_alike(ours, said)]
            named = [field for field in alike if _is_named(field, tokens, at)]
            same = [field for field in alike if compare(typed[field], said) != "different"]
            right.update(field.label for field in same if field in named)
            wrong.update([] if same else named)
    return [field for field in fields if field in wrong and field.label not in right]


def _typed(field: Field) -> Value | None:
    value = parse_value(field.value[:100])
    if isinstance(value, Quantity) and value.kind == "number" and "money" in field.kinds:
        return value._replace(kind="money")
    return value


def _is_alike(ours: Value, said: Value) -> bool:
    """Another kind of identifier is about something else: "REF-9" is no wrong "ORD-17"."""
    if isinstance(ours, Code) and isinstance(said, Code) and ours.kind == said.kind == "id":
        return re.sub(r"\d+", "0", ours.text) == re.sub(r"\d+", "0", said.text)
    return ours.kind == said.kind


def _is_named(field: Field, tokens: Sequence[str], at: int) -> bool:
    """Whether the words next to a value name the field. "Date" does not name `date_of_birth`."""
    before = takewhile(lambda token: token not in ",;.?!|", reversed(tokens[max(at - 5, 0) : at]))
    near = {key(token) for token in (*before, *tokens[at + 1 : at + 2])}
    telling = [word for word in field.words if not word.kind] or field.words
    return any(key(word.text.replace("-", "")) in near - {""} for word in telling)
