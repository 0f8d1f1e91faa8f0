"""From paths and mappings to datasets."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from mockserver.datasets.model import Dataset
from mockserver.errors import InputError

SUFFIXES = (".yaml", ".yml", ".json")


def dataset_files(paths: Iterable[str | Path]) -> list[Path]:
    """The files that the paths stand for: a folder means the dataset files in it."""
    files: list[Path] = []
    for path in map(Path, paths):
        if path.is_dir():
            files += sorted(file for file in path.iterdir() if file.suffix in SUFFIXES)
        elif path.exists():
            files.append(path)
        else:
            raise InputError(f"{path}: no such file or folder")
    return files


def load_datasets(paths: Iterable[str | Path]) -> list[Dataset]:
    datasets = []
    for file in dataset_files(paths):
        text = file.read_text(encoding="utf-8")
        data = json.loads(text) if file.suffix == ".json" else yaml.safe_load(text)
        dataset = parse_dataset(data, str(file))
        dataset._source = file
        datasets.append(dataset)
    return datasets


def parse_dataset(data: Any, origin: str = "dataset") -> Dataset:
    """Check data that came from no file. `origin` names it in messages."""
    try:
        for number, scenario in enumerate(data.get("scenarios", ()), 1):
            scenario.setdefault("name", f"scenario-{number}")
        return Dataset.model_validate(data)
    except ValidationError as error:
        raise InputError(f"{origin}: {error}") from None
