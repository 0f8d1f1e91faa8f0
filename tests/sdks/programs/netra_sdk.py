"""Agents on the real `netra-sdk`. The argument names the function to run."""

import base64
import sys

from netra import Netra
from netra.simulation import BaseTask, TaskResult


class Agent(BaseTask):
    def run(self, message, session_id=None, files=None):
        if "crash" in message:
            raise RuntimeError("the agent broke")
        seen = [f"{file.file_name}: {base64.b64decode(file.data).decode()}" for file in files or ()]
        return TaskResult(message=" ".join(["Noted.", *seen]), session_id="session")


def simulate(dataset="plain", **options):
    Netra.simulation.run_simulation(name="test", dataset_id=dataset, task=Agent(), **options)


def failing_hooks():
    from netra.simulation import SimulationHooks

    def fail(*_):
        raise RuntimeError("the hook broke")

    simulate(hooks=SimulationHooks(before_all=fail))
    simulate(hooks=SimulationHooks(after_each=fail))


def own_dataset():
    from netra.evaluation import DatasetItem, TurnType

    dataset = Netra.evaluation.create_dataset(name="made", turn_type=TurnType.MULTI, tags=["t"])
    fields = {"persona": "friendly", "maxTurns": 2, "success": {"agent_says": "noted"}}
    Netra.evaluation.add_dataset_item(dataset.id, DatasetItem(input="Complain.", metadata=fields))
    assert [item.input for item in Netra.evaluation.get_dataset(dataset.id).items] == ["Complain."]
    assert [each.id for each in Netra.evaluation.get_all_datasets(tag="t").datasets] == [dataset.id]
    simulate(dataset.id)


Netra.init(app_name="test")
globals()[sys.argv[1]]()
