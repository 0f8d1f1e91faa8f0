"""Where a model as the user strays from its data: it makes a value up, or keeps one back."""

import re

from ..datasets.model import Scenario
from ..english.lexicon import word_list
from ..english.questions import questions_in
from ..english.text import name_words, normalised, sentences, words
from ..english.user_data import FLAGS, Field, fields_of
from ..english.values import Value, compare, scan, values_in
from .conversation import Conversation

_PIECE = re.compile(r"[^\W\d_]+|\d+")
# Not "MP3" or "24/7", nor a number that could well be a year, a count or an amount.
_LONG_NUMBER = re.compile(r"\d{5,}(?<!000)")
_LONG_CODE = re.compile(r"(?!.*/)(?:.{6,}|(?:\D*\d){3}.*)")
_WITHHOLDING = re.compile(
    r"\b(?:withh[oe]ld|refus|declin|reluctan|unwilling|forg[eo]t|lost\b)"
    r"|(?:n't|not|never) (?:\w+ ){0,3}(?:give|share|provide|reveal|tell|remember|recall|know|have)"
    r"|\b(?:give|provide)s? (?:an? |the )?(?:wrong|false|fake)"
)


def invented(message: str, known: str) -> list[str]:
    """The identifiers, emails and phone numbers in the message that the known text lacks."""
    message, known = normalised(message), normalised(known)
    tokens, values = scan(message)
    found = [tokens[at] for at, value in values.items() if _identifies(tokens[at], value, message)]
    return [each for each in dict.fromkeys(found) if not _gives(known, each)]


def withheld(message: str, conversation: Conversation) -> list[str]:
    """The names of the fields that the agent has just asked for, and has still not been given."""
    scenario = conversation.scenario
    if not conversation.turns or (scenario.persona.traits.clarifications and "?" in message):
        return []
    reading = conversation.progress.readings[-1]
    asked = [each.fields for each in questions_in(reading, fields_of(scenario))]
    if not {"or", "alternatively"}.isdisjoint(words(reading.text)):  # any one of them may do
        asked = [[field for fields in asked for field in fields]]
    said = normalised("\n".join([*(turn.user for turn in conversation.turns), message]))
    names = [
        field.name
        for fields in asked
        if not any(_gives(said, each.value) or _may_withhold(scenario, each) for each in fields)
        for field in fields
    ]
    return list(dict.fromkeys(names))


def _identifies(token: str, value: Value, message: str) -> bool:
    if value.kind == "number":
        return bool(_LONG_NUMBER.fullmatch(token) or (len(token) > 2 and f"#{token}" in message))
    return value.kind in ("id", "phone", "email") and bool(_LONG_CODE.fullmatch(token))


def _gives(text: str, written: str) -> bool:
    """Whether the text has the value in any spelling. Words may be put in other words."""
    written = normalised(written)
    if not (wanted := values_in(written)):
        return written.lower() in FLAGS or not set(words(written)).isdisjoint(words(text))
    if any(compare(value, said) == "same" for value in wanted for said in values_in(text)):
        return True
    # Letter for letter, whatever the case and the separators, and not inside a longer number.
    spelt = " ?".join("".join(_PIECE.findall(written.casefold())))
    is_spelt = re.search(rf"(?<!\d){spelt}(?!\d)", " ".join(_PIECE.findall(text.casefold())))
    return bool(is_spelt) and wanted[0].kind != "email"


def _may_withhold(scenario: Scenario, field: Field) -> bool:
    """Whether a sentence of the user's directions is about keeping back this field, or any."""
    directions = (scenario.goal, scenario.behavior, scenario.persona.description)
    naming = word_list("user.any_data").union(name_words(field.name))
    return any(
        _WITHHOLDING.search(sentence.lower()) and not naming.isdisjoint(words(sentence))
        for sentence in sentences(normalised("\n".join(filter(None, directions))))
    )
