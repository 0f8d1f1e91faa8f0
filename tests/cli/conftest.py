import signal
import sys
from contextlib import chdir
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from simmock.cli import main
from tests.support import ROOT


@pytest.fixture
def in_process(monkeypatch):
    """Gives a `simmock` that starts no Python of its own, and makes `run` use it.

    The user's command is still a process, but its output is not in the result.
    """

    def simmock(*args, env=None, cwd="."):
        ours = {"PYTHONPATH": str(ROOT), "COLUMNS": "120", "GITHUB_STEP_SUMMARY": ""}
        with chdir(cwd):
            result = CliRunner(env=ours | (env or {})).invoke(
                main, list(map(str, args)), catch_exceptions=False
            )
        streams = {name: getattr(result, name) for name in ("stdout", "stderr", "output")}
        return SimpleNamespace(returncode=result.exit_code, **streams)

    monkeypatch.setattr("tests.support.cli.simmock", simmock)
    # The command line would change these for the rest of the session.
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(sys, "unraisablehook", sys.unraisablehook)
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    yield simmock
    for number, handler in handlers.items():
        signal.signal(number, handler)
