"""Ctrl-C, SIGTERM or a closed terminal during a check, which must never end as a pass."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from threading import current_thread, main_thread


@contextmanager
def interruptions_noted(*, borne: float = inf) -> Iterator[Callable[[], None]]:
    """Gives a function that raises any interruption so far. Leaving the block raises it too.

    Raised just anywhere, one can leave a lock held or be swallowed by a library. But only that
    ends a wait for a slow server. So after `borne` of them, each is raised at once.
    """
    received: list[int] = []

    def stop_if_interrupted() -> None:
        if received:
            raise KeyboardInterrupt(received[0])

    def note(number: int, frame: object) -> None:
        received.append(number)
        if len(received) > borne:
            stop_if_interrupted()

    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # by nohup
        numbers.append(signal.SIGHUP)
    if current_thread() is not main_thread():
        numbers = []
    usual = {number: signal.signal(number, note) for number in numbers}
    try:
        yield stop_if_interrupted
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
        stop_if_interrupted()
