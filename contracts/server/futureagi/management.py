"""What CI scripts use to read results, and to create, cancel and rerun. A server may lack it."""

from contextlib import suppress
from math import ceil

from ...invariants.exchanges import NOTHING, Broken, Reply, shown
from ..driver import SCRATCH_NAME, UNKNOWN_ID, Request, each_refused
from ..trials import Needs, NeedsAnotherUser, Settling, must
from .api import AGENT, LATENCY, MAX_CALLS, Call, Execution, FutureAgi
from .refusals import (
    expect_invalid,
    expect_keys_needed,
    expect_named,
    expect_required,
    expect_unknown,
)

_PAGE_SIZE = 10
_CALLS_SEARCHED = 50


@must
def results_scenarios(api: FutureAgi) -> None:
    """A run test's list of scenarios holds those that it executes."""
    listed = api.listed_scenarios()
    if listed.find("next"):
        raise Needs(f"a dataset of at most {MAX_CALLS} scenarios")
    executed = sorted(set(api.fetched().started.texts("result.total_scenarios.*")))
    ids = sorted(listed.texts("results.*.id"))
    listed.expect("The list is not `total_scenarios`.", executed, ids)


@must
def results_executions(api: FutureAgi) -> None:
    """A run test's executions are listed newest first, each with a capitalised status, its
    `total_chats`, and the percentage that completed. `calls` is 0 until the execution completes,
    and then counts them all."""
    listing = api.about("listExecutions")
    listing.if_served()
    older, newer = Execution(api), Execution(api)
    older.one().open().set_status("completed")
    empty = {"calls": 0, "total_chats": 0, "success_rate": 0}
    listing.reads("results.0", id=newer.id, status="Pending", **empty)
    if len(older.calls) > 1:  # with no call open, the real server's sweep may settle it
        listing.reads("results.1", status="Running", calls=0)
    reply = listing.reads("results.1", id=older.id, total_chats=len(older.calls))
    rate, wanted = reply.find("results.1.success_rate"), 100 / len(older.calls)
    if not isinstance(rate, int | float) or abs(rate - wanted) > 1:  # its rounding is not known
        raise Broken("`success_rate` is wrong.", reply, f"about {wanted:.0f}", shown(rate))
    try:
        newer.play_out(["failed"])
    except Broken:  # other rules say why
        raise Needs("an execution that completes") from None
    listing.reads("results.0", status="Completed", calls=len(newer.calls))


@must
def results_calls(execution: Execution) -> None:
    """An execution's page shows its status, and each call that was handed out with its own."""
    page = execution.about("getExecution")
    page.if_served().expect_fields(count=0, total_pages=1, status="pending")
    opened = execution.one().open()
    wanted = [(call.id, "ongoing" if call is opened else "pending") for call in execution.calls]

    def check(reply: Reply) -> None:
        listed = zip(reply.texts("results.*.id"), reply.texts("results.*.status"), strict=True)
        reply.expect("The page is not the execution's calls.", sorted(wanted), sorted(listed))
        reply.expect_fields(status="running")

    page.eventually(check)


@must
def results_pages(fetched: Execution) -> None:
    """A page holds ten calls unless `limit` says otherwise, and links to its neighbours with
    absolute URLs. A page past the end is empty, and a `limit` that is no number is 400."""
    first, count = fetched.about("getExecution"), len(fetched.calls)
    first.if_served()
    _ids_on(first.reads(count=count), count, _PAGE_SIZE, 1)
    limit, ids = count // 3 + 1, []
    for number in range(1, ceil(count / limit) + 2):
        page = fetched.about("getExecution", limit=limit, page=number).accepted("A page of calls")
        ids += _ids_on(page, count, limit, number)
    wanted = sorted(call.id for call in fetched.calls)
    first.accepted().expect("The pages do not hold each call once.", wanted, sorted(ids))
    expect_named(fetched.about("getExecution", limit="x").having("`limit=x`"), "limit", "invalid")


