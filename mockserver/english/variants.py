"""Whether a message may have a phrase, written in another way.

It may if it has the phrase's letters and digits in a row, however they are spaced and punctuated.
It may if it has the phrase's main words side by side, in any inflection, and in any order if they
are a name. And it may if the phrase is a date, and it has one that can be the same day.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

from .lexicon import entry, grammar, word_list
from .message import Reading
from .negation import AUXILIARIES
from .spelling import Rewrites, in_digits, rewritten, without_accents
from .text import normalised, stem
from .values import Agreement, Value, compare, parse_value, scan

_LONGEST = 200
_FEWEST_SIGNS = 4
"""The variants of anything shorter would turn up by chance."""
_PIECE = re.compile(
    r"""\d(?:[ ,-]{1,2}\d\b(?![.,]\d))++  # a code that is read out
    | \d++(?:,\d{3}\b)*+(?:(?<!\.\d\d)\.\d\d?(?!\.?\d))?%?
    | [^\W\d_]++(?:'[st]\b)?
    | (?<=\w{4})[.!?](?=\s)  # the end of a sentence, and not of "St."
    | (?<!\S)[/@](?=\w)  # a path or a handle
    | [^\w\s.!?,:;'"/@&()\[\]|*\#—·•-]  # any other sign is meant, as in "<done>"
    """,
    re.VERBOSE,
)
_BEFORE_AN_ADDRESS = re.compile(r"^https?://(?:www\.)?|^www\.")
_ALIKE = {word: forms.split()[-1] for forms in entry("phrases.alike") for word in forms.split()}
_SPOKEN_SIGNS = word_list("phrases.spoken_signs")
_READ_OUT: Rewrites = (
    (" as in ", r"\b([a-z]),? as in [a-z-]{1,20}", r"\1"),
    ("oh", r"\boh\b(?=[ -](?:\d|oh))|(?<=\d[ -])oh\b", "0"),
    ("double", r"\bdouble[ -](\w)\b", r"\1 \1"),
    ("triple", r"\btriple[ -](\w)\b", r"\1 \1 \1"),
)
_OPTIONAL = re.compile(r"(?<=..o)u(?=r)|'s$|[ ,'-]")
"""As the "u" of "favour" is."""
_UMLAUT = re.compile(r"(?<=[aou])e")
_ENDING = re.compile(r"(?:(?<=(.))\1)?(?:ing|ed|[eiys]){0,4}$")


class _Piece(NamedTuple):
    """A word, a number or a sign."""

    written: str
    letters: str
    root: str
    is_main: bool
    """False for what may come and go, as "the" and an initial do."""


def variant_in(reading: Reading, phrase: str) -> str:
    """One in the visible text, or nothing."""
    if wanted := _wanted(phrase):
        said = reading.part(_said)
        reworded = _same_words(reading, wanted, is_name=phrase.istitle())
        for first, last in chain(_same_letters(reading, wanted), reworded):
            return " ".join(piece.written for piece in said[first : last + 1])
    days = values_like(reading, phrase, "date")
    return next((day for day, agreement in days if agreement in ("same", "compatible")), "")


def _same_letters(reading: Reading, wanted: list[_Piece]) -> Iterator[tuple[int, int]]:
    if not (wanted[0].letters and wanted[-1].letters):  # "fault" is no variant of "at fault"
        return
    text, starts = reading.part(_letters)
    sought, at = "".join(piece.letters for piece in wanted), -1
    while (at := text.find(sought, at + 1)) >= 0:
        if at in starts and at + len(sought) in starts:
            yield starts[at], starts[at + len(sought)] - 1


def _same_words(reading: Reading, wanted: list[_Piece], is_name: bool) -> Iterator[tuple[int, int]]:
    """A single word keeps the small ones around it: "manager" is no variant of "my manager"."""
    is_single = sum(piece.is_main and piece.written not in grammar() for piece in wanted) < 2
    roots = [piece.root for piece in wanted if is_single or piece.is_main]
    if not reading.part(_roots).issuperset(roots):
        return
    said = reading.part(_said)
    places = [at for at, piece in enumerate(said) if is_single or piece.is_main]
    for first in (n for n, at in enumerate(places) if said[at].root in roots):
        stretch = places[first : first + len(roots)]
        found = [said[at].root for at in stretch]
        if found == roots or (is_name and sorted(found) == sorted(roots)):
            yield stretch[0], stretch[-1]


def values_like(reading: Reading, phrase: str, kind: str) -> Iterator[tuple[str, Agreement | None]]:
    """If the whole phrase is a value of that kind: each value said, and how the two compare."""
    if (wanted := _value_of(phrase)) and wanted.kind == kind:
        yield from ((written, compare(wanted, said)) for written, said in reading.part(_values))


@lru_cache(maxsize=4096)
def _value_of(phrase: str) -> Value | None:
    return parse_value(normalised(phrase))


def _values(reading: Reading) -> list[tuple[str, Value]]:
    scanned = (scan(sentence.text) for sentence in reading.sentences)
    return [(tokens[at], value) for tokens, values in scanned for at, value in values.items()]


@lru_cache(maxsize=4096)
def _wanted(phrase: str) -> list[_Piece]:
    pieces = _pieces(_BEFORE_AN_ADDRESS.sub("", normalised(phrase)))
    is_telling = _FEWEST_SIGNS <= sum(len(piece.letters) for piece in pieces) <= _LONGEST
    return pieces if is_telling and pieces[-1].written not in AUXILIARIES else []  # "I can not"


def _said(reading: Reading) -> list[_Piece]:
    return _pieces(reading.text)


def _letters(reading: Reading) -> tuple[str, dict[int, int]]:
    """Its letters in a row, and for each place where a piece starts, that piece's number."""
    letters = [piece.letters for piece in reading.part(_said)]
    return "".join(letters), {at: n for n, at in enumerate([0, *accumulate(map(len, letters))])}


def _roots(reading: Reading) -> set[str]:
    return {piece.root for piece in reading.part(_said)}


def _pieces(text: str) -> list[_Piece]:
    text = rewritten(in_digits(without_accents(text.casefold())), _READ_OUT)
    return list(map(_piece, _PIECE.findall(text)))


@lru_cache(maxsize=20_000)
def _piece(written: str) -> _Piece:
    word = _OPTIONAL.sub("", _ALIKE.get(written, written)).replace("z", "s")
    # By the stem alone, "cancellation" would be "cancel". By the ending, "plane" would be "plan".
    root = f"{stem(word)} {_ENDING.sub('', word)}" if word.isalpha() else word
    is_sign, is_initial = written in _SPOKEN_SIGNS, len(word) == 1 and word.isalpha()
    is_main = not (is_sign or written in word_list("determiners") or is_initial)
    return _Piece(written, "" if is_sign else _UMLAUT.sub("", word), root, is_main)
