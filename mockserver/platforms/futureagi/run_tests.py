"""Setting up a run test with its agent and scenarios, and executing it."""

from collections.abc import Iterator
from itertools import product

from ...errors import suggestion
from ...rules import KNOWN_IDS, NOT_SERVED
from ...spec import Json
from ...state.catalog import Listing, Pick, derived_id, logical_time
from ...state.runs import Run, RunTest, VendorScenario
from ...state.selection import Selection
from ...text.printable import listed, shorten
from ..base import Exchange, HttpError
from .calls import OPEN_STATUSES, text

_BATCH_SIZE = 10
_CANNOT_GENERATE = (
    "The mock cannot generate scenarios. Load a dataset of the same name, or give a loaded "
    "dataset's id as `dataset_id`."
)
_LEAST_ROWS = 10
"""The real server makes no scenario of fewer rows, and mishandles more stand-alone ones."""
_BYTES_OF_A_RECORD = 1000
_BYTES_OF_A_CALL = 100
_SOURCES = {"dataset": "dataset_id", "script": "script_url"}
_AGENT_DEFAULTS: Json = {
    **dict.fromkeys(("description", "authentication_method", "livekit_url"), ""),
    "livekit_agent_name": "",
    **dict.fromkeys(("contact_number", "target_speaks_first", "assistant_id", "provider")),
    **dict.fromkeys(("language", "websocket_url", "knowledge_base", "model")),
    "inbound": True,
    "languages": ["en"],
    "websocket_headers": {},
    "model_details": {},
    "livekit_max_concurrency": 2,
}


def get_run_test_id(exchange: Exchange) -> Json:
    name, own = exchange.args["run_test_name"], exchange.workspace.run_tests
    loaded = exchange.workspace.catalog
    ids = {each.dataset.name: each.id for each in loaded if each.id not in own.deleted}
    ids |= {each.name: each.id for each in own.created.values()}  # the newest comes last
    if name not in ids:
        message = f"Run test {shorten(name)!r} not found. {suggestion(name, ids)}"
        raise HttpError(400, message, rule=KNOWN_IDS)
    return {"status": True, "result": {"run_test_id": ids[name], "run_test_name": name}}


def find_run_test(exchange: Exchange) -> RunTest:
    wanted, workspace = exchange.args["run_test_id"], exchange.workspace
    if created := workspace.run_tests.created.get(wanted):
        return created
    listing = workspace.catalog.with_id(wanted)
    if listing is None or listing.id in workspace.run_tests.deleted:
        message = (
            f"Run test {wanted} not found. Look its id up by name, or give the dataset "
            f"`id: {wanted}`."
        )
        raise HttpError(404, message, rule=KNOWN_IDS)
    return RunTest(listing.id, listing.dataset.name, _scenarios_of(exchange, listing))


def _scenarios_of(exchange: Exchange, listing: Listing) -> tuple[VendorScenario, ...]:
    """Stand-alone scenarios or, for a large dataset, one scenario with a row for each."""
    scenarios = listing.dataset.scenarios
    if len(scenarios) >= _LEAST_ROWS and "hidden-scenarios" not in exchange.mock.settings.quirks:
        return (VendorScenario(derived_id(listing.id, "rows"), scenarios[0].name, listing),)
    return tuple(
        VendorScenario(listing.scenario_id(n), scenario.name, listing, n)
        for n, scenario in enumerate(scenarios)
    )


def _every_scenario(exchange: Exchange) -> dict[str, VendorScenario]:
    """By id. Those of a deleted run test are still there."""
    workspace = exchange.workspace
    loaded = (each for listing in workspace.catalog for each in _scenarios_of(exchange, listing))
    return {each.id: each for each in loaded} | workspace.run_tests.scenarios


def create_agent(exchange: Exchange) -> Json:
    body, name = exchange.body, text(exchange.body["agent_name"])
    if body["agent_type"] == "voice":
        message = "The mock has no voice agents. A chat agent's `agent_type` is `text`."
        raise HttpError(400, message, field="agent_type", rule=NOT_SERVED)
    agent_id = _new_id(exchange, "agent", name)
    exchange.workspace.run_tests.agent_names[agent_id] = name
    agent = {
        "id": agent_id,
        "agent_name": name,
        "agent_type": "text",
        **{key: body.get(key, default) for key, default in _AGENT_DEFAULTS.items()},
        # These may hold keys to other services, so they are never shown.
        **dict.fromkeys(("api_key", "livekit_api_key"), ""),
        **dict.fromkeys(("livekit_config_json", "observability_provider")),
        "workspace": derived_id("workspace"),
        "organization": derived_id("organization"),
        **dict.fromkeys(("created_at", "updated_at"), logical_time()),
    }
    return {"message": "The agent was created, with its first version.", "agent": agent}


