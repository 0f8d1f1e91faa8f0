"""What goes in comes out unchanged, and only at the upstream."""

import gzip
import json
import socket
import time
from http.client import HTTPResponse
from io import BufferedReader, BytesIO
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simmock import MockServer
from tests.proxy.support import exchange, proxied, raw_upstream, unused_url
from tests.support import scripted
from tests.support.tls import self_signed

PACKED = gzip.compress(b'{"a": "\xc3\xa9"}')
OK = b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok"
CHUNKS = b"3;note=1\r\n\x00\r\n\r\n2\r\n\n\xff\r\n0\r\nX-Sum: 1\r\n\r\n"
GET = b"GET /a HTTP/1.1\r\nHost: x\r\n\r\n"
REQUESTS = {
    "no-body": b"GET /a%2Fb/../c%20?x=%ff&y HTTP/1.1\r\nHost: x\r\nX-A: 1\r\nx-a:  \xe9\r\n\r\n",
    "traces": b"POST /v1/traces HTTP/1.1\r\nHost: x\r\nContent-Encoding: gzip\r\n"
    b"Content-Length: %d\r\n\r\n%b" % (len(PACKED), PACKED),
    "chunked": b"PUT /b HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n"
    + CHUNKS.replace(b"X-Sum: 1\r\n", b""),
}
ANSWERS = {
    "compressed": b"HTTP/1.1 200 Fine\r\nSet-Cookie: a\r\nset-cookie: b\r\nContent-Encoding: gzip"
    b"\r\nContent-Length: %d\r\n\r\n%b" % (len(PACKED), PACKED),
    "chunked": b"HTTP/1.1 418 \r\nTransfer-Encoding: chunked\r\n\r\n" + CHUNKS,
    "no-content": b"HTTP/1.1 204 No Content\r\n\r\n",
    "not-modified": b"HTTP/1.1 304 Not Modified\r\nContent-Length: 50\r\n\r\n",
    "early-hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + OK,
}


FRAMING = {"content-length", "transfer-encoding"}


def read_answer(stream):
    """Its status, headers and body, as the standard library reads them."""
    while stream.peek(12).startswith(b"HTTP/1.1 103"):
        while stream.readline().strip():
            pass
    kept_open = SimpleNamespace(
        read=stream.read, readline=stream.readline, close=lambda: None, flush=lambda: None
    )
    answer = HTTPResponse(SimpleNamespace(makefile=lambda _: kept_open))
    answer.begin()
    headers = [(name.lower(), value) for name, value in answer.getheaders()]
    return answer.status, [each for each in headers if each[0] not in FRAMING], answer.read()


def as_sent(answer):
    return read_answer(BufferedReader(BytesIO(answer)))


def as_forwarded(name, upstream):
    """Only the host, the letter case of names and the framing differ."""
    line, _, rest = {
        "no-body": b"GET /a%2Fb/../c%20?x=%ff&y HTTP/1.1\r\nx-a: 1\r\nx-a: \xe9\r\n\r\n",
        "traces": b"POST /v1/traces HTTP/1.1\r\ncontent-encoding: gzip\r\n"
        b"content-length: %d\r\n\r\n%b" % (len(PACKED), PACKED),
        "chunked": b"PUT /b HTTP/1.1\r\ncontent-length: 5\r\n\r\n\x00\r\n\n\xff",
    }[name].partition(b"\r\n")
    return b"%b\r\nhost: %b\r\n%b" % (line, upstream.host, rest)


@pytest.mark.parametrize("answer", ANSWERS.values(), ids=ANSWERS)
def test_pipelined_requests_and_their_answers_are_passed_on(answer):
    with (
        raw_upstream(answer) as upstream,
        proxied(upstream.url) as api,
        socket.create_connection(("127.0.0.1", api.port), timeout=10) as client,
        client.makefile("rb") as stream,
    ):
        client.sendall(b"".join(REQUESTS.values()))
        assert [read_answer(stream) for _ in REQUESTS] == [as_sent(answer)] * 3
    assert upstream.requests == [as_forwarded(name, upstream) for name in REQUESTS]


@settings(max_examples=25)
@given(st.sampled_from(list(REQUESTS)), st.sampled_from(list(ANSWERS.values())), st.data())
def test_it_does_not_matter_where_the_packets_are_cut(name, answer, data):
    def pieces(whole, cuts):
        for start, end in zip([0, *cuts], [*cuts, None], strict=True):
            yield whole[start:end]
            time.sleep(0.002)

    cuts = data.draw(st.lists(st.integers(1, 130), max_size=4).map(sorted))
    with (
        raw_upstream(lambda peer: [peer.sendall(p) for p in pieces(answer, cuts)]) as upstream,
        proxied(upstream.url) as api,
        socket.create_connection(("127.0.0.1", api.port), timeout=10) as client,
        client.makefile("rb") as stream,
    ):
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for piece in pieces(REQUESTS[name], cuts):
            client.sendall(piece)
        assert read_answer(stream) == as_sent(answer)
    assert upstream.requests == [as_forwarded(name, upstream)]


