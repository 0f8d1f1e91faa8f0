"""Creating, cancelling and rerunning. These rules are tried only on request."""

from typing import Any

from simmock.mockserver.spec import Json

from ...invariants.exchanges import NOTHING, Broken, Probe
from ..driver import SCRATCH_NAME, UNKNOWN_ID
from ..trials import Needs, Rulebook, Settling
from .access import expect_keys_needed, expect_unknown
from .api import AGENT, Execution, FutureAgi
from .executions import expect_not_running, played_out
from .refusals import Bad, expect_refused

RULES = Rulebook()

_ALL_EVALS = {"rerun_type": "eval_only", "select_all": True}


def _scenario_body(api: FutureAgi) -> Json:
    agent = api.agent()
    source = {"kind": "graph", "generate_graph": True, "no_of_rows": 10}
    return {"name": SCRATCH_NAME, "agent_definition_id": agent, **source}


def _run_test_body(api: FutureAgi) -> Json:
    agent = api.agent()
    scenarios = api.listed_scenarios().each("results", str, "id")[:1]
    return {"name": SCRATCH_NAME, "agent_definition_id": agent, "scenario_ids": scenarios}


def _new_run_test(api: FutureAgi, body: Json) -> str:
    created = api.if_served(Probe.to("createRunTest", body))
    run_test = created.get("id", str)
    if run_test == api.run_test:  # before anything is deleted under that id
        raise Broken("The new run test has an old one's id.", created, "a new id")
    fields = {"name": SCRATCH_NAME, "agent_definition": body["agent_definition_id"]}
    fields["scenarios"] = body["scenario_ids"]
    created.expect_fields("The new run test is not the one that was asked for.", fields)
    return run_test


def _deleting(run_test: str) -> Probe:
    return Probe.to("deleteRunTest", run_test_id=run_test)


def _without(body: Json, key: str) -> Json:
    return {name: value for name, value in body.items() if name != key}


def _skip_unless_served(api: FutureAgi, bad: Probe) -> None:
    """Finds that out with a request that is refused in any case, and so changes nothing."""
    if api.send(bad.but(optional=True)).missing:
        raise Needs(f"a server that has {bad.method} {bad.template}")


def _all_refused(api: FutureAgi, good: Probe, table: list[Bad]) -> None:
    _skip_unless_served(api, good.carrying(table[0].body))
    expect_refused(api, good, *table)
    expect_keys_needed(api, [good])
    if good.ids:
        expect_unknown(api, good)


@RULES.must("setup.agent", "An agent can be created, and its name may repeat.")
def agent(api: FutureAgi) -> None:
    first, second = api.shared(api.new_agent), api.new_agent()
    fields = {"agent.agent_name": SCRATCH_NAME, "agent.agent_type": "text"}
    first.expect_fields("The new agent is not the one that was asked for.", fields)
    second.expect_new("an id", [second.id("agent.id")], [first.id("agent.id")])


@RULES.must(
    "setup.bad-agent",
    "An agent is 400 with a missing or blank field, the type `chat` or an unknown key, and 401 "
    "without both keys.",
)
def bad_agent(api: FutureAgi) -> None:
    table = [
        *(Bad(f"no `{key}`", _without(AGENT, key), key, "required") for key in AGENT),
        Bad("a blank name", AGENT | {"agent_name": " "}, "agent_name", "blank"),
        Bad("the type `chat`", AGENT | {"agent_type": "chat"}, "agent_type", "invalid_choice"),
        Bad("an unknown key", AGENT | {"bogus": 1}, "bogus", "invalid"),
    ]
    api.require_consent()
    _all_refused(api, Probe.to("createAgent", AGENT), table)


