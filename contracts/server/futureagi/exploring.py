"""Generated bodies, and generated sequences of steps on several executions and calls."""

from simmock.mockserver.spec import Json

from ...invariants import futureagi as observed
from ...invariants.exchanges import Probe
from ...invariants.observer import HAPPY_PATH
from ..generated import expect_invalid_refused, valid_bodies
from ..sequences import MEMBERS, RUNS, Step, Walk, chosen, explore
from ..trials import Rulebook
from .api import CallUnderTest, Execution, FutureAgi, message, turn

RULES = Rulebook()

_STATUSES = ("cancelled", "failed", "completed", "ongoing")
_BAD_TURNS = [turn(message("")), turn(message("Hi"), message("Hi", "system"))]


def _a_whole_turn(schema: Json) -> None:
    """The schema alone allows sends that the handler refuses, such as one with no messages."""
    schema["required"] = ["messages"]
    messages = schema["properties"]["messages"]
    messages |= {"type": "array", "minItems": 1}
    messages["items"]["required"] = ["role", "content"]
    messages["items"]["properties"]["content"]["type"] = "string"


@RULES.must("generated.valid", "Valid bodies that Schemathesis generates are accepted.")
def valid(api: FutureAgi) -> None:
    with api.case():
        chat = api.chat().open()
        for body in valid_bodies(api.target, "sendMessage", _a_whole_turn):
            chat = chat.or_another()
            chat.play(chat.sending(body), "A generated, valid send")
    api.start_afresh()
    patch = api.chat().patch("pending")
    for body in valid_bodies(api.target, "updateCall"):
        api.accepted(patch.carrying(body), "A generated, valid PATCH")


@RULES.must("generated.invalid", "Invalid bodies that Schemathesis generates are 400.")
def invalid(api: FutureAgi) -> None:
    chat = api.chat()
    chat.initiate()
    expect_invalid_refused(api, chat.saying(), 400, _a_whole_turn)
    for good in (chat.patch("pending"), api.execute({}), chat.execution.batch({})):
        expect_invalid_refused(api, good, 400)


@RULES.must(
    "sequences.interleaved",
    "Any sequence of steps on several executions and calls keeps the rules above.",
    *(HAPPY_PATH, observed.NO_REPEAT, observed.HISTORY, observed.LATE, observed.BAD_MESSAGE),
    *(observed.SEND_UNOPENED, observed.SEND_ENDED, observed.SEND_PATCHED),
)
def interleaved(api: FutureAgi) -> None:
    explore(_Chats, api)


class _Chats(Walk[FutureAgi]):
    """It reads nothing back: waiting for that at every step of shrinking would take minutes."""

    ACTIONS = (*["converse"] * 8, "send", "send_badly", "initiate", "patch", "fetch", "execute")

    def begin(self) -> None:
        self.chats: list[list[CallUnderTest]] = []
        """Of each execution, those that steps choose from."""
        self.execute(Step("execute", 0, 0))

    def execute(self, step: Step) -> None:
        if len(self.chats) < RUNS:
            self.log.append(f"start execution {len(self.chats) + 1}, and fetch a batch")
            self.chats.append(Execution(self.api).fetch()[: MEMBERS // 2])

    def fetch(self, step: Step) -> None:
        chats = chosen(self.chats, step.run)
        if chats[0].execution.batches[-1].find("result.has_more") is True:
            self.log.append(f"fetch another batch of execution {self.chats.index(chats) + 1}")
            chats += chats[0].execution.fetch()[: MEMBERS // 2]

    def converse(self, step: Step) -> None:
        if self._chat(step).turns:
            self.send(step)
        else:
            self.initiate(step)

    def initiate(self, step: Step) -> None:
        if not (chat := self._chat(step)).ended:  # else the server may be about to write its status
            self._play(step, "initiate", chat.initiating())

    def send(self, step: Step) -> None:
        self._play(step, "send on", self._chat(step).saying())

    def send_badly(self, step: Step) -> None:
        request = self._chat(step).sending(chosen(_BAD_TURNS, step.variant))
        self._play(step, "send a bad message on", request.but(is_misshapen=True))

    def patch(self, step: Step) -> None:
        chat, wanted = self._chat(step), _STATUSES[step.variant]
        if not chat.ended:  # as in `initiate`
            self.log.append(f"set {self._named(step)} to `{wanted}`")
            call = {"id": chat.id, "status": wanted}
            chat.set_status(wanted).expect_fields("PATCH shows something else.", call)

    def probes(self) -> list[Step]:
        places = enumerate(self.chats)
        return [Step("send", run, n) for run, chats in places for n in range(len(chats[:MEMBERS]))]

    def _play(self, step: Step, verb: str, request: Probe) -> None:
        """The observer knows whether it should be accepted."""
        self.log.append(f"{verb} {self._named(step)}")
        if (reply := self.api.send(request)).ok:
            self._chat(step).hear(reply)

    def _chat(self, step: Step) -> CallUnderTest:
        return chosen(chosen(self.chats, step.run), step.member)

    def _named(self, step: Step) -> str:
        chat, number = self._chat(step), min(step.run + 1, len(self.chats))
        return f"call {chat.execution.calls.index(chat) + 1} of execution {number}"
