"""Past a limit there is a quick, clear refusal; other clients carry on; no loss goes unreported."""

import re
import socket
from contextlib import ExitStack

import pytest

from simmock.mockserver.http.serving import connection
from simmock.mockserver.reports.building import build_report
from simmock.mockserver.settings import MAX_BODY_BYTES, MAX_TURN_CHARACTERS, Limits
from simmock.mockserver.text.decoding import MAX_NESTING
from tests.support import checked, scripted

JSON = {"content-type": "application/json"}
HEAD = (
    b"POST /evaluations/dataset HTTP/1.1\r\nHost: 127.0.0.1\r\nx-api-key: k\r\n"
    b"content-type: application/json\r\n"
)


def connect(api):
    return socket.create_connection(("127.0.0.1", api.port), timeout=20)


@pytest.mark.parametrize("wrap", [bytes, lambda body: iter([body])], ids=["plain", "chunked"])
def test_an_oversized_body(api, wrap):
    [call] = api.calls()
    response = api.send(call, data=wrap(b" " * (MAX_BODY_BYTES + 1)), headers=JSON)
    assert (response.status_code, "8 MB" in response.json()["detail"]) == (413, True)
    assert api.post("/__mock__/datasets", data=wrap(b" " * (MAX_BODY_BYTES + 1))).status_code == 413
    assert api.chat(call)


def test_an_oversized_body_is_refused_before_it_has_arrived(api):
    with connect(api) as client:
        client.sendall(HEAD + b"content-length: 99999999999\r\n\r\n")
        assert client.recv(12) == b"HTTP/1.1 413"


def test_an_overlong_turn(api):
    [call] = api.calls()
    api.initiate(call)
    assert api.say(call, "x" * (MAX_TURN_CHARACTERS + 1)).status_code == 413
    assert api.say(call, "x" * MAX_TURN_CHARACTERS).status_code == 200


def test_a_message_of_a_megabyte_is_fine(api):
    api.run(text="word " * 250_000)
    assert api.report()["passed"] is True


@pytest.mark.parametrize(("depth", "status"), [(MAX_NESTING, 200), (65, 400), (500_000, 400)])
def test_deep_nesting(api, depth, status):
    body = '{"name": "x", "extra": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"
    response = api.post("/evaluations/dataset", data=body, headers=JSON)
    assert response.status_code == status
    assert status == 200 or "deeper than 64" in response.text
    assert api.get("/__mock__/journal").ok


def test_a_request_that_is_not_http_is_a_finding(api):
    with connect(api) as client:
        client.sendall(b"GET /simulate/run-tests/get-id-by-name/two words/ HTTP/1.1\r\n\r\n")
        assert client.recv(12) == b"HTTP/1.1 400"
    assert [each.rule for each in build_report(api.mock).findings] == ["client.valid-request"]


def test_endless_headers(api):
    with connect(api) as client:
        client.sendall(HEAD + b"x: " + b"y" * connection.MAX_HEAD_BYTES)
        assert client.recv(12) == b"HTTP/1.1 431"


@pytest.mark.parametrize("sent", [HEAD, HEAD + b"content-length: 9\r\n\r\n{"], ids=["head", "body"])
def test_slow_clients_hold_up_nobody_and_are_cut_off(api, sent, monkeypatch):
    with ExitStack() as stack:
        clients = [stack.enter_context(connect(api)) for _ in range(50)]
        for client in clients:
            client.sendall(sent)
        assert api.run()
        monkeypatch.setattr(connection, "REQUEST_SECONDS", 0)
        assert {client.recv(12) for client in clients} == {b"HTTP/1.1 408"}


def test_half_of_a_request_on_a_half_closed_connection_is_refused_and_changes_nothing(api):
    with connect(api) as client:
        client.sendall(HEAD + b'content-length: 99\r\n\r\n{"name": "x"}')
        client.shutdown(socket.SHUT_WR)
        assert client.recv(12) == b"HTTP/1.1 400"
    assert api.mock.journal() == []


def test_a_whole_request_on_a_half_closed_connection_is_answered(api):
    for _ in range(20):
        with connect(api) as client:
            client.sendall(HEAD + b'content-length: 13\r\n\r\n{"name": "x"}')
            client.shutdown(socket.SHUT_WR)
            assert client.recv(12) == b"HTTP/1.1 200"


def test_an_idle_connection_is_closed(api, monkeypatch):
    monkeypatch.setattr(connection, "IDLE_SECONDS", 0)
    with connect(api) as client:
        client.sendall(HEAD + b"\r\n")
        assert client.makefile("rb").read().startswith(b"HTTP/1.1 400")


