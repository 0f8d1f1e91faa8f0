"""For each of Future AGI's rules, a server that is wrong in one small way. Text names a quirk."""

import json
import re

from tests.server_checks.proxy import (
    RIGHT_HEADERS,
    Answer,
    accepting,
    editing,
    on_status,
    refusing,
    setting,
)

OTHER_ID = "11111111-1111-4111-8111-111111111111"
INITIATE = {"initiate_chat": True}


def sent(text):
    return lambda answer, call: text in call.raw.decode()


def reworded(old, new="Nope"):
    def change(answer, call):
        answer.json = json.loads(json.dumps(answer.json).replace(old, new))

    return on_status(400, change)


def rewriting(operation, old, new):
    def tamper(call):
        if call.operation == operation:
            call.raw = re.sub(old.encode(), new.encode(), call.raw)
        return call.forward()

    return tamper


def history(edit):
    return editing("sendMessage", lambda result, call: edit(result["message_history"]))


def call_path(call_id):
    return f"/simulate/call-executions/{call_id}/"


def patch(call, call_id, status):
    return call.forward({"status": status}, method="PATCH", path=call_path(call_id))


def trusting(operation, header, when):
    def tamper(call):
        if call.operation == operation and when(call.headers.get(header)):
            call.headers[header] = RIGHT_HEADERS[header]
        return call.forward()

    return tamper


def first_of(key, field):
    """Answers every time with what it answered first."""
    return lambda result, call: result.update({field: call.memory.setdefault(key, result[field])})


def repeats_a_call(result, call):
    ids = result["call_execution_ids"]
    ids[0] = call.memory.setdefault(call.ids, ids[0])


def moves_a_call_to_the_next_batch(result, call):
    ids = result["call_execution_ids"]
    ids += call.memory.pop(call.ids, [])
    if result["has_more"]:
        call.memory[call.ids] = [ids.pop()]


def closes_with_the_first_chat(call):
    answer = call.forward()
    if call.operation == "sendMessage" and answer.status == 200:
        execution = call.forward(method="GET", path=call_path(*call.ids)).json["test_execution_id"]
        if execution in call.memory:
            return Answer(400, {"detail": "The execution is not running."})
        if answer.result["chat_ended"]:
            call.memory[execution] = True
    return answer


def replays_a_repeat(call):
    key = call.path, call.raw
    if call.given("messages") and key in call.memory:
        return call.memory[key]
    call.memory[key] = call.forward()
    return call.memory[key]


def leaks_the_last_input(result, call):
    if "input_message" in result:
        owner, said = call.memory.get("last", (call.ids, []))
        result["message_history"][1:1] = said if owner != call.ids else []
        call.memory["last"] = call.ids, result["input_message"]


def keeps_old_turns(result, call):
    if call.given("initiate_chat"):
        result["message_history"][:0] = call.memory.get(call.ids, [])
    call.memory[call.ids] = result["message_history"]


def is_cancelled(call):
    return call.forward(method="GET", path=call_path(*call.ids)).json["status"] == "cancelled"


def fails_the_call_quietly(answer, call):
    if "already ended" in str(answer.json):
        patch(call, *call.ids, "failed")


def reopens_for_a_send(answer, call):
    if "was set to" in str(answer.json):
        patch(call, *call.ids, "ongoing")
        return call.forward()
    return None


def applies_it_anyway(operation):
    def change(answer, call):
        if call.operation == operation:
            call.forward(headers=RIGHT_HEADERS)

    return on_status(401, change)


def fails_the_whole_batch(call):
    answer = call.forward()
    if call.operation == "fetchBatch" and answer.status == 200:
        call.memory["batch"] = answer.result["call_execution_ids"]
    if call.given("status") == "failed":
        for sibling in call.memory["batch"]:
            patch(call, sibling, "failed")
    return answer


def patch_is_not_stored(call):
    answer = call.forward({"status": "pending"} if call.given("status") == "queued" else None)
    if call.given("status") == "queued":
        answer.json["status"] = "queued"
    return answer


def replacing(operation, field, old, new):
    def edit(result, call):
        result[field] = new if result.get(field) == old else result.get(field)

    return editing(operation, edit)


def echoing(edit):
    def change(result, call):
        for echoed, original in zip(result.get("input_message", ()), call.given("messages") or ()):  # noqa: B905
            edit(echoed, original)

    return editing("sendMessage", change)


def completes_by_patch(result, call):
    if result.get("total_calls") and result["completed_calls"] == result["total_calls"]:
        result["status"] = "completed"


