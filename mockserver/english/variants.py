"""The other ways in which a wording or a name may be written: inflected, respaced or shortened."""

import re
from functools import lru_cache

from .lexicon import entry, grammar
from .message import Reading
from .negation import AUXILIARIES
from .spelling import without_accents
from .text import name_words

_LONGEST = 200
_FEWEST_LETTERS = 4
"""The variants of a shorter word would turn up by chance."""
_ALIKE = {word: forms.split() for forms in entry("phrases.alike") for word in forms.split()}
_AROUND_AN_ADDRESS = re.compile(r"^https?://(?:www\.)?|^www\.")
_PLAIN = re.compile(r"\w[\w\s,.&'/-]*")
"""Any other sign is part of what is meant, as in "<done>" and "20% off"."""
_CODE = re.compile(r"(?=.*[a-z])(?=.*\d)[a-z\d]{6,}")
"""It may be said in groups, as an IBAN is."""
_FULL_NAME = re.compile(r"[A-Z][a-z]+ [A-Z][a-z]+")
_GAP = r"(?:[^\w.!?]|\.(?!\s)){0,4}"
"""Anything but the end of a sentence."""


def variant_in(reading: Reading, phrase: str) -> str:
    """The first in the visible text, or nothing."""
    cue, pattern = _variants(phrase)
    if pattern is None:
        return ""
    text = reading.part(_plain_text)
    found = pattern.search(text) if cue in text else None
    return found[0] if found else ""


def _plain_text(reading: Reading) -> str:
    return _plain(reading.text).lower()


def _plain(text: str) -> str:
    return without_accents(text).replace("&", "and")


@lru_cache(maxsize=4096)
def _variants(phrase: str) -> tuple[str, re.Pattern[str] | None]:
    """A few letters that they all have, which spare most messages the search, and their pattern."""
    written = _plain(_AROUND_AN_ADDRESS.sub("", phrase))
    is_wording = _PLAIN.fullmatch(written) and (
        sum(map(str.isalpha, written)) >= _FEWEST_LETTERS or _CODE.fullmatch(written.lower())
    )
    said = name_words(written)
    if not is_wording or len(written) > _LONGEST or said[-1] in AUXILIARIES:  # "I can", "I can't"
        return "", None
    forms = [_forms(word) for word in said]
    pattern = _GAP.join(forms)
    if _FULL_NAME.fullmatch(written):
        pattern += rf"|{forms[1]}, ?{forms[0]}|{forms[0]} [a-z]\.? {forms[1]}"
    whole = (word for word in said if word.isalpha() and word not in _ALIKE)
    cue = max(whole, key=len, default="")[:-1]
    return cue, re.compile(rf"(?<!\w)(?<!\d[.,])(?:{pattern})(?![\w%]|[.,]\d)")


def _forms(word: str) -> str:
    if word in _ALIKE:
        return rf"(?:{'|'.join(_ALIKE[word])})\.?"
    if _CODE.fullmatch(word):
        return "[ -]?".join(word)
    if len(word) <= 2 or not word.isalpha() or word in grammar():
        return re.escape(word)
    if word.endswith("e"):
        return f"{word[:-1]}(?:e[sd]?|e?ing)"
    if word.endswith("y"):
        return f"{word[:-1]}(?:ys?|ie[sd]|yed|ying)"
    if re.search("[^s]s$", word) and len(word) > _FEWEST_LETTERS:
        return f"{word}?"
    return f"{word}(?:e?s|{word[-1]}?(?:ed|ing))?"
