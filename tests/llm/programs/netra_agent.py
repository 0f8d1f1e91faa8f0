"""The example's agent under Netra's real SDK. The argument is how many chats run at once."""

import sys
from collections import defaultdict
from uuid import uuid4

import agent as example
from agents import OpenAIResponsesModel, Runner, function_tool
from netra import Netra
from netra.decorators import task
from netra.instrumentation.instruments import InstrumentSet
from netra.simulation import BaseTask, TaskResult
from openai import AsyncOpenAI

# Its tracing of `openai` raises on the placeholders that the framework passes.
Netra.init(app_name="test", block_instruments={InstrumentSet.OPENAI})
tools = [function_tool(task(each)) for each in (example.look_up_order, example.issue_refund)]
histories = defaultdict(list)


class Support(BaseTask):
    async def run(self, message, session_id=None, files=None):
        session_id = session_id or uuid4().hex
        asked = [*histories[session_id], {"role": "user", "content": message}]
        async with AsyncOpenAI() as client:  # not the shared one: each chat has its own event loop
            model = OpenAIResponsesModel(example.agent.model, client)
            result = await Runner.run(example.agent.clone(tools=tools, model=model), asked)
        histories[session_id] = result.to_input_list()
        return TaskResult(message=result.final_output, session_id=session_id)


Netra.simulation.run_simulation(
    name="test", dataset_id="Refund desk", task=Support(), max_concurrency=int(sys.argv[1])
)
