"""The agent's own calls, over HTTP and through the providers' real packages."""

import gzip
import json
import os
import re
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import anthropic
import openai
import pytest
import requests
from google import genai
from hypothesis import given, settings
from hypothesis import strategies as st

from simmock import InputError, MockServer
from simmock.mockserver.llm.hub import Models
from simmock.mockserver.llm.tape import Tape
from tests.proxy.support import raw_upstream
from tests.support import ROOT, scripted
from tests.support.api import Api
from tests.support.cli import eventually, serving
from tests.support.model_server import KEY, ModelServer, Raw, delta, stream
from tests.support.tls import self_signed

CHAT = "/v1/chat/completions"
HELLO = [{"role": "user", "content": "Hello"}]


@contextmanager
def taped(tape, **options):
    """A mock whose `.call` posts a model call. The test looks at the findings itself."""
    with MockServer(tape=tape, **options).serving() as mock:

        def call(text="Hello", path=CHAT, key=KEY, options=None, headers=None, **body):
            body = {"model": "m", "messages": [{"role": "user", "content": text}], **body}
            headers = {"authorization": f"Bearer {key}"} | (headers or {})
            return api.post(path, body, headers=headers, **options or {})

        api = mock.api = Api(mock.url)
        mock.call = call
        mock.rules = lambda: [finding.rule for finding in mock.report().findings]
        yield mock


def stored(tape):
    return "".join(file.read_text(encoding="utf-8") for file in sorted(tape.glob("*")))


def every_kind_of_call():
    with openai.OpenAI() as gpt, anthropic.Anthropic() as claude:
        chat = {"model": "m", "messages": HELLO}
        results = [
            gpt.chat.completions.create(**chat),
            *gpt.chat.completions.create(**chat, stream=True),
            gpt.responses.create(model="m", input=HELLO),
            *gpt.responses.create(model="m", input=HELLO, stream=True),
            gpt.embeddings.create(model="m", input="Hello"),
            claude.messages.create(**chat, max_tokens=9),
        ]
        with claude.messages.stream(**chat, max_tokens=9) as events:
            results.append(events.get_final_message())
    return [each.to_json(warnings=False) for each in results]


def test_the_real_packages_replay_every_kind_of_call_with_the_server_stopped(
    model, tape, monkeypatch
):
    with MockServer(tape=tape, record=True) as mock:
        recorded = every_kind_of_call()
    usage = mock.report().models
    assert (usage.recorded, usage.agent.input_tokens, usage.agent.output_tokens) == (7, 70, 30)
    assert {call.path for call in model.calls} == {
        CHAT,
        "/v1/responses",
        "/v1/embeddings",
        "/v1/messages",
    }
    assert all(KEY in str(call.headers) for call in model.calls)
    model.stop()
    monkeypatch.delenv("OPENAI_API_KEY")
    with MockServer(tape=tape) as mock:
        assert KEY not in (os.environ["OPENAI_API_KEY"], os.environ["ANTHROPIC_API_KEY"])
        assert every_kind_of_call() == recorded
    replayed = mock.report().models
    assert (replayed.replayed, replayed.agent, replayed.unused) == (7, usage.agent, [])
    assert "OPENAI_API_KEY" not in os.environ
    assert os.environ["OPENAI_BASE_URL"] == model.env["OPENAI_BASE_URL"]


def azure_and_gemini_calls():
    with openai.AzureOpenAI(api_version="2024-10-21") as azure, genai.Client() as gemini:
        results = [
            azure.chat.completions.create(model="m", messages=HELLO),
            *azure.chat.completions.create(model="m", messages=HELLO, stream=True),
        ]
        parts = [
            gemini.models.generate_content(model="m", contents="Hello"),
            *gemini.models.generate_content_stream(model="m", contents="Hello"),
        ]
    return [each.to_json(warnings=False) for each in results] + [each.text for each in parts]


