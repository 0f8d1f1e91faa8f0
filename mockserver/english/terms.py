"""Text as terms: words and symbols, with one spelling for each.

"Can't" becomes "can not", and "1,200.50" becomes "1200.5".
"""

import re
from functools import lru_cache

from .negation import AUXILIARIES
from .text import WORD, spaced

_TERM = re.compile(rf"{WORD}(?:_{WORD})*+(?:(?<='s) been\b)?|\S")
_AMOUNT = re.compile(r"(\d{1,3}(?:,\d{3})+|\d+)(?:(\.\d*[1-9])0*|\.0+)?")
_WHOLE = {"can't": "can not", "cannot": "can not", "won't": "will not", "shan't": "shall not"}
_ENDINGS = {"t": "not", "ll": "will", "d": "would", "ve": "have", "re": "are", "m": "am"}
_ENDINGS["s been"] = "has been"


def terms(text: str) -> list[str]:
    return [term for written in _TERM.findall(text) for term in _terms_of(written)]


def term_spans(text: str) -> list[tuple[int, int]]:
    """Where in the text each of its terms comes from."""
    return [written.span() for written in _TERM.finditer(text) for _ in _terms_of(written[0])]


def spelt_out(text: str) -> str:
    """The text's terms, with a space on each side of each."""
    return spaced(terms(text))


def has_terms(text: str, wanted: str) -> bool:
    """Whether one spelt-out text has another. "I can" is not said in "I can't"."""
    if wanted.rstrip().rpartition(" ")[2] in AUXILIARIES:
        text = text.replace(f"{wanted}not ", " ")
    return wanted in text


@lru_cache(maxsize=20_000)
def _terms_of(written: str) -> tuple[str, ...]:
    term = written.casefold()
    if amount := _AMOUNT.fullmatch(term):
        return (amount[1].replace(",", "") + (amount[2] or ""),)
    word, _, ending = term.partition("'")
    if term in _WHOLE:
        return tuple(_WHOLE[term].split())
    if ending == "s":
        return (word, "is" if word in ("it", "that", "there", "here", "what") else "'s")
    if ending in _ENDINGS:
        return (word.removesuffix("n") if ending == "t" else word, *_ENDINGS[ending].split())
    if word and ending:  # "l'assurance" has "assurance"
        return (word, "'", ending)
    return (term.replace("elled", "eled").replace("elling", "eling"),)
