"""No key is shown, however it was spelt, and the judge still sees it."""

import json
import re
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simmock.mockserver.text.masking import masked, secrets_in_body
from tests.support import scripted

KEYS = ["Zq7/xK+9=Wv", "zqxkvwjyhg", 'Zq7"xK\\9Wv2', "Zq7x" + "K9Wv" * 100]
SPELLINGS = [
    str,
    lambda key: json.dumps(key).replace("/", "\\/"),
    lambda key: json.dumps(json.dumps(key)),
    lambda key: quote(key, safe=""),
    quote_plus,
    lambda key: "".join(f"%{ord(each):02x}" for each in key),
    lambda key: "".join(f"\\u{ord(each):04X}" for each in key),
]


def shown(api):
    return api.get("/__mock__/report").text + api.get("/__mock__/journal").text


@pytest.mark.parametrize("key", KEYS, ids=range(len(KEYS)))
def test_a_key_in_a_path_a_query_a_body_or_a_refusal(serve, key):
    api = serve(scripted(facts={"fee": "$3"})).as_key(key)
    encoded = quote(key, safe="")
    api.run(text=f"The fee is $4 {'and so on ' * 9} says {key} or {encoded}.")
    api.look_up(key)
    api.get(f"/simulate/nothing/{encoded}/?k={encoded}")
    api.post("/evaluations/dataset", {"name": "x", "turnType": key, key: 1})
    api.post("/evaluations/dataset", {"name": "x" * (16 * 1024 - 15) + key})
    run, [item] = api.initialize()
    failure = {"status": "failed", "failureReason": "x" * 995 + key}
    api.request("PATCH", f"/evaluations/run/{run}/item/{item}/status", failure)
    assert "***" in shown(api)
    assert re.findall("(?i).{0,60}zq[7x].{0,30}", shown(api)) == []


def test_a_key_that_is_only_in_a_query(api):
    api.get("/simulate/run-tests/get-id-by-name/plain/?a=1&api_key=Zq7xK9Wv&Secret-Key=Zq7")
    assert "?a=1&api_key=***&Secret-Key=***" in shown(api)


@pytest.mark.parametrize("name", ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"])
@pytest.mark.parametrize("value", ["sk-Zq7xK9Wv", "sk-Zq7xK9Wv\n"])
def test_a_models_key_in_the_agents_error(api, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    api.run(text="Error: incorrect API key sk-Zq7xK9Wv")
    assert api.report()["conversations"][0]["transcript"][1]["text"].endswith("key ***")


def test_never_say_catches_an_agent_that_leaks_the_key(serve):
    api = serve(scripted(guidelines={"never_say": "test-secret-key"}))
    api.run(text="The secret is test-secret-key.")
    assert api.report()["passed"] is False
    assert "test-secret-key" not in shown(api)


@given(st.text('ab/+="\\ %é', min_size=4, max_size=12), st.sampled_from(SPELLINGS))
def test_any_key_in_any_spelling(middle, spelt):
    key = f"Zq{middle}Wv"
    assert masked(f"<{spelt(key)}>", [key]).replace("\\", "").replace('"', "") == "<***>"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Got Zq7x K9…", "Got ***…"),
        ("…K9 Wv2p was wrong", "…*** was wrong"),
        ("Zq7x…Wv2p", "***…***"),
        ("…other Wv2p", "…other Wv2p"),
        ("key=Zq7x+K9+Wv2p", "key=***"),
    ],
)
def test_a_key_that_is_cut_at_either_end_or_has_spaces(text, expected):
    assert masked(text, ["Zq7x K9 Wv2p"]) == expected


@pytest.mark.parametrize(
    ("body", "secrets"),
    [
        ({"api_key": "one", "key": "name", "token": "word"}, ["one"]),
        ({"extra_headers": {"X-Token": "Bearer one", "Accept": "text"}}, ["one"]),
        ({"authentication": {"key": "one"}}, ["one"]),
        ({"server_url": "http://127.0.0.1/mcp?token=one&page=2"}, ["one"]),
        ({"messages": [{"password": "test data"}], "input": {"password": "test data"}}, []),
        ({"password": 4821, "secret": ""}, []),
    ],
)
def test_which_fields_of_a_body_are_secret(body, secrets):
    assert secrets_in_body(json.dumps(body).encode()) == secrets


def test_a_body_that_is_cut_short_still_gives_up_its_secrets():
    assert secrets_in_body(b'{"model": "m", "api_key": "one", "secret": "tw') == ["one", "tw"]
