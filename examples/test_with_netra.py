"""Needs `netra-sdk`: pytest examples/test_with_netra.py"""

from pathlib import Path

import pytest
from netra import Netra
from netra.simulation import BaseTask, TaskResult
from support_agent import reply

from simmock import Fault

REFUNDS = Path(__file__).with_name("refunds.yaml")


class Agent(BaseTask):
    def run(self, message, session_id=None, files=None):
        return TaskResult(message=reply(message), session_id=session_id or "session")


@pytest.fixture(scope="session")
def netra(simmock_server):
    """Netra reads its variables once in a process, and sends traces until it is shut down."""
    with simmock_server.environment():
        Netra.init(app_name="support-agent")
    yield Netra
    Netra.shutdown()


def run_agent(netra):
    netra.simulation.run_simulation(
        name="Refunds", dataset_id="Customer Refund Scenarios", task=Agent(), max_concurrency=1
    )


def test_refunds(simmock, netra):
    simmock.load(REFUNDS)
    run_agent(netra)
    simmock.report().assert_passed()


def test_a_dropped_connection_costs_one_conversation(simmock, netra):
    simmock.load(REFUNDS)
    simmock.inject(Fault.drop_before(on="agentResponse"))
    run_agent(netra)
    assert sorted(each.exit_reason for each in simmock.conversations()) == [
        "failed",
        "goal_achieved",
    ]
