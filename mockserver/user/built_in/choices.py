"""Choosing among the agent's options by the user's limits, its own words and its superlatives."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from simmock.mockserver.english.fields import Field, holds
from simmock.mockserver.english.fields.vocabulary import keyword, keywords
from simmock.mockserver.english.negation import NEGATORS, tokens
from simmock.mockserver.english.options import Option
from simmock.mockserver.english.text import words
from simmock.mockserver.user.built_in.grammar import caseless
from simmock.mockserver.user.built_in.items import GoalItem
from simmock.mockserver.user.built_in.limits import DAY, limits_in
from simmock.mockserver.user.built_in.signals import share
from simmock.mockserver.user.built_in.wording import listed

_SUPERLATIVE = caseless(r"""\b(?P<second>(?:second|2nd)[ -])?(?:(?P<cheapest>cheap(?:est|er| as)
        |(?:spend|pay) (?:as little|the least)|(?:lowest|best) (?:price|cost|fare|deal)
        |(?:least|less) expensive|(?:most )?affordable|lowest (?:\w+ )?(?:payment|fee))
      |(?P<dearest>most expensive|priciest|highest price)|(?P<earliest>earlie(?:st|r)|soon(?:est|er)
        |first available|as (?:soon|early) as)|(?P<late_in_day>late(?:r|st)? in the day)
      |(?P<latest>latest)|(?P<fastest>faste(?:st|r)|quicke(?:st|r)|shortest|as (?:fast|quickly) as)
      |(?P<least>(?:smalle(?:st|r)|low(?:e(?:st|r))?|fewest|least|lightest)(?<!at least))
      |(?P<most>(?:large|bigge|longe)(?:st|r)|high(?:e(?:st|r))?|max(?:imum)?|best|top
        |most(?<!at most)))\b(?:[ -](?P<of>\w+))?""")
_MEASURES = ("cheapest", "dearest", "earliest", "late_in_day", "latest", "fastest", "least", "most")
_SEVERAL = caseless(r"\b(?:everything|all|both)\b")
_SMALL_NUMBER = re.compile(r"\d\d?|two|three|four|five|six")
_FIGURE = re.compile(r"(?<![$€£\d.,#])(\d+(?:\.\d+)?) ?[A-Za-z%]")
_GONE = re.compile(r"unavailable|not available|out of stock|sold out")


class Chosen(NamedTuple):
    option: Option
    label: str
    """What to call it: its own label, or its number where labels do not tell the options apart."""
    is_guess: bool = False
    broken: GoalItem | None = None
    """An item whose limit every option breaks."""


def choose(options: Sequence[Option], items: Sequence[GoalItem], fields: Sequence[Field]) -> Chosen:
    """The option that the items and the user's data favour most, or else the first."""
    left = list(options)
    bounding = [f for f in fields if f.concepts & {"budget", "maximum"} or "time" in f.kinds]
    for item in [*items, *(GoalItem("detail", f"{f.label} {f.value}") for f in bounding[:5])]:
        fitting = [o for o in left if all(limit.admits(o) for limit in limits_in(item.text))]
        if not fitting and item.kind != "detail":
            return Chosen(left[0], "", broken=item)
        left = fitting or left
    common = frozenset.intersection(*[option.keywords for option in options])
    scores = {option: _appeal(option, common, items, fields) for option in left}
    best = max(left, key=scores.__getitem__)
    favoured = [option for option in left if scores[option] > scores[best] - 0.5]
    is_guess = len(favoured) == len(options)
    wanted = frozenset[str]().union(*[item.wanted for item in items])
    for found in [found for item in items for found in _SUPERLATIVE.finditer(item.text)]:
        measured = {o: m for o in favoured if (m := _measure(o, found, wanted)) is not None}
        ranked = sorted(measured, key=measured.__getitem__)
        if ranked:
            best, is_guess = ranked[min(bool(found["second"]), len(ranked) - 1)], False
            break
    return Chosen(best, _label(best, options), is_guess)


