"""Between the wire's messages and the simulation's turns."""

from collections.abc import Iterator
from math import isfinite
from typing import Any

from ...spec import Json
from ...state.logical import derived_id, logical_time
from ...state.runs import Chat
from ...turns import AgentReply, ToolCall, ToolResult


def text(value: Any) -> str:
    return str(value).strip()


def cleaned(message: Json) -> Json:
    """As the server echoes it: text trimmed, and null or unknown fields left out."""
    content = message.get("content")
    result = {"role": message["role"], "content": "" if content is None else text(content)}
    if len(message) == 2 and content is not None:  # nearly every message
        return result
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


def agent_reply(messages: list[Json], metrics: Json | None) -> AgentReply:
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


def _number(value: Any) -> float | None:
    if value is None:
        return None
    try:
        number = float(value)
    except OverflowError:
        return None
    return number if isfinite(number) else None


def keep_turn(chat: Chat, sent: list[Json]) -> None:
    """Call it after the turn is played. One plain message, as the SDK sends, needs no copy."""
    assert chat.conversation is not None
    if len(sent) > 1 or len(sent[0]) > 2 or sent[0]["role"] != "user":
        chat.sent_messages[len(chat.conversation.turns) - 1] = sent


def history_before_reply(chat: Chat) -> list[Json]:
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
        {"role": speaker, "messages": [message["content"] for message in sent]}
        for speaker, sent in _turns(chat)
    ]


def full_transcript(chat: Chat) -> list[Json]:
    """With the messages as they were sent."""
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
