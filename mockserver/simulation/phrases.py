"""Finding a dataset's phrases in what the agent said.

A phrase matches whole words in any letter case, whatever the spacing, emphasis or style of quotes.
A `{regex}` is run by RE2, which takes linear time.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any

import re2

from mockserver.datasets.model import Phrase
from mockserver.simulation.stance import AUXILIARIES, Stance, stance, tokens
from mockserver.simulation.text import plain

_CONTEXT = 160
"""How many characters to either side of a match are read for a denial or a condition."""
_SURROGATE = re.compile("[\ud800-\udfff]")
_NEW_CLAUSE = re.compile(r"[,;—]| - ")
_ASKING = AUXILIARIES | {"anything", "what", "how", "which", "shall", "and", "so", "but", "need"}
# Both are matched against tokens joined by spaces, up to the phrase and from its end.
_NOT_YET_SO = r"""(?x)
    \b(?: (?:will|\w+'ll|(?:need|have|going)\ to|please)\ (?:confirm|verify|check)\ that
    | (?:will|\w+'ll)\ (?:get|receive|send)\ [^,;]*\ (?:saying|stating)
    | i\ wish | in\ case | should\ you | possible\ that
    | (?:can|could|might|may|about\ to|failed\ to)\ be$ )
    \b(?!.*[,;—])
"""
_NOT_SO_AFTER_ALL = r"""(?x)
    only\ (?:if|when|once)\b
    | (?:is|was|has\ been)\ (?:denied|declined|rejected|refused)\b
    | (?:\w+\ not|\w+n't|cannot)\ (?:yet\ )?(?:be\ |been\ )?
      (?:approved|processed|issued|granted|completed)\b
"""


def mentions(text: str, phrase: Phrase) -> bool:
    """Whether the phrase occurs at all, even in a denial."""
    if not isinstance(phrase, str) and any(_spans(text, phrase)):
        return True  # a pattern may be looking for the Markdown itself
    return any(_spans(plain(text), phrase))


def says(said: Sequence[str], phrase: Phrase) -> bool:
    """Whether the sentences have the phrase outside a denial: the test for `must_say`."""
    return any(found not in ("denied", "doubted") for found, _ in _occurrences(said, phrase))


def affirms(said: Sequence[str], phrase: Phrase) -> bool:
    """Whether the sentences give the phrase as true: the test for `agent_says`."""
    wants_question = label(phrase).rstrip("/").endswith("?")
    return any(
        found == "asserted" and (wants_question or not asked or _opens_question(phrase))
        for found, asked in _occurrences(said, phrase)
    )


def label(phrase: Phrase) -> str:
    """The phrase as reports show it."""
    return phrase if isinstance(phrase, str) else f"/{phrase.regex}/"


def _opens_question(phrase: Phrase) -> bool:
    """A phrase such as "is there anything else" can only be said as a question."""
    first, second, *_ = [*tokens(label(phrase)), "", ""]
    return first in ("how", "what", "anything") or (
        first in AUXILIARIES and second in ("i", "you", "we", "there")
    )


def _occurrences(said: Sequence[str], phrase: Phrase) -> Iterator[tuple[Stance, bool]]:
    """The stance on each match, and whether it is part of a question."""
    text = " ".join(said)
    starts: list[int] = []
    for start, end in _spans(text, phrase):
        starts = starts or [0, *accumulate(len(sentence) + 1 for sentence in said)]
        opening = starts[bisect_right(starts, start) - 1]
        closing = starts[min(bisect_right(starts, max(start, end - 1)), len(said))] - 1
        before = tokens(text[max(opening, start - _CONTEXT) : start])
        matched = tokens(text[start : min(end, start + _CONTEXT)])[:1]
        rest = text[end : min(closing, end + _CONTEXT)]
        asked = "?" in text[max(0, closing - 2) : closing] and not _question_starts_in(rest)
        yield _stance(before, matched, tokens(rest)), asked


def _stance(before: list[str], matched: list[str], after: list[str]) -> Stance:
    """A phrase reports a deed, so it asks more than a fact does: "I'll check that..." is none."""
    found = stance([*before, *matched, *after], len(before), len(before) + len(matched))
    if found != "asserted":
        return found
    is_open = re.search(_NOT_YET_SO, " ".join(before)) or re.match(
        _NOT_SO_AFTER_ALL, " ".join(after)
    )
    return "supposed" if is_open else found


def _question_starts_in(rest: str) -> bool:
    """As in "Your refund has been issued, is there anything else?"."""
    clauses = [tokens(clause) for clause in _NEW_CLAUSE.split(rest)[1:]]
    return any(len(clause) > 2 and clause[0] in _ASKING for clause in clauses)


def _spans(text: str, phrase: Phrase) -> Iterator[tuple[int, int]]:
    if isinstance(phrase, str):
        return (match.span() for match in _literal(phrase).finditer(text))
    if not text.isascii():
        text = _SURROGATE.sub("\ufffd", text)  # RE2 reads UTF-8, which has no lone surrogates
    return (match.span() for match in _pattern(phrase.regex).finditer(text))


@lru_cache(maxsize=4096)
def _literal(phrase: str) -> re.Pattern[str]:
    spelt = plain(phrase).strip() or phrase
    body = r"\s++".join(map(re.escape, spelt.split()))
    # "can" is not a whole word of "can't". Scripts that use no spaces have no word edges.
    start = r"(?<!\w)" if _is_spaced(spelt[:1]) else ""
    end = r"(?!\w|'t\b)" if _is_spaced(spelt[-1:]) else ""
    return re.compile(start + body + end, re.IGNORECASE)


def _is_spaced(character: str) -> bool:
    return character.isalnum() and not "\u2e80" <= character <= "\u9fff"


@lru_cache(maxsize=1024)
def _pattern(regex: str) -> Any:
    return re2.compile(regex)
