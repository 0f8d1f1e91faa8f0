"""A message as one list of tokens, for every fact to look through."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache

from simmock.mockserver.reading.markup import VisibleLine
from simmock.mockserver.reading.message import Reading
from simmock.mockserver.reading.negation import (
    AUXILIARIES,
    CONDITIONS,
    REACH,
    STOPS,
    Stance,
    stance,
)
from simmock.mockserver.reading.sentence import Sentence
from simmock.mockserver.reading.text import word_set
from simmock.mockserver.reading.values import Value, parse_value, scan
from simmock.mockserver.verdicts.facts.vocabulary import RANKS, key

_JOINERS = word_set("and or")
_BREAKS = STOPS | _JOINERS | word_set(", ( ) but while whereas though although so because however")
_BREAKS |= CONDITIONS - {"after", "before", "until", "till"}
_EMPTY_LABELS = word_set("value detail details info information answer description item field")
_LONGEST_WORD = 100
_SENTENCES_BACK = 2


class Passage:
    """Every sentence ends with a closing mark, so a token always has a neighbour on each side."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.words: list[str] = []
        self.values: dict[int, Value] = {}
        self.sentences = sentences
        self.starts: list[int] = []
        self._headings = list(_headings(sentences))
        for sentence in sentences:
            self.starts.append(len(self.words))
            for text in _as_prose(sentence):
                tokens, values = scan(text)
                self.values.update({len(self.words) + at: value for at, value in values.items()})
                self.words += tokens
                if not tokens or tokens[-1] not in ".!?:":
                    self.words.append(".")
        self.starts.append(len(self.words))
        self.keys = [key(word[:_LONGEST_WORD]) for word in self.words]
        """For each token, its key if it is a word with content."""
        for at in self.values:
            self.keys[at] = self.keys[at] if self.words[at] in RANKS else ""
        self.present = set(self.keys)

    def words_in(self, stretch: range) -> list[str]:
        return self.words[stretch.start : stretch.stop]

    def keys_in(self, stretch: range) -> list[str]:
        return self.keys[stretch.start : stretch.stop]

    def stance_at(self, at: int) -> Stance:
        return stance(self.words, at, at + 1)

    def sentence_at(self, at: int) -> Sentence:
        return self.sentences[bisect_right(self.starts, at) - 1]

    def is_asked(self, at: int) -> bool:
        return self.sentence_at(at).is_question

    def is_capitalised(self, at: int) -> bool:
        return self.words[at].capitalize() in self.sentence_at(at).text[:1000]

    def sentence_around(self, at: int) -> range:
        """The positions of the token's sentence, as far as they are within reach."""
        number = bisect_right(self.starts, at)
        start, end = self.starts[number - 1 : number + 1]
        return range(max(start, at - 2 * REACH), min(end, at + 2 * REACH))

    def clause_around(self, at: int) -> range:
        words, start, end = self.words, at, at + 1
        sentence = self.sentence_around(at)
        first, last = max(sentence.start, at - REACH), min(sentence.stop - 1, at + REACH)
        while start > first and (words[start - 1] not in _BREAKS or self._joins(start - 1)):
            start -= 1
            while words[start] == ")" and "(" in words[first:start]:
                start = words.index("(", first)
        while end < last and words[end] not in _BREAKS:
            end += 1
        return range(start, end)

    def earlier_clauses(self, clause: range) -> Iterator[range]:
        """Where a clause may find its subject, nearest first. A list's entry looks to its head."""
        number, end = bisect_right(self.starts, clause.start) - 1, clause.start - 1
        for _ in range(_SENTENCES_BACK + 1):
            while end > max(self.starts[number], clause.start - 8 * REACH):
                earlier = self.clause_around(end - 1)
                yield earlier
                end = earlier.start - 1
            line = self.sentences[number].line
            is_entry = line.kind in ("item", "row") and line is not self.sentences[number - 1].line
            number = self._headings[number] if is_entry else number - 1
            if number < 0:
                return
            end = self.starts[number + 1] - 1

    def _joins(self, at: int) -> bool:
        """No clause starts in "refunds and exchanges take", "express ($9)" or "express - $9"."""
        word = self.words[at]
        if word == ")":
            return self.words[at + 1] in AUXILIARIES | {":"}
        if word in "(-—":
            return at + 1 in self.values and (word == "(" or at - 1 not in self.values)
        if word not in _JOINERS or not at or not self.keys[at - 1]:
            return False
        lead = self.words[max(0, at - 3) : at - 1]
        opens = at < 3 or not STOPS.isdisjoint(lead) or "," in lead
        return opens and AUXILIARIES.isdisjoint(lead) and at - 2 not in self.values


def passage_of(reading: Reading) -> Passage:
    return Passage(reading.own)


@lru_cache(maxsize=1024)
def read_text(text: str) -> Passage:
    """A user's line, a goal, or a fact's name or value."""
    return Passage(Reading(text).sentences or [Sentence(text, VisibleLine(text))])


def _headings(sentences: Sequence[Sentence]) -> Iterator[int]:
    """For each sentence, the number of the nearest one above it that is less deeply nested."""
    open_lines: list[tuple[int, int]] = []
    for number, sentence in enumerate(sentences):
        line = sentence.line
        depth = line.depth + (line.kind == "row")
        while open_lines and open_lines[-1][0] >= depth:
            open_lines.pop()
        yield open_lines[-1][1] if open_lines else -1
        open_lines.append((depth, number))


def _as_prose(sentence: Sentence) -> list[str]:
    """The row "Refund | 5 days" under "Step | Time" reads "Step: Refund. Refund Time: 5 days"."""
    cells, columns = sentence.line.cells, sentence.line.columns
    if not cells and sentence.text.count(" | ") == 1:
        cells = tuple(sentence.text.strip("| ").split(" | "))
    if len(cells) < 2 or sentence.line.kind == "heading":
        return [sentence.text]
    if len(columns) != len(cells):
        columns = ("",) * len(cells)
    row = "" if parse_value(cells[0]) else cells[0]
    labels = ["" if column.lower() in _EMPTY_LABELS else column for column in columns]
    return [
        f"{row if at else ''} {label}: {cell}".lstrip(" :")
        for at, (label, cell) in enumerate(zip(labels, cells, strict=True))
    ]
