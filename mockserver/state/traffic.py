"""The requests and answers of either platform, read as the same few steps."""

from collections.abc import Mapping, Sequence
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
    turn_id: str = ""
    chat_id: str = ""
    """Empty if it is the request's own chat."""


class Told(Struct, gc=False):
    """What a successful answer tells the client."""

    run_id: str = ""
    chat_ids: Sequence[str] = ()
    has_more: bool = False
    """Whether a batch is still to be fetched."""
    needs_closing: bool = False
    lines: Sequence[SaidLine] = ()
    ended: bool = False


def initiates(body: Mapping[str, Any]) -> bool:
    flag = body.get("initiate_chat")
    return flag.lower() in _TRUE_WORDS if isinstance(flag, str) else bool(flag)


def read_request(operation: str, args: Mapping[str, str], body: Any) -> Asked | None:
    """The body must fit the spec. None for an operation that is no step of a run."""
    step = STEPS.get(operation)
    if step is None:
        return None
    body = body or {}
    run_id = args.get("test_execution_id") or args.get("run_id")
    chat_id = args.get("call_execution_id") or args.get("item_id")
    turn_id = body["turnId"] if operation == "agentResponse" else None
    if operation == "sendMessage" and initiates(body):
        step = "open"
    return Asked(operation, step, run_id, chat_id, turn_id, body.get("status"))


def read_answer(operation: str, body: Any) -> Told | None:
    """Reads as leniently as the SDKs do. None if the body lacks what a client needs."""
    try:
        return _from_futureagi(operation, body) or _from_netra(operation, body) or Told()
    except (LookupError, TypeError, AttributeError):
        return None


def _from_futureagi(operation: str, body: Any) -> Told | None:
    match operation:
        case "sendMessage":
            output = _result(body, "output_message", "outputMessage") or ()
            line = SaidLine("\n".join([message["content"] for message in output]))
            return Told(lines=[line], ended=bool(_result(body, "chat_ended", "chatEnded")))
        case "executeRunTest":
            return Told(_id(_result(body, "execution_id", "executionId")), has_more=True)
        case "fetchBatch":
            calls = list(map(_id, _result(body, "call_execution_ids", "callExecutionIds")))
            return Told(chat_ids=calls, has_more=bool(_result(body, "has_more", "hasMore")))
    return None


def _result(body: Any, snake_case: str, camel_case: str) -> Any:
    result = body["result"]
    return result[snake_case if snake_case in result else camel_case]


def _from_netra(operation: str, body: Any) -> Told | None:
    match operation:
        case "agentResponse" if body["data"].get("decision") == "stop":
            return Told(ended=True)
        case "agentResponse":
            return Told(lines=[_line(body["data"]["userMessages"][0])])
        case "firstTurn":
            return Told(lines=[_line(body["data"])])
        case "initializeRun" | "createRun":
            data = body["data"]
            has_turns = "userMessages" in data  # the older generation opens every item at once
            items = data["userMessages" if has_turns else "items"]
            ids = [_id(item["testRunItemId"]) for item in items]
            lines = list(map(_line, items, ids)) if has_turns else []
            # The SDKs never close a run that has no items.
            return Told(_id(data["id"]), ids, needs_closing=bool(ids), lines=lines)
    return None


def _line(turn: Any, chat_id: str = "") -> SaidLine:
    return SaidLine(str(turn.get("userMessage") or ""), _id(turn["turnId"]), chat_id)


def _id(value: Any) -> str:
    if not (value and isinstance(value, str)):
        raise TypeError
    return value
