"""What Netra's SDKs read and send."""

from collections.abc import Mapping
from typing import Any

from ...spec import Json
from ...state.traffic import Asked, SaidLine, Told
from ..sdk import Sdk, as_id

_PROGRAM = """\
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


class NetraSdk(Sdk):
    title = "Netra"
    steps = {
        "initializeRun": "start",
        "createRun": "start",
        "firstTurn": "open",
        "agentResponse": "turn",
        "updateItemStatus": "report",
        "updateRunStatus": "close",
    }
    program = _PROGRAM
    key_lines = 'os.environ["NETRA_API_KEY"] = "any-key"\n'

    def variables(self, url: str, api_key: str, secret_key: str) -> dict[str, str]:
        return {
            "NETRA_OTLP_ENDPOINT": url,
            "NETRA_API_KEY": api_key,
            "NETRA_HEADERS": "",  # may hold a real key, which would take the place of ours
        }

    def asked(self, operation: str, args: Mapping[str, str], body: Json) -> Asked:
        run_id, chat_id = args.get("run_id"), args.get("item_id")
        turn_id = body["turnId"] if operation == "agentResponse" else None
        return Asked(operation, self.steps[operation], run_id, chat_id, body.get("status"), turn_id)

    def told(self, operation: str, body: Any) -> Told:
        match operation:
            case "agentResponse" if body["data"].get("decision") == "stop":
                return Told(ended=True)
            case "agentResponse":
                return Told(lines=[_line(body["data"]["userMessages"][0])])
            case "firstTurn":
                return Told(lines=[_line(body["data"])])
            case "initializeRun" | "createRun":
                data = body["data"]
                has_turns = "userMessages" in data  # the older generation opens every item at once
                items = data["userMessages" if has_turns else "items"]
                ids = [as_id(item["testRunItemId"]) for item in items]
                lines = list(map(_line, items, ids)) if has_turns else []
                # The SDKs never close a run that has no items.
                return Told(as_id(data["id"]), ids, needs_closing=bool(ids), lines=lines)
        return Told()


def _line(turn: Json, chat_id: str = "") -> SaidLine:
    return SaidLine(str(turn.get("userMessage") or ""), as_id(turn["turnId"]), chat_id)