def test_azure_and_gemini_are_taped_through_their_own_variables(model, tape, monkeypatch):
    theirs = {
        "AZURE_OPENAI_ENDPOINT": f"{model.url}/resource",
        "AZURE_OPENAI_API_KEY": "azure-key-1234",
        "GOOGLE_GEMINI_BASE_URL": f"{model.url}/google",
        "GEMINI_API_KEY": "gemini-key-1234",
    }
    for name, value in theirs.items():
        monkeypatch.setenv(name, value)
    with MockServer(tape=tape, record=True) as mock:
        recorded = azure_and_gemini_calls()
    assert (mock.report().findings, mock.report().models.agent.input_tokens) == ([], 40)
    azure, _, gemini, _ = model.calls
    assert azure.path == "/resource/openai/deployments/m/chat/completions?api-version=2024-10-21"
    assert azure.headers["api-key"] == "azure-key-1234"
    assert re.fullmatch(r"/google/v1\w*/models/m:generateContent", gemini.path)
    assert gemini.headers["x-goog-api-key"] == "gemini-key-1234"
    model.stop()
    for name in theirs:
        monkeypatch.delenv(name)
    with MockServer(tape=tape) as mock:
        assert os.environ["GOOGLE_GEMINI_BASE_URL"].startswith(mock.url)
        assert azure_and_gemini_calls() == recorded


@pytest.mark.parametrize("version", ["", "/v1"])
def test_messages_are_taped_without_the_version_as_the_ai_sdk_posts_them(
    model, tape, monkeypatch, version
):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url + version)
    with taped(tape, record=True) as mock:
        answer = mock.call(path="/messages").json()
    assert (answer["type"], model.calls[0].path) == ("message", "/v1/messages")
    with taped(tape) as mock:
        assert mock.call(path="/messages").json() == answer


def test_replay_gives_every_provider_a_dummy_key(model, tape, monkeypatch):
    names = ["GROQ_API_KEY", "GEMINI_API_KEY", "AZURE_OPENAI_API_KEY", "ANTHROPIC_AUTH_TOKEN"]
    for name in [*names, "WEATHER_API_KEY"]:
        monkeypatch.setenv(name, KEY)
    tape.mkdir()
    with MockServer(tape=tape):
        assert [name for name, value in os.environ.items() if value == KEY] == ["WEATHER_API_KEY"]
        assert all(os.environ[name] for name in names)


def test_any_answer_replays_byte_for_byte(model, tape):
    answers = {}
    with taped(tape, record=True) as mock:

        @settings(max_examples=25)
        @given(st.lists(st.text()), st.sampled_from([b"\n", b"\r\n"]), st.integers(1, 90))
        def record(texts, newline, size):
            events = stream(*map(delta, texts), "[DONE]", b": a comment\n\n")
            body = b"".join(events.chunks).replace(b"\n", newline)
            chunks = [body[start : start + size] for start in range(0, len(body), size)]
            model.next.append(events._replace(chunks=chunks))
            prompt = f"{len(answers)} {texts} \ud83d"
            answers[prompt] = body
            assert mock.call(prompt).content == body

        record()
    with taped(tape) as mock:
        assert {prompt: mock.call(prompt).content for prompt in answers} == answers


def test_a_call_is_found_by_its_content_and_not_its_spelling_or_order(model, tape):
    with taped(tape, record=True) as mock, ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda n: mock.call(f"é {n}", top_p=1.0).content, range(16)))
    assert len(set(answers)) == 16
    with taped(tape) as mock:
        for n in reversed(range(16)):
            body = f'{{ "top_p":1, "messages":[{{"content":"é {n}","role":"user"}}],"model":"m"}}'
            assert mock.api.post(CHAT, data=body.encode()).content == answers[n]
        assert mock.call("é 1", top_p=0.5).status_code == 400
        assert mock.call("é 1", path="/v1/responses", top_p=1).status_code == 400


@pytest.mark.parametrize("streamed", [False, True])
def test_identical_calls_get_an_answer_each_and_replay_in_order(model, tape, streamed):
    def three(mock):
        return [mock.call(stream=streamed).content for _ in range(3)]

    with taped(tape, record=True) as mock:
        answers = three(mock)
    assert len(set(answers)) == 3
    with taped(tape, record=True) as mock:
        assert (three(mock), len(model.calls)) == (answers, 3)
    with taped(tape) as mock:
        assert (three(mock), mock.rules()) == (answers, [])
        assert mock.call(stream=streamed).status_code == 400
        assert "not this many times" in mock.report().findings[0].message


