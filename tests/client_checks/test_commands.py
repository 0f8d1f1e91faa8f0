"""`simmock check-client` and `simmock fuzz-client`, with clients in processes of their own."""

import json
import os
import shlex
import signal
import subprocess
import sys
from xml.etree import ElementTree

import psutil
import pytest

from tests.client_checks.specimen import command
from tests.server_checks.proxy import invoke
from tests.support.cli import eventually, launched, simmock

HANGS_WITH_A_CHILD = """
import os, signal, subprocess, sys, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(60)"])
with open("pids", "a") as file:
    print(os.getpid(), child.pid, file=file)
time.sleep(60)
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rerun_in(output):
    line = next(line for line in output.splitlines() if line.strip().startswith("simmock "))
    return shlex.split(line)[1:]


def survivors(folder):
    found = []
    for pid in (folder / "pids").read_text().split():
        try:
            found += [pid] * (psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE)
        except psutil.NoSuchProcess:
            continue
    return found


def test_a_finding_names_its_case_tells_the_story_and_can_be_rerun(tmp_path):
    reports = ["--json", "report.json", "--junit", "report.xml"]
    client = command("swallows=batch")
    result = invoke("check-client", "--case", "fault.batch", *reports, "--", *client)
    assert result.exit_code == 1
    for part in ("Case fault.batch.500", "fetchBatch -> 500", "| Failed('batch failed: 500')"):
        assert part in result.stdout
    assert "4 cases" in result.stdout
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["passed"] is False
    assert {(f["rule"], f["level"]) for f in report["findings"]} == {
        ("client.exit-nonzero", "must")
    }
    assert ElementTree.parse(tmp_path / "report.xml").getroot().get("failures") == "1"
    again = invoke(*rerun_in(result.stdout))
    assert (again.exit_code, "1 case" in again.stdout) == (1, True)


def test_a_known_failure_passes_until_it_is_fixed(tmp_path):
    known = tmp_path / "known.txt"
    known.write_text("client.quote-names  # ticket 7\n")
    options = ["check-client", "--case", "name.hash", "--known-failures", known, "--"]
    assert invoke(*options, *command("leaves-hashes")).exit_code == 0
    assert invoke(*options, *command()).exit_code == 1


def test_the_fuzzer_saves_only_its_case_and_replays_it(tmp_path):
    options = ["fuzz-client", "--platform", "netra", "--max-examples", 1, "--"]
    result = simmock(*options, *command("pessimist"), cwd=tmp_path)
    [file] = [path.relative_to(tmp_path) for path in tmp_path.rglob("*") if path.is_file()]
    assert (result.returncode, file.parent.name) == (1, "simmock-cases")
    assert 'firstTurn on s1 -> 200 "This is chat1line1."' in result.stdout
    assert invoke(*rerun_in(result.stdout)).exit_code == 1
    assert invoke("fuzz-client", "--replay", file, "--", *command()).exit_code == 0


def test_a_hung_client_is_ended_with_its_children(tmp_path):
    client = [sys.executable, "-S", "-c", HANGS_WITH_A_CHILD]
    result = simmock("check-client", "--timeout", 1, "--jobs", 2, "--", *client, cwd=tmp_path)
    assert result.returncode == 1
    assert "still running after 1 s" in result.stdout
    eventually(lambda: not survivors(tmp_path))


@pytest.mark.parametrize(
    ("name", "number"), [("check-client", signal.SIGINT), ("fuzz-client", signal.SIGTERM)]
)
def test_an_interruption_leaves_nothing_and_is_no_pass(tmp_path, name, number):
    client = [sys.executable, "-S", "-c", HANGS_WITH_A_CHILD]
    with launched(name, "--", *client, cwd=tmp_path) as process:
        eventually((tmp_path / "pids").exists)
        process.send_signal(number)
        assert process.wait(30) == 128 + number
        assert "Traceback" not in process.stderr.read()
    eventually(lambda: not survivors(tmp_path))


def test_only_the_end_of_the_output_is_kept_and_it_stays_text():
    program = "print('start' + 'x' * 10**6); print('\\x1b[2Jthe end')"
    result = simmock("check-client", "--case", "plain", "--", sys.executable, "-S", "-c", program)
    assert (result.returncode, "\\x1b[2Jthe end" in result.stdout) == (1, True)
    assert len(result.stdout) < 5000


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["check-client", "--", "no-such-program"], "Cannot run no-such-program"),
        (["check-client", "--case", "nmae.hash", "--", "x"], "Did you mean 'name.hash'"),
        (["fuzz-client", "--replay", "missing.json", "--", "x"], "Cannot read missing.json"),
    ],
)
def test_bad_input_is_exit_2(args, cause):
    result = invoke(*args)
    assert (result.exit_code, cause in result.stderr) == (2, True)
    assert "Traceback" not in result.stderr


def test_listing_needs_no_command():
    result = invoke("check-client", "--list-cases", "--rule", "client.give-up")
    assert [line.split()[0] for line in result.stdout.splitlines()] == ["turns.endless"]


def test_the_reference_client_says_what_it_lacks():
    env = {name: value for name, value in os.environ.items() if not name.startswith("NETRA")}
    run = [sys.executable, "-m", "simmock.reference", "--platform", "netra"]
    result = subprocess.run(run, env=env, capture_output=True, text=True, check=False)
    assert (result.returncode, "NETRA_OTLP_ENDPOINT" in result.stderr) == (2, True)


def test_only_a_search_loads_hypothesis():
    program = "import sys, simmock.client_checks; from simmock import MockServer; "
    program += "sys.exit('hypothesis' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)
