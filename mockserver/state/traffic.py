"""The requests and answers of either platform, read as the same few steps."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

ProtocolStep = Literal["look-up", "start", "batch", "open", "turn", "report", "close", "cancel"]

STEPS: dict[str, ProtocolStep] = {
    "getRunTestId": "look-up",
    "executeRunTest": "start",
    "fetchBatch": "batch",
    "sendMessage": "turn",  # unless it initiates
    "updateCall": "report",
    "cancelExecution": "cancel",
    "initializeRun": "start",
    "createRun": "start",
    "firstTurn": "open",
    "agentResponse": "turn",
    "updateItemStatus": "report",
    "updateRunStatus": "close",
}
"""By operationId. The other operations set a run up or read its results."""

_TRUE_WORDS = frozenset({"true", "t", "yes", "y", "on", "1"})


class Asked(Struct, gc=False):
    """What a request asks for. It names a run, a chat or a turn, as far as its operation does."""

    operation: str
    step: ProtocolStep
    run_id: str | None
    chat_id: str | None
    turn_id: str | None
    status: str | None


class SaidLine(Struct, gc=False):
    """A line of the simulated user."""

    text: str
    chat_id: str | None = None
    """None if it is the request's own chat."""
    turn_id: str | None = None


class Told(Struct, gc=False):
    """What a successful answer tells the client."""

    run_id: str | None = None
    chat_ids: Sequence[str] = ()
    has_more: bool = False
    """Whether a batch is still to be fetched."""
    needs_closing: bool = False
    lines: Sequence[SaidLine] = ()
    ended: bool = False


def initiates(body: Mapping[str, Any]) -> bool:
    flag = body.get("initiate_chat")
    return flag is not None and (flag.lower() in _TRUE_WORDS if type(flag) is str else bool(flag))


def read_request(operation: str, args: Mapping[str, str], body: Any) -> Asked | None:
    """The body must fit the spec. None for an operation that is no step of a run."""
    step = STEPS.get(operation)
    if step is None:
        return None
    body = body or {}
    if operation == "sendMessage":
        step = "open" if initiates(body) else "turn"
        return Asked(operation, step, None, args["call_execution_id"], None, None)
    run_id = args.get("test_execution_id") or args.get("run_id")
    chat_id = args.get("call_execution_id") or args.get("item_id")
    turn_id = body["turnId"] if step == "turn" else None
    return Asked(operation, step, run_id, chat_id, turn_id, body.get("status"))


def read_answer(operation: str, body: Any) -> Told | None:
    """Reads as leniently as the SDKs do. None if the body lacks what a client needs."""
    reader = _READERS.get(operation)
    try:
        return reader(body) if reader else Told()
    except (LookupError, TypeError, AttributeError):
        return None


def _id(value: Any) -> str:
    if not (value and isinstance(value, str)):
        raise TypeError
    return value


def _result(body: Any, snake_case: str, camel_case: str) -> Any:
    result = body["result"]
    return result[snake_case] if snake_case in result else result[camel_case]


def _execution(body: Any) -> Told:
    return Told(_id(_result(body, "execution_id", "executionId")), has_more=True)


def _batch(body: Any) -> Told:
    calls = _result(body, "call_execution_ids", "callExecutionIds")
    has_more = bool(_result(body, "has_more", "hasMore"))
    return Told(chat_ids=list(map(_id, calls)), has_more=has_more)


def _message(body: Any) -> Told:
    """It runs on every turn, so it avoids `_result`."""
    result = body["result"]
    if "chat_ended" in result:
        output, ended = result["output_message"], result["chat_ended"]
    else:
        output, ended = result["outputMessage"], result["chatEnded"]
    text = "\n".join([message["content"] for message in output or ()])
    return Told(lines=(SaidLine(text),), ended=bool(ended))


def _run(body: Any) -> Told:
    """The older generation's answer brings each item's first turn with it."""
    data = body["data"]
    items = data["userMessages"] if "userMessages" in data else data["items"]
    ids = [_id(item["testRunItemId"]) for item in items]
    lines = list(map(_line, items, ids)) if "userMessages" in data else []
    # The SDKs never close a run that has no items.
    return Told(_id(data["id"]), ids, needs_closing=bool(ids), lines=lines)


def _line(turn: Any, chat_id: str | None = None) -> SaidLine:
    return SaidLine(str(turn.get("userMessage") or ""), chat_id, _id(turn["turnId"]))


def _decision(body: Any) -> Told:
    if body["data"].get("decision") == "stop":
        return Told(ended=True)
    return Told(lines=(_line(body["data"]["userMessages"][0]),))


_READERS: dict[str, Callable[[Any], Told]] = {
    "executeRunTest": _execution,
    "fetchBatch": _batch,
    "sendMessage": _message,
    "initializeRun": _run,
    "createRun": _run,
    "firstTurn": lambda body: Told(lines=(_line(body["data"]),)),
    "agentResponse": _decision,
}
