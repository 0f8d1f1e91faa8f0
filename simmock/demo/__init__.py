"""`simmock demo`: the reference client takes a small agent through bundled scenarios."""

from pathlib import Path

from simmock.contracts.reference import FutureAgiClient
from simmock.demo.agent import support_agent
from simmock.mock_server import MockServer
from simmock.mockserver.report import Report


def run_demo(seed: int) -> Report:
    with MockServer(seed=seed) as mock:
        [dataset] = mock.load(Path(__file__).with_name("scenarios.yaml"))
        FutureAgiClient(mock.url, mock.api_key, mock.secret_key).run(dataset.name, support_agent)
        return mock.report()
