"""Future AGI's chat simulation. A run test is a dataset, an execution a run, and a call a chat."""

from typing import Any

from pydantic.alias_generators import to_camel

from ...addresses import UUID_PATTERN
from ...spec import Json
from ..base import Exchange, Handler, HttpError, Platform
from . import calls, results, run_tests
from .sdk import FutureAgiSdk

_ERROR_TYPES = {400: "validation_error", 401: "authentication_error", 404: "not_found"}


def _error_body(refusal: HttpError) -> Json:
    other = "server_error" if refusal.status >= 500 else "api_error"
    body: Json = {
        "status": False,
        "type": _ERROR_TYPES.get(refusal.status, other),
        "code": refusal.code,
        **dict.fromkeys(("detail", "message", "error"), refusal.message),
        "result": refusal.result or refusal.message,
    }
    details = refusal.details
    if refusal.field is not None:
        body["attr"] = refusal.field
        details = details or {refusal.field: refusal.message}
    elif refusal.status in (401, 405, 415) or refusal.code == "parse_error":
        details = {"detail": refusal.message}
    if details:
        body["details"] = {field or "non_field_errors": [text] for field, text in details.items()}
    return body


def _camel_cased(value: object) -> Any:
    if isinstance(value, list):
        return [_camel_cased(item) for item in value]
    if isinstance(value, dict):
        return {
            to_camel(key) if "_" in key else key: item if key == "metadata" else _camel_cased(item)
            for key, item in value.items()
        }
    return value


def _in_chosen_case(handler: Handler) -> Handler:
    def handle(exchange: Exchange) -> Json | bytes:
        body = handler(exchange)
        return _camel_cased(body) if "camel-case" in exchange.mock.settings.quirks else body

    return handle


_HANDLERS: dict[str, Handler] = {
    "getRunTestId": run_tests.get_run_test_id,
    "executeRunTest": run_tests.execute,
    "fetchBatch": run_tests.fetch_batch,
    "getRunTestStatus": results.get_status,
    "sendMessage": calls.send_message,
    "updateCall": calls.update_call,
    "getCall": calls.get_call,
    "createAgent": run_tests.create_agent,
    "createScenario": run_tests.create_scenario,
    "getScenario": run_tests.get_scenario,
    "createRunTest": run_tests.create_run_test,
    "listRunTestScenarios": results.list_scenarios,
    "deleteRunTest": run_tests.delete_run_test,
    "listExecutions": results.list_executions,
    "getExecution": results.get_execution,
    "listCalls": results.list_calls,
    "getKpis": results.get_kpis,
    "getEvalSummary": results.get_eval_summary,
    "getExecutionTranscripts": results.get_execution_transcripts,
    "getCallTranscripts": results.get_call_transcripts,
    "cancelExecution": run_tests.cancel,
    "rerunCalls": results.rerun_calls,
}

FUTUREAGI = Platform(
    handlers={name: _in_chosen_case(handler) for name, handler in _HANDLERS.items()},
    error_body=_error_body,
    sdk=FutureAgiSdk(),
    prefixes=("/simulate/",),
    unserved=(
        "/simulate/(api|export|agent-definitions|simulator-agents)(/.*)?",
        "/simulate/(run-tests|scenarios)/?",
        f"/simulate/scenarios/{UUID_PATTERN}/.+",
        f"/simulate/run-tests/{UUID_PATTERN}(/|/(analytics|sdk-code|eval-configs|run-new-evals"
        "|rerun-test-executions|eval-summary-comparison|delete-test-executions)(/.*)?)?",
        f"/simulate/test-executions/{UUID_PATTERN}/(analytics|performance-summary"
        "|eval-explanation-summary|delete)(/.*)?",
        f"/simulate/call-executions/{UUID_PATTERN}/delete/?",
    ),
)
