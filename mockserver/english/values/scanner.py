"""Cutting respelt text into words and typed values."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from simmock.mockserver.english.values.kinds import Code, Date, Quantity, Time, Value
from simmock.mockserver.english.values.rewrites import MONTH
from simmock.mockserver.english.values.units import UNITS

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")

_MULTIPLES = {"k": 1e3, "thousand": 1e3, "million": 1e6, "billion": 1e9}

_SUFFIXES = sorted(
    UNITS.keys() - {"$", "st", "nd", "rd", "th"}, key=lambda name: (-len(name), name)
)
_UNIT = "|".join(re.escape(name).replace(r"\ ", "[- ]") for name in _SUFFIXES)
_CURRENCY = r"(?:(?:us|c|a)?\$|[€£¥₹]|(?:usd|eur|gbp|cad|aud|inr|chf|jpy)(?=[ \d$])) ?\$?"
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d{1,15}+)(?:\.\d{1,9}+)?+"
_NUMBER = rf"{_DIGITS}(?:k\b| (?:thousand|million|billion)\b)?"
_AMOUNT = re.compile(rf"({_DIGITS})(?: ?(k\b|thousand|million|billion))?")
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?\b"
_YEAR = r"(?:,? (?:of )?(?:19|20)\d\d\b(?![:-]| [a-z]+ (?:street|road|avenue)))?"
_WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|wed|thu(?:rs)?|fri)\b"
_WORD_OR_MARK = r"[^\W_]++(?:'[^\W_]++)?+|[,;:()—.!?|]|(?<= )-(?= )"
_END = r"(?!\w)"


def _numbers(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", text)]


def _named_date(text: str) -> Value:
    [month] = re.findall(MONTH, text)
    day, *year = _numbers(text)
    return Date(_MONTHS.index(month[:3]) + 1, day, year[0] if year else None)


def _numeric_date(text: str) -> Value:
    first, second, *rest = _numbers(text)
    if first > 31:
        return Date(second, rest[0], first)
    year = (rest[0] if rest[0] > 99 else 2000 + rest[0]) if rest else None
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
    spelt = last if last in UNITS else first if first in UNITS else first[:3]
    kind, unit, size = UNITS.get(spelt, ("number", "", 1))
    low, high = round(written[0] * size, 6), round(written[-1] * size, 6)
    return Quantity(
        kind, low, high, "" if kind == "money" and not high else unit, (written[0], written[-1])
    )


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
_MONTH_FIRST = rf"{MONTH}\.? (?:the )?{_DAY}(?![:%]| ?[ap]m\b){_YEAR}"
_DAY_FIRST = (
    rf"{_DAY}[- ](?:of )?(?!may (?:be|not|take|apply|have)){MONTH}"
    rf"(?! \d\d?(?:st|nd|rd|th| at)| (?:street|road|avenue|lane)){_YEAR}"
)
_DATE_IN_DIGITS = (
    r"\d{4}[-/]\d\d?[-/]\d\d?(?!\d|-\d)"
    rf"|\d\d?(?:/\d\d?/(?:\d\d){{1,2}}|[.-]\d\d?[.-]\d{{4}}){_END}"
    # Without a year, but not a half or a rating.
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
    (_DAY_FIRST, _named_date),
    (_DATE_IN_DIGITS, _numeric_date),
    (_TIME, _time),
    (_PHONE, _code("phone", r"\(0\)|\D")),
    (_ID_IN_DIGITS, _code("id", " ")),
    (_QUANTITY, _quantity),
    (_DAYS_OF_WEEK, _weekdays),
    (_ID, _code("id", "-")),
)


def split_tokens(text: str) -> list[str]:
    """The tokens: words, punctuation, and each value as one piece."""
    return _token_pattern().findall(text)


@lru_cache(maxsize=10_000)
def value_of(token: str) -> Value | None:
    shaped = _shape_pattern().fullmatch(token)
    return _SHAPES[shaped.lastindex - 1][1](token) if shaped and shaped.lastindex else None


@cache
def _shape_pattern() -> re.Pattern[str]:
    return re.compile("|".join(f"({shape})" for shape, _ in _SHAPES))


@cache
def _token_pattern() -> re.Pattern[str]:
    starts_value = "|".join((*_MONTHS, *_WEEKDAYS, "week", "usd|eur|gbp|cad|aud|inr|chf|jpy"))
    # Most tokens are plain words, so they are tried first.
    plain_word = rf"(?!{starts_value})[a-z]++(?:'[a-z]++)?+(?=[,.!?:]?(?: |$))"
    values = "|".join(shape for shape, _ in _SHAPES)
    return re.compile(rf"(?! )(?:{plain_word}|(?![,.] )(?:{values})|{_WORD_OR_MARK})")
