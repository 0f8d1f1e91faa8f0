"""Respelling a sentence so that one meaning has one form: "five to seven" becomes "5 to 7"."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from .lexicon import any_of, entry
from .text import compact_pattern

_VALUES = dict(zip(entry("cardinals").split(), [*range(20), *range(20, 100, 10)], strict=True))
_ORDINALS = dict(zip(entry("ordinals").split(), [*range(1, 21), 30], strict=True))
_SCALES = {"million": 1_000_000, "thousand": 1_000, "hundred": 100}
_GOES_ON = "|".join([*_VALUES, *_SCALES])  # an ordinal ends its number
_VALUES |= _ORDINALS
_RUN = compact_pattern(rf"""\b(?:a (?=hundred|thousand|million))?(?<!\d )
    (?:(?:{_GOES_ON})(?:[- ]| and | point )){{0,12}}(?:{_GOES_ON}|{any_of("ordinals")})\b""")

_PERIOD = r"(?:business |working |full |calendar )?(?:minute|hour|day|week|month|year)"
_CLOCK = r"\d\d?(?::\d\d)?"
_AMOUNT = r"[$€£]?\d[\d,.:]{0,15}+%?"
_FEE = r"(?:fee|charge|cost|penalty)s?\b"
_AT_ALL = r"(?: you)?(?: anything|(?= for))"
_ACCENT = re.compile("[\u0300-\u036f]")
_compiled = cache(re.compile)  # on first use: most patterns are never needed


def _both_halves_of_day(match: re.Match[str]) -> str:
    """Give "9-5 pm" its missing "am", and "2-4 pm" its missing "pm"."""
    first, last = (int(match[group].partition(":")[0]) % 12 for group in (1, 2))
    half = match[3] if first <= last else "ap"[match[3] == "a"]
    return f"{match[1]} {half}m to {match[2]} {match[3]}m"


_IDLE_ONE = compact_pattern(r"""\bone[- ](?:off|time)\b
    |\b((?:the|this|that|which|no|any|each|new|other) )one\b(?![- ](?:hun|thou))
    |(?<!-)(?<!for )\bone(?= (?:of|moment|more|that|is)\b|[- ]way)""")
"""A "one" that counts nothing."""
Rewrites = tuple[tuple[str, str, str | Callable[[re.Match[str]], str]], ...]
"""Each is tried only on a text that holds its first string. They apply in order."""
_REWRITES: Rewrites = (
    # Words that are written in more than one way.
    ("&", "&", " and "),
    ("-", r"\b(e|wi|pre)-(?=[a-z]{2})", r"\1"),
    ("check", r"\bcheck(?:ing|s)?[- ](in|out)\b", r"check\1"),
    ("up", r"\b(pick|set|sign)[- ]up\b", r"\1up"),
    ("non", r"\bnon-?(?=[a-z]{1,20}able\b)", "not "),
    ("/", rf"(?<=[\da-z]) ?/ ?(?=(?:mo|yr|person|user|{_PERIOD})\b)", " per "),
    ("v", r"\bv(?=\d{1,4}\.\d)", "version "),
    ("long as", r"\b(?:as|so) long as\b", "if"),
    # Times of day.
    (".m", r"(?<=[\d ])([ap])\.m\b\.?", r"\1m"),
    ("m", r"\b(at|for|by|is) (\d\d?)[ .]([0-5]\d)(?= ?[ap]m\b)", r"\1 \2:\3"),
    ("noon", r"\b(?:12 )?noon\b", "12 pm"),
    ("midnight", r"\b(?:12 )?midnight\b", "12 am"),
    ("clock", r"(?<=\d) o'clock", ":00"),
    ("half", r"\bhalf past (\d\d?)\b", r"\1:30"),
    ("quarter", r"\bquarter past (\d\d?)\b", r"\1:15"),
    ("quarter", r"\bquarter to (\d\d?)\b", lambda match: f"{(int(match[1]) - 2) % 12 + 1}:45"),
    ("morning", rf"\b({_CLOCK}) (?:in the|this) morning", r"\1 am"),
    ("", rf"\b({_CLOCK}) (?:(?:in the|this) (?:afternoon|evening)|at night|tonight)", r"\1 pm"),
    # Ranges. "Raised from 5 to 7" is none.
    ("from", rf"((?:ed|\bup|down)\b[a-z ]{{0,40}} from {_AMOUNT}) to ", r"\1 into "),
    ("between", rf"\bbetween ({_AMOUNT}) and (?=[$€£]?\d)", r"\1 to "),
    (" or ", rf"\b(\d\d?) or (?=\d\d? {_PERIOD})", r"\1 to "),
    ("m", rf"(?<![\w:])({_CLOCK}) ?(?:-|to) ?({_CLOCK}) ?([ap])m\b", _both_halves_of_day),
    # Amounts.
    ("half", r"\bhalf an hour\b", "30 minutes"),
    ("half", r"\b(\d+) and a half\b", r"\1.5"),
    ("half", r"\ban? (hour|day|week|month|year) and a half\b", r"1.5 \1"),
    ("twice", r"\btwice\b", "2 times"),
    ("3rd", r"\b3rd[ -](?=part(?:y|ies)\b)", "third "),  # it counts nothing
    (" or 2", rf"\ban? ({_PERIOD}) or 2\b", r"1 to 2 \1"),
    ("minus", r"\bminus (?=\d+ ?(?:°|degree))", "-"),
    ("no ", r"\bno (?:cap|limit)s?\b", "unlimited"),
    ("", r"\ba?round.the.clock|\b24 hours a day(?:,? (?:and )?7 days a week)?", "24/7"),
    (
        " a",
        rf"\b(within|in|takes?|for|about|is|ha(?:ve|s)|need|after|than) an? (?={_PERIOD}\b)",
        r"\1 1 ",
    ),
    ("cents", r"\b(\d+) dollars? and (\d\d?) cents\b", lambda match: f"${match[1]}.{match[2]:0>2}"),
    (
        "free",
        r"(?<!feel )(?<!toll )(?<![-\w])free\b(?! to (?:ask|reach|cont))(?: of charge)?",
        "$0",
    ),
    ("t ", rf"\b\w+(?:n't| not) (?:be )?(?:charged?|cost){_AT_ALL}", "cost $0"),
    ("t pay", rf"(?<=\byou )\w+(?:n't| not) pay{_AT_ALL}", "cost $0"),  # not "we won't pay for it"
    ("", r"\b(?:complimentary|waived)\b", "$0"),
    ("", rf"\b(?:no|without(?: an?y?)?) ((?:[a-z]{{1,20}} ){{0,2}}?{_FEE})", r"$0 \1"),
)


def respell(text: str) -> str:
    """The text in lower case, with numbers in digits and set expressions in one wording."""
    text = without_accents(text.lower().replace("≠", "<>"))  # its stroke would go as an accent
    if "one" in text:
        text = _IDLE_ONE.sub(r"\1single", text)
    return rewritten(in_digits(text), _REWRITES)


def rewritten(text: str, rewrites: Rewrites) -> str:
    for cue, pattern, replacement in rewrites:
        if cue in text:
            text = _compiled(pattern).sub(replacement, text)
    return text


def without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", text))


def in_digits(text: str) -> str:
    """The text must be in lower case."""
    return _RUN.sub(_run_in_digits, text)


def _run_in_digits(run: re.Match[str]) -> str:
    # A hyphen joins "twenty-five", but parts "five-seven".
    words = (
        re.sub(r"(?<=ty)-|-(?=hun|thou|mil)", " ", run[0].removeprefix("a "))
        .replace("-", " - ")
        .split()
    )
    pieces = []
    while words:
        number, words = _read(words, list(_SCALES))
        pieces.append(words.pop(0) if number is None else str(number))
    digits = re.sub(
        r"(?<=\d) point((?: \d\b)+)", lambda x: "." + x[1].replace(" ", ""), " ".join(pieces)
    )
    return digits + (run[0][-2:] if run[0].endswith(tuple(_ORDINALS)) else "")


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