def _ids_on(page: Reply, count: int, limit: int, number: int) -> list[str]:
    ids, total = page.texts("results.*.id"), ceil(count / limit)
    page.expect_fields(count=count, total_pages=total, current_page=number)
    size = len(range(count)[(number - 1) * limit : number * limit])
    page.expect("A page holds the wrong number of calls.", size, len(ids))
    links = {"next": number < total} | ({"previous": number > 1} if ids else {})
    for name, is_due in links.items():
        link = page.find(name)
        if not (str(link).startswith(("http://", "https://")) if is_due else link is None):
            wanted = "an absolute URL" if is_due else "null"
            raise Broken(f"A page has the wrong `{name}`.", page, wanted, shown(link))
    return ids


@must
def results_transcripts(api: FutureAgi) -> None:
    """A run test's list of calls holds each chat's transcript."""
    api.about("listCalls", limit=1).if_served()
    call = api.own().open()
    call.say()

    def check(reply: Reply) -> None:
        # The order of the list is not known, but a new call is at one of its ends.
        total = reply.get("total_pages", int)
        ends = [number for number in (total - 1, total) if number > 1]
        while call.id not in (ids := reply.texts("results.*.id")):
            if not ends and total > 3:
                raise Needs("a list of calls that starts or ends with the newest")
            if not ends:
                raise Broken("The list lacks a call.", reply, f"a list with {shown(call.id)}")
            reply = api.about("listCalls", limit=_CALLS_SEARCHED, page=ends.pop()).accepted()
        place = f"results.{ids.index(call.id)}.transcript"
        call.expect_entries(reply, place, "The listed transcript is not the chat.")

    api.about("listCalls", limit=_CALLS_SEARCHED).eventually(check)


@must
def results_figures(call: Call) -> None:
    """Once a chat has ended, `turn_count` is the number of the agent's turns, and `avg_latency_ms`
    the mean of the latencies that it reported."""
    page = call.execution.about("getExecution")
    page.if_served()
    call.finish()
    if not (turns := call.answers):
        raise NeedsAnotherUser

    def check(reply: Reply) -> None:
        ids = reply.texts("results.*.id")
        row = f"results.{ids.index(call.id) if call.id in ids else 0}"
        mean = LATENCY * (turns + 1) // 2
        reply.expect_fields(row, id=call.id, turn_count=turns, avg_latency_ms=mean)

    page.eventually(check)


@must
def results_kpis(execution: Execution) -> None:
    """An execution's KPIs count its calls, and the failed ones among them."""
    kpis = execution.about("getKpis")
    kpis.if_served().expect_fields(total_calls=0, failed_calls=0, avg_turn_count=0)
    execution.one().open().set_status("failed")
    kpis.reads(total_calls=len(execution.calls), failed_calls=1)


@must
def results_eval_summary(api: FutureAgi, fetched: Execution) -> None:
    """The eval summary is a list, even for an unknown `execution_id`. A malformed one is 400."""
    api.about("getEvalSummary", execution_id=fetched.id).if_served()
    for query in ({}, {"execution_id": UNKNOWN_ID}):
        api.about("getEvalSummary", **query).accepted().get("result", list)
    bad = api.about("getEvalSummary", execution_id="x").having("a malformed `execution_id`")
    expect_named(bad, "execution_id", "invalid")


@must
def results_keys(api: FutureAgi) -> None:
    """Each of these reads is 401 if either key is missing or wrong."""
    expect_keys_needed(*_served_reads(api))


@must
def results_unknown_id(api: FutureAgi) -> None:
    """An unknown id is 404 with "not found"."""
    for request in _served_reads(api):
        # The real server answers these two with 500 and 200, so neither is asked.
        if request.operation not in ("getExecution", "getExecutionTranscripts"):
            expect_unknown(request)


def _served_reads(api: FutureAgi) -> list[Request]:
    call, lists = api.call(), ("listRunTestScenarios", "listExecutions", "listCalls")
    requests = [
        *(api.about(operation, limit=1) for operation in lists),
        api.about("getEvalSummary", execution_id=call.execution.id),
        *map(call.execution.about, ("getExecution", "getKpis", "getExecutionTranscripts")),
        api.request("getCallTranscripts", call.id),
    ]
    served = []
    for request in requests:
        with suppress(Needs):
            request.but(optional=True).send()
            served.append(request)
    if not served:
        raise Needs("a server that has the operations for reading results")
    return served


