"""Typed values in text: amounts, numbers, dates, times, durations, ranges and codes.

Text is first respelt so that one meaning has one form, and then cut into tokens, each value as one
token. `compare` says whether two values mean the same.
"""

import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from .lexicon import entry
from .spelling import respell
from .text import TOKEN

Agreement = Literal["same", "different", "compatible"]
"""`compatible` neither states nor contradicts, as "6 days" does to "5-7 days"."""


class Quantity(NamedTuple):
    kind: str
    """number, ordinal, money, percent, duration, mass, length, data or temperature."""
    low: float
    high: float
    unit: str = ""
    """Amounts in one unit convert exactly: hours and weeks are both kept in seconds."""
    written: tuple[float, float] = (0, 0)


class Date(NamedTuple):
    month: int
    day: int
    year: int | None
    """Below 100 if it was written without its century."""
    order_known: bool = True
    """False for "3/4/2024", which is read as 4 March but may mean 3 April."""
    kind: str = "date"


class Time(NamedTuple):
    minutes: int
    half_known: bool
    """False for "5:30", which may be morning or evening."""
    kind: str = "time"


class Code(NamedTuple):
    """Something that is right only letter for letter."""

    kind: str
    """id, phone, email, url or weekdays."""
    text: str


Value = Quantity | Date | Time | Code

_ONE_DAY = 86_400
_ROUGH_SIZE = {"month": 30.2 * _ONE_DAY, "business day": _ONE_DAY, "business hour": 3600}
_ROUGH_SIZE |= {"lb": 453.6, "inch": 0.0254}


def compare(fact: Value, said: Value) -> Agreement | None:
    """How a value that was said bears on a fact's. None if they are not of one kind."""
    match fact, said:
        case _ if fact.kind != said.kind:
            return None
        case Quantity(), Quantity():
            return _compare_quantities(fact, said)
        case Date(), Date():
            return _compare_dates(fact, said)
        case Time(), Time():
            cycle = 1440 if fact.half_known and said.half_known else 720
            return "different" if (fact.minutes - said.minutes) % cycle else "same"
        case Code(), Code():
            return _compare_codes(fact, said)
    return None


def _compare_dates(fact: Date, said: Date) -> Agreement:
    if fact.year is not None and said.year is not None:
        cycle = 100 if min(fact.year, said.year) < 100 else 10_000
        if (fact.year - said.year) % cycle:
            return "different"
    if (fact.month, fact.day) == (said.month, said.day):
        return "same"
    swapped = (fact.month, fact.day) == (said.day, said.month)
    return "compatible" if swapped and not (fact.order_known and said.order_known) else "different"


def _compare_quantities(fact: Quantity, said: Quantity) -> Agreement:
    if fact.unit == said.unit or not (fact.unit and said.unit):
        if (fact.low, fact.high) == (said.low, said.high):
            return "same"
        return "compatible" if fact.low <= said.low == said.high <= fact.high else "different"
    if fact.written == said.written or fact.kind == "money":
        return "different"
    scale = _ROUGH_SIZE.get(said.unit, 1) / _ROUGH_SIZE.get(fact.unit, 1)
    slack = 1.45 if "business" in fact.unit else 1.05  # five business days may span seven
    near = fact.low * 0.95 <= said.low * scale and said.high * scale <= fact.high * slack
    return "compatible" if near or fact.kind == "temperature" else "different"


def _compare_codes(fact: Code, said: Code) -> Agreement:
    if fact.text == said.text:
        return "same"
    if fact.kind == "phone":  # with or without the country's code and the trunk zero
        short, long = sorted((fact.text.lstrip("0"), said.text.lstrip("0")), key=len)
        is_same = len(short) >= 9 and len(long) - len(short) <= 3 and long.endswith(short)
        return "same" if is_same else "different"
    is_part = fact.kind == "weekdays" and set(said.text) <= set(fact.text)
    return "compatible" if is_part or fact.text.startswith(said.text + "/") else "different"


_UNITS: dict[str, tuple[str, str, float]] = {
    spelling: (kind, unit, size)
    for spellings, kind, unit, size in entry("units")
    for spelling in spellings.split("|")
}
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_MONTHS, _WEEKDAYS = entry("months").split(), entry("weekdays").split()
_MULTIPLES = {"k": 1e3, "thousand": 1e3, "million": 1e6, "billion": 1e9}

