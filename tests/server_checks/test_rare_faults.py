"""Servers that are wrong only now and then, or only for one of a rule's several cases."""

import re

import pytest

from simmock.contracts.server.check import check_server
from simmock.mockserver.datasets import parse_dataset
from tests.server_checks.broken_futureagi import echoing, fails_the_call_quietly, sent, trusting
from tests.server_checks.proxy import (
    KEYS,
    RIGHT_HEADERS,
    Answer,
    accepting,
    dataset,
    editing,
    on_status,
    pasted,
    refusing,
    serving,
    setting,
    target,
)
from tests.support import scripted

SECRET = KEYS["FI_SECRET_KEY"]
EXACT_KEYS = {"api_key": KEYS["FI_API_KEY"], "secret_key": SECRET}


def failed(server, *names, platform="futureagi"):
    only = [f"server.{name}" for name in names]
    report = check_server(target(server, platform), only=only, strict=True)
    return [result for result in report.rules if result.status == "failed"]


def users_who_stay(*turns):
    scenarios = [dataset(len(turns), each).scenarios[at] for at, each in enumerate(turns)]
    return parse_dataset(scripted()).model_copy(update={"scenarios": scenarios})


def applies_a_patch(status, when):
    def change(answer, call):
        if call.operation == "updateCall" and when(call):
            call.forward({"status": "failed"}, headers=RIGHT_HEADERS)

    return on_status(status, change)


def loses_a_late_call_after_a_refusal(call):
    answer = call.forward()
    if call.operation == "fetchBatch" and answer.status == 415:
        call.memory[call.ids] = True
    elif (
        call.ids in call.memory and answer.status == 200 and answer.result.get("has_more") is False
    ):
        answer.result["call_execution_ids"].pop()
    return answer


def writes_down_a_refused_send(call):
    answer = call.forward()
    if call.operation == "sendMessage" and answer.status == 400:
        call.memory[call.ids] = True
    if call.operation == "getCall" and call.ids in call.memory:
        answer.json["transcript"].append(answer.json["transcript"][0])
    return answer


def gives_no_third_batch_once_a_chat_has_ended(call):
    answer = call.forward()
    if answer.status == 200 and answer.result.get("chat_ended"):
        call.memory["ended"] = True
    if call.operation == "fetchBatch" and call.memory and not answer.result["has_more"]:
        return Answer(400, {"detail": "The execution is not running."})
    return answer


def drops_nulls_from_metadata(echoed, original):
    if metadata := echoed.get("metadata"):
        echoed["metadata"] = {key: value for key, value in metadata.items() if value is not None}


def decodes_twice(call):
    return call.forward(path=call.path.replace("%70%6C%61%69%6E", "plain"))


RARE = [
    ("refusals.call-unharmed", applies_a_patch(400, lambda call: call.given("status") == "failed")),
    ("refusals.call-unharmed", applies_a_patch(401, lambda call: "x-api-key" not in call.headers)),
    ("refusals.execution-unharmed", loses_a_late_call_after_a_refusal),
    ("refusals.chat-unharmed", writes_down_a_refused_send),
    ("refusals.content-type", refusing("fetchBatch", lambda c: "charset" in str(c.headers), 415)),
    ("auth.both-keys", accepting("sendMessage", 401, sent('"messages"'))),
    ("batch.late", gives_no_third_batch_once_a_chat_has_ended),
    ("messages.echo", echoing(drops_nulls_from_metadata)),
    ("messages.echo", echoing(lambda echoed, _: echoed.get("name") or echoed.pop("name", None))),
    ("routes.exact-name", decodes_twice),
    ("routes.unknown-id", refusing("getRunTestId", lambda call: not call.path.isascii(), 500)),
]


@pytest.mark.parametrize(("name", "tamper"), RARE)
def test_a_rare_fault_trips_its_rule(name, tamper):
    with serving(tamper, dataset(25)) as server:
        assert failed(server, name)


def test_netra_traces_in_protobuf_are_tried():
    tamper = refusing("exportNetraTraces", lambda call: "protobuf" in str(call.headers), 415)
    with serving(tamper) as server:
        assert failed(server, "run.traces", platform="netra")


@pytest.mark.parametrize(
    ("name", "operation", "field"),
    [
        ("chat.history-grows", "sendMessage", "message_history"),
        ("call.transcript", "getCall", "transcript"),
    ],
)
def test_a_fault_late_in_the_one_long_chat_is_found(name, operation, field):
    def forget(result, call):
        if len(result[field]) > 14:
            del result[field][0]

    with serving(editing(operation, forget), users_who_stay(2, 2, 2, 2, 8)) as server:
        assert failed(server, name)


def test_one_user_who_never_leaves_does_not_excuse_a_rule(monkeypatch):
    monkeypatch.setattr("simmock.contracts.server.driver.MAX_TURNS", 4)
    with serving(on_status(400, fails_the_call_quietly), users_who_stay(9, 2)) as server:
        [result] = failed(server, "chat.user-role", "chat.send-after-end")
    assert result.rule == "server.chat.send-after-end"


@pytest.mark.parametrize("near", [SECRET[:-1], f"{SECRET}x", SECRET.upper()])
def test_a_key_that_is_nearly_right_is_tried_and_never_shown(near):
    careless = trusting("getRunTestId", "x-secret-key", near.__eq__)

    def quoting(call):
        given, answer = call.headers.get("x-secret-key"), careless(call)
        answer.json["given"] = given
        return answer

    with serving(quoting, **EXACT_KEYS) as server:
        [result] = failed(server, "auth.right-keys")
        shown = pasted(result.failures[0])
    assert "HTTP/1.1 200" in shown
    assert near in shown
    assert "given" in result.failures[0].actual
    assert near not in result.model_dump_json()


