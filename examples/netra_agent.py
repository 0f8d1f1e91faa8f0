"""Plain `netra-sdk` code: nothing here knows about simmock.

simmock run examples/refunds.yaml -- python examples/netra_agent.py
"""

from netra import Netra
from netra.simulation import BaseTask, TaskResult
from support_agent import reply


class Agent(BaseTask):
    def run(self, message, session_id=None, files=None):
        return TaskResult(message=reply(message), session_id=session_id or "session")


Netra.init(app_name="support-agent")
Netra.simulation.run_simulation(
    name="Refunds", dataset_id="Customer Refund Scenarios", task=Agent()
)