_SUFFIXES = sorted(_UNITS.keys() - {"$", "st", "nd", "rd", "th"}, key=len, reverse=True)
_UNIT = "|".join(re.escape(name).replace(r"\ ", "[- ]") for name in _SUFFIXES)
_CURRENCY = r"(?:(?:us|c|a)?\$|[€£¥₹]|(?:usd|eur|gbp|cad|aud|inr|chf|jpy)(?=[ \d$])) ?\$?"
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d{1,15}+)(?:\.\d{1,9}+)?+"
_NUMBER = rf"{_DIGITS}(?:k\b| (?:thousand|million|billion)\b)?"
_AMOUNT = re.compile(rf"({_DIGITS})(?: ?(k\b|thousand|million|billion))?")
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?\b"
_YEAR = r"(?:,? (?:of )?(?:19|20)\d\d\b(?![:-])|,? '\d\d\b)?"
_WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|wed|thu(?:rs)?|fri)\b"
_END = r"(?!\w)"


def _numbers(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", text)]


def _named_date(text: str) -> Value:
    [month] = re.findall(_MONTH, text)
    day, *year = _numbers(text)
    return Date(_MONTHS.index(month[:3]) + 1, day, year[0] if year else None)


def _numeric_date(text: str) -> Value:
    first, second, *rest = _numbers(text)
    if first > 31:
        return Date(second, rest[0], first)
    year = rest[0] if rest else None
    if first > 12 or "." in text:
        return Date(second, first, year)
    return Date(first, second, year, order_known=second > 12)


def _time(text: str) -> Value:
    hour, minute, *_ = [*_numbers(text), 0]
    if text.endswith("m"):
        return Time((hour % 12 + 12 * text.endswith("pm")) * 60 + minute, True)
    return Time(hour % 24 * 60 + minute, hour > 12 or text.startswith("0"))


def _quantity(text: str) -> Value:
    pieces = _AMOUNT.split(text)  # mark, digits, multiple, mark, ...
    amounts = zip(pieces[1::3], pieces[2::3], strict=True)
    written = [float(digits.replace(",", "")) * _MULTIPLES.get(word, 1) for digits, word in amounts]
    if text.startswith("-"):
        written[0] *= -1
    first, last = pieces[0].strip("- "), pieces[-1].replace("-", " ").strip()
    spelt = last if last in _UNITS else first if first in _UNITS else first[:3]
    kind, unit, size = _UNITS.get(spelt, ("number", "", 1))
    ends = written[0], written[-1]
    low, high = (round(end * size, 6) for end in ends)
    return Quantity(kind, low, high, "" if kind == "money" and not high else unit, ends)


def _weekdays(text: str) -> Value:
    if text.startswith("week"):
        return Code("weekdays", "01234" if text.startswith("weekday") else "56")
    days = [_WEEKDAYS.index(name) for name in re.findall(rf"\b({'|'.join(_WEEKDAYS)})", text)]
    span = range(days[0], days[0] + (days[-1] - days[0]) % 7 + 1)
    return Code("weekdays", "".join(sorted(str(day % 7) for day in span)))


def _code(kind: str, noise: str) -> Callable[[str], Value]:
    return lambda text: Code(kind, re.sub(noise, "", text))


_EMAIL = r"[\w.+-]{1,64}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+){1,5}"
_URL = (
    r"(?:https?://[\w.:-]{1,200}|(?:[a-z\d-]{1,63}+\.){1,4}(?:com|org|net|io|gov|edu|app|dev"
    r"|ai|co|uk|example|test)\b)(?:/[^\s()<>\"]{0,500})?(?<![.,;:!?'])"
)
_MONTH_FIRST = rf"{_MONTH}\.? (?:the )?{_DAY}(?![:%]| ?[ap]m\b){_YEAR}"
_DAY_FIRST = (
    rf"{_DAY}[- ](?:of )?(?!may (?:be|not|take|apply|have)){_MONTH}"
    rf"(?! \d\d?(?:st|nd|rd|th| at)){_YEAR}"
)
_JOINED_DATE = rf"\d\d?[-/]{_MONTH}[-/](?:19|20)?\d\d\b(?![-/:]\w)"
_DATE_IN_DIGITS = (
    r"\d{4}[-/]\d\d?[-/]\d\d?(?!\d|-\d)"
    rf"|\d\d?(?:/\d\d?/(?:\d\d){{1,2}}|[.-]\d\d?[.-]\d{{4}}){_END}"
    # Without a year, but not a half or a score.
    r"|(?!1/2\b|[1-5]/5\b|\d/10\b)(?:1[0-2]|0?[1-9])/(?:[12]\d|3[01]|0?[1-9])(?![\w/])"
)
_TIME = rf"\d\d?(?:(?::[0-5]\d){{0,2}} ?[ap]m|(?::[0-5]\d){{1,2}}){_END}"
_PHONE = (
    r"(?:\+\d(?:[-. ()]{0,2}\d){7,14}|\(?\d(?=[\d() -]{9}|\d\d\.\d{3}\.)(?:[-. ()]{0,2}\d){8,14}"
    r"|\d{3}-\d\d(?!00)\d\d)(?![\w:]|[,.]\d)"
)
_ID_IN_DIGITS = rf"(?:24/7|0\d{{2,30}}|\d{{1,4}}(?:\.\d{{1,4}}){{2,3}}){_END}"
_QUANTITY = (
    rf"(?:(?<![^ ])(?<!\d )-)?(?:{_CURRENCY})?{_NUMBER}"
    rf"(?:%?(?:-? to | ?- ?|-to-| through )(?:{_CURRENCY})?{_NUMBER}(?![:/]|st|nd|rd|th))?"
    rf"(?:st|nd|rd|th|\+?[- ]?(?:{_UNIT}))?{_END}"
)
_DAYS_OF_WEEK = (
    rf"(?:{_WEEKDAY}|(?:sat|sun)(?=-))"
    rf"(?:(?: ?- ?| to | through | thru )(?:{_WEEKDAY}|sat\b|sun\b))?|week(?:day|end)s?\b"
)
_ID = (
    r"(?=[a-z]{0,20}+-?\d|[a-z]{1,8}-[a-z]{1,8}-?\d)"
    rf"[a-z\d]{{1,40}}+(?:-[a-z\d]{{1,40}}+){{0,6}}{_END}"
)

# The first shape that fits wins. Every repeat in them is bounded, which keeps the scan linear.
_SHAPES: tuple[tuple[str, Callable[[str], Value]], ...] = (
    (_EMAIL, _code("email", " ")),
    (_URL, _code("url", r"^(?:https?://)?(?:www\.)?|/$")),
    (_MONTH_FIRST, _named_date),
    (_JOINED_DATE, _named_date),
    (_DAY_FIRST, _named_date),
    (_DATE_IN_DIGITS, _numeric_date),
    (_TIME, _time),
    (_PHONE, _code("phone", r"\(0\)|\D")),
    (_ID_IN_DIGITS, _code("id", " ")),
    (_QUANTITY, _quantity),
    (_DAYS_OF_WEEK, _weekdays),
    (_ID, _code("id", "-")),
)
_ANY_SHAPE = "|".join(f"({shape})" for shape, _ in _SHAPES)


class Scanned(NamedTuple):
    tokens: tuple[str, ...]
    """Words in lower case, punctuation, and each value as one piece, such as "5 to 7 days"."""
    values: Mapping[int, Value]
    """The values, by the position of their token."""


def scan(sentence: str) -> Scanned:
    """Read a sentence of plain text. The result is shared between callers: do not change it."""
    return (_remembered if len(sentence) <= _LONGEST_REMEMBERED else _scan)(sentence)


def values_in(text: str) -> list[Value]:
    """The values in plain text, in order."""
    return list(scan(text).values.values())


def parse_value(text: str) -> Value | None:
    """The value that the whole text spells, such as a field's "$50" or "2024-01-15"."""
    tokens, values = scan(text.strip().rstrip("."))
    return values.get(0) if len(tokens) == 1 else None


def _scan(sentence: str) -> Scanned:
    tokens = tuple(_token_pattern().findall(respell(sentence)))
    return Scanned(tokens, {at: v for at, v in enumerate(map(_value_of, tokens)) if v})


_LONGEST_REMEMBERED = 1000
_remembered = lru_cache(maxsize=1024)(_scan)


@lru_cache(maxsize=10_000)
def _value_of(token: str) -> Value | None:
    shaped = re.fullmatch(_ANY_SHAPE, token)
    return _SHAPES[shaped.lastindex - 1][1](token) if shaped and shaped.lastindex else None


@cache
def _token_pattern() -> re.Pattern[str]:
    starts_value = "|".join((*_MONTHS, *_WEEKDAYS, "week", "usd|eur|gbp|cad|aud|inr|chf|jpy"))
    # Most tokens are plain words, so they are tried first.
    plain_word = rf"(?!{starts_value})[a-z]++(?:'[a-z]++)?+(?=[,.!?:]?(?: |$))"
    values = "|".join(shape for shape, _ in _SHAPES)
    return re.compile(rf"(?! )(?:{plain_word}|(?![,.] )(?:{values})|{TOKEN})")