def test_a_client_that_follows_links_stays_on_the_proxy():
    with MockServer(scripted(size=3)).serving() as mock, proxied(mock.url) as api:
        run_test = mock.dataset_id("plain")
        for _ in range(3):
            api.run()
        first = api.get(f"/simulate/run-tests/{run_test}/executions/?limit=1").json()
        second = api.http.get(first["next"]).json()
    assert second["current_page"] == 2
    for link in (first["next"], second["next"], second["previous"]):
        assert link.startswith(f"{api.url}/simulate/")


@pytest.mark.parametrize(("path", "is_ours"), [("/api/a?page=2", True), ("/apis/a", False)])
def test_only_links_to_the_upstream_are_changed_even_in_a_compressed_page(path, is_ours):
    def page(peer):
        body = gzip.compress(
            json.dumps(dict.fromkeys(["next", "url"], upstream.url + path)).encode()
        )
        head = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Encoding: gzip\r\n"
        peer.sendall(head + b"Content-Length: %d\r\n\r\n%b" % (len(body), body))

    with raw_upstream(page) as upstream, proxied(f"{upstream.url}/api") as api:
        got = api.get("/a")
    link = f"{api.url}/a?page=2" if is_ours else upstream.url + path
    assert got.json() == {"next": link, "url": upstream.url + path}
    assert ("content-encoding" in got.headers) is not is_ours


def test_an_answer_that_nobody_asked_for_reaches_nobody():
    def twice(peer):
        peer.sendall(OK)
        time.sleep(0.02)
        peer.sendall(OK.replace(b"ok", b"no"))

    with raw_upstream(twice) as upstream, proxied(upstream.url) as api:
        for _ in range(2):
            assert api.get("/a").text == "ok"
            time.sleep(0.2)


def test_a_head_request_gets_no_body_and_the_connection_goes_on():
    head = OK.removesuffix(b"ok")
    with raw_upstream(head) as upstream, proxied(upstream.url) as api:
        assert exchange(api, GET.replace(b"GET", b"HEAD") * 2, expect=2 * len(head)) == 2 * head


def test_an_answer_that_ends_with_its_connection_is_whole():
    answer = b"HTTP/1.0 200 OK\r\n\r\n" + b"x" * 5_000_000
    with (
        raw_upstream(lambda peer: (peer.sendall(answer), peer.close())) as upstream,
        proxied(upstream.url) as api,
    ):
        assert api.get("/a").content == b"x" * 5_000_000
    assert "server.flow.available" not in api.broken


def test_the_upstreams_path_goes_first_and_an_offer_to_upgrade_is_dropped():
    request = (
        b"POST /a HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\nContent-Length: 1\r\n\r\n1"
    )
    with raw_upstream(OK) as upstream, proxied(f"{upstream.url}/api/telemetry") as api:
        assert exchange(api, request, expect=len(OK)) == OK
    [sent] = upstream.requests
    assert (sent[:12], b"h2c" in sent, sent[-1:]) == (b"POST /api/a ", False, b"1")


def test_a_client_that_expects_100_is_not_kept_waiting():
    request = b"POST /a HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 1\r\n\r\n"
    with raw_upstream(OK) as upstream, proxied(upstream.url) as api:
        assert exchange(api, request, expect=12) == b"HTTP/1.1 100"


def test_a_client_that_closes_its_own_half_still_gets_the_answer():
    with (
        raw_upstream(lambda peer: (time.sleep(0.1), peer.sendall(OK))) as upstream,
        proxied(upstream.url) as api,
        socket.create_connection(("127.0.0.1", api.port), timeout=10) as client,
    ):
        client.sendall(GET)
        client.shutdown(socket.SHUT_WR)
        assert as_sent(client.makefile("rb").read())[::2] == (200, b"ok")


def test_an_upstream_that_closes_between_requests_costs_the_client_nothing():
    with (
        raw_upstream(lambda peer: (peer.sendall(OK), peer.close())) as upstream,
        proxied(upstream.url) as api,
    ):
        for _ in range(2):
            assert api.get("/a").text == "ok"
            time.sleep(0.1)


def test_nobody_else_is_contacted(monkeypatch):
    with raw_upstream(OK) as other:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, other.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        moved = b"HTTP/1.1 307 X\r\nLocation: http://%b/\r\nContent-Length: 0\r\n\r\n" % other.host
        with raw_upstream(moved) as upstream, proxied(upstream.url) as api:
            by_host = b"GET //%b/ HTTP/1.1\r\nHost: %b\r\n\r\n" % (other.host, other.host)
            assert exchange(api, by_host, expect=12) == moved[:12]
            absolute = b"GET http://%b/ HTTP/1.1\r\nConnection: close\r\n\r\n" % other.host
            assert b"not as HTTP_PROXY" in exchange(api, absolute)
            tunnel = b"CONNECT %b HTTP/1.1\r\n\r\n" % other.host
            assert exchange(api, tunnel, expect=12) == b"HTTP/1.1 400"
    assert (other.requests, len(upstream.requests)) == ([], 1)


