"""Cutting respelt text into words and typed values."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from mockserver.simulation.facts.spelling import MONTH
from mockserver.simulation.facts.values import Code, Date, Quantity, Time, Value
from mockserver.simulation.stance import TOKEN

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")

# Spellings: (kind, the unit that it is kept in, how many of those it makes).
_UNIT_TABLE: dict[str, tuple[str, str, float]] = {
    "$|us$|usd|dollar|dollars|bucks|us dollars": ("money", "usd", 1),
    "cent|cents": ("money", "usd", 0.01),
    "€|eur|euro|euros": ("money", "eur", 1),
    "£|gbp|pounds sterling|quid": ("money", "gbp", 1),
    "¥|jpy|yen": ("money", "jpy", 1),
    "₹|inr|rupees": ("money", "inr", 1),
    "cad|c$|canadian dollars": ("money", "cad", 1),
    "aud|a$|australian dollars": ("money", "aud", 1),
    "chf|francs": ("money", "chf", 1),
    "%|percent|per cent|pct": ("percent", "", 1),
    "seconds|secs|sec": ("duration", "second", 1),
    "minute|minutes|min|mins": ("duration", "second", 60),
    "hour|hours|hr|hrs|h": ("duration", "second", 3600),
    "day|days|calendar day|calendar days|full days": ("duration", "second", 86_400),
    "week|weeks|wk|wks": ("duration", "second", 604_800),
    "month|months|mos": ("duration", "month", 1),
    "year|years|yr|yrs|full year|full years": ("duration", "month", 12),
    "business day|business days|working day|working days|workdays|work days|weekdays"
    "|banking days": ("duration", "business day", 1),
    "business hour|business hours|working hours": ("duration", "business hour", 1),
    "g|gram|grams": ("mass", "g", 1),
    "mg|milligram|milligrams": ("mass", "g", 0.001),
    "kg|kgs|kilo|kilos|kilogram|kilograms": ("mass", "g", 1000),
    "lb|lbs|pound|pounds": ("mass", "lb", 1),
    "oz|ounce|ounces": ("mass", "lb", 1 / 16),
    "ml|milliliters|millilitres": ("volume", "ml", 1),
    "l|liter|liters|litre|litres": ("volume", "ml", 1000),
    "mm|millimeters|millimetres": ("length", "m", 0.001),
    "cm|centimeters|centimetres": ("length", "m", 0.01),
    "meter|meters|metre|metres": ("length", "m", 1),
    "km|kilometer|kilometers|kilometre|kilometres": ("length", "m", 1000),
    "inch|inches": ("length", "inch", 1),
    "ft|foot|feet": ("length", "inch", 12),
    "mi|mile|miles": ("length", "inch", 63_360),
    "mb|megabyte|megabytes": ("data", "mb", 1),
    "gb|gig|gigs|gigabyte|gigabytes": ("data", "mb", 1000),
    "tb|terabyte|terabytes": ("data", "mb", 1_000_000),
    "mbps|megabits per second": ("speed", "mbps", 1),
    "gbps|gigabit|gigabits per second": ("speed", "mbps", 1000),
    "°|degree|degrees": ("temperature", "", 1),
    "°f|° f|degrees f|degrees fahrenheit": ("temperature", "f", 1),
    "°c|° c|degrees c|degrees celsius": ("temperature", "c", 1),
    "st|nd|rd|th": ("ordinal", "", 1),
}
_UNITS = {name: unit for names, unit in _UNIT_TABLE.items() for name in names.split("|")}
_MULTIPLES = {"k": 1e3, "thousand": 1e3, "million": 1e6, "billion": 1e9}

_SUFFIXES = sorted(
    _UNITS.keys() - {"$", "st", "nd", "rd", "th"}, key=lambda name: (-len(name), name)
)
_UNIT = "|".join(re.escape(name).replace(r"\ ", "[- ]") for name in _SUFFIXES)
_CURRENCY = r"(?:(?:us|c|a)?\$|[€£¥₹]|(?:usd|eur|gbp|cad|aud|inr|chf|jpy)(?=[ \d$])) ?\$?"
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d{1,15}+)(?:\.\d{1,9}+)?+"
_NUMBER = rf"{_DIGITS}(?:k\b| (?:thousand|million|billion)\b)?"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?\b"
_YEAR = r"(?:,? (?:of )?(?:19|20)\d\d\b(?![:-]| [a-z]+ (?:street|road|avenue)))?"
_WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|wed|thu(?:rs)?|fri)\b"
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
    day_first = first > 12 or "." in text
    return Date(second, first, year) if day_first else Date(first, second, year)


def _time(text: str) -> Value:
    hour, minute, *_ = [*_numbers(text), 0]
    if text.endswith("m"):
        return Time((hour % 12 + 12 * text.endswith("pm")) * 60 + minute, True)
    return Time(hour % 24 * 60 + minute, hour > 12 or text.startswith("0"))


def _quantity(text: str) -> Value:
    amounts = re.findall(rf"({_DIGITS}) ?(k\b|thousand|million|billion)?", text)
    written = [float(digits.replace(",", "")) * _MULTIPLES.get(word, 1) for digits, word in amounts]
    if text.startswith("-"):
        written[0] *= -1
    marks = [mark.replace("-", " ").strip() for mark in re.split(_NUMBER, text)]
    spelt = next((mark for mark in (marks[-1], marks[0], marks[0][:3]) if mark in _UNITS), "")
    kind, unit, size = _UNITS.get(spelt, ("number", "", 1))
    low, high = (round(amount * size, 6) for amount in (written[0], written[-1]))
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


# The first shape that fits wins. Every repeat is bounded, which keeps the scan linear.
_SHAPES: tuple[tuple[str, Callable[[str], Value]], ...] = (
    (r"[\w.+-]{1,64}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+){1,5}", _code("email", " ")),
    (
        r"(?:https?://[\w.:-]{1,200}|(?:[a-z\d-]{1,63}+\.){1,4}(?:com|org|net|io|gov|edu|app|dev"
        r"|ai|co|uk|example|test)\b)(?:/[^\s()<>\"]{0,500})?(?<![.,;:!?'])",
        _code("url", r"^(?:https?://)?(?:www\.)?|/$"),
    ),
    (rf"{MONTH}\.? (?:the )?{_DAY}(?![:%]| ?[ap]m\b){_YEAR}", _named_date),
    (rf"{_DAY}[- ](?:of )?(?!may (?:be|not|take|apply|have)){MONTH}(?! \d\d?(?:st|nd|rd|th)){_YEAR}", _named_date),
    (r"\d{4}[-/]\d\d?[-/]\d\d?(?!\d|-\d)", _numeric_date),
    (rf"\d\d?(?:/\d\d?/(?:\d\d){{1,2}}|[.-]\d\d?[.-]\d{{4}}){_END}", _numeric_date),
    (r"(?!1/2\b|[1-5]/5\b|\d/10\b)(?:1[0-2]|0?[1-9])/(?:[12]\d|3[01]|0?[1-9])(?![\w/])", _numeric_date),
    (rf"\d\d?(?:(?::[0-5]\d){{0,2}} ?[ap]m|(?::[0-5]\d){{1,2}}){_END}", _time),
    (
        r"(?:\+\d(?:[-. ()]{0,2}\d){7,14}|\(?\d(?=[\d() -]{9}|\d\d\.\d{3}\.)(?:[-. ()]{0,2}\d){8,14}"
        rf"|\d{{3}}-\d\d(?!00)\d\d)(?![\w:]|[,.]\d)",
        _code("phone", r"\D"),
    ),
    (rf"(?:24/7|0\d{{2,30}}|\d{{1,4}}(?:\.\d{{1,4}}){{2,3}}){_END}", _code("id", " ")),
    (
        rf"(?:(?<![^ ])(?<!\d )-)?(?:{_CURRENCY})?{_NUMBER}"
        rf"(?:%?(?:-? to | ?- ?|-to-| through )(?:{_CURRENCY})?{_NUMBER}(?![:/]|st|nd|rd|th))?"
        rf"(?:st|nd|rd|th|\+?[- ]?(?:{_UNIT}))?{_END}",
        _quantity,
    ),
    (
        rf"(?:{_WEEKDAY}|(?:sat|sun)(?=-))(?:(?: ?- ?| to | through | thru )(?:{_WEEKDAY}|sat\b|sun\b))?"
        r"|week(?:day|end)s?\b",
        _weekdays,
    ),
    (
        rf"(?=[a-z]{{0,20}}+-?\d|[a-z]{{1,8}}-[a-z]{{1,8}}-?\d)[a-z\d]{{1,40}}+(?:-[a-z\d]{{1,40}}+){{0,6}}{_END}",
        _code("id", "-"),
    ),
)  # fmt: skip


def scan(text: str) -> list[str]:
    """The tokens: words, punctuation, and each value as one piece."""
    return _token_pattern().findall(text)


def value_of(token: str) -> Value | None:
    return _value_of(token) if len(token) < 1000 else None


@lru_cache(maxsize=4096)
def _value_of(token: str) -> Value | None:
    return next((read(token) for shape, read in _SHAPES if re.fullmatch(shape, token)), None)


@cache
def _token_pattern() -> re.Pattern[str]:
    starts_value = "|".join((*_MONTHS, *_WEEKDAYS, "week", "usd|eur|gbp|cad|aud|inr|chf|jpy"))
    # Most tokens are plain words, so they are tried first.
    plain_word = rf"(?!{starts_value})[a-z]++(?:'[a-z]++)?+(?=[,.!?:]?(?: |$))"
    values = "|".join(shape for shape, _ in _SHAPES)
    return re.compile(rf"(?! )(?:{plain_word}|(?![,.] ){f'(?:{values})'}|{TOKEN})")
