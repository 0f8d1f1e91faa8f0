"""All that the server does in one run. A right client can pass any valid plan."""

import json
import re
import unicodedata
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, PositiveInt, model_validator

from simmock.mockserver.datasets import Dataset, escape, parse_dataset
from simmock.mockserver.datasets.document import UNUSABLE
from simmock.mockserver.rules import Rule
from simmock.mockserver.settings import PlatformName
from simmock.mockserver.state.faults import Fault
from simmock.mockserver.state.traffic import ProtocolStep
from simmock.mockserver.text.printable import counted, shorten

from . import rules

PLAIN_NAME = "plain"
PLAIN_TURNS = 2

TOKEN = re.compile(r"(?i)chat(\d{1,3})line(\d{1,2})")
"""A word that is in one user line only. An agent that echoes shows which line it was given."""
_SAID_ALONE = 16
"""A text up to this long gets no token: the point may be that a whole line is `null` or `0`."""
_UNKNOWN = "unknown-fields"


def is_sayable(text: str) -> bool:
    """Whether it stays a valid message when echoed, however the client's language trims text."""
    visible = any(unicodedata.category(character)[0] in "LNPS" for character in text)
    return visible and not UNUSABLE.search(text)


def is_findable(name: str) -> bool:
    """Whether it can be one segment of a path."""
    return is_sayable(name) and "/" not in name and name not in (".", "..")


def quoted(value: object, length: int = 40) -> str:
    return shorten(json.dumps(value, ensure_ascii=False), length)


def _sayable(text: str) -> str:
    if not is_sayable(text):
        raise ValueError("needs a visible character, and may hold no NUL")
    return text


_Text = Annotated[str, Field(max_length=100_000), AfterValidator(_sayable)]


class _Frozen(BaseModel, extra="forbid", frozen=True):
    def but(self, **changes: object) -> Self:
        return self.model_validate(vars(self) | changes)


class Script(_Frozen, frozen=True):
    """One scenario. Whatever is not given is plain ASCII."""

    turns: int = Field(default=PLAIN_TURNS, ge=1, le=rules.SUSTAINED_TURNS)
    text: _Text | None = None
    text_at: PositiveInt = 1
    """The turn that says `text`, or else the last."""
    closing: Literal[""] | _Text | None = None

    def scenario(self, number: int) -> dict[str, object]:
        given = {min(self.text_at, self.turns): self.text, self.turns + 1: self.closing}
        lines = []
        for line in range(1, self.turns + 2):
            text, token = given.get(line), f"chat{number}line{line}"
            if text is None:
                text = f"This is {token}." if line <= self.turns else f"Thanks, {token}."
            elif len(text) > _SAID_ALONE:
                text = f"{token}: {text}"
            lines.append(escape(text))
        return {
            "name": f"s{number}",
            "goal": "Get help.",
            "max_turns": rules.SUSTAINED_TURNS,
            "script": [*lines[:-1], {"say": lines[-1], "end": "goal_achieved"}],
        }


ONE_TURN = Script(turns=1)


class Plan(_Frozen, frozen=True):
    platform: PlatformName
    name: str = Field(default=PLAIN_NAME, max_length=255)
    scenarios: tuple[Script, ...] = Field(default=(Script(),), min_length=1, max_length=100)
    variations: tuple[rules.Variation, ...] = ()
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
    def can(self) -> rules.Capabilities:
        return rules.CAPABILITIES[self.platform]

    def with_fault(
        self, fault: Fault, step: ProtocolStep, nth: int = 1, times: int | None = 1
    ) -> Self:
        """At the nth request of a step, in place of any other on the same operation.

        With several conversations, the count is approximate.
        """
        operations = self.can.operations[step]
        if step == "turn" and operations == self.can.operations["open"]:
            nth += 1
        others = [each for each in self.faults if each.on not in operations]
        aimed = [vars(fault) | {"on": on, "nth": nth, "times": times} for on in operations]
        return self.but(faults=[*others, *aimed])

    def texts(self) -> list[str]:
        return [text for each in self.scenarios for text in (each.text, each.closing) if text]

    def edge_cases(self) -> list[Rule]:
        return [rule for rule, plan in self.plainer().items() if plan != self]

    def plainer(self) -> dict[Rule, Self]:
        """For each thing that can be unusual without being a fault: the plan without it."""
        scripts, variations = self.scenarios, self.variations
        plain_text = (s.but(text=None, closing="" if s.closing == "" else None) for s in scripts)
        shorter = (s.but(turns=min(s.turns, PLAIN_TURNS)) for s in scripts)
        closed = (s.but(closing=s.closing or None) for s in scripts)
        return {
            rules.QUOTE_NAMES: self.but(name=PLAIN_NAME),
            rules.UNKNOWN_FIELDS: self.but(variations=(v for v in variations if v != _UNKNOWN)),
            rules.VALID_ANSWERS: self.but(variations=(v for v in variations if v == _UNKNOWN)),
            rules.ANY_UNICODE: self.but(scenarios=plain_text),
            rules.EMPTY_CLOSING_LINE: self.but(scenarios=closed),
            rules.SUSTAIN_TURNS: self.but(scenarios=shorter),
        }

    def dataset(self) -> Dataset:
        scenarios = [script.scenario(number) for number, script in enumerate(self.scenarios, 1)]
        dataset = {"name": self.name, "long_conversations": True, "scenarios": scenarios}
        return parse_dataset(dataset)

    def __str__(self) -> str:
        turns = {each.turns for each in self.scenarios}
        size = counted(len(self.scenarios), "scenario")
        parts = [f"{size} {'of up to' if len(turns) > 1 else 'of'} {counted(max(turns), 'turn')}"]
        if self.name != PLAIN_NAME:
            parts.append(f"named {quoted(self.name)}")
        if texts := self.texts():
            parts.append(f"the user says {quoted(texts[0])}{' and more' if texts[1:] else ''}")
        if any(each.closing == "" for each in self.scenarios):
            parts.append("an empty closing line")
        if self.variations:
            parts.append(f"answers vary: {', '.join(self.variations)}")
        repeats = {1: "", None: " and all later ones"}
        parts += [f"{f}{repeats.get(f.times, f', {f.times} times')}" for f in self.faults]
        return "; ".join(parts)
