"""Nothing that the contract allows is a finding, however unlike the mock it is."""

import json
import re
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from threading import Thread

import pytest

from simmock.contracts.server.check import check_server, server_rules
from simmock.contracts.server.target import Target
from simmock.mockserver.datasets import load_datasets
from simmock.mockserver.spec import bundled_spec
from tests.server_checks.proxy import KEYS, Answer, dataset, editing, lagging, serving, target
from tests.support import ROOT

UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
PHRASES = (
    "not found|No remaining call executions|Messages are required|Empty messages|not running|"
    "not ongoing|already ended|not completed|pending"
)
NAMED_RULES = {"skip": ["server.generated", "server.sequences"]}
WHERE_CHATS_MATTER = {
    "skip": [
        *("server.auth", "server.routes.[!o]*", "server.refusals.bad-*", "server.setup.bad-*"),
        *("server.results.keys", "server.generated.invalid"),
    ]
}
"""The others send hundreds of requests that are refused whatever the user and the dataset do."""


def clean_report(server, platform="futureagi", selection=None, **options):
    report = check_server(target(server, platform, **options), strict=True, **selection or {})
    report.assert_passed()
    assert report.findings == []
    return report


def skipped(report):
    return {each.rule: each.note for each in report.rules if each.status == "skipped"}


@pytest.mark.parametrize("platform", ["futureagi", "netra"])
def test_the_mock_passes_and_every_operation_is_reached(platform, tmp_path):
    scenarios = [{"goal": "Get a refund.", "max_turns": 3, "attachments": "a.txt"}] * 11
    (tmp_path / "a.txt").write_text("A receipt")
    file = tmp_path / "plain.json"
    named = [each | {"name": f"s{number}"} for number, each in enumerate(scenarios)]
    file.write_text(json.dumps({"name": "plain", "scenarios": named}))
    with serving(data=load_datasets([file])[0]) as server:
        report = clean_report(server, platform, seed=1, examples=5)
        reached = {name for name, traffic in report.operations.items() if traffic.successes}
        operations = server.mock.spec.operations.values()
    assert reached >= {each.id for each in operations if each.platform == platform}
    assert skipped(report) == {}
    assert sum(each.requests for each in report.operations.values()) == len(server.seen)


def test_a_small_dataset_skips_rules_and_says_what_they_need():
    [refunds] = load_datasets([ROOT / "examples" / "refunds.yaml"])
    refunds = refunds.model_copy(update={"scenarios": refunds.scenarios[:1]})
    with serving(data=refunds) as server:
        needs = skipped(clean_report(server, name=refunds.name, examples=1))
    assert needs["server.batch.late"] == "a dataset of 11 scenarios or more"
    assert needs["server.execution.stays-open"] == "a dataset of 2 scenarios or more"


def never_ending(call):
    """Each turn is played on a conversation that has just been restarted."""
    answer = call.forward()
    if call.operation == "firstTurn" and answer.status == 200:
        call.memory[answer.result["turnId"]] = call.path
    if call.operation == "agentResponse" and answer.status == 200:
        path = call.memory[call.given("turnId")]
        turn = call.forward({}, path=path).result
        call.memory[turn["turnId"]] = path
        answer.json = {"data": {"decision": "continue", "userMessages": [turn]}}
    return answer


def test_a_netra_user_may_never_leave():
    with serving(never_ending) as server:
        selection = {
            "skip": ["server.results.transcript", "server.run.older-sdks", "server.generated"]
        }
        needs = skipped(clean_report(server, "netra", selection, examples=3))
    assert needs["server.item.report-after-stop"] == "a user who leaves within 60 turns"


def test_a_futureagi_user_may_never_leave(monkeypatch):
    monkeypatch.setattr("simmock.contracts.server.driver.MAX_TURNS", 4)
    monkeypatch.setattr("simmock.contracts.server.driver._TURNS_WITHOUT_END", 3)
    with serving(data=dataset(11, turns=9)) as server:
        needs = skipped(clean_report(server, selection=WHERE_CHATS_MATTER, examples=1))
    assert "a user who leaves" in needs["server.chat.send-after-end"]


