"""`respond = adapt(agent)`, for an agent of the OpenAI Agents SDK."""

import json

from agents import ItemHelpers, RunConfig, Runner

NOT_RUN = {"error": "The call did not run. It may be waiting for an approval."}


def adapt(first_agent):
    conversations = {}

    async def respond(turn):
        agent, earlier = conversations.get(turn.thread_id, (first_agent, []))
        known, used = _tool_use(earlier), {}

        def watch(asking):
            """An agent that runs as a tool shows its calls only to its own model."""
            shown = _tool_use(asking.model_data.input)
            used.update({key: item for key, item in shown.items() if key not in known})
            return asking.model_data

        # With tracing on, the framework sends traces to OpenAI, whatever the base URL.
        config = RunConfig(tracing_disabled=True, call_model_input_filter=watch)
        result = await Runner.run(agent, [*earlier, turn.new_message], run_config=config)
        conversations[turn.thread_id] = result.last_agent, result.to_input_list()  # after a handoff
        new = (item for item in result.new_items if item.type != "tool_approval_item")
        used |= _tool_use(item.to_input_item() for item in new)
        text = ItemHelpers.text_message_outputs(result.new_items)
        calls, responses = list(_calls(used)), list(_responses(used))
        return {"content": text, "tool_calls": calls, "tool_responses": responses}

    return respond


def _tool_use(items):
    """Calls and their outputs, by type and id."""
    of_tools = (each for each in items if each.get("type", "").endswith(("_call", "_call_output")))
    return {(each["type"], each.get("call_id") or each["id"]): each for each in of_tools}


def _calls(used):
    step = 0
    for (kind, call_id), item in used.items():
        if kind.endswith("_call"):
            name = item.get("name") or kind.removesuffix("_call")
            function = {"name": name, "arguments": item.get("arguments") or "{}"}
            yield {"id": call_id, "type": "function", "function": function, "step": step}
        step += kind.endswith("_output") or _is_hosted(item)


def _responses(used):
    """For a tool that raised, the output is the framework's own error message."""
    for (kind, call_id), item in used.items():
        if not kind.endswith("_call"):
            continue
        if _is_hosted(item):
            status = {"status": item.get("status"), "error": item.get("error")}
            output = item.get("output") if item.get("output") and not item.get("error") else status
        else:
            output = used.get((f"{kind}_output", call_id), {"output": NOT_RUN}).get("output")
        content = output if output and isinstance(output, str) else json.dumps(output)
        yield {"role": "tool", "tool_call_id": call_id, "content": content}


def _is_hosted(call):
    """OpenAI ran it, so it holds its own output."""
    return "call_id" not in call
