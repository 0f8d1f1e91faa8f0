"""A message read once into tokens, for every fact to look through."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache

from simmock.mockserver.reading.negation import (
    AUXILIARIES,
    CONDITIONS,
    REACH,
    STOPS,
    Stance,
    stance,
)
from simmock.mockserver.reading.text import word_set
from simmock.mockserver.reading.values.kinds import Value
from simmock.mockserver.reading.values.scanner import split_tokens, value_of
from simmock.mockserver.reading.values.spelling import respell
from simmock.mockserver.verdicts.facts.layout import as_prose
from simmock.mockserver.verdicts.facts.vocabulary import RANKS, key

_JOINERS = word_set("and or")
_BREAKS = STOPS | _JOINERS | word_set(", ( ) but while whereas though although so because however")
_BREAKS |= CONDITIONS - {"after", "before", "until", "till"}
_LONGEST_TOKEN = 720


class Passage:
    """Tokens in one flat list, with a closing mark after every sentence."""

    __slots__ = ("keys", "present", "sentences", "starts", "values", "words")

    def __init__(self, sentences: Sequence[str]) -> None:
        self.sentences = sentences
        self.words: list[str] = []
        self.starts: list[int] = []
        for sentence in as_prose(sentences):
            self.starts.append(len(self.words))
            self.words += split_tokens(respell(sentence.rstrip(".!?")))
            self.words.append(sentence[-1] if sentence.endswith((":", "?")) else ".")
        meanings = [_meaning(word[:_LONGEST_TOKEN]) for word in self.words]
        self.keys = [key for key, _ in meanings]
        """For each token, its key if it is a word with content."""
        self.values = {at: value for at, (_, value) in enumerate(meanings) if value}
        self.present = set(self.keys)

    def words_in(self, stretch: range) -> list[str]:
        return self.words[stretch.start : stretch.stop]

    def keys_in(self, stretch: range) -> list[str]:
        return self.keys[stretch.start : stretch.stop]

    def stance_at(self, at: int) -> Stance:
        return stance(self.words, at, at + 1)

    def sentence_at(self, at: int) -> str:
        return self.sentences[bisect_right(self.starts, at) - 1]

    def is_asked(self, at: int) -> bool:
        return self.sentence_at(at).endswith("?")

    def is_capitalised(self, at: int) -> bool:
        return self.words[at].title() in self.sentence_at(at)[:_LONGEST_TOKEN]

    def sentence_around(self, at: int) -> range:
        """The positions of the token's sentence, as far as they are within reach."""
        number = bisect_right(self.starts, at)
        end = self.starts[number] if number < len(self.starts) else len(self.words)
        return range(max(self.starts[number - 1], at - 2 * REACH), min(end, at + 2 * REACH))

    def clause_around(self, at: int) -> range:
        words, start, end = self.words, at, at + 1
        first, last = max(0, at - REACH), min(len(words), at + REACH)
        while start > first and (words[start - 1] not in _BREAKS or self._joins(start - 1)):
            start -= 1
        while end < last and words[end] not in _BREAKS:
            end += 1
        return range(start, end)

    def _joins(self, at: int) -> bool:
        """No clause starts in "refunds and exchanges take..." or in "express ($9)"."""
        if self.words[at] == "(":
            return at + 1 in self.values
        if self.words[at] not in _JOINERS or not at or not self.keys[at - 1]:
            return False
        lead = self.words[max(0, at - 3) : at - 1]
        opens = at < 3 or not STOPS.isdisjoint(lead) or "," in lead
        return opens and AUXILIARIES.isdisjoint(lead) and at - 2 not in self.values


@lru_cache(maxsize=10_000)
def _meaning(token: str) -> tuple[str, Value | None]:
    value = value_of(token)
    return (key(token) if not value or token in RANKS else "", value)
