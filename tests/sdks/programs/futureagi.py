"""An agent on the real `agent-simulate`, set up by a JSON argument."""

import asyncio
import json
import os
import sys
from collections import Counter

from fi.simulate import AgentResponse, AgentWrapper, TestRunner

options = json.loads(sys.argv[1])
turns = Counter()
CALLS = [{"id": "c1", "type": "function", "function": {"name": "look_up", "arguments": "{}"}}]
RESULTS = {
    "tool_responses": {"tool_responses": [{"role": "tool", "tool_call_id": "c1", "content": "42"}]},
    "tool_outputs": {"metadata": {"tool_outputs": [{"call_id": "c1", "output": 42}]}},
}


def agent(turn):
    turns[turn.thread_id] += 1
    if turns[turn.thread_id] == options.get("raises_on"):
        raise RuntimeError("the agent broke")
    if tracer:
        tracer.start_span("turn").end()
    text = f"What is your order number? ({len(turn.messages)})"
    if "tools" in options:
        return AgentResponse(content=text, tool_calls=CALLS, **RESULTS[options["tools"]])
    return text


class Wrapper(AgentWrapper):
    async def call(self, turn):
        await asyncio.sleep(0)
        return agent(turn)


tracer = None
if options.get("traces"):
    from fi_instrumentation import register
    from fi_instrumentation.fi_types import ProjectType

    provider = register(project_name="test", project_type=ProjectType.OBSERVE, batch=False)
    tracer = provider.get_tracer("test")

runner = TestRunner(api_key=options.get("key"), api_url=os.environ["FI_BASE_URL"])
which = {"run_id": options["id"]} if "id" in options else {"run_test_name": "plain"}
callback = Wrapper() if options.get("wrapper") else agent
asyncio.run(
    runner.run_test(**which, agent_callback=callback, concurrency=options.get("concurrency", 1))
)
