"""Between the wire's messages and the simulation's turns."""

from math import isfinite
from typing import Any

from simmock.mockserver.spec import Json
from simmock.mockserver.state.runs import Chat
from simmock.mockserver.turns import AgentReply, ToolCall, ToolResult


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


def history_before_reply(chat: Chat) -> list[Json]:
    """Up to the user's latest line. The agent's earlier turns are plain `assistant` text."""
    assert chat.conversation is not None
    history = []
    for index, (user, agent) in enumerate(chat.conversation.turns):
        history.append({"role": "user", "content": user})
        if parts := chat.split_turns.get(index):
            texts = (content for role, content in parts if role != "tool")
            history += [{"role": "assistant", "content": content} for content in texts]
        else:
            history.append({"role": "assistant", "content": agent.text})
    history.append({"role": "user", "content": chat.conversation.line})
    return history


def transcript(chat: Chat) -> list[Json]:
    if chat.conversation is None:
        return []
    entries = []
    for index, (user, agent) in enumerate(chat.conversation.turns):
        texts = [content for _, content in chat.split_turns.get(index, ())] or [agent.text]
        entries += [{"role": "user", "messages": [user]}, {"role": "assistant", "messages": texts}]
    return [*entries, {"role": "user", "messages": [chat.conversation.line]}]
