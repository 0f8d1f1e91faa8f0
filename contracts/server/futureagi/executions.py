"""Executions: the SDK's way through one, the batches that hand out its calls, and its status."""

from contextlib import suppress

from ...invariants import futureagi as observed
from ...invariants.exchanges import NOTHING, Broken
from ...invariants.observer import HAPPY_PATH
from ..driver import sample
from ..trials import Needs, Settling, must, provokes, should, watching
from .api import Call, Execution, FutureAgi

_LATEST_BATCH = 3
_SEVERAL_BATCHES = f"a dataset of {observed.BATCH_SIZE + 1} scenarios or more"


@provokes(HAPPY_PATH)
def flow_happy_path(api: FutureAgi) -> None:
    api.act_as_the_sdk()


@watching(observed.HISTORY)
@must
def flow_every_call(execution: Execution) -> None:
    """Each call of each batch can be initiated and answered."""
    for call in sample(execution.fetch_until_refused().calls):
        call.begin()


@must
def execution_ids_agree(api: FutureAgi, call: Call, own: Call) -> None:
    """An execution names its run test, and a call names itself and its execution."""
    call.execution.started.expect_fields("result", run_test_id=api.run_test)
    own.execution.reads(run_test_id=api.run_test)
    for each in (call, own):
        each.reads(id=each.id, test_execution_id=each.execution.id)
        each.set_status("cancelled").expect_fields(id=each.id)


@must
def execution_no_body(api: FutureAgi) -> None:
    """Execute and batch take no body as well as `{}`."""
    started = api.execute().carrying(NOTHING).accepted("An execute with no body")
    batch = api.request("fetchBatch", started.get("result.execution_id", str))
    batch.carrying(NOTHING).accepted("A batch with no body")


@provokes(observed.SEPARATE, observed.NO_REPEAT)
def execution_separate(api: FutureAgi) -> Settling:
    first, second = Execution(api), Execution(api)
    sizes = len(first.fetch()), len(second.fetch())
    second.batches[0].expect("The first batches differ in size.", *sizes)
    first.calls[0].set_status("failed")
    yield
    second.calls[0].reads("A PATCH reached another execution.", status="pending")


@must
def execution_stays_open(api: FutureAgi) -> Settling:
    """An execution keeps running while any of its calls is open."""
    (first, pending), (second, ongoing) = api.own_pair(), api.own_pair()
    ongoing.open()
    for ending in (first, second):
        ending.execution.close_all_but(ending, pending, ongoing)
        ending.finish()
    yield
    pending.initiate("A request on the last pending call, after another had ended,")
    ongoing.say(what="A request on the last ongoing call, after another had ended,")


@must
def execution_completes(api: FutureAgi, execution: Execution) -> Settling:
    """An execution is `completed` once a chat ends and no call is open, even if a call was PATCHed
    to `completed` (quirk `stuck-execution`). After that, an initiate or a send is 400 with
    "not running"."""
    last = execution.play_out()
    last.expect_not_running("completed")
    yield
    last.reads("Refused requests changed a completed call.", status="completed")
    if len(execution.calls) > 1:
        api.start_afresh()
        cause = " Another call had been PATCHed to `completed` (quirk `stuck-execution`)."
        Execution(api).play_out(("completed", "cancelled"), cause)


@provokes(observed.NO_REPEAT)
def batch_no_repeat(own: Call) -> Settling:
    own.set_status("failed")
    yield
    own.execution.fetch_until_refused()


@provokes(observed.HAS_MORE)
def batch_has_more(api: FutureAgi) -> None:
    api.fetched()


@provokes(observed.SIZE)
def batch_size(fetched: Execution) -> None:
    if len(fetched.batches) == 1:
        raise Needs(_SEVERAL_BATCHES)


@provokes(observed.EVERY_SCENARIO)
def batch_every_scenario(api: FutureAgi, fetched: Execution) -> None:
    fetched.fetch_all()
    with suppress(Needs, Broken):
        api.listed_scenarios()  # which says how many rows each has
    fetched.batch().send()


@should
def batch_scenario_ids(fetched: Execution) -> None:
    """Each of `batched_scenarios` is one of `total_scenarios`."""
    known = fetched.started.texts("result.total_scenarios.*")
    for batch in fetched.batches:
        others = [each for each in batch.texts("result.batched_scenarios.*") if each not in known]
        batch.expect("A batch names scenarios that its execution lacks.", [], others)


@must
def batch_one_too_many(fetched: Execution) -> None:
    """One batch too many is 400 with "No remaining call executions"."""
    for reply in (fetched.fetch_all(), fetched.batch().send()):
        reply.expect_refused(400, "No remaining call executions", code="invalid")


@provokes(observed.LATE)
def batch_late(api: FutureAgi, fetched: Execution) -> Settling:
    waiting = [Execution(api) for _ in fetched.batches[1:_LATEST_BATCH]]
    if not waiting:
        raise Needs(_SEVERAL_BATCHES)
    for count, execution in enumerate(waiting, 1):
        for _ in range(count):
            execution.fetch()
        played = execution.one()
        execution.close_all_but(played)
        played.finish()
    yield
    for number, execution in enumerate(waiting, 2):
        calls = execution.fetch(f"Batch {number}, after the earlier calls had finished,")
        calls[-1].begin("An initiate in a late batch")


@must
def status_before_any(api: FutureAgi) -> None:
    """Before any execution, the status is 200 with `not_found`."""
    reply = api.first_status or api.status().accepted()
    reply.expect_accepted()
    if isinstance(reply.find("execution_id"), str):
        raise Needs("a run test that has never been executed")
    reply.expect_fields(run_test_id=api.run_test, status="not_found")


@must
def status_newest(api: FutureAgi, call: Call, own: Call) -> None:
    """The status shows the newest execution: `pending`, and `running` once initiated."""
    call.initiate()
    api.settle_alone()
    own.execution.reads(status="pending")
    own.open().execution.reads(status="running")


@must
def status_counts(execution: Execution) -> None:
    """The status counts the calls handed out, the completed and the failed."""
    call = execution.one()
    execution.reads(total_calls=len(execution.calls), completed_calls=0, failed_calls=0)
    total = len(execution.fetch_until_refused().calls)
    call.set_status("failed")
    execution.reads("One call had failed.", total_calls=total, completed_calls=0, failed_calls=1)
    call.initiate()
    call.talk()
    meaning = "A failed call had been initiated and played."
    execution.reads(meaning, total_calls=total, completed_calls=int(call.ended), failed_calls=0)


@should
def status_not_by_patch(execution: Execution) -> None:
    """A PATCH does not change the execution's status at once. The real server has a task that may
    do so at any moment, so this can fail by chance."""
    last, meaning = execution.one(), "A PATCH changed the execution's status."
    execution.fetch_all()
    last.set_status("ongoing")
    execution.reads(meaning, status="pending")
    last.open()
    execution.close_all_but(statuses=["completed"])
    execution.reads(meaning, status="running")
    last.set_status("failed")
    execution.reads(meaning, status="running")
    last.initiate("An initiate after every call was PATCHed")
