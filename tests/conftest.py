import gc
import os
from contextlib import ExitStack

import pytest
from hypothesis import settings

from simmock.mockserver.app import create_app
from simmock.mockserver.datasets import Dataset, parse_dataset
from simmock.mockserver.http.serving.server import Server
from simmock.mockserver.settings import Settings
from simmock.mockserver.state.mock import Mock
from tests.support import conformance, scripted
from tests.support.api import Api

pytest_plugins = ["pytester"]

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

gc.set_threshold(50_000)  # with several SDKs loaded, each search for cycles is slow


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def violations_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("conformance") / "violations.txt"
    file.touch()
    os.environ[conformance.VIOLATIONS_FILE] = str(file)
    conformance.install()
    return file


@pytest.fixture(autouse=True)
def _every_answer_fits_the_spec(violations_file):
    yield
    if violations := violations_file.read_text(encoding="utf-8"):
        violations_file.write_text("")
        pytest.fail(f"The mock broke openapi.yaml:\n{violations}")


@pytest.fixture
def serve():
    """Starts a mock with the given datasets and settings, and returns a client of it."""
    with ExitStack() as stack:

        def start(*datasets, spec=None, **options):
            parsed = [d if isinstance(d, Dataset) else parse_dataset(d) for d in datasets]
            mock = Mock(parsed, Settings(**options), spec)
            return Api(stack.enter_context(Server(create_app(mock))).url, mock=mock)

        yield start


@pytest.fixture
def api(serve):
    return serve(scripted())
