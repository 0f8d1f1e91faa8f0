"""Putting the user's moves into words. The lines are in lines.toml."""

import re
import zlib
from collections.abc import Iterable, Sequence
from functools import cache

from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.datasets.persona import PLACEHOLDER, Move
from simmock.mockserver.reading.fields import SHAPE, Field, holds
from simmock.mockserver.reading.fields.vocabulary import load_table
from simmock.mockserver.reading.text import name_words
from simmock.mockserver.simulation.user.goal import in_first_person
from simmock.mockserver.simulation.user.wording import (
    PRIVATE_KINDS,
    Form,
    brief,
    listed,
    named,
    question_about,
    spoken,
)

_VAGUELY = {"money": "a certain amount", "date": "a certain date"}
_LOWERED = ("My ", "The ", "What ", "How ", "What's ", "Can ", "Is ", "Does ", "Where ", "You ")


@cache
def _built_in_lines() -> dict[str, dict[str, list[str]]]:
    lines = load_table("lines", "simmock.mockserver.simulation.user")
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
        if (
            before.endswith((": ", ", ", " and "))
            and filling.startswith(_LOWERED)
            and not self._is_data(filling)
        ):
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
            if field.value in goal and field.kinds & PRIVATE_KINDS:
                goal = _without_identifier(goal, field)
        for value in self._scenario.facts.values():
            if value in goal and any(map(str.isdigit, value)):
                goal = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", _vaguely(value), goal)
        return goal

    def details(self, fields: Sequence[Field]) -> str:
        """Values with their names: "My order number is A-17 and the purchase date is 3 May"."""
        return self._sentence(listed([self._worded(field, named(field)) for field in fields]))

    def answer(self, fields: Sequence[Field]) -> str:
        """Values just asked for, without their names where that is clear: "In Napa, at 7 pm"."""
        forms = brief(fields)
        if not forms:
            return self.details(fields)
        said = ", ".join(map(self._worded, fields, forms))
        if said[0].islower() and self._is_data(said):  # a value keeps its case
            lead = "Basically, " if "reason" in fields[0].kinds else "That would be "
            return said if self.gives_away(lead) else lead + said
        return self._sentence(said)

    def _worded(self, field: Field, form: Form) -> str:
        return field.value if self.gives_away(" ".join(form)) else field.value.join(form)

    def _sentence(self, said: str) -> str:
        return said if self._is_data(said) else said[0].upper() + said[1:]

    def labels(self, fields: Iterable[Field]) -> str:
        labels = listed([spoken(field.label) for field in fields])
        return "details" if self.gives_away(labels) else labels

    def questions(self, facts: Sequence[str]) -> str:
        """Ask about facts by their names alone."""
        asked = [self._question(name) for name in facts]
        if len(asked) > 1:
            asked[-1] = f"And {asked[-1][0].lower()}{asked[-1][1:]}"
        return " ".join(asked)

    def _question(self, name: str) -> str:
        question = question_about(name, self._scenario.facts[name])
        if self.gives_away(question):
            kept = [word for word in name_words(name) if not self.gives_away(word)]
            question = f"What about the {' '.join(kept)}?"
            if not kept or self.gives_away(question):
                return "Is there more that I should know?"
        return question


def _vaguely(value: str) -> str:
    shape = SHAPE.search(value)
    kind = shape.lastgroup if shape else None
    return "a certain time" if kind in ("time", "duration") else _VAGUELY.get(str(kind), "that")


def _without_identifier(goal: str, field: Field) -> str:
    """Turn "for order A-17" into "for my order", and "to sam@example.com" into "to my email"."""
    value = rf"\(?#?(?<!\w){re.escape(field.value)}(?!\w)\)?"
    noun = re.escape(field.label.split()[0])
    goal = re.sub(rf"\b(?:(?:my|the|an?) )?({noun})(?: number| ID)?,? {value}", r"my \1", goal)
    return re.sub(value, lambda _: f"my {spoken(field.label)}", goal)
