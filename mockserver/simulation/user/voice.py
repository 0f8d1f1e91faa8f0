"""Putting the user's moves into words. The lines are in lines.toml."""

import re
import zlib
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from mockserver.datasets.model import Scenario
from mockserver.datasets.persona import PLACEHOLDER, Move
from mockserver.simulation.text import name_words
from mockserver.simulation.user.fields import SHAPE, Field, holds
from mockserver.simulation.user.goal import in_first_person
from mockserver.simulation.user.vocabulary import load_table

_CAPITALS = re.compile(r"\b(?:id|pin|dob|ssn|vin|imei|iban|url|cvv|sku|os|pnr|mrn|eta|apr|sim)\b")
_PRIVATE_KINDS = frozenset({"id", "email", "phone", "postcode"})
_VAGUELY = {"money": "a certain amount", "date": "a certain date"}
_LOWERED = ("My ", "The ", "What ", "How ", "Can ", "Is ")
_REWORDED = dict.fromkeys(("from", "from location", "from city"), "starting point")
_REWORDED |= dict.fromkeys(("to", "to location", "to city", "where to"), "destination")
_LENGTHS = frozenset({"time", "period", "window", "duration", "length", "term"})
_PRICES = frozenset({"fee", "cost", "price", "charge", "amount", "deposit", "premium", "fare"})


@cache
def _built_in_lines() -> dict[str, dict[str, list[str]]]:
    lines = load_table("lines")
    return {persona: lines["neutral"] | own for persona, own in lines.items()}


class Voice:
    """Takes each move's lines in rotation, from a start that the seed and scenario set."""

    __slots__ = ("_fields", "_salt", "_scenario", "_uses")

    def __init__(self, scenario: Scenario, fields: Sequence[Field], seed: int) -> None:
        self._scenario = scenario
        self._fields = fields
        self._salt = zlib.crc32(f"{seed}/{scenario.name}".encode(errors="replace"))
        self._uses: dict[Move, int] = {}

    def say(self, move: Move, filling: str = "") -> str:
        """A line for the move, with `filling` in place of its placeholder."""
        persona = self._scenario.persona
        lines = persona.lines.get(move) or _built_in_lines()[persona.base][move]
        start = self._uses.get(move, zlib.crc32(move.encode(), self._salt) >> 8)
        for position in range(start, start + len(lines)):
            line = lines[position % len(lines)]
            if move in persona.lines or not self.gives_away(line):
                break
        else:
            line = "{}" if filling else line
        self._uses[move] = position + 1
        before, *after = PLACEHOLDER.split(line)[::2]
        if filling.endswith((".", "!", "?")):
            after = [part.removeprefix(".") for part in after]
        if before.endswith(": ") and filling.startswith(_LOWERED) and not self._is_data(filling):
            filling = filling[0].lower() + filling[1:]
        return filling.join([before, *after])

    def _is_data(self, text: str) -> bool:
        """Whether the text begins with a value, whose letter case must stay as written."""
        return any(text.startswith(field.value) for field in self._fields)

    def gives_away(self, text: str) -> bool:
        """Whether the user's own words happen to hold some of its data, or a fact's value."""
        text = text.lower()
        return any(holds(text, field.value) for field in self._fields) or any(
            holds(text, value) for value in self._scenario.facts.values()
        )

    def goal(self) -> str:
        """The goal in the first person, less the identifiers and figures that are held back."""
        goal = in_first_person(self._scenario.goal)
        for field in self._fields:
            if field.value in goal and field.kinds & _PRIVATE_KINDS:
                goal = _without_identifier(goal, field)
        for value in self._scenario.facts.values():
            if value in goal and any(map(str.isdigit, value)):
                goal = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", _vaguely(value), goal)
        return goal

    def details(self, fields: Sequence[Field]) -> str:
        """ "My order number is A-17 and the purchase date is 3 May"."""
        said = _listed([self._detail(field) for field in fields])
        return said if self._is_data(said) else said[0].upper() + said[1:]

    def _detail(self, field: Field) -> str:
        is_self = "self" in field.concepts and "person" in field.kinds
        is_personal = not field.kinds.isdisjoint(_PRIVATE_KINDS)
        lead = _lead(field.label, is_personal, is_self, "count" in field.kinds)
        if "flag" in field.kinds:
            lead = f"the answer on {field.label} is "
        return field.value if self.gives_away(lead) else lead + field.value

    def labels(self, fields: Iterable[Field]) -> str:
        labels = _listed([_spoken(field.label) for field in fields])
        return "details" if self.gives_away(labels) else labels

    def questions(self, facts: Sequence[str]) -> str:
        """Ask about facts by their names alone."""
        asked = [self._question(name) for name in facts]
        if len(asked) > 1:
            asked[-1] = f"And {asked[-1][0].lower()}{asked[-1][1:]}"
        return " ".join(asked)

    def _question(self, name: str) -> str:
        question = _question_about(name, self._scenario.facts[name])
        if self.gives_away(question):
            kept = [word for word in name_words(name) if not self.gives_away(word)]
            question = f"What about the {' '.join(kept)}?"
            if not kept or self.gives_away(question):
                return "Is there more that I should know?"
        return question


