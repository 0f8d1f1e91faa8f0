"""For each of Netra's rules, a server that is wrong in one small way."""

from tests.server_checks.proxy import (
    KEYS,
    Answer,
    accepting,
    editing,
    on_status,
    refusing,
    setting,
)

RIGHT_KEY = {"x-api-key": KEYS["NETRA_API_KEY"]}


def has_stopped(call):
    run_id, item_id = call.ids
    items = call.forward(method="GET", path=f"/evaluations/run/{run_id}").result["items"]
    return any(i["testRunItemId"] == item_id and i["exitReason"] != "unfinished" for i in items)


def closes_every_run(call):
    answer = call.forward()
    if call.operation == "initializeRun":
        call.memory[answer.result["id"]] = True
    if call.operation == "updateRunStatus":
        for run_id in call.memory:
            call.forward(path=f"/evaluations/run/{run_id}/status")
    return answer


def fails_the_run_with_an_item(call):
    if call.operation == "updateItemStatus":
        path = f"/evaluations/run/{call.ids[0]}/status"
        call.forward({"status": "failed"}, method="POST", path=path)
    return call.forward()


def keeps_one_turn_id(call):
    """It works, but calls every turn of an item by the first one's id."""
    first = call.given("turnId")
    answer = call.forward(call.body | {"turnId": call.memory.get(first, first)} if first else None)
    if first and answer.result["decision"] == "continue":
        [turn] = answer.result["userMessages"]
        call.memory[first], turn["turnId"] = turn["turnId"], first
    return answer


def quotes_the_last_answer(result, call):
    for turn in result.get("userMessages", ()):
        turn["userMessage"] += call.memory.get("last", "")
    call.memory["last"] = call.body["agentResponse"]["message"]


def forgets_turns_when_a_run_starts(call):
    if call.operation == "initializeRun":
        call.memory.clear()
    if call.operation == "agentResponse" and call.given("turnId") not in call.memory:
        return Answer(404, {"error": {"message": "No such turn."}})
    answer = call.forward()
    for turn in (answer.result, *answer.result.get("userMessages", ())):
        call.memory[turn.get("turnId")] = True
    return answer


def remembers_only_ten_turns(call):
    if call.operation == "agentResponse" and call.given("turnId") not in list(call.memory)[-10:]:
        return Answer(404, {"error": {"message": "No such turn."}})
    answer = call.forward()
    if call.operation == "firstTurn":
        call.memory[answer.result["turnId"]] = True
    return answer


def shouts_stop(result, call):
    result["decision"] = result["decision"].replace("stop", "STOP")


def each_item(edit):
    return editing("getRun", lambda result, call: [edit(item) for item in result["items"]])


def said(call):
    return str((call.given("agentResponse") or {}).get("message") or "")


BROKEN = {
    "flow.happy-path": on_status(200, lambda answer, call: Answer(200, answer.result)),
    "flow.every-item": remembers_only_ten_turns,
    "auth.key-needed": accepting("getRun", 401, lambda a, call: "x-api-key" not in call.headers),
    "auth.right-key": lambda call: call.forward(
        headers=RIGHT_KEY if "authorization" in call.headers else {}
    ),
    "auth.api-key-alone": refusing(
        "initializeRun", lambda c: "authorization" not in c.headers, 401
    ),
    "run.ids": editing("initializeRun", lambda r, call: r["items"].append(r["items"][0])),
    "run.hooks": refusing("initializeRun", lambda call: call.given("lifecycleHooks")),
    "run.close": on_status(
        200, lambda a, call: call.operation == "updateRunStatus" and Answer(204)
    ),
    "run.separate": closes_every_run,
    "run.older-sdks": editing("createRun", lambda result, call: result["userMessages"].pop()),
    "run.traces": refusing("exportNetraTraces", lambda call: "x-api-key" not in call.headers, 401),
    "item.first-turn": editing("firstTurn", lambda result, call: result.pop("datasetItemId")),
    "item.report": refusing("updateItemStatus", lambda c: c.given("status") == "prescript_failed"),
    "item.report-after-stop": refusing("updateItemStatus", has_stopped, 409),
    "item.independent": fails_the_run_with_an_item,
    "turn.decision": editing("agentResponse", shouts_stop),
    "turn.unique-ids": keeps_one_turn_id,
    "turn.isolated": editing("agentResponse", quotes_the_last_answer),
    "turn.any-text": refusing("agentResponse", lambda call: not call.raw.isascii()),
    "turn.empty-answer": refusing("agentResponse", lambda call: not said(call)),
    "turn.attachments": setting("firstTurn", attachments=[{"fileName": "a", "downloadUrl": "/a"}]),
    "refusals.unknown-id": accepting("updateItemStatus", 404),
    "refusals.bad-body": accepting("updateRunStatus", 400),
    "refusals.answer-twice": accepting("agentResponse", 409),
    "refusals.answer-after-stop": accepting("agentResponse", 409),
    "refusals.answer-after-report": accepting("agentResponse", 409),
    "refusals.unharmed": on_status(401, lambda a, call: call.forward(headers=RIGHT_KEY) and None),
    "results.run": setting("getRun", status="in_progress"),
    "results.item": each_item(lambda item: item.update(status="running")),
    "results.transcript": each_item(lambda item: item.update(transcript=item["transcript"][2:])),
    "datasets.items-agree": editing("getDatasetItems", lambda items, call: items.pop()),
    "datasets.round-trip": editing("listDatasets", lambda datasets, call: datasets.clear()),
    "generated.valid": refusing("agentResponse", lambda call: not said(call).isascii()),
    "generated.invalid": accepting("updateItemStatus", 400),
    "sequences.interleaved": forgets_turns_when_a_run_starts,
    "answers.status": on_status(404, lambda answer, call: Answer(500, answer.json)),
    "answers.content-type": on_status(
        200, lambda answer, call: answer.headers.update({"content-type": "text/plain"})
    ),
    "answers.body": on_status(401, lambda answer, call: Answer(401, {"error": "No key."})),
}
