"""A rule that says something must not happen still fails where it happens a little later."""

import time

import pytest

from simmock.contracts.server.check import check_server
from tests.server_checks.broken_futureagi import BROKEN, INITIATE, call_path, patch
from tests.server_checks.proxy import RIGHT_HEADERS, Answer, lagging, serving, target

DELAY = 0.1
NETRA_KEY = {"x-api-key": "netra-key-c41d58"}


def later(when, act, otherwise=lambda call: call.forward()):
    """A background task, which a request and its answer set off. `act` gets that request."""

    def tamper(call):
        tasks, seen = call.memory.setdefault("tasks", []), call.memory.setdefault("seen", [])
        while tasks and tasks[0][0] <= time.monotonic():
            act(tasks.pop(0)[1])
        call.answer = otherwise(call)
        seen.append(call)
        if when(call):
            tasks.append((time.monotonic() + DELAY, call))
        return call.answer

    return tamper


def answered(operation, status, holding=""):
    def when(call):
        text = str(call.answer.json) + call.raw.decode()
        return (call.operation, call.answer.status) == (operation, status) and holding in text

    return when


def successes(call, operation):
    return [each for each in call.memory["seen"] if answered(operation, 200)(each)]


def with_right_keys(call):
    call.forward(headers=RIGHT_HEADERS)


def fail_the_call(call):
    patch(call, *call.ids, "failed")


def fail_every_call(call):
    for batch in successes(call, "fetchBatch"):
        for each in batch.answer.result["call_execution_ids"]:
            patch(call, each, "failed")


def execution_of(call):
    return call.forward(method="GET", path=call_path(*call.ids)).json["test_execution_id"]


def close_the_execution(call):
    call.forward({}, path=f"/simulate/test-executions/{execution_of(call)}/cancel/")


def cancel_every_execution(call):
    for each in successes(call, "fetchBatch"):
        call.forward(path=f"/simulate/test-executions/{each.ids[0]}/cancel/")


def restart_the_chat(call):
    call.forward(INITIATE, method="POST", path=f"{call_path(*call.ids)}chat/send-message/")


def open_the_newest(call):
    first = successes(call, "fetchBatch")[-1].answer.result["call_execution_ids"][-1]
    call.forward(INITIATE, path=f"{call_path(first)}chat/send-message/")


def requeue(call):
    call.memory["requeued"] = list(call.ids)


def handing_out_the_requeued(call):
    answer = call.forward()
    if call.operation == "fetchBatch" and answer.status == 200:
        answer.result["call_execution_ids"] += call.memory.pop("requeued", [])
    return answer


def fail_every_run(call):
    for each in successes(call, "initializeRun"):
        path = f"/evaluations/run/{each.answer.result['id']}/status"
        call.forward({"status": "failed"}, method="POST", path=path, headers=NETRA_KEY)


def doubling_transcripts(call):
    answer = call.forward()
    for item in answer.result["items"] if call.operation == "getRun" else ():
        item["transcript"] *= 2 if "requeued" in call.memory else 1
    return answer


A_CHAT_ENDS = answered("sendMessage", 200, "'chat_ended': True")
A_CALL_FAILS = answered("updateCall", 200, '"failed"')
REFUSED_SEND = answered("sendMessage", 400)

LATE_FAULTS = {
    "futureagi": {
        "batch.late": later(A_CHAT_ENDS, close_the_execution),
        "batch.no-repeat": later(A_CALL_FAILS, requeue, handing_out_the_requeued),
        "execution.stays-open": later(A_CHAT_ENDS, close_the_execution),
        "execution.separate": later(A_CALL_FAILS, fail_every_call),
        "execution.completes": later(REFUSED_SEND, fail_the_call),
        "chat.send-before-initiate": later(REFUSED_SEND, fail_the_call),
        "chat.send-after-end": later(REFUSED_SEND, fail_the_call),
        "chat.send-after-patch": later(REFUSED_SEND, fail_the_call),
        "refusals.chat-unharmed": later(answered("sendMessage", 401), with_right_keys),
        "refusals.call-unharmed": later(answered("updateCall", 401), with_right_keys),
        "refusals.execution-unharmed": later(answered("executeRunTest", 401), with_right_keys),
        "call.patch-one-call": later(A_CALL_FAILS, fail_every_call),
        "call.patch-keeps-transcript": later(A_CALL_FAILS, restart_the_chat),
        "status.newest": later(answered("sendMessage", 200), open_the_newest),
        "cancel.nothing-else": later(answered("cancelExecution", 200), cancel_every_execution),
        "cancel.refusals": later(answered("cancelExecution", 401), with_right_keys),
    },
    "netra": {
        "run.separate": later(answered("updateRunStatus", 200), fail_every_run),
        "item.independent": later(answered("updateItemStatus", 200), fail_every_run),
        "refusals.answer-twice": later(answered("agentResponse", 409), fail_every_run),
        "refusals.unharmed": later(answered("updateRunStatus", 401), fail_every_run),
        "results.transcript": later(answered("agentResponse", 200), requeue, doubling_transcripts),
    },
}


def status_of(name, tamper, platform="futureagi"):
    with serving(tamper) as server:
        checked = target(server, platform, lag=2 * DELAY)
        return check_server(checked, only=[f"server.{name}"]).rules[0]


@pytest.mark.parametrize(
    ("platform", "name"), [(p, name) for p in LATE_FAULTS for name in LATE_FAULTS[p]]
)
def test_a_fault_in_a_background_task_trips_its_rule(platform, name):
    assert status_of(name, LATE_FAULTS[platform][name], platform).status == "failed"


@pytest.mark.parametrize(
    "name",
    [
        "chat.send-after-end",
        "refusals.call-unharmed",
        "call.patch-one-call",
        "call.patch-keeps-transcript",
    ],
)
def test_a_fault_behind_stale_reads_trips_its_rule(name):
    assert status_of(name, lagging(DELAY, BROKEN[name])).status == "failed"


def test_the_curl_lines_wait_where_the_check_did():
    [failure] = status_of("batch.late", LATE_FAULTS["futureagi"]["batch.late"]).failures
    assert failure.reproduce[-3] == "sleep 1"


def test_other_rules_run_during_a_wait_and_the_report_keeps_its_order(monkeypatch):
    monkeypatch.setattr("simmock.contracts.server.driver._LEAST_SETTLING", 1)
    names = ["server.call.patch-one-call", "server.results.kpis", "server.answers.status"]

    def late_500(call):
        return Answer(500) if call.operation == "getCall" else call.forward()

    with serving(late_500) as server:
        report = check_server(target(server, lag=1), only=names)
    assert server.seen.index("getKpis") < server.seen.index("getCall")
    assert [(each.rule, each.status) for each in report.rules] == list(
        zip(names, ["failed", "passed", "failed"], strict=True)
    )
