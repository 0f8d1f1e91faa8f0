"""A scenario's `user_data` as fields, each with the kinds of value that it holds."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ..datasets.model import Scenario
from .concepts import concepts_of, keywords_of, kind_named, read_words
from .lexicon import word_list
from .text import name_words, sentences
from .values import parse_value, values_in

NAME = r"[A-Z][^\W\d_A-Z]+(?:[ '-]?[A-Z][^\W\d_A-Z]+){0,3}\b"
FLAGS = ("yes", "no", "true", "false")

_RELATIVE_DAY = re.compile(r"\b(?:to(?:day|night|morrow)|yesterday|ago|(?:this|last|next) \w+)\b")
_TELLING_KINDS = {"email", "money", "date", "time", "duration", "phone", "id"}
_SMALL_NUMBER = re.compile(r"\d{1,3}|zero|one|two|three|four|five|six|seven|eight|nine|ten")
_COUNTED = (None, "count", "duration", "date", "year", "size")
_PEOPLE, _VENUES = word_list("rules.people"), word_list("rules.venues")
_OTHER_PEOPLE = _PEOPLE - {"given_name", "family_name", "sender"}

_CHUNK = re.compile(r"""[^\s,;()"']++(?:,\d++[\d.]*+)*+""")
# Identifiers that only their capitals, their length or an underscore give away.
_CODE = re.compile(r"#[\w-]+|(?=\D*\d)[^\W_]+(?:_[^\W_]+)+|[A-Z]{6,12}|\d{4,}(?:-\d{3,})*")
_ITEM_END = re.compile(r";|(?:,|,? and) (?=(?:my|the|our|your|his|her|I) |[A-Za-z][\w ]{0,30}[:=])")
_LABELLED = re.compile(
    r"(?:[-*•] |(?:my|the|our|his|her|their|your?) )*(?!(?:i|it|he|she|they|we|you|this|there) )"
    r"([a-z][\w' #-]{0,40}?)(?: ?[:=](?!\d\d|//) ?| (?:is|are|was) )(.+)",
    re.IGNORECASE,
)
_INTRODUCTION = re.compile(rf"\b(?:I am|I'm|[Yy]ou are|[Yy]ou're|[Nn]amed?) ({NAME})")
_NOUNS = {"id": "number", "money": "amount"}
_LONGEST_VALUE = 4  # in words


class Field:
    def __init__(self, name: str, value: str) -> None:
        self.name, self.value = name, value
        self.label = " ".join(name_words(re.sub(r"s?\.\d+\.", " ", name))) or name
        """The name as a person says it: "order id" for "orders.2.id"."""
        written = read_words(self.label)
        self.words = [word for word in written if word.is_telling]
        self.keywords = keywords_of([word for word in self.words if not word.kind] or written)
        """Those that name it, as "birth" does and "date" does not."""
        self.concepts = concepts_of(self.words)
        self.example_of = {each for word in read_words(value[:30]) for each in word.example_of}
        """The concepts of which its value is a typical one."""
        self.kinds = self._kinds(kind_named(written), value[:200].lower())
        if "person" in self.kinds and not self.concepts & _OTHER_PEOPLE:
            self.concepts.add("self")
        self.is_identifier = not self.kinds.isdisjoint(("id", "email", "phone", "postcode"))

    def _kinds(self, named: str | None, value: str) -> set[str]:
        """By the kind that its name tells, and by the look of its value."""
        if value in FLAGS and named is None:
            return {"flag"}
        if _SMALL_NUMBER.fullmatch(value) and named in _COUNTED:
            return {"count", "duration"} if "stay" in self.concepts else {"count"}
        seen = {each.kind for each in values_in(value)}
        if "weekdays" in seen or _RELATIVE_DAY.search(value):
            seen.add("date")
        seen = {"id"} if re.fullmatch(r"\d{4,}", value) else seen & _TELLING_KINDS
        is_bare_name = [word.text for word in self.words] == ["name"]
        if named in ("name", None) and not seen and (is_bare_name or self.concepts & _PEOPLE):
            return {"person"}
        if named in ("id", None) and "phone" in self.concepts and re.match(r"(?:\D*\d){7}", value):
            return {"phone"}
        if named:
            kinds = {named} | seen & {"date", "duration", "email", "money"}
        elif not seen and self.concepts & word_list("rules.of_place"):
            kinds = {"place"}
        else:
            kinds = seen if seen and " " not in value else seen - {"id"} | {"text"}
        if kinds & {"text", "name"} and (self.concepts | self.example_of) & _VENUES:
            kinds.add("venue")
        return kinds


