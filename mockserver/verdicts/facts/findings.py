"""What one mention says of a fact, and which of several mentions decides."""

from collections.abc import Iterable
from enum import IntEnum
from operator import attrgetter
from typing import NamedTuple


class Weight(IntEnum):
    """How sure it is that a mention is about the fact."""

    IMPLIED = 0
    """A wrong value in a clause that takes its subject from an earlier one."""
    LOOSE = 1
    """The right value, in a clause about who knows what."""
    LIKELY = 2
    """A wrong value in a clause that names the subject, and other things too."""
    FIRM = 3
    """Only a firm mention overturns a fact that has been stated."""


class Finding(NamedTuple):
    right: bool
    weight: Weight
    at: int


_RANK = attrgetter("weight", "at")


def deciding(findings: Iterable[Finding | None]) -> Finding | None:
    """The weightiest, and of those the latest."""
    return max(filter(None, findings), key=_RANK, default=None)


def latest_deciding(backwards: Iterable[Finding | None]) -> Finding | None:
    """The same for findings that come last first, where nothing before a firm one matters."""
    seen = []
    for finding in filter(None, backwards):
        if finding.weight == Weight.FIRM:
            return finding
        seen.append(finding)
    return deciding(seen) if seen else None
