"""Words as the simulated user understands them. The lists are in vocabulary.toml."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from string import punctuation
from typing import Any, NamedTuple

from simmock.mockserver.english.text import stem, words

_TOKEN = re.compile(r"[^\W_]{1,40}(?:'[a-z]{1,2})?|#")
_ORDINAL_END = re.compile(r"(?<=\d)(?:st|nd|rd|th)$")
_PUNCTUATION = dict.fromkeys(map(ord, punctuation.replace("'", "")), " ")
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


class Vocabulary:
    def __init__(self, data: dict[str, Any]) -> None:
        self.fits: dict[str, dict[str, float]] = data["fits"]
        rules = data["rules"]
        self.rivals = [frozenset(group.split()) for group in rules["rivals"]]
        self.roles = frozenset[str]().union(*self.rivals)
        self.exclusive = frozenset(rules["exclusive"].split())
        self.secondary = frozenset(rules["secondary"].split())
        self.of_time = frozenset(rules["of_time"].split())
        self.of_place = frozenset(rules["of_place"].split())
        self.venues = frozenset(rules["venues"].split())
        self.people = frozenset(rules["people"].split())
        self.beside_flags = frozenset(rules["beside_flags"].split())
        self.abbreviations: dict[str, str] = data["abbreviations"]
        # These three go by spelling: "location" and "locator" have one stem, but not one kind.
        self.grammar = frozenset(data["grammar"].split())
        self.padding = frozenset(data["padding"].split())
        self.kinds = {w: kind for kind, listing in data["kinds"].items() for w in listing.split()}
        self.filler = frozenset(data["filler"].split())
        self.synonyms = {_key(w): _key(g.split()[0]) for g in data["synonyms"] for w in g.split()}
        self.concepts = _by_stem(data["concepts"])
        self.examples = _by_stem(data["examples"])
        spelt = (*self.grammar, *self.padding, *self.kinds)
        known = (*map(_key, spelt), *self.concepts, *self.examples)
        self.phrases = frozenset(key for key in known if "-" in key)
        self.phrase_starts = frozenset(key.partition("-")[0] for key in self.phrases)


def _by_stem(groups: dict[str, str]) -> dict[str, frozenset[str]]:
    """For each word, the names of the groups that list it."""
    index: dict[str, frozenset[str]] = {}
    for name, listing in groups.items():
        for key in map(_key, listing.split()):
            index[key] = index.get(key, _NONE) | {name}
    return index


def _key(phrase: str) -> str:
    return "-".join(map(stem, phrase.split("-")))


@cache
def load_table(name: str, package: str) -> dict[str, Any]:
    """One of a package's TOML files."""
    return tomllib.loads(files(package).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary(load_table("vocabulary", __package__))


@lru_cache(maxsize=10_000)
def _word(text: str) -> Word:
    known = vocabulary()
    text = known.abbreviations.get(text, text)
    key = _key(text)
    concepts, example_of = known.concepts.get(key, _NONE), known.examples.get(key, _NONE)
    singular = text[:-3] + "y" if text.endswith("ies") else text.removesuffix("s").rstrip("'")
    kind = known.kinds.get(text) or known.kinds.get(singular)
    if "-" in text and not example_of and not text.endswith(("name", "year", "month")):
        # A "last day" is a day, and a "mobile number" has to do with a mobile.
        kind = kind or known.kinds.get(singular.rpartition("-")[2])
        concepts = concepts or (_word(text.partition("-")[0]).concepts if kind else _NONE)
    is_padding = text in known.padding or singular in known.padding
    is_grammar = not is_padding and (
        text in known.grammar or singular in known.grammar or text.endswith("n't")
    )
    return Word(text, key, concepts, kind, example_of, is_grammar, is_padding)


def read_words(lower_case: str) -> list[Word]:
    known = vocabulary()
    found = list(map(_word, _TOKEN.findall(lower_case)))
    merged, position = [], 0
    while position < len(found):
        word, length = found[position], 1
        if word.stem in known.phrase_starts:
            for size in (3, 2):
                run = found[position : position + size]
                if "-".join([part.stem for part in run]) in known.phrases:
                    word, length = _word("-".join([part.text for part in run])), size
                    break
        merged.append(word)
        position += length
    return merged


def concepts_of(said: Iterable[Word]) -> frozenset[str]:
    return _NONE.union(*[word.concepts for word in said])


def exemplified(said: Iterable[Word]) -> frozenset[str]:
    return _NONE.union(*[word.example_of for word in said])


@lru_cache(maxsize=10_000)
def keyword(word: str) -> str:
    """What a lower-case word shares with its inflections and synonyms. Empty for filler."""
    word, known = _ORDINAL_END.sub("", word.strip("'").removesuffix("'s")), vocabulary()
    if word in known.filler or word.endswith("n't"):
        return ""
    return known.synonyms.get(stem(word), stem(word))


def keywords(text: str) -> frozenset[str]:
    """The words that tell what a text is about."""
    said = text.lower().translate(_PUNCTUATION).split() if text.isascii() else words(text)
    return frozenset(map(keyword, said)) - {""}


def topics(text: str) -> frozenset[str]:
    """The concepts that a text names, or gives an example of."""
    said = read_words(text.lower())
    return concepts_of(said) | exemplified(said)
