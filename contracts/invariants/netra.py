"""What Netra's answers must satisfy, given the answers before them.

Its server is closed. So a MUST is only what the SDKs need in order to work, all that is assumed is
a SHOULD, any 2xx is a success, and any 4xx is a refusal.
"""

from dataclasses import dataclass, field, replace

from .exchanges import NOTHING, Broken, Probe, Reply, shown
from .observer import (
    BODY,
    CONTENT_TYPE,
    HAPPY_PATH,
    Followed,
    Judging,
    Observer,
    judge_body,
    misformed,
    server_rule,
)

KEY_NEEDED = server_rule("auth.key-needed", "Every operation is refused without a key.", "should")
RUN_IDS = server_rule("run.ids", "Each run has a new id, and each of its items its own two ids.")
TURN_IDS = server_rule(
    "turn.unique-ids", "No `turnId` is given twice, across turns, items and runs."
)
BAD_BODY = server_rule(
    "refusals.bad-body",
    "A body is refused if it lacks a field or has an unknown status.",
    "should",
)
ANSWER_TWICE = server_rule(
    "refusals.answer-twice", "A second answer to a turn is refused, and harms nothing.", "should"
)
ANSWER_STOPPED = server_rule(
    "refusals.answer-after-stop", "An answer after `stop` is refused.", "should"
)
STATUS = server_rule("answers.status", "Every status is 2xx or 4xx.", "should")

_ANY_REFUSAL = 405
"""Any 4xx is read as this one, which every operation lists."""
_STARTS = {"initializeRun": "data.items.*", "createRun": "data.userMessages.*"}
"""Where each has its items. The older SDKs' single call brings the first turns with them."""


@dataclass(eq=False)
class _Run(Followed):
    items: dict[str, "_Item"] = field(default_factory=dict)
    is_closed: bool = False


@dataclass(eq=False)
class _Item(Followed):
    run: _Run
    turn_ids: list[str] = field(default_factory=list)
    has_stopped: bool = False
    was_reported: bool = False

    @property
    def is_due(self) -> bool:
        """Whether nothing that the client did gives the server cause to refuse it."""
        run = self.run
        is_closed = run.is_closed or run.is_busy
        return not (self.in_doubt or self.was_reported or run.in_doubt or is_closed)


class NetraObserver(Observer):
    RULES = (
        *(HAPPY_PATH, KEY_NEEDED, RUN_IDS, TURN_IDS, BAD_BODY, ANSWER_TWICE, ANSWER_STOPPED),
        *(STATUS, replace(CONTENT_TYPE, level="should"), replace(BODY, level="should")),
    )

    def __init__(self) -> None:
        self._runs: dict[str, _Run] = {}
        self._turns: dict[str, _Item] = {}

    def forget(self, run: str) -> None:
        for item in self._runs.pop(run, _Run()).items.values():
            self._forget_turns(item)

    def _subject(self, request: Probe) -> Followed | None:
        if request.operation == "agentResponse":
            return self._turns.get(str(request.fields().get("turnId")))
        run = self._runs.get(request.ids.get("run_id", ""))
        return run.items.get(request.ids["item_id"]) if run and "item_id" in request.ids else run

    def _judge_form(self, reply: Reply) -> None:
        with Judging(reply, STATUS):
            if not (reply.ok or reply.refused):
                raise misformed(reply, "with a status that the contract lacks", "2xx or 4xx")
        is_unserved = reply.missing and reply.json is NOTHING
        if (reply.ok or reply.refused) and reply.status != 204 and not is_unserved:
            judge_body(reply, 200 if reply.ok else _ANY_REFUSAL)

    def _judge_keyless(self, reply: Reply) -> None:
        with Judging(reply, KEY_NEEDED):
            reply.expect_refused()

    def _judge_misshapen(self, reply: Reply) -> None:
        with Judging(reply, BAD_BODY):
            reply.expect_refused()

    def _follow(self, reply: Reply, subject: Followed | None) -> None:
        match reply.request.operation, subject:
            case "initializeRun" | "createRun", _ if not reply.refused:
                self._start(reply)
            case "updateRunStatus", _Run() as run:
                if not (run.is_closed or run.in_doubt):
                    reply.expect_accepted()
                run.is_closed |= reply.ok
            case "updateItemStatus", _Item() as item:
                if item.is_due:
                    reply.expect_accepted()
                item.was_reported |= reply.ok
            case "firstTurn", _Item() as item:
                self._open(reply, item)
            case "agentResponse", _Item() as item:
                self._answer(reply, item)
            case "firstTurn" | "agentResponse", None if reply.status >= 500:
                reply.expect_accepted()

    def _start(self, reply: Reply) -> None:
        reply.expect_accepted()
        id_, places = reply.id("data.id"), reply.places(_STARTS[reply.request.operation])
        item_ids = [reply.id(f"{place}.testRunItemId") for place in places]
        with Judging(reply, RUN_IDS):
            reply.expect_new("a run's id", [id_], self._runs)
            reply.expect_new("a `testRunItemId`", item_ids)
            if reply.request.operation == "initializeRun":
                scenarios = [reply.id(f"{place}.datasetItemId") for place in places]
                reply.expect_new("a `datasetItemId`", scenarios)
        run = self._runs[id_] = _Run(in_doubt=bool(reply.verdicts[RUN_IDS.id]))
        for item_id, place in zip(item_ids, places, strict=True):
            run.items[item_id] = _Item(run)
            if reply.request.operation == "createRun":
                self._hear(reply, run.items[item_id], place)

    def _open(self, reply: Reply, item: _Item) -> None:
        if item.is_due and not item.turn_ids:
            reply.expect_accepted()
        if reply.ok:
            self._forget_turns(item)  # opened again, it may well start on the same turn
            self._hear(reply, item, "data")

    def _answer(self, reply: Reply, item: _Item) -> None:
        is_latest = [reply.request.fields().get("turnId")] == item.turn_ids[-1:]
        if (item.has_stopped or not is_latest) and not item.in_doubt:
            with Judging(reply, ANSWER_STOPPED if item.has_stopped else ANSWER_TWICE):
                reply.expect_refused()
            item.in_doubt = reply.ok
            return
        if item.is_due:
            reply.expect_accepted()
        if reply.ok:
            decision = reply.get("data", dict).get("decision", "continue")  # as the SDKs read it
            if decision not in ("continue", "stop"):
                wanted = '"continue" or "stop"'
                raise Broken("The SDKs know no such decision.", reply, wanted, shown(decision))
            item.has_stopped = decision == "stop"
            # A client that is in doubt may try again, and get the same turn again.
            if not (item.has_stopped or item.in_doubt):
                self._hear(reply, item, "data.userMessages.0")

    def _hear(self, reply: Reply, item: _Item, place: str) -> None:
        turn_id = reply.id(f"{place}.turnId")
        reply.get(f"{place}.userMessage", str)
        with Judging(reply, TURN_IDS):
            reply.expect_new("a `turnId`", [turn_id], self._turns)
        item.in_doubt |= turn_id in self._turns
        item.turn_ids.append(turn_id)
        self._turns[turn_id] = item

    def _forget_turns(self, item: _Item) -> None:
        for turn_id in item.turn_ids:
            self._turns.pop(turn_id, None)
        item.turn_ids, item.has_stopped = [], False
