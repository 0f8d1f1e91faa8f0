"""Noticing that the agent read the user's data back wrong."""

import re
from collections.abc import Sequence

from simmock.mockserver.reading.fields import SHAPE, Field, holds
from simmock.mockserver.reading.questions.figures import misstated

_LETTERS, _DIGITS = re.compile(r"[^\W\d]+"), re.compile(r"\d+")
_SAID = re.compile(r"(?::| is| as)? ([A-Z\d]\w+|\d)")
_CONFIRMS = re.compile(r"confirm|correct|right\?")
_READ_BACK_LENGTH = 4000
_NEARBY = 40


def misread(message: str, fields: Sequence[Field]) -> list[Field]:
    """The fields whose value the message lacks, while it has another value in its place."""
    text = message[-_READ_BACK_LENGTH:]
    lower = text.lower()
    ours = " ".join(field.value for field in fields).lower()
    has_values = "@" in text or _DIGITS.search(text)
    strangers = [m for m in SHAPE.finditer(lower) if m[0] not in ours] if has_values else []
    return [
        field
        for field in fields
        if misstated(field, lower, fields)
        or (
            not holds(lower, field.value)
            and (any(_stands_for(field, m) for m in strangers) or _relabelled(field, text, ours))
        )
    ]


def _stands_for(field: Field, match: re.Match[str]) -> bool:
    """Whether a value is written as the field's is, and is said of it."""
    value = field.value.lower()
    if match.lastgroup == "email":
        return "email" in field.kinds and "your" in match.string
    if match.lastgroup == "money" or _outline(match[0]) != _outline(value):
        return False
    if match.lastgroup == "id" and _LETTERS.match(value):
        return _DIGITS.sub("", match[0]) == _DIGITS.sub("", value)
    if field.label == match.lastgroup:  # the field is the `time` or the `date` of it all
        return _CONFIRMS.search(match.string) is not None
    before = match.string[max(match.start() - _NEARBY, 0) : match.start()]
    return all(word.stem in before for word in field.words if not word.kind) and any(
        word.stem in before for word in field.words
    )


def _outline(value: str) -> str:
    return _DIGITS.sub("9", _LETTERS.sub("a", value.lstrip("#")))


def _relabelled(field: Field, text: str, ours: str) -> bool:
    """Whether the text says "your name is Kim" or "City: Faro" of another name or place."""
    if not field.kinds & {"person", "name", "place", "text", "category"}:
        return False
    label = "name" if "self" in field.concepts else field.label
    at = text.lower().find(label)
    said = _SAID.match(text, at + len(label)) if at >= 0 else None
    return said is not None and said[1].lower() not in ours
