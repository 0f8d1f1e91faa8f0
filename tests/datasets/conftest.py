import pytest
from click.testing import CliRunner

from simmock.cli import main
from simmock.mockserver.datasets import load_datasets
from simmock.mockserver.errors import InputError


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file in an empty working folder, so that messages hold short paths."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


@pytest.fixture
def load(write):
    def load(content, name="d.yaml"):
        [dataset] = load_datasets([write(name, content)])
        return dataset

    return load


@pytest.fixture
def problems(load):
    def problems(content, name="d.yaml"):
        with pytest.raises(InputError) as refusal:
            load(content, name)
        return str(refusal.value).split("\n")

    return problems


@pytest.fixture
def cli(write):
    return lambda *arguments: CliRunner().invoke(main, arguments, catch_exceptions=False)
