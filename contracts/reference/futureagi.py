"""Running a Future AGI run test.

Look it up by name, execute it, and fetch its calls in batches. Initiate each call, and answer until
`chat_ended`. The server completes a call that ends; the client reports one that it cannot finish.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import quote

from .session import Agent, Answer, Session, hold_conversations, next_answer, raise_if_any


class FutureAgiClient:
    def __init__(self, url: str, api_key: str, secret_key: str) -> None:
        self._session = Session(
            f"{url.rstrip('/')}/simulate", {"x-api-key": api_key, "x-secret-key": secret_key}
        )

    def run(self, dataset: str, agent: Agent) -> None:
        """Raises `ClientError` at the end if any conversation could not be finished."""
        with self._session.running():
            test = self._result("GET", f"/run-tests/get-id-by-name/{quote(dataset, safe='')}/")
            calls, chat = self._calls(test["run_test_id"]), partial(self._chat, agent)
            failures = hold_conversations(calls, chat, self._report)
        raise_if_any(failures)

    def _calls(self, run_test_id: str) -> Iterator[str]:
        """A batch is fetched only once the last is done, so a failure here leaves no call open."""
        execution = self._result("POST", f"/run-tests/{run_test_id}/chat-execute/", {})
        path = f"/test-executions/{execution['execution_id']}/chat/call-executions/batch/"
        has_more = True
        while has_more:
            batch = self._result("POST", path, {})
            has_more = batch["has_more"]
            yield from batch["call_execution_ids"]

    def _chat(self, agent: Agent, call_id: str) -> None:
        turn = self._send(call_id, {"initiate_chat": True})
        lines: list[str] = []
        while not turn["chat_ended"]:
            lines.append("\n".join(message["content"] for message in turn["output_message"]))
            turn = self._send(call_id, {"messages": wire_messages(next_answer(agent, lines))})

    def _send(self, call_id: str, body: object) -> Any:
        return self._result("POST", f"/call-executions/{call_id}/chat/send-message/", body)

    def _report(self, call_id: str, reason: str) -> None:
        report = {"status": "failed", "ended_reason": reason}
        self._session.request("PATCH", f"/call-executions/{call_id}/", report)

    def _result(self, method: str, path: str, body: object = None) -> Any:
        return self._session.request(method, path, body)["result"]


def wire_messages(answer: Answer) -> list[dict[str, Any]]:
    calls: list[dict[str, object]] = [
        {"id": id_, "type": "function", "function": {"name": name, "arguments": arguments}}
        for id_, name, arguments in answer.tool_calls
    ]
    for call, step in zip(calls, answer.steps, strict=False):
        call["step"] = step
    results = [
        {"role": "tool", "tool_call_id": call_id, "content": content}
        for call_id, content in answer.tool_results
    ]
    text = {"role": "user", "content": answer.text}  # the role that the vendor's SDK gives it
    return [text | {"tool_calls": calls} if calls else text, *results]
