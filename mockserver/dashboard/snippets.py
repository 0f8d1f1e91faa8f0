"""The code that runs a dataset with each vendor's SDK. It asks by id, which survives a rename."""

import json

_FUTUREAGI = """\
import asyncio

from fi.simulate import TestRunner


async def agent(turn):
    # Your agent answers turn.new_message["content"].
    return "How can I help?"


runner = TestRunner(
    api_url={url},
{keys})
asyncio.run(runner.run_test(
    run_id="{id}",
    agent_callback=agent,
))"""
_FUTUREAGI_KEYS = '    api_key="any-key",\n    secret_key="any-secret",\n'

_NETRA = """\
import os

from netra import Netra
from netra.simulation import BaseTask, TaskResult


class Agent(BaseTask):
    def run(self, message, session_id=None, files=None):
        # Your agent answers the message.
        return TaskResult("How can I help?", session_id or "1")


os.environ["NETRA_OTLP_ENDPOINT"] = {url}
{keys}Netra.init(app_name="my-agent")
Netra.simulation.run_simulation(
    name="Local run",
    dataset_id="{id}",
    task=Agent(),
)"""
_NETRA_KEYS = 'os.environ["NETRA_API_KEY"] = "any-key"\n'


def snippets(dataset_id: str, url: str, needs_own_key: bool) -> dict[str, str]:
    """By SDK. Where not just any key will do, the SDKs are left to read their own variables."""
    codes = {"Future AGI": (_FUTUREAGI, _FUTUREAGI_KEYS), "Netra": (_NETRA, _NETRA_KEYS)}
    return {
        sdk: code.format(url=json.dumps(url), keys="" if needs_own_key else keys, id=dataset_id)
        for sdk, (code, keys) in codes.items()
    }
