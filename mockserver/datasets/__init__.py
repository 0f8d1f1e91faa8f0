"""Datasets: what a valid one is, and how files become one."""

from mockserver.datasets.loading import dataset_files, load_datasets, parse_dataset
from mockserver.datasets.model import Dataset, Scenario

__all__ = ["Dataset", "Scenario", "dataset_files", "load_datasets", "parse_dataset"]
