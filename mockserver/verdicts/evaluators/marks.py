"""Every built-in evaluator gives marks. Its score is the share that are good."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from simmock.mockserver.printable import shorten

_MOST_LISTED = 3
_SPAN = re.compile(r" in \d+ turns?$")


class Mark(NamedTuple):
    good: bool
    note: str
    """What the agent did, as the rest of a sentence: "called issue_refund on turn 2"."""


def account(marks: Sequence[Mark]) -> str:
    """What went wrong or, if nothing did, what went right: "the agent said ... and called ..."."""
    notes = [mark.note for mark in marks if not mark.good] or [mark.note for mark in marks]
    if len(notes) > _MOST_LISTED + 1:
        more = len(notes) - _MOST_LISTED
        return f"the agent {', '.join(notes[:_MOST_LISTED])} (and {more} more)"
    *first, last = notes
    if span := _SPAN.search(last):  # say "in 3 turns" once
        first = [note.removesuffix(span[0]) for note in first]
    return f"the agent {', '.join(first)} and {last}" if first else f"the agent {last}"


def as_sentence(clause: str) -> str:
    stop = "" if clause.endswith(('."', '!"', '?"')) else "."
    return clause[0].upper() + clause[1:] + stop


def quoted(text: str) -> str:
    return '"' + shorten(" ".join(text[:400].split()), 120) + '"'


def turns_so_far(count: int) -> str:
    return "in 1 turn" if count == 1 else f"in {count} turns"
