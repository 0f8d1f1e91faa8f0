"""Finding a run test, executing it, and handing out its calls."""

from simmock.mockserver.platforms.base import Exchange
from simmock.mockserver.refusal import Refusal
from simmock.mockserver.rules import BATCH_AFTER_LAST, KNOWN_IDS
from simmock.mockserver.spec import Json
from simmock.mockserver.state.catalog import Listing

BATCH_SIZE = 10


def get_run_test_id(exchange: Exchange) -> Json:
    name = exchange.args["run_test_name"]
    listing = exchange.workspace.catalog.named(name)
    if listing is None:
        raise exchange.unknown_dataset("Run test", name, status=400)
    return {"status": True, "result": {"run_test_id": listing.id, "run_test_name": name}}


def execute(exchange: Exchange) -> Json:
    listing = _run_test(exchange)
    if not listing.dataset.scenarios:
        message = f"Run test {listing.dataset.name!r} has no scenarios. Add one to its dataset."
        raise Refusal(400, message, rule=None)
    run = exchange.run = exchange.workspace.start_run("futureagi", listing)
    result = {
        "message": "Execution started. Fetch its calls in batches.",
        "execution_id": run.id,
        "run_test_id": listing.id,
        "status": run.status,
        "total_scenarios": [listing.scenario_id(position) for position in range(run.size)],
    }
    return {"status": True, "result": result}


def fetch_batch(exchange: Exchange) -> Json:
    run = exchange.find_run(exchange.args["test_execution_id"], "futureagi", "Execution", 400)
    hides_scenarios = "hidden-scenarios" in exchange.mock.settings.quirks
    if run.handed_out == run.size:
        # Asking until refused is the only way round a flag that lies, or an answer that was lost.
        rule = None if hides_scenarios or run.disrupted else BATCH_AFTER_LAST
        message = "No remaining call executions. Stop asking once `has_more` is false."
        raise Refusal(400, message, rule=rule)
    chats = exchange.workspace.hand_out(run, BATCH_SIZE - 1 if hides_scenarios else BATCH_SIZE)
    run.last_batch_announced = hides_scenarios or run.handed_out == run.size
    result = {
        "call_execution_ids": [chat.id for chat in chats],
        "has_more": not run.last_batch_announced,
        "batched_scenarios": [run.listing.scenario_id(chat.position) for chat in chats],
    }
    return {"status": True, "result": result}


def get_status(exchange: Exchange) -> Json:
    listing = _run_test(exchange)
    run = exchange.workspace.newest_runs.get((listing.id, "futureagi"))
    if run is None:
        error = "This run test has not been executed yet."
        return {"run_test_id": listing.id, "status": "not_found", "error": error}
    return {
        "run_test_id": listing.id,
        "execution_id": run.id,
        "status": run.status,
        "total_calls": run.handed_out,
        "completed_calls": run.statuses["completed"],
        "failed_calls": run.statuses["failed"],
    }


def _run_test(exchange: Exchange) -> Listing:
    run_test_id = exchange.args["run_test_id"]
    listing = exchange.workspace.catalog.with_id(run_test_id)
    if listing is None:
        message = (
            f"Run test {run_test_id} not found. Look its id up by name, or give the dataset "
            f"`id: {run_test_id}`."
        )
        raise Refusal(404, message, rule=KNOWN_IDS)
    return listing