@pytest.mark.parametrize("alike", [False, True])
def test_identical_calls_at_once_replay_only_if_their_answers_agree(model, tape, alike):
    both = threading.Barrier(2, timeout=20)
    model.agent = lambda call: f"Answer {both.wait() * (not alike)}"
    with taped(tape, record=True) as mock, ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: Api(mock.url).post(CHAT, {"messages": HELLO}), range(2)))
        assert mock.rules() == ([] if alike else ["tape.ordered"])
    with taped(tape) as mock:
        assert mock.api.post(CHAT, {"messages": HELLO}).ok is alike
        said = [each.message[:20] for each in mock.report().findings]
        assert said == ([] if alike else ["Replay is ambiguous."])


def two_customers(tape, order, *, at_once=False, **options):
    """Each conversation starts with the same call, as with `conversations.create()`."""
    data, answers = scripted(size=2), {}
    with MockServer(data, tape=tape, **options).serving() as mock:
        api = Api(mock.url)
        calls = api.calls()
        for number in order if at_once else ():
            api.initiate(calls[number])
        for number in order:
            if not at_once:
                api.initiate(calls[number])
            answers[number] = api.post(CHAT, {"messages": HELLO}).text
            while not at_once and not api.say(calls[number]).json()["result"]["chat_ended"]:
                pass
        return answers, [each for each in mock.report().findings if each.rule.startswith("tape")]


def test_each_conversation_gets_its_own_answer_in_any_order_or_alone(model, tape):
    answers, _ = two_customers(tape, [0, 1], record=True)
    assert answers[0] != answers[1]
    assert two_customers(tape, [1, 0]) == (answers, [])
    assert two_customers(tape, [1]) == ({1: answers[1]}, [])
    _, [finding] = two_customers(tape, [0, 1], at_once=True)
    assert finding.message.startswith("Replay is ambiguous. 2 identical calls")
    assert "plain / s1" in finding.message


def test_recording_one_at_a_time_mends_an_ambiguous_tape(model, tape):
    _, [warning] = two_customers(tape, [0, 1], at_once=True, record=True)
    assert (warning.rule, two_customers(tape, [0, 1])[1][0].rule) == (
        "tape.ordered",
        "tape.answers",
    )
    answers, findings = two_customers(tape, [0, 1], record=True)
    assert (findings, two_customers(tape, [1, 0])) == ([], (answers, []))


def test_a_replay_that_the_agent_bypasses_fails(model, tape):
    two_customers(tape, [0], record=True)
    for scenarios, rules in (("s1", ["tape.used"]), ("s2", [])):
        with MockServer(scripted(size=2), tape=tape, scenarios=scenarios).serving() as mock:
            Api(mock.url).run()
            assert [each.rule for each in mock.report().findings] == rules


TOO_LONG = Raw([b'{"error": {"code": "context_length_exceeded"}}'], 400)


@pytest.mark.parametrize("answer", [TOO_LONG, stream(delta("It ends"), delta(" cleanly."))])
def test_a_refused_request_and_a_stream_without_done_are_recorded(model, tape, answer):
    model.next.append(answer)
    for record in (True, False):
        with taped(tape, record=record) as mock:
            got = mock.call()
            assert (got.status_code, got.content) == (answer.status, b"".join(answer.chunks))
            assert mock.rules() == []


def test_recording_again_asks_again_after_an_error_and_keeps_it_until_then(model, tape):
    model.next += [TOO_LONG, Raw([b"{}"], 500), "Fine."]
    for status, kept in ((400, "exceeded"), (500, "exceeded"), (200, "Fine.")):
        with taped(tape, record=True) as mock:
            assert mock.call().status_code == status
        [file] = tape.iterdir()
        assert kept in file.read_text()


def test_a_stream_is_passed_on_as_it_comes(model, tape):
    first_seen = threading.Event()
    model.next.append(stream(delta("one"), lambda: first_seen.wait(60), delta("two"), "[DONE]"))
    with taped(tape, record=True) as mock:
        chunks = mock.call(options={"stream": True, "timeout": 10}).iter_content(None)
        assert b"one" in next(chunks)
        assert not tape.exists()
        first_seen.set()
        assert any(b"[DONE]" in chunk for chunk in chunks)
        assert "two" in stored(tape)


