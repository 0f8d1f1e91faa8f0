"""Running a Future AGI run test."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from contracts.reference.session import MAX_TURNS, Agent, Answer, ClientError, Session


class FutureAgiClient:
    def __init__(self, url: str, api_key: str, secret_key: str) -> None:
        self._session = Session(
            f"{url}/simulate", {"x-api-key": api_key, "x-secret-key": secret_key}
        )

    def run(self, dataset: str, agent: Agent) -> None:
        """Raises `ClientError` at the end if any conversation could not be finished."""
        failures = []
        for call_id in self._calls(dataset):
            try:
                self._chat(call_id, agent)
            except Exception as error:
                failures.append(error)
                report = {"status": "failed", "ended_reason": repr(error)}
                self._session.request("PATCH", f"/call-executions/{call_id}/", report)
        if failures:
            raise ClientError(f"{len(failures)} conversations failed.") from failures[0]

    def _calls(self, dataset: str) -> Iterator[str]:
        test = self._result("GET", f"/run-tests/get-id-by-name/{quote(dataset, safe='')}/")
        execution = self._result("POST", f"/run-tests/{test['run_test_id']}/chat-execute/", {})
        path = f"/test-executions/{execution['execution_id']}/chat/call-executions/batch/"
        has_more = True
        while has_more:
            batch = self._result("POST", path, {})
            has_more = batch["has_more"]
            yield from batch["call_execution_ids"]

    def _chat(self, call_id: str, agent: Agent) -> None:
        path = f"/call-executions/{call_id}/chat/send-message/"
        turn = self._result("POST", path, {"initiate_chat": True})
        lines: list[str] = []
        while not turn["chat_ended"]:
            if len(lines) == MAX_TURNS:
                raise ClientError(f"The chat did not end within {MAX_TURNS} turns.")
            lines.append("\n".join(message["content"] for message in turn["output_message"]))
            turn = self._result("POST", path, {"messages": _messages(agent(lines))})

    def _result(self, method: str, path: str, body: object = None) -> Any:
        return self._session.request(method, path, body)["result"]


def _messages(answer: str | Answer) -> list[dict[str, Any]]:
    if isinstance(answer, str):
        return [{"role": "user", "content": answer}]
    calls = [
        {"id": id_, "type": "function", "function": {"name": name, "arguments": arguments}}
        for id_, name, arguments in answer.tool_calls
    ]
    results = [
        {"role": "tool", "tool_call_id": call_id, "content": content}
        for call_id, content in answer.tool_results
    ]
    return [{"role": "user", "content": answer.text, "tool_calls": calls}, *results]
