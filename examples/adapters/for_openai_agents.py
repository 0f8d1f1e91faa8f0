"""`respond = adapt(agent)`, for an agent of the OpenAI Agents SDK."""

import json

from agents import ItemHelpers, RunConfig, Runner

# Or the framework sends traces to OpenAI, whatever the base URL.
CONFIG = RunConfig(tracing_disabled=True)


def adapt(first_agent):
    conversations = {}

    async def respond(turn):
        agent, earlier = conversations.get(turn.thread_id, (first_agent, []))
        result = await Runner.run(agent, [*earlier, turn.new_message], run_config=CONFIG)
        conversations[turn.thread_id] = result.last_agent, result.to_input_list()  # after a handoff
        new = [item.to_input_item() for item in result.new_items]
        return {
            "content": ItemHelpers.text_message_outputs(result.new_items),
            "tool_calls": [_call(item) for item in new if item["type"] == "function_call"],
            "tool_responses": [_response(i) for i in new if i["type"] == "function_call_output"],
        }

    return respond


def _call(item):
    function = {"name": item["name"], "arguments": item["arguments"]}
    return {"id": item["call_id"], "type": "function", "function": function}


def _response(item):
    """For a tool that raised, the output is the framework's own error message."""
    content = item["output"] if isinstance(item["output"], str) else json.dumps(item["output"])
    return {"role": "tool", "tool_call_id": item["call_id"], "content": content}
