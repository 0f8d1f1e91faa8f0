"""Plain text, cut into sentences and tokens. Everything here takes linear time."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import snowballstemmer

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff"
"""The scripts that put no spaces between words, from Thai to Chinese, as ranges for a pattern."""

_TYPED = str.maketrans("‘’ʼ´′“”‐‑‒–−", "'''''\"\"-----")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff\ud800-\udfff]")
# Normalising sorts each run of combining marks in quadratic time. Unicode's own limit is 30.
_PILED_MARKS = re.compile(r"([^\w\x00-\x7f]{30})[^\w\x00-\x7f]+")
_SENTENCE_END = re.compile(
    r"""[.!?] (?:
        (?<!\b[ap]\.m\.) (?<!\b[dm]r\.) (?<!\b(?:ms|st|vs)\.) (?<!\bmrs\.) (?<!\bapprox\.)
        (?<!\b(?:e\.g|i\.e|u\.s|p\.o)\.) (?<!\d\ [nsew]\.)
        (?! (?:(?<=\b(?:jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec|ext)\.) | (?<=\bsept\.)
            | (?<=\bno\.)) \ \d )
        (?: ["')]?(?=\s|$) | "(?=[}\]]|,\ ?"|,$) )  # the second ends a string in JSON
      | (?<=\b[ap]\.m\.) (?=\ (?-i:[A-Z][a-z]*)\b(?<!day))
      | (?<=[a-z\d]{2}.) (?=(?-i:[A-Z][a-z]+)\ ) )""",
    re.IGNORECASE | re.VERBOSE,
)
_LETTERS = rf"(?:[^\W_{UNSPACED}]++|[\u0300-\u036f\u0900-\u0dff])"
WORD = (
    r"(?:[a-z]++(?![^ ,.])"  # most are plain, and found sooner by this
    rf"|\d++(?:[.,:]\d++)++{_LETTERS}*+|{_LETTERS}++(?:'{_LETTERS}++)?+|[{UNSPACED}])"
)
"""A word, a whole number such as "1,200.50", or one character of a script that has no spaces."""
TOKEN = rf"{WORD}|[,;:()—.!?|]|(?<= )-(?= )"
_WORD, _TOKEN = re.compile(WORD), re.compile(TOKEN)
_LONGEST_WORD = 40


def normalised(text: str) -> str:
    """The text with one form for each letter, and the quotes and dashes that a keyboard has."""
    if text.isascii():
        return text
    text = _INVISIBLE.sub("", text.translate(_TYPED))
    return unicodedata.normalize("NFKC", _PILED_MARKS.sub(r"\1", text))


def sentences(text: str) -> list[str]:
    """The sentences of plain text, each with its closing mark. A line break also ends one."""
    found = _SENTENCE_END.sub(lambda end: f"{end[0]}\n", text).split("\n")
    return list(filter(None, map(str.strip, found)))


def words(text: str) -> list[str]:
    """The words in lower case. `order_number` is two words and "don't" is one."""
    return _WORD.findall(text.lower())


def tokens(text: str) -> list[str]:
    """The words in lower case, and the punctuation that parts clauses."""
    return _TOKEN.findall(text.lower())


def spaced(said: Iterable[str]) -> str:
    """With a space on each side of each token, so that a search finds only whole ones."""
    return f" {' '.join(said)} "


def compact_pattern(source: str) -> re.Pattern[str]:
    """Compile a pattern in which a line break means nothing and a space is a space."""
    return re.compile(re.sub(r"\n *", "", source))


def name_words(name: str) -> list[str]:
    """The words of a field's name, whether in snake_case, camelCase or plain English."""
    return words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))


def stem(word: str) -> str:
    """What a lower-case word shares with its inflections: "refunds" and "refunded" give one."""
    return _stem(word) if len(word) <= _LONGEST_WORD else word


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    # A stemmer must not be shared between threads, and making one costs next to nothing.
    return str(snowballstemmer.stemmer("english").stemWord(word))
