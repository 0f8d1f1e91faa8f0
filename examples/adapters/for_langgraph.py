"""`respond = adapt(graph)`, for a compiled LangGraph graph whose state has `messages`."""

import json
from collections import defaultdict


def adapt(graph):
    histories = defaultdict(list)

    async def respond(turn):
        earlier = histories[turn.thread_id]
        config = {"configurable": {"thread_id": turn.thread_id}}  # for a checkpointer, if any
        state = await graph.ainvoke({"messages": [*earlier, turn.new_message]}, config)
        histories[turn.thread_id] = state["messages"]
        known = {message.id for message in earlier}
        new = [message for message in state["messages"] if message.id not in known]
        answers = [message for message in new if message.type == "ai"]
        return {
            "content": "\n".join(answer.text for answer in answers if answer.text),
            "tool_calls": [_call(call) for answer in answers for call in answer.tool_calls],
            "tool_responses": [_response(message) for message in new if message.type == "tool"],
        }

    return respond


def _call(call):
    function = {"name": call["name"], "arguments": json.dumps(call["args"])}
    return {"id": call["id"], "type": "function", "function": function}


def _response(message):
    content = message.content if isinstance(message.content, str) else json.dumps(message.content)
    if message.status == "error":  # its text alone may not say so
        content = json.dumps({"error": content or True})
    return {"role": "tool", "tool_call_id": message.tool_call_id, "content": content}
