"""A check leaves nothing open on the server, however it ends, and says what it could not remove."""

import os
import signal
import subprocess
import sys
import time
from threading import Event

import pytest

from simmock.contracts.server.check import check_server
from simmock.mockserver.errors import InputError
from tests.server_checks.proxy import KEYS, Answer, accepting, invoke, serving, setting, target
from tests.support.api import Api
from tests.support.cli import launched

BOTH = pytest.mark.parametrize("platform", ["futureagi", "netra"])
STARTS = ("executeRunTest", "initializeRun")


def runs(server):
    return [run for each in server.mock.workspaces.values() for run in each.runs.values()]


def left_open(server):
    """The ids of runs, and of calls."""
    closed = ("completed", "cancelled", "failed")
    calls = [c for run in runs(server) if run.run_test for c in run.chats.values()]
    return [each.id for each in (*runs(server), *calls) if each.status not in closed]


def answering(operation, answer):
    return lambda call: answer if call.operation == operation else call.forward()


@BOTH
def test_a_default_check_passes_starts_few_runs_and_leaves_nothing(platform, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with serving() as server:
        options = ("--dataset", "plain", "--platform", platform, "--lag", 0.01)
        result = invoke("check-server", server.url, *options)
        assert f" skipped; {len(server.seen):,} requests" in result.stdout
        datasets = Api(server.url, KEYS["NETRA_API_KEY"]).get("/evaluations/dataset").json()["data"]
    assert (result.exit_code, left_open(server), list(tmp_path.iterdir())) == (0, [], [])
    assert "\nserver.flow\n  pass  happy-path\n" in result.stdout
    assert ("12 skipped" if platform == "futureagi" else "2 skipped") in result.stdout
    assert "on the server" not in result.stderr
    assert len(runs(server)) <= 55
    assert [each["name"] for each in datasets] == ["plain"]
    assert not {"createAgent", "createRunTest", "deleteRunTest", "rerunCalls"} & {*server.seen}


def test_its_own_run_tests_are_deleted_and_what_cannot_be_is_named():
    with serving() as server:
        report = check_server(target(server), only=["server.setup"])
    own = server.mock.workspaces[KEYS["FI_API_KEY"]].run_tests
    assert (report.passed, own.created, own.deleted, left_open(server)) == (True, {}, set(), [])
    agents, scenarios = report.left_behind
    assert f"2 agents ({', '.join(own.agent_names)})" in agents
    assert f"1 scenario ({', '.join(own.scenarios)})" in scenarios


def test_an_id_from_before_the_check_is_never_cancelled_or_deleted():
    def gives_old_ids(call):
        answer = call.forward()
        if call.operation == "createRunTest" and answer.status == 201:
            answer.json["id"] = run_test
        if call.operation == "executeRunTest" and call.memory.setdefault("first", call) is not call:
            answer.result["execution_id"] = execution
        return answer

    with serving(gives_old_ids) as server:
        owner = Api(server.url, KEYS["FI_API_KEY"])
        run_test, execution = owner.look_up().json()["result"]["run_test_id"], owner.execute()
        check_server(target(server), only=["server.setup.run-test", "server.execution.no-body"])
    assert not {"cancelExecution", "deleteRunTest"} & {*server.seen}


@BOTH
def test_what_a_request_made_that_should_have_been_refused_is_removed(platform):
    def lenient(call):
        return call.forward(headers={"x-api-key": KEYS["FI_API_KEY"], "x-secret-key": "any"})

    with serving(lenient) as server:
        report = check_server(target(server, platform), only=["server.auth"], strict=True)
    assert (report.passed, left_open(server)) == (False, [])


@BOTH
@pytest.mark.parametrize("budget", [4, 5, 17, 30])
def test_the_budget_has_room_for_tidying_up(platform, budget):
    with serving() as server:
        report = check_server(target(server, platform, max_requests=budget, lag=0.01))
    assert (report.passed, report.left_behind, left_open(server)) == (False, [], [])
    assert len(server.seen) <= budget


def test_a_server_that_was_given_up_on_is_still_tidied():
    with serving(answering("sendMessage", Answer(429, {}, {"retry-after": "0"}))) as server:
        report = check_server(target(server))
    assert (report.passed, report.left_behind, left_open(server)) == (False, [], [])


def test_a_server_that_cannot_cancel_has_its_calls_cancelled_and_breaks_no_rule():
    with serving(answering("cancelExecution", Answer(404, {}))) as server:
        report = check_server(target(server), only=["server.chat.opening", "server.answers"])
    [line] = report.left_behind
    assert report.passed
    assert "cancelExecution was answered with 404" in line
    assert left_open(server) == [run.id for run in runs(server) if run.id in line] != []


@BOTH
def test_a_start_without_an_answer_is_reported(platform):
    def slow(call):
        time.sleep(0.2 if call.operation in STARTS else 0)
        return call.forward()

    with serving(slow) as server, pytest.raises(InputError) as raised:
        check_server(target(server, platform, timeout=0.1))
    assert "Perhaps left on the server" in raised.value.__notes__[0]


def test_a_key_or_an_escape_in_an_id_is_not_shown():
    hostile = setting("executeRunTest", execution_id=f"{KEYS['FI_SECRET_KEY']}\x1b[2J")
    with serving(hostile) as server:
        [line] = check_server(target(server), only=["server.flow.happy-path"]).left_behind
    assert "$FI_SECRET_KEY" in line
    assert "\x1b" not in line


class Interrupter:
    """A server that holds back its third start until the check has been sent a signal."""

    def __init__(self):
        self.starts, self.is_holding, self.may_answer = 0, Event(), Event()

    def __call__(self, call):
        self.starts += call.operation in STARTS
        if self.starts == 3 and call.operation in STARTS:
            self.is_holding.set()
            self.may_answer.wait(30)
        return call.forward()

    def interrupt(self, process, number):
        assert self.is_holding.wait(30)
        process.send_signal(number)
        time.sleep(0.05)
        self.may_answer.set()
        return process.communicate(timeout=30)


@pytest.mark.parametrize(
    ("platform", "number"),
    [("futureagi", signal.SIGINT), ("netra", signal.SIGTERM), ("futureagi", signal.SIGHUP)],
)
def test_an_interrupted_command_tidies_up_and_is_no_pass(platform, number):
    with serving(interrupter := Interrupter()) as server:
        options = ("--dataset", "plain", "--platform", platform, "--rule", "server.sequences")
        with launched("check-server", server.url, *options, env=KEYS) as process:
            stdout, stderr = interrupter.interrupt(process, number)
    assert (process.returncode, stdout, len(runs(server))) == (128 + number, "", 3)
    assert stderr.endswith("Interrupted.\n")
    assert left_open(server) == []


def test_a_pytest_suite_that_gets_sigterm_tidies_up_and_names_what_is_left(tmp_path):
    with serving(interrupter := Interrupter()) as server:
        (tmp_path / "test_it.py").write_text(
            "from simmock.server_suite import server_suite\n"
            f"TestIt = server_suite({server.url!r}, 'plain', only=['*.setup'], allow_changes=True)"
        )
        env = os.environ | KEYS | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        command = [sys.executable, "-m", "pytest"]
        with subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE) as process:
            stdout, _ = interrupter.interrupt(process, signal.SIGTERM)
    own = server.mock.workspaces[KEYS["FI_API_KEY"]].run_tests
    assert (process.returncode, left_open(server), own.created) == (2, [], {})
    assert b"2 agents" in stdout