def test_a_server_that_knows_its_keys_passes():
    with serving(**EXACT_KEYS) as server:
        assert not failed(server, "auth")


@pytest.mark.parametrize(
    "quoted",
    ["x" * 190 + SECRET + "y" * 300, "".join(f"%{byte:02X}" for byte in SECRET.encode())],
    ids=["cut", "percent-encoded"],
)
def test_a_key_that_is_cut_short_or_encoded_is_not_shown(quoted):
    def quoting(call):
        answer = call.forward()
        if call.operation == "sendMessage":
            answer.json["result"] = quoted
        return answer

    with serving(quoting, **EXACT_KEYS) as server:
        [result] = failed(server, "answers.body")
    shown = result.model_dump_json()
    assert SECRET[:6] not in shown
    assert f"%{ord(SECRET[0]):02X}%" not in shown


def echoes_unknown_fields(result, call):
    for echoed, given in zip(result.get("input_message", ()), call.given("messages") or ()):  # noqa: B905
        echoed.update({"bogus": 1} if "bogus" in given else {})


def keeps_refused_turns(call):
    answer = call.forward()
    if call.operation == "sendMessage" and answer.status == 400:
        call.memory[call.ids] = [each["content"] for each in call.given("messages")]
    if call.operation == "getCall" and call.ids in call.memory:
        answer.json["transcript"].append({"role": "assistant", "messages": call.memory[call.ids]})
    return answer


def rates_of_zero(result, call):
    for each in result["results"]:
        each["success_rate"] = 0


def finds_deleted_run_tests(call):
    if call.operation == "deleteRunTest":
        call.memory["deleted"] = call.ids[0]
    answer = call.forward()
    if call.operation == "getRunTestId" and answer.status == 400 and "deleted" in call.memory:
        return Answer(200, {"status": True, "result": {"run_test_id": call.memory["deleted"]}})
    return answer


def without_details(answer, call):
    answer.json["details"] = {name: [] for name in answer.json.get("details", ())}


def offers_a_missing_file(result, call):
    url = f"http://{call.headers['host']}/files/gone"
    result["attachments"] = [{"fileName": "a.txt", "downloadUrl": url}]


def to_another_id(answer, call):
    answer.headers["location"] = re.sub(r"[0-9a-f-]{36}", "other", answer.headers["location"])


LATER_CLAUSES = {
    "chat.opening": (
        setting("sendMessage", input_message=[{"role": "user", "content": "Hi"}]),
        "has an `input_message`",
    ),
    "chat.send-after-end": (keeps_refused_turns, "is in the transcript"),
    "messages.extras-dropped": (editing("sendMessage", echoes_unknown_fields), "were echoed"),
    "results.executions": (editing("listExecutions", rates_of_zero), "`success_rate` is wrong"),
    "results.pages": (setting("getExecution", next="?page=2"), "the wrong `next`"),
    "results.transcripts": (setting("listCalls", results=[]), "lacks a call"),
    "setup.delete": (finds_deleted_run_tests, "still finds the deleted"),
    "refusals.bad-status": (on_status(400, without_details), "lacks its details"),
    "routes.final-slash": (
        on_status(301, to_another_id),
        "is sent elsewhere",
    ),
    "turn.attachments": (editing("firstTurn", offers_a_missing_file), "cannot be downloaded"),
}


@pytest.mark.parametrize("name", LATER_CLAUSES)
def test_a_server_that_keeps_only_part_of_a_rule(name):
    tamper, complaint = LATER_CLAUSES[name]
    with serving(tamper) as server:
        [result] = failed(server, name, platform="netra" if "turn." in name else "futureagi")
    assert complaint in result.failures[0].message


@pytest.mark.parametrize("name", ["call.lifecycle", "results.executions"])
def test_a_rule_about_endings_does_not_pass_if_no_user_leaves(monkeypatch, name):
    monkeypatch.setattr("simmock.contracts.server.driver.MAX_TURNS", 4)
    monkeypatch.setattr("simmock.contracts.server.driver._TURNS_WITHOUT_END", 3)
    with serving(data=dataset(12, 9)) as server:
        [result] = check_server(target(server), only=[f"server.{name}"]).rules
    assert (result.status, result.note[:17]) == ("skipped", "a user who leaves")


def test_the_rules_about_every_answer_do_not_pass_if_no_chat_could_be_opened():
    with serving(setting("fetchBatch", call_execution_ids=[])) as server:
        report = check_server(target(server), only=["server.answers"])
    assert not report.passed
    assert "passed" not in {result.status for result in report.rules}


def in_every_error(**texts):
    return on_status(404, lambda answer, call: answer.json.update(texts))


@pytest.mark.parametrize(
    ("platform", "name", "tamper"),
    [
        ("futureagi", "answers.error-envelope", in_every_error(message="Another text.")),
        (
            "futureagi",
            "answers.error-envelope",
            in_every_error(detail=" ", message=" ", error=" ", result=" "),
        ),
        ("futureagi", "flow.happy-path", refusing("executeRunTest", bool, 500)),
        ("netra", "flow.happy-path", setting("firstTurn", turnId="")),
        ("netra", "flow.happy-path", setting("agentResponse", decision="halt")),
    ],
)
def test_each_part_of_a_rule_can_fail_alone(platform, name, tamper):
    with serving(tamper) as server:
        assert failed(server, name, platform=platform)


def test_a_lone_batch_may_not_be_too_large():
    def adds_a_call(result, call):
        result["call_execution_ids"].append("00000000-0000-4000-8000-000000000000")

    with serving(editing("fetchBatch", adds_a_call), dataset(10)) as server:
        [result] = failed(server, "batch.size")
    assert "has the wrong size" in result.failures[0].message
