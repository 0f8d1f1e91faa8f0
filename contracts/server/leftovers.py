"""What a check has made on the server, and taking it away again.

Future AGI's sweep settles only the ten oldest open executions, whoever owns them. So a few that are
left open can block it for every tenant.
"""

import signal
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import current_thread, main_thread

from simmock.mockserver.text.printable import counted, listed

from ..invariants.exchanges import Probe, Reply
from .trials import Stopped

_MAKERS = {
    "executeRunTest": ("execution", "result.execution_id"),
    "createRunTest": ("run test", "id"),
    "createAgent": ("agent", "agent.id"),
    "createScenario": ("scenario", "scenario.id"),
    "initializeRun": ("run", "data.id"),
    "createRun": ("run", "data.id"),
    "createDataset": ("dataset", "data.id"),
}
"""By operation: what it makes, and where its answer has the id."""


@dataclass
class _Made:
    noun: str
    answer: Reply
    removal: Probe | None
    obstacle: str = ""
    """Why it is still there. If the server was the cause, it is asked once more at the end."""


class Leftovers:
    """It learns from the answers, so it knows what a request made even if no rule meant it to."""

    def __init__(self, send: Callable[[Probe], Reply]) -> None:
        self.not_ours: set[str] = set()
        """Ids from before the check. A broken server may give one of them again."""
        self._send = send
        self._made: dict[str, _Made] = {}
        self._calls: dict[str, list[str]] = defaultdict(list)
        """By execution."""
        self._unknown: Counter[str] = Counter()

    @property
    def requests_due(self) -> int:
        return sum(made.removal is not None for made in self._made.values())

    def see(self, reply: Reply) -> None:
        request = reply.request
        if request.operation in _MAKERS:
            self._see_made(reply)
        elif reply.ok and request.operation in ("deleteRunTest", "updateRunStatus"):
            [removed] = request.ids.values()
            self._made.pop(removed, None)
        elif reply.ok and _parks_a_call(request):
            [call] = request.ids.values()
            self._made[call] = _Made("call", reply, _cancelling(call))
        elif isinstance(calls := reply.find("result.call_execution_ids"), list):
            self._calls[request.ids.get("test_execution_id", "")] += map(str, calls)

    def remove(self, in_use: Collection[Reply] = (), *, is_last_chance: bool = False) -> None:
        """The newest first, since a run test cannot be deleted while its execution is running."""
        for id_, made in reversed(list(self._made.items())):
            if made.removal and made.answer not in in_use and (is_last_chance or not made.obstacle):
                try:
                    made.obstacle = self._obstacle_to(made.removal, id_)
                except Stopped:
                    made.obstacle = "the server stopped serving"
                if not made.obstacle:
                    del self._made[id_]

    def described(self) -> list[str]:
        """A sentence for each kind of thing that is still there."""
        groups: dict[tuple[str, str], list[str]] = defaultdict(list)
        for id_, made in self._made.items():
            groups[made.noun, made.obstacle or "the check was interrupted"].append(id_)
        lines = [
            f"Left on the server, since {why}: {counted(len(ids), noun)} ({listed(ids, len(ids))})."
            for (noun, why), ids in groups.items()
        ]
        return lines + [
            f"Perhaps left on the server, since no usable answer came: {counted(count, noun)}."
            for noun, count in self._unknown.items()
        ]

    def _see_made(self, reply: Reply) -> None:
        noun, place = _MAKERS[reply.request.operation]
        if reply.ok and (id_ := reply.find(place)) and isinstance(id_, str):
            if id_ not in self.not_ours:
                removal = _removal(noun, id_)
                obstacle = "" if removal else "the contract has no way to delete any"
                self._made[id_] = _Made(noun, reply, removal, obstacle)
        elif not 300 <= reply.status < 500:
            self._unknown[noun] += 1

    def _obstacle_to(self, removal: Probe, id_: str) -> str:
        reply = self._send(removal)
        if reply.ok:
            self._calls.pop(id_, None)
            return ""
        # The sweep settles an execution whose calls are all cancelled.
        for call in self._calls.pop(id_, ()):
            self._send(_cancelling(call))
        return f"{removal.operation} was answered with {reply.status}"


def leaves_something(request: Probe) -> bool:
    return request.operation in _MAKERS or _parks_a_call(request)


def _parks_a_call(request: Probe) -> bool:
    """A cancel is not known to reach a call that is `analyzing`."""
    return request.operation == "updateCall" and '"analyzing"' in (request.body or "")


def _cancelling(call: str) -> Probe:
    return Probe.to("updateCall", {"status": "cancelled"}, call_execution_id=call)


def _removal(noun: str, id_: str) -> Probe | None:
    match noun:
        case "execution":
            return Probe.to("cancelExecution", {}, test_execution_id=id_)
        case "run test":
            return Probe.to("deleteRunTest", run_test_id=id_)
        case "run":
            return Probe.to("updateRunStatus", {"status": "failed"}, run_id=id_)
    return None


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Ctrl-C or SIGTERM takes effect after the block. A second one takes effect at once."""
    received: list[int] = []

    def hold(number: int, frame: object) -> None:
        if received:
            raise KeyboardInterrupt(number)
        received.append(number)

    try:
        with handling(hold, signal.SIGINT, signal.SIGTERM):
            yield
    finally:
        if received:
            signal.raise_signal(received[0])


@contextmanager
def handling(handler: Callable[[int, object], None], *numbers: int) -> Iterator[None]:
    if current_thread() is not main_thread():  # no signal reaches it
        numbers = ()
    usual = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, earlier in usual.items():
            signal.signal(number, earlier)
