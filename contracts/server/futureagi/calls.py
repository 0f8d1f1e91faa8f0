"""Setting a call's status, and reading calls and executions back. Every read-back may lag."""

from ...invariants.exchanges import Broken, Reply, shown
from ...invariants.futureagi import CLOSED_STATUSES
from ..driver import UNICODE
from ..trials import Needs, Rulebook, Settling
from .api import TOOL_CALL, Execution, FutureAgi, message

RULES = Rulebook()

_OPEN = ("pending", "queued", "ongoing", "analyzing")
_FAILED_REASON = "Error processing simulation"
_LONGEST_REASON = 200


@RULES.must(
    "call.lifecycle",
    "A call reads `pending`, `ongoing` once initiated, and `completed` once ended.",
)
def lifecycle(api: FutureAgi) -> None:
    chat = api.chat()
    chat.reads("A new call reads wrongly.", status="pending", ended_reason=None, transcript=[])
    chat.initiate()
    if not chat.ended:
        chat.reads("An initiated call reads wrongly.", status="ongoing")
    chat.talk()
    if chat.ended:
        chat.reads("A call whose chat has ended reads wrongly.", status="completed")


@RULES.must(
    "call.transcript", "The transcript has an entry for each side's turn, tool results included."
)
def transcript(api: FutureAgi) -> None:
    result = message("found", "tool", tool_call_id="call_1")
    other, played = api.chat().open(), []
    for chat in api.several_chats():
        chat.initiate()
        if not chat.ended:
            chat.say(message(UNICODE, tool_calls=[TOOL_CALL]), result)
        if not other.ended:
            other.say()
        chat.talk()
        played.append(chat)
    for chat in played:  # only now, so that a server that lags is waited for once
        chat.expect_transcript("The transcript is not the chat.")


@RULES.must("call.patch-keeps-transcript", "A PATCH leaves the transcript as it was.")
def patch_keeps_transcript(api: FutureAgi) -> Settling:
    chat = api.chat().open()
    chat.say()
    chat.expect_transcript("The transcript is not the chat.")
    for status in (*CLOSED_STATUSES, *_OPEN):
        chat.set_status(status)
        chat.wait_for(status)
        chat.expect_transcript(f"A PATCH to `{status}` changed the transcript.")
    yield
    chat.expect_transcript("A PATCH changed the transcript a little later.")


@RULES.must(
    "call.patch-reads-back", "PATCH allows any change of status, and the status reads back."
)
def patch_reads_back(api: FutureAgi) -> None:
    patched = {status: api.chat() for status in (*_OPEN, *CLOSED_STATUSES)}
    patched["failed"].open()
    for status, chat in patched.items():
        for each in ("completed" if status == "cancelled" else "cancelled", status):
            chat.set_status(each).expect_fields("PATCH shows another status.", {"status": each})
    # All are read only now, so that a server that lags is waited for once.
    for status, chat in patched.items():
        chat.reads("A PATCHed status does not read back.", status=status)
    chat = api.chat()
    for status in ("failed", "ongoing", "completed", "failed", "completed", "pending"):
        chat.set_status(status).expect_fields("PATCH shows another status.", {"status": status})


@RULES.must("call.patch-one-call", "A PATCH changes no other call.")
def patch_one_call(api: FutureAgi) -> Settling:
    patched, other = Execution(api).chats(2)
    patched.set_status("failed")
    yield
    other.reads("A PATCH changed another call.", status="pending", ended_reason=None)


@RULES.must("call.failed-reason", f'`failed` always stores the reason "{_FAILED_REASON}".')
def failed_reason(api: FutureAgi) -> None:
    for fields in ({}, {"ended_reason": "My own reason"}):
        reply = api.chat().set_status("failed", **fields)
        reply.expect_fields("`failed` stored another reason.", {"ended_reason": _FAILED_REASON})


