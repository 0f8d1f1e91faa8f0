"""What browsers and HTTP libraries add of their own accord."""

import gzip

import pytest

PATH = "/evaluations/dataset"
ASKS = {"access-control-request-method": "POST", "access-control-request-headers": "x-api-key"}


@pytest.mark.parametrize("path", [PATH, "/__mock__/datasets"])
def test_a_compressed_body_is_refused_by_its_encodings_name(api, path):
    headers = {"content-encoding": "gzip", "content-type": "application/json"}
    response = api.post(path, data=gzip.compress(b'{"name": "x"}'), headers=headers)
    assert response.status_code == 415
    assert "compressed with 'gzip'" in response.text


@pytest.mark.parametrize("origin", ["http://localhost:5173", "http://127.0.0.1", "http://[::1]:80"])
def test_a_page_on_loopback_may_call_the_simulation_apis(api, origin):
    preflight = api.request("OPTIONS", PATH, headers=ASKS | {"origin": origin})
    assert preflight.ok
    assert preflight.headers["access-control-allow-headers"] == "x-api-key"
    answer = api.post(PATH, {"name": "x"}, headers={"origin": origin})
    for response in (preflight, answer):
        assert response.headers["access-control-allow-origin"] == origin
    assert api.rules_broken() == []


@pytest.mark.parametrize(
    ("path", "origin"),
    [
        (PATH, "https://example.com"),
        (PATH, "http://localhost.example.com"),
        (PATH, "null"),
        ("/__mock__/reset", "http://localhost:5173"),
    ],
)
def test_no_other_page_may_and_none_may_use_the_control_api(api, path, origin):
    preflight = api.request("OPTIONS", path, headers=ASKS | {"origin": origin})
    assert not preflight.ok
    assert "access-control-allow-origin" not in preflight.headers
    assert api.rules_broken() == []