def choose_several(options: Sequence[Option], wish: GoalItem) -> str:
    """The labels of the things that a wish names, or of all those that it does not except."""
    allowed = [option for option in options if not option.keywords & wish.unwanted]
    named = [option for option in allowed if share(keywords(option.label), wish.wanted) >= 0.5]
    is_all = _SEVERAL.search(wish.text) and len(allowed) < len(options)
    labels = list(dict.fromkeys(option.label for option in (allowed if is_all else named)))
    return listed(labels) if len(labels) > (not is_all) else ""


def _label(option: Option, options: Sequence[Option]) -> str:
    is_unique = [other.label for other in options].count(option.label) == 1
    return (
        option.label
        if is_unique and len(option.label) < 80
        else f"Option {options.index(option) + 1}"
    )


def _appeal(
    option: Option, common: frozenset[str], items: Sequence[GoalItem], fields: Sequence[Field]
) -> float:
    text = " ".join(option.lines).lower()
    score = 3.0 * sum(holds(text, f.value) for f in fields if f.kinds.isdisjoint(("count", "flag")))
    # A small number counts only with the word beside it: the 2 of "2 tickets" is not option 2.
    own = {word for word in option.keywords - common if not _SMALL_NUMBER.fullmatch(word)}
    pairs = {pair for pair in pairwise(map(keyword, words(text))) if all(pair)}
    pairs = {pair for pair in pairs if any(w.isdecimal() and w not in common for w in pair)}
    is_whole = False
    for item in items:
        score += 1.6 * (item.kind != "detail" and bool(pairs.intersection(pairwise(item.order))))
        for word in sorted(own & item.keywords | option.keywords & item.unwanted):
            # A thing to leave out of an order still tells which order is meant.
            is_lacking = word in item.unwanted if option.is_record else _lacks(text, word)
            gain = 0.8 if "prefer" in item.text or item.kind == "detail" else 1.6  # a need outranks
            gain += bool(item.condition)  # and a fallback outranks what it replaces
            score += gain if (word in item.unwanted) == is_lacking else -2
        is_whole |= bool(option.keywords) and option.keywords <= item.wanted
    # To "economy", "economy" is a better match than "basic economy".
    return score + 0.6 * is_whole - 5 * bool(_GONE.search(text))


def _lacks(text: str, word: str) -> bool:
    """As in "no backlight" and "backlight: none"."""
    said = ["", *tokens(text), "", ""]
    at = next((at for at, token in enumerate(said) if keyword(token) == word), 1)
    return said[at - 1] in NEGATORS or (said[at + 1] == ":" and said[at + 2] in NEGATORS)


def _measure(option: Option, found: re.Match[str], wanted: frozenset[str]) -> float | None:
    """A number that is least for the option that a superlative means."""
    by = next(name for name in _MEASURES if found[name])
    if by in ("cheapest", "dearest"):
        measure = option.amount("money", wanted)
    elif by in ("earliest", "latest"):
        measure = option.start or option.amount("duration")
    elif by == "late_in_day":
        measure = max(option.times, default=None)
    elif by == "fastest":
        journey = sum((end - start) % DAY for start, end in pairwise(option.times))
        measure = -(option.amount("speed") or 0) or journey or option.amount("duration")
    else:
        measure = option.figure_for(found["of"] or "")
        is_size = re.match("sma|lar|big|max", found[by]) or found["of"] in ("balance", "capacity")
        sizes = ("volume", "data", "length", "mass", "money") if is_size else ()
        measure = measure or next(filter(None, map(option.amount, sizes)), None)
        figure = _FIGURE.search(" ".join(option.lines)) if found[by].endswith("est") else None
        measure = measure or (float(figure[1]) if figure else None)
    return -measure if measure and by in ("dearest", "late_in_day", "latest", "most") else measure
