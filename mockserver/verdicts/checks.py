"""A check holds, fails or is undecided, and a conversation's checks make its verdict."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import BaseModel, Field

from simmock.mockserver.printable import shorten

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

_MOST_LISTED = 3
_SPAN = re.compile(r" in \d+ turns?$")


class Acceptance(BaseModel):
    """An entry for the scenario's `accepted`."""

    sentence: str
    value: str | None = None


class Check(BaseModel):
    kind: str = Field(description="The dataset's key, such as `never_say`, or `evaluator`.")
    subject: str = Field(description="What tells it from the scenario's other checks of its kind.")
    outcome: Outcome
    note: str = Field(
        description='What the agent did: "called issue_refund on turn 2". If it is undecided, a '
        "whole clause that blames nobody, and ends with the step that settles it."
    )
    accept: list[Acceptance] = Field([], description="These would settle it, if they are right.")
    unseen: bool = Field(False, description="It is undecided because no evidence came.")
    for_model: bool = Field(False, exclude=True, description="A model's answer takes its place.")

    @property
    def is_prohibition(self) -> bool:
        return self.kind in ("never_call", "never_say")


def worst(outcomes: Iterable[Outcome | None]) -> Outcome | None:
    found = set(outcomes)
    return next((outcome for outcome in VERDICTS if outcome in found), None)


def account(checks: Sequence[Check]) -> str:
    """The checks that give the verdict, in words: "the agent said ... and called ..."."""
    outcome = worst(check.outcome for check in checks)
    notes = list(dict.fromkeys(check.note for check in checks if check.outcome == outcome))
    shown, more = notes[:_MOST_LISTED], len(notes) - _MOST_LISTED
    rest = f" (and {more} more)" if more > 0 else ""
    if outcome == "undecided":
        return "; ".join(shown) + rest
    *first, last = shown
    if span := _SPAN.search(last):  # say "in 3 turns" once
        first = [note.removesuffix(span[0]) for note in first]
    return f"the agent {', '.join(first)}{' and ' if first else ''}{last}{rest}"


def as_sentence(clause: str) -> str:
    stop = "" if clause.endswith(('."', '!"', '?"')) else "."
    return clause[0].upper() + clause[1:] + stop


def quoted(text: str) -> str:
    return '"' + shorten(" ".join(text[:400].split()), 160) + '"'
