"""Executions, and the batches that hand out their calls."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from simmock.contracts.server.exchanges import (
    NOTHING,
    Broken,
    Needs,
    Probe,
    expect,
    expect_distinct,
    expect_fields,
)
from simmock.contracts.server.futureagi.api import (
    BATCH_SIZE,
    INITIATE,
    CallUnderTest,
    Execution,
    FutureAgi,
)
from simmock.contracts.server.rulebook import Group, Settling
from simmock.mockserver.printable import counted

EXECUTIONS = Group("execution")
BATCHES = Group("batch")

_LATEST_BATCH = 3
_SEVERAL_BATCHES = f"a dataset of {BATCH_SIZE + 1} scenarios or more"


@EXECUTIONS.must(
    "ids-agree", "An execution names its run test, and a call names itself and its execution."
)
def ids_agree(api: FutureAgi) -> None:
    chats = api.chat(), api.own_chat()
    first, second = (chat.execution for chat in chats)
    same = {"result.run_test_id": api.run_test}
    expect_fields(first.started, "The execution names another run test.", same)
    second.reads("The status names another run test or execution.", run_test_id=api.run_test)
    for chat in chats:
        chat.reads("The call has other ids.", id=chat.id, test_execution_id=chat.execution.id)
        expect_fields(chat.set_status("cancelled"), "PATCH shows another call.", {"id": chat.id})


@EXECUTIONS.must("no-body", "Execute and batch take no body as well as `{}`.")
def no_body(api: FutureAgi) -> None:
    started = api.accepted(api.execute(NOTHING), "An execute with no body")
    batch = Probe.to("fetchBatch", test_execution_id=started.get("result.execution_id", str))
    api.accepted(batch, "A batch with no body")


@EXECUTIONS.must("separate", "Each execute starts a new execution, with calls of its own.")
def separate(api: FutureAgi) -> Settling:
    first, second = Execution(api), Execution(api)
    expect_distinct(second.started, "Two executions have one id.", [first.id, second.id])
    first.fetch()
    batch = api.accepted(second.batch({}), "The first batch of a second execution")
    second.take(batch)
    ids = [call for each in (first, second) for call in dict.fromkeys(c.id for c in each.calls)]
    expect_distinct(batch, "Two executions share a call.", ids)
    expect(batch, "The first batches differ in size.", len(first.calls), len(second.calls))
    first.calls[0].set_status("failed")
    yield
    second.calls[0].reads("A PATCH reached another execution.", status="pending")


@EXECUTIONS.must("stays-open", "An execution keeps running while any of its calls is open.")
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


@EXECUTIONS.must(
    "completes",
    "An execution is `completed` once a chat ends and no call is open, even if a call was PATCHed "
    "to `completed` (quirk `stuck-execution`). After that, an initiate or a send is 400 with "
    '"not running".',
)
def completes(api: FutureAgi) -> Settling:
    last = played_out(api)
    for what, request in (("A send", last.saying()), ("An initiate", last.sending(INITIATE))):
        what += " in a completed execution"
        api.refused(request, what, 400, "not running", code="invalid")
    yield
    last.reads("Refused requests changed a completed call.", status="completed")
    if len(last.execution.calls) > 1:
        api.start_afresh()
        cause = " Another call had been PATCHed to `completed` (quirk `stuck-execution`)."
        played_out(api, ("completed", "cancelled"), cause)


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


@BATCHES.must("no-repeat", "No call is handed out twice, not even one that has failed.")
def no_repeat(api: FutureAgi) -> Settling:
    execution = Execution(api)
    execution.fetch()[0].set_status("failed")
    yield
    ids = [chat.id for chat in execution.fetch_until_refused().calls]
    expect_distinct(execution.batches[-1], "A call was handed out twice.", ids)


@BATCHES.must(
    "has-more", "`has_more` is true exactly when another batch follows (quirk `hidden-scenarios`)."
)
def has_more(api: FutureAgi) -> None:
    execution = api.fetched()
    for batch, following in pairwise(filter(None, [*execution.batches, execution.one_too_many])):
        promised = batch.get("result.has_more", bool)
        hidden = following.find("result.call_execution_ids") if following.ok else None
        if promised and not hidden:
            raise Broken("`has_more` was true, but no calls followed.", following, "more calls")
        if hidden and not promised:
            raise Broken(
                "`has_more` was false, but there were more calls. The SDK never runs them, and "
                "reports completion (quirk `hidden-scenarios`).",
                following,
                '400 with "No remaining call executions"',
                f"200 with {counted(len(hidden), 'more call')}",
            )


@BATCHES.must("size", "Every batch but the last holds ten calls, and none holds more.")
def size(api: FutureAgi) -> None:
    execution = api.fetched()
    for batch in execution.batches:
        calls = len(batch.get("result.call_execution_ids", list))
        if calls > BATCH_SIZE or batch is not execution.batches[-1]:
            expect(batch, "A batch holds the wrong number of calls.", BATCH_SIZE, calls)
    if len(execution.batches) == 1:
        raise Needs(_SEVERAL_BATCHES)


@BATCHES.must(
    "every-scenario",
    "The batches hold at least a call for each of `total_scenarios`, or for each of its rows.",
)
def every_scenario(api: FutureAgi) -> None:
    execution = api.fetched()
    execution.fetch_all()
    rows: dict[str, int] = {}
    with suppress(Needs, Broken):  # without the list, each scenario is taken to have one row
        listed = api.listed_scenarios()
        counts = listed.each("results", int, "row_count")
        rows = dict(zip(listed.each("results", str, "id"), counts, strict=True))
    ids = set(execution.started.each("result.total_scenarios", str))
    scenarios = sum(rows.get(each) or 1 for each in ids)
    if (calls := len(execution.calls)) < scenarios:
        wanted, got = f"{counted(scenarios, 'call')} or more", counted(calls, "call")
        raise Broken("Some scenarios never got a call.", execution.batches[-1], wanted, got)


@BATCHES.should("scenario-ids", "Each of `batched_scenarios` is one of `total_scenarios`.")
def scenario_ids(api: FutureAgi) -> None:
    execution = api.fetched()
    known = execution.started.each("result.total_scenarios", str)
    for batch in execution.batches:
        others = [each for each in batch.each("result.batched_scenarios", str) if each not in known]
        expect(batch, "A batch names scenarios that its execution lacks.", [], others)


@BATCHES.must("one-too-many", 'One batch too many is 400 with "No remaining call executions".')
def one_too_many(api: FutureAgi) -> None:
    execution, what = api.fetched(), "One batch too many"
    first = execution.fetch_all()
    if first.status != 400:
        raise Broken(f"{what} got the wrong answer.", first, "400")
    api.refused(execution.batch({}), what, 400, "No remaining call executions", code="invalid")


@BATCHES.must(
    "late",
    "A batch that is fetched after the earlier calls have finished can still be run (quirk "
    "`early-completion`).",
)
def late(api: FutureAgi) -> Settling:
    batches = api.fetched().batches
    if len(batches) < 2:
        raise Needs(_SEVERAL_BATCHES)
    waiting = [_with_batches_finished(api, n) for n in range(1, min(len(batches), _LATEST_BATCH))]
    yield
    for execution in waiting:
        number = len(execution.batches) + 1
        try:
            chat = execution.fetch()[-1]
            chat.initiate()
        except Broken as broken:
            broken.message = (
                f"Batch {number} could not be run once the earlier calls had finished (quirk "
                f"`early-completion`). {broken.message}"
            )
            raise
        if not chat.ended:
            chat.say(what="A send on a call of a late batch")


def _with_batches_finished(api: FutureAgi, count: int) -> Execution:
    execution = Execution(api)
    for _ in range(count):
        execution.fetch()
    [played] = execution.chats(1)
    execution.close_all_but(played)
    played.finish()
    return execution
