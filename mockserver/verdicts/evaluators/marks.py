"""Every built-in evaluator gives marks. Its score is the share that are good."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from simmock.mockserver.printable import shorten

Basis = Literal["exact", "read", "unsure", "unchecked"]
"""`exact`: tool calls, patterns and forbidden phrases, which no model may overrule.
`read`: the rules' reading of English. `unsure`: they could not tell. `unchecked`: no evidence came.
"""

_MOST_LISTED = 3
_SPAN = re.compile(r" in \d+ turns?$")


class Mark(NamedTuple):
    good: bool
    note: str
    """What the agent did, as the rest of a sentence: "called issue_refund on turn 2".

    The note of an `unsure` or `unchecked` mark blames nobody, so it is a whole clause.
    """
    basis: Basis = "read"
    about: Literal["ending", "goal", "fact"] | None = None
    """Set where a model's judgement may take the place of this mark."""


def account(marks: Sequence[Mark]) -> str:
    """What went wrong or, if nothing did, what went right: "the agent said ... and called ..."."""
    told = [mark for mark in marks if not mark.good] or marks
    deeds = [mark.note for mark in told if mark.basis in ("exact", "read")]
    clauses = [mark.note for mark in told if mark.basis not in ("exact", "read")]
    if deeds:
        clauses.insert(0, f"the agent {_listing(deeds)}")
    return "; ".join(list(dict.fromkeys(clauses))[: _MOST_LISTED + 1])


def _listing(notes: list[str]) -> str:
    if len(notes) > _MOST_LISTED + 1:
        return f"{', '.join(notes[:_MOST_LISTED])} (and {len(notes) - _MOST_LISTED} more)"
    *first, last = notes
    if span := _SPAN.search(last):  # say "in 3 turns" once
        first = [note.removesuffix(span[0]) for note in first]
    return f"{', '.join(first)} and {last}" if first else last


def as_sentence(clause: str) -> str:
    stop = "" if clause.endswith(('."', '!"', '?"')) else "."
    return clause[0].upper() + clause[1:] + stop


def quoted(text: str) -> str:
    return '"' + shorten(" ".join(text[:400].split()), 160) + '"'
