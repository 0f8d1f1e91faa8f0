"""What Future AGI's SDKs read and send."""

from collections.abc import Mapping
from typing import Any

from ...spec import Json
from ...state.traffic import Asked, SaidLine, Told
from ..sdk import Sdk, as_id

_TRUE_WORDS = frozenset({"true", "t", "yes", "y", "on", "1"})
_PROGRAM = """\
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


class FutureAgiSdk(Sdk):
    title = "Future AGI"
    steps = {
        "getRunTestId": "look-up",
        "executeRunTest": "start",
        "fetchBatch": "batch",
        "sendMessage": "turn",  # unless it initiates
        "updateCall": "report",
        "cancelExecution": "cancel",
    }
    program = _PROGRAM
    key_lines = '    api_key="any-key",\n    secret_key="any-secret",\n'

    def variables(self, url: str, api_key: str, secret_key: str) -> dict[str, str]:
        return {
            "FI_BASE_URL": url,
            "FI_GRPC_URL": url,
            "FI_API_KEY": api_key,
            "FI_SECRET_KEY": secret_key,
            # agent-learning-kit prefers these to the FI_ ones.
            "HARNESS_PLATFORM_URL": url,
            "HARNESS_PLATFORM_API_KEY": api_key,
            "HARNESS_PLATFORM_SECRET_KEY": secret_key,
        }

    def asked(self, operation: str, args: Mapping[str, str], body: Json) -> Asked:
        step = "open" if operation == "sendMessage" and initiates(body) else self.steps[operation]
        run_id, chat_id = args.get("test_execution_id"), args.get("call_execution_id")
        return Asked(operation, step, run_id, chat_id, body.get("status"))

    def told(self, operation: str, body: Any) -> Told:
        match operation:
            case "sendMessage":
                output = _result(body, "output_message", "outputMessage") or ()
                line = SaidLine("\n".join([message["content"] for message in output]))
                return Told(lines=[line], ended=bool(_result(body, "chat_ended", "chatEnded")))
            case "executeRunTest":
                return Told(as_id(_result(body, "execution_id", "executionId")), has_more=True)
            case "fetchBatch":
                calls = list(map(as_id, _result(body, "call_execution_ids", "callExecutionIds")))
                return Told(chat_ids=calls, has_more=bool(_result(body, "has_more", "hasMore")))
        return Told()


def initiates(body: Json) -> bool:
    flag = body.get("initiate_chat")
    return flag.lower() in _TRUE_WORDS if isinstance(flag, str) else bool(flag)


def _result(body: Any, snake_case: str, camel_case: str) -> Any:
    result = body["result"]
    return result[snake_case if snake_case in result else camel_case]