def _listed(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def _spoken(label: str) -> str:
    return _CAPITALS.sub(lambda match: match[0].upper(), label)


def _is_plural(label: str) -> bool:
    return label.endswith("s") and not label.endswith(("ss", "us", "os")) and " of " not in label


@lru_cache(maxsize=4096)
def _lead(label: str, is_personal: bool, is_self: bool, is_count: bool) -> str:
    is_mine = is_self or "birth" in label or is_personal
    if is_self and label.endswith("name") and not label.startswith(("first", "last", "full")):
        label = "name"
    label = re.sub(r"^(?:user|customer) (?=email|phone)", "", label)
    label = _REWORDED.get(label, label)
    if is_count and _is_plural(label):
        label = f"number of {label}"
    verb = "are" if _is_plural(label) else "is"
    return f"{'my' if is_mine else 'the'} {_spoken(label)} {verb} "


@lru_cache(maxsize=4096)
def _question_about(name: str, value: str) -> str:
    words = name_words(name) or ["details"]
    label = _spoken(" ".join(words))
    if words[0] in ("what", "when", "where", "how", "who", "why", "whether"):
        return f"Can you tell me {label}?"
    if words[0] in ("is", "has", "can", "does", "will") and words[1:]:
        return f"{words[0].title()} it {label.partition(' ')[2]}?"
    if words[-1].endswith(("ed", "able", "ible")) and words[-1] != "speed":
        return f"Is the {label}?" if words[1:] else f"Is it {label}?"
    if words[-1] in _LENGTHS and re.search(r"(?:minute|hour|day|week|month|year)s?\b", value):
        return f"How long is the {label}?"
    if words[-1] in _PRICES:
        return f"How much is the {label}?"
    return f"What {'are' if _is_plural(label) else 'is'} the {label}?"


def _vaguely(value: str) -> str:
    shape = SHAPE.search(value)
    kind = shape.lastgroup if shape else None
    return "a certain time" if kind in ("time", "duration") else _VAGUELY.get(str(kind), "that")


def _without_identifier(goal: str, field: Field) -> str:
    """Turn "for order A-17" into "for my order", and "to sam@example.com" into "to my email"."""
    value = rf"\(?#?(?<!\w){re.escape(field.value)}(?!\w)\)?"
    noun = re.escape(field.label.split()[0])
    goal = re.sub(rf"\b(?:(?:my|the|an?) )?({noun})(?: number| ID)?,? {value}", r"my \1", goal)
    return re.sub(value, lambda _: f"my {_spoken(field.label)}", goal)
