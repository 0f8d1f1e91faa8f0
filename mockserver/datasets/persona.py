"""A scenario's `persona`: a built-in name, a mapping that builds on one, or a description."""

import re
import unicodedata
from difflib import get_close_matches
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from pydantic import Field, field_validator, model_validator

from .base import OneOrMore, Part

PersonaName = Literal["neutral", "friendly", "frustrated", "confused"]

# The moves, by the placeholder that their lines take.
_Stating = Literal["answer", "next_wish", "fall_back", "mismatch"]
_Pressing = Literal["opening", "restate", "decline", "nudge", "insist", "none_fit"]
_Giving = Literal["give", "give_again", "object", "correct", "come_round"]
_Asking = Literal["ask_fact", "doubt_fact"]
_Naming = Literal["offer", "clarify", "unknown", "unknown_rest"]
_Bare = Literal["confirm", "deny", "consent", "no_thanks", "only_asking", "comply", "wait", "check"]
_Closing = Literal["satisfied", "abandoned", "out_of_turns", "accept_refusal", "farewell"]
Move = Literal[_Pressing, _Stating, _Giving, _Asking, _Naming, "choose", _Bare, _Closing]
"""Something that the simulated user does, and has lines for."""

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
TAKE_THE_GOAL = get_args(Literal[_Pressing, _Stating])
_MOVES_WITH = {
    "goal": TAKE_THE_GOAL,
    "details": get_args(_Giving),
    "question": get_args(_Asking),
    "fields": get_args(_Naming),
    "choice": ("choose",),
}
# Without their placeholder the user would never answer or ask, and a good agent would fail.
_NEED_IT = get_args(Literal[_Stating, _Giving, _Asking, "choose"])
_NAMES = (*get_args(PersonaName), "custom")
_NOT_A_LIST = "a scenario has one persona, such as 'friendly', and not a list"


class Traits(NamedTuple):
    patience: int
    clarifications: int = 0
    objects_to_repeats: bool = False
    offers_alternatives: bool = False
    insists: int = 1


_TRAITS = {
    "neutral": Traits(patience=3),
    "friendly": Traits(patience=5, offers_alternatives=True),
    "frustrated": Traits(patience=2, objects_to_repeats=True, insists=2),
    "confused": Traits(patience=4, clarifications=1),
}
_ALIKE = {
    word: name
    for name, listing in {
        "friendly": """polite kind nice cheerful happy warm patient pleasant cooperative grateful
            chatty talkative easygoing enthusiastic courteous helpful loyal positive excited""",
        "frustrated": """impatient angry annoyed irritated upset rude furious irate grumpy hostile
            aggressive demanding unhappy dissatisfied hurried rushed busy curt pushy difficult mad
            unfriendly sarcastic stressed frustration disappointed entitled stubborn persistent""",
        "confused": """hesitant unsure uncertain lost puzzled forgetful elderly novice beginner
            anxious nervous indecisive vague distracted overwhelmed worried confusion clueless""",
    }.items()
    for word in listing.split()
}
"""Other one-word personas, and the built-in one that each is nearest to."""


class Persona(Part):
    short_form = "base"
    base: PersonaName = Field(
        default="neutral", description="The built-in persona that this one builds on."
    )
    name: str | None = Field(default=None, description="What reports call it.")
    description: str | None = Field(default=None, description="Only a model as the user obeys it.")
    patience: int | None = Field(
        default=None,
        ge=1,
        le=50,
        description="The user leaves after this many turns without progress.",
    )
    clarifications: int | None = Field(
        default=None, ge=0, le=50, description="How many requests it asks to have explained."
    )
    objects_to_repeats: bool | None = Field(
        default=None, description="It protests when asked twice."
    )
    offers_alternatives: bool | None = Field(
        default=None, description="When it lacks what is asked for, it names what it has."
    )
    insists: int | None = Field(
        default=None, ge=0, le=50, description="How often it asks again after a refusal."
    )
    lines: dict[Move, OneOrMore[str]] = Field(default={}, description="Its own lines, by move.")

    @model_validator(mode="before")
    @classmethod
    def _from_any_form(cls, value: object) -> object:
        if isinstance(value, list | tuple):
            raise ValueError(_NOT_A_LIST)
        if isinstance(value, str):
            return _from_text(value.strip())
        return _from_mapping(value) if isinstance(value, dict) else value

    @field_validator("base", mode="before")
    @classmethod
    def _as_a_name(cls, value: object) -> object:
        name = _bare(value)
        return "neutral" if name == "custom" else name or value

    @field_validator("lines")
    @classmethod
    def _usable_lines(cls, value: dict[Move, tuple[str, ...]]) -> dict[Move, tuple[str, ...]]:
        for move, lines in value.items():
            if not lines or not all(map(str.strip, lines)):
                raise ValueError(f"{move!r} has an empty line, or none")
            for line in lines:
                _check_placeholders(move, line)
        return value

    @property
    def label(self) -> str:
        return self.name or ("custom" if self.model_fields_set - {"base"} else self.base)

    @property
    def traits(self) -> Traits:
        """The base's traits, with this persona's own in their place."""
        own = {name: value for name in Traits._fields if (value := getattr(self, name)) is not None}
        return _TRAITS[self.base]._replace(**own)


@lru_cache(maxsize=1024)  # the same few words come in every scenario
def _is_near(word: str, valid: tuple[str, ...], cutoff: float) -> bool:
    return bool(get_close_matches(word[:50].lower(), valid, 1, cutoff))


def _bare(value: object) -> str:
    """A name in lower case, without the emoji or punctuation around it."""
    text = unicodedata.normalize("NFKC", value).lower() if isinstance(value, str) else ""
    return " ".join(re.findall(r"[^\W_]+", text))


def _from_text(text: str) -> dict[str, str]:
    words = _bare(text).split()
    if len(words) > 1 and all(word in (*_NAMES, "and", "or") for word in words):
        raise ValueError(_NOT_A_LIST)
    if len(words) > 1 and len(text.split()) > 1:
        return {"description": text}
    if words and (words[0] in _ALIKE or not _is_near(words[0], _NAMES, 0.75)):
        return {"name": text, "base": _ALIKE.get(words[0], "neutral")}
    return {"name": "custom"} if words == ["custom"] else {"base": text}


def _from_mapping(mapping: dict[str, object]) -> dict[str, object]:
    """Future AGI's personas have any keys. A mapping with none like our own is such a one."""
    known = tuple(Persona.model_fields)
    foreign = [key for key in mapping if key not in known]
    # Whoever writes `{mood: frustrated}` or `{name: frustrated}` expects that persona.
    named = (_bare(mapping.get(key)) for key in (*foreign, "name"))
    base: dict[str, object] = next(({"base": name} for name in named if name in _TRAITS), {})
    others = mapping.keys() - {"name", "description"}
    if not foreign or any(_is_near(key, known, 0.8) for key in others):
        return base | mapping
    described = "; ".join(f"{k}: {v}" for k, v in mapping.items() if k != "name" and v is not None)
    return base | {"name": mapping.get("name"), "description": described}


def _check_placeholders(move: str, line: str) -> None:
    allowed = next((name for name, moves in _MOVES_WITH.items() if move in moves), None)
    used = PLACEHOLDER.findall(line)
    for name in used:
        if name != allowed:
            takes = f"only {{{allowed}}}" if allowed else "no placeholder"
            raise ValueError(f"{move!r} takes {takes}, but {line!r} has {{{name}}}")
    if move in _NEED_IT and not used:
        raise ValueError(f"each line of {move!r} needs {{{allowed}}}, but {line!r} lacks it")