def test_a_retry_does_not_wait_behind_the_call_that_timed_out(model, tape):
    never = threading.Event()
    model.agent = lambda call: "late" if len(model.calls) == 1 and never.wait(60) else "prompt"
    with taped(tape, record=True) as mock:
        with pytest.raises(requests.Timeout):
            mock.call(options={"timeout": 0.5})
        assert "prompt" in mock.call(options={"timeout": 10}).text
        never.set()
        assert mock.rules() == []


ANTHROPIC_ERROR = {"type": "error", "error": {"type": "overloaded_error"}}
FAILED_RESPONSE = {"type": "response.failed", "response": {"error": {"code": "server_error"}}}


@pytest.mark.parametrize(
    "answer",
    [
        Raw([b'{"error": {"message": "Slow down."}}'], 429, {"retry-after": "7"}),
        Raw([b"{}"], 500),
        Raw([b'{"error": {"message": "Who are you?"}}'], 401),
        Raw([b'{"error": {"message": "API key not valid."}}'], 400),
        Raw([b'{"error": {"message": "No credit."}}']),
        Raw([b"<html>Log in</html>"], headers={"content-type": "text/html"}),
        Raw([b"\xff\xfe"], headers={"content-type": "audio/mpeg"}),
        Raw([]),
        stream({"type": "message_start"}, {"type": "ping", "text": "[DONE]"}),
        stream(delta("a"), {"error": {"message": "Oops."}}, "[DONE]"),
        stream({"type": "message_start"}, ANTHROPIC_ERROR),
        stream(FAILED_RESPONSE, "[DONE]"),
    ],
)
def test_an_error_is_passed_on_and_not_recorded(model, tape, answer):
    model.next.append(answer)
    with taped(tape, record=True) as mock:
        got = mock.call()
        assert (got.status_code, got.content) == (answer.status, b"".join(answer.chunks))
        assert answer.headers.items() <= {k.lower(): v for k, v in got.headers.items()}.items()
        assert (stored(tape), eventually(mock.rules)) == ("", ["tape.complete"])
        assert mock.call().ok
        assert (mock.rules(), len(list(tape.iterdir()))) == ([], 1)


def test_a_connection_that_drops_is_not_recorded(model, tape):
    model.next += [stream(delta("cut"), None), Raw([b'{"id"', None])]
    with taped(tape, record=True) as mock:
        with pytest.raises(requests.exceptions.ChunkedEncodingError):
            mock.call()
        assert mock.call().status_code == 502
        model.stop()
        assert model.url in mock.call().json()["error"]["message"]
        assert (stored(tape), mock.rules()) == ("", ["tape.complete"])


def test_a_miss_shows_the_nearest_request_and_contacts_nobody(model, tape):
    preamble = "Be kind. " * 50
    with taped(tape, record=True) as mock:
        for text in ("Track parcel 7", f"{preamble}Today is Monday.\nRefund it", "Cancel it"):
            mock.call(text)
    with taped(tape) as mock:
        with openai.OpenAI(base_url=f"{mock.url}/v1") as client:
            messages = [{"role": "user", "content": f"{preamble}Today is Friday.\nRefund it"}]
            with pytest.raises(openai.BadRequestError, match="not on the tape"):
                client.chat.completions.create(model="m", messages=messages)
        [finding] = mock.report().findings
        with pytest.raises(AssertionError, match=r"tape\.answers"):
            mock.verify()
    _, old, new = finding.message.split("\n")
    assert (finding.level, finding.count, len(model.calls)) == ("must", 1, 3)
    assert old.startswith("- messages[0].content: …")
    assert old.endswith('Be kind. Today is Monday."')
    assert len(old) < 80
    assert new == old.replace("- ", "+ ").replace("Monday", "Friday")


def test_a_long_difference_is_cut_short(model, tape):
    for record, word in ((True, "old"), (False, "new")):
        with taped(tape, record=record) as mock:
            mock.call("\n".join(f"{word} {number} " * 50 for number in range(6)))
    _, *shown, rest = mock.report().findings[0].message.split("\n")
    assert ([line[0] for line in shown], rest) == (["-", "+"] * 4, "(2 more lines differ)")
    assert max(map(len, shown)) < 150


