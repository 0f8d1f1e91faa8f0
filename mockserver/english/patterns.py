r"""Running a dataset's `{regex}` on RE2, with `\b` and `\w` that know the letters of every script.

RE2's own know only ASCII, and it has no lookaround to build better ones from. So each character of
the text is put between two ASCII marks, which are digits if it is a letter and brackets if it is
not, and each character of the pattern is made to expect such marks. `\b` then sees only the marks.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import re2

from ..text.decoding import HALF
from .text import UNSPACED

_NEEDS_LETTERS = re.compile(r"\\[bBwW]")
_QUOTED = re.compile(r"\\Q(.*?)(?:\\E|\Z)|\\.", re.DOTALL)
_PIECE = re.compile(
    r"""(?P<syntax> \\[bBAz] | \(\?[^:)>]*[:)>] | \{\d+,?\d*\} | [()|*+?^$] )
    | \[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]
    | \\[pPx]\{[^}]*\} | \\[pP]. | \\x.. | \\[0-7]{1,3} | \\?.""",
    re.VERBOSE | re.DOTALL,
)


def spans(regex: str, text: str) -> Iterator[tuple[int, int]]:
    """Where the pattern matches. It takes linear time, whatever the pattern."""
    if not text.isascii():
        text = HALF.sub("\ufffd", text)  # RE2 reads UTF-8, which has no lone surrogates
        if _NEEDS_LETTERS.search(regex):
            cells = {ord(character): _cell(character, regex.isascii()) for character in set(text)}
            found = (match.span() for match in _marked(regex).finditer(text.translate(cells)))
            return ((start // 3, end // 3) for start, end in found if start % 3 == 0)
    return (match.span() for match in _compiled(regex).finditer(text))


def _cell(character: str, is_ascii_pattern: bool) -> str:
    if character == "\n":
        return "\n\n\n"  # so that (?m) still finds the lines' ends
    if character.isascii():
        return f"0{character}1" if character.isalnum() or character == "_" else f"<{character}>"
    # In Chinese text, "VIP" is a word although letters touch it on both sides.
    is_apart = is_ascii_pattern and re.match(f"[{UNSPACED}]", character)
    is_letter = unicodedata.category(character)[0] in "LMN" and not is_apart
    return f"2{character}1" if is_letter else f"<{character}>"


@lru_cache(maxsize=1024)
def _compiled(regex: str) -> Any:
    return re2.compile(unicodedata.normalize("NFC", regex))


@lru_cache(maxsize=1024)
def _marked(regex: str) -> Any:
    unquoted = _QUOTED.sub(lambda match: re2.escape(match[1]) if match[1] else match[0], regex)
    return re2.compile(_PIECE.sub(_with_marks, unicodedata.normalize("NFC", unquoted)))


def _with_marks(piece: re.Match[str]) -> str:
    atom = piece[0]
    if piece["syntax"]:
        return atom
    # A line break's marks go only with each other, or a match could start inside a character.
    if r"\w" not in atom and r"\W" not in atom:
        return rf"(?:[02<]{atom}[1>]|\n{atom}\n)"
    takes_letters = (r"\w" in atom) != atom.startswith("[^")
    any_letter = "|2.1" if takes_letters else ""
    return rf"(?:[0<]{atom}[1>]|\n{atom}\n{any_letter})"