@RULES.must(
    "call.reason",
    "`completed` and `cancelled` store the caller's reason. A null or absent reason keeps the old "
    "one, and the open statuses ignore it.",
)
def reason(api: FutureAgi) -> None:
    chat = api.chat()
    for status in ("completed", "cancelled"):
        stored = {"ended_reason": f"Über-reason for {status}"}
        chat.set_status(status, **stored).expect_fields(f"`{status}` lost the reason.", stored)
        for about, fields in (("An absent", {}), ("A null", {"ended_reason": None})):
            reply = chat.set_status(status, **fields)
            reply.expect_fields(f"{about} reason did not keep the old one.", stored)
    chat.reads("The reason does not read back.", **stored)
    for status in _OPEN:
        reply = chat.set_status(status, ended_reason="Ignored")
        reply.expect_fields(f"`{status}` changed the reason.", stored)
    reply = chat.set_status("completed", ended_reason="")
    reply.expect_fields("An empty reason did not replace the old one.", {"ended_reason": ""})


@RULES.must("call.reason-cut", f"A reason is cut to {_LONGEST_REASON} characters.")
def reason_cut(api: FutureAgi) -> None:
    chat, kept = api.chat(), "é" * _LONGEST_REASON
    for status in ("completed", "cancelled"):
        reply = chat.set_status(status, ended_reason=kept + "x" * 50)
        stored = reply.get("ended_reason", str)
        reply.expect("The stored reason has the wrong length.", len(kept), len(stored))
        reply.expect("The stored reason is not the start of the caller's.", kept, stored)


@RULES.must(
    "call.timestamps",
    "Initiate sets `started_at`. `completed`, `failed` and `cancelled` set `ended_at`, and no "
    "other status does.",
)
def timestamps(api: FutureAgi) -> None:
    chat = api.chat()
    for status in _OPEN:
        unset = {"started_at": None, "ended_at": None}
        chat.set_status(status).expect_fields(f"`{status}` set a time on a new call.", unset)
    for status in CLOSED_STATUSES:
        _expect_time(api.chat().set_status(status), f"`{status}`", "ended_at")
    _expect_time(api.chat().open().set_status("ongoing"), "Initiate", "started_at")


def _expect_time(reply: Reply, cause: str, field: str) -> None:
    if not isinstance(time := reply.find(field), str):
        raise Broken(f"{cause} did not set `{field}`.", reply, "a time", shown(time))


@RULES.must("status.before-any", "Before any execution, the status is 200 with `not_found`.")
def before_any(api: FutureAgi) -> None:
    reply = api.first_status or api.accepted(api.status())
    if reply.ok and isinstance(reply.find("execution_id"), str):
        raise Needs("a run test that has never been executed")
    reply.expect_accepted()
    fields = {"run_test_id": api.run_test, "status": "not_found"}
    reply.expect_fields("A run test with no execution reads wrongly.", fields)


@RULES.must(
    "status.newest",
    "The status shows the newest execution: `pending`, and `running` once initiated.",
)
def newest(api: FutureAgi) -> None:
    older, chat = api.chat(), api.own_chat()
    older.initiate()
    api.settle_alone()
    chat.execution.reads("The newest execution does not read `pending`.", status="pending")
    chat.open()
    chat.execution.reads("An initiated execution does not read `running`.", status="running")


@RULES.must(
    "status.counts", "The status counts the calls handed out, the completed and the failed."
)
def counts(api: FutureAgi) -> None:
    execution = Execution(api)
    [chat] = execution.chats(1)

    def expect_counts(when: str, completed: int, failed: int) -> None:
        execution.reads(
            f"The counts are wrong {when}.",
            total_calls=len(execution.calls),
            completed_calls=completed,
            failed_calls=failed,
        )

    expect_counts("after the first batch", 0, 0)
    execution.fetch_until_refused()
    chat.set_status("failed")
    expect_counts("after a call failed", 0, 1)
    chat.initiate()
    chat.talk()
    expect_counts("after that call was initiated and played", int(chat.ended), 0)


@RULES.should(
    "status.not-by-patch",
    "A PATCH does not change the execution's status at once. The real server has a task that may "
    "do so at any moment, so this can fail by chance.",
)
def not_by_patch(api: FutureAgi) -> None:
    execution = Execution(api)
    [last] = execution.chats(1)
    execution.fetch_all()
    complaint = "A PATCH changed the execution's status."
    last.set_status("ongoing")
    execution.reads(complaint, status="pending")
    last.open()
    for chat in execution.calls:
        chat.set_status("completed")
    execution.reads(complaint, status="running")
    last.set_status("failed")
    execution.reads(complaint, status="running")
    last.initiate("An initiate after every call was PATCHed")
