"""`respond = adapt(graph)`, for a compiled LangGraph graph whose state has `messages`."""

import json
from collections import defaultdict

from langchain_core.messages import BaseMessage

NOT_RUN = "The call did not run. It may be waiting for an approval."


def adapt(graph):
    histories, known = defaultdict(list), defaultdict(dict)

    async def respond(turn):
        given = {"messages": [*histories[turn.thread_id], turn.new_message]}
        config = {"configurable": {"thread_id": turn.thread_id}}  # for a checkpointer, if any
        states = graph.astream(given, config, stream_mode="values", subgraphs=True)
        new = {}
        # The last state alone would lack the calls of inner agents, and those that were trimmed.
        async for is_inner, state in states:
            messages = _messages(state)
            new |= {key: each for key, each in messages.items() if key not in known[turn.thread_id]}
            if messages and not is_inner:
                histories[turn.thread_id] = list(messages.values())
        known[turn.thread_id] |= new
        said = [m for m in histories[turn.thread_id] if m.type == "ai" and m.id in new]
        calls, responses = list(_calls(new.values())), list(_responses(new.values()))
        answered = {each["tool_call_id"] for each in responses}
        responses += [
            _response(c["id"], NOT_RUN, "error") for c in calls if c["id"] not in answered
        ]
        text = "\n".join(each.text for each in said if each.text)
        return {"content": text, "tool_calls": calls, "tool_responses": responses}

    return respond


def _messages(state):
    held = state.get("messages", ()) if isinstance(state, dict) else ()
    return {each.id or id(each): each for each in held if isinstance(each, BaseMessage)}


def _calls(messages):
    for step, answer in enumerate(each for each in messages if each.type == "ai"):
        # The provider ran its own tools one by one, before it asked for the others.
        hosted = [(call, None) for call in _blocks(answer, "server_tool_call")]
        for call, together in hosted + [(call, step) for call in answer.tool_calls]:
            function = {"name": call["name"], "arguments": json.dumps(call["args"])}
            yield {"id": call["id"], "type": "function", "function": function, "step": together}


def _responses(messages):
    for message in messages:
        if message.type == "tool":
            yield _response(message.tool_call_id, message.content, message.status)
        for result in _blocks(message, "server_tool_result"):
            yield _response(result["tool_call_id"], result.get("output"), result["status"])


def _blocks(message, kind):
    return [block for block in message.content_blocks if block["type"] == kind]


def _response(call_id, output, status):
    if status == "error":  # its text alone may not say so
        output = {"error": output or True}
    content = output if output and isinstance(output, str) else json.dumps(output)
    return {"role": "tool", "tool_call_id": call_id, "content": content}