def test_a_server_that_answers_in_camel_case_is_tidied_too():
    with serving(quirks=frozenset(["camel-case"])) as server:
        report = check_server(target(server), only=["server.chat.opening"])
    assert (report.left_behind, left_open(server), len(runs(server))) == ([], [], 2)


def test_a_cancel_that_says_it_failed_is_not_taken_for_done():
    with serving(answering("cancelExecution", Answer(200, {"success": False}))) as server:
        [line] = check_server(target(server), only=["server.chat.opening"]).left_behind
    assert "`success: false`" in line


def test_a_server_that_is_away_for_a_moment_is_waited_for():
    def busy_for_a_while(call):
        if call.operation == "sendMessage":
            call.memory.setdefault("back", time.monotonic() + 0.3)
        is_away = time.monotonic() < call.memory.get("back", 0)
        return Answer(429, {}, {"retry-after": "0"}) if is_away else call.forward()

    with serving(busy_for_a_while) as server:
        report = check_server(target(server, lag=5), only=["server.chat.opening"])
    assert (report.passed, report.left_behind, left_open(server)) == (False, [], [])


def test_a_run_is_not_taken_for_closed_by_a_status_that_is_none():
    with serving(accepting("updateRunStatus", 400)) as server:
        report = check_server(target(server, "netra"), only=["server.refusals.bad-body"])
    assert (report.left_behind, left_open(server)) == ([], [])