def test_a_changed_prompt_is_shown_once(model, tape):
    for record, day in ((True, "Monday"), (False, "Friday")):
        with taped(tape, record=record) as mock:
            for number in range(30):
                mock.call(f"Today is {day}.\nWhere is order {number}?")
    [finding] = mock.report().findings
    assert (finding.count, finding.message.count("Friday")) == (30, 1)


@pytest.mark.parametrize("while_recording", [(), r"\d{4}-\d\d-\d\d"])
def test_ignored_text_may_vary(model, tape, while_recording):
    with taped(tape, record=True, tape_ignore=while_recording) as mock:
        answer = mock.call("It is 2026-01-02. Hello").content
    assert "2026-01-02" in model.calls[0].prompt
    with taped(tape, tape_ignore=["x*", r"\d{4}-\d\d-\d\d"]) as mock:
        assert mock.call("It is 2027-03-04. Hello").content == answer
        assert mock.report().models.unused == []
        assert mock.call("It is 2027-03-04. Bye").status_code == 400


def test_no_credential_is_stored(model, tape, monkeypatch):
    own, gateway, in_query = "sk-own/9f8e7d6c5b4a", "gateway-1a2b3c4d", "query-5e6f7a8b"
    login = model.url.replace("//", "//me:password-9c0d@")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", f"{login}?api-key=3e4f5a6b-3e4f")
    secrets = [KEY, own, gateway, in_query, "password-9c0d", "3e4f5a6b-3e4f"]
    model.agent = lambda call: " ".join(secrets)  # streamed six characters at a time
    calls = [
        {"path": f"{path}?key={in_query}", "stream": streamed}
        for path in (CHAT, "/v1/messages", "/v1/responses")
        for streamed in (False, True)
    ]
    with taped(tape, record=True) as mock:
        for call in calls:
            prompt = json.dumps(own).replace("/", r"\/")
            assert mock.call(prompt, key=own, headers={"x-gateway-token": gateway}, **call).ok
    assert model.calls[2].path == f"/v1/messages?key={in_query}&api-key=3e4f5a6b-3e4f"
    assert model.calls[2].headers["authorization"].startswith("Basic ")
    pieces = {secret[start : start + 6] for secret in secrets for start in range(len(secret) - 5)}
    assert [piece for piece in pieces if piece in stored(tape).replace("stand-in", "")] == []
    with taped(tape) as mock:
        for call in calls:
            assert "*** *** ***" in mock.call('"other-key-123"', key="other-key-123", **call).text


def test_credentials_in_a_body_are_sent_on_and_not_stored(model, tape):
    def body(secret):
        tool = {"authorization": f"{secret}1", "headers": {"Authorization": f"Bearer {secret}2"}}
        server = {"authorization_token": f"{secret}3", "url": f"http://mcp/?token={secret}4"}
        return {"tools": [tool], "mcp_servers": [server]}

    model.agent = lambda call: "It refused mcp-secret-2."
    with taped(tape, record=True) as mock:
        assert mock.call(**body("mcp-secret-")).ok
    assert body("mcp-secret-").items() <= model.calls[0].body.items()
    assert "mcp-secret" not in stored(tape)
    with taped(tape) as mock:
        assert "It refused ***." in mock.call(**body("other")).text


@pytest.mark.parametrize("cut", [None, -3])
def test_the_journal_and_findings_hide_credentials_in_a_body(cut):
    agent = {"agent_name": "A", "agent_type": "text", "commit_message": "First"}
    secrets = {"api_key": "provider-secret-1", "livekit_api_secret": "provider-secret-2"}
    with MockServer().serving() as mock:
        for body in (agent | secrets, agent | {"agent_type": "provider-secret-1"} | secrets):
            Api(mock.url).post(
                "/simulate/agent-definitions/create/",
                data=json.dumps(body)[:cut],
                headers={"content-type": "application/json"},
            )
        shown = f"{mock.journal()} {mock.report().findings}"
    assert "livekit_api_secret" in shown
    assert "provider-secret" not in shown


