"""Datasets: what a valid one is, and how files become one.

A reader (`read_yaml`, `read_json`, `read_csv`) turns text into a `Document`. `checking` holds that
to the `model`, after `spellings` has put it in our own names. `loading` ties the steps together.
"""

from simmock.mockserver.datasets.lint import warnings
from simmock.mockserver.datasets.loading import (
    dataset_files,
    load_datasets,
    parse_dataset,
    parse_scenario,
    parse_text,
)
from simmock.mockserver.datasets.model import Dataset, Scenario
from simmock.mockserver.datasets.placeholders import escape
from simmock.mockserver.datasets.spellings import SCENARIO_KEYS
from simmock.mockserver.datasets.writing import to_data, to_yaml

__all__ = [
    "SCENARIO_KEYS",
    "Dataset",
    "Scenario",
    "dataset_files",
    "escape",
    "load_datasets",
    "parse_dataset",
    "parse_scenario",
    "parse_text",
    "to_data",
    "to_yaml",
    "warnings",
]
