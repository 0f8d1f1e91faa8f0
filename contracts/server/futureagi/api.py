"""Future AGI's operations, with a record of what each execution and chat has been told."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import cycle
from typing import Any

from simmock.mockserver.spec import Json

from ...invariants.exchanges import NOTHING, Broken, Probe, Reply
from ...invariants.futureagi import BATCH_SIZE, FutureAgiObserver
from ..driver import SCRATCH_NAME, UNKNOWN_ID, UNKNOWN_NAME, Driver
from ..trials import Needs, NeedsAnotherUser

MAX_BATCHES = 30
MAX_CALLS = MAX_BATCHES * BATCH_SIZE
_ENOUGH_TURNS = 30
AGENT = {"agent_name": SCRATCH_NAME, "agent_type": "text", "commit_message": "First version"}
INITIATE = {"initiate_chat": True}
TOOL_CALL = {
    "id": "call_1",
    "type": "function",
    "function": {"name": "find_order", "arguments": '{"order_id": "A-1"}'},
}


def message(content: Any, role: Any = "user", **fields: Any) -> Json:
    return {"role": role, "content": content, **fields}


def turn(*messages: Any, **fields: Any) -> Json:
    return {"messages": list(messages), **fields}


class FutureAgi(Driver):
    KEYS = {"x-api-key": "$FI_API_KEY", "x-secret-key": "$FI_SECRET_KEY"}
    OBSERVER = FutureAgiObserver
    first_status: Reply | None = None
    """The run test's status before this check executed it."""

    def connect(self) -> None:
        self._found = self.first_contact(self.look_up(self.target.dataset))
        if self._found.refused:
            cause = f"The server has no run test named {self.target.dataset!r}"
            doubt = ", or this is not its base URL" if self._found.status == 404 else ""
            raise self.unusable(cause + doubt, self._found)
        with suppress(Broken):  # the rules will say what is wrong with the answer
            self.first_status = self.send(self.status())
            self.leftovers.not_ours |= {self.run_test, str(self.first_status.find("execution_id"))}
            reply = self.first_contact(self.execute({}))
            if reply.status == 400 and self.send(self.execute(NOTHING)).status == 400:
                raise self.unusable("The run test cannot be executed. Has it scenarios?", reply)

    def _tour(self) -> None:
        execute = self.execute({})
        self.send(self.look_up(UNKNOWN_NAME))
        self.send(execute.but(keys={}))
        self.send(execute.but(ids={"run_test_id": UNKNOWN_ID}))
        self.send(execute.but(method="PUT"))
        self.send(execute.but(content_type="text/plain"))
        self.act_as_the_sdk()

    def act_as_the_sdk(self) -> None:
        self.accepted(self.look_up(self.target.dataset)).get("result.run_test_id", str)
        chats = Execution(self).fetch()
        for chat in dict.fromkeys([chats[0], chats[-1]]):
            chat.begin()
        chats[0].set_status("failed", ended_reason="The agent raised an exception.")
        for request in (chats[0].read(), self.status()):
            self.eventually(request, lambda reply: None)

    @property
    def run_test(self) -> str:
        return self._found.get("result.run_test_id", str)

    def look_up(self, name: str) -> Probe:
        return Probe.to("getRunTestId", run_test_name=name)

    def execute(self, body: Any, run_test: str = "") -> Probe:
        return Probe.to("executeRunTest", body, run_test_id=run_test or self.run_test)

    def status(self) -> Probe:
        return self.about("getRunTestStatus")

    def about(self, operation: str, query: str = "") -> Probe:
        return Probe.to(operation, run_test_id=self.run_test).but(query=query)

    def reads(self, request: Probe, complaint: str, fields: Mapping[str, Any]) -> Reply:
        """Waits until the answer has these values."""
        return self.eventually(request, lambda reply: reply.expect_fields(complaint, fields))

    def listed_scenarios(self) -> Reply:
        return self.if_served(self.about("listRunTestScenarios", f"limit={MAX_CALLS}"))

    def new_agent(self) -> Reply:
        self.require_consent()
        return self.if_served(Probe.to("createAgent", AGENT))

    def agent(self) -> str:
        """Rules share it, since none can be deleted."""
        return self.shared(self.new_agent).get("agent.id", str)

    def chat(self) -> "CallUnderTest":
        """A call that is not yet initiated. Other rules use the other calls of its execution."""
        return self.unused(self._new_calls)

    def own_chat(self) -> "CallUnderTest":
        """A call of the newest execution, which is pending, and which no other rule uses."""
        return Execution(self).chats(1)[0]

    def fetched(self) -> "Execution":
        """One whose batches were fetched until the refusal. Rules share it, and only read it."""
        return self.shared(self._fetch_everything)

    def _new_calls(self) -> list["CallUnderTest"]:
        return Execution(self).fetch()

    def _fetch_everything(self) -> "Execution":
        return Execution(self).fetch_until_refused()

    def several_chats(self) -> Iterator["CallUnderTest"]:
        """For a rule to play out. A fault may show only late in a chat, and few chats are long."""
        turns = 0
        for chat in Execution(self).fetch():
            yield chat
            turns += sum(speaker == "assistant" for speaker, _ in chat.turns)
            if turns >= _ENOUGH_TURNS:
                return

    def one_of_each(self) -> list[Probe]:
        """A valid request for each operation."""
        chat = self.chat()
        return [
            self.look_up(self.target.dataset),
            self.execute({}),
            chat.execution.batch({}),
            chat.sending(INITIATE).called("sendMessage"),
            chat.patch("pending"),
            chat.read(),
            self.status(),
        ]


