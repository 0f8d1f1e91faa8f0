"""Datasets: what a valid one is, and how files become one.

A reader (`read_yaml`, `read_json`, `read_csv`) turns text into a `Document`. `checking` holds that
to the `model`, after `spellings` has put it in our own names. `loading` ties the steps together.
"""

from .lint import warnings
from .loading import dataset_files, load_datasets, parse_dataset, parse_scenario, parse_text
from .model import Dataset, Scenario, escape
from .spellings import SCENARIO_KEYS
from .writing import to_data, to_yaml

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
