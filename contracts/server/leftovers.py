"""What a check has made on the server, and taking it away again.

Future AGI's sweep settles only the ten oldest open executions, whoever owns them. So a few that are
left open can block it for every tenant.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass

from simmock.mockserver.text.printable import counted, listed, printable

from ..interruptions import interruptions_noted
from ..invariants.exchanges import Probe, Reply
from .wire import Stopped, Wire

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
_REMOVALS = {
    "execution": ("cancelExecution", {}),
    "call": ("updateCall", {"status": "cancelled"}),
    "run test": ("deleteRunTest", {}),
    "run": ("updateRunStatus", {"status": "failed"}),
}
_NOT_SERVING = "the server stopped serving"
_PAUSE_SECONDS = 0.5


@dataclass
class _Made:
    noun: str
    answer: Reply
    obstacle: str = ""
    """Why it is still there. If the server was the cause, it is asked once more at the end."""


class Leftovers:
    """It learns from the answers, so it knows what a request made even if no rule meant it to."""

    def __init__(self, request: Callable[..., Probe], wire: Wire) -> None:
        self.not_ours: set[str] = set()
        """Ids from before the check. A broken server may give one of them again."""
        self._request, self._wire = request, wire
        self._made: dict[str, _Made] = {}
        self._calls: dict[str, list[str]] = defaultdict(list)
        """By execution."""
        self._unknown: Counter[str] = Counter()

    @property
    def requests_due(self) -> int:
        return sum(made.noun in _REMOVALS for made in self._made.values())

    def see(self, reply: Reply) -> None:
        operation, subject = reply.request.operation, "".join(reply.request.ids.values())
        if operation in _MAKERS:
            self._see_made(reply, *_MAKERS[operation])
        elif reply.ok and (operation == "deleteRunTest" or _closes_a_run(reply.request)):
            self._made.pop(subject, None)
        elif reply.ok and _parks_a_call(reply.request):
            self._made[subject] = _Made("call", reply)
        elif isinstance(calls := reply.find("result.call_execution_ids"), list):
            self._calls[subject] += map(str, calls)

    def remove(self, in_use: Collection[Reply] = (), *, is_last_chance: bool = False) -> None:
        """The newest first, since a run test cannot be deleted while its execution is running."""
        with interruptions_noted(borne=1):
            for id_, made in reversed(list(self._made.items())):
                is_due = made.answer not in in_use and (is_last_chance or not made.obstacle)
                if is_due and made.noun in _REMOVALS:
                    made.obstacle = self._obstacle_to_removing(made.noun, id_)
                    if not made.obstacle:
                        del self._made[id_]

    def remove_all(self, patience: float) -> None:
        """A server that has stopped serving may only be restarting, so it is asked again."""
        deadline = time.monotonic() + patience
        while True:
            self._wire.give_one_more_chance()
            self.remove(is_last_chance=True)
            is_waiting = any(made.obstacle == _NOT_SERVING for made in self._made.values())
            if not is_waiting or time.monotonic() + _PAUSE_SECONDS > deadline:
                return
            time.sleep(_PAUSE_SECONDS)

    def described(self, without_keys: Callable[[str], str]) -> list[str]:
        """A sentence for each kind of thing that is still there."""
        groups: dict[tuple[str, str], list[str]] = defaultdict(list)
        for id_, made in self._made.items():
            why = made.obstacle or "the check was interrupted"
            groups[made.noun, why].append(printable(without_keys(id_)))
        lines = [
            f"Left on the server, since {why}: {counted(len(ids), noun)} ({listed(ids, len(ids))})."
            for (noun, why), ids in groups.items()
        ]
        return lines + [
            f"Perhaps left on the server, since no usable answer came: {counted(count, noun)}."
            for noun, count in self._unknown.items()
        ]

    def _see_made(self, reply: Reply, noun: str, place: str) -> None:
        if reply.ok and (id_ := reply.find(place)) and isinstance(id_, str):
            if id_ not in self.not_ours:
                obstacle = "" if noun in _REMOVALS else "the contract has no way to delete any"
                self._made[id_] = _Made(noun, reply, obstacle)
        elif not 300 <= reply.status < 500:
            self._unknown[noun] += 1

    def _obstacle_to_removing(self, noun: str, id_: str) -> str:
        try:
            reply = self._send_removal(noun, id_)
            if reply.ok and reply.find("success") is not False:
                return ""
            # The sweep settles an execution whose calls are all cancelled.
            for call in self._calls.pop(id_, ()):
                self._send_removal("call", call)
        except Stopped:
            return _NOT_SERVING
        answer = "`success: false`" if reply.ok else reply.status
        return f"{reply.request.operation} was answered with {answer}"

    def _send_removal(self, noun: str, id_: str) -> Reply:
        operation, fields = _REMOVALS[noun]
        return self._wire.send(self._request(operation, id_, **fields))


def leaves_something(request: Probe) -> bool:
    return request.operation in _MAKERS or _parks_a_call(request)


def _closes_a_run(request: Probe) -> bool:
    """A server that accepts a status which is none may have closed nothing."""
    is_update = request.operation == "updateRunStatus"
    return is_update and request.fields().get("status") in ("completed", "failed")


def _parks_a_call(request: Probe) -> bool:
    """A cancel is not known to reach a call that is `analyzing`."""
    return request.operation == "updateCall" and '"analyzing"' in (request.body or "")
