"""The example's agent under Netra's real SDK. The argument is how many chats run at once."""

import asyncio
import sys
from collections import defaultdict
from uuid import uuid4

import agent as example
from agents import Runner, function_tool
from netra import Netra
from netra.decorators import task
from netra.simulation import BaseTask, TaskResult

Netra.init(app_name="test")
tools = [function_tool(task(each)) for each in (example.look_up_order, example.issue_refund)]
histories = defaultdict(list)


class Support(BaseTask):
    def run(self, message, session_id=None, files=None):
        session_id = session_id or uuid4().hex
        asked = [*histories[session_id], {"role": "user", "content": message}]
        result = asyncio.run(Runner.run(example.agent.clone(tools=tools), asked))
        histories[session_id] = result.to_input_list()
        return TaskResult(message=result.final_output, session_id=session_id)


Netra.simulation.run_simulation(
    name="test", dataset_id="Refund desk", task=Support(), max_concurrency=int(sys.argv[1])
)
