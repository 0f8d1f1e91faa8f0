"""Executions, and the batches that hand out their calls."""

from collections.abc import Sequence
from contextlib import suppress

from ...invariants import futureagi as observed
from ...invariants.exchanges import NOTHING, Broken, Probe
from ..trials import Needs, Rulebook, Settling
from .api import CallUnderTest, Execution, FutureAgi

RULES = Rulebook()

_LATEST_BATCH = 3
_SEVERAL_BATCHES = f"a dataset of {observed.BATCH_SIZE + 1} scenarios or more"


@RULES.must(
    "execution.ids-agree",
    "An execution names its run test, and a call names itself and its execution.",
)
def ids_agree(api: FutureAgi) -> None:
    chats = api.chat(), api.own_chat()
    first, second = (chat.execution for chat in chats)
    same = {"result.run_test_id": api.run_test}
    first.started.expect_fields("The execution names another run test.", same)
    second.reads("The status names another run test or execution.", run_test_id=api.run_test)
    for chat in chats:
        chat.reads("The call has other ids.", id=chat.id, test_execution_id=chat.execution.id)
        chat.set_status("cancelled").expect_fields("PATCH shows another call.", {"id": chat.id})


@RULES.must("execution.no-body", "Execute and batch take no body as well as `{}`.")
def no_body(api: FutureAgi) -> None:
    started = api.accepted(api.execute(NOTHING), "An execute with no body")
    batch = Probe.to("fetchBatch", test_execution_id=started.get("result.execution_id", str))
    api.accepted(batch, "A batch with no body")


@RULES.provokes(observed.SEPARATE, observed.NO_REPEAT)
def separate(api: FutureAgi) -> Settling:
    first, second = Execution(api), Execution(api)
    sizes = len(first.fetch()), len(second.fetch())
    second.batches[0].expect("The first batches differ in size.", *sizes)
    first.calls[0].set_status("failed")
    yield
    second.calls[0].reads("A PATCH reached another execution.", status="pending")


@RULES.must("execution.stays-open", "An execution keeps running while any of its calls is open.")
def stays_open(api: FutureAgi) -> Settling:
    def left_alone(is_ongoing: bool) -> CallUnderTest:
        ending, staying = Execution(api).chats(2)
        if is_ongoing:
            staying.open()
        staying.execution.close_all_but(ending, staying)
        ending.finish()
        return staying

    pending, ongoing = left_alone(is_ongoing=False), left_alone(is_ongoing=True)
    yield
    pending.initiate("A request on the last pending call, after another had ended,")
    ongoing.say(what="A request on the last ongoing call, after another had ended,")


@RULES.must(
    "execution.completes",
    "An execution is `completed` once a chat ends and no call is open, even if a call was PATCHed "
    "to `completed` (quirk `stuck-execution`). After that, an initiate or a send is 400 with "
    '"not running".',
)
def completes(api: FutureAgi) -> Settling:
    last = played_out(api)
    expect_not_running(last, "completed")
    yield
    last.reads("Refused requests changed a completed call.", status="completed")
    if len(last.execution.calls) > 1:
        api.start_afresh()
        cause = " Another call had been PATCHed to `completed` (quirk `stuck-execution`)."
        played_out(api, ("completed", "cancelled"), cause)


def expect_not_running(chat: CallUnderTest, status: str) -> None:
    for request in (chat.saying(), chat.initiating()):
        what = f"{request.name} in a {status} execution"
        chat.api.refused(request, what, 400, "not running", code="invalid")


def played_out(
    api: FutureAgi,
    statuses: Sequence[str] = ("cancelled", "failed"),
    cause: str = "",
    execution: Execution | None = None,
) -> CallUnderTest:
    """The one chat that was played in a completed execution. The others got these statuses."""
    execution = execution or Execution(api)
    [last] = execution.chats(1)
    execution.fetch_all()
    execution.close_all_but(last, statuses=statuses)
    last.finish()
    complaint = f"The execution did not complete with its last chat.{cause}"
    execution.reads(complaint, status="completed")
    return last


@RULES.provokes(observed.NO_REPEAT)
def no_repeat(api: FutureAgi) -> Settling:
    execution = Execution(api)
    execution.fetch()[0].set_status("failed")
    yield
    execution.fetch_until_refused()


@RULES.provokes(observed.HAS_MORE)
def has_more(api: FutureAgi) -> None:
    api.fetched()


@RULES.provokes(observed.SIZE)
def size(api: FutureAgi) -> None:
    if len(api.fetched().batches) == 1:
        raise Needs(_SEVERAL_BATCHES)


@RULES.provokes(observed.EVERY_SCENARIO)
def every_scenario(api: FutureAgi) -> None:
    execution = api.fetched()
    execution.fetch_all()
    with suppress(Needs, Broken):
        api.listed_scenarios()  # which says how many rows each has
    api.send(execution.batch({}))


@RULES.should("batch.scenario-ids", "Each of `batched_scenarios` is one of `total_scenarios`.")
def scenario_ids(api: FutureAgi) -> None:
    execution = api.fetched()
    known = execution.started.each("result.total_scenarios", str)
    for batch in execution.batches:
        others = [each for each in batch.each("result.batched_scenarios", str) if each not in known]
        batch.expect("A batch names scenarios that its execution lacks.", [], others)


@RULES.must("batch.one-too-many", 'One batch too many is 400 with "No remaining call executions".')
def one_too_many(api: FutureAgi) -> None:
    execution = api.fetched()
    for reply in (execution.fetch_all(), api.send(execution.batch({}))):
        reply.expect_refused(400, "No remaining call executions", code="invalid")


@RULES.provokes(observed.LATE)
def late(api: FutureAgi) -> Settling:
    batches = api.fetched().batches
    if len(batches) < 2:
        raise Needs(_SEVERAL_BATCHES)
    waiting = [Execution(api) for _ in range(1, min(len(batches), _LATEST_BATCH))]
    for count, execution in enumerate(waiting, 1):
        for _ in range(count):
            execution.fetch()
        [played] = execution.chats(1)
        execution.close_all_but(played)
        played.finish()
    yield
    for execution in waiting:
        what = f"Batch {len(execution.batches) + 1}, after the earlier calls had finished,"
        calls = execution.take(api.accepted(execution.batch({}), what))
        calls[-1].begin("An initiate in a late batch")
