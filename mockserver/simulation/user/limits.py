"""The bounds that a goal sets on a price or a time of day."""

import re
from functools import lru_cache
from typing import NamedTuple

from simmock.mockserver.reading.message import Reading
from simmock.mockserver.reading.negation import stance
from simmock.mockserver.reading.options import Option
from simmock.mockserver.reading.questions.cues import pattern
from simmock.mockserver.reading.values import Quantity, Time, scan, values_in

DAY = 24 * 60
_TIMES_OF_DAY = {"morning": (0, 719), "afternoon": (720, 1079), "evening": (1020, DAY)}
_AT_MOST = pattern(r"\b(?:up ?to|most|under|below|budget|max|within|limit|than|above|over|exceed)")
_BOUND = pattern(r"(?:(before|by|earlier than)|after|later than)$")
_CHARGE = pattern(r"total|fee|charge|cost|differen|additional|price|pay|month")
_NO_CHARGE = pattern(r"refund|budget|balance|current|original|paid")


class Limit(NamedTuple):
    kind: str
    """money, fee, start or arrival."""
    low: float
    high: float

    def admits(self, option: Option) -> bool:
        """A limit on a fee says nothing of an option's price."""
        times = option.times if self.kind in ("start", "arrival") else []
        amount = times[-(self.kind == "arrival")] if times else None
        amount = option.amount("money") if self.kind == "money" else amount
        return amount is None or self.low <= amount <= self.high


@lru_cache(maxsize=4096)
def limits_in(text: str) -> list[Limit]:
    said, values = scan(text)
    limits = []
    for at, word in enumerate(said):
        value, span = values.get(at), _TIMES_OF_DAY.get(word.removesuffix("s"))
        if not (value or span):
            continue
        lead = " ".join(said[max(at - 4, 0) : at])
        is_denied = "t want" in text or stance(said, max(at - 1, 0), at) == "denied"
        if span and not is_denied and "this" not in lead:
            limits.append(Limit("start", *span))
        elif isinstance(value, Time) and (bound := _BOUND.search(lead)):
            span = (0, value.minutes) if bool(bound[1]) != is_denied else (value.minutes, DAY)
            limits.append(Limit("arrival" if "arriv" in lead else "start", *span))
        elif (amount := _money(value)) and _AT_MOST.search(lead):
            limits.append(Limit("fee" if re.search(r"\bfees?\b", text) else "money", 0, amount))
    return limits


def budget_in(text: str) -> float | None:
    return next((limit.high for limit in limits_in(text) if limit.kind in ("money", "fee")), None)


def over_budget(text: str, reading: Reading) -> bool:
    """Whether the last amount that the message charges is above a sentence's limit."""
    budget = budget_in(text)
    if budget is None:
        return False
    said = [part for sentence in reading.own[-40:] for part in sentence.text.lower().split(", ")]
    charging = [text for text in said if _CHARGE.search(text) and not _NO_CHARGE.search(text)]
    amounts = [amount for text in charging for amount in map(_money, values_in(text)) if amount]
    return bool(amounts) and amounts[-1] > budget


def _money(value: object) -> float:
    return value.high if isinstance(value, Quantity) and value.kind == "money" else 0
