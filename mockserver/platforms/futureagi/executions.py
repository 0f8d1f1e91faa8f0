"""Executing a run test, handing out its calls, and how the execution comes to an end."""

from dataclasses import replace

from ...rules import KNOWN_IDS, NOT_SERVED
from ...spec import Json
from ...state.catalog import Listing
from ...state.lifecycle import State
from ...state.runs import Chat, Run, RunTest, VendorScenario
from ...state.selection import Selection, Slot
from ...text.printable import listed
from ..base import Exchange, HttpError
from .run_tests import CANNOT_GENERATE, find_run_test

BATCH_SIZE = 10

_OPEN_STATUSES = ("pending", "queued", "ongoing")


class NotCompleted(HttpError):
    """The one refusal whose `result` is an object, and not its text."""

    def __init__(self, scenarios: list[VendorScenario]) -> None:
        names = listed([scenario.name for scenario in scenarios])
        message = f"Some scenarios are not completed: {names}. {CANNOT_GENERATE}"
        details: dict[str | None, str] = {"error": message, "detail": message, "scenarios": names}
        super().__init__(400, message, field="scenarios", details=details, rule=NOT_SERVED)
        waiting = [{"id": each.id, "name": each.name, "status": "Processing"} for each in scenarios]
        self.result = {"error": message, "detail": message, "scenarios": waiting}


def execute(exchange: Exchange) -> Json:
    run_test, workspace = find_run_test(exchange), exchange.workspace
    _check_ready(run_test)
    chosen = _chosen(run_test, exchange.mock.selection)
    run = exchange.run = workspace.start_run("futureagi", chosen)
    run.run_test = run_test
    workspace.run_tests.newest_runs[run_test.id] = run
    result = {
        "message": "Execution started. Fetch its calls in batches.",
        "execution_id": run.id,
        "run_test_id": run_test.id,
        "status": run.status,
        "total_scenarios": [scenario.id for scenario in run_test.scenarios],
    }
    return {"status": True, "result": result}


def _check_ready(run_test: RunTest) -> None:
    if waiting := [scenario for scenario in run_test.scenarios if not scenario.listing]:
        raise NotCompleted(waiting)
    if not run_test.calls:
        message = f"Run test {run_test.name!r} has no scenarios. Add one to its dataset."
        raise HttpError(400, message, field="scenarios", rule=None)


def _chosen(run_test: RunTest, selection: Selection) -> Listing:
    """What the execution hands out. Reports count it as a run of its first scenario's dataset."""
    _, first, _ = run_test.calls[0]
    if run_test.id == first.id:
        return first.narrowed(selection)
    listings = {listing.id: listing for _, listing, _ in run_test.calls}
    places = {key: set(selection.places(listing.dataset)) for key, listing in listings.items()}
    chosen = {
        Slot(place, repeat): listing.dataset.scenarios[position]
        for place, (_, listing, position) in enumerate(run_test.calls)
        if position in places[listing.id]
        for repeat in selection.repeats
    }
    dataset = first.dataset.model_copy(update={"scenarios": tuple(chosen.values())})
    return replace(first, dataset=dataset, picks=tuple(chosen))


def find_execution(exchange: Exchange, status: int = 404) -> Run:
    return exchange.find_run(exchange.args["test_execution_id"], "futureagi", "Execution", status)


def run_test_of(run: Run) -> RunTest:
    assert run.run_test, "every execution has one"
    return run.run_test


def scenario_of(chat: Chat) -> VendorScenario:
    return run_test_of(chat.run).calls[chat.run.listing.pick(chat.position).place][0]


def calls_of(run: Run) -> list[Chat]:
    """To Future AGI's clients, a call exists once a batch has handed it out."""
    return list(run.chats.values())


def fetch_batch(exchange: Exchange) -> Json:
    run = find_execution(exchange, status=400)
    hides_scenarios = "hidden-scenarios" in exchange.mock.settings.quirks
    if not run.size and run.status == "pending":
        run.status = "completed"  # none of its scenarios was chosen, so its one batch is empty
    elif run.handed_out == run.size:
        message = "No remaining call executions. Stop asking once `has_more` is false."
        raise HttpError(400, message, rule=None)
    chats = exchange.workspace.hand_out(run, BATCH_SIZE - 1 if hides_scenarios else BATCH_SIZE)
    result = {
        "call_execution_ids": [chat.id for chat in chats],
        "has_more": run.handed_out < run.size and not hides_scenarios,
        "batched_scenarios": list(dict.fromkeys(scenario_of(chat).id for chat in chats)),
    }
    return {"status": True, "result": result}


def complete_if_done(exchange: Exchange, run: Run) -> None:
    """Call it when one of the run's chats has ended."""
    quirks = exchange.mock.settings.quirks
    if run.status != "running":  # it was cancelled while a slow user was thinking
        return
    if run.handed_out < run.size and "early-completion" not in quirks:
        return
    if any(run.statuses[status] for status in _OPEN_STATUSES):
        return
    if "stuck-execution" in quirks and any(map(_was_set_to_completed, run.chats.values())):
        return
    run.status = "completed"


def _was_set_to_completed(chat: Chat) -> bool:
    return chat.status == "completed" and chat.state is not State.ENDED


def cancel(exchange: Exchange) -> Json:
    run = find_execution(exchange)
    run.status, run.rerun_seen_by = "cancelled", None
    for chat in calls_of(run):
        if chat.status in _OPEN_STATUSES:
            chat.set_status("cancelled")
            chat.reason = "Cancelled by user"
            exchange.workspace.report(chat, "cancelled")
    return {"success": True, "message": "The execution was cancelled.", "test_execution_id": run.id}


def rerun_calls(exchange: Exchange) -> Json:
    """A conversation always gets the same scores, so only the status shows that it was asked."""
    body = exchange.body
    wanted = {each.lower() for each in body.get("call_execution_ids", ())}
    if not (wanted or body.get("select_all")):
        message = "Choose the calls, with `select_all: true` or `call_execution_ids`."
        raise HttpError(400, message, details={None: message})
    run = find_execution(exchange)
    if body["rerun_type"] != "eval_only":
        raise HttpError(400, "A chat takes only `eval_only`. To chat again, start a new execution.")
    if run.status == "pending":
        raise HttpError(400, "The execution is pending, so it has nothing to rerun yet.")
    chosen = [chat.id for chat in calls_of(run) if body.get("select_all") or chat.id in wanted]
    if not chosen:
        raise HttpError(400, "None of these calls is in this execution.", rule=KNOWN_IDS)
    run.rerun_seen_by = set()
    return {
        "message": "The evals are being run again.",
        "test_execution_id": run.id,
        "rerun_type": "eval_only",
        "total_processed": len(chosen),
        "successful_reruns": chosen,
        "failed_reruns": [],
        "success_count": len(chosen),
        "failure_count": 0,
        "dispatch_error": None,
    }


def read_status(run: Run, reader: str) -> str:
    """The mock has no clock, so a rerun is `evaluating` until one of the reads is repeated."""
    if run.rerun_seen_by is None or reader in run.rerun_seen_by:
        run.rerun_seen_by = None
        return run.status
    run.rerun_seen_by.add(reader)
    return "evaluating"
