"""Where a model as the user strays from its data: it makes a value up, or keeps one back."""

import re

from ..datasets.model import Scenario
from ..english.lexicon import word_list
from ..english.questions import questions_in
from ..english.text import name_words, normalised, sentences, words
from ..english.user_data import FLAGS, Field, fields_of, holds
from ..english.values import Value, compare, scan, values_in
from .conversation import Conversation

_PIECE = re.compile(r"[^\W\d_]+|\d+")
_LOCAL_DIGITS = 9
"""The end of a phone number, which no country code or trunk zero changes."""
_WITHHOLDING = re.compile(
    r"\b(?:withh[oe]ld|refus|declin|reluctan|unwilling|forg[eo]t|lost\b)"
    r"|(?:n't|not|never) (?:\w+ ){0,3}(?:give|share|provide|reveal|tell|remember|recall|know|have)"
    r"|\b(?:give|provide)s? (?:an? |the )?(?:wrong|false|fake)"
)
_ANY_DATA = word_list("user.any_data")


def invented(message: str, known: str) -> list[str]:
    """The identifiers, emails and phone numbers in the message that the known text lacks."""
    message, known = normalised(message), normalised(known)
    tokens, values = scan(message)
    found = []
    for at, value in values.items():
        token = tokens[at]
        if value.kind == "email":
            is_known = holds(known.lower(), token)
        elif value.kind == "phone" and not token.isdecimal():
            is_known = _spells(known, re.sub(r"\D", "", token)[-_LOCAL_DIGITS:], is_ending=True)
        else:
            is_known = not _is_identifier(token, value, message) or _gives(known, token)
        if not is_known:
            found.append(token)
    return list(dict.fromkeys(found))


def withheld(message: str, conversation: Conversation) -> list[str]:
    """The names of the fields that the agent has just asked for, and has still not been given."""
    scenario = conversation.scenario
    if not conversation.turns or (scenario.persona.traits.clarifications and "?" in message):
        return []
    reading = conversation.progress.readings[-1]
    asked = [list(each.fields) for each in questions_in(reading, fields_of(scenario))]
    if not {"or", "alternatively"}.isdisjoint(words(reading.text)):  # any one of them may do
        asked = [[field for fields in asked for field in fields]]
    said = normalised("\n".join([*(turn.user for turn in conversation.turns), message]))
    names = []
    for fields in asked:
        if not any(_gives(said, each.value) or _may_withhold(scenario, each) for each in fields):
            names += [each.name for each in fields]
    return list(dict.fromkeys(names))


def _is_identifier(token: str, value: Value, message: str) -> bool:
    """Not "MP3" or "24/7", nor a number that could well be a year, a count or an amount."""
    digits = sum(map(str.isdigit, token))
    if value.kind == "number":
        is_long = token.isdecimal() and digits > 4 and not token.endswith("000")
        return is_long or (digits > 2 and f"#{token}" in message)
    return value.kind in ("id", "phone") and "/" not in token and (digits > 2 or len(token) > 5)


def _gives(text: str, written: str) -> bool:
    """Whether the text has the value in any spelling. Words may be put in other words."""
    written = normalised(written)
    if wanted := values_in(written):
        said = values_in(text)
        is_meant = any(compare(value, each) == "same" for value in wanted for each in said)
        return is_meant or _spells(text, written)
    return written.lower() in FLAGS or not set(words(written)).isdisjoint(words(text))


def _spells(text: str, code: str, is_ending: bool = False) -> bool:
    """Letter for letter, whatever the case and the separators, and not inside a longer number."""
    spaced = " ?".join(map(re.escape, "".join(_PIECE.findall(code.casefold()))))
    start = "" if is_ending else r"(?<!\d)"
    return bool(re.search(rf"{start}{spaced}(?!\d)", " ".join(_PIECE.findall(text.casefold()))))


def _may_withhold(scenario: Scenario, field: Field) -> bool:
    """Whether a sentence of the user's directions is about keeping back this field, or any."""
    directions = (scenario.goal, scenario.behavior, scenario.persona.description)
    naming = _ANY_DATA.union(name_words(field.name))
    return any(
        _WITHHOLDING.search(sentence.lower()) and not naming.isdisjoint(words(sentence))
        for sentence in sentences(normalised("\n".join(filter(None, directions))))
    )
