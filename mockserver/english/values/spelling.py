"""Respelling a sentence so that one meaning has one form: "five to seven" becomes "5 to 7"."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from text_to_num import alpha2digit  # type: ignore[import-untyped]

from simmock.mockserver.english.text import word_set
from simmock.mockserver.english.values.rewrites import AFTER_DIGITS, BEFORE_DIGITS, Rewrite

_NUMBER_WORDS = word_set("""
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million first second third fourth fifth sixth seventh eighth ninth tenth
    eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth
    twentieth thirtieth
""")
_NUMBER_WORD = rf"(?:{'|'.join(sorted(_NUMBER_WORDS))})\b"
_NUMBER_RUN = rf"\b(?<!\d ){_NUMBER_WORD}(?:(?:[- ]| and | point ){_NUMBER_WORD}){{0,12}}"
_CUE = re.compile(r"[a-z]+|[&×/%]")
# Only its capitals tell "US" from "us".
_COUNTRY = re.compile(r"\b(?:US\b|U\.S\.(?:A\b\.?)?|United States\b)(?!\$| [Dd]ollar)")
_ACCENT = re.compile("[\u0300-\u036f]")
_compiled = cache(re.compile)  # on first use: most patterns are never needed


def _in_digits(run: re.Match[str]) -> str:
    # A hyphen joins "twenty-five", but parts "five-seven".
    spelt = re.sub(r"(?<!ty)-", " - ", run[0]).replace("ty-", "ty ")
    return str(alpha2digit(spelt, "en", 0))


def _by_cue(rewrites: Sequence[Rewrite]) -> dict[str, list[int]]:
    positions: dict[str, list[int]] = {}
    for position, rewrite in enumerate(rewrites):
        for cue in rewrite.cues.split():
            positions.setdefault(cue, []).append(position)
    return positions


_TO_DIGITS = Rewrite(" ".join(_NUMBER_WORDS), _NUMBER_RUN, _in_digits)
_REWRITES = (*BEFORE_DIGITS, _TO_DIGITS, *AFTER_DIGITS)
_CALLED_FOR = _by_cue(_REWRITES)


def respell(text: str) -> str:
    """The text in lower case, with numbers in digits and set expressions in one wording."""
    text = (_COUNTRY.sub("usa", text) if "U" in text else text).lower()
    if not text.isascii():
        text = _ACCENT.sub("", unicodedata.normalize("NFD", text))
    if cues := _CALLED_FOR.keys() & _CUE.findall(text):
        for position in sorted({position for cue in cues for position in _CALLED_FOR[cue]}):
            _, pattern, replacement = _REWRITES[position]
            text = _compiled(pattern).sub(replacement, text)
    return text
