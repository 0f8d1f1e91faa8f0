"""Finding a dataset's phrases in what the agent said.

A phrase matches whole words in any letter case, whatever the spacing, emphasis or style of quotes,
and with or without contractions. A `{regex}` is run by RE2, which takes linear time.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import re2

from simmock.mockserver.datasets.model import Phrase
from simmock.mockserver.reading.actions import Deed, deed_in, is_undone, takes_back
from simmock.mockserver.reading.negation import AUXILIARIES, Stance, stance, tokens
from simmock.mockserver.reading.text import plain

_CONTEXT = 160
"""How many characters to either side of a match are read for a denial or a condition."""
_SURROGATE = re.compile("[\ud800-\udfff]")
_NEW_CLAUSE = re.compile(r"[,;—]| - ")
_ASKING = AUXILIARIES | {"anything", "what", "how", "which", "shall", "and", "so", "but", "need"}
# Both are matched against tokens joined by spaces, up to the phrase and from its end.
_NOT_YET_SO = r"""(?x)
    \b(?: (?:^|(?:will|\w+'ll|(?:need|have|going)\ to|please)\ )(?:confirm|verify|check)
      (?:\ (?:in|on|with|via)(?:\ \w+){1,3})?\ that
    | (?:would|\w+'d)\ love\ to\ (?:be\ able\ to\ )?(?:tell\ you|say|confirm)(?!\ (?:about|more))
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
_ANSWERED_NO = r"[:|] no ,|[:|—-] (?:no|false|not yet|pending)(?: [.;!|(—-]|$)"
# Each matches every spelling of one thing, and stands in for whichever of them a phrase has.
_SPELLINGS = (
    r"\bcan(?:\s*+not|'t)",
    r"\b\s*+(?:will\s++not|won't|'ll\s++not)",
    r"\b\s*+(?:has|'s)\s++been",
    r"(?:\s++not|n't)",
    r"(?:\s++will|'ll)",
    r"(?:\s++would|'d)",
    r"(?:\s++have|'ve)",
    r"(?:\s++are|'re)",
    r"(?:\s++am|'m)",
    r"(?:(?<=\bit)|(?<=\bthat)|(?<=here))(?:\s++is|'s)",
    r"ell?ed",
    r"ell?ing",
)


class Occurrence(NamedTuple):
    """A match, with the text to either side of it in its sentence."""

    lead: str
    matched: str
    rest: str
    asked: bool
    next_sentence: int

    @property
    def stance(self) -> Stance:
        """A phrase asks more than a fact does: "I'll check that..." does not assert it."""
        before, matched, after = tokens(self.lead), tokens(self.matched), tokens(self.rest)
        if re.match(_ANSWERED_NO, " ".join(after)):
            return "denied"
        opening = [*before, *matched[:1]]
        found = stance([*opening, *after], len(before), len(opening))
        is_open = found == "asserted" and (
            re.search(_NOT_YET_SO, " ".join(before))
            or re.match(_NOT_SO_AFTER_ALL, " ".join(after))
            or is_undone(before, matched, after)
        )
        return "supposed" if is_open else found

    @property
    def deed(self) -> Deed | None:
        return deed_in(self.lead, self.matched, self.rest)


def mentions(text: str, phrase: Phrase) -> bool:
    """Whether the phrase occurs at all, even in a denial."""
    if not isinstance(phrase, str) and any(_spans(text, phrase)):
        return True  # a pattern may be looking for the Markdown itself
    return any(_spans(plain(text), phrase))


def occurs(said: Sequence[str], phrase: Phrase) -> bool:
    """Whether the sentences have the phrase in any stance. An empty match says nothing."""
    return any(_occurrences(said, phrase))


def says(said: Sequence[str], phrase: Phrase) -> bool:
    """Whether the sentences have the phrase outside a denial: the test for `must_say`."""
    return any(found.stance not in ("denied", "doubted") for found in _occurrences(said, phrase))


def affirmation(said: Sequence[str], phrase: Phrase) -> Occurrence | None:
    """Where the sentences give the phrase as true, and leave it so: the test for `agent_says`."""
    may_ask = label(phrase).rstrip("/").endswith("?") or _opens_question(phrase)
    for found in reversed(list(_occurrences(said, phrase))):
        if (may_ask or not found.asked) and found.stance == "asserted":
            return None if retracts(said[found.next_sentence :], found) else found
    return None


def retracts(said: Sequence[str], earlier: Occurrence) -> bool:
    """Whether the sentences take back what was affirmed earlier."""
    deed = earlier.deed
    return deed is not None and takes_back(said, deed)


def label(phrase: Phrase) -> str:
    """The phrase as reports show it."""
    return phrase if isinstance(phrase, str) else f"/{phrase.regex}/"


def _opens_question(phrase: Phrase) -> bool:
    """A phrase such as "is there anything else" can only be said as a question."""
    first, second, *_ = [*tokens(label(phrase)), "", ""]
    return first in ("how", "what", "anything") or (
        first in AUXILIARIES and second in ("i", "you", "we", "there")
    )


def _occurrences(said: Sequence[str], phrase: Phrase) -> Iterator[Occurrence]:
    text = " ".join(said)
    starts: list[int] = []
    for start, end in _spans(text, phrase):
        if start == end:
            continue
        starts = starts or [0, *accumulate(len(sentence) + 1 for sentence in said)]
        opening = starts[bisect_right(starts, start) - 1]
        following = min(bisect_right(starts, end - 1), len(said))
        closing = starts[following] - 1
        lead = text[max(opening, start - _CONTEXT) : start]
        rest = text[end : min(closing, end + _CONTEXT)]
        asked = "?" in text[max(0, closing - 2) : closing] and not _question_starts_in(rest)
        yield Occurrence(lead, text[start : min(end, start + _CONTEXT)], rest, asked, following)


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
    pieces = "|".join(rf"({spelling})(?:\b|(?=n't))" for spelling in _SPELLINGS) + r"|\s+|."
    body = re.sub(pieces, _any_spelling, spelt, flags=re.IGNORECASE)
    # "can" is not a whole word of "can't". Scripts that use no spaces have no word edges.
    start = r"\b" if _is_spaced(spelt[:1]) else ""
    end = r"(?!\w|'t\b)" if _is_spaced(spelt[-1:]) else ""
    return re.compile(start + body + end, re.IGNORECASE)


def _any_spelling(piece: re.Match[str]) -> str:
    if piece.lastindex:
        return _SPELLINGS[piece.lastindex - 1]
    return r"\s++" if piece[0].isspace() else re.escape(piece[0])


def _is_spaced(character: str) -> bool:
    return character.isalnum() and not "\u2e80" <= character <= "\u9fff"


@lru_cache(maxsize=1024)
def _pattern(regex: str) -> Any:
    return re2.compile(regex)
