"""Who may see the pages, and what looking at them must never do."""

import subprocess
import sys

import pytest

from simmock.mockserver.app import create_app
from simmock.mockserver.dashboard.site import address_of
from tests.support import scripted

NEW = "/__mock__/ui/datasets/new"


def crawl(api, visit):
    """Every page that links lead to."""
    pages, pending = {}, ["/"]
    while pending:
        if (path := pending.pop()) not in pages and not path.endswith("/download"):
            pages[path] = visit(api, path)
            pending += [a["href"] for a in pages[path].html.select("a[href^='/']")]
    return pages


def routes(api):
    """One path for each of the dashboard's views, so that a new one is covered too."""
    urls = create_app(api.mock).url_map
    [listing], [run_id] = api.mock.catalog, api.mock.workspaces["test-api-key"].runs
    address = address_of(listing.dataset.scenarios, 0)
    values = {"key": f"0-{listing.id}", "run_id": run_id, "position": 0, "address": address}
    for rule in urls.iter_rules():
        if rule.endpoint.startswith("dashboard.") and "name" not in rule.arguments:
            known = values | {"owner": 1}
            yield urls.bind("").build(rule.endpoint, {name: known[name] for name in rule.arguments})


def test_every_view_needs_the_token(serve):
    api = serve(scripted(), token="open-sesame")
    api.run()
    paths = list(routes(api))
    assert len(paths) >= 12
    for path in paths:
        refused = api.get(path, params={"token": "wrong"})
        assert (refused.status_code, "plain" in refused.text) == (401, False)
        assert not refused.cookies
    assert api.get("/", params={"token": "open-sesame"}).headers["Location"] == "/"
    for path in paths:
        page = api.get(path, allow_redirects=True)  # by the cookie
        status = {"restore": 404, "undo": 409}.get(path.rpartition("/")[2], 200)
        assert (page.status_code, "open-sesame" in page.text) == (status, False)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.invalid"},
        {"Origin": "null"},
        {"Host": "other.invalid"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_site_can_neither_read_nor_send_a_form(serve_file, visit, folder, headers):
    api = serve_file(scripted())
    assert visit(api, headers=headers).status == 403
    assert visit(api, NEW).submit(name="planted", headers=headers).status == 403
    form = visit(api).follow("plain").follow("Edit dataset")
    assert form.submit(action="delete", headers=headers).status == 403
    assert list(folder.iterdir()) == [api.file]


@pytest.mark.parametrize("path", ["/", "/__mock__/ui/runs/9/gone"])
def test_pages_allow_no_outside_source_and_no_frame(api, path):
    headers = api.get(path).headers
    policy = headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert headers["Content-Type"] == "text/html; charset=utf-8"


def test_browsing_leaves_no_trace(api, visit):
    api.run()
    journal, report = api.mock.journal(), api.report()
    assert {page.status for page in crawl(api, visit).values()} == {200}
    for path in ("/favicon.ico", "/apple-touch-icon.png", "/.well-known/appspecific/x.json"):
        assert api.get(path).status_code == 204
    assert api.get("/__mock__/ui/nowhere").status_code == 404
    assert (api.mock.journal(), api.report()) == (journal, report)
    assert not api.mock.keyless.breaches


def test_no_key_is_shown_wherever_a_client_puts_it(serve, visit):
    api = serve(scripted(), api_key="test-api-key", secret_key="test-secret-key")
    api.run(text="My keys are test-api-key and test-secret-key.")
    api.post("/__mock__/datasets", scripted("own"))
    api.as_key("wrong<key>123").look_up("wrong<key>123")
    api.as_key("").get("/prompts?key=test-api-key")
    pages = crawl(api, visit).values()
    everything = " ".join(page.response.text + page.text for page in pages)
    assert "My keys are *** and ***." in everything
    assert "/prompts?key=***" in everything
    for key in ("test-api-key", "test-secret-key", "wrong<key>123", "wrong%3Ckey"):
        assert key not in everything


def test_a_key_that_is_a_word_of_the_pages_breaks_no_link(api, visit):
    api.as_key("playground").run()
    assert {page.status for page in crawl(api, visit).values()} == {200}


def test_starting_a_mock_compiles_no_template():
    code = (
        "import jinja2; jinja2.Environment.compile = None\n"
        "from simmock.mockserver.app import create_app\n"
        "from simmock.mockserver.state.mock import Mock\n"
        "create_app(Mock())"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
