"""Running a Netra dataset.

Initialize a run, get each item's first turn, and answer until the decision is `stop`. The server
closes an item that stops; the client reports one that it cannot finish, and closes the run.
"""

from functools import partial
from typing import Any
from urllib.parse import quote

from .session import Agent, ClientError, Session, hold_conversations, next_answer, raise_if_any


class NetraClient:
    def __init__(self, url: str, api_key: str) -> None:
        base = url.rstrip("/").removesuffix("/telemetry")
        self._session = Session(f"{base}/evaluations", {"x-api-key": api_key})

    def run(self, dataset: str, agent: Agent) -> None:
        """Raises `ClientError` at the end if any conversation could not be finished."""
        with self._session.running():
            start = {"name": dataset, "datasetId": dataset, "context": {}}
            run = self._post("/test_run/multi-turn/initialize", start)
            run_path = f"/run/{quote(run['id'], safe='')}"
            item_paths = [
                f"{run_path}/item/{quote(item['testRunItemId'], safe='')}" for item in run["items"]
            ]
            failures = hold_conversations(item_paths, partial(self._chat, agent), self._report)
            try:
                # `completed` says that the run is over, even if every item has failed.
                self._session.request("POST", f"{run_path}/status", {"status": "completed"})
            finally:
                raise_if_any(failures)  # these matter more than a failure to close the run

    def _chat(self, agent: Agent, item_path: str) -> None:
        turn = self._post(f"{item_path}/first-turn", {})
        lines: list[str] = []
        while True:
            lines.append(turn["userMessage"])
            answer = {
                "turnId": turn["turnId"],
                "agentResponse": {"message": next_answer(agent, lines).text},
                # The SDKs always send these two. This client has no session and no trace.
                "sessionId": "",
                "traceId": "0" * 32,
            }
            reply = self._post("/turn/agent-response", answer)
            if reply["decision"] == "stop":
                return
            if reply["decision"] != "continue":
                raise ClientError(f"The decision {reply['decision']!r} is unknown.")
            turn = reply["userMessages"][0]

    def _report(self, item_path: str, reason: str) -> None:
        report = {"status": "failed", "failureReason": reason}
        self._session.request("PATCH", f"{item_path}/status", report)

    def _post(self, path: str, body: object) -> Any:
        return self._session.request("POST", path, body)["data"]
