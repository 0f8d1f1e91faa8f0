"""The code that runs a dataset with each vendor's SDK."""

import json
import re

from simmock.mockserver.pages.site import Entry

# Future AGI's SDK puts a name into a URL's path without encoding it.
_SAFE_IN_A_PATH = re.compile(r"\w[\w .-]{0,99}")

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
    {dataset},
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
    dataset_id={dataset},
    task=Agent(),
)"""
_NETRA_KEYS = 'os.environ["NETRA_API_KEY"] = "any-key"\n'


def snippets(entry: Entry, url: str, needs_own_key: bool) -> dict[str, str]:
    """By SDK. Where not just any key will do, the SDKs are left to read their own variables."""
    name, listing = entry.dataset.name, entry.listing
    by_name = _SAFE_IN_A_PATH.fullmatch(name) and entry.catalog.named(name) is listing
    return {
        "Future AGI": _FUTUREAGI.format(
            url=_literal(url),
            keys="" if needs_own_key else _FUTUREAGI_KEYS,
            dataset=f"run_test_name={_literal(name)}" if by_name else f'run_id="{listing.id}"',
        ),
        "Netra": _NETRA.format(
            url=_literal(url),
            keys="" if needs_own_key else _NETRA_KEYS,
            dataset=_literal(listing.id),
        ),
    }


def _literal(text: str) -> str:
    """Python reads each of JSON's escapes the same way, as long as none is a surrogate."""
    return json.dumps(text, ensure_ascii=False)
