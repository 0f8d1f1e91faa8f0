"""Datasets of earlier releases, beside what that release read in them."""

import json
from pathlib import Path

from simmock import load_datasets

STORED = Path(__file__).parent / "stored-94bf756"


def test_each_opens_with_every_value_that_it_had():
    then = json.loads(STORED.with_suffix(".json").read_bytes())
    now = {
        d.name: d.model_dump(mode="json", exclude_defaults=True) for d in load_datasets([STORED])
    }
    for scenario in (each for dataset in then.values() for each in dataset["scenarios"]):
        if names := scenario.get("success", {}).get("tools_called"):
            scenario["success"]["tools_called"] = [{"name": name} for name in names]
    assert len(now) == 5
    assert now == then


def test_one_with_every_key_of_a_later_release_opens_whole():
    folder = STORED.with_name("stored-f06c306")
    [dataset] = load_datasets([folder])
    then = json.loads(folder.with_suffix(".json").read_bytes())
    assert {dataset.name: dataset.model_dump(mode="json", exclude_defaults=True)} == then
