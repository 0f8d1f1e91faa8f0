"""`respond = adapt(agent)`, for an agent of Pydantic AI. Keywords, such as `deps`, go to `run`."""

import json
from collections import defaultdict
from contextlib import asynccontextmanager
from contextvars import ContextVar

from pydantic_ai import Agent
from pydantic_ai.messages import BaseToolCallPart, BaseToolReturnPart, TextPart, ToolCallPart

NOT_RUN = json.dumps({"error": "The call was turned down, or is waiting for an approval."})
_runs_of_the_turn = ContextVar("runs")
_iter = Agent.iter


@asynccontextmanager
async def _noted_iter(*arguments, **keywords):
    async with _iter(*arguments, **keywords) as run:
        _runs_of_the_turn.get([]).append(run)
        yield run


# An agent that a tool runs leaves no trace in the outer one's messages, and no hook reaches it.
Agent.iter = _noted_iter


def adapt(agent, **keywords):
    histories = defaultdict(list)

    async def respond(turn):
        earlier = histories[turn.thread_id]
        _runs_of_the_turn.set(runs := [])
        result = await agent.run(turn.new_message["content"], message_history=earlier, **keywords)
        histories[turn.thread_id] = result.all_messages()
        said = [part.content for part in _parts(result.new_messages(), TextPart)]
        new = [message for run in runs for message in run.new_messages()]
        returns = _parts(new, BaseToolReturnPart)
        calls, answered = list(_calls(new)), {part.tool_call_id for part in returns}
        responses = [_response(part.tool_call_id, _content(part)) for part in returns]
        responses += [_response(c["id"], NOT_RUN) for c in calls if c["id"] not in answered]
        text = "\n".join(said) or str(result.output)
        return {"content": text, "tool_calls": calls, "tool_responses": responses}

    return respond


def _parts(messages, kind):
    return [part for message in messages for part in message.parts if isinstance(part, kind)]


def _calls(messages):
    answers = [message for message in messages if message.kind == "response"]
    for number, answer in enumerate(sorted(answers, key=lambda each: each.timestamp)):
        for part in _parts([answer], BaseToolCallPart):
            function = {"name": part.tool_name, "arguments": part.args_as_json_str()}
            step = number if isinstance(part, ToolCallPart) else None  # the provider's run in turn
            yield {"id": part.tool_call_id, "type": "function", "function": function, "step": step}


def _content(part):
    if part.outcome != "success":  # its text alone may not say so
        return json.dumps({"error": str(part.content) or part.outcome})
    return part.model_response_str() or "null"  # the platform takes no blank message


def _response(call_id, content):
    return {"role": "tool", "tool_call_id": call_id, "content": content}
