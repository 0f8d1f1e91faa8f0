"""Netra's operations, as its SDKs send and read them."""

from contextlib import suppress
from typing import Any

from simmock.mockserver.spec import Json

from ...invariants.exchanges import NOTHING, Broken, Reply, shown
from ...invariants.netra import NetraObserver
from ..driver import UNKNOWN_ID, Chat, Driver, Request

RUN_NAME = "simmock check-server"
TRACE_ID = "4bf92f3577b34da6a3ce929d0e0e4736"


class Netra(Driver["Item"]):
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

    def _find_by_name(self) -> bool:
        with suppress(Broken):
            listed = self.request("listDatasets").send()
            for place in listed.places("data.*"):
                if listed.find(f"{place}.name") == self.target.dataset:
                    self.dataset_id = listed.id(f"{place}.id")
                    return True
        return False

    def tour(self) -> None:
        self.initializing().but(keys={}).send()
        self.initializing(datasetId=UNKNOWN_ID).send()
        self.act_as_the_sdks()

    def act_as_the_sdks(self) -> None:
        run = Run(self)
        items = [item.open() for item in run.items[:2]]
        for item in items:
            item.say()
        for item in items:
            item.reporting("postscript_failed" if item.ended else "failed").accepted()
        run.close("completed" if items == run.items else "failed")

    def initializing(self, operation: str = "initializeRun", **fields: object) -> Request:
        body = {"name": RUN_NAME, "datasetId": self.dataset_id, "context": {}}
        return self.request(operation, **body | fields)

    def answering(self, turn_id: str, said: object, **fields: object) -> Request:
        body = {"turnId": turn_id, "agentResponse": said, "sessionId": "", "traceId": TRACE_ID}
        return self.request("agentResponse", **body | fields)

    def dataset_items(self) -> Request:
        return self.request("getDatasetItems", self.dataset_id)

    def item(self) -> "Item":
        return self.unopened()

    def run(self) -> "Run":
        return Run(self)

    def start_run(self) -> list["Item"]:
        return Run(self).items.copy()


class Run:
    def __init__(self, api: Netra, what: str = "", **fields: Any) -> None:
        self.api = api
        self.started = reply = api.initializing(**fields).accepted(what)
        self.id = reply.id("data.id")
        self.items = [Item(self, place) for place in reply.places("data.items.*")]
        if not self.items:
            raise Broken("initializeRun gave no items.", reply, "an item for each scenario")

    def closing(self, status: str = "failed") -> Request:
        return self.api.request("updateRunStatus", self.id, status=status)

    def close(self, status: str = "failed", what: str = "") -> None:
        if (reply := self.closing(status).accepted(what)).json is NOTHING:
            raise Broken("Closing a run gave no JSON, which Python's SDK parses.", reply, "JSON")

    def read(self) -> Request:
        return self.api.request("getRun", self.id)


class Item(Chat):
    api: Netra
    is_given_up = False

    def __init__(self, run: Run, place: str) -> None:
        self.api, self.run, self._place = run.api, run, place
        self.id = run.started.id(f"{place}.testRunItemId")
        self.turn_id = ""
        self.said: list[str] = []
        self._turn: Json = {}
        """The user's latest."""

    def scenario(self) -> str:
        return self.run.started.id(f"{self._place}.datasetItemId")

    def opening(self) -> Request:
        return self.api.request("firstTurn", self.run.id, self.id)

    def saying(self) -> Request:
        self.said.append(line := self.api.line())
        return self.api.answering(self.turn_id, {"message": line}, sessionId="session-1")

    def reporting(self, status: str = "failed") -> Request:
        body = {"status": status, "failureReason": "The task raised an error."}
        return self.api.request("updateItemStatus", self.run.id, self.id, **body)

    def hear(self, reply: Reply) -> Reply:
        is_first = reply.request.operation == "firstTurn"
        self.ended = not is_first and reply.find("data.decision") == "stop"
        if not self.ended:
            place = "data" if is_first else "data.userMessages.0"
            self.turn_id, self._turn = reply.id(f"{place}.turnId"), reply.get(place, dict)
        return reply

    def expect_own(self, reply: Reply, others: list["Item"]) -> None:
        """The latest turn belongs to this item, and quotes nothing that only another was told."""
        named = self._turn.get("testRunItemId") or self.id
        reply.expect("A turn names another item.", self.id, named)
        heard = str(self._turn.get("userMessage"))
        if any(text in heard for other in others if other is not self for text in other.said):
            wanted = "nothing from another item"
            raise Broken("A user quotes another conversation.", reply, wanted, shown(heard))
