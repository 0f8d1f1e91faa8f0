"""Ctrl-C and SIGTERM during a check."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from math import inf

from simmock.contracts import interruptions


def interruptions_noted(*, raise_at_once: bool) -> AbstractContextManager[Callable[[], None]]:
    return interruptions.interruptions_noted(borne=0 if raise_at_once else inf)
