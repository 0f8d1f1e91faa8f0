"""Noticing that the agent read the user's data back wrong."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from simmock.mockserver.english.fields import Field, holds
from simmock.mockserver.english.fields.vocabulary import Word, read_words
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.text import word_set
from simmock.mockserver.english.values import Code, Quantity, Value, compare, parse_value, scan

_CHECKS = re.compile(r"confirm|correct|right\?")
_ORDERS = re.compile(r"\b(?:send|transfer|withdraw|book|reserve|order|(?:i|to) pay)(?:r?ing)?\b")
_LABELLED = re.compile(r"(?::| is| as)? ([A-Z\d]\w+|\d)")
_NAMED_KINDS = word_set("person name place text category")
_BARE_NOUNS = word_set("amount date time")
_MOST_SENTENCES = 40


class _Stated(NamedTuple):
    """A value in the message, and the telling words to either side in its clause."""

    value: Value
    before: list[Word]
    after: list[Word]
    is_checked: bool
    """Whether the agent asks if it is right, or is about to act on it."""


def wrongly_read(reading: Reading, fields: Sequence[Field]) -> list[Field]:
    """The fields whose value the message lacks, while it has another value in its place."""
    lower = reading.text.lower()
    typed = {field: value for field in fields if (value := _typed(field))}
    wrong: set[Field] = set()
    right: set[Field] = set()
    for stated in _stated(reading, {value.kind for value in typed.values()}):
        agreements = {field: _compare(value, stated.value) for field, value in typed.items()}
        alike = [field for field, agreement in agreements.items() if agreement]
        if same := [field for field in alike if agreements[field] != "different"]:
            right.update(field for field in same if not _is_of_another(field, stated))
        else:
            wrong.update([f for f in alike if _is_of(f, typed[f], stated, len(alike) == 1)][:1])
    wrong.update(
        field
        for field in fields
        if field.kinds & _NAMED_KINDS and _relabelled(field, reading.text, lower, fields)
    )
    # Of a list of orders, the agent may well name one that is not the first.
    named = {field.label for field in right}
    return [field for field in fields if field in wrong and field.label not in named]


@lru_cache(maxsize=4096)
def _typed(field: Field) -> Value | None:
    value = parse_value(field.value[:100])
    if isinstance(value, Quantity) and value.kind == "number" and "money" in field.kinds:
        return value._replace(kind="money")
    return value


def _stated(reading: Reading, kinds: set[str]) -> Iterator[_Stated]:
    is_check = _CHECKS.search(reading.text.lower()) is not None
    # An identifier is read back with a digit, so most sentences need no scan.
    needs_digit = kinds <= {"id", "phone"}
    for sentence in reading.own[-_MOST_SENTENCES:] if kinds else ():
        if needs_digit and not re.search(r"\d", sentence.text):
            continue
        tokens, values = scan(sentence.text)
        for at, value in values.items():
            if value.kind in kinds:
                before = _clause(tokens[max(at - 8, 0) : at][::-1])[::-1]
                is_checked = is_check or _ORDERS.search(" ".join(before)) is not None
                after = _telling(_clause(tokens[at + 1 : at + 3]))
                yield _Stated(value, _telling(before), after, is_checked)


def _clause(tokens: Sequence[str]) -> list[str]:
    return list(takewhile(lambda token: token not in ",;.?!|", tokens))


def _telling(tokens: list[str]) -> list[Word]:
    said = read_words(" ".join(tokens))
    return [w for w in said if not (w.grammar or w.padding or w.text in ("to", "confirm", "and"))]


def _compare(ours: Value, said: Value) -> str | None:
    agreement = compare(ours, said)
    if agreement == "different" and isinstance(ours, Code) and isinstance(said, Code):
        # Another kind of identifier is about something else: "REF-9" is no wrong "ORD-17".
        is_alike = ours.kind != "id" or re.sub(r"\d+", "0", ours.text) == re.sub(
            r"\d+", "0", said.text
        )
        return agreement if is_alike else None
    return agreement


def _names(said: Sequence[Word], name: Sequence[Word]) -> bool:
    return any(
        word.stem == own.stem or word.concepts & own.concepts for word in said for own in name
    )


def _is_of_another(field: Field, stated: _Stated) -> bool:
    """A fee or a balance is not the amount."""
    nouns = {w.stem for w in stated.before + stated.after if w.kind == "money" == stated.value.kind}
    return bool(nouns - {word.stem for word in field.words} - _BARE_NOUNS)


def _is_of(field: Field, ours: Value, stated: _Stated, is_alone: bool) -> bool:
    """Whether the words around a value name the field or, if it is implied, nothing else."""
    around = stated.before + stated.after
    telling = [word for word in field.words if word.stem not in _BARE_NOUNS]
    if ours.kind == "email":
        return "new" not in field.concepts or _names(around, telling[:1])
    if ours.kind == "number":  # "3 guests", "quantity: 3", "a table for 3"
        # "2 adults and 1 child" may well be the 3 guests.
        is_part = any(word.concepts & {"adult", "child"} - field.concepts for word in around)
        naming = stated.after[:1] or stated.before[-2:]
        naming = [word for word in naming if word.kind != "id"]
        return stated.is_checked and not is_part and _names(naming, field.words)
    if ours.kind == "id":
        return _names(around, [word for word in telling if not word.kind])
    if _is_of_another(field, stated):
        return False
    is_implied = stated.is_checked and is_alone
    if not telling:
        return is_implied or [word.kind for word in around] == [ours.kind]
    return _names(around, telling) or (is_implied and all(w.kind == ours.kind for w in around))


def _relabelled(field: Field, text: str, lower: str, fields: Sequence[Field]) -> bool:
    """Whether the text says "your name is Kim" or "City: Faro" of another name or place."""
    label = "your name" if "self" in field.concepts else field.label
    at = lower.find(label)
    said = _LABELLED.match(text, at + len(label)) if at >= 0 else None
    if said is None or holds(lower, field.value):
        return False
    return not any(said[1].lower() in other.value.lower() for other in fields)
