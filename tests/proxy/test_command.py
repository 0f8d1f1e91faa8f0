"""`simmock proxy` as a command, with the vendors' real SDKs."""

import json
import re
import signal
import sys

import pytest

from simmock import load_datasets
from tests.proxy.support import unused_url
from tests.server_checks.proxy import KEYS, Answer, dataset, invoke, serving
from tests.support import ROOT, scripted
from tests.support.api import Api
from tests.support.cli import eventually, launched
from tests.support.sdks import QUIET, sdk_python

CLIENTS = ROOT / "examples" / "clients"
PAGE = (ROOT / "docs" / "proxy.md").read_text(encoding="utf-8")
ENV = KEYS | QUIET | {"SIMMOCK_DATASET": "plain"}
REFERENCE = [sys.executable, "-m", "simmock.reference"]


def sdk(requirement):
    if requirement == "agent-simulate":
        return [sys.executable, CLIENTS / "futureagi_sdk.py"]
    return [sdk_python(requirement), CLIENTS / "netra_sdk.py"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def through(url, folder, *command, options=()):
    options = ["--json", "report.json", "--record", "run.yaml", *options]
    result = invoke("proxy", url, *options, "--", *command, env=ENV)
    report = json.loads((folder / "report.json").read_text())
    result.rules = sorted({finding["rule"] for finding in report["findings"]})
    return result


def user_lines(conversations):
    return [[m["text"] for m in each["transcript"][:-1:2]] for each in conversations]


@pytest.mark.parametrize("requirement", ["agent-simulate", "netra-sdk==1.2.2", "netra-sdk==0.1.96"])
def test_a_real_sdks_run_is_recorded_and_replays_offline(serve, tmp_path, requirement):
    scripts = [[f"Chat {n}: {{{{name}}}}", "é", {"end": "goal_achieved"}] for n in range(12)]
    hosted = serve(
        {"name": "plain", "scenarios": [{"goal": "Help.", "script": s} for s in scripts]}
    )
    url = hosted.url + "/telemetry" * ("netra" in requirement)
    result = through(url, tmp_path, *sdk(requirement), options=["--strict"])
    assert (result.exit_code, result.rules) == (0, []), result.output
    assert "Recorded 12 conversations in run.yaml" in result.stderr
    replay = ["run", "run.yaml", "--protocol-only", "--json", "replay.json", "--"]
    assert invoke(*replay, *sdk(requirement), env=QUIET).exit_code == 0
    key = KEYS["NETRA_API_KEY" if "netra" in requirement else "FI_API_KEY"]
    replayed = json.loads((tmp_path / "replay.json").read_text())["conversations"]
    assert user_lines(replayed) == user_lines(hosted.as_key(key).report()["conversations"])


def test_the_real_sdk_is_not_blamed_for_the_real_servers_defect(tmp_path):
    with serving(quirks=frozenset(["hidden-scenarios"])) as server:
        result = through(server.url, tmp_path, *sdk("agent-simulate"))
    assert (result.exit_code, result.rules) == (1, ["server.batch.every-scenario"])


def test_no_key_is_shown_or_stored(tmp_path):
    def quotes_the_keys(call):
        if call.given("messages"):
            return Answer(500, {"detail": f"Failed for {call.headers}"})
        answer = call.forward()
        for message in answer.result.get("output_message", ()):
            message["content"] = f"I saw {call.headers['x-secret-key']}"
        return answer

    with serving(quotes_the_keys, dataset(1)) as server:
        result = through(server.url, tmp_path, *REFERENCE, options=["--junit", "report.xml"])
    written = [result.stdout, *(file.read_text() for file in tmp_path.iterdir())]
    assert all("***" in text for text in written)
    assert not any(key in text for key in KEYS.values() for text in written)


@pytest.mark.parametrize("options", [[], ["--rule", "client.close-run"], ["--skip", "run"]])
def test_a_command_that_sends_nothing_never_passes(api, tmp_path, options):
    result = through(api.url, tmp_path, sys.executable, "-c", "", options=options)
    assert (result.exit_code, result.rules) == (1, ["run.something-runs"])
    assert not (tmp_path / "run.yaml").exists()


@pytest.mark.parametrize(
    ("rule", "broken"), [("client.close-run", ["run.something-runs"]), ("client.known-ids", [])]
)
def test_some_chosen_rule_must_be_put_to_the_test(api, tmp_path, rule, broken):
    result = through(api.url, tmp_path, *REFERENCE, options=["--rule", rule])
    assert (result.exit_code, result.rules) == (len(broken), broken)


def test_a_command_that_fails_fails_the_run(api, tmp_path):
    program = "import simmock.reference as r; r.main(); exit(3)"
    result = through(api.url, tmp_path, sys.executable, "-c", program)
    assert (result.exit_code, result.rules) == (1, ["run.command-succeeds"])


def test_an_upstream_that_is_down_fails_the_run(tmp_path):
    holder, url = unused_url()
    with holder:
        result = through(url, tmp_path, *REFERENCE)
    assert (result.exit_code, "server.flow.available" in result.rules) == (1, True)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_without_a_command_a_signal_ends_it_with_a_report(api, tmp_path, number):
    with launched("proxy", api.url, "--record", "run.yaml", cwd=tmp_path) as process:
        Api(re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]).run()
        process.send_signal(number)
        assert (process.wait(20), "PASSED" in process.stdout.read()) == (0, True)
    assert len(load_datasets([tmp_path / "run.yaml"])[0].scenarios[0].script) == 3


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_what_was_recorded_outlives_a_signal_in_mid_run(serve, tmp_path, number):
    hosted = serve(scripted(size=2)).as_key(KEYS["FI_API_KEY"])
    hosted.inject("delay", on="sendMessage", nth=5, seconds=60)
    file = tmp_path / "run.yaml"
    with launched("proxy", hosted.url, "--record", file, "--", *REFERENCE, env=ENV) as process:
        eventually(lambda: len(hosted.mock.journal()) == 8)
        if number == signal.SIGKILL:
            eventually(lambda: file.exists() and "conversation-2" in file.read_text())
        process.send_signal(number)
        assert process.wait(20) in (128 + number, -number)
    assert [len(each.script) for each in load_datasets([file])[0].scenarios] == [3, 1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["URL", "--record", "old.yaml"], "already exists"),
        (["URL", "--record", "new.json"], "must end in .yaml"),
        (["URL", "--record", "old.yaml/new.yaml"], "Cannot write"),
        (["URL", "--record", "new.yaml", "--json", "new.yaml"], "a file of its own"),
        (["URL", "--port", "PORT"], "Cannot listen"),
        (["URL", "--", "no-such-program"], "Cannot run"),
        (["http://user:hunter22@127.0.0.1:PORT"], "no user or query"),
        (["127.0.0.1:PORT"], "base URL"),
        ([], "base URL"),
    ],
)
def test_bad_input_is_exit_2_before_anything_is_sent(api, tmp_path, arguments, cause):
    (tmp_path / "old.yaml").write_text("mine")
    arguments = [each.replace("URL", api.url).replace("PORT", str(api.port)) for each in arguments]
    result = invoke("proxy", *arguments)
    assert (result.exit_code, cause in result.stderr) == (2, True), result.output
    assert not re.search("Traceback|hunter22", result.output)
    assert ((tmp_path / "old.yaml").read_text(), api.mock.journal()) == ("mine", [])


def test_the_pages_commands_record_a_run_and_replay_it(api, tmp_path):
    (tmp_path / "agent.py").write_text("from simmock.reference import main; main()")
    commands = re.search(r"(?s)```sh\n(.*?)```", PAGE)[1].replace("http://127.0.0.1:8000", api.url)
    for line in commands.splitlines():
        words = [sys.executable if word == "python" else word for word in line.split()[1:]]
        result = invoke(*words, env=ENV)
        assert result.exit_code == 0, result.output


def test_a_command_that_only_looks_the_dataset_up_never_passes(api, tmp_path):
    program = "import os, tests.support.api as a; a.Api(os.environ['FI_BASE_URL']).look_up()"
    result = through(api.url, tmp_path, sys.executable, "-c", program)
    assert (result.exit_code, result.rules) == (1, ["run.something-runs"])
