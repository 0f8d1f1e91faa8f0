"""Weighing what the agent offers against the user's preferences and limits."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from simmock.mockserver.reading.fields import Field, holds
from simmock.mockserver.reading.fields.vocabulary import keyword, keywords
from simmock.mockserver.reading.message import Reading
from simmock.mockserver.reading.negation import stance, tokens
from simmock.mockserver.reading.options import Option
from simmock.mockserver.reading.values import Quantity, Time, scan
from simmock.mockserver.simulation.user.agenda import Item
from simmock.mockserver.simulation.user.grammar import GOAL_WORDS, pattern

_DAY = 24 * 60
_TIMES_OF_DAY = {"morning": (0, 719), "afternoon": (720, 1079), "evening": (1020, _DAY)}
_AT_MOST = pattern(r"""\b(?:up ?to|at most|under|below|budget|max\w*|within|limit|than|above|over
      |exceed\w*)\b""")
_MORE_THAN = pattern(r"\b(?:above|over|more than|exceed\w*|higher than|greater than)\b")
_SUPERLATIVE = pattern(r"""\b(?P<second>(?:second|2nd)[ -])?(?:(?P<cheapest>cheape(?:st|r)
        |(?:lowest|best) (?:price|cost|fare)|(?:least|less) expensive|most affordable)
      |(?P<dearest>most expensive|priciest|highest price)|(?P<earliest>earliest|soonest
        |first available)|(?P<latest>latest)|(?P<fastest>faste(?:st|r)|quickest|shortest)
      |(?P<least>smallest|smaller|lowest)|(?P<most>largest|biggest|highest|larger|bigger
        |maximum))\b""")
_SET_ASIDE = pattern(r"""\b(?:instead of|rather than|before (?:you|i|we)) \w+
    |\byou(?:'ll| will) (?:still )?keep|\bkeep (?:you|in|an eye|a (?:copy|record))\b
    |\bstay (?:on the line|in touch|with me)|\b(?:a|the|my|your) (?:book|stay)\b
    |\blos(?:e|ing) (?:your|the) \w+""")
_OPPOSITES = [
    [pattern(rf"(?:\b|(?=%))(?:{'|'.join(side.split()).replace('-', '[ -]')})\b") for side in pair]
    for pair in GOAL_WORDS["opposites"]
]


class Choice(NamedTuple):
    option: Option | None
    """None if the user's limits rule them all out."""
    reason: Item | None = None
    """The item that ruled them out, or a preference that could not be checked."""
    is_guess: bool = False


def choose(options: Sequence[Option], items: Sequence[Item], fields: Sequence[Field]) -> Choice:
    """The option that the items and the user's data favour most, or else the first."""
    left = list(options)
    texts = [item.text for item in items] + [
        f"{f.label} {f.value}"
        for f in fields
        if f.concepts & {"budget", "maximum"} or "time" in f.kinds | f.example_of
    ]
    for at, text in enumerate(texts):
        fitting = [option for option in left if _keeps_to(text, option)]
        if not fitting and at < len(items) and items[at].kind != "detail":
            return Choice(None, items[at])
        left = fitting or left
    common = frozenset.intersection(*[option.keywords for option in options])
    wanted = frozenset[str]().union(*[item.keywords - item.unwanted for item in items])
    scores = [_appeal(option, common, items, fields) for option in left]
    favoured = [
        option for option, score in zip(left, scores, strict=True) if score > max(scores) - 0.5
    ]
    for item in items:
        if found := _SUPERLATIVE.search(item.text):
            # "The cheapest" is of them all, unless the user's words single some out by name.
            ranked = _ranked(favoured, str(found.lastgroup), wanted)
            if ranked:
                return Choice(ranked[min(bool(found["second"]), len(ranked) - 1)])
    best = left[scores.index(max(scores))]
    return Choice(
        best, is_guess=len(favoured) == len(options) or max(scores) <= 0 < len(left) == len(options)
    )


def _appeal(
    option: Option, common: frozenset[str], items: Sequence[Item], fields: Sequence[Field]
) -> float:
    own = option.keywords - common
    text = " ".join(option.lines).lower()
    score = 3.0 * sum(holds(text, f.value) for f in fields if f.kinds.isdisjoint(("count", "flag")))
    for item in items:
        # A small number matches by chance: the 2 of "2 tickets" is not option 2.
        shared = {word for word in own & item.keywords if not (word.isdecimal() and len(word) < 3)}
        for word in shared:
            score += 1 if (word in item.unwanted) == _lacks(text, word) else -1.5
        if shared and len(option.lines) == 1 and not option.keywords <= item.keywords:
            score -= 0.1  # "economy" is a better match than "basic economy"
    if len(text) < 40 and any(
        option.keywords and option.keywords <= i.keywords - i.unwanted for i in items
    ):
        score += 0.6
    return score - 5 * bool(re.search(r"unavailable|not available|out of stock|sold out", text))


def _lacks(text: str, word: str) -> bool:
    """As in "no backlight" and "backlight: none"."""
    said = tokens(text)
    at = next((at for at, token in enumerate(said) if keyword(token) == word), 0)
    return said[at + 1 : at + 3] in ([":", "no"], [":", "none"]) or said[max(at - 1, 0)] in (
        "no",
        "not",
        "without",
        "non",
    )


def _ranked(options: list[Option], by: str, wanted: frozenset[str]) -> list[Option]:
    def duration(option: Option) -> float | None:
        times = option.times
        legs = sum((b - a) % _DAY for a, b in pairwise(times))
        speed = option.amount("speed")
        return -speed if speed else legs if len(times) > 1 else option.amount("duration")

    def size(option: Option) -> float | None:
        sizes = (
            option.amount(kind, wanted) for kind in ("volume", "data", "length", "mass", "money")
        )
        return next((size for size in sizes if size is not None), None)

    measures: dict[str, Callable[[Option], float | None]] = {
        "cheapest": lambda option: option.amount("money", wanted),
        "dearest": lambda option: option.amount("money", wanted),
        "earliest": lambda option: option.start,
        "latest": lambda option: option.start,
        "fastest": duration,
    }
    measured = [
        (m, option) for option in options if (m := measures.get(by, size)(option)) is not None
    ]
    sign = -1 if by in ("dearest", "latest", "most") else 1
    return [option for _, option in sorted(measured, key=lambda pair: sign * pair[0])]


class _Limit(NamedTuple):
    kind: str
    low: float
    high: float
    of_arrival: bool = False


@lru_cache(maxsize=4096)
def _limits(text: str) -> tuple[_Limit, ...]:
    """The bounds that a sentence sets on a time of day or a price."""
    said, values = scan(text)
    limits = []
    for at, word in enumerate(said):
        value, lead = values.get(at), " ".join(said[max(at - 4, 0) : at])
        is_denied = "t want" in text or stance(said, max(at - 1, 0), at) == "denied"
        if word.removesuffix("s") in _TIMES_OF_DAY and not is_denied and "this" not in lead:
            limits.append(_Limit("time", *_TIMES_OF_DAY[word.removesuffix("s")]))
        elif isinstance(value, Time) and (
            bound := re.search(r"(before|by|earlier than|after|later than)$", lead)
        ):
            is_latest = (bound[1] in ("before", "by", "earlier than")) != is_denied
            span = (0, value.minutes) if is_latest else (value.minutes, _DAY)
            limits.append(_Limit("time", *span, "arriv" in lead))
        elif (
            isinstance(value, Quantity)
            and value.kind == "money"
            and value.high
            and _AT_MOST.search(lead)
        ):
            limits.append(_Limit("money", 0, value.high))
    return tuple(limits)


def _keeps_to(text: str, option: Option) -> bool:
    for limit in _limits(text):
        if limit.kind == "time":
            amount = option.times[-limit.of_arrival] if option.times else None
        else:  # a limit on a fee says nothing of a price
            amount = None if "fee" in keywords(text) else option.amount("money")
        if amount is not None and not limit.low <= amount <= limit.high:
            return False
    return True


def _charges(reading: Reading) -> Iterator[float]:
    """The amounts that the message would have the user pay."""
    for sentence in reading.own[-40:]:
        if re.search(
            r"(?i)total|fee|charge|cost|differen|additional|price|pay|per month", sentence.text
        ) and not re.search(r"(?i)refund|budget|balance|current|original|paid", sentence.text):
            values = scan(sentence.text).values.values()
            yield from (
                v.high for v in values if isinstance(v, Quantity) and v.kind == "money" and v.high
            )


def over_budget(text: str, reading: Reading) -> bool:
    """Whether the last amount that the message charges is above the limit in a sentence."""
    most = next((limit.high for limit in _limits(text) if limit.kind == "money"), None)
    return most is not None and [0, *_charges(reading)][-1] > most


def exceeds(condition: str, reading: Reading) -> bool | None:
    """Whether "it costs more than $50" has come true. None for any other kind of condition."""
    is_about_cost = _MORE_THAN.search(condition) and any(
        x.kind == "money" for x in _limits(condition)
    )
    return over_budget(condition, reading) if is_about_cost else None


def opposes(wish: str, offer: str) -> bool:
    """Whether a yes would undo the wish, as one to "would you like to stay?" undoes cancelling."""
    for wanting, against in _opposites_of(wish):
        offer = _SET_ASIDE.sub("", offer[-600:])
        if stances := _stances(wanting, offer):
            return not any(stances.values())
        asked_for = _stances(against, wish.lower())
        if any(is_for and not asked_for.get(w) for w, is_for in _stances(against, offer).items()):
            return True
    return False


@lru_cache(maxsize=1024)
def _opposites_of(wish: str) -> list[list[re.Pattern[str]]]:
    wish = _SET_ASIDE.sub("", wish.lower())
    return [pair for pair in _OPPOSITES if any(_stances(pair[0], wish).values())]


def _stances(phrases: re.Pattern[str], text: str) -> dict[str, bool]:
    """The phrases that the text has, and whether it is for each: "don't want to cancel" is not."""
    leads = {match[0]: tokens(text[: match.start()]) for match in phrases.finditer(text)}
    return {
        word: stance([*lead, word], len(lead), len(lead) + 1) != "denied"
        for word, lead in leads.items()
    }
