"""Chatting on a call, reading it, and setting its status."""

from collections.abc import Iterator
from itertools import groupby
from math import isfinite
from typing import Any

from ...spec import Json
from ...state.catalog import derived_id, logical_time
from ...state.lifecycle import Event, State
from ...state.runs import Chat, Run
from ...text.printable import shorten
from ...turns import AgentReply, ToolCall, ToolResult
from ..base import Exchange, HttpError
from .sdk import initiates

OPEN_STATUSES = ("pending", "queued", "ongoing")
_CLOSING_STATUSES = ("completed", "failed", "cancelled")
_FAILED_REASON = "Error processing simulation"
_REASON_LENGTH = 200
_LONGEST_CAUSE = 1000


def send_message(exchange: Exchange) -> Json:
    chat = find_call(exchange)
    result = _initiate(exchange, chat) if initiates(exchange.body) else _play_turn(exchange, chat)
    return {"status": True, "result": result}


def _initiate(exchange: Exchange, chat: Chat) -> Json:
    if chat.run.status in ("completed", "cancelled"):
        raise _not_running(chat)
    conversation = exchange.open(chat)
    chat.run.status = "running"
    chat.set_status("ongoing")
    chat.started_at = chat.clock
    opening = [{"role": "user", "content": conversation.line}]
    return {"output_message": opening, "message_history": opening, "chat_ended": False}


def _play_turn(exchange: Exchange, chat: Chat) -> Json:
    if chat.run.status != "running":
        raise _not_running(chat)
    try:
        sent = sent_messages(exchange.body)
    except HttpError as refusal:
        sent = [_cleaned(message) for message in exchange.body.get("messages") or ()]
        exchange.keep_refused(chat, refusal, _agent_reply(sent, None) if sent else None)
        raise
    if chat.status != "ongoing" or not chat.allows(Event.SEND):
        raise _not_ongoing(exchange, chat)
    history = _history_before_reply(chat)
    reply = _agent_reply(sent, exchange.body.get("metrics"))
    if len(reply.tool_calls) > 1:
        reply = reply._replace(overlaps=tuple(_overlaps(exchange.body["messages"])))
    conversation = exchange.play(chat, reply)
    if len(sent) > 1 or len(sent[0]) > 2 or sent[0]["role"] != "user":  # the SDK's needs no copy
        chat.sent_messages[len(conversation.turns) - 1] = sent
    if conversation.ending:
        chat.reason = conversation.ending.replace("_", " ").capitalize()  # "Goal achieved"
        if _is_done(chat.run, exchange.mock.settings.quirks):
            chat.run.status = "completed"
    output = [{"role": "user", "content": conversation.line}]
    return {
        "input_message": sent,
        "output_message": output,
        "message_history": history + sent + output,
        "chat_ended": conversation.ending is not None,
    }


def _is_done(run: Run, quirks: frozenset[str]) -> bool:
    if run.status != "running":  # it was cancelled while a slow user was thinking
        return False
    if run.to_come and "early-completion" not in quirks:
        return False
    if any(run.statuses[status] for status in OPEN_STATUSES):
        return False
    return "stuck-execution" not in quirks or not any(
        chat.status == "completed" and chat.state is not State.ENDED for chat in run.chats.values()
    )


def sent_messages(body: Json) -> list[Json]:
    if not body.get("messages"):
        raise HttpError(400, "Messages are required. Send the agent's turn in `messages`.")
    sent = [_cleaned(message) for message in body["messages"]]
    for index, message in enumerate(sent):
        if not message["content"]:
            raise HttpError(
                400,
                f"Empty messages are not allowed: `messages[{index}].content` is blank. Every "
                "message needs text, even one that only calls a tool or returns its result.",
            )
    return sent


def _not_running(chat: Chat) -> HttpError:
    advice = (
        "Send `initiate_chat: true` first."
        if chat.run.status == "pending"
        else "To chat again, start a new execution."
    )
    message = f"The execution is not running: it is {chat.run.status}. {advice}"
    return HttpError(400, message, rule=None)


def _not_ongoing(exchange: Exchange, chat: Chat) -> HttpError:
    if chat.state is State.ENDED:
        cause = "its chat has already ended. Send nothing after `chat_ended`."
    elif chat.conversation is None:
        cause = "it was never initiated. Send `initiate_chat: true` first."
    else:
        cause = f"its status was set to {chat.status}. Send nothing after that."
    status = 400
    if "send-fails-call" in exchange.mock.settings.quirks:
        status = 500
        chat.set_status("failed")
        chat.reason, chat.ended_at = _FAILED_REASON, chat.clock
    return HttpError(status, f"The call is not ongoing: {cause}", rule=None)