def restarts_a_chat_when_a_batch_is_fetched(call):
    answer = call.forward()
    if call.given("messages") and answer.status == 200:
        call.memory["last"] = call.path
    elif call.operation == "fetchBatch" and call.memory:
        call.forward(INITIATE, path=call.memory.pop("last"))
    return answer


def forgiving(pattern, fix):
    return lambda call: call.forward(path=re.sub(pattern, fix, call.path))


def each_row(operation, **fields):
    return editing(operation, lambda page, call: [row.update(fields) for row in page["results"]])


def ignores_the_page_number(call):
    call.query = re.sub(r"&page=\d+", "", call.query)
    return call.forward()


def cancels_every_execution(call):
    answer = call.forward()
    if call.operation == "executeRunTest" and answer.status == 200:
        call.memory[answer.result["execution_id"]] = True
    for execution in call.memory if call.operation == "cancelExecution" else ():
        call.forward(path=f"/simulate/test-executions/{execution}/cancel/")
    return answer


BROKEN = {
    "flow.happy-path": refusing("sendMessage", lambda call: call.given("metrics")),
    "flow.every-call": editing(
        "fetchBatch", lambda r, call: r["has_more"] or r["call_execution_ids"].append(OTHER_ID)
    ),
    "auth.both-keys": trusting("getCall", "x-secret-key", lambda value: value is None),
    "auth.right-keys": trusting("fetchBatch", "x-secret-key", bool),
    "auth.challenge": on_status(
        401, lambda a, call: a.headers.update({"www-authenticate": "Basic"})
    ),
    "routes.exact-name": forgiving("PLAIN", "plain"),
    "routes.unknown-id": on_status(400, lambda answer, call: Answer(404, answer.json)),
    "routes.malformed-id": forgiving(r"[0-9A-F-]{36}", lambda found: found[0].lower()),
    "routes.final-slash": forgiving(r"batch$", "batch/"),
    "routes.wrong-method": on_status(405, lambda a, call: a.headers.update(allow="OPTIONS")),
    "routes.order-of-checks": on_status(401, lambda a, call: call.method == "PUT" and Answer(405)),
    "execution.ids-agree": setting("getCall", test_execution_id=OTHER_ID),
    "execution.no-body": refusing("fetchBatch", lambda call: not call.raw),
    "execution.separate": editing("executeRunTest", first_of("execution", "execution_id")),
    "execution.stays-open": closes_with_the_first_chat,
    "execution.completes": replacing("getRunTestStatus", "status", "completed", "running"),
    "batch.no-repeat": editing("fetchBatch", repeats_a_call),
    "batch.has-more": setting("fetchBatch", has_more=True),
    "batch.size": editing("fetchBatch", moves_a_call_to_the_next_batch),
    "batch.every-scenario": editing("fetchBatch", lambda r, call: r["call_execution_ids"].pop()),
    "batch.scenario-ids": editing(
        "fetchBatch", lambda r, call: r["has_more"] or r.update(batched_scenarios=[OTHER_ID])
    ),
    "batch.one-too-many": reworded("No remaining call executions"),
    "batch.late": "early-completion",
    "chat.opening": history(lambda lines: lines.insert(0, {"role": "user", "content": "Prompt"})),
    "chat.user-role": editing(
        "sendMessage", lambda result, call: result["output_message"][0].update(role="assistant")
    ),
    "chat.history-grows": history(lambda lines: len(lines) > 6 and lines.pop(0)),
    "chat.earlier-turns": history(lambda lines: len(lines) > 4 and lines[1].update(role="user")),
    "chat.repeat-is-a-turn": replays_a_repeat,
    "chat.isolated": editing("sendMessage", leaks_the_last_input),
    "chat.initiate-restarts": editing("sendMessage", keeps_old_turns),
    "chat.initiate-revives": refusing("sendMessage", is_cancelled),
    "chat.initiate-ignores-messages": editing(
        "sendMessage", lambda r, call: r["message_history"].extend(call.given("messages") or ())
    ),
    "chat.send-before-initiate": on_status(400, lambda answer, call: call.forward(INITIATE)),
    "chat.send-after-end": on_status(400, fails_the_call_quietly),
    "chat.send-after-patch": on_status(400, reopens_for_a_send),
    "chat.stays-ended": reworded("already ended"),
    "messages.echo": echoing(lambda echoed, original: echoed.pop("tool_call_id", None)),
    "messages.any-text": rewriting("sendMessage", "e\u0301", "é"),
    "messages.trimmed": echoing(dict.update),
    "messages.numbers": rewriting("sendMessage", '"content": 0', '"content": ""'),
    "messages.extras-dropped": echoing(lambda echoed, original: echoed.setdefault("name")),
    "messages.metrics": refusing("sendMessage", lambda call: b"response_time" in call.raw),
    "refusals.bad-message": rewriting("sendMessage", '"system"', '"user"'),
    "refusals.bad-tool-call": rewriting("sendMessage", '"arguments": {}', '"arguments": "{}"'),
    "refusals.bad-status": rewriting("updateCall", "FAILED", "failed"),
    "refusals.no-messages": reworded("Messages are required"),
    "refusals.blank-message": rewriting("sendMessage", '"content": null', '"content": "-"'),
    "refusals.unknown-key": accepting("sendMessage", 400, sent('"metrics": {"bogus"')),
    "refusals.bad-json": reworded("parse_error", "invalid"),
    "refusals.content-type": lambda call: call.forward(
        headers={"content-type": "application/json"}
    ),
    "refusals.chat-unharmed": applies_it_anyway("sendMessage"),
    "refusals.call-unharmed": applies_it_anyway("updateCall"),
    "refusals.execution-unharmed": applies_it_anyway("fetchBatch"),
    "call.lifecycle": replacing("getCall", "status", "completed", "analyzing"),
    "call.transcript": editing(
        "getCall", lambda r, call: r["transcript"] and r["transcript"].pop()
    ),
    "call.patch-keeps-transcript": editing(
        "getCall", lambda r, call: r["status"] == "failed" and r.update(transcript=[])
    ),
    "call.patch-reads-back": patch_is_not_stored,
    "call.patch-one-call": fails_the_whole_batch,
    "call.failed-reason": editing(
        "updateCall", lambda result, call: result.update(ended_reason=call.given("ended_reason"))
    ),
    "call.reason": rewriting("updateCall", "null", '""'),
    "call.reason-cut": editing("updateCall", lambda result, call: result.update(call.body)),
    "call.timestamps": setting("updateCall", ended_at=None),
    "status.before-any": replacing("getRunTestStatus", "status", "not_found", "pending"),
    "status.newest": editing(
        "getRunTestStatus",
        lambda r, call: r["status"] == "pending" and r.update(status="running"),
    ),
    "status.counts": setting("getRunTestStatus", failed_calls=0),
    "status.not-by-patch": editing("getRunTestStatus", completes_by_patch),
    "results.scenarios": each_row("listRunTestScenarios", id=OTHER_ID),
    "results.executions": editing("listExecutions", lambda page, call: page["results"].reverse()),
    "results.calls": each_row("getExecution", status="pending"),
    "results.pages": ignores_the_page_number,
    "results.transcripts": each_row("listCalls", transcript=[]),
    "results.figures": each_row("getExecution", avg_latency_ms=600),
    "results.kpis": setting("getKpis", failed_calls=0),
    "results.eval-summary": accepting("getEvalSummary", 400),
    "results.keys": trusting("listCalls", "x-secret-key", bool),
    "results.unknown-id": accepting("getKpis", 404),
    "setup.agent": editing("createAgent", first_of("agent", "agent")),
    "setup.bad-agent": rewriting("createAgent", '"chat"', '"text"'),
    "setup.scenario": reworded("not completed"),
    "setup.bad-scenario": rewriting("createScenario", ": 9", ": 10"),
    "setup.run-test": editing(
        "getRunTestId", lambda result, call: first_of(call.path, "run_test_id")(result, call)
    ),
    "setup.bad-run-test": accepting("createRunTest", 400, sent("[]")),
    "setup.delete": accepting("deleteRunTest", 404),
    "cancel.open-calls": replacing("getCall", "ended_reason", "Cancelled by user", None),
    "cancel.nothing-else": cancels_every_execution,
    "cancel.refusals": applies_it_anyway("cancelExecution"),
    "rerun.evals": rewriting("rerunCalls", r'"call_execution_ids": .*]', '"select_all": true'),
    "rerun.refusals": rewriting("rerunCalls", "call_and_eval", "eval_only"),
    "generated.valid": refusing(
        "updateCall", lambda call: not call.raw.isascii() or b"\\u" in call.raw
    ),
    "generated.invalid": accepting("updateCall", 400),
    "sequences.interleaved": restarts_a_chat_when_a_batch_is_fetched,
    "answers.status": on_status(
        200, lambda a, call: call.method == "PATCH" and Answer(202, a.json)
    ),
    "answers.content-type": on_status(
        200, lambda answer, call: answer.headers.update({"content-type": "text/plain"})
    ),
    "answers.body": editing("executeRunTest", lambda r, call: r.update(total_scenarios=12)),
    "answers.headers": on_status(405, lambda answer, call: answer.headers.pop("allow")),
    "answers.snake-case": "camel-case",
    "answers.error-envelope": on_status(404, lambda a, call: a.json.update(type="api_error")),
}