@pytest.mark.parametrize("platform", ["futureagi", "netra"])
def test_a_user_may_leave_at_once_and_in_silence(platform):
    with serving(data=dataset(2, turns=1)) as server:
        clean_report(server, platform, examples=1)


def test_a_user_may_leave_with_the_opening_line():
    def leave(result, call):
        result["chat_ended"] = True

    with serving(editing("sendMessage", leave)) as server:
        only = {"only": ["server.flow", "server.messages", "server.generated.valid"]}
        needs = skipped(clean_report(server, selection=only, examples=1))
    assert needs["server.messages.echo"] == "a user who stays for more turns"


def with_more_fields(value):
    if isinstance(value, list):
        return [with_more_fields(item) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {k: v if k in ("metadata", "details") else with_more_fields(v) for k, v in value.items()}
    return kept | {"createdAt": None, "trace": {"id": 7}}


def with_other_ids(call, new_id):
    """Forwards the call, with every id of the mock's hidden behind another."""
    outer, inner = call.memory.setdefault("outer", {}), call.memory.setdefault("inner", {})

    def hide(found):
        inner[outer.setdefault(found[0], new_id())] = found[0]
        return outer[found[0]]

    call.path = "/".join(inner.get(part, part) for part in call.path.split("/"))
    call.query = re.sub(UUID, lambda found: inner.get(found[0], found[0]), call.query)
    for text in re.findall(r'"(?:[^"\\]|\\.)*"', call.raw.decode()):
        if (given := json.loads(text)) in inner:
            call.raw = call.raw.replace(text.encode(), json.dumps(inner[given]).encode())
    answer = call.forward()
    answer.json = json.loads(re.sub(UUID + r"(-\d+)?", hide, json.dumps(answer.json)))
    if "location" in answer.headers:
        answer.headers["location"] = re.sub(UUID, hide, answer.headers["location"])
    return answer


def another_futureagi(call):
    answer = with_other_ids(call, lambda: str(uuid.uuid4()))
    if answer.status == 404:
        return Answer(404, None, {"content-type": "text/html; charset=utf-8"}, b"<h1>Gone</h1>")
    if answer.status >= 400:
        text = f"Sorry: {' or '.join(re.findall(PHRASES, answer.json['detail'])).upper()}!"
        answer.json |= dict.fromkeys(("detail", "message", "error", "result"), text)
    elif answer.status == 200:
        answer.json = json.loads(json.dumps(answer.json).replace("Reply ", "Another reply "))
    if answer.json:
        answer.json = with_more_fields(answer.json)
        answer.headers["content-type"] = "application/json; charset=UTF-8"
    return answer


def test_futureagi_may_differ_in_ids_wording_fields_and_404s():
    with serving(another_futureagi) as server:
        assert skipped(clean_report(server, examples=5)) == {}


def test_users_may_say_something_else_in_every_chat():
    def unique(call):
        answer, line = call.forward(), f"Reply of {''.join(call.ids)[::-1]} "
        answer.json = json.loads(json.dumps(answer.json).replace("Reply ", line))
        return answer

    with serving(unique) as server:
        clean_report(server, selection={"only": ["server.chat", "server.call"]})


def test_futureagi_may_serve_only_simulations():
    def only_simulations(call):
        if call.operation and "x-management" in declared(call.operation):
            return Answer(404, {"detail": "Not Found"})
        return call.forward()

    def declared(name):
        operation = bundled_spec().operations[name]
        return bundled_spec().document["paths"][operation.path][operation.method.lower()]

    with serving(only_simulations) as server:
        needs = skipped(clean_report(server, selection=NAMED_RULES))
    groups = ("results", "setup", "cancel", "rerun")
    assert list(needs) == [each.id for each in server_rules() if each.id.split(".")[1] in groups]


def test_the_real_servers_two_500s_are_not_provoked():
    def crashing(call):
        answer = call.forward()
        crashes = (call.operation, answer.status) in (("getExecution", 404), ("listCalls", 400))
        return Answer(500) if crashes else answer

    with serving(crashing) as server:
        clean_report(server, selection={"only": ["server.results", "server.answers"]})


def test_no_lenient_form_is_sent():
    def strict(call):
        metrics = call.given("metrics")
        values = list(metrics.values()) if isinstance(metrics, dict) else []
        lenient = any(isinstance(value, str | bool) for value in values)
        lenient |= type(call.given("initiate_chat")) in (str, int)
        answer = call.forward()
        return Answer(500) if lenient and answer.status == 200 else answer

    with serving(strict) as server:
        clean_report(server, selection={"only": ["server.generated", "server.refusals"]})


def test_metadata_of_another_type_need_not_be_refused():
    def lenient(call):
        messages = call.given("messages")
        for each in messages if isinstance(messages, list) else ():
            if isinstance(each, dict):
                each.pop("metadata", None)
        return call.forward(call.body)

    with serving(lenient) as server:
        only = ["server.generated.invalid", "server.refusals.bad-message"]
        clean_report(server, selection={"only": only}, examples=50)


class ClosesWithoutSayingSo(BaseHTTPRequestHandler):
    """It heeds `Connection: close` a little late, and does not repeat the header."""

    protocol_version = "HTTP/1.1"

    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        self.send_response(200)
        body = b'{"data": {"id": "run-1", "items": []}}'
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
        time.sleep(0.05)


def test_a_server_may_close_a_connection_without_saying_so():
    with ThreadingHTTPServer(("127.0.0.1", 0), ClosesWithoutSayingSo) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        report = check_server(
            Target(url, "plain", platform="netra", environment=KEYS), only=["*.api-key-alone"]
        )
        server.shutdown()
    assert report.rules[0].status == "passed"


def test_read_backs_may_lag_until_the_deadline(monkeypatch):
    monkeypatch.setattr("simmock.contracts.server.driver._LEAST_SETTLING", 0)
    with serving(lagging(0.01)) as server:
        clean_report(server, selection=WHERE_CHATS_MATTER, lag=10, examples=1)
    with serving(lagging(60)) as server:
        report = check_server(target(server, lag=0.05), only=["server.call.transcript"])
    assert "still so after 0.05 s (--lag)" in report.findings[0].message


def another_netra(call):
    numbers = call.memory.setdefault("numbers", count())
    if not call.path.startswith("/evaluations/") or call.operation == "createRun":
        return Answer(404, None, {"content-type": "text/html"}, b"<h1>Not Found</h1>")
    if "dataset" in call.path or call.operation == "getRun":
        return Answer(404, {"error": {"message": "No such route."}})
    answer = with_other_ids(call, lambda: f"id {next(numbers)}?é")
    if call.operation == "updateItemStatus" and answer.status == 200:
        return Answer(204)
    statuses = {200: 201, 400: 422, 401: 403, 404: 400, 409: 410}
    return Answer(statuses[answer.status], with_more_fields(answer.json))


def test_netra_may_use_other_statuses_and_ids_and_serve_only_simulations():
    with serving(another_netra) as server:
        needs = skipped(clean_report(server, "netra", examples=5))
    assert needs["server.datasets.round-trip"] == "a server that has POST /evaluations/dataset"


def test_a_netra_dataset_is_found_by_name_where_only_its_id_will_do():
    def ids_only(call):
        if call.given("datasetId") == "plain":
            return Answer(400, {"error": {"message": "Not an id."}})
        return call.forward()

    with serving(ids_only) as server:
        clean_report(server, "netra", {"only": ["server.flow"]})
