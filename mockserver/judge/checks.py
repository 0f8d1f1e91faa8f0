"""A check holds, fails or is undecided, and a conversation's checks make its verdict."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from ..datasets.criteria import Pattern
from ..text.printable import counted, shorten

Outcome = Literal["holds", "fails", "undecided"]
VerdictName = Literal["passed", "failed", "inconclusive", "not_judged"]

VERDICTS: dict[Outcome | None, VerdictName] = {
    "fails": "failed",
    "undecided": "inconclusive",
    "holds": "passed",
    None: "not_judged",
}
"""The first outcome here that any check has gives the verdict."""

PASSED: dict[VerdictName, bool | None] = {
    "failed": False,
    "inconclusive": False,
    "passed": True,
    "not_judged": None,
}

MAY_BE_WHY = "a guess by the simulated user may be why the agent"
JUDGE_FAILED = "the judge failed, which is no fault of the agent."

_MOST_LISTED = 3


class Acceptance(BaseModel):
    """An entry for the scenario's `accepted`."""

    sentence: str
    value: str | None = None


class Guess(BaseModel):
    """The first line that the simulated user guessed before a fault."""

    turn: int = Field(description="The agent's turn that it answers, or 0 for the opening line.")
    when: str | Pattern | None = Field(default=None, description="It matches that turn, in a rule.")
    said: str
    more: int = Field(description="How many more guesses came before the fault.")
    by_model: bool

    def __str__(self) -> str:
        what, step = f"it guessed its opening, {quoted(self.said)}", "open with a `script`"
        if self.turn:
            heard = quoted(self.when) if isinstance(self.when, str) else "the message"
            what = f"to {heard} on turn {self.turn} it guessed {quoted(self.said)}"
            step = "add a rule that answers it"
        more = f", and then {counted(self.more, 'more line')}" if self.more else ""
        return f"{what}{more} ({step}{'' if self.by_model else ', or use --user-model'})"


class Check(BaseModel):
    kind: str = Field(description="The dataset's key, such as `never_say`, or `evaluator`.")
    subject: str = Field(description="What tells it from the scenario's other checks of its kind.")
    outcome: Outcome
    note: str = Field(
        description='What the agent did: "called issue_refund on turn 2". If it is undecided, a '
        "whole clause that blames nobody, and ends with the step that settles it."
    )
    accept: list[Acceptance] = Field(
        default=[], description="These would settle it, if they are right."
    )
    unseen: bool = Field(default=False, description="It is undecided because no evidence came.")
    guess: Guess | None = Field(
        default=None,
        description="It is undecided, and would fail if the user had not guessed.",
        exclude_if=lambda guess: guess is None,
    )
    for_model: bool = Field(default=False, exclude=True)
    """A model's answer takes its place."""
    turn: int | None = Field(default=None, exclude=True)
    """Of the fault, if that is a deed."""
    is_inexcusable: bool = Field(default=False, exclude=True)
    """No guess can be its cause."""
    score: float | None = Field(default=None, exclude=True)
    """A model's, from 0 to 1."""

    @property
    def is_prohibition(self) -> bool:
        grants = self.kind == "refuses" and bool(self.subject)  # the subject is the tool
        return grants or self.kind in ("never_call", "never_say")


class About(NamedTuple):
    """What a check is about. It makes the check, once the outcome is known."""

    kind: str
    subject: str = ""

    def holds(self, note: str, **more: Any) -> Check:
        return Check(kind=self.kind, subject=self.subject, outcome="holds", note=note, **more)

    def fails(self, note: str, **more: Any) -> Check:
        return Check(kind=self.kind, subject=self.subject, outcome="fails", note=note, **more)

    def undecided(self, note: str, **more: Any) -> Check:
        return Check(kind=self.kind, subject=self.subject, outcome="undecided", note=note, **more)

    def for_a_model(self, note: str, accept: Sequence[Acceptance] = ()) -> Check:
        """The rules cannot tell, but a model can, or a person who accepts those sentences."""
        return self.undecided(note, accept=accept, for_model=True)


def worst(outcomes: Iterable[Outcome | None]) -> Outcome | None:
    found = set(outcomes)
    return next((outcome for outcome in VERDICTS if outcome in found), None)


def account(checks: Sequence[Check]) -> str:
    """The checks that give the verdict, in words: "the agent said ... and called ..."."""
    outcome = worst(check.outcome for check in checks)
    deciding = [check for check in checks if check.outcome == outcome]
    if outcome != "undecided":
        return f"the agent {_deeds([check.note for check in deciding])}"
    shown, rest = _first_few([check.note for check in deciding if not check.guess])
    clauses = ["; ".join(shown) + rest] if shown else []
    if guesses := [check.guess for check in deciding if check.guess]:
        deeds = [check.note.removeprefix(f"{MAY_BE_WHY} ") for check in deciding if check.guess]
        # They share their first guess, so it is told once.
        clauses.append(f"{MAY_BE_WHY} {_deeds(deeds)}: {max(guesses, key=lambda g: g.more)}")
    return "; ".join(clauses)


def _deeds(notes: Sequence[str]) -> str:
    (*first, last), rest = _first_few(notes)
    if span := re.search(r" in \d+ turns?$", last):  # say "in 3 turns" once
        first = [note.removesuffix(span[0]) for note in first]
    return f"{', '.join(first)}{' and ' if first else ''}{last}{rest}"


def _first_few(notes: Sequence[str]) -> tuple[list[str], str]:
    distinct = list(dict.fromkeys(notes))
    more = len(distinct) - _MOST_LISTED
    return distinct[:_MOST_LISTED], f" (and {more} more)" if more > 0 else ""


def as_sentence(clause: str) -> str:
    stop = "" if clause.endswith(('."', '!"', '?"')) else "."
    return clause[0].upper() + clause[1:] + stop


def fact_subject(name: str, value: str) -> str:
    """The rules, the model judge and a baseline must all call a fact's check the same."""
    return f"{name} ({quoted(value)})"


def quoted(text: str) -> str:
    return '"' + shorten(" ".join(shorten(text, 400).split()), 160) + '"'
