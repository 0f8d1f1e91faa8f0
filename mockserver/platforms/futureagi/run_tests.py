"""Finding, creating and deleting run tests, and creating the agents and scenarios in them."""

from collections.abc import Iterator

from ...errors import suggestion
from ...rules import KNOWN_IDS, NOT_SERVED
from ...spec import Json
from ...state.catalog import Listing
from ...state.logical import derived_id, logical_time
from ...state.runs import RunTest, VendorScenario
from ...text.printable import listed, shorten
from ..base import Exchange, HttpError
from .messages import text
from .paging import PageQuery

CANNOT_GENERATE = (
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
    ids = {each.dataset.name: each.id for each in _loaded(exchange)}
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


def _loaded(exchange: Exchange) -> Iterator[Listing]:
    deleted = exchange.workspace.run_tests.deleted
    return (listing for listing in exchange.workspace.catalog if listing.id not in deleted)


def _scenarios_of(exchange: Exchange, listing: Listing) -> tuple[VendorScenario, ...]:
    """Stand-alone scenarios or, for a large dataset, one scenario with a row for each."""
    scenarios = listing.dataset.scenarios
    if len(scenarios) >= _LEAST_ROWS and "hidden-scenarios" not in exchange.mock.settings.quirks:
        return (_with_rows(derived_id(listing.id, "rows"), scenarios[0].name, listing),)
    return tuple(
        VendorScenario(listing.scenario_id(n), scenario.name, listing, range(n, n + 1))
        for n, scenario in enumerate(scenarios)
    )


def _with_rows(scenario_id: str, name: str, listing: Listing) -> VendorScenario:
    rows = range(len(listing.dataset.scenarios))
    return VendorScenario(scenario_id, name, listing, rows, has_rows=True)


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
    listing = (dataset_id and catalog.with_id(dataset_id)) or catalog.named(name)
    faults = _unknown_agent(exchange)
    if dataset_id and not listing:
        faults["dataset_id"] = f"Dataset {dataset_id} not found. Give a loaded dataset that `id`."
    _refuse_unknown_ids(faults)
    if kind in _SOURCES and not body.get(source := _SOURCES[kind]):
        raise HttpError(400, f"A scenario of the kind `{kind}` needs `{source}`.", field=source)
    if kind == "graph" and not (body.get("graph") or body.get("generate_graph")):
        message = "A scenario of the kind `graph` needs `graph`, or `generate_graph: true`."
        raise HttpError(400, message, details={None: message})
    accepted = VendorScenario(_new_id(exchange, "scenario", name), name, None, kind=kind)
    stored = _with_rows(accepted.id, name, listing)._replace(kind=kind) if listing else accepted
    exchange.workspace.run_tests.scenarios[accepted.id] = stored
    message = f"The scenario was accepted. {'' if listing else CANNOT_GENERATE}".strip()
    return {"message": message, "status": "processing", "scenario": _shown_scenario(accepted)}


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
        "dataset": scenario.listing.id if scenario.listing and scenario.has_rows else None,
        "dataset_rows": _row_count(scenario),
    }


def _row_count(scenario: VendorScenario) -> int:
    return len(scenario.positions) if scenario.has_rows else 0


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
        _new_id(exchange, "run test", name, calls=sum(len(each.positions) for each in scenarios)),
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


def list_scenarios(exchange: Exchange) -> Json:
    query = PageQuery(exchange)
    scenarios = [each for each in find_run_test(exchange).scenarios if query.matches(each.name)]
    rows = [
        {"id": each.id, "name": each.name, "row_count": _row_count(each)}
        for each in query.cut(scenarios)
    ]
    return query.envelope(len(scenarios)) | {"results": rows}


def delete_run_test(exchange: Exchange) -> Json:
    """A loaded dataset stops being a run test for this key only, and stays loaded."""
    run_test, own = find_run_test(exchange), exchange.workspace.run_tests
    for run in exchange.workspace.runs.values():
        if run.status == "running" and run.run_test and run.run_test.id == run_test.id:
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
    exchange.workspace.run_tests.uploaded_bytes += size
    return exchange.workspace.run_tests.new_id(exchange.mock.settings.seed, kind, name)