def create_scenario(exchange: Exchange) -> Json:
    """It gets the scenarios of the loaded dataset that it names. With none, it never completes."""
    body, catalog = exchange.body, exchange.workspace.catalog
    name, kind = text(body["name"]), body.get("kind", "dataset")
    dataset_id = (body.get("dataset_id") or "").lower()
    listing = (catalog.with_id(dataset_id) if dataset_id else None) or catalog.named(name)
    faults = _unknown_agent(exchange)
    if dataset_id and not listing:
        faults["dataset_id"] = f"Dataset {dataset_id} not found. Give a loaded dataset that `id`."
    _refuse_unknown_ids(faults)
    if kind in _SOURCES and not body.get(source := _SOURCES[kind]):
        raise HttpError(400, f"A scenario of the kind `{kind}` needs `{source}`.", field=source)
    if kind == "graph" and not (body.get("graph") or body.get("generate_graph")):
        message = "A scenario of the kind `graph` needs `graph`, or `generate_graph: true`."
        raise HttpError(400, message, details={None: message})
    scenario = VendorScenario(_new_id(exchange, "scenario", name), name, listing, kind=kind)
    exchange.workspace.run_tests.scenarios[scenario.id] = scenario
    return {
        "message": f"The scenario was accepted. {'' if listing else _CANNOT_GENERATE}".strip(),
        "status": "processing",
        "scenario": _shown_scenario(scenario._replace(listing=None)),
    }


def get_scenario(exchange: Exchange) -> Json:
    wanted = exchange.args["scenario_id"]
    scenario = _every_scenario(exchange).get(wanted)
    if scenario is None:
        message = f"Scenario {wanted} not found. Use an id that was given to this API key."
        raise HttpError(404, message, rule=KNOWN_IDS)
    return _shown_scenario(scenario)


def _shown_scenario(scenario: VendorScenario) -> Json:
    return {
        "id": scenario.id,
        "name": scenario.name,
        "scenario_type": scenario.kind,
        "status": "Completed" if scenario.listing else "Processing",
        "dataset": scenario.listing.id if scenario.listing and scenario.place is None else None,
        "dataset_rows": scenario.rows,
    }


def create_run_test(exchange: Exchange) -> Json:
    body, own, known = exchange.body, exchange.workspace.run_tests, _every_scenario(exchange)
    name, agent_id = text(body["name"]), body["agent_definition_id"].lower()
    wanted = list(dict.fromkeys(each.lower() for each in body["scenario_ids"]))
    faults = _unknown_agent(exchange)
    if unknown := [each for each in wanted if each not in known]:
        faults["scenario_ids"] = (
            f"Scenarios not found: {listed(unknown)}. A loaded dataset's are listed at "
            "/simulate/run-tests/ID/scenarios/."
        )
    _refuse_unknown_ids(faults)
    if body.get("dataset_row_ids"):
        message = "The mock has no ids for rows. Leave `dataset_row_ids` out to run every row."
        raise HttpError(400, message, field="dataset_row_ids", rule=NOT_SERVED)
    scenarios = tuple(known[each] for each in wanted)
    run_test = RunTest(
        _new_id(exchange, "run test", name, calls=sum(len(each.places) for each in scenarios)),
        name,
        scenarios,
        own.agent_names[agent_id],
        asks_for_evals=bool(body.get("eval_config_ids") or body.get("evaluations_config")),
    )
    own.created[run_test.id] = run_test
    return {
        "id": run_test.id,
        "name": name,
        "description": text(body.get("description") or ""),
        "agent_definition": agent_id,
        "source_type": "agent_definition",
        "scenarios": wanted,
        **{key: [] for key in ("dataset_row_ids", "simulate_eval_configs", "evals")},
        "simulator_agent": None,
        "enable_tool_evaluation": body.get("enable_tool_evaluation", False),
        "created_at": logical_time(),
        "last_run_at": None,
        "deleted": False,
    }


def delete_run_test(exchange: Exchange) -> Json:
    """A loaded dataset stops being a run test for this key only, and stays loaded."""
    run_test, own = find_run_test(exchange), exchange.workspace.run_tests
    for run in executions_of(exchange, run_test):
        if run.status == "running":
            message = f"The run test cannot be deleted while {run.id} is running. Cancel it first."
            raise HttpError(400, message, rule=None)
    if own.created.pop(run_test.id, None) is None:
        own.deleted.add(run_test.id)
    own.newest_runs.pop(run_test.id, None)
    return {"message": "The run test was deleted."}


