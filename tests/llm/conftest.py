import pytest

from tests.support.model_server import ModelServer


@pytest.fixture
def model(monkeypatch):
    """The stand-in, with the models' variables pointing at it and not at the hosted services."""
    with ModelServer() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def tape(tmp_path):
    return tmp_path / "tape"
