import pytest

from simmock.contracts.client import cases


@pytest.fixture(autouse=True)
def _short_retry_after(monkeypatch):
    """Right clients really wait."""
    monkeypatch.setattr(cases, "RETRY_AFTER_SECONDS", 1)
