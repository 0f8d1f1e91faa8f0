"""The `simmock` command, in a process of its own."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager

from tests.support import ROOT, conformance
from tests.support.api import Api

SIMMOCK = [sys.executable, "-m", conformance.__name__]
CLIENT = [sys.executable, "-m", "tests.support.client"]


def agent(*wrong, platform="futureagi"):
    """A command whose agent states a fee of $3, except in the conversations with these numbers."""
    return [sys.executable, "-m", "tests.support.agent", platform, *wrong]


def replying(replies, platform="futureagi"):
    """A command whose agent answers each opening line with its text, or its [text, *tools]."""
    return [sys.executable, "-m", "tests.support.replying", platform, json.dumps(replies)]


def _options(env=None, **options):
    ours = {"PYTHONPATH": str(ROOT), "COLUMNS": "120", "GITHUB_STEP_SUMMARY": ""}
    env = os.environ | ours | (env or {})
    return {"env": env, "encoding": "utf-8"} | options


def simmock(*args, **options):
    options = _options(capture_output=True, timeout=300) | _options(**options)
    result = subprocess.run([*SIMMOCK, *map(str, args)], check=False, **options)
    result.output = result.stdout + result.stderr
    return result


@contextmanager
def launched(*args, **options):
    options = _options(stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)
    with subprocess.Popen([*SIMMOCK, *map(str, args)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(*args, **options):
    """Yields a client of `simmock serve`, with the process as `.process`."""
    with launched("serve", "--port", 0, *args, **options) as process:
        url = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())
        assert url, process.stderr.read()
        api = Api(url[0])
        api.process = process
        yield api


def write(path, dataset):
    path.write_text(json.dumps(dataset), encoding="utf-8")
    return path


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return result


def run(folder, dataset, *command, options=(), **keywords):
    """`simmock run` on one dataset. The result has the JSON report as `.report`."""
    report = folder / "report.out"
    file = write(folder / "dataset.json", dataset)
    result = simmock("run", file, "--json", report, *options, "--", *command, **keywords)
    assert report.exists(), result.output
    result.report = json.loads(report.read_text(encoding="utf-8"))
    result.rules = [finding["rule"] for finding in result.report["findings"]]
    result.endings = [each["exit_reason"] for each in result.report["conversations"]]
    result.verdicts = [each["verdict"] for each in result.report["conversations"]]
    result.changes = {each["scenario"]: each["kind"] for each in result.report.get("changes", ())}
    result.scenarios = [each["scenario"] for each in result.report["conversations"]]
    return result
