"""What the reference client offers as a library. The contract itself is in test_rules.py."""

import pytest

from simmock import Answer, ClientError, Fault, FutureAgiClient, NetraClient
from tests.support import scripted


@pytest.fixture(params=["futureagi", "netra"])
def client(request, simmock):
    simmock.load(scripted(size=3))
    if request.param == "netra":
        return NetraClient(f"{simmock.url}/telemetry", simmock.api_key)
    return FutureAgiClient(f"{simmock.url}/", simmock.api_key, simmock.secret_key)


def endings(simmock):
    return [each.exit_reason for each in simmock.conversations()]


def test_the_agent_gets_every_line_so_far(client, simmock):
    client.run("plain", lambda lines: Answer(" + ".join(lines)))
    assert simmock.conversations()[0].transcript[3].text == "Hello, I need help. + Reply 1"


def test_an_agent_that_raises_fails_only_its_conversation(client, simmock):
    answers = iter(["a", "b", None, "c", "d"])
    with pytest.raises(ClientError, match="1 of the conversations") as raised:
        client.run("plain", lambda lines: next(answers).upper())
    assert isinstance(raised.value.__cause__, AttributeError)
    assert endings(simmock) == ["goal_achieved", "failed", "goal_achieved"]


def test_it_retries_what_was_not_applied(client, simmock):
    simmock.inject(Fault.error(503, nth=4, times=2))
    client.run("plain", lambda lines: "Hello")
    assert endings(simmock) == ["goal_achieved"] * 3


@pytest.mark.parametrize(
    "fault", [Fault.error(429, retry_after=3600), Fault.error(500), Fault.wrong_body("[]")], ids=str
)
def test_it_does_not_retry_the_rest(client, simmock, fault):
    simmock.inject(fault)
    with pytest.raises(ClientError):
        client.run("plain", lambda lines: "Hello")
    assert len(simmock.journal()) == 1


@pytest.mark.parametrize(
    ("fault", "status", "text"),
    [
        (Fault.wrong_body("null"), 200, "null"),
        (Fault(kind="error", status=502, body="<h1>Down</h1>"), 502, "<h1>Down</h1>"),
    ],
)
def test_a_fault_can_bring_its_own_body(api, fault, status, text):
    api.mock.inject(fault)
    response = api.look_up()
    assert (response.status_code, response.text) == (status, text)


@pytest.mark.parametrize("key", ["SECRET-123\n", " SECRET-123", "SECRET\r\n123", "SECRET-€"])
@pytest.mark.parametrize("make", [NetraClient, lambda url, key: FutureAgiClient(url, "k", key)])
def test_a_key_that_fits_no_header_is_refused_and_not_shown(simmock, make, key):
    with pytest.raises(ClientError, match="cannot go in a header") as raised:
        make(simmock.url, key).run("plain", lambda lines: "Hi")
    assert "SECRET" not in f"{raised.value} {raised.value.__context__}"
