"""A million turns over 64 connections and 50 keys, against `simmock serve` with its defaults.

    python benchmarks/soak.py

Needs wrk. Each answer must be a 200 that echoes its own request and holds the script's next line.
Exits with 1 if one does not, or if memory grows by more than a tenth after the first quarter.
"""

import sys
import tempfile
from pathlib import Path

from harness import chats, launched, print_table, serve_command

TURNS, SLICE_SECONDS, MOST_SLICES = 1_000_000, 15, 40


def main():
    turns, wrong, samples = 0, 0, []
    with (
        tempfile.TemporaryDirectory() as folder,
        launched(serve_command(Path(folder), 20)) as server,
    ):
        while turns < TURNS and len(samples) < MOST_SLICES:
            load = chats(server, "scripted", connections=64, keys=50, seconds=SLICE_SECONDS)
            turns, wrong = turns + load.turns, wrong + load.wrong
            samples.append((turns, wrong, server.megabytes()))
    rows = [[f"{turns:,}", str(wrong), f"{size:.0f} MB"] for turns, wrong, size in samples]
    print_table(["Turns", "Failed, crossed or lost", "Memory"], rows)
    settled = [size for done, _, size in samples if done >= TURNS / 4]
    return 0 if turns >= TURNS and not wrong and max(settled) < settled[0] * 1.1 else 1


if __name__ == "__main__":
    sys.exit(main())
