"""Amounts, counts and dates that an agent reads back, compared by value and not by spelling."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from simmock.mockserver.reading.fields import SHAPE, Field
from simmock.mockserver.reading.fields.vocabulary import Word, read_words

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(rf"\b(?:{'|'.join(_MONTHS)})")
_UNITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNT = re.compile(rf"(?<![\w$€£.,:/#-])(?:\d{{1,3}}|{'|'.join(_UNITS)})(?![\w%/-]|[.,:]\d)")
_NUMBER = re.compile(r"\d(?:,?\d){0,15}(?:\.\d\d?)?")
_CHECKS = re.compile(r"confirm|correct|right\?")
_ORDERS = re.compile(r"\b(?:send|transfer|withdraw|book|reserve|order|(?:i|to) pay)(?:r?ing)? ")
_CHILDREN = re.compile(r"\b(?:child|kid|infant)")
_BREAK = re.compile(r"[.!?;,] |\n")
_LABEL = re.compile(r"(\w+)(?::| is| as| of| for) $")
_PLAIN = frozenset({"amount", "date"})
_NEARBY = 60


class _Figure(NamedTuple):
    readings: frozenset[float]
    """What it may mean: 3/4/2024 is in March or in April."""
    before: str
    after: str


def misstated(field: Field, message: str, fields: Sequence[Field]) -> bool:
    """Whether the lower-case message gives the field another amount, count or date."""
    kind = next((kind for kind in ("count", "money", "date") if kind in field.kinds), None)
    if not kind or not (own := _readings(kind, field.value)):
        return False
    figures = list(_figures(kind, message))
    is_check = _CHECKS.search(message) is not None
    checked = {figure for figure in figures if is_check or _ORDERS.search(figure.before)}
    if kind == "count":
        if field.concepts & {"people", "adult"} == {"people"} and _CHILDREN.search(message):
            return False  # "2 adults and 1 child" may well be the 3 guests
        counts = {n for figure in checked if _counts(field, figure) for n in figure.readings}
        return bool(counts) and own.isdisjoint(counts)
    figures = [figure for figure in figures if not _is_of_another(field, kind, figure)]
    if any(own & figure.readings for figure in figures):
        return False
    others = [other for other in fields if kind in other.kinds and other is not field]
    theirs = {reading for other in others for reading in _readings(kind, other.value)}
    return any(
        _is_of(field, kind, figure, is_implied=figure in checked and not others)
        for figure in figures
        if figure.readings and figure.readings.isdisjoint(theirs)
    )


def _figures(kind: str, message: str) -> Iterator[_Figure]:
    for match in (_COUNT if kind == "count" else SHAPE).finditer(message):
        if match.lastgroup in (kind, None):
            before = _BREAK.split(message[max(match.start() - _NEARBY, 0) : match.start()])[-1]
            after = _BREAK.split(message[match.end() : match.end() + _NEARBY])[0]
            yield _Figure(_readings(kind, match[0]), before, after)


def _readings(kind: str, value: str) -> frozenset[float]:
    """A figure as a number. A date is its month and day: 115 for 15 January."""
    value = value[:_NEARBY].lower()
    if kind != "date":
        numbers = [float(number.replace(",", "")) for number in _NUMBER.findall(value)]
        return frozenset([_UNITS.index(value)] if value in _UNITS else numbers)
    parts = [int(part) for part in re.findall(r"(?<!\d)\d\d?(?!\d)", value)]
    if month := _MONTH.search(value):
        return frozenset(100 * (_MONTHS.index(month[0]) + 1) + day for day in parts[:1])
    if len(parts) < 2:
        return frozenset()
    orders = [parts[:2], parts[1::-1]] if "/" in value else [parts[:2]]
    return frozenset(100 * month + day for month, day in orders)


def _names(word: Word, name: Sequence[Word]) -> bool:
    return any(word.stem == own.stem or word.concepts & own.concepts for own in name)


def _counts(field: Field, figure: _Figure) -> bool:
    """Whether a number counts what the field does: "3 guests", "quantity: 3", "a table for 3"."""
    following = read_words(figure.after)[:1]
    if following and not following[0].grammar and following[0].text not in ("and", "to", "from"):
        return _names(following[0], field.words)
    label = _LABEL.search(figure.before)
    return any(_names(word, field.words) for word in read_words(label[1] if label else ""))


def _around(figure: _Figure) -> list[Word]:
    around = [*read_words(figure.before), *read_words(figure.after)[:2]]
    return [w for w in around if not (w.grammar or w.padding or w.text in ("to", "confirm"))]


def _is_of_another(field: Field, kind: str, figure: _Figure) -> bool:
    """A fee or a balance is not the amount."""
    nouns = {word.stem for word in _around(figure) if word.kind == kind}
    return bool(nouns - {word.stem for word in field.words} - _PLAIN)


def _is_of(field: Field, kind: str, figure: _Figure, is_implied: bool) -> bool:
    """Whether the words around a figure name the field or, if it is implied, nothing else."""
    around = _around(figure)
    telling = [word for word in field.words if word.stem not in _PLAIN]
    if not telling:
        return is_implied or [word.kind for word in around] == [kind]
    is_named = any(_names(word, telling) for word in around)
    return is_named or (is_implied and all(word.kind == kind for word in around))
