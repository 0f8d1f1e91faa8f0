"""Future AGI's operations, with a record of what each execution and call has been told."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle
from typing import Self

from simmock.mockserver.spec import Json

from ...invariants.exchanges import NOTHING, Broken, Reply
from ...invariants.futureagi import BATCH_SIZE, FutureAgiObserver
from ..driver import SCRATCH_NAME, UNKNOWN_ID, Chat, Driver, Request
from ..trials import Needs

MAX_BATCHES = 30
MAX_CALLS = MAX_BATCHES * BATCH_SIZE
LATENCY = 200
"""The agent reports this much more with each turn, so that the mean is a whole number."""
UNKNOWN_NAME = "simmock has no such dataset"
AGENT = {"agent_name": SCRATCH_NAME, "agent_type": "text", "commit_message": "First version"}
INITIATE = {"initiate_chat": True}
TOOL_CALL = {
    "id": "call_1",
    "type": "function",
    "function": {"name": "find_order", "arguments": '{"order_id": "A-1"}'},
}
_ENOUGH_TURNS = 30


def message(content: object, role: str = "user", **fields: object) -> Json:
    return {"role": role, "content": content, **fields}


def turn(*messages: Json, **fields: object) -> Json:
    return {"messages": list(messages), **fields}


class FutureAgi(Driver["Call"]):
    KEYS = {"x-api-key": "$FI_API_KEY", "x-secret-key": "$FI_SECRET_KEY"}
    OBSERVER = FutureAgiObserver
    first_status: Reply | None = None
    """The run test's status before this check executed it."""

    def connect(self) -> None:
        self._found = self.first_contact(self.look_up())
        if self._found.refused:
            cause = f"The server has no run test named {self.target.dataset!r}"
            doubt = ", or this is not its base URL" if self._found.status == 404 else ""
            raise self.unusable(cause + doubt, self._found)
        with suppress(Broken):  # the rules will say what is wrong with the answer
            self.first_status = self.status().send()
            self.leftovers.not_ours |= {self.run_test, str(self.first_status.find("execution_id"))}
            reply = self.first_contact(self.execute())
            if reply.status == 400 and self.execute().carrying(NOTHING).send().status == 400:
                raise self.unusable("The run test cannot be executed. Has it scenarios?", reply)

    def tour(self) -> None:
        execute = self.execute()
        self.look_up(UNKNOWN_NAME).send()
        self.execute(UNKNOWN_ID).send()
        execute.but(keys={}).send()
        execute.but(method="PUT").send()
        execute.but(content_type="text/plain").send()
        self.act_as_the_sdk()

    def act_as_the_sdk(self) -> None:
        self.look_up().accepted().get("result.run_test_id", str)
        calls = self.start_run()
        for call in dict.fromkeys([calls[0], calls[-1]]):
            call.begin()
        calls[0].set_status("failed", ended_reason="The agent raised an exception.")
        for request in (calls[0].read(), self.status()):
            request.reads()

    @property
    def run_test(self) -> str:
        return self._found.get("result.run_test_id", str)

    def about(self, operation: str, **fields: object) -> Request:
        return self.request(operation, self.run_test, **fields)

    def look_up(self, name: str = "") -> Request:
        return self.request("getRunTestId", name or self.target.dataset)

    def execute(self, run_test: str = "") -> Request:
        return self.request("executeRunTest", run_test or self.run_test)

    def status(self) -> Request:
        return self.about("getRunTestStatus")

    def listed_scenarios(self) -> Reply:
        return self.about("listRunTestScenarios", limit=MAX_CALLS).if_served()

    def new_agent(self) -> Reply:
        return self.request("createAgent", **AGENT).if_served()

    def agent(self) -> str:
        """Rules share it, since none can be deleted."""
        return self.shared(self.new_agent).get("agent.id", str)

    def call(self) -> "Call":
        return self.unopened()

    def execution(self) -> "Execution":
        return Execution(self)

    def start_run(self) -> list["Call"]:
        return Execution(self).fetch()

    def fetched(self) -> "Execution":
        """One whose batches were fetched until the refusal. Rules share it, and only read it."""
        return self.shared(self._fetch_everything)

    def _fetch_everything(self) -> "Execution":
        return Execution(self).fetch_until_refused()

    def several(self) -> Iterator["Call"]:
        """For a rule to play out. A fault may show only late in a chat, and few chats are long."""
        answers = 0
        for call in self.start_run():
            yield call
            answers += call.answers
            if answers >= _ENOUGH_TURNS:
                return

    def one_of_each(self) -> list[Request]:
        """A valid request for each operation, and for sendMessage both kinds."""
        call = self.unopened()
        return [
            *(self.look_up(), self.execute(), call.execution.batch(), self.status()),
            *(call.opening(), call.saying(), call.patch("pending"), call.read()),
        ]