class Execution:
    def __init__(self, api: FutureAgi, run_test: str = "") -> None:
        self.api = api
        self.started = api.accepted(api.execute({}, run_test))
        self.id = self.started.get("result.execution_id", str)
        self.calls: list[CallUnderTest] = []
        self.batches: list[Reply] = []
        self.one_too_many: Reply | None = None
        """The answer that came after the last batch."""

    def batch(self, body: Any) -> Probe:
        return self.about("fetchBatch", body)

    def about(self, operation: str, body: Any = NOTHING, query: str = "") -> Probe:
        return Probe.to(operation, body, test_execution_id=self.id).but(query=query)

    def fetch(self) -> list["CallUnderTest"]:
        return self.take(self.api.accepted(self.batch({})))

    def take(self, batch: Reply) -> list["CallUnderTest"]:
        chats = [CallUnderTest(self, call) for call in batch.each("result.call_execution_ids", str)]
        if not chats:
            raise Broken("fetchBatch handed out no calls.", batch, "at least one call")
        self.batches.append(batch)
        self.calls += chats
        return chats

    def fetch_until_refused(self) -> "Execution":
        """It does not trust `has_more`, which a rule judges."""
        if not self.batches:
            self.fetch()
        while self.one_too_many is None and len(self.batches) <= MAX_BATCHES:
            reply = self.api.send(self.batch({}))
            if reply.ok and reply.find("result.call_execution_ids"):
                self.take(reply)
            else:
                self.one_too_many = reply
        return self

    def fetch_all(self) -> Reply:
        """Returns the answer to one batch too many."""
        if (last := self.fetch_until_refused().one_too_many) is None:
            raise Needs(f"a dataset of at most {MAX_CALLS} scenarios")
        return last

    def chats(self, count: int) -> list["CallUnderTest"]:
        if not self.calls:
            self.fetch()
        return self.api.scenarios(self.calls, count)

    def close_all_but(
        self, *kept: "CallUnderTest", statuses: Sequence[str] = ("cancelled",)
    ) -> None:
        for chat, status in zip((c for c in self.calls if c not in kept), cycle(statuses)):
            chat.set_status(status)

    def reads(self, complaint: str, **fields: Any) -> Reply:
        """Waits until the run test's status shows this execution so."""
        return self.api.reads(self.api.status(), complaint, {"execution_id": self.id} | fields)


