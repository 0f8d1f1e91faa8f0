"""Words with the concepts and kinds that connect a question with a field."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from .lexicon import entry, keywords, word_list
from .text import stem, words


def _stems(phrase: str) -> str:
    return "-".join(map(stem, phrase.split("-")))


def _by_stem(table: str) -> dict[str, set[str]]:
    """For each word, the names of the table's lists that have it."""
    index = defaultdict(set)
    for name, listing in entry(table).items():
        for word in listing.split():
            index[_stems(word)].add(name)
    return index


_CONCEPTS, _EXAMPLES = _by_stem("concepts"), _by_stem("examples")
# These go by spelling: "location" and "locator" have one stem, but not one kind.
_KINDS = {word: kind for kind, listing in entry("kinds").items() for word in listing.split()}
_PADDING = word_list("determiners") - {"that"} | word_list("questions.padding")
_GRAMMAR = word_list("pronouns", "auxiliaries", "questions.ends_a_noun")
_GRAMMAR |= word_list("prepositions") - {"to", "from"}  # those two tell a direction
_PHRASES = {_stems(each) for each in (*_KINDS, *_GRAMMAR)}.union(_CONCEPTS, _EXAMPLES)
_PHRASE_STARTS = {phrase.partition("-")[0] for phrase in _PHRASES if "-" in phrase}


class Word:
    """A word, or a phrase that acts as one, such as "check in"."""

    def __init__(self, written: str) -> None:
        self.text = text = entry("abbreviations").get(written, written)
        self.stem = _stems(text)
        self.concepts = _CONCEPTS.get(self.stem, set())
        self.example_of = _EXAMPLES.get(self.stem, set())
        """The concepts of which it is a typical value: `browser` for "Firefox"."""
        singular = text[:-3] + "y" if text.endswith("ies") else text.removesuffix("s").rstrip("'")
        self.kind: str | None = _KINDS.get(text) or _KINDS.get(singular)
        """The kind of value that it names: `date` for "deadline"."""
        if "-" in text and not self.example_of:
            # A "last day" is a day, and a "mobile number" has to do with a mobile.
            self.kind = self.kind or _KINDS.get(singular.rpartition("-")[2])
            if self.kind and not self.concepts:
                self.concepts = _CONCEPTS.get(self.stem.partition("-")[0], set())
        self.is_padding = not _PADDING.isdisjoint([text, singular])
        self.is_grammar = not _GRAMMAR.isdisjoint([text, singular]) or text.endswith("n't")
        self.is_telling = bool(self.concepts) or not (self.is_grammar or self.is_padding)
        self.qualifies = not self.kind or not self.concepts <= word_list("rules.plain_nouns")
        """It says which value is meant, and not only its kind as "date" does."""


_word = lru_cache(maxsize=10_000)(Word)


def read_words(text: str) -> list[Word]:
    found = list(map(_word, words(text.replace("#", " number "))))
    stems = [word.stem for word in found]
    merged, at = [], 0
    while at < len(found):
        sizes = (3, 2) if stems[at] in _PHRASE_STARTS else ()
        size = next((n for n in sizes if "-".join(stems[at : at + n]) in _PHRASES), 1)
        merged.append(_word("-".join([word.text for word in found[at : at + size]])))
        at += size
    return merged


def concepts_of(said: Iterable[Word]) -> set[str]:
    return {concept for word in said for concept in word.concepts}


def keywords_of(said: Iterable[Word]) -> frozenset[str]:
    """A phrase gives its parts, and also itself as the scanner spells it: "checkin"."""
    text = " ".join([word.text for word in said])
    return keywords(f"{text} {text.replace('-', '')}")


def kind_named(phrase: list[Word]) -> str | None:
    """The kind that a noun phrase names: its last noun's, or that of one before "of" or "for"."""
    if phrase[1:] and phrase[0].text in ("num", "number"):
        return "count"
    kind = None
    for word in phrase:
        if kind == "category" or (kind and word.text in ("of", "for")):  # "what genre movie"
            break
        if word.kind or (word.concepts and not word.text.endswith("ed")):
            kind = word.kind
    return kind
