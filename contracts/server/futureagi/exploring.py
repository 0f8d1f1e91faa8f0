"""Generated bodies, and generated sequences of steps on several executions and calls."""

from simmock.mockserver.spec import Json

from ...invariants import futureagi as observed
from ...invariants.observer import HAPPY_PATH
from ..driver import Request
from ..generated import Walk, expect_invalid_refused, explore, valid_bodies
from ..trials import must, watching
from .api import Call, FutureAgi, message, turn

_STATUSES = ("cancelled", "failed", "completed", "ongoing")


def _a_whole_turn(schema: Json) -> None:
    """The schema alone allows sends that the handler refuses, such as one with no messages."""
    schema["required"] = ["messages"]
    messages = schema["properties"]["messages"]
    messages |= {"type": "array", "minItems": 1}
    messages["items"]["required"] = ["role", "content"]
    messages["items"]["properties"]["content"]["type"] = "string"


@must
def generated_valid(api: FutureAgi, chat: Call) -> None:
    """Valid bodies that Schemathesis generates are accepted."""
    with api.case():
        for body in valid_bodies(chat.saying(), _a_whole_turn):
            chat = chat.or_another()
            chat.play(chat.sending(body), "A generated, valid send")
    api.start_afresh()
    patch = api.call().patch("pending")
    for body in valid_bodies(patch):
        patch.carrying(body).accepted("A generated, valid PATCH")


@must
def generated_invalid(api: FutureAgi, call: Call) -> None:
    """Invalid bodies that Schemathesis generates are 400."""
    call.initiate()
    expect_invalid_refused(call.saying(), 400, _a_whole_turn)
    for good in (call.patch("pending"), api.execute(), call.execution.batch()):
        expect_invalid_refused(good, 400)


@watching(
    *(HAPPY_PATH, observed.NO_REPEAT, observed.HISTORY, observed.LATE, observed.BAD_MESSAGE),
    *(observed.SEND_UNOPENED, observed.SEND_ENDED, observed.SEND_PATCHED),
)
@must
def sequences_interleaved(api: FutureAgi) -> None:
    """Any sequence of steps on several executions and calls keeps the rules above."""
    explore(_Calls, api)


class _Calls(Walk[Call]):
    """It reads nothing back: waiting for that at every step of shrinking would take minutes."""

    ACTIONS = (*["converse"] * 8, "send", "send_badly", "initiate", "patch", "fetch", "start")
    NOUNS, AT_FIRST = ("execution", "call"), 2

    def fetch(self, call: Call) -> None:
        if call.execution.batches[-1].find("result.has_more") is True:
            self.note(f"fetch another batch of {self.run_name}")
            self.chats += call.execution.fetch()[: self.AT_FIRST]

    def converse(self, call: Call) -> None:
        if call.turns:
            self.send(call)
        else:
            self.initiate(call)

    def initiate(self, call: Call) -> None:
        if not call.ended:  # else the server may be about to write its status
            self._play(call, "initiate", call.opening())

    def send(self, call: Call) -> None:
        self._play(call, "send on", call.saying())

    def send_badly(self, call: Call) -> None:
        bad = [message("Hi"), message("Hi", "system")] if self.step.variant else [message("")]
        self._play(call, "send a bad message on", call.sending(turn(*bad)).but(is_misshapen=True))

    def patch(self, call: Call) -> None:
        if not call.ended:  # as in `initiate`
            status = _STATUSES[self.step.variant]
            self.note(f"set {self.name} to `{status}`")
            call.set_status(status).expect_fields(id=call.id, status=status)

    def _play(self, call: Call, verb: str, request: Request) -> None:
        """The observer knows whether it should be accepted."""
        self.note(f"{verb} {self.name}")
        if (reply := request.send()).ok:
            call.hear(reply)
