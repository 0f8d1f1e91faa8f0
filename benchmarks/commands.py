"""Each interface at 10, 1,000 and 10,000 scenarios, to show that none outgrows its input.

    python benchmarks/commands.py

Times are wall-clock. The last column is the cost of ten times the scenarios.
"""

import html
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import requests
from harness import HERE, RUN_TESTS, SIMMOCK, dataset, launched, print_table, write_json

SIZES = (10, 1_000, 10_000)
NODE_CLIENT = ["--", "node", HERE.parent / "examples" / "clients" / "client.mjs"]
KEYS = {"FI_API_KEY": "checker", "FI_SECRET_KEY": "checker"}
CLIENT = f"""
import os, sys
sys.path.insert(0, {str(HERE)!r})
from harness import Connection
for _ in Connection(int(os.environ["FI_BASE_URL"].rpartition(":")[2])).turns(sys.argv[1]): pass
"""
FIXTURE_TESTS = """
import pathlib, time, pytest
from simmock import load_datasets
[DATASET], STARTS = load_datasets([{file!r}]), []

@pytest.mark.parametrize("n", range(501))
def test(simmock, n):
    STARTS.append(time.perf_counter())
    simmock.load(DATASET)
    simmock.report()
    if n == 500:
        pathlib.Path("cost").write_text(str((STARTS[-1] - STARTS[0]) / n))
"""


def seconds(action, *arguments, repeats=1, **options):
    def once():
        start = time.perf_counter()
        action(*arguments, **options)
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


def command(*words, repeats=1, cwd=None):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": os.environ | KEYS}
    return seconds(subprocess.run, words, check=True, repeats=repeats, cwd=cwd, **quiet)


def at_size(folder, size):
    guidelines = {"never_say": ["guarantee"]}  # a script alone is not judged
    file = write_json(
        folder / "dataset.json", dataset("scripted", size) | {"guidelines": guidelines}
    )
    client = ["--", sys.executable, "-c", CLIENT, RUN_TESTS["scripted"]]
    reports = [f"--{kind}={folder / f'report.{kind}'}" for kind in ("json", "junit", "html")]
    snapshots = [f"--snapshot={folder / str(size)}", "--update"]
    yield "`lint`", command(SIMMOCK, "lint", file, repeats=3)
    yield "`run`, ten turns a scenario", command(SIMMOCK, "run", file, *client)
    yield "`run` with every report", command(SIMMOCK, "run", file, *reports, *snapshots, *client)
    verdicts = re.findall(
        r'^ {6}"passed": true', (folder / "report.json").read_text(), re.MULTILINE
    )
    assert len(verdicts) == size, "every scenario must be judged"
    with launched([SIMMOCK, "serve", file, "--port", "PORT"]) as server:
        yield "`serve`, to its first answer", server.seconds_to_answer
        get = server.connection.request
        assert sum(1 for _ in server.connection.turns(RUN_TESTS["scripted"])) == 10 * size
        yield "GET /__mock__/report", seconds(get, "GET", "/__mock__/report")
        yield "The slowest dashboard page", max(page_times(server.port))
        check = [SIMMOCK, "check-server", f"http://127.0.0.1:{server.port}", "--dataset=scripted"]
        yield "`check-server`", command(*check)
    yield "A test with the fixture", fixture_cost(folder, file)


def page_times(port):
    """Follows links from the front page, to one page of each kind."""
    queue, kinds, browser = ["/"], set(), requests.Session()
    browser.trust_env = False
    for path in queue:
        start = time.perf_counter()
        page = browser.get(f"http://127.0.0.1:{port}{path}", timeout=120)
        page.raise_for_status()
        yield time.perf_counter() - start
        for link in map(html.unescape, re.findall(r'href="(/[^"#]*)', page.text)):
            kind = re.sub(r"[0-9a-f-]{36}|\d+", "", link)
            if kind not in kinds and not kind.endswith(("yaml", "download")):
                kinds.add(kind)
                queue.append(link)


def fixture_cost(folder, file):
    (folder / "test_cost.py").write_text(FIXTURE_TESTS.format(file=file))
    command(sys.executable, "-m", "pytest", cwd=folder)
    return float((folder / "cost").read_text())


def plugin_cost():
    code = "import pytest, time; t = time.perf_counter(); import simmock.pytest_plugin; "
    code += "print(time.perf_counter() - t)"
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(3))


def main():
    with tempfile.TemporaryDirectory() as folder:
        columns = [dict(at_size(Path(folder), size)) for size in SIZES]
    rows = [
        [
            name,
            *(f"{c[name] * 1000:,.1f}" for c in columns),
            f"{columns[2][name] / columns[1][name]:.1f}x",
        ]
        for name in columns[0]
    ]
    print_table(["Milliseconds", *(f"{size:,}" for size in SIZES), "Growth"], rows)
    fixed = {
        "`python -c pass`": command(sys.executable, "-c", "pass", repeats=5),
        "`simmock --help`": command(SIMMOCK, "--help", repeats=5),
        "`simmock demo`": command(SIMMOCK, "demo", repeats=3),
        "`check-client` on the Node client": command(SIMMOCK, "check-client", *NODE_CLIENT),
        "`fuzz-client` on it, 200 plans": command(SIMMOCK, "fuzz-client", *NODE_CLIENT),
        "The plugin, in a run that does not use it": plugin_cost(),
    }
    print_table(
        ["Fixed cost", "Milliseconds"],
        [[name, f"{cost * 1000:,.1f}"] for name, cost in fixed.items()],
    )


if __name__ == "__main__":
    main()
