"""Numbers that are written in words, put into digits."""

import re
from itertools import takewhile

from simmock.mockserver.english.lexicon import entry

_CARDINALS = dict(zip(entry("cardinals").split(), [*range(20), *range(20, 100, 10)], strict=True))
_ORDINALS = dict(zip(entry("ordinals").split(), [*range(1, 21), 30], strict=True))
_VALUES = _CARDINALS | _ORDINALS
_SCALES = {"million": 1_000_000, "thousand": 1_000, "hundred": 100}

_GOES_ON = "|".join([*_CARDINALS, *_SCALES])  # an ordinal ends its number
_ANY = "|".join([*_VALUES, *_SCALES])
_RUN = re.compile(rf"\b(?<!\d )(?:(?:{_GOES_ON})(?:[- ]| and | point )){{0,12}}(?:{_ANY})\b")


def in_digits(text: str) -> str:
    """The text must be in lower case."""
    return _RUN.sub(_run_in_digits, text)


def _run_in_digits(run: re.Match[str]) -> str:
    # A hyphen joins "twenty-five", but parts "five-seven".
    words = re.sub(r"(?<=ty)-|-(?=hun|thou|mil)", " ", run[0]).replace("-", " - ").split()
    pieces = []
    while words:
        number, words = _read(words, list(_SCALES))
        if number is None:
            pieces.append(words.pop(0))
            continue
        values = (_CARDINALS.get(word, -1) for word in words[1:] if words[0] == "point")
        if decimals := "".join(map(str, takewhile(range(10).__contains__, values))):
            pieces.append(f"{number}.{decimals}")
            words = words[1 + len(decimals) :]
        else:
            pieces.append(str(number))
    is_ordinal = run[0].endswith(tuple(_ORDINALS))
    return " ".join(pieces) + (run[0][-2:] if is_ordinal else "")


def _read(words: list[str], scales: list[str]) -> tuple[int | None, list[str]]:
    """The number that the words begin with, if any, and the words after it."""
    if not scales:
        match [_VALUES.get(word) for word in words[:2]]:
            case [int(tens), int(unit)] if tens >= 20 and 0 < unit < 10:
                return tens + unit, words[2:]
            case [int(number), *_]:
                return number, words[1:]
        return None, words
    scale, *smaller = scales
    times, rest = _read(words, smaller)
    if rest[:1] != [scale]:
        return times, rest
    number = (times or 1) * _SCALES[scale]
    more, after = _read(rest[2:] if rest[1:2] == ["and"] else rest[1:], smaller)
    if more is None or after[:1] == [scale]:  # "one hundred and two hundred" is two numbers
        return number, rest[1:]
    return number + more, after
