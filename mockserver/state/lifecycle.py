"""A conversation's life on either platform, as one table that the handlers and rules share."""

from enum import Enum, auto
from typing import NamedTuple

from ..rules import INITIATE_ONCE, SEND_AFTER_END, SEND_BEFORE_INITIATE, Rule


class State(Enum):
    WAITING = auto()  # the client has not opened it
    TALKING = auto()
    ENDED = auto()  # by the simulated user
    SKIPPED = auto()  # the client reported it without opening it
    ABORTED = auto()  # the client reported it before the user was done

    __hash__ = object.__hash__  # Enum's own hash is Python code, and this one runs on every turn


class Event(Enum):
    OPEN = auto()
    SEND = auto()
    LEAVE = auto()  # the user's event; the others are the client's
    REPORT = auto()
    RESUME = auto()  # takes a report back

    __hash__ = object.__hash__


class Step(NamedTuple):
    to: State | None
    """None: the server refuses."""
    breaks: Rule | None = None
    """A server may put up with what a client should not do."""


# An event that is not listed leaves the state as it is.
TABLE: dict[State, dict[Event, Step]] = {
    State.WAITING: {
        Event.OPEN: Step(State.TALKING),
        Event.SEND: Step(None, SEND_BEFORE_INITIATE),
        Event.REPORT: Step(State.SKIPPED),
    },
    State.TALKING: {
        Event.OPEN: Step(State.TALKING, INITIATE_ONCE),
        Event.SEND: Step(State.TALKING),
        Event.LEAVE: Step(State.ENDED),
        Event.REPORT: Step(State.ABORTED),
    },
    State.ENDED: {
        Event.OPEN: Step(State.TALKING, INITIATE_ONCE),
        Event.SEND: Step(None, SEND_AFTER_END),
    },
    State.SKIPPED: {
        Event.OPEN: Step(State.TALKING, SEND_AFTER_END),
        Event.SEND: Step(None, SEND_AFTER_END),
        Event.RESUME: Step(State.WAITING),
    },
    State.ABORTED: {
        Event.OPEN: Step(State.TALKING, INITIATE_ONCE),
        Event.SEND: Step(None, SEND_AFTER_END),
        Event.RESUME: Step(State.TALKING),
    },
}

FINISHED = frozenset({State.ENDED, State.SKIPPED, State.ABORTED})


def step(state: State, event: Event) -> Step:
    return TABLE[state].get(event) or Step(state)
