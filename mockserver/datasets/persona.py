"""A scenario's `persona`: a built-in name, a mapping that builds on one, or a description."""

import re
import unicodedata
from typing import Literal, NamedTuple, get_args

from pydantic import Field, field_validator, model_validator

from .base import OneOrMore, Part, is_near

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
_PLACEHOLDER_OF = {
    **dict.fromkeys(TAKE_THE_GOAL, "goal"),
    **dict.fromkeys(get_args(_Giving), "details"),
    **dict.fromkeys(get_args(_Asking), "question"),
    **dict.fromkeys(get_args(_Naming), "fields"),
    "choose": "choice",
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
    "friendly": """polite kind nice cheerful happy warm patient pleasant cooperative grateful
        chatty talkative easygoing enthusiastic courteous helpful loyal positive excited""",
    "frustrated": """impatient angry annoyed irritated upset rude furious irate grumpy hostile
        aggressive demanding unhappy dissatisfied hurried rushed busy curt pushy difficult mad
        unfriendly sarcastic stressed frustration disappointed entitled stubborn persistent""",
    "confused": """hesitant unsure uncertain lost puzzled forgetful elderly novice beginner
        anxious nervous indecisive vague distracted overwhelmed worried confusion clueless""",
}
"""Other one-word personas, by the built-in one that they are nearest to."""
_NEAREST = {word: name for name, words in _ALIKE.items() for word in words.split()}


class Persona(Part):
    short_form = "base"
    base: PersonaName = "neutral"
    """The built-in persona that this one builds on."""
    name: str | None = None
    """What reports call it."""
    description: str | None = None
    """Only a model as the user obeys it."""
    patience: int | None = Field(default=None, ge=1, le=50)
    """The user leaves after this many turns without progress."""
    clarifications: int | None = Field(default=None, ge=0, le=50)
    """How many requests it asks to have explained."""
    objects_to_repeats: bool | None = None
    """It protests when asked twice."""
    offers_alternatives: bool | None = None
    """When it lacks what is asked for, it names what it has."""
    insists: int | None = Field(default=None, ge=0, le=50)
    """How often it asks again after a refusal."""
    lines: dict[Move, OneOrMore[str]] = {}
    """Its own lines, by move."""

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
            own = _PLACEHOLDER_OF.get(move)
            takes = f"only {{{own}}}" if own else "no placeholder"
            for line in lines:
                used = PLACEHOLDER.findall(line)
                if other := [name for name in used if name != own]:
                    raise ValueError(f"{move!r} takes {takes}, but {line!r} has {{{other[0]}}}")
                if move in _NEED_IT and not used:
                    raise ValueError(f"each line of {move!r} needs {{{own}}}, unlike {line!r}")
        return value

    @property
    def label(self) -> str:
        return self.name or ("custom" if self.model_fields_set - {"base"} else self.base)

    @property
    def traits(self) -> Traits:
        """The base's traits, with this persona's own in their place."""
        own = {name: value for name in Traits._fields if (value := getattr(self, name)) is not None}
        return _TRAITS[self.base]._replace(**own)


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
    if words and (words[0] in _NEAREST or not is_near(words[0], _NAMES, 0.75)):
        return {"name": text, "base": _NEAREST.get(words[0], "neutral")}
    return {"name": "custom"} if words == ["custom"] else {"base": text}


def _from_mapping(mapping: dict[str, object]) -> dict[str, object]:
    """Future AGI's personas have any keys. A mapping with none like our own is such a one."""
    known = tuple(Persona.model_fields)
    foreign = [key for key in mapping if key not in known]
    # Whoever writes `{mood: frustrated}` or `{name: frustrated}` expects that persona.
    named = (_bare(mapping.get(key)) for key in (*foreign, "name"))
    name = next((each for each in named if each in _TRAITS), None)
    base: dict[str, object] = {"base": name} if name else {}
    others = mapping.keys() - {"name", "description"}
    if not foreign or any(is_near(key, known, 0.8) for key in others):
        return base | mapping
    described = "; ".join(f"{k}: {v}" for k, v in mapping.items() if k != "name" and v is not None)
    return base | {"name": mapping.get("name"), "description": described}