@must
def setup_agent(api: FutureAgi) -> None:
    """An agent can be created, and its name may repeat."""
    first, second = api.shared(api.new_agent), api.new_agent()
    first.expect_fields("agent", agent_name=SCRATCH_NAME, agent_type="text")
    second.expect_new("an id", [second.id("agent.id")], [first.id("agent.id")])


@must
def setup_bad_agent(api: FutureAgi) -> None:
    """An agent is 400 with a missing or blank field, the type `chat` or an unknown key, and 401
    without both keys."""
    good = api.request("createAgent", **AGENT)
    _expect_keys_if_served(good)
    expect_required(good, *AGENT)
    expect_invalid(good, "agent_name", " ", code="blank")
    expect_invalid(good, "agent_type", "chat", code="invalid_choice")
    expect_invalid(good, "bogus", 1, code="invalid")


@must
def setup_scenario(api: FutureAgi) -> None:
    """A new scenario reads back and can be put in a run test. While it is `Processing`, executing
    that is 400 with "not completed"."""
    created = _creating_scenario(api).if_served().get("scenario.id", str)
    read = api.request("getScenario", created)
    read.reads(id=created, name=SCRATCH_NAME, scenario_type="graph")
    run_test = _new_run_test(api, _creating(api, "createRunTest", scenario_ids=[created]))
    executed = api.execute(run_test).having("an unfinished scenario").send()
    # Read afterwards, since it may be done at any moment.
    if read.accepted().find("status") == "Processing":
        executed.expect_refused(400, "not completed")


@must
def setup_bad_scenario(api: FutureAgi) -> None:
    """A scenario is 400 without a name or the source that its `kind` needs, with fewer than ten
    rows or with an unknown agent, and 401 without both keys."""
    good = _creating_scenario(api)
    _expect_keys_if_served(good)
    expect_named(good.carrying({}).having("no name"), "name", "required")
    expect_invalid(good, "no_of_rows", 9, code="min_value")
    expect_invalid(good, "agent_definition_id", UNKNOWN_ID, code="invalid")
    sourceless = good.spoilt("no_of_rows").spoilt("generate_graph").called("A sourceless scenario")
    each_refused([sourceless], 400, code="invalid")
    expect_named(sourceless.spoilt("kind"), "dataset_id", "invalid")
    expect_named(sourceless.spoilt("kind", "script"), "script_url", "invalid")


@must
def setup_run_test(api: FutureAgi) -> None:
    """A new run test can be executed at once, and its name finds the newest run test of that
    name."""
    creating = _creating_run_test(api)
    api.look_up(SCRATCH_NAME).reads("result", run_test_id=_new_run_test(api, creating))
    newest = _new_run_test(api, creating)
    api.look_up(SCRATCH_NAME).reads("result", run_test_id=newest)
    execution, scenarios = Execution(api, newest), creating.fields()["scenario_ids"]
    execution.started.expect_fields("result", run_test_id=newest, total_scenarios=scenarios)
    execution.one().initiate()


@must
def setup_bad_run_test(api: FutureAgi) -> None:
    """A run test is 400 with a missing field, no scenarios, an unknown id or an unknown key, and
    401 without both keys."""
    good = _creating_run_test(api)
    _expect_keys_if_served(good)
    expect_required(good, *good.fields())
    expect_invalid(good, "scenario_ids", [], code="empty")
    expect_invalid(good, "scenario_ids", [UNKNOWN_ID], code="invalid")
    expect_invalid(good, "agent_definition_id", UNKNOWN_ID, "x", code="invalid")
    expect_invalid(good, "bogus", 1, code="invalid")


@must
def setup_delete(api: FutureAgi) -> None:
    """Deleting a run test needs both keys, and is 400 while one of its executions is running. Its
    name then no longer finds it, and a second DELETE is 404."""
    creating = _creating_run_test(api)
    deleting = api.request("deleteRunTest", doomed := _new_run_test(api, creating))
    _expect_keys_if_served(deleting)
    deleting.accepted()
    if (found := api.look_up(SCRATCH_NAME).send()).find("result.run_test_id") == doomed:
        raise Broken("The name still finds the deleted run test.", found, '400 with "not found"')
    expect_unknown(deleting, "a deleted run test", doomed)
    busy = _new_run_test(api, creating)
    Execution(api, busy).one().open()
    api.request("deleteRunTest", busy).refused("Deleting a run test that is running", 400)