@RULES.must(
    "setup.scenario",
    "A new scenario reads back and can be put in a run test. While it is `Processing`, executing "
    'that is 400 with "not completed".',
)
def scenario(api: FutureAgi) -> None:
    body = _scenario_body(api)
    created = api.if_served(Probe.to("createScenario", body)).get("scenario.id", str)
    read = Probe.to("getScenario", scenario_id=created)
    fields = {"id": created, "name": SCRATCH_NAME, "scenario_type": "graph"}
    api.reads(read, "The new scenario reads wrongly.", fields)
    joined = {key: body[key] for key in ("name", "agent_definition_id")}
    run_test = _new_run_test(api, joined | {"scenario_ids": [created]})
    executed = api.send(api.execute({}, run_test).having("an unfinished scenario"))
    # Read afterwards, since it may be done at any moment.
    if api.accepted(read).find("status") == "Processing":
        executed.expect_refused(400, "not completed")


@RULES.must(
    "setup.bad-scenario",
    "A scenario is 400 without a name or the source that its `kind` needs, with fewer than ten "
    "rows or with an unknown agent, and 401 without both keys.",
)
def bad_scenario(api: FutureAgi) -> None:
    good = _scenario_body(api)
    sourceless = _without(_without(good, "generate_graph"), "no_of_rows")
    stranger = {"agent_definition_id": UNKNOWN_ID}
    table = [
        Bad("no name", {}, "name", "required"),
        Bad("no `dataset_id`", _without(sourceless, "kind"), "dataset_id", "invalid"),
        Bad("no `script_url`", sourceless | {"kind": "script"}, "script_url", "invalid"),
        Bad("no graph", sourceless, code="invalid"),
        Bad("nine rows", good | {"no_of_rows": 9}, "no_of_rows", "min_value"),
        Bad("an unknown agent", good | stranger, "agent_definition_id", "invalid"),
    ]
    _all_refused(api, Probe.to("createScenario", good), table)


@RULES.must(
    "setup.run-test",
    "A new run test can be executed at once, and its name finds the newest run test of that name.",
)
def run_test(api: FutureAgi) -> None:
    body = _run_test_body(api)
    for _ in range(2):
        newest = _new_run_test(api, body)
        found = {"result.run_test_id": newest}
        api.reads(api.look_up(SCRATCH_NAME), "The name does not find the newest run test.", found)
    execution = Execution(api, newest)
    fields = {"result.run_test_id": newest, "result.total_scenarios": body["scenario_ids"]}
    execution.started.expect_fields("The execution is not of the new run test.", fields)
    execution.fetch()[0].initiate()


@RULES.must(
    "setup.bad-run-test",
    "A run test is 400 with a missing field, no scenarios, an unknown id or an unknown key, and "
    "401 without both keys.",
)
def bad_run_test(api: FutureAgi) -> None:
    good = _run_test_body(api)

    def with_bad(about: str, field: str, value: Any, code: str = "invalid") -> Bad:
        return Bad(about, good | {field: value}, field, code)

    table = [
        *(Bad(f"no `{key}`", _without(good, key), key, "required") for key in good),
        with_bad("no scenarios", "scenario_ids", [], "empty"),
        with_bad("an unknown scenario", "scenario_ids", [UNKNOWN_ID]),
        with_bad("an unknown agent", "agent_definition_id", UNKNOWN_ID),
        with_bad("a malformed agent id", "agent_definition_id", "x"),
        with_bad("an unknown key", "bogus", 1),
    ]
    _all_refused(api, Probe.to("createRunTest", good), table)


@RULES.must(
    "setup.delete",
    "Deleting a run test needs both keys, and is 400 while one of its executions is running. Its "
    "name then no longer finds it, and a second DELETE is 404.",
)
def delete(api: FutureAgi) -> None:
    doomed = _new_run_test(api, body := _run_test_body(api))
    request = _deleting(doomed)
    _skip_unless_served(api, request.but(keys={}))
    expect_keys_needed(api, [request])
    api.accepted(request)
    if (found := api.send(api.look_up(SCRATCH_NAME))).find("result.run_test_id") == doomed:
        raise Broken("The name still finds the deleted run test.", found, '400 with "not found"')
    expect_unknown(api, request, "a deleted run test", doomed)
    busy = _new_run_test(api, body)
    Execution(api, busy).chats(1)[0].open()
    api.refused(_deleting(busy), "Deleting a run test that is running", 400)


