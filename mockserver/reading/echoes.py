"""Telling the agent's own words from the user's words said back."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from simmock.mockserver.reading.markup import VisibleLine
from simmock.mockserver.reading.sentence import Sentence
from simmock.mockserver.reading.text import plain, sentences, word_set, words

_FIRST_PERSON = word_set("i me my mine we our us i'm i've i'd i'll")
# A parrot may swap the pronouns, so they are left out of the comparison.
_PRONOUNS = _FIRST_PERSON | word_set("you your yours you're you've you'd you'll am are")
_FRAME = word_set("""
    said say saying wrote asked asking mentioned told echo echoing repeat received got heard hear
    understand understood see message user input reply response re to that it so ok okay about
    thanks thank for
""")
_AGREEMENT = word_set("yes yep correct right indeed exactly confirmed absolutely")
_OPENING_WORDS = 6
"""A copy counts once it is this long, even if it stops before the user's sentence does."""


class _Said(NamedTuple):
    """A sentence of the user's."""

    words: tuple[str, ...]
    opening: str
    is_personal: bool
    """A question, or about "me": nobody else would say it as their own."""


def own_sentences(agent_text: str, user_lines: Iterable[str]) -> list[str]:
    said = [Sentence(text, VisibleLine(text)) for text in sentences(plain(agent_text))]
    return [sentence.text for sentence in without_echoes(said, user_lines)]


def without_echoes(said: Sequence[Sentence], user_lines: Iterable[str]) -> Sequence[Sentence]:
    """The agent's sentences, less whatever only repeats the user."""
    whole = _comparable(words(" ".join([sentence.text for sentence in said])))
    copied = [theirs for line in user_lines for theirs in _read(line) if theirs.opening in whole]
    if not copied:
        return said
    own, agreed = [], False
    their_words = {word for theirs in copied for word in theirs.words}
    for sentence in said:
        said_words = words(sentence.text)
        opening = set(said_words[:3]) - their_words
        agrees = not _AGREEMENT.isdisjoint(opening) and opening.isdisjoint(("said", "wrote"))
        if kept := sentence.text if agrees or agreed else _without_copies(sentence.text, copied):
            own.append(sentence if kept == sentence.text else Sentence(kept, sentence.line))
        agreed = agrees and len(said_words) <= 3
    return own


def _comparable(said: Iterable[str]) -> str:
    return f" {' '.join([word for word in said if word not in _PRONOUNS])} "


@lru_cache(maxsize=1024)
def _read(user_line: str) -> tuple[_Said, ...]:
    found = []
    for sentence in sentences(plain(user_line)):
        said = words(sentence)
        if kept := tuple(_comparable(said).split()):
            personal = sentence.endswith("?") or not _FIRST_PERSON.isdisjoint(said)
            found.append(_Said(kept, _comparable(kept[:_OPENING_WORDS]), personal))
    return tuple(found)


def _without_copies(sentence: str, copied: list[_Said]) -> str:
    """The sentence from where the last copy in it ends."""
    for said in copied:
        lead, found, rest = _comparable(words(sentence)).partition(said.opening)
        if not found:
            continue
        following, remaining = rest.split(), said.words[_OPENING_WORDS:]
        pairs = enumerate(zip(following, remaining, strict=False))
        shared = next((at for at, (a, b) in pairs if a != b), min(len(following), len(remaining)))
        added = following[shared:]
        bare = _FRAME.issuperset(lead.split()) and _FRAME.issuperset(added)
        if bare:
            return ""
        if said.is_personal and len(said.words) > 2 and shared == len(remaining):
            sentence = _last_words(sentence, len(added))
    return sentence


def _last_words(sentence: str, count: int) -> str:
    """The end of the sentence as written, holding `count` words that are not pronouns."""
    chunks = sentence.split()
    start = len(chunks)
    while count > 0 and start:
        start -= 1
        count -= len(_comparable(words(chunks[start])).split())
    return " ".join(chunks[start:])