def _creating_scenario(api: FutureAgi) -> Request:
    return _creating(api, "createScenario", kind="graph", generate_graph=True, no_of_rows=10)


def _creating_run_test(api: FutureAgi) -> Request:
    scenarios = api.listed_scenarios().texts("results.*.id")
    return _creating(api, "createRunTest", scenario_ids=scenarios[:1])


def _creating(api: FutureAgi, operation: str, **fields: object) -> Request:
    return api.request(operation, name=SCRATCH_NAME, agent_definition_id=api.agent(), **fields)


def _new_run_test(api: FutureAgi, creating: Request) -> str:
    created, scenarios = creating.if_served(), creating.fields()["scenario_ids"]
    run_test = created.get("id", str)
    created.expect_new("a run test's id", [run_test], [api.run_test])  # before any is deleted
    created.expect_fields(name=SCRATCH_NAME, agent_definition=api.agent(), scenarios=scenarios)
    return run_test


def _expect_keys_if_served(good: Request) -> None:
    """Whether it is served, it finds out with a request that is refused in any case."""
    bad = good.carrying({"bogus": 1}) if good.body else good.but(keys={})
    bad.but(optional=True).send()
    expect_keys_needed(good)


@must
def cancel_open_calls(own: Call) -> None:
    """An execution and its open calls read `cancelled`, with the reason "Cancelled by user".
    Initiate and send are then 400 with "not running", and a second cancel is 200."""
    execution = own.open().execution
    cancel = execution.about("cancelExecution")
    cancel.if_served().expect_fields(test_execution_id=execution.id)
    execution.reads(status="cancelled")
    for call in (own, execution.calls[-1]):
        call.reads(status="cancelled", ended_reason="Cancelled by user")
    own.expect_not_running("cancelled")
    cancel.carrying(NOTHING).accepted("A second cancel")


@must
def cancel_nothing_else(chat: Call, execution: Execution) -> Settling:
    """A cancel leaves finished calls as they were, and other executions running."""
    finished = execution.play_out()
    execution.about("cancelExecution").if_served()
    execution.reads("A completed execution was not cancelled.", status="cancelled")
    yield
    finished.reads("A cancel changed a completed call.", status="completed")
    chat.say(what="A send after another execution was cancelled")


@must
def cancel_refusals(own: Call) -> Settling:
    """A cancel is 400 with any key in its body, 401 without both keys and 404 for an unknown id.
    A refused one cancels nothing."""
    good = own.open().execution.about("cancelExecution")
    _expect_keys_if_served(good)
    expect_unknown(good)
    expect_invalid(good, "reason", "x", code="invalid")
    yield
    own.say(what="A send after refused cancels")


@must
def rerun_evals(execution: Execution) -> Settling:
    """A finished call's evals can be rerun, and its chat stays as it was."""
    call = execution.play_out()
    rerun = execution.about("rerunCalls", rerun_type="eval_only", call_execution_ids=[call.id])
    rerun.if_served().expect_fields(successful_reruns=[call.id], success_count=1, failure_count=0)
    yield
    call.expect_transcript("Rerunning the evals changed the transcript.")


@must
def rerun_refusals(execution: Execution) -> None:
    """A rerun is 400 for a pending execution, with no calls chosen, or with any type but
    `eval_only`. It is 401 without both keys, and 404 for an unknown id."""
    execution.fetch()
    good = execution.about("rerunCalls", rerun_type="eval_only", select_all=True)
    _expect_keys_if_served(good)
    expect_unknown(good)
    good.refused("A rerun of a pending execution", 400, "pending")
    execution.play_out()
    expect_named(good.carrying({}).having("no type"), "rerun_type", "required")
    expect_invalid(good, "rerun_type", "all", code="invalid_choice")
    none_chosen = good.spoilt("select_all")
    unknown = none_chosen.spoilt("call_execution_ids", [UNKNOWN_ID])
    each_refused([good.spoilt("rerun_type", "call_and_eval"), none_chosen, unknown], 400)
