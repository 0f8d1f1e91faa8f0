"""Choosing among the agent's options by the user's limits, its own words and its superlatives."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from simmock.mockserver.reading.fields import Field, holds
from simmock.mockserver.reading.fields.vocabulary import keyword
from simmock.mockserver.reading.negation import NEGATORS, tokens
from simmock.mockserver.reading.options import Option
from simmock.mockserver.reading.text import words
from simmock.mockserver.simulation.user.agenda import Item
from simmock.mockserver.simulation.user.grammar import pattern
from simmock.mockserver.simulation.user.limits import DAY, limits_in

_SUPERLATIVE = pattern(r"""\b(?P<second>(?:second|2nd)[ -])?(?:
    (?P<cheapest>cheape(?:st|r)|(?:lowest|best) (?:price|cost|fare)|(?:least|less) expensive)
    |(?P<dearest>most expensive|priciest|highest price)
    |(?P<earliest>earliest|soonest|first available)|(?P<latest>latest)
    |(?P<fastest>faste(?:st|r)|quickest|shortest)|(?P<least>smalle(?:st|r)|lowest)
    |(?P<most>(?:large|bigge|highe)(?:st|r)|max(?:imum)?))\b""")
_GONE = re.compile(r"unavailable|not available|out of stock|sold out")


class Choice(NamedTuple):
    option: Option
    label: str
    """What to call it: its own label, or its number where labels do not tell the options apart."""
    is_guess: bool = False
    broken: Item | None = None
    """An item whose limit every option breaks."""


def choose(options: Sequence[Option], items: Sequence[Item], fields: Sequence[Field]) -> Choice:
    """The option that the items and the user's data favour most, or else the first."""
    left = list(options)
    bounding = [f for f in fields if f.concepts & {"budget", "maximum"} or "time" in f.kinds]
    for item in [*items, *(Item("detail", f"{f.label} {f.value}") for f in bounding[:5])]:
        fitting = [o for o in left if all(limit.admits(o) for limit in limits_in(item.text))]
        if not fitting and item.kind != "detail":
            return Choice(left[0], "", broken=item)
        left = fitting or left
    common = frozenset.intersection(*[option.keywords for option in options])
    scores = {option: _appeal(option, common, items, fields) for option in left}
    best = max(left, key=scores.__getitem__)
    favoured = [option for option in left if scores[option] > scores[best] - 0.5]
    is_guess = len(favoured) == len(options)
    wanted = frozenset[str]().union(*[item.keywords - item.unwanted for item in items])
    for found in [found for item in items for found in _SUPERLATIVE.finditer(item.text)]:
        measured = {
            o: m for o in favoured if (m := _measure(o, found.lastgroup, wanted)) is not None
        }
        ranked = sorted(measured, key=measured.__getitem__)
        if ranked:
            best, is_guess = ranked[min(bool(found["second"]), len(ranked) - 1)], False
            break
    is_unique = [option.label for option in options].count(best.label) == 1 and len(best.label) < 80
    return Choice(best, best.label if is_unique else f"Option {options.index(best) + 1}", is_guess)


def _appeal(
    option: Option, common: frozenset[str], items: Sequence[Item], fields: Sequence[Field]
) -> float:
    text = " ".join(option.lines).lower()
    score = 3.0 * sum(holds(text, f.value) for f in fields if f.kinds.isdisjoint(("count", "flag")))
    # A small number counts only with the word beside it: the 2 of "2 tickets" is not option 2.
    own = {word for word in option.keywords - common if not word.isdecimal() or len(word) > 2}
    pairs = {pair for pair in pairwise(map(keyword, words(text))) if all(pair)}
    pairs = {pair for pair in pairs if any(w.isdecimal() and w not in common for w in pair)}
    is_whole = False
    for item in items:
        score += bool(pairs.intersection(pairwise(item.order)))
        for word in own & item.keywords:
            is_lacking = _lacks(text, word)
            gain = 1 + 0.1 / (item.order.index(word) + 1)  # "battery over USB" ranks them
            score += gain if (word in item.unwanted) == is_lacking else -1.5
        is_whole |= bool(option.keywords) and option.keywords <= item.keywords - item.unwanted
    # To "economy", "economy" is a better match than "basic economy".
    return score + 0.6 * is_whole - 5 * bool(_GONE.search(text))


def _lacks(text: str, word: str) -> bool:
    """As in "no backlight" and "backlight: none"."""
    said = ["", *tokens(text), "", ""]
    at = next((at for at, token in enumerate(said) if keyword(token) == word), 1)
    return said[at - 1] in NEGATORS or (said[at + 1] == ":" and said[at + 2] in NEGATORS)


def _measure(option: Option, superlative: str | None, wanted: frozenset[str]) -> float | None:
    """A number that is least for the option that the superlative means."""
    if superlative in ("cheapest", "dearest"):
        measure = option.amount("money", wanted)
    elif superlative in ("earliest", "latest"):
        measure = option.start
    elif superlative == "fastest":
        journey = sum((end - start) % DAY for start, end in pairwise(option.times))
        measure = -(option.amount("speed") or 0) or journey or option.amount("duration")
    else:
        sizes = (option.amount(kind) for kind in ("volume", "data", "length", "mass", "money"))
        measure = next(filter(None, sizes), None)
    return -measure if measure and superlative in ("dearest", "latest", "most") else measure
