"""Interleaved executions and calls, against a model of what their answers may be.

It reads nothing back: read-backs lag, and waiting for one at every step of shrinking takes minutes.
"""

from simmock.contracts.server.exchanges import Probe, Reply, expect_distinct, expect_fields
from simmock.contracts.server.futureagi.api import (
    INITIATE,
    CallUnderTest,
    Execution,
    FutureAgi,
    message,
    turn,
)
from simmock.contracts.server.rulebook import Group
from simmock.contracts.server.sequences import MEMBERS, RUNS, Step, Walk, chosen, explore

SEQUENCES = Group("sequences")

_CLOSED = ("cancelled", "failed", "completed")
_STATUSES = (*_CLOSED, "ongoing")
_BAD_TURNS = [turn(message("")), turn(message("Hi"), message("Hi", "system"))]


@SEQUENCES.must(
    "interleaved", "Any sequence of steps on several executions and calls keeps the rules above."
)
def interleaved(api: FutureAgi) -> None:
    explore(_Chats, api)


class _Chats(Walk[FutureAgi]):
    ACTIONS = (*["converse"] * 8, "send", "send_badly", "initiate", "patch", "fetch", "execute")

    def begin(self) -> None:
        self.executions: list[Execution] = []
        self.chats: dict[Execution, list[CallUnderTest]] = {}
        self.statuses: dict[CallUnderTest, str] = {}
        self.maybe_completed: set[Execution] = set()
        self._execute()

    def execute(self, step: Step) -> None:
        if len(self.executions) < RUNS:
            self._execute()

    def fetch(self, step: Step) -> None:
        execution = chosen(self.executions, step.run)
        if execution.batches[-1].find("result.has_more") is True:
            self.log.append(f"fetch another batch of {self._named(execution)}")
            self._fetch(execution)

    def initiate(self, step: Step) -> None:
        self._initiate(self._chat(step))

    def converse(self, step: Step) -> None:
        chat = self._chat(step)
        if chat.turns:
            self._send(chat)
        else:
            self._initiate(chat)

    def send(self, step: Step) -> None:
        self._send(self._chat(step))

    def send_badly(self, step: Step) -> None:
        chat = self._chat(step)
        self.log.append(f"send a bad message on {self._called(chat)}")
        self.api.refused(chat.sending(chosen(_BAD_TURNS, step.variant)), "A bad message", 400)

    def patch(self, step: Step) -> None:
        chat, wanted = self._chat(step), _STATUSES[step.variant]
        if not chat.ended:  # the server may be about to write its status
            self.log.append(f"set {self._called(chat)} to `{wanted}`")
            call = {"id": chat.id, "status": wanted}
            expect_fields(chat.set_status(wanted), "PATCH shows something else.", call)
            self._now(chat, wanted)

    def probes(self) -> list[Step]:
        places = enumerate(self.chats.values())
        return [Step("send", run, n) for run, chats in places for n in range(len(chats[:MEMBERS]))]

    def _chat(self, step: Step) -> CallUnderTest:
        return chosen(self.chats[chosen(self.executions, step.run)], step.member)

    def _execute(self) -> None:
        self.log.append(f"start execution {len(self.executions) + 1}, and fetch a batch")
        self.executions.append(Execution(self.api))
        self._fetch(self.executions[-1])

    def _fetch(self, execution: Execution) -> None:
        self.chats.setdefault(execution, []).extend(execution.fetch()[: MEMBERS // 2])
        ids = [chat.id for each in self.executions for chat in each.calls]
        expect_distinct(execution.batches[-1], "A call was handed out twice.", ids)

    def _initiate(self, chat: CallUnderTest) -> None:
        if chat.ended:  # as in `patch`
            return
        self.log.append(f"initiate {self._called(chat)}")
        if reply := self._while_running(chat, chat.sending(INITIATE)):
            chat.expect_history(chat.restarted(reply), "The history did not start afresh.")
            self._now(chat, "completed" if chat.ended else "ongoing")

    def _send(self, chat: CallUnderTest) -> None:
        self.log.append(f"send on {self._called(chat)}")
        said = message(self.api.line())
        request = chat.sending(turn(said))
        if not chat.turns or self.statuses[chat] != "ongoing":
            self.api.refused(request, "A send on a call that is not ongoing", 400)
        elif reply := self._while_running(chat, request):
            chat.expect_history(chat.answered(reply, [said]), "The history is not the chat so far.")
            self._now(chat, "completed" if chat.ended else "ongoing")

    def _while_running(self, chat: CallUnderTest, request: Probe) -> Reply | None:
        if chat.execution not in self.maybe_completed:
            return self.api.accepted(request)
        reply = self.api.send(request)
        return reply if reply.ok else None

    def _now(self, chat: CallUnderTest, status: str) -> None:
        self.statuses[chat] = status
        calls = chat.execution.calls
        # Completion is decided in the background, so it may count a PATCH that came after the end.
        if any(each.ended for each in calls) and all(
            self.statuses.get(c) in _CLOSED for c in calls
        ):
            self.maybe_completed.add(chat.execution)

    def _named(self, execution: Execution) -> str:
        return f"execution {self.executions.index(execution) + 1}"

    def _called(self, chat: CallUnderTest) -> str:
        return f"call {chat.execution.calls.index(chat) + 1} of {self._named(chat.execution)}"
