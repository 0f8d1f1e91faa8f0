"""However a command is stopped, it leaves no process or port, and a cut run never exits 0."""

import json
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support import checked
from tests.support.cli import CLIENT, eventually, launched, run, serving, simmock, write

SIGNALS = pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])

# Finishes its dataset, starts a child that ignores SIGTERM, says where things are, and hangs.
STUBBORN = """
import json, os, subprocess, sys, time
from tests.support.api import Api
Api(os.environ["FI_BASE_URL"]).run()
child = subprocess.Popen(["sh", "-c", "trap '' TERM; sleep 99"])
print(json.dumps([os.environ["FI_BASE_URL"], os.getpid(), child.pid]), flush=True)
time.sleep(int(sys.argv[1]))
"""


def is_free(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) != 0


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@SIGNALS
def test_serve_stops_during_a_long_delay(stop):
    with serving() as api, ThreadPoolExecutor() as pool:
        api.inject("delay", seconds=3600)
        pool.submit(api.as_key("test-api-key").look_up)
        eventually(lambda: api.get("/__mock__/faults").json()["faults"][0]["fired"])
        assert psutil.Process(api.process.pid).children() == []
        api.process.send_signal(stop)
        api.process.wait(20)
        assert is_free(api.port)
        assert "Traceback" not in api.process.stderr.read()


@SIGNALS
def test_run_takes_its_command_with_it(tmp_path, stop):
    file = write(tmp_path / "d.json", checked())
    with launched("run", file, "--", sys.executable, "-c", STUBBORN, 99) as process:
        url, *pids = json.loads(process.stdout.readline())
        process.send_signal(stop)
        assert process.wait(20) in (128 + stop, -signal.SIGKILL)
        eventually(lambda: all(map(is_gone, pids)))
        assert is_free(int(url.rpartition(":")[2]))
        assert "Traceback" not in process.stderr.read()


def test_a_signal_that_lands_in_a_finalizer_still_stops_the_run(tmp_path):
    (tmp_path / "unlucky.py").write_text(
        "import os, signal, time\n"
        "class Unlucky:\n"
        "    def __del__(self): signal.raise_signal(signal.SIGTERM); time.sleep(1)\n"
        "Unlucky()\n"
        "check = bool\n"
    )
    file = write(tmp_path / "d.json", checked())
    result = simmock("run", file, "--evaluator", "unlucky:check", "--", "sleep", 99, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (143, "Interrupted.\n")


def test_a_signal_as_the_command_starts_takes_it_too(tmp_path):
    (tmp_path / "unlucky.py").write_text(
        "import os, signal, subprocess\n"
        "start = subprocess.Popen.__init__\n"
        "def unlucky(process, command, **options):\n"
        "    start(process, command, **options)\n"
        "    if command[0] == 'sleep':\n"
        "        print(process.pid, flush=True); os.kill(os.getpid(), signal.SIGTERM)\n"
        "subprocess.Popen.__init__ = unlucky\n"
        "check = bool\n"
    )
    file = write(tmp_path / "d.json", checked())
    command = "--evaluator", "unlucky:check", "--", "sleep", 99
    with launched("run", file, *command, cwd=tmp_path) as process:
        pid = int(process.stdout.readline())
        assert process.wait(20) == 143
        eventually(lambda: is_gone(pid))


def test_what_an_evaluator_wrote_is_flushed_at_exit(tmp_path):
    (tmp_path / "noting.py").write_text(
        "class Log:\n"
        "    file = open('notes.txt', 'w')\n"
        "def check(conversation): return Log.file.write('seen') > 0\n"
    )
    options = {"options": ["--evaluator", "noting:check"], "cwd": tmp_path}
    run(tmp_path, checked(), *CLIENT, "Hi", **options)
    assert (tmp_path / "notes.txt").read_text() == "seen"


def test_what_a_command_leaves_running_is_ended(tmp_path):
    result = run(tmp_path, checked(), sys.executable, "-c", STUBBORN, 0)
    assert result.returncode == 0
    eventually(lambda: is_gone(json.loads(result.stdout.splitlines()[0])[2]))
