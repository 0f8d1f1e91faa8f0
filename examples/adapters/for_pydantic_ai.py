"""`respond = adapt(agent)`, for an agent of Pydantic AI. Keywords, such as `deps`, go to `run`."""

import json
from collections import defaultdict

from pydantic_ai.messages import TextPart, ToolCallPart, ToolReturnPart


def adapt(agent, **keywords):
    histories = defaultdict(list)

    async def respond(turn):
        earlier = histories[turn.thread_id]
        result = await agent.run(turn.new_message["content"], message_history=earlier, **keywords)
        histories[turn.thread_id] = result.all_messages()
        new = [part for message in result.new_messages() for part in message.parts]
        said = [part.content for part in new if isinstance(part, TextPart)]
        return {
            "content": "\n".join(said) or str(result.output),
            "tool_calls": [_call(part) for part in new if isinstance(part, ToolCallPart)],
            "tool_responses": [_response(part) for part in new if isinstance(part, ToolReturnPart)],
        }

    return respond


def _call(part):
    function = {"name": part.tool_name, "arguments": part.args_as_json_str()}
    return {"id": part.tool_call_id, "type": "function", "function": function}


def _response(part):
    content = part.model_response_str(wrap_if_error=False)
    if part.outcome != "success":  # its text alone may not say so
        content = json.dumps({"error": content or part.outcome})
    return {"role": "tool", "tool_call_id": part.tool_call_id, "content": content}
