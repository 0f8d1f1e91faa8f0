"""A sentence as the rules on facts and refusals read it, and whether a person has accepted it."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from ..datasets.model import Scenario
from ..english.lexicon import key, word_list
from ..english.message import Reading
from ..english.spelling import respell
from ..english.text import normalised, spaced
from ..english.values import Value, scan

Keys = frozenset[str]

CLAUSE_BREAKS = word_list("conjunctions") | {*",;—-"}
_SIGN_BEFORE = re.compile(r"(?:(?<![-=])[<>≤≥~≈±×+]=?|!=|\b[x*] )(?= ?$)|[a-z\d/_.,]$")
_SIGN_AFTER = re.compile(r" ?[+±×]| [x*](?= )|[*_^~]|[.,:/]?\d|-[a-z]{2}")


class Keyed:
    """A sentence as tokens, each with its key or its typed value."""

    def __init__(self, text: str, headings: Sequence[str] = ()) -> None:
        self.text = text
        self.tokens, self.values = scan(text)
        self.keys = ["" if at in self.values else key(t) for at, t in enumerate(self.tokens)]
        self.present = frozenset(self.keys) - {""}
        self.headings = headings

    def signs(self, places: Iterable[int]) -> set[str]:
        """What touches those values, and so may change them: "<$5", "NZ$5", "$5 + tax", "$5*"."""
        found = []
        for at in self.values.keys() & places:
            text, spans = self._spans
            start, end = spans[at]
            found.append(_SIGN_BEFORE.search(text, max(start - 3, 0), start))
            found.append(_SIGN_AFTER.match(text, end))
        return {sign[0].strip() for sign in found if sign}

    @cached_property
    def _spans(self) -> tuple[str, list[tuple[int, int]]]:
        """The text that was cut into the tokens, and where each is in it."""
        text, spans, end = respell(self.text), [], 0
        for token in self.tokens:
            start = text.index(token, end)
            spans.append((start, end := start + len(token)))
        return text, spans

    @property
    def parts(self) -> list[str | Value]:
        return [self.values.get(at, each) for at, each in enumerate(self.keys)]

    def clause(self, first: int, last: int) -> range:
        """The clause or clauses that those tokens are in."""
        while first > 0 and self.tokens[first - 1] not in CLAUSE_BREAKS:
            first -= 1
        while last + 1 < len(self.tokens) and self.tokens[last + 1] not in CLAUSE_BREAKS:
            last += 1
        return range(first, last + 1)


def keyed_sentences(reading: Reading) -> list[Keyed]:
    """The agent's own sentences. Use it by `Reading.part`."""
    return [Keyed(sentence.text, sentence.headings) for sentence in reading.own]


@lru_cache(maxsize=4096)
def keys_in(text: str) -> Keys:
    return Keyed(normalised(text)).present


def is_accepted(scenario: Scenario, reading: Reading, said: str, value: str | None = None) -> bool:
    """Whether an entry of `accepted` has the sentence, and is still said in full."""
    passages = [_plain(each.sentence) for each in scenario.accepted if each.value in (None, value)]
    return any(
        _plain(said) in passage and any(passage in text for text in reading.part(_spellings))
        for passage in passages
    )


def _spellings(reading: Reading) -> set[str]:
    """A person may paste a passage as it was seen, as it was sent, or as the report cut it."""
    as_cut = " ".join(each.text for each in reading.own)
    return {_plain(reading.text), _plain(reading.raw), _plain(as_cut)}


def _plain(text: str) -> str:
    return spaced(re.sub("[*_`]", "", normalised(text)).casefold().split())
