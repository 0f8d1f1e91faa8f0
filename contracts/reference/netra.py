"""Running a Netra dataset."""

from functools import partial
from typing import Any
from urllib.parse import quote

from contracts.reference.session import (
    Agent,
    ClientError,
    Session,
    hold_conversations,
    next_answer,
    raise_for,
)


class NetraClient:
    def __init__(self, url: str, api_key: str) -> None:
        base = url.rstrip("/").removesuffix("/telemetry")
        self._session = Session(f"{base}/evaluations", {"x-api-key": api_key})

    def run(self, dataset: str, agent: Agent) -> None:
        """Raises `ClientError` at the end if any conversation could not be finished."""
        with self._session.running():
            start = {"name": dataset, "datasetId": dataset, "context": {}}
            run = self._post("/test_run/multi-turn/initialize", start)
            path = f"/run/{quote(run['id'], safe='')}"
            items = [f"{path}/item/{quote(i['testRunItemId'], safe='')}" for i in run["items"]]
            failures = hold_conversations(items, partial(self._chat, agent), self._report)
            try:
                self._session.request("POST", f"{path}/status", {"status": "completed"})
            finally:
                raise_for(failures)

    def _chat(self, agent: Agent, item: str) -> None:
        turn = self._post(f"{item}/first-turn", {})
        lines: list[str] = []
        while True:
            lines.append(turn["userMessage"])
            answer = {"message": next_answer(agent, lines).text}
            reply = self._post(
                "/turn/agent-response", {"turnId": turn["turnId"], "agentResponse": answer}
            )
            if reply["decision"] == "stop":
                return
            if reply["decision"] != "continue":
                raise ClientError(f"The decision {reply['decision']!r} is unknown.")
            turn = reply["userMessages"][0]

    def _report(self, item: str, reason: str) -> None:
        report = {"status": "failed", "failureReason": reason}
        self._session.request("PATCH", f"{item}/status", report)

    def _post(self, path: str, body: object) -> Any:
        return self._session.request("POST", path, body)["data"]
