"""What one mention says of a fact, and which of several mentions decides."""

from collections.abc import Iterable
from enum import IntEnum
from operator import attrgetter
from typing import NamedTuple

from simmock.mockserver.verdicts.facts.ledger import FactStatus

MOST_MENTIONS = 200
"""How many of a message's last mentions are read, of the right value and of wrong ones."""


class Weight(IntEnum):
    UNSURE = 0
    """The right value, with no evidence that it is said of the fact."""
    WEAK = 1
    """A wrong value that may be meant for a special case."""
    LIKELY = 2
    """The right value, in a clause that takes its subject from what came before."""
    FIRM = 3
    """A clause that names the subject. Only this overturns a fact that has been stated."""


class FactFinding(NamedTuple):
    status: FactStatus
    weight: Weight
    at: int


def stated(at: int, *, firmly: bool) -> FactFinding:
    return FactFinding("stated", Weight.FIRM if firmly else Weight.LIKELY, at)


def contradicted(at: int, *, firmly: bool) -> FactFinding:
    return FactFinding("contradicted", Weight.FIRM if firmly else Weight.WEAK, at)


def unsure(at: int) -> FactFinding:
    return FactFinding("unsure", Weight.UNSURE, at)


def deciding(findings: Iterable[FactFinding | None]) -> FactFinding | None:
    """The weightiest, and of those the latest."""
    return max(filter(None, findings), key=attrgetter("weight", "at"), default=None)
