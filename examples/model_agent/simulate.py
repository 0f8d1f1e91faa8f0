"""Runs the agent through Future AGI's SDK. README.md in this folder has the commands."""

import asyncio
import os
from collections import defaultdict
from itertools import accumulate

from agent import agent
from agents import Runner
from fi.simulate import AgentInput, AgentResponse, TestRunner

histories = defaultdict(list)


async def respond(turn: AgentInput) -> AgentResponse:
    asked = [*histories[turn.thread_id], {"role": "user", "content": turn.new_message["content"]}]
    result = await Runner.run(agent, asked)
    histories[turn.thread_id] = result.to_input_list()
    done = [item.to_input_item() for item in result.new_items]
    steps = accumulate(item["type"] == "function_call_output" for item in done)
    return AgentResponse(
        content=result.final_output,
        tool_calls=[
            {
                "id": item["call_id"],
                "type": "function",
                "function": {"name": item["name"], "arguments": item["arguments"]},
                "step": step,  # so that `after` fails for calls that were made side by side
            }
            for item, step in zip(done, steps, strict=True)
            if item["type"] == "function_call"
        ],
        tool_responses=[
            {"role": "tool", "tool_call_id": item["call_id"], "content": item["output"]}
            for item in done
            if item["type"] == "function_call_output"
        ],
    )


# With no URL the SDK would call the hosted service, so a missing variable is an error here.
runner = TestRunner(api_url=os.environ["FI_BASE_URL"])
asyncio.run(runner.run_test(run_test_name="Refund desk", agent_callback=respond, concurrency=2))
