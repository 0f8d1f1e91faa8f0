"""The values in a goal that the user gives like `user_data`: who it is, and its numbers."""

import re
from collections.abc import Iterator

from simmock.mockserver.english.fields import Field, field_of
from simmock.mockserver.english.fields.prose import NAME, named_values
from simmock.mockserver.english.fields.vocabulary import read_words, topics
from simmock.mockserver.user.built_in import phrasing
from simmock.mockserver.user.built_in.grammar import VERBS, any_of, caseless

# "I am Nora Vik" or "I am a guest", and whatever is set beside it, up to the next clause.
_IDENTITY = caseless(rf"""(?:I am|I'm|I name is|my name is
      |I(?= \w+_)) (?:(?:an? |the )?(?:\w+ )?{any_of("roles")}\b,? ?)?'?(?P<who>\w+_\w+
      |(?-i:{NAME}))?'?(?P<rest>(?<=[\w' ])(?:[ ,(].*?|\b.*?)??)(?:(?:,? and|,|;) (?=I\b|my\b
        |{phrasing.OWN_VERB})|\.?$)""")
_RELATIVE = caseless(r"\b(?:calling|writing) (?:for|about|on behalf of) my .*")
_MODEL_NAME = re.compile(r"\d+[A-Za-z-]+|[a-z]+-\d+[a-z-]*")
_NOT_LABELS = VERBS - {"order", "claim", "transfer", "quote", "report"}


def take_identity(sentence: str) -> tuple[list[Field], str]:
    """The values of "I am Nora Vik in 40213", and what is left of the sentence without it."""
    sentence = re.sub(rf"^([Mm]y .*?),? and (I am {NAME})\.?$", r"\2 and \1", sentence)
    found = _IDENTITY.match(sentence)
    named_last = re.search(rf", ({NAME})$", found["rest"]) if found else None
    rooms = [field_of("room number", n) for n in re.findall(r"^I am .*\bin room (\d+)", sentence)]
    if not found or not (who := found["who"] or (named_last and named_last[1])):
        return rooms, sentence
    rest, left = found["rest"], sentence[found.end() :]
    known = [field_of("name" if re.fullmatch(NAME, who) else "user id", who)]
    for name, at in named_values(rest):
        value = rest[at.start : at.end]
        if re.fullmatch(r"\d{5}", value) and not re.search("account|member|customer| id", name):
            name = "zip code"
        name = "date of birth" if "birth" in topics(name) else name
        known.append(field_of("user id" if name in ("id", "number") else name, value))
    left = f"I {left}" if re.match(phrasing.OWN_VERB, left) else left
    if purpose := re.search(
        r"\b(?:who |and )?((?:looking|trying|wanting|hoping) (?:to|for) .*)", rest
    ):
        left = f"I am {purpose[1]}"
    relative = _RELATIVE.search(rest)
    return known + rooms, left or (f"I am {relative[0]}" if relative else "")


def values_in_goal(sentence: str, known: list[Field]) -> Iterator[Field]:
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
        if "birth" in topics(name):
            yield field_of("date of birth", value)
        elif name := _name_of(value, name.removesuffix("s"), sentence[:start], known):
            yield field_of(name, value)


def _name_of(value: str, name: str, lead: str, known: list[Field]) -> str:
    """What an identifier is called, if the words before it or its own look tell."""
    if card := re.search(r"(?i)(\w+) ending (?:in |with )?$", lead):
        return f"{card[1]} ending"
    if re.fullmatch(r"\d{5}", value) and re.search(r"\b(?:live|living|reside)\b", lead):
        return "zip code"
    noun, *_ = read_words(name)
    if noun.kind == "postcode":
        return noun.text.replace("-", " ") + " code" * (noun.text == "zip")
    if _MODEL_NAME.fullmatch(value) or (value.isdecimal() and not noun.concepts):
        return ""
    if "_" in value and "@" not in value and not noun.concepts:
        return f"{value.rpartition('_')[0]} id"
    if noun.text in _NOT_LABELS or not (
        noun.concepts or lead.lower().rstrip().endswith(noun.text) or " id" in name
    ):
        alike = (field.name for field in known if len(field.value.split()[0]) == len(value))
        return next(alike, "order number" if value[0] == "#" else "")
    return name