field_of = lru_cache(maxsize=4096)(Field)


def fields_of(scenario: Scenario) -> list[Field]:
    """The fields of `user_data`. In plain text they are found by their labels and their look."""
    data = scenario.user_data
    return _fields(data if isinstance(data, str) else tuple(data.items()))


@lru_cache(maxsize=512)
def _fields(data: str | tuple[tuple[str, str], ...]) -> list[Field]:
    pairs = _pairs_in(data) if isinstance(data, str) else data
    return [field_of(name, value) for name, value in pairs if value.strip()]


def _pairs_in(text: str) -> Iterator[tuple[str, str]]:
    """Names and values: "Plan: Gold", "my order number is A-17", "I bought it on 3 May"."""
    for sentence in sentences(text):
        sentence = re.sub(r"^\w+ lives? (?:at|in) ", "address: ", sentence.removesuffix("."))
        for item in _ITEM_END.split(sentence):
            if labelled := _LABELLED.fullmatch(item.strip()):
                yield labelled[1], labelled[2]
                continue
            yield from (("name", name) for name in _INTRODUCTION.findall(item))
            yield from named_values(item)


def named_values(text: str) -> Iterator[tuple[str, str]]:
    """The values as the text spells them, each named after its kind and the words before it."""
    chunks = [(m.start(), m.start() + len(m[0].rstrip(".:!?"))) for m in _CHUNK.finditer(text)]
    read_to, name = 0, ""
    for at, (start, _) in enumerate(chunks):
        spellings = [text[start:end] for _, end in chunks[at : at + _LONGEST_VALUE]]
        if start >= read_to and (found := _longest_value(spellings)):
            kind, value = found
            lead = text[read_to:start].lower()
            if not (name and lead.strip(" ,") in ("and", "")):  # "orders A-1 and A-2" share a name
                name = _name_before(lead.rpartition(",")[2], kind)
            yield name, value
            read_to = start + len(value)


def _longest_value(spellings: list[str]) -> tuple[str, str] | None:
    if re.search(r"[\d@]", spellings[:2][-1]):
        for spelling in reversed(spellings):
            if (value := parse_value(spelling)) and value.kind not in ("number", "ordinal"):
                return value.kind, spelling
    return ("id", spellings[0]) if _CODE.fullmatch(spellings[0]) else None


def _name_before(lead: str, kind: str) -> str:
    if kind in ("email", "phone"):
        return f"new {kind}" if re.search(r"\b(?:new|to)\b", lead[-25:]) else kind
    lead = re.sub(r"ending (?:in |with )?$", "last four", lead)
    said = [word for word in read_words(lead.removesuffix("to ")) if word.is_telling]
    noun = _NOUNS.get(kind, kind)
    if not said:
        return noun
    if said[-1].kind:
        compound = " ".join([word.text for word in said[-2:]]).replace("-", " ")
        return compound if compound in lead else said[-1].text
    return f"{said[-1].text.removesuffix('s')} {noun}"


def holds(lower_case: str, value: str) -> bool:
    """Whether the text has the value as whole words."""
    value = value.lower()
    whole = rf"(?<![^\W_]){re.escape(value)}(?![^\W_])"
    return value in lower_case and bool(re.search(whole, lower_case))
