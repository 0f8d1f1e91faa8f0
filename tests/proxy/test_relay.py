"""What goes in comes out, byte for byte, and only at the upstream."""

import gzip
import socket
import ssl
import subprocess
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simmock.contracts.proxy import relay
from tests.proxy.support import exchange, proxied, raw_upstream, unused_url

PACKED = gzip.compress(b'{"a": "\xc3\xa9"}')
OK = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok"
CHUNKS = b"3;note=1\r\n\x00\r\n\r\n2\r\n\n\xff\r\n0\r\nX-Sum: 1\r\n\r\n"
GET = b"GET /a HTTP/1.1\r\nHost: x\r\n\r\n"
REQUESTS = {
    "no-body": b"GET /a%2Fb/../c%20?x=%ff&y HTTP/1.1\r\nHost: x\r\nX-A: 1\r\nx-a:  \xe9\r\n\r\n",
    "traces": b"POST /v1/traces HTTP/1.1\r\nHost: x\r\nContent-Encoding: gzip\r\n"
    b"Content-Length: %d\r\n\r\n%b" % (len(PACKED), PACKED),
    "chunked": b"PUT /b HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n" + CHUNKS,
}
ANSWERS = {
    "compressed": b"HTTP/1.1 200 Fine\r\nSet-Cookie: a\r\nset-cookie: b\r\nContent-Encoding: gzip"
    b"\r\nContent-Length: %d\r\n\r\n%b" % (len(PACKED), PACKED),
    "chunked": b"HTTP/1.1 418 \r\nTransfer-Encoding: chunked\r\n\r\n" + CHUNKS,
    "no-content": b"HTTP/1.1 204 No Content\r\n\r\n",
    "not-modified": b"HTTP/1.1 304 Not Modified\r\nContent-Length: 50\r\n\r\n",
    "early-hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + OK,
}


def as_forwarded(request, upstream):
    return request.replace(b"Host: x", b"Host: " + upstream.host)


@pytest.mark.parametrize("answer", ANSWERS)
def test_pipelined_requests_and_their_answers_are_passed_on_untouched(answer):
    with raw_upstream(ANSWERS[answer]) as upstream, proxied(upstream.url) as api:
        got = exchange(api, b"".join(REQUESTS.values()), expect=3 * len(ANSWERS[answer]))
    assert got == 3 * ANSWERS[answer]
    assert upstream.requests == [as_forwarded(each, upstream) for each in REQUESTS.values()]


@settings(max_examples=25)
@given(st.sampled_from(list(REQUESTS.values())), st.sampled_from(list(ANSWERS.values())), st.data())
def test_it_does_not_matter_where_the_packets_are_cut(request_bytes, answer, data):
    def pieces(whole, cuts):
        for start, end in zip([0, *cuts], [*cuts, None], strict=True):
            yield whole[start:end]
            time.sleep(0.002)

    cuts = data.draw(st.lists(st.integers(1, 130), max_size=4).map(sorted))
    with (
        raw_upstream(lambda peer: [peer.sendall(p) for p in pieces(answer, cuts)]) as upstream,
        proxied(upstream.url) as api,
        socket.create_connection(("127.0.0.1", api.port), timeout=10) as client,
    ):
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for piece in pieces(request_bytes, cuts):
            client.sendall(piece)
        assert client.makefile("rb").read(len(answer)) == answer
    assert upstream.requests == [as_forwarded(request_bytes, upstream)]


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
        assert exchange(api, GET) == answer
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
        assert client.makefile("rb").read() == OK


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
            assert exchange(api, by_host, expect=len(moved)) == moved
            for line in (b"GET http://%b/" % other.host, b"CONNECT %b" % other.host):
                assert b"not as HTTP_PROXY" in exchange(api, line + b" HTTP/1.1\r\n\r\n")
    assert (other.requests, len(upstream.requests)) == ([], 1)


@pytest.mark.parametrize(
    ("request_bytes", "status"),
    [
        (b"GET / HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", 400),
        (b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n", 400),
        (b"\xff\xfe /\n\n", 400),
        (b"POST / HTTP/1.1\r\nContent-Length: 999999999\r\n\r\n", 413),
        ((b"GET / HTTP/1.1\r\nA: " + b"a" * 70_000)[: 64 * 1024], 431),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_request_that_cannot_be_passed_on_is_the_clients_fault(request_bytes, status):
    with raw_upstream(OK) as upstream, proxied(upstream.url) as api:
        assert exchange(api, request_bytes).startswith(b"HTTP/1.1 %d" % status)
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
    monkeypatch.setattr("simmock.contracts.proxy.decoding.MAX_MESSAGE_BYTES", 10)
    monkeypatch.setattr(relay, "MAX_MESSAGE_BYTES", 10)
    with proxied(api.url) as client:
        assert client.look_up().content == api.look_up().content
    assert client.broken == ["run.readable"]


def test_tls_is_spoken_and_the_certificate_is_checked(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    files = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*make.split(), *files], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with raw_upstream(OK, tls) as upstream:
        with proxied(upstream.url) as api:
            assert "certificate is not trusted" in api.get("/a").text
        assert upstream.requests == []
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        with proxied(upstream.url) as api:
            assert [api.get("/a").text for _ in range(2)] == ["ok", "ok"]
