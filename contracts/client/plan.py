"""All that the server does in one run. A right client can pass any valid plan."""

import json
import re
import unicodedata
from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from simmock.contracts.client.platforms import CAPABILITIES, Capabilities, PlatformName, Variation
from simmock.contracts.client.rules import SUSTAINED_TURNS
from simmock.mockserver.datasets import Dataset, escape, parse_dataset
from simmock.mockserver.datasets.document import UNUSABLE
from simmock.mockserver.faults import Fault
from simmock.mockserver.printable import counted, shorten

PLAIN_NAME = "plain"
PLAIN_TURNS = 2

_TOKEN = re.compile(r"(?i)chat(\d{1,3})line(\d{1,2})")
_SAID_ALONE = 16
"""A text up to this long gets no token: the point may be that a whole line is `null` or `0`."""


class LineToken(NamedTuple):
    """A word that is in one user line only. An agent that echoes shows which line it was given."""

    scenario: int
    line: int

    def __str__(self) -> str:
        return f"chat{self.scenario}line{self.line}"


def tokens_in(text: str) -> set[LineToken]:
    return {LineToken(*map(int, numbers)) for numbers in _TOKEN.findall(text)}


def is_sayable(text: str) -> bool:
    """Whether it stays a valid message when echoed, however the client's language trims text."""
    visible = any(unicodedata.category(character)[0] in "LNPS" for character in text)
    return visible and not UNUSABLE.search(text)


def is_findable(name: str) -> bool:
    """Whether it can be one segment of a path."""
    return is_sayable(name) and "/" not in name and name not in (".", "..")


def _sayable(text: str) -> str:
    if not is_sayable(text):
        raise ValueError("needs a visible character, and may hold no NUL")
    return text


_Text = Annotated[str, Field(max_length=100_000), AfterValidator(_sayable)]


class _Frozen(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Script(_Frozen):
    """One scenario. Whatever is not given is plain ASCII."""

    turns: int = Field(PLAIN_TURNS, ge=1, le=SUSTAINED_TURNS)
    text: _Text | None = None
    text_at: int = Field(1, ge=1, description="The turn that says `text`, or else the last.")
    closing: Literal[""] | _Text | None = None

    def lines(self, scenario: int) -> list[str]:
        """The last one closes the conversation."""
        given = {min(self.text_at, self.turns): self.text, self.turns + 1: self.closing}
        lines = []
        for number in range(1, self.turns + 2):
            text, token = given.get(number), LineToken(scenario, number)
            if text is None:
                text = f"This is {token}." if number <= self.turns else f"Thanks, {token}."
            elif len(text) > _SAID_ALONE:
                text = f"{token}: {text}"
            lines.append(text)
        return lines


class Plan(_Frozen):
    platform: PlatformName
    name: str = Field(PLAIN_NAME, max_length=255)
    scenarios: tuple[Script, ...] = Field((Script(),), min_length=1, max_length=100)
    variations: tuple[Variation, ...] = ()
    faults: tuple[Fault, ...] = ()

    @model_validator(mode="after")
    def _can_be_passed(self) -> Self:
        if not is_findable(self.name):
            raise ValueError("the name cannot be looked up: it is blank, `.`, `..`, or holds `/`")
        free = {each for names in self.can.operations.values() for each in names}
        for fault in self.faults:
            if fault.on not in free:
                raise ValueError(f"each fault needs an operation of its own on {self.platform}")
            if fault.location or fault.kind == "delay":
                raise ValueError("a fault may not be a delay, nor name a location")
            free.remove(fault.on)
        return self

    @property
    def can(self) -> Capabilities:
        return CAPABILITIES[self.platform]

    def with_scripts(self, **changes: Any) -> Self:
        return self.but(scenarios=tuple(each.but(**changes) for each in self.scenarios))

    def texts(self) -> list[str]:
        return [text for each in self.scenarios for text in (each.text, each.closing) if text]

    def dataset(self) -> Dataset:
        scenarios = []
        for number, script in enumerate(self.scenarios, 1):
            *lines, closing = map(escape, script.lines(number))
            scenarios.append(
                {
                    "name": f"s{number}",
                    "goal": "Get help.",
                    "max_turns": SUSTAINED_TURNS,
                    "script": [*lines, {"say": closing, "end": "goal_achieved"}],
                }
            )
        return parse_dataset(
            {"name": self.name, "long_conversations": True, "scenarios": scenarios}
        )

    def __str__(self) -> str:
        return "; ".join(self._parts())

    def _parts(self) -> Iterator[str]:
        turns = sorted(each.turns for each in self.scenarios)
        length = f"{'up to ' * (turns[0] < turns[-1])}{counted(turns[-1], 'turn')}"
        yield f"{counted(len(turns), 'scenario')} of {length}"
        if self.name != PLAIN_NAME:
            yield f"named {quoted(self.name)}"
        if texts := self.texts():
            yield f"the user says {quoted(texts[0])}{' and more' * (len(texts) > 1)}"
        if any(each.closing == "" for each in self.scenarios):
            yield "an empty closing line"
        if self.variations:
            yield f"answers vary: {', '.join(self.variations)}"
        for fault in self.faults:
            repeats = {1: "", None: " and all later ones"}.get(
                fault.times, f", {fault.times} times"
            )
            yield f"{fault}{repeats}"


def quoted(value: object, length: int = 40) -> str:
    return shorten(json.dumps(value, ensure_ascii=False), length)
