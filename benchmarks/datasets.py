"""How long datasets take to load in each format, and how much memory they need.

    python benchmarks/datasets.py

Times are CPU seconds, the best of three. Each format is loaded at two sizes to show that cost is
linear, and set beside PyYAML's C loader merely parsing the YAML file. Exits with 1 if 10,000
scenarios take 3 s or more.
"""

import csv
import json
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from simmock.mockserver.datasets import load_datasets

SMALL, LARGE = 1_000, 10_000
TARGET_SECONDS = 3
PERSONAS = ("neutral", "friendly", "frustrated", "confused")


def scenario(number: int) -> dict[str, Any]:
    return {
        "name": f"refund-{number}",
        "goal": f"The customer wants a refund for item {number}, which arrived damaged.",
        "persona": PERSONAS[number % len(PERSONAS)],
        "max_turns": 4 + number % 6,
        "user_data": {
            "order_number": f"ORD-{number:06}",
            "email": f"customer{number}@example.com",
            "purchase_date": f"2024-01-{1 + number % 28:02}",
        },
        "facts": {"refund_time": "5-7 business days", "refund_amount": f"${number}.50"},
        "success": {"agent_says": ["refund has been issued"], "tools_called": ["issue_refund"]},
        "rules": [{"when": "store credit", "say": "No, I want my money back for {order_number}."}],
        "script": [f"Hello, item {number} arrived broken.", "The order is {order_number}."],
    }


def as_row(scenario: dict[str, Any]) -> dict[str, Any]:
    row = {}
    for key, value in scenario.items():
        if isinstance(value, dict):
            row |= {f"{key}.{name}": item for name, item in value.items()}
        else:
            row[key] = value
    return {key: json.dumps(cell) if isinstance(cell, list) else cell for key, cell in row.items()}


def write_files(folder: Path, count: int) -> dict[str, Path]:
    scenarios = [scenario(number) for number in range(count)]
    data = {"name": "Refunds", "scenarios": scenarios}
    files = {suffix: folder / f"refunds-{count}.{suffix}" for suffix in ("yaml", "json", "csv")}
    files["yaml"].write_text(yaml.dump(data, Dumper=yaml.CSafeDumper, sort_keys=False))
    files["json"].write_text(json.dumps(data, indent=2))
    with files["csv"].open("w", newline="") as output:
        writer = csv.DictWriter(output, list(as_row(scenarios[0])))
        writer.writeheader()
        writer.writerows(map(as_row, scenarios))
    return files


def seconds(action: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    return min(times)


def megabytes(file: Path) -> tuple[float, float]:
    """What the loaded dataset keeps, and the peak on the way there."""
    tracemalloc.start()
    datasets = load_datasets([file])
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(datasets[0].scenarios) == LARGE
    return kept / 1e6, peak / 1e6


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        small, large = write_files(Path(folder), SMALL), write_files(Path(folder), LARGE)
        baseline = seconds(lambda: yaml.load(large["yaml"].read_text(), yaml.CSafeLoader))
        print(f"{LARGE:,} scenarios. PyYAML's C loader takes {baseline:.2f} s to parse them.\n")
        print("format  file MB  seconds  vs PyYAML  vs a tenth  kept MB  peak MB")
        slowest = 0.0
        for suffix, file in large.items():
            took = seconds(partial(load_datasets, [file]))
            growth = took / seconds(partial(load_datasets, [small[suffix]]))
            kept, peak = megabytes(file)
            print(
                f"{suffix:6} {file.stat().st_size / 1e6:8.1f} {took:8.2f} {took / baseline:9.2f}x"
                f" {growth:10.1f}x {kept:8.0f} {peak:8.0f}"
            )
            slowest = max(slowest, took)
    return int(slowest >= TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
