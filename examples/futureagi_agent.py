"""Plain `agent-simulate` code: nothing here knows about simmock.

simmock run examples/refunds.yaml -- python examples/futureagi_agent.py
"""

import asyncio
import os

from fi.simulate import AgentInput, TestRunner
from support_agent import reply


def agent(turn: AgentInput) -> str:
    return reply(turn.new_message["content"])


# With no URL the SDK would call the hosted service, so a missing variable is an error here.
runner = TestRunner(api_url=os.environ["FI_BASE_URL"])
asyncio.run(runner.run_test(run_test_name="Customer Refund Scenarios", agent_callback=agent))
