"""Named values in running text, such as plain-text `user_data` or a goal."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from simmock.mockserver.english.fields.vocabulary import concepts_of, read_words
from simmock.mockserver.english.text import sentences
from simmock.mockserver.english.values import parse_value

NAME = r"[A-Z][^\W\d_A-Z]+(?:[ '-]?[A-Z][^\W\d_A-Z]+){0,3}\b"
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
_HOME = re.compile(r"\blives? (?:at|in) (.+)")
_NOUNS = {"id": "number", "money": "amount"}
_LONGEST_VALUE = 4  # in words


class Written(NamedTuple):
    """A value, and where the text has it."""

    kind: str
    start: int
    end: int


def written_values(text: str) -> Iterator[Written]:
    """The values as they are spelt in the text, which is how the user must repeat them."""
    chunks = [(m.start(), m.start() + len(m[0].rstrip(".:!?"))) for m in _CHUNK.finditer(text)]
    end = 0
    for at, (start, first_end) in enumerate(chunks):
        if start < end:
            continue
        ends = [last for _, last in chunks[at : at + _LONGEST_VALUE]]
        for last in reversed(ends if re.search(r"[\d@]", text[start : ends[:2][-1]]) else ()):
            value = parse_value(text[start:last])
            if value and value.kind not in ("number", "ordinal"):
                yield Written(value.kind, start, end := last)
                break
        else:
            if _CODE.fullmatch(text, start, first_end):
                yield Written("id", start, first_end)


def pairs_in(text: str) -> Iterator[tuple[str, str]]:
    """Names and values: "Plan: Gold", "my order number is A-17", "I bought it on 3 May"."""
    for sentence in sentences(text):
        for item in _ITEM_END.split(sentence.removesuffix(".")):
            if labelled := _LABELLED.fullmatch(item.strip()):
                yield labelled[1], labelled[2]
                continue
            if introduction := _INTRODUCTION.search(item):
                yield "name", introduction[1]
            if home := _HOME.search(item):
                yield "address", home[1]
            rest = item[: home.start()] if home else item
            yield from ((name, rest[at.start : at.end]) for name, at in named_values(rest))


def named_values(text: str) -> Iterator[tuple[str, Written]]:
    """Name each value after its kind and the words before it: "bought on 3 May" is a date."""
    start, name = 0, ""
    for value in written_values(text):
        lead = text[start : value.start].lower()
        if not (name and lead.strip(" ,") in ("and", "")):  # "orders A-1 and A-2" share a name
            name = _name_before(lead.rpartition(",")[2], value.kind)
        yield name, value
        start = value.end


def _name_before(lead: str, kind: str) -> str:
    if kind in ("email", "phone"):
        if re.search(r"\bto my (?!new|email|phone|number|address)\w+ $", lead):
            return f"recipient {kind}"
        return f"new {kind}" if re.search(r"\b(?:new|to)\b", lead[-25:]) else kind
    before = [w for w in read_words(lead) if not (w.grammar or w.padding or w.text in ("to", "#"))]
    if before and before[-1].kind:
        is_compound = len(before) > 1 and f"{before[-2].text} {before[-1].text[:2]}" in lead
        return " ".join(word.text for word in before[-1 - is_compound :])
    noun = _NOUNS.get(kind, kind)
    if "purchase" in concepts_of(before) and kind != "id":
        return f"purchase {noun}"
    return f"{before[-1].text.removesuffix('s')} {noun}" if before else noun
