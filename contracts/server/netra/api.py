"""Netra's operations, as its SDKs send and read them."""

from contextlib import suppress
from typing import Any

from simmock.mockserver.spec import Json

from ...invariants.exchanges import NOTHING, Broken, Probe, Reply, shown
from ...invariants.netra import NetraObserver
from ..driver import UNKNOWN_ID, Driver
from ..trials import NeedsAnotherUser

RUN_NAME = "simmock check-server"
TRACE_ID = "4bf92f3577b34da6a3ce929d0e0e4736"


def answering(turn_id: str, text: Any, **fields: Any) -> Probe:
    said = {} if text is NOTHING else {"message": text}
    body = {"turnId": turn_id, "agentResponse": said, "sessionId": "", "traceId": TRACE_ID}
    return Probe.to("agentResponse", body | fields)


def closing(run_id: str, status: Any) -> Probe:
    return Probe.to("updateRunStatus", {"status": status}, run_id=run_id)


class Netra(Driver):
    KEYS = {"x-api-key": "$NETRA_API_KEY", "Authorization": "Bearer $NETRA_API_KEY"}
    OBSERVER = NetraObserver

    def connect(self) -> None:
        self.dataset_id = self.target.dataset
        reply = self.first_contact(self.initializing())
        if reply.refused and self._find_by_name():
            reply = self.first_contact(self.initializing())
        if reply.refused:
            cause = f"The server cannot run a dataset with the id or name {self.target.dataset!r}"
            raise self.unusable(cause, reply)

    def _tour(self) -> None:
        self.send(self.initializing().but(keys={}))
        self.send(self.initializing(datasetId=UNKNOWN_ID))
        self.act_as_the_sdks()

    def act_as_the_sdks(self) -> None:
        run = NetraRun(self)
        items = [item.open() for item in run.items[:2]]
        for item in items:
            item.answer()
        for item in items:
            self.accepted(item.reporting("postscript_failed" if item.stopped else "failed"))
        run.close("completed" if len(items) == len(run.items) else "failed")

    def _find_by_name(self) -> bool:
        with suppress(Broken):
            for dataset in self.send(Probe.to("listDatasets")).each("data", dict):
                if dataset.get("name") == self.target.dataset and "id" in dataset:
                    self.dataset_id = dataset["id"]
                    return True
        return False

    def initializing(self, operation: str = "initializeRun", **fields: Any) -> Probe:
        body = {"name": RUN_NAME, "datasetId": self.dataset_id, "context": {}}
        return Probe.to(operation, body | fields)

    def item(self) -> "Item":
        """An item before its first turn. Other rules use the other items of its run."""
        return self.unused(self._new_items)

    def own_item(self) -> "Item":
        """An item of a run that no other rule uses."""
        return NetraRun(self).some(1)[0]

    def _new_items(self) -> list["Item"]:
        return NetraRun(self).items.copy()


class NetraRun:
    def __init__(self, api: Netra, what: str = "", **fields: Any) -> None:
        self.api = api
        self.started = reply = api.accepted(api.initializing(**fields), what)
        self.id = reply.id("data.id")
        self.items = [Item(self, place) for place in reply.places("data.items")]
        if not self.items:
            raise Broken("initializeRun gave no items.", reply, "an item for each scenario")

    def some(self, count: int) -> list["Item"]:
        return self.api.scenarios(self.items, count)

    def close(self, status: str = "completed", what: str = "") -> Reply:
        reply = self.api.accepted(closing(self.id, status), what)
        if reply.json is NOTHING:
            raise Broken("Closing a run gave no JSON, which Python's SDK parses.", reply, "JSON")
        return reply

    def read(self) -> Probe:
        return Probe.to("getRun", run_id=self.id)


class Item:
    def __init__(self, run: NetraRun, place: str) -> None:
        self.api, self.run, self.place = run.api, run, place
        self.id = run.started.id(f"{place}.testRunItemId")
        self.turn_id = ""
        self.said: list[str] = []
        self.turn: Json = {}
        """The user's latest."""
        self.stopped = False

    def opening(self) -> Probe:
        return Probe.to("firstTurn", {}, run_id=self.run.id, item_id=self.id)

    def reporting(self, status: Any = "failed") -> Probe:
        body = {"status": status, "failureReason": "The task raised an error."}
        return Probe.to("updateItemStatus", body, run_id=self.run.id, item_id=self.id)

    def answering(self) -> Probe:
        self.said.append(self.api.line())
        return answering(self.turn_id, self.said[-1], sessionId="session-1")

    def first_turn(self) -> Reply:
        return self._hear(self.api.accepted(self.opening()), "data")

    def open(self) -> "Item":
        self.first_turn()
        return self

    def or_another(self) -> "Item":
        """This item for as long as its user stays, and then a new one."""
        return self.api.item().open() if self.stopped else self

    def answer(self, request: Probe | None = None, what: str = "") -> Reply:
        if self.stopped:
            raise NeedsAnotherUser
        reply = self.api.accepted(request or self.answering(), what)
        self.stopped = reply.find("data.decision") == "stop"
        return reply if self.stopped else self._hear(reply, "data.userMessages.0")

    def _hear(self, reply: Reply, place: str) -> Reply:
        self.turn_id = reply.id(f"{place}.turnId")
        reply.get(f"{place}.userMessage", str)
        self.turn = reply.get(place, dict)
        return reply

    def talk(self) -> list[Reply]:
        """Each answer until the user leaves, or is taken never to."""
        return self.api.turns(self.answer, lambda: self.stopped)

    def finish(self) -> None:
        self.first_turn()
        self.api.play_to_the_end(self.answer, lambda: self.stopped)

    def expect_own(self, reply: Reply, others: list["Item"]) -> None:
        """The latest turn belongs to this item, and quotes nothing that only another was told."""
        named = self.turn.get("testRunItemId") or self.id
        if named != self.id:
            raise Broken("A turn names another item.", reply, shown(self.id), shown(named))
        heard = self.turn["userMessage"]
        if any(text in heard for other in others if other is not self for text in other.said):
            wanted = "nothing from another item"
            raise Broken("A user quotes another conversation.", reply, wanted, shown(heard))
