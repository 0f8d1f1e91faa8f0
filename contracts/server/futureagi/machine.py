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
from simmock.contracts.server.sequences import Machine, chosen, explore, step

SEQUENCES = Group("sequences")

_EXECUTIONS = 3
_CALLS_OF_A_BATCH = 2
_ANY_CALL = {"execution": _EXECUTIONS, "call": 2 * _CALLS_OF_A_BATCH}
_CLOSED = ("cancelled", "failed", "completed")
_STATUSES = (*_CLOSED, "ongoing")
_BAD_TURNS = [turn(message("")), turn(message("Hi"), message("Hi", "system"))]


@SEQUENCES.must(
    "interleaved", "Any sequence of steps on several executions and calls keeps the rules above."
)
def interleaved(api: FutureAgi) -> None:
    explore(_Chats, api)


class _Chats(Machine[FutureAgi]):
    def begin(self) -> None:
        self.executions: list[Execution] = []
        self.chats: dict[Execution, list[CallUnderTest]] = {}
        """The few that steps choose from, so that steps meet."""
        self.statuses: dict[CallUnderTest, str] = {}
        self.maybe_completed: set[Execution] = set()
        self._execute()

    @step()
    def execute(self) -> None:
        if len(self.executions) < _EXECUTIONS:
            self._execute()

    @step(execution=_EXECUTIONS)
    def fetch(self, execution: int) -> None:
        picked = chosen(self.executions, execution)
        if picked.batches[-1].find("result.has_more") is True:
            self.log.append(f"fetch another batch of {self._named(picked)}")
            self._fetch(picked)

    @step(**_ANY_CALL)
    def initiate(self, **place: int) -> None:
        self._initiate(self._chat(**place))

    @step(most_repeats=3, **_ANY_CALL)
    def converse(self, **place: int) -> None:
        chat = self._chat(**place)
        if chat.turns:
            self._send(chat)
        else:
            self._initiate(chat)

    @step(**_ANY_CALL)
    def send(self, **place: int) -> None:
        self._send(self._chat(**place))

    @step(fault=len(_BAD_TURNS), **_ANY_CALL)
    def send_badly(self, fault: int, **place: int) -> None:
        chat = self._chat(**place)
        self.log.append(f"send a bad message on {self._called(chat)}")
        self.api.refused(chat.sending(_BAD_TURNS[fault]), "A bad message", 400)

    @step(status=len(_STATUSES), **_ANY_CALL)
    def patch(self, status: int, **place: int) -> None:
        chat, wanted = self._chat(**place), _STATUSES[status]
        if not chat.ended:  # the server may be about to write its status
            self.log.append(f"set {self._called(chat)} to `{wanted}`")
            call = {"id": chat.id, "status": wanted}
            expect_fields(chat.set_status(wanted), "PATCH shows something else.", call)
            self._now(chat, wanted)

    def teardown(self) -> None:
        """Harm to a chat shows only on its next turn."""
        for execution, chats in enumerate(self.chats.values() if self.log else ()):
            for call in range(len(chats)):
                self.send(execution=execution, call=call)

    def _chat(self, execution: int, call: int) -> CallUnderTest:
        return chosen(self.chats[chosen(self.executions, execution)], call)

    def _execute(self) -> None:
        self.log.append(f"start execution {len(self.executions) + 1}, and fetch a batch")
        self.executions.append(Execution(self.api))
        self._fetch(self.executions[-1])

    def _fetch(self, execution: Execution) -> None:
        self.chats.setdefault(execution, []).extend(execution.fetch()[:_CALLS_OF_A_BATCH])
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
