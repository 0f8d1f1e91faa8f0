"""The path that the SDK takes, generated requests, and the rules about every answer."""

from simmock.contracts.server.driver import UNKNOWN_ID, UNKNOWN_NAME, sample
from simmock.contracts.server.futureagi.api import Execution, FutureAgi
from simmock.contracts.server.generated import invalid_bodies, valid_bodies
from simmock.contracts.server.rulebook import Group, answer_rules
from simmock.mockserver.spec import Json

FLOW = Group("flow")
GENERATED = Group("generated")


@FLOW.must("happy-path", "Every operation accepts the requests that the SDK makes, in its order.")
def happy_path(api: FutureAgi) -> None:
    api.accepted(api.look_up(api.target.dataset)).get("result.run_test_id", str)
    execution = Execution(api)
    chats = execution.fetch()
    for chat in dict.fromkeys([chats[0], chats[-1]]):
        chat.initiate()
        if not chat.ended:
            chat.say()
    chats[0].set_status("failed", ended_reason="The agent raised an exception.")
    for request in (chats[0].read(), api.status()):
        api.eventually(request, lambda reply: None)


@FLOW.must("every-call", "Each call of each batch can be initiated and answered.")
def every_call(api: FutureAgi) -> None:
    for chat in sample(Execution(api).fetch_until_refused().calls):
        chat.expect_history(chat.initiate(), "A call's first history is not its opening line.")
        if not chat.ended:
            chat.expect_history(chat.say(), "A call's history is not its chat so far.")


def _a_whole_turn(schema: Json) -> None:
    """The schema alone allows sends that the handler refuses, such as one with no messages."""
    schema["required"] = ["messages"]
    messages = schema["properties"]["messages"]
    messages |= {"type": "array", "minItems": 1}
    messages["items"]["required"] = ["role", "content"]
    messages["items"]["properties"]["content"]["type"] = "string"


@GENERATED.must("valid", "Valid bodies that Schemathesis generates are accepted.")
def valid(api: FutureAgi) -> None:
    with api.case():
        chat = api.chat().open()
        for body in valid_bodies(api.target, "sendMessage", _a_whole_turn):
            chat = chat.or_another()
            chat.play(chat.sending(body), [], "A generated, valid send")
    api.start_afresh()
    chat = api.chat()
    for body in valid_bodies(api.target, "updateCall"):
        api.accepted(chat.patching(body), "A generated, valid PATCH")


@GENERATED.must("invalid", "Invalid bodies that Schemathesis generates are 400.")
def invalid(api: FutureAgi) -> None:
    chat = api.chat()
    chat.initiate()
    operations = [
        ("sendMessage", chat.sending, _a_whole_turn),
        ("updateCall", chat.patching, None),
        ("executeRunTest", api.execute, None),
        ("fetchBatch", chat.execution.batch, None),
    ]
    for operation, build, narrow in operations:
        api.all_refused(operation, map(build, invalid_bodies(api.target, operation, narrow)), 400)


def _tour(api: FutureAgi) -> None:
    """A refusal of each status, then a success of each operation."""
    execute = api.execute({})
    api.send(api.look_up(UNKNOWN_NAME))
    api.send(execute.but(keys={}))
    api.send(execute.but(ids={"run_test_id": UNKNOWN_ID}))
    api.send(execute.but(method="PUT"))
    api.send(execute.but(content_type="text/plain"))
    happy_path(api)


ANSWERS = answer_rules(
    "must",
    _tour,
    headers="A 401 has `WWW-Authenticate`, and a 405 has `Allow`.",
    snake_case="Field names are in snake_case (quirk `camel-case`).",
    error_envelope="An error's `type` follows its status, and one text stands under `detail`, "
    "`message`, `error` and `result`.",
)