def test_pipelined_requests_are_answered_in_order(api):
    with connect(api) as client:
        good = HEAD + b'content-length: 13\r\n\r\n{"name": "x"}'
        client.sendall(good * 2 + HEAD + b"connection: close\r\n\r\n")
        assert re.findall(rb"HTTP/1.1 (\d+)", client.makefile("rb").read()) == [
            b"200",
            b"200",
            b"400",
        ]


def test_unfinished_bodies_share_one_allowance(api, monkeypatch):
    monkeypatch.setattr(connection, "MAX_PENDING_BYTES", 1000)
    with connect(api) as client:
        client.sendall(HEAD + b"content-length: 9999\r\n\r\n" + b" " * 2000)
        assert client.recv(12) == b"HTTP/1.1 429"
    assert api.run()


@pytest.mark.parametrize("header", [b"Upgrade: h2c", b"upgrade:h2c", b"UPGRADE: websocket, h2c"])
def test_an_offer_of_another_protocol_is_declined_and_the_body_is_still_read(api, header):
    offer = b"Connection: Upgrade, HTTP2-Settings\r\n%s\r\nHTTP2-Settings: AA\r\n" % header
    with connect(api) as client:
        client.sendall(HEAD + offer + b'content-length: 13\r\n\r\n{"name": "x"}')
        assert client.recv(12) == b"HTTP/1.1 200"


def test_endless_new_keys(serve):
    api = serve(scripted(), limits=Limits(keys=3))
    api.look_up()
    assert [api.as_key(f"key-{n}").look_up().status_code for n in range(4)] == [200, 200, 429, 429]
    assert api.run()
    api.as_key("key-0").post("/__mock__/reset")
    assert api.as_key("key-9").look_up().ok


def test_an_overlong_key_is_not_kept(api):
    assert api.as_key("k" * 1025).look_up().status_code == 401
    assert api.mock.workspaces == {}


def test_endless_uploads(serve):
    api = serve(limits=Limits(upload_bytes=5000))
    statuses = [api.post("/evaluations/dataset", {"name": "x"}).status_code for _ in range(6)]
    assert statuses == [200] * 4 + [429] * 2


def test_a_full_journal_says_so_and_hides_no_finding(serve):
    api = serve(scripted(), limits=Limits(journal_entries=10))
    api.look_up("unknown")
    for _ in range(10):
        api.look_up()
    journal, report = api.get("/__mock__/journal").json(), api.report()
    assert (len(journal["entries"]), journal["dropped"], report["journal_dropped"]) == (10, 1, 1)
    assert (report["passed"], api.rules_broken()) == (False, ["client.known-ids"])


def test_endless_mistakes_are_counted_but_not_all_listed(api):
    for number in range(50):
        api.look_up(f"unknown {number}")
    findings = api.report()["findings"]
    assert (len(findings), sum(finding["count"] for finding in findings)) == (21, 50)


@pytest.mark.parametrize(
    "limits",
    [Limits(finished_conversations=5, memory_bytes=2**20), Limits(memory_bytes=50_000)],
    ids=["count", "bytes"],
)
def test_eviction_hits_the_busiest_key_and_its_report_cannot_pass(serve, limits):
    busy = serve(checked(), limits=limits)
    quiet = busy.as_key("quiet")
    quiet.run()
    for _ in range(30):
        busy.run()
    assert len(busy.report()["conversations"]) < 30
    assert (busy.report()["passed"], busy.rules_broken()) == (False, ["mock.within-limits"])
    assert quiet.report()["passed"] is True


def test_runs_that_are_never_played_are_evicted_too(serve):
    api = serve(scripted(size=200), limits=Limits(memory_bytes=100_000))
    for _ in range(50):
        api.execute()
    assert len(api.mock.workspace("test-api-key").runs) < 10
    assert "mock.within-limits" in api.rules_broken()


def test_abandoned_runs_go_before_a_chat_that_has_just_ended(serve):
    api = serve(
        scripted(size=20), scripted("one"), limits=Limits(memory_bytes=200_000, journal_entries=1)
    )
    for _ in range(50):
        [call] = api.calls("one")
        api.chat(call)
        api.execute()
        assert api.get(f"/simulate/call-executions/{call}/").ok
    assert "mock.within-limits" in api.rules_broken()


def test_runs_that_are_hardly_played_push_out_no_other(serve):
    api = serve(scripted(size=1000), limits=Limits(memory_bytes=2_000_000))
    first = api.batch(api.execute()).json()["result"]["call_execution_ids"][0]
    for _ in range(20):
        api.batch(api.execute())
    assert api.initiate(first).ok