class Execution:
    def __init__(self, api: FutureAgi, run_test: str = "") -> None:
        self.api = api
        self.started = api.execute(run_test).accepted()
        self.id = self.started.get("result.execution_id", str)
        self.calls: list[Call] = []
        self.batches: list[Reply] = []
        self._one_too_many: Reply | None = None

    def about(self, operation: str, **fields: object) -> Request:
        return self.api.request(operation, self.id, **fields)

    def batch(self) -> Request:
        return self.about("fetchBatch")

    def fetch(self, what: str = "") -> list["Call"]:
        return self._take(self.batch().accepted(what))

    def _take(self, batch: Reply) -> list["Call"]:
        calls = [Call(self, id_) for id_ in batch.texts("result.call_execution_ids.*")]
        if not calls:
            raise Broken("fetchBatch handed out no calls.", batch, "at least one call")
        self.batches.append(batch)
        self.calls += calls
        return calls

    def one(self) -> "Call":
        """Of its first batch."""
        return self.api.choose(self.calls or self.fetch(), 1)[0]

    def fetch_until_refused(self) -> Self:
        """It does not trust `has_more`, which a rule judges."""
        if not self.batches:
            self.fetch()
        while self._one_too_many is None and len(self.batches) <= MAX_BATCHES:
            reply = self.batch().send()
            if reply.ok and reply.find("result.call_execution_ids"):
                self._take(reply)
            else:
                self._one_too_many = reply
        return self

    def fetch_all(self) -> Reply:
        """Returns the answer to one batch too many."""
        if (last := self.fetch_until_refused()._one_too_many) is None:
            raise Needs(f"a dataset of at most {MAX_CALLS} scenarios")
        return last

    def close_all_but(self, *kept: "Call", statuses: Sequence[str] = ("cancelled",)) -> None:
        for call, status in zip((c for c in self.calls if c not in kept), cycle(statuses)):
            call.set_status(status)

    def play_out(
        self, statuses: Sequence[str] = ("cancelled", "failed"), cause: str = ""
    ) -> "Call":
        """Completes it by playing one chat, which is returned. The others get these statuses."""
        last = self.one()
        self.fetch_all()
        self.close_all_but(last, statuses=statuses)
        last.finish()
        self.reads(f"The execution did not complete with its last chat.{cause}", status="completed")
        return last

    def reads(self, meaning: str = "", **fields: object) -> Reply:
        """Waits until the run test's status shows this execution so."""
        return self.api.status().reads("", meaning, execution_id=self.id, **fields)


class Call(Chat):
    def __init__(self, execution: Execution, id_: str) -> None:
        self.api, self.execution, self.id = execution.api, execution, id_
        self.turns: list[tuple[str, list[Json]]] = []
        """Since the last initiate: who spoke, as the transcript names them, and what was said."""

    @property
    def answers(self) -> int:
        return len(self.turns) // 2

    def sending(self, body: object) -> Request:
        return self.api.request("sendMessage", self.id).carrying(body).called("A send")

    def opening(self) -> Request:
        return self.sending(INITIATE).called("An initiate")

    def saying(self) -> Request:
        metrics = {"latency": LATENCY * (self.answers + 1)}
        return self.sending(turn(message(self.api.line()), metrics=metrics, initiate_chat=False))

    def tell(self, *messages: Json, what: str = "", **fields: object) -> Reply:
        return self.play(self.sending(turn(*messages, **fields)), what)

    def hear(self, reply: Reply) -> Reply:
        if (sent := reply.request.fields()).get("initiate_chat"):
            self.turns = []
        else:
            self.turns.append(("assistant", sent["messages"]))
        lines = reply.texts("result.output_message.*.content")
        self.turns.append(("user", [message(line) for line in lines]))
        self.ended = reply.get("result.chat_ended", bool)
        return reply

    def finish(self) -> None:
        """It also gives the server's background work time to follow."""
        super().finish()
        self.wait_for("completed")

    def patch(self, status: str, **fields: object) -> Request:
        return self.api.request("updateCall", self.id, status=status, **fields)

    def set_status(self, status: str, **fields: object) -> Reply:
        return self.patch(status, **fields).accepted(f"A PATCH to `{status}`")

    def read(self) -> Request:
        return self.api.request("getCall", self.id)

    def reads(self, meaning: str = "", **fields: object) -> Reply:
        return self.read().reads("", meaning, **fields)

    def wait_for(self, status: str) -> None:
        with suppress(Broken):  # whether it ever reads so, a rule of its own judges
            self.reads(status=status)

    def expect_transcript(self, complaint: str = "The transcript is not the chat.") -> None:
        """Waits until it has an entry for each side's turn, and no other."""
        self.read().eventually(lambda reply: self.expect_entries(reply, "transcript", complaint))

    def expect_entries(self, reply: Reply, place: str, complaint: str) -> None:
        said = [(role, [each["content"] for each in messages]) for role, messages in self.turns]
        entries = reply.places(f"{place}.*")
        given = [(reply.get(f"{at}.role", str), reply.texts(f"{at}.messages.*")) for at in entries]
        reply.expect(complaint, _entries(said), _entries(given))

    def expect_not_running(self, status: str) -> None:
        for request in (self.saying(), self.opening()):
            what = f"{request.name} in a {status} execution"
            request.refused(what, 400, "not running", code="invalid")


def _entries(turns: list[tuple[str, list[str]]]) -> list[dict[str, list[str]]]:
    """A closing line may be empty, and rules of their own judge trimming."""
    trimmed = ((role, [text.strip() for text in texts]) for role, texts in turns)
    return [{role: list(filter(None, texts))} for role, texts in trimmed if any(texts)]