def test_calls_go_only_to_the_configured_upstream(model, tape, monkeypatch):
    with ModelServer() as other:
        monkeypatch.setenv("HTTP_PROXY", other.url)
        monkeypatch.setenv("NO_PROXY", "")
        model.next.append(Raw([], 307, {"location": other.url + CHAT}))
        with taped(tape, record=True) as mock:
            assert "location" not in mock.call().headers
            assert mock.call(headers={"host": other.url.removeprefix("http://")}).ok
            assert mock.call(path="/v1/%2e%2e%2fadmin").status_code == 404
            assert mock.call(headers={"origin": "https://shop.example"}).status_code == 403
            assert mock.call(headers={"host": "shop.example"}).status_code == 403
        assert (len(model.calls), other.calls) == (2, [])


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_remote_provider_is_reached_through_the_http_proxy(model, tape, monkeypatch, scheme):
    tls, certificate = self_signed(tape.parent)
    answer, inside = b'HTTP/1.1 200 OK\r\nContent-Length: 8\r\n\r\n{"a": 1}', []

    def tunnel(peer):
        peer.sendall(b"HTTP/1.1 200 Connection established\r\n\r\n")
        with tls.wrap_socket(peer.dup(), server_side=True) as secured:
            inside.append(secured.recv(1 << 16))
            secured.sendall(answer)

    place = model.url.removeprefix("http://")
    with raw_upstream(tunnel if scheme == "https" else answer) as proxy:
        monkeypatch.setattr("simmock.mockserver.addresses.BaseUrl.is_local", False)
        monkeypatch.setenv("OPENAI_BASE_URL", f"{scheme}://{place}/v1")
        monkeypatch.setenv(f"{scheme}_proxy", proxy.url.replace("//", "//me:word@"))
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        with taped(tape, record=True) as mock:
            assert (mock.call().json(), mock.rules(), model.calls) == ({"a": 1}, [], [])
    first = f"CONNECT {place} " if inside else f"POST http://{place}{CHAT} "
    assert proxy.requests[0].decode().startswith(first)
    assert b"proxy-authorization: Basic bWU6d29yZA==" in proxy.requests[0]
    assert [b"proxy-auth" in each for each in inside] == ([False] if scheme == "https" else [])


def test_a_compressed_answer_is_recorded_plain(model, tape):
    headers = {"content-type": "application/json", "content-encoding": "gzip"}
    model.next.append(Raw([gzip.compress(b'{"a": 1}')], headers=headers))
    for record in (True, False):
        with taped(tape, record=record) as mock:
            assert mock.call().json() == {"a": 1}


def test_with_a_token_only_its_holder_may_record(model, tape):
    body, token = {"model": "m", "messages": HELLO}, "the-token-of-serve"
    with serving("--tape", tape, "--record", "--token", token) as api:
        refused = api.post(CHAT, body, headers={"authorization": f"Bearer {KEY}"})
        assert (refused.status_code, model.calls) == (401, [])
        answer = api.post(CHAT, body, headers={"authorization": f"Bearer {token}"})
    [call] = model.calls
    assert call.headers["authorization"] == f"Bearer {KEY}"
    assert token not in str(call.headers) + stored(tape)
    with serving("--tape", tape, "--token", token) as api:
        assert api.post(CHAT, body).content == answer.content
        assert "Hello" not in api.post(CHAT, {"model": "m", "messages": []}).text


def test_forwarding_to_itself_is_an_error_and_not_a_hang(model, tape, monkeypatch):
    with taped(tape, record=True) as mock:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{mock.url}/v1")
        mock.reset(tape=tape, record=True)
        assert "came back to the same tape" in mock.call().text


def test_a_reset_inside_the_block_still_forwards_to_the_real_server(model, tape):
    with MockServer(tape=tape, record=True) as mock:
        mock.reset(tape=tape / "second", record=True)
        with openai.OpenAI() as client:
            client.embeddings.create(model="m", input="Hello")
    assert len(list((tape / "second").iterdir())) == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<<<<<<< HEAD", "Expecting value"),
        ("[]", "not a recorded call"),
        ('{"version": 3}', "needs a newer simmock"),
    ],
)
def test_a_damaged_file_is_named_and_kept(model, tape, content, cause):
    with taped(tape, record=True) as mock:
        mock.call()
    [file] = tape.iterdir()
    file.write_text(content)
    with taped(tape, record=True) as mock:
        assert mock.call().status_code == 400
        [finding] = mock.report().findings
    assert cause in finding.message
    assert str(file) in finding.message
    assert file.read_text() == content


