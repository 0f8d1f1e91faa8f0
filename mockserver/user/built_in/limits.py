"""The bounds that a goal sets on a price or a time of day."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from simmock.mockserver.english.message import Reading
from simmock.mockserver.english.options import Option
from simmock.mockserver.english.questions.cues import pattern
from simmock.mockserver.english.values import Quantity, Time, scan, values_in

DAY = 24 * 60
_TIMES_OF_DAY = {"morning": (0, 719), "afternoon": (720, 1079), "evening": (1020, DAY)}
_PART_OF_DAY = pattern(r"(?<!this )(?<!work )\b(morning|afternoon|evening)s?\b")
_AT_LEAST = pattern(r"(?:at least|minimum(?: of)?)$")
_AT_MOST = pattern(r"\b(?:up ?to|at most|under|below|less than)$|\b(?:budget|max|maximum)\b")
_ABOVE = pattern(r"\b(?:than|above|over|exceeds?)\b")
_DENIED = pattern(r"(?:n't|\bnot|cannot|\bno)\b[^,;]*$")
_BOUND = pattern(r"(?:(before|by|earlier than)|after|later than)$")
_MUST_BE_FREE = pattern(r"unless (?:it costs|there is a (?:fee|charge))(?! [^.]*\d)|only if .*free")
_PER_UNIT = pattern(r"\d ?(?:/|a |per |each )\w")
_NO_CHARGE = pattern(r"refund|budget|balance|current|original|paid|credit|sav(?:e|ing)")


class Limit(NamedTuple):
    kind: str
    """start, arrival, fee, or a kind of quantity such as money or data."""
    low: float
    high: float

    def admits(self, option: Option) -> bool:
        """A limit on a fee says nothing of an option's price."""
        if self.kind in ("start", "arrival"):
            amount: float | None = option.times[-(self.kind == "arrival")] if option.times else None
        else:
            amount = option.amount(self.kind)
        return amount is None or self.low <= amount <= self.high


@lru_cache(maxsize=4096)
def limits_in(text: str) -> list[Limit]:
    said, values = scan(text)
    limits = []
    for at, value in values.items():
        lead = " ".join(said[max(at - 4, 0) : at])
        is_denied = _DENIED.search(" ".join(said[max(at - 12, 0) : at])) is not None
        if isinstance(value, Time) and (bound := _BOUND.search(lead)):
            span = (0, value.minutes) if bool(bound[1]) != is_denied else (value.minutes, DAY)
            limits.append(Limit("arrival" if "arriv" in lead else "start", *span))
        elif isinstance(value, Quantity) and value.high and value.kind not in ("number", "ordinal"):
            is_money = value.kind == "money"
            if _AT_LEAST.search(lead):
                limits.append(Limit(value.kind, value.low, math.inf))
            elif _AT_MOST.search(lead) or (_ABOVE.search(lead) and (is_money or is_denied)):
                is_fee = is_money and re.search(r"\bfees?\b", text)
                limits.append(Limit("fee" if is_fee else value.kind, 0, value.high))
    if _MUST_BE_FREE.search(text):
        limits.append(Limit("money", 0, 0.01))
    part_of_day = _PART_OF_DAY.search(text.lower())
    if part_of_day and not limits and not _DENIED.search(text[: part_of_day.start()].lower()):
        limits.append(Limit("start", *_TIMES_OF_DAY[part_of_day[1]]))
    return limits


def budget_in(text: str) -> float | None:
    limits = (limit for limit in limits_in(text) if limit.kind in ("money", "fee"))
    return next((limit.high for limit in limits if not limit.low), None)


def over_budget(text: str, reading: Reading) -> bool:
    """Whether the last amount that the message charges is above a sentence's limit."""
    budget = budget_in(text)
    if budget is None:
        return False
    said = [part for sentence in reading.own[-40:] for part in sentence.text.lower().split(", ")]
    charging = [part for part in said if not _NO_CHARGE.search(part)]
    if _PER_UNIT.search(text):  # a total says nothing against a limit by the night
        charging = [part for part in charging if "total" not in part or _PER_UNIT.search(part)]
    amounts = [amount for part in charging for amount in map(_money, values_in(part)) if amount]
    return bool(amounts) and amounts[-1] > budget


def _money(value: object) -> float:
    return value.high if isinstance(value, Quantity) and value.kind == "money" else 0