@RULES.must(
    "cancel.open-calls",
    'An execution and its open calls read `cancelled`, with the reason "Cancelled by user". '
    'Initiate and send are then 400 with "not running", and a second cancel is 200.',
)
def open_calls(api: FutureAgi) -> None:
    api.require_consent()
    chat = api.own_chat().open()
    execution = chat.execution
    reply = api.if_served(execution.about("cancelExecution", {}))
    reply.expect_fields("The answer names another execution.", {"test_execution_id": execution.id})
    execution.reads("A cancelled execution reads wrongly.", status="cancelled")
    for each in dict.fromkeys((chat, execution.calls[-1])):
        complaint = "A call of a cancelled execution reads wrongly."
        each.reads(complaint, status="cancelled", ended_reason="Cancelled by user")
    expect_not_running(chat, "cancelled")
    api.accepted(execution.about("cancelExecution", NOTHING), "A second cancel")


@RULES.must(
    "cancel.nothing-else",
    "A cancel leaves finished calls as they were, and other executions running.",
)
def nothing_else(api: FutureAgi) -> Settling:
    api.require_consent()
    other, finished = api.chat().open(), played_out(api)
    api.if_served(finished.execution.about("cancelExecution", {}))
    finished.execution.reads("A completed execution was not cancelled.", status="cancelled")
    yield
    finished.reads("A cancel changed a completed call.", status="completed")
    other.say(what="A send after another execution was cancelled")


@RULES.must(
    "cancel.refusals",
    "A cancel is 400 with any key in its body, 401 without both keys and 404 for an unknown id. "
    "A refused one cancels nothing.",
)
def cancel_refusals(api: FutureAgi) -> Settling:
    api.require_consent()
    chat = api.own_chat().open()
    good, bad = chat.execution.about("cancelExecution", {}), {"reason": "x"}
    _all_refused(api, good, [Bad("a key in its body", bad, "reason", "invalid")])
    yield
    chat.say(what="A send after refused cancels")


@RULES.must("rerun.evals", "A finished call's evals can be rerun, and its chat stays as it was.")
def evals(api: FutureAgi) -> Settling:
    api.require_consent()
    chat = played_out(api)
    body = {"rerun_type": "eval_only", "call_execution_ids": [chat.id]}
    reply = api.if_served(chat.execution.about("rerunCalls", body))
    fields = {"successful_reruns": [chat.id], "success_count": 1, "failure_count": 0}
    reply.expect_fields("The rerun did not take the one call that was chosen.", fields)
    yield
    chat.expect_transcript("Rerunning the evals changed the transcript.")


@RULES.must(
    "rerun.refusals",
    "A rerun is 400 for a pending execution, with no calls chosen, or with any type but "
    "`eval_only`. It is 401 without both keys, and 404 for an unknown id.",
)
def rerun_refusals(api: FutureAgi) -> None:
    api.require_consent()
    pending = api.own_chat().execution
    _skip_unless_served(api, pending.about("rerunCalls", {}))
    too_early = pending.about("rerunCalls", _ALL_EVALS).called("A rerun of a pending execution")
    api.each_refused([too_early], 400, "pending")
    table = [
        Bad("no type", {}, "rerun_type", "required"),
        Bad("an unknown type", _ALL_EVALS | {"rerun_type": "all"}, "rerun_type", "invalid_choice"),
        Bad("the type `call_and_eval`", _ALL_EVALS | {"rerun_type": "call_and_eval"}),
        Bad("no calls chosen", {"rerun_type": "eval_only"}),
        Bad("an unknown call", {"rerun_type": "eval_only", "call_execution_ids": [UNKNOWN_ID]}),
    ]
    _all_refused(api, played_out(api).execution.about("rerunCalls", _ALL_EVALS), table)