def _unknown_agent(exchange: Exchange) -> dict[str | None, str]:
    wanted = (exchange.body.get("agent_definition_id") or "").lower()
    if not wanted or wanted in exchange.workspace.run_tests.agent_names:
        return {}
    advice = "Create one at /simulate/agent-definitions/create/."
    return {"agent_definition_id": f"Agent definition {wanted} not found. {advice}"}


def _refuse_unknown_ids(faults: dict[str | None, str]) -> None:
    if faults:
        field = next(iter(faults))
        raise HttpError(400, faults[field], field=field, details=faults, rule=KNOWN_IDS)


def _new_id(exchange: Exchange, kind: str, name: str, calls: int = 0) -> str:
    """Also takes room for what will be kept under it."""
    size = _BYTES_OF_A_RECORD + _BYTES_OF_A_CALL * calls + len(exchange.raw_body)
    exchange.mock.check_room_for_upload(size)
    own = exchange.workspace.run_tests
    own.uploaded_bytes += size
    own.ids_given += 1
    return derived_id(exchange.mock.settings.seed, kind, name, own.ids_given)


def execute(exchange: Exchange) -> Json:
    run_test, workspace = find_run_test(exchange), exchange.workspace
    if waiting := [scenario for scenario in run_test.scenarios if not scenario.listing]:
        raise _not_completed(waiting)
    listings = [each.listing for each in run_test.scenarios if each.listing and each.places]
    if not listings:
        message = f"Run test {run_test.name!r} has no scenarios. Add one to its dataset."
        raise HttpError(400, message, field="scenarios", rule=None)
    picks = list(_picks(run_test, exchange.mock.selection))
    # Reports count it as a run of its first scenario's dataset.
    run = exchange.run = workspace.start_run("futureagi", listings[0], picks)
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


def _not_completed(scenarios: list[VendorScenario]) -> HttpError:
    names = listed([scenario.name for scenario in scenarios])
    message = f"Some scenarios are not completed: {names}. {_CANNOT_GENERATE}"
    waiting = [{"id": each.id, "name": each.name, "status": "Processing"} for each in scenarios]
    details: dict[str | None, str] = {"error": message, "detail": message, "scenarios": names}
    result = {"error": message, "detail": message, "scenarios": waiting}
    return HttpError(
        400, message, field="scenarios", details=details, result=result, rule=NOT_SERVED
    )


def _picks(run_test: RunTest, selection: Selection) -> Iterator[Pick]:
    chosen: dict[str, set[int]] = {}
    before = 0
    for scenario in run_test.scenarios:
        assert scenario.listing, "every one is completed"
        key, dataset, places = scenario.listing.id, scenario.listing.dataset, scenario.places
        if key not in chosen:
            chosen[key] = set(selection.places(dataset))
        for n, repeat in product(sorted(chosen[key].intersection(places)), selection.repeats):
            yield Pick(before + places.index(n), repeat, dataset, dataset.scenarios[n], scenario.id)
        before += len(places)


def executions_of(exchange: Exchange, run_test: RunTest) -> list[Run]:
    """Newest first."""
    runs = exchange.workspace.runs.values()
    own = (run for run in runs if run.run_test and run.run_test.id == run_test.id)
    return sorted(own, key=lambda run: run.number, reverse=True)


def find_execution(exchange: Exchange, status: int = 404) -> Run:
    return exchange.find_run(exchange.args["test_execution_id"], "futureagi", "Execution", status)


def fetch_batch(exchange: Exchange) -> Json:
    run = find_execution(exchange, status=400)
    hides_scenarios = "hidden-scenarios" in exchange.mock.settings.quirks
    if not run.size and run.status == "pending":
        run.status = "completed"  # none of its scenarios was chosen, so its one batch is empty
    elif not run.to_come:
        message = "No remaining call executions. Stop asking once `has_more` is false."
        raise HttpError(400, message, rule=None)
    chats = exchange.workspace.hand_out(run, _BATCH_SIZE - 1 if hides_scenarios else _BATCH_SIZE)
    result = {
        "call_execution_ids": [chat.id for chat in chats],
        "has_more": run.handed_out < run.size and not hides_scenarios,
        "batched_scenarios": list(dict.fromkeys(chat.scenario_id for chat in chats)),
    }
    return {"status": True, "result": result}


def cancel(exchange: Exchange) -> Json:
    run = find_execution(exchange)
    run.status, run.rerun_seen_by = "cancelled", None
    for chat in run.chats.values():
        if chat.status in OPEN_STATUSES:
            chat.reason = "Cancelled by user"
            exchange.workspace.report(chat, "cancelled")
    return {"success": True, "message": "The execution was cancelled.", "test_execution_id": run.id}
