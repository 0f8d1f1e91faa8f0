"""What one mention says of a fact, and which of several mentions decides."""

from collections.abc import Iterable
from enum import IntEnum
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


def deciding(findings: Iterable[Finding | None]) -> Finding | None:
    """The weightiest, and of those the latest."""
    return max(filter(None, findings), key=lambda finding: finding[1:], default=None)
