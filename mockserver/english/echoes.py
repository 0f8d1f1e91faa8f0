"""Telling the agent's own words from the user's words said back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from .lexicon import word_list
from .markup import visible_lines
from .text import sentences, words

_FIRST_PERSON = word_list("echoes.first_person")
# A parrot may swap the persons, so they are left out of the comparison.
_PERSONS = _FIRST_PERSON | word_list("echoes.second_person")
_OPENING_WORDS = 6
"""A copy counts once it is this long, even if it stops before the user's sentence does."""


@dataclass(slots=True)
class _Node:
    """A place in the tree of the user's sentences, which branches at each word."""

    branches: dict[str, "_Node"] = field(default_factory=dict)
    ends: bool = False
    is_personal: bool = False
    """It ends a question, or a sentence about "me": nobody else would say that as their own."""


def without_echoes(said: Sequence[str], user_lines: Iterable[str]) -> Sequence[str]:
    """Each of the agent's sentences, less whatever only repeats the user. That may be all of it."""
    text = " ".join(said).lower()
    root, their_words = _Node(), set[str]()
    for line in user_lines:
        for theirs, is_personal in _read(line):
            if all(map(text.__contains__, theirs[:_OPENING_WORDS])):
                node = root
                for word in theirs:
                    node = node.branches.setdefault(word, _Node())
                node.ends, node.is_personal = True, node.is_personal or is_personal
                their_words.update(theirs)
    if not their_words:
        return said
    own, agreed = [], False
    for sentence in said:
        said_words = words(sentence)
        opening = set(said_words[:3]) - their_words
        agrees = bool(opening & word_list("echoes.agreement")) and not opening & {"said", "wrote"}
        is_own = agrees or agreed or root.branches.keys().isdisjoint(said_words)
        own.append(sentence if is_own else _without_copies(sentence, root))
        agreed = agrees and len(said_words) <= 3
    return own


def _comparable(text: str) -> list[str]:
    return [word for word in words(text) if word not in _PERSONS]


@lru_cache(maxsize=1024)
def _read(user_line: str) -> list[tuple[list[str], bool]]:
    """Each sentence's words, and whether it is personal."""
    found = []
    for sentence in (text for line in visible_lines(user_line) for text in sentences(line.text)):
        said = words(sentence)
        is_personal = sentence.endswith("?") or not _FIRST_PERSON.isdisjoint(said)
        if kept := [word for word in said if word not in _PERSONS]:
            found.append((kept, is_personal and len(kept) > 2))
    return found


def _without_copies(sentence: str, root: _Node) -> str:
    """Nothing if it only frames copies. Otherwise, what follows its last personal copy."""
    said, added = _comparable(sentence), list[str]()
    at = own_from = 0
    while at < len(said):
        node, end, copied = root, at, at
        while end < len(said) and said[end] in node.branches:
            node, end = node.branches[said[end]], end + 1
            copied = end if node.ends or end - at >= _OPENING_WORDS else copied
            own_from = end if node.is_personal else own_from
        if copied == at:
            added.append(said[at])
        at = max(copied, at + 1)
    if len(added) < len(said) and word_list("echoes.frame").issuperset(added):
        return ""
    return _last_words(sentence, len(said) - own_from) if own_from else sentence


def _last_words(sentence: str, count: int) -> str:
    """The end of the sentence as written, holding `count` words that are not pronouns."""
    chunks = sentence.split()
    start = len(chunks)
    while count > 0 and start:
        start -= 1
        count -= len(_comparable(chunks[start]))
    return " ".join(chunks[start:])
