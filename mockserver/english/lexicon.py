"""The word lists of words.toml, and the keys by which words are compared."""

import re
import tomllib
from functools import cache, lru_cache, reduce
from operator import getitem
from pathlib import Path
from typing import Any

from .text import stem, words

_ORDINAL_END = re.compile(r"(?<=\d)(?:st|nd|rd|th)$")
_WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
_SYNONYMS = {stem(w): stem(x[0]) for x in map(str.split, _WORDS["synonyms"]) for w in x}


def entry(name: str) -> Any:
    """What words.toml has under a name. A dot leads into a table: "facts.qualifiers"."""
    return reduce(getitem, name.split("."), _WORDS)


@cache
def word_list(*names: str) -> frozenset[str]:
    """The words of one list, or of several."""
    return frozenset(" ".join(map(entry, names)).split())


@cache
def any_of(name: str) -> str:
    """A pattern for any word of a list."""
    return f"(?:{'|'.join(entry(name).split())})"


@cache
def grammar() -> frozenset[str]:
    """The words that only hold a sentence together."""
    return word_list(
        "prepositions", "determiners", "pronouns", "auxiliaries", "conjunctions", "particles"
    )


@lru_cache(maxsize=20_000)
def key(word: str) -> str:
    """What a lower-case word shares with its inflections and synonyms. Empty for grammar."""
    if word in grammar() or word.endswith("n't") or not word[:1].isalnum():
        return ""
    root = stem(word.removesuffix("'s"))
    return _SYNONYMS.get(root, root)


@cache
def key_list(name: str) -> frozenset[str]:
    """A list that is matched in any inflection, and by synonyms."""
    return frozenset(map(key, word_list(name))) - {""}


def keywords(text: str) -> frozenset[str]:
    """The keys that tell what a text is about."""
    return frozenset(map(_keyword, words(text))) - {""}


@lru_cache(maxsize=20_000)
def _keyword(word: str) -> str:
    if word in word_list("filler", "negators"):
        return ""
    return key(_ORDINAL_END.sub("", word))