@pytest.mark.parametrize(
    ("request_bytes", "status"),
    [
        (b"GET / HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", 400),
        (b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n", 400),
        (b"\xff\xfe /\n\n", 400),
        (b"POST / HTTP/1.1\r\nContent-Length: 999999999\r\n\r\n", 413),
        ((b"GET / HTTP/1.1\r\nA: " + b"a" * 70_000)[: 64 * 1024 + 1], 431),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_request_that_cannot_be_passed_on_is_the_clients_fault(request_bytes, status):
    with raw_upstream(OK) as upstream, proxied(upstream.url) as api:
        assert exchange(api, request_bytes, expect=12) == b"HTTP/1.1 %d" % status
    assert (upstream.requests, api.broken) == ([], ["client.valid-request", "run.something-runs"])


@pytest.mark.parametrize(
    ("answer", "status", "cause"),
    [
        (lambda peer: None, 504, "silent for 0.3 seconds"),
        (b"HTTP/1.1 200 OK\r\nContent-", 504, "silent"),
        (lambda peer: peer.close(), 502, "without answering"),
        (b"SSH-2.0-server\r\n", 502, "not valid HTTP"),
        (b"HTTP/1.1 200 OK\r\nContent-Length: x\r\n\r\n", 502, "not valid HTTP"),
    ],
)
def test_an_upstream_that_fails_gets_the_blame(answer, status, cause):
    with raw_upstream(answer) as upstream, proxied(upstream.url, timeout=0.3) as api:
        response = api.look_up()
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)
    assert api.broken == ["run.something-runs", "server.flow.available"]


def test_credentials_in_any_header_or_in_a_body_are_hidden_in_the_report():
    said = b'{"detail": "gateway-secret and provider-secret are wrong"}'
    head = b"HTTP/1.1 418 \r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
    agent = {"agent_name": "A", "agent_type": "text", "commit_message": "First"}
    with raw_upstream(head % len(said) + said) as upstream, proxied(upstream.url) as api:
        body, headers = agent | {"api_key": "provider-secret"}, {"x-token": "gateway-secret"}
        api.post("/simulate/agent-definitions/create/", body, headers=headers)
    assert "*** and *** are wrong" in api.result.model_dump_json()
    assert "r-secret" not in api.result.model_dump_json()


def test_a_grpc_trace_is_refused_and_is_nobodys_fault(api):
    with proxied(api.url) as client:
        assert exchange(client, b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n").startswith(b"HTTP/1.1 505")
        client.run()
    assert client.broken == []


def test_an_upstream_that_is_down_is_502():
    holder, url = unused_url()
    with holder, proxied(url) as api:
        response = api.look_up()
    assert (response.status_code, api.result.passed) == (502, False)
    assert f"Cannot connect to {url}: Connection refused" in response.json()["error"]["message"]


def test_half_an_answer_stays_half_an_answer():
    with (
        raw_upstream(lambda peer: (peer.sendall(OK[:-1]), peer.close())) as upstream,
        proxied(upstream.url) as api,
    ):
        assert exchange(api, GET) == OK[:-1]
    assert "server.flow.available" in api.broken


def test_an_answer_too_large_to_read_is_passed_on_and_is_no_pass(api, monkeypatch):
    monkeypatch.setattr("simmock.mockserver.http.serving.messages.MAX_MESSAGE_BYTES", 10)
    with proxied(api.url) as client:
        assert client.look_up().content == api.look_up().content
    assert client.broken == ["run.readable"]


def test_tls_is_spoken_and_the_certificate_is_checked(tmp_path, monkeypatch):
    tls, certificate = self_signed(tmp_path)
    with raw_upstream(OK, tls) as upstream:
        with proxied(upstream.url) as api:
            assert "certificate is not trusted" in api.get("/a").text
        assert upstream.requests == []
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        with proxied(upstream.url) as api:
            assert [api.get("/a").text for _ in range(2)] == ["ok", "ok"]


def test_a_link_may_have_escaped_slashes_and_nested_data_is_no_link():
    def page(peer):
        link = {"next": f"{upstream.url}/a"}
        body = json.dumps(link | {"results": [link]}).replace("/", "\\/").encode()
        head = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n"
        peer.sendall(head + b"Content-Length: %d\r\n\r\n%b" % (len(body), body))

    with raw_upstream(page) as upstream, proxied(upstream.url) as api:
        got = api.get("/a").json()
    assert got == {"next": f"{api.url}/a", "results": [{"next": f"{upstream.url}/a"}]}
