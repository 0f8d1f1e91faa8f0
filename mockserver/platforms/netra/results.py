"""Reading a run's results. Netra's own demo shows three of these fields; the rest are ours."""

from typing import TYPE_CHECKING

from ...spec import Json
from ...state.lifecycle import FINISHED
from ...state.logical import derived_id
from ...state.runs import Chat
from ..base import Exchange

if TYPE_CHECKING:
    from ...reports.model import ConversationReport

_EVAL_STATUSES = {True: "passed", False: "failed", None: "not_available"}


def get_results(exchange: Exchange) -> Json:
    from ...reports.building import conversation_reports  # slow to load

    run = exchange.find_run(exchange.args["run_id"], "netra", "Run")
    # Noted before judging, during which the client may go on.
    chats, status = list(run.chats.values()), run.status
    finished = [status != "in_progress" or chat.state in FINISHED for chat in chats]
    items = list(map(_item, chats, finished, conversation_reports(exchange.mock, chats)))
    verdicts = [item["passed"] for item in items]
    results = {
        "id": run.id,
        "name": run.name,
        "datasetId": run.listing.id,
        "status": status,
        "evaluationStatus": "completed" if all(finished) else "pending",
        "totalItems": run.size,
        "passedItems": verdicts.count(True),
        "failedItems": verdicts.count(False),
        "items": items,
    }
    return {"data": results}


def _item(chat: Chat, is_finished: bool, report: "ConversationReport") -> Json:
    scored = [each for each in report.evaluations if is_finished and each.score is not None]
    return {
        "testRunItemId": chat.id,
        "datasetItemId": chat.run.listing.scenario_id(chat.position),
        "scenarioName": report.scenario,
        "status": chat.status,
        "failureReason": chat.reason,
        "exitReason": report.exit_reason,
        "passed": report.passed if is_finished else None,
        "verdict": report.verdict if is_finished else None,
        "evalStatus": _EVAL_STATUSES[report.passed] if is_finished else "pending",
        "evaluatorResults": {
            _result_key(each.name): {"isPassed": each.passed, "score": each.score}
            for each in scored
        },
        **report.model_dump(include={"transcript", "facts", "evaluations"}),
    }


def _result_key(name: str) -> str:
    """NAME-SUFFIX. The suffix has no dash, so cutting at the last one gives the name back."""
    return f"{name}-{derived_id('evaluator', name)[:8]}"
