"""Putting the user's moves into words. The lines are in lines.toml."""

import re
import tomllib
import zlib
from collections import Counter
from pathlib import Path

from ...datasets.model import Scenario
from ...datasets.persona import PLACEHOLDER, TAKE_THE_GOAL, Move
from ...english.lexicon import any_of
from ...english.text import name_words
from ...english.user_data import Field, fields_of, holds
from .agenda import read_agenda
from .first_person import capitalised

_LINES = tomllib.loads(Path(__file__).with_name("lines.toml").read_text(encoding="utf-8"))
_LOWERED = re.compile(r"(?:My|The|An?|Any|What(?:'s)?|How|Can|Is|Does|Where|You|It|For|That's) ")
# In these, a NUL stands where an identifier was.
_BARE_NOUN = re.compile(
    rf"\b({any_of('prepositions')}|{any_of('user.verbs')}) (?!number |code )(?=[a-z]{{4,}} \0)"
)
_LEFT_OUT = re.compile(
    r" ?\([\w :]{0,30}\0\)|(?: (?:to|is|and|ID|id|number|code|ending \w+):?)* ?\0"
)
_SPAN = re.compile(r"(?:minute|hour|day|week|month|year)s?\b")


class Voice:
    """Takes each move's lines in rotation, from a start that the seed and scenario set."""

    def __init__(self, scenario: Scenario, seed: int) -> None:
        self._scenario, self._fields = scenario, fields_of(scenario)
        self._salt = zlib.crc32(f"{seed}/{scenario.name}".encode(errors="replace"))
        self.uses = Counter[Move]()

    def say(self, move: Move, filling: str, is_first: bool) -> str:
        """A line for the move, with `filling` in place of its placeholder."""
        persona = self._scenario.persona
        if move in TAKE_THE_GOAL:
            filling = self._discreet(filling, move)
        if move == "consent" and filling:
            return filling
        if move in ("give", "next_wish") and not is_first and move not in persona.lines:
            return f"{filling}." if move == "give" else filling  # with no second greeting
        lines = persona.lines.get(move) or _LINES[persona.base].get(move, _LINES["neutral"][move])
        start = zlib.crc32(move.encode(), self._salt) >> 8
        before, *after = PLACEHOLDER.split(lines[(start + self.uses[move]) % len(lines)])[::2]
        self.uses[move] += 1
        if filling.endswith((".", "!", "?")):
            after = [part.removeprefix(".") for part in after]
        if not filling.startswith(tuple(x.value for x in self._fields)):  # as written
            filling = capitalised(filling) if move == "choose" else filling
            if before.endswith((": ", ", ", " and ", "Then ")) and _LOWERED.match(filling):
                filling = filling[0].lower() + filling[1:]
        return filling.join([before, *after])

    def _discreet(self, text: str, move: Move) -> str:
        """ "For order A-17" becomes "for my order", so that the agent has to ask."""
        is_unasked = move in ("opening", "nudge", "insist")
        known = read_agenda(self._scenario.goal).known if is_unasked else []
        for field in self._fields + known:
            if field.is_identifier and field.value in text:
                text = re.sub(rf"#?(?<!\w){re.escape(field.value.lstrip('#'))}(?!\w)", "\0", text)
                text = _LEFT_OUT.sub("", _BARE_NOUN.sub(r"\1 my ", text))
        for fact in self._scenario.facts.values():
            if fact in text and re.search(r"\d", fact):
                text = re.sub(rf"(?<!\w){re.escape(fact)}(?!\w)", "a certain figure", text)
        return text


def details(fields: list[Field], may_be_bare: bool = False) -> str:
    """Values with their names: "My order number is A-17 and the purchase date is 3 May"."""
    first, *rest = fields
    if may_be_bare and not (rest or first.is_identifier or first.kinds & {"flag", "person"}):
        return first.value
    return capitalised(_joined([_named(field) for field in fields]))


def labels(fields: list[Field]) -> str:
    return _joined([spoken(field.label) for field in fields])


def spoken(label: str) -> str:
    return re.sub(rf"\b{any_of('user.capitals')}\b", lambda word: word[0].upper(), label)


def question_about(name: str, value: str) -> str:
    """A question with the words of the fact's name, as an agent may be listening for those."""
    said = [word for word in name_words(name) if not holds(word, value)] or ["details"]
    label = spoken(" ".join(said))
    if said[0] in ("what", "when", "where", "how", "who", "why", "whether"):
        return f"Can you tell me {label}?"
    if said[0] in ("is", "has", "can", "does") or said[-1].endswith(("ed", "able", "ible")):
        return f"Can you tell me about this: {label}?"
    question = f"What are the {label}?" if _is_plural(label) else f"What's the {label}?"
    is_a_wait = said[-1] == "time" and _SPAN.search(value)
    return f"{question} How long does it take?" if is_a_wait else question


def _named(field: Field) -> str:
    label = spoken({"from": "origin", "to": "destination"}.get(field.label, field.label))
    if "flag" in field.kinds:  # a value spelt True or False has to be quoted as well
        answer = {"true": "yes ({})", "false": "no ({})"}.get(field.value.lower(), "{}")
        return f"as for {label}, {answer.format(field.value)}"
    is_own = "birth" in field.concepts or ("person" in field.kinds and "self" in field.concepts)
    owner = "my" if is_own or field.is_identifier else "the"
    return f"{owner} {label} {'are' if _is_plural(label) else 'is'} {field.value}"


def _is_plural(label: str) -> bool:
    return label.endswith("s") and not label.endswith(("ss", "us", "os")) and " of " not in label


def _joined(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"
