"""An agent with tools, on the real `netra-sdk`. Its argument is the amount that it refunds."""

import sys

from netra import Netra
from netra.decorators import task
from netra.simulation import BaseTask, TaskResult


@task
def verify_identity(email):
    return {"ok": True}


@task
def issue_refund(order_id, amount, notify):
    if amount < 0:
        raise ValueError("the amount is negative")
    return "refunded"


class Agent(BaseTask):
    def __init__(self, amount):
        self.amount = amount

    def run(self, message, session_id=None, files=None):
        if session_id is None:
            verify_identity("kim@example.com")
        else:
            try:
                issue_refund("ORD-20417", amount=self.amount, notify=True)
            except ValueError:
                return TaskResult(message="Something went wrong.", session_id="session")
        return TaskResult(message="Done.", session_id="session")


def simulate(amount):
    Netra.simulation.run_simulation(name="test", dataset_id="plain", task=Agent(float(amount)))


if __name__ == "__main__":
    Netra.init(app_name="test")
    for line in sys.argv[1:] or sys.stdin:  # without arguments it stays alive, as under pytest
        simulate(line)
        print("finished", flush=True)
