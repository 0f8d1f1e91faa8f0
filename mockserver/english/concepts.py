"""Words with the concepts and kinds that connect a question with a field."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from .lexicon import entry, word_list
from .text import stem, words

_NONE = frozenset[str]()


class Word(NamedTuple):
    """A word, or a phrase that acts as one, such as "check in"."""

    text: str
    stem: str
    concepts: frozenset[str]
    kind: str | None
    """The kind of value that it names: `date` for "deadline"."""
    example_of: frozenset[str]
    """The concepts of which it is a typical value: `browser` for "Firefox"."""
    grammar: bool
    padding: bool


def _stems(phrase: str) -> str:
    return "-".join(map(stem, phrase.split("-")))


def _by_stem(table: str) -> dict[str, frozenset[str]]:
    """For each word, the names of the table's lists that have it."""
    index: dict[str, frozenset[str]] = {}
    for name, listing in entry(table).items():
        for stems in map(_stems, listing.split()):
            index[stems] = index.get(stems, _NONE) | {name}
    return index


_CONCEPTS, _EXAMPLES = _by_stem("concepts"), _by_stem("examples")
# These go by spelling: "location" and "locator" have one stem, but not one kind.
_KINDS = {word: kind for kind in entry("kinds") for word in word_list(f"kinds.{kind}")}
_PADDING = word_list("determiners") - {"that"} | word_list("questions.padding")
_GRAMMAR = word_list("pronouns") | word_list("auxiliaries") | word_list("questions.ends_a_noun")
_GRAMMAR |= word_list("prepositions") - {"to", "from"}  # those two tell a direction
_PHRASES = {_stems(each) for each in (*_KINDS, *_GRAMMAR) if "-" in each}
_PHRASES |= {each for each in (*_CONCEPTS, *_EXAMPLES) if "-" in each}
_PHRASE_STARTS = {phrase.partition("-")[0] for phrase in _PHRASES}


def read_words(text: str) -> list[Word]:
    found = list(map(_word, words(text.replace("#", " number "))))
    merged, at = [], 0
    while at < len(found):
        word, length = found[at], 1
        for size in (3, 2) if word.stem in _PHRASE_STARTS else ():
            run = found[at : at + size]
            if "-".join([part.stem for part in run]) in _PHRASES:
                word, length = _word("-".join([part.text for part in run])), size
                break
        merged.append(word)
        at += length
    return merged


@lru_cache(maxsize=10_000)
def _word(text: str) -> Word:
    text = entry("abbreviations").get(text, text)
    stems = _stems(text)
    concepts, example_of = _CONCEPTS.get(stems, _NONE), _EXAMPLES.get(stems, _NONE)
    singular = text[:-3] + "y" if text.endswith("ies") else text.removesuffix("s").rstrip("'")
    kind = _KINDS.get(text) or _KINDS.get(singular)
    if "-" in text and not example_of and not text.endswith(("name", "year", "month")):
        # A "last day" is a day, and a "mobile number" has to do with a mobile.
        kind = kind or _KINDS.get(singular.rpartition("-")[2])
        concepts = concepts or (_word(text.partition("-")[0]).concepts if kind else _NONE)
    is_padding = text in _PADDING or singular in _PADDING
    is_grammar = text in _GRAMMAR or singular in _GRAMMAR or text.endswith("n't")
    return Word(text, stems, concepts, kind, example_of, is_grammar and not is_padding, is_padding)


def concepts_of(said: Iterable[Word]) -> frozenset[str]:
    return _NONE.union(*[word.concepts for word in said])


def kind_named(phrase: list[Word]) -> str | None:
    """The kind that a noun phrase names: its last noun's, or that of one before "of" or "for"."""
    texts = [word.text for word in phrase]
    if texts[:1] in (["num"], ["number"]) and len(texts) > 1 and not {"the", "your"} & set(texts):
        return "count"
    for at, text in enumerate(texts):
        if text in ("of", "for") and (kind := kind_named(phrase[:at])):
            return kind
    nouns = [w for w in phrase if w.kind or (w.concepts and not w.text.endswith("ed"))]
    first, last = (nouns[0].kind, nouns[-1].kind) if nouns else (None, None)
    return last or (first if first == "category" else None)  # "what genre movie"
