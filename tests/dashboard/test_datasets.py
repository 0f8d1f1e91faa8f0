"""The list of datasets, a dataset's page, its download and its snippets."""

import os
import subprocess
import sys

import pytest

from simmock.mockserver.datasets import parse_text
from tests.support import scripted
from tests.support.sdks import QUIET, sdk_python

ODD_NAME = 'a/b?c#50% "é" \\ \'\r\nSet-Cookie: x=1'


def names(page):
    return page.texts("a.name")


def test_the_list_covers_every_key_and_filters(serve, visit):
    api = serve(scripted("refunds", 3) | {"tags": ["shop", "a&b"]}, scripted("other"))
    api.post("/evaluations/dataset", {"name": "made", "turnType": "single", "tags": ["shop"]})
    page, listing = visit(api), api.mock.catalog.named("refunds")
    made, _, refunds = page.texts("tbody tr")
    assert made.startswith("made client 1")
    assert refunds == f"refunds {listing.id}Copy multi shop a&b 3 in memory only"
    assert names(page.follow("shop")) == ["made", "refunds"]
    assert names(page.follow("a&b")) == ["refunds"]
    assert names(visit(api, "/?tag=shop&turn_type=single")) == ["made"]
    assert names(visit(api, "/?q=REF")) == ["refunds"]
    assert "No dataset matches" in visit(api, "/?q=nothing").text


def test_a_client_keeps_its_number_when_another_is_reset(api, visit):
    first, second = api.as_key("first"), api.as_key("second")
    first.post("/__mock__/datasets", scripted("same"))
    second.post("/__mock__/datasets", scripted("same"))
    form = visit(api).follow("same").follow("Edit dataset")
    first.post("/__mock__/reset")
    assert form.submit(action="delete").status == 409
    assert visit(api).texts(".badge") == ["client 2"]


def test_scenarios_come_in_pages_and_can_be_searched(serve, visit):
    api = serve(scripted(size=60))
    page = visit(api).follow("plain")
    assert len(page.texts("article .name")) == 25
    assert page.follow("Last").texts("article .name") == [f"s{n}" for n in range(51, 61)]
    assert visit(api, "/__mock__/ui/playground?q=plain+s47").texts("tbody .name") == ["s47"]
    for number in ("0", "-1", "x", "999"):
        assert visit(api, f"/__mock__/ui/playground?page={number}").texts("tbody .name")


@pytest.mark.parametrize(
    ("name", "file"), [(ODD_NAME, "a_bc50_e___Set-Cookie_x1.yaml"), ("返金", "dataset.yaml")]
)
def test_the_download_loads_as_the_same_dataset(serve, visit, name, file):
    api = serve(scripted(name, user_data={"zip": "01234", "country": "NO"}))
    [listing] = api.mock.catalog
    response = api.get(visit(api).html.select_one("a.name")["href"] + "/download")
    assert response.headers["Content-Disposition"] == f"attachment; filename={file}"
    assert parse_text(response.content.decode(), "yaml") == listing.dataset


def snippets(api, visit, nth=0):
    page = visit(api, visit(api).html.select("a.name")[nth]["href"])
    return [code.get_text() for code in page.html.select(".snippet code")]


@pytest.mark.parametrize("own_key", [False, True], ids=["any key", "one key's dataset"])
def test_the_snippets_run_with_the_real_sdks(serve, visit, tmp_path, own_key):
    api = serve() if own_key else serve(scripted("Chat test é"))
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("FI_", "NETRA_"))}
    if own_key:
        api.post("/__mock__/datasets", scripted(ODD_NAME))
        key = "test-api-key"
        environment |= {"FI_API_KEY": key, "FI_SECRET_KEY": "secret", "NETRA_API_KEY": key}
    environment |= QUIET | {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1", "PYTHONUTF8": "1"}
    pythons = (sys.executable, sdk_python("netra-sdk==1.2.2"))
    for python, code in zip(pythons, snippets(api, visit), strict=True):
        assert f'"{api.url}"' in code
        subprocess.run([python, "-c", code], env=environment, cwd=tmp_path, timeout=120, check=True)
    report = (api if own_key else api.as_key("any-key")).report()
    assert [(each["platform"], each["verdict"]) for each in report["conversations"]] == [
        ("futureagi", "not_judged"),
        ("netra", "not_judged"),
    ]
    assert report["findings"] == []