class CallUnderTest:
    def __init__(self, execution: Execution, call: str) -> None:
        self.api, self.execution, self.id = execution.api, execution, call
        self.ended = False
        self.turns: list[tuple[str, list[Json]]] = []
        """Since the last initiate: who spoke, as the transcript names them, and what was said."""

    def sending(self, body: Any) -> Probe:
        return Probe.to("sendMessage", body, call_execution_id=self.id).called("A send")

    def initiating(self) -> Probe:
        return self.sending(INITIATE).called("An initiate")

    def saying(self) -> Probe:
        return self.sending(turn(message(self.api.line())))

    def patch(self, status: Any, **fields: Any) -> Probe:
        return Probe.to("updateCall", {"status": status, **fields}, call_execution_id=self.id)

    def read(self) -> Probe:
        return Probe.to("getCall", call_execution_id=self.id)

    def initiate(self, what: str = "") -> Reply:
        return self.hear(self.api.accepted(self.initiating(), what))

    def begin(self, what: str = "") -> None:
        """Initiates it, and answers once if the user stays."""
        self.initiate(what)
        if not self.ended:
            self.say(what=what and f"{what} was accepted, but the next send")

    def open(self) -> "CallUnderTest":
        """Initiates it for a rule that has more to say."""
        self.initiate()
        if self.ended:
            raise NeedsAnotherUser
        return self

    def or_another(self) -> "CallUnderTest":
        """This chat for as long as its user stays, and then a new one."""
        return self.api.chat().open() if self.ended else self

    def say(self, *messages: Json, what: str = "", **fields: Any) -> Reply:
        """By default, a new line as the SDK sends it."""
        if not messages:
            messages = (message(self.api.line()),)
            fields = {"metrics": {"latency": 120}, "initiate_chat": False} | fields
        return self.play(self.sending(turn(*messages, **fields)), what)

    def play(self, request: Probe, what: str = "") -> Reply:
        if self.ended:
            raise NeedsAnotherUser
        return self.hear(self.api.accepted(request, what))

    def hear(self, reply: Reply) -> Reply:
        if (sent := reply.request.fields()).get("initiate_chat"):
            self.turns = []
        else:
            self.turns.append(("assistant", sent["messages"]))
        lines = reply.each("result.output_message", str, "content")
        self.turns.append(("user", [message(line) for line in lines]))
        self.ended = reply.get("result.chat_ended", bool)
        return reply

    def set_status(self, status: str, **fields: Any) -> Reply:
        return self.api.accepted(self.patch(status, **fields), f"A PATCH to `{status}`")

    def talk(self) -> list[Reply]:
        """Each answer until the user leaves, or is taken never to."""
        return self.api.turns(self.say, lambda: self.ended)

    def finish(self) -> None:
        """Chats to the end, and gives the server's background work time to follow."""
        self.initiate()
        self.api.play_to_the_end(self.say, lambda: self.ended)
        self.wait_for("completed")

    def wait_for(self, status: str) -> None:
        with suppress(Broken):  # whether it ever reads so, a rule of its own judges
            self.reads("", status=status)

    def reads(self, complaint: str, **fields: Any) -> Reply:
        """Waits until the call reads so."""
        return self.api.reads(self.read(), complaint, fields)

    def expect_transcript(self, complaint: str) -> None:
        """Waits until it has an entry for each side's turn, and no other."""
        self.api.eventually(self.read(), lambda r: self.expect_entries(r, "transcript", complaint))

    def expect_entries(self, reply: Reply, place: str, complaint: str) -> None:
        said = [(role, [each["content"] for each in messages]) for role, messages in self.turns]
        roles, texts = reply.each(place, str, "role"), reply.each(place, list, "messages")
        reply.expect(complaint, _entries(said), _entries(zip(roles, texts, strict=True)))


def _entries(turns: Iterable[tuple[str, list[Any]]]) -> list[dict[str, list[str]]]:
    """A closing line may be empty, and rules of their own judge trimming."""
    trimmed = ((role, [str(text).strip() for text in texts]) for role, texts in turns)
    return [{role: list(filter(None, texts))} for role, texts in trimmed if any(texts)]
