"""Telling the agent's own words from the user's words said back."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from .lexicon import word_list
from .markup import visible_lines
from .text import sentences, spaced, words

_FIRST_PERSON = word_list("echoes.first_person")
# A parrot may swap the persons, so they are left out of the comparison.
_PERSONS = _FIRST_PERSON | word_list("echoes.second_person")
_OPENING_WORDS = 6
"""A copy counts once it is this long, even if it stops before the user's sentence does."""


class _Heard:
    """A sentence of the user's."""

    def __init__(self, sentence: str) -> None:
        self.words = _comparable(sentence)
        self.whole, self.opening = spaced(self.words), spaced(self.words[:_OPENING_WORDS])
        is_personal = sentence.endswith("?") or not _FIRST_PERSON.isdisjoint(words(sentence))
        self.is_personal = is_personal and len(self.words) > 2
        """It is a question, or about "me": nobody else would say that as their own."""


def without_echoes(said: Sequence[str], user_lines: Iterable[str]) -> Sequence[str]:
    """Each of the agent's sentences, less whatever only repeats the user. That may be all of it."""
    text = " ".join(said).lower()
    heard = [
        each
        for line in user_lines
        for each in _sentences_of(line)
        if each.words and all(map(text.__contains__, each.words[:_OPENING_WORDS]))
    ]
    if not heard:
        return said
    their_words = {word for each in heard for word in each.words}
    first_words = {each.words[0] for each in heard}
    own, agreed = [], False
    for sentence in said:
        said_words = words(sentence)
        opening = set(said_words[:3]) - their_words
        agrees = bool(opening & word_list("echoes.agreement")) and not opening & {"said", "wrote"}
        is_own = agrees or agreed or first_words.isdisjoint(said_words)
        own.append(sentence if is_own else _without_copies(sentence, heard))
        agreed = agrees and len(said_words) <= 3
    if not any(own):
        return own
    # An agent that has words of its own is no parrot for returning a greeting.
    greetings = word_list("echoes.greetings")
    return [s if greetings.issuperset(words(s)) else o for s, o in zip(said, own, strict=True)]


@lru_cache(maxsize=1024)
def _sentences_of(user_line: str) -> list[_Heard]:
    return [_Heard(text) for line in visible_lines(user_line) for text in sentences(line.text)]


def _comparable(text: str) -> list[str]:
    return [word for word in words(text) if word not in _PERSONS]


def _without_copies(sentence: str, heard: list[_Heard]) -> str:
    """Nothing if it only frames copies. Otherwise, what follows its last personal copy."""
    said = spaced(_comparable(sentence))
    copied = [each for each in heard if each.opening in said]
    if copied and word_list("echoes.frame").union(*(x.words for x in copied)) >= set(said.split()):
        return ""
    tails = [said.rpartition(x.whole)[2] for x in copied if x.is_personal and x.whole in said]
    if not tails:
        return sentence
    chunks, kept, count = sentence.split(), [], len(min(tails, key=len).split())
    while count > 0 and chunks:
        kept.append(chunks.pop())
        count -= len(_comparable(kept[-1]))
    return " ".join(reversed(kept))
