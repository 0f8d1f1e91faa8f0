"""`simmock serve`: starting, options, and following edits."""

import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from simmock.mockserver.app import create_app
from simmock.mockserver.http.serving.server import Server
from simmock.mockserver.state.mock import Mock
from tests.support import checked, scripted
from tests.support.api import Api
from tests.support.cli import eventually, serving, simmock, write


def test_it_answers_as_soon_as_it_has_printed_its_url(tmp_path):
    with serving(write(tmp_path / "d.json", checked())) as api:
        api.run()
        assert api.report()["passed"] is True


def test_the_options_reach_the_mock(tmp_path):
    options = [
        "--api-key",
        "test-api-key",
        "--secret-key",
        "test-secret-key",
        "--quirk",
        "camel-case",
    ]
    with serving(write(tmp_path / "d.json", checked()), *options) as api:
        assert "runTestId" in api.look_up().json()["result"]
        assert api.as_key("other").look_up().status_code == 401


def test_a_busy_port_is_one_message_and_exit_2():
    with socket.create_server(("127.0.0.1", 0)) as held:
        port = held.getsockname()[1]
        result = simmock("serve", "--port", port)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert f"port {port}" in result.stderr


def test_two_mocks_never_share_a_port():
    with serving() as api:
        assert simmock("serve", "--port", api.port).returncode == 2


def test_thirty_servers_start_at_once():
    with ExitStack() as stack, ThreadPoolExecutor(30) as pool:
        servers = list(
            pool.map(lambda _: stack.enter_context(Server(create_app(Mock()))), range(30))
        )
        assert len({server.url for server in servers}) == 30
        assert all(Api(server.url).get("/__mock__/health").ok for server in servers)


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        (
            "simmock.mockserver.app, simmock.mockserver.http.serving.server",
            "schemathesis hypothesis pytest requests simmock.mockserver.english",
        ),
        ("simmock.cli", "flask pydantic yaml requests"),
        ("simmock.pytest_plugin", "mockserver contracts flask pydantic"),
        ("simmock; simmock.MockServer", "schemathesis hypothesis"),
    ],
)
def test_nothing_heavy_is_imported_before_it_is_needed(module, unwanted):
    code = f"import sys; import {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(unwanted.split()).isdisjoint(loaded)


def test_edits_are_followed_and_a_broken_one_keeps_the_last_good_version(tmp_path):
    def opening(name="plain"):
        return api.initiate(api.calls(name)[0]).json()["result"]["output_message"][0]["content"]

    file = write(tmp_path / "d.json", checked())
    with serving(tmp_path) as api:
        news = api.process.stderr.readline
        news()
        [under_way] = api.calls()
        api.initiate(under_way)

        write(file, scripted(script=["Edited."]))
        assert "Reloaded 'plain'" in news()
        assert opening() == "Edited."
        assert api.say(under_way).json()["result"]["output_message"][0]["content"] == "Reply 1"

        write(file, scripted(max_turn=3))
        assert "max_turns" in news()
        assert opening() == "Edited."

        write(tmp_path / "new.json", checked("new"))
        eventually(lambda: api.look_up("new").ok)
        write(tmp_path / "twin.json", scripted("new", script=["Twin."]))
        eventually(lambda: "same name" in news())
        assert opening("new") == "Hello, I need help."

        (tmp_path / "new.json").unlink()
        eventually(lambda: "twin.json." in news())
        assert opening("new") == "Twin."

        file.unlink()
        eventually(lambda: not api.look_up().ok)
