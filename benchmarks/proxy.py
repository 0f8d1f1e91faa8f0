"""`simmock proxy` beside `prism proxy`, in one run.

    python benchmarks/proxy.py [SECONDS]

Needs wrk and Node; installs Prism with npm into benchmarks/node_modules. Each proxy stands before
a mock of its own, and validates whole ten-turn conversations in both directions. Prism is given
only the operations that it needs, with logging off. simmock runs with its defaults.
"""

import subprocess
import sys
import tempfile
import time
from itertools import islice, pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple

from harness import (
    HERE,
    RUN_TESTS,
    SIMMOCK,
    Connection,
    chats,
    launched,
    print_table,
    serve_command,
    write_json,
)

from simmock.mockserver.spec import bundled_spec

PRISM = HERE / "node_modules/.bin/prism"
OPERATIONS = ("getRunTestId", "executeRunTest", "fetchBatch", "sendMessage")
PROBE = ("GET", "/simulate/run-tests/get-id-by-name/scripted/")
SLICES, TIMED_TURNS = 5, 1000


def simmock(upstream, folder):
    return [SIMMOCK, "proxy", upstream, "--port", "PORT"]


def prism(upstream, folder):
    spec = bundled_spec()
    paths = [spec.operations[name].path for name in OPERATIONS]
    document = spec.document | {"paths": {path: spec.document["paths"][path] for path in paths}}
    file = write_json(folder / "spec.json", document)
    return [PRISM, "proxy", file, upstream, "-p", "PORT", "-v", "silent", "--cors=false"]


class Figures(NamedTuple):
    first_answer: float
    added_ms: float
    rate: float
    megabytes: float
    cpu_ms: float
    """For a turn. Unlike the times above, it holds on a busy machine."""


def turn_ms(port):
    """The median, for one client that waits for each answer."""
    turns = islice(Connection(port).turns(RUN_TESTS["scripted"]), TIMED_TURNS)
    return 1000 * median(b - a for a, b in pairwise(time.perf_counter() for _ in turns))


def measure(proxy, folder, seconds):
    """The rate is the best slice, and latency is timed after it, which lets a JIT warm up."""
    with (
        launched(serve_command(folder)) as upstream,
        launched(proxy(f"http://127.0.0.1:{upstream.port}", folder), PROBE) as server,
    ):
        slices, cpu_ms = [], []
        for _ in range(SLICES):
            before = sum(server.process.cpu_times()[:2])
            slices.append(chats(server, "scripted", seconds=seconds))
            spent = sum(server.process.cpu_times()[:2]) - before
            cpu_ms.append(1000 * spent / max(slices[-1].turns, 1))
        if any(each.wrong or not each.turns for each in slices):
            raise SystemExit(f"{proxy.__name__} gave wrong answers: {slices}")
        added = median(turn_ms(server.port) - turn_ms(upstream.port) for _ in range(3))
        rate = max(each.rate for each in slices)
        return Figures(server.seconds_to_answer, added, rate, server.megabytes(), min(cpu_ms))


def main():
    seconds = int(sys.argv[1]) if sys.argv[1:] else 3
    if not PRISM.exists():
        install = ["npm", "install", "--silent", "--no-save", "--no-package-lock", "--prefix", HERE]
        subprocess.run([*install, "@stoplight/prism-cli@5"], check=True)
    with tempfile.TemporaryDirectory() as temporary:
        ours, theirs = (measure(each, Path(temporary), seconds) for each in (simmock, prism))
    ratios = [b / a for a, b in zip(ours, theirs, strict=True)]
    ratios[2] = 1 / ratios[2]
    formats = ("{:.2f} s", "{:.2f} ms", "{:,.0f}", "{:,.0f} MB", "{:.2f} ms")
    print_table(
        [
            "Proxy",
            "Launch to first answer",
            "Latency added to a turn",
            "Turns a second",
            "Memory",
            "CPU for a turn",
        ],
        [
            ["simmock proxy", *map(str.format, formats, ours)],
            ["prism proxy", *map(str.format, formats, theirs)],
            ["Times better", *(f"{ratio:.1f}x" for ratio in ratios)],
        ],
    )


if __name__ == "__main__":
    main()
