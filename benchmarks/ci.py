"""What simmock costs a pytest run that does not use it, and how `run`'s own work grows.

    python benchmarks/ci.py

Each figure is a ratio of two CPU times from this one run, each the least of several tries.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import SIMMOCK, print_table, write_json

TRIES = 5
INSTALLED_PLUGINS = ("simmock", "hypothesispytest")  # what a plain install adds to pytest
DATASET = {
    "name": "long",
    "guidelines": {"never_say": ["guarantee"]},
    "scenarios": [{"goal": "Chat.", "script": ["Hello.", {"say": "Bye.", "end": "goal_achieved"}]}],
}
AGENT = """
import os, sys
from simmock import FutureAgiClient
FutureAgiClient(os.environ["FI_BASE_URL"], "key", "secret").run("long", lambda lines: sys.argv[1])
"""
SCENARIO_TESTS = """
import pytest
@pytest.mark.simmock("many.json")
def test(simmock, simmock_scenario): simmock.run(lambda turn: "Hi.")
"""


def cpu_seconds(folder, *command, status=0, tries=TRIES):
    def once():
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        result = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        assert result.returncode == status, result.stdout + result.stderr
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    return min(once() for _ in range(tries))


def pytest_ratio(folder, tests, plugins=("simmock",)):
    source = f"import pytest\n@pytest.mark.parametrize('n', range({tests}))\ndef test(n): pass"
    (folder / "test_unrelated.py").write_text(source)
    # Other plugins would hide the cost among their own.
    pytest = [sys.executable, "-m", "pytest", "--disable-plugin-autoload"]
    loaded = [word for plugin in plugins for word in ("-p", plugin)]
    return cpu_seconds(folder, *pytest, *loaded) / cpu_seconds(folder, *pytest)


def scenario_tests(folder, count):
    write_json(folder / "many.json", DATASET | {"scenarios": DATASET["scenarios"] * count})
    (folder / "test_many.py").write_text(SCENARIO_TESTS)
    return cpu_seconds(folder, sys.executable, "-m", "pytest", "test_many.py", tries=2)


def run(folder, reply, *options, status=0):
    write_json(folder / "dataset.json", DATASET)
    command = [SIMMOCK, "run", "dataset.json", *options, "--", sys.executable, "-c", AGENT, reply]
    return cpu_seconds(folder, *command, status=status)


def snapshot_diff(folder, size):
    run(folder, "a\nb\n" * (size // 4), "--snapshot=snapshots", "--update")
    return run(folder, "b\nc\na\n" * (size // 6), "--snapshot=snapshots", status=1)


def repeats(folder, count):
    return run(
        folder, "Hi.", f"--repeat={count}", "--json=r.json", "--junit=r.xml", "--markdown=r.md"
    )


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ratios = {
            "pytest with one empty test, against no simmock": pytest_ratio(folder, 1),
            "The same, with its dependencies' plugins": pytest_ratio(folder, 1, INSTALLED_PLUGINS),
            "pytest with 2,000 empty tests, against no simmock": pytest_ratio(folder, 2000),
            "`simmock_scenario` with 1,000 scenarios, against 100": scenario_tests(folder, 1000)
            / scenario_tests(folder, 100),
            "`run` with a 100 KB snapshot diff, against 10 KB": snapshot_diff(folder, 100_000)
            / snapshot_diff(folder, 10_000),
            "`run --repeat 1000`, against 100": repeats(folder, 1000) / repeats(folder, 100),
        }
    print_table(["What", "Ratio"], [[what, f"{ratio:.2f}"] for what, ratio in ratios.items()])


if __name__ == "__main__":
    main()
