"""Typed values, and when two of them mean the same."""

from typing import Literal, NamedTuple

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

_DAY = 86_400
_ROUGH_SIZE = {"month": 30.2 * _DAY, "business day": _DAY, "business hour": 3600, "lb": 453.6}
_ROUGH_SIZE |= {"inch": 0.0254}


def compare(fact: Value, said: Value) -> Agreement | None:
    """How a value that was said bears on a fact's. None if they are not of one kind."""
    match fact, said:
        case Quantity(), Quantity():
            return _compare_quantities(fact, said) if fact.kind == said.kind else None
        case Date(), Date():
            return _compare_dates(fact, said)
        case Time(), Time():
            cycle = 1440 if fact.half_known and said.half_known else 720
            return _verdict((fact.minutes - said.minutes) % cycle == 0)
        case Code(), Code() if fact.kind == said.kind:
            return _compare_codes(fact, said)
    return None


def _verdict(same: bool) -> Agreement:
    return "same" if same else "different"


def _compare_dates(fact: Date, said: Date) -> Agreement:
    if fact.year != said.year and None not in (fact.year, said.year):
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


def _compare_codes(fact: Code, said: Code) -> Agreement | None:
    if fact.text == said.text:
        return "same"
    if fact.kind == "phone":  # with or without the country's code and the trunk zero
        short, long = sorted((fact.text.lstrip("0"), said.text.lstrip("0")), key=len)
        return _verdict(len(short) >= 9 and len(long) - len(short) <= 3 and long.endswith(short))
    if fact.kind == "weekdays" and set(said.text) <= set(fact.text):
        return "compatible"
    if fact.kind == "url" and fact.text.startswith(said.text + "/"):
        return "compatible"
    return "different"
