"""Putting the user's moves into words. The lines are in lines.toml."""

import re
import tomllib
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.resources import files

from ...datasets.model import Scenario
from ...datasets.persona import PLACEHOLDER, TAKE_THE_GOAL, Move
from ...english.lexicon import word_list
from ...english.text import name_words
from ...english.user_data import Field, fields_of, holds
from .agenda import PRIVATE_KINDS

_LINES = tomllib.loads(files(__package__).joinpath("lines.toml").read_text(encoding="utf-8"))
_LOWERED = re.compile(r"(?:My|The|An?|Any|What(?:'s)?|How|Can|Is|Does|Where|You|It|For|That's) ")
_ALWAYS_NAMED = PRIVATE_KINDS | {"flag", "person"}
_A_FIGURE = "a certain figure"
_SPAN = re.compile(r"(?:minute|hour|day|week|month|year)s?\b")


class Voice:
    """Takes each move's lines in rotation, from a start that the seed and scenario set."""

    def __init__(self, scenario: Scenario, known: Sequence[Field], seed: int) -> None:
        self._scenario = scenario
        self._fields, self._known = fields_of(scenario), known
        self._salt = zlib.crc32(f"{seed}/{scenario.name}".encode(errors="replace"))
        self._uses = Counter[Move]()

    def say(self, move: Move, filling: str = "", is_first: bool = True) -> str:
        """A line for the move, with `filling` in place of its placeholder."""
        persona = self._scenario.persona
        if move in TAKE_THE_GOAL:
            known = self._known if move in ("opening", "nudge", "insist") else ()
            filling = _without_identifiers(filling, [*self._fields, *known])
            for fact in self._scenario.facts.values():
                if fact in filling and any(map(str.isdigit, fact)):
                    filling = re.sub(rf"(?<!\w){re.escape(fact)}(?!\w)", _A_FIGURE, filling)
        if move == "consent" and filling:
            return filling
        if move in ("give", "next_wish") and not is_first and move not in persona.lines:
            return f"{filling}." if move == "give" else filling  # with no second greeting
        lines = persona.lines.get(move) or _LINES[persona.base].get(move, _LINES["neutral"][move])
        start = zlib.crc32(move.encode(), self._salt) >> 8
        before, *after = PLACEHOLDER.split(lines[(start + self._uses[move]) % len(lines)])[::2]
        self._uses[move] += 1
        if filling.endswith((".", "!", "?")):
            after = [part.removeprefix(".") for part in after]
        if not filling.startswith(tuple(x.value for x in self._fields)):  # data keeps its case
            filling = filling[:1].upper() + filling[1:] if move == "choose" else filling
            if before.endswith((": ", ", ", " and ", "Then ")) and _LOWERED.match(filling):
                filling = filling[0].lower() + filling[1:]
        return filling.join([before, *after])


def details(fields: Sequence[Field], may_be_bare: bool = False) -> str:
    """Values with their names: "My order number is A-17 and the purchase date is 3 May"."""
    if may_be_bare and len(fields) == 1 and fields[0].kinds.isdisjoint(_ALWAYS_NAMED):
        return fields[0].value
    said = _joined([_named(field) for field in fields])
    return said[0].upper() + said[1:]


def labels(fields: Iterable[Field]) -> str:
    return _joined([spoken(field.label) for field in fields])


def spoken(label: str) -> str:
    capitals = word_list("user.capitals")
    return " ".join([word.upper() if word in capitals else word for word in label.split()])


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


def _without_identifiers(text: str, fields: Iterable[Field]) -> str:
    """Turn "for order A-17" into "for my order", so that the agent has to ask."""
    for field in fields:
        if field.kinds & PRIVATE_KINDS and field.value in text:
            value = rf"#?(?<!\w){re.escape(field.value.lstrip('#'))}(?!\w)"
            text = re.sub(rf" ?\([\w :]{{0,30}}{value}\)", "", text)
            owned = rf"\b(?P<before>\w+) (?P<noun>[a-z]{{4,}}(?<!number)(?<!code)) (?={value})"
            text = re.sub(owned, _with_an_owner, text)
            text = re.sub(rf"(?: (?:to|is|and|ID|id|number|code|ending \w+):?)* ?{value}", "", text)
    return text


def _with_an_owner(found: re.Match[str]) -> str:
    needs_one = found["before"] in word_list("prepositions") | word_list("user.verbs")
    return f"{found['before']} my {found['noun']} " if needs_one else found[0]


def _named(field: Field) -> str:
    label = spoken({"from": "origin", "to": "destination"}.get(field.label, field.label))
    if "flag" in field.kinds:  # a value spelt True or False has to be quoted as well
        answer = {"true": "yes ({})", "false": "no ({})"}.get(field.value.lower(), "{}")
        return f"as for {label}, {answer.format(field.value)}"
    is_own = field.kinds & PRIVATE_KINDS or ("self" in field.concepts and "person" in field.kinds)
    owner = "my" if is_own or "birth" in field.concepts else "the"
    return f"{owner} {label} {'are' if _is_plural(label) else 'is'} {field.value}"


def _is_plural(label: str) -> bool:
    return label.endswith("s") and not label.endswith(("ss", "us", "os")) and " of " not in label


def _joined(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"