def update_call(exchange: Exchange) -> Json:
    chat = find_call(exchange)
    status, reason = exchange.body["status"], exchange.body.get("ended_reason")
    chat.clock += 1
    chat.set_status(status)
    if status == "ongoing":
        exchange.workspace.move(chat, Event.RESUME)
    elif status in _CLOSING_STATUSES:
        exchange.workspace.report(chat, status)
        if status == "failed":
            chat.reason = _FAILED_REASON
            if reason not in (None, _FAILED_REASON):  # which the SDK sends to hide the cause
                chat.told_cause = shorten(text(reason), _LONGEST_CAUSE)
        elif reason is not None:
            chat.reason = text(reason)[:_REASON_LENGTH]
    return _shown(chat)


def get_call(exchange: Exchange) -> Json:
    chat = find_call(exchange)
    entries = [
        {"role": who, "messages": [m["content"] for m in sent]} for who, sent in _turns(chat)
    ]
    return _shown(chat) | {"transcript": entries}


def find_call(exchange: Exchange) -> Chat:
    return exchange.find_chat(exchange.args["call_execution_id"], "futureagi", "Call")


def _shown(chat: Chat) -> Json:
    return {
        "id": chat.id,
        "test_execution_id": chat.run.id,
        "scenario_name": chat.scenario.name,
        "simulation_call_type": "text",
        "status": chat.status,
        "ended_reason": chat.reason,
        "created_at": logical_time(),
        "updated_at": logical_time(chat.clock),
        "started_at": None if chat.started_at is None else logical_time(chat.started_at),
        "ended_at": None if chat.ended_at is None else logical_time(chat.ended_at),
    }


def text(value: object) -> str:
    return str(value).strip()


def _cleaned(message: Json) -> Json:
    """As the server echoes it: text trimmed, and null or unknown fields left out."""
    content = message.get("content")
    result = {"role": message["role"], "content": "" if content is None else text(content)}
    for name in ("name", "tool_call_id"):
        if message.get(name) is not None:
            result[name] = text(message[name])
    if message.get("metadata") is not None:
        result["metadata"] = message["metadata"]
    if message.get("tool_calls") is not None:
        result["tool_calls"] = [_cleaned_call(call) for call in message["tool_calls"]]
    return result


def _cleaned_call(call: Json) -> Json:
    function = {name: text(call["function"][name]) for name in ("name", "arguments")}
    return {"id": text(call["id"]), "type": text(call["type"]), "function": function}


def _agent_reply(messages: list[Json], metrics: Json | None) -> AgentReply:
    texts, calls, results, model = [], [], [], None
    for message in messages:
        if message["role"] == "tool":
            results.append(ToolResult(message.get("tool_call_id"), message["content"]))
        else:
            texts.append(message["content"])
        for call in message.get("tool_calls", ()):
            calls.append(ToolCall(call["id"], **call["function"]))
        if "metadata" in message and isinstance(message["metadata"].get("model"), str):
            model = message["metadata"]["model"]
    metrics = metrics or {}
    latency, tokens = _number(metrics.get("latency")), _number(metrics.get("tokens"))
    return AgentReply("\n".join(texts), tuple(calls), tuple(results), latency, tokens, model)


def _overlaps(messages: list[Json]) -> Iterator[int]:
    """Calls with the same `step` were asked for together. The real server drops that key."""
    steps = (call.get("step") for message in messages for call in message.get("tool_calls") or ())
    for step, together in groupby(steps):
        count = len(list(together))
        yield from [0] * count if step is None else reversed(range(count))


def _number(value: Any) -> float | None:
    if value is None:
        return None
    try:
        number = float(value)
    except OverflowError:
        return None
    return number if isfinite(number) else None


def _history_before_reply(chat: Chat) -> list[Json]:
    """Up to the user's latest line. The agent's earlier turns are plain `assistant` text."""
    assert chat.conversation is not None
    history = []
    for index, (user, agent) in enumerate(chat.conversation.turns):
        history.append({"role": "user", "content": user})
        if sent := chat.sent_messages.get(index):
            texts = (message["content"] for message in sent if message["role"] != "tool")
            history += [{"role": "assistant", "content": content} for content in texts]
        else:
            history.append({"role": "assistant", "content": agent.text})
    history.append({"role": "user", "content": chat.conversation.line})
    return history


def transcript(chat: Chat) -> list[Json]:
    return [
        {
            "id": derived_id(chat.id, "message", number),
            "role": speaker,
            "messages": [message["content"] for message in sent],
            "content": sent,
            "session_id": derived_id(chat.id, "session"),
            "tool_calls": [call for message in sent for call in message.get("tool_calls", ())],
            "created_at": logical_time((chat.started_at or 0) + (number + 1) // 2),
        }
        for number, (speaker, sent) in enumerate(_turns(chat))
    ]


def _turns(chat: Chat) -> Iterator[tuple[str, list[Json]]]:
    """Who spoke, and their messages."""
    if chat.conversation is None:
        return
    for index, (user, agent) in enumerate(chat.conversation.turns):
        yield "user", _plain(user)
        yield "assistant", chat.sent_messages.get(index) or _plain(agent.text)
    yield "user", _plain(chat.conversation.line)


def _plain(content: str) -> list[Json]:
    return [{"role": "user", "content": content}]
