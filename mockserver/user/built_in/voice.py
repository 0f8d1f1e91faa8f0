"""Putting the user's moves into words. The lines are in lines.toml."""

import re
import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.datasets.persona import PLACEHOLDER, TAKE_THE_GOAL, Move
from simmock.mockserver.english.fields import Field, fields_of, holds, kinds_in
from simmock.mockserver.english.fields.vocabulary import load_table
from simmock.mockserver.english.text import name_words, word_set
from simmock.mockserver.user.built_in.grammar import VERBS
from simmock.mockserver.user.built_in.items import Agenda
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
# What goes with an identifier when it is left out: "(order number is A-17)", "with ID A-17".
_AROUND_IDENTIFIER = r"""(?x) \ ?\((?:[\w ]{{0,30}}:?\ )?{0}\)
    | [,;]?\ (?:with|under|via|using)\ (?:the\ |my\ )?(?:\w+\ ){{0,2}}?
      (?:(?:ID|id|number|code)\ )?{0}
    | (?:\ (?P<owner>my|the|an?))?\ (?P<noun>(?!(?:to|is|at|as|for|from|in|of|on)\b)[a-z]+)
      (?:\ (?:IDs?|ids?|numbers?|no\.|code))?:?\ {0}
    | (?:\ (?:to|is|at|as|for|from|in|of|on))?\ ?{0}"""
_JOINT = re.compile(r",? (?:and|but|because|since|so|with|which)\b(?![^(]*\))|,(?![^(]*\))| \(")
_PREPOSITIONS = word_set("for in of on from within with and about to")
_MOST_WORDS = 35
_PLAIN_FOLLOWERS = ("give", "answer", "next_wish")


@cache
def _built_in_lines() -> dict[str, dict[str, list[str]]]:
    lines = load_table("lines", __package__)
    return {persona: lines["neutral"] | own for persona, own in lines.items()}


class Remark(NamedTuple):
    """One move of a turn, and what fills its line."""

    move: Move
    text: str = ""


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
        is_plain = (move == "confirm" and filling) or (move in _PLAIN_FOLLOWERS and not is_first)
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

    def opening(self) -> str:
        """The first wish, with as much of the problem behind it as is brief."""
        spoken, wish = self._agenda.spoken, self._agenda.wishes[0]
        said = self.briefly(wish.whole if 0 < len(wish.whole.split()) <= _MOST_WORDS else wish.text)
        said = re.sub(r",? (?:but only if|unless|provided)\b.*", ".", said)  # not before its time
        following = [i for i in spoken[spoken.index(wish) + 1 :][:1] if i.is_trouble]
        for item in [*self._agenda.lead_up(wish), *following]:
            text = self.briefly(item.text)
            longer = f"{said} {text}" if item in following else f"{text} {said}"
            said = longer if len(longer.split()) <= _MOST_WORDS else said
        return said

    def briefly(self, text: str) -> str:
        """A sentence without the goal's identifiers, and cut at a joint if it is long."""
        for field in self._agenda.known:
            if "id" in field.kinds and field.value in text:
                text = _without(field.value, text)
        while len(text.split()) > _MOST_WORDS and (joints := list(_JOINT.finditer(text, 30))):
            text = text[: joints[-1].start()] + "."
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

    def lacking(self, names: Sequence[str]) -> str:
        """What the user was asked for and does not have, to follow "the"."""
        said = [spoken(name) for name in dict.fromkeys(names) if 0 < len(name.split()) < 5]
        is_plain = 0 < len(said) == len(set(names)) < 3 and not self.gives_away(" ".join(said))
        return " or ".join(said) if is_plain else "other details" if said else "details"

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
    alone = rf"^For {re.escape(identifier)}, | ending (?:in |with )?{re.escape(identifier)}\b"
    text = re.sub(alone, "", text)

    def rest(match: re.Match[str]) -> str:
        noun, before = match["noun"], match.string[: match.start()].rpartition(" ")[2].lower()
        if not noun or (noun in VERBS and before == "to"):
            return f" {noun} something" if noun else ""
        owner = match["owner"] or ("my" if before in VERBS | _PREPOSITIONS else "")
        return f" {owner} {noun}".replace("  ", " ")

    return re.sub(
        _AROUND_IDENTIFIER.format(rf"\#?(?<!\w){re.escape(identifier.lstrip('#'))}(?!\w)"),
        rest,
        text,
    )