def test_a_tape_of_version_1_replays_even_after_an_editor_saved_it(tape):
    shutil.copytree(Path(__file__).with_name("tape-v1"), tape)
    for file in tape.iterdir():
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    with taped(tape) as mock:
        assert mock.call("Héllo", stream=True, top_p=0.5).text.endswith("data: [DONE]\n\n")
        assert mock.call("Héllo", path="/v1/messages?beta=true").json()["type"] == "message"
        assert mock.call("Héllo", path="/v1/messages?beta=true").ok  # it kept one answer for all


def test_version_1_does_not_take_the_users_and_the_judges_calls_for_the_agents():
    tape = Path(__file__).with_name("tape-v1-roles")
    callers = sorted(each.caller for each in Tape(tape, False, []).entries())
    assert callers == ["judge", "judge", "user", "user"]
    with MockServer(scripted(), tape=tape) as mock:  # an agent with no model has bypassed nothing
        Api(mock.url).run()
        mock.report().assert_passed(protocol_only=True)


def test_recording_gives_an_answer_of_version_1_to_the_first_call_only(model, tape):
    shutil.copytree(Path(__file__).with_name("tape-v1"), tape)

    def twice(**options):
        with taped(tape, **options) as mock:
            return [mock.call("Héllo", path="/v1/messages?beta=true").content for _ in range(2)]

    first, second = twice(record=True)
    assert (first != second, len(model.calls), twice()) == (True, 1, [first, second])


def test_the_examples_files_are_named_and_written_as_they_were_released():
    folder = ROOT / "examples" / "model_agent" / "tape"
    written = {each.new_name(): each.to_bytes() for each in Tape(folder, False, []).entries()}
    assert written == {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize(
    "body", [b"--boundary", b"[" * 100_000, b"[" * 600 + b"]" * 600, b"\xff"], ids=len
)
def test_a_body_that_is_not_json_or_is_too_deep_is_refused(model, tape, body):
    with taped(tape, record=True) as mock:
        assert "nested" in mock.api.post("/v1/audio/transcriptions", data=body).text
        assert (mock.rules(), model.calls) == (["tape.answers"], [])


def test_traces_are_not_model_calls(model, tape):
    with taped(tape, record=True) as mock:
        assert mock.api.post("/v1/traces", {"resourceSpans": []}).ok
    assert model.calls == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tape": "nowhere"}, "no tape at nowhere"),
        ({"tape": __file__}, "a tape is a folder"),
        ({"tape": ""}, "--tape is empty"),
        ({"record": True}, "needs --tape"),
        ({"tape": ".", "tape_ignore": "("}, "not a regex"),
        ({"user_model": "m", "model_url": "localhost:11434"}, "--model-url must be a URL"),
        ({"model_url": "http://127.0.0.1/v1"}, "needs --user-model"),
        ({"user_model": "m", "model_timeout": 0}, "--model-timeout"),
        ({"user_model": "m", "model_concurrency": 0}, "--model-concurrency"),
        ({"judge_model": "m"}, "OPENAI_API_KEY is not set"),
    ],
)
def test_bad_options(options, message, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_API_BASE"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(InputError, match=message):
        MockServer(**options)


def test_a_recording_that_cannot_be_written_fails_the_run(model, tape, monkeypatch):
    broke = Models.broke

    def slowly(*args):  # the fault must be known by the time that the client has its answer
        time.sleep(0.2)
        broke(*args)

    monkeypatch.setattr(Models, "broke", slowly)
    with taped(tape / "inner", record=True) as mock:
        tape.write_text("in the way")
        mock.call()
        tape.unlink()
        assert mock.rules() == ["tape.answers"]


def test_an_answer_that_held_a_key_is_warned_of(model, tape):
    model.next.append(f"The key is {KEY}.")
    with taped(tape, record=True) as mock:
        mock.call(path=f"{CHAT}?code=azure-function-key")
        assert mock.rules() == ["tape.exact"]
    assert "azure-function-key" not in stored(tape)
