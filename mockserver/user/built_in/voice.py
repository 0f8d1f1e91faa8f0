"""Putting the user's moves into words. The lines are in lines.toml."""

import re
import tomllib
import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files

from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.datasets.persona import PLACEHOLDER, TAKE_THE_GOAL, Move
from simmock.mockserver.english.fields import Field, fields_of, holds, kinds_in
from simmock.mockserver.english.lexicon import word_list
from simmock.mockserver.english.text import name_words
from simmock.mockserver.user.built_in.agenda import Agenda
from simmock.mockserver.user.built_in.wording import (
    PRIVATE_KINDS,
    Form,
    brief,
    listed,
    named,
    question_about,
    spoken,
)

_VAGUELY = {"money": "a certain amount", "date": "a certain date", "time": "a certain time"}
_VAGUELY |= {"duration": "a certain time"}
_LOWERED = re.compile(r"(?:My|The|An?|Any|What(?:'s)?|How|Can|Is|Does|Where|You|It|For|That's) ")
_PLAIN_FOLLOWERS = ("give", "answer", "next_wish")


@cache
def _built_in_lines() -> dict[str, dict[str, list[str]]]:
    lines = tomllib.loads(files(__package__).joinpath("lines.toml").read_text(encoding="utf-8"))
    return {persona: lines["neutral"] | own for persona, own in lines.items()}


class Voice:
    """Takes each move's lines in rotation, from a start that the seed and scenario set."""

    def __init__(self, scenario: Scenario, agenda: Agenda, seed: int) -> None:
        self._scenario = scenario
        self._agenda = agenda
        self._fields = fields_of(scenario)
        self._secrets = [
            text.lower() for text in (*(f.value for f in self._fields), *scenario.facts.values())
        ]
        self._salt = zlib.crc32(f"{seed}/{scenario.name}".encode(errors="replace"))
        self._uses: dict[Move, int] = {}

    def say(self, move: Move, filling: str = "", is_first: bool = True) -> str:
        """A line for the move, with `filling` in place of its placeholder."""
        persona = self._scenario.persona
        if move in TAKE_THE_GOAL:
            filling = self._discreet(filling)
        is_plain = move in _PLAIN_FOLLOWERS and not is_first
        if (move == "consent" and filling) or (is_plain and move not in persona.lines):
            return filling + "." * (move == "give")
        if move == "choose" and any(
            holds(filling.lower(), v) for v in self._scenario.facts.values()
        ):
            filling = "That one"
        if move == "choose" and not self._is_data(filling):
            filling = filling[:1].upper() + filling[1:]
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
            before.endswith((": ", ", ", " and ", "Then "))
            and _LOWERED.match(filling)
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
        return any(secret in text and holds(text, secret) for secret in self._secrets)

    def without_identifiers(self, text: str) -> str:
        """So that the agent has to ask for them."""
        for field in self._agenda.known:
            if field.kinds & PRIVATE_KINDS and field.value in text:
                text = _without(field.value, text)
        return text

    def _discreet(self, text: str) -> str:
        """The goal's words, less the identifiers in `user_data` and the figures in `facts`."""
        for field in self._fields:
            if field.value in text and field.kinds & PRIVATE_KINDS:
                text = _without(field.value, text)
        for value in self._scenario.facts.values():
            if value in text and any(map(str.isdigit, value)):
                vaguely = _VAGUELY.get(min(kinds_in(value.lower()), default=""), "that")
                text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", vaguely, text)
        return text

    def lacking(self, asked_for: str) -> str:
        """What the user was asked for and does not have, to follow "the"."""
        is_plain = len(asked_for.split()) < 8 and not self.gives_away(asked_for)
        return spoken(asked_for) if is_plain else "details"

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


def _without(identifier: str, text: str) -> str:
    """Turn "for order A-17" into "for my order", and "my email to a@b.io" into "my email"."""
    value = rf"#?(?<!\w){re.escape(identifier.lstrip('#'))}(?!\w)"
    text = re.sub(rf" ?\([\w :]{{0,30}}{value}\)| ending (?:in |with )?{value}", "", text)

    def rest(found: re.Match[str]) -> str:
        before, noun = found["before"] or "", found["noun"] or ""
        if not noun or noun in word_list("prepositions") | {"is", "and"}:
            return before.rstrip()
        needs_owner = before.strip() in word_list("prepositions") | word_list("user.verbs")
        return f"{before}my {noun}" if needs_owner else f"{before}{noun}"

    around = r"\b(?P<before>\w+ )?(?P<noun>(?!id |number |code )[a-z]+) "
    around += rf"(?:(?:ID|id|number|code):? )?{value}"
    return re.sub(rf" ?{value}", "", re.sub(around, rest, text))
