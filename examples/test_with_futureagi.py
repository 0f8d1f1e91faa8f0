"""Needs `agent-simulate` and `pytest-asyncio`: pytest examples/test_with_futureagi.py"""

from pathlib import Path

import fi.simulate
import pytest
from support_agent import reply

from simmock import Fault

REFUNDS = Path(__file__).with_name("refunds.yaml")


async def run_agent():
    await fi.simulate.TestRunner().run_test(
        run_test_name="Customer Refund Scenarios",
        agent_callback=lambda turn: reply(turn.new_message["content"]),
        concurrency=1,
    )


@pytest.mark.asyncio
async def test_refunds(simmock):
    simmock.load(REFUNDS)
    await run_agent()
    simmock.report().assert_passed()


@pytest.mark.asyncio
async def test_a_server_error_costs_one_conversation(simmock):
    simmock.load(REFUNDS)
    simmock.inject(Fault.error(503, on="sendMessage", nth=2))
    await run_agent()
    assert [each.exit_reason for each in simmock.conversations()] == ["failed", "goal_achieved"]
