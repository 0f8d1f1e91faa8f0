"""A sentence as the rules on facts and refusals read it."""

from functools import lru_cache

from simmock.mockserver.english.lexicon import key, word_list
from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.text import normalised
from simmock.mockserver.english.values import scan

Keys = frozenset[str]

CLAUSE_BREAKS = word_list("conjunctions") | {*",;—-"}
_LONGEST_HEADING = 300


class Keyed:
    """A sentence as tokens, each with its key or its typed value."""

    def __init__(self, text: str, heading: str = "") -> None:
        self.text = text
        self.tokens, self.values = scan(text)
        self.keys = ["" if at in self.values else key(t) for at, t in enumerate(self.tokens)]
        self.present = frozenset(self.keys) - {""}
        self.heading = scan(heading).tokens
        """What introduces the list or the table that it is in."""

    def clause(self, first: int, last: int) -> range:
        """The clause or clauses that those tokens are in."""
        while first > 0 and self.tokens[first - 1] not in CLAUSE_BREAKS:
            first -= 1
        while last + 1 < len(self.tokens) and self.tokens[last + 1] not in CLAUSE_BREAKS:
            last += 1
        return range(first, last + 1)


def keyed_sentences(reading: Reading) -> list[Keyed]:
    """The agent's own sentences. Use it by `Reading.part`."""
    found, heading = [], ""
    for sentence in reading.own:
        line = sentence.line
        if line.kind == "row" or line.depth:
            found.append(Keyed(sentence.text, heading))
        else:
            found.append(Keyed(sentence.text))
            introduces = line.kind == "heading" or sentence.text.endswith(":")
            heading = sentence.text[-_LONGEST_HEADING:] if introduces else ""
    return found


@lru_cache(maxsize=4096)
def keys_in(text: str) -> Keys:
    return Keyed(normalised(text)).present
