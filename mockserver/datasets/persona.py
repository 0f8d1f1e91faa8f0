"""A scenario's `persona`: a built-in name, a mapping that builds on one, or a description."""

import difflib
import re
from collections.abc import Collection, Iterable
from typing import Any, Literal, NamedTuple, get_args

from pydantic import Field, field_validator, model_validator

from simmock.mockserver.datasets.base import OneOrMore, Part

PersonaName = Literal["neutral", "friendly", "frustrated", "confused"]

Move = Literal[
    "opening",
    "restate",
    "give",
    "give_again",
    "object",
    "correct",
    "unknown",
    "unknown_rest",
    "offer",
    "confirm",
    "consent",
    "decline",
    "mismatch",
    "deny",
    "no_thanks",
    "only_asking",
    "choose",
    "none_fit",
    "answer",
    "next_wish",
    "fall_back",
    "insist",
    "comply",
    "check",
    "clarify",
    "come_round",
    "ask_fact",
    "doubt_fact",
    "nudge",
    "wait",
    "satisfied",
    "farewell",
    "accept_refusal",
    "abandoned",
    "out_of_turns",
]
"""Something that the simulated user does, and has lines for."""

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_NEED_THE_GOAL = ("answer", "next_wish", "fall_back", "mismatch")
TAKE_THE_GOAL = ("opening", "restate", "decline", "nudge", "insist", "none_fit", *_NEED_THE_GOAL)
_MOVES_WITH = {
    "goal": TAKE_THE_GOAL,
    "details": ("give", "give_again", "object", "correct", "come_round"),
    "question": ("ask_fact", "doubt_fact"),
    "fields": ("offer", "clarify", "unknown", "unknown_rest"),
    "choice": ("choose",),
}
# Without these the user would never answer or ask, and a good agent would fail.
_REQUIRED = ("details", "question", "choice")
_NAMES = (*get_args(PersonaName), "custom")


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
    base: PersonaName = Field(
        "neutral", description="The built-in persona that this one builds on."
    )
    name: str | None = Field(None, description="What reports call it.")
    description: str | None = Field(None, description="Only a model as the user obeys it.")
    patience: int | None = Field(
        None, ge=1, le=50, description="The user leaves after this many turns without progress."
    )
    clarifications: int | None = Field(
        None, ge=0, le=50, description="How many requests it asks to have explained."
    )
    objects_to_repeats: bool | None = Field(None, description="It protests when asked twice.")
    offers_alternatives: bool | None = Field(
        None, description="When it lacks what is asked for, it names what it has."
    )
    insists: int | None = Field(
        None, ge=0, le=50, description="How often it asks again after a refusal."
    )
    lines: dict[Move, OneOrMore[str]] = Field({}, description="Its own lines, by move.")

    @model_validator(mode="before")
    @classmethod
    def _from_any_form(cls, value: Any) -> Any:
        if isinstance(value, list | tuple):
            example = _nearest(str(value[0]) if value else "", _NAMES) or "friendly"
            raise ValueError(f"a scenario has one persona, such as {example!r}, and not a list")
        if isinstance(value, str):
            return _from_text(value.strip())
        return _from_mapping(value) if isinstance(value, dict) else value

    @field_validator("base", mode="before")
    @classmethod
    def _known_base(cls, value: Any) -> Any:
        return _built_in(value) if isinstance(value, str) else value

    @field_validator("lines", mode="before")
    @classmethod
    def _known_moves(cls, value: Any) -> Any:
        for move in value if isinstance(value, dict) else ():
            if move not in get_args(Move):
                raise _unknown("move", str(move), get_args(Move))
        return value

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


def _nearest(word: str, valid: Iterable[str], cutoff: float = 0.7) -> str | None:
    return next(iter(difflib.get_close_matches(word[:50].lower(), list(valid), 1, cutoff)), None)


def _unknown(what: str, word: str, valid: Collection[str]) -> ValueError:
    nearest = _nearest(_bare(word), valid)
    hint = f"did you mean {nearest!r}?" if nearest else f"the {what}s are {', '.join(valid)}"
    return ValueError(f"unknown {what} {word!r}; {hint}")


def _bare(value: object) -> str:
    """A name in lower case, without the emoji or punctuation around it."""
    return " ".join(re.findall(r"[^\W_]+", value.lower())) if isinstance(value, str) else ""


def _built_in(text: str) -> str:
    name = _bare(text)
    if name not in _NAMES:
        raise _unknown("persona", text, _NAMES)
    return "neutral" if name == "custom" else name


def _from_text(text: str) -> dict[str, str]:
    words = _bare(text).split()
    if len(words) > 1 and all(word in (*_NAMES, "and", "or") for word in words):
        raise ValueError(f"a scenario has one persona, such as {words[0]!r}, and not a list")
    if len(words) > 1 and len(text.split()) > 1:
        return {"description": text}
    if words and words[0] not in _NAMES and not _is_misspelt(words[0]):
        return {"name": text, "base": _ALIKE.get(words[0], "neutral")}
    return {"name": "custom"} if words == ["custom"] else {"base": _built_in(text)}


def _is_misspelt(word: str) -> bool:
    return word not in _ALIKE and _nearest(word, _NAMES, cutoff=0.75) is not None


def _from_mapping(mapping: dict[Any, Any]) -> dict[Any, Any]:
    """Future AGI's personas have any keys. A mapping with none of our own is such a one."""
    known = Persona.model_fields
    foreign = [key for key in mapping if key not in known]
    is_ours = any(key in known and key not in ("name", "description") for key in mapping)
    for key in foreign:
        if is_ours and (name := _bare(mapping[key])) in _TRAITS:
            raise ValueError(f"unknown key {key!r}; did you mean 'base'? Write 'base: {name}'")
        if is_ours or _nearest(str(key), known, cutoff=0.8):
            raise _unknown("key", str(key), known)
    # Whoever writes `{mood: frustrated}` or `{name: frustrated}` expects that persona.
    named = (_bare(mapping.get(key)) for key in (*foreign, "name"))
    base = next(({"base": name} for name in named if name in _TRAITS), {})
    if not foreign:
        return base | mapping
    described = "; ".join(f"{key}: {value}" for key, value in mapping.items() if key != "name")
    return base | {"name": mapping.get("name"), "description": described}


def _check_placeholders(move: str, line: str) -> None:
    allowed = next((name for name, moves in _MOVES_WITH.items() if move in moves), None)
    used = PLACEHOLDER.findall(line)
    for name in used:
        if name != allowed:
            takes = f"only {{{allowed}}}" if allowed else "no placeholder"
            raise ValueError(f"{move!r} takes {takes}, but {line!r} has {{{name}}}")
    if (allowed in _REQUIRED or move in _NEED_THE_GOAL) and not used:
        raise ValueError(f"each line of {move!r} needs {{{allowed}}}, but {line!r} lacks it")
